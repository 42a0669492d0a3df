"""Every sentence that a user reads, in one catalogue per language. The page bundles them too."""

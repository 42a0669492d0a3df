"""Changes to an experiment."""

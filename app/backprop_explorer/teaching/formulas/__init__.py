"""Every formula, in LaTeX, in symbols and with the numbers put in."""

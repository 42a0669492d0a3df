"""Built-in data sets, and reading a user's table."""

"""What runs the API on a machine: lanes, the page's files, and the command."""

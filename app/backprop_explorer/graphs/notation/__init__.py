"""How a program's nodes, cells and rules are written."""

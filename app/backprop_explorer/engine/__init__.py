"""NumPy only. Start at graph.py, and then read operations/."""

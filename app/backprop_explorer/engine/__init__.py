"""NumPy only. Read graph.py, then operations/, propagation.py and update.py."""

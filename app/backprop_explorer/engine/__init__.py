"""NumPy only: the forward pass, the backward rules and the update."""

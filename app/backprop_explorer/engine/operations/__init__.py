"""One small class for each operation, with its forward pass beside its backward pass.

On a small network the time goes into calling NumPy, not into arithmetic. So arrays are made once,
and a NumPy function's last argument is where its result goes.
"""

"""Backpropagation, down to each number.

>>> import backprop_explorer as bp
>>> xor = bp.experiment(bp.network([2, 8, 1], ["tanh", "sigmoid"]), bp.dataset("xor"))
>>> bp.trace(xor).dw[1].shape
(8, 2)
"""

import lazy_loader

# The names are in __init__.pyi. They load on first use, so that the engine needs only NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

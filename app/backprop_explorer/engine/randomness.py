"""Random numbers that a seed fixes for good."""

from numpy.random import PCG64, RandomState


def seeded(*seed: int) -> RandomState:
    """NumPy freezes RandomState's streams, but not Generator's. Saved work depends on them."""
    return RandomState(PCG64(seed))

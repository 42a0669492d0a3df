"""Terms that cancel by hand can leave 1e-17 in floating point. A trace shows that as 0, with no
sign; and what is made only of such zeros is 0 too."""

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.rules import Rule

RESIDUE = 4 * np.finfo(float).eps  # of the summed sizes of the terms


def clear_residue(run: Pass, network: Network, rule: Rule) -> None:
    """After a forward and a backward pass, in place. No other number changes by a bit."""
    for l, g in network.g.items():
        terms = _sizes(network.Wb[l], run.A1[l - 1])
        if not g.has_kink:  # at a kink, the residue's sign chose the slope that the pass used
            cleared = clear(run.Z[l], terms)
            if g.elementwise:
                run.A[l][cleared] = g.at(np.zeros(1)).A
    clear(run.dA[l], terms * g.slope(run.Z[l]) + np.abs(run.dA[l]))
    for l in reversed(network.layers):
        if network.g[l].elementwise:
            run.dZ[l][run.dA[l] == 0] = 0
        clear(run.gradient.Wb[l], _sizes(run.dZ[l], run.A1[l - 1].T) * run.sample_weight)
        carried = run.dZ[l] if rule.carries_dz else run.dA[l]
        clear(run.dA[l - 1], _sizes(rule.shares(network.W[l]).T, carried))


def _sizes(left: Array, right: Array) -> Array:
    return np.abs(left) @ np.abs(right)


def clear(sums: Array, sizes: Array) -> NDArray[np.bool_]:
    is_residue: NDArray[np.bool_] = ((np.abs(sums) <= RESIDUE * sizes) & np.isfinite(sizes)) | (
        sizes == 0
    )
    sums[is_residue] = 0
    return is_residue

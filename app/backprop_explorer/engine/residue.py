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
    for l in network.layers:
        g, terms = network.g[l], _sizes(network.Wb[l], run.blocks[l - 1].A1_prev)
        if not g.has_kink:  # at a kink, the residue's sign chose the slope that the pass used
            cleared = clear(run.Z[l], terms)
            if g.elementwise:
                run.A[l][cleared] = g(np.zeros(1))
    clear(run.output.dA, terms * g.slope(run.output.Z) + np.abs(run.output.dA))
    for layer in reversed(run.blocks):
        if layer.g.elementwise:
            layer.dZ[layer.dA == 0] = 0
        clear(layer.dWb_T, _sizes(layer.A1_prev, layer.dZ_T) * run.one_over_m)
        carried = layer.dZ if rule.carries_dz else layer.dA
        clear(layer.dA_prev, _sizes(rule.shares(layer.W).T, carried))


def _sizes(left: Array, right: Array) -> Array:
    return np.abs(left) @ np.abs(right)


def clear(sums: Array, sizes: Array) -> NDArray[np.bool_]:
    is_residue: NDArray[np.bool_] = ((np.abs(sums) <= RESIDUE * sizes) & np.isfinite(sizes)) | (
        sizes == 0
    )
    sums[is_residue] = 0
    return is_residue

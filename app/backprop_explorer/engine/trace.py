"""One forward, backward and update pass, with every number on the way kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.evaluation import predict
from backprop_explorer.engine.network import ByLayer, Network
from backprop_explorer.engine.operations.losses import HalfSquaredError, reduced
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.residue import clear, clear_residue
from backprop_explorer.engine.rules import GRADIENT, Rule
from backprop_explorer.engine.update import LearningSettings, OptimizerState, Updater


class PassOverflowError(OverflowError):
    def __init__(self, phase: str, layer: int) -> None:
        super().__init__(phase, layer)
        self.phase, self.layer = phase, layer


@dataclass(frozen=True)
class Forward:
    network: Network
    z: ByLayer
    a: ByLayer
    losses: Array  # one for each sample
    loss: float
    penalty: float

    @property
    def objective(self) -> float:
        """What an update sets out to lower."""
        return self.loss + self.penalty


@dataclass(frozen=True)
class Trace:
    settings: LearningSettings
    targets: Array
    before: Forward
    error: ByLayer
    dz: ByLayer
    gradient: Network  # dW and db
    penalised: Network  # the gradient with the penalties added
    change: Network  # what the update adds to each parameter
    old_optimizer_state: OptimizerState
    optimizer_state: OptimizerState
    after: Forward
    onward: tuple[Network, OptimizerState]  # as training leaves them, to the bit, with any residue
    has_targets: bool = True  # without them, only its forward pass means anything

    @property
    def network(self) -> Network:
        return self.before.network

    @property
    def samples(self) -> int:
        return int(self.targets.shape[1])

    @cached_property
    @ignore_overflow
    def slope(self) -> ByLayer:
        return {l: g.slope(self.before.z[l]) for l, g in self.network.g.items()}

    @cached_property
    @ignore_overflow
    def da(self) -> ByLayer:
        """∂L/∂a of each sample, under any rule. It may overflow where the pass itself does not."""
        L, before, loss = self.network.depth, self.before, self.settings.loss
        hidden = [0 - self.error[l] for l in range(L)]
        if not self.settings.rule.carries_dz:
            run = Pass(self.network, self.samples, loss, to_inputs=True)
            run.forward(before.a[0])
            run.backward(self.targets)
            clear_residue(run, self.network, GRADIENT)
            hidden = run.dA[:L]
        output = loss.da(before.z[L], before.a[L], self.targets)
        if not loss.output:
            output[self.error[L] == 0] = 0  # where that was rounding residue
        return dict(enumerate([*hidden, output]))

    @cached_property
    def shares(self) -> ByLayer:
        return {l: self.settings.rule.shares(W) for l, W in self.network.W.items()}

    @cached_property
    def carried(self) -> ByLayer:
        carries_dz = self.settings.rule.carries_dz
        return {l: -self.dz[l] if carries_dz else self.error[l] for l in self.dz}

    def under(self, settings: LearningSettings) -> "Trace":
        """The same network and samples, learning another way."""
        return trace(
            self.network, self.before.a[0], self.targets, settings, self.old_optimizer_state
        )

    def flows(self, l: int, sample: int) -> Array:
        """The error that each edge carries back."""
        return self.shares[l] * self.carried[l][:, [sample]]

    def da_parts(self, l: int, sample: int) -> Array:
        """The w · dz that each edge adds to the da at its start."""
        return self.network.W[l] * self.dz[l][:, [sample]]

    def products(self, l: int, sample: int) -> Array:
        """The w · a that each edge carries forward."""
        return self.network.W[l] * self.before.a[l - 1][:, sample]

    def is_gradient(self, l: int) -> bool:
        """Whether this layer's dZ, dW and db are derivatives, and not just update directions."""
        return self.settings.rule.carries_dz or l == self.network.depth


@dataclass(frozen=True)
class Redistribution:
    error: ByLayer
    shares: ByLayer
    flows: ByLayer


@ignore_overflow
def trace(
    network: Network,
    X: Array,
    Y: Array,
    settings: LearningSettings,
    optimizer_state: OptimizerState,
) -> Trace:
    run = settings.pass_through(network, X.shape[1], to_inputs=True)
    run.forward(X)
    _require_finite("forward", run.Z, {network.depth: run.losses(Y)})

    gradient = run.backward(Y)
    _require_finite("backward", dict(reversed(list(enumerate(run.dA)))), run.dZ, run.gradient.Wb)

    exact = Updater(network, settings, optimizer_state)
    exact.step(gradient.copy())
    clear_residue(run, network, settings.rule)
    before = _forward(run, network, Y, settings)
    error = {l: 0 - dA for l, dA in enumerate(run.dA)}  # 0 − x is never −0

    updater, penalised = Updater(network, settings, optimizer_state), gradient.copy()
    change = 0 - updater.step(penalised)
    rerun = Pass(updater.network, X.shape[1], settings.loss)
    rerun.forward(X)
    after = _forward(rerun, updater.network, Y, settings)
    moments = [network.with_parameters(moment).Wb for moment in updater.moments]
    _require_finite("update", after.network.Wb, *moments, after.z, {network.depth: after.losses})
    _require_finite("update", {network.depth: np.array([before.objective, after.objective])})

    return Trace(
        settings=settings,
        targets=Y,
        before=before,
        error=error,
        dz=run.dZ,
        gradient=run.gradient,
        penalised=network.with_parameters(penalised),
        change=network.with_parameters(change),
        old_optimizer_state=optimizer_state,
        optimizer_state=updater.optimizer_state(),
        after=after,
        onward=(exact.network, exact.optimizer_state()),
    )


def trace_forward(network: Network, X: Array) -> Trace:
    """With no targets. The outputs stand in for them, so that nothing is learned."""
    still = LearningSettings(HalfSquaredError, GRADIENT, learning_rate=0)
    whole = trace(network, X, predict(network, X.T), still, OptimizerState())
    return replace(whole, has_targets=False)


@ignore_overflow
def redistribute(weights: Sequence[Array], output_error: Array, rule: Rule) -> Redistribution:
    """Share an error back through bare weights, under a rule that needs no activations."""
    shares = {l: rule.shares(W) for l, W in enumerate(weights, 1)}
    error, flows = {len(weights): output_error}, {}
    for l in reversed(shares):
        flows[l] = shares[l] * error[l][:, None]
        error[l - 1] = flows[l].sum(0)
        clear(error[l - 1], np.abs(flows[l]).sum(0))
    _require_finite("backward", error)
    return Redistribution(error, shares, flows)


def _forward(run: Pass, network: Network, Y: Array, settings: LearningSettings) -> Forward:
    losses = run.losses(Y)
    loss, penalty = float(reduced(losses, settings.reduction)), settings.penalty(network)
    return Forward(network, run.Z, dict(enumerate(run.A)), losses, loss, penalty)


def _require_finite(phase: str, *groups: ByLayer) -> None:
    for group in groups:
        for l, values in group.items():
            # A layer's total is shown too, so it must be as finite as its parts.
            if not np.isfinite(np.abs(values).sum()):
                raise PassOverflowError(phase, l)

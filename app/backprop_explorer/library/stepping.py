"""One pass through a network, and questions about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from backprop_explorer.engine import trace as engine
from backprop_explorer.engine.network import ByLayer
from backprop_explorer.exchange.exports import EXPORTS, ExportOptions
from backprop_explorer.exchange.offline import framed
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.library.names import (
    Language,
    RuleName,
)
from backprop_explorer.library.values import numbers, plain
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import translator_for
from backprop_explorer.notation.symbols import NotationName, SampleLayout
from backprop_explorer.notation.verdicts import CheckReport
from backprop_explorer.stepping import check, comparison, redistribution
from backprop_explorer.stepping import explain as explaining
from backprop_explorer.stepping.options import NotationOptions


@dataclass(frozen=True, repr=False)
class Trace:
    """One pass. Its matrices are keyed by layer, as in `dw[1]`, and have samples as columns.
    With no targets, the losses are None and only `z` and `a` have layers. In a notebook it shows
    as the animated player, in its `notation`."""

    experiment: Experiment
    lang: str
    notation: NotationName
    samples_as: SampleLayout
    z: ByLayer
    a: ByLayer
    loss: float | None = None
    loss_after: float | None = None
    penalty: float | None = None
    error: ByLayer = field(default_factory=dict)
    da: ByLayer = field(default_factory=dict)
    dz: ByLayer = field(default_factory=dict)
    shares: ByLayer = field(default_factory=dict)
    dw: ByLayer = field(default_factory=dict)
    db: ByLayer = field(default_factory=dict)
    penalised: ByLayer = field(default_factory=dict)
    new_weights: ByLayer = field(default_factory=dict)
    new_biases: ByLayer = field(default_factory=dict)

    def __repr__(self) -> str:
        if self.loss is None:
            return "<Trace: a forward pass, with no targets>"
        return f"<Trace: loss {self.loss:.6g} → {self.loss_after:.6g}>"

    def _repr_html_(self) -> str:
        written = ExportOptions(notation=self.notation, samples_as=self.samples_as)
        return framed(EXPORTS["html"].write(self.experiment, written, Translator(self.lang)))


def trace(
    experiment: Experiment,
    *,
    lang: Language = "en",
    notation: NotationName = "da",
    samples_as: SampleLayout = "columns",
) -> Trace:
    """`notation` and `samples_as` are how it is shown, and change none of its arrays."""
    NotationOptions.read({"notation": notation, "samples_as": samples_as})
    experiment = experiment.reread()
    t: engine.Trace = experiment.stepped()
    forward = Trace(
        experiment, translator_for(lang).lang, notation, samples_as, t.before.z, t.before.a
    )
    if not t.has_targets:
        return forward
    return replace(
        forward,
        loss=t.before.loss,
        loss_after=t.after.loss,
        penalty=t.before.penalty,
        error=t.error,
        da=t.da,
        dz=t.dz,
        shares={l: shares.copy() for l, shares in t.shares.items()},
        dw=t.gradient.W,
        db=t.gradient.b,
        penalised=t.penalised.W,
        new_weights=t.after.network.W,
        new_biases=t.after.network.b,
    )


def gradient_check(
    experiment: Experiment,
    quantity: str | None = None,
    *,
    h: float | None = None,
    lang: Language = "en",
) -> CheckReport:
    """Finite differences with the step h, for one parameter, such as "weights:1:0:1", or all."""
    options = check.CheckOptions.read(plain({"quantity": quantity, "h": h}))
    return check.gradient_check(experiment.reread(), options, translator_for(lang))


def compare(
    experiment: Experiment, *, sample: int = 0, lang: Language = "en"
) -> dict[str, comparison.ComparedRule]:
    """Each backward rule, measured against the true gradient."""
    options = comparison.CompareOptions.read(plain({"sample": sample}))
    return {
        rule.rule: rule
        for rule in comparison.compare(experiment.reread(), options, translator_for(lang)).rules
    }


def explain(
    experiment: Experiment,
    quantity: str,
    *,
    notation: NotationName = "da",
    samples_as: SampleLayout = "columns",
    sample: int = 0,
    digits: int = 3,
    lang: Language = "en",
) -> explaining.Explanation:
    """How one number came about, such as "dw:1:0:1". Each of its `terms` can be asked about too."""
    written = {"notation": notation, "samples_as": samples_as, "sample": sample, "digits": digits}
    options = explaining.ExplainOptions.read(plain({"quantity": quantity, **written}))
    return explaining.explain(experiment.reread(), options, translator_for(lang))


def redistribute(
    weights: Sequence[ArrayLike],
    error: ArrayLike,
    rule: RuleName = "ratio",
    *,
    lang: Language = "en",
) -> redistribution.RedistributeReport:
    """Shares an output error back through bare weights, which come first layer first."""
    given = {
        "weights": list(map(numbers, weights)),
        "error": np.ravel(numbers(error)),
        "rule": rule,
    }
    request = redistribution.RedistributeRequest.read(plain(given))
    return redistribution.redistribution(request, translator_for(lang))

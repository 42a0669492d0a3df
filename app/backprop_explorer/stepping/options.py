"""How a pass is asked for, beside its experiment."""

from typing import Annotated

from pydantic import Field

from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.symbols import Notation, NotationName, SampleLayout


class NotationOptions(Model):
    notation: NotationName = "da"
    """How the true gradient is written: dA and dZ; δ; partial derivatives; or the error e, which
    the other rules always use."""
    samples_as: SampleLayout = "columns"
    """`rows` writes X·W in place of W·X. The answer's own arrays stay as they are."""

    def notation_of(self, trace: Trace) -> Notation:
        return Notation(trace, self.notation, self.samples_as)


class FormulaOptions(NotationOptions):
    sample: Index = 0
    """The column of the batch that per-sample details are for."""
    digits: Annotated[int, Field(ge=1, le=15)] = 3
    """Decimals in sentences and formulas. JSON numbers are never rounded."""
    links: bool = False
    """Tag each term of a formula with KaTeX's \\htmlData."""

    def sample_in(self, experiment: Experiment) -> int:
        if self.sample >= (count := len(experiment.batch)):
            raise InputError("no_such_index", ("sample",), found=self.sample, count=count)
        return self.sample


class ProbeOptions(Model):
    h: Annotated[float, Field(ge=1e-300, le=1e6)] | None = None
    """The step of a finite difference. Left out, it suits each parameter: 1e-5 or less."""

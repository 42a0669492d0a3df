"""How a pass is asked for, beside its experiment."""

from typing import Annotated

from pydantic import Field

from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.messages.errors import InputError


class FormulaOptions(Model):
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

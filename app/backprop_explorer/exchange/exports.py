"""Everything that an experiment can be exported as."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from backprop_explorer.exchange.offline import page_of_a_pass
from backprop_explorer.exchange.scripts import script
from backprop_explorer.exchange.solution import latex_solution, markdown_solution, sections_of
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.stepping.report import TraceOptions
from backprop_explorer.training.saved import SavedScore
from backprop_explorer.training.scores import Score


class ExportOptions(TraceOptions):
    step: Annotated[str, Field(max_length=40)] = "inputs:0"
    """For `html`: the id of the step at which it opens."""
    steps: Annotated[int, Field(ge=1, le=10**12)] | None = None
    """For a script: train for this many steps. Left out, it makes the one step of a trace."""


@dataclass(frozen=True)
class Export:
    file_name: str
    media_type: str
    write: Callable[[Experiment, ExportOptions, Translator], str]


EXPORTS = {
    "html": Export(
        "backprop.html",
        "text/html",
        lambda e, options, say: page_of_a_pass(e, options, options.step, say),
    ),
    "latex": Export(
        "solution.tex",
        "text/x-tex",
        lambda e, options, say: latex_solution(sections_of(e, options, say), say),
    ),
    "markdown": Export(
        "solution.md",
        "text/markdown",
        lambda e, options, say: markdown_solution(sections_of(e, options, say), say),
    ),
    "numpy": Export(
        "backprop_numpy.py",
        "text/x-python",
        lambda e, options, _: script("numpy", e, options, options.steps),
    ),
    "torch": Export(
        "backprop_torch.py",
        "text/x-python",
        lambda e, options, _: script("torch", e, options, options.steps),
    ),
}


def require_form(form: str) -> None:
    if form not in EXPORTS:
        raise InputError("literal_error", ("form",), expected=", ".join(EXPORTS))


def history_csv(history: Sequence[Score | SavedScore]) -> str:
    fields = ("step", "epoch", "loss", "test_loss", "accuracy", "test_accuracy")
    depth = len(history[0].gradient_sizes) if history else 0
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*fields, *(f"gradient_size_{l}" for l in range(1, depth + 1)), "penalty"])
    writer.writerows(
        [*(getattr(score, name) for name in fields), *score.gradient_sizes, score.penalty]
        for score in history
    )
    return text.getvalue()

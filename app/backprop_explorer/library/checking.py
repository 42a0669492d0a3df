"""Finding the mistake in a learner's own gradients."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from backprop_explorer.course.checking.functions import check_function
from backprop_explorer.course.checking.networks import check_network
from backprop_explorer.course.checking.programs import check_program
from backprop_explorer.course.checking.readings import CheckSettings
from backprop_explorer.course.checking.report import GradientReport
from backprop_explorer.course.checking.work import read_work
from backprop_explorer.data.printouts import read_arrays
from backprop_explorer.engine.operations.losses import Reduction
from backprop_explorer.exchange.assets import TEMPLATES
from backprop_explorer.exchange.exports import EXPORTS, ExportOptions
from backprop_explorer.exchange.graph_exports import GraphExportOptions, export_graph
from backprop_explorer.exchange.offline import framed
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.library.graphs import Graph
from backprop_explorer.library.names import ActivationName, Language, LayoutName, LossName
from backprop_explorer.library.values import arrays_in, plain
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, translator_for
from backprop_explorer.notation.numbers import format_number


@dataclass(frozen=True, repr=False)
class Check(GradientReport):
    """It is true where all is right. In a notebook it shows the learner's values beside ours, and
    the stepper at the first bug."""

    lang: str = "en"

    def _repr_html_(self) -> str:
        say, player = Translator(self.lang), ""
        if at := next((bug.viewpoint for bug in self.bugs if bug.viewpoint), None):
            if self.graph:
                options = GraphExportOptions(step=at.step, inside=at.inside)
                player = framed(export_graph("html", self.graph, options, say))
            elif self.experiment:
                written = ExportOptions(
                    step=at.step, by="layer", samples_as=at.samples_as or "columns"
                )
                player = framed(EXPORTS["html"].write(self.experiment, written, say))
        template = TEMPLATES.get_template("check.html")
        return template.render(report=self, player=player, say=say, number=format_number)


def check(
    parameters: Any,
    X: Any = None,
    Y: Any = None,
    grads: Any = None,
    activations: Sequence[ActivationName] | ActivationName = (),
    loss: LossName | None = None,
    *,
    reduction: Reduction = "mean",
    l2: float = 0.0,
    layout: LayoutName | None = None,
    strict: bool = False,
    sizes: Sequence[int] = (),
    lang: Language = "en",
) -> Check:
    """Says which gradients are right, the first that is wrong going backward, and its likely cause.

    check(parameters, X, Y, grads)  arrays by name or in lists, or a PyTorch module
    check(backward)                 your function of (parameters, X, Y), on cases of `sizes` or ours
    check(program, grads)           a typed program, and the gradients that you worked out
    """
    say, named = (
        translator_for(lang),
        [activations] if isinstance(activations, str) else activations,
    )
    given = {"activations": named, "loss": loss, "reduction": reduction, "l2": l2, "layout": layout}
    settings = CheckSettings.read(plain(given | {"strict": strict}))
    drops_out = False
    if hasattr(parameters, "named_parameters"):
        drops_out = any(
            x.training and "Dropout" in type(x).__name__ and x.p for x in parameters.modules()
        )
        parameters, grads, settings = _of_a_module(parameters, grads, settings)
    if isinstance(parameters, str | Graph):
        program = (
            parameters.computation
            if isinstance(parameters, Graph)
            else Computation(program=parameters)
        )
        report = check_program(program, _read(X if grads is None else grads), say)
    elif callable(parameters):
        backward = parameters
        if isinstance(activations, str) and not sizes:
            settings = settings.changed(activations=[], hidden=activations)
        report = check_function(
            lambda *case: arrays_in(backward(*case)), plain(sizes), settings, say
        )
    else:
        for name, part in (("X", X), ("Y", Y), ("grads", grads)):
            if part is None:
                raise InputError("check_no_data", (name,), name=name)
        work = read_work(arrays_in(parameters), arrays_in(X), arrays_in(Y), _read(grads))
        report = check_network(work, settings, say)
    if drops_out and not report.ok:
        raise InputError("check_dropout", ("parameters",))
    return Check(**vars(report), lang=say.lang)


def _read(grads: Any) -> Any:
    return read_arrays(grads, "grads") if isinstance(grads, str) else arrays_in(grads)


def _of_a_module(model: Any, grads: Any, settings: CheckSettings) -> tuple[Any, Any, CheckSettings]:
    """Its parameters in the order that they are used. With no `grads`, their own `.grad`."""
    from backprop_explorer.exchange.torch_models import TracedModel  # which needs PyTorch

    traced, own = TracedModel(model, None), dict(model.named_parameters())
    if not (stack := traced.stack()) or not all(f"{layer.name}weight" in own for layer in stack):
        raise InputError("check_no_stack", ("parameters",))
    names = [
        name for layer in stack for part in ("weight", "bias") if (name := layer.name + part) in own
    ]
    parameters = {name: own[name] for name in names}
    if grads is None:
        grads = {name: own[name].grad for name in names}
    elif not isinstance(grads, Mapping | str):  # in the order of model.parameters()
        grads = dict(zip(own, grads, strict=False))
    activations = settings.activations or [layer.activation for layer in stack]
    return parameters, grads, settings.changed(activations=activations, layout="pytorch")

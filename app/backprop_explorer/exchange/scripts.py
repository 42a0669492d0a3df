"""Short programs that repeat a step, or a run, with nothing but NumPy or PyTorch."""

import textwrap

from backprop_explorer.data.encoding import Feature
from backprop_explorer.engine.arrays import Array
from backprop_explorer.exchange.assets import TEMPLATES
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import check_answer
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS, LOSS_FORMULAS
from backprop_explorer.stepping.options import NotationOptions

# The NumPy script's names for dA, dZ, dW and db. One with no dA passes the error E back.
VARIABLES = {
    "error": ("", "dZ", "dW", "db"),
    "da": ("dA", "dZ", "dW", "db"),
    "delta": ("dL_dA", "delta", "dL_dW", "dL_db"),
    "partial": ("dL_dA", "dL_dZ", "dL_dW", "dL_db"),
}


def script(
    library: str, experiment: Experiment, options: NotationOptions, steps: int | None
) -> str:
    """Without `steps` it is the one step of a trace, on that batch alone."""
    network, optimizer_state, data = (
        experiment.network.built,
        experiment.optimizer_state,
        experiment.data.loaded,
    )
    if steps:
        experiment.require_targets()
    samples = data.train if steps else experiment.batch
    check_answer(experiment.carried_numbers + len(samples) * sum(data.widths))
    position = experiment.progress.position
    is_batched = bool(steps) and (experiment.batches.size < len(samples) or position.row > 0)
    return TEMPLATES.get_template(f"{library}_script.py.jinja").render(
        e=experiment,
        steps=steps or 1,
        is_run=bool(steps),
        has_targets=data.has_targets,
        names=VARIABLES[options.notation if experiment.rule == "gradient" else "error"],
        # PyTorch's own layers have a row for each unit.
        by_rows=options.samples_as == "rows" and library == "numpy",
        # repr gives a literal, whatever a name holds.
        feature_names=data.feature_names and repr(list(data.feature_names)),
        target_names=data.target_names and repr(list(data.target_names)),
        columns=data.encoding and [repr(_spec(feature)) for feature in data.encoding.inputs],
        target=data.encoding and repr(_spec(data.encoding.target)),
        activations=experiment.network.activations,
        formulas=ACTIVATION_FORMULAS,
        loss=LOSS_FORMULAS[experiment.loss],
        samples=samples,
        batches=experiment.batches if is_batched else None,
        position=position,
        network=network,
        updates=optimizer_state.updates,
        moments=[network.with_parameters(moment) for moment in optimizer_state.moments],
        literal=_literal,
    )


def _spec(feature: Feature) -> dict[str, object]:
    if feature.categories is not None:
        return {"name": feature.name, "categories": feature.labels}
    return {
        "name": feature.name,
        "mean": feature.mean,
        "spread": feature.spread,
        "fill": feature.fill,
    }


def _literal(values: Array) -> str:
    """Python's repr of a float reads back as the same bits."""
    text = repr(values.tolist())
    if len(text) <= 70:
        return text
    rows = map(repr, values.tolist()) if values.ndim > 1 else [text[1:-1]]
    lines = (line for row in rows for line in textwrap.wrap(row + ",", 90, break_on_hyphens=False))
    return "[\n" + "".join(f"        {line}\n" for line in lines) + "    ]"

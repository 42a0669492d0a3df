"""Programs to start from. Their titles are in the catalogues."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from backprop_explorer.experiments.presets import require_preset
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.messages.catalogues import Translator

EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))


@dataclass(frozen=True)
class GraphExample:
    id: str
    group: str
    title: str
    description: str
    source: str | None
    graph: Computation


def example_named(name: str) -> Computation:
    require_preset(name, EXAMPLES)
    entry = {key: value for key, value in EXAMPLES[name].items() if key not in ("group", "source")}
    return Computation.read(entry | {"program": entry["program"].strip()})


def examples(say: Translator) -> list[GraphExample]:
    return [
        GraphExample(
            name,
            entry["group"],
            say(f"graph.example.{name}"),
            say(f"graph.example.{name}.about"),
            entry.get("source"),
            example_named(name),
        )
        for name, entry in EXAMPLES.items()
    ]

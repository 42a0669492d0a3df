"""Experiments to start from. They are entries of presets.json, named in the message catalogues."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt, nearest

Group = Literal["start", "published", "counter", "large"]

ENTRIES = json.loads((Path(__file__).parent / "presets.json").read_bytes())


@dataclass(frozen=True)
class Preset:
    id: str
    group: Group
    title: str
    description: str
    source: str | None
    experiment: Experiment


def require_preset(name: str, known: Collection[str]) -> None:
    if name not in known:
        near = nearest(name, known)
        raise InputError("unknown_preset", name=excerpt(name), known=", ".join(known), **near)


def preset_experiment(name: str) -> Experiment:
    require_preset(name, ENTRIES)
    return Experiment.read(ENTRIES[name]["experiment"])


def preset(name: str, say: Translator) -> Preset:
    experiment, entry = preset_experiment(name), ENTRIES[name]
    title, description = say(f"preset.{name}"), say(f"preset.{name}.about")
    return Preset(name, entry["group"], title, description, entry.get("source"), experiment)

"""The catalogue formulas.toml, which explains its own fields."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class ActivationFormulas:
    slope: str
    numpy: str
    numpy_backward: str
    torch: str
    value: str = ""
    far_slope: str = ""
    numpy_helper: str = ""
    torch_class: str = ""
    sklearn: str = ""


@dataclass(frozen=True)
class LossFormulas:
    factor: str
    term: str
    da: str
    numpy: str
    numpy_da: str
    torch: str
    far_term: str = ""
    far_da: str = ""
    slope_factor: str = ""


@dataclass(frozen=True)
class OptimizerFormulas:
    direction: str
    moments: dict[str, str] = field(default_factory=dict)


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

ACTIVATION_FORMULAS = {name: ActivationFormulas(**e) for name, e in _ENTRIES["activation"].items()}
LOSS_FORMULAS = {name: LossFormulas(**e) for name, e in _ENTRIES["loss"].items()}
OPTIMIZER_FORMULAS = {name: OptimizerFormulas(**e) for name, e in _ENTRIES["optimizer"].items()}

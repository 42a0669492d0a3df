"""Between a table's own values and a network's numbers. Whatever is measured for that, is
measured on the training rows alone."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.batches import Indices
from backprop_explorer.engine.evaluation import classes_of
from backprop_explorer.engine.residue import clear

GAP = "?"


def label_of(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def category_key(label: str) -> str:
    """Case and a full stop make no new category."""
    return label.casefold().rstrip(".")


@dataclass(frozen=True)
class Feature:
    """One column. A number goes in as (value − mean) / spread, and a gap among numbers as `fill`.
    A category goes in as a 1 among 0s; with `has_gaps`, the last of them stands for a gap."""

    name: str
    unit: str = ""
    mean: float = 0.0
    spread: float = 1.0
    fill: float = 0.0
    categories: list[str] | None = None
    has_gaps: bool = False
    decimal_comma: bool = False

    @classmethod
    def of_numbers(cls, name: str, unit: str, values: Array, train: Indices) -> "Feature":
        known = values[train][~np.isnan(values[train])]
        fill = float(np.median(known)) if len(known) else 0.0
        seen = np.nan_to_num(values[train], nan=fill)
        spread = float(seen.std()) if np.ptp(seen) else 0.0
        return cls(name, unit, float(seen.mean()), spread or 1.0, fill)

    @property
    def labels(self) -> list[str]:
        return [*(self.categories or ()), *[GAP] * self.has_gaps]

    @property
    def names(self) -> list[str]:
        """One for each input that it makes."""
        return [self.name] if self.categories is None else [f"{self.name}={x}" for x in self.labels]

    def encoded(self, values: Array) -> Array:
        """`values` are numbers, or places among the categories. NaN is a gap."""
        if self.categories is None:
            return (np.nan_to_num(values, nan=self.fill)[:, None] - self.mean) / self.spread
        places = np.nan_to_num(values, nan=len(self.categories))
        return np.asarray(places[:, None] == np.arange(len(self.labels)), dtype=float)


@dataclass(frozen=True)
class Encoding:
    """A target of two classes is one output, which is 1 for the second."""

    inputs: list[Feature]
    target: Feature

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for feature in self.inputs for name in feature.names)

    @property
    def target_names(self) -> tuple[str, ...]:
        return tuple(self.target.categories or [self.target.name])

    @property
    def widths(self) -> tuple[int, int]:
        return len(self.input_names), self.targets_of(np.zeros(0)).shape[1]

    def renamed(self, new: Callable[[str], str]) -> "Encoding":
        *inputs, target = (
            replace(f, name=new(f.name), categories=f.categories and [*map(new, f.categories)])
            for f in (*self.inputs, self.target)
        )
        return Encoding(inputs, target)

    def inputs_of(self, columns: Sequence[Array]) -> Array:
        return np.hstack(
            [f.encoded(values) for f, values in zip(self.inputs, columns, strict=True)]
        )

    def targets_of(self, values: Array) -> Array:
        targets = self.target.encoded(values)
        return targets[:, 1:] if len(self.target.labels) == 2 else targets

    def decoded(self, outputs: Array) -> list[float] | list[str]:
        """From a row of outputs for each sample, to numbers in the target's units or to classes."""
        if self.target.categories:
            return [self.target.categories[place] for place in classes_of(outputs.T)]
        mean, offsets = self.target.mean, self.target.spread * outputs[:, 0]
        clear(values := mean + offsets, abs(mean) + np.abs(offsets))
        numbers: list[float] = values.tolist()
        return numbers

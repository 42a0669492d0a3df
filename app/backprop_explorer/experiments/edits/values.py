"""Edits that type or paste numbers."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.data.limits import MAX_PASTED_LETTERS
from backprop_explorer.data.typed import read_matrix, read_number
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.experiments.edits.draft import Draft
from backprop_explorer.experiments.edits.shape import resize
from backprop_explorer.experiments.limits import check_batch
from backprop_explorer.experiments.validation import Index, Matrix, Model, Number
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.quantities import parse
from backprop_explorer.notation.symbols import SampleLayout


class SetValue(Model):
    """A weight, bias, input, target, or `learning_rate`, `momentum`, `l1` or `l2`. An output's
    error moves its target."""

    action: Literal["set"]
    quantity: Annotated[str, Field(max_length=100)]
    value: Number | Annotated[str, Field(max_length=100)]
    """A number, or text such as 1/3 or 0,5."""

    def apply(self, draft: Draft) -> None:
        value = read_number(self.value) if isinstance(self.value, str) else self.value
        what, at = parse(self.quantity, tuple(draft.sizes), len(draft.in_view))
        if what == "learning_rate" and value < 0:
            raise InputError("negative_rate", ("edit", "value"))
        if what in ("learning_rate", "momentum", "l1", "l2"):
            draft.source = draft.source.changed(**{what: value})
        elif what == "weights":
            draft.W[at[0]][at[1:]] = value
        elif what == "biases":
            draft.b[at[0]][at[1]] = value
        elif what == "a" and at[0] == 0:
            draft.X[draft.in_view[at[2]], at[1]] = value
        elif what == "targets":
            _set_target(draft, at[2], at[1], value)
        elif what == "error" and at[0] == draft.depth:
            output = float(draft.source.traced().before.a[at[0]][at[1:]])
            if LOSSES[draft.loss].output and not 0 <= output + value <= 1:
                reach = {"low": format_number(-output), "high": format_number(1 - output)}
                raise InputError("error_out_of_reach", ("edit", "value"), **reach)
            _set_target(draft, at[2], at[1], output + value)
            draft.notes.append("target_moved")
        else:
            raise InputError("not_editable", ("edit", "quantity"))


def _set_target(draft: Draft, s: int, k: int, value: float) -> None:
    draft.source.require_targets()
    row = draft.Y[draft.in_view[s]]
    row[k] = value
    others = np.arange(len(row)) != k
    if LOSSES[draft.loss].output == "softmax" and 0 <= value <= 1 and others.any():
        rest = row[others] if row[others].any() else np.ones(others.sum())
        row[others] = (1 - value) * rest / rest.sum()
        draft.notes.append("targets_shared")


class Paste(Model):
    """A matrix as text. Weights have a row for each unit; inputs and targets, for each sample.
    Where its size differs, the network or the batch changes to fit."""

    action: Literal["paste"]
    what: Literal["weights", "biases", "inputs", "targets"]
    layer: Index = 1
    text: Annotated[str, Field(max_length=MAX_PASTED_LETTERS)]
    at: Annotated[list[Index], Field(min_length=2, max_length=2)] | None = None
    """The row and column to fill from, as a spreadsheet does: the other cells stay. Left out, the
    text is the whole matrix."""
    samples_as: SampleLayout = "columns"
    """With `rows`, as in X·W, weights have a row for each input, and so does `at`."""

    def apply(self, draft: Draft) -> None:
        if self.what in ("weights", "biases"):
            draft.require_layer(self.layer, 1, draft.depth)
        before, present = (draft.sizes, len(draft.X)), self._matrix_in(draft)
        pasted, (row, column) = np.array(read_matrix(self.text)), self.at or (0, 0)
        if self._is_mirrored:
            pasted, row, column = pasted.T, column, row
        pasted, is_data = self._upright(pasted, present.shape), self.what in ("inputs", "targets")
        shown = len(draft.in_view) if is_data else len(present), present.shape[1]
        for index, count in zip((row, column), shown, strict=True):
            if index >= count:
                raise InputError("no_such_index", ("edit", "at"), found=index, count=count)
        rows = list(range(row, row + len(pasted)))
        if is_data and self.at:  # down the samples in view, and then into new ones
            rows = [*draft.in_view[row:], *range(len(present), len(present) + len(pasted))]
            del rows[len(pasted) :]
        draft.has_targets |= self.what == "targets"
        ends = int(max(rows)) + 1, column + pasted.shape[1]
        self._fit(draft, *(map(max, ends, present.shape) if self.at else ends))
        self._matrix_in(draft)[rows, column : ends[1]] = pasted
        if before != (draft.sizes, len(draft.X)):
            draft.notes.append("fitted_to_paste")

    @property
    def _is_mirrored(self) -> bool:
        return self.what == "weights" and self.samples_as == "rows"

    def _matrix_in(self, draft: Draft) -> Array:
        if self.what in ("inputs", "targets"):
            return draft.X if self.what == "inputs" else draft.Y
        l = self.layer
        return draft.W[l] if self.what == "weights" else draft.b[l][:, None]

    def _upright(self, pasted: Array, shape: tuple[int, ...]) -> Array:
        """A flat list runs along a matrix that is flat too, however it was written."""
        rows, columns = pasted.shape
        is_flipped = (columns, rows) == shape != pasted.shape
        if self.what != "weights" and 1 in pasted.shape:
            runs_down = shape[1] == 1 and (shape[0] > 1 or self.what == "biases")
            return pasted.T if is_flipped or (runs_down and rows == 1) else pasted
        if is_flipped and self.at in (None, [0, 0]):
            if self._is_mirrored:
                raise InputError("pasted_transposed.rows", rows=columns, columns=rows)
            code = "pasted_transposed" if self.what == "weights" else "pasted_samples_across"
            raise InputError(code, rows=rows, columns=columns)
        return pasted

    def _fit(self, draft: Draft, rows: int, columns: int) -> None:
        l = self.layer
        if self.what == "weights":
            resize(draft, l, rows)
            resize(draft, l - 1, columns)
        elif self.what == "biases":
            if (rows, columns) != (draft.sizes[l], 1):
                raise InputError("bias_count", layer=l, found=rows * columns, units=draft.sizes[l])
        else:
            resize(draft, 0 if self.what == "inputs" else draft.depth, columns)
            check_batch(draft.sizes, draft.batch_size(rows))
            kept = np.arange(rows).clip(max=len(draft.X) - 1)
            draft.X, draft.Y = draft.X[kept], draft.Y[kept]


class AddSample(Model):
    """A copy of the last sample."""

    action: Literal["add_sample"]

    def apply(self, draft: Draft) -> None:
        draft.X, draft.Y = (np.vstack([rows, rows[-1]]) for rows in (draft.X, draft.Y))
        if draft.batch_size(len(draft.X)) < len(draft.X):
            draft.notes.append("sample_added")


class RemoveSample(Model):
    action: Literal["remove_sample"]
    sample: Index

    def apply(self, draft: Draft) -> None:
        if self.sample >= (count := len(draft.in_view)):
            raise InputError("no_such_index", ("edit", "sample"), found=self.sample, count=count)
        if len(draft.X) == 1:
            raise InputError("last_sample", ("edit",))
        draft.X, draft.Y = (
            np.delete(rows, draft.in_view[self.sample], 0) for rows in (draft.X, draft.Y)
        )


class UseTargets(Model):
    """Without targets, a trace is the forward pass alone."""

    action: Literal["targets"]
    given: bool
    earlier: Matrix | None = None
    """Targets to go back to, if they still fit. Otherwise new ones start as 0."""

    def apply(self, draft: Draft) -> None:
        if self.given and not draft.has_targets:
            if self.earlier is not None and self.earlier.shape == draft.Y.shape:
                draft.Y = self.earlier.copy()
            else:
                draft.notes.append("targets_blank")
        draft.fit_targets()
        draft.has_targets = self.given

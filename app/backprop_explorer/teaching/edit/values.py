"""Edits that type or paste numbers."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.engine.losses import LOSSES
from backprop_explorer.limits import MAX_PASTED_LETTERS
from backprop_explorer.messages import InputError
from backprop_explorer.teaching.edit.draft import Draft
from backprop_explorer.teaching.edit.shape import resize
from backprop_explorer.teaching.formulas.numbers import written
from backprop_explorer.teaching.formulas.quantities import parse
from backprop_explorer.teaching.typed import read_matrix, read_number
from backprop_explorer.teaching.validation import Index, Model, Number


class SetValue(Model):
    """A weight, bias, input, target or the learning rate. An output's error moves its target."""

    action: Literal["set"]
    quantity: Annotated[str, Field(max_length=100)]
    value: Number | Annotated[str, Field(max_length=100)]
    """A number, or text such as 1/3 or 0,5."""

    def apply(self, draft: Draft) -> None:
        value = read_number(self.value) if isinstance(self.value, str) else self.value
        what, at = parse(self.quantity, tuple(draft.sizes), len(draft.X))
        if what == "learning_rate":
            if value < 0:
                raise InputError("negative_rate", ("edit", "value"))
            draft.source = draft.source.changed(learning_rate=value)
        elif what == "weights":
            draft.W[at[0] - 1][at[1:]] = value
        elif what == "biases":
            draft.b[at[0] - 1][at[1]] = value
        elif what == "a" and at[0] == 0:
            draft.X[at[2], at[1]] = value
        elif what == "targets":
            _set_target(draft, at[2], at[1], value)
        elif what == "error" and at[0] == len(draft.W):
            output = float(draft.source.traced().before.a[at[0]][at[1:]])
            if LOSSES[draft.loss].output and not 0 <= output + value <= 1:
                reach = {"low": written(-output), "high": written(1 - output)}
                raise InputError("error_out_of_reach", ("edit", "value"), **reach)
            _set_target(draft, at[2], at[1], output + value)
            draft.notes.append("target_moved")
        else:
            raise InputError("not_editable", ("edit", "quantity"))


def _set_target(draft: Draft, s: int, k: int, value: float) -> None:
    row = draft.Y[s]
    row[k] = value
    others = np.arange(len(row)) != k
    if LOSSES[draft.loss].output == "softmax" and 0 <= value <= 1 and others.any():
        rest = row[others] if row[others].any() else np.ones(others.sum())
        row[others] = (1 - value) * rest / rest.sum()
        draft.notes.append("targets_shared")


class Paste(Model):
    """A whole matrix as text. Weights have a row for each unit; inputs and targets, for each
    sample. Where its size differs, the network or the batch changes to fit."""

    action: Literal["paste"]
    what: Literal["weights", "biases", "inputs", "targets"]
    layer: Index = 1
    text: Annotated[str, Field(max_length=MAX_PASTED_LETTERS)]

    def apply(self, draft: Draft) -> None:
        matrix, l = np.array(read_matrix(self.text)), self.layer
        before = draft.sizes, len(draft.X)
        if self.what in ("weights", "biases"):
            draft.require_layer(l, 1, len(draft.W))
        if self.what == "weights":
            if matrix.shape != draft.W[l - 1].shape and matrix.T.shape == draft.W[l - 1].shape:
                raise InputError("pasted_transposed", rows=len(matrix), columns=matrix.shape[1])
            resize(draft, l, len(matrix))
            resize(draft, l - 1, matrix.shape[1])
            draft.W[l - 1] = matrix
        elif self.what == "biases":
            if 1 not in matrix.shape or matrix.size != draft.sizes[l]:
                raise InputError("bias_count", layer=l, found=matrix.size, units=draft.sizes[l])
            draft.b[l - 1] = matrix.ravel()
        else:
            l = 0 if self.what == "inputs" else len(draft.W)
            if len(draft.X) == 1 and matrix.shape == (draft.sizes[l], 1):
                matrix = matrix.T  # one sample, written as a column
            resize(draft, l, matrix.shape[1])
            rows = np.arange(len(matrix)).clip(max=len(draft.X) - 1)
            draft.X, draft.Y = (draft.X[rows], matrix) if l else (matrix, draft.Y[rows])
        if before != (draft.sizes, len(draft.X)):
            draft.notes.append("fitted_to_paste")


class AddSample(Model):
    """A copy of the last sample."""

    action: Literal["add_sample"]

    def apply(self, draft: Draft) -> None:
        draft.X, draft.Y = (np.vstack([rows, rows[-1]]) for rows in (draft.X, draft.Y))


class RemoveSample(Model):
    action: Literal["remove_sample"]
    sample: Index

    def apply(self, draft: Draft) -> None:
        if self.sample >= len(draft.X):
            raise InputError(
                "no_such_index", ("edit", "sample"), found=self.sample, count=len(draft.X)
            )
        if len(draft.X) == 1:
            raise InputError("last_sample", ("edit",))
        draft.X, draft.Y = (np.delete(rows, self.sample, 0) for rows in (draft.X, draft.Y))

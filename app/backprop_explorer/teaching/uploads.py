"""A table as it was understood: its columns, its samples, and each thing that was done to it."""

from dataclasses import dataclass

from backprop_explorer.data.dataset import Task
from backprop_explorer.data.tables import cache
from backprop_explorer.data.tables.columns import Kind
from backprop_explorer.limits import MAX_ANSWER_NUMBERS
from backprop_explorer.messages import InputError, Voice
from backprop_explorer.teaching.experiment.sources import TableData
from backprop_explorer.teaching.listing import Rows, listed


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    kind: Kind
    is_target: bool
    cells: list[str]


@dataclass(frozen=True)
class ReportLine:
    code: str
    message: str
    is_warning: bool


@dataclass(frozen=True)
class ParsedTable:
    """`data` stands for the table in an experiment. `inputs` and `targets` are the training rows,
    encoded and scaled."""

    data: TableData
    task: Task
    rows: int
    has_header: bool
    columns: list[ColumnPreview]
    feature_names: list[str]
    target_names: list[str]
    report: list[ReportLine]
    inputs: Rows
    targets: Rows
    test_inputs: Rows
    test_targets: Rows


def parsed_table(data: TableData, say: Voice, *, with_samples: bool) -> ParsedTable:
    table, encoded = cache.table_of(data.table, data.header, data.decimal), data.encoded
    dataset = encoded.dataset
    if with_samples and table.rows * sum(dataset.widths) > MAX_ANSWER_NUMBERS:
        raise InputError("samples_too_many", ("samples",), limit=MAX_ANSWER_NUMBERS)
    arrays = (
        dataset.train.inputs,
        dataset.train.targets,
        dataset.test.inputs,
        dataset.test.targets,
    )
    inputs, targets, test_inputs, test_targets = (
        listed(rows if with_samples else rows[:0]) for rows in arrays
    )
    return ParsedTable(
        data=data,
        task=dataset.task,
        rows=table.rows,
        has_header=table.has_header,
        columns=[
            ColumnPreview(column.name, kind, index == encoded.target, column.preview)
            for index, (column, kind) in enumerate(zip(table.columns, encoded.kinds, strict=True))
        ],
        feature_names=list(dataset.feature_names),
        target_names=list(dataset.target_names),
        report=[ReportLine(r.code, r.text(say), r.is_warning) for r in encoded.remarks],
        inputs=inputs,
        targets=targets,
        test_inputs=test_inputs,
        test_targets=test_targets,
    )

"""A table as it was understood: its columns, its samples, and each thing that was done to it."""

from dataclasses import dataclass, field

from backprop_explorer.data.dataset import Task
from backprop_explorer.data.tables import cache
from backprop_explorer.data.tables.cells import grid_of, is_workbook
from backprop_explorer.data.tables.choices import Choices, ColumnKind
from backprop_explorer.data.tables.grid import Row
from backprop_explorer.data.tables.selection import roles_of
from backprop_explorer.data.tables.sheets import sheet_names
from backprop_explorer.data.tables.stored import is_stored
from backprop_explorer.data.tables.table import MOST_LISTED_ROWS, Table
from backprop_explorer.experiments.limits import MAX_ANSWER_NUMBERS
from backprop_explorer.experiments.serialising import JsonMatrix, to_json
from backprop_explorer.experiments.sources import TableData
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    kind: ColumnKind
    is_target: bool
    cells: list[str]


@dataclass(frozen=True)
class ReportLine:
    code: str
    message: str
    is_warning: bool


@dataclass(frozen=True)
class LinePreview:
    line: int
    text: str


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
    inputs: JsonMatrix
    targets: JsonMatrix
    test_inputs: JsonMatrix
    test_targets: JsonMatrix


@dataclass
class Preview:
    """As much as could be read before `question`, if one arose. `question_about` names the option
    that answers it. `top` has the file's first lines, and `lines` those of the columns' cells."""

    data: TableData
    form: str
    question: str | None = None
    question_about: str | None = None
    sheets: list[str] = field(default_factory=list)
    top: list[LinePreview] = field(default_factory=list)
    rows: int = 0
    lines: list[int] = field(default_factory=list)
    columns: list[ColumnPreview] = field(default_factory=list)
    left_out: list[LinePreview] = field(default_factory=list)
    far_out: list[LinePreview] = field(default_factory=list)
    report: list[ReportLine] = field(default_factory=list)


def parsed_table(data: TableData, say: Translator, *, with_samples: bool) -> ParsedTable:
    dataset, table = data.loaded, cache.table_of(data.table, data.choices)
    if with_samples and len(table.lines) * sum(dataset.widths) > MAX_ANSWER_NUMBERS:
        raise InputError("samples_too_many", ("samples",), limit=MAX_ANSWER_NUMBERS)
    inputs, targets, test_inputs, test_targets = (
        to_json(rows if with_samples else rows[:0])
        for half in (dataset.train, dataset.test)
        for rows in (half.inputs, half.targets)
    )
    return ParsedTable(
        data=data,
        task=dataset.task,
        rows=len(table.lines),
        has_header=table.has_header,
        columns=_columns(table, data.choices),
        feature_names=list(dataset.feature_names),
        target_names=list(dataset.target_names),
        report=_report(data, say),
        inputs=inputs,
        targets=targets,
        test_inputs=test_inputs,
        test_targets=test_targets,
    )


def preview(data: TableData, say: Translator) -> Preview:
    content, choices = cache.content_of(data.table), data.choices
    form = "stored" if is_stored(content) else "workbook" if is_workbook(content) else "text"
    seen = Preview(data, form)
    try:
        seen.sheets = sheet_names(content) if form == "workbook" else []
        try:
            table = cache.table_of(data.table, choices)
        except InputError:
            seen.top = _lines(grid_of(content, choices.reading).top)
            raise
        seen.top, seen.left_out = _lines(table.top), _lines(table.left_out)
        seen.rows, seen.columns = len(table.lines), _columns(table, choices)
        seen.lines = table.lines[: len(table.columns[0].preview)]
        seen.report = _report(data, say)
        seen.far_out = _lines([(line, [cell]) for line, cell in data.prepared.far_rows.items()])
    except InputError as error:
        seen.question, seen.question_about = (
            error.message(say),
            (error.where and str(error.where[0])) or None,
        )
    return seen


def _columns(table: Table, choices: Choices) -> list[ColumnPreview]:
    target, kinds = roles_of(table, choices)
    return [
        ColumnPreview(column.name, kind, index == target, column.preview)
        for index, (column, kind) in enumerate(zip(table.columns, kinds, strict=True))
    ]


def _report(data: TableData, say: Translator) -> list[ReportLine]:
    return [ReportLine(r.code, r.text(say), r.is_warning) for r in data.prepared.remarks]


def _lines(rows: list[Row]) -> list[LinePreview]:
    return [
        LinePreview(line, excerpt(" · ".join(filter(str.strip, cells[:20]))))
        for line, cells in rows[:MOST_LISTED_ROWS]
    ]

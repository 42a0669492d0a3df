"""Endpoints for what comes in as a file, and what goes out as one."""

import json
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Any

from fastapi import Depends, Query, Response
from pydantic import Field

from backprop_explorer.api import costs
from backprop_explorer.api.examples import EXPERIMENT, example, file_body, named, text_answer
from backprop_explorer.api.routing import Bytes, Say, api_router
from backprop_explorer.data.numbers import Decimal
from backprop_explorer.data.tables import cache
from backprop_explorer.data.tables.choices import ENCODINGS
from backprop_explorer.effort import spend
from backprop_explorer.exchange.exports import EXPORTS, ExportOptions, history_csv
from backprop_explorer.exchange.files import GraphFile, read_file
from backprop_explorer.exchange.offline import offline_page
from backprop_explorer.exchange.uploads import ParsedTable, Preview, parsed_table, preview
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import notes_on
from backprop_explorer.experiments.sources import TableData
from backprop_explorer.experiments.validation import Model, one_of, parsed_body
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.training.race import RacePlan
from backprop_explorer.training.saved import SavedRun, SavedScore

router = api_router("Files")

TABLE = "hours,course,passed\n2,maths,no\n9,maths,yes\n4,art,no\n7,art,yes\nNA,art,yes\n"
SENT = {"table": sha256(TABLE.encode()).hexdigest(), "content": b64encode(TABLE.encode()).decode()}
HISTORY = {"history": [{"step": 0, "epoch": 0, "loss": 0.7, "gradient_sizes": [0.1]}]}

Columns = Annotated[list[str], Query(default_factory=list, description="Names, or numbers from 1.")]
Lines = Annotated[list[int], Query(default_factory=list, description="Lines of the file.")]


async def _uploaded(
    content: Bytes,
    number: Columns,
    category: Columns,
    skip: Columns,
    leave_out: Lines,
    keep: Lines,
    target: Annotated[
        str | None, Query(description="The last usable column when left out.")
    ] = None,
    sheet: str | None = None,
    encoding: Annotated[str, one_of(ENCODINGS)] | None = None,
    header: bool | None = None,
    header_line: int | None = None,
    decimal: Decimal | None = None,
    test_fraction: float = 0,
    seed: int = 0,
) -> TableData:
    chosen = {"number": number, "category": category, "skip": skip}
    return TableData.read(
        {
            "table": cache.remember(content),
            "target": target,
            "kinds": {name: kind for kind, names in chosen.items() for name in names},
            "sheet": sheet,
            "encoding": encoding,
            "header": header,
            "header_line": header_line,
            "decimal": decimal,
            "leave_out": leave_out,
            "keep": keep,
            "test_fraction": test_fraction,
            "seed": seed,
        }
    )


Uploaded = Annotated[TableData, Depends(_uploaded)]


@router.post("/data/parse", openapi_extra=file_body(TABLE))
async def parse_a_table(
    data: Uploaded,
    say: Say,
    samples: Annotated[bool, Query(description="False leaves the rows out of the answer.")] = True,
) -> ParsedTable:
    """The body is the bytes of a CSV, TSV, aligned-text or xlsx file."""
    spend(costs.of_samples(data.loaded) * samples)
    return parsed_table(data, say, with_samples=samples)


@router.post("/data/preview", openapi_extra=file_body(TABLE))
async def preview_a_table(data: Uploaded, say: Say) -> Preview:
    """Like /api/data/parse, but a question is part of the answer, beside what could be read."""
    return preview(data, say)


class ExportRequest(ExportOptions, Experiment):
    pass


class HistoryRequest(Model):
    history: Annotated[list[SavedScore], Field(max_length=100_000, fail_fast=True)]


class StoreRequest(Model):
    data: TableData


@dataclass(frozen=True)
class Stored:
    data: TableData
    stored: dict[str, Any]


@router.post("/data/store")
async def store_a_table(body: Annotated[StoreRequest, example({"data": SENT})]) -> Stored:
    """The table as it was read, with only the columns and rows in use: the form to pass on."""
    spend(costs.of_samples(body.data.loaded))
    data = body.data.as_read()
    return Stored(data, data.stored or {})


@dataclass(frozen=True)
class Opened:
    """`start` is the experiment at the start of its training run, if the file holds one."""

    experiment: Experiment
    viewpoint: Viewpoint
    start: Experiment | None
    run: SavedRun | None
    race: RacePlan | None
    notes: list[str]


@dataclass(frozen=True)
class OpenedGraph:
    graph: Computation
    viewpoint: Viewpoint
    notes: list[str]


@router.post("/open", openapi_extra=file_body(json.dumps(EXPERIMENT)))
async def open_a_file(content: Bytes, say: Say) -> Opened | OpenedGraph:
    """Checks the file of an experiment or a graph, and fills its defaults in."""
    file = read_file(parsed_body(content))
    if isinstance(file, GraphFile):
        return OpenedGraph(file.graph, file.viewpoint, [])
    notes = notes_on([file.experiment], say)
    start = file.first_experiment() if file.run else None
    return Opened(file.experiment, file.viewpoint, start, file.run, file.race, notes)


@router.post("/export/history", **text_answer("text/csv"))
async def export_history(body: Annotated[HistoryRequest, example(HISTORY)]) -> Response:
    """The `history` of /api/train as CSV."""
    return download(history_csv(body.history), "history.csv", "text/csv")


@router.post(
    "/export/page", openapi_extra=file_body('{"recordings": []}'), **text_answer("text/html")
)
async def export_page(content: Bytes, say: Say) -> Response:
    """An offline page around answers that the page has recorded. It saves a lesson this way."""
    spend(len(content) / 20)
    return download(offline_page(content, say), "lesson.html", "text/html")


@router.post("/export/{form}", **text_answer(*(export.media_type for export in EXPORTS.values())))
async def export(
    form: Annotated[str, one_of(EXPORTS), named("numpy")],
    body: Annotated[ExportRequest, example(EXPERIMENT)],
    say: Say,
) -> Response:
    """A page that plays the pass, the worked solution, or a script that repeats it."""
    spend(costs.of_an_export(body, body))
    chosen = EXPORTS[form]
    return download(chosen.write(body, body, say), chosen.file_name, chosen.media_type)


def download(text: str, name: str, media_type: str) -> Response:
    return Response(
        text,
        media_type=media_type,
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )

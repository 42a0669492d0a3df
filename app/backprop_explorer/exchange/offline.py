"""One HTML file that needs no server and no network: the page itself, with answers that were worked
out beforehand. Those are `recordings`: each answers the requests that have its fields."""

import gzip
from base64 import b64encode
from functools import cache
from html import escape
from typing import Any

from pydantic_core import to_json

from backprop_explorer.exchange.assets import TEMPLATES, built
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.explain import explain_all_cells
from backprop_explorer.graphs.options import ViewOptions
from backprop_explorer.graphs.report import GraphReport, picture_of, report_with
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.stepping.explain import explain_all
from backprop_explorer.stepping.report import TraceOptions, report
from backprop_explorer.stepping.timeline import WIDEST_BY_UNIT

Json = dict[str, Any]

MOST_SAMPLES, MOST_PICTURES = 4, 30
# What the page adds to each request for a trace.
DRAWN_TRACE: Json = {"window": WIDEST_BY_UNIT, "links": True, "include": ["layers", "timeline"]}
DRAWN_GRAPH = {"links": True, "partial": True, "include": ["picture"]}


def page_of_a_pass(
    experiment: Experiment, options: TraceOptions, step: str, say: Translator
) -> str:
    """It holds what is drawn, and neither the rest of the network nor the rest of the data."""
    first = report(experiment, options := options.model_copy(update=DRAWN_TRACE), say)
    options = options.model_copy(update={"first_units": [layer.first for layer in first.layers]})
    samples = range(first.samples) if first.samples <= MOST_SAMPLES else [options.sample]
    recordings: list[Json] = [
        {"path": "explain", "by_quantity": explain_all(experiment, options, say)}
    ]
    for lens in ({"by": by, "sample": sample} for by in ("unit", "layer") for sample in samples):
        is_first = lens == {"by": options.by, "sample": options.sample}
        answer = first if is_first else report(experiment, options.model_copy(update=lens), say)
        body = lens | {"first_units": options.first_units}
        recordings.append({"path": "trace", "body": body, "answer": answer})
    seen = options.model_dump(include=set(Viewpoint.model_fields)) | {"step": step}
    return _page_that_opens({"experiment": {}, "viewpoint": seen}, recordings, say)


def page_of_a_graph(trace: GraphTrace, options: ViewOptions, step: str, say: Translator) -> str:
    """With the group in view, the way out of it, and as many other groups as fit."""
    options = options.model_copy(
        update={"links": True, "inside": options.view_of(trace).group.number}
    )
    answers: dict[tuple[int, bool], GraphReport] = {}
    waiting = [(options.inside, options.unfolded)]
    for inside, unfolded in waiting:
        if (inside, unfolded) not in answers and len(answers) < MOST_PICTURES:
            lens = {"inside": inside, "unfolded": unfolded}
            picture = picture_of(trace, options.model_copy(update=lens), say)
            answers[inside, unfolded] = report_with(trace, {}, picture, say)
            groups = [0, *(crumb.group for crumb in picture.trail)]
            groups += [node.group for node in picture.nodes if node.group]
            waiting += [(group, False) for group in (inside, *groups)]
    recordings: list[Json] = [
        {"path": "graph/explain", "by_quantity": explain_all_cells(trace, options, say)},
        {"path": "graph/examples", "answer": []},
        *(
            {
                "path": "graph/trace",
                "body": {"inside": n, "unfolded": is_unfolded},
                "answer": answer,
            }
            for (n, is_unfolded), answer in answers.items()
        ),
    ]
    seen = options.model_dump(include=set(Viewpoint.model_fields)) | {"step": step}
    return _page_that_opens({"graph": trace.computation, "viewpoint": seen}, recordings, say)


def _page_that_opens(start: Json, recordings: list[Json], say: Translator) -> str:
    hosting = {"start": start, "recordings": recordings, "preferences": {"language": say.lang}}
    return offline_page(to_json(hosting, inf_nan_mode="null"), say)


def offline_page(hosting: bytes, say: Translator) -> str:
    """`hosting` is the JSON that the page starts from."""
    packed = b64encode(gzip.compress(hosting, 5, mtime=0)).decode()
    return TEMPLATES.get_template("offline.html").render(lang=say.lang, hosting=packed, **_parts())


@cache
def _parts() -> dict[str, str]:
    packed = {"style": "packed-style.bin", "script": "packed-script.bin"}
    plain = {"unpack": "unpack.js", "supported": "supported.js", "notices": "notices.txt"}
    return {part: b64encode(built(name)).decode() for part, name in packed.items()} | {
        part: built(name).decode() for part, name in plain.items()
    }


def framed(page: str) -> str:
    """For a notebook."""
    frame = (
        'title="Backprop Explorer" sandbox="allow-scripts allow-forms" width="100%" height="640"'
    )
    return f'<iframe {frame} style="border: 0" srcdoc="{escape(page)}"></iframe>'

"""Answers worked out as the site is built, so that the opening example and the lessons play
before Python has started. They come from the API itself, asked as the page asks it."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

from backprop_explorer.exchange.offline import DRAWN_GRAPH, DRAWN_TRACE, Json
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.site.fetching import BuildError
from backprop_explorer.site.inside import answer

USUAL = {"digits": 3, "notation": "da", "samples_as": "columns"}  # a new reader's choices


def asked(path: str, lang: str, body: bytes | None = None) -> Any:
    method = "GET" if body is None else "POST"
    status, _, content = asyncio.run(answer(method, f"/api/{path}", f"lang={lang}", body or b""))
    if status != 200:
        raise BuildError(json.loads(content)["message"])
    return json.loads(content)


def recorded(path: str, lang: str, body: Json | None = None) -> Json:
    content = asked(path, lang, None if body is None else json.dumps(body).encode())
    if body and path == "trace" and max(content["sizes"]) <= DRAWN_TRACE["window"]:
        del body["first_units"]  # every unit is in view, wherever a window starts
    return {"path": path, "lang": lang, "body": body, "answer": content}


def opening(lang: str) -> list[Json]:
    lists = [recorded(path, lang) for path in ("presets", "choices", "data/sets", "practice")]
    first = {
        "experiment": lists[0]["answer"][0]["experiment"],
        "viewpoint": Viewpoint().model_dump(),
    }
    return [*lists, _pass(first, lang)]


def of_lesson(name: str, lesson: Json, lang: str) -> Iterator[Json]:
    yield {"path": f"lessons/{name}", "lang": lang, "answer": lesson}
    if any(scene["graph"] for scene in lesson["scenes"]):
        yield recorded("graph/examples", lang)
    passes = {
        json.dumps(body): (path, body)
        for scene in lesson["scenes"]
        for stage in (scene, *scene["moves"])
        for path, body in _requests(stage)
    }
    yield from (recorded(path, lang, body) for path, body in passes.values())


def _pass(stage: Json, lang: str) -> Json:
    path, body = next(_requests(stage))
    return recorded(path, lang, body)


def _requests(stage: Json) -> Iterator[tuple[str, Json]]:
    """Training is left to Python, since a run cannot be watched without it."""
    seen = USUAL | {name: value for name, value in stage["viewpoint"].items() if value is not None}

    def lens(*names: str) -> Json:
        return {name: seen[name] for name in names}

    if stage.get("graph"):
        yield "graph/trace", stage["graph"] | lens("inside", "unfolded", "digits") | DRAWN_GRAPH
    elif seen["page"] != "train":
        yield (
            "trace",
            stage["experiment"] | lens("by", "sample", "first_units", *USUAL) | DRAWN_TRACE,
        )

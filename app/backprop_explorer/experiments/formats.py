"""What experiment files and lesson files share: a format's name, and its version."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

from backprop_explorer.data.tables.cache import is_read_otherwise_today
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.sources import TableData
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt

Version = Literal[1, 2, 3]
VERSIONS = get_args(Version)


def upgraded(given: object, name: str, otherwise: InputError) -> dict[str, Any]:
    """A file of that format, in today's form."""
    if not isinstance(given, dict) or given.get("format") != name:
        raise otherwise
    if (version := given.get("version", 1)) not in VERSIONS:
        raise InputError(
            "unknown_version", ("version",), found=excerpt(version), known=VERSIONS[-1]
        )
    scenes = given.get("scenes")
    for holder in scenes if isinstance(scenes, list) else [given]:
        if version < 2:
            _keep_table_as_read(holder)
        if version < 3 and "version" in given:
            _keep_notation(holder)
    return given


def _keep_table_as_read(holder: object) -> None:
    match holder:
        case {"experiment": {"data": {"table": _} as data}} if "stored" not in data:
            data.setdefault("version", 1)


def _keep_notation(holder: object) -> None:
    """Its captions, and the number that it points at, are in the only notation that there was."""
    if isinstance(holder, dict) and isinstance(seen := holder.setdefault("viewpoint", {}), dict):
        holder["viewpoint"] = {"notation": "error", "samples_as": "columns"} | seen


def notes_on(experiments: Iterable[Experiment], say: Translator) -> list[str]:
    """What the person who opens them should know."""
    tables = (e.data for e in experiments if isinstance(e.data, TableData) and e.data.version == 1)
    is_misread = any(is_read_otherwise_today(data.table, data.choices) for data in tables)
    return [say("table.version_1")] * is_misread

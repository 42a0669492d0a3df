"""Exports, and files that the page opens too."""

import json
import warnings
from os import PathLike
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import Any

from backprop_explorer.exchange.exports import EXPORTS, ExportOptions, require_form
from backprop_explorer.exchange.files import GraphFile, file_of, read_file
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import notes_on
from backprop_explorer.experiments.validation import parsed_json
from backprop_explorer.library.graphs import Graph
from backprop_explorer.library.names import (
    ExportForm,
    Language,
)
from backprop_explorer.library.values import plain
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import translator_for

FilePath = str | PathLike[str]


def export(
    experiment: Experiment,
    form: ExportForm,
    *,
    lang: Language = "en",
    **options: object,
) -> str:
    """The options are those of /api/export: `notation`, `samples_as`, `by`, `sample`, `digits`,
    `step` and `steps`."""
    require_form(form)
    given = plain(options)
    changes = {name: given.pop(name) for name in options if name in Experiment.model_fields}
    changed = experiment.reread().changed(**changes)
    return EXPORTS[form].write(changed, ExportOptions.read(given), translator_for(lang))


def save(experiment: Experiment | Graph, path: FilePath) -> None:
    """As a file that the page opens too."""
    held = experiment.computation if isinstance(experiment, Graph) else experiment.reread()
    text, target = json.dumps(file_of(held)), Path(path).resolve()
    # Written beside the old file and then moved over it, so that a failure leaves that whole.
    with TemporaryDirectory(dir=target.parent) as folder:
        written = Path(folder, target.name)
        written.write_text(text, "utf-8")
        if target.exists():
            copymode(target, written)
        written.replace(target)


def load(path: FilePath) -> Any:
    """The experiment or the graph that the file holds."""
    file = read_file(parsed_json(Path(path).read_bytes()))
    if isinstance(file, GraphFile):
        return Graph(file.graph)
    experiment = file.experiment
    for note in notes_on([experiment], Translator()):
        warnings.warn(note, stacklevel=2)
    return experiment

"""One HTML file that plays a pass with no server and no network. It holds the page's own views."""

from html import escape
from typing import Any

from pydantic import TypeAdapter

from backprop_explorer.exchange.assets import BUILT, TEMPLATES, built_names
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.stepping.report import TraceOptions, TraceReport, report
from backprop_explorer.stepping.timeline import WIDEST_BY_UNIT

_TRACE = TypeAdapter(TraceReport)


def player_html(experiment: Experiment, options: TraceOptions, step: str, say: Translator) -> str:
    drawn = {"window": WIDEST_BY_UNIT, "links": True, "include": ["layers", "timeline"]}
    traces = {
        by: _TRACE.dump_python(
            report(experiment, options.model_copy(update=drawn | {"by": by}), say), mode="json"
        )
        for by in ("unit", "layer")
    }
    played = {"traces": traces, "by": options.by, "step": step, "digits": options.digits}
    return page_that_plays(played, say)


def page_that_plays(played: dict[str, Any], say: Translator) -> str:
    script, style = (
        (BUILT / built_names()[name]).read_text("utf-8") for name in ("player.js", "player.css")
    )
    template = TEMPLATES.get_template("player.html")
    return template.render(played=played | {"lang": say.lang}, script=script, style=style)


def framed(page: str) -> str:
    """For a notebook."""
    frame = 'title="Backprop Explorer" sandbox="allow-scripts" width="100%" height="640"'
    return f'<iframe {frame} style="border: 0" srcdoc="{escape(page)}"></iframe>'

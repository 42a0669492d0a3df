"""The worked solution of one pass, as a LaTeX or a Markdown document."""

import re
from dataclasses import dataclass

from pylatexenc.latexencode import UnicodeToLatexEncoder

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.exchange.assets import TEMPLATES
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import latex_matrix
from backprop_explorer.notation.pens import Pen
from backprop_explorer.stepping.report import TraceOptions
from backprop_explorer.stepping.timeline import timeline, viewing_of

MOST_LINES = 120  # a step: room for a whole 10×10 layer and its biases
MOST_NAMES = 30
_HANGUL = "[가-힣]"


@dataclass(frozen=True)
class Section:
    """`lines` are in LaTeX; the rest is plain text."""

    title: str
    sentences: list[str]
    lines: list[str]


@ignore_overflow
def sections_of(experiment: Experiment, options: TraceOptions, say: Translator) -> list[Section]:
    trace, data = experiment.stepped(), experiment.data.loaded.named_in(say)
    notation, network, precise = options.notation_of(trace), trace.network, max(4, options.digits)
    pen, say = Pen(notation, options.digits), notation.translator(say)

    def matrix(what: str, l: int, values: Array) -> str:
        shown = values.T if notation.is_mirrored else values
        return f"{notation.matrix(what, l)} = {latex_matrix(shown, precise)}"

    facts = {
        "sizes": "-".join(map(str, network.sizes)),
        "loss": say(f"loss.{experiment.loss}"),
        "rule": say(f"rule.{experiment.rule}"),
    }
    about = [
        say("solution.network", **facts),
        *[say("solution.learning", **facts)] * trace.has_targets,
        say("solution.layout"),
    ]
    for key, names in (
        ("ui.feature_names", data.feature_names),
        ("ui.target_names", data.target_names),
    ):
        about += [
            say(key, names=", ".join(names[:MOST_NAMES]) + ", …" * (len(names) > MOST_NAMES))
        ] * bool(names)
    top = "" if notation.is_mirrored else r"^\top"  # a page has more room for samples downwards
    given = [
        f"{letter}{top} = {latex_matrix(values.T, precise, most_rows=32)}"
        for letter, values in (("X", trace.before.a[0]), ("Y", trace.targets))
    ][: 1 + trace.has_targets]
    for l in network.layers:
        given += [matrix("weights", l, network.W[l]), matrix("biases", l, network.b[l][:, None])]

    sections = [Section(say("solution.given"), about, given)]
    viewing = viewing_of(pen, options.sample_in(experiment), say)
    for step in timeline(viewing, by_unit=options.by == "unit", most_lines=MOST_LINES):
        sentences = [step.sentence, step.check.message] if step.check else [step.sentence]
        sentences += [say("solution.more", count=step.more)] * bool(step.more)
        sections.append(Section(step.title, sentences, step.formula + step.numbers))
    return sections


def latex_solution(sections: list[Section], say: Translator) -> str:
    has_hangul = any(re.search(_HANGUL, "".join(s.sentences + s.lines)) for s in sections)
    template = TEMPLATES.get_template("solution.tex")
    return template.render(
        title=say("solution.title"),
        sections=sections,
        has_hangul=has_hangul,
        text=_latex_text,
        maths=_latex_maths,
    )


def markdown_solution(sections: list[Section], say: Translator) -> str:
    template = TEMPLATES.get_template("solution.md")
    return template.render(
        title=say("solution.title"),
        sections=sections,
        text=_markdown_text,
        maths=_markdown_maths,
    )


def _unknown_letter(letter: str) -> str:
    return letter if re.fullmatch(f"{_HANGUL}|₩", letter) else f"[U+{ord(letter):04X}]"


_ENCODER = UnicodeToLatexEncoder(unknown_char_policy=_unknown_letter, unknown_char_warning=False)
_SMALL_LETTERS = str.maketrans("ᵀ₀₁₂₃₄₅₆₇₈₉", "⊤0123456789")
_IN_THE_FONTS = " -ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žΑ-Ωα-ω€₩‰™–—•−“”‘’…→←⊤∂≤≥≈≠∞가-힣"


def _latex_text(text: str) -> str:
    """Only what pdfLaTeX's own fonts have is kept; any other letter is written as its code."""
    plain = text.translate(_SMALL_LETTERS)
    plain = re.sub(f"[^{_IN_THE_FONTS}]", lambda match: _unknown_letter(match[0]), plain)
    return str(_ENCODER.unicode_to_latex(plain)).replace(r"{\top}", r"{{}^\top}")


def _latex_maths(line: str) -> str:
    """Its only letters beyond ASCII are those of names, which stand in \\text."""
    return re.sub("[^ -~]+", lambda match: _latex_text(match[0]), line)


def _markdown_text(text: str) -> str:
    return re.sub(
        r"[\\`*_\[\]<>|$&~#!]|(?<=\w):(?=//)|(?<=www)\.|@",
        lambda match: f"&#{ord(match[0])};",
        text,
    )


# GitHub reads Markdown inside $$ too, so a formula must hold nothing that Markdown would change.
_PLAIN_MATHS = {r"\\": r"\cr", r"\,": r"\thinspace ", "_": " _ ", "](": "] ("}


def _markdown_maths(line: str) -> str:
    return re.sub("|".join(map(re.escape, _PLAIN_MATHS)), lambda m: _PLAIN_MATHS[m[0]], line)

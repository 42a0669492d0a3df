"""A program's text: its syntax tree, the places in it, and refusals that point at one."""

import ast
import re
import warnings
from collections.abc import Mapping
from typing import NamedTuple, NoReturn

from backprop_explorer.graphs.limits import MAX_LETTERS, MAX_LINES
from backprop_explorer.messages.errors import InputError, excerpt

Tree = ast.expr | ast.stmt

# What slides and word processors put in. Each stands for one letter, so no column moves.
_AS_TYPED = str.maketrans("−–×·⋅∗÷\xa0\u3000\f（），＝", "--****/   (),=")
_MARGIN = re.compile(r"[\ufeff\u200b]?(?:(?:>>>|\.\.\.)(?: |$)|```.*)?")
_IMPLIED_PRODUCT = re.compile(
    r"(?<![\w.])\d+\.?\d*(?![\d_.]|[eE][-+]?\d)(?= ?[^\W\d]|\()|\)(?= ?\w)"
)


class Span(NamedTuple):
    """Lines and columns count letters from 1. The end is just past the last letter."""

    line: int
    column: int
    end_line: int
    end_column: int


def _refusal(span: Span, code: str, /, **values: object) -> InputError:
    """`where` has the line, the column, and the column after the mistake or 0 for all the rest."""
    end = span.end_column if span.end_line == span.line else 0
    return InputError(code, ("program", span.line, span.column, end), **values)


class Source:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LETTERS or text.count("\n") > MAX_LINES:
            raise InputError("program_too_long", ("program",), limit=MAX_LETTERS, lines=MAX_LINES)
        self.typed = re.split(r"\r\n|\r|\n", text)
        bare = [_MARGIN.sub("", line, 1).translate(_AS_TYPED) for line in self.typed]
        code = [line for line in bare if line.strip() and not line.lstrip().startswith("#")]
        indent = min((line[: len(line) - len(line.lstrip())] for line in code), key=len, default="")
        self.lines = [line.removeprefix(indent) for line in bare]

    def statements(self) -> list[ast.stmt]:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(self.lines)).body
        except SyntaxError as error:
            raise self._diagnosis(error) from None
        except (RecursionError, MemoryError):
            raise _refusal(self._longest_line(), "program_too_nested") from None
        except ValueError:  # a NUL, or half of a letter
            raise InputError("program_not_text", ("program",)) from None

    def _longest_line(self) -> Span:
        line = self.lines.index(max(self.lines, key=len)) + 1
        return Span(line, 1, line, 0)

    def _diagnosis(self, error: SyntaxError) -> InputError:
        line = min(max(error.lineno or 1, 1), len(self.lines))
        text = self.lines[line - 1]
        start = min(max((error.offset or 1) - 1, 0), max(len(text) - 1, 0))

        def at(first: int, count: int = 1) -> Span:
            return self._span(line, first, line, first + count)

        if isinstance(error, IndentationError):
            return _refusal(at(0, len(text)), "program_indent")
        if "nested" in error.msg or "too complex" in error.msg:
            return _refusal(at(start), "program_too_nested")
        if re.search("never closed|unmatched|does not match", error.msg):
            return _refusal(at(start), "program_bracket")
        if "expected ':'" in error.msg:
            return _refusal(at(start), "program_colon")
        if power := re.search("[²³⁰¹⁴-⁹]", text):
            return _refusal(at(power.start()), "program_caret")
        if product := _IMPLIED_PRODUCT.search(text[:1000].partition("#")[0]):
            return _refusal(at(product.start(), len(product[0]) + 1), "program_product")
        if re.search(r"[-+*/@=,.]\s*$", text):
            return _refusal(at(len(text.rstrip()) - 1), "program_unfinished")
        return _refusal(at(start), "program_syntax", found=excerpt(text[start:].strip()))

    def _span(self, line: int, start: int, end_line: int, end: int) -> Span:
        def column(at: int, index: int) -> int:
            return index + 1 + len(self.typed[at - 1]) - len(self.lines[at - 1])

        return Span(line, column(line, start), end_line, column(end_line, end))

    def span(self, tree: Tree) -> Span:
        def letters(line: int, offset: int) -> int:  # a tree counts bytes
            text = self.lines[line - 1]
            return offset if text.isascii() else len(text.encode()[:offset].decode())

        line, end_line = tree.lineno, tree.end_lineno or tree.lineno
        start, end = letters(line, tree.col_offset), letters(end_line, tree.end_col_offset or 0)
        return self._span(line, start, end_line, end)

    def segment(self, tree: Tree) -> str:
        line, column, end_line, end = self.span(tree)
        lines = [*self.typed[line - 1 : end_line - 1], self.typed[end_line - 1][: end - 1]]
        return "\n".join(lines)[column - 1 :]

    def text(self, tree: Tree) -> str:
        """Its first line, cut short."""
        return excerpt(self.segment(tree).partition("\n")[0])

    def rewritten(self, texts: Mapping[Tree, str], last_line: str = "") -> str:
        lines = self.typed.copy()
        for span, new in sorted(
            ((self.span(tree), new) for tree, new in texts.items()), reverse=True
        ):
            before, after = (
                lines[span.line - 1][: span.column - 1],
                lines[span.end_line - 1][span.end_column - 1 :],
            )
            lines[span.line - 1 : span.end_line] = [before + new + after]
        if not last_line:
            return "\n".join(lines)
        first = next(i for i, line in enumerate(self.lines) if line[:1] not in " #\t")
        margin = self.typed[first][: -len(self.lines[first])].lstrip("\ufeff\u200b")
        return "\n".join(lines).rstrip() + f"\n{margin}{last_line}"

    def refusal(self, tree: Tree, code: str, /, **values: object) -> InputError:
        return _refusal(self.span(tree), code, **{"found": self.text(tree), **values})

    def refuse(self, tree: Tree, code: str, /, **values: object) -> NoReturn:
        raise self.refusal(tree, code, **values) from None

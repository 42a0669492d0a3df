"""The rows under a header that are no samples: units, notes, totals and statistics."""

import re
from collections import Counter
from math import isnan

from backprop_explorer.data.numbers import is_missing, looks_numeric, measure_in
from backprop_explorer.data.tables.grid import Row
from backprop_explorer.data.tables.header import is_note, numeric_columns

# A total is never a sample's label. A statistic's name can be: a rating of "average".
TOTAL = re.compile(
    r"(.* )?((grand|sub)[ -]?)?totals?( .*)?|summe|gesamt|.*(합계|총계|소계)|계", re.I
)
# Nor is a whole class's average, or the marks that can be had.
OF_A_CLASS = re.compile(
    r"(?!above|below|on ).+ (average|avg|mean)|.+평균|.+(durch)?schnitt|만점|full marks|"
    r"max(imum|\.)? (points|marks?|score)|points possible",
    re.I,
)
EXTREMES = {"max": max, "min": min}  # which are also people's names
STATISTIC = re.compile(
    r"sum|mean|average|avg|median|min(imum)?|max(imum)?|count|variance|s\.?[de]|"
    r"st(an)?d(ard)?\.? ?(dev(iation)?)?|mittelwert|평균|중앙값|표준 ?편차|분산|최[댓대솟소]값?",
    re.I,
)
SAMPLED_ROWS = 200


def non_samples(rows: list[Row], heading: Row | None, width: int) -> set[int]:
    numeric = numeric_columns([cells for _, cells in rows[1:SAMPLED_ROWS]], width)
    lines = {
        line for line, cells in rows if is_note(cells, width) or (heading and cells == heading[1])
    }
    if heading and rows and _holds_units(rows[0][1], numeric):
        lines.add(rows[0][0])
    labelled = [(line, *_label(cells)) for line, cells in rows if line not in lines]
    last = len(labelled)
    while last and _is_summary(labelled[last - 1][2]):
        last -= 1
    # A statistic's name is a label like any other where a column of text has it among its rows.
    ordinary = {label for _, at, label in labelled[:last] if at not in numeric}
    uses = Counter(label for *_, label in labelled)
    named_so = {label for label in uses if _is_summary(label)}
    summaries = {
        line: label
        for line, _, label in labelled
        if label in named_so
        and (
            TOTAL.fullmatch(label)
            or (OF_A_CLASS.fullmatch(label) and uses[label] == 1)
            or label not in ordinary
        )
    }
    named = [(line, label) for line, label in summaries.items() if label.lower() in EXTREMES]
    if 0 < len(named) == len(summaries) < 3:
        samples = [cells for line, cells in rows if line not in lines]
        for line, label in named:
            if not _is_extreme(dict(rows)[line], samples, numeric, label.lower()):
                del summaries[line]
    return lines | set(summaries)


def _is_extreme(cells: list[str], rows: list[list[str]], numeric: list[int], name: str) -> bool:
    """Whether a row has the largest, or the smallest, number of each column."""

    def numbers(rows: list[list[str]], column: int) -> list[float]:
        values = (
            measure_in(row[column].replace(",", "."), "point")[0] for row in rows if row[column:]
        )
        return [value for value in values if not isnan(value)]

    return all(
        own == EXTREMES[name](numbers(rows, c)) for c in numeric for own in numbers([cells], c)
    )


def _is_summary(label: str) -> bool:
    return any(names.fullmatch(label) for names in (TOTAL, OF_A_CLASS, STATISTIC))


def _label(cells: list[str]) -> tuple[int, str]:
    """A row's first cell that holds anything, and its column."""
    return next((i, cell.strip(" :.")[:60]) for i, cell in enumerate(cells) if cell.strip())


def _holds_units(cells: list[str], numeric: list[int]) -> bool:
    """Words where the numbers belong. A pure number's unit is 1."""
    under = [cells[i].strip(" ()[]") for i in numeric if i < len(cells)]
    present = [cell for cell in under if not is_missing(cell) and cell != "1"]
    is_whole_row = len(present) > 1 or len(numeric) == 1 or "1" not in under
    return (
        bool(present)
        and is_whole_row
        and all(isnan(measure_in(c, "point")[0]) and not looks_numeric(c) for c in present)
    )

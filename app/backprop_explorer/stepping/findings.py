"""Rows of weights on which a ratio rule does something that a learner should be told about."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.rules import Rule, cancels, row_sums
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.names import unit_name
from backprop_explorer.notation.numbers import format_number, format_percent

FindingKind = Literal["cancelling_row", "negative_sum", "share_beyond_100", "zero_row"]


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    layer: int
    unit: int
    message: str


def findings_of(W: Array, rule: Rule, l: int, depth: int, say: Translator) -> list[Finding]:
    if not rule.denominator:
        return []
    sums, shares, cancelled = row_sums(W)[:, 0], rule.shares(W), cancels(W)[:, 0]
    largest = shares[np.arange(len(W)), np.abs(shares).argmax(1)]
    rows: dict[FindingKind, object] = {"zero_row": ~W.any(1)}
    if rule.denominator == "sum":
        rows = {
            "cancelling_row": cancelled,
            "negative_sum": ~cancelled & (sums < 0),
            "share_beyond_100": np.abs(largest) > 1 + 1e-12,
        }

    def finding(kind: FindingKind, k: int) -> Finding:
        facts = {"sum": format_number(sums[k]), "share": format_percent(largest[k])}
        return Finding(
            kind, l, k, say(f"finding.{kind}", unit=unit_name(say, l, k, depth), **facts)
        )

    return [
        finding(kind, int(k)) for kind, has in rows.items() for k in np.flatnonzero(np.asarray(has))
    ]

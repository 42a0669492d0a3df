"""How a number is written. The page has the same rules; one table of cases tests both."""

from functools import lru_cache
from math import floor, log10

from backprop_explorer.engine.arrays import Array

NUDGE = 1 + 2**-49  # 0.3775 is stored just under itself, yet rounds up by hand
MOST_FIGURES = 14  # one more would show the nudge


@lru_cache(maxsize=4096)  # a step's result is a term of the next ones
def format_number(value: float, digits: int = 3, significant: int = 2) -> str:
    """With `digits` decimals, or more where fewer than `significant` figures would be left."""
    if value == 0:
        return "0"
    sign, size = "−" if value < 0 else "", abs(float(value))
    if not 1e-4 <= size < 1e7:
        figures = min(max(significant, digits - 1), MOST_FIGURES)
        mantissa, exponent = f"{min(size * NUDGE, 1.7e308):.{figures - 1}e}".split("e")
        return f"{sign}{_trimmed(mantissa)}e{int(exponent)}"
    magnitude = floor(log10(size * NUDGE))
    decimals = max(digits - max(0, magnitude - 1), significant - 1 - magnitude, 0)
    text = f"{size * NUDGE:.{min(decimals, MOST_FIGURES - 1 - magnitude)}f}"
    is_exact = abs(float(text) - size) <= 1e-14 * size
    return sign + (_trimmed(text) if is_exact else text)


def format_signed(value: float, digits: int = 3) -> str:
    return ("+" if value > 0 else "") + format_number(value, digits)


def format_percent(share: float) -> str:
    return format_number(100 * share, 0) + "%"


def latex(value: float, digits: int = 3, significant: int = 2) -> str:
    mantissa, _, exponent = (
        format_number(value, digits, significant).replace("−", "-").partition("e")
    )
    return rf"{mantissa}\text{{e{exponent}}}" if exponent else mantissa


def latex_matrix(values: Array, digits: int = 3, most_rows: int = 10) -> str:
    most = 10 if values.shape[1] <= 10 else 9  # with its dots, a bmatrix takes ten columns
    dots = [r"\cdots"] * (values.shape[1] > most)
    rows = [
        [*(latex(value, digits) for value in row), *dots]
        for row in values[:most_rows, :most].tolist()
    ]
    rows += [[r"\vdots"]] * (len(values) > most_rows)
    return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"


def latex_lines(*lines: str | None) -> str:
    """For a notebook."""
    return "\n\n".join(f"$${line}$$" for line in lines if line)


def _trimmed(text: str) -> str:
    return text.rstrip("0").removesuffix(".") if "." in text else text

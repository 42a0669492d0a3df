"""A loss curve as SVG, so that a notebook shows it with no plotting library."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10

from backprop_explorer.exchange.assets import TEMPLATES

LEFT, RIGHT, TOP, BOTTOM = 56, 500, 34, 250
SMALLEST = 1e-16  # a logarithmic axis has no place for 0


def chart(title: str, lines: Mapping[str, Sequence[tuple[float, float | None]]]) -> str:
    points = {
        name: known
        for name, line in lines.items()
        if (known := [(x, log10(max(y, SMALLEST))) for x, y in line if y is not None])
    }
    xs, decades = zip(*(point for line in points.values() for point in line), (0, 0), strict=True)
    xs, decades = xs[:-1] or xs, decades[:-1] or decades
    first, last, low = min(xs), max(max(xs), min(xs) + 1e-9), floor(min(decades))
    high = max(ceil(max(decades)), low + 1)

    def at(x: float, decade: float) -> tuple[float, float]:
        across, up = (x - first) / (last - first), (decade - low) / (high - low)
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    return TEMPLATES.get_template("chart.svg.html").render(
        title=title,
        paths={
            name: " ".join("{},{}".format(*at(*point)) for point in line)
            for name, line in points.items()
        },
        rows=[
            (at(first, d)[1], f"{10.0**d:g}") for d in range(high, low - 1, -ceil((high - low) / 6))
        ],
        ends=[(at(x, low)[0], f"{x:.4g}") for x in (first, last)],
        box=(LEFT, RIGHT, BOTTOM),
    )

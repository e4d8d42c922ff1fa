"""A line plot of a measure against the number of groups."""

import math
from collections.abc import Sequence

from corymb.drawing.svg import COLOURS, FAINT, GRID, element, escaped, page

WIDTH, HEIGHT = 720, 420
LEFT, RIGHT, TOP, BOTTOM = 64, 690, 48, 368
MOST_DOTS = 60


def plot(values: Sequence[float], chosen: int, measure: str) -> str:
    """`values` are for 1, 2, 3... groups, of which `chosen` is marked."""
    levels = _ticks(min(values), max(values))

    def x(k: float) -> float:
        return LEFT + (RIGHT - LEFT) * (k - 1) / max(len(values) - 1, 1)

    def y(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (value - levels[0]) / (levels[-1] - levels[0])

    def note(text: str, across: float, down: float, anchor: str, fill: str = FAINT) -> str:
        return element("text", escaped(text), x=across, y=down, text_anchor=anchor, fill=fill)

    parts = [element("text", escaped(measure), x=LEFT, y=24, font_size=15, font_weight=600)]
    for level in levels:
        parts.append(element("line", x1=LEFT, x2=RIGHT, y1=y(level), y2=y(level), stroke=GRID))
        parts.append(note(f"{level:g}", LEFT - 8, y(level) + 4, "end"))
    counts = {1} | {k for k in _ticks(0, len(values), 10) if 1 < k <= len(values) and k % 1 == 0}
    parts += [note(f"{k:g}", x(k), BOTTOM + 18, "middle") for k in sorted(counts)]
    parts.append(note("Number of groups", (LEFT + RIGHT) / 2, HEIGHT - 12, "middle"))

    line, mark = COLOURS[:2]
    points = [(x(k), y(value)) for k, value in enumerate(values, 1)]
    path = " ".join(f"{across:.1f},{down:.1f}" for across, down in points)
    parts.append(element("polyline", points=path, fill="none", stroke=line, stroke_width=2))
    if len(points) <= MOST_DOTS:
        parts += [element("circle", cx=across, cy=down, r=3, fill=line) for across, down in points]
    across, down = points[chosen - 1]
    parts += [
        element("line", x1=across, x2=across, y1=TOP, y2=BOTTOM, stroke=mark, stroke_dasharray=4),
        element("circle", cx=across, cy=down, r=5, fill=mark),
        note(f"k = {chosen}", across, TOP - 6, "middle", mark),
    ]
    return page(WIDTH, HEIGHT, f"{measure}: {chosen} chosen", parts)


def _ticks(low: float, high: float, about: int = 6) -> list[float]:
    """Two or more round numbers, evenly spaced, that enclose the range."""
    rough = (high - low or 1) / about
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return [round(number * step, 9) for number in range(first, last + 1)]

"""A dendrogram with its root on the left and a line of text for each branch."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import copysign, sqrt
from typing import NamedTuple

from corymb.drawing.svg import COLOURS, FAINT, GRID, INK, columns, element, escaped, page, shortened

WIDTH, LEFT, RIGHT, TOP, LINE = 980, 24, 384, 76, 18
TEXT_COLUMNS = 84
TICKS = (-1, -0.5, -0.1, 0, 0.002, 0.005, 0.01, 0.02, 0.05, *(n / 10 for n in range(1, 9)), 1)
TICK_GAP = 36
WEDGE_ROOM = 0.04  # on the scale, so that the tightest wedge still has a length


class Branch(NamedTuple):
    """One document, or a subtree folded into a wedge."""

    label: str
    detail: str
    size: int
    similarity: float  # at which it came together
    group: str | None  # of the cut, if one holds it all


class Joint(NamedTuple):
    """A merge. `parts` number the branches first, and then the joints before it."""

    parts: tuple[int, int]
    size: int
    similarity: float


def dendrogram(
    branches: Sequence[Branch],
    joints: Sequence[Joint],
    headings: Mapping[str, str],
    cut: float | None,
    title: str,
    remark: str,
) -> str:
    """Colours the groups in `headings`, and heads those of several lines with their text."""
    nodes: list[Branch | Joint] = [*branches, *joints]
    x_of = _scale([node.similarity for node in nodes])
    groups = [branch.group if branch.group in headings else None for branch in branches]
    lines = Counter(group for group in groups if group)
    colours = {group: COLOURS[at % len(COLOURS)] for at, group in enumerate(lines)}
    largest = max((node.size for node in nodes), default=1)

    drawn, ys, y = [], [], float(TOP)
    for branch, group, before in zip(branches, groups, [None, *groups], strict=False):
        colour = colours[group] if group else FAINT
        y += LINE + 5 * (group != before)
        if group and group != before and lines[group] > 1:
            heading = escaped(shortened(headings[group], TEXT_COLUMNS - 10))
            drawn.append(
                element("text", heading, x=RIGHT + 10, y=y + 4, fill=colour, font_weight=700)
            )
            y += LINE
        drawn += _branch(branch, x_of(branch.similarity), y, colour, alone=lines[group or ""] < 2)
        ys.append(y)
    for joint in joints:
        one, other = joint.parts
        groups.append(group := groups[one] if groups[one] == groups[other] else None)
        ys.append((ys[one] + ys[other]) / 2)
        for part in joint.parts:
            path = f"M{x_of(joint.similarity):.1f} {ys[-1]:.1f}V{ys[part]:.1f}"
            drawn.append(
                element(
                    "path",
                    d=f"{path}H{x_of(nodes[part].similarity):.1f}",
                    fill="none",
                    stroke=colours[group] if group else FAINT,
                    stroke_width=1 + 2 * sqrt(nodes[part].size / largest),
                    stroke_linejoin="round",
                )
            )
    header = [
        element("text", escaped(title), x=LEFT, y=26, font_size=15, font_weight=700),
        element("text", escaped(remark), x=LEFT, y=45, fill=FAINT),
    ]
    return page(WIDTH, y + 26, title, [*header, *_axis(x_of, y + 12, cut), *drawn])


def _scale(similarities: Sequence[float]) -> Callable[[float], float]:
    """A square-root scale, because the main branches of text join at similarities near 0."""

    def root(similarity: float) -> float:
        return copysign(sqrt(abs(similarity)), similarity)

    low, high = root(min(similarities, default=0)), root(max(similarities, default=1))
    high = min(1, high + WEDGE_ROOM)
    low = min(low, high - WEDGE_ROOM)
    return lambda at: LEFT + (RIGHT - LEFT) * (root(at) - low) / (high - low)


def _axis(x_of: Callable[[float], float], bottom: float, cut: float | None) -> list[str]:
    small = {"y": TOP - 6, "fill": FAINT, "font_size": 11}
    drawn = [element("text", "similarity", x=RIGHT + 20, **small)]
    free = float(LEFT)
    for tick in TICKS:
        if free <= (x := x_of(tick)) <= RIGHT:
            drawn.append(element("line", x1=x, x2=x, y1=TOP, y2=bottom, stroke=GRID))
            drawn.append(element("text", f"{tick:g}", x=x, text_anchor="middle", **small))
            free = x + TICK_GAP
    if cut is not None and LEFT <= (x := x_of(cut)) <= RIGHT:
        drawn.append(element("line", x1=x, x2=x, y1=TOP, y2=bottom, stroke=INK, stroke_dasharray=4))
    return drawn


def _branch(branch: Branch, x: float, y: float, colour: str, alone: bool) -> list[str]:
    """`alone` says that no heading stands over it."""
    count = f" ({branch.size:,})" if branch.size > 1 else ""
    label = shortened(branch.label, TEXT_COLUMNS - 10) + count
    detail = shortened(branch.detail, TEXT_COLUMNS - 4 - columns(label))
    is_group = alone and colour != FAINT
    spans = [
        element("title", escaped(f"{branch.label}{count} {branch.detail}".strip())),
        element(
            "tspan",
            escaped(label),
            fill=colour if is_group else INK,
            font_weight=700 if is_group else 400,
        ),
        element("tspan", escaped(detail), dx=8, fill=FAINT) if detail else "",
    ]
    text = element("text", "".join(spans), x=RIGHT + (10 if alone else 20), y=y + 4)
    if branch.size == 1:
        return [text]
    wedge = f"M{min(x, RIGHT - 4):.1f} {y:.1f}L{RIGHT} {y - 6:.1f}v12z"
    return [element("path", d=wedge, fill=colour, fill_opacity=0.2, stroke=colour), text]

"""The few SVG elements that the drawings need. Users' text always stays text."""

import re
from collections.abc import Iterable
from html import escape
from unicodedata import combining, east_asian_width

INK, FAINT, GRID = "#1f2933", "#66717e", "#e4e7eb"
# Each reads as text on white.
COLOURS = ("#0b6bcb", "#c2410c", "#15803d", "#9333ea", "#be185d", "#0e7490", "#a16207", "#4f46e5")

# What XML can't hold, and the marks that reverse a line's order.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def escaped(text: object) -> str:
    return escape(_UNWRITABLE.sub(" ", str(text)))


def element(name: str, content: str = "", /, **attributes: object) -> str:
    """`content` is markup, so users' text goes through `escaped` first. `a_b` stands for `a-b`."""
    values = (
        round(value, 1) if isinstance(value, float) else value for value in attributes.values()
    )
    pairs = zip(attributes, values, strict=True)
    listed = "".join(f' {key.replace("_", "-")}="{escaped(value)}"' for key, value in pairs)
    return f"<{name}{listed}>{content}</{name}>"


def page(width: float, height: float, title: str, elements: Iterable[str]) -> str:
    parts = [
        element("title", escaped(title)),
        element("rect", width="100%", height="100%", fill="#fff"),
        *elements,
    ]
    return element(
        "svg",
        "\n".join(["", *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family="system-ui, Helvetica, Arial, sans-serif",
        font_size=12,
        fill=INK,
    )


def columns(text: str) -> int:
    """A text's width, roughly, in lower-case Latin letters."""
    return round(sum(map(_width, text)))


def shortened(text: str, most: int) -> str:
    """The text, cut with an ellipsis to `most` columns."""
    used = 0.0
    for end, character in enumerate(text):
        if (used := used + _width(character)) > most:
            return text[:end].rstrip() + "…" * bool(end)
    return text


def _width(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 2
    return 0 if combining(character) else 1.3 if character.isupper() else 1

"""Tables for people to read. Whatever the cells hold, it is shown and never obeyed."""

import io
import re
from collections.abc import Iterable, Sequence

from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from corymb.results import Result, walk
from corymb.text.markup import strip_markup

PLAIN_WIDTH = 120
# Colour codes go whole. The rest are control characters, and marks that reverse a line's order.
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """One line, with nothing in it that could drive a terminal."""
    return " ".join(_CONTROL.sub(" ", str(text)).split())


def without_controls(data: bytes) -> bytes:
    """UTF-8 text with its lines and tabs, and otherwise as harmless as `printable` makes it."""
    lines = _CONTROL.sub(
        lambda found: found[0] * (found[0] in "\t\n"), data.decode(errors="replace")
    )
    return lines.encode()


def table(columns: Sequence[str | Column], rows: Iterable[Sequence[object]]) -> Table:
    shown = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for row in rows:
        shown.add_row(*(cell if isinstance(cell, Text) else Text(printable(cell)) for cell in row))
    return shown


def cluster_table(result: Result) -> RenderableType:
    """Each group's size, label, other terms and most typical document."""
    shown_ids = {cluster.representative for cluster, _ in walk(result.clusters)}
    documents = {document.id: document for document in result.documents if document.id in shown_ids}
    rows = []
    for cluster, level in walk(result.clusters):
        typical = documents.get(cluster.representative)
        label = Text("  " * level + printable(cluster.label), style="" if level else "bold")
        headline = strip_markup(typical.headline) if typical else cluster.representative
        rows.append((cluster.id, cluster.size, label, ", ".join(cluster.other_terms), headline))
    columns = [
        Column("#", style="dim", no_wrap=True),
        Column("Size", justify="right", no_wrap=True),
        Column("Label", max_width=32, overflow="fold"),
        Column("Terms", ratio=2, no_wrap=True, overflow="ellipsis"),
        Column("Typical document", ratio=3, no_wrap=True, overflow="ellipsis"),
    ]
    shown = table(columns, rows)
    shown.expand = True
    summary = Text(_summary(result), style="dim")
    return Group(shown, "", summary) if rows else summary


def as_text(shown: RenderableType) -> str:
    text = io.StringIO()
    Console(file=text, width=PLAIN_WIDTH, color_system=None).print(shown)
    return re.sub(r"(?m) +$", "", text.getvalue())


def _summary(result: Result) -> str:
    placed = sum(cluster.size for cluster in result.clusters)  # a job's result has no documents
    count, groups = len(result.documents) or placed + len(result.unclustered), len(result.clusters)
    return (
        f"{count:,} document{'s' * (count != 1)}: {groups:,} group{'s' * (groups != 1)}, "
        f"{len(result.unclustered):,} unclustered."
    )

"""What delimited text and workbooks share: finding the header, and naming each row's cells."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from corymb.documents import FIELD_NAMES, Layout, layout_of, plain_name
from corymb.readers.source import Numbered, Source

# A row's number and its cells, stripped of spaces. An empty cell is "".
Row: TypeAlias = tuple[int, list[Any]]

SAMPLE_ROWS = 50
_CELL_BYTES = 16
_PROSE_WORDS = 5
_TEXT_NAMES = {*FIELD_NAMES["title"], *FIELD_NAMES["text"]}
_KNOWN_NAMES = {name for names in FIELD_NAMES.values() for name in names}


class Header(NamedTuple):
    names_text: bool
    known: int  # how many of its cells are known names
    at: int  # its place in the sample


def filled(cells: Sequence[Any]) -> int:
    return len(cells) - cells.count("")


def find_header(sample: Sequence[Row], fields: Sequence[str]) -> Header:
    """Picks the header among the first rows that are not empty."""
    asked = {plain_name(field) for field in fields}
    wanted, counts = asked | _KNOWN_NAMES, [filled(cells) for _, cells in sample]
    lower = sorted(counts[len(counts) // 2 :])
    usual = lower[(len(lower) - 1) // 2]
    first_full = next(at for at, count in enumerate(counts) if count >= usual)
    # With no known name to go by, the header is the first row that is as full as the data.
    best = Header(False, 0, first_full)
    for at, (number, cells) in enumerate(sample):
        names = {plain_name(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200}
        known = names & wanted - {""}
        if not known or (len(known), counts[at]) <= (best.known, counts[best.at]):
            continue
        on_top = at <= first_full or sample[at - 1][0] < number - 1 or (at < 3 and usual == 1)
        if len(known) == 1:
            # One name may be chance: in a title such as "Summary", or a value such as "content".
            wide = 2 * counts[at] > usual or (len(cells) >= usual and cells[-1] != "")
            likely = wide and on_top
        else:
            # So may several, under rows that are just as full and so could be the table's first.
            rivals = sum(count >= counts[at] for count in counts[:at])
            leads = not rivals or len(known) == counts[at] or (rivals == 1 and on_top)
            likely = leads or (not best.names_text and (rivals == 1 or bool(known & asked)))
        if likely:
            best = Header(bool(known & (asked or _TEXT_NAMES)), len(known), at)
    return best


def records_of(source: Source, sample: Sequence[Row], rest: Iterable[Row]) -> Numbered:
    """The rows below the header, as dictionaries."""
    at = find_header(sample, source.fields).at
    number, header = sample[at]
    if at:
        source.note(f"the header is {source.unit} {number}; what stands above it is left out.")
    names = _column_names(source, number, header)
    # Separators after the last name make no column, and neither does a margin on the left.
    while header[len(names) - 1] == "":
        names.pop()
    margin = names[: next(column for column, cell in enumerate(header) if cell != "")]
    layout, width = layout_of(tuple(names), source.fields), len(names)
    source.untyped = names if source.unit == "line" else layout.id
    texts = [name for name in layout.title + layout.text if name in names]
    if texts and not source.fields:
        _point_out_text(source, names, layout, sample[at + 1 :])
    short, textless, repeats = array("q"), array("q"), array("q")
    for number, cells in chain(sample[at + 1 :], rest):
        if cells == header and width > 1:  # where files were joined, or on each page of a report
            repeats.append(number)
            continue
        if len(cells) < width:
            if filled(cells) == 1 and cells[0] == "```":  # as copied from a README
                continue
            short.append(number)
            source.count_unpacked(_CELL_BYTES * (width - len(cells)))
            cells += [""] * (width - len(cells))
        record = dict(zip(names, cells, strict=False))
        if len(cells) > width and filled(cells[width:]):
            record |= _unnamed(source, number, cells, len(header), width)
        for name in margin:
            if record[name] == "":
                del record[name]
        if texts and not record[texts[0]] and all(record[name] == "" for name in texts):
            textless.append(number)
        yield number, record
    if short and source.unit == "line":
        source.note(
            f"{_some(short, 'line')}: fewer cells than the header; the rest count as empty."
        )
    if repeats:
        source.note(f"{_some(repeats, source.unit)}: the header again, so left out.")
    if textless:
        source.note(f"{_some(textless, source.unit)}: no title or text, so kept as blank.")


def _point_out_text(source: Source, names: list[str], layout: Layout, rows: Sequence[Row]) -> None:
    """A column such as "Comments" may say more than the "Subject" that is clustered."""
    words: Counter[str] = Counter()
    for _, cells in rows:
        words.update({name: str(cell).count(" ") for name, cell in zip(names, cells, strict=False)})
    read = [*layout.title, *layout.text]
    least = max(_PROSE_WORDS * len(rows), sum(words[name] for name in read))
    if unread := [name for name in names if words[name] > least]:
        source.note(
            f"the text in {', '.join(map(repr, unread))} is not read. "
            f"To include it, give the option 'fields': {','.join(read + unread)}"
        )


def _some(numbers: Sequence[int], unit: str) -> str:
    return f"{unit} {numbers[0]}" + (f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else "")


def _column_names(source: Source, number: int, header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    roles = (_KNOWN_NAMES | {plain_name(field) for field in source.fields}) - {""}
    seen = set()
    for column, cell in enumerate(header, 1):
        name = str(cell) or f"column {column}"
        if plain_name(name) in roles and name.casefold() in seen:
            raise source.error(f"two columns are named {name!r}. Rename one.", number)
        seen.add(name.casefold())
        while name in names:
            name += f" (column {column})"
        names[name] = None
    return list(names)


def _unnamed(
    source: Source, number: int, cells: list[Any], most: int, width: int
) -> dict[str, Any]:
    """Values beyond the last name. In text, one beyond the header means a stray separator."""
    if source.unit == "line" and filled(cells[most:]):
        raise source.error(
            f"the row has {len(cells)} cells, but the header has {most}. "
            "A cell that holds the separator needs double quotes around it.",
            number,
        )
    return {f"column {at}": cell for at, cell in enumerate(cells[width:], width + 1) if cell != ""}

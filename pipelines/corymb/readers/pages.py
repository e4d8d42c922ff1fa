"""Folders, and files that are one document each: text, Markdown and HTML."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from corymb.errors import InputError
from corymb.readers.entries import plain_line, plain_text
from corymb.readers.formats import DATA_SUFFIXES, PAGE_SUFFIXES
from corymb.readers.source import Numbered, Source, readable, suffix_of

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(.*?)\n\1 *\n", re.DOTALL)
_DECLARED_TITLE = re.compile(r"^title *[:=](.*)", re.MULTILINE | re.IGNORECASE)
_HEADING = re.compile(r"\A\s*+(?:#{1,6} (.*)|(.+)\n=+ *$)", re.MULTILINE)
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*+\)|^```\w*", re.MULTILINE)
_HTML_TITLES = [
    re.compile(rf"<{tag}\b[^<>]*+>((?:(?!<{tag}).){{0,1000}}?)</{tag}", re.I | re.S)
    for tag in ("title", "h1")
]
# Menus and footers repeat from page to page, and would group pages by their site.
_FURNITURE = re.compile(r"<(title|nav|footer|svg|noscript)\b(?:(?!<\1\b).)*?</\1\s*>", re.I | re.S)


def files_in(
    folder: Path, notify: Callable[[str], object], qualified: bool
) -> list[tuple[str, str | None]]:
    """A folder's pages, each with its id; or, if it has none, its data files."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    found.sort()
    files = [(path, suffix_of(path.name)) for path in found if path.is_file()]
    pages = [path for path, suffix in files if suffix in (*PAGE_SUFFIXES, ".txt", ".text", ".rst")]
    data = [path for path, suffix in files if suffix in DATA_SUFFIXES]
    bare = [path for path, suffix in files if not suffix]
    # A lone README does not make a folder of data files into a folder of pages.
    pages = [] if data and all(page.stem.lower() == "readme" for page in pages) else pages
    chosen = pages or data or bare
    if not chosen:
        raise InputError(f"{folder}: the folder holds no text, Markdown, HTML or data file.")
    if others := sorted(set(found) - set(chosen)):
        shown = ", ".join(readable(path.relative_to(folder)) for path in others[:3])
        notify(f"{folder}: {len(others):,} of its files are left out, such as {shown}.")
    ids = (
        readable((path if qualified else path.relative_to(folder)).as_posix()) for path in chosen
    )
    return [(str(p), None if chosen is data else i) for p, i in zip(chosen, ids, strict=True)]


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}.")


def read_page(source: Source, page_id: str) -> Numbered:
    with source.text() as opened:
        title, text = "", opened.read()
    if "htm" in source.suffix:
        title, text = _from_html(text)
    elif source.suffix in PAGE_SUFFIXES:
        title, text = _from_markdown(text)
    yield 0, {"id": page_id, "title": " ".join(title.split()), "text": text.strip()}


def _from_html(page: str) -> tuple[str, str]:
    titles = (plain_line(found[1]) for tag in _HTML_TITLES if (found := tag.search(page)))
    title = next(filter(None, titles), "")
    parts = plain_text(_FURNITURE.sub("<p>", page)).split("\n\n")
    return title, "\n\n".join(part for part in parts if part != title)


def _from_markdown(page: str) -> tuple[str, str]:
    title = ""
    if front := _FRONT_MATTER.match(page):
        declared = _DECLARED_TITLE.search(front[2])
        title, page = declared[1].strip(" \"'") if declared else "", page[front.end() :]
    if not title and (heading := _HEADING.match(page)):
        title, page = heading[1] or heading[2] or "", page[heading.end() :]
    return _LINK_TARGET.sub("", title), _LINK_TARGET.sub("", page)

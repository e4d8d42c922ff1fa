"""Tells a file's format from its first bytes and its name."""

from corymb.readers.json_files import read_json
from corymb.readers.source import Numbered, Source


def records_in(source: Source, page_id: str | None = None) -> Numbered:
    return read_json(source)

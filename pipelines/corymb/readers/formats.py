"""Tells a file's format from its first bytes and its name. Each reader loads only when used."""

import re

from corymb.readers.source import Numbered, Source

PAGE_SUFFIXES = (".md", ".markdown", ".html", ".htm", ".xhtml")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
XML_SUFFIXES = (".xml", ".rss", ".atom", ".rdf")
DATA_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, *XML_SUFFIXES, ".xlsx", ".parquet")

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx or CSV",
    b"%PDF-": "a PDF. Save its text as a .txt file",
    b"\xfd7zXZ\0": "packed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
    b"\x1f\x8b": "gzipped twice. Unpack it once",
    b"SQLite format 3\0": "a database. Export a table as CSV",
}
_JSON_START = re.compile(r'\[{3}|\[\s*\]\s*$|(\[\s*)?\{\s*["}]|\[\s*"(\\.|[^"\\])*"\s*[,\]]')
_XML_START = re.compile(r"<(\?xml|!--|!DOCTYPE|(searchresult|response|rss|feed|rdf:RDF)\b)", re.I)
_HTML_START = re.compile(r"<(!DOCTYPE\s+)?html\b", re.I)


def records_in(source: Source, page_id: str | None = None) -> Numbered:
    head, suffix = source.head(300), source.suffix
    if head.startswith(b"PK\x03\x04"):
        from corymb.readers.workbooks import read_workbook

        return read_workbook(source)
    if head.startswith(b"PAR1") and b"\x15" in head[:8]:
        from corymb.readers.parquet import read_parquet

        return read_parquet(source)
    for signature, what in _UNREADABLE.items():
        if head.startswith(signature):
            raise source.error(f"this is {what}.")
    if head[257:262] == b"ustar":
        raise source.error("this is a tar archive. Unpack it, and give the folder.")
    if page_id or suffix in PAGE_SUFFIXES:
        from corymb.readers.pages import read_page

        return read_page(source, page_id or source.name)
    return _records_in_text(source)


def _records_in_text(source: Source) -> Numbered:
    with source.text() as text:
        start = text.read(1 << 16).lstrip()
    suffix = source.suffix
    if _HTML_START.match(start):
        raise source.error(
            "this is a web page, perhaps a server's error page, not a list of texts."
        )
    if suffix in (".xlsx", ".parquet") and not start:
        raise source.error("the file is empty.")
    if suffix in JSON_SUFFIXES or (suffix not in TABLE_SUFFIXES and _JSON_START.match(start)):
        from corymb.readers.json_files import read_json

        return read_json(source)
    if suffix in XML_SUFFIXES or (
        suffix not in (".txt", *TABLE_SUFFIXES) and _XML_START.match(start)
    ):
        from corymb.readers.xml_files import read_xml

        return read_xml(source, start)
    from corymb.readers.delimited import read_delimited

    return read_delimited(source, start, certain=suffix in TABLE_SUFFIXES)

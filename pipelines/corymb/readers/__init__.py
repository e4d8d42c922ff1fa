"""Turns files, search engines' responses and Python objects into records."""

from corymb.readers.engines import from_response
from corymb.readers.files import example, read, read_bytes, stream
from corymb.readers.objects import as_records
from corymb.readers.records import Records

__all__ = ["Records", "as_records", "example", "from_response", "read", "read_bytes", "stream"]

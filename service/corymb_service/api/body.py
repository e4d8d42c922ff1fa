"""A request's body, within its limits."""

import zlib

from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge, UnsupportedMediaType

from corymb.errors import InputError

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def read_body(request: Request, limit: int) -> bytes:
    """The bytes that were sent, decompressed, whatever content type they claim."""
    encoding = request.environ.get("HTTP_CONTENT_ENCODING", "identity").lower()
    if encoding not in ("identity", "gzip", "x-gzip", "deflate"):
        raise UnsupportedMediaType("Content-Encoding must be gzip or deflate, or be left out.")
    body = request.get_data(cache=False)
    if len(body) > limit:
        raise too_large("The body", limit)
    return body if encoding == "identity" else _inflate(body, limit)


def _inflate(packed: bytes, limit: int) -> bytes:
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        body = inflater.decompress(packed, limit + 1)
    except zlib.error as error:
        raise InputError(f"The body is not what its Content-Encoding says: {error}.") from None
    if len(body) > limit:
        raise too_large("Decompressed, the body", limit)
    if not inflater.eof or inflater.unused_data:
        raise InputError("The compressed body is cut off, or has more after its end.")
    return body


def too_large(what: str, limit: int) -> RequestEntityTooLarge:
    return RequestEntityTooLarge(f"{what} is over the limit of {limit} bytes (max_body_bytes).")

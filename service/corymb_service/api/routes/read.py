"""Turns an uploaded file into documents."""

from itertools import chain
from typing import Annotated

from flask import Response
from pydantic import Field
from werkzeug.exceptions import UnsupportedMediaType

from corymb.options.base import Options, Strings
from corymb.readers import read_bytes
from corymb.writers.formats import as_json
from corymb_service.api import Call, route
from corymb_service.api.schemas import BYTES, TEXT, array, nullable, record


class ReadOptions(Options):
    name: Annotated[str, Field(max_length=1000)] = "upload"
    """The file's name, whose ending helps to tell its format."""

    encoding: Annotated[str, Field(max_length=40)] | None = None
    """The file's encoding, if the detected one is wrong."""

    fields: Strings | None = None
    """The columns that hold the text, which helps to find a header with unusual names."""


@route(
    "POST",
    "/v1/read",
    access="read",
    options=ReadOptions,
    body=BYTES,
    returns=record(
        documents=array({}), query=nullable(TEXT), fields=array(TEXT), notes=array(TEXT)
    ),
)
def read(call: Call) -> Response:
    """Read a file into documents, ready for `/v1/cluster` or a collection.

    The body is the file's bytes, not a form, in any format that the command reads. The answer's
    `fields` are the names found, and its `notes` tell of anything that was left out.
    """
    options, settings = call.options(ReadOptions), call.settings
    if call.request.mimetype == "multipart/form-data":
        raise UnsupportedMediaType("Send the file itself as the body, as curl --data-binary does.")
    notes: list[str] = []
    records = read_bytes(
        call.body,
        options.name,
        encoding=options.encoding,
        fields=options.fields,
        notify=notes.append,
        max_bytes=settings.max_body_bytes,
        max_records=settings.max_documents,
    )
    names = dict.fromkeys(chain.from_iterable(r for r in records if isinstance(r, dict)))
    answer = {"documents": records, "query": records.query, "fields": [*names], "notes": notes}
    return Response(as_json(answer), content_type="application/json")

"""What a page needs around a result: something to try, documents to show, and files to save."""

import io
from typing import Any, Literal

from flask import Response

from corymb import readers
from corymb.options.cluster import ClusterOptions, FieldOptions
from corymb.report.preview import previews
from corymb.tasks.cluster import cluster_with
from corymb.writers.files import write_file
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import BYTES, DOCUMENT, ID, TEXT, array, record
from corymb_service.store.options import IdOptions

MEDIA_TYPES = {
    "html": "text/html",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "jsonl": "application/x-ndjson",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
PREVIEW = record(dict.fromkeys(("title", "text", "url", "source", "date"), TEXT), id=ID)
PREVIEWS = record(documents=array(PREVIEW))


class FileOptions(ClusterOptions):
    format: Literal["html", "csv", "tsv", "jsonl", "xlsx"] = "html"
    """`html` is a report in one file. The others are the rows, with `cluster` and `label` added."""


@route("GET", "/v1/example", access="open", returns=record(query=TEXT, documents=array(DOCUMENT)))
def example(call: Call) -> Any:
    """Get some made-up search results, as a body for `/v1/cluster`."""
    records = readers.example()
    return {"query": records.query, "documents": list(records)}


@question(
    "/v1/preview",
    options=FieldOptions,
    example={"documents": [{"Headline": "Storm &amp; <b>flood</b>", "published": "3 May 2025"}]},
    returns=PREVIEWS,
)
def preview(call: Call) -> Any:
    """Show documents as corymb reads them, under the ids that a result uses.

    Titles and texts are plain text of up to 300 and 1,000 characters, and dates are ISO 8601.
    A `url` is as it was given: check its scheme before you link to it.
    """
    items, options = call.documents(FieldOptions)
    return {"documents": previews(readers.as_records(items).documents(options.fields))}


@question(
    "/v1/collections/<name>/documents/preview",
    options=IdOptions,
    body=None,
    example={"ids": ["a1"]},
    returns=PREVIEWS,
)
def preview_stored(call: Call, name: str) -> Any:
    """Show those of a collection's documents that exist, as `/v1/preview` does."""
    ids = call.body_options(IdOptions).ids
    with call.store.reading(name) as view:
        documents = [entry.document for entry in view.by_ids(ids)]
    return {"documents": previews(documents)}


@question(
    "/v1/cluster/file", options=FileOptions, returns=BYTES, media_type=tuple(MEDIA_TYPES.values())
)
def cluster_file(call: Call) -> Response:
    """Group documents as `/v1/cluster` does, and get a report or a table to save."""
    items, options = call.documents(FileOptions)
    write_file(cluster_with(items, options), file := io.BytesIO(), options.format)
    headers = {"Content-Disposition": f'attachment; filename="groups.{options.format}"'}
    return Response(file.getvalue(), headers=headers, mimetype=MEDIA_TYPES[options.format])

"""Stored collections and their documents."""

from typing import Any

from flask import Response

from corymb.options.cluster import FieldOptions
from corymb.writers.formats import as_json
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import (
    COUNT,
    DOCUMENT,
    DOCUMENTS,
    ID,
    NUMBER,
    TEXT,
    array,
    nullable,
    record,
)
from corymb_service.collection import list_collections
from corymb_service.store.options import CollectionOptions, IdOptions, PageOptions

ONE = "/v1/collections/<name>"
JSON_LINES = "application/x-ndjson"

INFO = record(
    name=TEXT,
    size=COUNT,
    revision=COUNT,
    created=TEXT,
    updated=TEXT,
    retention_days=nullable(NUMBER),
)


@route("GET", "/v1/collections", returns=record(collections=array(INFO)))
def collections(call: Call) -> Any:
    """List the collections."""
    return {"collections": list_collections(call.store)}


@route("GET", ONE, returns=INFO)
def collection(call: Call, name: str) -> Any:
    """Describe a collection."""
    return call.collection(name).info()


@route("PUT", ONE, options=CollectionOptions, example={"retention_days": 90}, returns=INFO)
def configure_collection(call: Call, name: str) -> Any:
    """Set or end a collection's retention, making the collection if need be."""
    return call.collection(name).configure(**dict(call.body_options(CollectionOptions)))


@route("DELETE", ONE, status=204)
def drop_collection(call: Call, name: str) -> None:
    """Delete a collection, with its documents, stories and subscriptions."""
    call.collection(name).drop()


@route(
    "POST",
    f"{ONE}/documents",
    options=FieldOptions,
    body=DOCUMENTS,
    example={"documents": [{"id": "a1", "title": "Storm closes the harbour", "source": "Post"}]},
    returns=record(added=COUNT, replaced=COUNT, unchanged=COUNT, size=COUNT, ids=array(ID)),
)
def add_documents(call: Call, name: str) -> Any:
    """Store documents, all or none, making the collection if need be.

    A document replaces the one with its id. A missing id comes from the URL or else the content.
    """
    documents, options = call.documents(FieldOptions)
    return call.collection(name).add(documents, fields=options.fields)


@route(
    "GET",
    f"{ONE}/documents",
    options=PageOptions,
    returns=record(documents=array(DOCUMENT), next=nullable(TEXT)),
)
def list_documents(call: Call, name: str) -> Any:
    """List documents in order of arrival."""
    return call.collection(name).documents(**dict(call.options(PageOptions)))


@route("GET", f"{ONE}/documents/<path:id>", returns=DOCUMENT)
def get_document(call: Call, name: str, id: str) -> Any:
    """Get a document as it was given."""
    return call.collection(name).get(id)


@route("DELETE", f"{ONE}/documents/<path:id>", status=204)
def delete_document(call: Call, name: str, id: str) -> None:
    """Delete a document."""
    stored = call.collection(name)
    stored.get(id)
    stored.delete(id)


@question(
    f"{ONE}/documents/get", options=IdOptions, body=None, example={"ids": ["a1"]}, returns=DOCUMENTS
)
def get_documents(call: Call, name: str) -> Any:
    """Get those of the documents that exist, in the order asked for."""
    return {"documents": call.collection(name).get_many(call.body_options(IdOptions).ids)}


@route(
    "POST",
    f"{ONE}/documents/delete",
    options=IdOptions,
    example={"ids": ["a1"]},
    returns=record(deleted=COUNT, size=COUNT),
)
def delete_documents(call: Call, name: str) -> Any:
    """Delete documents. Ids that are not there do no harm."""
    return call.collection(name).delete(call.body_options(IdOptions).ids)


@route("GET", f"{ONE}/export", returns=TEXT, media_type=JSON_LINES)
def export_documents(call: Call, name: str) -> Response:
    """Download every document, as JSON Lines."""
    pages = call.collection(name).pages()
    lines = (b"".join(map(as_json, page)) for page in pages)
    return Response(lines, content_type=JSON_LINES)

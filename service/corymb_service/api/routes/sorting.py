"""Documents to topics, classes and readers."""

from typing import Any

import corymb
from corymb.errors import InputError
from corymb.options.base import Parsed
from corymb.options.cluster import ClusterOptions, FieldOptions
from corymb.options.lookups import (
    ListInterestOptions,
    ListRouteOptions,
    RouteOptions,
    StoredInterestOptions,
)
from corymb_service.api import Call, route
from corymb_service.api.schemas import (
    DOCUMENT,
    DOCUMENTS,
    ID,
    NUMBER,
    RESULT,
    TEXT,
    array,
    record,
)
from corymb_service.lookups import answers, topics
from corymb_service.lookups.indexes import Indexes
from corymb_service.lookups.interests import interests
from corymb_service.store.collections import open_store

ONE = "/v1/collections/<name>"
SUGGESTIONS = array(record(id=ID, interest=TEXT, score=NUMBER))
INTEREST = record(
    id=TEXT,
    label=TEXT,
    terms=array(TEXT),
    weight=NUMBER,
    documents=array(ID),
    suggestions=SUGGESTIONS,
)
INTERESTS = record(interests=array(INTEREST), suggestions=SUGGESTIONS)
NEW = {"documents": [{"id": "t7", "text": "I was charged twice on my invoice"}]}
EXAMPLES = [
    {"text": "The invoice shows a wrong charge", "label": "billing"},
    {"text": "My password does not work", "label": "accounts"},
]
READ = [{"text": "Storm closes the harbour"}, {"text": "Ferries stop as the storm grows"}]


@route(
    "POST",
    f"{ONE}/clusters",
    options=ClusterOptions,
    body=record(),
    example={"k": 20},
    returns=RESULT,
    heavy=True,
)
def cluster_collection(call: Call, name: str) -> Any:
    """Cluster the stored documents, and save the clusters as the collection's topics."""
    options = call.body_options(ClusterOptions)
    return topics.cluster(call.resource(open_store), name, options).to_dict()


@route("GET", f"{ONE}/clusters", returns=RESULT, heavy=True)
def collection_clusters(call: Call, name: str) -> Any:
    """Get the saved topics. Documents that were stored since then are assigned to them."""
    store, indexes = call.resource(open_store), call.resource(Indexes)
    key = topics.saved_key(store, name)
    return call.cached(lambda: topics.current(store, indexes, name).to_dict(), *key)


@route(
    "POST",
    f"{ONE}/clusters/assign",
    access="read",
    options=FieldOptions,
    body=DOCUMENTS,
    example=NEW,
    returns=RESULT,
    heavy=True,
)
def assign_to_clusters(call: Call, name: str) -> Any:
    """Put documents in the saved topics, without storing them or clustering again."""
    store, indexes = call.resource(open_store), call.resource(Indexes)
    return call.cached(
        lambda: topics.assign(store, indexes, name, *call.documents(FieldOptions)).to_dict(),
        *topics.saved_key(store, name),
    )


@route(
    "POST",
    f"{ONE}/route",
    access="read",
    options=RouteOptions,
    body=DOCUMENTS,
    example=NEW,
    returns=RESULT,
    heavy=True,
)
def route_by_collection(call: Call, name: str) -> Any:
    """Classify documents, with the stored ones that have a label as the examples."""
    store, indexes = call.resource(open_store), call.resource(Indexes)
    return call.cached(
        lambda: answers.route(store, indexes, name, *call.documents(RouteOptions)).to_dict(),
        store.state(name).stamp,
    )


@route(
    "POST",
    "/v1/route",
    access="read",
    options=ListRouteOptions,
    body=record(documents=array(DOCUMENT), examples=array(DOCUMENT)),
    example=NEW | {"examples": EXAMPLES},
    returns=RESULT,
)
def route_by_examples(call: Call) -> Any:
    """Classify documents by labelled `examples`. Each cluster of the result is a class."""

    def compute() -> Any:
        lists, options = _lists(call, ListRouteOptions, "documents", "examples")
        return corymb.route(*lists, **dict(options)).to_dict()

    return call.cached(compute)


@route(
    "POST",
    f"{ONE}/interests",
    access="read",
    options=StoredInterestOptions,
    body=record(read=array({"anyOf": [DOCUMENT, NUMBER]})),
    example={"read": READ},
    returns=INTERESTS,
)
def interests_in_collection(call: Call, name: str) -> Any:
    """Find a reader's interests, and the unread documents or stories that suit each.

    `read` holds ids of stored documents, or whole documents. Nothing of it is stored or cached.
    """
    (read,), options = _lists(call, StoredInterestOptions, "read")
    return interests(
        call.resource(open_store), call.resource(Indexes), name, read, options
    ).to_dict()


@route(
    "POST",
    "/v1/interests",
    access="read",
    options=ListInterestOptions,
    body=record(read=array(DOCUMENT), documents=array(DOCUMENT)),
    example={"read": READ, "documents": ["The storm cuts power", "A new stadium opens"]},
    returns=INTERESTS,
)
def interests_in_list(call: Call) -> Any:
    """Find the interests in what was `read`, and the `documents` that suit each."""
    lists, options = _lists(call, ListInterestOptions, "read", "documents")
    return corymb.interests(*lists, **dict(options)).to_dict()


def _lists(call: Call, model: type[Parsed], *names: str) -> tuple[list[list[Any]], Parsed]:
    """The body's lists of documents by these names, and its other fields as options."""
    given = dict(call.json) if isinstance(call.json, dict) else {}
    lists = [given.pop(name, None) for name in names]
    for name, documents in zip(names, lists, strict=True):
        if not isinstance(documents, list):
            raise InputError(f"The body needs {name!r}: a list of strings or objects.")
        call.check_limits(documents)
    return lists, call.options(model, given)

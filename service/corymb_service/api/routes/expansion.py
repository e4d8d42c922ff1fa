"""Query expansion."""

from typing import Any

import corymb
from corymb.options.lookups import ListExpansionOptions, StoredExpansionOptions
from corymb.tasks.expansion import expand_with
from corymb_service.api import Call, route
from corymb_service.api.schemas import DOCUMENTS, EXAMPLE, ID, NUMBER, TEXT, array, record
from corymb_service.lookups import answers
from corymb_service.runtime import Runtime, warmup

TERMS = array(record(term=TEXT, weight=NUMBER))
RENDERED = {"query": {"type": ["string", "object"]}}
SENSE = record(RENDERED, label=TEXT, terms=TERMS, share=NUMBER, documents=array(ID))
EXPANSION = record(RENDERED, terms=TERMS, senses=array(SENSE), meta=record(language=TEXT))


@warmup
def expanding(_: Runtime) -> None:
    corymb.expand(corymb.example())
    StoredExpansionOptions.parse({"q": "jaguar"})


@route("GET", "/v1/collections/<name>/expand", options=StoredExpansionOptions, returns=EXPANSION)
def expand_from_collection(call: Call, name: str) -> Any:
    """Expand a query with the collection's words, and tell the senses of an ambiguous one.

    `terms` is the whole new query. One with no word that the collection has comes back unchanged.
    """
    options, state = call.options(StoredExpansionOptions), call.store.state(name)
    return call.cached(
        lambda: answers.expand(call.store, call.indexes, state, options).to_dict(), state.stamp
    )


@route(
    "POST",
    "/v1/expand",
    access="read",
    options=ListExpansionOptions,
    body=DOCUMENTS,
    example=EXAMPLE,
    returns=EXPANSION,
)
def expand(call: Call) -> Any:
    """Expand a query from its search results, which may be an engine's raw response."""
    return call.cached(lambda: expand_with(*call.documents(ListExpansionOptions)).to_dict())

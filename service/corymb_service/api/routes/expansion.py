"""Query expansion."""

from typing import Any

import corymb
from corymb.options.lookups import ListExpansionOptions, StoredExpansionOptions
from corymb.tasks.expansion import expand_in
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import ID, NUMBER, TEXT, array, record
from corymb_service.lookups.indexes import INDEXES

TERMS = array(record(term=TEXT, weight=NUMBER))
RENDERED = {"query": {"type": ["string", "object"]}}
SENSE = record(RENDERED, label=TEXT, terms=TERMS, share=NUMBER, documents=array(ID))
EXPANSION = record(RENDERED, terms=TERMS, senses=array(SENSE), meta=record(language=TEXT))


@route(
    "GET",
    "/v1/collections/<name>/expand",
    options=StoredExpansionOptions,
    returns=EXPANSION,
    cached=True,
)
def expand_from_collection(call: Call, name: str) -> Any:
    """Expand a query with the collection's words, and tell the senses of an ambiguous one.

    `terms` is the whole new query. One with no word that the collection has comes back unchanged.
    """
    options = call.options(StoredExpansionOptions)
    with INDEXES.current(call.store, call.state) as mirror:
        return expand_in(mirror.index, options.q, options).to_dict()


@question("/v1/expand", options=ListExpansionOptions, returns=EXPANSION, cached=True)
def expand(call: Call) -> Any:
    """Expand a query from its search results, which may be an engine's raw response."""
    documents, options = call.documents(ListExpansionOptions)
    return corymb.expand(documents, **dict(options)).to_dict()

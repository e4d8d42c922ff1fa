"""Query expansion."""

from typing import Any

import corymb
from corymb.options.lookups import ExpansionOptions, ListExpansionOptions, StoredExpansionOptions
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import ID, NUMBER, TEXT, array, record

TERMS = array(record(term=TEXT, weight=NUMBER))
RENDERED = {"query": {"type": ["string", "object"]}}
SENSE = record(RENDERED, label=TEXT, terms=TERMS, share=NUMBER, documents=array(ID))
EXPANSION = record(RENDERED, terms=TERMS, senses=array(SENSE), meta=record(language=TEXT))


@route("GET", "/v1/collections/<name>/expand", options=StoredExpansionOptions, returns=EXPANSION)
def expand_from_collection(call: Call, name: str) -> Any:
    """Expand a query with the collection's words, and tell the senses of an ambiguous one.

    `terms` is the whole new query. One with no word that the collection has comes back unchanged.
    """
    options, stored = call.options(StoredExpansionOptions), call.collection(name)
    return call.cached(
        lambda: stored.expand(options.q, **options.part(ExpansionOptions)).to_dict(),
        call.store.state(name).stamp,
    )


@question("/v1/expand", options=ListExpansionOptions, returns=EXPANSION)
def expand(call: Call) -> Any:
    """Expand a query from its search results, which may be an engine's raw response."""

    def compute() -> Any:
        documents, options = call.documents(ListExpansionOptions)
        return corymb.expand(documents, **dict(options)).to_dict()

    return call.cached(compute)

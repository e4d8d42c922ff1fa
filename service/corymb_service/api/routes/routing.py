"""Documents to the classes of labelled examples."""

from typing import Any

import corymb
from corymb.options.lookups import ListRouteOptions, RouteOptions
from corymb_service.api import Call, question
from corymb_service.api.schemas import DOCUMENT, RESULT, array, record

NEW = {"documents": [{"id": "t7", "text": "I was charged twice on my invoice"}]}
EXAMPLES = [
    {"text": "The invoice shows a wrong charge", "label": "billing"},
    {"text": "My password does not work", "label": "accounts"},
]


@question(
    "/v1/collections/<name>/route",
    options=RouteOptions,
    example=NEW,
    returns=RESULT,
    heavy=True,
    cached=True,
)
def route_by_collection(call: Call, name: str) -> Any:
    """Classify documents, with the stored ones that have a label as the examples."""
    documents, options = call.documents(RouteOptions)
    return call.collection(name).route(documents, **dict(options)).to_dict()


@question(
    "/v1/route",
    options=ListRouteOptions,
    body=record(documents=array(DOCUMENT), examples=array(DOCUMENT)),
    example=NEW | {"examples": EXAMPLES},
    returns=RESULT,
    cached=True,
)
def route_by_examples(call: Call) -> Any:
    """Classify documents by labelled `examples`. Each cluster of the result is a class."""
    lists, options = call.lists(ListRouteOptions, "documents", "examples")
    return corymb.route(*lists, **dict(options)).to_dict()

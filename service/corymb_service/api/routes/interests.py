"""A reader's interests, and what suits them."""

from typing import Any

import corymb
from corymb.options.lookups import ListInterestOptions, StoredInterestOptions
from corymb_service.api import Call, question
from corymb_service.api.schemas import DOCUMENT, ID, NUMBER, TEXT, array, record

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
READ = [{"text": "Storm closes the harbour"}, {"text": "Ferries stop as the storm grows"}]


@question(
    "/v1/collections/<name>/interests",
    options=StoredInterestOptions,
    body=record(read=array({"anyOf": [DOCUMENT, NUMBER]})),
    example={"read": READ},
    returns=INTERESTS,
)
def interests_in_collection(call: Call, name: str) -> Any:
    """Find a reader's interests, and the unread documents or stories that suit each.

    `read` holds ids of stored documents, or whole documents. Nothing of it is stored or cached.
    """
    (read,), options = call.lists(StoredInterestOptions, "read")
    return call.collection(name).interests(read, **dict(options)).to_dict()


@question(
    "/v1/interests",
    options=ListInterestOptions,
    body=record(read=array(DOCUMENT), documents=array(DOCUMENT)),
    example={"read": READ, "documents": ["The storm cuts power", "A new stadium opens"]},
    returns=INTERESTS,
)
def interests_in_list(call: Call) -> Any:
    """Find the interests in what was `read`, and the `documents` that suit each."""
    lists, options = call.lists(ListInterestOptions, "read", "documents")
    return corymb.interests(*lists, **dict(options)).to_dict()

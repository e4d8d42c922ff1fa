"""Word clusters, neighbours and synonyms."""

from typing import Any

from flask import Response

from corymb.options.lookups import (
    ListWordOptions,
    NeighbourOptions,
    SynonymOptions,
    WordOptions,
)
from corymb.tasks.words import word_clusters_with
from corymb_service.api import Call, route
from corymb_service.api.schemas import DOCUMENTS, EXAMPLE, NUMBER, TEXT, array, record
from corymb_service.lookups import answers

PLAIN = "text/plain"
CLUSTER = record({"fit": NUMBER}, id=TEXT, label=TEXT, words=array(TEXT), score=NUMBER)
WORDS = record(
    {
        "unclustered": array(TEXT),
        "word": TEXT,
        "neighbours": array(record(word=TEXT, similarity=NUMBER)),
    },
    clusters=array(CLUSTER),
)


class StoredWords(NeighbourOptions, WordOptions):
    pass


class ListWords(NeighbourOptions, ListWordOptions):
    pass


class ListSynonyms(SynonymOptions, ListWordOptions):
    pass


@route("GET", "/v1/collections/<name>/words", options=StoredWords, returns=WORDS, heavy=True)
def collection_words(call: Call, name: str) -> Any:
    """Cluster the collection's vocabulary, or give one `word`'s neighbours and clusters."""
    options, state = call.options(StoredWords), call.store.state(name)
    return call.cached(
        lambda: answers.word_clusters(call.store, call.indexes, state, options).answer(options),
        state.stamp,
    )


@route(
    "GET",
    "/v1/collections/<name>/synonyms",
    options=SynonymOptions,
    returns=TEXT,
    media_type=PLAIN,
    heavy=True,
)
def collection_synonyms(call: Call, name: str) -> Response:
    """Give the tightest word clusters as a synonyms file for Solr or Elasticsearch, to review."""
    options, state = call.options(SynonymOptions), call.store.state(name)

    def compute() -> str:
        words = answers.word_clusters(call.store, call.indexes, state, WordOptions())
        return words.synonyms(options.similarity)

    return Response(call.cached(compute, state.stamp), mimetype=PLAIN)


@route(
    "POST",
    "/v1/words",
    access="read",
    options=ListWords,
    body=DOCUMENTS,
    example={"documents": EXAMPLE["documents"]},
    returns=WORDS,
)
def words(call: Call) -> Any:
    """Cluster the vocabulary of these documents, or give one `word`'s neighbours and clusters."""

    def compute() -> Any:
        documents, options = call.documents(ListWords)
        return word_clusters_with(documents, options).answer(options)

    return call.cached(compute)


@route(
    "POST",
    "/v1/synonyms",
    access="read",
    options=ListSynonyms,
    body=DOCUMENTS,
    example={"documents": EXAMPLE["documents"]},
    returns=TEXT,
    media_type=PLAIN,
)
def synonyms(call: Call) -> Response:
    """Give a synonyms file to review, from the documents sent."""

    def compute() -> str:
        documents, options = call.documents(ListSynonyms)
        return word_clusters_with(documents, options).synonyms(options.similarity)

    return Response(call.cached(compute), mimetype=PLAIN)

"""Word clusters, neighbours and synonyms."""

from typing import Any

from corymb.options.lookups import ListWordOptions, NeighbourOptions, SynonymOptions, WordOptions
from corymb.tasks.words import word_clusters_with
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import EXAMPLE, NUMBER, TEXT, array, record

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
    options, stored = call.options(StoredWords), call.collection(name)
    how = options.model_dump(include=set(WordOptions.model_fields))
    stamp = call.store.state(name).stamp
    return call.cached(lambda: stored.word_clusters(**how).answer(options), stamp)


@route(
    "GET",
    "/v1/collections/<name>/synonyms",
    options=SynonymOptions,
    returns=TEXT,
    media_type=PLAIN,
    heavy=True,
)
def collection_synonyms(call: Call, name: str) -> Any:
    """Give the tightest word clusters as a synonyms file for Solr or Elasticsearch, to review."""
    options, stored = call.options(SynonymOptions), call.collection(name)
    return call.cached(
        lambda: stored.word_clusters().synonyms(options.similarity), call.store.state(name).stamp
    )


@question(
    "/v1/words", options=ListWords, example={"documents": EXAMPLE["documents"]}, returns=WORDS
)
def words(call: Call) -> Any:
    """Cluster the vocabulary of these documents, or give one `word`'s neighbours and clusters."""

    def compute() -> Any:
        documents, options = call.documents(ListWords)
        return word_clusters_with(documents, options).answer(options)

    return call.cached(compute)


@question(
    "/v1/synonyms",
    options=ListSynonyms,
    example={"documents": EXAMPLE["documents"]},
    returns=TEXT,
    media_type=PLAIN,
)
def synonyms(call: Call) -> Any:
    """Give a synonyms file to review, from the documents sent."""

    def compute() -> str:
        documents, options = call.documents(ListSynonyms)
        return word_clusters_with(documents, options).synonyms(options.similarity)

    return call.cached(compute)

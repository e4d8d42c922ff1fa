"""Word clusters, neighbours and synonyms."""

from typing import Any

from corymb.options.lookups import ListWordOptions, NeighbourOptions, SynonymOptions, WordOptions
from corymb.tasks.words import word_clusters_with
from corymb_service.api import Call, question, route
from corymb_service.api.schemas import NUMBER, TEXT, array, record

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


@route(
    "GET",
    "/v1/collections/<name>/words",
    options=StoredWords,
    returns=WORDS,
    heavy=True,
    cached=True,
)
def collection_words(call: Call, name: str) -> Any:
    """Cluster the collection's vocabulary, or give one `word`'s neighbours and clusters."""
    options = call.options(StoredWords)
    how = options.model_dump(include=set(WordOptions.model_fields))
    return call.collection(name).word_clusters(**how).answer(options)


@route(
    "GET",
    "/v1/collections/<name>/synonyms",
    options=SynonymOptions,
    returns=TEXT,
    media_type=PLAIN,
    heavy=True,
    cached=True,
)
def collection_synonyms(call: Call, name: str) -> Any:
    """Give the tightest word clusters as a synonyms file for Solr or Elasticsearch, to review."""
    options = call.options(SynonymOptions)
    return call.collection(name).word_clusters().synonyms(options.similarity)


@question("/v1/words", options=ListWords, returns=WORDS, cached=True)
def words(call: Call) -> Any:
    """Cluster the vocabulary of these documents, or give one `word`'s neighbours and clusters."""
    documents, options = call.documents(ListWords)
    return word_clusters_with(documents, options).answer(options)


@question("/v1/synonyms", options=ListSynonyms, returns=TEXT, media_type=PLAIN, cached=True)
def synonyms(call: Call) -> Any:
    """Give a synonyms file to review, from the documents sent."""
    documents, options = call.documents(ListSynonyms)
    return word_clusters_with(documents, options).synonyms(options.similarity)

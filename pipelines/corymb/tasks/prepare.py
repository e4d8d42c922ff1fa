"""The first half of every recipe: documents to rows that are ready to cluster."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corymb.arrays import Ints, Rows, Sparse, run_lengths, run_starts
from corymb.collector import collector_paused
from corymb.documents import Document
from corymb.options.cluster import VectorOptions
from corymb.readers import Records, as_records
from corymb.text.corpus import Corpus
from corymb.text.links import Links, links_of
from corymb.text.tokens import tokenize
from corymb.vectors.given import given_vectors, with_vectors
from corymb.vectors.tfidf import tfidf


@dataclass(frozen=True)
class Prepared:
    """Rows have no blanks and no copies, and their order does not depend on the input's."""

    records: Records
    documents: list[Document]
    row_of: Ints  # each document's row, or -1 for a blank one
    originals: Ints  # the document that stands for each row
    corpus: Corpus  # of the originals
    query: str
    query_columns: Ints
    tfidf: Sparse
    rows: Rows  # what a named method clusters: TF-IDF, or the vectors asked for
    vectors: str  # the name of those, for a result's `meta`

    @cached_property
    def links(self) -> Links:
        return links_of(self.documents)


def prepare(items: Any, options: VectorOptions, row_keys: Ints | None = None) -> Prepared:
    """`row_keys`, all above 0, order and fold the documents in place of their fingerprints."""
    records = as_records(items)
    query = (records.query or "") if options.query is None else options.query
    with collector_paused():
        documents = records.documents(options.fields)
        tokens = tokenize(documents, options.language, options.stop_words)
    fingerprints, given = tokens.fingerprints(), None
    if options.embeddings is not None:
        given = given_vectors(options.embeddings, records, documents, fingerprints != 0)
        fingerprints = with_vectors(fingerprints, given)
    if row_keys is not None:
        fingerprints = np.where(fingerprints, row_keys, 0)
    row_of, originals = fold_copies(documents, fingerprints)
    corpus = Corpus(tokens.take(originals))
    query_columns = corpus.columns_of(query)
    rows = weighted = tfidf(corpus, query_columns)
    vectors = "tfidf"
    if given is not None:
        rows, vectors = given[originals], "given"
    elif options.vectors == "encoder":
        from corymb.vectors.encoder import encode

        distinct = [documents[at] for at in originals.tolist()]
        rows, vectors = encode(distinct, options.encoder), "encoder"
    return Prepared(
        records, documents, row_of, originals, corpus, query, query_columns, weighted, rows, vectors
    )


def fold_copies(documents: list[Document], fingerprints: Ints) -> tuple[Ints, Ints]:
    """Each document's row and each row's original. Rows are in the order of their fingerprints."""
    order = fingerprints.argsort()[np.count_nonzero(fingerprints == 0) :]
    starts = run_starts(fingerprints[order])
    sizes = run_lengths(starts, len(order))
    row_of = np.full(len(documents), -1)
    row_of[order] = np.arange(len(starts)).repeat(sizes)
    originals = order[starts]
    for row in np.flatnonzero(sizes > 1).tolist():
        copies = order[starts[row] : starts[row] + sizes[row]].tolist()
        # By title, text, link and source, then by id: the input's order must not choose.
        originals[row] = min(copies, key=lambda at: (documents[at][1:5], str(documents[at].id)))
    return row_of, originals

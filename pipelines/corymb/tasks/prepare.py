"""The first half of every recipe: documents to rows that are ready to cluster."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corymb.arrays import Ints, Rows, Sparse, run_starts
from corymb.documents import Document, as_documents
from corymb.options.cluster import DocumentOptions
from corymb.text.corpus import Corpus
from corymb.text.tokens import tokenize
from corymb.vectors.tfidf import tfidf


@dataclass(frozen=True, slots=True)
class Prepared:
    """Rows have no blanks and no copies, and their order does not depend on the input's."""

    documents: list[Document]
    row_of: Ints  # each document's row, or -1 for a blank one
    originals: Ints  # the document that stands for each row
    corpus: Corpus  # of the originals
    query: str
    query_columns: Ints
    tfidf: Sparse
    rows: Rows  # what a named method clusters: TF-IDF, or the vectors asked for
    vectors: str  # the name of those, for a result's `meta`


def prepare(items: Any, options: DocumentOptions) -> Prepared:
    documents = as_documents(items, options.fields)
    query = options.query or ""
    tokens = tokenize(documents, options.language, options.stop_words)
    row_of, originals = fold_copies(documents, tokens.fingerprints())
    corpus = Corpus(tokens.take(originals))
    query_columns = corpus.columns_of(query)
    weighted = tfidf(corpus, query_columns)
    return Prepared(
        documents, row_of, originals, corpus, query, query_columns, weighted, weighted, "tfidf"
    )


def fold_copies(documents: list[Document], fingerprints: Ints) -> tuple[Ints, Ints]:
    """Each document's row and each row's original. Rows are in the order of their fingerprints."""
    order = fingerprints.argsort()[np.count_nonzero(fingerprints == 0) :]
    starts = run_starts(fingerprints[order])
    sizes = np.diff(starts, append=len(order))
    row_of = np.full(len(documents), -1)
    row_of[order] = np.arange(len(starts)).repeat(sizes)
    originals = order[starts]
    for row in np.flatnonzero(sizes > 1).tolist():
        copies = order[starts[row] : starts[row] + sizes[row]].tolist()
        originals[row] = min(copies, key=lambda at: (documents[at][1:5], str(documents[at].id)))
    return row_of, originals

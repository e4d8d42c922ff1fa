"""Sends new documents to the classes of labelled examples."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from corymb import progress
from corymb.arrays import Floats, Ints, Sparse, groups_of, largest, positions, unit
from corymb.errors import InputError
from corymb.options.lookups import ListRouteOptions, RouteOptions
from corymb.readers import as_records
from corymb.readers.classes import known_labels
from corymb.results import Cluster, Result
from corymb.tasks.routing.classifier import Classifier
from corymb.text.corpus import Corpus
from corymb.text.words import WORD
from corymb.vectors.index import Index
from corymb.vectors.pool import Pool
from corymb.vectors.tfidf import inverse_frequency

TERMS_SHOWN = 8
# Divided by the number of a document's terms: the more it has, the less word vectors add.
MEANING_WEIGHT = {"centroid": 0.25, "neighbours": 8.0, "linear": 3.0}

_CELLS_AT_ONCE = 1 << 22


def route(documents: Iterable[Any], examples: Iterable[Any], **options: Any) -> Result:
    """Classifies documents. Each cluster of the result is a class of the `examples`.

    The options are those of `Router`, which learns once for many calls.
    """
    return Router(examples, **options).route(documents)


class Router:
    """A classifier, from examples and the options of `corymb.options.lookups.ListRouteOptions`.

    `labels` may also hold one class for each example, or map ids to classes.
    """

    def __init__(self, examples: Iterable[Any], labels: Any = "label", **options: Any) -> None:
        self._options = checked = ListRouteOptions.parse(options)
        records = as_records(examples)
        documents = records.documents(checked.fields)
        names = known_labels(labels, [document.id for document in documents], records)
        index = Index.of(documents, checked.language, checked.stop_words, checked.vectors == "auto")
        self._classes = Classes(index, names, checked)

    def route(self, documents: Iterable[Any]) -> Result:
        return self._classes.route(documents, self._options.fields)


class Classes:
    """What was learned from an index's documents. It keeps no hold on the index."""

    def __init__(self, index: Index, names: Sequence[str | None], options: RouteOptions) -> None:
        """`names` has each slot's class, or None."""
        known = sorted(set(filter(None, names)))
        numbers = {name: number for number, name in enumerate(known)}
        classes = np.array([numbers.get(name or "", -1) for name in names], np.intp)
        slots = index.by_content(np.flatnonzero((classes >= 0) & (index.lengths.values > 0)))
        if not len(slots):
            raise InputError("No example has both a label and words to learn from.")
        slots = slots[classes[slots].argsort(kind="stable")]
        used, classes = np.unique(classes[slots], return_inverse=True)
        self.names = [known[number] for number in used.tolist()]
        self._method = options.method
        self._language, self._stop_words = index.language, index.stop_words
        self._blends = index.meanings.width > 0 and options.vectors == "auto"

        pool = Pool(index, slots)
        self._keys, self._idf = pool.keys, inverse_frequency(pool.holders, len(pool))
        self._mean = pool.meanings.mean(axis=0) if self._blends else np.zeros(0)
        self._classifier = Classifier(*self._rows(pool), classes, options)
        self.terms = _top_terms(pool, classes, self._classifier.means)
        self.nbytes = self._classifier.nbytes

    def route(
        self, items: Iterable[Any], fields: Sequence[str] | None, least_fit: float = 0
    ) -> Result:
        """A document is unclustered unless its fit to some class is above `least_fit`."""
        start = time.perf_counter()
        records = as_records(items)
        documents = records.documents(fields)
        index = Index.of(documents, self._language, self._stop_words, self._blends)
        found, fit = self.classify(index, least_fit)
        clusters = []
        for rows in groups_of(found):
            number, ids = found[rows[0]], [documents[row].id for row in rows.tolist()]
            name, fits = self.names[number], fit[rows].round(4)
            score, best = round(float(fits.mean()), 4), ids[fits.argmax()]
            clusters.append(
                Cluster(name, name, self.terms[number], score, best, ids, fit=fits.tolist())
            )
        meta = {
            "task": "route",
            "method": self._method,
            "vectors": "blend" if self._blends else "tfidf",
            "language": self._language,
            "cached": False,
            "took_ms": progress.milliseconds_since(start),
        }
        clusters.sort(key=lambda cluster: -cluster.size)
        unclustered = [documents[row].id for row in np.flatnonzero(found < 0).tolist()]
        return Result(clusters, unclustered, meta, records, documents)

    def classify(
        self, index: Index, least_fit: float, slots: Ints | None = None
    ) -> tuple[Ints, Floats]:
        """Each slot's class or -1, and the cosine of its terms with that class's."""
        slots = np.arange(len(index.ids)) if slots is None else slots
        found, fit = np.full(len(slots), -1), np.zeros(len(slots))
        filled = np.flatnonzero(index.lengths.values[slots])
        step = max(1, _CELLS_AT_ONCE // self._classifier.width)
        for start in range(0, len(filled), step):
            progress.report("Routing", start, len(filled))
            rows = filled[start : start + step]
            best, cosines = self._classifier.classify(*self._rows(Pool(index, slots[rows])))
            found[rows] = np.where(cosines.max(axis=1) > least_fit, best, -1)
            fit[rows] = cosines[np.arange(len(rows)), best]
        return found, fit

    def _rows(self, pool: Pool) -> tuple[Sparse, Floats]:
        """TF-IDF in the examples' columns, and weighted word vectors, if any."""
        columns = positions(pool.keys, self._keys)
        # A word that no example has still makes the others count for less.
        weights = np.where(columns < 0, self._idf.max(), self._idf[columns])
        known = np.flatnonzero(columns >= 0)
        rows = pool.matrix(pool.weighted(weights))[:, known]
        cells = rows.data, columns[known].astype(np.int32)[rows.indices], rows.indptr
        words = csr_array(cells, (len(pool), len(self._keys)))
        if not self._blends:
            return words, np.zeros((len(pool), 0), np.float32)
        meanings = unit(pool.meanings - self._mean)
        share = MEANING_WEIGHT[self._method] / pool.sizes.clip(5).astype(np.float32)
        return words, meanings * np.sqrt(share)[:, None]


def _top_terms(pool: Pool, classes: Ints, centroids: Sparse) -> list[list[str]]:
    """The words that set each class apart, as its first examples spell them."""
    read = np.concatenate([rows[:30] for rows in groups_of(classes)])
    corpus = Corpus(pool.index.texts.of_rows(pool.slots[read], 200))
    column_of = positions(pool.keys, corpus.keys)
    readable = (column_of >= 0) & (corpus.kinds[column_of] == WORD)
    everywhere = centroids.sum(axis=0)
    terms = []
    for number in range(centroids.shape[0]):
        span = slice(*centroids.indptr[number : number + 2])
        columns, weights = centroids.indices[span], centroids.data[span]
        best = largest(weights**2 / everywhere[columns] * readable[columns], TERMS_SHOWN)
        terms.append(corpus.spellings(column_of[columns[best]]))
    return terms

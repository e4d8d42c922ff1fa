"""Clusters of the vocabulary, a word's neighbours, and synonyms to review."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from corymb.arrays import Ints, groups_of, largest, unit
from corymb.blas import one_blas_thread
from corymb.clustering.methods import partition
from corymb.options.base import takes
from corymb.options.lookups import ListWordOptions, NeighbourOptions, SynonymOptions, WordOptions
from corymb.options.methods import MethodOptions
from corymb.readers import as_records
from corymb.text.corpus import Corpus
from corymb.text.lexicon import lexicon_for
from corymb.text.tokens import term_keys
from corymb.vectors.contexts import vocabulary
from corymb.vectors.index import Index

THRESHOLD = 0.26  # the least mean cosine between two parts of a cluster
LEAST_PAIR_COSINE = 0.42  # two words alone meet the threshold by chance too often
MOST_TOKENS = 3_000_000  # a larger collection is sampled
MOST_SYNONYMS = 6  # a longer line is a list, such as the months

_TOKENS_READ = 2000  # of each field
_OTHER_CLUSTERS, _OTHER_FIT = 3, 0.4
_SIDE_BY_SIDE = 0.1
_NO_SYNONYM = re.compile(r"\d|[a-zA-Z]$")
_SPECIAL = re.compile(r"[\\,=#]")


class WordCluster(NamedTuple):
    id: str
    label: str
    words: list[str]  # the most central first
    score: float  # their mean cosine

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"words": list(self.words)}


class WordClusters:
    """`clusters`, best first, and the words that are `unclustered`."""

    def __init__(self, index: Index, options: WordOptions) -> None:
        self.language = index.language
        slots = index.in_order()
        slots = slots[index.lengths.values[slots].clip(0, _TOKENS_READ).cumsum() <= MOST_TOKENS]
        corpus = Corpus(index.texts.of_rows(slots, _TOKENS_READ))
        self._words = words = vocabulary(corpus, options.vocabulary)
        self._row_of = {keys: row for row, keys in enumerate(words.keys)}

        how = _method(options)
        self._method = how.method
        groups = groups_of(partition(words.vectors, how).assignment)
        if not options.k:
            groups = [g for g in groups if len(g) > 2 or self._coherence(g) >= LEAST_PAIR_COSINE]
        evidence = np.log1p(words.frequency)
        groups.sort(key=lambda rows: -self._coherence(rows) * evidence[rows].sum() ** 0.5)
        sums = [words.vectors[rows].sum(axis=0) for rows in groups]
        self._centres = unit(np.reshape(sums, (len(groups), words.vectors.shape[1])))
        self._cluster_of = np.full(len(words.keys), -1)
        self.clusters: list[WordCluster] = []
        for number, rows in enumerate(groups):
            self._cluster_of[rows] = number
            self.clusters.append(self._describe(number, rows))
        self.unclustered = self._spelt(np.flatnonzero(self._cluster_of < 0))

    def __repr__(self) -> str:
        return "\n".join(", ".join(cluster.words) for cluster in self.clusters) or "No clusters"

    @property
    def nbytes(self) -> int:
        return int(2 * self._words.vectors.nbytes + 8 * self._words.adjacent.nnz)

    def to_dict(self) -> dict[str, Any]:
        return {
            "clusters": [cluster.to_dict() for cluster in self.clusters],
            "unclustered": list(self.unclustered),
            "meta": {"method": self._method, "language": self.language},
        }

    def lookup(self, word: str, limit: int = 10) -> dict[str, Any]:
        """A word's `neighbours`, and its `clusters`: its own, then others that it fits.

        Both are empty for a word outside the vocabulary.
        """
        NeighbourOptions.parse({"word": word or "", "limit": limit})
        row = self._row_of.get(tuple(term_keys([word], lexicon_for(self.language)).tolist()))
        if row is None:
            return {"word": word, "neighbours": [], "clusters": []}
        vectors, own = self._words.vectors, int(self._cluster_of[row])
        with one_blas_thread():
            cosines, fits = vectors @ vectors[row], self._centres @ vectors[row]
        cosines[row] = 0
        others = largest(fits * (fits >= _OTHER_FIT), _OTHER_CLUSTERS).tolist()
        return {
            "word": self._words.spellings[row],
            "neighbours": [
                {"word": self._words.spellings[near], "similarity": round(float(cosines[near]), 3)}
                for near in largest(cosines, limit)
            ],
            "clusters": [
                self.clusters[number].to_dict() | {"fit": round(float(fits[number]), 3)}
                for number in dict.fromkeys([own, *others])
                if number >= 0
            ],
        }

    def answer(self, options: NeighbourOptions) -> dict[str, Any]:
        """The look-up that the options ask for, or else all the clusters."""
        return self.lookup(options.word, options.limit) if options.word else self.to_dict()

    def synonyms(self, similarity: float | None = None) -> str:
        """The tight groups as a synonyms file for Solr or Elasticsearch, tightest first."""
        least = SynonymOptions.parse({"similarity": similarity}).similarity
        found = partition(self._words.vectors, MethodOptions(method="complete", threshold=least))
        groups = list(filter(self._interchangeable, groups_of(found.assignment)))
        groups.sort(key=self._coherence, reverse=True)
        lines = [
            ", ".join(_SPECIAL.sub(r"\\\g<0>", word.lower()) for word in self._spelt(rows))
            for rows in groups
        ]
        advice = "# Review before use: words that share their contexts may also be opposites."
        return "\n".join([advice, *lines, ""])

    def _interchangeable(self, rows: Ints) -> bool:
        """Parts of one name share their contexts too, and so do numbers and initials."""
        if not 1 < len(rows) <= MOST_SYNONYMS or any(map(_NO_SYNONYM.match, self._spelt(rows))):
            return False
        keys = [key for row in rows for key in self._words.keys[row]]
        together = self._words.adjacent[rows][:, rows].max()
        return len(set(keys)) == len(keys) and bool(together < _SIDE_BY_SIDE)

    def _spelt(self, rows: Ints) -> list[str]:
        return [self._words.spellings[row] for row in rows.tolist()]

    def _coherence(self, rows: Ints) -> float:
        total, count = self._words.vectors[rows].sum(axis=0), len(rows)
        return round(float(((total**2).sum() - count) / max(1, count * (count - 1))), 4)

    def _describe(self, number: int, rows: Ints) -> WordCluster:
        fit = (self._words.vectors[rows] * self._centres[number]).sum(axis=1)
        order = np.argsort(-fit * np.log1p(self._words.frequency[rows]) ** 0.5, kind="stable")
        words = self._spelt(rows[order])
        return WordCluster(str(number + 1), words[0], words, self._coherence(rows))


def _method(options: WordOptions) -> MethodOptions:
    given = options.model_dump(include=set(MethodOptions.model_fields), exclude_none=True)
    if options.method == "auto":
        given["method"] = "average"
    if given["method"] == "average" and not given.keys() & {"k", "threshold", "criterion"}:
        given["threshold"] = THRESHOLD
    return MethodOptions(**given)


@takes(ListWordOptions)
def word_clusters(documents: Iterable[Any], options: ListWordOptions) -> WordClusters:
    """Groups the words and phrases of strings or records by the contexts that they share."""
    return word_clusters_with(documents, options)


def word_clusters_with(documents: Iterable[Any], options: ListWordOptions) -> WordClusters:
    read = as_records(documents).documents(options.fields)
    index = Index.of(read, options.language, options.stop_words, vectors=False)
    return WordClusters(index, options)

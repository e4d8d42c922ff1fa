"""A reader's few interests, from what they read, and what else suits each."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from corymb import progress
from corymb.arrays import Floats, Ints, dense, groups_of, largest, spans, unit
from corymb.blas import one_blas_thread
from corymb.clustering.aspects import join_aspects
from corymb.clustering.neighbourhoods import TOPICS, k_groups, natural_groups, neighbourhood_tree
from corymb.documents import Document, DocumentId
from corymb.errors import LimitError
from corymb.labels.selection import describe
from corymb.options.lookups import InterestOptions, ListInterestOptions
from corymb.readers import as_records
from corymb.text.corpus import Corpus
from corymb.vectors.index import Index
from corymb.vectors.pool import Pool
from corymb.vectors.tfidf import inverse_frequency

MOST_READ = 1000
CANDIDATES = 300  # for each interest

_PROFILE_TERMS = 150
_COMPANIONS = 12
_MEANING_WEIGHT = 0.3
_RELATED = 0.6

# What to suggest in place of the documents with these numbers, such as their stories.
Units = Callable[[list[int]], Sequence[DocumentId | None]]


class Suggestion(NamedTuple):
    id: DocumentId
    interest: str
    score: float


@dataclass(frozen=True, slots=True)
class Interest:
    id: str
    label: str
    terms: list[str]
    weight: float  # its share of what was read
    documents: list[DocumentId]  # that were read
    suggestions: list[Suggestion]


@dataclass(frozen=True, slots=True, repr=False)
class Interests:
    """Interests, strongest first, and one list of `suggestions` that serves each by its weight."""

    interests: list[Interest]
    suggestions: list[Suggestion]
    meta: dict[str, Any] = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        listed = [
            {"id": one.id, "label": one.label, "terms": list(one.terms), "weight": one.weight}
            | {"documents": list(one.documents)}
            | {"suggestions": [suggestion._asdict() for suggestion in one.suggestions]}
            for one in self.interests
        ]
        suggestions = [suggestion._asdict() for suggestion in self.suggestions]
        return {"interests": listed, "suggestions": suggestions, "meta": dict(self.meta)}

    def __repr__(self) -> str:
        lines = (
            f"{one.weight:>4.0%}  {one.label}: {', '.join(str(s.id) for s in one.suggestions)}"
            for one in self.interests
        )
        return "\n".join(lines) or "No interests"


def interests(read: Iterable[Any], documents: Iterable[Any] = (), **options: Any) -> Interests:
    """Finds the interests in what was `read`, and suggests other `documents` for each.

    The options are those of `corymb.options.lookups.ListInterestOptions`.
    """
    checked = ListInterestOptions.parse(options)
    seen = as_records(read).documents(checked.fields)
    check_count(seen)
    offered = as_records(documents).documents(checked.fields)
    # What was read belongs to the background too, which matters when little is on offer.
    index = Index.of([*offered, *seen], checked.language, checked.stop_words)
    return interests_in(index, seen, checked, range(len(offered), len(index)))


def check_count(read: Sequence[Any]) -> None:
    if len(read) > MOST_READ:
        raise LimitError(f"'read' has {len(read)} documents, over the limit of {MOST_READ}.")


def interests_in(
    index: Index,
    read: Sequence[Document],
    options: InterestOptions,
    known: Iterable[int],
    units: Units | None = None,
) -> Interests:
    """`known` numbers the index's documents that were read. Copies of those count as read too."""
    start = time.perf_counter()
    own = Index.of(read, index.language, index.stop_words)
    found: list[Interest] = []
    if len(slots := own.in_order()):
        with one_blas_thread():
            reading = _Reading(index, own, slots, list(known))
            groups = reading.groups(options.interests)
            suggested = _shared_out(reading, groups, options.limit, units)
        described = describe(Corpus(own.tokens(slots)), reading.rows, groups)
        for number, (rows, about) in enumerate(zip(groups, described, strict=True)):
            members = np.isin(own.fingerprints.values, own.fingerprints.values[slots[rows]])
            ids = [own.ids[slot] for slot in np.flatnonzero(members).tolist()]
            weight = round(len(rows) / sum(map(len, groups)), 4)
            name, offers = str(number + 1), suggested[number]
            found.append(Interest(name, about.label, about.terms, weight, ids, offers))
    # Sainte-Laguë's rule, which gives a small interest its turn early.
    turns = [
        (-interest.weight / (2 * place + 1), place, number, suggestion)
        for number, interest in enumerate(found)
        for place, suggestion in enumerate(interest.suggestions)
    ]
    meta = {"language": index.language, "took_ms": progress.milliseconds_since(start)}
    return Interests(found, [turn[-1] for turn in sorted(turns)[: options.limit]], meta)


class _Reading:
    """The documents that were read, in the terms of a larger index."""

    def __init__(self, index: Index, own: Index, slots: Ints, known: list[int]) -> None:
        self.index = index
        self._pool = pool = Pool(own, slots)
        self._terms = index.terms_of(pool.keys)
        frequency = np.append(index.frequency.values, 0)[self._terms]
        idf = inverse_frequency(frequency.clip(pool.holders), max(len(index), len(pool)))
        self._values = pool.weighted(idf)
        self.rows = pool.matrix(self._values)
        prints = index.fingerprints.values
        seen = [*own.fingerprints.values, *(prints[index.slot_of[number]] for number in known)]
        self.unread = ~np.isin(prints, np.array(seen, np.uint64)) | (index.lengths.values == 0)
        self._meanings = np.zeros((len(pool), 0), np.float32)
        if index.has_vectors:
            self._mean = index.mean_vector()
            self._meanings = unit(own.vectors(slots) - self._mean)

    def groups(self, most: int) -> list[Ints]:
        """Up to so many groups of rows, largest first."""
        similarities = self._pool.similarities(self._values)
        similarities += _MEANING_WEIGHT * (self._meanings @ self._meanings.T).clip(0)
        similarities += self._company()
        np.fill_diagonal(similarities, 0)
        tree = neighbourhood_tree(similarities, TOPICS)
        groups = groups_of(natural_groups(tree, similarities, TOPICS))
        if len(groups) > most:
            groups = groups_of(k_groups(tree, similarities, most))
        return join_aspects(groups, similarities, _RELATED)

    def _company(self) -> Floats:
        """How alike the rows' nearest documents are: two headlines seldom share a word."""
        count = len(self._pool)
        near = []
        for row in range(count):
            progress.report("Finding neighbours", row, count)
            near.append(self._nearest(np.array([row]), _COMPANIONS)[0])
        slots, places = np.unique(np.concatenate(near), return_inverse=True)
        if not len(slots):
            return np.zeros((count, count), np.float32)
        pool = Pool(self.index, slots)
        cells = np.ones(len(places), np.float32), places, np.cumsum([0, *map(len, near)])
        members = csr_array(cells, (count, len(slots)))
        rows = unit((members @ pool.matrix(pool.tfidf)).sqrt())
        return dense(rows @ rows.T) ** 2

    def candidates(self, rows: Ints) -> tuple[Ints, Floats]:
        """The unread slots that suit these rows, best first, and their scores."""
        slots, scores = self._nearest(rows, CANDIDATES)
        if self.index.has_vectors and len(slots):
            wanted = unit(self._meanings[rows].sum(axis=0, keepdims=True))[0]
            meanings = unit(self.index.vectors(slots) - self._mean) @ wanted
            scores = (scores + meanings.clip(0)) / 2
        order = largest(scores, len(slots))
        return slots[order], scores[order]

    def _nearest(self, rows: Ints, limit: int) -> tuple[Ints, Floats]:
        entries = spans(self.rows.indptr[rows], self._pool.sizes[rows])
        sums = np.bincount(self._pool.columns[entries], self._values[entries], len(self._terms))
        profile = np.where(self._terms < 0, 0.0, sums)
        columns = largest(profile, _PROFILE_TERMS)
        scores = self.index.search(self._terms[columns], profile[columns]) * self.unread
        slots = self.index.best(scores, limit)
        return slots, scores[slots] / scores.max(initial=1e-9)


def _shared_out(
    reading: _Reading, groups: list[Ints], limit: int, units: Units | None
) -> list[list[Suggestion]]:
    """Each interest's suggestions. One that suits several goes to the one that it suits best."""
    index, offers = reading.index, []
    for number, rows in enumerate(groups):
        slots, scores = reading.candidates(rows)
        ids: Sequence[DocumentId | None] = [index.ids[slot] for slot in slots.tolist()]
        if units:
            ids = units(index.numbers.values[slots].tolist())
        offers += [
            Suggestion(one, str(number + 1), round(score, 4))
            for one, score in zip(ids, scores.tolist(), strict=True)
            if one is not None
        ]
    taken = set(units(index.numbers.values[~reading.unread].tolist())) if units else set()
    lists: list[list[Suggestion]] = [[] for _ in groups]
    for offer in sorted(offers, key=lambda offer: -offer.score):
        listed = lists[int(offer.interest) - 1]
        if offer.id not in taken and len(listed) < limit:
            listed.append(offer)
            taken.add(offer.id)
    return lists

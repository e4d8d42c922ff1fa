"""A reader's few interests, from what they read, and what else suits each."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from corymb import progress
from corymb.arrays import Ints
from corymb.blas import one_blas_thread
from corymb.documents import Document, DocumentId
from corymb.errors import LimitError
from corymb.labels.selection import describe
from corymb.options.lookups import InterestOptions, ListInterestOptions
from corymb.readers import as_records
from corymb.tasks.interests.reading import Reading
from corymb.tasks.interests.results import Interest, Suggestion
from corymb.tasks.interests.results import Interests as Interests
from corymb.text.corpus import Corpus
from corymb.vectors.index import Index

MOST_READ = 1000

# What to suggest in place of the documents with these numbers, such as their stories.
Units = Callable[[list[int]], Sequence[DocumentId | None]]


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
            reading = Reading(index, own, slots, list(known))
            groups = reading.groups(options.interests)
            suggested = _shared_out(reading, groups, options.limit, units)
        described = describe(Corpus(own.texts.of_rows(slots)), reading.rows, groups)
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


def _shared_out(
    reading: Reading, groups: list[Ints], limit: int, units: Units | None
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

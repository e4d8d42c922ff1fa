"""TF-IDF over shards: the rows that one process would make, in the same order."""

from typing import NamedTuple

import numpy as np

from corymb.arrays import Bools, Floats, Ints, Sparse, run_lengths, run_starts
from corymb.collector import collector_paused
from corymb.text.corpus import Corpus
from corymb.text.lexicon import lexicon_for
from corymb.text.tokens import term_keys
from corymb.vectors.tfidf import TITLE_WEIGHT, column_weights, weigh
from corymb_service.jobs.sharded.corpus import Reading, ShardedCorpus
from corymb_service.jobs.sharded.loading import Shard, hash_of
from corymb_service.jobs.sharded.pieces import Piece
from corymb_service.jobs.sharded.table import ShardedTable
from corymb_service.jobs.sharded.workers import Future, Workers


class Vectorized(NamedTuple):
    row_of: Ints  # each document's row, or -1 for a blank one
    originals: Ints  # the document that stands for each row
    table: ShardedTable


class _Counted(NamedTuple):
    counts: Sparse  # documents by this shard's terms
    keys: Ints  # of those terms
    fingerprints: Ints
    contents: Ints  # a hash of each document as it is written, to choose among copies


def vectorize(corpus: ShardedCorpus) -> Vectorized:
    workers, reading = corpus.workers, corpus.reading
    counted = [workers.submit(_count, shard, reading=reading) for shard in corpus.shards]
    row_of, originals = _fold_copies(workers, counted)
    is_original = np.zeros(len(corpus), bool)
    is_original[originals] = True
    kept = [is_original[span] for span in corpus.spans]

    terms = workers.gather(
        [
            workers.submit(_frequencies, one, kept=own)
            for one, own in zip(counted, kept, strict=True)
        ],
        "Weighing terms",
    )
    keys = np.unique(np.concatenate([own_keys for own_keys, _ in terms]))
    columns = [keys.searchsorted(own_keys).astype(np.int32) for own_keys, _ in terms]
    frequency = np.zeros(len(keys), np.int64)
    for own, (_, counts) in zip(columns, terms, strict=True):
        frequency[own] += counts
    of_query = np.isin(keys, term_keys([reading.query], lexicon_for(reading.language)))
    weights = column_weights(frequency, len(originals), np.flatnonzero(of_query))

    pieces = [
        (workers.submit(_weigh, one, kept=own, weights=weights[at], columns=at), row_of[span][own])
        for one, own, at, span in zip(counted, kept, columns, corpus.spans, strict=True)
        if own.any()
    ]
    return Vectorized(row_of, originals, ShardedTable(workers, pieces, len(keys)))


def _fold_copies(workers: Workers, counted: list[Future]) -> tuple[Ints, Ints]:
    """Rows are in the order of their fingerprints, whichever shards their copies lie in."""
    parts = workers.gather([workers.submit(_hashes, one) for one in counted], "Reading words")
    fingerprints, contents = np.concatenate(parts, axis=1)
    order = np.lexsort((contents, fingerprints))[np.count_nonzero(fingerprints == 0) :]
    starts = run_starts(fingerprints[order])
    row_of = np.full(len(fingerprints), -1, np.int32)
    row_of[order] = np.arange(len(starts)).repeat(run_lengths(starts, len(order)))
    return row_of, order[starts]


@collector_paused()
def _count(shard: Shard, reading: Reading) -> _Counted:
    documents = shard.documents()
    corpus = Corpus(reading.tokenize(documents))
    contents = np.array([hash_of("\0".join(one[1:5])) for one in documents], np.uint64)
    return _Counted(
        corpus.counts(TITLE_WEIGHT), corpus.keys, corpus.tokens.fingerprints(), contents
    )


def _hashes(counted: _Counted) -> Ints:
    return np.stack([counted.fingerprints, counted.contents])


def _frequencies(counted: _Counted, kept: Bools) -> tuple[Ints, Ints]:
    frequency = np.bincount(counted.counts[kept].indices, minlength=len(counted.keys))
    return counted.keys, frequency.astype(np.int32)


def _weigh(counted: _Counted, kept: Bools, weights: Floats, columns: Ints) -> Piece:
    return Piece(weigh(counted.counts[kept], weights), columns)

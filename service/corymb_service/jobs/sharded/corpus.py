"""Documents that lie in shards on the workers, and the little that the driver knows of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, pairwise

import numpy as np

from corymb.arrays import Ints
from corymb.documents import Document, DocumentId
from corymb.errors import InputError
from corymb.options.cluster import ClusterOptions
from corymb.readers.files import Notify
from corymb.readers.parsing import require_distinct
from corymb.text.languages import language_code
from corymb.text.site_names import USUAL_ENDING
from corymb.text.tokens import Tokens, tokenize
from corymb_service.jobs.sharded.loading import Load, Shard, Summary, hash_of
from corymb_service.jobs.sharded.workers import Future, Workers

Loader = Callable[[], Load]


class Reading:
    """What depends on all the documents in how one is read. With it, every shard reads alike."""

    def __init__(self, summaries: Sequence[Summary], options: ClusterOptions) -> None:
        self.stop_words, self.language = options.stop_words, language_code(options.language)
        if self.language == "auto":
            votes = sum((summary.languages for summary in summaries), Counter[str]())
            self.language = max(sorted(votes), key=votes.__getitem__, default="en")
        queries = {query for summary in summaries for query in summary.queries}
        found = queries.pop() if len(queries) == 1 else None
        self.query = (found or "") if options.query is None else options.query
        parts = [part for summary in summaries for part in summary.endings]
        endings, titles = np.concatenate([np.zeros((0, 2), np.uint64), *parts]).T
        distinct = np.unique(titles, return_index=True)[1]
        endings, counts = np.unique(endings[distinct], return_counts=True)
        self.site_names = _Hashed(endings[counts >= USUAL_ENDING])

    def tokenize(self, documents: Sequence[Document]) -> Tokens:
        return tokenize(documents, self.language, self.stop_words, site_names=self.site_names)


class _Hashed:
    def __init__(self, hashes: Ints) -> None:
        self._hashes = frozenset(hashes.tolist())

    def __contains__(self, text: object) -> bool:
        return hash_of(str(text)) in self._hashes


class ShardedCorpus:
    def __init__(
        self, workers: Workers, loaders: Sequence[Loader], options: ClusterOptions, notify: Notify
    ) -> None:
        self.workers = workers
        loads = [workers.submit(loader) for loader in loaders]
        summaries: list[Summary] = workers.gather(
            [workers.submit(_summary, load) for load in loads], "Reading"
        )
        self.shards: list[Future] = [
            workers.submit(_shard, load, number=number, digest=digest)
            for load, summary in zip(loads, summaries, strict=True)
            for number, digest in enumerate(summary.digests)
        ]
        for note in chain.from_iterable(summary.notes for summary in summaries):
            notify(note)
        filled = [summary for summary in summaries if summary.ids]
        for name, error in filled[0].absent.items() if filled else ():
            if all(name in summary.absent for summary in filled):
                raise InputError(error)
        given = chain.from_iterable(summary.ids for summary in summaries)
        self.ids: list[DocumentId] = [at if one is None else one for at, one in enumerate(given)]
        require_distinct(self.ids)
        sizes = [size for summary in summaries for size in summary.sizes]
        self.spans = [slice(*span) for span in pairwise(np.cumsum([0, *sizes]).tolist())]
        self.characters = sum(summary.characters for summary in summaries)
        self.untyped = sorted({name for summary in summaries for name in summary.untyped})
        self.reading = Reading(summaries, options)

    def __len__(self) -> int:
        return len(self.ids)

    def documents(self, positions: Ints) -> Future:
        """Brings some documents together on one worker, in this order."""
        order = positions.argsort()
        rising = positions[order]
        parts = []
        for shard, span in zip(self.shards, self.spans, strict=True):
            first, last = rising.searchsorted([span.start, span.stop])
            if last > first:
                places = (rising[first:last] - span.start).astype(np.int32)
                parts.append(self.workers.submit(_chosen, shard, places=places))
        ids = [self.ids[position] for position in positions.tolist()]
        return self.workers.submit(_together, *parts, order=order.argsort(), ids=ids)


def _summary(load: Load) -> Summary:
    return load.summary


def _shard(load: Load, number: int, digest: int) -> Shard:
    """After a worker's death its files are read again, and must still say the same."""
    if load.summary.digests[number : number + 1] != [digest]:
        raise InputError("A file changed while it was being clustered.")
    return load.shards[number]


def _chosen(shard: Shard, places: Ints) -> Shard:
    return Shard(shard.documents(places))


def _together(*shards: Shard, order: Ints, ids: list[DocumentId]) -> "Documents":
    documents = [document for shard in shards for document in shard.documents()]
    return Documents(
        Document(one, *documents[at][1:]) for one, at in zip(ids, order.tolist(), strict=True)
    )


class Documents(list[Document]):
    """A list that Dask's log of a failed task does not quote."""

    def __repr__(self) -> str:
        return f"{len(self)} documents"

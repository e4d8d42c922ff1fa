"""The library's `Table`, over rows that lie on the workers. Bisecting cannot tell the two apart."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from corymb.arrays import Floats, Ints, Sparse
from corymb.clustering.table import Rule, Table
from corymb_service.jobs.sharded.pieces import Outline, Piece, join
from corymb_service.jobs.sharded.workers import Future, Workers, packed

Answer = TypeVar("Answer")

PIECE_ENTRIES = 4_000_000  # 32 MB: a round on less is quicker than the task that asks for it


class _Held(NamedTuple):
    piece: Future
    places: Ints  # of its rows in the table
    slots: Ints  # of its columns in the table
    entries: int


class _Selection(NamedTuple):
    rows: Future
    places: Ints
    entries: float  # an estimate


class ShardedTable(Table):
    def __init__(
        self,
        workers: Workers,
        pieces: Sequence[tuple[Future, Ints]],
        vocabulary: int,
        piece_entries: int | None = None,
    ) -> None:
        """Each piece comes with the places of its rows in the table."""
        self._workers, self._vocabulary = workers, vocabulary
        outlines: list[Outline] = workers.gather(
            [workers.submit(Piece.outline, one) for one, _ in pieces]
        )
        used = np.zeros(vocabulary, bool)
        for outline in outlines:
            used[outline.columns] = True
        self._columns = np.flatnonzero(used).astype(np.int32)
        self._held = [
            _Held(piece, places, self._columns.searchsorted(outline.columns), outline.entries)
            for (piece, places), outline in zip(pieces, outlines, strict=True)
        ]
        self.sparse, self.dtype, self.width = True, np.float32, len(self._columns)
        self.count = sum(len(held.places) for held in self._held)
        self.entries = sum(held.entries for held in self._held)
        totals = [outline.total[None] for outline in outlines]
        self.total = (self._added(totals)[0] if totals else np.zeros(0)).astype(self.dtype)
        self.squares = sum(outline.squares for outline in outlines)
        self._piece_entries = piece_entries or min(PIECE_ENTRIES, self.entries // 2 + 1)
        self._latest: tuple[Ints, Floats] | None = None

    def run(self, work: Callable[[Table], Answer]) -> Answer:
        """Where the rows lie, if that is one place: all the rounds of a split are then one task."""
        if len(self._held) > 1:
            return work(self)
        answer: Answer = self._each(Piece.run, lambda _: {"work": work})[0]
        return answer

    def sums(self, assignment: Ints, k: int) -> Floats:
        return super().sums(assignment, k) if k <= 2 else self._sums(assignment, k)

    def sum_of(self, chosen: Ints) -> Floats:
        return np.asarray(self._sums(chosen, 2)[0])

    def nearest(self, rule: Rule, current: Ints | None = None) -> Ints:
        """The sums of the new groups are always asked for next, so they come in the same trip."""
        answers = self._each(
            Piece.round,
            lambda held: {
                "rule": rule._replace(weights=rule.weights[:, held.slots]),
                "current": None if current is None else current[held.places],
            },
        )
        assignment = self._placed([part for part, _ in answers])
        self._latest = assignment, self._added([sums for _, sums in answers])
        return assignment

    def misfits(self, means: Floats, assignment: Ints) -> Floats:
        squares = np.square(means)

        def of(held: _Held) -> Callable[[Table], Floats]:
            own = assignment[held.places]
            return partial(Table.misfits, means=means[:, held.slots], assignment=own)

        # A piece knows nothing of a mean's length in the columns that it lacks.
        unseen = [squares.sum(1) - squares[:, held.slots].sum(1) for held in self._held]
        parts = zip(self._held, self._ask(of), unseen, strict=True)
        return self._placed([part + rest[assignment[held.places]] for held, part, rest in parts])

    def lengths(self) -> Ints:
        return self._placed(self._ask(lambda _: Table.lengths))

    def take(self, members: Ints) -> "ShardedTable":
        """Small selections are joined, so a small group has few pieces however it was spread."""
        pieces, found = [], list(self._selections(members))
        for selections in packed(found, [one.entries for one in found], self._piece_entries):
            places = np.concatenate([one.places for one in selections])
            order = places.argsort(kind="stable").astype(np.int32)
            piece = self._workers.submit(join, *(one.rows for one in selections), order=order)
            pieces.append((piece, places[order]))
        return ShardedTable(self._workers, pieces, self._vocabulary, self._piece_entries)

    def fetch(self, members: Ints) -> Sparse:
        selections = list(self._selections(members))
        rows = vstack(self._workers.gather([one.rows for one in selections]), "csr")
        return rows[np.concatenate([one.places for one in selections]).argsort()][:, self._columns]

    def sparse_sums(self, assignment: Ints, k: int) -> Sparse:
        """`sums`, for many groups."""
        shared = {"k": k, "vocabulary": self._vocabulary}
        total = csr_array((k, self._vocabulary))
        for held in self._held:  # one at a time: together they are nearly as large as the rows
            own = assignment[held.places].astype(np.int32)
            part = self._workers.submit(Piece.sparse_sums, held.piece, assignment=own, **shared)
            total += self._workers.gather([part])[0]
        return total

    def _selections(self, members: Ints) -> Iterator[_Selection]:
        new_place = np.full(self.count, -1, np.int32)
        new_place[members] = np.arange(len(members))
        for held in self._held:
            places = new_place[held.places]
            if (chosen := places >= 0).any():
                rows = self._workers.submit(
                    Piece.select,
                    held.piece,
                    chosen=np.packbits(chosen),
                    vocabulary=self._vocabulary,
                )
                yield _Selection(rows, places[chosen], held.entries * chosen.mean())

    def _each(
        self, task: Callable[..., Any], arguments: Callable[[_Held], dict[str, Any]]
    ) -> list[Any]:
        workers = self._workers
        return workers.gather(
            [workers.submit(task, one.piece, **arguments(one)) for one in self._held]
        )

    def _ask(self, question: Callable[[_Held], Callable[[Table], Any]]) -> list[Any]:
        return self._each(Piece.run, lambda held: {"work": question(held)})

    def _placed(self, parts: list[Any]) -> NDArray[Any]:
        values = np.empty(self.count, parts[0].dtype)
        for held, part in zip(self._held, parts, strict=True):
            values[held.places] = part
        return values

    def _sums(self, assignment: Ints, k: int) -> Floats:
        latest, self._latest = self._latest, None
        if latest and latest[0] is assignment:
            return latest[1]
        return self._added(
            self._each(Piece.sums, lambda held: {"assignment": assignment[held.places], "k": k})
        )

    def _added(self, parts: list[Floats]) -> Floats:
        sums = np.zeros((len(parts[0]), self.width), parts[0].dtype)
        for held, part in zip(self._held, parts, strict=True):
            for total, row in zip(sums, part, strict=True):
                total[held.slots] += row
        return sums

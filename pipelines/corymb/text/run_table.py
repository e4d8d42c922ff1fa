"""Numbers runs of characters by their hashes. Most look-ups are two array reads."""

from itertools import repeat

import numpy as np

from corymb.arrays import Ints, extended

_SLOT_BITS = 20


class RunTable:
    """Number 0 stands for an unknown run. Threads may look up while one adds."""

    def __init__(self) -> None:
        self._count = 1
        self._hashes: Ints = np.zeros(1, np.uint64)
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)  # the first run with these high bits
        self._crowded: dict[int, int] = {}  # the later ones, by their hashes

    def __len__(self) -> int:
        return self._count

    def find(self, hashes: Ints) -> Ints:
        numbers = self._slots.take(_slots_of(hashes)).astype(np.intp)
        taken = ((self._hashes.take(numbers) != hashes) & (numbers > 0)).nonzero()[0]
        numbers[taken] = np.fromiter(map(self._crowded.get, hashes[taken].tolist(), repeat(0)), int)
        return numbers

    def add(self, hashes: Ints) -> Ints:
        """Numbers distinct new runs. Each gets its slot if that is free."""
        numbers, slots = self._count + np.arange(len(hashes)), _slots_of(hashes)
        self._hashes = extended(self._hashes, self._count, hashes)
        self._count += len(hashes)
        is_free = self._slots.take(slots) == 0
        self._slots[slots[is_free]] = numbers[is_free]
        left = self._slots.take(slots) != numbers
        self._crowded.update(zip(hashes[left].tolist(), numbers[left].tolist(), strict=True))
        return numbers


def _slots_of(hashes: Ints) -> Ints:
    return (hashes >> 64 - _SLOT_BITS).view(np.int64)

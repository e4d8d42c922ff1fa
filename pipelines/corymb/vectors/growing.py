"""Arrays that grow at their end."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from corymb.arrays import extended


class Growing:
    """An array that costs no more to extend than the new part does, on average."""

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self._room = np.zeros((0, *shape), dtype)
        self.values: NDArray[Any] = self._room

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nbytes(self) -> int:
        return self._room.nbytes

    def extend(self, values: ArrayLike) -> None:
        more = np.asarray(values, self._room.dtype)
        self._room = extended(self._room, len(self), more)
        self.values = self._room[: len(self) + len(more)]

    def pad(self, length: int) -> None:
        """Adds zeros up to this length."""
        self.extend(np.zeros((length - len(self), *self._room.shape[1:]), self._room.dtype))

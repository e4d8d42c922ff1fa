"""Clusters files on a Dask cluster whose workers see them under the same paths."""

import os
import time
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from corymb.documents import Document
from corymb.errors import InputError
from corymb.options.cluster import ClusterOptions
from corymb.readers import stream
from corymb.readers.files import Notify, PathName, files_of
from corymb.readers.records import Part
from corymb.results import Result
from corymb_service.jobs.sharded.corpus import ShardedCorpus
from corymb_service.jobs.sharded.loading import load_files
from corymb_service.jobs.sharded.recipe import cluster_shards, obstacle
from corymb_service.jobs.sharded.workers import connect, packed
from corymb_service.settings import Settings

Item = TypeVar("Item")

LOAD_BYTES = 16 * 2**20  # of small files that one task reads
LEAST_LOADS = 4


def cluster_files(
    paths: PathName | Iterable[PathName],
    *,
    dask: str | None = None,
    encoding: str | None = None,
    notify: Notify = warnings.warn,
    **options: Any,
) -> Result:
    """`corymb.cluster(corymb.read(paths), **options)`, on the Dask cluster at an address.

    The default address is `CORYMB_DASK_ADDRESS`.
    """
    start, checked = time.perf_counter(), ClusterOptions.parse(options)
    if name := obstacle(checked):
        raise InputError(
            f"Option {name!r}, as given, does not work with Dask, which runs bisecting k-means on "
            "TF-IDF. Leave it out, or cluster in one process."
        )
    if not (address := dask or Settings.load().dask_address):
        raise InputError("Give the address of a Dask scheduler, or set CORYMB_DASK_ADDRESS.")
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    files = [(_shared(path), page_id) for path, page_id in files_of(given, notify)]
    load = partial(
        load_files,
        encoding=encoding,
        fields=tuple(checked.fields or ()),
        detect=checked.language == "auto",
    )
    sizes = [Path(path).stat().st_size for path, _ in files]
    loads = packed(files, sizes, min(LOAD_BYTES, sum(sizes) / LEAST_LOADS))
    with connect(address) as workers:
        corpus = ShardedCorpus(workers, [partial(load, some) for some in loads], checked, notify)
        result = cluster_shards(corpus, checked, start)

    ids, typical = corpus.ids, {document.id: document for document in result.documents}
    again = partial(stream, given, encoding=encoding, fields=checked.fields, notify=lambda _: None)
    parts = [Part(path, "line", 0, array("q"), corpus.untyped) for path, _ in files]
    records = _Streamed(len(ids), again, parts)
    documents = _Streamed(len(ids), lambda: (typical.get(one) or Document(one) for one in ids))
    return replace(result, records=records, documents=documents)


def _shared(path: str) -> str:
    if path == "-" or (Path(path).exists() and not Path(path).is_file()):
        raise InputError("Dask's workers cannot read standard input or a pipe. Give files.")
    if not Path(path).exists():
        raise InputError(f"{path}: there is no such file.")
    return str(Path(path).absolute())


class _Streamed(Sequence[Item]):
    """Made anew on each pass, so that a writer can go through more than fits in memory."""

    def __init__(
        self, length: int, make: Callable[[], Iterator[Item]], parts: Sequence[Part] = ()
    ) -> None:
        self._length, self._make = length, make
        # As in `Records`: a writer looks here for untyped columns, and files not to overwrite.
        self.parts = parts

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return self._make()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return next(islice(self, range(self._length)[index], None))

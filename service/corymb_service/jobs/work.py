"""What a job computes: what a request would, in this process or on Dask."""

import time
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from corymb.collector import collector_paused
from corymb.documents import Document
from corymb.errors import InputError
from corymb.options.cluster import ClusterOptions
from corymb.readers.parsing import as_documents
from corymb.results import Result
from corymb.tasks.cluster import cluster_with
from corymb_service.errors import ConflictError, UnavailableError
from corymb_service.jobs import queue
from corymb_service.jobs.sharded.corpus import Loader, ShardedCorpus
from corymb_service.jobs.sharded.loading import BATCH, Absent, Load, still_absent
from corymb_service.jobs.sharded.recipe import cluster_shards, obstacle
from corymb_service.jobs.sharded.workers import connect
from corymb_service.lookups import topics
from corymb_service.store.collections import Store
from corymb_service.store.records import decode, encode

FILE_BYTES = 8 * 2**20


def work(store: Store, job_id: str, dask: str | None, folder: Path) -> Result:
    start = time.perf_counter()
    with store.transaction() as connection:
        job = queue.describe(connection, job_id)
        if job["finished"]:
            raise ConflictError("The job was cancelled while its process was starting.")
        name = job["collection"]
        options = ClusterOptions.parse(decode(b"".join(queue.read(connection, job_id, "options"))))
    address = None if obstacle(options) else dask
    keep = partial(_write_files, folder=folder, options=options) if address else list

    if name is None:
        with store.transaction() as connection:
            kept = keep(_sent(queue.read(connection, job_id, "documents")))
    else:
        with store.reading(name) as view:
            state, kept = view.state, keep(topics.items(view, options))
    if address:
        with connect(address) as workers:
            result = cluster_shards(
                ShardedCorpus(workers, kept, options, warnings.warn), options, start
            )
    else:
        result = cluster_with(kept, options)
    if name is not None:
        topics.save(store, state, options, result)
    return result


def _sent(parts: Iterable[bytes]) -> Iterator[Any]:
    for part in parts:
        yield from (Document(*item) if isinstance(item, list) else item for item in decode(part))


def _write_files(items: Iterator[Any], folder: Path, options: ClusterOptions) -> list[Loader]:
    """From files, Dask can read again what a lost worker held, and needs no way into the store."""
    files: list[Path] = []
    absent: Absent = dict.fromkeys(options.fields or ())
    try:
        folder.mkdir(mode=0o700, parents=True)
        while batch := list(islice(items, BATCH)):
            documents = as_documents(batch, options.fields, partial=True)
            absent = still_absent(absent, batch, documents)
            if not files or files[-1].stat().st_size >= FILE_BYTES:
                files.append(folder / f"{len(files)}.jsonl")
            with files[-1].open("ab") as file:
                file.write(encode([document[:5] for document in documents]) + b"\n")
    except OSError as error:
        raise UnavailableError(f"The job's files cannot be written: {error.strerror}.") from None
    for complaint in filter(None, absent.values()):
        raise InputError(complaint)
    return [partial(_read_file, file, options.language == "auto") for file in files]


@collector_paused()
def _read_file(path: Path, detect: bool) -> Load:
    load = Load(detect)
    try:
        with path.open("rb") as lines:
            for line in lines:
                documents = list(_sent([line]))
                load.add(documents, [document.id for document in documents])
    except OSError:
        raise InputError(
            "A Dask worker cannot read the job's files. Workers need the service's data_dir, "
            "under the same path and user."
        ) from None
    load.flush()
    return load

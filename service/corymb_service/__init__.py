"""The command, the HTTP service and the store. From Python, start with `Collection` or `Job`."""

from importlib import import_module
from typing import TYPE_CHECKING

from corymb_service.errors import ConflictError as ConflictError
from corymb_service.errors import NotFoundError as NotFoundError
from corymb_service.errors import UnavailableError as UnavailableError

_HOMES = {
    "Collection": "collection",
    "Job": "jobs.job",
    "cluster_files": "jobs.sharded.files",
    "list_collections": "collection",
    "list_jobs": "jobs.job",
}

if TYPE_CHECKING:
    from corymb_service.collection import Collection as Collection
    from corymb_service.collection import list_collections as list_collections
    from corymb_service.jobs.job import Job as Job
    from corymb_service.jobs.job import list_jobs as list_jobs
    from corymb_service.jobs.sharded.files import cluster_files as cluster_files
else:
    __all__ = ["ConflictError", "NotFoundError", "UnavailableError", *_HOMES]

    def __getattr__(name: str) -> object:
        """Loads SQLAlchemy on first use, so that other commands never wait for it."""
        if name not in _HOMES:
            raise AttributeError(f"module 'corymb_service' has no attribute {name!r}")
        return getattr(import_module(f"corymb_service.{_HOMES[name]}"), name)

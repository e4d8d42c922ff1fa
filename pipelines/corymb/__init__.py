"""Group search results, documents and news by topic, and name the groups."""

from importlib import import_module
from typing import TYPE_CHECKING

from corymb.errors import InputError as InputError
from corymb.errors import LimitError as LimitError

if TYPE_CHECKING:
    from corymb.clustering.linkage import linkage as linkage
    from corymb.readers import example as example
    from corymb.readers import read as read
    from corymb.results import Cluster as Cluster
    from corymb.results import Result as Result
    from corymb.tasks.cluster import cluster as cluster
    from corymb.tasks.curve import Curve as Curve
    from corymb.tasks.curve import curve as curve
    from corymb.tasks.evaluate import Evaluation as Evaluation
    from corymb.tasks.evaluate import evaluate as evaluate
    from corymb.tasks.expansion import expand as expand
    from corymb.tasks.expansion.terms import Expansion as Expansion
    from corymb.tasks.interests import Interests as Interests
    from corymb.tasks.interests import interests as interests
    from corymb.tasks.routing import Router as Router
    from corymb.tasks.routing import route as route
    from corymb.tasks.tree import DocumentTree as DocumentTree
    from corymb.tasks.tree import tree as tree
    from corymb.tasks.words import WordClusters as WordClusters
    from corymb.tasks.words import word_clusters as word_clusters
    from corymb.writers import to_frame as to_frame
    from corymb.writers import write as write

__version__ = "0.1.0"

# Loaded on first use, so that `import corymb` costs no numerics.
_HOMES = {
    "Cluster": "results",
    "Curve": "tasks.curve",
    "DocumentTree": "tasks.tree",
    "Evaluation": "tasks.evaluate",
    "Expansion": "tasks.expansion.terms",
    "Interests": "tasks.interests",
    "Result": "results",
    "Router": "tasks.routing",
    "WordClusters": "tasks.words",
    "cluster": "tasks.cluster",
    "curve": "tasks.curve",
    "evaluate": "tasks.evaluate",
    "example": "readers",
    "expand": "tasks.expansion",
    "interests": "tasks.interests",
    "linkage": "clustering.linkage",
    "read": "readers",
    "route": "tasks.routing",
    "to_frame": "writers",
    "tree": "tasks.tree",
    "word_clusters": "tasks.words",
    "write": "writers",
}

if not TYPE_CHECKING:
    __all__ = ["InputError", "LimitError", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'corymb' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"corymb.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__

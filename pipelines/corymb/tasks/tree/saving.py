"""A tree as JSON, and back."""

import reprlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.clustering.tree import Tree
from corymb.errors import InputError
from corymb.options.cluster import DocumentOptions
from corymb.tasks.prepare import Prepared, prepare

FORMAT = "corymb-tree-1"
_FIELDS = ("title", "text", "url", "source")
# The options that labels depend on. No other is saved or read, so a file can't name a model.
_OPTIONS = ("language", "stop_words", "banned_labels", "explain", "query")


def saved(
    method: str, k: int, prepared: Prepared, tree: Tree, options: DocumentOptions
) -> dict[str, Any]:
    leaves = [*tree.leaf_of.tolist(), None]
    return {
        "format": FORMAT,
        "method": method,
        "natural_k": k,
        "vectors": prepared.vectors,
        "inversions": tree.inversions,
        "options": options.model_dump(include=set(_OPTIONS)) | {"query": prepared.query},
        "merges": [
            [int(a), int(b), height, int(size)] for a, b, height, size in tree.merges.tolist()
        ],
        "leaves": [leaves[row] for row in prepared.row_of.tolist()],
        "documents": [
            {"id": document.id}
            | {name: text for name in _FIELDS if (text := getattr(document, name))}
            for document in prepared.documents
        ],
    }


def loaded(data: Any) -> tuple[str, int, Prepared, Tree, DocumentOptions]:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError(f"This is not a tree that corymb saved: its 'format' is not {FORMAT!r}.")
    kinds = {"method": str, "vectors": str, "options": dict, "documents": list, "leaves": list}
    for name, kind in kinds.items():
        if not isinstance(data.get(name), kind):
            raise _damaged(f"{name!r} is {reprlib.repr(data.get(name))}")
    if type(k := data.get("natural_k")) is not int or k < 1:
        raise _damaged(f"'natural_k' is {reprlib.repr(k)}")
    options = DocumentOptions.parse({name: data["options"].get(name) for name in _OPTIONS})
    merges = _merges(data.get("merges"))
    leaves = _leaves(data["leaves"], len(data["documents"]), len(merges) + 1)

    # A document that had no text is saved as its id alone.
    documents = [
        one | {"text": one.get("text", "")} if isinstance(one, dict) else one
        for one in data["documents"]
    ]
    prepared = prepare(documents, options)
    if not _fits(prepared, leaves):
        # Equal texts can be in different leaves, if they came with different embeddings.
        apart = np.column_stack([np.cos(leaves), np.sin(leaves)])
        prepared = prepare(documents, options.model_copy(update={"embeddings": apart}))
    if not _fits(prepared, leaves):
        raise _damaged("the documents that have no leaf are not the blank ones")
    tree = Tree(merges, leaves[prepared.originals])
    return data["method"], k, replace(prepared, vectors=data["vectors"]), tree, options


def _fits(prepared: Prepared, leaves: Ints) -> bool:
    return np.array_equal(np.append(leaves[prepared.originals], -1)[prepared.row_of], leaves)


def _merges(given: Any) -> Floats:
    try:
        merges = np.array(given, float).reshape(len(given), 4)
    except (TypeError, ValueError, OverflowError):
        raise _damaged("'merges' is not a list of rows of four numbers") from None
    count = len(merges)
    if not np.array_equal(np.sort(merges[:, :2], axis=None), np.arange(2 * count)) or np.any(
        merges[:, :2].max(axis=1) > count + np.arange(count)
    ):
        raise _damaged("'merges' does not join each node once, after it was made")
    if not np.all((merges[:, 2] >= 0) & (merges[:, 2] <= 2.01)):
        raise _damaged("'merges' has a height that is not between 0 and 2")
    return merges


def _leaves(given: list[Any], documents: int, count: int) -> Ints:
    numbers = [leaf for leaf in given if leaf is not None]
    if len(given) != documents or any(type(leaf) is not int for leaf in numbers):
        raise _damaged("'leaves' does not hold a whole number or null for each document")
    if (numbers or count > 1) and set(numbers) != set(range(count)):
        raise _damaged(f"'leaves' does not hold each of the numbers from 0 to {count - 1}")
    return np.array([-1 if leaf is None else leaf for leaf in given], np.intp)


def _damaged(cause: str) -> InputError:
    return InputError(f"The saved tree is damaged: {cause}.")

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
_KINDS = {"method": str, "vectors": str, "options": dict, "documents": list, "leaves": list}
_FIELDS = ("title", "text", "url", "source")
# The options that labels depend on. No other is saved or read, so a file can't name a model.
_OPTIONS = ("language", "stop_words", "banned_labels", "explain", "query")


def saved(
    method: str, k: int, prepared: Prepared, tree: Tree, options: DocumentOptions
) -> dict[str, Any]:
    rows = [None if row < 0 else row for row in prepared.row_of.tolist()]
    leaves = tree.leaf_of.tolist()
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
        "leaves": [None if row is None else leaves[row] for row in rows],
        "rows": rows if prepared.vectors == "given" else None,
        "documents": [
            {"id": document.id}
            | {name: text for name in _FIELDS if (text := getattr(document, name))}
            for document in prepared.documents
        ],
    }


def loaded(data: Any) -> tuple[str, int, Prepared, Tree, DocumentOptions]:
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError(f"This is not a tree that corymb saved: its 'format' is not {FORMAT!r}.")
    for name, kind in _KINDS.items():
        if not isinstance(data.get(name), kind):
            raise _damaged(f"{name!r} is {reprlib.repr(data.get(name))}")
    if type(k := data.get("natural_k")) is not int or k < 1:
        raise _damaged(f"'natural_k' is {reprlib.repr(k)}")
    options = DocumentOptions.parse({name: data["options"].get(name) for name in _OPTIONS})
    merges = _merges(data.get("merges"))
    leaves = _numbers(data, "leaves")
    if leaves.max(initial=0) != len(merges):
        raise _damaged(f"'leaves' does not hold each of the numbers from 0 to {len(merges)}")

    # A document that had no text is saved as its id alone.
    documents = [
        one | {"text": one.get("text", "")} if isinstance(one, dict) else one
        for one in data["documents"]
    ]
    # Embeddings, which are not saved, part equal texts and set the rows' order, which breaks ties.
    keys = None if data.get("rows") is None else (_numbers(data, "rows") + 1).astype(np.uint64)
    prepared = prepare(documents, options, keys)
    if not np.array_equal(np.append(leaves[prepared.originals], -1)[prepared.row_of], leaves):
        raise _damaged(
            "copies are in different leaves, or those with no leaf are not the blank ones"
        )
    tree = Tree(merges, leaves[prepared.originals])
    return data["method"], k, replace(prepared, vectors=data["vectors"]), tree, options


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


def _numbers(data: Mapping[str, Any], name: str) -> Ints:
    """A field that numbers the documents from 0, with -1 for the blank ones."""
    given = data[name] if isinstance(data[name], list) else []
    numbers = [number for number in given if number is not None]
    if len(given) != len(data["documents"]) or any(type(number) is not int for number in numbers):
        raise _damaged(f"{name!r} does not hold a whole number or null for each document")
    distinct = set(numbers)
    if distinct != set(range(len(distinct))):
        raise _damaged(f"{name!r} does not hold each of the numbers from 0 to {len(distinct) - 1}")
    return np.array([-1 if number is None else number for number in given], np.intp)


def _damaged(cause: str) -> InputError:
    return InputError(f"The saved tree is damaged: {cause}.")

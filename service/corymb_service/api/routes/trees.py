"""Trees: build and export one, or cut a saved one again."""

from typing import Any

from corymb.errors import InputError
from corymb.options.tree import ExportOptions, RecutOptions
from corymb.tasks.tree import DocumentTree, exported
from corymb_service.api import Call, question
from corymb_service.api.schemas import (
    COUNT,
    DOCUMENT,
    EXAMPLE,
    ID,
    NUMBER,
    RESULT,
    TEXT,
    array,
    nullable,
    record,
)

MERGES = array(array(NUMBER) | {"minItems": 4, "maxItems": 4})
TREE = record(
    {"inversions": COUNT, "result": RESULT},
    format=TEXT,
    method=TEXT,
    natural_k=COUNT,
    vectors=TEXT,
    options={"type": "object"},
    merges=MERGES,
    leaves=array(nullable(COUNT)),
    documents=array(DOCUMENT),
)
SAVED = {
    "format": "corymb-tree-1",
    "method": "average",
    "natural_k": 2,
    "vectors": "tfidf",
    "options": {"query": EXAMPLE["query"]},
    "merges": [[2, 3, 0.3, 2], [0, 1, 0.5, 2], [4, 5, 1, 4]],
    "leaves": [0, 1, 2, 3],
    "documents": EXAMPLE["documents"],
}


@question(
    "/v1/tree",
    options=ExportOptions,
    returns={"anyOf": [TREE, record(ids=array(ID), linkage=MERGES)]},
    media_type=("application/json", "image/svg+xml", "text/plain"),
    cached=True,
)
def tree(call: Call) -> Any:
    """Arrange documents in a tree.

    Send the JSON to `/v1/tree/cut` to get groups. With `k`, `threshold` or `depth`, it already
    holds that cut as `result`. The formats `svg` and `newick` come as they are, not as JSON.
    """
    return exported(*call.documents(ExportOptions))


@question(
    "/v1/tree/cut",
    options=RecutOptions,
    body=record(tree=TREE),
    example={"tree": SAVED, "k": 2},
    returns=RESULT,
    media_type=("application/json", "image/svg+xml"),
    cached=True,
)
def cut(call: Call) -> Any:
    """Cut a saved tree into labelled groups, without clustering again.

    The body may also be the tree alone, with the options in the query string.
    """
    if not isinstance(call.json, dict):
        raise InputError("The body needs 'tree': what /v1/tree gave.")
    if "tree" in call.json:
        (saved,), options = call.parts(RecutOptions, "tree")
    else:
        saved, options = call.json, call.options(RecutOptions)
    if isinstance(saved, dict) and isinstance(saved.get("documents"), list):
        call.check_limits(saved["documents"])
    tree = DocumentTree.from_dict(saved)
    if options.format == "svg":
        return tree.draw_with(options)
    return tree.cut_with(options).to_dict()

"""The caller's own embeddings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from scipy.sparse import issparse
from xxhash import xxh3_64_intdigest

from corymb.arrays import Bools, Ints, Rows, dense, row_numbers, unit, with_values
from corymb.documents import Document, reach
from corymb.errors import InputError
from corymb.vectors.forms import compact


def given_vectors(
    embeddings: Any, records: Sequence[Any], documents: Sequence[Document], needed: Bools
) -> Rows:
    """A row of unit length for each document, from a matrix or from the field of that name."""
    if isinstance(embeddings, str):
        pairs = zip(records, documents, strict=True)
        embeddings = [_in_field(record, document, embeddings) for record, document in pairs]
    try:
        rows = embeddings if issparse(embeddings) else np.asarray(embeddings, float)
    except (ValueError, TypeError, OverflowError):
        raise InputError("Option 'embeddings' takes lists of numbers, all of one length.") from None
    if not rows.size and not documents:
        return np.zeros((0, 0), np.float32)
    if rows.ndim != 2 or rows.shape[0] != len(documents):
        raise InputError(
            f"Option 'embeddings' takes one vector for each of the {len(documents)} documents, "
            f"not an array of shape {rows.shape}."
        )
    rows = compact(rows)
    largest = dense(abs(rows).max(axis=1)).ravel() if rows.size else np.zeros(len(documents))
    if (is_wrong := ~np.isfinite(largest) | (needed & (largest == 0))).any():
        wrong = is_wrong.argmax()
        raise InputError(
            f"Option 'embeddings': the vector of document {documents[wrong].id!r} "
            + ("is all zeros." if largest[wrong] == 0 else "holds NaN or infinity.")
        )
    largest[largest == 0] = 1  # scaled first, or squares might overflow
    if issparse(rows):
        return compact(unit(with_values(rows, rows.data / largest[row_numbers(rows)])), np.float32)
    return np.asarray(unit(rows / largest[:, None]), np.float32, order="C")


def with_vectors(fingerprints: Ints, rows: Rows) -> Ints:
    """Documents are copies only if their vectors are the same as well. Blanks stay 0."""
    if issparse(rows):
        cells = np.column_stack([rows.indices.astype(np.int32), rows.data.view(np.int32)])
        rows = np.split(cells, rows.indptr[1:-1])
    hashes = np.fromiter((xxh3_64_intdigest(row.tobytes()) for row in rows), np.uint64, len(rows))
    return np.where(fingerprints, fingerprints ^ hashes, 0)


def _in_field(record: Any, document: Document, name: str) -> Any:
    vector = reach(record, name)
    if isinstance(vector, str):  # a table's cell
        try:
            vector = orjson.loads(vector)
        except ValueError:
            vector = None
    if not hasattr(vector, "__len__"):
        raise InputError(
            f"Document {document.id!r} has no list of numbers in the field {name!r}, "
            "which the option 'embeddings' names."
        )
    return vector

"""The caller's own embeddings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from xxhash import xxh3_64_intdigest

from corymb.arrays import Bools, Floats, Ints, dense, unit
from corymb.documents import Document, reach
from corymb.errors import InputError


def given_vectors(
    embeddings: Any, records: Sequence[Any], documents: Sequence[Document], needed: Bools
) -> Floats:
    """A row of unit length for each document, from a matrix or from the field of that name."""
    if isinstance(embeddings, str):
        pairs = zip(records, documents, strict=True)
        embeddings = [_in_field(record, document, embeddings) for record, document in pairs]
    try:
        rows = np.asarray(dense(embeddings), float)
    except (ValueError, TypeError, OverflowError):
        raise InputError("Option 'embeddings' takes lists of numbers, all of one length.") from None
    if not rows.size and not documents:
        return np.zeros((0, 0), np.float32)
    if rows.ndim != 2 or len(rows) != len(documents):
        raise InputError(
            f"Option 'embeddings' takes one vector for each of the {len(documents)} documents, "
            f"not an array of shape {rows.shape}."
        )
    largest = np.abs(rows).max(1, initial=0)
    if (is_wrong := ~np.isfinite(largest) | (needed & (largest == 0))).any():
        wrong = is_wrong.argmax()
        raise InputError(
            f"Option 'embeddings': the vector of document {documents[wrong].id!r} "
            + ("is all zeros." if largest[wrong] == 0 else "holds NaN or infinity.")
        )
    return np.asarray(unit(rows / np.where(largest, largest, 1)[:, None]), np.float32, order="C")


def with_vectors(fingerprints: Ints, rows: Floats) -> Ints:
    """Documents are copies only if their vectors are the same as well. Blanks stay 0."""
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

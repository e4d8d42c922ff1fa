"""The input's rows, with each one's cluster and label."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from corymb.documents import Document, DocumentId, plain_name
from corymb.results import Cluster, Result


def labelled_rows(result: Result) -> tuple[list[Any], Iterator[dict[Any, Any]]]:
    """All the columns' names, and the rows in the input's order."""
    names = list(dict.fromkeys(chain.from_iterable(map(_as_row, result.records)))) or ["text"]
    records = map(_as_row, result.records)  # not a list: they may be read from files as they go
    added = added_columns(result, names)
    extras = (dict(zip(added, cells, strict=True)) for cells in zip(*added.values(), strict=True))
    rows = ({**record, **extra} for record, extra in zip(records, extras, strict=True))
    return [*names, *added], rows


def added_columns(result: Result, taken: Iterable[Any]) -> dict[str, list[str | None]]:
    """`cluster` and `label`, and for nested groups the innermost's as `subcluster` and `sublabel`.

    They get a prefix if the input has a column of such a name, which is never overwritten.
    """
    levels = {"": _homes(result.clusters)}
    if any(cluster.children for cluster in result.clusters):
        levels["sub"] = _homes(_descendants(result.clusters))
    columns: dict[str, list[str | None]] = {}
    for level, homes in levels.items():
        found = [homes.get(document.id) for document in result.documents]
        columns[f"{level}cluster"] = [cluster.id if cluster else None for cluster in found]
        columns[f"{level}label"] = [cluster.label if cluster else None for cluster in found]
    used, named = set(map(plain_name, taken)), {}
    for name, values in columns.items():
        while plain_name(name) in used:
            name = f"corymb_{name}"
        named[name] = values
    return named


def _descendants(clusters: Sequence[Cluster]) -> list[Cluster]:
    """Every cluster below these, parents before their children."""
    found = [child for cluster in clusters for child in cluster.children]
    for cluster in found:
        found.extend(cluster.children)
    return found


def _homes(clusters: Sequence[Cluster]) -> dict[DocumentId, Cluster]:
    """Each document's cluster: the most probable if they overlap, and otherwise the last."""
    homes: dict[DocumentId, Cluster] = {}
    chances: dict[DocumentId, float] = {}
    for cluster in clusters:
        if cluster.probabilities is None:
            homes |= dict.fromkeys(cluster.documents, cluster)
            continue
        for own_id, chance in zip(cluster.documents, cluster.probabilities, strict=True):
            if chance > chances.get(own_id, -1):
                homes[own_id], chances[own_id] = cluster, chance
    return homes


def _as_row(record: Any) -> Mapping[Any, Any]:
    if isinstance(record, dict | Mapping):
        return record
    if isinstance(record, Document):
        return record._asdict()
    return {"text": record if isinstance(record, str) else None}

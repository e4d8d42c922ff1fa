"""How good a result is: against known labels, and by the documents' own words."""

import math
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.documents import DocumentId
from corymb.errors import InputError
from corymb.evaluation import agreement, best_groups, class_scores, cohesion
from corymb.options.cluster import DocumentOptions
from corymb.options.evaluate import EvaluateOptions
from corymb.readers import Records, as_records
from corymb.readers.classes import keyed_by_id, known_labels, one_label_each
from corymb.results import Result
from corymb.tasks.prepare import prepare

DECIMALS = 6


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`scores` holds the overall measures, which are attributes too: `evaluation.nmi`."""

    counts: dict[str, int]
    scores: dict[str, float | None]
    classes: list[dict[str, Any]]  # with known labels: each one's best cluster, largest first
    clusters: list[dict[str, Any]]  # with the documents: each one's coherence and separation

    def __getattr__(self, name: str) -> float | None:
        if name not in self.__dict__.get("scores", ()):
            raise AttributeError(f"This evaluation has no score {name!r}.")
        return self.scores[name]

    def to_dict(self) -> dict[str, Any]:
        return self.scores | {
            "counts": self.counts,
            "classes": self.classes,
            "clusters": self.clusters,
        }

    def __repr__(self) -> str:
        return "\n".join(f"{name:17}{shown(score)}" for name, score in self.scores.items())


def shown(score: float | None) -> str:
    return "-" if score is None else f"{score:.3f}"


def evaluate(
    result: Result | Mapping[str, Any],
    labels: str | Mapping[Any, Any] | Iterable[Any] | None = None,
    *,
    documents: Iterable[Any] | None = None,
    **options: Any,
) -> Evaluation:
    """Measures a result, or its JSON form.

    `labels` are the known classes: the name of the documents' field that holds them, one for each
    document in order, or a mapping from ids. A result in JSON form needs its `documents` for a
    field's name, and for coherence and separation. The options are those of `EvaluateOptions`.
    """
    return evaluate_with(result, labels, documents, EvaluateOptions.parse(options))


def evaluate_with(result: Any, labels: Any, documents: Any, options: EvaluateOptions) -> Evaluation:
    """`evaluate`, for checked options."""
    texts: Sequence[Any] | None = None
    records = None if documents is None else as_records(documents)
    if records is not None:
        texts = records.documents(options.fields)
    elif isinstance(result, Result):
        records, texts = Records(result.records), result.documents
    result = result.to_dict() if isinstance(result, Result) else result
    clusters, unclustered = _parts(result)
    listed = [*(member for cluster in clusters for member in cluster["documents"]), *unclustered]
    ids = list(dict.fromkeys(listed)) if texts is None else [document.id for document in texts]
    members = _positions(clusters, listed, ids)
    if labels is None and texts is None:
        raise InputError("There is nothing to measure by. Give 'labels', 'documents' or both.")

    counts = {"documents": len(ids), "clusters": len(clusters), "unclustered": len(unclustered)}
    evaluation = Evaluation(counts, {}, [], [])
    if labels is not None:
        labels = keyed_by_id(labels)
        if texts is None and not isinstance(labels, str | Mapping):
            _require_positions(ids)
            labels = dict(enumerate(one_label_each(labels, len(ids))))
        routed = isinstance(meta := result.get("meta"), Mapping) and meta.get("task") == "route"
        _compare(
            evaluation, known_labels(labels, ids, records), clusters, members, options.beta, routed
        )
    if texts is not None:
        _measure(evaluation, texts, clusters, members, options)
    return evaluation


def _parts(result: Any) -> tuple[list[Mapping[str, Any]], list[DocumentId]]:
    def are_ids(values: Any) -> bool:
        return isinstance(values, list) and all(isinstance(one, Hashable) for one in values)

    clusters = result.get("clusters") if isinstance(result, Mapping) else None
    if (
        not isinstance(clusters, list)
        or not all(isinstance(one, Mapping) and are_ids(one.get("documents")) for one in clusters)
        or not are_ids(result.get("unclustered", []))
    ):
        raise InputError(
            "'result' takes what `cluster` gives: an object whose 'clusters' each list the ids of "
            f"their 'documents', not {reprlib.repr(result)}."
        )
    return clusters, result.get("unclustered", [])


def _positions(
    clusters: list[Mapping[str, Any]], listed: list[DocumentId], ids: list[DocumentId]
) -> list[Ints]:
    """Each cluster's members, as places in `ids`."""
    # A table's cell "7" and a JSON number 7 are one id, unless both are in use.
    places = {str(one): at for at, one in enumerate(ids)} | {one: at for at, one in enumerate(ids)}
    found = {one: places.get(one, places.get(str(one), -1)) for one in listed}
    if unknown := [one for one, at in found.items() if at < 0]:
        raise InputError(
            f"The result lists the id {unknown[0]!r}, which none of the documents has."
        )
    if unlisted := set(range(len(ids))) - set(found.values()):
        raise InputError(
            f"Document {ids[min(unlisted)]!r} is neither in a cluster of the result "
            "nor in 'unclustered'."
        )
    return [np.array([found[one] for one in c["documents"]], np.intp) for c in clusters]


def _require_positions(ids: list[DocumentId]) -> None:
    if set(ids) != set(range(len(ids))):
        raise InputError(
            "A list of 'labels' follows the documents' order, which this result does not hold. "
            "Give the 'documents' too, or a mapping from ids to labels."
        )


def _compare(
    evaluation: Evaluation,
    known: list[str | None],
    clusters: list[Mapping[str, Any]],
    members: list[Ints],
    beta: float,
    routed: bool,
) -> None:
    """If `routed`, clusters are named for classes. Else a class is scored by its best cluster."""
    labelled = [at for at, name in enumerate(known) if name]
    numbers = {name: at for at, name in enumerate(sorted(set(filter(None, known))))}
    names, classes = list(numbers), np.array([numbers[name] for name in known if name])
    groups = _own_groups(clusters, members, len(known))[labelled]
    evaluation.counts.update(classes=len(names), unlabelled=len(known) - len(labelled))
    evaluation.scores.update(_rounded(agreement(classes, groups, beta)))
    if routed:
        by_name = {str(cluster.get("id")): group for group, cluster in enumerate(clusters)}
        own = np.array([by_name.get(name, -1) for name in names])
        evaluation.scores.update(_rounded({"accuracy": np.mean(own[classes] == groups)}))
    else:
        own = best_groups(classes, groups, beta)
    sizes = np.bincount(classes).tolist()
    precision, recall, f = class_scores(classes, groups, own, beta)
    for at in sorted(range(len(names)), key=lambda at: -sizes[at]):
        cluster = clusters[own[at]] if 0 <= own[at] < len(clusters) else {}
        evaluation.classes.append(
            {"label": names[at], "size": sizes[at]}
            | {"cluster": cluster.get("id"), "cluster_label": cluster.get("label")}
            | _rounded({"precision": precision[at], "recall": recall[at], "f": f[at]})
        )


def _own_groups(clusters: list[Mapping[str, Any]], members: list[Ints], count: int) -> Ints:
    """Each document's likeliest cluster, or else its first. One in none is a group of its own."""
    groups, best = len(clusters) + np.arange(count), np.full(count, -np.inf)
    for group, (cluster, places) in enumerate(zip(clusters, members, strict=True)):
        try:
            given = np.asarray(cluster.get("probabilities") or 1, float)
            chances = np.broadcast_to(given, places.shape)
        except (TypeError, ValueError, OverflowError):
            raise InputError("'probabilities' takes a number for each of 'documents'.") from None
        better = chances > best[places]
        groups[places[better]], best[places[better]] = group, chances[better]
    return groups


def _measure(
    evaluation: Evaluation,
    texts: Sequence[Any],
    clusters: list[Mapping[str, Any]],
    members: list[Ints],
    options: EvaluateOptions,
) -> None:
    reading = DocumentOptions(language=options.language, stop_words=options.stop_words)
    prepared = prepare(texts, reading)
    rows = [found[found >= 0] for found in (prepared.row_of[places] for places in members)]
    coherence, separation = cohesion(prepared.tfidf.astype(float), rows)
    sizes = np.array([len(found) for found in rows])
    means = {"coherence": _mean(coherence, sizes), "separation": _mean(separation, sizes)}
    evaluation.scores.update(_rounded(means))
    for cluster, within, apart in zip(clusters, coherence, separation, strict=True):
        evaluation.clusters.append(
            {"id": cluster.get("id"), "label": cluster.get("label")}
            | {"size": len(cluster["documents"])}
            | _rounded({"coherence": within, "separation": apart})
        )


def _mean(values: Floats, sizes: Ints) -> float:
    weights = np.where(np.isnan(values), 0, sizes)
    return float(np.nansum(values * weights) / weights.sum()) if weights.any() else math.nan


def _rounded(scores: Mapping[str, float]) -> dict[str, float | None]:
    return {
        name: None if math.isnan(score) else round(float(score), DECIMALS)
        for name, score in scores.items()
    }

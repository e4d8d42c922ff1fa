"""What clustering returns, through every interface."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from corymb.documents import Document, DocumentId


@dataclass(frozen=True, slots=True)
class Cluster:
    id: str
    label: str
    terms: list[str]
    score: float
    representative: DocumentId
    documents: list[DocumentId]
    children: list["Cluster"] = field(default_factory=list)
    weights: list[float] | None = None  # of `terms`, with `explain`
    fit: list[float] | None = None  # of `documents`, with `explain`
    probabilities: list[float] | None = None  # of `documents`, from `mixture`

    @property
    def size(self) -> int:
        return len(self.documents)

    def to_dict(self) -> dict[str, Any]:
        details = {"weights": self.weights, "fit": self.fit, "probabilities": self.probabilities}
        return {
            "id": self.id,
            "label": self.label,
            "terms": list(self.terms),
            "size": self.size,
            "score": self.score,
            "representative": self.representative,
            "documents": list(self.documents),
            "children": [child.to_dict() for child in self.children],
        } | {name: list(values) for name, values in details.items() if values is not None}


@dataclass(frozen=True, repr=False)
class Result:
    """Clusters, best first, and the ids of the documents that are in none."""

    clusters: list[Cluster]
    unclustered: list[DocumentId]
    meta: dict[str, Any] = field(compare=False)
    documents: Sequence[Document] = field(default=(), compare=False)  # the input, in its order

    def to_dict(self) -> dict[str, Any]:
        return {
            "clusters": [cluster.to_dict() for cluster in self.clusters],
            "unclustered": list(self.unclustered),
            "meta": dict(self.meta),
        }

    def __repr__(self) -> str:
        lines = [f"{len(self.clusters)} clusters, {len(self.unclustered)} documents unclustered"]
        pending = [(cluster, 0) for cluster in reversed(self.clusters)]
        while pending:
            cluster, level = pending.pop()
            terms = ", ".join(cluster.terms)
            lines.append(f"{cluster.size:>6}  {'  ' * level}{cluster.label} ({terms})")
            pending += [(child, level + 1) for child in reversed(cluster.children)]
        return "\n".join(lines)

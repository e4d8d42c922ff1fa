"""What clustering returns, through every interface."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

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

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        given = {**saved, "children": list(map(cls.from_dict, saved["children"]))}
        del given["size"]
        return cls(**given)

    @property
    def size(self) -> int:
        return len(self.documents)

    @property
    def other_terms(self) -> list[str]:
        """The terms that the label does not show already."""
        return terms_beside(self.label, self.terms)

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
    records: Sequence[Any] = field(default=(), compare=False)  # the input, as it was given
    documents: Sequence[Document] = field(default=(), compare=False)  # the same, as it was read

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """What `to_dict` gave, which holds no records or documents."""
        clusters = list(map(Cluster.from_dict, saved["clusters"]))
        return cls(clusters, saved["unclustered"], saved["meta"])

    def to_dict(self) -> dict[str, Any]:
        return {
            "clusters": [cluster.to_dict() for cluster in self.clusters],
            "unclustered": list(self.unclustered),
            "meta": dict(self.meta),
        }

    def _repr_html_(self) -> str:
        from corymb.report.page import frame

        return frame(self.to_dict(), self.documents, repr(self))

    def __repr__(self) -> str:
        count = len(self.clusters)
        lines = [f"{count} cluster{'s' * (count != 1)}, {len(self.unclustered)} unclustered"]
        for cluster, level in walk(self.clusters):
            terms = ", ".join(cluster.other_terms[:5])
            label = f"{cluster.label} ({terms})" if terms else cluster.label
            lines.append(f"{cluster.size:>6}  {'  ' * level}{label}")
        return "\n".join(lines)


def walk(clusters: Sequence[Cluster], level: int = 0) -> Iterator[tuple[Cluster, int]]:
    """Each cluster and its level, followed by all those below it."""
    for cluster in clusters:
        yield cluster, level
        yield from walk(cluster.children, level + 1)


def terms_beside(label: str, terms: Sequence[str]) -> list[str]:
    """Leaves out the terms that a label shows, which have the label's spelling."""
    shown = f" {label.replace('-', ' ')} ".replace("'s ", " ")
    unspaced = " " not in label and not label.isascii()
    return [
        term for term in terms if (term if unspaced else f" {term.replace('-', ' ')} ") not in shown
    ]

"""What `interests` returns, through every interface."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corymb.documents import DocumentId


class Suggestion(NamedTuple):
    id: DocumentId
    interest: str
    score: float


@dataclass(frozen=True, slots=True)
class Interest:
    id: str
    label: str
    terms: list[str]
    weight: float  # its share of what was read
    documents: list[DocumentId]  # that were read
    suggestions: list[Suggestion]


@dataclass(frozen=True, slots=True, repr=False)
class Interests:
    """Interests, strongest first, and one list of `suggestions` that serves each by its weight."""

    interests: list[Interest]
    suggestions: list[Suggestion]
    meta: dict[str, Any] = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        listed = [
            {"id": one.id, "label": one.label, "terms": list(one.terms), "weight": one.weight}
            | {"documents": list(one.documents)}
            | {"suggestions": [suggestion._asdict() for suggestion in one.suggestions]}
            for one in self.interests
        ]
        suggestions = [suggestion._asdict() for suggestion in self.suggestions]
        return {"interests": listed, "suggestions": suggestions, "meta": dict(self.meta)}

    def __repr__(self) -> str:
        lines = (
            f"{one.weight:>4.0%}  {one.label}: {', '.join(str(s.id) for s in one.suggestions)}"
            for one in self.interests
        )
        return "\n".join(lines) or "No interests"

"""What an expansion returns, through every interface."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corymb.documents import DocumentId

_WHOLE = 1_000_000  # weights have six decimals


class Term(NamedTuple):
    term: str  # a word or a phrase
    weight: float


@dataclass(frozen=True, slots=True)
class Sense:
    label: str
    terms: list[Term]  # a whole query for this sense
    share: float  # of the best matches
    documents: list[DocumentId]  # the most typical ones
    query: Any = None  # with `syntax`

    def to_dict(self) -> dict[str, Any]:
        about = {"share": self.share, "documents": list(self.documents)}
        return {"label": self.label} | _query(self.terms, self.query) | about


@dataclass(frozen=True, slots=True, repr=False)
class Expansion:
    """The whole new query, heaviest term first, and the senses of an ambiguous one."""

    terms: list[Term]
    senses: list[Sense]
    query: Any = None  # with `syntax`
    meta: dict[str, Any] = field(default_factory=dict, compare=False)

    def to_dict(self) -> dict[str, Any]:
        senses = [sense.to_dict() for sense in self.senses]
        return _query(self.terms, self.query) | {"senses": senses, "meta": dict(self.meta)}

    def __repr__(self) -> str:
        lines = [", ".join(f"{term} {weight:.3f}" for term, weight in self.terms)]
        for sense in self.senses:
            words = ", ".join(term for term, _ in sense.terms)
            lines.append(f"{sense.share:>6.0%}  {sense.label} ({words})")
        return "\n".join(lines)


def shares(weighted: Iterable[tuple[str, float]]) -> list[Term]:
    """The terms, heaviest first, with short weights that are above 0 and sum to 1."""
    ranked = sorted(weighted, key=lambda pair: -pair[1])
    scale = _WHOLE / sum(weight for _, weight in ranked)
    parts = [max(1, round(weight * scale)) for _, weight in ranked]
    parts[0] += _WHOLE - sum(parts)
    terms = [Term(term, part / _WHOLE) for (term, _), part in zip(ranked, parts, strict=True)]
    return sorted(terms, key=lambda term: -term.weight)


def _query(terms: list[Term], rendered: Any) -> dict[str, Any]:
    listed = [{"term": term, "weight": weight} for term, weight in terms]
    return {"terms": listed} if rendered is None else {"terms": listed, "query": rendered}

"""How many groups there are: a measure of goodness for each number of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from corymb.clustering.methods import choose_k
from corymb.drawing.curve import plot
from corymb.errors import InputError
from corymb.options.base import takes
from corymb.options.curve import CurveOptions
from corymb.options.methods import Goodness, MethodOptions
from corymb.tasks.prepare import prepare

MEASURES: dict[Goodness, str] = {
    "similarity": "Mean similarity within groups",
    "information": "Mutual information of groups and terms, in bits",
    "description-length": "Description length, in bits a document",
}


@dataclass(frozen=True)
class Curve:
    """`values[0]` is for one group, `values[1]` for two, and so on. `k` is the number chosen."""

    k: int
    criterion: Goodness
    values: list[float] = field(repr=False)
    meta: dict[str, Any] = field(compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        points = [{"k": k, "value": value} for k, value in enumerate(self.values, 1)]
        return {"k": self.k, "criterion": self.criterion, "points": points, "meta": dict(self.meta)}

    def to_svg(self) -> str:
        return plot(self.values, self.k, MEASURES[self.criterion])

    _repr_svg_ = to_svg  # for notebooks


@takes(CurveOptions)
def curve(documents: Iterable[Any], options: CurveOptions) -> Curve:
    """Measures how well the documents fall into 1, 2, 3... groups, and chooses a number."""
    return curve_with(documents, options)


def curve_with(documents: Iterable[Any], options: CurveOptions) -> Curve:
    prepared = prepare(documents, options)
    if not len(prepared.corpus):
        raise InputError("No document has a term, so there are no groups to measure.")
    method = MethodOptions(method=options.method, criterion=options.criterion)
    _, found = choose_k(prepared.rows, method, options.max_k)
    meta = {
        "method": options.method,
        "vectors": prepared.vectors,
        "language": prepared.corpus.language,
    }
    return Curve(found.k, found.criterion, found.values.round(6).tolist(), meta)

"""A weighted query as search engines take it. Whatever a term holds, it stays text."""

import re
from collections.abc import Sequence
from typing import Any

from corymb.options.lookups import ExpansionOptions
from corymb.tasks.expansion.terms import Term

# Solr expands `${...}` in a parameter before any parser sees the quotes around it.
_SPECIAL_IN_QUOTES = re.compile(r'["\\{]')
_SPECIAL_IN_NAMES = re.compile(r"[^\w.]|^(?=(?:AND|OR|NOT)$).")


def render(terms: Sequence[Term], options: ExpansionOptions) -> Any:
    if options.syntax is None:
        return None
    return (lucene if options.syntax == "lucene" else elasticsearch)(terms, options.search_fields)


def lucene(terms: Sequence[Term], fields: Sequence[str] = ()) -> str:
    """For Lucene's classic parser, Solr's `lucene` and `edismax`, and `query_string`."""
    quoted = (_escaped(_SPECIAL_IN_QUOTES, term.term) for term in terms)
    clauses = (f'"{text}"^{_boost(term):f}' for text, term in zip(quoted, terms, strict=True))
    group = f"({' OR '.join(clause.rstrip('0').rstrip('.') for clause in clauses)})"
    return " OR ".join(f"{_escaped(_SPECIAL_IN_NAMES, name)}:{group}" for name in fields) or group


def elasticsearch(terms: Sequence[Term], fields: Sequence[str] = ()) -> dict[str, Any]:
    """The value of a request's `query`. OpenSearch takes it too."""
    where = {"fields": list(fields)} if fields else {}
    clauses = [
        {"multi_match": {"query": term.term, "type": "phrase", "boost": _boost(term), **where}}
        for term in terms
    ]
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


def _escaped(special: re.Pattern[str], text: str) -> str:
    return special.sub(r"\\\g<0>", text)


def _boost(term: Term) -> float:
    """A phrase's words share its weight, while Lucene adds up their rarities."""
    return max(round(term.weight / len(term.term.split()), 6), 1e-6)

"""What else to search for: a query in, a longer and weighted one out."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from corymb.blas import one_blas_thread
from corymb.errors import InputError
from corymb.options.base import takes
from corymb.options.lookups import ExpansionOptions, ListExpansionOptions
from corymb.progress import milliseconds_since
from corymb.readers import as_records
from corymb.tasks.expansion.fitting import fit
from corymb.tasks.expansion.query import Query
from corymb.tasks.expansion.ranking import rank
from corymb.tasks.expansion.rendering import render
from corymb.tasks.expansion.senses import senses_of
from corymb.tasks.expansion.terms import Expansion, Sense, Term, shares
from corymb.tasks.expansion.wording import worded
from corymb.vectors.index import Index


@takes(ListExpansionOptions)
def expand(documents: Iterable[Any], options: ListExpansionOptions) -> Expansion:
    """Expands `query` from strings or records: its search results, or a whole small corpus."""
    records = as_records(documents)
    if not (query := options.query or (records.query or "").strip()):
        raise InputError("Option 'query' is required. It takes the words to expand.")
    index = Index.of(records.documents(options.fields), options.language, options.stop_words)
    return expand_in(index, query, options)


def expand_in(index: Index, text: str, options: ExpansionOptions) -> Expansion:
    start = time.perf_counter()
    query = Query(text, index)
    senses: list[Sense] = []
    if len(query.terms):
        with one_blas_thread():
            terms = _terms(index, query, options.terms)
            if options.senses:
                senses = senses_of(index, query)
    else:
        words = dict.fromkeys(text.split())
        terms = [Term(word, 1 / len(words)) for word in words]
    senses = [replace(sense, query=render(sense.terms, options)) for sense in senses]
    meta = {"language": index.language, "cached": False, "took_ms": milliseconds_since(start)}
    return Expansion(terms, senses, render(terms, options), meta)


def _terms(index: Index, query: Query, limit: int) -> list[Term]:
    ranking = rank(index, query)
    columns, weights = fit(ranking, query, limit)
    # The engine may know a word that these documents lack.
    usual = float(weights[: len(query.terms)].mean())
    unknown = [(word, usual) for word in query.unknown]
    return shares(worded(ranking, columns, weights, query.spellings) + unknown)

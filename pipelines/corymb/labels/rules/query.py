"""The query is what all results share, so it names no group."""

from corymb.arrays import Ints
from corymb.labels.rules import Rule


def only_the_query(query_columns: Ints) -> Rule:
    query = frozenset(query_columns.tolist())
    return lambda phrase: phrase.terms <= query

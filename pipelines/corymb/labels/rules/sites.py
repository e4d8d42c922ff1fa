"""Where documents come from is not what they are about."""

from collections import Counter
from collections.abc import Sequence

from corymb.arrays import Ints, Sparse, column_sizes
from corymb.documents import Document, plain_name
from corymb.labels.candidates import Phrase
from corymb.labels.rules import Rule


def names_a_site(
    documents: Sequence[Document], hosts: Sequence[str], rows: Sparse, query_columns: Ints
) -> Rule:
    """A name counts as a site's if that site has at least half as many documents as the name."""
    sites = Counter(" ".join(hosts).replace("-", "").replace(".", " ").split())
    sites.update([plain_name(document.source) for document in documents if document.source])
    frequency = column_sizes(rows)
    query = query_columns.tolist()

    def is_site(name: str, columns: list[int]) -> bool:
        pages = sites.get(name.lower(), 0)
        return pages > 1 and 2 * pages >= min(frequency[column] for column in columns)

    def rule(phrase: Phrase) -> bool:
        if sites.keys().isdisjoint(map(str.lower, ["".join(phrase.words), *phrase.words])):
            return False
        words = zip(phrase.words, phrase.columns, strict=True)
        return is_site("".join(phrase.words), list(phrase.terms)) or any(
            is_site(word, [column]) for word, column in words if column >= 0 and column not in query
        )

    return rule

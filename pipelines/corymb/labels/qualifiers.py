"""Finds the words with which titles say what they mean by the query, as in "Queen (band)"."""

import re
from collections.abc import Sequence

from corymb.arrays import Ints
from corymb.documents import Document, plain_name
from corymb.text.corpus import Corpus
from corymb.text.markup import strip_markup

_QUALIFIED = re.compile(r"([^()]{1,100}) \((?:\d{4} )?([^()]{2,40})\)")


def qualifier_columns(documents: Sequence[Document], query: str, corpus: Corpus) -> Ints:
    if not (name := plain_name(query)):
        return corpus.columns[:0]
    found = (_QUALIFIED.match(document.title) for document in documents if "(" in document.title)
    qualifiers = [
        match[2] for match in found if match and plain_name(strip_markup(match[1])) == name
    ]
    return corpus.columns_of(" ".join(qualifiers)) if qualifiers else corpus.columns[:0]

"""A query's words, and what an index knows of them."""

from collections import Counter

import numpy as np

from corymb.arrays import Floats, Ints, unit
from corymb.documents import Document
from corymb.text.tokens import tokenize
from corymb.text.words import SITE, bare
from corymb.vectors.index import Index
from corymb.vectors.meanings import word_meanings
from corymb.vectors.tfidf import inverse_frequency

# Documents that nearly all match are a list of results: a sample of a collection so much larger.
_SIZE_PER_MATCH = 5


class Query:
    """`terms` are the distinct ones that the index has, in the query's order."""

    def __init__(self, text: str, index: Index) -> None:
        # Through the shared lexicon, which is bounded: the index's own must not learn from queries.
        tokens = tokenize([Document(0, "", text)], index.language, index.stop_words, site_names=())
        numbers = tokens.words[tokens.kinds >= SITE]
        words = [bare(tokens.lexicon.spellings[word]) for word in numbers.tolist()]
        keys = tokens.lexicon.keys[numbers]
        sequence = index.terms_of(keys)

        first: dict[int, int] = {}
        for place, key in enumerate(keys.tolist()):
            first.setdefault(key, place)
        known = [place for place in first.values() if sequence[place] >= 0]
        self.terms: Ints = sequence[known]
        self.spellings = [words[place] for place in known]
        self.unknown = [words[place] for place in first.values() if sequence[place] < 0]
        repeats = Counter(sequence.tolist())
        self.counts: Floats = np.array([repeats[term] for term in self.terms.tolist()], float)

        frequency = index.frequency.values[self.terms]
        self.size = max(len(index), _SIZE_PER_MATCH * int(frequency.min(initial=len(index))))
        self.idf = inverse_frequency(frequency, self.size)
        self.vector: Floats = np.zeros(index.meanings.width, np.float32)
        if index.meanings.width and known:
            self.vector = unit(word_meanings(words).sum(axis=0, keepdims=True))[0]

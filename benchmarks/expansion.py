"""Query expansion, judged by what one BM25 index retrieves with the expanded query.

map   mean average precision at 1,000, with the query's own terms and up to 60 added ones.
hurt  share of queries whose average precision falls by more than a tenth against no expansion.
held  the same for every second query, which corymb's constants were not tuned on.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
from nltk.stem.snowball import EnglishStemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from common import Figures, Record, call, full_text, read, server

FILES = "retrieval/*.docs.jsonl.gz"
stem = cache(EnglishStemmer().stem)


def stems(text: str) -> list[str]:
    return [stem(w) for w in re.findall(r"[a-z0-9]+", text.lower()) if w not in ENGLISH_STOP_WORDS]


class Index:
    """BM25 with k1 = 1.2 and b = 0.75. A query is a vector of weights over the stems."""

    def __init__(self, documents: list[Record]) -> None:
        vectorizer = CountVectorizer(analyzer=stems, dtype=float)
        self.documents = documents
        self.counts = vectorizer.fit_transform(full_text(d) for d in documents)
        self.vocabulary = vectorizer.vocabulary_
        lengths = np.ravel(self.counts.sum(1))
        self.frequency = np.bincount(self.counts.indices)
        idf = np.log(1 + (len(documents) - self.frequency + 0.5) / (self.frequency + 0.5))
        damping = np.repeat(1.2 * (0.25 + 0.75 * lengths / lengths.mean()), self.counts.getnnz(1))
        self.weights = self.counts.copy()
        self.weights.data *= idf[self.counts.indices] / (self.counts.data + damping)

    def query(self, terms: Iterable[tuple[str, float]]) -> Any:
        vector = np.zeros(len(self.vocabulary))
        for term, weight in terms:
            parts = stems(term)
            for part, count in Counter(parts).items():
                if part in self.vocabulary:
                    vector[self.vocabulary[part]] += weight * count / len(parts)
        return vector / (vector.sum() or 1)

    def top(self, query: Any, count: int) -> tuple[Any, Any]:
        scores = self.weights @ query
        rows = np.argsort(-scores, kind="stable")[:count]
        rows = rows[scores[rows] > 0]
        return rows, scores[rows]

    def average_precision(self, query: Any, relevant: set[str]) -> float:
        hits = np.array([self.documents[row]["id"] in relevant for row in self.top(query, 1000)[0]])
        return float((hits * hits.cumsum() / np.arange(1, len(hits) + 1)).sum() / len(relevant))


def product(index: Index, queries: list[str]) -> list[Any]:
    with server() as url:
        collection = f"{url}/v1/collections/corpus"
        for start in range(0, len(index.documents), 500):
            call(f"{collection}/documents", {"documents": index.documents[start : start + 500]})
        answers = [call(f"{collection}/expand?{urlencode({'q': query})}") for query in queries]
    expanded = []
    for own, answer in zip(unexpanded(index, queries), answers, strict=True):
        weights = index.query((term["term"], term["weight"]) for term in answer["terms"])
        added = np.flatnonzero(own == 0)
        weights[added[np.argsort(-weights[added])[60:]]] = 0
        expanded.append(weights)
    return expanded


def unexpanded(index: Index, queries: list[str]) -> list[Any]:
    return [index.query([(query, 1)]) for query in queries]


def feedback(rule: str, index: Index, queries: list[str]) -> list[Any]:
    """Half the query, half the 20 best terms of its ten best results."""
    expanded = []
    for query in unexpanded(index, queries):
        rows, scores = index.top(query, 10)
        if not len(rows):
            expanded.append(query)
            continue
        if rule == "rm3":
            model = normalize(index.counts[rows], "l1").T @ scores
        else:
            model = np.ravel(normalize(index.weights[rows]).sum(0))
        model[index.frequency > 0.1 * len(index.documents)] = 0
        model[np.argsort(-model)[20:]] = 0
        expanded.append(query + model / (model.sum() or 1))
    return expanded


SYSTEMS = {
    "corymb": product,
    "bm25": unexpanded,
    "rm3": partial(feedback, "rm3"),
    "rocchio": partial(feedback, "rocchio"),
}


def score(system: str, path: Path) -> Figures:
    index = Index(read(path))
    cases = read(path.with_name(path.name.replace(".docs.", ".queries.")))

    def precisions(name: str) -> Any:
        queries = SYSTEMS[name](index, [case["text"] for case in cases])
        pairs = zip(queries, cases, strict=True)
        return np.array([index.average_precision(q, set(case["relevant"])) for q, case in pairs])

    before, after = precisions("bm25"), precisions(system)
    hurt = after < 0.9 * before
    held = {"held_map": after[1::2].mean(), "held_hurt": hurt[1::2].mean()}
    return {"map": after.mean(), "hurt": hurt.mean()} | held

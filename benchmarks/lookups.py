"""Look-ups beside their peers: speed over HTTP, senses, routing and interests.

uv run python benchmarks/lookups.py speed scale senses routing interests --data DATA

speed      Median uncached expansion on each retrieval set, for its own queries and for one word
           of each, beside an uncached /v1/cluster request for 100 results.
scale      The same at 200,000 titles, then the first look-up after a write of one document.
senses     The share of queries that get senses: ambiguous ones, and the same with only the
           results on their largest subtopic.
routing    Accuracy and seconds, learning from one half of each topic set and tested on the other.
interests  Of ten suggestions to readers of 10, 6 and 4 documents from three classes: how many are
           in those classes, and how many of the three they cover. The peer is one TF-IDF centroid.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

import corymb
from common import Figures, Record, call, full_text, parser, read, server, unlabelled
from corymb_service import Collection

Rows = Iterator[tuple[str, Figures]]
READERS = 30


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = work(*arguments)
    return time.perf_counter() - start, answer


def cluster_ms(url: str, data: Path) -> float:
    def bodies(name: str) -> list[Record]:
        cases = read(data / f"search/{name}.jsonl.gz")
        return [{"query": c["query"], "documents": unlabelled(c["documents"])} for c in cases]

    send = partial(call, f"{url}/v1/cluster")
    for body in bodies("semeval2013"):
        send(body)
    return 1000 * median(timed(send, body)[0] for body in bodies("ambient"))


def expand(collection: str, query: str) -> Any:
    return call(f"{collection}/expand?{urlencode({'q': query})}")


def lookup_times(collection: str, documents: list[Record], queries: list[str]) -> Figures:
    for start in range(0, len(documents), 5000):
        call(f"{collection}/documents", {"documents": documents[start : start + 5000]})
    ask = partial(expand, collection)
    figures = {"first_s": timed(ask, "first")[0]}
    words = [max(query.split(), key=len) for query in queries]
    for kind, asked in ("query_ms", queries), ("word_ms", words):
        figures[kind] = 1000 * median(timed(ask, query)[0] for query in dict.fromkeys(asked))
    after_write = []
    for query in queries[:20]:
        call(f"{collection}/documents", {"documents": [query]})
        after_write.append(timed(ask, query)[0])
    return figures | {"after_write_ms": 1000 * median(after_write)}


def speed(data: Path) -> Rows:
    with server(workers=1) as url:
        yield "/v1/cluster", {"ms": cluster_ms(url, data)}
        for path in sorted(data.glob("retrieval/*.docs.jsonl.gz")):
            name = path.name.split(".")[0]
            queries = [case["text"] for case in read(path.with_name(f"{name}.queries.jsonl.gz"))]
            yield name, lookup_times(f"{url}/v1/collections/{name}", read(path), queries)


def scale(data: Path) -> Rows:
    titles = unlabelled(read(data / "scale/reddit_titles.jsonl.gz"))
    queries = [title["text"] for title in titles[:200]]
    with server(workers=1) as url:
        yield "/v1/cluster", {"ms": cluster_ms(url, data)}
        yield "reddit_titles", lookup_times(f"{url}/v1/collections/titles", titles, queries)


def senses(data: Path) -> Rows:
    for name in "ambient", "semeval2013":
        mixed, single = [], []
        for case in read(data / f"search/{name}.jsonl.gz"):
            results, query = case["documents"], case["query"]
            mixed.append(bool(corymb.expand(results, query=query).senses))
            ((top, size),) = Counter(t for one in results for t in one["labels"]).most_common(1)
            if size >= 20:
                same = [one for one in results if top in one["labels"]]
                single.append(bool(corymb.expand(same, query=query).senses))
        yield name, {"ambiguous": float(np.mean(mixed)), "one_subtopic": float(np.mean(single))}


def topic_sets(data: Path) -> Iterator[tuple[str, list[Record], TfidfVectorizer]]:
    for path in sorted(data.glob("topics/*.jsonl.gz")):
        # NearestCentroid makes the rows dense, which takes minutes with a whole vocabulary.
        words = TfidfVectorizer(sublinear_tf=True, stop_words="english", max_features=20_000)
        if path.name.startswith("zh"):
            words.set_params(stop_words=None, analyzer="char", ngram_range=(1, 2))
        yield path.name.split(".")[0], read(path), words


def routing(data: Path) -> Rows:
    def peer(model: Any, words: TfidfVectorizer, known: list[Record], new: list[Record]) -> Any:
        model.fit(words.fit_transform(map(full_text, known)), [str(one["label"]) for one in known])
        return model.predict(words.transform(map(full_text, new)))

    def ours(method: str, known: list[Record], new: list[Record]) -> Any:
        result = corymb.route(unlabelled(new), known, method=method)
        found = {member: one.label for one in result.clusters for member in one.documents}
        return np.array([found.get(one["id"], "") for one in new])

    corymb.route(["warm"], [{"text": "warm", "label": 1}])
    for name, documents, words in topic_sets(data):
        known, new = documents[: len(documents) // 2], documents[len(documents) // 2 :]
        systems = {method: partial(ours, method) for method in ("centroid", "neighbours", "linear")}
        systems["NearestCentroid"] = partial(peer, NearestCentroid(), words)
        systems["KNeighbors"] = partial(peer, KNeighborsClassifier(metric="cosine"), words)
        for system, classify in systems.items():
            seconds, found = timed(classify, known, new)
            right = float(np.mean(found == [str(one["label"]) for one in new]))
            yield f"{name} {system}", {"accuracy": right, "s": seconds}


def interests(data: Path) -> Rows:
    for name, documents, words in topic_sets(data):
        labels = np.array([str(one["label"]) for one in documents])
        rows, random = words.fit_transform(map(full_text, documents)), np.random.default_rng(1)
        scores = []
        with TemporaryDirectory() as folder:
            collection = Collection(name, Path(folder) / "store.db")
            collection.add({**one, "id": at} for at, one in enumerate(documents))
            for _ in range(READERS):
                liked = random.choice(np.unique(labels), 3, replace=False)
                shares = zip(liked, (10, 6, 4), strict=True)
                picks = [random.choice(np.flatnonzero(labels == c), n, False) for c, n in shares]
                seen = np.concatenate(picks)
                seconds, answer = timed(collection.interests, seen)
                likeness = rows @ np.ravel(rows[seen].sum(axis=0))
                likeness[seen] = 0
                line = [1000 * seconds]
                for top in [one.id for one in answer.suggestions], np.argsort(-likeness)[:10]:
                    line += [np.isin(labels[top], liked).sum(), np.isin(liked, labels[top]).sum()]
                scores.append(line)
            collection.store.close()
        times, *counts = np.transpose(scores)
        names = "hits", "classes", "centroid_hits", "centroid_classes"
        yield name, dict(zip(names, np.mean(counts, axis=1), strict=True)) | {"ms": median(times)}


if __name__ == "__main__":
    races = {race.__name__: race for race in (speed, scale, senses, routing, interests)}
    line = parser(__doc__)
    line.add_argument("races", nargs="+", choices=races)
    arguments = line.parse_args()
    for race in arguments.races:
        for row, figures in races[race](arguments.data):
            cells = "  ".join(f"{key} {value:.3f}" for key, value in figures.items())
            print(f"{race:10} {row:30} {cells}", flush=True)

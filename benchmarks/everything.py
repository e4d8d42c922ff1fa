"""Every task through Python, the command and HTTP, at three sizes, as one Markdown table.

uv run python benchmarks/everything.py --data DATA             # all rows
uv run python benchmarks/everything.py read chinese --data DATA  # those with a word in their names

docs/speed.md defines the columns.
"""

import gc
import json
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, get_args
from uuid import uuid4

from sklearn.cluster import AgglomerativeClustering, BisectingKMeans, KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

import corymb
from common import Record, full_text, parser, read, server
from corymb.options.cluster import ClusterOptions
from corymb.tasks.warm import warm
from corymb_service import Collection
from reading import save, seconds
from servers import COMMAND, DIRECT

K = 20
USUAL_SIZES = (100, 2000, 20_000)
OTHER_SIZES = {
    "search results": (20, 100, 1000),
    "corpus, Chinese": (100, 1000, 10_000),
    "corpus, 60 KB documents": (3, 20, 200),
    "method complete": (100, 1000, 10_000),
}
QUERY = "music video"
# A child starts with its parent's peak memory, so a small process must start the command.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1], shell=True, check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""

Documents = list[Record]


class Row(NamedTuple):
    """In `command` and `http`, {file} holds the documents and {name} is a new collection."""

    input: str
    python: Callable[[Documents, Path], Any]
    command: str = ""
    http: Sequence[str] = ()  # paths; the first gets `body`, and the others are fetched
    body: Callable[[Documents, Path], Any] = lambda documents, _: {"documents": documents}
    peer: Callable[[Documents], Any] | None = None
    suffix: str = "jsonl"


@cache
def pool(data: Path, kind: str) -> Documents:
    """Documents of one kind, from which each size takes its share."""
    chance = random.Random(0)
    if kind == "results":
        found = [
            d for query in read(data / "search/ambient.jsonl.gz")[::-1] for d in query["documents"]
        ]
        return [{key: d[key] for key in ("title", "text", "url")} for d in found]
    if kind == "chinese":
        found = read(data / "topics/zh_thucnews.jsonl.gz")
        return [{"text": full_text(d)} for d in chance.sample(found, len(found))]
    if kind == "long":
        texts = [full_text(d) for d in read(data / "retrieval/nfcorpus.docs.jsonl.gz")]
        return [{"text": "\n\n".join(chance.sample(texts, 40))} for _ in range(200)]
    if kind == "titles":
        found = chance.sample(read(data / "scale/reddit_titles.jsonl.gz"), USUAL_SIZES[-1])
        return [{"text": d["text"], "label": str(d["label"])} for d in found]
    titles = pool(data, "titles")
    if kind == "copies":
        return chance.choices(titles[:200], k=len(titles))
    opening = "Payment failed at checkout with card error"
    return [{"text": " ".join([opening, *d["text"].split()[-2:]])} for d in titles]


def tfidf(documents: Documents) -> Any:
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    return vectorizer.fit_transform(map(full_text, documents))


def sklearn(model: Callable[..., Any]) -> Callable[[Documents], Any]:
    return lambda documents: model(min(K, len(documents)), random_state=0).fit(tfidf(documents))


def agglomerative(documents: Documents) -> Any:
    rows = tfidf(documents)
    model = AgglomerativeClustering(K, metric="precomputed", linkage="average")
    return model.fit(1 - (rows @ rows.T).toarray())


def clustering(kind: str, peer: Any = None, **options: Any) -> Row:
    return Row(
        kind,
        lambda documents, _: corymb.cluster(documents, **options).to_dict(),
        "cluster {file} --format json" + "".join(f" --{k} '{v}'" for k, v in options.items()),
        ["/v1/cluster"],
        lambda documents, _: {"documents": documents, **options},
        peer,
    )


def writing(form: str) -> Row:
    def work(documents: Documents, file: Path) -> None:
        result = corymb.cluster(documents, k=K, method="bisecting")
        corymb.write(result, file.with_name(f"out.{form}"))

    command = f"cluster {{file}} --k {K} --method bisecting --output {{file}}.{form}"
    return Row("titles", work, command, [f"/v1/cluster/file?k={K}&method=bisecting&format={form}"])


def reading(suffix: str) -> Row:
    return Row(
        "titles",
        lambda _, file: corymb.read(file),
        f"cluster {{file}} --k {K} --method bisecting --format json",
        [f"/v1/read?name=in.{suffix}"],
        lambda _, file: file.read_bytes(),
        suffix=suffix,
    )


def stories(kind: str) -> Row:
    def work(documents: Documents, file: Path) -> Any:
        collection = Collection(uuid4().hex, file.with_name("python.db"))
        collection.add(documents)
        return collection.stories()

    command = f"collection add {{name}} {{file}} && '{COMMAND}' stories {{name}} --format json"
    paths = ["/v1/collections/{name}/documents", "/v1/collections/{name}/stories"]
    return Row(kind, work, command, paths)


def all_rows() -> Iterator[tuple[str, Row]]:
    yield "search results", clustering("results", agglomerative, query="life")
    yield "corpus", clustering("titles")
    yield "corpus, k given", clustering("titles", sklearn(KMeans), k=K)
    yield "corpus, Chinese", clustering("chinese")
    for kind, name in (("long", "60 KB documents"), ("copies", "copies"), ("one", "one cluster")):
        yield f"corpus, {name}", clustering(kind)
    peers = {"bisecting": sklearn(BisectingKMeans), "kmeans": sklearn(KMeans)}
    for method in get_args(ClusterOptions.model_fields["method"].annotation)[1:]:
        yield f"method {method}", clustering("titles", peers.get(method), k=K, method=method)
    yield "method average, one cluster", clustering("one", k=K, method="average")
    yield "labels, 3 levels", clustering("titles", k=K, method="bisecting", depth=3)
    for suffix in ("csv", "json", "jsonl", "parquet", "rss", "xlsx"):
        yield f"read {suffix}", reading(suffix)
    for form in ("csv", "jsonl", "xlsx", "html"):
        yield f"write {form}".replace("html", "the report"), writing(form)
    yield "stories", stories("titles")
    yield "stories, one cluster", stories("one")
    yield from lookups().items()


def lookups() -> dict[str, Row]:
    return {
        "expansion": Row(
            "titles",
            lambda documents, _: corymb.expand(documents, query=QUERY),
            f"expand '{QUERY}' {{file}} --format json",
            ["/v1/expand"],
            lambda documents, _: {"documents": documents, "query": QUERY},
        ),
        "word clusters": Row(
            "titles",
            lambda documents, _: corymb.word_clusters(documents),
            "words {file} --format json",
            ["/v1/words"],
        ),
        "interests": Row(
            "titles",
            lambda documents, _: corymb.interests(documents[:20], documents),
            "interests {file}.read --among {file} --format json",
            ["/v1/interests"],
            lambda documents, _: {"read": documents[:20], "documents": documents},
        ),
        "routing": Row(
            "titles",
            lambda documents, _: corymb.Router(documents).route(documents),
            "route {file} --examples {file} --format json",
            ["/v1/route"],
            lambda documents, _: {"documents": documents, "examples": documents},
        ),
    }


ROWS = dict(all_rows())


def timed(work: Callable[[], Any]) -> float:
    """The first time, or if that is too short to trust, the best of five."""
    first = seconds(work, 1)
    return first if first > 0.03 else min(first, seconds(work, 4))


def in_python(name: str, inputs: list[tuple[Documents, Path]]) -> list[float]:
    """Each size's time, then the peer's at the largest. The first size also loads the code."""
    gc.freeze()  # or a call may pay for a sweep of all the inputs
    row = ROWS[name]
    row.python(*inputs[0])
    times = [timed(partial(row.python, *one)) for one in inputs]
    return times + ([timed(partial(row.peer, inputs[-1][0]))] if row.peer else [])


def by_command(row: Row, file: Path) -> list[float]:
    """Seconds and MiB."""
    command = f"'{COMMAND}' {row.command.format(file=file, name=uuid4().hex)}"
    variables = os.environ | {"CORYMB_DATA_DIR": str(file.parent)}
    done = subprocess.run(
        [sys.executable, "-c", METER, command], env=variables, capture_output=True
    )
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return [float(figure) for figure in done.stdout.split()]


def over_http(row: Row, url: str, documents: Documents, file: Path) -> float:
    body = row.body(documents, file)
    data = body if isinstance(body, bytes) else json.dumps(body).encode()

    def send() -> None:
        name = uuid4().hex
        for number, path in enumerate(row.http):
            request = urllib.request.Request(url + path.format(name=name), None if number else data)
            with DIRECT.open(request) as response:
                response.read()

    return timed(send)


def measure(name: str, data: Path, folder: Path, url: str) -> list[str]:
    row, inputs = ROWS[name], []
    sizes = OTHER_SIZES.get(name, USUAL_SIZES)
    for size in sizes:
        documents, file = pool(data, row.input)[:size], folder / f"{row.input}{size}.{row.suffix}"
        if not file.exists():
            save(documents, file)
            Path(f"{file}.read").write_text("".join(json.dumps(d) + "\n" for d in documents[:20]))
        inputs.append((documents, file))
    # A process of its own, so that no row finds its words remembered from another.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        python = process.submit(in_python, name, inputs).result()
    command, memory = zip(*(by_command(row, file) for _, file in inputs), strict=True)
    over_http(row, url, *inputs[0])  # loads the code
    http = [over_http(row, url, *one) for one in inputs]
    milliseconds = [[1000 * time for time in times] for times in (python[:3], command, http)]
    cells = [" / ".join(map(shown, figures)) for figures in (sizes, *milliseconds, memory)]
    peer = f"{python[3] / python[2]:.1f}x" if row.peer else ""
    return [name, *cells, f"{python[2] / python[1]:.0f}x", peer]


def shown(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 9.95 or isinstance(figure, int) else f"{figure:.1f}"


if __name__ == "__main__":
    line = parser(__doc__)
    line.add_argument("rows", nargs="*", default=[""], help=f"parts of: {'; '.join(ROWS)}")
    arguments = line.parse_args()
    warm()
    print("| Task | Documents | Python, ms | Command, ms | HTTP, ms | Peak MiB | Growth | Peer |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch, server(cache_seconds=0, workers=1) as address:
        for title in ROWS:
            if any(part.lower() in title.lower() for part in arguments.rows):
                cells = measure(title, arguments.data, Path(scratch), address)
                print(f"| {' | '.join(cells)} |", flush=True)

"""Harder news streams, made from the labelled sets: undated, cut, thinned, mixed, copied."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from common import Record, read
from corymb.readers.parsing import as_document
from corymb.tasks.stories.articles import DAY, TERM, Article, read_articles
from corymb.tasks.stories.grouping import LIVE_ARTICLES, group
from corymb.tasks.stories.identity import NO_STORY, succeed

NOW = 2e9
SETS = "allsides_2021 allsides_thin basil ecbplus googlenews_t kagi_en tweet89".split()
WORDS_OF_TEXT = {"full": None, "lead": 30, "title": 0}
_NEWSGROUPS = {
    "threads": ("talk.politics.misc", "sci.space", "rec.sport.hockey", "sci.med"),
    "more threads": ("rec.autos", "sci.crypt", "comp.graphics"),
}

Random = np.random.Generator


class Item(NamedTuple):
    article: Article
    label: str


Stream = list[Item]


@cache
def load(data: Path, name: str, cut: str = "full") -> Stream:
    """A news set, `chatter` (unrelated titles), `threads` or `more threads` (Usenet posts by
    subject), or a corpus of articles, each dealt out by sentences into up to five parts."""
    if name in _NEWSGROUPS:
        records = [
            {"text": post["text"], "label": re.sub("^(re: *)+", "", post["title"].lower().strip())}
            for post in read(data / "topics/20ng.jsonl.gz")
            if post["label"] in _NEWSGROUPS[name] and "title" in post
        ]
    elif name in ("de_10kgnad", "bbc"):
        records = list(_parts(read(data / f"topics/{name}.jsonl.gz")[:400]))
    elif name == "chatter":
        posts = read(data / "scale/reddit_titles.jsonl.gz")[:9000]
        records = [post | {"label": post["id"]} for post in posts if len(post["text"]) > 40]
    else:
        records = read(data / f"news/{name}.jsonl.gz")
    documents = [as_document(record, 0) for record in records]
    if (words := WORDS_OF_TEXT[cut]) is not None and any(one.title for one in documents):
        documents = [one._replace(text=" ".join(one.text.split()[:words])) for one in documents]
    articles = read_articles(documents, [NOW] * len(documents))
    return [Item(a, f"{name} {r['label']}") for a, r in zip(articles, records, strict=True)]


def replay(stream: Stream, batch: int = 50) -> tuple[list[int], list[int]]:
    """Each article's story just after its batch, and at the end."""
    articles = [item.article for item in stream]
    packed = [article.pack() for article in articles]
    on_arrival: list[int] = []
    stories: list[int] = []
    last_id = 0
    for start in range(0, len(articles), batch):
        oldest, new = max(0, start - LIVE_ARTICLES), articles[start : start + batch]
        groups = group(packed[oldest:start], stories[oldest:], new)
        before = stories[oldest:] + [NO_STORY] * len(new)
        stories[oldest:], _, last_id = succeed(before, groups, last_id)
        on_arrival += stories[start:]
    return on_arrival, stories


def shuffled(stream: Stream, random: Random) -> Stream:
    return [stream[at] for at in random.permutation(len(stream))]


def undated(stream: Stream) -> Stream:
    return [Item(article._replace(date=None), label) for article, label in stream]


def dated(stream: Stream, random: Random, days: float, life: float) -> Stream:
    """Stories with no date start at random over `days`. Each then runs for about `life` days."""
    timed = []
    for members in _stories(stream):
        start, pace = NOW - random.uniform(300, 300 + days) * DAY, life * random.lognormal(0, 0.7)
        for article, label in map(stream.__getitem__, members):
            date = (article.date or start) + random.exponential(pace) * DAY
            timed.append(Item(article._replace(date=date), label))
    return sorted(timed, key=lambda item: item.article.date)


def thinned(stream: Stream, random: Random, sizes: str) -> Stream:
    draw = {
        "mostly small": lambda: min(100, 1 + int(random.pareto(0.8))),
        "1 to 100": lambda: int(100 ** random.random()),
        "alone or whole": lambda: 1 if random.random() < 0.7 else 100,
    }[sizes]
    kept = [at for members in _stories(stream) for at in random.permutation(members)[: draw()]]
    return [stream[at] for at in sorted(kept)]


def sampled(stream: Stream, random: Random, size: int) -> Stream:
    """Whole stories, with about `size` articles in all."""
    stories = list(_stories(stream))
    kept: list[int] = []
    for at in random.permutation(len(stories)):
        if len(kept) < size:
            kept += stories[at]
    return [stream[at] for at in sorted(kept)]


def foreign(stream: Stream, random: Random) -> Stream:
    """As a language with no word vectors and a weak stemmer would read: words have two forms."""
    items = []
    for article, label in stream:
        terms = np.frombuffer(article.terms, TERM).copy()
        terms["key"] += (terms["key"] % 5 < 2) & (random.random(len(terms)) < 1 / 3)
        items.append(Item(article._replace(terms=terms.tobytes(), meaning=b""), label))
    return items


def without_vectors(stream: Stream) -> Stream:
    return [Item(article._replace(meaning=b""), label) for article, label in stream]


def reprinted(stream: Stream, random: Random) -> Stream:
    """A fifth of the articles come again, several times and cut a little, as wire copy does."""
    items = list(stream)
    for article, label in stream:
        terms = np.frombuffer(article.terms, TERM)
        for _ in range(random.geometric(0.35) * (random.random() < 0.2)):
            kept = terms[random.random(len(terms)) < random.uniform(0.7, 1.1)]
            items.append(Item(article._replace(terms=kept.tobytes()), label))
    return sorted(shuffled(items, random), key=lambda item: item.article.date or 0)


def unpaired(stream: Stream) -> Stream:
    """ECB+ sets each event beside a look-alike. This keeps one of each pair."""
    return [item for item in stream if item.label.endswith("-ecbplus")]


def paired(stream: Stream) -> Stream:
    """ECB+ with each pair of events as one story, which then has two strands."""
    return [Item(article, label.rpartition("-")[0]) for article, label in stream]


def _parts(articles: list[Record]) -> Iterator[Record]:
    for number, article in enumerate(articles):
        sentences = [one for one in re.split(r"(?<=\w{3}[.!?]) ", article["text"]) if len(one) > 40]
        count = min(len(sentences) // 4, 1 + number % 5)
        for first in range(count):
            yield {"text": " ".join(sentences[first::count][:8]), "label": number}


def _stories(stream: Sequence[Item]) -> Iterator[list[int]]:
    members: dict[str, list[int]] = {}
    for at, item in enumerate(stream):
        members.setdefault(item.label, []).append(at)
    return iter(members.values())

"""Sends a year of headlines to one collection over HTTP, and asks for stories after each batch.

uv run python benchmarks/story_growth.py --data DATA [--undated] [--postgres]

It prints headlines a second, grouping included, and what a batch costs in time and in the server's
memory with 20,000 stored and at the end. The headlines are mostly unrelated, which makes the most
stories; a fifth of them repeat an earlier one with a word left out.
"""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import islice
from statistics import median

from common import Record, call, full_text, parser, read
from load import memory_mib
from servers import Corymb, Postgres


def headlines(titles: list[str], dated: bool) -> Iterator[Record]:
    chance, start = random.Random(0), datetime(2024, 1, 1, tzinfo=UTC)
    for number, title in enumerate(titles):
        if number > 300 and chance.random() < 0.2:
            words = titles[number - chance.randrange(1, 300)].split()
            words.pop(chance.randrange(len(words)))
            title = " ".join(words)
        date = start + timedelta(days=365 * number / len(titles))
        record = {"id": number, "title": title, "source": f"Source {chance.randrange(50)}"}
        yield record | {"date": date.isoformat()} if dated else record


def main() -> None:
    line = parser(__doc__)
    line.add_argument("--size", type=int, default=200_000)
    line.add_argument("--batch", type=int, default=1000)
    line.add_argument("--undated", action="store_true")
    line.add_argument("--postgres", action="store_true")
    asked = line.parse_args()
    titles = [full_text(one) for one in read(asked.data / "scale/reddit_titles.jsonl.gz")]
    supply = islice(headlines(titles, not asked.undated), asked.size)
    seconds, stored = [], 0
    with ExitStack() as stack:
        settings = {"database_url": stack.enter_context(Postgres()).url} if asked.postgres else {}
        service = stack.enter_context(Corymb(**settings))
        news = f"{service.url}/v1/collections/news"
        while batch := list(islice(supply, asked.batch)):
            began = time.perf_counter()
            stored = call(f"{news}/documents", {"documents": batch})["size"]
            call(f"{news}/stories")
            seconds.append(time.perf_counter() - began)
            if stored in (20_000, asked.size):
                print(
                    f"at {stored:7,}: a batch takes {1000 * median(seconds[-7:]):.0f} ms; "
                    f"the server holds {memory_mib(service):.0f} MiB",
                    flush=True,
                )
    print(f"{stored / sum(seconds):,.0f} headlines a second")


if __name__ == "__main__":
    main()

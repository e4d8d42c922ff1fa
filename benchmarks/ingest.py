"""Sends 220,000 headlines to one collection over HTTP, 1,000 at a time, on each database.

It prints headlines a second, and a batch's median time at 20,000 stored and at 200,000. Ids are
URLs in no order, the worst case for an index. Nothing asks for stories.
"""

import time
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import cycle
from statistics import median

from common import Record, call, full_text, parser, read, server
from servers import Postgres, program

BATCH, BATCHES = 1000, 220


def article(number: int, title: str) -> Record:
    date = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=365 * number / (BATCH * BATCHES))
    url = f"https://news.example/{sha256(str(number).encode()).hexdigest()[:24]}"
    return {"url": url, "title": title, "source": f"Source {number % 50}", "date": date.isoformat()}


def measure(name: str, titles: list[str], **settings: str) -> None:
    supply, seconds = cycle(titles), []
    with server(**settings) as url:
        for start in range(0, BATCH * BATCHES, BATCH):
            batch = [article(number, next(supply)) for number in range(start, start + BATCH)]
            began = time.perf_counter()
            answer = call(f"{url}/v1/collections/news/documents", {"documents": batch})
            seconds.append(time.perf_counter() - began)
    assert answer["size"] == BATCH * BATCHES
    small, large = median(seconds[10:30]), median(seconds[190:210])
    print(
        f"{name:10} {answer['size'] / sum(seconds):7,.0f} a second; a batch takes "
        f"{1000 * small:.0f} ms at 20,000 and {1000 * large:.0f} ms at 200,000: "
        f"{large / small:.2f}x"
    )


def main() -> None:
    path = parser(__doc__).parse_args().data / "scale" / "reddit_titles.jsonl.gz"
    titles = [full_text(document) for document in read(path)]
    measure("SQLite", titles)
    if program("initdb"):
        with Postgres() as postgres:
            measure("PostgreSQL", titles, database_url=postgres.url)


if __name__ == "__main__":
    main()

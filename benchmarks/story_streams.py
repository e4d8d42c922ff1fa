"""B-cubed F1 of stories on the news sets and on harder streams made from them, in process.

uv run python benchmarks/story_streams.py --data DATA

Articles come 50 at a time. `once` is the F1 when they come 1,000 at a time, as they do when stories
are asked for only at the end. `kept` is the share of articles that end with their first story id.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import streams as s
from common import bcubed, parser
from corymb.tasks.stories.grouping import Judge

Case = tuple[str, str, s.Stream]  # a name, the family that it comes from, and the stream


def as_given(data: Path) -> Iterator[Case]:
    return ((name, family, s.load(data, name)) for name, family in s.FAMILIES.items())


def harder(data: Path) -> Iterator[Case]:
    random, load = np.random.default_rng(1_000_000), partial(s.load, data)
    thinned, foreign = partial(s.thinned, random=random), partial(s.foreign, random=random)

    def jumbled(stream: s.Stream) -> s.Stream:
        return s.shuffled(s.undated(stream), random)

    allsides, ecb, google = load("allsides_2021"), load("ecbplus"), load("googlenews_t")
    kagi, tweets = load("kagi_en"), load("tweet89")
    yield "undated, in order", "allsides", s.undated(allsides)
    yield "undated, shuffled", "allsides", jumbled(allsides)
    yield "titles", "allsides", load("allsides_2021", "title")
    yield "dates spread out", "allsides", s.dated(allsides, random, 0, 1)
    yield "undated, shuffled", "basil", jumbled(load("basil"))
    yield "titles, undated, shuffled", "basil", jumbled(load("basil", "title"))
    yield "titles", "ecbplus", load("ecbplus", "title")
    yield "mostly small stories", "ecbplus", thinned(ecb, sizes="mostly small")
    yield "no look-alikes, reprinted", "ecbplus", s.reprinted(s.unpaired(ecb), random)
    yield "sizes 1 to 100", "googlenews", thinned(google, sizes="1 to 100")
    yield "foreign, most alone", "googlenews", foreign(thinned(google, sizes="alone or whole"))
    yield "no vectors", "kagi", s.without_vectors(kagi)
    yield "foreign, undated, shuffled", "kagi", foreign(jumbled(kagi))
    yield "mostly small stories", "kagi", thinned(kagi, sizes="mostly small")
    yield "foreign, sizes 1 to 100", "tweets", foreign(thinned(tweets, sizes="1 to 100"))
    yield "dated over 16 days", "tweets", s.dated(tweets, random, 16, 2)
    yield "mixed with basil and tweets", "kagi", jumbled(kagi + load("basil") + tweets[:800])
    yield "among 5,000 other titles", "kagi", jumbled(kagi + load("chatter")[-5000:])


def report(
    cases: Iterator[Case], judge_for: Callable[[str], Judge | None], *, once: bool = False
) -> None:
    rows = []
    for name, family, stream in cases:
        gold = [item.label for item in stream]
        on_arrival, at_end = s.replay(stream, 50, judge_for(family))
        precision, recall, f1 = bcubed(gold, at_end)
        row = {"f1": f1, "precision": precision, "recall": recall}
        row["kept"] = float(np.mean(np.equal(on_arrival, at_end)))
        if once:
            row["once"] = bcubed(gold, s.replay(stream, 1000, judge_for(family))[1])[2]
        rows.append(row)
        _print(family, name, row)
    _print("mean", "", {key: float(np.mean([row[key] for row in rows])) for key in rows[0]})


def _print(family: str, name: str, row: dict[str, float]) -> None:
    print(f"{family:11}{name:29}", *(f"{key} {value:.3f} " for key, value in row.items()))


if __name__ == "__main__":
    folder = parser(__doc__).parse_args().data
    for kind in (as_given, harder):
        report(kind(folder), lambda _: None, once=True)

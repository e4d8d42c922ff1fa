"""B-cubed F1 of stories on the news sets and on harder streams made from them, in process.

uv run python benchmarks/story_streams.py --data DATA

Articles come 50 at a time. `once` is the F1 when they come in whole steps, as they do when stories
are asked for only at the end. `kept` is the share of articles that end with their first story id.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import streams as s
from common import bcubed, parser
from corymb_service.store.stories.steps import STEP

Case = tuple[str, str, s.Stream]  # a name, the set that it comes from, and the stream


def as_given(data: Path) -> Iterator[Case]:
    return (("as given", name, s.load(data, name)) for name in s.SETS)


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


def further(data: Path) -> Iterator[Case]:
    """These have only served to turn changes down."""
    random, load = np.random.default_rng(7), partial(s.load, data)

    def jumbled(stream: s.Stream) -> s.Stream:
        return s.shuffled(s.undated(stream), random)

    ecb, google, kagi = load("ecbplus"), load("googlenews_t"), load("kagi_en")
    thin, leads = load("allsides_thin"), load("allsides_2021", "lead")
    yield "German, cut into parts", "10kgnad", jumbled(load("de_10kgnad"))
    yield "Usenet threads", "20ng", s.sampled(jumbled(load("threads")), random, 1500)
    yield "leads, foreign", "allsides", s.foreign(leads, random)
    yield "thin, undated, shuffled", "allsides", jumbled(thin)
    yield "thin, titles, foreign", "allsides", s.foreign(load("allsides_thin", "title"), random)
    yield "leads, undated, shuffled", "basil", jumbled(load("basil", "lead"))
    yield "look-alikes as one story", "ecbplus", s.paired(ecb)
    yield (
        "leads, dated, foreign",
        "ecbplus",
        s.foreign(s.dated(load("ecbplus", "lead"), random, 60, 2), random),
    )
    yield "dated, reprinted", "googlenews", s.reprinted(s.dated(google, random, 3, 0.3), random)
    yield "mixed with ecbplus", "googlenews", jumbled(s.thinned(google, random, "1 to 100") + ecb)
    yield "reprinted", "kagi", s.reprinted(kagi, random)
    yield "among 5,000 other titles", "kagi", jumbled(kagi + load("chatter")[-5000:])

    random, tweets = np.random.default_rng(99), load("tweet89")
    yield "cut into parts", "bbc", jumbled(load("bbc"))
    yield "other Usenet threads", "20ng", s.sampled(jumbled(load("more threads")), random, 1500)
    yield "thin, titles, undated", "allsides", jumbled(load("allsides_thin", "title"))
    yield "thin, leads, undated", "allsides", jumbled(load("allsides_thin", "lead"))
    yield "foreign, undated, shuffled", "basil", s.foreign(jumbled(load("basil")), random)
    yield "among 2,000 other titles", "tweets", jumbled(tweets[:1000] + load("chatter")[:2000])
    yield "mostly small stories", "tweets", s.thinned(tweets, random, "mostly small")
    yield "foreign", "ecbplus", s.foreign(ecb, random)
    yield "most alone", "kagi", s.thinned(kagi, random, "alone or whole")
    mixed = load("basil", "title") + s.thinned(google, random, "1 to 100")
    yield "mixed with basil's titles", "googlenews", jumbled(mixed)


def report(cases: Iterator[Case]) -> None:
    rows = []
    for name, origin, stream in cases:
        gold = [item.label for item in stream]
        on_arrival, at_end = s.replay(stream)
        precision, recall, f1 = bcubed(gold, at_end)
        kept = float(np.mean(np.equal(on_arrival, at_end)))
        once = bcubed(gold, s.replay(stream, STEP)[1])[2]
        rows.append(
            {"f1": f1, "precision": precision, "recall": recall, "kept": kept, "once": once}
        )
        _print(origin, name, rows[-1])
    _print("mean", "", {key: float(np.mean([row[key] for row in rows])) for key in rows[0]})


def _print(origin: str, name: str, row: dict[str, float]) -> None:
    print(
        f"{origin:14}{name:29}", *(f"{key} {value:.3f} " for key, value in row.items()), flush=True
    )


if __name__ == "__main__":
    folder = parser(__doc__).parse_args().data
    for kind in (as_given, harder, further):
        report(kind(folder))

"""Stories in a stored collection, on both databases."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest

from corymb import InputError
from corymb.tasks.stories import cards as card_maker
from corymb_service import Collection, NotFoundError
from corymb_service.store.stories import steps
from corymb_service.store.stories.schema import articles, stories

QUAKE, RATES, COMET = ["quake0", "quake1", "quake2"], ["rates0", "rates1"], ["comet0"]
AFTERSHOCK = "Aftershock follows Chile earthquake in Valparaiso"


def members(collection, **options):
    return [story["documents"] for story in collection.stories(**options)["stories"]]


def story_with(collection, document):
    (story,) = (s for s in collection.stories(limit=1000)["stories"] if document in s["documents"])
    return story


def pages(collection, **options):
    page = collection.stories(**options)
    yield page
    while page["next"]:
        yield (page := collection.stories(**options, cursor=page["next"]))


def invented(count, seed=0):
    """Articles on stories of about five, each story with its own made-up words."""
    chance = random.Random(seed)
    topics = [
        ["".join(chance.choices("bcdfgklmnpt", k=6)) for _ in range(8)] for _ in range(count // 5)
    ]
    return [
        {"id": f"{seed}-{n}", "title": " ".join(chance.sample(chance.choice(topics), 5))}
        for n in range(count)
    ]


def test_a_story_tells_what_when_and_who(news):
    assert members(news) == [QUAKE, RATES, COMET]
    story = news.stories()["stories"][0]
    assert story["size"] == story["reports"] == 3
    assert story["sources"] == ["Paper 0", "Paper 1", "Paper 2"]
    assert story["first"] == story["last"] == "2025-03-10T10:00:00Z"
    assert story["label"] == "Chile earthquake"
    assert story["headline"] == news.get(story["representative"])["title"]
    assert story["heat"] == pytest.approx(3 * 2 ** (-2 / 24), abs=1e-3)
    assert news.story(story["id"]) == story


def test_tomorrow_a_story_has_the_same_id_and_more_sources(news, database):
    before = story_with(news, "quake0")
    news.add([{"id": "later", "title": AFTERSHOCK, "source": "Radio", "date": "2025-03-11"}])
    after = story_with(Collection("news", database), "later")
    assert (after["id"], after["documents"]) == (before["id"], [*QUAKE, "later"])
    assert after["sources"] == [*before["sources"], "Radio"]
    assert (after["first"], after["last"]) == (before["first"], "2025-03-11T00:00:00Z")


def test_the_id_of_a_merged_story_leads_to_the_survivor(news):
    one, other = "Ferry capsizes off Zanzibar", "Tanzanian divers recover passengers"
    news.add([{"id": "a", "title": one}, {"id": "b", "title": other}])
    ids = [story_with(news, name)["id"] for name in "ab"]
    links = [f"{one}: {other} {end}" for end in ("at dawn", "alive", "from wreck", "overnight")]
    news.add([{"id": n, "title": title} for n, title in enumerate(links)])
    survivor = story_with(news, "a")
    assert survivor["size"] == 6
    assert sorted([survivor["id"], *survivor["merged"]]) == sorted(ids)
    assert news.story(ids[0]) == news.story(ids[1]) == survivor

    news.delete(survivor["documents"])
    for gone in ids:
        with pytest.raises(NotFoundError, match=gone):
            news.story(gone)


def test_an_edit_updates_in_place_and_a_rewrite_moves(news, day):
    quake, comet = story_with(news, "quake0"), story_with(news, "comet0")
    news.add([day[0] | {"title": day[0]["title"] + ", officials say", "source": "Wire"}])
    edited = story_with(news, "quake0")
    assert (edited["id"], edited["documents"]) == (quake["id"], QUAKE)
    assert edited["sources"][0] == "Wire"

    news.add([day[0] | {"title": "Norway raises interest rates over inflation"}])
    news.add([day[5] | {"title": "Lighthouse keeper retires"}])
    assert members(news) == [["quake0", *RATES], QUAKE[1:], COMET]
    assert news.story(comet["id"])["headline"] == "Lighthouse keeper retires"


def test_a_deleted_article_leaves_its_story(news, day):
    lead = story_with(news, "quake0")["representative"]
    news.delete([lead, "comet0"])
    assert sorted(members(news)) == [[one for one in QUAKE if one != lead], RATES]
    news.add(day)
    assert members(news) == [QUAKE, RATES, COMET]


@pytest.mark.parametrize("during", [None, (steps, "group"), (card_maker, "cards")])
def test_the_story_tables_forget_a_deleted_article_at_once(news, store, monkeypatch, during):
    if during:  # while another worker groups it, or describes its story
        work = getattr(*during)
        monkeypatch.setattr(*during, lambda *given: news.delete("comet0") and work(*given))
    news.stories()
    news.delete("comet0")
    with store.reading("news") as view:
        terms = view.connection.scalars(view.select(articles, "packed")).all()
        cards = view.connection.scalars(view.select(stories, "card")).all()
    assert sum(map(bool, terms)) == 5
    assert [b"comet" in card for card in cards if card] == [False, False]
    assert members(news) == [QUAKE, RATES]


@pytest.mark.parametrize(
    "wrong", ["next year", "1970-01-01T00:00:00Z", 0, None, "soon", "0001-01-01"]
)
def test_a_wrong_or_missing_date_counts_as_the_arrival(news, wrong):
    now = datetime.now(UTC)
    wrong = (now + timedelta(days=365)).isoformat() if wrong == "next year" else wrong
    news.add([{"id": "odd", "title": "Library opens a map room", "date": wrong}])
    odd = story_with(news, "odd")
    assert abs(datetime.fromisoformat(odd["last"]) - now) < timedelta(minutes=5)

    # It closes no other story, and is grouped like any article.
    news.add([{"id": "later", "title": AFTERSHOCK, "date": "2025-03-10T15:00Z"}])
    news.add([{"id": "odd too", "title": "Inflation: Norway raises interest rates", "date": wrong}])
    assert story_with(news, "later")["documents"] == [*QUAKE, "later"]
    assert story_with(news, "odd too")["documents"] == [*RATES, "odd too"]

    fresh = {"title": "Volcano erupts near Naples", "date": now.isoformat()}
    news.add([fresh | {"id": name, "source": name} for name in "xyz"])
    assert members(news)[0] == ["x", "y", "z"]


def test_a_late_article_finds_its_story_in_the_archive(news, monkeypatch):
    monkeypatch.setattr(steps, "LIVE_ARTICLES", 20)
    before = story_with(news, "quake0")
    news.add([article | {"date": "2025-06-01"} for article in invented(40)])
    news.stories()
    news.add([{"id": "late", "title": AFTERSHOCK, "date": "2025-03-10T18:00Z"}])
    assert news.story(before["id"])["documents"] == [*QUAKE, "late"]


def test_a_step_reads_only_the_live_articles(news, monkeypatch):
    sizes, group = [], steps.group
    monkeypatch.setattr(steps, "LIVE_ARTICLES", 50)
    monkeypatch.setattr(steps, "STEP", 40)
    monkeypatch.setattr(steps, "group", lambda *a: sizes.append(len(a[0])) or group(*a))
    news.add(invented(300))
    listed = [one for page in pages(news) for s in page["stories"] for one in s["documents"]]
    assert sorted(listed) == sorted(record["id"] for record in news)
    assert len(sizes) == 8
    assert max(sizes) == 50


def test_filters_and_orders(news):
    assert members(news, order="time") == [COMET, RATES, QUAKE]
    assert members(news, min_size=2) == [QUAKE, RATES]
    assert members(news, min_sources=3) == [QUAKE]
    assert members(news, after="2025-03-10T11:00Z") == [RATES, COMET]
    assert members(news, before="2025-03-10T12:00+01:00") == [QUAKE]
    assert members(news, after=date(2025, 3, 11)) == []


@pytest.mark.parametrize("order", ["heat", "time"])
def test_pages_hold_each_story_once(news, order):
    news.add([*invented(50), {"id": "old", "title": "Armistice signed", "date": "1918-11-11"}])
    paged = [story for page in pages(news, limit=1, order=order) for story in page["stories"]]
    assert paged == news.stories(order=order)["stories"]
    assert paged[-1]["first"] == "1918-11-11T00:00:00Z"


def test_a_digest_repeats_nothing_and_misses_nothing(news, day):
    since = news.stories()["since"]
    news.add(day)
    assert members(news, since=since) == []

    news.add(
        [
            day[0] | {"id": "later", "title": AFTERSHOCK},
            day[5] | {"id": "new", "title": "Zoo opens"},
        ]
    )
    first = news.stories(since=since, limit=1)
    news.add([day[5] | {"id": "meanwhile", "title": "Mayor resigns"}])
    second = news.stories(since=since, limit=1, cursor=first["next"])
    told = [
        (story["documents"][-1], story["new"]) for story in first["stories"] + second["stories"]
    ]
    assert told == [("later", False), ("new", True)]
    assert second["next"] is None
    assert members(news, since=second["since"]) == [["meanwhile"]]


def test_a_cursor_serves_only_its_own_collection_and_order(news, day):
    page = news.stories(limit=1)
    with pytest.raises(InputError, match="'cursor'"):
        news.stories(order="time", cursor=page["next"])
    news.drop()
    news.add(day)
    with pytest.raises(InputError, match="'since'"):
        news.stories(since=page["since"])


def test_workers_that_catch_up_at_once_agree(news, database, monkeypatch):
    monkeypatch.setattr(steps, "STEP", 30)
    news.add(invented(150))
    workers = [Collection("news", database) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda worker: worker.stories(), workers))
    assert answers == [news.stories()] * 4
    assert sum(story["size"] for story in answers[0]["stories"]) == 156


def test_any_run_of_changes_leaves_each_article_in_one_story(news):
    chance = random.Random(1)
    for seed in range(8):
        news.add([one | {"id": chance.randrange(60)} for one in invented(25, seed % 3)])
        news.delete(chance.sample(range(60), 8))
        found = news.stories(limit=1000)["stories"]
        listed = [one for story in found for one in story["documents"]]
        assert sorted(map(str, listed)) == sorted(str(record["id"]) for record in news)
        ids = [one for story in found for one in (story["id"], *story["merged"])]
        assert len(ids) == len(set(ids))


def test_blank_and_odd_documents_are_stories_of_their_own(store):
    odd = Collection("odd", store)
    odd.add([])
    assert members(odd) == []
    odd.add([{"id": 1, "title": ""}, {"id": 2, "title": "the of and"}, {"id": 3, "text": "!!!"}])
    assert sorted(members(odd)) == [[1], [2], [3]]
    odd.add([{"id": 10**30, "title": "nul\0 \ud800 <b>bold</b>", "source": "\udfff"}])
    assert story_with(odd, 10**30)["headline"].endswith(" bold")


def test_stories_roll_up_into_topics(news):
    sport = [
        "Arsenal win football derby",
        "Football league fines Juventus",
        "Ajax sack football coach",
    ]
    health = ["Measles vaccine runs short", "Malaria vaccine passes trial", "Flu vaccine price cut"]
    news.delete(QUAKE + RATES + COMET)
    news.add([{"id": n, "title": t, "date": f"202{n}-01-01"} for n, t in enumerate(sport + health)])
    topics = news.topics(k=2)["clusters"]
    found = [sorted(news.story(one)["representative"] for one in t["documents"]) for t in topics]
    assert sorted(found) == [[0, 1, 2], [3, 4, 5]]

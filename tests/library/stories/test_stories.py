"""Grouping, identity, heat and cards, on plain state."""

import random
from collections import Counter

import numpy as np
import pytest

from corymb.documents import Document
from corymb.tasks.stories.articles import DAY, read_articles
from corymb.tasks.stories.cards import cards
from corymb.tasks.stories.grouping import group
from corymb.tasks.stories.heat import heat, tally
from corymb.tasks.stories.identity import NO_STORY, succeed

NOW = 1_750_000_000
WIRE = (
    "A freight train carrying grain derailed outside Saskatoon on Monday, blocking the main line "
    "to the coast. Nobody was hurt, the railway said, and crews expect to reopen it by Thursday."
)


def grouped(documents, batch=None):
    """The groups, as lists of positions."""
    articles, stories = read_articles(documents, [NOW] * len(documents)), []
    for start in range(0, len(articles), batch or len(articles)):
        new = articles[start : start + (batch or len(articles))]
        stories = group([one.pack() for one in articles[:start]], stories, new).tolist()
    return sorted([at for at, own in enumerate(stories) if own == story] for story in set(stories))


def titled(titles):
    return [Document(at, title) for at, title in enumerate(titles)]


PAIRS = {
    "headlines": [
        "Wildfire forces evacuation of Jasper",
        "Jasper wildfire grows as evacuation continues",
        "Toyota recalls hybrids over faulty brakes",
        "Brake fault prompts Toyota to recall hybrid cars",
    ],
    "posts": [
        "omg the #eclipse over Dallas is unreal https://t.example/a",
        "@sam watching the eclipse in dallas right now!!",
        "Beyonce just dropped a country album?? #CowboyCarter",
        "new beyonce country album on repeat",
    ],
    "German": [
        "Lokführer streiken ab Montag bei der Bahn",
        "Streik der Lokführer legt die Bahn lahm",
        "Hochwasser in Passau: Die Donau steigt weiter",
        "Passau kämpft gegen das Hochwasser der Donau",
    ],
    "Japanese": [
        "能登半島で震度7の地震、津波警報を発表",
        "能登半島地震、津波警報で住民が避難",
        "大谷翔平がドジャースで初の本塁打",
        "ドジャース大谷翔平、2試合連続の本塁打",
    ],
}


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize("kind", PAIRS)
def test_a_handful_of_articles_is_enough(kind, batch):
    assert grouped(titled(PAIRS[kind]), batch) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize(
    "titles",
    [
        ["Council approves new bridge over the river", "Scientists find new species of frog"],
        ["Police arrest three after bank robbery in Leeds", "Central bank holds interest rates"],
        ["Trump signs order on steel tariffs", "Trump visits flood victims in Texas"],
    ],
)
def test_a_chance_word_makes_no_story(titles, batch):
    assert grouped(titled(titles), batch) == [[at] for at in range(len(titles))]


@pytest.mark.parametrize("batch", [20, 1000])
def test_stories_of_every_size_are_found_side_by_side(batch):
    chance, titles = random.Random(0), []
    common = ["".join(chance.choices("bcdfgklmnpt", k=6)) for _ in range(300)]
    for story, size in enumerate([100, 40, 15, 6, 3, 3, 2, 2, *[1] * 20]):
        own = ["".join(chance.choices("bcdfgklmnpt", k=6)) for _ in range(7)]
        titles += [(chance.sample(own, 5) + chance.sample(common, 2), story) for _ in range(size)]
    chance.shuffle(titles)
    groups = grouped(titled(" ".join(words) for words, _ in titles), batch)
    found = [Counter(titles[at][1] for at in members).most_common(1)[0] for members in groups]
    assert sorted(found)[:8] == list(enumerate([100, 40, 15, 6, 3, 3, 2, 2]))
    assert len(found) >= 8 + 15  # a few that stand alone share a rare word by chance


def test_the_same_words_months_later_are_another_story():
    days = [0, 1, 90, 91]
    titles = PAIRS["headlines"][:2] * 2
    dated = [
        Document(0, t, date=NOW + (day - 99) * DAY) for t, day in zip(titles, days, strict=True)
    ]
    assert grouped(dated) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("batch", [1, 30])
@pytest.mark.parametrize("title", ["Your morning briefing", "Morning briefing for March {}"])
@pytest.mark.parametrize("source", ["The Post", ""])
def test_a_daily_column_is_not_one_endless_story(title, source, batch):
    editions = [
        Document(day, title.format(day), "What to know today.", "", source, f"2025-03-{day:02}")
        for day in range(1, 31)
    ]
    # With no source, only the third edition shows that it is a column.
    assert len(grouped(editions, batch)) >= (30 if source else 29)


def test_a_burst_of_articles_joins_the_story_that_is_there():
    first = [*PAIRS["headlines"], *(f"Mayor {name} resigns" for name in "Abe Bo Cy Di".split())]
    burst = [f"Jasper wildfire: evacuation of {n}000 people ordered" for n in range(1, 9)]
    assert grouped(titled(first + burst), 8)[0] == [0, 1, *range(8, 16)]


def test_a_flood_of_copies_is_one_story():
    assert grouped(titled(["No comment"] * 500)) == [list(range(500))]


def test_foreign_articles_among_english_ones_get_no_english_vectors():
    english = ["The storm is over and the port is open", "A vote on the budget will be held"] * 5
    titles = [*english, "Die Bahn streikt und der Verkehr steht", "Пожар в порту"]
    articles = read_articles(titled(f"{t} {n}" for n, t in enumerate(titles)), [NOW] * 12)
    assert [bool(article.meaning) for article in articles] == [True] * 10 + [False] * 2


def test_an_id_follows_most_of_its_articles():
    before = [1, 1, 1, 2, 2, 3, 4, NO_STORY, NO_STORY]
    groups = np.array([7, 7, 8, 7, 9, 5, 5, 5, 6])
    assert succeed(before, groups, last_id=4) == ([1, 1, 5, 1, 6, 3, 3, 3, 7], {2: 1, 4: 3}, 7)


def test_heat_counts_each_source_once_and_halves_daily():
    figures = tally([(NOW, 1), (NOW - 9, 1), (NOW - DAY, 2), (NOW - 2 * DAY, 0)])
    assert figures[:4] == (4, 2, NOW - 2 * DAY, NOW)
    assert heat(figures.rank, NOW) == 1.75
    assert heat(figures.rank, NOW + DAY) == 0.875


def test_reprints_are_folded_and_independent_reports_are_not():
    title = "Grain train derails outside Saskatoon"
    own_report = (
        "Farmers fear delays after a derailment near Saskatoon. Nobody was hurt, the railway "
        "said, but a grain exporter warned that ships are already waiting in Vancouver."
    )
    story = [
        Document("wire", title, WIRE, "https://www.a.example/1?utm_source=rss"),
        Document("edited", "Derailment blocks line", WIRE.replace("Nobody", "No one"), source="B"),
        Document("cut", title, WIRE[:110], source="b"),
        Document(
            "own", "Farmers fear delays after train derails", own_report, "http://a.example/2"
        ),
    ]
    card, elsewhere = cards([story, [Document("same words", title, WIRE)]])
    assert card["reprints"] == [["wire", "edited", "cut"]]
    assert (card["size"], card["reports"], card["sources"]) == (4, 2, ["a.example", "B"])
    assert elsewhere["reprints"] == []


def test_a_label_says_more_than_one_word_or_else_is_the_headline():
    titles = ["Google fined over search ads", "EU fines Google for search ads", "Google to appeal"]
    ads, *columns = cards([titled(titles), titled(["Crossword"]), titled(["Crossword"])])
    assert len(ads["label"].split()) > 1
    assert [card["label"] for card in columns] == ["Crossword"] * 2

import pytest

import corymb


def labels(documents, **options):
    return [cluster.label for cluster in corymb.cluster(documents, **options).clusters]


def test_a_phrase_shows_once_in_a_real_spelling():
    texts = [
        "Cheap solar panels",
        "Roof solar panels",
        "A solar panel subsidy",
        "Solar panel subsidy cut",
    ]
    (cluster,) = corymb.cluster(texts, k=1).clusters
    assert cluster.label.lower() in ("solar panels", "solar panel")
    assert cluster.other_terms == ["subsidy"]


def test_a_phrase_is_words_that_stood_together():
    texts = [f"Restart the modem. Router lights then {verb}." for verb in ("blink", "dim", "glow")]
    fields = [{"title": f"{word} modem", "text": f"router {word}s"} for word in ("old", "new")]
    for documents in (texts, fields):
        assert "modem router" not in labels(documents, k=1)[0].lower()


@pytest.mark.parametrize(
    "name", ["Mac OS X", "Bank of America", "Barnes & Noble", "U.S. Army", "Coca-Cola"]
)
def test_names_keep_their_form(name):
    assert labels([f"{name}: {word}" for word in ("history", "jobs", "logo")], k=1) == [name]


def test_the_query_completes_a_label_but_is_never_one():
    texts = [f"Jacksonville Jaguars {word}" for word in ("win", "lose", "draft")]
    texts += [f"The jaguar, a big cat, {word}" for word in ("swims", "hunts", "roars")]
    assert sorted(labels(texts, query="jaguar")) == ["Jacksonville Jaguars", "big cat"]


def test_a_qualifier_names_a_sense():
    titles = [
        "Queen (band)",
        "Queen: music, music videos by the band",
        "Queen music",
        "Queen, music",
    ]
    documents = [{"title": title, "text": f"n{n}"} for n, title in enumerate(titles)]
    documents += [{"title": "Chess openings"}]
    assert "band" in labels(documents, query="queen", k=2)


def test_labels_differ_beyond_case_and_plurals():
    texts = [f"Interest rates, Interest rates: {word}" for word in ("mortgage up", "mortgage fix")]
    texts += [f"interest rate, interest rate: {word}" for word in ("savings lag", "savings gain")]
    first, second = (label.lower().rstrip("s") for label in labels(texts, k=2, vectors="tfidf"))
    assert first != second


def test_a_child_says_more_than_its_parent():
    for parent in corymb.cluster(corymb.example(), depth=2).clusters:
        said = {word.rstrip("s") for word in f"jaguar {parent.label.lower()}".split()}
        assert parent.children
        assert all({w.rstrip("s") for w in c.label.lower().split()} - said for c in parent.children)


@pytest.mark.parametrize("number", ["2024", "Three"])
def test_a_number_is_no_label(number):
    texts = [f"{number}: {words}" for words in ("apples", "pears", "apples, figs")]
    assert labels(texts, k=1) == ["apples"]


def test_half_a_compound_is_no_label():
    (label,) = labels(["Long-term care", "Long-range radar", "Long-haul radar"], k=1)
    assert label != "Long"


def test_a_site_is_no_label():
    documents = [
        {"title": f"Vidtube: {title}", "url": f"https://www.vidtube.example/{n}"}
        for n, title in enumerate(["otters swim", "otters eat", "seals"])
    ]
    assert labels(documents, k=1)[0].startswith("otters")


def test_banned_labels():
    texts = ["Solar panels: roof", "Solar panels: roof, cost", "Solar panels: grid"]
    assert labels(texts, k=1) == ["Solar panels"]
    assert labels(texts, k=1, banned_labels=["solar panel"]) != ["Solar panels"]


def test_japanese_labels_are_whole_words():
    texts = ["東北で地震が発生", "地震による津波の心配なし", "強い地震で停電", "九州で地震を観測"]
    texts += [
        "プロ野球が開幕",
        "高校野球で逆転勝ち",
        "野球の日本代表を発表",
        "野球の試合は雨で中止",
    ]
    result = corymb.cluster(texts)
    assert {c.label: c.documents for c in result.clusters} == {
        "地震": [0, 1, 2, 3],
        "野球": [4, 5, 6, 7],
    }


def test_mixed_languages_do_not_group_by_function_words():
    texts = [f"The {name} is in the news and on the air" for name in ("Tesla", "Mozart")]
    texts += [f"Der {name} ist nicht mit uns und von dem Haus" for name in ("Tesla", "Mozart")]
    texts = [
        text.replace("news", f"a{n}").replace("air", f"b{n}").replace("Haus", f"c{n}")
        for n, text in enumerate(texts)
    ]
    result = corymb.cluster(texts, k=2)
    assert {c.label: c.documents for c in result.clusters} == {"Tesla": [0, 2], "Mozart": [1, 3]}


def test_a_large_group_is_not_named_after_its_tightest_corner():
    thread = [f"Parking ticket saga, part n{number}. Cars" for number in range(220)]
    others = [f"Cars, q{number}, r{number}" for number in range(1800)]
    assert labels(thread + others, k=1, method="bisecting", language="en") == ["Cars"]

import random

import pytest

import corymb

SUBJECTS = [
    ("ballot polls seats referendum", "voters counted parliament majority elected campaign"),
    ("striker keeper winger defender", "scored match stadium league injured transfer"),
    ("oven skillet saucepan wok", "butter onions simmer garlic recipe salt"),
]


@pytest.fixture(scope="module")
def texts():
    chance, texts = random.Random(0), []
    for _ in range(120):
        for alike, around in SUBJECTS:
            first, second, third = chance.sample(around.split(), 3)
            texts.append(f"{first} and {chance.choice(alike.split())} of {second} or {third}")
        seat, fabric = chance.choice(["sofa", "couch"]), chance.choice(["velvet", "leather"])
        place = chance.choice(["Hong Kong", "the lounge", "the showroom", "the attic"])
        texts.append(f"{fabric} on the {seat} in {place}, {chance.choice(['cheap', 'worn'])}")
    return texts


@pytest.fixture(scope="module")
def words(texts):
    return corymb.word_clusters(texts)


def test_words_in_the_same_contexts_share_a_cluster(words):
    (cluster,) = (one for one in words.clusters if "ballot" in one.words)
    assert {"polls", "referendum"} <= set(cluster.words) <= set(" ".join(SUBJECTS[0]).split())
    listed = [word for one in words.clusters for word in one.words] + words.unclustered
    assert len(listed) == len(set(listed))
    assert "Hong Kong" in listed


def test_a_word_is_found_in_any_form(words):
    found = words.lookup("Ballots", limit=3)
    assert found["word"] == "ballot"
    assert {one["word"] for one in found["neighbours"]} <= {
        "polls",
        "seats",
        "referendum",
        "voters",
    }
    assert "ballot" in found["clusters"][0]["words"]
    assert words.lookup("hong kong")["word"] == "Hong Kong"
    assert words.lookup("zorp") == {"word": "zorp", "neighbours": [], "clusters": []}


def test_a_word_with_two_uses_has_two_clusters(texts):
    both = [text.replace("seats", "bench").replace("keeper", "bench") for text in texts]
    clusters = corymb.word_clusters(both, language="de", stop_words=["and", "of", "or"], k=8)
    near = {word for one in clusters.lookup("bench")["clusters"] for word in one["words"]}
    assert near & {"ballot", "polls"}
    assert near & {"striker", "winger"}


def test_synonyms_are_the_tight_groups(words):
    comment, *lines = words.synonyms().splitlines()
    groups = [set(line.split(", ")) for line in lines]
    assert comment.startswith("#")
    assert {"sofa", "couch"} in groups
    assert not any({"hong", "kong"} & group for group in groups)
    assert words.synonyms(similarity=1) == f"{comment}\n"


@pytest.mark.parametrize("method", ["auto", "bisecting", "kmeans", "group-average", "mixture"])
def test_any_method_and_any_order(texts, method):
    forwards, backwards = (
        corymb.word_clusters(t, method=method, k=4) for t in (texts, texts[::-1])
    )
    assert len(forwards.clusters) == 4
    assert forwards.to_dict() == backwards.to_dict()


@pytest.mark.parametrize(
    "few", [[], [""], ["oak"], ["oak", "oak elm"], ["oak, 1", "oak 2", "elm 3", "elm"]]
)
def test_too_little_text_gives_no_clusters(few):
    words = corymb.word_clusters(few)
    assert words.clusters == words.lookup("oak")["clusters"] == []
    assert len(words.synonyms().splitlines()) == 1

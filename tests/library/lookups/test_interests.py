from collections import Counter

import pytest

import corymb

SUBJECTS = {
    "sea": "harbour ferry sailors tide anchor voyage",
    "food": "oven recipe butter garlic simmer onions",
    "space": "rocket orbit astronaut launch satellite moon",
    "money": "bank loan interest mortgage savings debt",
}


def articles(subject):
    words = SUBJECTS[subject].split()
    texts = [f"{a}, {b}, {c}" for a in words for b in words for c in words if a < b < c]
    return [{"id": f"{subject}-{number}", "text": text} for number, text in enumerate(texts)]


OFFERED = [article for subject in SUBJECTS for article in articles(subject)]
READ = articles("sea")[:10] + articles("food")[:6] + articles("space")[:4]


def subjects(ids):
    return Counter(own_id.split("-")[0] for own_id in ids)


def test_each_interest_gets_its_weight_and_its_share_of_unread_suggestions():
    found = corymb.interests(READ, OFFERED)
    assert [interest.weight for interest in found.interests] == [0.5, 0.3, 0.2]
    for interest, subject in zip(found.interests, SUBJECTS, strict=False):
        assert interest.label in SUBJECTS[subject]
        assert subjects(one.id for one in interest.suggestions) == {subject: 10}
    suggested = [one.id for one in found.suggestions]
    assert subjects(suggested) == {"sea": 5, "food": 3, "space": 2}
    assert not {one.id for i in found.interests for one in i.suggestions} & {r["id"] for r in READ}
    assert corymb.interests(READ[::-1], OFFERED[::-1]).suggestions == found.suggestions


def test_one_subject_is_one_interest():
    assert len(corymb.interests(articles("sea")[::3], OFFERED).interests) == 1


def test_limits():
    found = corymb.interests(READ, OFFERED, interests=2, limit=3)
    assert [len(interest.suggestions) for interest in found.interests] == [3, 3]
    assert len(found.suggestions) == 3
    with pytest.raises(corymb.LimitError, match="'read' has 1001"):
        corymb.interests(["a"] * 1001)


@pytest.mark.parametrize(
    ("read", "count"),
    [([], 0), (["", "the"], 0), (["zorp"], 1), (["zorp"] * 3, 1), (["zorp", "oven"], 2)],
)
@pytest.mark.parametrize("offered", [[], OFFERED])
def test_very_little_reading(read, count, offered):
    assert len(corymb.interests(read, offered).interests) == count

import math
import random
from collections import Counter

import numpy as np
import pytest

import corymb
from corymb.documents import Document
from corymb.options.lookups import ExpansionOptions, InterestOptions
from corymb.tasks.expansion import expand_in
from corymb.tasks.expansion.query import Query
from corymb.tasks.interests import interests_in
from corymb.text.lexicon import Lexicon
from corymb.vectors.index import LENGTH_DAMPING, SATURATION, Index

WORDS = "oak elm ash fir yew box bay fig gum palm pine teak".split()


def write(index, stored, changes):
    stored.update(changes)
    while changes:
        changes = {number: stored[number] for number in index.update(changes)}


def test_scores_are_bm25_through_any_writes():
    chance, index, stored = random.Random(0), Index(Lexicon("en")), {}
    write(index, stored, {n: Document(n, "", "oak fir fir teak") for n in range(200)})
    for _ in range(40):
        texts = {chance.randrange(230): chance.choices(WORDS, k=chance.randrange(9)) for _ in "abc"}
        write(
            index,
            stored,
            {n: Document(n, "", " ".join(t)) if t else None for n, t in texts.items()},
        )
        live = {n: Counter(one.text.split()) for n, one in stored.items() if one}
        mean = np.mean([counts.total() for counts in live.values()])
        terms = Query("oak fir", index).terms
        scores = index.search(terms, np.array([1.0, 2.0]))

        assert index.frequency.values[terms[0]] == sum("oak" in counts for counts in live.values())
        assert np.count_nonzero(scores) == sum(bool(c["oak"] + c["fir"]) for c in live.values())
        for number, counts in live.items():
            damping = SATURATION * (1 - LENGTH_DAMPING + LENGTH_DAMPING * counts.total() / mean)
            oak, fir = (counts[word] / (counts[word] + damping) for word in ("oak", "fir"))
            assert math.isclose(scores[index.slot_of[number]], oak + 2 * fir, rel_tol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_answers_do_not_depend_on_the_history_of_writes(seed):
    chance = random.Random(seed)
    drafts = [
        (one.title + chance.choice(["", f" - Zoo{chance.randrange(9)} Post"]), one.text)
        for one in corymb.example().documents()
    ] + [("Der Jaguar", "die Katze und der Wald, das ist ein Tier"), ("", ""), ("die cast", "")]
    index, stored = Index(Lexicon("en")), {}
    for _ in range(40):
        numbers = chance.sample(range(70), chance.randrange(1, 9))
        fresh = {n: Document(n, *chance.choice(drafts)) for n in numbers}
        write(
            index, stored, {n: one if chance.random() < 0.8 else None for n, one in fresh.items()}
        )
        expand_in(index, "jaguar", ExpansionOptions())
    at_once = Index(Lexicon("en"))
    at_once.update(stored)

    assert len(index.ids) > len(at_once.ids)
    for query in "jaguar", "big cat habitat", "zoo1 post", "die cast engine":
        assert expand_in(index, query, ExpansionOptions()) == expand_in(
            at_once, query, ExpansionOptions()
        )
    read = [Document(n, *draft) for n, draft in enumerate(drafts[:8])]
    first, second = (interests_in(one, read, InterestOptions(), []) for one in (index, at_once))
    assert first.suggestions
    assert first == second


def test_an_ending_is_a_site_name_only_while_enough_titles_have_it():
    index, stored = Index(Lexicon("en")), {}
    for number, tree in enumerate(["Oak", "Elm", "Ash"]):
        write(index, stored, {number: Document(number, f"{tree} falls - Gazette")})
        assert Query("gazette", index).unknown == (["gazette"] if number == 2 else [])
    write(index, stored, {0: Document(0, "Elm falls - Gazette")})
    assert Query("gazette", index).unknown == []


def test_the_best_slots_leave_out_copies_however_many():
    index = Index.of(
        [Document(n, "", "oak" if n < 50 else f"oak {WORDS[n - 49]}") for n in range(54)]
    )
    best = index.best(index.search(Query("oak", index).terms, np.ones(1)), 4)
    assert best[0] == 0
    assert len(set(best[1:]) & {50, 51, 52, 53}) == 3


def test_queries_teach_the_index_nothing():
    index = Index(Lexicon("en"))
    index.update({0: Document(0, "", "oak elm")})
    before = index.nbytes
    expand_in(index, "oak and many unheard words", ExpansionOptions())
    assert index.nbytes == before

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corymb
from corymb.tasks.expansion.rendering import elasticsearch, lucene
from corymb.tasks.expansion.terms import Term

HISTORY = [
    "Thomas Edison, the inventor, filed a patent for the light bulb",
    "Edison invented the light bulb and won a patent in 1880",
    "The inventor Joseph Swan made an early light bulb with a carbon filament",
    "A patent dispute between Swan and Edison over the carbon filament",
    "The Wright brothers flew the first aeroplane",
    "Bread needs flour, water and yeast",
    "Sourdough bread rises on wild yeast",
]


def words(expansion):
    return {term for term, _ in expansion.terms}


def test_a_question_gains_the_words_of_its_answers():
    found = words(corymb.expand(HISTORY, query="who invented the light bulb"))
    assert found >= {"invented", "light", "bulb", "inventor", "patent", "Edison", "light bulb"}
    assert not found & {"yeast", "aeroplane", "the", "1880"}


@pytest.mark.parametrize("query", ["zorp Blick", "the who", "!!!", "https://example.org/x"])
@pytest.mark.parametrize("documents", [HISTORY, [], ["", "the of"]])
def test_unknown_words_come_back_unchanged(documents, query):
    expansion = corymb.expand(documents, query=query)
    assert expansion.terms == [(word, 1 / len(query.split())) for word in query.split()]
    assert expansion.senses == []


def test_an_unknown_word_stays_beside_known_ones():
    assert words(corymb.expand(HISTORY, query="Zorp yeasts")) >= {"Zorp", "yeasts", "bread"}


@pytest.mark.parametrize("limit", [0, 1, 3])
def test_terms_limits_the_added_words(limit):
    assert len(corymb.expand(HISTORY, query="filament", terms=limit).terms) == 1 + limit


def test_an_ambiguous_query_has_a_whole_query_for_each_sense():
    senses = corymb.expand(corymb.example(), syntax="lucene").senses
    car, cat = (next(s for s in senses if word in words(s)) for word in ("dealer", "rainforest"))
    assert words(car) & words(cat) == {"jaguar"}
    assert "cat" in cat.label
    assert cat.query.startswith('("jaguar"^')
    assert cat.terms[0].weight == pytest.approx(0.5, abs=1e-5)
    assert sum(weight for _, weight in cat.terms) == pytest.approx(1)


def test_a_query_with_one_sense_has_none_listed():
    assert corymb.expand(corymb.example(), query="jaguar rainforest").senses == []
    assert corymb.expand(corymb.example(), senses=False).senses == []


def test_order_and_site_names_change_nothing():
    signed = [{"title": f"{text} - Example Times"} for text in HISTORY]
    random.Random(0).shuffle(signed)
    plain = [{"title": text} for text in HISTORY]
    assert corymb.expand(signed, query="bulb").terms == corymb.expand(plain, query="bulb").terms


def test_the_query_leads_where_all_results_match_alike():
    titles = [f"python {a} {b}" for a in ("list", "dict", "loop") for b in ("sort", "copy", "bug")]
    assert corymb.expand(titles, query="python").terms[0].weight > 0.6


@pytest.mark.parametrize(
    ("documents", "query", "wanted"),
    [
        (
            ["Die Wahl und der Kanzler", "Der Kanzler ist nach der Wahl müde", "Das Tor"],
            "Wahlen",
            "Kanzler",
        ),
        (["東京で地震、津波の恐れ", "地震による津波が到達", "野球の試合は中止"], "地震", "津波"),
    ],
)
def test_other_languages(documents, query, wanted):
    assert words(corymb.expand(documents, query=query)) >= {query, wanted}


TEXTS = st.lists(st.sampled_from(["oak", "Elm", "the", "3", ".", "a.com", "x-ray", "\ud800"]))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(TEXTS.map(" ".join), max_size=12), st.sampled_from(["oak", "elm 3 oak x-ray oak"]))
def test_any_documents_give_a_valid_query(documents, query):
    expansion = corymb.expand(documents, query=query, language="en")
    for one in expansion, *expansion.senses:
        assert sum(weight for _, weight in one.terms) == pytest.approx(1)
        assert min(weight for _, weight in one.terms) > 0
        assert len(words(one)) == len(one.terms)
        assert words(one) >= set(query.split())


def test_renderings_keep_text_as_text():
    terms = [Term("big cat", 0.5), Term('a"b\\', 0.49999), Term("${x}", 0.00001)]
    assert lucene(terms) == r'("big cat"^0.25 OR "a\"b\\"^0.49999 OR "$\{x}"^0.00001)'
    assert lucene([Term("x", 1)], ["my field:", "OR"]) == r'my\ field\::("x"^1) OR \OR:("x"^1)'
    first, second, _ = elasticsearch(terms, ["title"])["bool"]["should"]
    assert first["multi_match"] == {
        "query": "big cat",
        "type": "phrase",
        "boost": 0.25,
        "fields": ["title"],
    }
    assert second["multi_match"]["query"] == 'a"b\\'


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({}, "'query' is required"),
        ({"query": "  "}, "'query'"),
        ({"query": "a", "terms": 61}, "'terms'"),
        ({"query": "a", "search_fields": "title"}, "'syntax'"),
    ],
)
def test_bad_options(options, named):
    with pytest.raises(corymb.InputError, match=named):
        corymb.expand(HISTORY, **options)


@pytest.fixture(scope="module")
def found_by_solr(solr):
    solr.index("expansion", [{"id": n, "body_txt_en": text} for n, text in enumerate(HISTORY)])

    def found(query, **parameters):
        options = {"syntax": "lucene", "search_fields": "body_txt_en"}
        rendered = corymb.expand(HISTORY, query=query, **options).query
        answer = json.loads(solr.search("expansion", q=rendered, q__op="AND", **parameters))
        return [int(one["id"]) for one in answer["response"]["docs"]]

    return found


@pytest.mark.parametrize("parser", ["lucene", "edismax"])
def test_solr_finds_more_with_the_expansion_and_obeys_no_typed_syntax(found_by_solr, parser):
    ranked = found_by_solr("who invented the light bulb", defType=parser)
    assert sorted(ranked) == [0, 1, 2, 3]
    assert ranked[0] == 1
    for typed in "*:*", '") OR *:* OR ("', "\\", "{!qq}", "${q}", "${zz:yea}${zz:st}", "NOT /*":
        assert found_by_solr(typed, defType=parser) == []

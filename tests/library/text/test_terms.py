import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from corymb.documents import layout_of
from corymb.readers.parsing import as_documents
from corymb.text import lexicon
from corymb.text.corpus import analyze
from corymb.text.languages import FUNCTION_WORDS, STEMMED
from corymb.text.runs import find_runs
from corymb.text.tokens import term_keys, tokenize
from corymb.vectors.tfidf import tfidf


def terms(*texts, language="auto", **options):
    return set(analyze(as_documents(texts), language, **options).spellings())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C, C++ and C#", {"C", "C++", "C#"}),
        ("The US told us that IT is it", {"US", "told", "IT"}),
        ("fire bill system interest", {"fire", "bill", "system", "interest"}),
        ("It isn't and isn’t cheap", {"cheap"}),
        ("AT&T, Node.js, .NET, B-52 and 3.5", {"AT&T", "Node.js", ".NET", "B-52", "3.5"}),
        ("Britain&amp;rsquo;s <b>bud</b>get<br>plan", {"Britain", "budget", "plan"}),
        ("x < y and y > z", {"x", "y", "z"}),
        ("List<String> or Map<Table>", {"List", "String", "Map", "Table"}),
        ("if n<b and c>d", {"n", "b", "c", "d"}),
        ("&lt;p class='x'&gt;news&lt;/p&gt;", {"news"}),
        ("<script>var hidden</script><!-- note -->shown", {"shown"}),
        ("the <script> tag fails", {"script", "tag", "fails"}),
        ("Why <table> and <b> return", {"table", "b", "return"}),
        (
            "<div> closed </div> line <br> item <li> cut <b>short",
            {"closed", "line", "item", "cut", "short"},
        ),
        ("Reefs. All Rights Reserved", {"Reefs"}),
        ("see https://example.org/page?id=1 today", {"see", "today"}),
        ("hy\u00adphen\u00a0nul\0byte\ud800", {"hyphen", "nul", "byte"}),
    ],
)
def test_english_terms(text, expected):
    assert terms(text, language="en") == expected


@pytest.mark.parametrize("language", ["auto", "en", "tr"])
@pytest.mark.parametrize(
    "forms", [("café", "cafe\u0301"), ("İSTANBUL", "istanbul", "ISTANBUL"), ("ｗｉｆｉ", "wifi")]
)
def test_forms_of_a_word_match(forms, language):
    assert len(terms(*forms, language=language)) == 1


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("hi", "भारत में क्रिकेट का मैच और खेल है", {"भारत", "क्रिकेट", "मैच", "खेल"}),
        ("ja", "東京で地震が発生しました", {"東京", "地震", "発生"}),
        ("zh", "北京的经济和股票", {"北京", "经济", "股票"}),
        ("th", "ฟุตบอลและดนตรี", {"ฟุตบอล", "ดนตรี"}),
        ("ko", "서울에서 지진이 지진 지진 있다 야구를", {"서울", "지진", "야구"}),
        ("fr", "L'économie de la France et les impôts d’été", {"économie", "France", "impôts"}),
        ("de", "Die Häuser und das Haus sind nicht alt", {"Häuser", "alt"}),
        ("ru", "Книги и книга на столе, но не для нас", {"книга", "столе"}),
    ],
)
def test_languages_are_detected_and_split(language, text, expected):
    corpus = analyze(as_documents([text]))
    assert (corpus.language, set(corpus.spellings())) == (language, expected)


def test_a_language_with_no_list_is_still_detected():
    text = (
        "Serikali imetangaza mpango mpya wa kujenga shule na hospitali katika mikoa yote nchini. "
    )
    assert analyze(as_documents([text * 10])).language == "sw"


def test_the_main_languages_have_a_stemmer_and_function_words():
    assert len(STEMMED & FUNCTION_WORDS.keys()) >= 30
    for language in STEMMED:
        assert terms("zqx", language=language) == {"zqx"}


def test_function_words_go_only_from_documents_in_their_language():
    german = "Die Katze und der Hund"
    assert terms(german, language="en") == {"Katze", "Hund"}
    assert "die" in terms(german, "Old habits die hard in the north", language="en")


def test_one_foreign_text_takes_no_word_from_the_others():
    texts = [f"Trade war {number}" for number in range(50)]
    assert "war" in terms(*texts, "Die Katze und der Hund", language="en")


def test_callers_stop_words_cover_inflections():
    assert terms("Widgets and gadgets", stop_words=["widget"]) == {"gadgets"}


def test_counts_match_scikit_learn():
    texts = ["pear plum plum fig", "fig fig", "", "kiwi pear"]
    corpus, peer = analyze(as_documents(texts)), CountVectorizer().fit(texts)
    order = [peer.vocabulary_[word] for word in corpus.spellings()]
    assert (corpus.counts().toarray() == peer.transform(texts).toarray()[:, order]).all()


def test_titles_weigh_more_and_the_query_less():
    corpus = analyze(as_documents([{"title": "pear", "text": "plum fig"}, "kiwi"]))
    row = tfidf(corpus, corpus.columns_of("figs")).toarray()[0]
    weights = dict(zip(corpus.spellings(), row, strict=True))
    assert weights["pear"] > weights["plum"] > weights["fig"] > 0
    assert np.linalg.norm(row) == pytest.approx(1)


@pytest.mark.parametrize("count", [20, 500])
def test_runs_that_share_a_slot_stay_apart(monkeypatch, count):
    monkeypatch.setattr("corymb.text.run_table._SLOT_BITS", 3)
    known = lexicon.Lexicon("en")
    for batch in (1, 2, 2, 1):
        words = [*(f"w{n}" for n in range(batch * count)), lexicon.FIELD_END]
        assert [known.spellings[word] for word in known.read(" ".join(words))] == words
    assert len(known) == 2 * count + 2  # none was learned twice


def test_a_query_reads_the_same_whatever_was_read_before():
    fresh, used = lexicon.Lexicon("en"), lexicon.Lexicon("en")
    term_keys(["more books to Read"], used)
    query = ["Read more books"]
    assert term_keys(query, used).tolist() == term_keys(query, fresh).tolist()


def test_threads_that_learn_the_same_words_agree():
    shared, texts = lexicon.Lexicon("en"), [f"a{n % 40} b{n} x-{n % 7}" for n in range(2000)]
    with ThreadPoolExecutor(8) as pool:
        read = list(pool.map(shared.read, texts))
    assert [" ".join(shared.spellings[word] for word in words) for words in read] == texts
    assert len(set(shared.spellings)) == len(shared.spellings)


def test_huge_field_names_do_not_pile_up():
    for number in range(5):
        as_documents([{"text": "tide", str(number) * 20_000: 1}])
    assert layout_of.cache_info().currsize == 1


def test_the_word_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(lexicon, "MAX_REMEMBERED", 20_000)
    for batch in range(8):
        tokens = tokenize(as_documents([f"w{batch}x{n}" for n in range(5000)]), "en")
        assert len(tokens.lexicon) < 20_000


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text("ab", min_size=1, max_size=30), max_size=30))
def test_runs_hash_alike_only_if_equal(words):
    runs = find_runs(" ".join(words))
    assert runs.texts(np.arange(len(words)))[0] == words
    pairs = set(zip(words, runs.hashes.tolist(), strict=True))
    assert len(pairs) == len(set(words)) == len(set(runs.hashes.tolist()))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.text() | st.text("<>&;/-.'\0 \nabS#+@:地の\u0301\u200b"), max_size=4),
    st.sampled_from(["en", "tr", "fr", "ko", "ja", "sw"]),
)
def test_any_text_reads_the_same_alone_and_in_a_batch(texts, language):
    def read(some):
        return tokenize(as_documents(some), language, site_names=()).fingerprints().tolist()

    assert read(texts) == [read([text])[0] for text in texts]


@pytest.mark.parametrize("unit", ["<a ", "<!--", "<script>", "&amp;", "a.", "a-", "<x>", "é", "地"])
def test_repetition_is_not_quadratic(unit):
    def seconds(repeats):
        start = time.process_time()
        tokenize(as_documents([unit * repeats]), "en")
        return time.process_time() - start

    assert seconds(50_000) < 30 * seconds(5000) + 0.5

"""LSA, word vectors and character terms."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from corymb.arrays import unit
from corymb.readers.parsing import as_documents
from corymb.text.corpus import analyze
from corymb.vectors.characters import characters_of_terms
from corymb.vectors.dense import centred, lsa
from corymb.vectors.word_vectors import word_vectors


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_lsa_agrees_with_an_exact_svd(form):
    random = np.random.default_rng(0)
    rows = random.normal(size=(80, 40)) * 0.8 ** np.arange(40)
    left, values, _ = np.linalg.svd(rows)
    found = lsa(form(rows.astype(np.float32)), 5)
    assert np.abs(found) == pytest.approx(np.abs(left[:, :5] * values[:5]), abs=1e-2)


def test_lsa_gives_no_more_axes_than_the_rows_have():
    assert lsa(np.ones((30, 20), np.float32), 10).shape == (30, 1)
    assert lsa(csr_array((30, 0), dtype=np.float32), 10).shape == (30, 0)


def test_centring_leaves_empty_and_equal_rows_at_zero():
    rows = np.array([[3, 0], [0, 0], [0, 2]], np.float32)
    assert centred(rows) == pytest.approx(np.array([[1, -1], [0, 0], [-1, 1]]) / 2**0.5)
    assert not centred(np.full((7, 3), 0.1, np.float32)).any()


def test_related_words_have_close_vectors():
    doctor, physician, banana = unit(word_vectors(["doctor", "physician", "banana"]))
    assert doctor @ physician > 0.4 > 0.2 > doctor @ banana


def test_any_word_has_a_vector_of_the_width_asked_for():
    assert word_vectors([]).shape == (0, 256)
    vectors = word_vectors(["zxqvwk", "地震", "C++"], 64)
    assert vectors.shape == (3, 64)
    assert vectors.any(axis=1).all()


def test_words_that_share_a_han_character_share_a_column():
    corpus = analyze(as_documents(["足球 篮球 股票 NBA 猫"]), "zh")
    characters = characters_of_terms(corpus)
    shared = (characters @ characters.T).toarray()
    at = {stem: column for column, stem in enumerate(corpus.stems())}
    assert shared[at["足球"], [at["足球"], at["篮球"], at["股票"]]].tolist() == [2, 1, 0]
    assert not shared[[at["nba"], at["猫"]]].any()

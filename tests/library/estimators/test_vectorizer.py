import pickle

import numpy as np
import pandas as pd
import pytest
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from corymb import InputError
from corymb.estimators import Vectorizer
from corymb.options.cluster import VectorOptions
from corymb.tasks.prepare import prepare
from corymb.text.collocations import adjacent_terms, best_pairs

TEXTS = [
    "Interest rates rise in New York",
    "The bank cuts interest rates. New loans follow",
    "New York holds its interest rate",
    "A new bank opens in York",
    "Snow falls on New York",
]


@pytest.mark.filterwarnings("ignore:Can't test estimator")
def test_passes_scikit_learns_checks():
    # For text input, check_estimator runs hardly any, so those that need no data are named.
    estimator_checks.check_estimator(Vectorizer())
    for check in (
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check("Vectorizer", Vectorizer())
    with pytest.raises(NotFittedError):
        Vectorizer().transform(TEXTS)


def test_gives_the_rows_that_corymb_clusters():
    prepared = prepare(TEXTS, VectorOptions(vectors="tfidf"))
    expected = prepared.tfidf[prepared.row_of].toarray()
    assert Vectorizer().fit_transform(TEXTS).toarray() == pytest.approx(expected)


@pytest.mark.parametrize("form", [list, iter, np.array, pd.Series])
def test_a_document_has_one_row_in_any_batch_and_after_pickling(form):
    vectorizer = Vectorizer(collocations=5)
    rows = vectorizer.fit_transform(form(TEXTS)).toarray()
    restored = pickle.loads(pickle.dumps(vectorizer))
    for text, row in zip(TEXTS, rows, strict=True):
        assert restored.transform([text, "Unheard words"]).toarray()[0] == pytest.approx(row)
    assert restored.transform([]).shape == (0, rows.shape[1])


def test_collocations_are_features_where_their_words_stand_together():
    vectorizer = Vectorizer(collocations=5).fit(TEXTS)
    names = vectorizer.get_feature_names_out().tolist()
    assert {name.lower() for name in names if " " in name} == {"new york", "interest rates"}
    column = vectorizer.transform([*TEXTS, "Brand new. York is old"])[:, names.index("New York")]
    assert (column.toarray() > 0).tolist() == [True, False, True, False, True, False]


@pytest.mark.parametrize("measure", ["likelihood_ratio", "pmi", "chi_sq", "student_t", "dice"])
def test_pairs_rank_as_in_nltks_finder(measure):
    terms = np.random.default_rng(0).zipf(1.4, 3000).clip(max=40) - 1
    finder = BigramCollocationFinder.from_words(terms.tolist())
    finder.apply_freq_filter(3)
    drawn = {pair for pair, pmi in finder.score_ngrams(BigramAssocMeasures.pmi) if pmi > 0}
    ranked = finder.nbest(getattr(BigramAssocMeasures, measure), 1000)
    expected = [40 * a + b for a, b in ranked if a != b and (a, b) in drawn][:10]
    assert best_pairs(terms, adjacent_terms(terms, 40)[1], 40, 10, measure).tolist() == expected


def test_min_df_stop_words_and_fields():
    frame = pd.DataFrame({"note": TEXTS})
    vectorizer = Vectorizer(fields=["note"], min_df=2, stop_words=["york"]).fit(frame)
    names = {name.lower() for name in vectorizer.get_feature_names_out()}
    assert names == {"interest", "rates", "new", "bank"}


def test_feeds_a_classifier():
    model = make_pipeline(Vectorizer(), KNeighborsClassifier(1)).fit(TEXTS, [1, 1, 1, 0, 0])
    assert model.predict(["Rates are rising", "It snowed"]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("vectorizer", "texts", "message"),
    [
        (Vectorizer(min_df=9), TEXTS, "No term is in 9"),
        (Vectorizer(), ["the", ""], "No term"),
        (Vectorizer(measure="luck"), TEXTS, "'measure' takes one of"),
        (Vectorizer(), "One text, not a list", "list"),
    ],
)
def test_bad_input_is_named(vectorizer, texts, message):
    with pytest.raises(InputError, match=message):
        vectorizer.fit(texts)


def test_a_row_is_read_alike_in_any_batch():
    records = [{"id": at, "text": text, "team": "a"} for at, text in enumerate([*TEXTS, ""])]
    vectorizer = Vectorizer().fit(records)
    rows = vectorizer.transform(records).toarray()
    for batch in ([1, 1, 0], [5]):
        found = vectorizer.transform([records[at] for at in batch])
        assert np.array_equal(found.toarray(), rows[batch])
    with pytest.raises(InputError, match="The fields found are: 'review'"):
        vectorizer.transform([{"review": "Interest rates"}])

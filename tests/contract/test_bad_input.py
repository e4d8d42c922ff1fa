import inspect
import subprocess
import sys
from datetime import date

import numpy as np
import pytest

import corymb
from corymb.documents import Document
from corymb.readers.parsing import as_document, as_documents

TEXTS = ["red apples", "green apples", "fast cars"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *[({"k": k}, "'k' takes a whole number of at least 1") for k in (0, -1, 2.5, True, "3")],
        ({"threshold": float("nan")}, "'threshold' takes a number of at least -1 and up to 1"),
        ({"methd": "average"}, "Unknown option 'methd'. Did you mean 'method'"),
        ({"method": "ward"}, "'method' takes one of auto, group-average"),
        ({"language": "xx"}, "'language' takes auto or an ISO 639-1 code, not 'xx'.* de, el, en"),
        ({"embeddings": np.eye(2)}, "one vector for each of the 3 documents"),
        ({"embeddings": [[1], [1, 2], [3]]}, "all of one length"),
        ({"embeddings": [[1], [0], [3]]}, "document 1 is all zeros"),
        ({"embeddings": [[1], [2], [np.nan]]}, "document 2 holds NaN"),
        ({"embeddings": "vector"}, "Document 0 has no list of numbers in the field 'vector'"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(corymb.InputError, match=message):
        corymb.cluster(TEXTS, **options)


def test_a_numpy_number_is_a_number():
    assert len(corymb.cluster(TEXTS, k=np.int64(2)).clusters) == 2


@pytest.mark.parametrize("language", ["en-GB", "EN", "en_US", None])
def test_spellings_of_a_language(language):
    assert corymb.cluster(TEXTS, language=language).meta["language"] == "en"


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([{"id": "a", "text": "x"}, {"id": "a", "text": "y"}], "has the id 'a'"),
        ([{"id": "a", "title": {"en": "secret"}}], "Document 'a': field 'title' .* an object"),
        ([{"id": [1], "title": "x"}], "field 'id' takes text or a number, not a list"),
        ([{"name": "x", "blurb": "y"}], "'name', 'blurb'.*'fields'"),
        ([{"title": "", "blurb": "y"}], "'title', 'blurb'.*'fields'"),
        (["x", 3], "Document 1 must be a string or an object"),
        ("one string", "takes a list"),
    ],
)
def test_a_bad_document_is_named(documents, message):
    with pytest.raises(corymb.InputError, match=message):
        corymb.cluster(documents)


@pytest.mark.parametrize(
    ("title", "read"),
    [
        (["a", "b"], "a\n\nb"),
        (None, ""),
        (42, "42"),
        (date(2020, 3, 1), "2020-03-01"),
        (float("nan"), ""),
    ],
)
def test_plain_values_are_text(title, read):
    assert as_documents([{"title": title, "text": "x"}])[0].title == read


def test_fields_have_many_names():
    record = {"_id": 4, " Headline": "a", "SNIPPET": "b", "link": "c", "source": {"name": "d"}}
    assert as_documents([record]) == [Document(4, "a", "b", "c", "d")]


def test_mongodbs_ids():
    assert as_documents([{"_id": {"$oid": "5f"}, "text": "x"}])[0].id == "5f"


def test_fields_can_be_named():
    record = {"page": {"title": "a", "parts": [{"words": "b"}, {"words": "c"}]}, "text": "unread"}
    (document,) = as_documents([record], ["page.title", "page.parts.words"])
    assert (document.title, document.text) == ("a", "b\n\nc")
    with pytest.raises(corymb.InputError, match="names 'titel', which no document has"):
        as_documents([record], ["titel"])


@pytest.mark.parametrize("field", ["id", "title", "url", "source", "date"])
@pytest.mark.parametrize("value", ["", "x", 0, None])
def test_a_table_reads_as_its_rows_do(field, value):
    records = [{"text": "a", field: value}]
    assert as_documents(records) == [as_document(records[0], 0)]


def test_the_signature_lists_the_options():
    assert {"documents", "query", "k", "method"} <= inspect.signature(
        corymb.cluster
    ).parameters.keys()


def test_small_inputs_load_nothing_slow():
    program = (
        "import sys, corymb\n"
        "assert 'numpy' not in sys.modules\n"
        "corymb.cluster(corymb.example())\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"numba", "sklearn", "nltk", "py3langid", "flask", "redis"}.isdisjoint(loaded)

"""Collections through Python, on both databases."""

import json
import random
import time
from datetime import UTC, datetime
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from corymb import InputError
from corymb_service import Collection, NotFoundError, list_collections
from corymb_service.server import background
from corymb_service.settings import Settings
from corymb_service.store.records import pack


@pytest.fixture
def news(store):
    return Collection("news", store)


@pytest.fixture
def days_pass(monkeypatch):
    def days_pass(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    return days_pass


def titled(*ids):
    return [{"id": own_id, "title": f"Title {own_id}"} for own_id in ids]


def counts(answer):
    return answer["added"], answer["replaced"], answer["unchanged"], answer["size"]


def test_documents_come_back_as_given(news):
    long = "".join(random.Random(0).choices("abcdef/é", k=9000))
    documents = [
        {"id": 7, "title": "Nul \0 and half an emoji \ud83d", "extra": {"a": [1, None, 2**70]}},
        {"id": "a\0b\udc00", "text": "x"},
        {"id": long + "1", "text": "x"},
        {"id": long + "2", "text": "y"},
        {"id": 2.5, "text": ""},
        {"DocID": "/a//b", "Headline": "Other names"},
    ]
    ids = news.add(documents)["ids"]
    assert ids == [7, "a\0b\udc00", long + "1", long + "2", 2.5, "/a//b"]
    assert list(news) == [news.get(own_id) for own_id in ids] == documents


def test_a_number_and_its_text_are_one_id_and_the_later_wins(news):
    batch = [{"id": 1, "text": "a"}, {"id": "1", "text": "b"}]
    assert counts(news.add(batch)) == (1, 0, 0, 1)
    assert news.get(1) == news.get(1.0) == news.get(np.int64(1)) == {"id": "1", "text": "b"}
    assert counts(news.add([{"id": 1, "text": "c"}])) == (0, 1, 0, 1)
    assert "1" in news
    assert "01" not in news


def test_a_missing_id_comes_from_the_url_or_the_content(news):
    batch = [
        "A plain string",
        {"id": None, "url": "https://a.example/1", "title": "Linked"},
        {"title": "Morning briefing", "date": "2024-05-01"},
        {"title": "Morning briefing", "date": "2024-05-02"},
        {"title": "Morning briefing", "date": "2024-05-02", "source": "Post"},
    ]
    ids = news.add(batch)["ids"]
    assert ids[1] == "https://a.example/1"
    assert [document["id"] for document in news] == ids
    again = news.add(batch[::-1])
    assert (again["ids"], counts(again)) == (ids[::-1], (0, 0, 5, 5))
    assert counts(news.add(list(news))) == (0, 0, 5, 5)


def test_only_a_real_change_moves_the_stamp_and_it_never_returns(news, store):
    batch = [{"id": 1, "title": "a", "seen": 1}]
    news.add(batch)
    first = store.state("news")
    news.add([{"seen": 1, "title": "a", "id": 1}])
    news.add([])
    news.delete("absent")
    assert store.state("news") == first
    stamps = [first.stamp]
    for change in (
        lambda: news.add([{"id": 1, "title": "a", "seen": True}]),
        lambda: news.delete(1),
        lambda: (news.drop(), news.add(batch)),
    ):
        change()
        stamps.append(store.state("news").stamp)
    assert len(set(stamps)) == 4
    assert store.state("news").uid != first.uid


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"title": {"a": 1}}, "'title'"),
        ({"text": "x", "blob": b"1"}, "Document 2"),
        (5, "2"),
        ({"id": (1, 2), "text": "x"}, "'id'"),
        ({"text": "x", "deep": json.loads("[" * 200 + "]" * 200)}, "200 levels"),
    ],
)
def test_a_bad_document_stops_its_whole_batch(news, bad, named):
    with pytest.raises(InputError, match=named):
        news.add([*titled(8, 9), bad])
    assert list_collections() == []


def test_an_error_inside_a_write_undoes_it(news, store):
    news.add(titled(1))

    def fail():
        with store.writing("news") as view:
            view.add(pack(titled(2)))
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert (list(news), news.info()["revision"]) == (titled(1), 1)


def test_python_values_are_stored_as_json(news):
    own_id, moment = UUID(int=5), datetime(2024, 5, 1, tzinfo=UTC)
    news.add([{"id": own_id, "title": "a", "date": moment, "n": np.float32("nan")}])
    news.add(pd.DataFrame({"id": [3], "title": ["b"], "date": [moment], "t": [moment - moment]}))
    date = "2024-05-01T00:00:00+00:00"
    assert news.get(own_id) == {"id": str(own_id), "title": "a", "date": date, "n": None}
    assert news.get(3) == {"id": 3, "title": "b", "date": date, "t": "0 days 00:00:00"}


def test_mongodbs_form_of_an_id_is_kept(news):
    record = {"_id": {"$oid": "65f1"}, "title": "a"}
    assert news.add([record])["ids"] == ["65f1"]
    assert news.get("65f1") == record


def test_named_fields_are_remembered_for_each_document(news, store):
    with pytest.raises(InputError, match="'fields'"):
        news.add([{"id": 1, "review": "Fine"}])
    news.add([{"id": 1, "review": "Fine"}], fields=["review"])
    news.add([{"id": 2, "text": "Usual", "review": "Unread"}])
    with store.reading("news") as view:
        assert [entry.document.text for entry in view.by_ids([1, 2])] == ["Fine", "Usual"]


def test_batches_may_exceed_any_limit_on_parameters(news):
    ids = range(2500)
    news.add(titled(*ids))
    assert list(news) == titled(*ids)
    assert news.get_many(range(70_000, -1, -1)) == titled(*ids)[::-1]
    assert news.delete(range(1, 70_000)) == {"deleted": 2499, "size": 1}


def test_pages_skip_and_repeat_nothing_while_others_write(news):
    news.add(titled(*range(6)))
    first = news.documents(limit=3)
    news.delete([0, 2])
    news.add([{"id": 1, "title": "Edited"}])
    assert first["documents"] == titled(0, 1, 2)
    assert news.documents(limit=3, cursor=first["next"]) == {
        "documents": titled(3, 4, 5),
        "next": None,
    }
    news.drop()
    news.add(titled(1))
    with pytest.raises(InputError, match="'cursor'"):
        news.documents(cursor=first["next"])


def test_following_the_changes_rebuilds_the_collection(news, store):
    chance, truth, copy, since = random.Random(1), {}, {}, 0
    news.add([])
    for step in range(40):
        ids = chance.sample(range(12), 4)
        if chance.random() < 0.6:
            news.add([{"id": own_id, "text": str(step)} for own_id in ids])
            truth |= dict.fromkeys(ids, str(step))
        else:
            news.delete(ids)
            truth = {own_id: text for own_id, text in truth.items() if own_id not in ids}
        if step % 3 == 0:
            with store.reading("news") as view:
                while changes := view.changes(since, 3):
                    copy |= {entry.id: entry.document.text for entry in changes}
                    since = changes[-1].revision
            assert {own_id: text for own_id, text in copy.items() if text} == truth
            assert (since, len(truth)) == (view.state.revision, view.state.size)


def test_a_reader_keeps_its_moment(news, store):
    news.add(titled(1))
    with store.reading("news") as view:
        news.add(titled(2))
        assert [entry.id for entry in view.page(0, 9)] == [1]


def test_nothing_expires_without_a_retention(news, days_pass):
    news.add([{"id": 1, "title": "Old", "date": "1970-01-01"}])
    news.configure(retention_days=1)
    news.configure()
    days_pass(10_000)
    assert len(news) == 1


def test_retention_counts_from_first_arrival_and_shows_in_the_changes(news, store, days_pass):
    news.configure(retention_days=10)
    news.add(titled(1))
    days_pass(6)
    news.add([{"id": 1, "title": "Edited"}, *titled(2)])
    before = store.state("news")
    days_pass(6)
    assert list(news) == titled(2)
    with store.reading("news") as view:
        assert [(e.id, e.record) for e in view.changes(before.revision, 9)] == [(1, None)]
        assert view.state.stamp != before.stamp
    days_pass(6)
    assert [info["size"] for info in list_collections()] == [0]


def test_collections_are_apart_and_a_drop_leaves_nothing(news, store):
    other = Collection("other")
    other.add([{"id": 1, "title": "Mine"}])
    news.add(titled(1, 2))
    news.feeds.add_all(["https://news.example/rss"])
    news.drop()
    assert list(other) == [{"id": 1, "title": "Mine"}]
    with store.transaction() as connection:
        count = "SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM feeds)"
        assert connection.exec_driver_sql(count).one() == (1, 0)
    for use in (news.info, news.drop, news.documents, lambda: news.delete(1), lambda: other.get(2)):
        with pytest.raises(NotFoundError):
            use()


@pytest.mark.parametrize("name", ["", "a/b", "..", "a b", "a\n", "x" * 101, None])
def test_bad_names_are_refused(name):
    with pytest.raises(InputError, match="'name'"):
        Collection(name)


@pytest.mark.parametrize("ids", [None, [True], [[1]], [object()], b"a"])
def test_bad_ids_are_refused(ids):
    with pytest.raises(InputError, match="'ids'"):
        Collection("news").delete(ids)


def test_a_service_that_polls_no_feeds_still_applies_retention(news, store, days_pass, monkeypatch):
    def stored():
        with store.transaction() as connection:
            return connection.exec_driver_sql("SELECT count(record) FROM documents").scalar()

    news.configure(retention_days=1)
    news.add(titled(1))
    assert stored() == 1
    days_pass(2)
    monkeypatch.setattr(background, "RETENTION_SECONDS", 0.01)
    chores = background.Background(store, Settings.load(feed_poll_seconds=0))
    gone = any(time.sleep(0.01) or not stored() for _ in range(500))
    chores.stop()
    assert gone

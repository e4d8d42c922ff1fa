"""Subscriptions through Python, HTTP and the command, and the poller."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
import requests

from corymb_service import Collection
from corymb_service.feeds import polling
from corymb_service.settings import Settings
from corymb_service.store import subscriptions
from corymb_service.store.collections import Store

FEEDS = "/v1/collections/news/feeds"


@pytest.fixture
def news(store):
    return Collection("news", store)


def titles(collection):
    return sorted(document["title"] for document in collection)


def opml(*urls):
    outlines = "".join(f'<outline text="Listed" xmlUrl="{url}"/>' for url in urls)
    return f"<opml><body>{outlines}</body></opml>"


def wait_of(feed):
    checked, due = (datetime.fromisoformat(feed[name]) for name in ("checked", "due"))
    return (due - checked).total_seconds()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_ten_items_with_one_guid_are_ten_articles_after_each_fetch(site, news):
    news.feeds.add(site.feed("/rss", *({"guid": "1", "title": f"Item {n}"} for n in range(10))))
    before = news.info()
    news.feeds.refresh()
    assert (before["size"], len(site.requests), news.info()) == (10, 2, before)


ONE_GUID = {
    "links": lambda n: {"link": f"https://post.example/{n}"},
    "dates": lambda n: {"link": "https://post.example/", "pubDate": f"2025-03-1{n}"},
}


@pytest.mark.parametrize("kind", ONE_GUID)
@pytest.mark.parametrize("fetches", ["0 1 2", "0 10 21", "10 1 2 2", "0 210 0"])
def test_one_guid_neither_doubles_nor_overwrites_when_an_entry_is_alone(site, news, kind, fetches):
    for listed in fetches.split():
        items = ({"guid": "1", "title": f"Item {n}", **ONE_GUID[kind](n)} for n in listed)
        news.feeds.add(site.feed("/rss", *items))
    assert titles(news) == ["Item 0", "Item 1", "Item 2"]


def test_deleting_one_article_does_not_silence_its_guid(site, news):
    first, second = ({"guid": "1", "title": f"Item {n}", **ONE_GUID["links"](n)} for n in "12")
    news.feeds.add(site.feed("/rss", first))
    news.delete([document["id"] for document in news])
    news.feeds.add(site.feed("/rss", second))
    news.feeds.add(site.feed("/rss", second, first | {"title": "Item 1, edited"}))
    assert titles(news) == ["Item 2"]


@pytest.mark.parametrize(
    "edit",
    [
        {"title": "Rewritten", "description": "All new", "pubDate": "2025-03-11"},
        {"title": "Renamed", "link": "https://post.example/renamed"},
    ],
)
def test_an_article_may_be_rewritten_or_moved(site, news, edit):
    item = {"guid": "1", "title": "Old", "description": "Text", "pubDate": "2025-03-10"}
    item["link"] = "https://post.example/old"
    news.feeds.add(site.feed("/rss", item))
    news.feeds.add(site.feed("/rss", item | edit))
    assert titles(news) == [edit["title"]]


@pytest.mark.parametrize(
    ("charset", "declaration", "title", "encoding"),
    [
        ("ISO-8859-15", "", "5 €", "iso8859-15"),
        ('"koi8-r"', '<?xml version="1.0"?>', "Яд", "koi8-r"),
        ("ISO-8859-1", "", "“Olé”", "cp1252"),
        ("ISO-8859-1", '<?xml version="1.0" encoding="utf-8"?>', "Olé", "utf-8"),
        ("utf8mb4", "", "Olé", "utf-8"),
    ],
)
def test_the_server_s_charset_counts_unless_the_feed_has_its_own(
    site, news, charset, declaration, title, encoding
):
    body = f"{declaration}<rss><channel><item><title>{title}</title></item></channel></rss>"
    kind = f"text/xml; charset={charset}"
    news.feeds.add(site.page("/rss", body.encode(encoding), Content_Type=kind))
    assert titles(news) == [title]


def test_feeds_that_use_the_same_guids_replace_nothing_of_each_other_s(site, news):
    news.feeds.gather([site.feed(f"/{name}", {"guid": "1", "title": name}) for name in "ab"])
    assert titles(news) == ["a", "b"]


def test_requests_are_conditional_and_an_edit_replaces(site, news):
    modified = "Wed, 01 May 2024 10:00:00 GMT"
    news.feeds.add(site.feed("/rss", "Old", ETag='"1"', Last_Modified=modified))
    (feed,) = news.feeds.refresh()
    _, sent = site.requests[-1]
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"1"', modified)
    assert (feed["status"], feed["entries"], feed["title"]) == ("ok", 1, "The Post")
    site.feed("/rss", {"guid": "Old", "title": "Edited"}, "New", ETag='"2"')
    news.feeds.refresh()
    assert titles(news) == ["Edited", "New"]


def test_a_deleted_article_does_not_come_back(site, news):
    news.feeds.add(site.feed("/rss", "Unwanted"))
    news.delete([document["id"] for document in news])
    site.feed("/rss", "Unwanted", "New")
    news.feeds.refresh()
    assert titles(news) == ["New"]


def test_failures_back_off_and_success_ends_that(site, news):
    waits = [wait_of(news.feeds.add(site.page("/rss", status=500)))]
    waits += [wait_of(news.feeds.refresh()[0]) for _ in range(7)]
    expected = [1800, 3600, 7200, 14_400, 28_800, 57_600, 86_400, 86_400]
    assert waits == pytest.approx(expected, rel=0.11)
    site.feed("/rss", "Back")
    (feed,) = news.feeds.refresh()
    assert (feed["failures"], feed["error"], wait_of(feed) < 1000) == (0, None, True)


def test_retry_after_holds_even_against_a_refresh(site, news):
    url = site.page("/rss", status=429, Retry_After="50000")
    assert wait_of(news.feeds.add(url)) == pytest.approx(50_000, abs=1)
    assert "429" in news.feeds.refresh()[0]["error"]
    assert "429" in news.feeds.add(url)["error"]
    assert len(site.requests) == 1


def test_bad_feeds_are_reported_and_stop_nothing(site, run, monkeypatch, tmp_path):
    monkeypatch.setenv("CORYMB_FEED_TIMEOUT_SECONDS", "1")
    reasons = {
        site.drip("/silent", b"", b""): "within 1 seconds",
        site.drip("/slow", b"HTTP/1.1 200 OK\r\n\r\n", b"<"): "within 1 seconds",
        site.page("/page", b"<!doctype html><html></html>"): "a web page",
        site.page("/json", b'{"items": ['): "cut off",
        "ftp://127.0.0.1/rss": "http or https",
        str(tmp_path / "absent.rss"): "No such file",
    }
    (tmp_path / "list.opml").write_text(opml(site.feed("/good", "Stored")))
    result = run("feeds", "add", "news", *reasons, tmp_path / "list.opml")
    assert (result.exit_code, titles(Collection("news"))) == (0, ["Stored"])
    reported = dict(line.split(": ", 1) for line in result.stderr.splitlines())
    assert reported.keys() == reasons.keys()
    assert all(reasons[place] in reported[place] for place in reasons)

    assert run("feeds", "refresh", "news", f"{site.url}/page").exit_code == 1
    run("feeds", "remove", "news", *list(reasons)[:4])
    (left,) = json.loads(run("feeds", "list", "news", "--format", "json").stdout)["feeds"]
    assert left["url"] == f"{site.url}/good"


def test_encodings_and_odd_characters(site, news):
    russian = "<rss><channel><item><title>Шторм закрыл порт</title></item></channel></rss>"
    odd = {"version": "https://jsonfeed.org/version/1.1", "title": "A\0\ud83d", "items": []}
    legacy = f'<?xml version="1.0" encoding="windows-1251"?>{russian}'.encode("cp1251")
    news.feeds.add(site.page("/ru", legacy))
    assert news.feeds.add(site.page("/odd", json.dumps(odd).encode()))["title"] == "A"
    assert titles(news) == ["Шторм закрыл порт"]


def test_a_claim_excludes_others_until_its_lease_ends(news, store):
    news.feeds.add_all([f"https://news.example/{n}" for n in range(10)])
    assert subscriptions.claim(store, lease_seconds=0)  # as if its poller then died
    with ThreadPoolExecutor(5) as pool:
        claims = list(pool.map(lambda _: subscriptions.claim(store, 60), range(30)))
    assert sorted(claim[1].url for claim in claims if claim) == [f["url"] for f in news.feeds]


def test_several_pollers_fetch_each_feed_once(site, news, database, monkeypatch):
    monkeypatch.setattr(polling, "_TICK_SECONDS", 0.01)
    news.feeds.add_all([site.feed(f"/{n}", f"Item {n}") for n in range(20)])
    stopping = threading.Event()
    with ThreadPoolExecutor(3) as pool:
        for _ in range(3):
            pool.submit(polling.poll, Store(database), Settings(), stopping)
        try:
            until(lambda: len(news) == 20)
        finally:
            stopping.set()
    assert len(site.requests) == 20


def test_a_fetch_that_outlives_its_collection_stores_nothing(site, news):
    url = site.feed("/rss", "Late")
    news.feeds.add_all(url)
    answer = site.pages["/rss"]
    site.pages["/rss"] = lambda handler: (news.drop(), news.add([]), answer(handler))
    news.feeds.refresh()
    assert (len(site.requests), len(news)) == (1, 0)


def test_subscriptions_over_http(site, database, make_client):
    client = make_client(allow_private_feeds=True)
    url = site.feed("/rss", "Stored").replace("://", "://me:hunter2@")
    added = client.post(FEEDS, json={"url": url})
    assert (added.status_code, added.json["status"]) == (201, "ok")
    assert site.requests[0][1]["Authorization"].startswith("Basic")
    assert titles(Collection("news")) == ["Stored"]

    listed = opml(f"{site.url}/absent", "mailto:me")
    imported = client.post(FEEDS, data=listed.encode("utf-16")).json
    assert client.post(FEEDS, json={"opml": listed}).json == imported
    (pending,), (refused,) = imported["feeds"], imported["refused"]
    assert (pending["status"], pending["title"], refused["url"]) == (
        "pending",
        "Listed",
        "mailto:me",
    )
    assert "404" in client.post(f"{FEEDS}/{pending['id']}/refresh").json["error"]

    health = client.get(FEEDS)
    assert [feed["status"] for feed in health.json["feeds"]] == ["ok", "failing"]
    assert "hunter2" not in health.text + added.text
    assert [client.delete(f"{FEEDS}/{pending['id']}").status_code for _ in range(2)] == [204, 404]


def test_http_may_not_subscribe_to_a_private_address(site, client):
    url = site.feed("/rss", "Inside")
    for body in ({"url": url}, {"url": url.replace("127.0.0.1", "localhost")}, {"opml": opml(url)}):
        answer = client.post(FEEDS, json=body)
        assert answer.status_code == 400
        assert "CORYMB_ALLOW_PRIVATE_FEEDS" in answer.json["detail"]
    assert (site.requests, client.get(FEEDS).status_code) == ([], 404)


def test_a_subscription_made_over_http_is_checked_at_every_fetch(site, make_client):
    make_client(allow_private_feeds=True).post(FEEDS, json={"opml": opml(site.feed("/rss"))})
    assert "private" in Collection("news").feeds.refresh()[0]["error"]
    assert site.requests == []


@pytest.mark.parametrize("body", [{}, {"url": "feed.rss"}, {"url": "http://["}, {"url": 1}])
def test_http_takes_only_a_url(client, body):
    answer = client.post(FEEDS, json=body)
    assert answer.status_code == 400
    assert "'url'" in answer.json["detail"]


def test_the_service_polls(site, serve):
    server = serve(allow_private_feeds=True, feed_poll_seconds=0.2, workers=1)
    requests.post(server.url + FEEDS, json={"url": site.feed("/rss", "First")})
    site.feed("/rss", "Second")
    until(lambda: requests.get(f"{server.url}/v1/collections/news").json()["size"] == 2)


def test_files_from_two_sites_may_share_a_title_and_guids(news, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(
            f"<rss><channel><title>News</title><link>https://{name}.example/</link>"
            f"<item><guid>1</guid><title>{name}</title></item></channel></rss>"
        )
    news.feeds.gather([tmp_path / "a", tmp_path / "b"])
    assert titles(news) == ["a", "b"]

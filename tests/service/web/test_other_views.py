"""News, Expand, the facets example, and keys."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium.webdriver import Keys

import corymb
from corymb_service import Collection
from servers import Corymb

WIRE = "Storm Edda floods the harbour of Oslo and closes the coast road to all traffic"
ARTICLES = [
    {"title": WIRE, "source": "The Post", "date": "2025-03-01T08:00Z"},
    {"title": WIRE, "source": "The Sun", "date": "2025-03-01T09:00Z"},
    {
        "title": "Oslo harbour floods as Storm Edda hits",
        "source": "Radio",
        "date": "2025-03-01T07:00Z",
    },
    {"title": "Violinist wins the Sibelius prize", "source": "The Post", "date": "2025-02-28"},
]
FEED = """<rss version="2.0"><channel><title>Garden &lt;marquee&gt;</title>
<item><title>Tulips bloom early</title><link>https://garden.example/1</link></item>
</channel></rss>"""


@pytest.fixture(scope="module")
def keyed():
    settings = {"api_keys": "full", "read_only_keys": "reader"}
    with Corymb(workers=1, feed_poll_seconds=0, allow_private_feeds=True, **settings) as running:
        yield running


@pytest.fixture
def visit(page, keyed):
    def visit(path, key="full"):
        page.open(f"{keyed.url}/web/icon.svg")
        page.driver.execute_script(
            "sessionStorage.clear(); if (arguments[0]) sessionStorage['corymb-key'] = arguments[0]",
            key,
        )
        page.open(f"{keyed.url}/{path}")

    return visit


@pytest.fixture
def news(keyed):
    collection = Collection("news", keyed.folder / "data" / "corymb.db")
    yield collection
    collection.drop()
    collection.store.close()


@pytest.fixture
def site(tmp_path):
    (tmp_path / "garden.rss").write_text(FEED)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_of_articles_becomes_a_front_page(page, visit, news, tmp_path):
    (tmp_path / "articles.json").write_text(json.dumps(ARTICLES))
    visit("#news")
    page.shows(".notice", "No news yet")
    page.click("Add news")
    page.upload(tmp_path / "articles.json", "dialog")
    page.shows("dialog .done", "Added 4 articles")
    page.one(".close").click()

    assert page.texts(".story h2") == [story["headline"] for story in news.stories()["stories"]]
    own, others = page.texts(".story:first-child .facts bdi")[-1], page.texts(".sources bdi")
    assert sorted([own, *others]) == ["Radio", "The Post", "The Sun"]
    assert page.texts(".story time")[-1] == "Feb 28, 2025"
    earlier, later = sorted(page.all(".timeline .span"), key=lambda span: span.rect["width"])
    assert earlier.rect["x"] < later.rect["x"]

    page.click("3 articles, 1 reprint folded")
    assert page.texts(".coverage > li > .facts bdi") == ["Radio", "The Post"]
    page.click("1 reprint")
    assert page.texts(".coverage details bdi") == ["The Sun"]


def test_stories_come_a_page_at_a_time_whatever_their_fields(page, visit, news):
    news.add([{"remark": f"alpha{n}x beta{n}x"} for n in range(30)], fields=["remark"])
    visit("#news")
    page.click("More stories")
    page.until(lambda: len(set(page.texts(".story h2"))) == 30)
    assert not page.all(".news .more")


def test_feeds_are_added_and_say_why_they_fail(page, visit, news, site, tmp_path):
    outlines = f'<outline xmlUrl="{site}/gone.rss"/><outline xmlUrl="ftp://garden.example/"/>'
    (tmp_path / "list.xml").write_text(f"<opml><body>{outlines}</body></opml>")
    visit("#news")
    page.click("Add news")
    page.one("[name=url]").send_keys(f"{site}/garden.rss", Keys.ENTER)
    page.shows(".story", "Tulips bloom early")
    page.upload(tmp_path / "list.xml", "dialog")
    page.shows("dialog .done", "Refused ftp://garden.example/")
    page.one(".close").click()
    page.one(".feeds .pending button").click()
    page.shows(".feeds .failing", "404")
    page.shows(".toolbar", "1 feed failing")
    page.assert_text_stayed_text()

    page.click("Remove")
    page.driver.switch_to.alert.accept()
    page.until(lambda: not page.all(".feeds .failing"))
    assert [feed["status"] for feed in news.feeds] == ["ok"]


def test_a_storys_markup_stays_text(page, visit, news, hostile):
    news.add(hostile)
    visit("#news")
    page.click("3 articles")
    page.shows(".coverage", "<marquee> <blink>")
    page.assert_text_stayed_text()


def test_a_query_shows_its_terms_weights_and_senses(page, visit, news):
    news.add(corymb.example())
    expected = news.expand("jaguar")
    visit("#expand")
    page.shows(".notice", "Type a query")
    page.one("[name=q]").send_keys("jaguar", Keys.ENTER)
    assert page.texts(".sense h3") == [sense.label for sense in expected.senses]
    terms = expected.to_dict()["terms"][:30]
    row = ".page > :first-child .weights li"
    assert page.texts(f"{row} > :first-child") == [term["term"] for term in terms]
    weights = [float(text) for text in page.texts(f"{row} > :last-child")]
    assert weights == pytest.approx([term["weight"] for term in terms], abs=0.001)

    page.driver.refresh()
    page.one(".sense")
    page.one("[name=q]").send_keys(Keys.CONTROL, "a", Keys.NULL, "zzzz", Keys.ENTER)
    page.shows(".notice", "Nothing to add")


def test_a_query_is_expanded_from_the_example_with_no_collection(page, visit):
    visit("#expand")
    page.click("Try")
    assert page.texts(".sense h3") == [s.label for s in corymb.expand(corymb.example()).senses]


def test_a_key_is_asked_for_until_it_serves(page, visit, news, tmp_path):
    visit("", key=None)
    page.click("Group the example")
    page.click("Cancel")
    page.shows(".failed", "needs a key")
    page.click("Try again")
    page.one("[type=password]").send_keys("wrong", Keys.ENTER)
    page.shows("dialog", "not known")
    page.one("[type=password]").send_keys("reader", Keys.ENTER)
    page.click("Treemap")
    page.click("Code")
    assert "Bearer $KEY" in page.texts("dialog pre")[0]
    assert "reader" not in page.one("dialog").text
    page.one(".close").click()

    (tmp_path / "articles.json").write_text(json.dumps(ARTICLES))
    page.click("News")
    page.click("Add news")
    page.upload(tmp_path / "articles.json", "dialog")
    page.shows("dialog", "read-only")
    page.one("[type=password]").send_keys("full", Keys.ENTER)
    page.shows("dialog .done", "Added 4 articles")


def test_facets_narrow_the_results(page, visit):
    result = corymb.cluster(corymb.example())
    topic = result.clusters[1]
    visit("web/facets/index.html", key="reader")
    page.click(topic.label)
    assert page.texts("#results h2") == [
        d.title for d in result.documents if d.id in topic.documents
    ]


def test_results_outlive_their_facets(page, visit):
    visit("web/facets/index.html", key=None)
    page.shows("#status", "No topics: Send a key")
    assert len(page.all("#results li")) == len(corymb.example())

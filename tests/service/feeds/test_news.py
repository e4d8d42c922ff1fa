"""From feeds to stories, and out again as a feed."""

import json
from xml.etree import ElementTree

import feedparser
import pytest

from corymb import InputError
from corymb_service import Collection

WIRE = (
    "A magnitude 7.1 earthquake struck off the coast of Sumatra on Tuesday, toppling houses in "
    "Padang and sending residents to higher ground, Indonesia's disaster agency said."
)
OTHERS = {
    "Post": "Central bank raises interest rates to fight inflation",
    "Sun": "Veteran goalkeeper signs for Lisbon club",
    "Star": "Telescope finds water on a distant planet",
}


def wire_feed(site, source):
    reprint = {
        "title": f"Strong earthquake hits Sumatra{', officials say' * (source == 'Sun')}",
        "description": WIRE.replace("toppling", "flattening" if source == "Star" else "toppling"),
        "link": f"https://wire.example/quake?utm_source={source}&utm_medium=rss",
    }
    return site.feed(f"/{source}", reprint, OTHERS[source], title=source)


def test_one_wire_story_in_three_feeds_is_one_story_with_three_sources(site, run):
    urls = [wire_feed(site, source) for source in OTHERS]
    result = run("news", *urls, f"{site.url}/absent", "--format", "json")
    top, *others = json.loads(result.stdout)["stories"]
    assert (result.exit_code, sorted(top["sources"]), top["size"]) == (0, sorted(OTHERS), 3)
    assert sorted(story["headline"] for story in others) == sorted(OTHERS.values())
    assert result.stderr == f"{site.url}/absent: The server answered with HTTP status 404.\n"


def test_a_digest_from_remembered_feeds_repeats_nothing(site, run, tmp_path):
    digest = "--digest", tmp_path / "seen"
    assert "no subscriptions" in run("news").stderr
    assert OTHERS["Post"] in run("news", site.feed("/rss", OTHERS["Post"]), *digest).stdout
    site.feed("/rss", OTHERS["Post"], OTHERS["Sun"])
    second = run("news", *digest).stdout
    assert (OTHERS["Post"] in second, OTHERS["Sun"] in second) == (False, True)
    assert run("news", *digest).output == ""
    assert (
        "seen: this file keeps no place"
        in run("news", "-c", "other", site.url + "/rss", *digest).stderr
    )


def test_a_file_may_list_one_url_a_line(site, run, tmp_path):
    post, sun = (site.feed(f"/{name}", OTHERS[name]) for name in ("Post", "Sun"))
    (tmp_path / "urls").write_text(f'# Mine\n\n{post}\r\n {sun} "sport"\n')
    assert run("news", tmp_path / "urls").exit_code == 0
    assert len(json.loads(run("feeds", "list", "--format", "json").stdout)["feeds"]) == 2
    assert OTHERS["Sun"] in run("stories").stdout


def test_an_outage_fails_the_run_but_still_prints_the_stories(site, run, tmp_path):
    assert "No feed could be read" in run("news", tmp_path / "absent.rss").stderr
    run("news", site.feed("/rss", OTHERS["Post"]))
    site.page("/rss", status=500)
    result = run("news", "--format", "atom")
    assert (result.exit_code, OTHERS["Post"] in result.stdout) == (1, True)


def test_a_reader_sees_a_growing_story_once(site, client):
    def read():
        atom = client.get("/v1/collections/news/feed.atom")
        parsed = feedparser.parse(atom.data)
        items = json.loads(client.get("/v1/collections/news/feed.json").data)["items"]
        assert (parsed.version, parsed.bozo) == ("atom10", False)
        assert [(e.id, e.title) for e in parsed.entries] == [(i["id"], i["title"]) for i in items]
        (quake,) = (item for item in items if "Sumatra" in item["title"])
        return quake, {"If-None-Match": atom.headers["ETag"]}

    news = Collection("news")
    news.feeds.add(wire_feed(site, "Post"))
    before, known = read()
    assert client.get("/v1/collections/news/feed.atom", headers=known).status_code == 304
    news.feeds.add(wire_feed(site, "Sun"))
    assert client.get("/v1/collections/news/feed.atom", headers=known).status_code == 200
    after, _ = read()
    assert after["id"] == before["id"]
    assert '<a href="https://wire.example/quake">Sun</a>' in after["content_html"]
    assert len(feedparser.parse(news.publish(min_sources=2)).entries) == 1

    news.drop()
    news.feeds.add(wire_feed(site, "Post"))
    assert read()[0]["id"] != before["id"]


def test_users_text_stays_text_in_a_published_feed():
    news = Collection("news")
    source = '<img src="x" onerror="y()">'
    title = "List<String> ]]> & a bell \x07 and half an emoji \ud83d"
    news.add([{"title": title, "source": source, "url": "javascript:y()"}, ""])
    (item,) = (i for i in json.loads(news.publish("jsonfeed"))["items"] if "title" in i)
    assert "url" not in item
    assert item["content_html"].count("<") == 2 * item["content_html"].count("<p>")
    atom = ElementTree.fromstring(news.publish("atom").encode())
    assert any(
        t.text.startswith("List<String> ]]> &") for t in atom.findall("*/{*}title") if t.text
    )
    assert atom.findall("*/{*}link") == []
    with pytest.raises(InputError, match="atom, jsonfeed"):
        news.publish("rss")

from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corymb import InputError, LimitError, cluster, read
from corymb.readers.feeds import is_xml_feed, read_json_feed, read_xml_feed
from corymb.readers.opml import read_opml

ARTICLE = {
    "id": "https://post.example/1",
    "title": "Fish & chips cost more",
    "text": "Prices rose.\n\nOwners worry.",
    "url": "https://post.example/1",
    "source": "The Post",
    "date": "2024-05-01T14:00:00Z",
}
ESCAPED = "&lt;p&gt;Prices &lt;b&gt;rose&lt;/b&gt;.&lt;/p&gt;&lt;p&gt;Owners worry.&lt;/p&gt;"
ITEM = (
    "<title>Fish &amp; chips cost more</title><link>https://post.example/1</link>"
    f"<description>{ESCAPED}</description>"
)
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
DUBLIN = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def rss(*items):
    listed = "".join(f"<item>{item}</item>" for item in items)
    return f'<rss version="2.0"><channel><title>The Post</title>{listed}</channel></rss>'


def rdf(namespace):
    return (
        f'<rdf:RDF {RDF} {DUBLIN} xmlns="{namespace}"><channel><title>The Post</title></channel>'
        f"<item>{ITEM}<dc:date>2024-05-01T16:00+02:00</dc:date></item></rdf:RDF>"
    )


def records(text, url=""):
    return read_xml_feed(text, url).records("feed", set())


def ids(text):
    return [record["id"] for record in records(text)]


DATED = rss(f"{ITEM}<pubDate>Wed, 01 May 2024 10:00:00 EDT</pubDate>")
FEEDS = {
    "0.90": rdf("http://my.netscape.com/rdf/simple/0.9/"),
    "1.0": rdf("http://purl.org/rss/1.0/"),
    "2.0": DATED,
    "0.91": '<!DOCTYPE rss SYSTEM "rss-0.91.dtd" [<!ENTITY nbsp "&#160;">]>'
    + DATED.replace('"2.0"', '"0.91"').replace("cost more", "cost&nbsp;more"),
    "careless": f'\n <?xml version="1.0"?><!-- <feed> -->{DATED}'.replace("&amp;", "&"),
    "foreign date": rss(f"{ITEM}<pubDate>Qua, 01 Mai 2024 11:00:00 -0300</pubDate>"),
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom"><title>The Post</title><entry>'
    '<title type="html">Fish &amp;amp; &lt;i&gt;chips&lt;/i&gt; cost more</title>'
    '<link rel="enclosure" href="https://post.example/1.mp3"/><link href="https://post.example/1"/>'
    "<published>2024-05-01T14:00:00Z</published><updated>2024-06-01T00:00:00Z</updated>"
    '<summary>Prices</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">'
    "<p>Prices rose.</p><p>Owners worry.</p></div></content></entry></feed>",
}


@pytest.mark.parametrize("kind", FEEDS)
def test_every_kind_of_feed_gives_the_same_article(kind):
    assert is_xml_feed(FEEDS[kind])
    assert (read_xml_feed(FEEDS[kind]).title, records(FEEDS[kind])) == ("The Post", [ARTICLE])


def test_json_feed():
    item = {
        "id": ARTICLE["id"],
        "url": "/1",
        "title": ARTICLE["title"],
        "content_html": "<p>Prices rose.</p><p>Owners worry.</p><script>x()</script>",
        "date_published": "2024-05-01T07:00:00-07:00",
    }
    feed = {"title": "The Post", "home_page_url": "https://post.example/", "items": [item]}
    assert read_json_feed(feed).records("feed", set()) == [ARTICLE]


def test_what_a_feed_calls_plain_text_loses_no_word():
    plain = "Why <table> & <b> are back"
    written = escape(plain)
    atom = FEEDS["atom"].partition("<entry>")[0]
    (entry,) = records(
        f"{atom}<entry><title>{written}</title><summary>{written}</summary></entry></feed>"
    )
    (item,) = read_json_feed({"items": [{"title": plain, "content_text": plain}]}).entries
    assert entry["title"] == entry["text"] == item.title == item.text == plain


def test_feed_files_may_use_the_same_guids(tmp_path):
    json_feed = '{"version": "https://jsonfeed.org/version/1", "items": [{"id": 1, "title": "C"}]}'
    (tmp_path / "a.rss").write_text(rss("<guid>1</guid><title>A</title>"))
    (tmp_path / "b.rss").write_text(rss("<guid>1</guid><title>B</title>", "<guid>2</guid>" + ITEM))
    (tmp_path / "c.json").write_text(json_feed)
    found = [document.id for document in cluster(read(tmp_path)).documents]
    assert found == ["1", f"{tmp_path}/b.rss#1", "2", f"{tmp_path}/c.json#1"]


@pytest.mark.parametrize(
    "item",
    [
        "<title>Item {}</title><link>https://post.example/{}</link>",
        "<title>Item {}</title><link>https://post.example/</link>",
        "<title>Same</title><description>Text {}</description>",
    ],
)
def test_items_that_share_a_guid_keep_their_own_ids_as_the_feed_moves_on(item):
    items = ["<guid>one</guid>" + item.format(n, n) for n in range(11)]
    today, tomorrow = ids(rss(*items[:10])), ids(rss(*items[1:]))
    assert len(set(today)) == 10
    assert today[1:] == tomorrow[:9]


def test_an_edit_or_a_new_tracking_parameter_keeps_the_id_and_a_repeat_counts_once():
    item = "<title>{}</title><link>https://post.example/?utm_source={}&amp;p=1#top</link>"
    assert ids(rss(item.format("A", 1), item.format("A", 2))) == ["https://post.example/?p=1#top"]
    assert ids(rss(item.format("Edited", 3))) == ["https://post.example/?p=1#top"]


def test_links_are_absolute_and_only_http():
    items = "<link>a/1</link>", "<link>javascript:x()</link>", "<guid>17</guid>"
    feed = records(rss(*(f"<title>T</title>{i}" for i in items)), "https://post.example/rss")
    assert [record.get("url") for record in feed] == [
        "https://post.example/a/1",
        None,
        None,
    ]


def test_an_aggregator_s_entries_name_their_own_sources():
    wrapped = "https://www.google.com/url?sa=t&amp;url=https://www.sun.example/2"
    credited = '<title>A</title><source url="https://star.example/rss">The Star</source>'
    first, second = records(rss(credited, f"<link>{wrapped}</link>"))
    assert (first["source"], second["source"]) == ("The Star", "sun.example")
    assert second["url"] == "https://www.sun.example/2"


@pytest.mark.parametrize(
    ("last", "kept"),
    [("Continue reading", False), ("The post {} appeared first on Post.", False), ("End {}", True)],
)
def test_a_feed_s_footer_is_no_part_of_its_articles(last, kept):
    texts = [f"Text {n}\n\n{last.format(n)}" for n in range(3)]
    feed = records(rss(*(f"<description>{text}</description>" for text in texts)))
    expected = texts if kept else ["Text 0", "Text 1", "Text 2"]
    assert [record["text"] for record in feed] == expected


def test_an_unreadable_date_loses_no_article():
    (record,) = records(rss(f"{ITEM}<pubDate>just now</pubDate>"))
    assert record["date"] == "just now"


def test_a_character_that_cannot_exist_loses_no_article():
    titles = "<title>Up &#55357;&#56832;</title>", "<title>B&#99999999;&#xzz;</title>"
    first, second = records(rss(*titles))
    assert (first["title"], second["title"][0]) == ("Up 😀", "B")


def test_a_feed_that_is_cut_off_is_refused():
    with pytest.raises(InputError, match="cut off"):
        read_xml_feed(DATED[:-60])


@pytest.mark.parametrize("value", ['"long text"', '"&b;&b;"', 'SYSTEM "secret.txt"'])
def test_entities_are_never_expanded(value):
    with pytest.raises(LimitError, match="entities"):
        read_xml_feed(f"<!DOCTYPE rss [<!ENTITY a {value}>]>" + rss("<title>&a;</title>"))


def test_opml_with_folders_and_bare_ampersands():
    listed = """<?xml version="1.0"?><opml><head><title>Mine</title></head><body>
        <outline text="Folder"><outline text="A &amp; B" xmlUrl="https://a.example/?x=1&y=2"/>
        </outline><outline title="C" XMLURL=' https://c.example/ '></outline></body></opml>"""
    assert read_opml(listed) == {"https://a.example/?x=1&y=2": "A & B", "https://c.example/": "C"}
    with pytest.raises(InputError, match="no feed"):
        read_opml("<opml><body><outline text='A note'/></body></opml>")


PIECES = ["<", ">", "&", "&#", "]]>", "<![", "<!--", "</item>", "<entry>", "<link>//[", "\0", "é"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(list(FEEDS.values())),
    st.lists(st.tuples(st.integers(0, 600), st.sampled_from(PIECES)), max_size=4),
)
def test_a_damaged_feed_gives_distinct_ids_or_a_clear_error(text, damage):
    for place, piece in damage:
        text = text[:place] + piece + text[place:]
    try:
        found = ids(text)
    except InputError:
        return
    assert len(set(found)) == len(found)


def test_a_bare_ampersand_stays_as_written():
    titles = ("AT&T buys R&amp;D", "<![CDATA[Q&A]]>")
    items = "".join(f"<item><title>{title}</title></item>" for title in titles)
    feed = records(f"<rss><channel>{items}</channel></rss>")
    assert [record["title"] for record in feed] == ["AT&T buys R&D", "Q&A"]

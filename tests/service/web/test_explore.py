import csv
import json
import subprocess
import sys
from typing import get_args

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

import corymb
from corymb.options.methods import Method

TEXTS = [
    "Solar panels cut the power bill",
    "Cheap solar panels for a roof",
    "A solar panel on every school",
    "Sourdough bread needs a starter",
    "How to bake sourdough bread",
]


def groups_of(documents, **options):
    return [(c.label, c.size) for c in corymb.cluster(documents, depth=2, **options).clusters]


def paste(page, text):
    page.driver.execute_script("arguments[0].value = arguments[1]", page.one("textarea"), text)
    page.click("Group the text")


@pytest.fixture
def start(page, server):
    page.open(server.url)
    return page


@pytest.fixture
def example(start):
    start.click("Group the example")
    start.one(".tile")
    return start


def test_the_example_shows_the_librarys_groups_with_areas_to_match(example):
    expected = groups_of(corymb.example())
    assert example.groups() == expected
    tiles = {
        tile.get_attribute("aria-label"): tile.rect for tile in example.all(".tile:not(.part)")
    }
    boxes = [(tiles[f"{label}, {size} documents"], size) for label, size in expected]
    areas = [box["width"] * box["height"] / size for box, size in boxes]
    assert max(areas) < 1.15 * min(areas)


def test_a_group_opens_with_its_documents_terms_and_subgroups(example):
    result = corymb.cluster(corymb.example(), depth=2)
    titles = {document.id: document.title for document in result.documents}
    group = next(cluster for cluster in result.clusters[1:] if cluster.children)
    example.click(group.label, within="nav")
    shown = example.texts(".documents h3")
    assert shown[0] == titles[group.representative]
    assert sorted(shown) == sorted(titles[member] for member in group.documents)
    assert group.terms[0] in example.texts(".documents mark")

    child = group.children[-1]
    example.all(".subgroups button")[-1].click()
    assert example.texts(".details h2") == [child.label]
    assert len(example.all(".documents li")) == child.size


@pytest.mark.parametrize(
    ("terms", "text", "marked"),
    [
        (
            ["batteries"],
            "A battery, Batteries and a batter's bat",
            ["battery", "Batteries"],
        ),
        (["cars"], "car cars care scar", ["car", "cars"]),
        (["solar", "solar panel"], "solar-panels or solar", ["solar-panels", "solar"]),
        (["C", "(a|b"], "C++ C# C a (a|b", ["C", "(a|b"]),
        (["地震", "NHK"], "大地震をNHKが速報", ["地震", "NHK"]),
        (["זהב"], "מחיר זהב עלה", ["זהב"]),
    ],
)
def test_terms_are_marked_as_whole_words_in_any_form(start, terms, text, marked):
    script = """const [terms, text] = arguments;
        return import("./report/highlight.js").then(({ highlighted, termPattern }) =>
          highlighted(text, termPattern(terms)).flatMap((part) => part.textContent ?? []));"""
    assert start.driver.execute_script(script, terms, text) == marked


def test_options_regroup_and_reset(example):
    method = Select(example.one("[name=method]"))
    assert {option.get_attribute("value") for option in method.options} == set(get_args(Method))
    method.select_by_value("kmeans")
    Select(example.one("[name=vectors]")).select_by_value("tfidf")
    Select(example.one("[name=language]")).select_by_value("de")
    example.one("[name=k]").send_keys("3", Keys.ENTER)
    example.shows(".summary", "3 groupskmeans · tfidf · German")
    options = {"method": "kmeans", "vectors": "tfidf", "language": "de", "k": 3}
    assert example.groups() == groups_of(corymb.example(), **options)
    example.click("Reset")
    example.shows(".summary", "English")
    assert example.groups() == groups_of(corymb.example())


@pytest.mark.parametrize("method", ["auto", "bisecting"])
def test_dragging_the_cut_gives_the_trees_groups(example, method):
    tree = corymb.tree(corymb.example(), method=method)
    Select(example.one("[name=method]")).select_by_value(method)
    example.shows(".summary", tree.method)
    example.click("Dendrogram")
    handle = example.one(".cut span")
    before = int(example.one(".cut").get_attribute("aria-valuenow"))
    ActionChains(example.driver, 0).drag_and_drop_by_offset(handle, 60, 0).perform()
    k = int(example.one(".cut").get_attribute("aria-valuenow"))
    assert k > before
    for wanted in (k, k - 1):
        example.shows(".summary", f"in {wanted} groups")
        expected = [(cluster.label, cluster.size) for cluster in tree.cut(wanted, depth=2).clusters]
        assert example.groups() == expected
        named = {
            band.get_attribute("title").rpartition(", ")[0] for band in example.all(".names > *")
        }
        assert named == {label for label, _ in expected}
        example.driver.switch_to.active_element.send_keys(Keys.LEFT)


def test_a_tree_deeper_than_its_drawing_keeps_every_document(start):
    paste(start, json.dumps([f"link{n}x link{n + 1}x chain" for n in range(400)] + ["", "!!!"]))
    Select(start.one("[name=method]")).select_by_value("single")
    start.shows(".summary", "single")
    start.click("Dendrogram")
    start.one(".cut").send_keys(Keys.END)
    start.shows(".summary", "402 documents in 300 groups2 unclustered")
    titles = start.driver.execute_script(
        "return [...arguments[0].children].map(e => e.title)", start.one(".names")
    )
    assert sum(int(title.split()[-2]) for title in titles) == 400


def test_the_keyboard_alone_reaches_a_group(start):
    def press(*keys):
        ActionChains(start.driver, 0).send_keys(*keys).perform()

    def tab_to(selector):
        for _ in range(20):
            press(Keys.TAB)
            if start.all(f"{selector}:focus"):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to(".start .primary")
    press(Keys.ENTER)
    start.one(".tile")
    tab_to(".groups button")
    press(Keys.END, Keys.UP, Keys.ENTER)
    assert start.texts(".details h2") == start.texts(".groups > ol > li > button .label")[-2:-1]
    tab_to(".tile")
    tab_to(".documents a")


def test_a_dropped_file_with_unusual_columns_asks_for_its_fields(start):
    drop = """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], "notes.csv"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));"""
    start.driver.execute_script(drop, "owner,remark\n" + "".join(f"Ann,{t}\n" for t in TEXTS))
    start.shows(".failed", "'remark'")
    start.click("Choose the text fields")
    start.click("remark")
    start.click("Group by these")
    assert start.groups() == groups_of(TEXTS)


def test_an_engines_response_is_pasted_with_its_query(start):
    documents = [{"id": 2**62 + at, "title": [text]} for at, text in enumerate(TEXTS)]
    response = {"responseHeader": {"params": {"q": "home"}}, "response": {"docs": documents}}
    paste(start, json.dumps(response))
    assert start.groups() == groups_of(TEXTS, query="home")
    assert start.one("[name=query]").get_attribute("value") == "home"


@pytest.mark.parametrize(("text", "said"), [("[]", "no documents"), ('{"a": ', "JSON")])
def test_bad_input_says_why_and_keeps_the_text(start, text, said):
    paste(start, text)
    start.shows(".failed", said)
    assert start.one("textarea").get_attribute("value") == text


def test_one_document_has_no_tree(start):
    paste(start, "Just one text")
    start.click("Dendrogram")
    start.shows(".dendrogram", "at least two")


def test_markup_stays_text_and_only_web_addresses_are_links(start, hostile, tmp_path):
    (tmp_path / "<img src=x>.json").write_text(json.dumps(hostile))
    start.upload(tmp_path / "<img src=x>.json")
    start.click("Dendrogram")
    start.one(".names > *")
    seen, links = "", []
    for row in start.all(".groups > ol > li > button"):
        row.click()
        start.assert_text_stayed_text()
        seen += start.one(".details").text
        links += [link.get_attribute("href") for link in start.all(".details a")]
    assert "<marquee> <blink> List<String>" in seen
    assert sorted(links) == ["https://music.example/a", "https://music.example/b"]


def test_the_policy_stops_markup_that_a_script_would_write(start):
    script = "try { document.body.innerHTML = '<b>' } catch (error) { return error.message }"
    assert "TrustedHTML" in start.driver.execute_script(script)
    assert start.driver.get_log("browser")


def test_downloads_hold_what_is_on_show(example):
    example.one("[name=k]").send_keys("4", Keys.ENTER)
    example.shows(".summary", "4 groups")
    shown = example.groups()
    for name in ("JSON", "CSV", "Report"):
        example.click("Download")
        example.click(name)
        example.until(lambda: not example.all("dialog"))
    saved = json.loads(example.downloaded("groups.json").read_text())
    assert [(cluster["label"], cluster["size"]) for cluster in saved["clusters"]] == shown
    with example.downloaded("groups.csv").open(encoding="utf-8-sig") as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    assert [(label, labels.count(label)) for label, _ in shown] == shown
    example.open(example.downloaded("groups.html").as_uri())
    assert example.groups() == shown


def test_the_copied_code_runs_and_gives_the_same_groups(start, tmp_path):
    paste(start, json.dumps([*TEXTS, "It's $(touch ran) `touch ran`\nEND\n\\"]))
    start.one("[name=query]").send_keys('it\'s "$HOME"', Keys.ENTER)
    start.one("[name=k]").send_keys("3", Keys.ENTER)
    start.shows(".summary", "3 groups")
    shown = start.groups()
    start.click("Code")
    start.click("Save documents.json")
    start.downloaded("documents.json")
    curl, python = start.texts("dialog pre")
    answer = json.loads(subprocess.check_output(["sh", "-c", curl], cwd=tmp_path))
    assert [(cluster["label"], cluster["size"]) for cluster in answer["clusters"]] == shown
    assert not (tmp_path / "ran").exists()
    printed = subprocess.check_output([sys.executable, "-c", python], cwd=tmp_path, text=True)
    assert all(f"{size}  {label}" in printed for label, size in shown)


def test_right_to_left_text_fits_a_phone(start):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    start.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    paste(start, json.dumps(["מחיר הזהב עלה היום", "מחיר הזהב ירד " + "א" * 200, *TEXTS[3:]]))
    start.click("מחיר", within="nav")
    assert {p.value_of_css_property("direction") for p in start.all(".documents p[dir]")} == {"rtl"}
    overflow = "return arguments[0].scrollWidth - arguments[0].clientWidth"
    assert [start.driver.execute_script(overflow, start.one(s)) for s in ("html", ".details")] == [
        0,
        0,
    ]

"""Stories through HTTP and the command."""

import json

import pytest

from corymb_service import Collection

NEWS = "/v1/collections/news"


@pytest.fixture
def news(day):
    collection = Collection("news")
    collection.add(day)
    return collection


def test_all_interfaces_give_one_answer(news, client, run):
    page = client.get(f"{NEWS}/stories?min_sources=2&order=time").json
    assert [story["size"] for story in page["stories"]] == [2, 3]
    assert page == news.stories(min_sources=2, order="time")
    printed = run("stories", "news", "--min-sources", 2, "--order", "time", "--format", "json")
    assert json.loads(printed.stdout) == page

    story = page["stories"][0]
    assert client.get(f"{NEWS}/stories/{story['id']}").json == story
    assert json.loads(run("stories", "news", story["id"], "--format", "json").stdout) == story

    topics = client.get(f"{NEWS}/topics?k=2").json["clusters"]
    printed = run("stories", "news", "--topics", "--k", 2, "--format", "json")
    assert json.loads(printed.stdout)["clusters"] == topics
    assert topics[0]["label"] in run("stories", "news", "--topics", "--k", 2).stdout


@pytest.mark.parametrize(
    ("path", "status", "named"),
    [
        ("news/stories?limit=1001", 400, "'limit'"),
        ("news/stories?cursor=x", 400, "'cursor'"),
        ("news/stories?since=x", 400, "'since'"),
        ("news/stories?after=01/02/2025", 400, "'after'"),
        ("news/stories?order=size", 400, "'order'"),
        ("news/stories/999", 404, "999"),
        (f"news/stories/{'9' * 30}", 404, "999"),
        ("none/stories", 404, "'none'"),
    ],
)
def test_a_bad_request_names_its_fault(news, client, path, status, named):
    answer = client.get(f"/v1/collections/{path}")
    assert answer.status_code == status
    assert named in answer.json["detail"]


def test_the_command_shows_a_story_with_its_articles(news, run, day):
    text = run("stories", "news", news.stories()["stories"][0]["id"]).stdout
    assert "3 articles | Paper 0, Paper 1, Paper 2" in text
    assert all(article["title"] in text for article in day[:3])


def test_a_digest_file_remembers_what_was_told(news, run, tmp_path):
    digest = "stories", "news", "--limit", 1, "--digest", tmp_path / "seen"
    assert run(*digest).stdout.count("Paper 0") == 3
    assert "Paper 0" not in run(*digest).stdout
    news.add(["Mayor resigns"])
    assert run(*digest).stdout.splitlines()[0].endswith("Mayor resigns")

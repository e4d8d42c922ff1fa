"""The goodness curve and the methods' options, through all three interfaces."""

import json
from itertools import combinations
from xml.etree import ElementTree

import pytest

import corymb

WORDS = ["solar panel roof watt grid", "bread flour oven yeast rye", "goal match team cup coach"]
TEXTS = [" ".join(some) for words in WORDS for some in combinations(words.split(), 4)]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "texts.json").write_text(json.dumps(TEXTS))
    return tmp_path / "texts.json"


@pytest.mark.parametrize("criterion", ["similarity", "information", "description-length"])
def test_one_curve_through_every_interface(criterion, run, client, path):
    curve = corymb.curve(TEXTS, criterion=criterion, max_k=8).to_dict()
    assert curve["k"] == 3
    assert [point["k"] for point in curve["points"]] == list(range(1, 9))
    printed = run("curve", path, "--criterion", criterion, "--max-k", 8, "--format", "json")
    assert json.loads(printed.stdout) == curve
    body = {"documents": TEXTS, "criterion": criterion, "max_k": 8}
    sent = client.post("/v1/curve", json=body).json
    assert (sent["k"], sent["points"]) == (3, curve["points"])


@pytest.mark.parametrize("method", ["bisecting", "group-average"])
def test_the_curve_shows_the_number_that_cluster_chooses(method):
    curve = corymb.curve(corymb.example(), method=method)
    result = corymb.cluster(corymb.example(), method=method)
    assert (len(result.clusters), result.meta["criterion"]) == (curve.k, curve.criterion)


def test_the_plot_marks_the_chosen_point(run, client, path, tmp_path):
    plot = corymb.curve(TEXTS).to_svg()
    root = ElementTree.fromstring(plot)
    points = root.find(f"{SVG}polyline").get("points").split()
    points = [tuple(map(float, point.split(","))) for point in points]
    mark = root.findall(f"{SVG}circle")[-1]
    assert len(points) == len(TEXTS)
    assert (float(mark.get("cx")), float(mark.get("cy"))) == points[2]
    assert points[2][1] == min(down for _, down in points)

    run("curve", path, "--output", tmp_path / "curve.svg")
    assert (tmp_path / "curve.svg").read_text() == plot
    sent = client.post("/v1/curve", json={"documents": TEXTS, "format": "svg"})
    assert (sent.mimetype, sent.text) == ("image/svg+xml", plot)


def test_the_table_marks_the_chosen_row(run, path):
    rows = [line.split() for line in run("curve", path).stdout.splitlines()]
    assert [row[0] for row in rows if "chosen" in row] == ["3"]


def test_one_document_has_one_point_and_none_is_an_error(client):
    curve = corymb.curve(["solar"])
    assert (curve.k, curve.values) == (1, [0])
    assert "k = 1" in curve.to_svg()
    refused = client.post("/v1/curve", json={"documents": ["", "the"]})
    assert refused.status_code == 400
    assert "No document has a term" in refused.json["detail"]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "bisecting", "ways": 3, "split_depth": 1, "split": "size", "restarts": 5},
        {"method": "kmeans", "k": 3, "distance": "manhattan", "seeding": "hac", "seed": 7},
        {"method": "medoids", "criterion": "information", "iterations": 9},
        {"method": "mixture", "k": 3, "overlap": 0.3, "tolerance": 0},
    ],
)
def test_the_methods_options_serve_every_interface(options, run, client, path):
    clusters = corymb.cluster(TEXTS, **options).to_dict()["clusters"]
    assert [cluster["size"] for cluster in clusters] == [5, 5, 5]
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    printed = run("cluster", path, *flags, "--format", "json")
    assert json.loads(printed.stdout)["clusters"] == clusters
    sent = client.post("/v1/cluster", json={"documents": TEXTS, **options})
    assert sent.json["clusters"] == clusters

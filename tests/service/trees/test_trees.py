import gzip
import json

import pytest

import corymb

DOCUMENTS = list(corymb.example())
TICKETS = """id,text,team
1,solar panel,energy
2,solar panel prices,energy
3,cat food,pets
4,cat food bowl,pets
"""


@pytest.fixture
def tree():
    return corymb.tree(DOCUMENTS)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "documents.json"
    path.write_text(json.dumps(DOCUMENTS))
    return path


def test_every_interface_gives_the_same_exports(tree, client, run, source):
    def both(format):
        answer = client.post("/v1/tree", json={"documents": DOCUMENTS, "format": format})
        return answer, run("tree", source, "--format", format).stdout

    scipy = {"ids": tree.ids, "linkage": tree.to_scipy().tolist()}
    for format, expected in {"json": tree.to_dict(), "scipy": scipy}.items():
        answer, printed = both(format)
        assert answer.json == json.loads(printed) == expected
    for format, kind, expected in [
        ("newick", "text/plain", tree.to_newick()),
        ("svg", "image/svg+xml", tree.to_svg()),
    ]:
        answer, printed = both(format)
        assert answer.text == printed == expected
        assert answer.mimetype == kind


def test_a_saved_tree_is_cut_again_over_http(tree, client):
    saved = client.post("/v1/tree", json={"documents": DOCUMENTS, "k": 3}).json
    assert saved["result"]["clusters"] == tree.cut(3).to_dict()["clusters"]
    expected = tree.cut(6, depth=2).to_dict()["clusters"]
    wrapped = client.post("/v1/tree/cut", json={"tree": saved, "k": 6, "depth": 2})
    bare = client.post("/v1/tree/cut?k=6&depth=2", json=saved)
    assert wrapped.json["clusters"] == bare.json["clusters"] == expected
    assert client.post("/v1/tree/cut?k=6&format=svg", json=saved).text == tree.to_svg(6)


def test_a_saved_tree_is_cut_again_by_the_command(tree, run, source, tmp_path):
    saved, drawing = tmp_path / "tree.json.gz", tmp_path / "tree.SVG"
    run("tree", source, "--output", saved)
    printed = run("cut", saved, "--threshold", 0.05, "--format", "json").stdout
    assert json.loads(printed)["clusters"] == tree.cut(threshold=0.05).to_dict()["clusters"]
    table = run("cut", "-", "-k", 6, input=gzip.decompress(saved.read_bytes())).stdout
    assert all(cluster.label in table for cluster in tree.cut(6).clusters)
    for command, given in (("cut", saved), ("tree", source)):
        run(command, given, "-k", 6, "--output", drawing)
        assert drawing.read_text("utf-8") == tree.to_svg(6)
        drawing.unlink()
    assert "this is the input" in run("cut", saved, "--output", saved).stderr


def test_a_cut_is_drawn_to_a_gzipped_file(tree, run, source, tmp_path):
    saved, drawing = tmp_path / "tree.json", tmp_path / "cut.svg.gz"
    run("tree", source, "--output", saved)
    assert run("cut", saved, "--k", 2, "--output", drawing).exit_code == 0
    assert gzip.decompress(drawing.read_bytes()).decode() == tree.to_svg(2)


def test_the_command_evaluates_a_result(run, tmp_path):
    path = tmp_path / "tickets.csv"
    path.write_text(TICKETS)
    result = run("cluster", path, "-k", 2, "--format", "json").stdout
    printed = run("evaluate", "-", path, "--labels", "team", "--format", "json", input=result)
    assert json.loads(printed.stdout)["nmi"] == 1
    assert "energy" in run("evaluate", "-", path, "--labels", "team", input=result).stdout
    assert "Separation" in run("evaluate", "-", path, input=result).stdout


def test_http_evaluates_a_result(client):
    result, labels = corymb.cluster(DOCUMENTS, k=4), [at % 3 for at in range(len(DOCUMENTS))]
    body = {"result": result.to_dict(), "labels": labels, "documents": DOCUMENTS, "beta": 2}
    expected = corymb.evaluate(result, labels, beta=2).to_dict()
    assert client.post("/v1/evaluate", json=body).json == expected


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("tree", {"documents": ["a"], "method": "kmeans"}, "'method'"),
        ("tree", {"documents": ["a"], "format": "newick", "k": 2}, "whole tree"),
        ("tree", {"documents": ["a"], "leaves": 2}, "'bisecting'"),
        ("tree/cut", [], "'tree'"),
        ("tree/cut", {"documents": ["a"]}, "not a tree"),
        ("evaluate", {}, "'result'"),
        ("evaluate", {"result": {"clusters": []}, "documents": "a"}, "'documents'"),
        ("evaluate", {"result": {"clusters": []}, "label": []}, "'label'"),
    ],
)
def test_a_bad_request_names_its_cause(client, path, body, cause):
    answer = client.post(f"/v1/{path}", json=body)
    assert answer.status_code == 400
    assert cause in answer.json["detail"]


def test_a_saved_tree_is_held_to_the_limits(tree, make_client):
    answer = make_client(max_documents=5).post("/v1/tree/cut", json=tree.to_dict())
    assert "max_documents" in answer.json["detail"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cut", "-"], "not the JSON that `corymb tree` writes"),
        (["cut", "missing.json"], "missing.json"),
        (["tree", "-", "--output", "tree.png"], ".svg"),
        (["evaluate", "-"], "FILE"),
    ],
)
def test_bad_input_to_a_command_is_a_message(run, arguments, cause):
    outcome = run(*arguments, input=TICKETS)
    assert outcome.exit_code
    assert cause in outcome.stderr

import json
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.cluster import hierarchy

import corymb
from corymb.clustering import methods
from corymb.options.methods import LINKAGES

METHODS = ["auto", *LINKAGES, "bisecting"]
TEXTS = ["solar panel", "", "solar panel prices", "cat food", "Solar panels!", "cat food bowl"]


def again(tree):
    return corymb.DocumentTree.from_dict(json.loads(json.dumps(tree.to_dict(), allow_nan=False)))


def groups(result):
    return sorted(sorted(cluster.documents) for cluster in result.clusters)


def lines(svg):
    root = ElementTree.fromstring(svg)
    for hidden in root.findall(".//{*}title"):
        hidden.text = ""
    return ["".join(text.itertext()) for text in root.findall("{*}text")]


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize(
    "cut", [{}, {"criterion": "drop"}, {"k": 5}, {"threshold": 0.1}, {"k": 3, "depth": 3}]
)
def test_a_cut_is_what_cluster_gives(method, cut):
    expected = corymb.cluster(corymb.example(), method=method, **cut)
    found = corymb.tree(corymb.example(), method=method).cut(**cut)
    assert found == expected
    assert found.meta.get("inversions") == expected.meta.get("inversions")


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_tree_cuts_the_same_without_clustering(method, monkeypatch):
    tree = corymb.tree(corymb.example(), method=method, banned_labels=["guitar"], explain=True)
    monkeypatch.delattr(methods, "linkage")
    monkeypatch.delattr(methods, "bisect")
    loaded = again(tree)
    assert loaded.to_dict() == tree.to_dict()
    for k in (None, 1, 7):
        assert loaded.cut(k, depth=2) == tree.cut(k, depth=2)
    assert len(loaded.cut(7).clusters) == 7


def test_equal_texts_with_different_embeddings_stay_apart_once_saved():
    tree = corymb.tree(["bank", "bank", "river", ""], embeddings=[[1, 0], [0, 1], [0.1, 1], [0, 0]])
    assert groups(again(tree).cut(2)) == [[0], [1, 2]]
    assert again(tree).cut(2).meta["vectors"] == "given"


@pytest.mark.parametrize("method", ["average", "bisecting"])
def test_a_saved_tree_of_embeddings_breaks_ties_and_folds_copies_as_before(method):
    texts = [document["title"] for document in corymb.example()] * 2
    vectors = np.random.default_rng(0).normal(size=(len(texts), 3))
    few = {"leaves": 9} if method == "bisecting" else {}
    tree = corymb.tree(texts, embeddings=vectors, method=method, explain=True, **few)
    loaded = again(tree)
    assert loaded.to_dict() == tree.to_dict()
    for k in (None, 3, 40):
        assert loaded.cut(k, depth=2) == tree.cut(k, depth=2)
    assert loaded.to_svg() == tree.to_svg()


def test_children_divide_their_parent():
    result = corymb.tree(corymb.example()).cut(1, depth=2)
    (top,) = result.clusters
    assert len(top.children) > 1
    assert sorted(one for child in top.children for one in child.documents) == sorted(top.documents)


def test_the_order_of_documents_changes_nothing():
    documents = [{"id": at, "text": f"word{at % 5} word{at % 7 + 5}"} for at in range(40)]
    expected = groups(corymb.tree(documents).cut(6))
    random.Random(0).shuffle(documents)
    assert groups(corymb.tree(documents).cut(6)) == expected


def test_exports_have_a_leaf_for_each_document_that_is_not_blank():
    tree = corymb.tree(TEXTS)
    merges = tree.to_scipy()
    assert tree.ids == [0, 2, 3, 4, 5]
    assert hierarchy.is_valid_linkage(merges)
    assert merges[0].tolist() == [0, 3, 0, 2]
    flat = hierarchy.fcluster(merges, 2, "maxclust")
    assert flat[0] == flat[1] == flat[3] != flat[2] == flat[4]
    assert "('0':0,'4':0)" in tree.to_newick()
    assert groups(tree.cut(9)) == [[0, 4], [2], [3], [5]]
    assert tree.cut(9).unclustered == [1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [[], [""], ["", "the"], ["cat"], ["cat", "cat"], ["cat", "dog"]])
def test_tiny_inputs(texts, method):
    tree = again(corymb.tree(texts, method=method))
    words = [text for text in texts if text in ("cat", "dog")]
    assert len(tree.cut(depth=2).clusters) == len(set(words))
    assert tree.to_scipy().shape == (max(len(words) - 1, 0), 4)
    assert tree.to_newick().count("'") == 2 * len(words)
    assert lines(tree.to_svg())[0].startswith(f"{len(words)} document")


def test_texts_that_merge_one_at_a_time():
    vectors = np.column_stack([np.linspace(1, 0.1, 1500), np.eye(1500)])
    tree = again(
        corymb.tree([f"w{at}x" for at in range(1500)], embeddings=vectors, method="single")
    )
    assert tree.to_scipy()[:, 3].tolist() == list(range(2, 1501))
    assert sorted(cluster.size for cluster in tree.cut(3, depth=5).clusters) == [1, 1, 1498]
    assert tree.to_newick().count("(") == 1499
    assert len(lines(tree.to_svg(3))) < 130


def test_a_small_drawing_shows_every_document_under_its_group():
    tree, documents = corymb.tree(corymb.example()), corymb.example()
    shown = lines(tree.to_svg(8))
    assert {document["title"] for document in documents} <= set(shown)
    assert {f"{c.label} ({c.size})" for c in tree.cut(8).clusters if c.size > 1} <= set(shown)


def test_a_large_drawing_folds_its_branches_and_names_them():
    topics = ["volcano", "violin", "vaccine", "village"]
    tree = corymb.tree([f"{topics[at % 4]} w{at}x" for at in range(2000)])
    shown = lines(tree.to_svg(4, branches=4))
    assert sorted(line.partition(")")[0] for line in shown[-4:]) == [
        f"{topic} (500" for topic in sorted(topics)
    ]


def test_text_in_a_drawing_stays_text():
    texts = [
        'x < y && "z" ]]> \x00\x1b\ud83d cats',
        "&lt;/text&gt;&lt;script&gt; dogs",
        "地震" * 99,
    ]
    svg = corymb.tree(texts).to_svg(3)
    assert not ElementTree.fromstring(svg.encode()).findall(".//{*}script")
    assert any(line.startswith('x < y && "z" ]]>') for line in lines(svg))
    assert any(line.endswith("…") and len(line) < 45 for line in lines(svg))


@pytest.mark.parametrize(
    "cut", [{"k": 0}, {"k": 2.5}, {"k": True}, {"threshold": np.nan}, {"k": 2, "threshold": 0}]
)
def test_a_bad_cut_names_its_option(cut):
    with pytest.raises(corymb.InputError, match=f"'{next(iter(cut))}'"):
        corymb.tree(TEXTS).cut(**cut)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": None}, "not a tree"),
        ({"documents": None}, "'documents'"),
        ({"merges": [[0, 1]]}, "four numbers"),
        ({"merges": None}, "four numbers"),
        ({"merges": [[0, 1, 0, 2], [0, 2, 0, 2], [4, 5, 1, 4]]}, "each node once"),
        ({"merges": [[0, 4, 0, 2], [1, 2, 0, 2], [3, 5, 1, 4]]}, "after it was made"),
        ({"merges": [[0, 1, None, 2], [2, 3, 0, 2], [4, 5, 1, 4]]}, "height"),
        ({"leaves": [0]}, "for each document"),
        ({"leaves": [0, None, 1, 2, 0, 9]}, "each of the numbers"),
        ({"leaves": [0, None, 1, 2, 0, 2]}, "from 0 to 3"),
        ({"leaves": [0, 1, None, 2, 1, 3]}, "blank"),
        ({"rows": 3}, "'rows' does not hold a whole number"),
        ({"rows": [0, None, 0, 1, 0, 2]}, "copies are in different leaves"),
        ({"options": {"language": 3}}, "'language'"),
    ],
)
def test_a_damaged_tree_is_refused(change, message):
    with pytest.raises(corymb.InputError, match=message):
        corymb.DocumentTree.from_dict(corymb.tree(TEXTS).to_dict() | change)


def test_outliers_do_not_take_up_the_default_trees_top_groups():
    topics = ["lava crater shared", "violin sonata shared"]
    texts = [f"{topics[at % 2]} w{at}x" for at in range(400)] + ["lone outlier"]
    cut = corymb.tree(texts, language="en").cut(2)
    assert sorted(cluster.size for cluster in cut.clusters) == [200, 201]

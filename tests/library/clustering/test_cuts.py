import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import corymb
from corymb.clustering.cuts import cut, nested
from corymb.clustering.exports import newick, unfolded
from corymb.clustering.outline import outline
from corymb.clustering.tree import Tree
from corymb.options.methods import LINKAGES


def tree_of(rows, method="average"):
    return Tree.over_rows(corymb.linkage(normalize(rows), method))


def scattered(count=60):
    return np.random.default_rng(0).normal(size=(count, 8))


def blocks(*memberships):
    """Rows with a column for each group that they are in, and one of their own."""
    columns = [np.eye(max(groups) + 1)[groups] for groups in memberships]
    return np.hstack([*columns, 0.5 * np.eye(len(memberships[0]))])


def chain(count):
    steps = np.arange(count - 1)
    joined = np.where(steps, count + steps - 1, 0)
    return Tree.over_rows(np.column_stack([steps + 1, joined, steps / count, steps + 2]))


def same(one, other):
    return adjusted_rand_score(one, other) == 1


@pytest.mark.parametrize("method", LINKAGES)
@pytest.mark.parametrize("rows", [scattered(20), np.eye(6).repeat(3, axis=0)], ids=["free", "ties"])
def test_k_gives_exactly_k_groups_each_inside_the_last(rows, method):
    tree, before = tree_of(rows, method), np.zeros(len(rows))
    for k in range(1, len(rows) + 3):
        groups = cut(tree, k)
        assert set(groups) == set(range(min(k, len(rows))))
        assert len(set(zip(groups, before, strict=True))) == len(set(groups))
        before = groups


@pytest.mark.parametrize("method", LINKAGES)
def test_a_threshold_cuts_as_scipy_does(method):
    tree = tree_of(scattered(), method)
    for threshold in np.linspace(-1, 1, 201):
        expected = hierarchy.fcluster(tree.merges, 1 - threshold, "distance")
        assert len(set(zip(cut(tree, threshold=threshold), expected, strict=True))) == max(expected)
        assert cut(tree, threshold=threshold).max() + 1 == max(expected)


def test_an_inversion_is_counted_and_does_not_beat_the_threshold():
    rows = [[1, 0, 0], [0.6, 0.8, 0], [0.58, 0.29, 0.7612]]
    tree = tree_of(rows, "centroid")
    assert tree.similarities == pytest.approx([0.6, 0.648], abs=1e-3)
    assert tree.inversions == 1
    assert cut(tree, threshold=0.62).tolist() == [0, 1, 2]
    assert cut(tree, threshold=0.6).tolist() == [0, 0, 0]
    assert ":-" not in newick(tree, "abc")


def test_rounding_is_no_inversion():
    assert tree_of(np.tile([0.1, 0.7, 0.3], (50, 1)), "centroid").inversions == 0


@pytest.mark.parametrize("method", ["average", "single", "complete"])
def test_the_largest_drop_finds_the_topics_despite_an_outlier(method):
    topics = np.append(np.arange(30) % 3, 3)
    assert same(cut(tree_of(blocks(topics, topics // 3), method)), topics)


@pytest.mark.parametrize(
    ("rows", "groups"), [(np.eye(1), 1), (np.eye(2), 2), (np.eye(5), 5), (np.ones((5, 2)), 1)]
)
def test_with_no_drop_rows_are_all_apart_or_all_together(rows, groups):
    assert cut(tree_of(rows)).max() + 1 == groups


def test_levels_find_subtopics():
    subtopics = np.arange(60) % 6
    top, middle = nested(tree_of(blocks(subtopics // 3, subtopics)), 2, k=2)
    assert same(top, subtopics // 3)
    assert same(middle, subtopics)


def test_strays_make_one_child_together():
    subtopics = np.array([0] * 40 + [1] * 40 + [2, 3, 4])
    rows = blocks(subtopics * 0, np.maximum(subtopics, 1), subtopics)
    assert same(nested(tree_of(rows), 2, k=1)[1], np.minimum(subtopics, 2))


def test_splits_make_a_tree_whose_leaves_hold_several_rows():
    tree = Tree.from_splits([(0, 1, 0.1), (1, 2, 0.5), (0, 3, 0.3)], np.array([0, 0, 1, 2, 2, 3]))
    assert same(cut(tree, 2), [0, 0, 1, 1, 1, 0])
    assert same(cut(tree, 3), [0, 0, 1, 2, 2, 0])
    assert same(cut(tree, threshold=0.4), [0, 0, 1, 1, 1, 3])
    merges = unfolded(tree)
    assert hierarchy.is_valid_linkage(merges)
    assert same(hierarchy.fcluster(merges, 0.6, "distance"), [0, 0, 1, 1, 1, 3])
    assert merges[-1, 3] == 6


def test_newick_has_quoted_names_and_branch_lengths():
    tree = Tree.over_rows(np.array([[0, 1, 0.25, 2], [2, 3, 1, 3]]))
    assert newick(tree, ["it's", "a:(b)\n", 7]) == "('7':1,('it''s':0.25,'a:(b) ':0.25):0.75);\n"


def test_an_outline_passes_over_strays():
    topics = np.array([0] * 10 + [1] * 10 + [2] * 10 + [3, 4])
    tree = tree_of(blocks(topics, np.maximum(topics, 2)))
    branches, joins = outline(tree, 3)
    assert tree.sizes[branches].tolist() == [10, 10, 10]
    assert len(joins) == 2


def test_nothing_recurses_on_depth():
    tree = chain(20_000)
    assert np.bincount(cut(tree, 3)).tolist() == [1, 1, 19_998]
    assert len(nested(tree, 3)) == 3
    assert newick(tree, range(20_000)).count("(") == 19_999
    assert tree.sizes[outline(tree, 10)[0]].sum() == 20_000

"""Refinement against a slow version that really takes each row out of its groups."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from corymb.arrays import unit
from corymb.clustering import refinement
from corymb.clustering.refinement import Evidence, Refinement
from corymb.clustering.shares import Shares
from corymb.vectors.dense import centred


def slow_fit(terms, vectors, shares):
    usage = terms.sum(axis=0)
    smoothing = usage**refinement.SMOOTHING_POWER
    smoothing *= refinement.SMOOTHING / smoothing.mean()

    def logs(shares):
        counts = terms.T @ shares + smoothing[:, None]
        return np.log(counts / counts.sum(axis=0))

    plain = refinement.PLAINNESS * usage / usage.sum() @ logs(shares)
    best = []
    for row in range(len(terms)):
        others = shares * (np.arange(len(terms)) != row)[:, None]
        words = terms[row] @ (logs(others) - plain) / max(terms[row].sum(), 1) ** 0.5
        cosines = unit(others.T @ vectors) @ vectors[row]
        scores = refinement.TERM_WEIGHT * words + refinement.CONCENTRATION * cosines
        best.append(scores[(scores + refinement.SIZE_WEIGHT * np.log1p(shares.sum(0))).argmax()])
    return np.mean(best)


@pytest.mark.parametrize("block_cells", [10**6, 40])
def test_a_row_is_scored_against_the_other_rows(block_cells, monkeypatch):
    monkeypatch.setattr(refinement, "BLOCK_CELLS", block_cells)
    random = np.random.default_rng(0)
    terms = random.poisson(0.3, (60, 15)).astype(np.float32)
    terms[[0, 30, 59]] = 0
    vectors = unit(random.normal(size=(60, 5)).astype(np.float32))
    shares = random.dirichlet([0.3] * 4, 60).astype(np.float32)
    shares[shares < 0.1] = 0
    shares /= shares.sum(axis=1, keepdims=True)
    given = Shares(*shares.nonzero(), shares[shares > 0], 60, 4)
    moved, fit, _ = Refinement(Evidence(csr_array(terms), vectors), 4).assess(given)
    assert fit == pytest.approx(slow_fit(terms, vectors, shares), abs=1e-3)
    assert moved.by_group().sum(axis=0) == pytest.approx(1, abs=1e-5)


def test_the_halves_of_one_topic_are_the_most_confused():
    random = np.random.default_rng(0)
    vectors = unit(np.eye(3).repeat(100, axis=0) + random.normal(0, 0.2, (300, 3)))
    evidence = Evidence(csr_array((300, 0), dtype=np.float32), vectors.astype(np.float32))
    moved, _, confusion = Refinement(evidence, 6).assess(Shares.whole(np.arange(300) // 50))
    assert confusion.argmax(axis=1).tolist() == [1, 0, 3, 2, 5, 4]
    merged = moved.merged(np.arange(6) // 2)
    assert merged.by_group().toarray() == pytest.approx(np.eye(3).repeat(100, axis=1))
    assert (merged.likeliest() == np.arange(300) // 100).all()


def test_centred_vectors_say_nothing_for_or_against_one_group():
    vectors = centred(np.random.default_rng(0).normal(size=(200, 30)).astype(np.float32))
    evidence = Evidence(csr_array((200, 0), dtype=np.float32), vectors)
    assert Refinement(evidence, 1).fit(Shares.whole(np.zeros(200, int))) == pytest.approx(0)

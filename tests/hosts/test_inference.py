"""Batched θ against slow, literal versions."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse, special

from topiclabel_adapters import stacks
from topiclabel_adapters.factorization import Factors
from topiclabel_adapters.inference import Variational, exp_digamma, fold_in


def generated(topics, words=300, documents=60, seed=0):
    """φ, θ and counts from LDA's own story, with lengths from nothing to long."""
    random = np.random.default_rng(seed)
    phi = random.dirichlet(np.full(words, 0.05), topics)
    theta = random.dirichlet(np.full(topics, 1 / topics), documents)
    lengths = [0, *np.geomspace(1, 2000, documents - 1).astype(int)]
    rows = [random.multinomial(n, p / p.sum()) for n, p in zip(lengths, theta @ phi, strict=True)]
    return phi, theta, sparse.csr_array(np.array(rows))


def literal(counts, weights, alpha, iterations=50, tolerance=1e-3):
    if not counts.any():
        return np.zeros(len(alpha))
    gamma = np.ones(len(alpha))
    for _ in range(iterations):
        joint = weights * np.exp(special.psi(gamma) - special.psi(gamma.sum()))[:, None]
        last, gamma = gamma, alpha + (joint / (joint.sum(axis=0) + 1e-25)) @ counts
        if np.abs(gamma - last).mean() < tolerance:
            break
    return gamma / gamma.sum()


def test_exp_digamma_is_as_close_as_it_says():
    x = np.geomspace(0.02, 1e7, 2000, dtype=np.float32)
    np.testing.assert_allclose(exp_digamma(x), np.exp(special.psi(x.astype(float))), rtol=4e-4)


@pytest.mark.parametrize("topics", [1, 5, 64, 65, 200])
def test_theta_follows_the_literal_updates(topics):
    phi, _, counts = generated(topics)
    alpha = np.linspace(0.02, 0.2, topics)
    expected = np.array([literal(row, phi, alpha) for row in counts.toarray()])
    np.testing.assert_allclose(Variational(phi, alpha)(counts), expected, atol=2e-3)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.sampled_from([3, 20, 150]), st.lists(st.integers(0, 59), max_size=12))
def test_a_row_depends_on_its_document_alone(topics, rows):
    phi, _, counts = generated(topics)
    infer = fold_in(phi)
    assert np.array_equal(infer(counts[np.array(rows, int)]), infer(counts)[rows])


def test_the_size_of_batches_changes_nothing(monkeypatch):
    phi, _, counts = generated(80)
    whole = fold_in(phi)(counts)
    monkeypatch.setattr(stacks, "_TABLE_CELLS", 2000)
    monkeypatch.setattr(stacks, "_STACK_CELLS", 3000)
    assert np.array_equal(fold_in(phi)(counts), whole)


def test_fold_in_recovers_theta_from_dense_or_sparse_phi():
    phi, theta, counts = generated(10)
    found = fold_in(phi)(counts)
    np.testing.assert_allclose(found[-10:], theta[-10:], atol=0.06)
    assert np.array_equal(fold_in(sparse.csr_array(phi))(counts), found)


def test_empty_topics_and_unknown_words_get_no_weight():
    phi = np.array([[0.5, 0.5, 0], [0, 0, 0]])
    theta = fold_in(phi)(sparse.csr_array([[2, 1, 0], [0, 0, 4], [0, 0, 0]]))
    assert theta.tolist() == [[1, 0], [0, 0], [0, 0]]


def test_counts_may_be_unsorted_or_repeated_and_are_left_so():
    phi, _, _ = generated(4)
    untidy = sparse.csr_array(([1.0, 0.0, 1.0, 1.0], [7, 9, 2, 7], [0, 4]), (1, 300))
    tidy = sparse.csr_array(([1.0, 2.0], [2, 7], [0, 2]), (1, 300))
    assert np.array_equal(fold_in(phi)(untidy), fold_in(phi)(tidy))
    assert untidy.indices.tolist() == [7, 9, 2, 7]


@pytest.mark.parametrize(
    ("row", "cause"), [([1, -1], "negative"), ([np.nan, 1], "NaN"), ([1, 1, 1], "3 columns")]
)
def test_what_is_not_counts_is_refused(row, cause):
    with pytest.raises(ValueError, match=cause):
        fold_in(np.eye(2))(sparse.csr_array([row]))


def test_a_large_sparse_phi_is_never_made_dense():
    topics, words = 1000, 500_000
    phi = sparse.csr_array(
        (np.full(words, topics / words), np.arange(words), np.arange(0, words + 1, words // topics))
    )
    counts = sparse.csr_array(
        (np.ones(50_000), np.arange(0, words, 10), np.arange(0, 50_001, 50)), (1000, words)
    )
    tracemalloc.start()
    theta = fold_in(phi)(counts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert theta.argmax(axis=1).tolist() == list(range(topics))
    assert peak < 300e6  # Dense, φ alone would take 4,000 MB.


def test_least_squares_agrees_with_scipy():
    phi, _, counts = generated(8)
    phi[3] = 0
    sums = np.arange(8.0) + 1
    sums[3] = 0
    best = np.array([optimize.nnls(phi.T * sums, row)[0] for row in counts.toarray()])
    expected = best / np.maximum(best.sum(axis=1, keepdims=True), 1e-300)
    np.testing.assert_allclose(Factors(phi, sums).least_squares(counts), expected, atol=1e-3)

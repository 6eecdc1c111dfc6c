import itertools

import numpy as np
import pytest

from shatterlab.engine.learners import interval_erm


def disagreement(edges, target):
    """The length of h Δ f, for fits along the last axis of `edges`, and a target's rising ends."""
    both = np.sort(np.concatenate([edges, np.broadcast_to(target, (*edges.shape[:-1], len(target)))], axis=-1))
    return (both[..., 1::2] - both[..., ::2]).sum(axis=-1)


def fewest_mistakes(x, positive, k):
    values, group = np.unique(x, return_inverse=True)
    return min(
        int((np.array(labels, bool)[group] != positive).sum())
        for labels in itertools.product((0, 1), repeat=len(values))
        if sum(label for label, _ in itertools.groupby(labels)) <= k
    )


def test_sixteen_labels():
    positive = np.array([[bit == "1" for bit in "0110111001000111"]])
    assert interval_erm.fit(np.linspace(0, 1, 16)[None], positive, 4).mistakes.tolist() == [[9, 5, 2, 1, 0]]


@pytest.mark.parametrize("m", [0, 1, 2, 7, 14])
def test_fits_match_brute_force_with_repeated_values(m):
    rng = np.random.default_rng(m)
    x, positive = rng.integers(0, 8, (25, m)) / 7, rng.random((25, m)) < 0.5
    fits = interval_erm.fit(x, positive, 5)
    for row, k in itertools.product(range(25), range(6)):
        edges = fits.for_every_k(fits.edges)[row, k]
        assert fits.mistakes[row, k] == fewest_mistakes(x[row], positive[row], k)
        assert (interval_erm.predict(edges, x[row]) != positive[row]).sum() == fits.mistakes[row, k]
        assert len(interval_erm.intervals(edges)) == len(set(fits.mistakes[row, : k + 1].tolist())) - 1
        assert (np.diff(edges) >= 0).all()


def test_no_intervals_at_all():
    fits = interval_erm.fit(np.array([[0.2, 0.7]]), np.array([[True, False]]), 0)
    assert fits.mistakes.tolist() == [[1]]
    assert disagreement(fits.for_every_k(fits.edges), np.array([0.25, 0.5])).tolist() == [[0.25]]


def test_disagreement_is_the_length_where_labels_differ():
    rng = np.random.default_rng(3)
    fits, target, grid = np.sort(rng.random((5, 8))), np.sort(rng.random(6)), np.linspace(0, 1, 100_001)
    measured = [(interval_erm.predict(h, grid) != interval_erm.predict(target, grid)).mean() for h in fits]
    assert disagreement(fits, target) == pytest.approx(measured, abs=2e-4)

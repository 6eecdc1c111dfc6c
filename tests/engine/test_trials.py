import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine import trials
from shatterlab.engine.lab import Pacer, last
from shatterlab.engine.scene import Refusal
from shatterlab.engine.trials.histogram import Histogram


@dataclass(frozen=True)
class Least:
    """The error is the least of m uniform numbers, so it is above e with chance (1−e)^m."""

    piece: int = 64
    block: int = 64

    def cost(self, m):
        return m

    def errors(self, rng, sizes, count):
        drawn = rng.random((sizes[-1], self.block))[:, :count]
        errors = np.array([drawn[:m].min(axis=0, initial=1) for m in sizes])
        if self.piece == self.block:
            return errors
        return (errors[:, first : first + self.piece] for first in range(0, count, self.piece))


THEORY = trials.Theory(lambda m, e: (1 - e) ** m, lambda m: math.exp(-m / 10), 30)


class LeastScene(trials.TrialScene):
    lab: str = "least"

    def experiment(self):
        return Least()


def scene(**fields):
    return LeastScene.parse({"trials": 3000, **fields})


def everything(evidence):
    parts = evidence.errors, evidence.histogram.edges, evidence.histogram.counts, evidence.sweep.totals, evidence.law
    return [part.tolist() for part in parts], evidence.report()


def test_simulation_law_and_sweep_agree():
    evidence = last(trials.repeat(scene(), Least(), THEORY))
    assert (evidence.progress, evidence.m_exact) == (1, 29)
    assert evidence.failures == (evidence.errors > 0.1).sum()
    assert evidence.law[evidence.histogram.failing :].sum() == pytest.approx(0.9**20, abs=1e-3)
    chances = 0.9 ** np.array(evidence.sweep_sizes)
    assert (np.abs(evidence.sweep.totals / 3000 - chances) <= 4.5 * np.sqrt(chances * (1 - chances) / 3000)).all()


@pytest.mark.parametrize("piece", [64, 10])
@pytest.mark.parametrize("change", [{}, {"trials": 100}, {"trials": 700}, {"epsilon": 0.2}, {"m": 21}, {"seed": 2}])
def test_the_result_is_the_same_whatever_was_reused(monkeypatch, piece, change):
    wanted = scene(**{"trials": 500, **change})
    fresh = everything(last(trials.repeat(wanted, Least(), THEORY)))
    monkeypatch.setattr(Pacer, "due", lambda self: True)
    stages = list(trials.repeat(scene(trials=500), Least(piece), THEORY))
    for earlier in (stages[0], stages[4], stages[-1]):
        before = everything(earlier)
        assert everything(last(trials.repeat(wanted, Least(piece), THEORY, earlier))) == fresh
        assert everything(earlier) == before


def test_any_trial_can_be_drawn_again_even_one_beyond_the_last():
    errors = last(trials.repeat(scene(), Least(), THEORY)).errors
    for trial in (1, 64, 65, 3000):
        rng, place = trials.replay(scene(trial=trial, trials=10), Least())
        assert Least().errors(rng, (20,), 64)[0, place] == errors[trial - 1]


@pytest.mark.parametrize("place", [0, 17, 63])
def test_one_trial_is_drawn_without_the_rest_of_its_block(place):
    whole = np.random.default_rng(5).random((30, 64))
    assert np.array_equal(trials.column(np.random.default_rng(5), 30, 64, place), whole[:, place])


def test_further_bounds_widen_the_chart_but_not_the_dots():
    loose = trials.FailureBound("loose", lambda m: 2.0, 775)
    evidence = last(trials.repeat(scene(trials=10), Least(), trials.Theory(others=(loose,), sweep_to=40)))
    assert evidence.curves.sizes[-1] > 775
    assert evidence.sweep_sizes[-1] == 40
    assert evidence.report()["failure_bound"] is None


def test_too_much_work_is_refused_unless_the_trials_were_left_open():
    with pytest.raises(Refusal, match="the limit is 440,000 trials"):
        scene(m=9000, trials=440_001)
    assert LeastScene.parse({"m": 9000}).trials == 20_000


def test_trials_follow_the_cost_unless_the_user_chose_them():
    usual, slow = LeastScene.parse({}), LeastScene.parse({"m": 9000})
    assert (usual.with_dependent_changes({"m": 9000})["trials"], slow.with_dependent_changes({"m": 20})["trials"]) == (
        20_000,
        100_000,
    )
    assert [scene(trials=chosen).with_dependent_changes({"m": 9000})["trials"] for chosen in (777, 10**6)] == [
        777,
        440_000,
    ]


def test_the_least_m_at_its_edges():
    assert trials.least_m(lambda m: 0.9**m, 0.81) == 2
    assert trials.least_m(lambda m: 0.9**m, 1) == 0
    assert trials.least_m(lambda m: 0.5, 0.1) is None


def test_wilsons_interval_is_scipys():
    from scipy.stats import binomtest

    for failures in (0, 3, 47, 100):
        expected = binomtest(failures, 100).proportion_ci(method="wilson")
        assert trials.confidence(failures, 100) == pytest.approx(tuple(expected))


def test_the_next_trial_starts_again_after_the_last():
    among = np.array([False, True, False, True])
    assert [trials.next_trial(among, after) for after in (1, 2, 4, 99)] == [2, 4, 2, 2]
    assert trials.next_trial(among & False, 1) is None


@given(st.floats(1e-4, 1), st.lists(st.floats(0, 1), min_size=1, max_size=40), st.sampled_from([None, Fraction(1, 64)]))
def test_a_histogram_counts_every_error_however_they_arrive(epsilon, values, grain):
    errors = np.array([*values, epsilon])
    whole = grown = Histogram.empty(epsilon, grain)
    whole = whole.extended(errors)
    for done in range(1, len(errors) + 1):
        grown = grown.extended(errors[:done])
    assert (grown.edges.tolist(), grown.counts.tolist()) == (whole.edges.tolist(), whole.counts.tolist())
    assert (whole.counts.sum(), whole.failures) == (len(errors), (errors > epsilon).sum())


def test_evenly_likely_values_make_level_bars():
    histogram = Histogram.empty(0.1, Fraction(1, 64)).extended(np.arange(1, 26) / 64)
    assert set(np.trim_zeros(histogram.counts).tolist()) == {1}


def test_a_thin_tail_folds_into_the_last_bar():
    errors = np.append(np.linspace(0, 0.14, 5000), [0.3, 0.45])
    folded = Histogram.empty(0.1).extended(errors).folded()
    assert (folded.edges[-1], folded.counts[-1], folded.counts.sum()) == (0.16, 2, 5002)
    assert folded.span(folded.bar_of(0.45)) == (0.15, math.inf)


@dataclass(frozen=True)
class Pairs:
    block_size: int

    def measure(self, seed, block, count):
        return np.array([rng.random(2) for rng in trials.trial_streams(self, seed, block, count)])


@pytest.mark.parametrize("before", [1, 7, 10, 30, 40])
def test_trials_go_on_from_earlier_ones_even_in_the_middle_of_a_block(before):
    earlier = last(trials.run_trials(Pairs(7), 1, before))
    results = list(trials.run_trials(Pairs(7), 1, 30, earlier, lambda rows: (rows > 0.5).sum(axis=0)))
    right = np.array([trials.trial_stream(1, trial).random(2) for trial in range(1, 31)])
    assert results[0].done == min(before, 30)
    assert np.array_equal(results[-1].rows, right)
    assert np.array_equal(results[-1].totals, (right > 0.5).sum(axis=0))


@pytest.mark.parametrize("due", [False, True])
def test_pacing_keeps_the_first_and_the_last_result_once(due, monkeypatch):
    monkeypatch.setattr(Pacer, "due", lambda self: due)
    assert list(trials.paced(range(4))) == ([0, 1, 2, 3] if due else [0, 3])
    assert list(trials.paced([0])) == [0]

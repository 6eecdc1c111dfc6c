import math
from fractions import Fraction
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

from shatterlab.engine.data import editing
from shatterlab.engine.data.dataset import load
from shatterlab.engine.data.presets import PRESETS
from shatterlab.engine.lab import last
from shatterlab.engine.labs.mistakes import edits, perceptron_trace, targets
from shatterlab.engine.labs.mistakes.run import run
from shatterlab.engine.labs.mistakes.scene import OPENING, MistakesScene
from shatterlab.engine.learners import compiled_loops, online_loops
from shatterlab.engine.scene import Refusal
from shatterlab.engine.theory import mistakes as theory


def solve(**fields):
    return last(run(MistakesScene.parse(fields), None))


def perceptron(points, labels, offset=False):
    return solve(data={"points": points, "labels": labels}, offset=offset)


# The perceptron


def test_the_three_points_of_the_course():
    result = perceptron([[1, 0], [1, 1], [0, 2]], [1, -1, -1])
    assert result.run.path[1:].tolist() == [[1, 0], [0, -1], [1, -1], [0, -2], [1, -2]]
    report = result.report()
    assert (report["mistakes"], report["weights"], report["bound"], report["passes"]) == (5, [1, -2], 20, 4)
    assert report["margin"] == pytest.approx(1 / math.sqrt(5))


@pytest.mark.parametrize("k", [1, 2, 3, 7, 50])
def test_orthonormal_points_meet_the_bound(k):
    report = perceptron(np.eye(k), np.random.default_rng(k).choice([1, -1], k)).report()
    assert (report["mistakes"], report["bound"], report["radius"]) == (k, k, 1)
    assert report["margin"] == pytest.approx(1 / math.sqrt(k))


def test_the_offset_is_a_one_that_is_appended_before_measuring():
    report = perceptron([[1], [3]], [-1, 1], offset=True).report()
    appended = perceptron([[1, 1], [3, 1]], [-1, 1]).report()
    assert all(report[name] == appended[name] for name in ("mistakes", "weights", "bound"))
    assert report["bound"] == 50  # R² = 10, and w = (1, −2) scores 1 on both


@pytest.mark.parametrize("offset", [False, True])
def test_it_agrees_with_scikit_learn(offset):
    from sklearn.linear_model import Perceptron

    rng = np.random.default_rng(1)
    x = rng.integers(-9, 10, (400, 5))
    y = np.where(x @ [3, -1, 2, 1, -2] + 4 * offset > 0.5, 1, -1)
    x, y = (each[x @ [3, -1, 2, 1, -2] != 0] for each in (x, y))
    report = perceptron(x, y, offset).report()
    peer = Perceptron(fit_intercept=offset, shuffle=False, tol=None, max_iter=report["passes"]).fit(x, y)
    assert report["passes"] > 3 and report["weights"] == [*peer.coef_[0], *peer.intercept_[:offset]]


def test_every_verdict_on_small_grids_is_a_linear_programs_and_w_keeps_its_bounds():
    rng, endings = np.random.default_rng(2), []
    for _ in range(120):
        rows, width, offset = rng.integers(1, 8), rng.integers(1, 4), bool(rng.integers(2))
        found = perceptron(rng.integers(-3, 4, (rows, width)), rng.choice([1, -1], rows), offset).run

        def feasible(signed):
            return linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(signed)), bounds=(None, None)).success

        endings.append(found.ending)
        assert found.ending == ("converged" if feasible(found.signed) else "inseparable")
        if found.bound:
            floor, ceiling = found.length_bounds(np.arange(found.mistakes + 1))
            assert (floor - 1e-9 <= found.progress).all() and (found.lengths <= ceiling + 1e-9).all()
            assert found.mistakes <= found.bound and not len(found.wrong(found.mistakes))
        else:
            assert not feasible(found.signed[found.separation.clash])
    assert 30 < endings.count("converged") < 90


def test_a_thousand_features():
    report = perceptron(np.eye(12, 1000, 988), [1, -1] * 6).report()
    assert (report["mistakes"], report["weights"][-12:], report["bound"]) == (12, [1, -1] * 6, 12)


def test_the_margin_is_the_widest():
    x = np.random.default_rng(3).normal(size=(500, 4))
    found = perceptron(x, np.sign(x @ [1, 2, -1, 0.5] + 0.3), True).run
    limit = {"type": "ineq", "fun": lambda w: found.signed @ w - 1, "jac": lambda w: found.signed}
    w = minimize(lambda w: w @ w / 1e4, found.path[-1], method="SLSQP", constraints=limit, tol=1e-12).x
    assert found.separation.margin == pytest.approx(1 / np.linalg.norm(w), rel=1e-4)


def test_data_that_cannot_be_separated_ends_with_the_points_to_blame():
    result = solve(data={"preset": "xor-corners"})
    report = result.report()
    assert (report["bound"], report["separable"], report["clash"]) == (None, False, [1, 2, 3, 4])
    assert result.summary()[0].startswith("No line is right on points 1, 2, 3 and 4 at once")
    assert "No threshold at the origin" in perceptron([[1], [3]], [-1, 1]).summary()[0]
    assert "through the origin is right on point 1," in perceptron([[0, 0]], [1]).summary()[0]


@pytest.mark.parametrize("points", [[[1e9], [1e9 + 1]], [[1e-20], [2e-20]], [[1e12, 1e-9], [1e12, 2e-9]]])
def test_a_thin_margin_is_not_mistaken_for_none(points, monkeypatch):
    monkeypatch.setattr(perceptron_trace, "MOST_MISTAKES", 100)
    report = perceptron(points, [-1, 1], True).report()
    assert (report["ending"], report["separable"], report["mistakes"]) == ("limit", True, 100)
    assert report["bound"] > 1e18


def test_machine_code_and_plain_python_make_the_same_mistakes():
    signed, runs = np.random.default_rng(5).normal(size=(30, 3)), []
    for loop in (online_loops.cycle, partial(compiled_loops.call, online_loops.cycle, 10**9)):
        w, times = np.zeros(3), np.zeros(100, np.int64)
        runs.append((loop(signed, np.zeros(30, np.uint8), w, times, 7, 400, 0, 0.0), w.tolist(), times.tolist()))
    assert runs[0] == runs[1] and runs[0][0][1] == 100


def test_no_points_cost_no_mistakes():
    assert [perceptron([], []).report()[name] for name in ("mistakes", "bound", "ending")] == [0, None, "empty"]


def test_shuffling_changes_the_mistakes_but_neither_the_points_nor_the_bound():
    def examples(scene):
        data = load(scene)
        return sorted(zip(data.x.tolist(), data.y.tolist(), strict=True))

    noisy = MistakesScene.parse({"data": {"preset": "moons"}, "noise": 0.2})
    assert examples(noisy.edit(**edits.shuffled(noisy))) == examples(noisy)
    scene, seen = MistakesScene.parse({}), set()
    for _ in range(8):
        scene = scene.edit(**edits.shuffled(scene))
        report = last(run(scene, None)).report()
        seen.add((report["mistakes"], report["bound"]))
    assert len(seen) > 1 and {bound for _, bound in seen} == {21.25}


@pytest.mark.parametrize(("m", "trials", "median", "error"), [(10, 20_000, 5, 0.109), (100, 4000, 60, 0.0134)])
def test_random_targets_give_the_homeworks_figures(m, trials, median, error):
    report = solve(learner="random-targets", m=m, trials=trials).report()
    assert report["median_mistakes"] == pytest.approx(median, rel=0.07)
    assert report["mean_error"] == pytest.approx(error, rel=0.05)
    assert m == 100 or report["mean_mistakes"] == pytest.approx(9.7, rel=0.15)


def test_a_replayed_target_is_the_trial_that_was_counted():
    for trial in (1, 77, 230):
        found = solve(learner="random-targets", m=100, trials=230, trial=trial).run
        assert found.trace.mistakes == found.counts[trial - 1] <= found.trace.bound
        assert found.error(found.trace.mistakes) == pytest.approx(found.errors[trial - 1])
        assert all(found.trace.row(step + 1) in found.trace.wrong(step) for step in range(found.trace.mistakes))


def test_the_true_error_is_the_area_between_the_lines():
    first, second = np.random.default_rng(4).normal(size=(2, 30, 3))
    first[0], second[0], first[1], second[1] = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 0.5)
    cells = np.array([*np.meshgrid(*[np.linspace(-1, 1, 401)[1::2]] * 2), np.ones((200, 200))]).reshape(3, -1)
    counted = ((first @ cells > 0) != (second @ cells > 0)).mean(axis=1)
    assert targets.disagreement(first, second) == pytest.approx(counted, abs=0.002)


# Thresholds


def test_halving_errs_three_times_where_the_lowest_threshold_errs_seven():
    for learner, points, alive in (("halving", [4, 6, 7], [4, 2, 1]), ("lowest", range(1, 8), range(7, 0, -1))):
        given = solve(learner=learner, size=7, moves=[{"point": point, "label": -1} for point in points]).report()
        assert (given["mistakes"], given["alive"]) == (len(points), list(alive))
        assert solve(learner=learner, size=7).report() == given


def test_the_program_forces_the_littlestone_dimension():
    @cache
    def minimax(alive):
        return max((1 + min(minimax(left), minimax(alive - left)) for left in range(1, alive)), default=0)

    for size in range(1, 128):
        report = solve(learner="halving", size=size).report()
        assert report["mistakes"] == report["bound"] == report["littlestone"] == minimax(size + 1)
        assert solve(learner="halving", size=size, adversary="chance").report()["mistakes"] <= report["bound"]


# Experts


def test_two_experts_and_alternating_labels():
    vote = solve(learner="weighted-majority", experts=2, rounds=6).report()
    assert (vote["labels"], vote["best"], vote["mistakes"]) == ([-1, 1] * 3, 3, 6)
    assert vote["bound"] == pytest.approx(2.41 * (3 + 1), abs=0.01)
    drawn = solve(learner="randomised-majority", experts=2, outcomes=[-1, 1] * 3).report()
    assert drawn["expected_exact"] == pytest.approx(3.5) and drawn["bound"] == pytest.approx(8 * math.log(2))
    assert drawn["expected_simulated"] == pytest.approx(3.5, abs=0.15) and drawn["expected_simulated"] != 3.5


@pytest.mark.parametrize("beta", [0.25, 0.5, 0.9])
def test_every_short_game_agrees_with_fractions_and_keeps_the_bounds(beta):
    for labels in product([1, -1], repeat=6):
        vote, drawn = (
            solve(learner=learner, experts=4, beta=beta, outcomes=labels)
            for learner in ("weighted-majority", "randomised-majority")
        )
        weights, mistakes, expected = np.array([Fraction(1)] * 4), 0, 0
        for advice, label in zip(vote.run.advice, labels, strict=False):
            mistakes += (sum(weights * advice.tolist()) >= 0) != (label > 0)
            expected += sum(weights[advice != label]) / sum(weights)
            weights[advice != label] *= Fraction(str(beta))
        vote, drawn = vote.report(), drawn.report()
        assert vote["mistakes"] == mistakes <= vote["bound"]
        assert drawn["expected_exact"] == pytest.approx(expected)
        assert expected <= min(drawn["bound"], drawn["best"] + drawn["regret_bound"])


def test_hedges_beta_keeps_the_regret_within_its_root():
    scene = MistakesScene.parse({"learner": "randomised-majority", "experts": 8, "rounds": 500})
    report = last(run(scene.edit(**edits.tune(scene)), None)).report()
    assert report["regret_bound"] == pytest.approx(math.sqrt(500 * math.log(8) / 2), rel=1e-4)
    assert 0 < report["expected_exact"] - report["best"] <= report["regret_bound"]


def test_a_long_game_with_a_harsh_penalty_does_not_underflow():
    found = solve(learner="randomised-majority", beta=0.001, rounds=500).run
    assert found.shares.sum(axis=1) == pytest.approx(1) and found.expected[-1] <= found.bounds[-1]


# Winnow


def test_winnow_by_hand():
    winnow = solve(learner="winnow", relevant=1, inputs=["1110", "0111", "1000"], runs=1, examples=1).run
    assert winnow.wrong[0].all()
    assert [winnow.weights(step)[0].tolist() for step in (1, 2, 3)] == [[2, 2, 2, 1], [2, 1, 1, 0.5], [4, 1, 1, 0.5]]


def test_winnow_and_the_perceptron_agree_with_plain_arithmetic():
    result = solve(learner="winnow", bits=37, examples=600, runs=1)
    winnow, factors, sums, wrong = result.run, np.ones(37), np.zeros(38), []
    for x, label in zip(winnow.bits.astype(int), np.where(winnow.bits[:, :3].any(axis=1), 1, -1), strict=True):
        wrong.append([(factors @ x >= 37) != (label > 0), label * (sums @ [*x, 1]) <= 0])
        factors *= 2.0 ** (wrong[-1][0] * label * x)
        sums += wrong[-1][1] * label * np.append(x, 1)
    assert winnow.wrong.T.tolist() == wrong
    assert np.array_equal(winnow.weights(result.steps), [factors, sums[:-1]])


def test_irrelevant_bits_cost_winnow_their_logarithm():
    winnow = solve(learner="winnow", runs=20).run
    for n, expected in {16: (15, 38), 128: (33, 201), 1024: (53, 1054)}.items():
        assert winnow.means[winnow.sizes.index(n)] == pytest.approx(expected, rel=0.12)
    assert (winnow.sweep <= [winnow.bounds(n) for n in winnow.sizes]).all()
    assert winnow.bounds(1024) == (91, 13 * 1025) and winnow.bounds(5)[0] == 28
    assert winnow.mistakes(len(winnow.seen) - 1) == winnow.sweep[0, winnow.sizes.index(128)].tolist()


# PAC


def test_three_mistakes_need_at_most_123_examples():
    result = solve(learner="halving-pac", domain=7)
    report = result.report()
    assert (report["bound"], report["streak"], report["m_bound"]) == (3, 41, 123)
    assert result.run.used.max() <= 123 and report["failure_exact"] <= 0.05


@pytest.mark.parametrize("target", range(1, 6))
def test_the_exact_law_is_that_of_every_sequence(target):
    size, streak, law = 4, 2, np.zeros(5)
    for points in product(range(1, size + 1), repeat=2 * streak):
        alive, running, mistakes = list(range(1, size + 2)), 0, 0

        def vote(x):
            return 2 * sum(x >= t for t in alive) >= len(alive)  # noqa: B023

        for x in points:
            if running < streak and mistakes < 2:
                running += 1
                if vote(x) != (x >= target):
                    alive, running, mistakes = [t for t in alive if (x >= t) == (x >= target)], 0, mistakes + 1
        law[sum(vote(x) != (x >= target) for x in range(1, size + 1))] += 1 / size ** len(points)
    assert theory.stopping_law(size, target, streak) == pytest.approx(law)


def test_stopped_trials_follow_the_exact_law_and_can_be_replayed():
    found = solve(learner="halving-pac", domain=31, epsilon=0.3, delta=0.9, trials=20_000, trial=1234).run
    assert np.bincount(found.ends, minlength=32) / 20_000 == pytest.approx(found.law, abs=0.012)
    assert (len(found.points), found.errors[-1]) == (found.used[1233], found.ends[1233] / 31)
    assert found.successes(len(found.points)) == found.streak or len(found.times) == found.bound


# Scenes


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"moves": [{"point": 3, "label": 1}, {"point": 5, "label": -1}]}, "no threshold says \\+ at 3 and − at 5"),
        ({"size": 7, "moves": [{"point": 8}]}, "end at 7"),
        ({"bits": 2, "relevant": 3}, "at most the number of bits"),
        ({"inputs": ["101", "12x"]}, "0s and 1s"),
        ({"learner": "random-targets", "m": 1000, "trials": 2001}, "2,000 trials"),
        ({"data": {"points": [[1e60]], "labels": [1]}}, "largest value"),
        ({"data": {"points": [[1] * 1001], "labels": [1]}}, "to 1,000 features"),
    ],
)
def test_refusals(fields, cause):
    with pytest.raises(Refusal, match=cause):
        solve(**fields)


def test_a_control_makes_the_other_fields_give_way():
    scene = MistakesScene.parse({"moves": [{"point": 9}], "trials": 100_000})
    after = scene.edit(**scene.with_dependent_changes({"size": 5, "bits": 2, "learner": "random-targets", "m": 1000}))
    assert (after.moves, after.relevant, after.trials) == ((), 2, 2000)


@pytest.mark.parametrize("data", [OPENING, *({"preset": name} for name in PRESETS if name != "breast-cancer")])
def test_edited_points_lose_the_name_that_described_them(data):
    scene = MistakesScene.parse({"data": data})
    assert load(scene.edit(**editing.flip(scene, 0))).name == "Your own points"

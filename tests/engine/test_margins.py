"""The Margins lab, against fixtures in rationals, other solvers and brute force."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from shatterlab.engine import labs
from shatterlab.engine.data import editing
from shatterlab.engine.data.dataset import load
from shatterlab.engine.data.source import PointsData
from shatterlab.engine.lab import last
from shatterlab.engine.labs.margins import experiments, geometry
from shatterlab.engine.labs.margins.machine import train
from shatterlab.engine.labs.margins.scene import MarginsScene
from shatterlab.engine.learners import svm
from shatterlab.engine.scene import Refusal
from shatterlab.engine.theory.margins import most_shattered
from shatterlab.engine.work import finish
from tests.examples import example

FOUR = [[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1]
CORNERS = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]
GRID = st.lists(
    st.tuples(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), st.sampled_from([-1, 1])), min_size=2, max_size=9
).filter(lambda rows: len({label for _, label in rows}) == 2)
GRAMS = {
    "linear": lambda a, b: a @ b.T,
    "polynomial": lambda a, b: (1 + a @ b.T) ** 2,
    "gaussian": lambda a, b: np.exp(-cdist(a, b, "sqeuclidean")),
}


def run(**fields):
    return last(labs.run(MarginsScene.parse(fields)))


def fit(points, labels, **fields):
    return run(data={"points": points, "labels": labels}, **fields)


@pytest.mark.parametrize("c", [None, 1, 7, 1e6])
def test_four_points_come_out_exactly(c):
    report = fit(*FOUR, c=c).report()
    assert (report["weights"], report["offset"], report["alphas"]) == ([1, -1], -1, [0.5, 0.5, 1, 0])
    assert report["support"] == [1, 2, 3] and report["margin"] == round(math.sqrt(0.5), 12)
    assert report["duality_gap"] < 1e-14


def test_four_points_at_smaller_c():
    half, tenth = (fit(*FOUR, c=c).report() for c in (0.5, 0.1))
    assert half["weights"] == pytest.approx([2 / 3, -2 / 3], abs=1e-12) and half["offset_range"] == [-1, -1]
    assert half["alphas"] == pytest.approx([5 / 18, 1 / 3, 1 / 2, 1 / 9], abs=1e-12)
    assert (tenth["weights"], tenth["offset_range"], tenth["alphas"]) == ([0.3, -0.2], [-1, 0.1], [0.1] * 4)
    assert example("margins-free-offset").report()["offset"] == -0.45


def test_only_the_two_negatives_fail_when_left_out():
    result = example("margins-four-points")
    assert (result.report()["leave_one_out_rows"], len(result.report()["support"])) == ([1, 2], 3)
    assert result.findings.machine_at(4) is result.findings.machine and result.quotable(4)["errors_so_far"] == 2


def test_sliding_a_point_with_alpha_zero_moves_nothing():
    result = example("margins-four-points")
    slid = last(labs.run(result.scene.edit(**editing.move(result.scene, 3, 4.7, 0)))).report()
    assert (slid["weights"], slid["offset"]) == ([1, -1], -1)


def least_margin(points, through_origin):
    """Over every labeling. Mirrored points force the boundary through the origin."""
    margins = []
    for labels in map(np.array, product((1, -1), repeat=len(points) - 1)):
        x, y = points, np.append(labels, 1)
        x, y = (np.vstack([x, -x]), np.append(y, -y)) if through_origin else (x, y)
        margins.append(fit(x, y).report()["margin"] or math.inf)
    return min(margins)


@pytest.mark.parametrize("m", [1, 2, 3, 5])
def test_orthonormal_points_attain_the_bound_through_the_origin(m):
    assert least_margin(np.eye(m), through_origin=True) ** -2 == pytest.approx(m)
    assert most_shattered(Fraction(m), offset=False) == m


@pytest.mark.parametrize(("m", "ratio"), [(2, "1"), (3, "16/9"), (4, "3"), (5, "96/25")])
def test_regular_simplices_need_the_ceiling(m, ratio):
    corners = np.eye(m) - 1 / m
    squared = (np.linalg.norm(corners[0]) / least_margin(corners, through_origin=False)) ** 2
    assert squared == pytest.approx(float(Fraction(ratio)), abs=1e-10)
    assert most_shattered(Fraction(ratio), offset=True) == m


def test_the_polynomial_kernel_scores_the_corners_by_their_product():
    result = example("margins-corners")
    report, places = result.report(), np.random.default_rng(1).normal(size=(20, 2))
    assert (report["alphas"], report["offset"], report["weights"]) == ([1 / 8] * 4, 0, None)
    assert report["margin"] == pytest.approx(math.sqrt(2), abs=1e-11)
    assert result.findings.machine.scores(places) == pytest.approx(places.prod(axis=1))
    assert report["leave_one_out_errors"] == 4


@pytest.mark.parametrize("g", [0.01, 0.25, 1, 1000])
def test_the_gaussian_kernel_on_the_corners(g):
    report, apart = fit(*CORNERS, kernel="gaussian", g=g).report(), 1 - math.exp(-4 * g)
    assert report["alphas"] == pytest.approx([apart**-2] * 4, rel=1e-10)
    assert (report["margin"], report["offset"]) == pytest.approx((apart / 2, 0), abs=1e-11)


@pytest.mark.parametrize("rows", [60, 160])
@pytest.mark.parametrize("unit", [1e7, 1e10])
def test_points_beyond_each_others_reach_have_equal_multipliers(unit, rows, monkeypatch):
    """The kernel matrix is the identity, however large the numbers."""
    monkeypatch.setattr(experiments, "MOST_REFIT_WORK", 0)
    x = unit * np.random.default_rng(6).normal(size=(rows, 2))
    assert fit(x, [1, -1] * (rows // 2), kernel="gaussian").report()["alphas"] == [1] * rows


def test_our_kernels_are_positive_semidefinite_and_tanh_is_not():
    assert np.linalg.det(np.tanh(np.outer([1, 2], [1, 2]))) == pytest.approx(-0.168, abs=5e-4)
    for kernel in GRAMS:
        machine = run(data={"preset": "moons", "size": 20}, kernel=kernel, c=1).findings.machine
        gram = machine.kernel.between(machine.points, machine.points)
        assert np.linalg.eigvalsh(gram).min() > -1e-10


@pytest.mark.parametrize(("g", "error", "within"), [(1, 0.025, 0.006), (1000, 0.33, 0.03)])
def test_infinite_dimension_need_not_overfit(g, error, within, monkeypatch):
    monkeypatch.setattr(experiments, "MOST_REFIT_WORK", 0)
    rng = np.random.default_rng(3)

    def disc(size):
        x = rng.uniform(-1, 1, (size, 2))
        return {"points": x, "labels": np.where(np.square(x).sum(axis=1) < 2 / math.pi, 1, -1)}

    errors = [run(data=disc(200), test=disc(2000), kernel="gaussian", g=g).findings.test_error for _ in range(25)]
    assert np.mean(errors) == pytest.approx(error, abs=within)


def separable(x, y, kernel):
    features = GRAMS[kernel](x, x)
    rows = -y[:, None] * np.column_stack([features, np.ones(len(y))])
    return linprog(np.zeros(len(y) + 1), rows, -np.ones(len(y)), bounds=(None, None)).status == 0


@settings(max_examples=settings.default.max_examples * 3)
@given(GRID, st.sampled_from(sorted(GRAMS)), st.sampled_from([None, None, 0.01, 0.5, 1, 1000]))
def test_degenerate_points_get_an_optimum_or_a_reason(rows, kernel, c):
    """Grid points repeat, line up and tie. The conditions of an optimum are checked on the report alone."""
    x, y = np.array([place for place, _ in rows], float), np.array([label for _, label in rows])
    report = fit(x, y, kernel=kernel, c=c).report()
    if c is None and not separable(x, y, kernel):
        clash = np.array(report["clash"]) - 1
        assert report["status"] == "inseparable" and not separable(x[clash], y[clash], kernel)
        return
    alphas = np.array(report["alphas"])
    margins = y * (GRAMS[kernel](x, x) @ (alphas * y) + report["offset"])
    assert abs(alphas @ y) < 1e-7 and alphas.min() >= 0 and alphas.max() <= (c or math.inf)
    assert (margins[alphas < (c or math.inf)] > 1 - 1e-5).all() and (margins[alphas > 0] < 1 + 1e-5).all()
    if ((alphas > 0) & (alphas < (c or math.inf))).any():
        assert set(report["leave_one_out_rows"]) <= set(report["support"])


@given(GRID, st.sampled_from(sorted(GRAMS)), st.sampled_from([0.001, 0.05, 0.3, 1, 1e9]))
def test_leaving_out_counts_what_erasing_the_point_gives(rows, kernel, c):
    x, y = np.array([place for place, _ in rows]) / 10, np.array([label for _, label in rows])
    # The largest C stands for a feature in large units.
    x, fields = (x * (1e6, 1), {"c": 1}) if c == 1e9 else (x, {"c": c, "kernel": kernel})
    failing = []
    for row in range(len(y)):
        others = {"points": np.delete(x, row, 0), "labels": np.delete(y, row)}
        scene = MarginsScene.parse({"data": others, "test": {"points": x[[row]], "labels": y[[row]]}, **fields})
        machine = finish(train(scene, data := load(scene)))[0].machine
        if finish(machine.test_error(data)) if machine else y[row] not in others["labels"]:
            failing.append(row + 1)
    assert fit(x, y, **fields).report()["leave_one_out_rows"] == failing


@pytest.mark.parametrize(("kernel", "c"), [("linear", 0.02), ("linear", 3), ("polynomial", 1), ("gaussian", None)])
def test_leaving_out_agrees_with_training_afresh(kernel, c):
    result = run(data={"preset": "moons", "size": 40}, kernel=kernel, c=c)
    data, gram = result.findings.data, GRAMS[kernel]
    assert sorted(refit.row for refit in result.findings.refits) == list(range(40))
    for refit in result.findings.refits:
        x, y = np.delete(data.x, refit.row, 0), np.delete(data.y, refit.row)
        peer = SVC(C=c or 1e9, kernel=gram, tol=1e-9).fit(x, y)
        assert refit.margin == pytest.approx(data.y[refit.row] * peer.decision_function(data.x)[refit.row], abs=2e-3)
    peer = SVC(C=c or 1e9, kernel=gram, tol=1e-9).fit(data.x, data.y)
    assert result.findings.test_error == pytest.approx(1 - peer.score(data.test_x, data.test_y), abs=1e-3)


def test_a_standardised_table_is_reported_in_its_own_units_and_rows():
    result = run(data={"preset": "breast-cancer"}, holdout=0.6, c=1, standardise=True)
    report, data = result.report(), result.findings.data
    even = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    peer = SVC(kernel="linear", tol=1e-9).fit(even, data.y)
    assert data.x @ report["weights"] + report["offset"] == pytest.approx(peer.decision_function(even), abs=1e-3)
    assert report["support"] == sorted(np.delete(np.arange(1, 570), data.held_out)[peer.support_])


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e6)])
def test_units_and_origin_do_not_matter(scale, shift):
    report = fit(np.array(FOUR[0]) * scale + shift, FOUR[1]).report()
    assert report["support"] == [1, 2, 3] and report["margin"] == pytest.approx(scale * math.sqrt(0.5))


def test_no_solution_has_a_reason():
    assert "No line separates" in fit(*CORNERS).caption(0).answer
    assert "opposite labels" in fit([[0, 0], [0, 0]], [1, -1], kernel="gaussian").caption(0).answer
    assert fit([[0, 0]], [1]).report()["status"] == fit([], []).report()["status"] == "one-label"
    assert "w = 0" in fit(*CORNERS, c=1).caption(0).answer and fit(*CORNERS, c=1).report()["margin"] is None


def test_where_every_multiplier_is_0_or_c_the_bound_can_fail_and_is_not_claimed():
    result = fit([[2], [1], [1]], [-1, 1, -1], c=1)
    assert (result.report()["leave_one_out_rows"], result.report()["support"]) == ([1, 2, 3], [2, 3])
    assert result.findings.refits[-1].machine.solution.offsets == (-1, 1)
    assert not result.findings.training.fixed_offset and "≤" not in " ".join(result.summary())


def test_equal_points_with_opposite_labels_are_not_sent_to_a_kernel():
    assert "no kernel" in fit([[0, 5], [3, 1], [3, 1]], [1, 1, -1]).report()["reason"]


@pytest.mark.parametrize("sizes", [(1e7, 1, 1), (1e10, 1e5, 1), (1e9, 1e9, 1e9), (1e6, 1, 1e-4)])
@pytest.mark.parametrize("c", [None, 0.1, 100])
def test_features_of_any_size_reach_the_optimum(sizes, c):
    """The cost of the reported w and b meets the dual value of the reported α, in fractions."""
    rng = np.random.default_rng(4)
    x = rng.normal(size=(60, 3))
    y = np.where(x.sum(axis=1) + (0 if c is None else rng.normal(size=60)) > 0, 1, -1)
    result = fit((x + 2) * sizes, y, c=c)
    machine, exact = result.findings.machine, np.vectorize(Fraction, otypes=[object])
    points, w, signed_alphas = exact(machine.points), exact(machine.normal), exact(machine.solution.signed_alphas)
    slacks = np.maximum(0, 1 - y * (points @ w + Fraction(machine.solution.offset)))
    dual = abs(signed_alphas).sum() - np.square(signed_alphas @ points).sum() / 2
    assert float(w @ w / 2 + Fraction(c or 0) * slacks.sum()) == pytest.approx(float(dual), rel=1e-6, abs=0)
    assert (c or slacks.max() < 1e-9) and result.report()["leave_one_out_errors"] is not None


def test_a_score_of_zero_predicts_plus_and_a_tiny_one_keeps_its_sign():
    def error(low, high, place, **fields):
        test = {"points": [[place]], "labels": [1]}
        return fit([[low], [high]], [-1, 1], test=test, **fields).findings.test_error

    for shift, low, high in product((0, 10**7), range(-4, 0), range(1, 5)):
        places = (shift + low) / 10, (shift + high) / 10, (2 * shift + low + high) / 20
        assert error(*places) == error(*places, c=0.3) == error(*places, kernel="gaussian") == 0
    assert error(0.1, 0.7, 0.39999999999) == error(-0.01, 0.01, -0.01, c=1e-6) == 1


@pytest.mark.parametrize("kernel", sorted(GRAMS))
def test_many_points_and_features_agree_with_libsvm(kernel, monkeypatch):
    monkeypatch.setattr(experiments, "MOST_REFIT_WORK", 0)
    rng = np.random.default_rng(5)
    x = rng.normal(size=(200, 784)) / 28
    y = np.where(x[:, :9].sum(axis=1) > 0, 1, -1)
    peer = SVC(C=2, kernel=GRAMS[kernel], tol=1e-9).fit(x, y)
    scores = fit(x, y, kernel=kernel, c=2).findings.machine.solution.scores
    assert scores == pytest.approx(peer.decision_function(x), abs=1e-5)


def test_a_margin_too_narrow_to_compute_is_not_called_impossible():
    def status(gap):
        return fit([[0, 0], [2, 0], [1, gap]], [1, 1, -1], kernel="polynomial", degree=1).report()["status"]

    assert [status(gap) for gap in (1e-4, 1e-9, 0)] == ["solved", "unsettled", "inseparable"]


def test_an_answer_that_fails_the_check_is_withheld(monkeypatch):
    monkeypatch.setattr(svm.DualProblem, "_snapped", lambda self, signed_alphas: 0.99 * signed_alphas)
    report = fit(*FOUR).report()
    assert (report["status"], report["weights"]) == ("unsettled", None)


def test_the_bound_holds_for_the_mean_and_not_for_each_sample():
    means = example("margins-mean").findings.means
    assert means.samples == 100 and means.above > 3
    assert means.test_error + 4 * means.standard_error < means.support_share


def test_more_samples_keep_the_earlier_ones_and_a_sample_without_a_solution_is_blank():
    few = run(data={"preset": "moons", "size": 12}, chart="samples", trials=8)
    more = last(labs.run(few.scene.edit(trials=20), few)).numbers().rows
    assert more[:8] == few.numbers().rows and more == last(labs.run(few.scene.edit(trials=20))).numbers().rows
    assert 0 < more.count([None, None]) < 20


def test_a_sweep_agrees_with_single_runs():
    result = example("margins-infinite")
    swept = next(each for each in result.findings.sweep if each.value == 1)
    assert swept[1:] == tuple(result.report()[name] for name in ("train_error", "test_error", "support_share"))
    assert swept.test_error < 0.03 and result.findings.sweep[-1].test_error > 0.3


@pytest.mark.parametrize("kernel", sorted(GRAMS))
def test_the_drawn_margin_boundary_is_where_the_score_is_one(kernel):
    findings = run(
        data={"preset": "moons", "size": 40}, kernel=kernel, degree=3, c=5, drawn=(2, 1), standardise=True
    ).findings
    machine, (x0, x1, y0, y1) = findings.machine, findings.data.view
    curved = geometry.contour(geometry.score_map(machine, findings.data, 300, 200), 1)
    across, up = (
        (geometry.linear_score(machine, findings.data).level(1) if kernel == "linear" else curved).reshape(-1, 2).T
    )
    places = np.column_stack([y0 + up * (y1 - y0), x0 + across * (x1 - x0)])
    assert len(places) and machine.scores(places) == pytest.approx(1, abs=5e-3)


def test_no_turned_line_has_more_margin_and_the_other_lines_separate():
    result = run(turn=0)
    data, widest = result.findings.data, result.report()["margin"]
    assert result.comparison.margin == pytest.approx(widest)
    assert all((run(turn=turn).comparison.margin or 0) < widest for turn in (-90, -5, 0.5, 20))
    x0, x1, y0, y1 = data.view
    assert all(
        (line.at((data.x - (x0, y0)) / (x1 - x0, y1 - y0)) * data.y > 0).all() for line in result.comparison.lines
    )


def test_limits():
    with pytest.raises(Refusal, match="at most 2,000"):
        MarginsScene.parse({"data": {"preset": "moons", "size": 2001}})
    with pytest.raises(Refusal, match="to 1,000 features"):
        fit(np.eye(2, 1001), [1, -1])
    with pytest.raises(Refusal, match="Standardise"):
        fit([[1e300], [-1e300]], [1, -1])
    assert fit([[1e300], [-1e300]], [1, -1], standardise=True).report()["margin"] == 1
    table = PointsData(points=np.arange(7001.0)[:, None], labels=np.arange(7001) % 2)
    opened = MarginsScene.parse({}).with_table(table, None, 0.3)
    assert (opened.holdout, opened.c, opened.standardise) == (0.72, 1, True)

import json
import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterlab.engine import labs, scenefile
from shatterlab.engine.data import distributions
from shatterlab.engine.lab import last
from shatterlab.engine.labs.interval import edits
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.engine.scene import Refusal
from shatterlab.engine.trials import confidence
from tests.examples import agrees, example
from tests.shown import numbers

CONCEPTS = ["zero-to-a", "interval", "rectangle"]
BREACHES = [{"noise": 0.2}, {"test_distribution": "rising"}, {"dependence": 0.9}, {"hole": 0.5}]


def run(**fields):
    return last(labs.run(IntervalScene.parse({"trials": 20_000, **fields})))


@pytest.mark.parametrize(
    ("target", "exact", "bound"),
    [
        ([0.25], 0.0423911583, math.exp(-3)),
        ([0.5, 0.75], 0.1836950192, 2 * math.exp(-1.5)),
        ([0.25, 0.75, 0.25, 0.75], 0.5405084890, 4 * math.exp(-0.75)),
    ],
)
def test_thirty_samples_of_a_target_of_mass_one_quarter(target, exact, bound):
    report = run(target=target, m=30).report()
    assert (report["failure_exact"], report["failure_bound"]) == pytest.approx((exact, bound), abs=1e-10)
    assert agrees(report, exact)


@pytest.mark.parametrize(
    ("epsilon", "delta", "sizes", "four_point"),
    [
        (0.2, 0.1, [(11, 12, 328), (18, 30, 569), (25, 74, 1051)], 32),
        (0.1, 0.1, [(22, 24, 735), (38, 60, 1297), (61, 148, 2421)], 65),
        (0.1, 0.05, [(29, 30, 775), (46, 74, 1337), (71, 176, 2461)], 76),
        (0.05, 0.05, [(59, 60, 1710), (93, 148, 2993), (149, 351, 5561)], 153),
        (0.05, 0.01, [(90, 93, 1896), (130, 212, 3179), (193, 480, 5746)], 198),
        (0.01, 0.01, [(459, 461, 11333), (662, 1060, 19609), (997, 2397, 36160)], 1001),
    ],
)
def test_the_sample_sizes(epsilon, delta, sizes, four_point):
    reports = [run(concept=concept, epsilon=epsilon, delta=delta, trials=1).report() for concept in CONCEPTS]
    assert [(report["m_exact"], report["m_bound"], report["m_vc"]) for report in reports] == sizes
    assert reports[2]["m_four_point"] == four_point


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("distribution", ["uniform", "skewed", "bell", "two-humps", "rising", "lower-half", "painted"])
def test_the_exact_law_holds_for_every_density(concept, distribution):
    result = run(concept=concept, distribution=distribution, m=15, epsilon=0.08, trials=10_000)
    report, evidence = result.report(), result.evidence
    assert agrees(report, report["failure_exact"])
    assert abs(report["mean_error"] - report["mean_error_exact"]) < 4.5 * evidence.errors.std() / 100
    assert np.abs(np.cumsum(evidence.histogram.counts / 10_000 - evidence.law)).max() < 0.02


@pytest.mark.parametrize("distribution", ["clusters", "atoms", "uneven-atoms"])
def test_rectangles_have_only_bounds_where_the_law_is_unknown(distribution):
    result = run(concept="rectangle", distribution=distribution, m=30, trials=4000)
    report = result.report()
    assert (report["failure_exact"], report["m_exact"], report["mean_error_exact"], result.evidence.law) == (None,) * 4
    assert report["failure_four_point"] == pytest.approx(0.6474391718)
    assert 0 < report["failure_rate"] < report["failure_four_point"]


def test_six_of_eight_atoms():
    report = run(distribution="atoms", target=[0.75], m=10).report()
    assert report["failure_exact"] == pytest.approx((7 / 8) ** 10)
    assert agrees(report, (7 / 8) ** 10)


@pytest.mark.parametrize("target", [[0.425], [0.2, 0.6], [0.175, 0.425]])
@pytest.mark.parametrize("epsilon", ["0.05", "0.09", "0.12", "0.3"])
def test_the_chance_on_atoms_is_that_of_listing_every_sample(target, epsilon):
    line, (low, high) = distributions.named("uneven-atoms", 1).line, [0, *target][-2:]
    held = [weight for place, weight in zip(line.places, line.weights, strict=True) if low <= place <= high]
    chance = 0
    for sample in product([*enumerate(held), (None, 100 - sum(held))], repeat=3):
        hit = [atom for atom, _ in sample if atom is not None]
        covered = sum(held[min(hit) if len(target) == 2 else 0 : max(hit) + 1]) if hit else 0
        if Fraction(sum(held) - covered, 100) > Fraction(epsilon):
            chance += math.prod(weight / 100 for _, weight in sample)
    report = run(distribution="uneven-atoms", target=target, epsilon=float(epsilon), m=3, trials=4000).report()
    assert report["failure_exact"] == pytest.approx(chance)
    assert agrees(report, chance)


def test_an_error_of_exactly_epsilon_is_no_failure():
    result = example("interval-atoms")
    assert result.report()["true_error"] == result.scene.epsilon
    assert "exactly ε, which is no failure" in result.summary()[-1]
    assert agrees(result.report(), (6 / 8) ** 10)


@pytest.mark.parametrize("target", [[0.1], [0.05], [0.3, 0.4], [0.5, 0.5], [0.1, 0.3, 0.3, 0.8]])
def test_a_target_no_heavier_than_epsilon_cannot_be_missed(target):
    result = run(target=target, m=2, trials=500)
    assert [result.report()[name] for name in ("failures", "failure_exact", "m_exact")] == [0, 0, 0]
    assert "None can" in result.caption(0).answer


@pytest.mark.parametrize("concept", CONCEPTS)
def test_with_no_positive_example_the_error_is_the_targets_mass(concept):
    report = run(concept=concept, m=0, trials=50).report()
    assert (report["learned"], report["failures"], report["failure_exact"]) == (None, 50, 1)
    assert report["true_error"] == report["least_error"] == report["target_mass"]


@pytest.mark.parametrize("distribution", ["skewed", "uneven-atoms"])
@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_failure_needs_an_empty_strip(concept, distribution):
    for trial in range(1, 13):
        staged = run(concept=concept, distribution=distribution, m=40, epsilon=0.2, trial=trial, trials=1).trial
        for step, error in enumerate(staged.errors):
            empty = not all(staged.strips_hit(step))
            assert empty == (error > 0.2) if concept == "zero-to-a" else empty >= (error > 0.2)


def test_a_strip_has_its_share_of_epsilon():
    assert run(distribution="rising", trials=1).trial.strips[0][0] == pytest.approx([math.sqrt(0.26), 0.6])
    left, _, _, top = run(concept="rectangle", trials=1).trial.strips
    assert [*left.ravel(), *top.ravel()] == pytest.approx([0.25, 0.3, 0.25, 0.75, 0.25, 0.75, 0.7, 0.75])


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("fields", [{}, {"distribution": "atoms"}, *BREACHES])
def test_the_trial_on_the_stage_is_the_one_that_was_counted(concept, fields):
    result = run(**{"concept": concept, "distribution": "skewed", "trials": 1100, "trial": 1030, **fields})
    trial, experiment = result.trial, result.trial.experiment
    assert trial.errors[-1] == result.evidence.errors[1029]
    # Its error, measured afresh on test points.
    points = np.array(experiment.testing.place(list(np.random.default_rng(1).random((len(experiment.target), 40_000)))))

    def holds(box):
        return ((points >= box[:, :1]) & (points <= box[:, 1:])).all(axis=0)

    truth = holds(experiment.target) if experiment.hole is None else holds(experiment.target) & ~holds(experiment.hole)
    assert trial.errors[-1] == pytest.approx((truth != holds(trial.boxes[..., -1])).mean(), abs=0.011)


def test_more_samples_noise_or_another_concept_keep_the_points():
    xs = run(trials=1).trial.points[0]
    for fields in ({"m": 50}, {"noise": 0.3}, {"concept": "rectangle"}):
        assert np.array_equal(run(trials=1, **fields).trial.points[0, :20], xs)


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("breach", BREACHES)
def test_a_lapsed_guarantee_is_not_reported(concept, breach):
    result = run(concept=concept, trials=200, show_vc_bound=True, **breach)
    report = result.report()
    promised = ["failure_exact", "failure_bound", "m_exact", "m_bound", "m_vc", "mean_error_exact", "m_four_point"]
    assert [report[name] for name in promised] == [None] * 7
    assert report["lapsed"] == list(breach)
    assert "guarantee has lapsed" in result.caption(0).answer


def test_naming_the_training_distribution_for_the_test_breaks_nothing():
    assert run(distribution="bell", test_distribution="bell", trials=1).report()["m_exact"] == 29


def test_noise_flips_its_share_of_labels_and_erm_sees_through_it():
    result = run(noise=0.2, m=5000, trials=1)
    assert result.trial.flipped.mean() == pytest.approx(0.2, abs=0.025)
    assert result.report()["train_error"] <= result.trial.flipped.mean()
    assert result.report()["true_error"] < 0.01
    assert result.caption(result.steps).position == "Sample 5,000 of 5,000"


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize(("noise", "distribution"), [(0.05, "uniform"), (0.2, "uneven-atoms")])
def test_the_sample_size_for_noisy_labels_is_enough(concept, noise, distribution):
    fields = {"concept": concept, "noise": noise, "distribution": distribution, "epsilon": 0.2, "delta": 0.2}
    m = run(**fields, trials=1).report()["m_noise"]
    # Exact ERM for rectangles stops at 200 samples, and even those do.
    result = run(
        **fields, m=min(m, 200) if concept == "rectangle" else m, trials=20 if concept == "rectangle" else 2000
    )
    assert result.report()["failure_interval"][1] < 0.2
    assert numbers(result.caption(0).answer)[-1] == f"{m:,}"


@pytest.mark.parametrize("noise", [0.01, 0.1, 0.3])
@pytest.mark.parametrize("target", [[0.5], [0.21], [0.3, 0.7], [0.5, 0.5], [0.1, 0.31]])
def test_the_noise_bound_lies_above_the_simulation_at_every_m(noise, target):
    evidence = run(noise=noise, target=target, epsilon=0.2, trials=1000).evidence
    (bound, _), sweep = evidence.curves.others[-1], evidence.sweep
    assert bound.name == "noise bound"
    assert (confidence(sweep.totals, sweep.done)[0] <= [bound.chance(m) for m in evidence.sweep_sizes]).all()


def test_the_noise_bound_by_hand_and_where_there_is_none():
    assert run(noise=0.1, trials=1).report()["m_noise"] == math.ceil(math.log(0.025) / math.log(0.96)) == 91
    report = run(noise=0.1, concept="interval", m=400, trials=1).report()
    assert report["failure_noise"] == pytest.approx(0.96**400 + 400 * 0.96**399 + 79_800 * 0.96**398)
    for fields in ({}, {"noise": 0.5}, {"noise": 0.1, "hole": 0.3}, {"noise": 0.1, "dependence": 0.5}):
        assert run(**fields, trials=1).report()["m_noise"] is None


def test_the_error_on_noisy_labels_has_its_own_name_and_includes_the_floor():
    result = run(noise=0.2, m=10, trials=1)
    report, rng = result.report(), np.random.default_rng(1)
    x = rng.random(100_000)
    labels = (x <= 0.6) ^ (rng.random(len(x)) < 0.2)
    assert report["noisy_label_error"] == pytest.approx(((x <= report["learned"][0]) != labels).mean(), abs=0.006)
    assert report["true_error"] == pytest.approx(abs(0.6 - report["learned"][0]))
    assert numbers(result.summary()[-1])[-2] == f"{report['noisy_label_error']:.3g}"


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_new_hidden_target_follows_from_the_seed(concept):
    def targets(seed):
        scene = IntervalScene.parse({"concept": concept, "seed": seed, "trials": 1})
        return [(scene := scene.edit(**edits.hide_new_target(scene))).target for _ in range(4)]

    assert targets(1) == targets(1) != targets(2)
    assert len(set(targets(1))) > 2


def test_dependent_samples_each_follow_the_distribution():
    # If all are the same point, they are worth one sample.
    assert agrees(run(dependence=1, m=30).report(), 0.9)
    experiment = IntervalScene.parse({"dependence": 0.8}).experiment()
    (x,) = experiment.samples(experiment.draw(np.random.default_rng(1), 30)).points
    assert np.abs(np.sort(x[-1]) - np.linspace(0, 1, experiment.block)).max() < 0.06
    assert np.abs(np.diff(x, axis=0)).max() <= 0.2


def test_a_guess_is_measured_like_a_hypothesis():
    assert run(guess=[0.7], distribution="rising", trials=1).guess_error == 0.13
    assert run(concept="rectangle", guess=[0, 0.5, 0, 0.5], trials=1).guess_error == 0.375


def test_the_opening_trial_fails():
    assert run(trials=1).report()["true_error"] > 0.15


def test_enough_samples_still_fail_now_and_then():
    report = example("interval-epsilon-and-delta").report()
    assert agrees(report, 0.0423911583)
    assert report["true_error"] > 0.1


def test_an_infinite_class_is_learned_with_far_fewer_samples_than_the_vc_bound_asks():
    for name in ("infinite-class", "bound-and-need"):
        result = example(f"interval-{name}")
        assert result.report()["failure_interval"][1] < result.scene.delta
        assert (result.scene.m, result.report()["m_vc"]) == (29, 775)


@pytest.mark.parametrize(("name", "floor"), [("test-distribution", 0.3), ("outside-the-class", 0.18)])
def test_no_number_of_samples_mends_a_shift_or_a_hole(name, floor):
    assert floor <= example(f"interval-{name}", m=2000, trials=100).report()["least_error"] < floor + 0.001


@pytest.mark.parametrize("name", ["noise", "dependent-samples"])
def test_noise_and_dependence_break_the_promise(name):
    assert example(f"interval-{name}", trials=2000).report()["failure_interval"][0] > 2 * math.exp(-3)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"concept": "interval", "target": [0.5]}, r"target: should be \[a, b\]"),
        ({"target": [0.7, 0.2]}, "target: a should not be above b"),
        ({"target": [1.5]}, "target, item 1"),
        ({"target": []}, r"target: should be \[a\]"),
        ({"concept": "disc"}, "concept: should be one of"),
        ({"concept": []}, "concept: should be one of"),
        ({"guess": [0.1, 0.2]}, r"guess: should be \[a\]"),
        ({"distribution": "clusters"}, "distribution: clusters lies in the plane"),
        ({"density": [0, 0]}, "density: should reach"),
        ({"concept": "rectangle", "noise": 0.1, "m": 201}, "m: .* the limit is 200"),
        ({"m": 10_000, "trials": 1_000_000}, "trials: .* the limit is 400,000"),
    ],
)
def test_refusals_name_the_field(fields, message):
    with pytest.raises(Refusal, match=message):
        IntervalScene.parse(fields)


def test_once_the_guarantee_has_lapsed_the_dots_reach_the_present_m():
    evidence = run(test_distribution="rising", m=300, trials=50).evidence
    assert evidence.sweep_sizes[-1] == 300


def test_a_light_target_cannot_be_missed_even_where_no_exact_law_is_known():
    result = run(concept="rectangle", distribution="clusters", target=[0, 0.1, 0.9, 1], trials=50)
    assert result.caption(0).formula[-1].endswith("= 0")


def test_defaults_suit_what_is_given():
    assert IntervalScene.parse({"concept": "rectangle"}).target == (0.25, 0.75, 0.25, 0.75)
    assert IntervalScene.parse({"target": [0.1, 0.2]}).concept == "interval"
    assert IntervalScene.parse({"density": [0, 1]}).distribution == "painted"
    assert IntervalScene.parse({"hide_target": True}).guess == (0.15,)
    assert IntervalScene.parse({"m": 10_000, "noise": 0.1}).trials < 100_000


def test_one_change_brings_along_the_others_that_it_needs():
    scene = IntervalScene.parse({"m": 1000, "noise": 0.1, "guess": [0.3]})
    plane = scene.edit(**scene.with_dependent_changes({"concept": "rectangle", "distribution": "clusters"}))
    assert (plane.m, plane.guess, len(plane.target)) == (200, (0.4, 0.6, 0.4, 0.6), 4)
    assert plane.edit(**plane.with_dependent_changes({"concept": "interval"})).distribution == "uniform"


@st.composite
def scenes(draw):
    concept, share = draw(st.sampled_from(CONCEPTS)), st.sampled_from([0.0, 1.0, 0.5625]) | st.floats(0, 1)

    def box():
        ends = [end for _ in range(2) for end in sorted([draw(share), draw(share)])]
        return ends[: 2 ** CONCEPTS.index(concept)]

    names = [name for name in distributions.TITLES if concept == "rectangle" or name != "clusters"]
    breaches = {"noise": 0.5, "dependence": 1, "hole": 0.9, "test_distribution": draw(st.sampled_from(names))}
    return IntervalScene.parse(
        {
            "concept": concept,
            "target": box(),
            "guess": box(),
            "distribution": draw(st.sampled_from([*names, "painted"])),
            "density": [draw(share), 0, 0.001, draw(share)],
            "m": draw(st.sampled_from([0, 1, 2, 17])),
            "epsilon": draw(st.sampled_from([0.003, 0.125, 1])),
            "delta": draw(st.sampled_from([1e-12, 0.05, 1])),
            "trials": draw(st.sampled_from([1, 3])),
            "trial": draw(st.sampled_from([1, 1_000_000])),
            "charts": draw(st.sampled_from(["auto", "errors", "none"])),
            "show_vc_bound": draw(st.booleans()),
            **{name: value for name, value in breaches.items() if draw(st.integers(0, 5)) == 5},
        }
    )


@settings(max_examples=60)
@given(scenes())
def test_any_scene_computes_words_itself_and_survives_saving(scene):
    result = last(labs.run(scene))
    assert result.progress == 1
    assert ((result.trial.errors >= 0) & (result.trial.errors <= 1)).all()
    json.dumps(result.report(), allow_nan=False)
    assert "nan" not in repr([result.summary(), result.caption(0), result.caption(result.steps)])
    if result.evidence.failure_exact is not None:
        assert result.evidence.failure_exact <= result.evidence.failure_bound
    assert scenefile.parse(scenefile.decode(scenefile.dumps(scene))) == scene

import json
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterlab.engine import lab, labs, scenefile
from shatterlab.engine.labs.bounds import sizes
from shatterlab.engine.labs.bounds.classes import MOST_BITS, TITLES
from shatterlab.engine.labs.bounds.promises import NAMES
from shatterlab.engine.scene import Refusal

EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"


def parse(**fields):
    return scenefile.parse({"lab": "bounds", **fields})


def run(**fields):
    return lab.last(labs.run(parse(**fields)))


def test_the_numbers_alone_give_every_bound():
    report = run(epsilon=0.1, delta=0.05, hypotheses=100, vc_dimension=1, n=10, m=1000).report()
    assert [report[name] for name in ("m_interval", "m_finite", "m_conjunction", "m_vc")] == [30, 77, 530, 775]
    assert report["srm_penalty"] == pytest.approx(math.sqrt((math.log(2000) + 1 + math.log(80)) / 1000))
    assert report["m_hoeffding"] == math.ceil(50 * math.log(4000))
    assert report["m_exact"] is None


@pytest.mark.parametrize(
    ("family", "size", "d", "needs"),
    [
        ("zero-to-a", "infinite", 1, {"exact": 29, "strips": 30, "vc": 775}),
        ("interval", "infinite", 2, {"exact": 46, "strips": 74, "vc": 1337}),
        ("rectangle", "infinite", 4, {"exact": 71, "strips": 176, "vc": 2461}),
        ("half-planes", "infinite", 3, {"exact": None, "occam": None, "srm": 3021}),
        ("monotone-conjunctions", 1024, 10, {"exact": 37, "occam": 100, "literals": 530, "srm": 8926}),
        ("conjunctions", 59050, 10, {"exact": 42, "occam": 140, "literals": 1199}),
        ("near-tight", 100, 6, {"exact": 72, "occam": 77}),
        ("all-functions", 2**1024, 1024, {"occam": 7128}),
    ],
)
def test_a_class_fills_in_its_numbers_and_jumps_to_a_lab_that_agrees(family, size, d, needs):
    result = run(family=family)
    assert (result.chosen.size, result.chosen.dimension) == (size, d)
    assert {key: result.needs.get(key) for key in needs} == needs
    tested = result.test_scene(result.opening_step)
    report = next(labs.run(tested)).report()
    if "exact" in result.needs:
        assert report["m_exact"] == needs["exact"]
        assert tested.m == min(
            bound["m"] for key, bound in result.report()["bounds"].items() if bound["applies"] and key != "exact"
        )
    elif family == "half-planes":
        assert report["vc_dimension"] == d


@pytest.mark.parametrize("family", TITLES)
@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0.05), (0.013, 1e-4)])
def test_the_three_ways_of_solving_agree(family, epsilon, delta):
    result = run(family=family, epsilon=epsilon, delta=delta)
    for key, promise in result.promises.items():
        m = result.needs[key]
        assert promise.epsilon(m, delta) <= epsilon < promise.epsilon(m - 1, delta)
        assert promise.delta(m, epsilon) <= delta < promise.delta(m - 1, epsilon)
        assert promise.only_for or m >= result.needs.get("exact", 0)


def test_a_bound_is_vacuous_or_absent_where_it_says_nothing():
    result = run(vc_dimension=59, m=10, solve_for="epsilon", bound="srm")
    step, report = result.opening_step, result.report()
    assert report["srm_penalty"] is None
    assert [math.isnan(height) for height in result.curves["srm"]] == (result.sizes < 59).tolist()
    assert "does not apply" in result.caption(step).answer
    assert (result.written("vc", step), report["bounds"]["vc"]["epsilon_vacuous"]) == ("vacuous", True)
    assert "vacuous" in result.caption(result.stops.index(70)).answer
    assert "needs a finite class" in run(family="interval", bound="occam").caption(0).answer


def test_a_bound_for_another_class_promises_nothing_about_this_one():
    result = run(family="conjunctions", bound="strips")
    assert result.caption(0).answer.endswith("the strips bound asks for m = 30, but only for [0, a].")
    assert not result.report()["bounds"]["strips"]["applies"]
    own = run(hypotheses=10**30, n=2)
    assert (own.focus, own.report()["bounds"]["literals"]["applies"]) == ("occam", False)


def test_a_bound_that_allows_noise_says_that_the_exact_need_does_not():
    assert run(bound="hoeffding").caption(0).answer.endswith("m = 532; without noise, the exact need is 37.")


def test_a_dimension_that_no_class_of_that_size_has_is_still_taken_as_given():
    report = run(hypotheses=2, vc_dimension=10, n=3, m=34).report()
    assert [report[name] for name in ("m_interval", "m_finite", "m_conjunction", "m_vc")] == [30, 37, 123, 5831]
    assert report["srm_penalty"] == pytest.approx(math.sqrt((10 * (math.log(6.8) + 1) + math.log(80)) / 34))


def test_a_chance_too_small_for_a_double_is_not_called_zero():
    result = run(family="zero-to-a", m=10**6, solve_for="delta")
    assert result.caption(result.opening_step).answer.endswith("the exact δ is < 10⁻¹³%.")


def test_dimension_and_size_keep_each_other_honest():
    assert run(hypotheses=1000).chosen.dimension == 9
    assert run(vc_dimension=20).chosen.size == 2**20
    assert "no class has d > log₂|H| = 9.99" in run(hypotheses=1023, vc_dimension=10).class_in_words()
    assert run(hypotheses=1000).focus == "occam"


@pytest.mark.parametrize("given", [3**1000, "3^1000", " 3 ** 1,000", str(3**1000)], ids=range(4))
def test_a_huge_class_is_exact_and_survives_saving(given):
    scene = parse(hypotheses=given)
    saved = scenefile.dumps(scene)
    assert json.loads(saved)["hypotheses"] == 3**1000
    assert scenefile.parse(scenefile.decode(saved)) == scene
    assert lab.last(labs.run(scene)).report()["m_finite"] == 11017


@pytest.mark.parametrize(
    ("size", "typed", "written"),
    [
        (1024, "1,024", "1,024"),
        (3**1000 + 1, "3^1000+1", "3¹⁰⁰⁰ + 1"),
        (10**30, "10^30", "10³⁰"),
        (12_345_678_901, "12,345,678,901", "1.23×10¹⁰"),
        ("infinite", "infinite", "∞"),
    ],
    ids=range(5),
)
def test_sizes_are_written_as_they_can_be_typed(size, typed, written):
    assert (sizes.typed(size), sizes.written(size), sizes.read(typed)) == (typed, written, size)
    assert sizes.read(1e30) == 10**30


@pytest.mark.parametrize("size", [0, -3, 2.5, True, [], "many", "1,5", "9^9^9", "9^" + "9" * 400, "1e999999999", "2-5"])
def test_other_sizes_are_refused_at_once(size):
    with pytest.raises(Refusal, match=r"^hypotheses: "):
        parse(hypotheses=size)


def test_a_lab_that_cannot_run_the_numbers_says_so():
    result = run(family="near-tight", hypotheses=3**1000)
    assert result.needs["occam"] * 0.9 < result.needs["exact"] < result.needs["occam"]
    with pytest.raises(Refusal, match="cannot simulate"):
        result.test_scene(0)


OPTIONS = {
    "family": list(TITLES), "n": [1, 2, 100, 5000], "hypotheses": [None, None, 1, 10**4000, "infinite"],
    "vc_dimension": [None, None, None, 0, 10**9], "solve_for": ["m", "epsilon", "delta"], "epsilon": [1e-6, 0.25, 1],
    "delta": [1e-30, 0.5, 1], "m": [1, 10**15], "bound": ["best", *NAMES],
}  # fmt: skip


@settings(max_examples=100)
@given(st.fixed_dictionaries({name: st.sampled_from(values) for name, values in OPTIONS.items()}))
def test_extreme_scenes_compute_word_themselves_and_survive_saving(fields):
    result = run(**{**fields, "n": min(fields["n"], MOST_BITS.get(fields["family"], 5000))})
    assert scenefile.parse(scenefile.decode(scenefile.dumps(result.scene))) == result.scene
    assert "nan" not in repr([result.summary(), result.caption(0), result.caption(result.steps), result.report()])
    assert all(len(row) == len(result.numbers().header) for row in result.numbers().rows)
    assert all(result.pace(step) > 0 for step in range(result.steps + 1))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("29-against-775", "asks for m = 775; the exact need is 29."),
        ("72-against-77", "asks for m = 77; the exact need is 72."),
        ("huge-class", "asks for m = 11,017."),
        ("vacuous", "the VC bound is vacuous"),
    ],
)
def test_each_example_makes_its_point(name, words):
    result = run(**json.loads((EXAMPLES / f"bounds-{name}.json").read_text()))
    assert words in result.caption(result.opening_step).answer

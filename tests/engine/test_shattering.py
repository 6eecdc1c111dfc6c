import json
import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine import labs, opening, scenefile
from shatterlab.engine.families import FAMILIES, shapes
from shatterlab.engine.families.convex_sets import on_circle
from shatterlab.engine.families.points import Lattice
from shatterlab.engine.lab import last
from shatterlab.engine.labs.shattering import edits, figures, wording
from shatterlab.engine.labs.shattering.arrangements import arrangements
from shatterlab.engine.labs.shattering.boards import CubeBoard, PlaneBoard
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.engine.scene import Refusal

EXAMPLES = Path(__file__).resolve().parents[2] / "resources" / "examples"
TRIANGLE = [[-4, -3], [4, -2], [-1, 4]]
SQUARE = [[0, 0], [1, 0], [0, 1], [1, 1]]


def run(scene=None, **fields):
    return last(labs.run(scene or ShatteringScene.parse(fields)))


def from_text(text):
    return scenefile.parse(scenefile.decode(text))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("mode", ["explore", "why", "game"])
def test_a_class_alone_gives_a_scene_that_just_fails(family, mode):
    result = run(family=family, mode=mode)
    report = json.loads(json.dumps(scenefile.plain(result.report()), allow_nan=False))
    assert report["shattered"] == (family == "sine")
    assert report["count"] == len(set(report["labelings"]))
    assert (report["witness"] is None) == (report["certificate"] is not None) == (not report["realisable"])
    assert from_text(scenefile.dumps(result.scene)) == result.scene
    assert run(family=family, mode=mode, points=[]).report()["labelings"] == [""]


def test_the_report_gives_labelings_in_the_points_order_with_their_proofs():
    report = run(family="half-planes", points=SQUARE).report()
    assert (report["count"], report["shattered"], report["vc_dimension"]) == (14, False, 3)
    assert {proof["labeling"] for proof in report["proofs"]} - set(report["labelings"]) == {"+--+", "-++-"}
    assert (report["certificate"]["positives"], report["certificate"]["negatives"]) == (["B", "C"], ["A", "D"])
    witness = run(points=SQUARE, labeling="+---").report()["witness"]
    assert witness == {"shape": "HalfPlane", "text": "x + y ≤ 0.5", "normal": [-1, -1], "offset": "-1/2"}
    assert run(family="thresholds", points=[[0.5], [0.2]]).report()["labelings"] == ["++", "+-", "--"]


def test_a_coordinate_is_the_decimal_as_written():
    assert run(points=[[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]]).labelings.count == 6  # as floats, these are not in line
    scene = from_text('{"lab": "shattering", "points": [[0, 0], [1, 1.000000000000000000000001], [2, 2]]}')
    assert scene.points[1][1] == Decimal("1.000000000000000000000001")
    assert from_text(scenefile.dumps(scene)) == scene
    assert run(scene).labelings.shattered


@pytest.mark.parametrize(
    "fields, message",
    [
        ({"points": [[i, i] for i in range(17)]}, "points: has 17 points: the limit is 16"),
        ({"points": [[0, 0], [1]]}, r"points: point 2 \(B\) should have 2 coordinates"),
        ({"points": [[0, True]]}, "points, item 1, item 2: should be a number"),
        ({"points": [[0, "x"]]}, "should be a number, not 'x'"),
        ({"points": [[0, math.nan]]}, "should be between"),
        ({"points": [[0, 1e19]]}, "should be between"),
        ({"points": [[0, Decimal("1e-999999")]]}, "limit of 50 decimal places"),
        ({"family": "conjunctions", "points": [[0, 2]]}, "should have bits"),
        ({"family": "conjunctions", "points": [[0, 1], [1]]}, "should have 2 coordinates"),
        ({"family": "sine", "points": [[0.3]]}, "should be one of 0.5, 0.25"),
        ({"family": "polygons", "points": [[360]]}, "less than 360"),
        ({"family": "triangles"}, "family: should be one of typed, table, thresholds"),
        ({"family": "intervals", "k": 0}, "k: should be greater"),
        ({"family": "intervals", "k": 8, "mode": "why"}, "needs 17 points"),
        ({"labeling": "+-"}, "labeling: should be one"),
        ({"rule": "sin(x) > a"}, r"rule: sin cannot be decided exactly.*character 1"),
        ({"rule": "x > a", "points": [[0, 0]]}, "should have 1 coordinate for a rule without y"),
        ({"table": ["++", "+"]}, "table: row 2 should have 2 signs"),
        ({"table": ["+0"]}, r"each \+ or -"),
        ({"table": []}, "too few items"),
        ({"family": "table", "mode": "game"}, "a table has no game"),
        ({"grid": {"step": 0}}, "grid.step: should be greater than 0"),
        ({"handles": [[0, 0]]}, "handles: should be empty, or 2 lists"),
    ],
)
def test_bad_scenes_are_refused_with_their_cause(fields, message):
    with pytest.raises(Refusal, match=message):
        ShatteringScene.parse(fields)


def test_the_classes_say_where_their_points_lie():
    assert sum(family.domain == "plane" for family in FAMILIES.values()) == 7


COORDINATES = st.sampled_from([0, 1, -3, 0.1, 1e9, 1e9 + 0.1, -(10**18), 10**18, 1e-50, 1.2246467991473532e-16, 7.25])


@pytest.mark.parametrize("family", [key for key, family in FAMILIES.items() if family.domain in ("line", "plane")])
@given(points=st.lists(st.tuples(COORDINATES, COORDINATES), max_size=4))
def test_any_points_are_framed_and_can_be_drawn(family, points):
    size = 2 if FAMILIES[family].domain == "plane" else 1
    result = run(family=family, points=[point[:size] for point in points])
    labelings = result.labelings
    assert all(abs(x) <= labelings.board.reach for place in labelings.places for x in place)
    assert from_text(scenefile.dumps(result.scene)) == result.scene
    for verdict in labelings.verdicts_on(range(labelings.total)).values():
        assert wording.sentence(verdict)
        assert all(math.isfinite(x) for area in verdict.tile.areas for place in area for x in place)


def test_a_result_comes_with_the_witnesses_on_its_page_and_never_changes():
    labelings = run(family="convex-sets", points=on_circle(8), labeling="+" * 8).labelings
    assert set(labelings.verdicts) == set(range(192, 256))
    assert labelings.verdicts_on([3])[3].witness and 3 not in labelings.verdicts
    with pytest.raises(TypeError):
        labelings.verdicts[3] = None
    with pytest.raises(ValueError, match="read-only"):
        labelings.realisability.possible[3] = False


def test_a_grid_that_holds_the_points_is_kept_and_one_that_does_not_is_replaced():
    scene = ShatteringScene.parse({"points": SQUARE})
    assert (scene.grid.centre, scene.grid.step) == ((0.5, 0.5), 0.1)
    assert scene.edit(points=[[0.4, 0.4]]).grid == scene.grid
    assert scene.edit(points=[[0, 0], [100, 100]]).grid.step == 10
    assert scene.edit(family="origin-half-planes").grid.centre == (0, 0)


@pytest.mark.parametrize("radius", [3, 39, 41, 10**30])
def test_a_disc_of_any_size_is_drawn_where_it_is(radius):
    (area,) = figures.figure(shapes.Disc((radius + 1, 0), radius**2), PlaneBoard(Lattice(), 1, ())).areas
    assert min(x for x, _ in area) == pytest.approx(1, abs=0.02)


def test_one_set_never_lowers_the_dimension():
    assert run(points=[[1, 1], [2, 2], [3, 3]]).caption(0).answer == (
        "No: 6 of 8 labelings can be realised. "
        "This set is not shattered, but another set of 3 is: the VC dimension is still 3."
    )
    assert run(points=TRIANGLE[:2]).caption(0).answer.endswith("so the VC dimension is at least 2.")
    assert run(family="convex-sets").caption(0).answer.endswith("the VC dimension is still infinite.")
    assert run(points=SQUARE).caption(0).answer.endswith("provably no set of 4 is: the VC dimension is 3.")


def test_a_finite_class_shows_its_size():
    result = run(family="conjunctions", points=[[0, 0], [1, 1]])
    assert (result.report()["hypotheses"], result.report()["vc_dimension"]) == (10, 2)
    assert result.caption(0).formula[-1].endswith(r"d = 2 \le \log_2 |H| = \log_2 10 = 3.32")


def test_the_player_keeps_the_chosen_labeling_when_the_wall_is_filtered():
    result = run(points=SQUARE, only_impossible=True, labeling="++--")
    assert [result.labelings.written(mask) for mask in result.walk] == ["+--+", "-++-", "++--"]
    assert result.labelings.written(result.mask_at(result.opening_step)) == "++--"


def test_the_proof_is_drawn_on_the_users_first_points():
    result = run(mode="why", points=[*TRIANGLE, [0, 0], [5, 5]])
    assert result.example.shattered and len(result.example.points) == 3
    certificate = result.report()["certificate"]
    assert (certificate["positives"], certificate["negatives"]) == (["A", "B", "C"], ["D"])


def test_the_game_picks_an_impossible_labeling_whenever_there_is_one():
    for seed in range(5):
        assert not run(mode="game", points=SQUARE, seed=seed).report()["realisable"]
        assert len(set(run(mode="game", points=TRIANGLE, seed=seed).report()["labeling"])) == 2


def test_only_a_statement_about_every_set_bounds_the_dimension():
    proof = run(mode="why")
    some, every = proof.caption(proof.steps).formula
    assert some.startswith(r"(\exists") and some.endswith(r") \implies d \ge 3")
    assert r"(\forall" in every and every.endswith(r") \implies d \le 3")
    assert "in the hull of the others" in run(family="polygons").report()["argument"]  # not only sets on the circle


def test_the_rectangles_argument_is_drawn_on_the_outermost_points():
    points = [[-5, -2], [3, -4], [5, 3], [-2, 4], [0, 0]]
    found = run(family="rectangles", mode="why", points=points).report()["certificate"]
    assert (found["positives"], found["negatives"]) == (["A", "B", "C", "D"], ["E"])


@pytest.mark.parametrize(
    "points, turn, handles, right, possible",
    [
        ([[3]], "fits", [[0]], True, True),
        ([[3]], "fits", [[3]], True, True),
        ([[3]], "fits", [[3.1]], False, True),
        ([[3]], "impossible", [], False, True),
        ([[-3], [3]], "impossible", [], True, False),
        ([[-3], [3]], "fits", [[0]], False, False),
    ],
)
def test_the_game_is_judged_exactly(points, turn, handles, right, possible):
    game = run(family="thresholds", mode="game", points=points, turn=turn, handles=handles)
    assert (game.right, game.possible) == (right, possible)
    assert game.ruling.startswith("Right" if right else "Wrong")


@pytest.mark.parametrize("mode", ["explore", "why", "game"])
def test_no_control_leads_to_a_refusal(mode):
    scene = ShatteringScene.parse({"mode": mode})
    for family in [*FAMILIES, *reversed(FAMILIES)]:
        scene = scene.edit(**edits.with_family(scene, family))
        changes = [edits.arranged(scene, key) for key in arrangements(scene.hypotheses, 1)]
        changes += [edits.resized(scene, count) for count in (0, 1, 16)]
        changes += [edits.with_k(scene, k) for k in (7, 100) if scene.hypotheses.k_help]
        changes += [edits.with_bits(scene, bits) for bits in (1, 12) if scene.hypotheses.domain == "cube"]
        for change in changes:
            edited = scene.edit(**change)
            assert edited.edit(handles=edits.handles(edited)).family == family
        assert scene.mode == mode


def test_an_arrangement_of_any_size_is_kept_as_points_are_added():
    scene = ShatteringScene.parse({})
    scene = scene.edit(**edits.arranged(scene, "circle"))
    for count in (10, 3, 16):
        scene = scene.edit(**edits.resized(scene, count))
        assert run(scene).labelings.count == count * count - count + 2


@pytest.mark.parametrize("bits", [1, 2, 3, 4])
def test_the_arrow_keys_reach_every_corner_of_the_cube(bits):
    board, reached = CubeBoard(Lattice(), bits, ()), {(0,) * bits}
    for _ in range(2**bits):
        reached |= {board.nudged(at, *way) for at in reached for way in ((1, 0), (-1, 0), (0, 1), (0, -1))}
    assert len(reached) == 2**bits


def test_the_sine_witness_agrees_with_the_sine_function():
    labelings = run(family="sine", points=[[Fraction(1, 2**i)] for i in range(1, 9)]).labelings
    for mask in range(256):
        w = math.pi * labelings.verdicts_on([mask])[mask].witness.half_turns
        assert [math.sin(w / 2**i) > 0 for i in range(1, 9)] == [sign == "+" for sign in labelings.written(mask)]


def test_the_examples_refute_what_they_claim_to():
    index = json.loads((EXAMPLES / "shattering.index.json").read_bytes())
    reports = {entry["file"][11:-5]: run(opening.scene(EXAMPLES / entry["file"])).report() for entry in index}
    for key, count in (("collinear", 6), ("square-layout", 10)):
        assert reports[key]["n"] == reports[key]["vc_dimension"] and reports[key]["count"] == count
    assert reports["diamond"]["shattered"]
    assert (reports["sine"]["count"], reports["sine"]["vc_dimension"]) == (1024, None)
    assert [reports["growth"][key] for key in ("count", "sauer_bound", "total")] == [92, 176, 1024]
    assert reports["triangles"]["count"] == 254


@pytest.mark.parametrize(
    "family, points, count, complexity, massart",
    [
        ("half-planes", SQUARE, 14, Fraction(15, 16), 1.149),
        ("thresholds", [[i] for i in range(9)], 10, Fraction(251, 576), 0.715),
        ("intervals", [[i] for i in range(9)], 46, Fraction(737, 1152), 0.922),
        ("half-planes", [[i, i] for i in range(9)], 18, Fraction(635, 1152), 0.801),
        ("half-planes", list(product(range(3), repeat=2)), 58, Fraction(89, 128), 0.950),
        ("half-planes", on_circle(9), 74, Fraction(137, 192), 0.978),
    ],
)
def test_rademacher_complexity_is_exact_and_the_draws_agree(family, points, count, complexity, massart):
    result = run(family=family, points=points, mode="rademacher")
    report = result.report()
    assert (report["count"], result.labelings.rademacher, report["rademacher"]) == (
        count,
        complexity,
        float(complexity),
    )
    assert report["massart_bound"] == pytest.approx(massart, abs=5e-4)
    assert abs(report["rademacher_simulated"] - complexity) < 2 * result.half_interval(result.steps)
    assert result.exact_chances @ result.levels == pytest.approx(float(complexity))


def test_a_table_has_the_dimension_that_brute_force_finds():
    rng = random.Random(1)
    for _ in range(40):
        n = rng.randint(1, 6)
        rows = ["".join(rng.choices("+-", k=n)) for _ in range(rng.randint(1, 24))]
        subsets = (subset for size in range(n + 1) for subset in combinations(range(n), size))
        d = max(len(s) for s in subsets if len({tuple(row[i] for i in s) for row in rows}) == 2 ** len(s))
        report = run(family="table", table=rows).report()
        assert (report["vc_at_least"], report["vc_at_most"], report["undecided"]) == (d, d, 0)
        assert set(report["labelings"]) == set(rows) and d <= report["log2_hypotheses"] == math.log2(len(set(rows)))


def test_a_typed_class_reports_its_conflict_and_its_dimension():
    report = run(rule="a <= x^2 + y^2 <= b").report()
    assert [report[key] for key in ("family", "count", "undecided", "vc_at_least", "vc_at_most")] == [
        "typed",
        7,
        0,
        2,
        2,
    ]
    assert report["certificate"]["conditions"] == {"A": "a ≤ 2 ≤ b", "B": "not (a ≤ 10 ≤ b)", "C": "a ≤ 25 ≤ b"}
    unsettled = run(rule="|ax + by - c| <= 1", mode="why")
    assert unsettled.caption(0).answer.startswith("The VC dimension is at least 5; 6 is not settled.")
    assert unsettled.report()["vc_dimension"] is None


def test_the_users_own_set_counts_towards_the_dimension():
    far = "(x - 1000)^4 + y^4 <= 9 and ax + by >= c"
    result = run(rule=far, points=[[999, 0], [1001, 0], [1000, 1.5]])
    assert result.class_search.dimension.at_least < result.report()["vc_at_least"] == 3


@pytest.mark.parametrize(
    "fields", [{"family": "typed"}, {"rule": "x > 0"}, {"rule": "a > 0 and x <= x"}, {"table": ["+"]}]
)
@pytest.mark.parametrize("mode", ["explore", "why", "rademacher"])
def test_the_users_classes_survive_saving_and_having_no_points(fields, mode):
    for result in (run(**fields, mode=mode), run(**fields, mode=mode, points=[])):
        assert from_text(scenefile.dumps(result.scene)) == result.scene
        assert json.dumps(scenefile.plain(result.report()), allow_nan=False) and all(result.summary())


def test_only_what_is_proved_goes_to_bounds():
    def sent(**fields):
        result = run(**fields)
        scene = edits.for_bounds(result.scene, result.dimension)
        return scene.vc_dimension, scene.hypotheses

    assert (sent(family="typed"), sent(table=["++", "+-", "+-", "--"])) == ((2, None), (1, 3))

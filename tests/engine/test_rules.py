"""Typed rules: how they are read, and what is decided about them."""

import contextlib
import json
import random
import subprocess
import sys
from fractions import Fraction
from itertools import combinations, product
from math import comb
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterlab.engine import labs, opening
from shatterlab.engine.families import FAMILIES
from shatterlab.engine.families.convex_sets import on_circle
from shatterlab.engine.families.points import Lattice, Points
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.lab import last
from shatterlab.engine.labs.shattering import outlines
from shatterlab.engine.labs.shattering.boards import PlaneBoard
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable
from shatterlab.engine.rules import any_set, gallery, labelings, solver, writing
from shatterlab.engine.rules.ambiguity import disambiguated
from shatterlab.engine.rules.labelings import LabelingSearch
from shatterlab.engine.rules.parser import parse
from shatterlab.engine.rules.rule import read
from shatterlab.engine.rules.tokens import RuleSyntaxError
from shatterlab.engine.rules.tree import at_point, holds
from shatterlab.engine.rules.upper_bound import upper_bound
from shatterlab.engine.scene import Refusal
from tests.engine.test_shattering_families import DEGENERATE, random_points

TEXTBOOK = dict(gallery.GALLERY)


def labeling_table(rule, points):
    return LabelingTable.of(Typed(text=rule), Points(tuple(points)))


def made(rule, points):
    return set(labeling_table(rule, points).realisable.tolist())


@pytest.mark.parametrize(
    "typed, understood",
    [
        ("a <= x^2 + y^2 <= b", "a ≤ x² + y² ≤ b"),
        ("ax + by ≥ c", "ax + by ≥ c"),
        ("abx + pq > p + q + 2.5e-3", "a·bx + p·q > p + q + 0.0025"),
        ("cx + cy > x + y + c^2", "cx + cy > x + y + c²"),
        ("ex > 1e-3", "ex > 0.001"),
        ("x**2 + 2x < y²", "x² + 2x < y²"),
        ("w1x + w_2*y >= theta", "w₁x + w₂y ≥ θ"),
        ("-x^2 > -(a - b)", "−x² > −(a − b)"),
        ("s(x-a)(x-b) != 0", "s(x − a)(x − b) ≠ 0"),
        ("x/2 - (a - 1) == .5", "x/2 − (a − 1) = 0.5"),
        ("1/2 x > 1e-3", "(1/2)·x > 0.001"),
        ("|x-a| + 2|y| <= max(r, 1)", "|x − a| + 2·|y| ≤ max(r, 1)"),
        ("x>a && y>b || !(x<0)", "(x > a and y > b) or not (x < 0)"),
        ("NOT x > a AND [x < b OR x > c]", "not (x > a) and (x < b or x > c)"),
    ],
)
def test_what_people_type_is_understood(typed, understood):
    assert writing.plain(read(typed).tree) == understood


@pytest.mark.parametrize(
    "typed, pointed_at, cause",
    [
        ("sin(wx) > 0", "sin", "sin cannot be decided exactly"),
        ("y > a*exp(x)", "exp", "exp cannot be decided exactly"),
        ("y > bsqrt(x)", "sqrt", "sqrt cannot be decided exactly"),
        ("x^a > 1", "a", "a power should be a whole number"),
        ("x^0.5 > a", "0.5", "a power should be a whole number"),
        ("y > 1/(x - a)", "(x - a)", "divide only by a number"),
        ("x/(1-1) > a", "(1-1)", "divides by zero"),
        ("(x > a", "(", "never closed"),
        ("x > a)", ")", "never opened"),
        ("x > a and b", "b", "needs a comparison"),
        ("x + > a", ">", "not expected"),
        ("x2 > a", "x2", "the point is x and y"),
        ("x^2+y^2 < r^2 adn x>0", "adn", "not a known word"),
        ("(x < a) ro (y < b)", "ro", "not a known word"),
        ("x in [a,b] U [c,d]", "in", "a ≤ x ≤ b"),
        ("x < radius", "radius", "not a known word"),
        ("x > 0,5", ",", "a comma"),
        ("x + a", "", "needs a comparison"),
        ("(x > a) + 1 > 0", "(x > a) +", "cannot be used as a number"),
        ("((9^12)^12)^12 > x", "(9^12)^12", "powers of powers"),
        ("x > a; b", ";", "has no meaning"),
        ("-inf < x <= a", "inf", "no infinity"),
        ("a < x < ∞", "∞", "no infinity"),
        ("lo <= x <= hi", "lo", "a name or a product"),
        ("a <= x <= xmax", "xmax", "a name or a product"),
        ("x^2 + y^2 <= pir^2", "pir", "a name or a product"),
        ("|x - mu| < eps", "mu", "a name or a product"),
        ("(x - cx)^2 + (y - cy)^2 <= r", "cx", "a name or a product"),
        ("a*x + b*y + c*z + d >= 0", "z", "no third coordinate"),
        ("t >= a", "t >= a", "never looks at the point"),
        ("ex > 2e-1", "2e-1", "Write 0.2 or"),
        ("x > 2e+1", "2e+1", "Write 20 or"),
        ("x < a v x > b", "v", "to join conditions"),
        ("y > f(x)", "f(x)", "no known function"),
        ("y > x/2a", "/2a", "above or below"),
    ],
)
def test_a_syntax_error_is_pointed_at(typed, pointed_at, cause):
    with pytest.raises(RuleSyntaxError, match=cause) as caught:
        read(typed)
    assert typed[caught.value.start : caught.value.end] == pointed_at


@pytest.mark.parametrize(
    "typed, limit",
    [
        ("x > " + "1+" * 210 + "a", "the limit is 420"),
        ("(" * 30 + "x > a" + ")" * 30, "20 deep"),
        ("x > " + "+".join(f"a{i}" for i in range(17)), "17 parameters"),
        ("(x^12)x > a", "degree 12"),
        ("(a+b+c+d+f+g+x+y)^12 > 0", "1,000 terms"),
        ("+".join(f"|x-{i}|" for i in range(8)) + " > a", "64 cases"),
        ("x > 1e99999", "30 digits"),
    ],
)
def test_size_is_limited(typed, limit):
    with pytest.raises(Refusal, match=limit):
        read(typed)


PIECES = [*"xyabθ()|^*/+-<>=,.²₁_ 019e", " and ", " or ", "not ", "abs(", "min(", "max(", "≤", "||", "sin", "\ud800"]


def test_any_text_is_read_or_refused():
    rng, accepted = random.Random(1), 0
    for _ in range(6000):
        text = list(rng.choice(list(gallery.GALLERY.values()))) if rng.random() < 0.7 else []
        for _ in range(rng.randint(1, 3 if text else 12)):
            at = rng.randint(0, len(text))
            text[at : at + rng.randint(0, 2)] = [rng.choice(PIECES)]
        with contextlib.suppress(Refusal):
            understood = writing.plain(read("".join(text)).tree)
            accepted += 1
            assert writing.plain(parse(understood)) == understood, text
    assert 500 < accepted < 5000


def test_an_ambiguous_rule_is_rewritten_to_the_same_condition():
    rng, rewritten = random.Random(2), 0
    pieces = [*"xyaezZ2-+", "inf", "z0", "z1", "2e+1", "3e-1", "/2", " v ", "(x)", "cx", "cy", "^2", " "]
    for _ in range(3000):
        text = " < ".join("".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(2))
        try:
            before = parse(text)
        except Refusal:
            continue
        after = read(disambiguated(text))
        rewritten += after.text != text
        names = sorted(set(before.letters()) - set("xy"), key=lambda name: (name[0], len(name), name))
        for _ in range(3):
            x, y, *values = (rng.randint(-3, 3) for _ in range(2 + len(names)))
            known = {"x": x, "y": y, **dict(zip(names, values, strict=True))}
            assert after.holds(values, (x, y)) == holds(before, known), text
    assert rewritten > 300


SAVED = Path(__file__).parents[1] / "fixtures" / "ambiguous-rules"


@pytest.mark.parametrize("name", ["inf", "z", "exponent"])
def test_a_saved_scene_opens_as_the_class_that_it_showed(name):
    """The scenes, and their results in shown.json, were written by release 0.2.0."""
    report = last(labs.run(opening.scene(SAVED / f"{name}.json"))).report()
    shown = json.loads((SAVED / "shown.json").read_bytes())[name]
    assert {key: report[key] for key in shown} == shown


def test_a_saved_lesson_keeps_the_rules_of_its_scenes_and_presses():
    (step,) = opening.scene_or_lesson(SAVED / "rules.lesson").steps
    rules = [step.beside.rule, *(step.scenes(presses)[0].rule for presses in range(3))]
    assert rules == ["x > 20*e", "-i*n*f < x <= a", "l*o < x", "x > z0"]


@pytest.mark.parametrize(
    ("saved", "meant"),
    [
        ("x > " + "+".join(["inf"] * 99), "x > 99*i*n*f"),
        ("x > " + "+".join(["z"] * 198), "x > 198*z0"),
        ("x > e+" + "+".join(["2e20"] * 79), "x > e + 15800000000000000000000"),
        ("a >  " + "+".join(["1"] * 198), "a > 198 and x <= x"),
    ],
    ids=["products", "z", "exponents", "no point"],
)
def test_a_saved_rule_that_grows_past_its_old_limit_opens_and_can_be_saved_again(saved, meant):
    scene = opening.scene("-", (), json.dumps({"format": 1, "lab": "shattering", "rule": saved}).encode)
    assert len(saved) <= 400 < len(scene.rule)
    assert read(scene.rule).inequalities == read(meant).inequalities
    assert opening.scene("-", (), scene.model_dump_json().encode) == scene


def test_a_rule_that_was_not_saved_is_read_like_a_typed_one():
    with pytest.raises(Refusal, match="no infinity"):
        opening.scene("-", (), lambda: b'{"lab": "shattering", "rule": "-inf < x <= a"}')
    with pytest.raises(Refusal, match="no infinity"):
        opening.scene(SAVED / "inf.json", ["rule=a < x < inf"])


# Texts that Python reads in the same way, which makes it an independent oracle.
QUANTITIES = st.recursive(
    st.sampled_from(["x", "y", "a", "b", "2", "0", "3"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner),
        *(
            st.builds(form.format, inner, inner)
            for form in ("-({})", "({})**2", "abs({})", "min({}, {})", "max({}, {})")
        ),
    ),
    max_leaves=4,
)
RELATIONS = st.sampled_from(["<", "<=", ">", ">=", "==", "!="])
CONDITIONS = st.recursive(
    st.builds("{} {} {}".format, QUANTITIES, RELATIONS, QUANTITIES)
    | st.builds("{} {} {} {} {}".format, QUANTITIES, RELATIONS, QUANTITIES, RELATIONS, QUANTITIES),
    lambda inner: st.one_of(*(st.builds(form.format, inner, inner) for form in ("{} and {}", "{} or {}", "not ({})"))),
    max_leaves=3,
)


@settings(max_examples=60)
@given(CONDITIONS)
def test_every_form_of_a_rule_agrees_with_python(text):
    try:
        rule = read(text)
    except Refusal as refusal:
        assert "limit" in str(refusal) or not set("xy") & set(parse(text).letters())
        return
    points = [(0, 0), (1, -1), (-2, 3), (2, 2)]
    search, reread = LabelingSearch(rule, points), parse(writing.plain(rule.tree))
    for a, b in product((-1, 0, 2), repeat=2):
        known = {"a": a, "b": b}
        expected = [eval(text, {"x": x, "y": y, **known}) for x, y in points]
        values = tuple(known[name] for name in rule.parameters)
        assert [rule.holds(values, point) for point in points] == expected
        assert [holds(reread, {"x": x, "y": y, **known}) for x, y in points] == expected
        assert [holds(parse(writing.plain(at_point(rule.tree, point))), known) for point in points] == expected
        assert search.labeling(values) == sum(each << i for i, each in enumerate(expected))


TYPED_AGAIN = {
    ("thresholds", 1): "x >= a",
    ("zero-to-a", 1): "0 <= x <= a",
    ("intervals", 1): "a <= x <= b",
    ("intervals", 2): TEXTBOOK["Two intervals"],
    ("origin-half-planes", 1): "ax + by >= 0",
    ("half-planes", 1): "ax + by >= c",
    ("discs", 1): TEXTBOOK["Discs"],
    ("rectangles", 1): TEXTBOOK["Axis-aligned rectangles"],
    ("squares", 1): "max(|x - a|, |y - b|) <= r",
    ("stumps", 1): "(t < 0 and x >= a) or (t = 0 and x <= a) or (0 < t < 1 and y >= a) or (t >= 1 and y <= a)",
}


@pytest.mark.parametrize("key, k", TYPED_AGAIN)
def test_a_built_in_class_gives_the_same_labelings_typed(key, k):
    family, rng = FAMILIES[key](k), random.Random(key)
    sets = [random_points(family, rng, n, reach) for n, reach in ((0, 1), (4, 1), (5, 2), (7, 6))]
    close = [(x, y + Fraction(i * i, 10**30)) for i, (x, y) in enumerate(DEGENERATE[2])]
    for points in sets + ([*DEGENERATE, close] if family.domain == "plane" else []):
        typed, built_in = labeling_table(TYPED_AGAIN[key, k], points), LabelingTable.of(family, Points(tuple(points)))
        assert (typed.undecided, typed.realisable.tolist()) == (0, built_in.realisable.tolist()), points


def test_polygons_and_conjunctions_give_the_same_labelings_typed():
    ring = on_circle(8)
    angles = tuple((Fraction(np.degrees(np.arctan2(y, x)) % 360),) for x, y in ring)
    assert made(TEXTBOOK["Triangles"], ring) == set(FAMILIES["polygons"](3).labelings(Points(angles)).tolist())
    square = tuple(product((0, 1), repeat=2))
    for key, rule in (("conjunctions", "Axis-aligned rectangles"), ("monotone-conjunctions", "Quadrants")):
        capped = f"{TEXTBOOK[rule]} or x + y = 2" if rule == "Quadrants" else TEXTBOOK[rule]
        assert made(capped, square) == set(FAMILIES[key](bits=2).labelings(Points(square)).tolist())


@pytest.mark.parametrize(
    "rule, d, method, count",
    [
        ("x^2 + y^2 <= r", 1, "Dudley's theorem", lambda n: n + 1),
        ("a <= x^2 + y^2 <= b", 2, "the solver", lambda n: comb(n + 1, 2) + 1),
        ("s*(x - a) > 0", 2, "Dudley's theorem", lambda n: 2 * n),
        ("a*x + b*y >= c", 3, "Dudley's theorem", lambda n: n * n - n + 2),
        ("not (a <= x <= b)", 2, "the solver", lambda n: comb(n + 1, 2) + 1),
        (TEXTBOOK["Conics"], 6, "Dudley's theorem", None),
        (TEXTBOOK["Discs"], 3, "Dudley's theorem", None),
        (TEXTBOOK["Axis-aligned rectangles"], 4, "the solver", None),
        (TEXTBOOK["Squares"], 3, "the solver", None),
        (TEXTBOOK["Two intervals"], 4, "the solver", None),
        ("ax + bx >= y", 1, "Dudley's theorem", None),
        ("100 <= a <= x <= b", 2, "the solver", None),
        ("x > 0", 0, "Dudley's theorem", lambda n: 1),
    ],
)
def test_textbook_dimensions_are_found_and_proved(rule, d, method, count):
    family = Typed(text=rule)
    ladder = last(family.dimension_searches())
    assert (ladder.dimension.exact, ladder.method) == (d, method)
    assert all(len(points) == n and labeling_table(rule, points).shattered for n, points in enumerate(ladder.sets, 1))
    if count:
        assert labeling_table(rule, [(i, i * i)[: 1 + family.rule.planar] for i in range(1, 7)]).count == count(6)


def test_what_is_not_proved_is_not_claimed():
    dimension = last(Typed(text="a1x + b1y >= c1 or a2x + b2y >= c2").dimension_searches()).dimension
    assert dimension.at_least == 5 < dimension.at_most and not dimension.known


def test_a_spent_budget_leaves_labelings_undecided_and_never_impossible(monkeypatch):
    points = [(-5, -2), (3, -4), (5, 3), (-2, 4), (0, 1), (1, 0)]
    truth = set(FAMILIES["discs"]().labelings(Points(tuple(points))))
    monkeypatch.setattr(solver, "STEPS_A_CALL", 20)
    monkeypatch.setattr(labelings, "_draws", lambda: np.ones((16, 1)))
    starved, again = (labeling_table(TEXTBOOK["Discs"], points) for _ in range(2))
    assert starved.undecided and starved.rademacher is None
    assert set(starved.realisable.tolist()) <= truth and not truth & set(starved.impossible.tolist())
    assert (starved.realisability.unsettled == again.realisability.unsettled).all()
    mask = int(np.flatnonzero(starved.realisability.unsettled)[0])
    assert (starved.verdicts_on([mask])[mask].witness, starved.verdicts_on([mask])[mask].certificate) == (None, None)


@pytest.mark.parametrize("title", ["Rings", "Parabolas", "Discs", "Wedges"])
def test_witnesses_have_room_and_conflicts_are_least(title):
    points = ((-5, -2), (3, -4), (5, 3), (-2, 4))
    table = labeling_table(TEXTBOOK[title], points)
    verdicts, realisable = table.verdicts_on(range(16)), table.realisable.tolist()
    for mask, verdict in verdicts.items():
        if verdict.witness:
            for (i, (x, y)), (dx, dy) in product(enumerate(points), ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))):
                near = x + Fraction(dx, 30), y + Fraction(dy, 30)
                assert verdict.witness.contains(near) == bool(mask >> i & 1), verdict
            continue
        ringed = verdict.certificate.positives + verdict.certificate.negatives

        def conflicts(subset, mask=mask):
            return all(any((mask ^ other) >> i & 1 for i in subset) for other in realisable)

        assert conflicts(ringed) and not any(map(conflicts, combinations(range(4), len(ringed) - 1)))
    assert (
        table.verdicts_on(realisable[1:2])[realisable[1]] == verdicts[realisable[1]]
    )  # whatever else is asked with it


def test_a_runaway_call_is_refused_and_gives_no_verdict(monkeypatch):
    """Left alone, this question takes more than a minute."""
    monkeypatch.setattr(solver, "STEPS_A_CALL", 2**31)
    monkeypatch.setattr(solver, "_RUNAWAY", 0.2)
    with pytest.raises(Refusal, match="reasonable time"):
        list(any_set.ask(read("ax + by >= c"), 4))


def test_an_error_of_the_solver_is_a_refusal():
    asked = solver.Solver(["t0"], linear=False)
    with pytest.raises(Refusal, match="solver failed"):
        asked.tell("(assert (> undeclared 0))")
    with pytest.raises(Refusal, match="solver failed"):
        asked._read("(root-obj unreadable)")


def test_a_labeling_that_needs_irrational_parameters_is_not_called_impossible():
    """a = 0 and c = (1 − √5)/6 realise it. z3 4.15.4 proves that nothing does."""
    rule = read("ay + 3b^2 + 3cy - bc = 1 and c^2x^2 + 3a^2x - 3c = 1")
    search = LabelingSearch(rule, [(-3, 4), (-2, 0), (3, 4), (2, 3)])
    list(search.steps())
    assert search.possible[0b0101] or search.unsettled[0b0101]


def test_an_irrational_parameter_is_found_and_marked():
    table = labeling_table("x^2 + y^2 = r^2", [(1, 1), (3, 4)])
    verdicts = table.verdicts_on(range(4))
    assert table.realisable.tolist() == [2, 1, 0] and verdicts[2].witness.checked and not verdicts[1].witness.checked
    assert abs(verdicts[1].witness.values[0] ** 2 - 2) < 1e-20


def test_combinations_make_the_labelings_that_they_should():
    points = [(-5, -1), (1, -2), (5, 4), (-1, 3), (0, 0)]
    first, second = TEXTBOOK["Rings"], "x >= a or y >= b"
    these, those = made(first, points), made(second, points)
    assert made(gallery.combined(first, "either", second), points) == these | those
    assert made(gallery.combined(first, "union", second), points) == {a | b for a, b in product(these, those)}
    assert made(gallery.combined(first, "intersection", second), points) == {a & b for a, b in product(these, those)}
    assert made(gallery.complement(first), points) == {31 ^ mask for mask in these}
    assert upper_bound(read(gallery.combined("ax + by >= c", "either", "x^2 + y^2 <= r"))).at_most <= 3 + 1 + 1


@pytest.mark.parametrize("title", ["Rings", "Conics", "Triangles"])
def test_the_outline_encloses_just_what_the_rule_holds(title):
    table, rng = labeling_table(TEXTBOOK[title], (*on_circle(3), (1, 0), (0, -2))), random.Random(1)
    for verdict in table.verdicts_on(table.realisable.tolist()[::4]).values():
        loops = outlines.loops(verdict.witness, PlaneBoard(Lattice(), 1, ()), 12, 0.07)
        edges = [(loop[i - 1], corner) for loop in loops for i, corner in enumerate(loop)]
        places = [(rng.uniform(-6, 6), rng.uniform(-6, 6)) for _ in range(30)]
        for x, y in places:
            crossings = sum((b > y) != (d > y) and x < a + (y - b) / (d - b) * (c - a) for (a, b), (c, d) in edges)
            assert crossings % 2 == verdict.witness.contains((Fraction(x), Fraction(y)))


def test_the_solver_is_loaded_only_for_a_rule():
    program = (
        "import sys; from shatterlab.engine import labs; list(labs.run(labs.opening_scene('shattering')));"
        "assert 'z3' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)

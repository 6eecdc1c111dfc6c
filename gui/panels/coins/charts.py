"""The chance of a gap against ε, the samples that each theorem asks for, and the two rates."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.labs.coins import two_hypotheses, wording
from shatterlab.engine.labs.coins.result import Estimates, GapResult, RateResult
from shatterlab.engine.labs.coins.scene import CHARTS
from shatterlab.engine.labs.coins.tails import TailCurve
from shatterlab.engine.text import words
from shatterlab.gui.charts.comparison import Amount, paint_amounts
from shatterlab.gui.charts.curve_ends import End, name_ends
from shatterlab.gui.charts.present import PRESENT_M, mark_present
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Dash, Part, Picture
from shatterlab.gui.widgets.theme import Role, look

from .gestures import CoinsGestures

_curve = partial(Part, gives_away="unless named")

PRESENT_EPSILON = Part("epsilon", "The present ε", "selection")
FIXED_COIN = _curve("fixed", "The fixed coin", "neutral", label="fixed coin")
LUCKIEST = _curve("luckiest", "The luckiest coin", "error", label="luckiest coin")
HOEFFDING = _curve("hoeffding", "Hoeffding's bound", "bound", label="Hoeffding")
UNION = _curve("union", "The union bound", "bound", label="union bound")
FIXED_THRESHOLD = _curve("fixed", "The fixed threshold", "neutral", label="fixed threshold")
WORST = _curve("worst", "The worst threshold", "error", label="worst threshold")
DKW = _curve("dkw", "The DKW bound", "bound", label="DKW")
VC = _curve("vc", "The VC bound", "bound", label="VC bound")
COIN_TAILS = Picture("tails", CHARTS["tails"], (PRESENT_EPSILON, HOEFFDING, UNION, FIXED_COIN, LUCKIEST), covered=True)
THRESHOLD_TAILS = COIN_TAILS._replace(parts=(PRESENT_EPSILON, DKW, VC, FIXED_THRESHOLD, WORST))

HOEFFDING_NEED = HOEFFDING._replace(label="One fixed coin: Hoeffding asks for")
UNION_NEED = UNION._replace(label="Every coin: the union bound asks for")
EXACT_NEED = WORST._replace(title="The exact need", role="ink", label="All thresholds: the exact need")
DKW_NEED = DKW._replace(label="DKW asks for")
VC_NEED = VC._replace(label="The VC bound asks for")
COIN_NEEDS = Picture("needs", CHARTS["needs"], (HOEFFDING_NEED, UNION_NEED), covered=True)
THRESHOLD_NEEDS = COIN_NEEDS._replace(parts=(EXACT_NEED, DKW_NEED, VC_NEED))

PRESENT_EXCESS = _curve("now", "The present m", "error")
FIXED_PROBLEMS = _curve("kept", "The problems on the stage, fixed as m changes", "neutral")
HARDEST = tuple(_curve(name, f"The hardest {name} problems") for name in two_hypotheses.SETTINGS)
RATES = Picture("rates", CHARTS["rates"], (PRESENT_M, PRESENT_EXCESS, FIXED_PROBLEMS, *HARDEST), covered=True)

_LEAST_EXCESS = 1e-4
# In design pixels.
_NARROW = 290  # a chart with room only for short names
_TITLED_HEIGHT = 290  # that a card needs for the title of its y axis
_RATE_NAMES = 104  # the room on the right of the rates
_DASHES: dict[str, Dash] = {"hoeffding": "dashed", "dkw": "dashed", "union": "dotted", "vc": "dotted"}


def show_tails(card: Card, result: GapResult, t: float, gestures: CoinsGestures) -> None:
    card.set_texts(wording.tails_title(result.scene), hint=wording.DOTS_HINT)
    title = "chance of a gap above ε" if card.height() >= look.px(_TITLED_HEIGHT) else ""
    x, y = Axis(0, 1.01 * result.theory.most_epsilon, "error allowed ε"), Axis(-0.02, 1.02, title, percent=True)
    card.plot.display(Axes(x, y, top=14), _paint_tails, result, gestures)


def _paint_tails(canvas: Canvas, result: GapResult, gestures: CoinsGestures) -> None:
    scene, theory = result.scene, result.theory
    if scene.experiment == "thresholds":
        bounds, simulated = [DKW, VC], [FIXED_THRESHOLD, WORST]
    elif scene.coins > 1:
        bounds, simulated = [HOEFFDING, UNION], [FIXED_COIN, LUCKIEST]
    else:
        bounds, simulated = [HOEFFDING], [FIXED_COIN._replace(role="error")]
    with canvas.part(PRESENT_EPSILON):
        canvas.box(scene.epsilon, 0, scene.epsilon, 1, edge=PRESENT_EPSILON.role, width=10)
    for part in bounds:
        with canvas.part(part):
            if part.name in theory.void:
                _paint_tail(canvas, theory.void[part.name], f"{part.label}: not valid", "muted", "dashed", 0.7)
            else:
                _paint_tail(canvas, theory.bounds[part.name], part.label, part.role, _DASHES[part.name], 0.8)
    for part in simulated:
        with canvas.part(part):
            _paint_simulated_tail(canvas, result, part)
    canvas.hotspot(gestures.epsilon(scene.epsilon, theory.most_epsilon))


def _paint_simulated_tail(canvas: Canvas, result: GapResult, part: Part) -> None:
    """Dots, on the exact curve if there is one."""
    found, label = result.simulated(part.name), part.label
    rate = words.percent(found.values[0], 2)
    if canvas.width < _NARROW:  # a long name would find room only beside another curve
        label = label.split()[0]
    else:
        rate += " of trials"
    if exact := result.theory.exact.get(part.name):
        _paint_tail(canvas, exact, label, "ink", "solid", 0.2 if part.role == "neutral" else 0.55)
    else:
        canvas.line(found.places[1:], found.values[1:], part.role, alpha=0, label=label, at=0.4)
    _paint_estimates(canvas, found, part.role, np.r_[13, np.full(len(found.places) - 1, 8)])
    canvas.label(result.scene.epsilon, found.values[0], rate, part.role, gap=11)


def _paint_tail(canvas: Canvas, tail: TailCurve, name: str, role: Role, dash: Dash, near: float) -> None:
    """Past 100% a bound says nothing, so it runs along the top. The name goes where the chance is `near`."""
    chances = np.minimum(tail.chances, 1)
    canvas.line(tail.epsilons, chances, role, 2.4, dash)
    if chances[-1] == 1 and role == "bound":
        canvas.text(canvas.x.high, 1, f"{name}: vacuous", role, "strong", (1, 1), (0, -3))
    else:
        canvas.label(float(np.interp(-near, -chances, tail.epsilons)), max(near, chances[-1]), name, role, gap=5)


def _paint_estimates(canvas: Canvas, found: Estimates, role: Role, size: ArrayLike) -> None:
    canvas.segments(found.places, np.maximum(found.low, canvas.y.low), found.places, found.high, role, 1.8)
    canvas.dots(found.places, found.values, role, size, edge="ink")


def show_needs(card: Card, result: GapResult, t: float, gestures: CoinsGestures) -> None:
    scene, theory = result.scene, result.theory
    unknown = "worst" in theory.exact and theory.exact["worst"].need is None
    card.set_texts(wording.needs_title(scene), wording.needs_note(scene, unknown))
    needs = {name: tail.need for name, tail in (theory.exact | theory.bounds).items() if tail.need}
    most = max(needs.values())
    parts = {part.name: part for part in card.picture.parts}
    amounts = tuple(Amount(parts[name], parts[name].label, f"{m:,}", m / most) for name, m in needs.items())
    card.plot.display(None, paint_amounts, amounts)


def show_rates(card: Card, result: RateResult, t: float, gestures: CoinsGestures) -> None:
    card.set_texts(wording.RATES_TITLE, hint=wording.DOTS_HINT)
    x, y = Axis(0.9, two_hypotheses.MOST_M, "samples m", log=True), Axis(_LEAST_EXCESS, 0.4, "mean excess", log=True)
    card.plot.display(Axes(x, y, right=_RATE_NAMES), _paint_rates, result, gestures)


def _paint_rates(canvas: Canvas, result: RateResult, gestures: CoinsGestures) -> None:
    m = result.scene.m
    mark_present(canvas, m, width=10)
    for setting, part in enumerate(HARDEST):
        if not canvas.shows(part):
            continue
        with canvas.part(FIXED_PROBLEMS):
            _paint_fixed_problem(canvas, result, setting)
        with canvas.part(part):
            worst_cases = two_hypotheses.worst_cases()[:, setting]
            canvas.line(two_hypotheses.EXACT_SIZES, worst_cases, width=2.6)
            name_ends(canvas, [End(worst_cases[-1], wording.RATES[part.name], part.role)])
            _paint_estimates(canvas, result.simulated_worst_cases(setting), "error", 8)
        with canvas.part(PRESENT_EXCESS):
            _paint_estimates(canvas, result.simulated(setting), PRESENT_EXCESS.role, 13)
    canvas.hotspot(gestures.sample_size(m))


def _paint_fixed_problem(canvas: Canvas, result: RateResult, setting: int) -> None:
    excess = np.maximum(result.fixed_problem_excesses[:, setting], _LEAST_EXCESS / 10)
    canvas.line(two_hypotheses.EXACT_SIZES, excess, FIXED_PROBLEMS.role, 1.8)
    lowest = int((excess >= 3 * _LEAST_EXCESS).cumsum().argmax())
    place = two_hypotheses.EXACT_SIZES[lowest], max(excess[lowest], _LEAST_EXCESS)
    if canvas.width >= _NARROW:
        canvas.label(*place, wording.fixed_problem_name(result.scene, HARDEST[setting].name), "muted", "small", gap=4)
    elif setting == 0:
        canvas.label(*place, wording.BOTH_FIXED, "muted", "small", gap=4)

"""The chance of failure against m: simulated, exact and bounded."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.text import words
from shatterlab.engine.trials import Evidence, confidence
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Dash, Part, Picture, Spot
from shatterlab.gui.widgets.theme import Role, look

from .present import PRESENT_M, mark_present

ROW = 20  # design pixels for a line of text
_TITLED_HEIGHT, _LONG_TITLED_HEIGHT = 250, 330  # that a card needs for the title of its y axis

PRESENT_RATE = Part("now", "The present m", "error", gives_away="unless named")
DELTA = Part("delta", "The chance of failure allowed", "muted")
BOUND = Part("bound", "The bound", "bound", gives_away="unless named")
EXACT = Part("exact", "The exact chance", gives_away="unless named")
SIMULATED = Part("simulated", "The simulated chances", "error", gives_away="unless named")
NEED = Part("need", "The samples that this problem needs", gives_away="unless named")
ASKED = Part("asked", "The samples that the bounds ask for", "bound", gives_away="unless named")
FAILURES = Picture(
    "failures",
    "Chance of failure",
    (PRESENT_M, PRESENT_RATE, DELTA, BOUND, EXACT, SIMULATED, NEED, ASKED),
    covered=True,
)


class Bound(NamedTuple):
    name: str
    chances: Floats  # at the curves' sizes
    now: float  # at the scene's m
    m: int | None  # the sample size that it asks for
    dash: Dash

    @property
    def part(self) -> Part:
        """The lab's own bound is "bound" whatever it is called."""
        return BOUND if self.dash == "dashed" else _part_of(self.name)


class Need(NamedTuple):
    """The sample size at which a curve reaches δ."""

    m: int
    whose: tuple[str, ...]  # words before the figure, of which the first that fits is written
    part: Part
    curve: Part  # that it is read from


def _part_of(name: str) -> Part:
    return BOUND._replace(name=re.sub(r"\W+", "_", name.lower()), title=f"The {name}")


def failure_picture(evidence: Evidence) -> Picture:
    """With a part for each further bound that holds for this problem."""
    others = (_part_of(promise.name) for promise, _ in evidence.curves.others)
    return FAILURES._replace(parts=(*FAILURES.parts, *others))


def show_failure_chart(card: Card, evidence: Evidence, choose_m: Callable[[int], object]) -> None:
    """Dragging across the chart calls `choose_m`."""
    height = card.height() / look.scale
    hint = "Dots are simulated, with 95% intervals" if height >= _TITLED_HEIGHT else ""
    card.set_texts("Chance of failure, as samples grow", hint=hint)
    reach = float(evidence.curves.sizes[-1])
    # A loose bound would squeeze all that is measured into the first few pixels.
    wide = reach > 5 * evidence.sweep_sizes[-1]
    floor = 10.0 ** max(-15, math.floor(math.log10(evidence.scene.delta / 20)))
    x = Axis(1 if wide else 0, reach, "samples m", log=wide, whole=True)
    title = "chance of failure, log scale" if height >= _LONG_TITLED_HEIGHT else "chance of failure"
    y = Axis(floor, 1.3, title if height >= _TITLED_HEIGHT else "", log=True, percent=True)
    ever_vacuous = any(bound.chances[1] >= 1 for bound in _bounds(evidence))
    card.plot.display(Axes(x, y, top=8 if ever_vacuous else 0), _paint, evidence, choose_m)


def _bounds(evidence: Evidence) -> list[Bound]:
    """Those whose assumptions hold."""
    curves = evidence.curves
    bounds = [
        Bound(promise.name, chances, promise.chance(evidence.scene.m), promise.m, "dotted")
        for promise, chances in curves.others
        if not promise.lapsed
    ]
    if curves.bound is not None:
        bounds.append(Bound(curves.bound_name, curves.bound, evidence.failure_bound or 0, evidence.m_bound, "dashed"))
    return bounds


def _paint(canvas: Canvas, evidence: Evidence, choose_m: Callable[[int], object]) -> None:
    scene = evidence.scene
    mark_present(canvas, scene.m)
    with canvas.part(DELTA):
        canvas.hline(scene.delta, DELTA.role, 1.2, label=f"δ = {words.percent(scene.delta)}")
    _paint_curves(canvas, evidence)
    _paint_simulation(canvas, evidence)
    _paint_words(canvas, evidence)

    def choose(x: float, y: float) -> None:
        # The chart's range grows with m, so a drag stops short of its edge.
        choose_m(round(max(1, min(x, canvas.x.high / 1.1, evidence.most_m))))

    def nudge(across: int, up: int) -> None:
        choose_m(max(1, min(scene.m + across, evidence.most_m)))

    canvas.hotspot(Spot("m", "Click or drag to choose m", click=choose, drag=choose, nudge=nudge))


def _loose(evidence: Evidence) -> list[Bound]:
    """Bounds that fall steeply and close together, where a name beside one could be taken for another's."""
    bounds = _bounds(evidence)
    least = min((m for m in (evidence.m_exact, *(bound.m for bound in bounds)) if m), default=0)
    return [bound for bound in bounds if len(bounds) > 1 and (bound.m or 0) > 1.5 * least]


def _paint_curves(canvas: Canvas, evidence: Evidence) -> None:
    curves, named_later = evidence.curves, [bound.name for bound in _loose(evidence)]
    shown = curves.sizes >= canvas.x.low
    sizes = curves.sizes[shown]
    for promise, chances in curves.others:
        if promise.lapsed:
            with canvas.part(_part_of(promise.name)):
                canvas.line(sizes, np.minimum(chances[shown], 1), "muted", 1.8, "dotted", label=promise.name)
    for bound in _bounds(evidence):
        name = "" if bound.name in named_later else bound.name
        with canvas.part(bound.part):
            # Past 100% a bound says nothing, so it runs along the top.
            canvas.line(sizes, np.minimum(bound.chances[shown], 1), "bound", 2.4, bound.dash, label=name)
    with canvas.part(EXACT):
        if curves.exact is not None and curves.exact.any():
            canvas.line(sizes, curves.exact[shown], label="exact", at=0.8)
        elif curves.exact is not None:
            canvas.label(canvas.data(canvas.rect.center())[0], canvas.y.low * 2, "exact: 0 for every m")


def _paint_words(canvas: Canvas, evidence: Evidence) -> None:
    taken = _paint_needs(canvas, evidence)
    if vacuous := [bound for bound in _bounds(evidence) if bound.now >= 1 and canvas.shows(bound.part)]:
        with canvas.part(vacuous[0].part):
            remark = "at 100% a bound is vacuous"
            taken.append(canvas.text(canvas.x.low, 1, remark, "bound", anchor=(0, 1), offset=(4, -3)))
    for bound in sorted(_loose(evidence), key=lambda bound: -(bound.m or 0)):
        with canvas.part(bound.part):
            taken.append(_name_across(canvas, evidence.curves.sizes, bound, taken))


def _name_across(canvas: Canvas, sizes: Ints, bound: Bound, taken: list[QRectF]) -> QRectF:
    """Write a bound's name across its own curve, as high as is clear of the texts in `taken`."""
    rect, top = canvas.rect, canvas.pixel(1, 1).y() + 14
    across, down = canvas.pixels(sizes, np.minimum(bound.chances, 1))
    wide, places = canvas.text_width(bound.name, "strong"), []
    for y in np.arange(top, max(top + 1, rect.bottom() - ROW / 2), 4).tolist():
        x = max(rect.left() + wide / 2, min(float(np.interp(y, down, across)), rect.right() - wide / 2))
        places.append(QRectF(x - wide / 2, y - ROW / 2, wide, ROW))
    place = min(places, key=lambda place: sum(map(place.adjusted(-14, 0, 14, 0).intersects, taken)))
    return _write(canvas, place.center(), bound.name, "bound")


def _paint_needs(canvas: Canvas, evidence: Evidence) -> list[QRectF]:
    """The sample sizes at which the curves reach δ, and whose they are. Returns the places of their figures."""
    needs = [
        Need(bound.m, ("bound asks for", "asks for") if bound.dash == "dashed" else (), ASKED, bound.part)
        for bound in _bounds(evidence)
        if bound.m
    ]
    if evidence.m_exact:
        whose: tuple[str, ...] = ("this problem needs", "needs")
        if canvas.height > 7 * ROW:
            whose = ("this problem needs", "this problem\nneeds", "needs")
        needs.insert(0, Need(evidence.m_exact, whose, NEED, EXACT))
    needs = sorted((need for need in needs if canvas.shows(need.curve)), key=lambda need: need.m)
    taken: list[QRectF] = []
    feet = [canvas.pixel(need.m, canvas.y.low) for need in needs]
    edges = [canvas.rect.left(), *(foot.x() for foot in feet), canvas.rect.right()]
    for rank, (need, foot) in enumerate(zip(needs, feet, strict=True)):
        # The least size is written to the left of its line, so that close sizes read in their true order.
        figure = _width(f"{need.m:,}")
        left = foot.x() + figure > edges[-1] or (rank == 0 and foot.x() - figure > edges[0])
        room = foot.x() - edges[rank] if left else edges[rank + 2] - foot.x() - (50 if rank + 1 < len(needs) else 0)
        texts = (f"{whose} {need.m:,}" for whose in need.whose)
        text = next((text for text in texts if _width(text) <= room), f"{need.m:,}")
        wide, high = _width(text), 19 * len(text.splitlines())
        area = QRectF(foot.x() - wide if left else foot.x(), foot.y() - 3 - high, wide, high)
        while any(area.intersects(other) for other in taken):
            area.translate(0, -20)
        taken.append(area)
        with canvas.part(need.part):
            canvas.line((need.m, need.m), (canvas.y.low, evidence.scene.delta), need.part.role, 1, alpha=0.6)
            _write(canvas, area.center(), text, need.part.role)
    return taken


def _width(text: str) -> float:
    return max(Canvas.text_width(line, "strong") for line in text.splitlines()) + 8


def _write(canvas: Canvas, centre: QPointF, text: str, role: Role) -> QRectF:
    inside = centre - canvas.rect.topLeft()
    return canvas.in_pixels().text(inside.x(), inside.y(), text, role, "strong", backed=True)


def _paint_simulation(canvas: Canvas, evidence: Evidence) -> None:
    scene, sweep, floor = evidence.scene, evidence.sweep, canvas.y.low
    sizes, failures = np.array(evidence.sweep_sizes), sweep.totals
    # Of the sizes at which nothing failed, the first says all that they can.
    others = (sizes != scene.m) & ((failures > 0) | (np.cumsum(failures == 0) == 1))
    grown = max(1, min(1.6, canvas.height / 170, canvas.width / 600))
    with canvas.part(SIMULATED):
        if sweep.done:
            _paint_estimates(canvas, sizes[others], failures[others], sweep.done, 8 * grown)
    with canvas.part(PRESENT_RATE):
        _paint_estimates(canvas, np.array([scene.m]), np.array([evidence.failures]), evidence.done, 12 * grown)
        here, rate = max(scene.m, canvas.x.low), evidence.failures / evidence.done
        if rate >= floor:
            # In a small chart the longer name finds no room near its dot, and would cover others.
            roomy = canvas.width >= 450 and canvas.height >= 150
            canvas.label(here, rate, f"simulated, m = {scene.m:,}" if roomy else "simulated", "error", gap=11)
        else:
            found = f"{evidence.failures:,} failed" if rate else "none failed"
            canvas.line((here, here), (floor, 1), "error", alpha=0, label=f"{found} at m = {scene.m:,}", at=0)


def _paint_estimates(canvas: Canvas, sizes: Ints, failures: Ints, trials: int, size: float) -> None:
    """Where nothing failed there is no dot on a log scale: only the interval's upper end is known."""
    low, high = confidence(failures, trials)
    canvas.segments(sizes, np.maximum(low, canvas.y.low / 2), sizes, high, "error", 1.8)
    canvas.dots(sizes, failures / trials, "error", size, edge="ink")

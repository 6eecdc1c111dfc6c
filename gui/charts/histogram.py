"""The true errors of many trials, under their exact law."""

import math
from collections.abc import Callable

import numpy as np

from shatterlab.engine.lab import Floats
from shatterlab.engine.text import words
from shatterlab.engine.trials import Evidence
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import Style, look

from .gestures import REPLAY_HINT, bar_chooser

Replay = Callable[[int], object]

BARS = Part("bars", "The trials", "neutral", gives_away="unless named")
FAILED = Part("failed", "The trials that failed", "error", gives_away="unless named")
EXACT = Part("exact", "The exact law", gives_away="unless named")
EPSILON = Part("epsilon", "The error allowed")
TRIAL = Part("trial", "The trial on the stage", "hypothesis", gives_away="unless named")
HISTOGRAM = Picture("histogram", "True error", (BARS, FAILED, EXACT, EPSILON, TRIAL), covered=True)

_HINTED_HEIGHT = 200  # design pixels that a card needs for a hint


def show_histogram(card: Card, evidence: Evidence, replay: Replay) -> None:
    """True errors under their exact law. A click on a bar calls `replay` with a trial from it."""
    hint = REPLAY_HINT if card.height() >= look.px(_HINTED_HEIGHT) else ""
    card.set_texts(f"True error over {words.count(evidence.done, 'trial')}", hint=hint)
    tallest = max(evidence.histogram.counts.max() / evidence.done, 0 if evidence.law is None else evidence.law.max())
    axes = Axes(
        Axis(0, float(evidence.histogram.folded().edges[-1]), "true error"), Axis(0, 1.14 * tallest, hidden=True)
    )
    card.plot.display(axes, _paint_histogram, evidence, replay)


def _paint_histogram(canvas: Canvas, evidence: Evidence, replay: Replay) -> None:
    histogram, scene = evidence.histogram.folded(), evidence.scene
    edges, failing = histogram.edges, histogram.failing
    centres = (edges[:-1] + edges[1:]) / 2
    # A bar that holds any trial must be visible, to be clicked.
    least = 1.5 * canvas.y.high / canvas.height
    shares = np.where(histogram.counts > 0, np.maximum(histogram.counts / evidence.done, least), 0)
    staged = histogram.bar_of(evidence.errors[scene.trial - 1]) if scene.trial <= evidence.done else None
    with canvas.part(BARS):
        plain = failing if canvas.shows(FAILED) else len(shares)
        canvas.boxes(edges[:plain], 0, edges[1 : plain + 1], shares[:plain], BARS.role, 0.6, gap=1.5)
    with canvas.part(FAILED):
        canvas.box(scene.epsilon, 0, edges[-1], canvas.y.high, FAILED.role, 0.07)
        canvas.boxes(edges[failing:-1], 0, edges[failing + 1 :], shares[failing:], FAILED.role, gap=1.5)
    with canvas.part(EXACT):
        if evidence.law is not None:
            closed = len(centres) - histogram.open_ended
            _paint_law(canvas, edges[: closed + 1], evidence.law[:closed])
    with canvas.part(EPSILON):
        canvas.vline(scene.epsilon, label=f"ε = {words.decimal(scene.epsilon)}")
    with canvas.part(FAILED):
        style: Style = "question" if canvas.width > 800 else "strong"
        middle = (scene.epsilon + edges[-1]) / 2
        canvas.label(middle, 0.6 * canvas.y.high, f"{evidence.failures:,} failed", FAILED.role, style, gap=0)
    with canvas.part(TRIAL):
        if staged is not None:
            canvas.box(edges[staged], 0, edges[staged + 1], shares[staged], edge=TRIAL.role, width=2.4)
            canvas.label(centres[staged], shares[staged], f"trial {scene.trial:,}", TRIAL.role)
    with canvas.part(BARS):
        if histogram.open_ended:
            tail = f"{int(histogram.counts[-1]):,} above {words.decimal(edges[-2])}"
            canvas.label(edges[-1], shares[-1], tail, "muted", "small", gap=5)

    def replay_bar(bar: int) -> None:
        if trial := evidence.next_trial(*histogram.span(bar), scene.trial):
            replay(trial)

    def describe(bar: int) -> str:
        low, high = words.decimal(edges[bar]), words.decimal(edges[bar + 1])
        span = f"above {low}" if math.isinf(histogram.span(bar)[1]) else f"from {low} to {high}"
        return f"{words.count(int(histogram.counts[bar]), 'trial')} with a true error {span}"

    if not canvas.conceals(BARS):  # its tip counts the trials
        canvas.hotspot(bar_chooser("bars", histogram.counts, edges, staged or 0, describe, replay_bar))


def _paint_law(canvas: Canvas, edges: Floats, law: Floats) -> None:
    """A curve where the law is smooth, and otherwise a mark on each bar. The worst error often has a spike."""
    centres, last = (edges[:-1] + edges[1:]) / 2, int(np.flatnonzero(law > 0).max(initial=0))
    smooth = next((bars for bars in (len(law), last) if _is_smooth(law[:bars])), 0)
    marked = (law > 1e-4) & (np.arange(len(law)) >= smooth)
    canvas.segments(edges[:-1][marked], law[marked], edges[1:][marked], law[marked])
    if smooth:
        canvas.line(centres[:smooth], law[:smooth], label="exact", at=0.25)
    else:
        canvas.label(centres[law.argmax()], law.max(), "exact")


def _is_smooth(law: Floats) -> bool:
    """Whether the chances rise once and then fall, so that a curve through them tells the truth."""
    if (law > 1e-4).sum() < 5:
        return False
    peak, unseen = int(law.argmax()), law.max() / 500
    return bool((np.diff(law[: peak + 1]) > -unseen).all() and (np.diff(law[peak:]) < unseen).all())

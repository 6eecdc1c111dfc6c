"""The trial on the stage: on the line, or in the plane."""

from shatterlab.engine.data.distributions import Density
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.engine.labs.interval.trial import Trial
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.plot import Plot

from . import line_stage, plane_stage
from .gestures import Gestures
from .moment import Moment


def show(card: Card, moment: Moment, gestures: Gestures, hinted: bool) -> None:
    scene, trial = moment.scene, moment.trial
    hints = ["Drag a diamond to move " + ("your guess" if scene.hide_target else "the target")]
    if isinstance(trial.world.training.line, Density) and not scene.hide_target:
        hints.append("draw on the density to reshape it")
    title = wording.trial_title(scene, trial, moment.step if moment.tells else None)
    card.say(title, "" if scene.hide_target else wording.lapse(trial.world), " · ".join(hints) * hinted)
    axes = None if scene.concept == "rectangle" else line_stage.AXES
    # The moment goes in pieces, so that the plot can tell when nothing has changed.
    card.plot.display(axes, _paint, card.plot, gestures, scene, trial, moment.guess_error, moment.t, moment.concealed)


def _paint(
    canvas: Canvas, plot: Plot, gestures: Gestures, scene: IntervalScene, trial: Trial, guess_error: float | None,
    t: float, concealed: bool,
) -> None:  # fmt: skip
    paint = plane_stage.paint if scene.concept == "rectangle" else line_stage.paint
    paint(canvas, Moment(scene, trial, guess_error, t, concealed), gestures, plot.selected if plot.hasFocus() else None)

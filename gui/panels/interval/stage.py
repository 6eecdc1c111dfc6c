"""The trial on the stage: on the line, or in the plane."""

from shatterlab.engine.data.distributions import Density
from shatterlab.engine.labs.interval import wording
from shatterlab.engine.labs.interval.ghost import DoubleSample
from shatterlab.gui.plotting import Card

from . import ghost_stage, line_stage, plane_stage
from .frame import TrialFrame
from .gestures import IntervalGestures
from .parts import ERROR, GRID


def show(card: Card, frame: TrialFrame, gestures: IntervalGestures, hinted: bool) -> None:
    scene, trial = frame.scene, frame.trial
    hints = ["Drag a diamond to move " + ("your guess" if scene.hide_target else "the target")]
    if isinstance(trial.experiment.training.line, Density) and not scene.hide_target:
        hints.append("draw on the density to reshape it")
    title = wording.trial_title(scene, trial, None if card.conceals(ERROR) else frame.step)
    note = "" if scene.hide_target else wording.broken_assumptions(trial.experiment)
    card.set_texts(title, note, " · ".join(hints) if hinted else "")
    if scene.concept == "rectangle":
        card.plot.display(None, plane_stage.paint, frame, gestures)
    else:
        axes = line_stage.AXES if card.plot.shows(GRID) else line_stage.NO_AXES
        card.plot.display(axes, line_stage.paint, frame, gestures)


def show_ghost(card: Card, frame: TrialFrame, double: DoubleSample, gestures: IntervalGestures) -> None:
    card.set_texts(
        f"Trial {frame.scene.trial:,}: learned from S, and tested on S′",
        "A swap tosses a coin for each i, to exchange the i-th points of S and S′. The hypothesis stays as it is.",
    )
    card.plot.display(None, ghost_stage.paint, frame.trial, double, gestures, frame.t)

"""The trial on the stage at one position of the player."""

import math
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.labs.interval.scene import IntervalScene
from shatterlab.engine.labs.interval.trial import IntervalTrial
from shatterlab.engine.learners.tightest_fit import inside
from shatterlab.gui.plotting import Canvas
from shatterlab.gui.plotting.motion import eased, share_of_step

LANDING = 0.55  # the share of a step in which a sample arrives; the hypothesis moves in the rest


class TrialFrame(NamedTuple):
    """What one frame of the animation draws."""

    scene: IntervalScene
    trial: IntervalTrial
    guess_error: float | None
    t: float

    @property
    def share(self) -> float:
        return share_of_step(self.t)

    @property
    def step(self) -> int:
        """The last step whose samples have arrived."""
        return math.ceil(self.t) - 1 if self.share < LANDING else math.ceil(self.t)

    @property
    def arrived(self) -> int:
        return int(self.trial.seen[self.step])

    @property
    def in_sight(self) -> int:
        """The samples that have arrived, and those on their way."""
        return int(self.trial.seen[math.ceil(self.t)])

    @property
    def flight(self) -> float:
        """How far the samples on their way have come, from 0 to 1."""
        return min(1, self.share / LANDING)

    @property
    def marker_size(self) -> float:
        return max(3.5, min(15, 105 / math.sqrt(max(1, self.scene.m))))

    @property
    def strips(self) -> list[Floats]:
        return self.trial.strips if self.scene.show_strips and not self.scene.hide_target else []

    @property
    def strip_name(self) -> str:
        count = len(self.trial.strips)
        return "ε-strip" if count == 1 else f"ε/{count} strip"

    @property
    def learned(self) -> Floats | None:
        """The hypothesis, on its way from the last step's, or None while it is empty or hidden."""
        trial, step = self.trial, self.step
        if trial.is_empty(step) or self.scene.hide_target:
            return None
        box = trial.boxes[..., step]
        if not LANDING <= self.share < 1:
            return box
        before = box[:, :1] if trial.is_empty(step - 1) else trial.boxes[..., step - 1]
        return np.asarray(before + (box - before) * eased(self.t, LANDING))

    def error_boxes(self, guess: Floats | None = None) -> list[Floats]:
        """The hypothesis, or else a guess, is shown to be wrong wherever an odd number of these boxes overlap."""
        boxes = self.trial.experiment.target, self.trial.experiment.hole, self.learned if guess is None else guess
        return [box for box in boxes if box is not None and not self.scene.hide_target]

    def wrong_at(self, points: list[Floats], guess: Floats | None = None) -> Bools:
        wrong = np.zeros(points[0].shape, bool)
        for box in self.error_boxes(guess):
            wrong ^= inside(box, points)
        return wrong

    def paint_samples(self, canvas: Canvas, xs: Floats, ys: Floats, sizes: Floats) -> None:
        """The samples in sight, ringed where noise has flipped their label."""
        positive, flipped = self.trial.positive[: self.in_sight], self.trial.flipped[: self.in_sight]
        canvas.examples(xs, ys, positive, sizes)
        if not self.scene.hide_target:
            rings, width = sizes[flipped] * 1.55, min(1.6, self.marker_size / 9)
            canvas.dots(xs[flipped], ys[flipped], "ink", rings, edge="ink", width=width, alpha=0)

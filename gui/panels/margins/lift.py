"""Points on a line rise onto a parabola, where the machine's boundary is straight."""

import numpy as np

from shatterlab.engine.labs.margins import lift
from shatterlab.engine.labs.margins.result import MarginsResult
from shatterlab.engine.labs.margins.scene import CHARTS
from shatterlab.gui.charts.point_stage import POINTS, marker_size
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.plotting.motion import ease

from .boundaries import BAND, BOUNDARY, SIDES, paint_linear

PARABOLA = Part("parabola", "The line of the points, bent into a parabola", "neutral")
PICTURE = Picture("lift", CHARTS["lift"], (POINTS, PARABOLA, BAND, BOUNDARY, SIDES), covered=True)

RISING = 0.75  # the share of the step that the points take to rise; then the boundary fades in


def show(card: Card, result: MarginsResult, t: float) -> None:
    data = result.findings.data
    (x0, x1, y0, y1), name = lift.view(data), data.features[0]
    card.set_texts("Each point x rises to (x, x²)", "γ is measured in the kernel’s own features, √2·x and x².")
    card.plot.display(Axes(Axis(x0, x1, name), Axis(y0, y1, f"{name}²")), _paint, result, t)


def _paint(canvas: Canvas, result: MarginsResult, t: float) -> None:
    data, machine, risen = result.findings.data, result.findings.machine, ease(t / RISING)
    if machine and t > RISING:
        with canvas.clipped(ease((t - RISING) / (1 - RISING))):
            paint_linear(canvas.in_shares(), lift.line(machine, data))
    with canvas.part(PARABOLA):
        xs, heights = lift.lifted(np.linspace(canvas.x.low, canvas.x.high, 101))
        canvas.line(xs, risen * heights, PARABOLA.role, 2)
    xs, heights = lift.lifted(data.across)
    with canvas.part(POINTS):
        canvas.segments(xs, 0, xs, risen * heights, "neutral", 1, "dotted")
        canvas.examples(xs, risen * heights, data.y > 0, marker_size(canvas, data.rows))

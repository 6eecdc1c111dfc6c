"""What the lab's pictures share: the colours of the risk's parts, simulated risks, and the legend's place."""

from collections.abc import Mapping, Sequence

import numpy as np

from shatterlab.engine.labs.bias_variance import wording
from shatterlab.engine.labs.bias_variance.simulation import Simulation
from shatterlab.gui.plotting import Canvas, Card, Part, legend
from shatterlab.gui.widgets.theme import Role, look

BIAS = Part("bias", "Bias", "error", "fill", "bias²", 0.75)
VARIANCE = Part("variance", "Variance", "hypothesis", "fill", "variance", 0.4)
NOISE = Part("noise", "Noise", "neutral", "fill", "noise", 0.5)
RISK_PARTS = BIAS, VARIANCE, NOISE  # in the order of RiskParts
EXACT = Part("exact", "The exact risk", "ink", "line", "exact")
SIMULATED = Part("simulated", "Simulated risks", "ink", "dot", "simulated")

# In design pixels.
_MARGINS = 110  # the most that a card and its axes take of its width
_LEGEND_GAP = 5  # over the axes


def in_chart(part: Part) -> Part:
    """A whole chart of risks can tell the answer."""
    return part._replace(gives_away="unless named")


def line_scale(canvas: Canvas) -> float:
    """Lines and markers grow with the room."""
    return min(1.5, max(1, min(canvas.height / 280, canvas.width / 420)))


def simulated_entries(part: Part, simulations: Sequence[Simulation]) -> list[Part]:
    """For a legend: the dots, and the rings if there are any."""
    if any(simulation.heavy_tailed and not simulation.infinite for simulation in simulations):
        return [part, part._replace(mark="ring", label="heavy-tailed")]
    return [part]


def paint_risks(canvas: Canvas, simulations: Mapping[int, Simulation], role: Role, size: float) -> None:
    """A dot with its interval, or a ring where there is none to trust. An infinite risk has no place for either."""
    finite = [(x, simulation) for x, simulation in simulations.items() if not simulation.infinite]
    whiskers = [(x, each.interval[0], x, each.interval[1]) for x, each in finite if each.interval]
    canvas.segment_rows(whiskers, role, 1.5)
    if dots := [(x, simulation.simulated.risk) for x, simulation in finite if not simulation.heavy_tailed]:
        xs, ys = np.transpose(dots)
        canvas.dots(xs, ys, role, size, width=1)
    if rings := [(x, simulation.simulated.risk) for x, simulation in finite if simulation.heavy_tailed]:
        xs, ys = np.transpose(rings)
        canvas.dots(xs, ys, "card", size, edge=role, width=1.6)


def paint_ring(canvas: Canvas, place: float, simulation: Simulation) -> None:
    """The present risk, with its value. One beyond the chart is ringed at the top."""
    size = 19 * line_scale(canvas)
    risk = min(simulation.parts.risk, canvas.y.high * (1 - size / 2 / canvas.height))
    canvas.dots(place, risk, "accent", size, edge="accent", width=3, alpha=0)
    canvas.label(place, risk, wording.risk_label(simulation), "accent", gap=0.75 * size)


def paint_legend(canvas: Canvas, entries: Sequence[Part]) -> None:
    """Over the axes."""
    legend.draw(canvas, entries, top=-_LEGEND_GAP, align=0, upwards=True)


def legend_room(card: Card, entries: Sequence[Part]) -> float:
    """The height to keep free over a card's axes."""
    return legend.height(entries, card.width() / look.scale - _MARGINS)

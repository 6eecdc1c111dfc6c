"""The topics of the Practice page, each with a dot for each of its exercises."""

from collections.abc import Callable, Sequence
from itertools import groupby

from shatterlab.engine.exercises.problem import Kind
from shatterlab.engine.exercises.record import Record
from shatterlab.gui.charts.gestures import on_click
from shatterlab.gui.plotting import Canvas, Part, Shape, Spot, legend

_NEW = Part("new", "Not tried", "neutral", "ring", "not tried")
_TRIED = Part("tried", "To practise", "error", "diamond", "to practise")
_SOLVED = Part("solved", "Solved", "hypothesis", "dot", "solved")
_STANDINGS = {part.name: part for part in (_NEW, _TRIED, _SOLVED)}

_TALLEST_ROW, _DOT_PITCH = 44, 20  # design pixels


def paint(
    canvas: Canvas, kinds: Sequence[Kind], record: Record, current: str, choose: Callable[[Kind], object]
) -> None:
    topics = [(topic, list(group)) for topic, group in groupby(kinds, lambda kind: kind.topic)]
    row_height = min(_TALLEST_ROW, (canvas.height - legend.ROW - 4) / len(topics))
    for row, (topic, group) in enumerate(topics):
        top, is_current = row * row_height, any(kind.name == current for kind in group)
        corners, y = (0, top, canvas.width, top + row_height - 2), top + row_height / 2 - 1
        if is_current:
            canvas.box(*corners, "selection", radius=6)
        canvas.text(8, y, topic, "accent" if is_current else "ink", "body", (0, 0.5))
        spot = Spot(topic, click=on_click(choose, record.following(group)), tab=False)
        canvas.hotspot(spot, canvas.rectangle(*corners))
        pitch = min(_DOT_PITCH, (canvas.width - 20 - canvas.text_width(topic, "body")) / len(group))
        for place, kind in enumerate(group):
            x, standing = canvas.width - 14 - pitch * (len(group) - 1 - place), _STANDINGS[record.standing(kind.name)]
            shape: Shape = "diamond" if standing is _TRIED else "circle"
            canvas.dots(x, y, standing.role, 13, shape, standing.role, 1.4, alpha=0 if standing is _NEW else 1)
            if kind.name == current:
                canvas.dots(x, y, "accent", _DOT_PITCH, edge="accent", width=2, alpha=0)
            canvas.handle(x, y, Spot(kind.name, f"{kind.title}: {standing.label}", on_click(choose, kind)), pitch / 2)
    legend.draw(canvas, (_SOLVED, _TRIED), canvas.height, left=8, align=0, upwards=True)

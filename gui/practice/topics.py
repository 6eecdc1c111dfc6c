"""The topics of the Practice page, each with a dot for each of its exercises."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from shatterlab.engine.exercises.problem import Kind
from shatterlab.engine.exercises.record import Record
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.spot import Spot

_MEANING = {"new": "not tried", "tried": "to practise", "solved": "solved"}


def paint(
    canvas: Canvas, kinds: Sequence[Kind], record: Record, current: str, choose: Callable[[Kind], object]
) -> None:
    topics = [(topic, list(group)) for topic, group in groupby(kinds, lambda kind: kind.topic)]
    apart = min(44, (canvas.height - 26) / len(topics))
    for row, (topic, group) in enumerate(topics):
        top, here = row * apart, any(kind.name == current for kind in group)
        corners = 0, top, canvas.width, top + apart - 2
        if here:
            canvas.box(*corners, "selection", radius=6)
        canvas.text(8, top + apart / 2 - 1, topic, "accent" if here else "ink", "body", (0, 0.5))
        canvas.region(
            Spot(topic, click=partial(_go, choose, record.following(group)), tab=False), canvas.rectangle(*corners)
        )
        for place, kind in enumerate(group):
            x, y, standing = (
                canvas.width + 6 - 20 * (len(group) - place),
                top + apart / 2 - 1,
                record.standing(kind.name),
            )
            _dot(canvas, x, y, standing)
            if kind.name == current:
                canvas.dots(x, y, "accent", 20, edge="accent", width=2, alpha=0)
            canvas.handle(x, y, Spot(kind.name, f"{kind.title}: {_MEANING[standing]}", partial(_go, choose, kind)), 10)
    for x, standing in ((18, "solved"), (98, "tried")):
        _dot(canvas, x, canvas.height - 12, standing)
        canvas.text(x + 11, canvas.height - 12, _MEANING[standing], "muted", anchor=(0, 0.5))


def _dot(canvas: Canvas, x: float, y: float, standing: str) -> None:
    if standing == "tried":
        canvas.dots(x, y, "error", 12, "diamond", "error")
    else:
        solved = standing == "solved"
        canvas.dots(x, y, "hypothesis", 13, edge="hypothesis" if solved else "neutral", width=1.4, alpha=solved)


def _go(choose: Callable[[Kind], object], kind: Kind, *place: float) -> None:
    choose(kind)

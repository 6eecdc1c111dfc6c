"""One tree, bagging, a forest and AdaBoost on the same points."""

from collections.abc import Callable

import numpy as np

from shatterlab.engine.labs.forests.grove import Grove
from shatterlab.engine.labs.forests.scene import LEARNERS
from shatterlab.engine.labs.forests.wording import share
from shatterlab.engine.text import words
from shatterlab.gui.charts.point_stage import (
    MOST_DRAWN,
    data_note,
    data_tile,
    draw_boundary,
    draw_map,
    draw_points,
    marker_size,
)
from shatterlab.gui.plotting.canvas import Canvas

from .stage import WASH, ring

GAP, HEAD, BAR = 12, 41, 22
FOOT = 3 * BAR + 3
_RULES = {"stump": "stump", "tree-2": "small tree", "tree-3": "small tree"}


def note(grove: Grove) -> str:
    data, first = grove.data, ""
    if not data.planar:
        first = "The test points, with mistakes ringed. " if data.has_test else "No boundary would be true here. "
    if data.width == 1:
        first = "With one feature, a forest is bagging. "
    return (first + data_note(data)).strip()


def paint(canvas: Canvas, grove: Grove, voters: int, concealed: bool, attach: Callable[[Canvas], object]) -> None:
    """Four in a row with bars for the errors, or two by two: whichever gives the larger pictures.

    `attach` makes a picture's training points touchable.
    """
    in_a_row = min(canvas.width / 4 - GAP, canvas.height - HEAD - FOOT) > canvas.height / 2 - GAP - HEAD
    columns = 4 if in_a_row else 2
    wide, high = (canvas.width + GAP) / columns - GAP, (canvas.height + GAP) / (4 // columns) - GAP
    picture = min(high - HEAD - FOOT, 1.35 * wide) if in_a_row else high - HEAD
    errors = {name: {} if concealed else _errors(grove, name, voters) for name in LEARNERS}
    largest = max([0.01, *(error for found in errors.values() for error in found.values())])
    for place, name in enumerate(LEARNERS):
        left, top = place % columns * (wide + GAP), place // columns * (high + GAP)
        heading = canvas.text(left, top, LEARNERS[name], "ink", "strong", (0, 0))
        detail, texts = (
            _detail(grove, name, voters),
            [f"{kind} {share(error)}" for kind, error in errors[name].items()],
        )
        if in_a_row:
            canvas.text(left, top + 19, detail, "muted", anchor=(0, 0), width=wide)
            for line, (text, error) in enumerate(zip(texts, errors[name].values(), strict=True)):
                bar = top + HEAD + picture + 5 + line * BAR
                canvas.box(
                    left, bar, left + wide * error / largest, bar + BAR - 3, "neutral" if line else "error", 0.35
                )
                canvas.text(left + 4, bar, text, "ink", "small" if line else "strong", (0, 0), width=wide - 4)
        else:
            if heading.width() + canvas.text_width(detail) + 10 < wide:
                canvas.text(left + wide, top, detail, "muted", anchor=(1, 0))
            while len(texts) > 1 and canvas.text_width(" · ".join(texts)) > wide:
                texts.pop()
            canvas.text(left, top + 19, " · ".join(texts), anchor=(0, 0), width=wide)
        tile = data_tile(canvas, grove.data, left, top + HEAD, wide, picture)
        _paint_learner(tile, grove, name, 0 if concealed else grove.members(voters, name), attach)
        canvas.box(left, top + HEAD, left + wide, top + HEAD + picture, edge="border", width=1)


def _paint_learner(tile: Canvas, grove: Grove, name: str, members: int, attach: Callable[[Canvas], object]) -> None:
    data, ensemble = grove.data, grove.ensemble(name)
    if members and data.planar:
        votes = ensemble.vote_map(members)
        # AdaBoost's rules are never near unanimous, so its colours are stretched to its strongest vote.
        draw_map(tile, data, votes / (np.abs(votes).max() or 1) if name == "adaboost" else votes, WASH)
        draw_boundary(tile, data, votes > 0, width=1.6)
    if data.planar or not data.has_test:
        draw_points(tile, data)
        attach(tile)
        return
    some = slice(None, None, 1 + len(data.test_y) * 4 // MOST_DRAWN)
    across, up = data.test_x[some][:, data.drawn].T
    size = marker_size(tile, len(across))
    if members:
        wrong = np.flatnonzero(ensemble.wrong(members, data)[1][some])
        ring(tile, across[wrong], up[wrong], size)
    tile.examples(across, up, data.test_y[some] > 0, size)


def _detail(grove: Grove, name: str, voters: int) -> str:
    members, width = grove.members(voters, name), grove.data.width
    if name == "tree":
        tree = grove.ensemble(name).members[0].tree if members else None
        return words.count(tree.splits, "split") if tree else ""
    if name != "adaboost":
        return f"{grove.scene.recipes(width)[name].offered:,} of {words.count(width, 'feature')}"
    if voters and not members:
        return "no rule beats ½"
    return words.count(members, _RULES[grove.scene.weak_learner]) + ", then it stops" * (members < voters)


def _errors(grove: Grove, name: str, voters: int) -> dict[str, float]:
    if (score := grove.score(voters, name)) is None:
        return {}
    measured = {"test": score.test_error, "training": score.train_error, "out of bag": score.oob_error}
    return {kind: error for kind, error in measured.items() if error is not None}

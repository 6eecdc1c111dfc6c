"""The stage: a tree's sample is drawn, its splits appear, and its vote melts into the map."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.labs.forests.grove import Grove
from shatterlab.engine.learners import tree_plane
from shatterlab.engine.learners.decision_tree import LEAF, DecisionTree
from shatterlab.engine.text import words
from shatterlab.gui.charts.point_stage import data_note, draw_boundary, draw_map, draw_points, drawn_rows, marker_size
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.motion import ease

from .on_show import TreeOnShow

MOST_CELLS = 1_001  # of a tree's boxes that are drawn one by one
WASH = 0.3
FEW = 20  # points that can each have a label


def title(grove: Grove, now: TreeOnShow) -> str:
    if now.phase == "points":
        return grove.data.name
    if now.phase == "vote":
        return f"The vote of {words.count(now.voters, 'tree')}: {grove.method}"
    return f"Tree {now.tree:,}: " + ("its bootstrap sample" if now.phase == "sample" and grove.scene.bootstrap
                                       else "its sample" if now.phase == "sample" else "its splits")  # fmt: skip


def note(grove: Grove, now: TreeOnShow, row: int | None) -> str:
    data, marks = grove.data, ""
    if row is not None and now.phase != "points":
        marks = f"Point {data.row_number(row):,}: {about_point(grove, now, row)}."
    elif now.phase in ("sample", "splits") and grove.scene.bootstrap:
        marks = "Area: times drawn. Hollow: out of bag."
    elif now.phase == "vote":
        marks = "Pale: trees disagree. " * data.planar
        marks += "Ringed: wrong out of bag." * (grove.scene.bootstrap and not now.concealed)
    if now.phase == "splits" and not data.planar:
        marks += " Only cuts true in this view show."
    elif now.phase == "splits" and grove.tree(now.tree).splits > MOST_CELLS // 2:
        marks += f" The first {MOST_CELLS // 2} cuts are drawn."
    return f"{marks.strip()} {data_note(data)}".strip()


def about_point(grove: Grove, now: TreeOnShow, row: int) -> str:
    if now.phase == "points":
        return "no tree has voted yet"
    if now.phase == "vote":
        return f"{grove.votes_for(row, now.voters):,} of {words.count(now.voters, 'tree')} say ●"
    times = int(grove.counts(now.tree)[row])
    drawn = f"drawn {words.count(times, 'time')}" if times else "out of bag"
    return drawn if now.phase == "sample" else f"{drawn}; the tree says {'●' if grove.says(now.tree)[row] else '■'}"


def paint(canvas: Canvas, grove: Grove, now: TreeOnShow, node: int | None) -> None:
    data, share = grove.data, now.share
    if now.phase == "points":
        draw_points(canvas, data)
    elif now.phase == "sample":
        fading = 1 - ease(share * 6)
        if now.voters and fading and data.planar:
            _paint_vote(canvas, data, grove.ensemble().vote_map(now.voters), fading)
        _paint_sample(canvas, data, grove.counts(now.tree, now.drawn), 1 - fading)
    elif now.phase == "splits":
        _paint_splits(canvas, grove, now.tree, now.grown)
        _paint_sample(canvas, data, grove.counts(now.tree), 1)
    else:
        _paint_melting(canvas, grove, now)
    if node is not None and (cell := tree_plane.cell_of(grove.tree(now.tree), data.drawn, node)):
        x0, x1, y0, y1 = _within(canvas, np.array([cell[1:]]))[:, 0].tolist()
        canvas.box(x0, y0, x1, y1, edge="accent", width=5)


def ring(canvas: Canvas, xs: Floats, ys: Floats, size: float) -> None:
    """Mark mistakes."""
    canvas.dots(xs, ys, "error", 1.35 * size + min(5, size / 2), edge="error", width=1.6, alpha=0.55)


def _paint_vote(canvas: Canvas, data: Dataset, votes: NDArray[np.float32], opacity: float = 1) -> None:
    draw_map(canvas, data, votes, WASH * opacity)
    draw_boundary(canvas, data, votes > 0, alpha=opacity)


def _paint_melting(canvas: Canvas, grove: Grove, now: TreeOnShow) -> None:
    data, ensemble, done = grove.data, grove.ensemble(), ease(now.share)
    if data.planar:
        votes = ensemble.vote_map(now.voters)
        shown = votes
        if done < 1:
            alone = now.slow or now.voters == 1
            before = (
                ensemble.single_map(now.tree - 1) * np.float32(2) - 1 if alone else ensemble.vote_map(now.voters - 1)
            )
            shown = before + np.float32(done) * (votes - before)
        draw_map(canvas, data, shown, WASH)
        draw_boundary(canvas, data, votes > 0, alpha=done if now.slow else 1)
    melting = now.slow and done < 1
    if melting:
        _paint_cuts(canvas, grove.tree(now.tree), data, np.inf, 1 - done)
        _paint_sample(canvas, data, grove.counts(now.tree), 1 - done)
        return
    if not now.concealed:
        rows = drawn_rows(data)
        wrong = rows[ensemble.wrong(now.voters, data)[0][rows]]
        ring(canvas, data.across[wrong], data.up[wrong], marker_size(canvas, data.rows))
    draw_points(canvas, data)


def _paint_sample(canvas: Canvas, data: Dataset, counts: Ints, strength: float) -> None:
    """With strength 0 the points are as usual, and with 1 as they are in the sample."""
    size, rows = marker_size(canvas, data.rows), drawn_rows(data)
    out, taken = rows[counts[rows] == 0], rows[counts[rows] > 0]
    fill = round(4 * (1 - strength)) / 4  # a few levels, since crowds are stamped from a picture for each
    plus, minus, small = out[data.y[out] > 0], out[data.y[out] < 0], size * (1 - 0.2 * strength)
    canvas.dots(data.across[minus], data.up[minus], "negative", small, "square", "negative", 1.6, fill)
    canvas.dots(data.across[plus], data.up[plus], "positive", small, "circle", "positive", 1.6, fill)
    draw_points(canvas, data, size * np.sqrt(1 + strength * (0.85 * counts - 1)), taken)
    if data.rows <= FEW and strength == 1:
        for row in np.flatnonzero(counts > 1).tolist():
            canvas.label(float(data.across[row]), float(data.up[row]), f"×{counts[row]}", gap=size)


def _paint_splits(canvas: Canvas, grove: Grove, number: int, share: float) -> None:
    """The tree grows level by level, and each box has the colour of the sample in it."""
    data, tree = grove.data, grove.tree(number)
    nodes, boxes = _cells(tree, data.drawn)
    level = share * int(tree.depth.max())
    if share == 1 and data.planar:
        draw_map(canvas, data, grove.ensemble().single_map(number - 1).view(np.int8) * 2 - 1, WASH)
    else:
        depth, leaf = tree.depth[nodes], tree.feature[nodes] == LEAF
        unsplit = leaf | ~np.isin(nodes + 1, nodes) & data.planar
        outer = (unsplit & (depth <= level)) | ((depth == int(level)) & data.planar)
        plus, minus = tree.plus[nodes], tree.minus[nodes]
        lean = np.where(leaf, np.where(plus > minus, 8, -8), np.rint(8 * (plus - minus) / (plus + minus)))
        for step in np.unique(lean[outer]).tolist():
            x0, x1, y0, y1 = _within(canvas, boxes[outer & (lean == step)])
            canvas.boxes(x0, y0, x1, y1, "positive" if step > 0 else "negative", WASH * abs(step) / 8)
    _paint_cuts(canvas, tree, data, level, 1)


def _paint_cuts(canvas: Canvas, tree: DecisionTree, data: Dataset, level: float, opacity: float) -> None:
    nodes, boxes = _cells(tree, data.drawn)
    length = np.clip(level - tree.depth[nodes], 0, 1)
    cut: Bools = np.isin(tree.feature[nodes], data.drawn) & (length > 0) & np.isin(nodes + 1, nodes)
    (x0, x1, y0, y1), nodes, length = _within(canvas, boxes[cut]), nodes[cut], length[cut]
    upright, at = tree.feature[nodes] == data.drawn[0], tree.threshold[nodes]
    ends = np.where(upright, [at, y0, at, y0 + length * (y1 - y0)], [x0, at, x0 + length * (x1 - x0), at])
    for near, far, width in ((0, 0, 3.6), (1, 2, 2.4), (3, np.inf, 1.5)):
        if (these := (tree.depth[nodes] >= near) & (tree.depth[nodes] <= far)).any():
            from_x, from_y, to_x, to_y = ends[:, these]
            canvas.segments(from_x, from_y, to_x, to_y, "hypothesis", width, alpha=opacity)


@lru_cache(maxsize=4)
def _cells(tree: DecisionTree, drawn: tuple[int, ...]) -> tuple[Ints, Floats]:
    cells = np.array(tree_plane.cells(tree, drawn, MOST_CELLS))
    return cells[:, 0].astype(np.int64), cells[:, 1:]


def _within(canvas: Canvas, boxes: Floats) -> Floats:
    """The left, right, bottom and top edges of boxes, cut to the picture."""
    x, y = canvas.x, canvas.y
    return boxes.clip([x.low, x.low, y.low, y.low], [x.high, x.high, y.high, y.high]).T

"""Editing the points. Each function gives the changes that `scene.edit` needs; rows are those of `load(scene)`.

The first edit makes a preset the user's own points. The view, the noise and the test data stay as they were.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shatterlab.engine.lab import Floats, Ints, stream
from shatterlab.engine.scene import Changes, Refusal

from .dataset import MOST_EDITABLE, DataScene, Dataset, heights_of, load, rows_of, uniform_per_row
from .presets import PLANE_FEATURES, PRESETS, TEST_SIZE, PresetData, ViewRange
from .source import PointsData

SPRAYED = 3  # points in one burst of the spray
TABLE_HOLDOUT = 0.3
EDITED = "Its points have since been edited."


def choose_preset(scene: DataScene, name: str) -> Changes:
    """A built-in data set, of the same size as the last. A real table comes with some rows held out."""
    size = {"size": scene.data.size} if isinstance(scene.data, PresetData) else {}
    holdout = TABLE_HOLDOUT if PRESETS[name].view is None else 0.0
    return {**scene.FRESH, "data": PresetData.parse({"preset": name, **size}), "holdout": holdout}


def blank(scene: DataScene) -> Changes:
    """An empty unit square to draw in."""
    return {**scene.FRESH, "data": PointsData(points=(), labels=(), features=PLANE_FEATURES), "view": (0, 1, 0, 1)}


def draw_feature(data: Dataset, axis: int, feature: int) -> Changes:
    """Put a feature, from 0, across (axis 0) or up (axis 1). If it is on the other axis, the two swap."""
    drawn = list(data.drawn)
    if drawn[1 - axis] == feature:
        drawn[1 - axis] = drawn[axis]
    drawn[axis] = feature
    return {"drawn": (drawn[0] + 1, drawn[1] + 1), "view": None}


def add(scene: DataScene, across: ArrayLike, up: ArrayLike, label: int, view: ViewRange | None = None) -> Changes:
    """New points. Features that are not drawn are copied from the nearest point in the picture."""
    data = _editable(scene)
    places = np.column_stack([np.atleast_1d(across), np.atleast_1d(up)]).astype(float)
    if (data.rows + len(places)) * data.width > MOST_EDITABLE:
        raise Refusal(f"No more points can be added by hand: the limit is {MOST_EDITABLE:,} values.")
    new = np.zeros((len(places), data.width))
    if data.rows and not data.planar:
        new[:] = data.x[[nearest(data, *place) for place in places.tolist()]]
    new[:, data.drawn] = places[:, : len(data.drawn)]
    ids = _unflipped_ids(scene, data, len(new), places[:, 1] if data.width == 1 else None)
    return _changes(scene, replace(
        data, x=np.vstack([data.x, new]), y=np.append(data.y, np.full(len(new), label)),
        flipped=np.append(data.flipped, np.zeros(len(new), bool)), ids=np.append(data.ids, ids), view=view or data.view,
    ))  # fmt: skip


def spray(scene: DataScene, x: float, y: float, radii: tuple[float, float], label: int, view: ViewRange) -> Changes:
    """A few random points in an ellipse, within `view`."""
    rows = len(scene.data.points) if isinstance(scene.data, PointsData) else 0
    reach, turn = stream(scene.seed, "spray", rows).random((2, SPRAYED))
    across = x + radii[0] * np.sqrt(reach) * np.cos(2 * np.pi * turn)
    up = y + radii[1] * np.sqrt(reach) * np.sin(2 * np.pi * turn)
    return add(scene, round_to_range(across, view.x0, view.x1), round_to_range(up, view.y0, view.y1), label, view)


def move(scene: DataScene, row: int, x: float, y: float, view: ViewRange | None = None) -> Changes:
    data = _editable(scene)
    moved = data.x.copy()
    moved[row, data.drawn] = (x, y)[: len(data.drawn)]
    return _changes(scene, replace(data, x=moved, view=view or data.view))


def flip(scene: DataScene, row: int) -> Changes:
    """Give a point the other label than the one on show. It then does not count as flipped by noise."""
    data = _editable(scene)
    y, flipped, ids = data.y.copy(), data.flipped.copy(), data.ids.copy()
    if flipped[row]:
        ids[row] = _unflipped_ids(scene, data, 1, data.up[[row]] if data.width == 1 else None)[0]
    y[row], flipped[row] = -y[row], False
    return _changes(scene, replace(data, y=y, flipped=flipped, ids=ids))


def erase(scene: DataScene, rows: ArrayLike) -> Changes:
    data = _editable(scene)
    kept = np.ones(data.rows, bool)
    kept[np.asarray(rows, dtype=int)] = False
    if kept.all():
        return {}
    rest = replace(data, x=data.x[kept], y=data.y[kept], flipped=data.flipped[kept], ids=data.ids[kept])
    return _changes(scene, rest)


def distances(data: Dataset, x: float, y: float, radii: tuple[float, float]) -> Floats:
    """How far each point is from a place in the picture, where 1 is on the ellipse of these radii."""
    with np.errstate(over="ignore"):
        return np.hypot((data.across - x) / radii[0], (data.up - y) / radii[1])


def nearest(data: Dataset, x: float, y: float) -> int:
    x0, x1, y0, y1 = data.view
    return int(distances(data, x, y, (x1 - x0, y1 - y0)).argmin())


def round_to_range(values: ArrayLike, low: float, high: float) -> Floats:
    """Within a range, and with no more decimals than a hand can aim at."""
    decimals = 3 - int(np.floor(np.log10(high - low)))
    return np.array([round(value, decimals) for value in np.ravel(values).tolist()], dtype=float).clip(low, high)


def _editable(scene: DataScene) -> Dataset:
    data = load(scene)
    if not data.editable:
        raise Refusal(f"Points can be edited in data of up to {MOST_EDITABLE:,} values; this has {data.x.size:,}.")
    return data


def _unflipped_ids(scene: DataScene, data: Dataset, count: int, heights: Floats | None) -> Ints:
    """Unused places in the random draws at which the present noise leaves a label alone."""
    free = np.setdiff1d(np.arange(4 * (data.rows + count) + 1000), data.ids)
    free = free[uniform_per_row(scene.seed, "noise", free) >= scene.noise]
    if heights is None:
        return free[:count]
    # With one feature a point's height is random, so take the draw that puts it under the pointer.
    candidates, chosen = heights_of(scene.seed, free), []
    for height in heights.tolist():
        chosen.append(int(np.abs(candidates - height).argmin()))
        candidates[chosen[-1]] = np.inf
    return free[chosen]


def _changes(scene: DataScene, data: Dataset) -> Changes:
    table, test = rows_of(scene.data, scene.seed, "points"), scene.test
    name = ""  # that of made-up points, such as "Ten separable points", describes them as they were
    if table.notes:  # a real table keeps the name of its source
        name = scene.data.name if isinstance(scene.data, PointsData) else f"{data.name}, edited"

    def points(x: Floats, labels: Ints, notes: tuple[str, ...] = ()) -> PointsData:
        fields = {"features": data.features, "label": data.label, "classes": data.classes, "name": name, "notes": notes}
        return PointsData.parse({"points": x, "labels": labels, **fields})

    notes = (*table.notes, EDITED) if table.notes and EDITED not in table.notes else table.notes
    if len(data.held_out):
        test = points(table.x[data.held_out], np.where(table.positive[data.held_out], 1, -1))
    elif test is None and data.distribution:
        test = scene.data.edit(size=TEST_SIZE)
    return {
        "data": points(data.x, np.where(data.flipped, -data.y, data.y), notes),
        "test": test,
        "holdout": 0.0,
        "drawn": tuple(n + 1 for n in data.drawn) if data.width > 1 else None,
        "view": tuple(data.view),
        "row_ids": () if np.array_equal(data.ids, np.arange(data.rows)) else data.ids.tolist(),
    }

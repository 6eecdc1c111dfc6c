"""The data of the Boosting and Forests labs: from a scene's fields to arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from shatterlab.engine.lab import Bools, Floats, Ints, stream
from shatterlab.engine.scene import Refusal, number, setting
from shatterlab.engine.text import words

from . import MAX_ROWS
from .presets import PLANE_FEATURES, PRESETS, TEST_SIZE, LabelledPoints, Preset, PresetData, ViewRange
from .source import UNNAMED_CLASSES, Data, PointsData, TableScene, remarks_on

MOST_IDS = 5 * MAX_ROWS
MOST_EDITABLE = 50_000  # cells; every move of a drag copies them all
MAX_COORDINATE = 4e307  # a wider view has no finite width, so points beyond this are drawn at its edge


class DataScene(TableScene):
    """A scene whose points can be edited."""

    # The fields that belong to one set of points, as they are for a new set. A lab extends it with its own.
    FRESH: ClassVar[dict[str, object]] = {"test": None, "holdout": 0.0, "drawn": None, "view": None, "row_ids": ()}

    data: Data = setting(PresetData(), "Data", "The training points.")
    noise: float = number(
        0.0, "Label noise", "The chance that a point's label is flipped, in training and in testing alike.", 0, 0.5,
        step=0.01, percent=True,
    )  # fmt: skip
    drawn: tuple[int, int] | None = setting(
        None, "Drawn features", "The features across and up, numbered from 1. If left out, two informative ones."
    )
    view: tuple[float, float, float, float] | None = setting(
        None, "View", "Left, right, bottom and top of the picture. It is widened to hold every point."
    )
    row_ids: tuple[Annotated[int, Field(ge=0, lt=MOST_IDS)], ...] = setting(
        (), "Row numbers", "Each edited point's place in the random draws, so that erasing one leaves the others' "
        "noise as it was. If left out, 0, 1, 2 and so on.", max_length=MAX_ROWS,
    )  # fmt: skip

    @property
    def width(self) -> int | None:
        """How many features there are, unless that is still in a file."""
        return width_of(self.data)

    def with_table(self, data: PointsData, test: PointsData | None, holdout: float) -> Self:
        return self.edit(**{**self.FRESH, "data": data, "test": test, "holdout": holdout, "noise": 0.0})

    @model_validator(mode="after")
    def _check_fit_to_data(self) -> Self:
        if self.view and not (self.view[0] < self.view[1] and self.view[2] < self.view[3]):
            raise Refusal("view: should be left, right, bottom and top, with left below right and bottom below top")
        if (width := self.width) is None:
            return self
        if (tested := width_of(self.test)) not in (None, width):
            raise Refusal(f"test: has {words.count(tested or 0, 'feature')}, but data has {width:,}")
        if self.drawn and (self.drawn[0] == self.drawn[1] or not all(1 <= n <= width for n in self.drawn)):
            raise Refusal(f"drawn: should be two different features, of the {width:,} that the data has")
        if self.row_ids and len(self.row_ids) != (len(self.data.points) if isinstance(self.data, PointsData) else 0):
            raise Refusal("row_ids: should have one number for each of the scene's own points")
        return self


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labels are ±1, after noise. Without test data, `test_x` and `test_y` have no rows."""

    x: Floats  # (rows, features)
    y: Ints
    flipped: Bools  # the labels that noise turned
    ids: Ints  # see DataScene.row_ids
    test_x: Floats
    test_y: Ints
    held_out: Ints  # the table's rows, from 0, that became test rows
    features: tuple[str, ...]
    label: str  # its column's name; empty unless the points came from a table
    classes: tuple[str, str]  # negative, positive
    name: str
    notes: tuple[str, ...]
    tested_on: str  # such as "2,000 fresh points"; empty without test data
    noise: float
    distribution: Preset | None  # the shape that the test points come from
    drawn: tuple[int, ...]  # the features across and up, from 0; only one if there is only one
    across: Floats  # where each row is drawn
    up: Floats  # with one feature, a height from 0 to 1 that only keeps the points apart
    view: ViewRange
    equal_axes: bool  # both axes should have one scale

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def width(self) -> int:
        return len(self.features)

    @property
    def has_test(self) -> bool:
        return len(self.test_y) > 0

    @property
    def planar(self) -> bool:
        """The picture shows every feature, so a boundary drawn in it is true."""
        return self.width <= 2

    @property
    def editable(self) -> bool:
        return self.x.size <= MOST_EDITABLE

    @property
    def has_named_classes(self) -> bool:
        return self.classes not in (UNNAMED_CLASSES, ("-1", "1"), ("-1", "+1"), ("-", "+"))

    @property
    def remarks(self) -> list[str]:
        """For a summary: what the label is, which class is which, and what the tables left out."""
        return remarks_on(self.label, self.classes, self.notes)

    @cached_property
    def places(self) -> int:
        """How many different places in the picture the rows have."""
        return len(np.unique(self.across + 1j * self.up))

    @property
    def exact(self) -> bool:
        """Whether `masses` can be asked."""
        return self.distribution is not None and self.distribution.masses is not None

    def masses(self, x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike) -> tuple[Floats, Floats]:
        """The exact chance that a fresh point lies in a cell with label +1, and with −1, noise included.

        x and y are features 0 and 1. The edges broadcast, and may be infinite.
        """
        assert self.distribution and self.distribution.masses
        plus, minus = self.distribution.masses(x0, x1, y0, y1)
        moved = self.noise * (plus - minus)
        return plus - moved, minus + moved

    def grid(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        """The centres of a vote map's cells: left to right, and bottom to top."""
        x0, x1, y0, y1 = self.view
        return x0 + (np.arange(columns) + 0.5) / columns * (x1 - x0), y0 + (np.arange(rows) + 0.5) / rows * (y1 - y0)

    def report(self) -> dict[str, Any]:
        """What a lab's report says of its data."""
        return {
            "rows": self.rows,
            "features": list(self.features),
            "label": self.label or None,
            "classes": list(self.classes),
            "test_rows": len(self.test_y),
            "flipped": int(self.flipped.sum()),
            "notes": list(self.notes),
        }

    def row_number(self, row: int) -> int:
        """A training row's number in the whole table, from 1."""
        return row + 1 + int(np.searchsorted(self.held_out - np.arange(len(self.held_out)), row, side="right"))


def load(scene: DataScene, earlier: tuple[DataScene, Dataset] | None = None) -> Dataset:
    """The scene's points. An `earlier` scene's dataset is given back if none of its fields has changed."""
    if earlier and not scene.differences(earlier[0]) & (DataScene.model_fields.keys() - {"lab"}):
        return earlier[1]
    table = rows_of(scene.data, scene.seed, "points")
    preset = _preset(scene.data)
    ids = np.array(scene.row_ids, dtype=np.int64) if scene.row_ids else np.arange(len(table.x))
    flipped = uniform_per_row(scene.seed, "noise", ids) < scene.noise if scene.noise else np.zeros(len(ids), bool)
    y = np.where(table.positive != flipped, 1, -1)
    held = _held_out(scene, len(y))
    test = scene.test
    if test is None and not held.any() and preset and preset.shape:
        test = scene.data.edit(size=TEST_SIZE)
    source = _preset(test)
    if test is None:
        test_x, positive, tested_on = table.x[held], table.positive[held], words.count(int(held.sum()), "held-out row")
    else:
        test_x, positive = rows_of(test, scene.seed, "test points")[:2]
        tested_on = words.count(len(test_x), "fresh point" if source and source.shape else "test row")
        if source and source is not preset:
            tested_on += f" of “{source.title}”"
    if scene.noise:
        positive = positive != (stream(scene.seed, "test noise").random(len(test_x)) < scene.noise)
    test_y = np.where(positive, 1, -1)
    drawn = (scene.drawn[0] - 1, scene.drawn[1] - 1) if scene.drawn else _most_informative_features(table)
    across = table.x[:, drawn[0]].clip(-MAX_COORDINATE, MAX_COORDINATE)
    up = table.x[:, drawn[1]].clip(-MAX_COORDINATE, MAX_COORDINATE) if drawn[1:] else heights_of(scene.seed, ids)
    given = ViewRange(*scene.view) if scene.view else preset.view if preset else None
    if given and not scene.view and drawn == (1, 0):
        given = ViewRange(*given[2:], *given[:2])
    vertical = axis_range(up, given and given[2:]) if drawn[1:] else (0, 1)
    view = ViewRange(*axis_range(across, given and given[:2]), *vertical)
    wide, high = view.x1 - view.x0, view.y1 - view.y0
    is_plane = table.features in (PLANE_FEATURES, ("x1", "x2"), ("x", "y"))
    equal = is_plane and max(wide, high) / 5 < min(wide, high) < 1e100
    notes = table.notes + tuple(f"Test data: {note}" for note in getattr(test, "notes", ()))
    kept = ~held if held.any() else slice(None)
    return Dataset(
        x=table.x[kept], y=y[kept], flipped=flipped[kept], ids=ids[kept], test_x=test_x, test_y=test_y,
        held_out=np.flatnonzero(held), features=table.features, label=getattr(scene.data, "label", ""),
        classes=table.classes,
        name=preset.title if preset else getattr(scene.data, "name", "") or "Your own points", notes=notes,
        tested_on=tested_on if len(test_y) else "", noise=scene.noise,
        distribution=source if source and source.shape else None, drawn=drawn, across=across[kept], up=up[kept],
        view=view, equal_axes=equal and wide > 1e-100,
    )  # fmt: skip


def rows_of(data: Data, seed: int, purpose: str) -> LabelledPoints:
    """Every row, with its label before noise."""
    if isinstance(data, PresetData):
        return PRESETS[data.preset].rows(data.size, stream(seed, purpose))
    if not isinstance(data, PointsData):
        raise Refusal("data: the file has not been read")
    features = data.features or tuple(f"x{n + 1}" for n in range(data.width))
    return LabelledPoints(data.points, data.labels > 0, features, data.classes, data.notes)


def uniform_per_row(seed: int, purpose: str, ids: Ints) -> Floats:
    """A uniform number for each row, which stays with the row whatever happens to the others."""
    return stream(seed, purpose).random(int(ids.max(initial=0)) + 1)[ids]


def heights_of(seed: int, ids: Ints) -> Floats:
    """Where rows with only one feature are drawn."""
    return 0.1 + 0.8 * uniform_per_row(seed, "height", ids)


def _preset(data: Data | None) -> Preset | None:
    return PRESETS[data.preset] if isinstance(data, PresetData) else None


def width_of(data: Data | None) -> int | None:
    if isinstance(data, PointsData):
        return data.width
    return PRESETS[data.preset].width if isinstance(data, PresetData) else None


def _held_out(scene: DataScene, rows: int) -> Bools:
    """A larger share holds out the same rows and more. At least one row is left to train on."""
    held = np.zeros(rows, bool)
    if scene.holdout and scene.test is None and rows > 1:
        count = min(max(1, round(scene.holdout * rows)), rows - 1)
        held[stream(scene.seed, "holdout").permutation(rows)[:count]] = True
    return held


def _most_informative_features(table: LabelledPoints) -> tuple[int, ...]:
    """The feature most correlated with the label, and the one that adds most to it."""
    rows, width = table.x.shape
    if width <= 2 or rows < 2:
        return (0, 1)[:width]
    some = slice(None, None, 1 + table.x.size // 200_000)
    columns = table.x[some].T.copy()
    columns /= np.maximum(np.abs(columns).max(axis=1, keepdims=True), 1e-300)
    columns -= columns.mean(axis=1, keepdims=True)
    chosen: list[int] = []
    for _ in range(2):
        if chosen:
            columns -= np.outer(columns @ columns[chosen[0]], columns[chosen[0]])
        lengths = np.linalg.norm(columns, axis=1, keepdims=True)
        columns /= np.where(lengths > 1e-12, lengths, np.inf)
        scores = np.abs(columns @ table.positive[some]).round(9)
        scores[chosen] = -1
        chosen.append(int(scores.argmax()))
    return tuple(chosen)


def axis_range(values: Floats, given: tuple[float, ...] | None = None) -> tuple[float, float]:
    """The given range, widened where a value lies outside it; or the values' own range, with a margin."""
    if given:
        given = (
            min(max(given[0], -2 * MAX_COORDINATE), MAX_COORDINATE),
            max(min(given[1], 2 * MAX_COORDINATE), -MAX_COORDINATE),
        )
    ends = values if len(values) else np.array(given or (0.0, 1.0))
    low, high = float(ends.min()), float(ends.max())
    least = max(1e-13 * max(abs(low), abs(high)), 1e-300)  # narrower than this, ticks could not be told apart
    if given and given[1] - given[0] > max(least, 1e-13 * abs(given[0])):
        margin = 0.02 * (high - low)
        return given[0] if given[0] <= low else low - margin, given[1] if high <= given[1] else high + margin
    margin = max(0.06 * (high - low), least) if high > low else max(1.0, abs(low) / 2)
    return low - margin, high + margin

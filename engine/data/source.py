"""The three ways in which a scene names its data: a preset, its own points, or a file."""

import hashlib
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Discriminator, Tag, ValidationInfo, field_validator

from shatterlab.engine.scene import Model, Refusal, Scene, choice, number, quote, setting

from . import MAX_COLUMNS
from .arrays import LabelList, PointRows
from .presets import PresetData

UNNAMED_CLASSES = ("negative", "positive")

ENCODINGS = {
    None: "Automatic", "utf_8": "UTF-8", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp932": "Japanese", "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese", "cp949": "Korean", "mac_roman": "Old Macintosh",
}  # fmt: skip


class PointsData(Model):
    """Points held in the scene: placed by hand, or read from a table. Its two arrays are read-only."""

    points: PointRows = setting(..., "Points", "One row each.")
    labels: LabelList = setting(..., "Labels", "1 for a positive point; -1 or 0 for a negative one.")
    features: tuple[str, ...] = setting((), "Features", "The columns' names; x1, x2 and so on if left out.")
    label: str = setting("", "Label", "The name of the column that the labels came from.")
    classes: tuple[str, str] = setting(UNNAMED_CLASSES, "Classes", "What the two labels are called.")
    name: str = setting("", "Name", "The table that the points came from.")
    notes: tuple[str, ...] = setting((), "Notes", "Which rows and columns were left out, in sentences.")

    if TYPE_CHECKING:

        def __init__(self, **fields: object) -> None: ...  # lists will do for the arrays

    @property
    def width(self) -> int:
        return len(self.features) or (int(self.points.shape[1]) if len(self.points) else 2)

    @property
    def remarks(self) -> list[str]:
        """For a summary: what the label is, and what the table left out."""
        return remarks_on(self.label, self.classes, self.notes)

    def complete(self) -> None:
        rows, width = len(self.points), self.width
        if len(self.labels) != rows:
            raise Refusal(f"has {rows:,} points but {len(self.labels):,} labels")
        if not any(np.isin(self.labels, pair).all() for pair in ((-1, 1), (0, 1))):
            raise Refusal("labels should be 1 and -1, or 1 and 0")
        if not 1 <= width <= MAX_COLUMNS:
            raise Refusal(f"a point should have from 1 to {MAX_COLUMNS:,} features, not {width:,}")
        if rows and self.points.shape[1] != width:
            raise Refusal(f"point 1 has {self.points.shape[1]:,} features, not {width:,}")
        if not rows:
            vars(self)["points"] = self.points.reshape(0, width)

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(self.points.data).digest() + hashlib.sha256(self.labels.data).digest()

    @property
    def _outline(self) -> tuple[object, ...]:
        return self.points.shape, self.features, self.label, self.classes, self.name, self.notes

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, PointsData) and self._outline == other._outline and self._digest == other._digest
        )

    def __hash__(self) -> int:
        return hash((self._outline, self._digest))


def remarks_on(label: str, classes: tuple[str, str], notes: tuple[str, ...]) -> list[str]:
    """The sentences that name the label and its classes, if they have names, and then the other notes."""
    named = [f"The label is {quote(label)}."] if label else []
    sides = [f"+ is {classes[1]}, and − is {classes[0]}."] if classes != UNNAMED_CLASSES else []
    return [*named, *sides, *(note for note in notes if note not in named)]


class FileData(Model):
    """A table on disk. `Scene.with_tables` turns it into PointsData before any lab runs."""

    file: str = setting(..., "File", "The table's path, relative to the scene file.", pattern=r"^[^\x00]+$")
    label: str | int | None = setting(None, "Label", "The column to predict: its name, or its number from 1.")
    positive: tuple[str, ...] | None = setting(None, "Positive class", "The label's values that count as positive.")
    features: tuple[str | int, ...] | None = setting(
        None, "Features", "The columns to learn from. Text is one-hot encoded."
    )
    header: int | None = setting(None, "Header", "The row that holds the columns' names, or 0 for none.", ge=0)
    decimal: Literal[".", ","] | None = choice(
        None, "Decimal mark", "Whether 1,234 and 1.234 are near one or over a thousand.",
        {None: "Automatic", ".": "Point", ",": "Comma"},
    )  # fmt: skip
    separator: str | None = choice(
        None, "Separator", "What stands between the cells of a row.",
        {None: "Automatic", "comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "space": "Space", "bar": "Bar"},
    )  # fmt: skip
    encoding: str | None = choice(None, "Encoding", "Change this if the letters look wrong.", ENCODINGS)
    sheet: str | None = setting(None, "Sheet", "The name of the workbook's sheet to read.")

    @field_validator("label", "sheet", "positive", "features", mode="before")
    @classmethod
    def _as_typed(cls, value: object, info: ValidationInfo) -> object:
        """A cell may look like a number or like true, and one value needs no list around it."""

        def typed(item: object) -> str | int:
            if not isinstance(item, str | int | float | Decimal):
                raise Refusal(f"should be a name or a number, not {quote(item)}")
            is_position = type(item) is int and info.field_name in ("label", "features")
            return item if isinstance(item, int) and is_position else str(item)

        if value is None or info.field_name in ("label", "sheet"):
            return None if value is None else typed(value)
        return [typed(item) for item in (value if isinstance(value, list | tuple) else [value])]


def _kind(value: Any) -> str:
    names = value.__dict__ if isinstance(value, Model) else value if isinstance(value, dict) else {}
    return "<file>" if "file" in names else "<points>" if "points" in names else "<preset>"


Data = Annotated[
    Annotated[PresetData, Tag("<preset>")]
    | Annotated[PointsData, Tag("<points>")]
    | Annotated[FileData, Tag("<file>")],
    Discriminator(_kind),
]


class TableScene(Scene):
    """A scene that can learn from a user's table."""

    MOST_FEATURES: ClassVar[int] = MAX_COLUMNS

    data: Data | None = setting(None, "Data", "The training points.")
    test: Data | None = setting(None, "Test data", "Points that are only used to measure the error.")
    holdout: float = number(
        0.0, "Share for testing", "The share of a table's rows that is kept back for testing.", 0, 0.9,
        slider=(0, 0.5), step=0.05, percent=True,
    )  # fmt: skip

    def with_tables(self, folder: Path | None) -> Self:
        named = [name for name in ("data", "test") if isinstance(getattr(self, name), FileData)]
        if not named:
            return self
        if folder is None:
            raise Refusal(f"{named[0]}.file: this scene may not read a file; it has to hold its table's values")
        from shatterlab.engine.tables import files

        data, test = files.read(self.data, self.test, folder, self.MOST_FEATURES)
        return self.edit(data=data, test=test)

    def with_table(self, data: PointsData, test: PointsData | None, holdout: float) -> Self:
        """This scene on a new table. A lab extends it to drop what belonged to the old data."""
        return self.edit(data=data, test=test, holdout=holdout)

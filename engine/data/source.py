"""The three ways in which a scene names its data: a preset, its own points, or a file."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Discriminator, Tag, ValidationInfo, field_validator

from shatterlab.engine.scene import Model, Refusal, Scene, choice, number, quote, setting

from . import MAX_COLUMNS, MAX_ROWS, MAX_VALUES
from .presets import PresetData

ENCODINGS = {
    None: "Automatic", "utf_8": "UTF-8", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp932": "Japanese", "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese", "cp949": "Korean", "mac_roman": "Old Macintosh",
}  # fmt: skip


class PointsData(Model):
    """Points held in the scene: placed by hand, or read from a table."""

    points: tuple[tuple[float, ...], ...] = setting(..., "Points", "One row each.", max_length=MAX_ROWS)
    labels: tuple[int, ...] = setting(..., "Labels", "1 for a positive point; -1 or 0 for a negative one.")
    features: tuple[str, ...] = setting((), "Features", "The columns' names; x1, x2 and so on if left out.")
    classes: tuple[str, str] = setting(("negative", "positive"), "Classes", "What the two labels are called.")
    name: str = setting("", "Name", "The table that the points came from.")
    notes: tuple[str, ...] = setting((), "Notes", "Which rows and columns were left out, in sentences.")

    def complete(self) -> None:
        if len(self.labels) != len(self.points):
            raise Refusal(f"has {len(self.points):,} points but {len(self.labels):,} labels")
        if not (set(self.labels) <= {-1, 1} or set(self.labels) <= {0, 1}):
            raise Refusal("labels should be 1 and -1, or 1 and 0")
        width = len(self.features) or (len(self.points[0]) if self.points else 2)
        if not 1 <= width <= MAX_COLUMNS:
            raise Refusal(f"a point should have from 1 to {MAX_COLUMNS:,} features, not {width:,}")
        if len(self.points) * width > MAX_VALUES:
            raise Refusal(f"has {len(self.points) * width:,} values, more than the limit of {MAX_VALUES:,}")
        for row, point in enumerate(self.points, 1):
            if len(point) != width:
                raise Refusal(f"point {row:,} has {len(point):,} features, not {width:,}")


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

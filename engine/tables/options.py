"""How a scene names a file, and says how to read it."""

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationInfo, field_validator

from shatterlab.engine.scene import Model, Refusal, choice, quote, setting

FORMAT_FIELDS = ("header", "decimal", "separator", "encoding", "sheet", "arrays")  # each file has its own
SELECTION_FIELDS = ("label", "positive", "features", "categories")
ENCODINGS = {
    None: "Automatic", "utf_8": "UTF-8", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp932": "Japanese", "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese", "cp949": "Korean", "mac_roman": "Old Macintosh",
}  # fmt: skip


class FileData(Model):
    """A table on disk. `Scene.with_tables` turns it into PointsData before any lab runs."""

    file: str = setting(..., "File", "The table's path, relative to the scene file.", pattern=r"^[^\x00]+$")
    label: str | int | None = setting(None, "Label", "The column to predict: its name, or its number from 1.")
    positive: tuple[str, ...] | None = setting(None, "Positive class", "The label's values that count as positive.")
    features: tuple[str | int, ...] | None = setting(
        None, "Features", "The columns to learn from. Text is one-hot encoded."
    )
    categories: tuple[str | int, ...] | None = setting(
        None, "Categories", "Columns whose numbers are only codes, so that each value is a feature of its own."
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
    arrays: str | None = setting(
        None, "Arrays", "In a MATLAB or NumPy file: the array of features and then the array of labels, as in X,y."
    )

    @field_validator("arrays", mode="before")
    @classmethod
    def _join_names(cls, value: object) -> object:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else value

    @field_validator("label", "sheet", "positive", "features", "categories", mode="before")
    @classmethod
    def _as_typed(cls, value: object, info: ValidationInfo) -> object:
        """A cell may look like a number or like true, and one value needs no list around it."""

        def typed(item: object) -> str | int:
            if not isinstance(item, str | int | float | Decimal):
                raise Refusal(f"should be a name or a number, not {quote(item)}")
            is_position = type(item) is int and info.field_name in ("label", "features", "categories")
            return item if isinstance(item, int) and is_position else str(item)

        if value is None or info.field_name in ("label", "sheet"):
            return None if value is None else typed(value)
        return [typed(item) for item in (value if isinstance(value, list | tuple) else [value])]


class TableInMemory(FileData):
    """A table that a Python program holds, which is read with the same choices. `file` is only its name."""

    table: Any = setting(..., "Table", "A pandas frame, an array, or a pair (X, y).")

    @property
    def is_pair(self) -> bool:
        return isinstance(self.table, tuple | list) and len(self.table) == 2


@dataclass(frozen=True)
class TableSource:
    """Where a previewed table comes from, and how it is to be read."""

    content: Path | str  # a file, or pasted text
    options: FileData = field(default_factory=lambda: FileData.parse({"file": "-"}))
    title: str = ""  # of text that was typed or corrected

    @property
    def name(self) -> str:
        return self.title or name_of(self.content)

    def reads_like(self, other: "TableSource") -> bool:
        return self.content == other.content and self.options.differences(other.options).isdisjoint(FORMAT_FIELDS)


def name_of(source: Path | str) -> str:
    # A name that is not valid Unicode could not be saved in a scene.
    return source.name.encode(errors="replace").decode() if isinstance(source, Path) else "Pasted table"

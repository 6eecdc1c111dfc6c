"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING

from shatterlab.engine.data import MAX_COLUMNS, MAX_TABLE_BYTES, MAX_VALUES
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words

from .cells import Stored, is_number, name_key, trimmed, written
from .grid import MARGIN_ROWS, Grid, Row, Work, check_size, collect, within

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,7})(\d{1,10})"[^>/]*>')


def read(content: bytes, wanted: str | None) -> Work[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        yield from within(_check_archive(content), 0, 0.2)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)
        candidates = [name for name in names if wanted is None or name_key(name) == name_key(wanted)]
        if not candidates:
            raise Refusal(f"has no sheet {quote(wanted)}; it has {words.listed([quote(name) for name in names])}")
        for name in candidates:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if _holds_numbers(sheet):  # past empty sheets, and those with only notes
                break
        else:
            sheet = book.get_sheet_by_name(candidates[0], load_merged_cells=False)
        rows = yield from within(_rows(sheet), 0.3, 1)
    except Refusal:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
        raise Refusal("is a damaged workbook or archive") from None
    notes = []
    if len(names) > 1 and wanted is None:
        notes.append(f"Only the sheet {quote(sheet.name)} was read, of {len(names):,}.")
    return Grid(rows, "xlsx", sheet=sheet.name, sheets=names, notes=notes)


def _holds_numbers(sheet: "CalamineSheet") -> bool:
    rows = sheet.to_python(nrows=2 * MARGIN_ROWS) if 1 < sheet.width <= 2 * MAX_COLUMNS else []
    return sum(any(is_number(_text(cell)) for cell in row) for row in rows) > 1


def _check_archive(content: bytes) -> Work[None]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not any(name.endswith("workbook.xml") for name in archive.namelist()):
            raise Refusal("is an archive or a document, not an .xlsx workbook (unpack it, or save it as .xlsx or CSV)")
        if sum(part.file_size for part in archive.infolist()) > MAX_TABLE_BYTES:
            raise Refusal(f"is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB when unpacked")
        for part in archive.infolist():
            if "worksheets/" in part.filename and part.filename.endswith(".xml"):
                with archive.open(part) as sheet:
                    yield from _check_area(sheet, part.file_size)


def _check_area(sheet: IO[bytes], size: int) -> Work[None]:
    """The library sets memory aside for every cell up to the farthest, so one stray value could exhaust it."""
    height = width = 0
    block = b""
    while more := sheet.read(200_000):
        block = block[-200:] + more
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = zip(*cells, strict=True)
            height, width = max(height, *map(int, set(numbers))), max(width, *map(_column_number, set(letters)))
        if height * width > 2 * MAX_VALUES:
            check_size(height, width, height * width)
        yield sheet.tell() / size


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: "CalamineSheet") -> Work[list[Row]]:
    if sheet.start is None:
        return []
    check_size(columns=sheet.width - MARGIN_ROWS)
    cells_by_row: Iterable[Iterable[object]] = sheet.iter_rows(preserve_errors=True)
    rows = enumerate(cells_by_row, 1)
    return (yield from collect((Row(number, tuple(map(_text, cells))) for number, cells in rows), sheet.height))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = written(cell)
        return Stored(text) if text[-4:-3] == "." else text
    if isinstance(cell, bool):
        return str(cell).upper()
    return trimmed(str(getattr(cell, "value", cell)))  # an error, such as #DIV/0!, has its text there

"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING

from shatterlab.engine import storage
from shatterlab.engine.data import MAX_COLUMNS, MAX_TABLE_BYTES, MAX_VALUES
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words
from shatterlab.engine.work import Work, within

from .cells import format_number, is_number, name_key, trimmed
from .delimited import RawTable, join_cells
from .refusals import check_size

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,7})(\d{1,10})"[^>/]*>')
_ODS_PART = re.compile(rb'<table:(?:covered-)?table(-row|-cell|)[ >](?:[^<>]*?-repeated="(\d{1,12})")?')


def read(content: bytes, wanted: str | None) -> Work[RawTable]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            yield from within(_check_archive(content), 0, 0.2)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)
        candidates = [name for name in names if wanted is None or name_key(name) == name_key(wanted)]
        if not candidates:
            raise Refusal(f"has no sheet {quote(wanted)}; it has {words.listed([quote(name) for name in names])}")
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        # Past empty sheets, and those with only notes.
        sheet = next(filter(_holds_numbers, map(load, candidates)), None) or load(candidates[0])
        lines = yield from within(_lines(sheet), 0.3, 1)
    except BaseException as error:  # where the library's Rust code gives up, it raises no ordinary Exception
        is_damage = isinstance(error, (CalamineError, *_DAMAGE)) or type(error).__name__ == "PanicException"
        if isinstance(error, Refusal) or not is_damage:
            raise
        raise Refusal("is damaged, protected by a password, or no workbook") from None
    lines.sheet, lines.sheets = sheet.name, names
    if len(names) > 1 and wanted is None:
        lines.notes.append(f"Only the sheet {quote(sheet.name)} was read, of {len(names):,}.")
    return lines


def _holds_numbers(sheet: "CalamineSheet") -> bool:
    rows = sheet.to_python(nrows=100) if 1 < sheet.width <= 2 * MAX_COLUMNS else []
    return sum(any(is_number(_text(cell)) for cell in row) for row in rows) > 1


def _check_archive(content: bytes) -> Work[None]:
    """The library sets memory aside for every cell up to the farthest, so one stray value could exhaust it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not any(name.endswith(("workbook.xml", "content.xml")) for name in archive.namelist()):
            raise Refusal("is an archive or a document, not a workbook (unpack it, or save it as .xlsx or CSV)")
        storage.check_bytes(sum(part.file_size for part in archive.infolist()), MAX_TABLE_BYTES, unpacked=True)
        for part in archive.infolist():
            if re.search(r"worksheets/.*\.xml$|^content\.xml$", part.filename):
                with archive.open(part) as sheet:
                    for height, width in (_ods_reach if part.filename == "content.xml" else _xlsx_reach)(sheet):
                        if height * width > 2 * MAX_VALUES:
                            check_size(height, width, height * width)
                        yield sheet.tell() / part.file_size


def _xlsx_reach(sheet: IO[bytes]) -> Iterator[tuple[int, int]]:
    height = width = 0
    block = b""
    while more := sheet.read(200_000):
        if cells := _XLSX_CELL.findall(block := block[-200:] + more):
            letters, numbers = map(set, zip(*cells, strict=True))
            columns = (sum((code - 64) * 26**place for place, code in enumerate(name[::-1])) for name in letters)
            height, width = max(height, *map(int, numbers)), max(width, *columns)
        yield height, width


def _ods_reach(sheets: IO[bytes]) -> Iterator[tuple[int, int]]:
    content, row, column, width = sheets.read(), 0, 0, 0
    for part in _ODS_PART.finditer(content):
        times = int(part[2] or 1)
        if part[1] != b"-cell":
            row, column, width = (row + times, 0, width) if part[1] else (0, 0, 0)
            continue
        column += times
        if b"value-type" in content[part.start() : content.find(b">", part.start())]:
            yield row, (width := max(width, column))


def _lines(sheet: "CalamineSheet") -> Work[RawTable]:
    check_size(columns=sheet.width // 2)  # the exact limit is for the table, without what stands beside it
    fractions: set[int] = set()  # the columns that hold any
    lines = RawTable([], [], "workbook", decimal_point_columns=fractions)
    rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True) if sheet.start else ()
    for number, row in enumerate(rows, 1):
        if any(cells := list(map(_text, row))):
            fractions.update(index for index, cell in enumerate(row) if isinstance(cell, float) and cell % 1)
            lines.numbers.append(number)
            lines.texts.append(join_cells(cells))
        if not number % 200:
            yield min(1, number / sheet.height)
    return lines


def _text(cell: object) -> str:
    if isinstance(cell, bool | float):
        return str(cell).upper() if isinstance(cell, bool) else format_number(cell)
    return trimmed(str(getattr(cell, "value", cell)))  # an error, such as #DIV/0!, has its text there

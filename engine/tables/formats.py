"""From the bytes of a file to its lines. The content decides the format, since names often mislead."""

import codecs
import io
import re
from itertools import islice
from pathlib import Path

from shatterlab.engine import storage
from shatterlab.engine.data import MAX_ROWS, MAX_TABLE_BYTES
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.work import Work

from . import array_files, delimited, workbook
from .cells import trimmed
from .delimited import RawTable, join_cells
from .options import ENCODINGS, FileData
from .refusals import check_size

NAME_THE_ENCODING = "name the right one, as in data.encoding=cp1251."

_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|(<\?xml[^>]*>\s*)?<svg": "a picture",
    rb"MATLAB 7\.3 MAT-file|\x89HDF": "an HDF5 or MATLAB 7.3 file (in MATLAB, save it again with the option -v7)",
    rb"\x80[\x02\x03][]}(c]|\x80[\x04\x05]\x95": "a pickle, which could run code (save its arrays with numpy.savez)",
    rb"%PDF-": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a packed archive (unpack it first)",
    rb"(?i)\s*<(!doctype html|html)": "a web page (download the raw file)",
}
# A table holds too few letters to tell one Windows code page from another, so the others have to be named.
_USUAL_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_ARFF_CODE = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ARFF_ATTRIBUTE = re.compile(
    rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(?<=\s)(numeric|real|integer|string|date)\b.*)"
)
_ARFF_SPECIAL = re.compile(r"""['"{}\s]|,$""")
_ARFF_WEIGHT = re.compile(r"(?<=.)\{\s*[\d.]+\s*\}$")
_LIBSVM_LINE = re.compile(r"([-+.\deE]+)(?:\s+qid:\d+)?((?:\s+\d{1,10}:[^\s:,;#]+)*)\s*(#.*)?")
_CLOCK_TIME = re.compile(r"\S+\s+[012]\d:[0-5]\d")


def read(source: Path | str, options: FileData, as_test: bool) -> Work[RawTable]:
    """`source` is a file, or pasted text."""
    content = storage.read_bytes(source, MAX_TABLE_BYTES) if isinstance(source, Path) else source
    storage.check_bytes(len(content), MAX_TABLE_BYTES)
    encoding = ""
    if isinstance(content, bytes):
        if array_files.recognises(content):
            return array_files.read(content, options.arrays, as_test)
        if content.startswith((b"PK\3\4", b"PK\5\6", b"\xd0\xcf\x11\xe0")):
            return (yield from workbook.read(content, options.sheet))
        for signature, kind in _NOT_TABLES.items():
            if re.match(signature, content[:400], re.DOTALL):
                raise Refusal(f"is {kind}, not a table")
        content, encoding = _decode(content, options.encoding)
    text = content.removeprefix("\ufeff").rstrip("\x1a").replace("\0", " ")  # pandas would end a cell at a null
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    texts = text.split("\n", 11 * MAX_ROWS)  # a spreadsheet may add a million empty rows
    check_size(rows=len(texts) - 10 * MAX_ROWS)
    yield 0.5
    first = list(islice((line for line in map(trimmed, texts) if line[:1] not in "%#"), 20))
    if first and re.match(r"(?i)@relation\s", first[0]):
        lines = yield from _arff(texts)
    elif not options.separator and _is_libsvm(first):
        lines = yield from _libsvm(texts)
    else:
        lines = delimited.read(text, texts, options.separator)
    lines.encoding = encoding
    if encoding in ("cp1252", "utf_16_le", "utf_16_be") and not options.encoding:
        lines.notes.append(
            f"The encoding is a guess: {ENCODINGS[encoding]}. If the letters look wrong, {NAME_THE_ENCODING}"
        )
    return lines


def _decode(content: bytes, named: str | None) -> tuple[str, str]:
    import chardet

    plain = content.replace(b"\x1a", b" ")  # DOS ends a file with Ctrl-Z, which chardet takes for binary data
    encoding = named or chardet.detect(plain, include_encodings=_USUAL_ENCODINGS, max_bytes=MAX_TABLE_BYTES)["encoding"]
    if encoding is None:
        raise Refusal("holds neither text nor a workbook (if it is text, save it as UTF-8)")
    # A byte that has no letter is spelled out, so that different labels stay different.
    return content.decode(encoding, "backslashreplace"), codecs.lookup(encoding).name.replace("-", "_")


def _arff(texts: list[str]) -> Work[RawTable]:
    names: list[str] = []
    lines, in_data = RawTable([], [], "ARFF", names=names), False
    for number, line in enumerate(texts, 1):
        if not (line := trimmed(code[0] if "%" in line and (code := _ARFF_CODE.match(line)) else line)):
            continue
        if in_data:
            lines.numbers.append(number)
            lines.texts.append(_arff_row(number, line, lines) if _ARFF_SPECIAL.search(line) else line)
            check_size(cells=len(lines.texts) * len(names))
        elif match := _ARFF_ATTRIBUTE.fullmatch(line):
            if match[2] is not None:
                lines.roles[len(names)], lines.listed[len(names)] = "category", list(map(_unquoted, _values(match[2])))
            elif match[3].lower() in ("string", "date"):
                lines.roles[len(names)] = "ignored"
            names.append(_unquoted(match[1]))
            check_size(columns=len(names))
        elif not (in_data := line.lower() == "@data" and bool(names)) and not re.match(r"(?i)@relation\s", line):
            raise Refusal(f"row {number:,} cannot be read as ARFF: {quote(line)}")
        if not number % 200:
            yield number / len(texts)
    lines.decimal_point_columns = range(len(names))
    return lines


def _arff_row(number: int, line: str, lines: RawTable) -> str:
    line, weighted = _ARFF_WEIGHT.subn("", line)
    if weighted:
        lines.notes[:] = ["The rows' weights are not used."]
    if not (sparse := re.fullmatch(r"\{(.*)\}[\s,]*", line)):
        return join_cells(map(_unquoted, _values(line)))
    # What a sparse row does not write is 0, or the first value of a list.
    cells = [(lines.listed.get(index) or ["0"])[0] for index in range(len(lines.names or ()))]
    for pair in re.findall(rf"(?:{_QUOTED}|[^,])+", sparse[1].strip()):
        if not (match := re.fullmatch(r"\s*(\d{1,9})\s+(.+)", pair)) or int(match[1]) >= len(cells):
            raise Refusal(f"row {number:,} cannot be read as ARFF: {quote(line)}")
        cells[int(match[1])] = _unquoted(match[2])
    return join_cells(cells)


def _values(text: str) -> list[str]:
    """Between commas, or between spaces if there is no comma."""
    by_commas = "," in re.sub(_QUOTED, "", text)
    return re.findall(rf"{_QUOTED}|[^,\s][^,]*|(?:^|(?<=,))(?=\s*,)" if by_commas else rf"{_QUOTED}|\S+", text)


def _unquoted(value: str) -> str:
    if (value := trimmed(value))[:1] not in "'\"" or not re.fullmatch(_QUOTED, value):
        return value
    return trimmed(re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1]))


def _is_libsvm(first: list[str]) -> bool:
    sparse = [line for line in first if (match := _LIBSVM_LINE.fullmatch(line)) and match[2]]
    long = sum(len(line.split()) > 1 for line in first)
    return not all(map(_CLOCK_TIME.fullmatch, sparse)) and 2 * len(sparse) >= long


def _libsvm(texts: list[str]) -> Work[RawTable]:
    """The label becomes the last column, so that feature k is column k."""
    numbers = [number for number, line in enumerate(texts, 1) if trimmed(line)[:1] not in "#"]
    check_size(rows=len(numbers))
    rows, first, last = [], 1, 0
    for number in numbers:
        match = _LIBSVM_LINE.fullmatch(line := trimmed(texts[number - 1]))
        parts = match[2].replace(":", " ").split() if match else []
        indices = list(map(int, parts[::2]))
        if not match or indices != sorted(set(indices)):
            raise Refusal(f"row {number:,} is not a label and then index:number pairs in rising order: {quote(line)}")
        first, last = min([first, *indices[:1]]), max([last, *indices[-1:]])
        check_size(columns=last + 1 - first, cells=len(numbers) * (last + 2 - first))
        cells = ["0"] * (last + 1)
        for index, value in zip(indices, parts[1::2], strict=True):
            cells[index] = value
        rows.append((",".join(cells), len(cells), match[1]))
        if not len(rows) % 200:
            yield number / len(texts)
    dense = [f"{row}{',0' * (last + 1 - length)},{label}"[2 * first :] for row, length, label in rows]
    names = [*(f"x{index}" for index in range(first, last + 1)), "label"]
    return RawTable(
        dense, numbers, "LIBSVM", names=names, roles={len(names) - 1: "label"}, decimal_point_columns=range(len(names))
    )

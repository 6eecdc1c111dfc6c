"""From the bytes of a file to rows of text. The content decides the format, since names often mislead."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice

from shatterlab.engine.data import MAX_TABLE_BYTES
from shatterlab.engine.data.source import FileData
from shatterlab.engine.scene import Refusal, quote

from . import delimited, workbook
from .cells import trimmed, written
from .grid import Grid, Row, Work, check_size, collect

_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|(<\?xml[^>]*>\s*)?<svg": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a packed archive (unpack it first)",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file (save it as .xlsx or CSV)",
    rb"(?i)\s*<(!doctype html|html)": "a web page (download the raw file)",
}
# A table holds too few letters to tell one Windows code page from another, so the others have to be named.
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ARFF_WORD = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s,'"{}]+)"""
_ARFF_ATTRIBUTE = re.compile(
    rf"(?i)@attribute +({_ARFF_WORD}) *"
    rf"(?:(\{{ *{_ARFF_WORD}(?: *, *{_ARFF_WORD})* *\}})|(?<= )(?:numeric|real|integer|string|date))"
)
_LIBSVM_LINE = re.compile(r"[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[^\s:,;]+)+\s*(#.*)?")
_CLOCK_TIME = re.compile(r"\S+\s+[012]\d:[0-5]\d")


def read(content: bytes | str, options: FileData) -> Work[Grid]:
    """`content` is a file's bytes, or pasted text."""
    if len(content) > MAX_TABLE_BYTES:
        raise Refusal(f"is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB")
    encoding = ""
    if isinstance(content, bytes):
        if content.startswith((b"PK\3\4", b"PK\5\6")):
            return (yield from workbook.read(content, options.sheet))
        for signature, kind in _NOT_TABLES.items():
            if re.match(signature, content[:400], re.DOTALL):
                raise Refusal(f"is {kind}, not a table")
        content, encoding = _decode(content, options.encoding)
    text = content.removeprefix("\ufeff")
    filled = filter(None, map(trimmed, delimited.lines(text)))
    first = list(islice((line for line in filled if not line.startswith(("%", "#"))), 20))
    if first and re.match(r"(?i)@relation\s", first[0]):
        grid = yield from _arff(text)
    elif not options.separator and _is_libsvm(first):
        grid = yield from _libsvm(text)
    else:
        grid = yield from delimited.read(text, options.separator)
    grid.encoding = encoding
    return grid


def _decode(content: bytes, named: str | None) -> tuple[str, str]:
    import chardet

    encoding = (
        named or chardet.detect(content, include_encodings=_USUAL_ENCODINGS, max_bytes=MAX_TABLE_BYTES)["encoding"]
    )
    if encoding is None:
        raise Refusal("holds neither text nor an .xlsx workbook (if it is text, save it as UTF-8)")
    # A byte that has no letter is spelled out, so that different labels stay different.
    return content.decode(encoding, "backslashreplace"), codecs.lookup(encoding).name.replace("-", "_")


def _arff(text: str) -> Work[Grid]:
    import arff

    number, line = 0, ""

    def source() -> Iterator[str]:
        nonlocal number, line
        for raw in delimited.lines(text):
            number, line = number + 1, trimmed(raw)
            if line.startswith("@"):
                line = line.replace("\t", " ")
                if re.match(r"(?i)@relation\s", line):
                    line = "@relation table"
                elif match := _ARFF_ATTRIBUTE.match(line):
                    # As text, since the library would cut 1.5 to 1 in an integer column, and knows no dates.
                    line = f"@attribute {match[1]} {match[2] or 'string'}"
                elif line.lower().startswith("@attribute"):
                    raise arff.BadAttributeType  # the library can take for ever over a faulty list of values
            yield line

    def rows(data: Iterator[list[str | None]]) -> Iterator[Row]:
        for cells in data:
            yield Row(number, tuple("?" if cell is None else trimmed(cell) for cell in cells))

    try:
        found = arff.load(source(), return_type=arff.DENSE_GEN)
        check_size(columns=len(found["attributes"]))
        kept = yield from collect(rows(found["data"]), delimited.line_count(text))
    except Refusal:
        raise
    except (arff.ArffException, ValueError, IndexError, NameError, TypeError) as error:
        causes = {
            arff.BadNominalValue: "holds a value that its @attribute line does not list",
            arff.BadDataFormat: "does not have one value for each attribute",
            arff.BadAttributeName: "repeats an attribute's name",
        }
        raise Refusal(f"row {number:,} {causes.get(type(error), 'cannot be read as ARFF')}: {quote(line)}") from None
    return Grid(kept, "ARFF", names=[name for name, _ in found["attributes"]])


def _is_libsvm(first: list[str]) -> bool:
    sparse = [line for line in first if _LIBSVM_LINE.fullmatch(line)]
    return not all(map(_CLOCK_TIME.fullmatch, sparse)) and 2 * len(sparse) >= sum(
        len(line.split()) > 1 for line in first
    )


def _libsvm(text: str) -> Work[Grid]:
    """The label becomes the last column, so that feature k is column k."""
    numbered = (Row(number, (trimmed(line.partition("#")[0]),)) for number, line in enumerate(delimited.lines(text), 1))
    lines = yield from collect(numbered, 10**9)
    check_size(rows=len(lines))
    sparse: list[tuple[dict[int, float], float]] = []
    first, last = 1, 0
    for start in range(0, len(lines), 200):
        part = _libsvm_rows(lines[start : start + 200])
        indices = [index for values, _ in part for index in values]
        first, last = min([first, *indices]), max([last, *indices])
        check_size(columns=last + 1 - first, cells=len(lines) * (last + 2 - first))
        sparse += part
        yield start / len(lines) / 2

    def rows() -> Iterator[Row]:
        for line, (values, label) in zip(lines, sparse, strict=True):
            cells = ["0"] * (last + 1 - first) + [written(label)]
            for index, value in values.items():
                cells[index - first] = written(value)
            yield Row(line.number, tuple(cells))

    kept = yield from collect(rows(), lines[-1].number)
    return Grid(kept, "LIBSVM", names=[*(f"x{index}" for index in range(first, last + 1)), "label"])


def _libsvm_rows(lines: list[Row]) -> list[tuple[dict[int, float], float]]:
    from sklearn.datasets import load_svmlight_file

    try:
        content = "\n".join(line.cells[0] for line in lines).encode()
        matrix, labels = load_svmlight_file(io.BytesIO(content), zero_based=True)
    except (ValueError, OverflowError, IndexError):
        if len(lines) > 1:  # the library does not say where, so go through them singly
            return [row for line in lines for row in _libsvm_rows([line])]
        cause = "is not a label and then index:number pairs in rising order"
        raise Refusal(f"row {lines[0].number:,} {cause}: {quote(lines[0].cells[0])}") from None
    ends, indices, values = matrix.indptr.tolist(), matrix.indices.tolist(), matrix.data.tolist()
    return [
        (dict(zip(indices[start:end], values[start:end], strict=True)), label)
        for start, end, label in zip(ends, ends[1:], labels.tolist(), strict=False)
    ]

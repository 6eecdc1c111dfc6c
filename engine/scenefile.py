"""Scenes and results as JSON."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from . import labs, storage
from .lessons import backslashes
from .rules import stored
from .scene import FORMAT, Model, Refusal, Scene, quote

LESSON_FORMAT = 3
MAX_VALUES = 45_000_000
MAX_FIELDS = 200
MAX_LISTS = 5_000_000

_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def decode(content: bytes | str, limited: bool = True) -> dict[str, Any]:
    """The JSON object in a scene or lesson file, if this version can read its format."""
    if limited:
        _check_count(content.encode(errors="replace") if isinstance(content, str) else content)
    try:
        fields = json.loads(content, parse_float=as_written, object_pairs_hook=_as_fields)
    except Refusal:
        raise
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise Refusal("is empty") from None
        if "escape" in error.msg:
            backslashes.locate_invalid_escape(error.doc)
            raise Refusal(f"line {error.lineno}, column {error.colno}: JSON needs doubled backslashes") from None
        raise Refusal(f"is not JSON: {_syntax_fault(error)} at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError:
        raise Refusal("is not JSON: it is not Unicode text") from None
    except (ValueError, ArithmeticError, RecursionError):
        raise Refusal("holds a number that is too long, or lists that are nested too deeply") from None
    if not isinstance(fields, dict):
        raise Refusal('should hold one JSON object, such as {"lab": "interval"}')
    version, newest = fields.get("format"), LESSON_FORMAT if is_lesson(fields) else FORMAT
    if isinstance(version, int) and version > newest:
        raise Refusal(f"format: {version} is newer than this Shatterlab reads ({newest}); please upgrade")
    backslashes.check_steps(fields)
    stored.migrate(fields)
    return fields


def _syntax_fault(error: json.JSONDecodeError) -> str:
    """Python says what it expected, which does not name the usual slips."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("}", "]")):
        return "a comma before the closing bracket"
    slips = {"//|/[*]|#": "a comment", "```": "a Markdown fence", "['‘“„«]": 'a quotation mark other than "'}
    return next((slip for start, slip in slips.items() if re.match(start, after)), error.msg)


def is_lesson(fields: dict[str, Any]) -> bool:
    return "lab" not in fields and ("lesson" in fields or "steps" in fields)


def parse(fields: dict[str, Any], folder: Path | None = None) -> Scene:
    """The scene that `fields` describe. Tables that it names are read from `folder`."""
    if "lab" not in fields:
        raise Refusal(f"lab: is missing; it should be one of {', '.join(labs.TITLES)}")
    return labs.find(fields["lab"]).scene.parse(fields).with_tables(folder)


def override(fields: dict[str, Any], assignments: Iterable[str]) -> None:
    """Apply `--set` assignments such as "m=30" or "data.file=sonar.csv"."""
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        if not equals or not path:
            raise Refusal(f"--set {quote(assignment)}: should look like m=30")
        *parents, name = path.strip().split(".")
        part = fields
        for parent in parents:
            if part.get(parent) is None:
                part[parent] = {}
            part = part[parent]
            if not isinstance(part, dict):
                raise Refusal(f"--set {path}: {parent} has no fields")
        if parents and name in ("file", "preset") and name not in part:
            part.clear()  # another kind of data, to which the old kind's fields do not apply
        try:
            part[name] = text if name == "file" else json.loads(text, parse_float=as_written)
        except (ValueError, ArithmeticError, RecursionError):
            part[name] = text
        if name == "file":
            part[name] = str(Path(text).expanduser().absolute())  # typed paths start where the user stands


def dumps(scene: Model) -> str:
    """A scene with every field spelled out, one to a line."""
    return b"".join(pieces(scene)).decode()


def pieces(scene: Model) -> Iterator[bytes]:
    """The same a little at a time, so that a large table is never all in memory as lists or as text."""
    tables = {name: part.points for name, part in scene if isinstance(getattr(part, "points", None), np.ndarray)}
    fields = scene.model_dump(mode="json", exclude={name: {"points"} for name in tables})
    for number, (name, value) in enumerate(fields.items()):
        yield f"{',' if number else '{'}\n  {as_json(name)}: ".encode()
        for piece in _json_pieces({"points": tables[name], **value} if name in tables else value):
            yield piece.encode(errors="backslashreplace")
    yield b"\n}\n"


def as_json(value: object) -> str:
    """Compact JSON. Half of a surrogate pair, as from a file's name that is not UTF-8, is written as its escape."""
    return "".join(_json_pieces(value)).encode(errors="backslashreplace").decode()


def _json_pieces(value: object) -> Iterator[str]:
    """A long list goes a little at a time, since one call would keep the interpreter from the window."""
    if isinstance(value, dict):
        for number, (name, item) in enumerate(value.items()):
            yield f"{',' if number else '{'}{json.dumps(name, ensure_ascii=False)}:"
            yield from _json_pieces(item)
        yield "}" if value else "{}"
    elif isinstance(value, list | np.ndarray):
        some = 1 + 10_000 // (1 + len(value[0]) if len(value) and isinstance(value[0], list | np.ndarray) else 1)
        for start in range(0, len(value), some):
            part = value[start : start + some]
            yield ("," if start else "[") + _compact(part if isinstance(part, list) else part.tolist())[1:-1]
        yield "]" if len(value) else "[]"
    else:
        yield _compact(value)


def encode(text: str) -> bytes:
    """A file's bytes, unless it could not be opened again."""
    if len(content := text.encode()) > storage.MAX_BYTES:
        raise Refusal(f"the file would be larger than the limit of {storage.MAX_BYTES // 10**6} MB")
    _check_count(content)
    return content


def _check_count(content: bytes) -> None:
    """A short value takes twenty times its bytes once it is parsed, so the file's size alone protects nothing."""
    if content.count(b",") > MAX_VALUES or content.count(b"[") + content.count(b"{") > MAX_LISTS:
        raise Refusal(f"holds more than the limit of {MAX_VALUES:,} values in {MAX_LISTS:,} lists")


def plain(value: Any) -> Any:
    """Results as strict JSON data: no numpy types, and None for what is infinite or unknown."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_written(text: str) -> float | Decimal:
    """A float where it keeps every digit, so that exact labs can tell when it would not."""
    value = float(text)
    if repr(value) == text or Decimal(repr(value)) == Decimal(text):
        return value
    return Decimal(text)


def _as_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(pairs) > MAX_FIELDS:
        raise Refusal(f"an object has more than the limit of {MAX_FIELDS} fields")
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise Refusal(f"the field {quote(name)} is given twice")
        fields[name] = value
    return fields

"""The {{values}} that a lesson's text quotes from a scene and its result."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Model, Scene

from . import blocks, words
from .blocks import Blocks, Span, Spans
from .syntax import VALUE

_MISSING = object()


def values(scene: Scene, result: Result[Any] | None = None, step: int | None = None) -> dict[str, Any]:
    """What a text can quote, with the player at `step`. A result hides a field of its name, which is `scene.NAME`."""
    known = {**dict(scene), "scene": scene}
    if result is None:
        return known
    step = min(result.opening_step if step is None else step, result.steps)
    known |= {"phase": result.phase(step) if step else "start", "at_end": step == result.steps}
    return known | _report(result) | result.quotable(step)


@lru_cache(maxsize=2)
def _report(result: Result[Any]) -> dict[str, Any]:
    return result.report()


def value(name: str, known: Mapping[str, Any]) -> Any:
    """None if it is unknown, or there is no such value."""
    found: Any = _look_up(known, name)
    found = found.tolist() if hasattr(found, "tolist") else found
    return None if found is _MISSING or found != found else found


def number(name: str, known: Mapping[str, Any]) -> float | None:
    found = value(name, known)
    return found if isinstance(found, int | float) and abs(found) < 1e300 else None


def can_be_written(name: str, known: Mapping[str, Any]) -> bool:
    return isinstance(value(name, known), int | float | str | list | tuple)


def is_misnamed(name: str, known: Mapping[str, Any]) -> bool:
    """A part of a value that is unknown for now, or of an item that a list lacks for now, is not."""
    parent, _, last = name.rpartition(".")
    if _look_up(known, name) is not _MISSING:
        return False
    if parent and (value(parent, known) is None or last.lstrip("-").isdecimal()):
        return is_misnamed(parent, known)
    return True


def unknown_names(text: str, known: Mapping[str, Any]) -> list[str]:
    """Each {{name}} in a text that would be shown as typed."""
    quoted = re.findall(r"\{\{\s*[A-Za-z_][^{}\\]*\}\}", text)
    return [each for each in quoted if not (match := VALUE.match(each)) or _look_up(known, match[1]) is _MISSING]


def fill(parsed: Blocks, known: Mapping[str, Any], waiting: bool = False) -> Blocks:
    """The blocks with their values filled in. This comes after parsing, so that a column's name is never markup."""
    return blocks.with_spans(parsed, lambda spans: fill_spans(spans, known, waiting))


def fill_spans(spans: Spans, known: Mapping[str, Any], waiting: bool = False) -> Spans:
    """An unknown name stays as typed, or is "…" while `waiting` for a result."""

    def write(match: re.Match[str], tex: bool) -> str:
        value = _look_up(known, match[1])
        if value is _MISSING or (waiting and value is None):
            return (r"\ldots " if tex else "…") if waiting else match[0]
        written = _written(value, match[2], tex)
        return f"{{{written}}}" if tex else written

    def filled(span: Span) -> Span:
        if span.kind == "formula":
            return span._replace(text=VALUE.sub(partial(write, tex=True), span.text))
        if span.kind == "value":
            return span._replace(kind="text", text=VALUE.sub(partial(write, tex=False), span.text))
        return span

    return blocks.joined(map(filled, spans))


def plain(text: str, known: Mapping[str, Any], waiting: bool = False) -> str:
    """A title, a choice or a quoted value without its markup. A formula is its LaTeX."""
    return "".join(span.text for span in fill_spans(blocks.parse_inline(text), known, waiting))


def _look_up(known: Mapping[str, Any], path: str) -> object:
    """Follow names and list positions, as in "rounds.0.error". Only data is reached, never an attribute."""
    value: Any = known
    for name in path.split("."):
        value = dict(value) if isinstance(value, Model) else value.tolist() if hasattr(value, "tolist") else value
        is_place = re.fullmatch(r"-?\d{1,9}", name)
        if isinstance(value, Mapping) and name in value:
            value = value[name]
        elif isinstance(value, list | tuple) and is_place and -len(value) <= int(name) < len(value):
            value = value[int(name)]
        else:
            return _MISSING
    return value


def _written(value: Any, style: str | None, tex: bool) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        if style == "count":
            return _written(len(value), None, tex)
        return ", ".join(_written(item, style, tex) for item in value[:12]) + (", …" if len(value) > 12 else "")
    if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
        text = ("yes" if value else "no") if isinstance(value, bool) else value if isinstance(value, str) else "unknown"
        return r"\text{" + re.sub(r"[^\w .,+−-]|_", " ", text) + "}" if tex else text
    if isinstance(value, int) and abs(value) >= 10**300:
        power = round(math.log10(abs(value)))  # too large for a float
        return rf"\approx 10^{{{power}}}" if tex else f"about 10{words.superscript(power)}"
    if style == "percent":
        return words.tex(100 * value) + r"\%" if tex else words.percent(value)
    return words.tex(value) if tex else words.decimal(value)

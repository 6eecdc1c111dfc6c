"""Which export a file name asks for."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import spreadsheet

from . import pictures
from .job import Export, InWorker
from .snapshot import Framing

SUFFIXES = (".png", ".pdf", ".svg", ".gif", ".csv")


def check_name(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise Refusal(f"{path.name}: the name should end in one of {', '.join(SUFFIXES)}")
    if not path.absolute().parent.is_dir():
        raise Refusal(f"{path} cannot be written: its folder does not exist")
    return suffix


def export(
    result: Result[Any], suffix: str, framing: Framing, position: float | None = None,
    steps: tuple[int, int | None] | None = None,
) -> Export:  # fmt: skip
    """`steps` are the first and last of a GIF, or of a PDF with a page for each; None as the last is the end."""
    if position is not None and not 0 <= position <= result.steps:
        raise Refusal(f"step: should be from 0 to {result.steps:,} in this scene, not {position:g}")
    if steps and suffix not in (".gif", ".pdf"):
        raise Refusal("steps: only a GIF or a PDF can hold more than one step")
    first, last = steps or (0, None if position is None else int(position))
    last = result.steps if last is None else last
    if not 0 <= first <= last <= result.steps:
        raise Refusal(f"steps: should rise from 0 to at most {result.steps:,} in this scene, not {first} to {last}")
    if suffix == ".csv":
        return numbers(result)
    if suffix == ".gif":
        return pictures.gif(result, framing, range(first, last + 1))
    if suffix == ".pdf":
        return pictures.pdf(result, framing, range(first, last + 1) if steps else [position])
    return (pictures.png if suffix == ".png" else pictures.svg)(result, framing, position)


def numbers(result: Result[Any]) -> Export:
    content: bytes = yield InWorker(partial(_as_csv, result))
    return content


def _as_csv(result: Result[Any]) -> Iterator[bytes | None]:
    return spreadsheet.to_csv(result.numbers())

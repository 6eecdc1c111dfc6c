"""From what a user names (a lab, a scene file or a table) to a scene that can be run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import labs, scenefile
from .lessons import lessonfile
from .lessons.lesson import Lesson
from .scene import Refusal, Scene

DOCUMENT_SUFFIXES = (".json", ".lesson")


def is_table(path: Path) -> bool:
    """Scenes and lessons are JSON objects; any other file is taken for a table."""
    if path.suffix.lower() in DOCUMENT_SUFFIXES or not path.is_file():
        return False
    with naming(path), scenefile.opened(path) as file:
        return not file.read(4096).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def _fields(source: str, read_input: Callable[[], bytes] = bytes) -> tuple[dict[str, Any], Path]:
    """The fields that `source` stands for, and the folder where its paths start."""
    path = Path(source)
    if source in labs.TITLES:
        return {"lab": source}, Path()
    if source == "-":
        with naming("standard input"):
            return lessonfile.decode(read_input()), Path()
    if not path.suffix and not path.exists():
        raise Refusal(f"{source}: is neither a file nor a lab ({', '.join(labs.TITLES)})")
    if is_table(path):
        return {"lab": "boosting", "data": {"file": source}}, Path()
    with naming(path):
        return lessonfile.decode(scenefile.read_bytes(path)), path.parent


def scene_or_lesson(
    source: str | Path,
    assignments: Sequence[str] = (),
    read_input: Callable[[], bytes] = bytes,
    naming_tables: Callable[[list[Path]], object] = len,
) -> Scene | Lesson:
    """`naming_tables` is told of the tables that a scene names, before they are read."""
    found, folder = _fields(str(source), read_input)
    if scenefile.is_lesson(found):
        if assignments:
            raise Refusal("--set changes a scene, and this is a lesson")
        with naming(Path(source)):
            return lessonfile.parse(found)
    scenefile.override(found, assignments)
    named = (part.get("file") for part in found.values() if isinstance(part, dict))
    naming_tables([(folder / name).absolute() for name in named if isinstance(name, str) and "\0" not in name])
    return scenefile.parse(found, folder)


def scene(source: str | Path, assignments: Sequence[str] = (), read_input: Callable[[], bytes] = bytes) -> Scene:
    found = scene_or_lesson(source, assignments, read_input)
    if not isinstance(found, Scene):
        raise Refusal(f"{source}: is a lesson, not a scene; open it in the window, or render it to a PDF")
    return found


@contextmanager
def naming(source: Path | str) -> Iterator[None]:
    """Say in a refusal which file it is about."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{source.name if isinstance(source, Path) else source}: {refusal}") from None

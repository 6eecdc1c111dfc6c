"""From what a user names (a lab, a scene file, a lesson or a table) to a scene or a lesson."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import labs, scenefile, storage
from .lessons import attachments, lessonfile, pdf
from .lessons.lesson import Lesson
from .scene import Refusal, Scene, quote

DOCUMENT_SUFFIXES = (".json", ".lesson", ".pdf")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd")

_TABLE_RULE = re.compile(rb"^(?=.*\|)(?=.*--)[-|: \t]+$", re.MULTILINE)
_SLIDE_MARKUP = re.compile(rb"^(?:##|:::|\. \. \.|---\s*$|[-*] [^|\n]*$|!\[|.*shatterlab\W*$)", re.MULTILINE)


def is_table(path: Path) -> bool:
    """Scenes and lessons are JSON objects, PDFs, or Markdown that is more than a table. Any other file is a table."""
    if path.suffix.lower() in DOCUMENT_SUFFIXES or not path.is_file():
        return False
    with naming(path), storage.opened(path) as file:
        start = file.read(65536).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    return _is_only_a_table(start) if is_markdown(path) else not start.startswith(b"{")


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def _is_only_a_table(markdown: bytes) -> bool:
    """It may have a title and a few words, but nothing that makes slides."""
    markdown = markdown.replace(b"\0", b"").replace(b"\r", b"\n")
    lines = [line for line in markdown.split(b"\n") if line.strip()]
    words = [line for line in lines if b"|" not in line and not line.startswith(b"```")]
    has_table = len(_TABLE_RULE.findall(markdown)) == 1 or (len(lines) > 1 and not words)
    titles = sum(line.startswith(b"# ") for line in words)
    return has_table and titles <= 1 and 2 * len(words) <= len(lines) and not _SLIDE_MARKUP.search(markdown)


def fields_of(source: str, read_input: Callable[[], bytes] = bytes) -> tuple[dict[str, Any], Path]:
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
        return lessonfile.decode(storage.read_bytes(path)), path.parent


def scene_or_lesson(
    source: str | Path,
    assignments: Sequence[str] = (),
    read_input: Callable[[], bytes] = bytes,
    note_inputs: Callable[[list[Path]], object] = len,
    warn: Callable[[str], object] = len,
) -> Scene | Lesson:
    """`note_inputs` is told of each table, picture or PDF that the source names, before it is read.

    `warn` is given one message that lists what was ignored in a Markdown file, if anything was.
    """
    path = Path(source)
    if path.suffix.lower() == ".pdf" or (is_markdown(path) and not is_table(path)):
        _refuse_assignments(assignments)
        with naming(path):
            return _markdown_lesson(path, note_inputs, warn) if is_markdown(path) else _pdf_lesson(path)
    found, folder = fields_of(str(source), read_input)
    if scenefile.is_lesson(found):
        _refuse_assignments(assignments)
        with naming(path):
            return _without_addresses(lessonfile.parse(found))
    scenefile.override(found, assignments)
    note_inputs(tables_named(found, folder))
    return scenefile.parse(found, folder)


def tables_named(fields: dict[str, Any], folder: Path) -> list[Path]:
    named = (part.get("file") for part in fields.values() if isinstance(part, dict))
    return [(folder / name).absolute() for name in named if isinstance(name, str) and "\0" not in name]


def _refuse_assignments(assignments: Sequence[str]) -> None:
    if assignments:
        raise Refusal("--set changes a scene, and this is a lesson")


def _without_addresses(lesson: Lesson) -> Lesson:
    for number, step in enumerate(lesson.steps, 1):
        for name in step.file_names:
            if name not in lesson.files and attachments.is_address(name):
                raise Refusal(f"step {number}: {quote(name)}: {attachments.NO_ADDRESS}")
    return lesson


def _markdown_lesson(path: Path, naming_files: Callable[[list[Path]], object], warn: Callable[[str], object]) -> Lesson:
    from .lessons import markdown_reader

    lesson, ignored = markdown_reader.load(path, naming_files)
    if ignored:
        warn(f"{path.name}: {ignored}")
    return lesson


def _pdf_lesson(path: Path) -> Lesson:
    """A step for each frame."""
    if (file := attachments.load(path)).kind != "pdf":
        raise Refusal("is not a PDF")
    name = path.name.encode(errors="replace").decode()
    steps = [{"pages": {"file": name, "numbers": numbers}} for numbers in pdf.frames(file.content)]
    return Lesson.parse({"lesson": Path(name).stem, "steps": steps, "files": {name: file}})


def save_lesson(lesson: Lesson, path: Path, read: Sequence[Path] = ()) -> storage.Origin:
    """As Markdown with its pictures beside it, or as one file, by the path's ending.

    `read` are the pictures and PDFs that were read for it.
    """
    storage.refuse_if_input(path, read)
    if is_markdown(path):
        from .lessons import markdown_files

        return markdown_files.write(lesson, path, read)
    return storage.write(path, scenefile.encode(lessonfile.dumps(lesson)))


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

"""Lessons from Markdown, with the pictures and PDFs that it names."""

import json
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from shatterlab.engine import storage
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import syntax

from . import attachments, front_matter
from .attachments import Attachment
from .lesson import MAX_FILE_BYTES, MAX_FILES, NOT_TEXT, Lesson, Line, Step
from .lessonfile import StoredTables
from .markdown_steps import Draft, PressSource, Splitter
from .toml_fields import Fields, LineRefusal

MAX_BYTES = 20_000_000
MAX_CHARACTERS = 1_000_000  # outside the tables
MAX_LINES = 30_000
_MOST_LISTED = 12


class Reading(NamedTuple):
    lesson: Lesson
    ignored: str  # one message, or "" if nothing was


def load(path: Path, naming_files: Callable[[list[Path]], object] = len) -> Reading:
    """`naming_files` is told of each picture or PDF before it is read, so also of one that is missing."""

    def attach(name: str) -> Attachment:
        file = path.parent / name.replace("\\", "/")
        naming_files([file.absolute()])
        return attachments.load(file)

    content = storage.read_bytes(path, MAX_BYTES)
    try:
        text = content.decode(json.detect_encoding(content))  # the encodings of a .lesson
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise LineRefusal(line, "is not Unicode text; save the file as UTF-8") from None
    return parse(text, attach, path.stem.encode(errors="replace").decode())


def parse(text: str, attach: Callable[[str], Attachment], name: str = "") -> Reading:
    """`attach` gives the picture or PDF of a name. The lesson is called `name` if the text gives it no title."""
    text = _normalised(text)
    if not text.strip():
        raise Refusal("is empty")
    if text.count("\n") > MAX_LINES:
        raise Refusal(f"has more than the limit of {MAX_LINES:,} lines")
    if len(re.sub(r"(?m)^(?:points|labels) = \[.*", "", text)) > MAX_CHARACTERS:
        raise Refusal(f"has more than the limit of {MAX_CHARACTERS:,} characters, not counting its tables")
    head, files, lines = front_matter.read(text), _Files(attach), text.split("\n")
    body = Splitter("\n" * head.lines + "\n".join(lines[head.lines :]), files.frames, marp="marp" in head.ignored)
    try:
        tables = StoredTables(body.tables.fields.get("tables", []))
    except Refusal as refusal:
        raise LineRefusal(body.tables.places["tables"], refusal) from None
    drafts = [Draft(head.title_step), *body.drafts] if head.title_step else body.drafts
    steps = []
    for draft in drafts:
        steps.append(step := _validated(draft, tables))
        files.add_those_of(step, draft, lines)
    if steps and steps[0].kind == "title":
        name = steps[0].title
    macros = "\n".join(filter(None, [head.fields.get("macros"), *body.macros]))
    lesson = Lesson.parse({"lesson": name, **head.fields, "macros": macros, "steps": steps, "files": files.read})
    return Reading(lesson, _ignored(head.ignored, body.ignored))


def edited_step(step: Step, text: str, kept: Collection[str] = NOT_TEXT) -> Step:
    """The step that `text` describes, with the `kept` fields of `step`. It undoes `markdown_writer.step_text`."""

    def no_frames(name: str, pages: str) -> list[tuple[int, ...]]:
        raise Refusal("a PDF's pages cannot be added in a step's text")

    body = Splitter(text := _normalised(text), no_frames)
    draft, *others = body.drafts or [Draft()]
    if others:
        raise LineRefusal(others[0].line, "this would start another step; for a heading within a step, write ###")
    if body.macros or body.tables.fields:
        raise Refusal("macros and tables belong to the whole lesson, not to a step's text")
    draft.fields = {name: getattr(step, name) for name in kept} | draft.fields
    edited = _validated(draft, StoredTables([]))
    for name in filter(attachments.is_address, edited.file_names):
        raise LineRefusal(_line_of(name, draft, text.split("\n")), f"{quote(name)}: {attachments.NO_ADDRESS}")
    return edited


def _normalised(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _validated(draft: Draft, tables: StoredTables) -> Step:
    """The step grows a press at a time only if it is refused, to find the line that is at fault."""
    try:
        return Step.parse(tables.into(draft.fields))
    except Refusal as refusal:
        whole = refusal
    part: PressSource = draft
    try:
        fields: Fields = draft.fields | {"lines": []} if draft.presses else draft.fields
        step = Step.parse(tables.into(fields))
        for part in draft.presses:
            if misplaced := sorted(part.fields.keys() & Step.model_fields.keys() - Line.model_fields.keys()):
                raise Refusal(f"{misplaced[0]}: belongs to the step, so put it before the first press")
            step = step.edit(lines=(*step.lines, Line.parse(part.fields)))
    except Refusal as refusal:
        whole = refusal
    named = (part.places[word] for word in re.findall(r"[\w-]+", str(whole)) if word in part.places)
    raise LineRefusal(next(named, min(part.places.values(), default=draft.line)), whole)


class _Files:
    """Reads each picture or PDF once."""

    def __init__(self, attach: Callable[[str], Attachment]) -> None:
        self.read: dict[str, Attachment] = {}
        self._attach = attach

    def _get(self, name: str) -> Attachment:
        if name in self.read:
            return self.read[name]
        try:
            if attachments.is_address(name):
                raise Refusal(attachments.NO_ADDRESS)
            self.read[name] = self._attach(name)
        except Refusal as refusal:
            raise Refusal(f"{quote(name)}: {refusal}") from None
        if len(self.read) > MAX_FILES or sum(len(file.content) for file in self.read.values()) > MAX_FILE_BYTES:
            raise Refusal(f"the lesson has more than the limit of {MAX_FILES} files or {MAX_FILE_BYTES // 10**6} MB")
        return self.read[name]

    def _pdf(self, name: str, last_page: int = 1) -> Attachment:
        if (file := self._get(name)).kind != "pdf":
            raise Refusal(f"{quote(name)}: is not a PDF")
        if last_page > file.page_count:
            raise Refusal(f"{quote(name)}: has no page {last_page}; its last is {file.page_count}")
        return file

    def frames(self, name: str, pages: str) -> list[tuple[int, ...]]:
        file, numbers = self._pdf(name), list[int]()
        for part in (pages or "1-").split(","):
            match = re.fullmatch(r" *([1-9]\d{0,8})(?:([-–]+)([1-9]\d{0,8})?)? *", part)
            if not match or (match[3] and int(match[3]) < int(match[1])):
                raise Refusal(f"pages: should look like 3, 2-5 or 1,4-, not {quote(pages)}")
            first, last = int(match[1]), int(match[3] or (file.page_count if match[2] else match[1]))
            self._pdf(name, max(first, last))
            numbers += range(first, last + 1)
        return file.frames(numbers)

    def add_those_of(self, step: Step, draft: Draft, lines: list[str]) -> None:
        for place, name in enumerate(step.file_names):
            try:
                if step.pages and place == 0:
                    self._pdf(name, max(step.pages.numbers))
                elif self._get(name).kind == "pdf":
                    raise Refusal(f"{quote(name)}: a PDF needs a line of its own, outside any list or box")
            except Refusal as refusal:
                raise LineRefusal(_line_of(name, draft, lines), refusal) from None


def _line_of(name: str, draft: Draft, lines: list[str]) -> int:
    for number, line in enumerate(lines[draft.line - 1 :], draft.line):
        if name in map(syntax.picture_name, syntax.PICTURE.finditer(line)):
            return number
    return draft.places.get("pages", draft.line)


def _ignored(settings: list[str], others: dict[str, int]) -> str:
    listed = [f"{what} (line {line})" for what, line in others.items()]
    if settings:
        listed.insert(0, f"{', '.join(name[:40] for name in settings[: 2 * _MOST_LISTED])} in the front matter")
    if len(listed) > _MOST_LISTED:
        listed[_MOST_LISTED:] = [f"and {len(listed) - _MOST_LISTED} more"]
    return f"Ignored: {'; '.join(listed)}." if listed else ""

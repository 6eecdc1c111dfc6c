"""Lessons as JSON. A table is stored once, in `tables`, and each scene that uses it has {"table": its place}."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shatterlab.engine import scenefile, storage
from shatterlab.engine.scene import Model, Refusal, Scene, quote

from .lesson import Lesson, Step
from .migrations import migrate

TABLE_FIELDS = ("data", "test")
_SAVED_IN_FORMAT_1 = re.compile(rb'\{"format": ?1, ?"lesson"')


def load(path: Path) -> Lesson:
    return parse(decode(storage.read_bytes(path)))


def decode(content: bytes, limited: bool = True) -> dict[str, Any]:
    """As `scenefile.decode`, for a file that may be a lesson."""
    return scenefile.decode(_without_repeats(content) if _SAVED_IN_FORMAT_1.match(content) else content, limited)


def parse(fields: dict[str, Any]) -> Lesson:
    fields = dict(migrate(fields))
    tables, steps = StoredTables(fields.pop("tables", [])), fields.get("steps")
    if isinstance(steps, list):
        fields["steps"] = [tables.into(step) if isinstance(step, dict) else step for step in steps]
    return Lesson.parse(fields)


def dumps(lesson: Lesson, files_apart: bool = False) -> str:
    """A lesson with every scene spelled out, one step to a line. With `files_apart`, it has only its files' digests."""
    tables: dict[Model, int] = {}

    def referring(scene: Scene) -> dict[str, Any]:
        held = {name: table for name in TABLE_FIELDS if hasattr(table := getattr(scene, name, None), "points")}
        places = {name: {"table": tables.setdefault(table, len(tables))} for name, table in held.items() if table}
        return scene.model_dump(mode="json", exclude=set(held)) | places

    def spelled(step: Step) -> dict[str, Any]:
        scenes = {"scene": step.scene, "beside": step.beside}
        fields = step.model_dump(mode="json", exclude=set(scenes))
        return fields | {name: scene and referring(scene) for name, scene in scenes.items()}

    def listed(items: Iterator[object]) -> str:
        return "[" + ",".join(f"\n  {scenefile.as_json(item)}" for item in items) + "\n]"

    head = scenefile.as_json(lesson.model_dump(exclude={"steps", "files"})).removesuffix("}")
    steps = listed(map(spelled, lesson.steps))
    stored = listed(table.model_dump(mode="json") for table in tables)
    if files_apart:
        files = scenefile.as_json({name: file.digest for name, file in lesson.files.items()})
    else:
        files = scenefile.as_json(lesson.without_unused_files().model_dump(include={"files"})["files"])
    return f'{head},"steps":{steps},"tables":{stored},"files":{files}}}\n'


class StoredTables:
    """Reads each table once, so that the steps which use it share it in memory too."""

    def __init__(self, stored: object) -> None:
        if not isinstance(stored, list) or not all(isinstance(table, dict) for table in stored):
            raise Refusal("tables: should be a list of tables")
        self._stored: list[dict[str, Any]] = stored
        self._read: dict[str, Model] = {}

    def into(self, step: dict[str, Any]) -> dict[str, Any]:
        scenes = {name: step[name] for name in ("scene", "beside") if isinstance(step.get(name), dict)}
        return step | {name: {key: self._find(key, part) for key, part in scenes[name].items()} for name in scenes}

    def _find(self, name: str, reference: object) -> object:
        if name not in TABLE_FIELDS or not isinstance(reference, dict) or "table" not in reference:
            return reference
        from shatterlab.engine.data.source import PointsData

        place, rest = reference["table"], {key: value for key, value in reference.items() if key != "table"}
        if type(place) is not int or not 0 <= place < len(self._stored):
            raise Refusal(f"{name}.table: the lesson holds no table {quote(place)}")
        if (key := repr(reference)) not in self._read:
            try:
                self._read[key] = PointsData.parse(self._stored[place] | rest)
            except Refusal as refusal:
                raise Refusal(f"tables, item {place + 1}: {refusal}") from None
        return self._read[key]


def _without_repeats(content: bytes) -> bytes:
    """Format 1 wrote a table again in each step, even past the limits of reading. So fold them before parsing.

    The patterns hold bare quotation marks, so they never match inside a text.
    """
    tables: dict[bytes, int] = {}

    def refer(match: re.Match[bytes]) -> bytes:
        return b'{"table":%d' % tables.setdefault(match[1], len(tables))

    folded = re.sub(rb'\{("points":\[[^"]*+"labels":\[[^]"]*+\])', refer, content)
    if not tables or b'"tables":' in folded:
        return content
    return b'{"tables":[%s],%s' % (b",".join(b"{%s}" % table for table in tables), folded[1:])

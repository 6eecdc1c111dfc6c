"""Lessons: steps of short text, each with a scene. A lesson is data; it runs nothing and loads nothing."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import SerializeAsAny, field_validator

from shatterlab.engine import scenefile
from shatterlab.engine.scene import Model, Refusal, Scene, setting

MAX_STEPS = 200
MAX_TITLE = 200
MAX_TEXT = 2000
MAX_POSITION = 10**9


class Prediction(Model):
    question: str = setting(..., "Question", "Asked while the answer is hidden.", max_length=MAX_TEXT)
    answer: str = setting(..., "Answer", "Shown once the room has guessed.", max_length=MAX_TEXT)


class Step(Model):
    title: str = setting("", "Title", "The step's heading.", max_length=MAX_TITLE)
    text: str = setting("", "Note", "What to look at, and why.", max_length=MAX_TEXT)
    prediction: Prediction | None = None
    scene: SerializeAsAny[Scene]
    position: int | None = setting(None, "Position", "Where the player stands.", ge=0, le=MAX_POSITION)
    until: int | None = setting(None, "Until", "Page Down steps the player this far.", ge=0, le=MAX_POSITION)
    play: bool = setting(False, "Play", "The player starts by itself.")
    controls: tuple[str, ...] | None = setting(None, "Controls", "The few that matter.", max_length=100)
    enlarge: str | None = setting(None, "Enlarge", "A chart that fills the stage.", max_length=MAX_TITLE)

    @property
    def start(self) -> int | None:
        """Where the player stands at first. None leaves that to the lab."""
        return 0 if self.position is None and (self.play or self.until) else self.position

    @field_validator("scene", mode="before")
    @classmethod
    def _read_scene(cls, value: object) -> Scene:
        if isinstance(value, Scene):
            return value
        if not isinstance(value, dict):
            raise Refusal("should be a scene")
        return scenefile.parse(value, folder=None)


class Lesson(Model):
    format: Literal[1] = 1
    lesson: str = setting(..., "Title", "The lesson's name.", max_length=MAX_TITLE)
    about: str = setting("", "About", "One sentence for the list of lessons.", max_length=MAX_TEXT)
    steps: tuple[Step, ...] = setting((), "Steps", "In the order of teaching.", max_length=MAX_STEPS)

    def spliced(self, start: int, stop: int, *steps: Step) -> Self:
        """This lesson with `steps` in place of those from `start` up to `stop`."""
        return self.edit(steps=(*self.steps[:start], *steps, *self.steps[stop:]))


def is_lesson(fields: dict[str, Any]) -> bool:
    return "lab" not in fields and ("lesson" in fields or "steps" in fields)


def load(path: Path) -> Lesson:
    return Lesson.parse(scenefile.decode(scenefile.read_bytes(path)))


def dumps(lesson: Lesson) -> str:
    """A lesson with every scene spelled out, one step to a line."""
    head = json.dumps(lesson.model_dump(exclude={"steps"}), ensure_ascii=False).removesuffix("}")
    steps = ",\n".join(f"  {step.model_dump_json()}" for step in lesson.steps)
    return f'{head}, "steps": [\n{steps}\n]}}\n'

"""Controls, described as data. Most come straight from a scene's fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from annotated_types import Ge, Le

from shatterlab.engine.scene import Model


@dataclass(frozen=True)
class Control:
    name: str  # stays the same as the scene changes; a lesson step lists these to choose its controls
    label: str
    help: str
    enabled: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class Button(Control):
    press: Callable[[], object]
    down: bool | None = None  # for a button that stays in while a mode is on


@dataclass(frozen=True)
class Switch(Control):
    value: bool
    change: Callable[[bool], object]


@dataclass(frozen=True)
class Choice(Control):
    value: Any
    options: Mapping[Any, str]
    change: Callable[[Any], object]
    placeholder: str = ""  # shown while the value is none of the options


@dataclass(frozen=True)
class TextBox(Control):
    """A line of text. `change` may raise a Refusal, which the lab shows."""

    value: str
    change: Callable[[str], object]
    placeholder: str = ""


@dataclass(frozen=True)
class Number(Control):
    value: float
    change: Callable[[Any], object]  # gets an int where `step` is whole
    slider: tuple[float, float] | None = None
    step: float = 1
    log: bool = False
    percent: bool = False


@dataclass(frozen=True)
class Remark(Control):
    """A quiet sentence among the controls: the label."""


def for_field(scene: Model, path: str, edit: Callable[..., object]) -> Control:
    """The control that a field declares, such as "m" or "data.noise"."""
    *parents, name = path.split(".")
    for parent in parents:
        scene = getattr(scene, parent)
    declared, hints, value = type(scene).model_fields[name], scene.hints(name), getattr(scene, name)
    label, help = declared.title or name, declared.description or ""

    def change(new: object) -> object:
        return edit(**{path: new})

    if "options" in hints:
        return Choice(path, label, help, value, hints["options"], change)
    if "slider" not in hints:
        return Switch(path, label, help, value, change)
    low = next(limit.ge for limit in declared.metadata if isinstance(limit, Ge))
    high = next(limit.le for limit in declared.metadata if isinstance(limit, Le))
    help = f"{help}\nAny value from {low:,} to {high:,} can be typed."
    return Number(path, label, help, value, change, hints["slider"], hints["step"], hints["log"], hints["percent"])

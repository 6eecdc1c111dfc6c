"""Controls, described as data. Most come straight from a scene's fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from annotated_types import Ge, Le

from shatterlab.engine.scene import Model

Edit = Callable[..., object]  # changes a scene, given new values by the names of its fields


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


def described(scene: Model, name: str) -> tuple[str, str, str]:
    """The name, label and help that a field declares."""
    declared = type(scene).model_fields[name]
    return name, declared.title or name, declared.description or ""


def for_field(scene: Model, path: str, edit: Edit, **instead: Any) -> Control:
    """The control that a field declares, such as "m" or "data.noise". A lab may set its attributes `instead`."""
    *parents, name = path.split(".")
    for parent in parents:
        scene = getattr(scene, parent)
    (_, label, help), hints, value = described(scene, name), scene.hints(name), getattr(scene, name)

    def change(new: object) -> object:
        return edit(**{path: new})

    if "options" in hints:
        return replace(Choice(path, label, help, value, hints["options"], change), **instead)
    if "slider" not in hints:
        return replace(Switch(path, label, help, value, change), **instead)
    limits = type(scene).model_fields[name].metadata
    low = next(limit.ge for limit in limits if isinstance(limit, Ge))
    high = next(limit.le for limit in limits if isinstance(limit, Le))
    help = f"{help}\nAny value from {low:,} to {high:,} can be typed."
    number = Number(path, label, help, value, change, hints["slider"], hints["step"], hints["log"], hints["percent"])
    return replace(number, **instead)

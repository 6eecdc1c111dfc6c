"""Scenes: frozen, validated settings. A field declares its range, label and help once.

A field with `view=True` only changes what is shown of a result, so a lab may keep its work across a change of it.
"""

import difflib
import json
import reprlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import CoreSchema, ErrorDetails

FORMAT = 1


Changes = dict[str, Any]  # new values for some of a scene's fields


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and is shown to the user as it is."""


def number(
    default: float | None,
    label: str,
    help: str,
    low: float,
    high: float,
    *,
    slider: tuple[float, float] | None = None,
    step: float = 1,
    log: bool = False,
    percent: bool = False,
    view: bool = False,
) -> Any:
    """A number from `low` to `high`. Its slider covers `slider`; any legal value can be typed."""
    hints: dict[str, Any] = {"slider": slider or (low, high), "step": step, "log": log, "percent": percent}
    hints["view"] = view
    return Field(default, title=label, description=help, ge=low, le=high, json_schema_extra=hints)


def choice(default: object, label: str, help: str, options: Mapping[Any, str], *, view: bool = False) -> Any:
    """One of the keys of `options`, each shown under its title."""
    hints: dict[str, Any] = {"options": dict(options), "view": view}
    return Field(default, title=label, description=help, json_schema_extra=hints)


def setting(default: object, label: str, help: str, *, view: bool = False, **limits: Any) -> Any:
    """A switch, or a field that is edited on the stage. `limits` are pydantic's, such as max_length."""
    return Field(default, title=label, description=help, json_schema_extra={"view": view}, **limits)


class Model(BaseModel):
    """A scene, or a nested part of one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, fields: object) -> Self:
        """Validate JSON-like data, or raise a Refusal that names the field."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise Refusal(_explain(error.errors()[0], cls)) from None

    def edit(self, /, **changes: object) -> Self:
        """A validated copy with some fields changed. A dotted name reaches into a nested part."""
        fields = dict(self)
        nested: dict[str, dict[str, object]] = {}
        for path, value in changes.items():
            name, _, rest = path.partition(".")
            if rest:
                nested.setdefault(name, {})[rest] = value
            else:
                fields[name] = value
        for name, inner in nested.items():
            if not isinstance(fields.get(name), Model):
                raise Refusal(f"{name} has no fields")
            fields[name] = fields[name].edit(**inner)
        return self.parse(fields)

    def differences(self, other: "Model") -> set[str]:
        """The names of the fields in which `other` differs."""
        theirs = dict(other)
        return {name for name, value in self if value is not theirs[name] and value != theirs[name]}

    def changes(self, other: "Model") -> set[str]:
        """The `differences` that do more than change the view."""
        return {name for name in self.differences(other) if not self.hints(name).get("view")}

    def complete(self) -> None:
        """Fill in, with `imply`, the defaults that depend on other fields, and refuse what does not fit together."""

    def given(self, name: str) -> bool:
        return name in self.model_fields_set

    def imply(self, name: str, value: object) -> None:
        """The default of a field, unless it was given. The value is not validated."""
        if not self.given(name):
            vars(self)[name] = value  # frozen, but still being made

    def model_post_init(self, context: Any, /) -> None:
        # Not a model validator, which would run again whenever this is a part of an edited scene.
        self.complete()

    @classmethod
    def hints(cls, name: str) -> dict[str, Any]:
        """What a field's declaration recorded about its control."""
        extra = cls.model_fields[name].json_schema_extra
        return extra if isinstance(extra, dict) else {}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema = handler(source)
        _stop_at_first_fault(schema)
        return schema

    @field_validator("*", mode="before")
    @classmethod
    def _check_declared_kind(cls, value: object, info: ValidationInfo) -> object:
        hints = cls.hints(info.field_name or "")
        if "slider" in hints and isinstance(value, bool):
            raise Refusal(f"should be a number, not {quote(value)}")
        if "options" in hints and value not in list(hints["options"]):
            names = ("null" if option is None else str(option) for option in hints["options"])
            raise Refusal(f"should be one of {', '.join(names)}, not {quote(value)}")
        return value


class Scene(Model):
    """Everything that decides what a lab shows. Each lab's subclass narrows `lab` to its own name."""

    format: Literal[1] = 1
    lab: str
    seed: int = number(1, "Seed", "The same seed draws the same random numbers again.", 0, 2**63 - 1)

    def with_dependent_changes(self, changes: dict[str, Any]) -> dict[str, Any]:
        """`changes` as a control asks for them, and whatever else must follow or give way."""
        return changes

    def with_tables(self, folder: Path | None) -> Self:
        """This scene with each file that it names replaced by the file's values.

        Paths are relative to `folder`. With None, a scene that names a file is refused.
        """
        return self


def _stop_at_first_fault(schema: object) -> None:
    """Pydantic would describe each of a million bad items, which takes minutes and gigabytes."""
    if isinstance(schema, dict):
        if schema.get("type") == "tuple" and "items_schema" in schema:
            schema["fail_fast"] = True
        schema = [part for key, part in schema.items() if key not in ("default", "metadata")]
    for part in schema if isinstance(schema, list) else ():
        _stop_at_first_fault(part)


def quote(value: object) -> str:
    """A user's value, cut short enough for a message."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)  # as the file spells it
    if isinstance(value, list | tuple | dict):
        text = reprlib.repr(value)
    else:
        text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else text[:57] + "…"


def _path(location: Sequence[int | str]) -> str:
    """Such as "data.noise" or "steps, item 2, text"."""
    path, joint = "", ""
    for part in location:
        if isinstance(part, int):
            path, joint = f"{path}, item {part + 1}", ", "
        elif not part.startswith("<"):  # union tags are written "<name>", and are no part of the path
            path, joint = f"{path}{joint}{part}", "."
    return path


def _models_in(annotation: Any) -> list[type[Model]]:
    if isinstance(annotation, type) and issubclass(annotation, Model):
        return [annotation]
    return [model for part in get_args(annotation) for model in _models_in(part)]


def _nearest_field(model: type[Model], location: Sequence[int | str]) -> str | None:
    """The field that an unknown one may be a misspelling of."""
    *parents, name = map(str, location)
    models = [model]
    for parent in parents:  # an item's number or a union's tag names no field, and is passed over
        if fields := [each.model_fields[parent] for each in models if parent in each.model_fields]:
            models = [inner for field in fields for inner in _models_in(field.annotation)]
    names = {field.alias or key for each in models for key, field in each.model_fields.items()}
    if name in names:  # it belongs to another kind of data
        return None
    return next(iter(difflib.get_close_matches(name.lower(), names, 1, 0.65)), None)


def _explain(error: ErrorDetails, model: type[Model]) -> str:
    path = _path(error["loc"])
    if error["type"] == "extra_forbidden":
        alike = _nearest_field(model, error["loc"])
        return f"unknown field {quote(path)}" + (f"; did you mean {quote(alike)}?" if alike else "")
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        cause = "is missing"
    elif error["type"] == "too_long":
        cause = f"has too many items: the limit is {error['ctx']['max_length']:,}"
    elif error["type"] == "too_short":
        cause = f"has too few items: it needs {error['ctx']['min_length']:,}"
    else:
        wanted = error["msg"].removeprefix("Input ").partition(", unable")[0].partition(" or instance of")[0]
        wanted = wanted.replace("valid tuple", "list").replace("a valid dictionary", "an object")
        cause = f"{wanted}, not {quote(error['input'])}"
    return f"{path}: {cause}" if path else cause

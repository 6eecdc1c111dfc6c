"""Fields that are lists in a file, and read-only arrays in memory."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.scene import Refusal

from . import MAX_ROWS, MAX_VALUES

_AT_ONCE = 20_000  # values; converting millions in one call would hold up the window's thread


def _floats(rows: Any, depth: int) -> Floats | None:
    """None unless `rows` are lists of finite numbers, `depth` deep and of one length."""
    if not isinstance(rows, list | tuple | np.ndarray):
        return None
    if len(rows) > MAX_ROWS:
        raise Refusal(f"has too many items: the limit is {MAX_ROWS:,}")
    if not len(rows):
        return np.empty((0,) * depth)
    width = len(rows[0]) if isinstance(rows[0], list | tuple | np.ndarray) else 1
    if len(rows) * width > MAX_VALUES:
        raise Refusal(f"has {len(rows) * width:,} values, more than the limit of {MAX_VALUES:,}")
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(rows, np.ndarray):
            is_fixed = rows.flags.owndata and not rows.flags.writeable  # so it can be shared
            values = np.array(rows, float, order="C", copy=None if is_fixed else True)
        else:
            some = 1 + _AT_ONCE // max(1, width)
            values = np.concatenate([np.array(rows[at : at + some], float) for at in range(0, len(rows), some)])
        if values.ndim == depth and np.isfinite(values).all():
            return values
    return None


def _points(rows: Any, validate: Callable[[Any], Any]) -> Floats:
    if (values := _floats(rows, 2)) is None:
        rows = validate(rows)  # names the item that is no number
        for number, point in enumerate(rows, 1):
            if len(point) != len(rows[0]):
                raise Refusal(f"point {number:,} has {len(point):,} features, not {len(rows[0]):,}")
        return _points(rows, validate)
    values.flags.writeable = False
    return values


def _labels(items: Any, validate: Callable[[Any], Any]) -> Ints:
    if (values := _floats(items, 1)) is None or not np.isin(values, (-1, 0, 1)).all():
        values = np.array([min(max(label, -2), 2) for label in validate(items)])  # the model refuses the rest
    labels = values.astype(np.int64)
    labels.flags.writeable = False
    return labels


def _dump(values: NDArray[Any], info: core_schema.SerializationInfo) -> object:
    if values.ndim == 1:
        return values.tolist()
    rows = (row.tolist() for row in values)  # other threads get their turn between two rows
    return rows if info.mode_is_json() else list(rows)


def _schema(convert: Any, as_lists: Any, _: object, handler: Callable[[Any], Any]) -> core_schema.CoreSchema:
    dump = core_schema.plain_serializer_function_ser_schema(_dump, info_arg=True)
    return core_schema.no_info_wrap_validator_function(convert, handler(as_lists), serialization=dump)


PointRows = Annotated[Floats, GetPydanticSchema(partial(_schema, _points, tuple[tuple[float, ...], ...]))]
LabelList = Annotated[Ints, GetPydanticSchema(partial(_schema, _labels, tuple[int, ...]))]

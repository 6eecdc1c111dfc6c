"""Coordinates as a scene holds them. Each means the decimal as written: 0.1 is one tenth."""

import re
from decimal import Context, Decimal
from fractions import Fraction
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from shatterlab.engine.families.geometry import Exact, Point
from shatterlab.engine.scene import Refusal, quote

LARGEST = 10**18
DECIMAL_PLACES = 50

Written = int | float | Decimal
_WIDE = Context(prec=100)
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,6})?"


def _checked(value: object) -> Written:
    """An int or a float where that keeps every digit, and otherwise a Decimal."""
    if isinstance(value, Fraction):
        number = _WIDE.divide(Decimal(value.numerator), Decimal(value.denominator))
    elif isinstance(value, int | Decimal) and not isinstance(value, bool):
        number = Decimal(value)
    elif isinstance(value, float) or (isinstance(value, str) and len(value) < 200 and re.fullmatch(_NUMBER, value)):
        number = Decimal(str(value))
    else:
        raise Refusal(f"should be a number, not {quote(value)}")
    if not number.is_finite() or number.copy_abs() > LARGEST:
        raise Refusal(f"should be between −10¹⁸ and 10¹⁸, not {quote(number)}")
    if number != _WIDE.quantize(number, Decimal(f"1e-{DECIMAL_PLACES}")):
        raise Refusal(f"has more than the limit of {DECIMAL_PLACES} decimal places: {quote(number)}")
    if number == int(number):
        return int(number)
    return float(number) if Decimal(repr(float(number))) == number else _WIDE.normalize(number)


def _saved(value: Written) -> int | float | str:
    """Most JSON readers would round a long decimal, so it is saved in quotes."""
    return str(value) if isinstance(value, Decimal) else value


Coordinate = Annotated[Written, PlainValidator(_checked), PlainSerializer(_saved, when_used="json")]


def exact(value: Written) -> Exact:
    return value if isinstance(value, int) else Fraction(str(value))


def exact_points(points: tuple[tuple[Written, ...], ...]) -> tuple[Point, ...]:
    return tuple(tuple(map(exact, point)) for point in points)


def written_points(points: tuple[Point, ...]) -> tuple[tuple[Written, ...], ...]:
    return tuple(tuple(map(_checked, point)) for point in points)


def write_points(points: tuple[tuple[Written, ...], ...]) -> str:
    return "; ".join(", ".join(map(str, point)) for point in points)


def read_points(text: str) -> list[list[str]]:
    """Points as typed: "0, 0; 1, 0.5". The scene checks the numbers."""
    return [point.replace(",", " ").split() for point in text.replace("−", "-").split(";") if point.strip()]

"""A formula as plain shapes, read from MathJax's SVG. Qt's own reader would skip the parts of a stretched brace.

Lengths are thousandths of an em, from the start of the baseline, with y downwards.
"""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

EM = 1000
_TABLE_LINE = 50  # MathJax leaves the width of these to a style sheet
_NUMBER = re.compile(r"-?[\d.]+(?:e[+-]?\d+)?")

Matrix = tuple[float, float, float, float, float, float]  # in SVG's order, which is also Qt's
Element = tuple[str, dict[str, str], Any]  # its tag, its attributes, and its children or its text
Point = tuple[float, float]
Area = tuple[float, float, float, float]  # left, top, width, height


class Shape(NamedTuple):
    path: str  # SVG path data
    matrix: Matrix
    color: str  # empty for that of the text around it
    clip: Area | None = None  # before the matrix is applied
    stroke: float = 0  # the width of its line, or 0 if it is filled
    dashed: bool = False
    is_glyph: bool = False


class Letters(NamedTuple):
    """Text that the TeX fonts lack."""

    text: str
    matrix: Matrix
    color: str
    bold: bool


class Outlines(NamedTuple):
    box: Area
    shapes: tuple[Shape, ...]
    letters: tuple[Letters, ...]


def read(svg: Element) -> Outlines:
    """Raises ValueError for anything but shapes and letters, such as a picture."""
    _, attributes, children = svg
    left, top, width, height = _numbers(attributes.get("viewBox", ""))
    marks = [mark for child in children for mark in _marks(child, (1, 0, 0, 1, 0, 0), "", None)]
    shapes = tuple(mark for mark in marks if isinstance(mark, Shape))
    return Outlines((left, top, width, height), shapes, tuple(mark for mark in marks if isinstance(mark, Letters)))


def segments(path: str) -> Iterator[tuple[str, list[Point]]]:
    """Path data as the absolute commands M, L, Q, C and Z, each with its points."""
    x = y = 0.0
    control: Point | None = None  # of the quadratic curve just drawn
    for command, arguments in re.findall(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)", path):
        values = _numbers(arguments)
        points = list(zip(values[::2], values[1::2], strict=False))
        if command == "H":
            command, points = "L", [(values[0], y)]
        elif command == "V":
            command, points = "L", [(x, values[0])]
        elif command == "l":
            command, points = "L", [(x + values[0], y + values[1])]
        elif command == "T":
            command, points = "Q", [(2 * x - control[0], 2 * y - control[1]) if control else (x, y), *points]
        elif command not in "MLQCZ":
            raise ValueError(f"The path command {command} is not known.")
        control = points[0] if command == "Q" else None
        if points:
            x, y = points[-1]
        yield command, points


def _marks(element: Element, matrix: Matrix, color: str, clip: Area | None) -> Iterator[Shape | Letters]:
    tag, attributes, children = element

    def length(name: str) -> float:
        return float(attributes.get(name, 0))

    fill = attributes.get("fill", "none")
    if fill not in ("none", "currentColor") and not (tag == "rect" and fill == "black"):  # \rule is always "black"
        color = fill
    steps = list(_transforms(attributes.get("transform", "")))
    for step in steps:
        matrix = _product(matrix, step)
    dashed = "mjx-dashed" in attributes.get("class", "")
    if tag == "svg":  # a window on one glyph, which is stretched beyond it
        left, top, width, height = _numbers(attributes.get("viewBox", ""))
        moved = _product(matrix, (1, 0, 0, 1, length("x") - left, length("y") - top))
        for child in children:
            yield from _marks(child, moved, color, (left, top, width, height))
    elif tag == "g":
        for child in children:
            if "font-weight: bold" in attributes.get("style", ""):
                child[1]["font-weight"] = "bold"
            yield from _marks(child, matrix, color, clip)
    elif tag == "path":
        for across, _, _, down, _, _ in steps if clip else ():
            clip = clip and (clip[0] / across, clip[1] / down, clip[2] / across, clip[3] / down)
        yield Shape(attributes.get("d", ""), matrix, color, clip, is_glyph="data-c" in attributes and not clip)
    elif tag == "rect":
        if not (length("width") and length("height")):  # a strut
            return
        x, y = length("x"), length("y")
        path = f"M{x} {y}H{x + length('width')}V{y + length('height')}H{x}Z"
        is_frame = attributes.get("fill") == "none" or "data-frame" in attributes
        yield Shape(path, matrix, color, stroke=_TABLE_LINE if is_frame else 0, dashed=dashed)
    elif tag == "line":
        path = f"M{length('x1')} {length('y1')}L{length('x2')} {length('y2')}"
        yield Shape(path, matrix, color, stroke=_TABLE_LINE, dashed=dashed)
    elif tag == "text":
        yield Letters(children[0][2], matrix, color, attributes.get("font-weight") == "bold")
    else:
        raise ValueError(f"The element {tag} is not drawn.")


def _transforms(attribute: str) -> Iterator[Matrix]:
    for name, arguments in re.findall(r"(\w+)\(([^)]*)\)", attribute):
        match name, _numbers(arguments):
            case "translate", [x, *rest]:
                yield 1, 0, 0, 1, x, rest[0] if rest else 0
            case "scale", [x, *rest]:
                yield x, 0, 0, rest[0] if rest else x, 0, 0
            case "rotate", [degrees, x, y]:
                cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                yield cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos
            case _:
                raise ValueError(f"The transform {name} is not known.")


def _product(outer: Matrix, inner: Matrix) -> Matrix:
    (a, b, c, d, x, y), (e, f, g, h, u, v) = outer, inner
    return a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h, a * u + c * v + x, b * u + d * v + y


def _numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]

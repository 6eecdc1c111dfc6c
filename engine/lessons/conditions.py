"""The condition in a `while`. Python's parser finds its shape, and this file computes it. Nothing in it is ever run."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import arithmetic, prose

ALWAYS, UNCHANGED = "always", "unchanged"
MOST_CHARACTERS = 400

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?P<percent>%)?
      | (?P<name>[A-Za-z_]\w*(?:\.-?\w+)*(?::count)?)
      | (?P<text>"[^"]*"|'[^']*')
      | (?P<sign>[<>=!]=|\*\*|[-+*/^(),<>=≤≥≠−])
    )""",
    re.VERBOSE | re.ASCII,
)
_PYTHON_SIGNS = {"^": "**", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-"}
_CONSTANTS = {"true": True, "false": False, "null": None, ALWAYS: True}
_FUNCTIONS: dict[str, Callable[..., Any]] = {**arithmetic.FUNCTIONS, "abs": abs, "min": min, "max": max}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_ROUNDING = 1e-9  # numbers that differ by a smaller share are equal


def checked(condition: str) -> str:
    """The condition, or a Refusal if it is malformed."""
    _parse(condition)
    return condition


def names(condition: str) -> list[str]:
    """Of the values that it needs."""
    _, operands = _as_python(condition.strip())
    named = (operand.id for operand in operands.values() if isinstance(operand, ast.Name))
    return [name.removesuffix(":count") for name in named if name != UNCHANGED]


def holds(condition: str, known: Mapping[str, Any], unchanged: bool) -> bool | None:
    """None if that cannot be known.

    >>> [holds(each, {"n": 3, "d": None}, True) for each in ("2 < n <= 2^2", "d < n", "d < n and not unchanged")]
    [True, None, False]
    """
    return _truth(_value(_parse(condition), {**known, UNCHANGED: unchanged}))


@lru_cache(maxsize=1000)
def _parse(condition: str) -> ast.expr:
    if len(condition) > MOST_CHARACTERS:
        raise Refusal(f"a condition has at most {MOST_CHARACTERS} characters")
    try:
        source, operands = _as_python(condition.strip())
        tree = _with_operands(ast.parse(source, mode="eval").body, operands)
        if not _is_condition(tree):
            raise ValueError("a number or a text")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        examples = f'"count < total", "{UNCHANGED}" or "{ALWAYS}"'
        raise Refusal(f"{quote(condition)} is not a condition; write one such as {examples}") from None
    return tree


def _as_python(condition: str) -> tuple[str, dict[str, ast.expr]]:
    """The condition with a plain name in place of each operand, and what these names stand for."""
    operands: dict[str, ast.expr] = {}
    pieces, at = [], 0
    while at < len(condition):
        if not (token := _TOKEN.match(condition, at)):
            raise ValueError("an unknown character")
        at, name = token.end(), token["name"]
        if token["sign"]:
            pieces.append(_PYTHON_SIGNS.get(token["sign"], token["sign"]))
        elif name in ("and", "or", "not") or (name in _FUNCTIONS and condition[at:].lstrip().startswith("(")):
            pieces.append(name)
        else:
            pieces.append(f"operand{len(operands)}")
            operands[pieces[-1]] = _operand(token)
    return " ".join(pieces), operands


def _operand(token: re.Match[str]) -> ast.expr:
    if token["text"]:
        return ast.Constant(token["text"][1:-1])
    if token["percent"]:
        return ast.Constant(float(token["number"]) / 100)
    if digits := token["number"]:
        return ast.Constant(int(digits) if digits.isdecimal() else float(digits))
    name = token["name"]
    return ast.Constant(_CONSTANTS[name.lower()]) if name.lower() in _CONSTANTS else ast.Name(name)


def _with_operands(node: ast.expr, operands: Mapping[str, ast.expr]) -> ast.expr:
    """Only the forms named here can be in a condition."""

    def each(nodes: list[ast.expr]) -> list[ast.expr]:
        return [_with_operands(inner, operands) for inner in nodes]

    match node:
        case ast.Name(name) if name in operands:
            return operands[name]
        case ast.BoolOp(sign, parts):
            return ast.BoolOp(sign, each(parts))
        case ast.Compare(left, signs, others):
            return ast.Compare(_with_operands(left, operands), signs, each(others))
        case ast.UnaryOp(ast.Not() | ast.USub() as unary, operand):
            return ast.UnaryOp(unary, _with_operands(operand, operands))
        case ast.BinOp(left, binary, right) if type(binary) in arithmetic.OPERATORS:
            return ast.BinOp(_with_operands(left, operands), binary, _with_operands(right, operands))
        case ast.Call(ast.Name(name) as function, arguments, []) if name in _FUNCTIONS and arguments:
            return ast.Call(function, each(arguments), [])
    raise ValueError("not a condition")


def _is_condition(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, bool)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    return isinstance(node, ast.BoolOp | ast.Compare | ast.Name)


def _value(node: ast.expr, known: Mapping[str, Any]) -> Any:
    """None is a value that is not known. It spreads, except where the rest of an `and` or an `or` decides."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if name.endswith(":count"):
            items = prose.value(name.removesuffix(":count"), known)
            return len(items) if isinstance(items, list | tuple) else None
        case ast.Name(name):
            return prose.value(name, known)
        case ast.BoolOp(sign, parts):
            return _joined([_truth(_value(part, known)) for part in parts], deciding=isinstance(sign, ast.Or))
        case ast.Compare(left, signs, others):
            pairs = zip([left, *others], signs, others, strict=False)
            return _joined([_compared(*pair, known) for pair in pairs], deciding=False)
        case ast.UnaryOp(ast.Not(), operand):
            truth = _truth(_value(operand, known))
            return None if truth is None else not truth
        case ast.UnaryOp(_, operand):
            return _computed(operator.neg, [operand], known)
        case ast.BinOp(left, binary, right):
            return _computed(arithmetic.OPERATORS[type(binary)], [left, right], known)
        case ast.Call(ast.Name(name), arguments):
            return _computed(_FUNCTIONS[name], arguments, known)
    raise AssertionError(node)


def _truth(value: object) -> bool | None:
    return None if value is None else bool(value)


def _joined(truths: list[bool | None], deciding: bool) -> bool | None:
    if deciding in truths:
        return deciding
    return None if None in truths else not deciding


def _computed(function: Callable[..., Any], operands: list[ast.expr], known: Mapping[str, Any]) -> Any:
    values = [_value(operand, known) for operand in operands]
    if not all(isinstance(value, int | float | Fraction) for value in values):
        return None
    try:
        result = function(*(Fraction(value) if isinstance(value, int) else value for value in values))
    except (ArithmeticError, ValueError, TypeError):
        return None
    return result if result == result else None


def _compared(left: ast.expr, sign: ast.cmpop, right: ast.expr, known: Mapping[str, Any]) -> bool | None:
    first, second = _value(left, known), _value(right, known)
    if first is None or second is None:
        asks_for_null = any(isinstance(side, ast.Constant) and side.value is None for side in (left, right))
        if not asks_for_null or type(sign) in _ORDERS:
            return None
    are_numbers = all(isinstance(value, int | float | Fraction) for value in (first, second))
    equal = bool(first == second) or (are_numbers and _nearly_equal(first, second))
    if type(sign) not in _ORDERS:
        return equal == isinstance(sign, ast.Eq)
    if not are_numbers:
        return None
    return isinstance(sign, ast.LtE | ast.GtE) if equal else bool(_ORDERS[type(sign)](first, second))


def _nearly_equal(first: float, second: float) -> bool:
    if not isinstance(first, float) and not isinstance(second, float):
        return False
    return max(abs(first), abs(second)) < 1e300 and math.isclose(first, second, rel_tol=_ROUNDING)

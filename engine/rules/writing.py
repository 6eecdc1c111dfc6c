"""A rule as it was understood: in plain text, which can be read in again, and in LaTeX."""

import re
from collections.abc import Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction

from shatterlab.engine.text.words import superscript

from .tree import Node

_BINDING = {"or": 1, "and": 2, "not": 3, "compare": 4, "+": 5, "-": 5, "neg": 6, "*": 7, "/": 7, "^": 8}
_ATOM = 9
_TEX = {"≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def plain(node: Node) -> str:
    return _written(node, tex=False)


def tex_parts(node: Node) -> tuple[str, ...]:
    """In parts, between which a line may break."""
    if node.kind not in ("and", "or"):
        return (_written(node, tex=True),)
    first, *rest = (_bound(part, _BINDING["not"], tex=True) for part in node.parts)
    return first, *(rf"\;\;\mathrm{{{node.kind}}}\;\; {part}" for part in rest)


def letter(name: str) -> str:
    return name.translate(_LOWERED)


def signed(number: int | Fraction) -> str:
    return _number(Fraction(number)).replace("-", "−")


def weighted_sum(weights: Mapping[str, int | Fraction]) -> str:
    """Such as 2A − B. The term with no name is a plain number."""
    terms = []
    for term, weight in weights.items():
        factor = signed(weight).removeprefix("−")
        if term and abs(weight) == 1:
            factor = ""
        elif term and "/" in factor:
            factor = f"({factor})"
        terms.append(f"{'−' if weight < 0 else '+'} {factor}{term}")
    text = " ".join(terms)
    return text.removeprefix("+ ") if text.startswith("+") else text.replace("− ", "−", 1)


def polynomial(terms: Mapping[tuple[int, ...], Fraction], letters: Sequence[str]) -> str:
    def product(powers: tuple[int, ...]) -> str:
        factors = [(letter(name), power) for name, power in zip(letters, powers, strict=True) if power]
        return "".join(name + superscript(power) if power > 1 else name for name, power in factors)

    return weighted_sum({product(powers): terms[powers] for powers in sorted(terms, reverse=True)})


def _bound(node: Node, least: int, tex: bool) -> str:
    """In brackets, unless it binds at least so tightly."""
    text = _written(node, tex)
    binding = _BINDING["/"] if node.kind == "number" and "/" in text else _BINDING.get(node.kind, _ATOM)
    return text if binding >= least else f"({text})"


def _written(node: Node, tex: bool) -> str:
    def part(index: int, least: int = 0) -> str:
        return _bound(node.parts[index], least, tex)

    minus = "-" if tex else "−"
    match node.kind:
        case "number":
            return _number(node.number)
        case "letter":
            return f"{node.text[0]}_{{{node.text[1:]}}}" if tex and node.text[1:] else letter(node.text)
        case "neg":
            return minus + part(0, 7)
        case "+" | "-":
            right = part(1, 7)
            return f"{part(0, 5)} {minus if node.kind == '-' else '+'} {right}"
        case "*":
            return _product(part(0, 6), part(1, 8), tex, after_division=node.parts[0].kind == "/")
        case "/":
            return rf"\frac{{{part(0)}}}{{{part(1)}}}" if tex else f"{part(0, 6)}/{part(1, 8)}"
        case "^":
            power = int(node.number)
            return f"{{{part(0, _ATOM)}}}^{{{power}}}" if tex else part(0, _ATOM) + superscript(power)
        case "abs":
            return f"|{part(0)}|"
        case "min" | "max":
            name = f"\\{node.kind}" if tex else node.kind
            return f"{name}({', '.join(map(part, range(len(node.parts))))})"
        case "compare":
            signs = (_TEX.get(sign, sign) if tex else sign for sign in node.text)
            return part(0) + "".join(f" {sign} {part(index)}" for index, sign in enumerate(signs, 1))
        case "not":
            return (r"\mathrm{not}\," if tex else "not ") + part(0, _ATOM)
    return "".join(tex_parts(node)) if tex else f" {node.kind} ".join(part(i, 3) for i in range(len(node.parts)))


def _product(left: str, right: str, tex: bool, after_division: bool) -> str:
    if tex:
        return rf"{left} \cdot {right}" if right.lstrip("{")[0].isdigit() else f"{left} {right}"
    if after_division:
        return f"({left})·{right}"
    # Letters side by side could spell a word, and a bar could close one that is open.
    joined = right[0] in "(xy" or (left[-1].isdigit() and right[0].isalpha() and right[0] not in "eE")
    return left + right if joined and not re.search(r"[^\W\d_]{3}$", left) else f"{left}·{right}"


def _number(number: Fraction) -> str:
    decimal = Context(prec=60).divide(Decimal(number.numerator), Decimal(number.denominator))
    return f"{decimal:f}" if Fraction(decimal) == number else str(number)

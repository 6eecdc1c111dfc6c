"""Each bound as a relation between m, ε and δ, which can be solved for any one of them."""

import bisect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from string import Template

from shatterlab.engine.text import words
from shatterlab.engine.theory import bounds
from shatterlab.engine.trials import least_m

from . import sizes
from .classes import Class, Problem

NAMES = {
    "exact": "Exact",
    "strips": "Strips",
    "occam": "Occam",
    "literals": "Bad literals",
    "vc": "VC",
    "hoeffding": "Hoeffding",
    "srm": "SRM",
}
SYMBOLS = {"m": "m", "epsilon": r"\varepsilon ", "delta": r"\delta "}
LONGEST_SEARCH = 10**24

_CLEAN = "given noise-free i.i.d. samples of"
_LIKELY = "with chance at least 1 − δ"


@dataclass(frozen=True)
class Promise:
    """Outside its range it gives None. An ε or δ of 1 or more is vacuous."""

    needs: str  # the assumptions, in a few words
    statement: str
    m: Callable[[float, float], int | None]  # of ε and δ
    epsilon: Callable[[int, float], float | None]  # of m and δ
    delta: Callable[[int, float], float | None]  # of m and ε
    # LaTeX for each unknown: the left side with its sign, and the right side. $names are filled in.
    relations: Mapping[str, tuple[str, str]]
    constants: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # each as a symbol and as a number
    only_for: str = ""  # the class that it speaks of, if that is not the chosen one: it is then shown to compare

    def formula(self, unknown: str, known: Mapping[str, float]) -> tuple[str, str]:
        """The relation in symbols, and again with every number in it."""
        symbols = SYMBOLS | {"times": ""} | {name: symbol for name, (symbol, _) in self.constants.items()}
        numbers = {name: words.tex(value, 6) for name, value in known.items() if name != unknown}
        filled = (
            symbols | {"times": r"\cdot"} | numbers | {name: number for name, (_, number) in self.constants.items()}
        )
        left, right = map(Template, self.relations[unknown])
        again = "=" if left.template.startswith(f"${unknown}") else rf"\qquad {left.substitute(filled)}"
        return f"{left.substitute(symbols)} {right.substitute(symbols)}", f"{again} {right.substitute(filled)}"


def promises(chosen: Class, n: int) -> dict[str, Promise | str]:
    """Every bound for a class, in the order of NAMES, or the reason why it has no value."""
    size, infinite = chosen.size, "needs a finite class"
    literals: Promise | str = "is for conjunctions"
    if chosen.monotone is not None:
        literals = _literals(n, chosen.monotone)
    elif chosen.is_custom:
        literals = replace(_literals(n, True), only_for="conjunctions")
    return {
        "exact": _exact(chosen.problem) if chosen.problem else "is not known here",
        "strips": _strips(chosen.strips) if chosen.strips else replace(_strips(1), only_for="[0, a]"),
        "occam": infinite if size == "infinite" else _occam(size),
        "literals": literals,
        "vc": _vc(chosen.dimension),
        "hoeffding": infinite if size == "infinite" else _hoeffding(size),
        "srm": _srm(chosen.dimension),
    }


def _exact(problem: Problem) -> Promise:
    failure, levels = problem.failure, problem.levels

    def epsilon(m: int, delta: float) -> float:
        if levels:
            first = (
                0 if failure(m, 0.0) <= delta else bisect.bisect(levels, False, key=lambda e: failure(m, e) <= delta)
            )
            return levels[first]
        return _least_epsilon(lambda e: failure(m, e) <= delta, 1)

    return Promise(
        problem.setting,
        f"the truth for one problem, where a bound must cover all: {problem.detail}.",
        lambda e, delta: least_m(lambda m: failure(m, e), delta, LONGEST_SEARCH), epsilon, failure,
        dict.fromkeys(SYMBOLS, (problem.formula, r"\le \delta")),
    )  # fmt: skip


def _union_of(count: int, symbol: str, sign: str) -> tuple[dict[str, tuple[str, str]], dict[str, tuple[str, str]]]:
    """The relations and constants of a union bound over regions that each have mass ε/count."""
    if symbol == "1":
        return {
            "m": (f"$m {sign}", r"\frac{1}{$epsilon}\ln\frac{1}{$delta}"),
            "epsilon": ("$epsilon =", r"\frac{1}{$m}\ln\frac{1}{$delta}"),
            "delta": ("$delta =", r"\exp({-}$m $times $epsilon)"),
        }, {}
    return {
        "m": (f"$m {sign}", r"\frac{$s}{$epsilon}\ln\frac{$s}{$delta}"),
        "epsilon": ("$epsilon =", r"\frac{$s}{$m}\ln\frac{$s}{$delta}"),
        "delta": ("$delta =", r"$s \exp({-}\frac{$m $times $epsilon}{$s})"),
    }, {"s": (symbol, words.tex(count, 12))}


def _strips(strips: int) -> Promise:
    shape = {1: "[0, a]", 2: "[a, b]", 4: "a box"}[strips]
    return Promise(
        f"tightest fit to {shape}, no noise",
        f"{_CLEAN} {shape if strips < 4 else 'a rectangle'}, the tightest fit has true error at most ε, {_LIKELY}.",
        partial(bounds.m_strips, strips=strips),
        lambda m, delta: strips * math.log(strips / delta) / m,
        partial(bounds.strips_failure, strips=strips),
        *_union_of(strips, "1" if strips == 1 else "s", r"\ge"),
    )


def _literals(n: int, monotone: bool) -> Promise:
    count = bounds.literals(n, monotone)
    return Promise(
        f"elimination, {words.count(count, 'literal')}, no noise",
        f"{_CLEAN} a conjunction, elimination has true error at most ε, {_LIKELY}.",
        partial(bounds.m_conjunction, n=n, monotone=monotone),
        lambda m, delta: count * math.log(count / delta) / m,
        partial(bounds.conjunction_failure, n=n, monotone=monotone),
        *_union_of(count, *(("n", ">") if monotone else ("2n", r"\ge"))),
    )


def _occam(size: int) -> Promise:
    return Promise(
        "target in a finite H, no noise",
        f"{_CLEAN} a target in a finite class, every consistent h has true error at most ε, {_LIKELY}.",
        partial(bounds.m_finite, hypotheses=size),
        lambda m, delta: (math.log(size) - math.log(delta)) / m,
        partial(bounds.finite_failure, hypotheses=size),
        {
            "m": (r"$m \ge", r"\frac{1}{$epsilon}\ln\frac{$H}{$delta}"),
            "epsilon": ("$epsilon =", r"\frac{1}{$m}\ln\frac{$H}{$delta}"),
            "delta": ("$delta =", r"$H \exp({-}$m $times $epsilon)"),
        },
        {"H": ("|H|", sizes.written(size, tex=True))},
    )


def _hoeffding(size: int) -> Promise:
    return Promise(
        "finite H, any target, any noise",
        f"given any i.i.d. samples, every h in a finite H has true error within ε of its training error, {_LIKELY}.",
        partial(bounds.m_hoeffding, hypotheses=size),
        lambda m, delta: math.sqrt((math.log(2 * size) - math.log(delta)) / (2 * m)),
        partial(bounds.hoeffding_failure, hypotheses=size),
        {
            "m": (r"$m \ge", r"\frac{1}{2 $times {$epsilon}^2}\ln\frac{2 $times $H}{$delta}"),
            "epsilon": ("$epsilon =", r"\sqrt{\ln(2 $times $H / $delta)/(2 $times $m)}"),
            "delta": ("$delta =", r"2 $times $H \exp({-}2 $times $m $times {$epsilon}^2)"),
        },
        {"H": ("|H|", sizes.written(size, tex=True))},
    )


def _vc(d: int) -> Promise:
    enough = r"(8 $times $d\,\log_2\frac{13}{$epsilon} + 4\log_2\frac{2}{$delta})/$epsilon"
    return Promise(
        "target in H, no noise",
        f"{_CLEAN} a target in the class, every consistent h has true error at most ε, {_LIKELY}.",
        partial(bounds.m_vc, d=d),
        lambda m, delta: _least_epsilon(lambda e: bounds.vc_failure(m, e, d) <= delta, 2),
        partial(bounds.vc_failure, d=d),
        {
            "m": ("$m >", enough),
            "epsilon": ("$m >", enough),
            "delta": ("$delta =", r"2\,(13/$epsilon)^{2 $times $d}\,2^{-$m $times $epsilon/4}"),
        },
        {"d": ("d", words.tex(d, 12))},
    )


def _srm(d: int) -> Promise:
    def m(epsilon: float, delta: float) -> int | None:
        return least_m(lambda m: bounds.srm_penalty(m, d, delta) or math.inf, epsilon, LONGEST_SEARCH)

    growth = r"$d\,(\ln\frac{2 $times $m}{$d} + 1)" if d else "0"
    penalty = rf"\sqrt{{({growth} - \ln\frac{{$delta}}{{4}})/$m}}"
    return Promise(
        "any target, any noise, m ≥ d",
        f"given any m ≥ d i.i.d. samples, every h has true error below its training error plus ε, {_LIKELY}.",
        m,
        lambda m, delta: bounds.srm_penalty(m, d, delta),
        partial(bounds.srm_failure, d=d),
        {
            "m": (r"$epsilon \ge", penalty),
            "epsilon": ("$epsilon =", penalty),
            "delta": ("$delta =", rf"4\exp({growth} - $m $times {{$epsilon}}^2)"),
        },
        {"d": ("d", words.tex(d, 12))},
    )


def _least_epsilon(enough: Callable[[float], bool], most: float) -> float:
    """By bisection on the logarithm, to nine figures. It is infinite if `most` is not enough."""
    low, high = 1e-30, most
    if not enough(high):
        return math.inf
    if enough(low):
        return 0.0
    while high > low * (1 + 1e-9):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high

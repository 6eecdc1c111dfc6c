"""The only file that knows z3. It is imported at the first question, and spoken to in SMT-LIB.

Budgets are in z3's own steps, and no tactic that looks at a clock is used, so answers do not depend on the machine.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

from .polynomials import Formula, Powers

Answer = Literal["sat", "unsat", "unknown"]

STEPS_A_CALL = 150_000  # some tens of milliseconds
NONLINEAR = ("qfnra-nlsat", "smt")  # each settles questions on which the other gives up
_LEAST_CHARGE = 1500  # a call costs time outside z3 too


class Solver:
    """Each has a context of its own, since a context serves one thread."""

    def __init__(self, reals: Iterable[str], linear: bool) -> None:
        import z3

        z3.set_param("ctrl_c", False)  # or an interrupt would pass for a spent budget
        self._z3, self._context, self._calls = z3, z3.Context(), 0
        self.tell(f"(set-option :produce-unsat-cores true)(set-option :reproducible-resource-limit {STEPS_A_CALL})")
        self.tell("(set-logic QF_LRA)" * linear + "".join(f"(declare-const {name} Real)" for name in reals))

    def tell(self, commands: str) -> str:
        return str(self._z3.Z3_eval_smtlib2_string(self._context.ref(), commands))

    def check(self, assuming: Iterable[str] = (), tactic: str = "") -> Answer:
        self._calls += 1
        try:
            said = self.tell(
                f"(check-sat-using {tactic})" if tactic else f"(check-sat-assuming ({' '.join(assuming)}))"
            )
        except self._z3.Z3Exception as error:  # some steps report a spent budget in this way
            if not re.search("canceled|resource limit", str(error)):
                raise
            return "unknown"
        return "sat" if said.startswith("sat") else "unsat" if said.startswith("unsat") else "unknown"

    @property
    def spent(self) -> int:
        return int(re.findall(r"\d+", self.tell("(get-info :rlimit)"))[0]) + _LEAST_CHARGE * self._calls

    def core(self) -> list[int]:
        """The numbers in the names of the assumptions that cannot hold together."""
        return list(map(int, re.findall(r"\d+", self.tell("(get-unsat-core)"))))

    def values(self, names: Sequence[str]) -> tuple[Fraction, ...]:
        """From the model. An irrational one is rounded to 30 places."""
        said = self.tell(f"(get-value ({' '.join(names)}))") if names else ""
        return tuple(self._read(pair.strip().partition(" ")[2][:-1]) for pair in _items(said))

    def _read(self, term: str) -> Fraction:
        if "root-obj" in term:
            root = self._z3.parse_smt2_string(f"(assert (<= 0.0 {term}))", ctx=self._context)[0].arg(1)
            return Fraction(root.approx(30).as_fraction())
        above, *below = map(Fraction, re.findall(r"[\d.]+", term))
        return (-above if "-" in term else above) / (below[0] if below else 1)


def _items(listing: str) -> Iterable[str]:
    """The bracketed items of a bracketed list."""
    depth = start = 0
    for bracket in re.finditer(r"[()]", listing):
        depth += 1 if bracket.group() == "(" else -1
        if (bracket.group(), depth) == ("(", 2):
            start = bracket.start()
        elif (bracket.group(), depth) == (")", 1):
            yield " ".join(listing[start : bracket.end()].split())


def number(value: int | Fraction) -> str:
    size = f"{abs(value.numerator)}" if value.denominator == 1 else f"(/ {abs(value.numerator)} {value.denominator})"
    return size if value >= 0 else f"(- {size})"


def factors(powers: Powers, names: Sequence[str]) -> str:
    return " ".join(name for name, power in zip(names, powers, strict=True) for _ in range(power))


def polynomial(terms: Iterable[tuple[int | Fraction, str]]) -> str:
    """From coefficients, each with its `factors`."""
    return f"(+ 0 0 {' '.join(f'(* {number(c)} {names})' if names.strip() else number(c) for c, names in terms if c)})"


def condition(formula: Formula, polynomials: Sequence[str]) -> str:
    if isinstance(formula, int):
        return f"(>= {polynomials[formula]} 0)"
    parts = [condition(part, polynomials) for part in formula.parts]
    if len(parts) == 1 and formula.word != "not":
        return parts[0]
    return f"({formula.word} {' '.join(parts)})" if parts else "true" if formula.word == "and" else "false"

"""What every activity of the lab reports."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from shatterlab.engine.families.points import name, names
from shatterlab.engine.lab import Numbers, Result
from shatterlab.engine.text import words

from .census import Census, Verdict
from .scene import ShatteringScene

_ALL_PROOFS_UP_TO = 6  # points
_ALL_SENTENCES_UP_TO = 10


@dataclass(frozen=True, eq=False)
class ShatteringResult(Result[ShatteringScene]):
    census: Census  # of the scene's points

    @property
    def censuses(self) -> tuple[Census | None, ...]:
        """The work that a later run may reuse."""
        return (self.census,)

    @property
    @abstractmethod
    def chosen(self) -> tuple[Census, int]:
        """The labeling that the scene is about, and the points that it labels."""

    def pace(self, step: int) -> float:
        return 1.25

    def answer(self) -> str:
        """One set can show that the dimension is large, but never that it is small."""
        census, d, n = self.census, self.census.family.dimension, len(self.census.points)
        if n == 0:
            return "There are no points yet. The empty set has one labeling, and every class shatters it."
        if census.shattered:
            found = f"Yes: all {census.total:,} labelings. This set is shattered, so the VC dimension is at least {n}."
            if d is None:
                return f"{found} In fact it is infinite."
            return f"{found} No set of {n + 1} is, so it is exactly {d}." if n == d else found
        found = f"No: {census.count:,} of the {census.total:,} labelings. This set is not shattered"
        if d is None or n <= d:
            return f"{found}, but another set of {n} is: the VC dimension is still {d or 'infinite'}."
        return f"{found}, and provably no set of {d + 1} is: the VC dimension is {d}."

    def formula(self) -> tuple[str, ...]:
        census, family, n = self.census, self.census.family, len(self.census.points)
        d, count = family.dimension, rf"\mathrm{{labelings}} = {words.tex(census.count, 9)}"
        whole = rf"2^{{{n}}} = {words.tex(census.total, 9)}"
        if d is None or n <= d:
            parts = [count, f"= 2^{{{n}}}" if census.shattered else f"< {whole}"]
        else:
            terms = rf"\sum_{{i \le {d}}} \binom{{{n}}}{{i}}"
            if d <= 3 and not family.size:
                terms = " + ".join(rf"\binom{{{n}}}{{{i}}}" for i in range(d + 1))
            parts = [count, rf"\le {terms} = {words.tex(family.sauer(n), 9)}", f"< {whole}"]
        if family.size:
            bits = rf"\log_2 \, {words.tex(family.size, 9)} = {words.tex(math.log2(family.size))}"
            parts.append(rf"\qquad d = {d} \le \log_2 |H| = {bits}")
        return tuple(parts)

    def report(self) -> dict[str, Any]:
        census, family, n = self.census, self.census.family, len(self.census.points)
        owner, mask = self.chosen
        few = n <= _ALL_PROOFS_UP_TO
        return {
            "family": family.name,
            "n": n,
            "count": census.count,
            "total": census.total,
            "impossible": census.total - census.count,
            "shattered": census.shattered,
            "vc_dimension": family.dimension,
            "growth": family.growth(n),
            "sauer_bound": family.sauer(n),
            "hypotheses": family.size,
            "log2_hypotheses": math.log2(family.size) if family.size else None,
            "largest_shattered": [name(i) for i in census.largest_shattered],
            "largest_shattered_size": len(census.largest_shattered),
            "argument": family.argument,
            **_proof(owner, owner.verdict(mask)),
            "labelings": [census.written(mask) for mask in census.realisable.tolist()],
            "proofs": [_proof(census, census.verdict(mask)) for mask in census.masks.tolist()] if few else None,
        }

    def summary(self) -> list[str]:
        census, family, (owner, mask) = self.census, self.census.family, self.chosen
        lines = [self.caption(self.opening_step).answer]
        if census.points:
            lines.append(f"The labeling {owner.written(mask)}. {owner.verdict(mask).sentence}")
            lines.append(f"Largest shattered subset: {names(census.largest_shattered) or 'the empty set'}.")
        if family.size:
            lines.append(f"|H| = {family.size:,}, so d ≤ log₂|H| = {words.decimal(math.log2(family.size))}.")
        if missing := [census.written(mask) for mask in census.impossible[:16].tolist()]:
            more = len(census.impossible) - len(missing)
            lines.append(f"Impossible: {' '.join(missing)}{f' and {more:,} more' * bool(more)}")
        return lines

    def numbers(self) -> Numbers:
        census, n = self.census, len(self.census.points)

        def rows() -> Iterator[list[object]]:
            for mask in census.masks.tolist():
                proof = [census.verdict(mask).sentence] if n <= _ALL_SENTENCES_UP_TO else []
                labels = [1 if mask >> i & 1 else -1 for i in range(n)]
                yield [census.number(mask), *labels, int(census.possible[mask]), *proof]

        return Numbers(
            ["labeling", *map(name, range(n)), "realisable", *["proof"] * (n <= _ALL_SENTENCES_UP_TO)], rows()
        )


def _proof(census: Census, verdict: Verdict) -> dict[str, Any]:
    witness, found = verdict.witness, verdict.certificate
    return {
        "labeling": census.written(verdict.mask),
        "realisable": found is None,
        "verdict": verdict.sentence,
        "witness": witness and {"shape": type(witness).__name__, "text": str(witness), **_exactly(asdict(witness))},
        "certificate": found and {
            "kind": found.kind,
            "positives": [name(i) for i in found.positives],
            "negatives": [name(i) for i in found.negatives],
            "claim": found.claim,
            "reason": found.reason,
        },
    }  # fmt: skip


def _exactly(value: Any) -> Any:
    """Fractions as text, such as "7/2", since JSON's numbers would round them."""
    if isinstance(value, dict):
        return {key: _exactly(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_exactly(item) for item in value]
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    return value

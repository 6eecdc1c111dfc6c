"""Why the dimension is d: some set of d points is shattered, and no set of d + 1 is."""

from dataclasses import dataclass
from typing import Any

from shatterlab.engine.families.points import Points
from shatterlab.engine.lab import Caption
from shatterlab.engine.text import words

from .census import Census
from .result import ShatteringResult
from .scene import ShatteringScene


@dataclass(frozen=True, eq=False)
class Proof(ShatteringResult):
    """The player lays down each labeling of the example, and at its last step draws the argument."""

    example: Census  # d points that are shattered; where d is infinite, as many as the scene has
    attempt: Census | None  # the scene's first d + 1 points, if it has so many

    @property
    def censuses(self) -> tuple[Census | None, ...]:
        return self.census, self.example, self.attempt

    @property
    def chosen(self) -> tuple[Census, int]:
        census = self.attempt or (self.census if self.census.family.dimension else self.example)
        return census, census.telling

    @property
    def steps(self) -> int:
        return self.example.total

    def pace(self, step: int) -> float:
        return 0.8 if step == self.steps else max(2, min(16, self.steps / 6))

    def mask_at(self, step: int) -> int:
        """The example's labeling. The last step of an infinite class rests on a telling one."""
        return int(self.example.masks[step]) if step < self.steps else self.example.telling

    @property
    def headings(self) -> tuple[str, str]:
        d, n = self.census.family.dimension, len(self.example.points)
        second = f"No set of {d + 1} points is shattered" if d else "The same works for any number of points"
        return f"1. Some set of {words.count(n, 'point')} is shattered", f"2. {second}"

    def caption(self, step: int) -> Caption:
        family = self.census.family
        if (d := family.dimension) is None:
            answer = "It is infinite: for every n, some set of n points is shattered."
            formula: tuple[str, ...] = (
                r"(\forall n \;\; \exists S,\, |S| = n : \mathrm{shattered})",
                r"\Rightarrow\; d = \infty",
            )
        else:
            answer = f"It is {d}. One shattered set shows d ≥ {d}; only an argument about every set shows d ≤ {d}."
            formula = (  # without its brackets, the second would say that any one set that fails bounds d
                rf"(\exists S,\, |S| = {d} : \mathrm{{shattered}}) \;\Rightarrow\; d \ge {d}",
                rf"\qquad (\forall S,\, |S| = {d + 1} : \mathrm{{not\;shattered}}) \;\Rightarrow\; d \le {d}",
            )
        place = f"Part 1: labeling {step + 1:,} of {self.steps:,}" if step < self.steps else "Part 2: the argument"
        return Caption(f"What is the VC dimension of {family.plural}, and why?", answer, formula, place)

    def report(self) -> dict[str, Any]:
        return {**super().report(), "shattered_set": [list(map(float, point)) for point in self.example.points.exact]}

    def summary(self) -> list[str]:
        answer, *rest = super().summary()
        example = "; ".join(", ".join(f"{float(x):.15g}" for x in point) for point in self.example.points.exact)
        return [answer, f"{self.headings[0]}: {example}", f"{self.headings[1]}. {self.census.family.argument}", *rest]


def prove(scene: ShatteringScene, census: Census, known: tuple[Census | None, ...]) -> Proof:
    family, points, attempt = census.family, census.points, None
    example = Census.of(family, Points(family.shattered_set(family.dimension or max(1, len(points)))), *known)
    example.prepare(example.masks, 0 if family.dimension else example.telling)  # where the player ends
    if family.dimension and len(points) > family.dimension:
        attempt = Census.of(family, Points(points.exact[: family.dimension + 1], points.grid), census, *known)
        attempt.verdict(attempt.telling)
    return Proof(scene, 1, census, example, attempt)

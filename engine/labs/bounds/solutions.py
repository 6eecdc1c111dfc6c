"""Every bound of a scene, solved at each m that the player stops at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from shatterlab.engine.lab import Floats

from .classes import HypothesisClass
from .problems import ExactProblem
from .relations import BOOKS, EXACT, PROOF, Relation, relations
from .scene import BoundsScene

# Points on a curve, besides the player's stops. Curves of δ bend sharply; each point of ε takes a search.
_POINTS = {"delta": 110, "epsilon": 36, "m": 36}


@dataclass(frozen=True, eq=False)
class Solutions:
    """Each mapping is by the key of a bound, such as "occam", or of an exact value."""

    scene: BoundsScene
    hypothesis_class: HypothesisClass
    relations: Mapping[str, Relation]
    needs: Mapping[str, int | None]  # m, for the scene's ε and δ
    at_m: Mapping[str, dict[str, float | None]]  # ε and δ, for the scene's m
    usual: tuple[str, ...]  # those that the player stops at, and among which the best is found
    stops: tuple[int, ...]  # m at each step of the player
    sizes: Floats  # the stops and more
    curves: Mapping[str, Floats]  # at each size: δ when solving for it, and otherwise ε. NaN is out of range

    @classmethod
    def of(cls, scene: BoundsScene) -> Self:
        hypothesis_class = scene.hypothesis_class()
        found = relations(hypothesis_class, scene.n)
        needs = {key: relation.m(scene.epsilon, scene.delta) for key, relation in found.items()}
        at_m = {
            key: {"epsilon": relation.epsilon(scene.m, scene.delta), "delta": relation.delta(scene.m, scene.epsilon)}
            for key, relation in found.items()
        }
        on_show = _on_show(scene, found)
        usual = tuple(key for key in on_show if scene.show_books or key not in BOOKS)
        stops = _stops(scene.m, {need for key in usual if (need := needs[key])})
        fine = np.geomspace(1, float(stops[-1]), _POINTS[scene.solve_for]).round()
        d = hypothesis_class.dimension_at_most or 1
        sizes = np.unique([*fine[:-1], *map(float, stops), min(float(d), float(stops[-1]))])
        curves = {key: _curve(scene, relation, sizes) for key, relation in found.items()}
        return cls(scene, hypothesis_class, found, needs, at_m, usual, stops, sizes, curves)

    @property
    def listed(self) -> tuple[str, ...]:
        on_show = _on_show(self.scene, self.relations)
        return tuple(key for key in self.relations if key in on_show or key == self.scene.bound)

    @property
    def focus(self) -> str | None:
        """The bound that the answer speaks of, if any applies."""
        if self.scene.bound != "best":
            return self.scene.bound

        def promised(key: str) -> tuple[float, float]:
            found = self.at_m[key].get(self.scene.solve_for, 0)
            return min(1, 1 if found is None else found), self.needs[key] or 0

        return min((key for key in self.usual if key not in EXACT), key=promised, default=None)

    @property
    def problems(self) -> dict[str, ExactProblem]:
        return self.hypothesis_class.exact_problems

    @property
    def hard(self) -> str | None:
        """Which exact value is for a hard problem."""
        return next((key for key, problem in self.problems.items() if problem.rank != "easy"), None)

    def height(self, key: str, m: float) -> float:
        """A curve at any m, as it is drawn."""
        return float(np.exp(np.interp(math.log(m), np.log(self.sizes), np.log(self.curves[key].clip(1e-300, 1e300)))))

    def value(self, key: str, step: int) -> float | None:
        """The unknown, by one of the relations."""
        if self.scene.solve_for == "m":
            return self.needs[key]
        found = float(self.curves[key][np.searchsorted(self.sizes, float(self.stops[step]))])
        return None if math.isnan(found) else found

    def is_vacuous(self, key: str, step: int) -> bool:
        return self.scene.solve_for != "m" and key not in EXACT and (self.value(key, step) or 0) >= 1


def _on_show(scene: BoundsScene, found: Mapping[str, Relation]) -> list[str]:
    """Without being chosen."""
    if scene.topic == "proof":
        return [key for key in found if key in (*EXACT, *PROOF, "vc")]
    return [key for key in found if found[key].applies and key not in PROOF]


def _stops(m: int, needs: set[int]) -> tuple[int, ...]:
    decades = len(str(max(100, max(needs, default=1), m) - 1))
    leads = (1, 2, 3, 5, 7) if decades <= 8 else (1, 3)
    return tuple(sorted({m, *needs, 10**decades, *(lead * 10**power for power in range(decades) for lead in leads)}))


def _curve(scene: BoundsScene, relation: Relation, sizes: Floats) -> Floats:
    solve, given = (relation.delta, scene.epsilon) if scene.solve_for == "delta" else (relation.epsilon, scene.delta)
    heights = np.zeros(len(sizes))
    for place, m in enumerate(sizes.tolist()):
        heights[place] = math.nan if (height := solve(int(m), given)) is None else height
        if height == 0:  # it never rises again
            break
    return heights

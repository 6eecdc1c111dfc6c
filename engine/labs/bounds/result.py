"""What each bound promises as m sweeps past, by name and in words."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine.lab import Caption, Numbers, Result
from shatterlab.engine.theory import bounds

from . import sizes, wording
from .relations import EXACT, KEYS
from .scene import BoundsScene
from .solutions import Solutions


@dataclass(frozen=True, eq=False)
class BoundsResult(Result[BoundsScene]):
    solved: Solutions

    @property
    def steps(self) -> int:
        return len(self.solved.stops) - 1

    @property
    def opening_step(self) -> int:
        return self.solved.stops.index(self.scene.m)

    def pace(self, step: int) -> float:
        """About one factor of ten in two seconds."""
        stops = self.solved.stops
        return min(8.0, 0.5 / max(1e-3, math.log10(stops[step] / stops[max(0, step - 1)])))

    def caption(self, step: int) -> Caption:
        return wording.caption(self.solved, step)

    def report(self) -> dict[str, Any]:
        scene, solved = self.scene, self.solved
        hypothesis_class, needs = solved.hypothesis_class, solved.needs
        return {
            "m_interval": bounds.m_strips(scene.epsilon, scene.delta),
            "m_finite": needs.get("occam"),
            "m_conjunction": bounds.m_conjunction(scene.epsilon, scene.delta, scene.n),
            "m_vc": needs.get("vc"),
            "m_growth": needs.get("growth"),
            "m_sauer": needs.get("sauer"),
            "m_hoeffding": needs.get("hoeffding"),
            "m_srm": needs.get("srm"),
            "m_exact": needs.get("exact"),
            "m_hard": needs.get(solved.hard or ""),
            "problems": {key: wording.statement(solved, key) for key in solved.problems},
            "srm_penalty": solved.at_m.get("srm", {}).get("epsilon"),
            "class_size": None if hypothesis_class.size is None else sizes.written(hypothesis_class.size),
            "log2_size": math.log2(hypothesis_class.size) if isinstance(hypothesis_class.size, int) else None,
            "dimension": hypothesis_class.dimension,
            "most_dimension": hypothesis_class.most_dimension,
            "bounds": {key: self._solution(key) for key in KEYS},
        }

    def _solution(self, key: str) -> dict[str, Any]:
        solved = self.solved
        found = solved.at_m.get(key, {"epsilon": None, "delta": None})
        vacuous = {f"{name}_vacuous": key not in EXACT and (value or 0) >= 1 for name, value in found.items()}
        applies = key in solved.relations and solved.relations[key].applies
        return {"applies": applies, "m": solved.needs.get(key), **found, **vacuous}

    def quotable(self, step: int) -> dict[str, Any]:
        solved, size = self.solved, self.solved.hypothesis_class.size
        m, d = solved.stops[step], solved.hypothesis_class.dimension_at_most

        def ratio(key: str, before: str | None) -> float | None:
            more, fewer = solved.needs.get(key), solved.needs.get(before or "")
            return more / fewer if more and fewer else None

        return {
            "loose_growth": ratio("growth", solved.hard),
            "loose_sauer": ratio("sauer", "growth"),
            "loose_vc": ratio("vc", "sauer"),
            "loose_total": ratio("vc", solved.hard),
            "failure_growth": None if d is None else bounds.growth_failure(m, self.scene.epsilon, d),
            "m_now": solved.stops[step],
            "ln_size": math.log(size) if isinstance(size, int) else None,
            "now": {key: wording.figure(solved, key, step) for key in solved.relations},
        }

    def summary(self) -> list[str]:
        return wording.summary(self.solved, self.opening_step)

    def numbers(self) -> Numbers:
        name, curves = "delta" if self.scene.solve_for == "delta" else "epsilon", self.solved.curves
        heights = np.column_stack(list(curves.values())).tolist()
        pairs = zip(self.solved.sizes, heights, strict=True)
        rows = ([int(m), *(h if math.isfinite(h) else None for h in row)] for m, row in pairs)
        return Numbers(["m", *(f"{key}_{name}" for key in curves)], rows)

"""What each bound promises as m sweeps along the chart, in numbers and in words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine import labs
from shatterlab.engine.lab import Caption, Floats, Numbers, Result
from shatterlab.engine.scene import Refusal, Scene
from shatterlab.engine.text import words
from shatterlab.engine.theory import bounds

from . import sizes
from .classes import Class
from .promises import NAMES, SYMBOLS, Promise
from .scene import MOST_SIMULATED, BoundsScene

QUESTIONS = {
    "m": "How many samples does each bound ask for?",
    "epsilon": "How small an error can each bound promise?",
    "delta": "How sure can each bound be?",
}
_TITLES = {
    "strips": "strips bound", "occam": "Occam bound", "literals": "bad-literal bound", "vc": "VC bound",
    "hoeffding": "Hoeffding bound", "srm": "SRM bound",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class BoundsResult(Result[BoundsScene]):
    chosen: Class
    promises: Mapping[str, Promise]  # those that have a value
    reasons: Mapping[str, str]  # why the others do not
    needs: Mapping[str, int | None]  # m, for the scene's ε and δ
    at_m: Mapping[str, dict[str, float | None]]  # ε and δ, for the scene's m
    stops: tuple[int, ...]  # m at each step of the player
    sizes: Floats  # the stops and more
    curves: Mapping[str, Floats]  # at each size: δ when solving for it, and otherwise ε. NaN is out of range

    @property
    def steps(self) -> int:
        return len(self.stops) - 1

    @property
    def opening_step(self) -> int:
        return self.stops.index(self.scene.m)

    def pace(self, step: int) -> float:
        """About one factor of ten in two seconds."""
        return min(8.0, 0.5 / max(1e-3, math.log10(self.stops[step] / self.stops[max(0, step - 1)])))

    @property
    def focus(self) -> str:
        """The bound that the formula shows."""
        if self.scene.bound != "best":
            return self.scene.bound
        own = (key for key, promise in self.promises.items() if key != "exact" and not promise.only_for)
        return min(own, key=lambda key: self.needs[key] or 0)

    @property
    def most_dimension(self) -> int | None:
        return None if self.chosen.size == "infinite" else bounds.most_vc_dimension(self.chosen.size)

    def height(self, key: str, m: float) -> float:
        """A curve at any m, as it is drawn."""
        return float(np.exp(np.interp(math.log(m), np.log(self.sizes), np.log(self.curves[key].clip(1e-300, 1e300)))))

    def value(self, key: str, step: int) -> float | None:
        """The unknown, by one of the bounds that apply."""
        if self.scene.solve_for == "m":
            return self.needs[key]
        found = float(self.curves[key][np.searchsorted(self.sizes, float(self.stops[step]))])
        return None if math.isnan(found) else found

    def written(self, key: str, step: int) -> str:
        value, unknown = self.value(key, step), self.scene.solve_for
        if value is None:
            return "no m is enough" if unknown == "m" else "needs m ≥ d"
        if unknown != "m" and value >= 1 and key != "exact":
            return "vacuous"
        if unknown == "delta":
            return words.percent(value) if value > 1e-15 else "< 10⁻¹³%"  # a double's 0 need not be a true 0
        return words.decimal(value)

    def statement(self) -> str:
        key = self.focus
        return f"{NAMES[key]}: {self.promises[key].statement}" if key in self.promises else f"{self._absence(key)}."

    def class_in_words(self) -> str:
        size, d = self.chosen.size, self.chosen.dimension
        text = f"|H| = {sizes.written(size)} and d = {d:,}"
        if size == "infinite":
            return text
        bits = f"log₂|H| = {words.decimal(math.floor(100 * math.log2(size)) / 100, 8)}"
        return f"{text} ≤ {bits}" if d <= (self.most_dimension or 0) else f"{text}, but no class has d > {bits}"

    def test_scene(self, step: int) -> Scene:
        """The scene in which another lab tries this class, with the m that is being shown."""
        fields, scene = dict(self.chosen.test), self.scene
        if not fields:
            raise Refusal("No lab runs these numbers: pick a class first.")
        m = self.needs.get(self.focus) if scene.solve_for == "m" else None
        if fields["lab"] != "shattering":
            fields["m"] = min(self.stops[step] if m is None else m, MOST_SIMULATED)
        if fields["lab"] not in ("shattering", "overfitting"):
            fields |= {"epsilon": scene.epsilon, "delta": scene.delta}
        try:
            return labs.find(fields["lab"]).scene.parse({**fields, "seed": scene.seed})
        except Refusal as refusal:
            raise Refusal(f"The {labs.TITLES[fields['lab']]} lab cannot simulate this. {refusal}") from None

    def caption(self, step: int) -> Caption:
        m = self.stops[step]
        return Caption(
            QUESTIONS[self.scene.solve_for], self._answer(step), self._formula(step), f"m = {words.decimal(m)}"
        )

    def _absence(self, key: str) -> str:
        name = "exact value" if key == "exact" else _TITLES[key]
        return f"The {name} {self.reasons[key]}"

    def _answer(self, step: int) -> str:
        scene, key, unknown = self.scene, self.focus, self.scene.solve_for
        if key not in self.promises:
            return f"{self._absence(key)}."
        epsilon, delta = f"ε = {words.decimal(scene.epsilon, 6)}", f"δ = {words.percent(scene.delta, 6)}"
        samples, symbol = words.count(self.stops[step], "sample"), "ε" if unknown == "epsilon" else "δ"
        given = (
            f"For {epsilon} and {delta}"
            if unknown == "m"
            else f"With {samples} and {delta if symbol == 'ε' else epsilon}"
        )
        exact = self.written("exact", step) if "exact" in self.promises else ""
        truth = f"the exact need is {exact}" if unknown == "m" else f"the exact {symbol} is {exact}"
        if key == "exact":
            return f"{given}, {truth}."
        value, said = self.value(key, step), self.written(key, step)
        if unknown == "m":
            claim = f"asks for m = {said}"
        elif value is None:
            claim = "does not apply, since m is below d"
        else:
            claim = "is vacuous" if value >= 1 else f"promises {symbol} {'= ' * (said[0] != '<')}{said}"
        if other := self.promises[key].only_for:
            return f"{given}, the {_TITLES[key]} {claim}, but only for {other}."
        if key in ("hoeffding", "srm"):
            truth = f"without noise, {truth}"
        return f"{given}, the {_TITLES[key]} {claim}" + (f"; {truth}." if exact else ".")

    def _formula(self, step: int) -> tuple[str, ...]:
        scene, key, unknown = self.scene, self.focus, self.scene.solve_for
        if key not in self.promises:
            return ()
        known = {"m": self.stops[step], "epsilon": scene.epsilon, "delta": scene.delta}
        value, promise = self.value(key, step), self.promises[key]
        parts: tuple[str, ...] = promise.formula(unknown, known)
        if key == "exact":
            given = (f"{SYMBOLS[name]} = {words.tex(number, 6)}" for name, number in known.items() if name != unknown)
            parts = parts[0], r"\qquad " + r",\ ".join(given)
        if value is None:
            return parts[0], rf"\quad\text{{only for}}\ m \ge d = {words.tex(self.chosen.dimension, 12)}"
        if unknown != "m" and value >= 1 and key != "exact":
            size = f"= {words.tex(value)}" if value < 1e6 else "> 1"
            return *parts, rf"\ \Rightarrow\ {SYMBOLS[unknown]} {size}\ \text{{(vacuous)}}"
        tiny = unknown == "delta" and value < 1e-300
        return *parts, rf"\ \Rightarrow\ {SYMBOLS[unknown]} " + ("< 10^{-300}" if tiny else f"= {words.tex(value)}")

    def _solutions(self) -> dict[str, dict[str, Any]]:
        def entry(key: str) -> dict[str, Any]:
            found = self.at_m.get(key, {"epsilon": None, "delta": None})
            vacuous = {f"{name}_vacuous": key != "exact" and (value or 0) >= 1 for name, value in found.items()}
            applies = key in self.promises and not self.promises[key].only_for
            return {"applies": applies, "m": self.needs.get(key), **found, **vacuous}

        return {key: entry(key) for key in NAMES}

    def report(self) -> dict[str, Any]:
        scene, size, d = self.scene, self.chosen.size, self.chosen.dimension
        return {
            "m_interval": bounds.m_strips(scene.epsilon, scene.delta),
            "m_finite": self.needs.get("occam"),
            "m_conjunction": bounds.m_conjunction(scene.epsilon, scene.delta, scene.n),
            "m_vc": self.needs["vc"],
            "m_hoeffding": self.needs.get("hoeffding"),
            "m_srm": self.needs["srm"],
            "m_exact": self.needs.get("exact"),
            "srm_penalty": self.at_m["srm"]["epsilon"],
            "class_size": sizes.written(size),
            "log2_size": None if size == "infinite" else math.log2(size),
            "dimension": d,
            "most_dimension": self.most_dimension,
            "bounds": self._solutions(),
        }

    def summary(self) -> list[str]:
        step = self.opening_step
        lines = [self._answer(step), f"{self.chosen.title}: {self.class_in_words()}"]
        for key, name in NAMES.items():
            promise = self.promises.get(key)
            said, why = (self.written(key, step), promise.needs) if promise else ("-", self.reasons[key])
            if promise and promise.only_for:
                why = f"only for {promise.only_for}"
            lines.append(f"{name:<13}{said:>14}  {why}")
        return lines

    def numbers(self) -> Numbers:
        name = "delta" if self.scene.solve_for == "delta" else "epsilon"
        heights = np.column_stack(list(self.curves.values())).tolist()
        rows = (
            [int(m), *(h if math.isfinite(h) else None for h in row)]
            for m, row in zip(self.sizes, heights, strict=True)
        )
        return Numbers(["m", *(f"{key}_{name}" for key in self.curves)], rows)

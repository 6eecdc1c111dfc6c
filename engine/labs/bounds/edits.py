"""Gestures as changes to a scene, and the scene in which another lab tries a promise."""

from shatterlab.engine import labs
from shatterlab.engine.scene import Changes, Refusal, Scene

from .scene import LEAST, MOST_SAMPLES
from .solutions import Solutions

MOST_SIMULATED = 10_000
NUDGE = 1.12


def move(field: str, value: float) -> Changes:
    """m, ε or δ, to two figures."""
    if field == "m":
        return {"m": round(_rounded(max(1, min(value, MOST_SAMPLES))))}
    return {field: _rounded(max(LEAST[field], min(value, 1)))}


def nudge(field: str, value: float, direction: int) -> Changes:
    if field == "m":
        return move(field, max(value * NUDGE, value + 1) if direction > 0 else min(value / NUDGE, value - 1))
    return move(field, value * NUDGE**direction)


def simulation_scene(solved: Solutions, step: int) -> Scene:
    """With the m that is being shown. A bound is tried on the hard problem, where it has the most to prove."""
    fields, scene, focus = dict(solved.hypothesis_class.test), solved.scene, solved.focus or ""
    if not fields:
        raise Refusal("No lab runs these numbers: pick a class first.")
    if problem := solved.problems.get(focus) or solved.problems.get(solved.hard or ""):
        fields |= problem.fields(scene.epsilon)
    m = solved.needs.get(focus) if scene.solve_for == "m" else None
    if fields["lab"] != "shattering":
        fields["m"] = min(solved.stops[step] if m is None else m, MOST_SIMULATED)
    if fields["lab"] not in ("shattering", "overfitting"):
        fields |= {"epsilon": scene.epsilon, "delta": scene.delta}
    try:
        return labs.find(fields["lab"]).scene.parse({**fields, "seed": scene.seed})
    except Refusal as refusal:
        raise Refusal(f"The {labs.TITLES[fields['lab']]} lab cannot simulate this. {refusal}") from None


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")

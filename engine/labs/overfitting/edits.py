"""Gestures as changes to a scene."""

from shatterlab.engine.scene import Changes

from .scene import OverfittingScene

END_STEP = 0.005  # the target's ends stay this far apart
USUAL_CORRUPTION = {"noise": 0.1, "feature_noise": 0.05, "skew": 0.9}


def choose_m(scene: OverfittingScene, wanted: float) -> Changes:
    """The nearest m that the memoriser's chart covers and the cube allows."""
    return {"m": round(max(1, min(wanted, scene.curve_most_m, scene.limits.most_m)))}


def move_end(scene: OverfittingScene, number: int, x: float) -> Changes:
    """One end of the target goes to x, or as near as its neighbours let it."""
    target = scene.target
    low, high = (-END_STEP, *target, 1 + END_STEP)[number : number + 3 : 2]
    wanted = round(max(low + END_STEP, min(high - END_STEP, x)), 3)
    return {"target": (*target[:number], max(0, min(1, wanted)), *target[number + 1 :])} if low < wanted < high else {}


def spread_target(count: int) -> Changes:
    return {"target": tuple(end / (2 * count + 1) for end in range(1, 2 * count + 1))}


def switch_corruption(name: str, on: bool) -> Changes:
    return {name: USUAL_CORRUPTION[name] if on else 0.0}

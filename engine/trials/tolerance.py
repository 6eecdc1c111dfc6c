"""ε and δ, named and explained in the same words in every lab."""

from typing import Any

from shatterlab.engine.scene import number
from shatterlab.engine.text import words

EPSILON, DELTA = "Error allowed ε", "Chance of failure δ"


def epsilon_field(least: float, finest: float) -> Any:
    """Down to `least` when typed, and to `finest` on the slider."""
    help = "A learner fails if its true error is above ε."
    return number(0.1, EPSILON, help, least, 1, slider=(finest, 0.5), step=finest, log=finest < 0.01)


def delta_field(least: float, finest: float) -> Any:
    help = "How often a learner may fail. To be 95% sure of success, allow 5%, or 0.05."
    return number(0.05, DELTA, help, least, 1, slider=(finest, 0.5), step=finest, log=finest < 0.01)


def meant_delta(delta: float) -> float | None:
    """A δ above one half was most likely meant as the chance of success."""
    return float(1 - words.as_written(delta)) if 0.5 < delta < 1 else None


def delta_caution(delta: float) -> str:
    """A sentence to follow an answer, with its space, if δ looks like a chance of success."""
    if (meant := meant_delta(delta)) is None:
        return ""
    return f" δ is the chance of failure: to be {words.percent(delta, 6)} sure, set δ = {words.percent(meant, 6)}."

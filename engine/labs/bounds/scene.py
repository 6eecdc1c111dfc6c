"""The Bounds lab's settings."""

from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from shatterlab.engine.scene import Refusal, Scene, choice, number, setting
from shatterlab.engine.theory import bounds

from . import classes, sizes
from .classes import MOST_BITS, TITLES, Class
from .promises import NAMES

MOST_SAMPLES = 10**15
MOST_SIMULATED = 10_000


class BoundsScene(Scene):
    lab: Literal["bounds"] = "bounds"
    family: str = choice(
        "monotone-conjunctions", "Hypothesis class", "Picking a class fills in its size and its VC dimension.", TITLES
    )
    n: int = number(10, "Variables n", "How many bits each example has.", 1, 5000, slider=(1, 1000), log=True)
    hypotheses: int | Literal["infinite"] | None = setting(
        None, "Class size |H|", "How many hypotheses there are: a number such as 1024 or 3^1000, or infinite."
    )
    vc_dimension: int | None = number(
        None, "VC dimension d", "The size of the largest set that the class shatters.", 0, 10**9,
        slider=(1, 1000), log=True,
    )  # fmt: skip
    solve_for: Literal["m", "epsilon", "delta"] = choice(
        "m", "Solve for", "Each bound ties m, ε and δ together: give two, and it returns the third.",
        {"m": "Samples m", "epsilon": "Accuracy ε", "delta": "Confidence δ"},
    )  # fmt: skip
    epsilon: float = number(
        0.1, "Accuracy ε", "A learner fails if its true error is above ε.", 1e-6, 1, slider=(0.001, 0.5),
        step=0.001, log=True,
    )  # fmt: skip
    delta: float = number(
        0.05, "Confidence δ", "The chance of failure that we are willing to accept.", 1e-30, 1, slider=(0.001, 0.5),
        step=0.001, log=True,
    )  # fmt: skip
    m: int = number(
        200, "Samples m", "How many labelled examples are in hand.", 1, MOST_SAMPLES, slider=(1, 10**6), log=True
    )
    bound: str = choice(
        "best",
        "Bound",
        "The bound whose assumptions and formula are shown.",
        {"best": "The best that applies", **NAMES},
    )

    @property
    def is_custom(self) -> bool:
        """Whether |H| or d is the user's own, so that they describe no class in particular."""
        sized = self.family == "near-tight" and self.hypotheses != "infinite"
        return self.vc_dimension is not None or (self.hypotheses is not None and not sized)

    def chosen(self) -> Class:
        rivals = self.hypotheses if isinstance(self.hypotheses, int) else classes.USUAL_RIVALS
        picked = classes.pick(self.family, self.n, rivals)
        if not self.is_custom:
            return picked
        size, dimension = self.hypotheses, self.vc_dimension
        # Where only one of the two is given, the other keeps to d ≤ log₂|H|.
        if dimension is None:
            dimension = bounds.most_vc_dimension(size) if isinstance(size, int) else picked.dimension
        if size is None:
            beyond = picked.size == "infinite" or dimension > 3 * sizes.MOST_DIGITS
            size = "infinite" if beyond else max(int(picked.size), 2**dimension)
        test = {} if size == "infinite" else classes.pick("near-tight", self.n, size).test
        return Class("Your own numbers", size, dimension, test=test, is_custom=True)

    def fitted(self, changes: dict[str, Any]) -> dict[str, Any]:
        """`changes`, and what follows from them: a class that is picked brings its own |H| and d."""
        if "family" not in changes:
            return changes
        n = min(self.n, MOST_BITS.get(changes["family"], self.n))
        return {"hypotheses": None, "vc_dimension": None, "bound": "best", "n": n, **changes}

    @field_validator("hypotheses", mode="before")
    @classmethod
    def _read_size(cls, value: object) -> object:
        return None if value is None else sizes.read(value)

    @model_validator(mode="after")
    def _check_bits(self) -> Self:
        if self.n > (most := MOST_BITS.get(self.family, self.n)):
            raise Refusal(f"n: for {self.family} the limit is {most:,}")
        return self

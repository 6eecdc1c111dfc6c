"""The Occam lab's settings."""

from typing import Any, Literal

from pydantic import StrictInt

from shatterlab.engine.scene import Refusal, choice, number, quote, setting
from shatterlab.engine.text.words import as_written
from shatterlab.engine.theory.near_tight import worst_failure
from shatterlab.engine.trials import TrialScene, least_m

from .grid import GridClass, class_size
from .near_tight import NearTight

MOST_HYPOTHESES = 100_000
MOST_BITS = 10**8  # size / bad_error: the bits that one trial draws before all its rivals are dead
LARGEST_GRID = {"intervals": 446, "rectangles": 24}
USUAL_M = {"near-tight": 50, "intervals": 20, "rectangles": 25}  # few enough that bad hypotheses often survive
USUAL_GRID = {"intervals": 30, "rectangles": 10}

FAMILIES = {
    "near-tight": "Independent rivals",
    "intervals": "Intervals on a grid",
    "rectangles": "Rectangles on a grid",
}
LEARNERS = {"worst": "The worst survivor", "random": "A survivor at random"}
CHARTS = {
    "grid": "The grid",
    "survivors": "Survivors of this trial",
    "slack": "Slack in the bound",
    "histogram": "Errors of all trials",
    "failures": "Chance of failure",
}


class OccamScene(TrialScene):
    lab: Literal["occam"] = "occam"
    family: str = choice(
        "near-tight", "Hypothesis class",
        "Independent rivals make the bound nearly tight. Shapes on a grid overlap, and leave it loose.", FAMILIES,
    )  # fmt: skip
    size: int = number(
        100, "Hypotheses |H|", "The size of the class: the target and its rivals.", 1, MOST_HYPOTHESES,
        slider=(2, MOST_HYPOTHESES), log=True,
    )  # fmt: skip
    bad_error: float = number(
        0.101, "Rivals' error b", "The true error of each rival. Just above ε they are bad, and hardest to catch.",
        1e-4, 1, slider=(0.01, 0.6), step=0.001,
    )  # fmt: skip
    grid: int = number(10, "Cells a side", "A finer grid holds more hypotheses.", 2, max(LARGEST_GRID.values()))
    target: tuple[StrictInt, ...] = setting(
        (), "Target", "On a grid, the target's first and last column, then its first and last row.", max_length=4
    )
    learner: str = choice("worst", "The learner picks", "Every survivor is right on all samples.", LEARNERS)
    chart: str = choice(
        "survivors", "Chart", "The evidence on show. A second chart joins it if there is room.", CHARTS, view=True
    )

    @property
    def on_grid(self) -> bool:
        return self.family != "near-tight"

    @property
    def m_hard(self) -> int:
        """The exact need of the worst survivor, in a class of this size whose independent rivals are only just bad."""
        size, error = self.experiment().size, just_above(self.epsilon)
        return least_m(lambda m: worst_failure(m, self.epsilon, size, error), self.delta) or 0

    def experiment(self) -> NearTight | GridClass:
        if not self.on_grid:
            return NearTight(self.size, self.bad_error, self.learner)
        left, right, bottom, top = (*self.target, 1, 1)[:4]
        return GridClass(self.grid, _rows(self.family, self.grid), (left - 1, right, bottom - 1, top), self.learner)

    def with_dependent_changes(self, changes: dict[str, Any]) -> dict[str, Any]:
        """`changes`, with whatever else must change for the scene to stay valid and to keep its point."""
        following: dict[str, Any] = {}
        family, grid, epsilon = changes.get("family", self.family), changes.get("grid"), changes.get("epsilon")
        if isinstance(family, str) and self.m == USUAL_M[self.family]:
            following["m"] = USUAL_M[family]
        if isinstance(family, str) and self.chart == usual_chart(self.family):
            following["chart"] = usual_chart(family)
        if family == "near-tight":
            following["target"] = ()
        elif isinstance(family, str) and family != self.family:
            following |= {"grid": USUAL_GRID[family], "target": usual_target(family, USUAL_GRID[family])}
        elif isinstance(grid, int) and 2 <= grid <= LARGEST_GRID[self.family]:
            following["target"] = scaled_target(self.target, self.grid, grid)
            if self.target == usual_target(self.family, self.grid):
                following["target"] = usual_target(self.family, grid)
        if isinstance(epsilon, int | float) and 0 < epsilon <= 1 and self.bad_error == just_above(self.epsilon):
            following["bad_error"] = just_above(epsilon)
        bad_error = changes.get("bad_error", following.get("bad_error", self.bad_error))
        if isinstance(bad_error, int | float) and 0 < bad_error <= 1:
            following["size"] = max(1, min(self.size, most_rivals(bad_error)))
        return super().with_dependent_changes({**following, **changes})

    def complete(self) -> None:
        self.imply("m", USUAL_M[self.family])
        self.imply("chart", usual_chart(self.family))
        self.imply("bad_error", just_above(self.epsilon))
        if self.on_grid:
            self._complete_grid()
        elif self.target:
            raise Refusal("target: the near-tight family's target is always f = 0, so leave it out")
        elif self.chart == "grid":
            raise Refusal("chart: the near-tight family has no grid")
        elif self.size > (most := most_rivals(self.bad_error)):
            raise Refusal(f"size: with bad_error = {self.bad_error:g} the limit is {most:,} hypotheses")

    def _complete_grid(self) -> None:
        largest = LARGEST_GRID[self.family]
        if self.given("size"):
            sizes = {side: class_size(side, _rows(self.family, side)) for side in range(2, largest + 1)}
            self.imply("grid", max((side for side, size in sizes.items() if size <= self.size), default=2))
        else:
            self.imply("grid", USUAL_GRID[self.family])
        if self.grid > largest:
            raise Refusal(f"grid: for {self.family} the limit is {largest} cells a side, or {MOST_HYPOTHESES:,} shapes")
        usual = usual_target(self.family, self.grid)
        self.imply("target", usual)
        ends = zip(self.target[::2], self.target[1::2], strict=False)
        if len(self.target) != len(usual) or not all(1 <= first <= last <= self.grid for first, last in ends):
            raise Refusal(
                f"target: should give first and last cells from 1 to {self.grid}, such as {list(usual)}, "
                f"not {quote(list(self.target))}"
            )


def just_above(epsilon: float) -> float:
    return min(1.0, float(as_written(epsilon) * 101 / 100))


def most_rivals(bad_error: float) -> int:
    return min(MOST_HYPOTHESES, round(MOST_BITS * bad_error))


def usual_chart(family: str) -> str:
    return "survivors" if family == "near-tight" else "grid"


def usual_target(family: str, grid: int) -> tuple[int, ...]:
    return scaled_target((4, 7) if family == "intervals" else (3, 7, 4, 8), 10, grid)


def scaled_target(target: tuple[int, ...], grid: int, new_grid: int) -> tuple[int, ...]:
    """The cells of another grid that cover about the same shape."""
    scaled: list[int] = []
    for first, last in zip(target[::2], target[1::2], strict=True):
        start = min(new_grid, round((first - 1) * new_grid / grid) + 1)
        scaled += start, max(start, round(last * new_grid / grid))
    return tuple(scaled)


def _rows(family: str, grid: int) -> int:
    return grid if family == "rectangles" else 1

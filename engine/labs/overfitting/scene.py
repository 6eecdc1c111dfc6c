"""The Overfitting lab's settings."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from shatterlab.engine.data.presets import PresetData
from shatterlab.engine.data.source import PointsData, TableScene
from shatterlab.engine.scene import Refusal, choice, number, setting
from shatterlab.engine.trials import MAX_TRIALS
from shatterlab.engine.trials.experiments import Experiments, Setup

from .cube import CONCEPTS, CubeProblem
from .cube_learners import LEARNERS
from .intervals import IntervalProblem, ModelSelection
from .lunch import NoFreeLunch

MOST_SAMPLES = 100_000
MOST_LUNCH_SAMPLES = 100
MOST_TARGET_INTERVALS = 10
MOST_CELLS = 4_000_000  # samples × max_k, the size of ERM's table
LONGEST_RUN = 120e6  # a trial's `cost` is in microseconds, roughly
USUAL_RUN = 1e6
USUAL_TRIALS = 1000
_EXPERIMENTS = Experiments({
    "no-free-lunch": Setup({"m": 4, "trial": 1}, ("learner", "bits", "focus")),
    "memoriser": Setup({"m": 100, "trial": 1}, ("n", "distinct", "concept")),
    "srm": Setup({"m": 200, "trial": 1}, ("noise", "feature_noise", "skew", "target", "max_k", "eta", "validation")),
})  # fmt: skip


@dataclass(frozen=True)
class ExperimentLimits:
    """What a scene's experiment can take, at its present sizes."""

    cost: float  # of one trial
    least_m: int = 0
    most_m: int = MOST_SAMPLES
    most_k: int = MOST_CELLS
    past_most_m: str = ""  # why a larger m is refused

    def trials_within(self, time: float) -> int:
        return max(1, int(time // self.cost)) if self.cost else MAX_TRIALS


class OverfittingScene(TableScene):
    MOST_FEATURES: ClassVar[int] = 1

    lab: Literal["overfitting"] = "overfitting"
    experiment: Literal["memoriser", "no-free-lunch", "srm"] = choice(
        "memoriser", "Experiment",
        "A learner that only remembers, any learner on every target, or how rich a class to fit.",
        {"memoriser": "The memoriser", "no-free-lunch": "No free lunch", "srm": "How many intervals?"},
    )  # fmt: skip
    m: int = number(
        100, "Samples m", "How many labelled examples the learner sees.", 0, MOST_SAMPLES, slider=(1, 5000), log=True
    )
    trials: int = number(
        USUAL_TRIALS, "Trials", "How often the experiment is repeated, each time on a fresh sample.",
        1, MAX_TRIALS, slider=(10, 100_000), log=True,
    )  # fmt: skip
    trial: int = number(1, "Trial on the stage", "Which trial is replayed.", 1, MAX_TRIALS, slider=(1, 1000), log=True)
    chart: Literal["errors", "bound", "trials"] = choice(
        "errors", "Chart", "Which chart is shown where there is not room for all.",
        {"errors": "Training and true error", "bound": "SRM's bound", "trials": "Many trials"}, view=True,
    )  # fmt: skip

    n: int = number(10, "Bits n", "Each example is n bits, so the cube has 2ⁿ cells.", 1, 20, slider=(2, 14))
    distinct: bool = setting(
        False, "No repeated samples", "Skip a cell that has been drawn before, so that m samples show m cells."
    )
    concept: str = choice(
        "and", "Target", "The function that labels the cube. Only the first is a two-bit rule.", CONCEPTS
    )

    learner: str = choice("nearest", "Learner", "How the labels of the unseen cells are guessed.", LEARNERS)
    bits: int = choice(
        3, "Cells N", "Every way of labelling the cells is a target.",
        {2: "4 cells, 16 targets", 3: "8 cells, 256 targets"},
    )  # fmt: skip
    focus: int | None = setting(
        None, "Selected target", "Its bit c is the label of cell c. Left out, it is the one that the trial drew.",
        view=True, ge=0, le=255,
    )  # fmt: skip

    target: tuple[Annotated[float, Field(ge=0, le=1)], ...] = setting(
        tuple(n / 7 for n in range(1, 7)), "Target", "The ends of the target's intervals, from left to right.",
        max_length=2 * MOST_TARGET_INTERVALS,
    )  # fmt: skip
    noise: float = number(
        0.1, "Label noise", "The chance that a label is flipped.", 0, 0.5,
        slider=(0, 0.45), step=0.01, percent=True,
    )  # fmt: skip
    feature_noise: float = number(
        0.0, "Feature noise", "x is measured wrongly by up to this much, after it has been labelled.", 0, 0.25,
        slider=(0, 0.15), step=0.005,
    )  # fmt: skip
    skew: float = number(
        0.0, "Sample skew", "The share of the right half's training points that is drawn on the left instead. "
        "True error still counts both halves alike.", 0, 1, step=0.05, percent=True,
    )  # fmt: skip
    max_k: int = number(
        20, "Most intervals k", "The richest class has unions of this many intervals.", 0, 200, slider=(1, 60)
    )
    eta: float = number(
        0.05, "Chance of failure δ", "How often the bound may fail, shared among all the classes.", 1e-12, 1,
        slider=(0.01, 0.5), step=0.01,
    )  # fmt: skip
    validation: float = number(
        0.25, "Share for choosing k", "The share of the sample that the hold-out method keeps back.", 0.01, 0.9,
        slider=(0.05, 0.5), step=0.05, percent=True,
    )  # fmt: skip

    @property
    def table(self) -> PointsData | None:
        """The user's points, if they are what is being learned."""
        return self.data if self.experiment == "srm" and isinstance(self.data, PointsData) else None

    @property
    def bound_invalid(self) -> bool:
        """Whether training and testing differ, so that SRM's score bounds nothing."""
        return self.table is None and self.skew > 0

    @property
    def noisy(self) -> bool:
        return bool(self.noise or self.feature_noise)

    @property
    def curve_most_m(self) -> int:
        """The largest m of the learning curves: far enough to see the memoriser learn, and steady in a drag."""
        return int(min(MOST_SAMPLES, max(4 * 2**self.n, 2 ** math.ceil(math.log2(max(self.m, 16))))))

    @property
    def limits(self) -> ExperimentLimits:
        if self.experiment == "memoriser":
            return _cube_limits(self.cube.cost, self.n, self.distinct, MOST_SAMPLES)
        if self.experiment == "no-free-lunch":
            return _cube_limits(NoFreeLunch.cost, self.bits, self.distinct, MOST_LUNCH_SAMPLES)
        most_k = MOST_CELLS // max(1, len(self.table.points) if self.table else self.m)
        if self.data:
            return ExperimentLimits(0, most_k=most_k)
        return ExperimentLimits(self.problem.cost, least_m=1, most_k=most_k)

    @property
    def cube(self) -> CubeProblem:
        return CubeProblem(self.n, self.concept, self.distinct, (self.m,))

    @property
    def lunch(self) -> NoFreeLunch:
        return NoFreeLunch(self.bits, self.learner, self.m, self.distinct)

    @property
    def problem(self) -> IntervalProblem:
        return IntervalProblem(self.target, self.noise, self.feature_noise, self.skew, self.m, self.selection)

    @property
    def selection(self) -> ModelSelection:
        return ModelSelection(self.max_k, self.eta, self.validation)

    def with_table(self, data: PointsData, test: PointsData | None, holdout: float) -> Self:
        changes = {"experiment": "srm", "data": data, "test": test, "holdout": holdout}
        return self.edit(**self.with_dependent_changes(changes))

    def with_dependent_changes(self, changes: dict[str, Any]) -> dict[str, Any]:
        """`changes`, and whatever else must change to keep the scene within its limits."""
        all_changes = _EXPERIMENTS.with_defaults(changes, self.experiment)
        if any(name in all_changes and all_changes[name] != getattr(self, name) for name in ("bits", "trial")):
            all_changes = {"focus": None, **all_changes}
        for name in ("m", "max_k", "trials"):
            scene = self.model_copy(update=all_changes)
            # A value that was asked for, or one beyond any limit, is left for `complete` to refuse.
            if name not in changes and scene._sizes_in_range():
                limits = scene.limits
                most = {"m": limits.most_m, "max_k": limits.most_k, "trials": limits.trials_within(LONGEST_RUN)}[name]
                if getattr(scene, name) > most:
                    all_changes[name] = most
        return all_changes

    def _sizes_in_range(self) -> bool:
        return (
            self.bits in (2, 3)
            and self.n in range(1, 21)
            and self.m in range(MOST_SAMPLES + 1)
            and self.max_k in range(201)
        )

    def complete(self) -> None:
        self.imply("experiment", "srm" if self.data is not None else _EXPERIMENTS.implied(self, "memoriser"))
        self._check_data()
        _EXPERIMENTS.imply_defaults(self, self.experiment)
        self.imply("m", min(self.m, self.limits.most_m))
        limits = self.limits
        if self.m > limits.most_m:
            raise Refusal(f"m: {limits.past_most_m}")
        if self.m < limits.least_m:
            raise Refusal("m: SRM needs at least 1 sample")
        if self.focus is not None and self.focus >= self.lunch.targets:
            raise Refusal(f"focus: the targets of {self.lunch.cells} cells go up to {self.lunch.targets - 1}")
        if self.max_k > limits.most_k:
            raise Refusal(f"max_k: with this many samples the limit is {limits.most_k:,}")
        self.imply("trials", min(USUAL_TRIALS, max(20, limits.trials_within(USUAL_RUN))))
        if self.trials > (most := limits.trials_within(LONGEST_RUN)):
            raise Refusal(f"trials: with these sizes the limit is {most:,} trials")

    def _check_data(self) -> None:
        if len(self.target) % 2 or any(left >= right for left, right in pairwise(self.target)):
            raise Refusal("target: should be the ends of its intervals in rising order, such as [0.2, 0.4, 0.7, 0.9]")
        for name, data in (("data", self.data), ("test", self.test)):
            if isinstance(data, PresetData):
                raise Refusal(f"{name}: this lab learns from one feature, and no preset has just one")
            if isinstance(data, PointsData) and len(data.points) == 0:
                raise Refusal(f"{name}: has no points")
            if isinstance(data, PointsData) and (width := np.asarray(data.points).shape[1]) != 1:
                raise Refusal(f"{name}: has {width:,} features, but this lab learns from exactly one")
        if self.test and not self.data:
            raise Refusal("test: needs data to train on")


def _cube_limits(cost: float, bits: int, distinct: bool, most_m: int) -> ExperimentLimits:
    if distinct and 2**bits < most_m:
        cause = f"a cube of {bits} bits has only {2**bits:,} distinct cells"
        return ExperimentLimits(cost, most_m=2**bits, past_most_m=cause)
    return ExperimentLimits(cost, most_m=most_m, past_most_m=f"in this experiment the limit is {most_m:,} samples")

"""The Overfitting lab's settings."""

from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from shatterlab.engine.data.presets import PresetData
from shatterlab.engine.data.source import PointsData, TableScene
from shatterlab.engine.scene import Refusal, choice, number, setting
from shatterlab.engine.trials import MAX_TRIALS

from .cube import CONCEPTS, Cube
from .line import Line, Selection

MOST_SAMPLES = 100_000
MOST_TARGET_INTERVALS = 10
MOST_CELLS = 4_000_000  # samples × max_k, the size of ERM's table
LONGEST_RUN = 120e6  # a survey's `cost` is in microseconds, roughly
USUAL_RUN = 1e6
USUAL_TRIALS = 1000
USUAL_M = {"memoriser": 100, "srm": 200}

_MEMORISER_FIELDS = {"n", "distinct", "concept"}
_SRM_FIELDS = {"noise", "feature_noise", "skew", "target", "max_k", "eta", "validation"}


class OverfittingScene(TableScene):
    MOST_FEATURES: ClassVar[int] = 1

    lab: Literal["overfitting"] = "overfitting"
    experiment: Literal["memoriser", "srm"] = choice(
        "memoriser", "Experiment", "A learner that only remembers, or the choice of how rich a class to fit.",
        {"memoriser": "The memoriser", "srm": "Choosing k by SRM"},
    )  # fmt: skip
    m: int = number(
        100, "Samples m", "How many labelled examples the learner sees.", 0, MOST_SAMPLES, slider=(1, 5000), log=True
    )
    trials: int = number(
        USUAL_TRIALS, "Trials", "How often the experiment is repeated, each time on a fresh sample.",
        1, MAX_TRIALS, slider=(10, 100_000), log=True,
    )  # fmt: skip
    trial: int = number(1, "Trial on the stage", "Which trial is replayed.", 1, MAX_TRIALS, slider=(1, 1000), log=True)
    chart: Literal["errors", "trials"] = choice(
        "errors", "Chart", "Which chart is shown where there is room for only one.",
        {"errors": "Training and true error", "trials": "Many trials"},
    )  # fmt: skip

    n: int = number(10, "Variables n", "Each example is n bits, so the cube has 2ⁿ cells.", 1, 20, slider=(2, 14))
    distinct: bool = setting(
        False, "No repeated samples", "Skip a cell that has been drawn before, so that m samples show m cells."
    )
    concept: str = choice(
        "and", "Target", "The function that labels the cube. Only the first is in the small class.", CONCEPTS
    )

    target: tuple[Annotated[float, Field(ge=0, le=1)], ...] = setting(
        tuple(n / 7 for n in range(1, 7)), "Target", "The ends of the target's intervals, from left to right.",
        max_length=2 * MOST_TARGET_INTERVALS,
    )  # fmt: skip
    noise: float = number(
        0.1, "Label noise", "The chance that a label is flipped, in training and in testing alike.", 0, 0.5,
        slider=(0, 0.45), step=0.01, percent=True,
    )  # fmt: skip
    feature_noise: float = number(
        0.0, "Feature noise", "x is measured wrongly by up to this much, in training and in testing alike.", 0, 0.25,
        slider=(0, 0.15), step=0.005,
    )  # fmt: skip
    skew: float = number(
        0.0, "Sample skew", "The share of the right half's training points that is drawn on the left instead. "
        "True error still counts both halves alike.", 0, 1, step=0.05, percent=True,
    )  # fmt: skip
    max_k: int = number(20, "Largest k", "The richest class has unions of this many intervals.", 0, 200, slider=(1, 60))
    eta: float = number(
        0.05, "Confidence η", "The chance that the bound is allowed to fail, shared among all the classes.", 1e-12, 1,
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
    def cube(self) -> Cube:
        return Cube(self.n, self.concept, self.distinct, (self.m,))

    @property
    def line(self) -> Line:
        return Line(self.target, self.noise, self.feature_noise, self.skew, self.m, self.selection)

    @property
    def selection(self) -> Selection:
        return Selection(self.max_k, self.eta, self.validation)

    def with_table(self, data: PointsData, test: PointsData | None, holdout: float) -> Self:
        return self.edit(**self.fitted({"experiment": "srm", "data": data, "test": test, "holdout": holdout}))

    def fitted(self, changes: dict[str, Any]) -> dict[str, Any]:
        """`changes`, and whatever else must change to keep the scene within its limits."""
        fitted = dict(changes)
        if changes.get("experiment", self.experiment) != self.experiment:
            fitted = {"m": USUAL_M[changes["experiment"]], "trial": 1, **changes}
        for name, limit in (("m", "_most_m"), ("max_k", "_most_k"), ("trials", "_most_trials")):
            scene = self.model_copy(update=fitted)
            # A value that was asked for, or one beyond any limit, is left for the validator to refuse.
            if name not in changes and scene._is_plausible() and getattr(scene, name) > getattr(scene, limit)():
                fitted[name] = getattr(scene, limit)()
        return fitted

    def _is_plausible(self) -> bool:
        return 1 <= self.n <= 20 and 0 <= self.m <= MOST_SAMPLES and 0 <= self.max_k <= 200

    def _most_m(self) -> int:
        return int(min(2**self.n, MOST_SAMPLES)) if self.experiment == "memoriser" and self.distinct else MOST_SAMPLES

    def _most_k(self) -> int:
        rows = len(self.table.points) if self.table else self.m if self.experiment == "srm" else 0
        return int(MOST_CELLS // max(1, rows))

    def _most_trials(self, time: float = LONGEST_RUN) -> int:
        if self.experiment == "srm" and self.data:
            return MAX_TRIALS
        return max(1, int(time // (self.cube if self.experiment == "memoriser" else self.line).cost))

    @model_validator(mode="before")
    @classmethod
    def _infer_experiment(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        on_line = fields.get("data") is not None or (
            fields.keys() & _SRM_FIELDS and not fields.keys() & _MEMORISER_FIELDS
        )
        return {"experiment": "srm" if on_line else "memoriser", **fields}

    @model_validator(mode="wrap")
    @classmethod
    def _suit_and_check(cls, fields: Any, validate: Any) -> Any:
        """Sizes that were left out suit those that were given."""
        scene: OverfittingScene = validate(fields)
        given = scene.model_fields_set
        if "m" not in given:
            scene = scene.model_copy(update={"m": min(USUAL_M[scene.experiment], scene._most_m())})
        scene._check_sample()
        if "trials" not in given:
            scene = scene.model_copy(update={"trials": min(USUAL_TRIALS, max(20, scene._most_trials(USUAL_RUN)))})
        if scene.trials > scene._most_trials():
            raise Refusal(f"trials: with these sizes the limit is {scene._most_trials():,} trials")
        return scene

    def _check_sample(self) -> None:
        if len(self.target) % 2 or any(left >= right for left, right in pairwise(self.target)):
            raise Refusal("target: should be the ends of its intervals in rising order, such as [0.2, 0.4, 0.7, 0.9]")
        for name, data in (("data", self.data), ("test", self.test)):
            if isinstance(data, PresetData):
                raise Refusal(f"{name}: this lab learns from one feature, and no preset has just one")
            if isinstance(data, PointsData) and not data.points:
                raise Refusal(f"{name}: has no points")
            if isinstance(data, PointsData) and len(data.points[0]) != 1:
                raise Refusal(f"{name}: has {len(data.points[0]):,} features, but this lab learns from exactly one")
        if self.test and not self.data:
            raise Refusal("test: needs data to train on")
        if self.m > self._most_m():
            raise Refusal(f"m: a cube of {self.n} bits has only {2**self.n:,} distinct cells")
        if self.experiment == "srm" and not self.data and self.m == 0:
            raise Refusal("m: SRM needs at least 1 sample")
        if self.max_k > self._most_k():
            raise Refusal(f"max_k: with this many samples the limit is {self._most_k():,}")

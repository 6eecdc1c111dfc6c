"""What decides the Margins lab's picture."""

import math
from typing import Any, Literal, Self

from shatterlab.engine.data.dataset import DataScene, width_of
from shatterlab.engine.data.presets import PLANE_FEATURES, PRESETS, PresetData
from shatterlab.engine.data.source import Data, PointsData
from shatterlab.engine.scene import Refusal, choice, number, setting

MOST_POINTS = 2_000
SMALLEST, LARGEST = 1e-6, 1e6  # of C and g

KERNELS = {"linear": "Linear", "polynomial": "Polynomial", "gaussian": "Gaussian"}
CHARTS = {
    "leave-one-out": "Leave one out",
    "c": "Errors against C",
    "g": "Errors against g",
    "samples": "Many samples",
    "lift": "The kernel’s lift",
}
_LIFTING = {"kernel": "polynomial", "degree": 2, "standardise": False}
_POSITIVES = (2.0, 5.0), (6.6, 7.0), (0.5, 5.2), (1.8, 6.6), (3.6, 6.8), (0.3, 7.4), (6.0, 7.8), (2.9, 7.9)
_NEGATIVES = (4.6, 4.0), (3.2, 0.2), (4.9, 0.7), (6.8, 1.3), (9.0, 2.4), (6.0, 0.1), (8.0, 0.5), (9.7, 1.2)
TWO_GROUPS = PointsData(
    points=_POSITIVES + _NEGATIVES, labels=[1] * 8 + [-1] * 8, features=PLANE_FEATURES, name="Two groups"
)


class MarginsScene(DataScene):
    lab: Literal["margins"] = "margins"
    data: Data = setting(TWO_GROUPS, "Data", "The training points.")
    kernel: str = choice(
        "linear", "Kernel", "How alike two points count as. It decides how the boundary bends.", KERNELS
    )
    c: float | None = number(
        None, "Slack penalty C", "The cost of each unit of slack. A large C allows little of it.", SMALLEST,
        LARGEST, slider=(0.01, 10_000), step=0.001, log=True,
    )  # fmt: skip
    degree: int = number(2, "Degree", "The highest power in the polynomial kernel.", 1, 8)
    g: float = number(
        1.0, "Sharpness g", "The larger g is, the shorter each point's reach under the Gaussian kernel.", SMALLEST,
        LARGEST, slider=(0.01, 1000), step=0.001, log=True,
    )  # fmt: skip
    standardise: bool = setting(
        False, "Standardise the features", "Give each feature mean 0 and spread 1, so that its unit does not matter."
    )
    turn: float | None = number(
        None, "Turn the grey line", "Degrees between the maximum-margin line and another.", -90, 90, slider=(-45, 45),
        step=0.5, view=True,
    )  # fmt: skip
    chart: str = choice("leave-one-out", "Chart", "The evidence beside the points.", CHARTS)
    trials: int = number(100, "Samples", "How many fresh samples are drawn.", 1, 2_000, slider=(10, 1000), log=True)

    @property
    def cap(self) -> float:
        """The most that a multiplier α can be."""
        return self.c or math.inf

    @property
    def can_be_redrawn(self) -> bool:
        """Whether the points are a sample of a known distribution."""
        return isinstance(self.data, PresetData) and PRESETS[self.data.preset].shape is not None

    @property
    def lifts(self) -> bool:
        """Whether the chart shows the kernel's space, which fits in a plane only for these settings."""
        has_kernel = all(getattr(self, name) == value for name, value in _LIFTING.items())
        return self.chart == "lift" and self.width == 1 and has_kernel

    def complete(self) -> None:
        super().complete()
        rows = len(self.data.points) if isinstance(self.data, PointsData) else 0
        if isinstance(self.data, PresetData) and self.can_be_redrawn:
            rows = self.data.size
        if self.test is None:
            rows -= round(self.holdout * rows)
        if rows > MOST_POINTS:
            raise Refusal(
                f"data: has {rows:,} training points, and Margins takes at most {MOST_POINTS:,}; use fewer, or keep "
                "more back for testing"
            )

    def with_dependent_changes(self, changes: dict[str, Any]) -> dict[str, Any]:
        if isinstance(preset := changes.get("data"), PresetData):
            return {"standardise": (width_of(preset) or 0) > 2, **changes}
        if changes.get("chart") == "lift" and self.width == 1:
            return {**_LIFTING, **changes}
        if changes.get("chart") == "g":
            return {"kernel": "gaussian", **changes}
        if self.chart == "g" and changes.get("kernel", "gaussian") != "gaussian":
            return {"chart": "c", **changes}
        return changes

    def with_table(self, data: PointsData, test: PointsData | None, holdout: float) -> Self:
        """A real table can seldom be separated, and its columns have units of their own."""
        if test is None and len(data.points) > MOST_POINTS:
            holdout = min(0.9, max(holdout, math.ceil(100 - 100 * MOST_POINTS / len(data.points)) / 100))
        return super().with_table(data, test, holdout).edit(c=self.c or 1.0, standardise=True)

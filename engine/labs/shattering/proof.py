"""Why the dimension is d: some set of d points is shattered, and no set of d + 1 is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from shatterlab.engine.families.dimension import DimensionSearch
from shatterlab.engine.families.dimension_search import BY_DUDLEY
from shatterlab.engine.families.family import Proved
from shatterlab.engine.families.half_planes import HalfPlanes
from shatterlab.engine.families.points import Points
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.lab import Caption

from . import radon, wording
from .dudley_argument import DudleyArgument, argue
from .labeling_table import LabelingTable, find_finished, read_labeling
from .result import ShatteringResult
from .scene import ShatteringScene


@dataclass(frozen=True, eq=False)
class DimensionProof(ShatteringResult):
    """The player shows each labeling of the example, and at its last step draws the argument."""

    example: LabelingTable  # d points that are shattered; where d is infinite, as many as the scene has
    attempt: LabelingTable | None  # the scene's first d + 1 points, if it has so many
    argument: str

    @property
    def labeling_tables(self) -> tuple[LabelingTable, ...]:
        return self.labelings, self.example, self.attempt or self.labelings

    @property
    def chosen(self) -> tuple[LabelingTable, int]:
        labelings = self.attempt or (self.example if self.dimension.infinite else self.labelings)
        return labelings, labelings.featured

    @property
    def steps(self) -> int:
        return self.example.total

    @property
    def radon_partition(self) -> radon.RadonPartition | None:
        """Of the four points on which half-planes fail."""
        if not self.attempt or not isinstance(self.attempt.family, HalfPlanes):
            return None
        certificate = self.attempt.verdicts[self.attempt.featured].certificate
        return radon.partition(self.attempt.points.exact, certificate) if certificate else None

    def quotable(self, step: int) -> dict[str, Any]:
        partition = self.radon_partition
        return super().quotable(step) | (partition.quotable() if partition else {})

    def pace(self, step: int) -> float:
        return 0.8 if step == self.steps else max(2, min(16, self.steps / 6))

    def mask_at(self, step: int) -> int:
        """The example's labeling. The last step of an infinite class rests on the featured one."""
        return int(self.example.masks[step]) if step < self.steps else self.example.featured

    def caption(self, step: int) -> Caption:
        return wording.proving(self.example, step)

    def report(self) -> dict[str, Any]:
        return {**super().report(), "shattered_set": [list(map(float, point)) for point in self.example.points.exact]}

    def summary(self) -> list[str]:
        answer, *rest = super().summary()
        some, none = wording.proof_headings(self.example)
        return [answer, f"{some}: {wording.coordinates(self.example.points.exact)}", f"{none}. {self.argument}", *rest]


@dataclass(frozen=True, eq=False)
class SearchedProof(ShatteringResult):
    """For a class that comes with no proof. The player steps through the search, one n at a time."""

    worked: DudleyArgument | None  # for a rule that is one inequality

    @property
    def dudley(self) -> DudleyArgument | None:
        """The argument on the scene's points, unless the solver has proved a better bound."""
        return self.worked if self.class_search and self.class_search.method == BY_DUDLEY else None

    @property
    def steps(self) -> int:
        return self.dimension.at_least + 1

    def caption(self, step: int) -> Caption:
        return wording.searching_dimension(self.labelings, self.search or DimensionSearch(), step)

    def summary(self) -> list[str]:
        answer, *rest = super().summary()
        worked = self.dudley.lines() if self.dudley else []
        return [answer, *wording.search_findings(self.search or DimensionSearch()), *worked, *rest]

    def report(self) -> dict[str, Any]:
        return {**super().report(), "dudley": self.dudley and self.dudley.report()}


def prove_by_search(scene: ShatteringScene, labelings: LabelingTable) -> SearchedProof:
    mask = labelings.featured if scene.labeling is None else read_labeling(scene.labeling)
    family = labelings.family
    worked = argue(family.rule, labelings.points.exact, mask) if isinstance(family, Typed) else None
    if worked and scene.labeling is None:
        mask = worked.forbidden(mask)
    return SearchedProof(scene, 1, labelings.with_wall_page(labelings.masks, mask), mask, worked)


def prove(
    scene: ShatteringScene, family: Proved, labelings: LabelingTable, known: Sequence[LabelingTable]
) -> DimensionProof:
    d, points, attempt = family.dimension.exact, labelings.points, None
    shattered = Points(family.shattered_set(d or max(1, len(points))))
    example = find_finished(family, shattered, known) or LabelingTable.of(family, shattered)
    example = example.with_wall_page(example.masks, 0 if d else example.featured)  # where the player ends
    if d and len(points) > d:
        first = Points(points.exact[: d + 1], points.grid)
        attempt = find_finished(family, first, [labelings, *known]) or LabelingTable.of(family, first)
        attempt = attempt.with_verdicts([attempt.featured])
    mask = labelings.featured
    return DimensionProof(scene, 1, labelings.with_verdicts([mask]), mask, example, attempt, family.argument)

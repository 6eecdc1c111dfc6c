"""The Shattering lab's scene. Fields that are left out take values that suit the class and the points."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationInfo, field_validator, model_validator

from shatterlab.engine.families import FAMILIES, find
from shatterlab.engine.families.family import Family
from shatterlab.engine.families.points import Grid, Points, name
from shatterlab.engine.scene import Model, Refusal, Scene, choice, number, quote, setting

from .arrangements import opening_points
from .boards import BOARDS, MOST_POINTS, Board, Powers, fitted_grid, frames
from .coordinates import Coordinate, exact, exact_points

MOST_BITS = 12

WrittenPoints = tuple[Annotated[tuple[Coordinate, ...], Field(max_length=MOST_BITS)], ...]


class StageGrid(Model):
    centre: tuple[Coordinate, Coordinate] = (0, 0)
    step: Coordinate = 1

    @field_validator("step")
    @classmethod
    def _check_step(cls, step: Coordinate) -> Coordinate:
        if step <= 0:
            raise Refusal(f"should be greater than 0, not {step}")
        return step

    @property
    def exact(self) -> Grid:
        return Grid(exact_points((self.centre,))[0], exact(self.step))


class ShatteringScene(Scene):
    model_config = ConfigDict(validate_default=True)

    lab: Literal["shattering"] = "shattering"
    family: str = choice(
        "half-planes", "Hypothesis class", "The set H of rules that may be used to label the points.",
        {key: family.title for key, family in FAMILIES.items()},
    )  # fmt: skip
    k: int = number(1, "k", "How many intervals a union may have, or how many sides a polygon.", 1, 100, slider=(1, 7))
    bits: int = number(3, "Variables", "The number of bits in each point of the cube.", 1, MOST_BITS, slider=(1, 4))
    points: WrittenPoints = setting(None, "Points", "Each is a list of coordinates.", max_length=MOST_POINTS)
    grid: StageGrid = setting(None, "Grid", "The part of the line or plane on the stage, and what points snap to.")
    labeling: str | None = setting(None, "Labeling", "The one on the stage, such as +-+; null for a telling one.")
    mode: str = choice(
        "explore", "Activity", "Look through the labelings, see the proof of the dimension, or play the VC game.",
        {"explore": "Explore", "why": "Why this dimension?", "game": "The VC game"},
    )  # fmt: skip
    chart: str = choice(
        "wall", "Beside the stage", "Which picture gets the room. Both are shown where they fit.",
        {"wall": "Every labeling", "growth": "Growth function"},
    )  # fmt: skip
    only_impossible: bool = setting(False, "Only impossible ones", "Leave the realisable labelings off the wall.")
    show_subset: bool = setting(
        False, "Largest shattered subset", "Ring as many of these points as the class can label in every way."
    )
    turn: Literal["place", "fit", "fits", "impossible"] = setting(
        "place", "Turn", "In the game: placing points, fitting a hypothesis, or the call that the player made."
    )
    handles: WrittenPoints = setting((), "Handles", "The player's hypothesis in the game.", max_length=MOST_POINTS)

    @property
    def hypotheses(self) -> Family:
        return find(self.family, self.k, self.bits)

    @property
    def sample(self) -> Points:
        return Points(exact_points(self.points), self.grid.exact)

    @property
    def board(self) -> Board:
        return BOARDS[self.hypotheses.domain](self.grid.exact, self.bits, exact_points(self.points))

    @model_validator(mode="before")
    @classmethod
    def _suit_the_class(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or not (family := FAMILIES.get(str(fields.get("family")))):
            return fields
        suited = {"k": family.usual_k}
        match fields.get("points"):
            case [[*first], *_] if family.domain == "cube" and 1 <= len(first) <= MOST_BITS:
                suited["bits"] = len(first)
        return suited | fields

    @field_validator("points", mode="before")
    @classmethod
    def _default_points(cls, points: object, info: ValidationInfo) -> object:
        if isinstance(points, list | tuple) and len(points) > MOST_POINTS:
            raise Refusal(f"has {len(points):,} points: the limit is {MOST_POINTS}")
        family = _family_so_far(info)
        return points if points is not None else opening_points(family) if family else ()

    @field_validator("points")
    @classmethod
    def _check_points(cls, points: WrittenPoints, info: ValidationInfo) -> WrittenPoints:
        if family := _family_so_far(info):
            for index, point in enumerate(exact_points(points)):
                if fault := _fault(family, point):
                    raise Refusal(f"point {index + 1} ({name(index)}) {fault}")
        return points

    @field_validator("grid", mode="before")
    @classmethod
    def _default_grid(cls, grid: object) -> object:
        return _UNCHOSEN if grid is None else grid

    @field_validator("grid")
    @classmethod
    def _frame_the_points(cls, grid: StageGrid, info: ValidationInfo) -> StageGrid:
        """A grid that holds the points is kept, so the stage stands still during a drag."""
        family = _family_so_far(info)
        if not family or family.domain not in ("line", "plane"):
            return StageGrid()
        points, reach = exact_points(info.data.get("points", ())), BOARDS[family.domain].reach
        centred = family.needs_origin and family.domain == "plane"
        if family.needs_origin and not centred:
            points += ((0,),)
        if grid is not _UNCHOSEN and frames(grid.exact, points, reach) and not (centred and any(grid.centre)):
            return grid
        fitted = fitted_grid(points, reach, centred)
        return StageGrid.parse({"centre": fitted.centre, "step": fitted.step})

    @field_validator("labeling")
    @classmethod
    def _check_labeling(cls, labeling: str | None, info: ValidationInfo) -> str | None:
        if labeling is None or "points" not in info.data:
            return labeling
        labeling, count = labeling.replace("−", "-"), len(info.data["points"])
        if len(labeling) != count or labeling.strip("+-"):
            raise Refusal(f"should be one + or - for each of the {count} points, not {quote(labeling)}")
        return labeling

    @model_validator(mode="after")
    def _check_activity(self) -> Self:
        family = self.hypotheses
        if self.mode == "why" and not can_explain(family):
            raise Refusal(f"mode: the proof needs {(family.dimension or 0) + 1} points, and the limit is {MOST_POINTS}")
        if self.handles:
            handles, first = exact_points(self.handles), family.first_handles(self.sample)
            if list(map(len, handles)) != list(map(len, first)):
                raise Refusal(f"handles: should be empty, or {len(first)} lists like those that the game saves")
            if family.domain in ("line", "plane") and not frames(self.grid.exact, handles, self.board.reach + 1):
                raise Refusal("handles: should lie on the stage")
        return self


_UNCHOSEN = StageGrid.model_construct()


def can_explain(family: Family) -> bool:
    return (family.dimension or 0) < MOST_POINTS


def _family_so_far(info: ValidationInfo) -> Family | None:
    """None when a field that decides it has been refused."""
    known = info.data
    return find(known["family"], known["k"], known["bits"]) if {"family", "k", "bits"} <= set(known) else None


def _fault(family: Family, point: tuple[Any, ...]) -> str:
    size = {"plane": 2, "cube": family.bits}.get(family.domain, 1)
    if len(point) != size:
        return f"should have {size} coordinate{'s' * (size > 1)} for {family.name}, not {len(point)}"
    if family.domain == "cube" and not set(point) <= {0, 1}:
        return "should have bits, 0 or 1, as its coordinates"
    if family.domain == "circle" and not 0 <= point[0] < 360:
        return "should be an angle on the circle: at least 0 and less than 360 degrees"
    if family.domain == "powers" and point not in Powers(Grid(), 1, ()).sites():
        return "should be one of 0.5, 0.25, 0.125 and so on down to 2⁻¹⁶"
    return ""

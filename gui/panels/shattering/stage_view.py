"""What the stage shows at one position of the player."""

from typing import Literal, NamedTuple

from shatterlab.engine.families.shapes import Hypothesis
from shatterlab.engine.labs.shattering.boards import PointBoard
from shatterlab.engine.labs.shattering.game import VcGame
from shatterlab.engine.labs.shattering.labeling_table import Verdict
from shatterlab.engine.labs.shattering.radon import RadonPartition
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.gui.plotting import Axis, Part

from .parts import ATTEMPT, WITNESS


class StagedLabeling(NamedTuple):
    """A labeling as the stage shows it at one step of the player."""

    mask: int | None  # None while the points have no labels
    verdict: Verdict | None = None
    game: VcGame | None = None  # draws the player's own hypothesis
    mistakes: tuple[int, ...] = ()  # the points that the hypothesis on show mislabels

    @property
    def hypothesis(self) -> Hypothesis | None:
        if self.game:
            return self.game.attempt
        return self.verdict.witness if self.verdict else None

    @property
    def hypothesis_part(self) -> Part:
        return ATTEMPT if self.game else WITNESS


class StageView(NamedTuple):
    scene: ShatteringScene
    board: PointBoard
    now: StagedLabeling
    before: StagedLabeling | None = None
    share: float = 1  # of the way from `before` to `now`
    subset: tuple[int, ...] | None = None  # a largest shattered one, to ring
    editable: bool = True
    can_add_points: bool = True
    shortcuts: Literal["", "top", "right"] = ""  # where there is room for the arrangements' buttons
    details_room: tuple[float, float] = (0, 0)  # design pixels for a rule's conditions: to the right, or else on top
    radon: RadonPartition | None = None  # to write on the points
    with_grid: bool = True
    frame: tuple[Axis, Axis] | None = None  # the part of the plane on show, where that is not the whole board
    large: bool = False  # for the back row

    @property
    def shown(self) -> StagedLabeling:
        return self.before if self.before and self.share < 0.5 else self.now

"""What the cards of the Forests lab show at one position of the player."""

import math
from typing import NamedTuple

from shatterlab.engine.labs.forests.grove import Grove, Phase, Turn
from shatterlab.gui.plotting.motion import share_of_step


class TreeOnShow(NamedTuple):
    tree: int  # the tree on show, from 1; 0 before the first
    phase: Phase
    share: float  # of the phase that is over
    voters: int  # the trees in the vote, once the phase is over
    slow: bool  # the tree on show is in slow motion
    concealed: bool

    @classmethod
    def at(cls, grove: Grove, t: float, concealed: bool) -> "TreeOnShow":
        turn = grove.turn(math.ceil(t))
        return cls(turn.tree, turn.phase, share_of_step(t), turn.voters, turn.tree <= grove.slow, concealed)

    @property
    def turn(self) -> Turn:
        return Turn(self.tree, self.phase)

    def alone(self, tree: int) -> "TreeOnShow":
        """One tree with all its cuts, wherever the player stands."""
        return self._replace(tree=tree, phase="splits", share=1.0, slow=False)

    @property
    def grown(self) -> float:
        """The share of the tree's levels that can be seen. The first levels, which matter most, take longest."""
        return self.share**2 if self.phase == "splits" else float(self.phase == "vote")

    @property
    def drawn(self) -> float:
        """The share of the sample that has been drawn. It starts once the earlier vote has faded."""
        return max(0.0, 1 - 1.2 * (1 - self.share)) if self.phase == "sample" else float(self.phase != "points")

    def during(self, phase: Phase) -> "TreeOnShow":
        """The same frame for a card that moves only in one phase, and so need not be painted again in the others."""
        return self if self.phase == phase else self._replace(share=1.0)

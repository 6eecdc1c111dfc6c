"""The Overfitting lab: the memoriser on a cube, and structural risk minimisation on a line."""

from collections.abc import Iterator

from shatterlab.engine.lab import Lab

from . import memoriser, srm
from .memoriser import MemoriserResult
from .scene import OverfittingScene
from .srm import SrmResult

OverfittingResult = MemoriserResult | SrmResult


def run(scene: OverfittingScene, earlier: OverfittingResult | None) -> Iterator[OverfittingResult]:
    if scene.experiment == "memoriser":
        return memoriser.run(scene, earlier if isinstance(earlier, MemoriserResult) else None)
    return srm.run(scene, earlier if isinstance(earlier, SrmResult) else None)


LAB = Lab(OverfittingScene, run)

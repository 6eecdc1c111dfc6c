"""Solves every bound for a scene."""

from collections.abc import Iterator
from dataclasses import replace

from shatterlab.engine.lab import Lab

from .result import BoundsResult
from .scene import BoundsScene
from .solutions import Solutions


def run(scene: BoundsScene, earlier: BoundsResult | None) -> Iterator[BoundsResult]:
    """A single result, which takes a few hundredths of a second."""
    same = earlier and not scene.changes(earlier.scene)
    yield BoundsResult(scene, 1, replace(earlier.solved, scene=scene) if earlier and same else Solutions.of(scene))


LAB = Lab(BoundsScene, run)

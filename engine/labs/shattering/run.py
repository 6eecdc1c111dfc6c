"""The Shattering lab: which labelings of a set of points a class can make, with a proof for every answer."""

from collections.abc import Iterator

from shatterlab.engine.lab import Lab

from .census import Census
from .explore import explore
from .game import play
from .proof import prove
from .result import ShatteringResult
from .scene import ShatteringScene


def run(scene: ShatteringScene, earlier: ShatteringResult | None) -> Iterator[ShatteringResult]:
    """One result, since even sixteen points take only a frame or two."""
    known = earlier.censuses if earlier else ()
    census = Census.of(scene.hypotheses, scene.sample, *known)
    if scene.mode == "why":
        yield prove(scene, census, known)
    else:
        yield play(scene, census) if scene.mode == "game" else explore(scene, census, earlier)


LAB = Lab(ShatteringScene, run)

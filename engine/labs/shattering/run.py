"""The Shattering lab: which labelings of a set of points a class can make, with a proof for every answer."""

from collections.abc import Iterator

from shatterlab.engine.families.family import Playable, Proved
from shatterlab.engine.lab import Lab

from .census import ALL_PROOFS_UP_TO, Census, recall
from .explore import explore
from .game import play
from .proof import prove
from .result import ShatteringResult
from .scene import ShatteringScene


def run(scene: ShatteringScene, earlier: ShatteringResult | None) -> Iterator[ShatteringResult]:
    """One result, since even sixteen points take only a frame or two."""
    known = earlier.censuses if earlier else ()
    family = scene.hypotheses
    census = recall(family, scene.sample, known) or Census.of(family, scene.sample)
    if len(census.points) <= ALL_PROOFS_UP_TO:
        census = census.judged(census.masks.tolist())
    if scene.mode == "why" and isinstance(family, Proved):
        yield prove(scene, family, census, known)
    elif scene.mode == "game" and isinstance(family, Playable):
        yield play(scene, family, census)
    else:
        yield explore(scene, census)


LAB = Lab(ShatteringScene, run)

"""The multipliers of the machine on show, carried over to a slightly different scene for the solver to start from."""

import numpy as np

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Floats

from .result import MarginsResult
from .scene import MarginsScene

_MOST_CHANGED = 0.1  # the share of the points that may be new, moved or relabelled
_MOST_RATIO = 2  # between the two values of C, or of g


def carried_alphas(earlier: MarginsResult, scene: MarginsScene, data: Dataset) -> Floats | None:
    """Signed α for the rows of `data`. None where a fresh start is as good."""
    before, old, machine = earlier.scene, earlier.findings.data, earlier.findings.machine
    if not (machine and old.width == data.width and _is_similar(before, scene)):
        return None
    if not machine.solution.is_unique(old.y, before.cap):  # so the next answer will hardly be
        return None
    old_rows = np.full(max(old.ids.max(), data.ids.max()) + 1, -1)
    old_rows[old.ids] = np.arange(old.rows)
    rows = old_rows[data.ids]
    kept = (rows >= 0) & (old.y[rows] == data.y)
    moved = np.count_nonzero(old.x.take(rows, axis=0) != data.x) / data.width
    if moved + np.count_nonzero(~kept) > _MOST_CHANGED * data.rows:
        return None
    signed_alphas = np.where(kept, machine.solution.signed_alphas[rows], 0)
    if before.cap != scene.cap and machine.alphas.max() == before.cap:  # those at C stay at C
        return signed_alphas / before.cap * scene.cap
    return signed_alphas


def _is_similar(before: MarginsScene, scene: MarginsScene) -> bool:
    if (before.kernel, before.degree, before.standardise) != (scene.kernel, scene.degree, scene.standardise):
        return False
    pairs = (before.cap, scene.cap), (before.g, scene.g)
    return all(max(pair) <= _MOST_RATIO * min(pair) for pair in pairs)

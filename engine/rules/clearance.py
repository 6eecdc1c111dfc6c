"""Parameters that give a labeling with room to spare, in short decimals."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from shatterlab.engine.lab import Floats, stream

from . import floats
from .rule import MOST_PARAMETERS, Rule
from .tree import Values

_ROOM = 1.5  # steps between the boundary and the nearest point
_ROUNDS, _MOVES = 12, 16
_PROBE = 1e-5
_STRIDES = np.array([0, 1 / 16, 1 / 4, 1, 2, 5, 12])
_PLACES = 6


def proposals(
    rule: Rule, points: Sequence[Values], masks: Sequence[int], starts: Sequence[Values], step: float, reach: float
) -> list[Values]:
    """From parameters that make each labeling, a climb in floats to roomier ones. They have yet to be checked.

    The moves are fixed, so a labeling's result does not depend on the others that are asked for with it.
    """
    if not (points and masks and rule.parameters):
        return list(starts)
    scales = np.array(floats.scales(rule, reach))[:, None, None]
    x, y = (np.array([float((*point, 0)[axis]) for point in points])[:, None, None] for axis in (0, 1))
    signs = 2.0 * (np.array(masks)[:, None] >> np.arange(len(points))[:, None, None] & 1) - 1
    rows = np.arange(len(masks))

    def rooms(values: Floats) -> Floats:
        """By [point, labeling, candidate]."""
        found: Floats = np.nan_to_num(signs * floats.depth(rule, values[:, None], x, y, step), nan=-1e9).clip(-1e9, 1e9)
        return found

    best = np.array([[float(max(-1e150, min(1e150, each))) for each in start] for start in starts]).T[:, :, None]
    probes = _PROBE * np.eye(len(scales), len(scales) + 1, 1)[:, None, :] * scales
    for moves in _moves()[:, : len(scales), None, :]:
        aimed = _away_from_the_nearest(rooms(best + probes)) * _STRIDES
        candidates = best + np.concatenate([aimed, moves + 0 * best], axis=2) * scales
        room = rooms(candidates)
        least = room.min(axis=0)
        merit = np.where(
            least > 0, -np.abs(least.clip(0, 50) - _ROOM) + 0.2 * room.clip(0, _ROOM).mean(axis=0), least - 99
        )
        best = candidates[:, rows, merit.argmax(axis=1)][:, :, None]
    powers = np.array([math.floor(math.log10(scale)) for scale in scales.ravel()])[:, None, None] - np.arange(_PLACES)
    quanta = np.array([10.0**power for power in powers.ravel().tolist()]).reshape(powers.shape)
    counts = np.rint(best / quanta)
    least = rooms(counts * quanta).min(axis=0).clip(max=_ROOM)
    places = (least >= 0.85 * least.max(axis=1, keepdims=True)).argmax(axis=1)
    return [
        tuple(int(counts[j, row, place]) * Fraction(10) ** int(powers[j, 0, place]) for j in range(len(scales)))
        for row, place in enumerate(places.tolist())
    ]


def _away_from_the_nearest(probed: Floats) -> Floats:
    """A Gauss–Newton step that gives more room to the points that have least. Random moves stall in a narrow gap."""
    room, slopes = probed[:, :, 0], ((probed[:, :, 1:] - probed[:, :, :1]) / _PROBE).clip(-1e4, 1e4)
    least = room.min(axis=0)
    gain = 0.05 + 0.3 * least.clip(0, _ROOM)
    weighted = slopes * np.exp(-3 * (room - least) / gain)[:, :, None]
    normal = np.einsum("imj,imk->mjk", weighted, slopes) + 0.01 * np.eye(slopes.shape[2])
    wanted = np.einsum("imj,im->mj", weighted, least + gain - room)
    step: Floats = np.linalg.solve(normal, wanted[:, :, None]).transpose(1, 0, 2)
    return step


@cache
def _moves() -> Floats:
    """By [round, parameter, move]: of all sizes, and many in only a few parameters."""
    random, shape = stream(0, "clearance"), (_ROUNDS, MOST_PARAMETERS, _MOVES)
    moved = random.random(shape) < random.choice([0.3, 0.6, 1], (_ROUNDS, 1, _MOVES))
    moves: Floats = random.uniform(-1, 1, shape) * moved / 2.0 ** (np.arange(_MOVES) // 2)
    return moves

"""Whether some w has w·z > 0 at every signed point z, with the proof either way.

The widest margin is the distance from the origin to the points' convex hull. Finding it is Lawson and Hanson's least
distance problem, solved here by non-negative least squares on a working set of rows.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints

from .nonnegative import nonnegative_least_squares

_JOINING = 60  # rows in each round
_ROUNDS = 200
_NOTHING = 1e-13  # of the radius


class Separation(NamedTuple):
    """A separating direction, or rows that rule one out. With neither, rounding left the question open."""

    radius: float
    direction: Floats | None = None  # a unit vector
    margin: float | None = None  # measured for that direction on every point
    clash: Ints | None = None  # rows of which a weighted mean is 0, so that no w is right on them all


def separate(signed: Floats, offset: bool) -> Iterator[Separation]:
    """The question is open in all but the last that is yielded. With an `offset`, the last column is the label."""
    radius = float(np.linalg.norm(signed, axis=1).max(initial=0))
    if not radius:
        yield Separation(0, clash=np.arange(1) if len(signed) else None)
        return
    w, clash = yield from _widest(signed / radius, Separation(radius))
    if w is None:
        # Features of very different sizes hide a margin. Whether there is one depends on neither scale nor centre.
        change = np.eye(signed.shape[1])
        if offset:
            change[-1, :-1] = -(signed[:, :-1] * signed[:, -1:]).mean(axis=0)
        sizes = np.abs(signed @ change).max(axis=0)
        change /= np.where(sizes > 1e-100, sizes, 1)
        w, clash = yield from _widest(signed @ change, Separation(radius))
        w = None if w is None else change @ w
    if w is not None:
        direction = w / np.linalg.norm(w)
        if (margin := float((signed @ direction).min())) > 1e-100 * radius:
            yield Separation(radius, direction, margin)
            return
    yield Separation(radius, clash=clash)


def separate_with_ties(signed: Floats, radius: float, right_at_zero: Bools) -> Iterator[Separation]:
    """For points without a margin: the last that is yielded has rows that clash even if some may score 0."""
    _, clash = yield from _widest(signed / (radius or 1), Separation(radius), np.where(right_at_zero, 0.0, 1.0))
    yield Separation(radius, clash=clash)


def _widest(
    signed: Floats, meanwhile: Separation, least: Floats | None = None
) -> Generator[Separation, None, tuple[Floats | None, Ints | None]]:
    """The shortest w that scores at least 1 everywhere, or each row's `least`; or else the rows that clash."""
    least = np.ones(len(signed)) if least is None else least
    goal = np.append(np.zeros(signed.shape[1]), 1)
    working, found = np.arange(0, len(signed), 1 + len(signed) // _JOINING), None
    for _ in range(_ROUNDS):
        shares = nonnegative_least_squares(np.vstack([signed[working].T, least[working]]), goal)
        support = working[shares > 0]
        if least[support].any() and np.linalg.norm(shares @ signed[working]) <= _NOTHING:
            return None, working[shares > _NOTHING]
        w = np.asarray(np.linalg.lstsq(signed[support], least[support])[0], float)
        scores = signed @ w
        found = w if scores.min() > 0 else found
        short = np.setdiff1d(np.flatnonzero(scores < least - 1e-9), working, assume_unique=True)
        if not len(short):
            break
        working = np.union1d(working, short[np.argsort(scores[short], kind="stable")[:_JOINING]])
        yield meanwhile
    return found, None

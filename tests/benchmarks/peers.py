"""Tables and comparisons for the tree learners' benchmarks. Every side works on one thread."""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from tests.benchmarks.measuring import Row, Work, seconds

SIZES = (120, 2), (700, 3), (5000, 20)


def table(count: int, features: int) -> tuple[Floats, Ints]:
    """Gaussian points, labelled by whether they lie outside a sphere, and then one in ten flipped."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=(count, features))
    lengths = (x**2).sum(axis=1)
    return x, np.where((lengths > np.median(lengths)) != (rng.random(count) < 0.1), 1, -1)


def against(work: str, ours: Work, rivals: dict[str, tuple[float, Work]], repeats: int) -> Iterator[Row]:
    """`rivals` has, for each peer, how many times as fast we should be, and its fit alone."""
    if "OpenCV" in rivals and not find_spec("cv2"):
        yield work, f"{rivals.pop('OpenCV')[0]:g}× OpenCV", "not installed", False
    if "OpenCV" in rivals:
        import cv2

        cv2.setNumThreads(1)
    mine, *others = seconds(ours, *(theirs for _, theirs in rivals.values()), repeats=repeats)
    for (rival, (least, _)), other in zip(rivals.items(), others, strict=True):
        measured = f"{other / mine:.1f}× ({1000 * mine:,.2f} ms against {1000 * other:,.1f} ms)"
        yield work, f"{least:g}× {rival}" if least else f"none against {rival}", measured, other >= least * mine

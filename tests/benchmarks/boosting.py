"""The Boosting lab's speed, from a scene's points to its last result, beside other libraries' fit alone."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

import numpy as np

from shatterlab.engine import labs
from shatterlab.engine.lab import Floats, Ints, last
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import BoostingScene
from tests.benchmarks.measuring import Row, Work, peak_bytes, seconds


def _table(count: int, features: int) -> tuple[Floats, Ints]:
    """Gaussian points, labelled by whether they lie outside a sphere."""
    x = np.random.default_rng(1).normal(size=(count, features))
    lengths = (x**2).sum(axis=1)
    return x, np.where(lengths > np.median(lengths), 1, -1)


def _ours(x: Floats, y: Ints, rounds: int) -> Callable[[], BoostingResult]:
    scene = BoostingScene.parse({"data": {"points": x.tolist(), "labels": y.tolist()}, "rounds": rounds})
    return lambda: last(labs.run(scene))


def _scikit_learn(x: Floats, y: Ints, rounds: int) -> Work:
    from sklearn.ensemble import AdaBoostClassifier

    return lambda: AdaBoostClassifier(n_estimators=rounds).fit(x, y)


def _opencv(x: Floats, y: Ints, rounds: int) -> Work:
    import cv2

    def train() -> None:
        boost = cv2.ml.Boost_create()
        boost.setBoostType(cv2.ml.BOOST_DISCRETE)
        boost.setWeakCount(rounds)
        boost.setMaxDepth(1)
        boost.setWeightTrimRate(0)  # every point takes part in every round, as in the other two
        boost.train(x.astype(np.float32), cv2.ml.ROW_SAMPLE, y.astype(np.int32))

    return train


def _against(work: str, rival: str, least: float, ours: Work, theirs: Work) -> Row:
    mine, other = seconds(ours, theirs)
    target = f"{least:g}× {rival}, or better" if least > 1 else f"ahead of {rival}"
    return (
        work,
        target,
        f"{other / mine:.1f}× ({1000 * mine:,.1f} ms against {1000 * other:,.1f} ms)",
        other > least * mine,
    )


def rows() -> Iterator[Row]:
    large, small = (*_table(10_000, 10), 200), (*_table(500, 2), 400)
    yield _against("AdaBoost, 10,000 × 10, 200 rounds", "scikit-learn", 20, _ours(*large), _scikit_learn(*large))
    work = "AdaBoost, 500 × 2, 400 rounds"
    yield _against(work, "scikit-learn", 30, _ours(*small), _scikit_learn(*small))
    if find_spec("cv2"):
        yield _against(work, "OpenCV 4's Boost", 1, _ours(*small), _opencv(*small))
    else:
        yield work, "ahead of OpenCV 4's Boost", "not installed", False

    usual = _ours(*_table(20_000, 2), 1000)
    for name, grown, most_memory in (
        ("from 20,000 rows to 200,000", _ours(*_table(200_000, 2), 1000), 11),
        ("from 1,000 rounds to 10,000", _ours(*_table(20_000, 2), 10_000), 3),
    ):
        before, after = seconds(usual, grown, repeats=2)
        memory = peak_bytes(grown) / peak_bytes(usual)
        # Above 10, since 200,000 weights outgrow the cache in which 20,000 are gathered into sorted order.
        target = f"time grows at most 13×, and memory at most {most_memory}×"
        measured = f"time {after / before:.1f}×, memory {memory:.1f}×"
        yield f"AdaBoost, {name}", target, measured, after / before <= 13 and memory <= most_memory

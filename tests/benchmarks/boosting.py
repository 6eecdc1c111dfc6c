"""The Boosting lab's speed, from a scene's points to its last result, beside other libraries' fit alone."""

from collections.abc import Callable, Iterator

import numpy as np

from shatterlab.engine import labs
from shatterlab.engine.lab import Floats, Ints, last
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import BoostingScene
from shatterlab.engine.learners import compiled_loops
from tests.benchmarks.measuring import Row, Work, peak_bytes, seconds
from tests.benchmarks.peers import SIZES, against, table

ROUNDS = 200


def _ours(x: Floats, y: Ints, rounds: int, depth: int = 1) -> Callable[[], BoostingResult]:
    data = {"points": x.tolist(), "labels": y.tolist()}
    scene = BoostingScene.parse({"data": data, "rounds": rounds, "weak_learner": "tree-3" if depth > 1 else "stump"})
    return lambda: last(labs.run(scene))


def _scikit_learn(x: Floats, y: Ints) -> Work:
    from sklearn.ensemble import AdaBoostClassifier

    return lambda: AdaBoostClassifier(n_estimators=ROUNDS).fit(x, y)


def _opencv(x: Floats, y: Ints, depth: int) -> Work:
    def train() -> None:
        import cv2

        boost = cv2.ml.Boost_create()
        boost.setBoostType(cv2.ml.BOOST_DISCRETE)
        boost.setWeakCount(ROUNDS)
        boost.setMaxDepth(depth)
        boost.setWeightTrimRate(0)  # every point takes part in every round, as in the other two
        boost.train(x.astype(np.float32), cv2.ml.ROW_SAMPLE, y.astype(np.int32))

    return train


def rows() -> Iterator[Row]:
    compiled_loops.ready()
    for (count, features), targets in zip(SIZES, ((2, 100, 2), (5, 100, 4), (5, 60, 4)), strict=True):
        x, y = table(count, features)
        size, repeats = f"{count:,} × {features}, {ROUNDS} rounds", 2 if count > 1000 else 5
        rivals = {"OpenCV": (targets[0], _opencv(x, y, 1)), "scikit-learn": (targets[1], _scikit_learn(x, y))}
        yield from against(f"AdaBoost, stumps, {size}", _ours(x, y, ROUNDS), rivals, repeats)
        rivals = {"OpenCV": (targets[2], _opencv(x, y, 3))}
        yield from against(f"AdaBoost, depth 3, {size}", _ours(x, y, ROUNDS, 3), rivals, repeats)

    x, y = table(2500, 12)
    for kind, values in (("", x), (" with tied values", x.round(1))):
        rivals = {"scikit-learn": (80, _scikit_learn(values, y))}
        yield from against(f"AdaBoost, stumps, 2,500 × 12{kind}, {ROUNDS} rounds", _ours(values, y, ROUNDS), rivals, 3)

    usual = _ours(*table(20_000, 2), 1000)
    for name, grown, most_memory in (
        ("from 20,000 rows to 200,000", _ours(*table(200_000, 2), 1000), 11),
        ("from 1,000 rounds to 10,000", _ours(*table(20_000, 2), 10_000), 3),
    ):
        before, after = seconds(usual, grown, repeats=2)
        memory = peak_bytes(grown) / peak_bytes(usual)
        # Above 10, since 200,000 weights outgrow the cache in which 20,000 are gathered into sorted order.
        target = f"time grows at most 13×, and memory at most {most_memory}×"
        measured = f"time {after / before:.1f}×, memory {memory:.1f}×"
        yield f"AdaBoost, {name}", target, measured, after / before <= 13 and memory <= most_memory

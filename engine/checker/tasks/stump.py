"""The decision stump of least weighted error."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from shatterlab.engine.checker.stumps import STUMP_PROMISE, CaseWithStumps, random_points, search_mistakes
from shatterlab.engine.checker.task import SEED, CheckTask, Flaw, Malformed
from shatterlab.engine.lab import Ints, stream
from shatterlab.engine.learners.weak_rules import Stump

STARTER = f'''def stump(X, y, weights):
    """Return (feature, threshold, above): a stump of least weighted error. Any best one will do.

{STUMP_PROMISE}

    X        floats, shape (m, d), with 1 <= m <= 30 and 1 <= d <= 3. Each is a multiple of
             0.01 from -100 to 100. Values may repeat, and so may whole rows, with either label.
    y        integers, shape (m,), each 1 or -1. All may be the same.
    weights  floats, shape (m,), which are positive and add up to 1.
    """
'''


@dataclass(frozen=True, eq=False)
class StumpCase(CaseWithStumps[Stump]):
    counts: Ints  # in proportion to the weights

    @property
    def arguments(self) -> dict[str, Any]:
        return super().arguments | {"weights": self.counts / self.counts.sum()}

    def without(self, row: int) -> Self:
        return replace(super().without(row), counts=np.delete(self.counts, row))

    def read(self, returned: object) -> Stump:
        if not isinstance(returned, list | tuple) or len(returned) != 3:
            raise Malformed("it should return (feature, threshold, above)")
        return self.read_stump(returned)

    def judge(self, answer: Stump) -> Flaw | None:
        shortfall = self.shortfall(answer, self.counts.tolist())
        return Flaw(f"Your {shortfall}", 0) if shortfall else None

    def scene(self, answer: Stump | None) -> dict[str, Any]:
        """Boosting starts with equal weights, so a heavier point is there several times."""
        rows = np.repeat(np.arange(len(self.y)), self.counts // np.gcd.reduce(self.counts))
        notes = ["Each point is repeated in proportion to its weight."] if len(rows) > len(self.y) else []
        data = self.as_data(*notes) | {"points": self.x[rows], "labels": self.y[rows]}
        fields: dict[str, Any] = {"lab": "boosting", "data": data, "rounds": 1}
        if answer:
            own = self.scene_fields(answer)
            fields |= {"choices": [{"round": 1, **own}], "draft": own}
        return fields


def cases() -> Iterator[StumpCase]:
    rng = stream(SEED, "stump")
    for m in (1, 2, 3, 4, 5, 6, 8, 12, 20, 30):
        for features in (1, 2, 2, 3) if m <= 8 else (2, 3):
            for x in random_points(rng, m, features):
                yield StumpCase(x, rng.choice([-1, 1], m), np.ones(m, np.int64))
                yield StumpCase(x, rng.choice([-1, 1], m), rng.integers(1, 6, m))
        for label in (1, -1):
            yield StumpCase(x, np.full(m, label), np.ones(m, np.int64))


CAUSES = search_mistakes(lambda case, answer: (answer, case.counts.tolist()))
TASK = CheckTask("stump", "Find a decision stump of least weighted error", STARTER, cases, CAUSES)

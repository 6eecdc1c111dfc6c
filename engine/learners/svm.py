"""The support vector machine's dual problem: maximise Σα − ½‖w‖², with Σαy = 0 and 0 ≤ α ≤ C.

From a first guess, Newton steps on the points that lie on the margin boundaries (an active-set method) reach double
precision. The duality gap then checks the outcome.

The variables are the signed multipliers yα. The gradient along one is y less the point's score without b, which is
also the offset that would put that point on its margin boundary.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from shatterlab.engine.lab import Bools, Floats, Ints
from shatterlab.engine.work import Work

from .decimals import ROUNDING
from .svm_guess import first_guess
from .svm_spaces import FeatureSpace, KernelSpace

WIDEST_GAP = 1e-6  # as a share of the objective; an answer with a wider duality gap is not given out
MOST_WORK = 3e6  # for one answer, in the units of `step_work`
_MOST_WARM_STEPS = 80
_HOPELESS = 1e12  # α, against a kernel of size 1, that leave the scores too few digits


@dataclass(frozen=True, eq=False)
class DualSolution:
    """An optimum that has passed the check of the duality gap."""

    signed_alphas: Floats
    offsets: tuple[float, float]  # every b from the first to the second is as good
    scores: Floats  # of the training points, with b in the middle of that range
    gap: float
    terms: float  # how large the terms of a score can be in all, which decides its rounding
    w: Floats | None = None  # where it is known better than Σ yαx would give it

    def is_unique(self, y: Ints, c: float) -> bool:
        """Other α can be as good where a point lies on its margin boundary although its α is 0 or C."""
        alphas = np.abs(self.signed_alphas[np.abs(y * self.scores - 1) < 1e-8])
        return bool(((alphas > 0) & (alphas < c)).all())

    @property
    def offset(self) -> float:
        return sum(self.offsets) / 2


class DualProblem:
    """For points with both labels. `c` is infinite for the hard margin."""

    def __init__(self, space: KernelSpace | FeatureSpace, y: Ints, c: float) -> None:
        self.space, self._y, self._cap = space, y.astype(float), c
        self.work = 0.0

    def solve(self) -> Work[DualSolution | None]:
        """None if no answer could be confirmed."""
        guess = np.zeros(len(self._y))
        if isinstance(self.space, KernelSpace):  # among badly scaled features, SMO would see only the largest
            guess = yield from first_guess(self.space.matrix, self._y, self._cap)
        return (yield from self._refine(guess, np.ones(len(guess), bool)))

    def solve_from(self, signed_alphas: Floats) -> Work[DualSolution | None]:
        """Start from the answer to a similar problem. None if that is not a short way from this one's."""
        start = self._feasible(signed_alphas)
        most_work = _MOST_WARM_STEPS * self.space.step_work(int(self.free(start).sum()))
        return (yield from self._refine(start, np.ones(len(start), bool), min(most_work, MOST_WORK)))

    def without(self, row: int, whole: DualSolution) -> Work[DualSolution | None]:
        """The solution with one point left out. It starts from that of all the points."""
        signed_alphas = whole.signed_alphas
        present = np.arange(len(signed_alphas)) != row
        if not signed_alphas[row]:
            # The α still meet every condition of an optimum. But unless a free point fixes b, this one may limit it.
            return whole if self.free(signed_alphas).any() else self._with_offsets_of(whole, present)
        if solution := (yield from self._refine(self._feasible(signed_alphas * present), present)):
            return solution
        # The rounding of large α, that this point caused, can swamp the small ones that are left.
        return (yield from self._refine(np.zeros(len(present)), present))

    def free(self, signed_alphas: Floats) -> Bools:
        """The points with 0 < α < C, which lie on a margin boundary."""
        alphas = np.abs(signed_alphas)
        return (alphas > 0) & (alphas < self._cap)

    def _feasible(self, signed_alphas: Floats) -> Floats:
        """The α within 0 and C, and those of the heavier label lowered until Σαy = 0, the free ones first."""
        alphas = (signed_alphas * self._y).clip(0, self._cap)
        excess = float(alphas @ self._y)
        heavier = np.flatnonzero(alphas * self._y * np.sign(excess) > 0)
        if len(heavier) == np.count_nonzero(alphas):
            return np.zeros(len(alphas))  # nothing is left to balance them
        heavier = heavier[np.argsort(alphas[heavier] == self._cap, kind="stable")]
        alphas[heavier] = (alphas[heavier].cumsum() - abs(excess)).clip(0, alphas[heavier])
        return np.asarray(alphas * self._y)

    def _limits(self, present: Bools) -> tuple[Floats, Floats]:
        ends = np.where(present, self._cap * self._y, 0.0)
        return np.minimum(ends, 0), np.maximum(ends, 0)

    def _refine(self, signed_alphas: Floats, present: Bools, most_work: float = MOST_WORK) -> Work[DualSolution | None]:
        space, y = self.space, self._y
        low, high = self._limits(present)
        signed_alphas = self._snapped(signed_alphas)
        space.start(signed_alphas)
        self.work += len(y) ** 2 / 500
        limit = self.work + most_work
        # Only the active points move. Once the gradient is level among them, the worst of the others joins them.
        active, level = self.free(signed_alphas).nonzero()[0], False
        for _ in range(200 + 20 * len(y)):
            gradient, terms = y - space.sums, space.terms(signed_alphas)
            rising = np.where(signed_alphas < high, gradient, -np.inf)
            falling = np.where(signed_alphas > low, gradient, np.inf)
            up, down = int(rising.argmax()), int(falling.argmin())
            if rising[up] - falling[down] <= ROUNDING * (100 + 4 * terms):
                break
            if self.work > limit or (terms > _HOPELESS and math.isinf(self._cap) and space.w is None):
                return None
            if not len(active):
                active = np.array([up, down])
            elif level or len(active) == 1:
                worst = up if rising[up] + falling[down] > 2 * gradient[active[0]] else down
                active = active if worst in active else np.append(active, worst)
            self.work += space.step_work(len(active))
            slope = gradient[active[1:]] - gradient[active[0]]
            if np.abs(slope).max(initial=0) <= 25 * ROUNDING:
                level = True
                continue
            direction, best, w_direction = space.newton(active, slope)
            ends, before = np.where(direction > 0, high[active], low[active]), signed_alphas[active]
            with np.errstate(over="ignore"):
                room = np.divide(ends - before, direction, out=np.full(len(active), np.inf), where=direction != 0)
            if math.isinf(length := min(best, float(room.min()))):
                break
            stopped = room <= length * (1 + 1e-12)
            signed_alphas[active] = np.where(stopped, ends, before + length * direction)
            space.move(active, signed_alphas[active] - before, length * w_direction)
            active, level = active[~stopped], not stopped.any()
            yield
        return self._checked(self._snapped(signed_alphas), present)

    def _snapped(self, signed_alphas: Floats) -> Floats:
        """What differs from 0 or from C only by rounding is taken to be that."""
        alphas = np.abs(signed_alphas)
        largest = float(alphas.max())
        noise = largest * 1e-13 + min(1e-14 / self.space.size, largest * 1e-8)  # scores of size 1 add their own noise
        alphas[alphas < noise] = 0
        alphas[alphas > self._cap - noise] = self._cap
        return np.asarray(alphas * self._y)

    def _offsets(self, signed_alphas: Floats, sums: Floats, present: Bools) -> tuple[float, float]:
        """The least and the greatest of the best offsets."""
        gradient = self._y - sums
        if len(on_boundary := gradient[self.free(signed_alphas)]):
            offset = float(on_boundary.sum()) / len(on_boundary)
            return offset, offset
        low, high = self._limits(present)
        ends = [gradient[signed_alphas < high].max(initial=-np.inf), gradient[signed_alphas > low].min(initial=np.inf)]
        ends = [float(end) for end in ends if np.isfinite(end)]  # with one label left there is one end
        return min(ends), max(ends)

    def _with_offsets_of(self, whole: DualSolution, present: Bools) -> DualSolution:
        sums = whole.scores - whole.offset
        offsets = self._offsets(whole.signed_alphas, sums, present)
        if math.dist(offsets, whole.offsets) <= ROUNDING * (100 + 4 * whole.terms):
            return whole
        return replace(whole, offsets=offsets, scores=sums + sum(offsets) / 2)

    def _checked(self, signed_alphas: Floats, present: Bools) -> DualSolution | None:
        space, alphas = self.space, np.abs(signed_alphas)
        if space.w is None:  # drop the rounding that the steps have gathered; a kept w is better than the α can tell
            space.start(signed_alphas)
        offsets = self._offsets(signed_alphas, space.sums, present)
        scores = space.sums + sum(offsets) / 2
        margins, (length2, dual_length2) = (self._y * scores)[present], space.squared_lengths(signed_alphas)
        least, total = float(margins.min()), float(alphas.sum())
        dual = total - dual_length2 / 2
        # The cost of any w and b lies above the optimum. Try these, and these scaled up until no point has slack.
        costs = [length2 / 2 / least**2] if least > 1e-9 else []
        if math.isfinite(self._cap):
            costs.append(length2 / 2 + self._cap * np.maximum(0, 1 - margins).sum())
        gap = abs(min(costs, default=math.inf) - dual) / dual if dual > 0 else math.inf
        if not total and least >= 1:
            gap = 0
        if not gap <= WIDEST_GAP or abs(signed_alphas.sum()) > 1e-8 * total:
            return None
        return DualSolution(signed_alphas, offsets, scores, float(gap), space.terms(signed_alphas), space.w)

"""The trials of a PAC experiment: many at the scene's m, and a sweep of fewer at other sample sizes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from shatterlab.engine.lab import Floats, Ints, stream

from .blocks import TrialResults, in_turn, paced, run_trials
from .evidence import Curves, Evidence
from .histogram import Histogram
from .scene import Experiment, TrialScene
from .theory import Theory, least_m

SWEEP_TRIALS = 20_000
SWEEP_DRAWS = 10_000_000


def replay(scene: TrialScene, experiment: Experiment) -> tuple[np.random.Generator, int]:
    """The stream of the block that holds the trial on the stage, and that trial's place in the block."""
    block, place = divmod(scene.trial - 1, experiment.block)
    return stream(scene.seed, "trials", block), place


def column(rng: np.random.Generator, m: int, block: int, place: int) -> Floats:
    """One trial's share of `rng.random((m, block))`. Jumping over the rest spares 80 MB at m = 10,000."""
    assert isinstance(rng.bit_generator, np.random.PCG64)
    jump, numbers = rng.bit_generator.advance, np.empty(m)
    jump(place)
    for row in range(m):
        numbers[row] = rng.random()
        jump(block - 1)
    return numbers


@dataclass(frozen=True)
class _TrueErrors:
    """An experiment as a source of trials. A row has the true error after each sample size."""

    experiment: Experiment
    purpose: str  # names the random stream
    sizes: tuple[int, ...]

    @property
    def block_size(self) -> int:
        return self.experiment.block

    def measure(self, seed: int, block: int, count: int) -> Iterator[Floats]:
        found = self.experiment.errors(stream(seed, self.purpose, block), self.sizes, count)
        for batch in (found,) if isinstance(found, np.ndarray) else found:
            yield batch.T


def repeat(
    scene: TrialScene, experiment: Experiment, theory: Theory, earlier: Evidence | None = None
) -> Iterator[Evidence]:
    """Run the scene's trials and its sweep. Finished trials are reused."""
    exact, bound = theory.exact, theory.bound
    m_exact = least_m(lambda m: exact(m, scene.epsilon), scene.delta) if exact else None
    # The sweep goes where failures can still be seen, which is far short of a loose bound's m.
    visible_to = theory.sweep_to or 2 * (m_exact or 0)
    curves = _curves(scene, theory, visible_to)
    sizes, planned = _plan_sweep(scene, experiment, min(int(curves.sizes[-1]), theory.most_m), visible_to)
    failure_exact = exact(scene.m, scene.epsilon) if exact else None
    failure_bound = bound(scene.m) if bound else None

    def count_failures(errors: Floats) -> Ints:
        return np.asarray((errors > scene.epsilon).sum(axis=0))

    at_m, at_sizes = _TrueErrors(experiment, "trials", (scene.m,)), _TrueErrors(experiment, "sweep", sizes)
    main = run_trials(at_m, scene.seed, scene.trials, earlier.results if earlier else None)
    kept = earlier.sweep if earlier else None
    sweep = run_trials(at_sizes, scene.seed, planned, kept, count_failures)
    if not (kept and kept.come_from(at_sizes, scene.seed)):  # the first picture does not wait for the sweep
        no_rows = np.empty((0, len(sizes)))
        sweep = chain([TrialResults(at_sizes, scene.seed, planned, no_rows, count_failures(no_rows))], sweep)
    histogram, law = Histogram.empty(scene.epsilon, theory.grain), None
    for results, swept in paced(in_turn(main, sweep), first_at_once=False):
        before, histogram = histogram, histogram.extended(results.rows[:, 0])
        if exact and histogram.edges is not before.edges:
            law = -np.diff([1.0, *(exact(scene.m, float(e)) for e in histogram.edges[1:])])
        yield Evidence(
            scene, results, histogram, law, sizes, swept, curves,
            failure_exact, failure_bound, m_exact, theory.m_bound, theory.most_m,
        )  # fmt: skip


def _curves(scene: TrialScene, theory: Theory, visible_to: int) -> Curves:
    exact, bound = theory.exact, theory.bound
    asked = [m for m in (theory.m_bound, *(other.m for other in theory.others)) if m]
    reach = _round_up(max(1.1 * scene.m, visible_to, 1.15 * max(asked, default=0), 10))
    evenly = np.concatenate([np.geomspace(1, reach + 1, 60) - 1, np.linspace(0, reach, 41)])
    sizes = np.array(sorted(set(evenly.round().astype(np.int64).tolist())))  # np.unique would load numpy.ma
    return Curves(
        sizes,
        np.array([exact(int(m), scene.epsilon) for m in sizes]) if exact else None,
        np.array([bound(int(m)) for m in sizes]) if bound else None,
        theory.bound_name,
        tuple((other, np.array([other.chance(int(m)) for m in sizes])) for other in theory.others),
    )


def _plan_sweep(scene: TrialScene, experiment: Experiment, most_m: int, visible_to: int) -> tuple[tuple[int, ...], int]:
    """Its sample sizes, and its number of trials."""
    top = min(most_m, _round_up(max(visible_to, 10))) if visible_to else most_m
    sizes = tuple(sorted({math.ceil(top * tenth / 10) for tenth in range(1, 11)}))
    # The sweep may take as long as a short main run, and a third as long as a long one.
    work = scene.trials * experiment.cost(scene.m)
    budget = max(SWEEP_DRAWS, min(work, 10 * SWEEP_DRAWS), work / 3)
    affordable = max(20, int(budget // max(1.0, experiment.cost(top))))
    return sizes, min(scene.trials, SWEEP_TRIALS, affordable)


def _round_up(value: float) -> int:
    """A round number, so that the chart's range holds still while m is dragged."""
    power = 10 ** math.floor(math.log10(value))
    return next(int(lead * power) for lead in (1, 2, 3, 4, 6, 8, 10) if lead * power >= value)

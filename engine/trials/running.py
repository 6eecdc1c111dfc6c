"""Running trials in blocks, each with its own random stream, so that any trial can be drawn again."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from shatterlab.engine.lab import Floats, Pacer, stream

from .evidence import Curves, Evidence, Sweep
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


def repeat(
    scene: TrialScene, experiment: Experiment, theory: Theory, earlier: Evidence | None = None
) -> Iterator[Evidence]:
    """Run the scene's trials, and a smaller number at other sample sizes. Finished trials are reused."""
    evidence = _before_trials(scene, experiment, theory)
    errors = np.empty(scene.trials)
    done, sweep, histogram = 0, evidence.sweep, evidence.histogram
    if earlier and earlier.experiment == experiment and earlier.scene.seed == scene.seed:
        if earlier.scene.m == scene.m:
            done = min(earlier.done, scene.trials)
            errors[:done] = earlier.errors[:done]
        was = (earlier.scene.epsilon, earlier.sweep.sizes, earlier.sweep.planned)
        if was == (scene.epsilon, sweep.sizes, sweep.planned):
            sweep = earlier.sweep

    def batches(purpose: str, sizes: Sequence[int], start: int, end: int) -> Iterator[Floats]:
        """The errors of the trials from `start` to `end`. A block can only be drawn from its beginning."""
        for first in range(start - start % experiment.block, end, experiment.block):
            rng = stream(scene.seed, purpose, first // experiment.block)
            found = experiment.errors(rng, sizes, min(experiment.block, end - first))
            for batch in (found,) if isinstance(found, np.ndarray) else found:
                yield batch[:, max(0, start - first) :]
                first += batch.shape[1]

    at_m = batches("trials", (scene.m,), done, scene.trials)
    at_other_sizes = batches("sweep", sweep.sizes, sweep.trials, sweep.planned)
    pacer, law = Pacer(), None
    while True:
        if done < scene.trials and done * sweep.planned <= sweep.trials * scene.trials:
            found = next(at_m)[0]
            errors[done : done + len(found)] = found
            done += len(found)
        elif sweep.trials < sweep.planned:
            found = next(at_other_sizes)
            failures = sweep.failures + (found > scene.epsilon).sum(axis=1)
            sweep = replace(sweep, failures=failures, trials=sweep.trials + found.shape[1])
        finished = done == scene.trials and sweep.trials == sweep.planned
        if finished or pacer.due():
            before, histogram = histogram, histogram.extended(errors[:done])
            if theory.exact and histogram.edges is not before.edges:
                law = -np.diff([1.0, *(theory.exact(scene.m, float(e)) for e in histogram.edges[1:])])
            yield replace(evidence, errors=errors[:done], histogram=histogram, law=law, sweep=sweep)
        if finished:
            return


def _before_trials(scene: TrialScene, experiment: Experiment, theory: Theory) -> Evidence:
    exact, bound = theory.exact, theory.bound
    m_exact = least_m(lambda m: exact(m, scene.epsilon), scene.delta) if exact else None
    asked = [m for m in (theory.m_bound, *(other.m for other in theory.others)) if m]
    # Dots go where failures can still be seen, which is far short of a loose bound's m.
    telling = theory.sweep_to or 2 * (m_exact or 0)
    reach = _round_up(max(1.1 * scene.m, telling, 1.15 * max(asked, default=0), 10))
    evenly = np.concatenate([np.geomspace(1, reach + 1, 60) - 1, np.linspace(0, reach, 41)])
    sizes = np.array(sorted(set(evenly.round().astype(np.int64).tolist())))  # np.unique would load numpy.ma
    top = min(reach, theory.most_m, _round_up(max(telling, 10)) if telling else reach)
    dots = tuple(sorted({math.ceil(top * tenth / 10) for tenth in range(1, 11)}))
    # The sweep may take as long as a short main run, and a third as long as a long one.
    work = scene.trials * experiment.cost(scene.m)
    budget = max(SWEEP_DRAWS, min(work, 10 * SWEEP_DRAWS), work / 3)
    affordable = max(20, int(budget // max(1.0, experiment.cost(top))))
    return Evidence(
        scene=scene,
        experiment=experiment,
        errors=np.empty(0),
        histogram=Histogram.empty(scene.epsilon, theory.grain),
        law=None,
        sweep=Sweep(dots, np.zeros(len(dots), np.int64), 0, min(scene.trials, SWEEP_TRIALS, affordable)),
        curves=Curves(
            sizes,
            np.array([exact(int(m), scene.epsilon) for m in sizes]) if exact else None,
            np.array([bound(int(m)) for m in sizes]) if bound else None,
            theory.bound_name,
            tuple((other, np.array([other.chance(int(m)) for m in sizes])) for other in theory.others),
        ),
        failure_exact=exact(scene.m, scene.epsilon) if exact else None,
        failure_bound=bound(scene.m) if bound else None,
        m_exact=m_exact,
        m_bound=theory.m_bound,
        most_m=theory.most_m,
    )


def _round_up(value: float) -> int:
    """A round number, so that the chart's range holds still while m is dragged."""
    power = 10 ** math.floor(math.log10(value))
    return next(int(lead * power) for lead in (1, 2, 3, 4, 6, 8, 10) if lead * power >= value)

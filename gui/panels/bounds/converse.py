"""The lower bound's pictures: one trial on the shattered points, and the mean true error of them all."""

import numpy as np

from shatterlab.engine.lab import Floats, Ints
from shatterlab.engine.labs.bounds.converse import ConverseResult, ShatteredProblem, ShatteredTrial
from shatterlab.engine.text import words
from shatterlab.gui.plotting import Axes, Axis, Canvas, Card, Part, Picture
from shatterlab.gui.widgets.theme import SMALLEST_TEXT

MASSES = Part("masses", "The points' masses", "density")
SAMPLES = Part("samples", "The samples")
TARGET = Part("target", "The target's labels")
SEEN = Part("seen", "The labels that the learner has seen")
LEARNED = Part("learned", "The learner's answers", "hypothesis")
ERROR = Part("error", "Its mistakes and true error", "error", gives_away=True)
SHATTERED = Picture("shattered", "One trial on a shattered set", (MASSES, SAMPLES, TARGET, SEEN, LEARNED, ERROR))

SIMULATED = Part("simulated", "The simulated mean", "error", gives_away=True)
EXACT = Part("exact", "Any learner's mean error on the light points", gives_away=True)
TOO_FEW = Part("too_few", "The sample sizes that are too few", "bound", gives_away="unless named")
GIVEN = Part("given", "ε, and the samples in hand", "accent")
MEAN_ERROR = Picture("mean_error", "Mean true error, over random targets", (SIMULATED, EXACT, TOO_FEW, GIVEN))

_HEAVY_WIDTH = 0.2  # of the picture; the light points share the rest
_MOST_DOTS = 1000  # in one bar, which is full long before


def show(stage: Card, chart: Card, result: ConverseResult, step: int) -> None:
    problem = result.problem
    stage.set_texts(
        f"{problem.d} shattered points, labelled by fair coins",
        "This learner calls every unseen point negative. On those, any rule errs with chance ½.",
    )
    stage.plot.display(None, _paint_trial, problem, result.trial, step)
    top = 1.1 * 4 * problem.epsilon
    axes = Axes(Axis(0, int(problem.sizes[-1]), "samples m", whole=True), Axis(0, top, "mean true error"))
    chart.set_texts(MEAN_ERROR.title)
    chart.plot.display(axes, _paint_means, result, step)


def _paint_trial(whole: Canvas, problem: ShatteredProblem, trial: ShatteredTrial, step: int) -> None:
    size = round(max(SMALLEST_TEXT, min(whole.height / 16, whole.width / 36, 26)))
    left, pitch = whole.text_width("learned", "strong", size) + size, 1.9 * size
    canvas = whole.tile(left, 0, whole.width - left, whole.height, Axis(0, 1), Axis(whole.height, 0))
    cell = (1 - _HEAVY_WIDTH) / (problem.d - 1)
    xs = np.append(_HEAVY_WIDTH / 2, _HEAVY_WIDTH + cell * (np.arange(problem.d - 1) + 0.5))
    halves = np.append(0.36 * _HEAVY_WIDTH, np.full(problem.d - 1, 0.42 * cell))
    marker = min(size, 0.62 * cell * canvas.width)
    ground = whole.height - 4 * pitch
    # Mass is area, and the taller kind of bar fills the room.
    heights = problem.masses / halves
    heights *= max(1, ground - 2.8 * size) / heights.max()
    counts, wrong = trial.counts(int(problem.sizes[step])), trial.wrong(problem.sizes)[step]
    seen, lights = counts > 0, (1 + _HEAVY_WIDTH) / 2
    with canvas.part(MASSES):
        canvas.boxes(xs - halves, ground - heights, xs + halves, ground, "neutral", 0.35)
        heavy, light = (words.decimal(mass) for mass in problem.masses[:2].tolist())
        for x, height, text in (
            (xs[0], heights[0], f"heavy\n{heavy}"),
            (lights, heights[1], f"{words.count(problem.d - 1, 'light point')}\n{light} each"),
        ):
            canvas.text(x, ground - height - 2, text, "muted", "strong", (0.5, 1), size=size)
    with canvas.part(ERROR):
        canvas.boxes((xs - halves)[wrong], ground - heights[wrong], (xs + halves)[wrong], ground, "error", 0.8)
    with canvas.part(SAMPLES):
        _paint_samples(canvas, counts, xs, halves, heights, ground, min(11, 0.6 * marker))
    rows = ground + pitch * (np.arange(4) + 0.6)
    for part, y in zip((TARGET, SEEN, LEARNED), rows.tolist(), strict=False):
        with canvas.part(part):
            canvas.text(0, y, part.name, part.role, "strong", (0, 0.5), (-left, 0), size=size)
    with canvas.part(TARGET):
        canvas.examples(xs, rows[0], trial.positive, marker)
    with canvas.part(SEEN):
        canvas.examples(xs[seen], rows[1], trial.positive[seen], marker)
        if cell * canvas.width > size:
            for x in xs[~seen].tolist():
                canvas.text(x, rows[1], "?", "muted", "strong", size=size)
    with canvas.part(LEARNED):
        canvas.examples(xs, rows[2], trial.positive ^ wrong, marker)
    with canvas.part(ERROR):
        canvas.dots(xs[wrong], rows[2], "error", 1.6 * marker, edge="error", width=min(3, marker / 5), alpha=0)
        error = words.told_apart(float(problem.errors(trial)[step]), problem.epsilon)[0]
        text = f"{int((~seen).sum())} unseen, {int(wrong.sum())} wrong: true error {error}"
        canvas.text(0.5, rows[3] - 0.1 * pitch, text, "error", "strong", offset=(-left / 2, 0), size=size)


def _paint_samples(
    canvas: Canvas, counts: Ints, xs: Floats, halves: Floats, heights: Floats,
    ground: float, dot: float,
) -> None:  # fmt: skip
    """They fill each point's bar from the bottom, and close up when it is full."""
    for point in np.flatnonzero(counts):
        across = max(1, int(2 * halves[point] * canvas.width / (dot + 1)))
        levels, places = np.divmod(np.arange(min(counts[point], _MOST_DOTS)), across)
        rise = min(dot + 1, max(0, heights[point] - dot) / max(1, levels[-1]))
        offsets = (places - (min(across, counts[point]) - 1) / 2) * (dot + 1) / canvas.width
        canvas.dots(xs[point] + offsets, ground - dot / 2 - 1 - levels * rise, SAMPLES.role, dot)


def _paint_means(canvas: Canvas, result: ConverseResult, step: int) -> None:
    problem = result.problem
    with canvas.part(TOO_FEW):
        canvas.box(0, 0, problem.too_few, canvas.y.high, TOO_FEW.role, 0.12)
        canvas.label(problem.too_few, 0.93 * canvas.y.high, f"too few: m ≤ {problem.too_few:,}", TOO_FEW.role)
    with canvas.part(GIVEN):
        canvas.hline(problem.epsilon, GIVEN.role, label=f"ε = {words.decimal(problem.epsilon)}", at=1)
        canvas.vline(int(problem.sizes[step]), GIVEN.role)
    with canvas.part(SIMULATED), canvas.clipped():
        canvas.line(problem.sizes, result.mean_errors, SIMULATED.role, 7, alpha=0.7, label="simulated", at=0.75)
    with canvas.part(EXACT):
        canvas.line(problem.sizes, problem.light_error, EXACT.role, label="lower bound for any learner", at=0.35)

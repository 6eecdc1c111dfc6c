"""The sentences and formulas of the perceptron's three experiments."""

import numpy as np

from shatterlab.engine.lab import Caption, Floats
from shatterlab.engine.learners.perceptron import MOST_UPDATES
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.engine.text.words import count, decimal, listed, percent, subscript, tex

from .orders import OrderTrials
from .perceptron_trace import PerceptronTrace
from .scene import MistakesScene
from .targets import TargetTrials
from .wording import position, sign

_NAMED = 5  # points of a clash
_TABLE_DIGITS = 7
_RUNNING = "The perceptron is still cycling through the points."


def vector(w: Floats, most: int = 4) -> str:
    # What is left of a sum that cancels is rounding.
    parts = [decimal(value if abs(value) > 1e-13 * abs(w).max() else 0) for value in w[:most].tolist()]
    if len(w) > most:
        parts.append("…")
    return f"({', '.join(parts)})"


def perceptron_caption(trace: PerceptronTrace, step: int) -> Caption:
    question = "How many mistakes can the perceptron make?"
    return Caption(question, _perceptron_answer(trace), _length_formula(trace, step), position("Mistake", step))


def _perceptron_answer(trace: PerceptronTrace) -> str:
    made, passes = count(trace.mistakes, "mistake"), count(trace.passes, "pass", "passes")
    if trace.ending == "empty":
        return "There are no points yet, and so no mistakes. Add some to the picture."
    if trace.ending == "running":
        return _RUNNING
    if trace.ending == "inseparable":
        return f"{_clash(trace)}, so the mistakes never end. It was stopped after {made} in {passes}."
    if trace.ending == "converged":
        return f"After {made} the perceptron is right on every point. " + _promise(trace)
    thin = "The run" if trace.bound is None else "The points can be separated, but the run"
    return f"{thin} reached the lab's limit after {made} in {passes}. " + _promise(trace)


def _promise(trace: PerceptronTrace) -> str:
    if trace.bound is None:
        return "Any margin is 0 or too thin to be told from rounding, so there is no bound."
    noun = "mistake" if decimal(trace.bound) == "1" else "mistakes"
    if trace.start.any():
        return f"From this start, in any order, these points can force at most {decimal(trace.bound)} {noun}."
    bound = with_formulas(r"$(R/\gamma)^2$") + f" = {decimal(trace.bound)}"
    return "In any order, these points can force at most " + bound + f" {noun}."


def _clash(trace: PerceptronTrace) -> str:
    assert trace.separation.clash is not None
    rows = [f"{trace.data.row_number(row):,}" for row in trace.separation.clash.tolist()]
    cut = {1: "threshold", 2: "line"}.get(trace.data.width, "hyperplane")
    if not trace.offset:
        cut += " at the origin" if trace.data.width == 1 else " through the origin"
    if len(rows) > _NAMED:
        return f"No {cut} is right on all of the {len(rows):,} outlined points"
    if len(rows) == 1:
        return f"No {cut} is right on point {rows[0]}"
    return f"No {cut} is right on points {listed(rows)} at once"


def _length_bounds(trace: PerceptronTrace) -> tuple[str, str]:
    """The least and the most length of w after M mistakes, in LaTeX."""
    rate, squared = ("", "") if trace.rule.rate == 1 else (r"\eta ", r"\eta^2 ")
    if trace.start.any():
        return rf"w_0 \cdot u + {rate}\gamma M", rf"\sqrt{{\|w_0\|^2 + {squared}R^2 M}}"
    return rf"{rate}\gamma M", rf"{rate}R\sqrt{{M}}"


def length_labels(trace: PerceptronTrace) -> tuple[str, str]:
    floor, ceiling = _length_bounds(trace)
    return with_formulas(f"at least ${floor}$"), with_formulas(f"at most ${ceiling}$")


def _length_formula(trace: PerceptronTrace, step: int) -> tuple[str, ...]:
    radius, _, margin, _ = trace.separation
    floor, ceiling = _length_bounds(trace)
    least, most = (tex(float(side)) for side in trace.length_bounds(np.array(step)))
    upper = rf"\lVert w\rVert = {tex(trace.lengths.item(step))} \le {ceiling} = {most}"
    if not margin or trace.bound is None:
        return (upper,) if radius else ()
    if trace.start.any():
        bound = rf"\text{{so }} M \le {tex(trace.bound)}"
    else:
        bound = rf"M \le (R/\gamma)^2 = ({tex(radius)}/{tex(margin)})^2 = {tex(trace.bound)}"
    return rf"{floor} = {least} \le {upper},", rf"\quad {bound}"


def rule_in_force(trace: PerceptronTrace) -> str:
    rule = trace.rule
    start = vector(trace.start) if trace.start.any() else "0"
    update = "yx" if rule.rate == 1 else f"{decimal(rule.rate, 7)} × yx"
    tie = f"predicts {sign(rule.tie)}" if rule.tie else "is a mistake"
    return f"From w = {start}, each mistake adds {update}. A score of 0 {tie}."


def perceptron_details(trace: PerceptronTrace) -> list[str]:
    lines = [f"Weights{', the offset last' if trace.offset else ''}: {vector(trace.path[-1], 40)}"]
    radius, _, margin, _ = trace.separation
    if margin:
        lines.append(f"Radius R: {decimal(radius, 4)}; margin γ: {decimal(margin, 4)}")
    if (error := trace.test_error) is not None:
        lines.append(f"Test error, on {trace.data.tested_on}: {percent(error)}")
    return [*lines, rule_in_force(trace), *trace.data.remarks]


def perceptron_title(trace: PerceptronTrace, step: int) -> str:
    if not step:
        return f"Before any mistake, w = {vector(trace.path[0], 3)}"
    row = trace.row(step)
    change = "adding" if trace.data.y[row] > 0 else "subtracting"
    return f"Mistake {step:,}: {change} {_added(trace, row)} makes w = {vector(trace.path[step], 3)}"


def perceptron_note(trace: PerceptronTrace) -> str:
    notes = [rule_in_force(trace)]
    if trace.offset and trace.bound is not None:
        notes.append("R and γ include the offset's 1.")
    if trace.test_error is not None:
        notes.append(f"Last test error: {percent(trace.test_error)}.")
    return " ".join(notes)


def update_label(trace: PerceptronTrace, step: int) -> str:
    row = trace.row(step)
    return f"{sign(trace.data.y[row])} {_added(trace, row)}"


def _added(trace: PerceptronTrace, row: int) -> str:
    point = f"point {trace.data.row_number(row):,}"
    return point if trace.rule.rate == 1 else f"{decimal(trace.rule.rate)} × {point}"


def arrow_label(divisor: int) -> str:
    return {0: "direction of w", 1: "w"}.get(divisor, f"w / {divisor:,}")


def far_crossing(trace: PerceptronTrace) -> str:
    return f"The two bounds cross far to the right, at {decimal(trace.bound)} mistakes." if trace.bound else ""


def length_title(trace: PerceptronTrace) -> str:
    if trace.ending == "inseparable":
        return "With no margin, the length of w has no lower bound"
    return "Bounds on the length of w" if trace.separation.margin else "The length of w"


def update_heads(trace: PerceptronTrace) -> list[str]:
    """Of the table of updates. A weight has its feature's name, if the user gave it one."""
    weights = [
        f"w{subscript(number)}" if name in (f"x{number}", f"x{subscript(number)}") else name
        for number, name in enumerate(trace.data.features, 1)
    ]
    return ["M", "pass", "point", "w·x", *weights, *(["offset"] if trace.offset else [])]


def update_cells(trace: PerceptronTrace, step: int, most_weights: int) -> list[str]:
    weights = [decimal(weight, _TABLE_DIGITS) for weight in trace.path[step, :most_weights].tolist()]
    if not step:
        return ["start", "", "", "", *weights]
    row = trace.row(step)
    point = f"{'●' if trace.data.y[row] > 0 else '■'} {trace.data.row_number(row):,}"
    return [f"{step:,}", f"{trace.pass_of(step):,}", point, decimal(trace.scores[step - 1], _TABLE_DIGITS), *weights]


def orders_caption(run: OrderTrials, scene: MistakesScene, step: int) -> Caption:
    question = "How much does the order of the points matter?"
    return Caption(question, _orders_answer(run, scene), _length_formula(run.trace, step), position("Mistake", step))


def _orders_answer(run: OrderTrials, scene: MistakesScene) -> str:
    if run.trace.ending == "inseparable":
        return f"{_clash(run.trace)}, so in no order do the mistakes end."
    if run.trace.ending == "empty":
        return _perceptron_answer(run.trace)
    if not (run.trials and len(run.counts)):
        return _RUNNING
    least, most = int(run.counts.min()), int(run.counts.max())
    made = count(most, "mistake")
    if least < most:
        made = f"from {least:,} to {most:,} mistakes, {decimal(run.mean)} on average"
    answer = f"In {count(len(run.counts), 'random order')} the perceptron makes {made}. "
    if run.unfinished:
        answer += f"The lab's limit stopped {run.unfinished:,} of them early. "
    if run.trials.planned < scene.trials:
        answer += "More orders would take too long. "
    return answer + _promise(run.trace)


def no_orders(run: OrderTrials) -> str:
    """In place of the histogram."""
    reasons = {"inseparable": "No order ever ends", "empty": "There are no points"}
    return reasons.get(run.trace.ending, "No order has ended yet")


def targets_caption(run: TargetTrials, step: int) -> Caption:
    trials, points = len(run.counts), count(run.trace.data.rows, "point")
    cut = f" {count(run.unfinished, 'trial')} reached the limit of {MOST_UPDATES:,}." if run.unfinished else ""
    answer = (
        f"On {points}, over {count(trials, 'random target')}, the median is {decimal(run.median, 7)} mistakes, the "
        f"mean {decimal(run.mean)} and the most {run.counts.max():,}. The mean true error is then "
        f"{decimal(run.errors.mean())}.{cut}"
    )
    question = "How many mistakes does a random target cost?"
    return Caption(question, answer, _length_formula(run.trace, step), position("Mistake", step))


def targets_title(run: TargetTrials, trial: int, step: int) -> str:
    return f"Trial {trial:,}: true error {decimal(run.error(step))} after {count(step, 'mistake')}"

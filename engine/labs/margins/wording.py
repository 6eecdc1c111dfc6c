"""The lab's sentences and formulas."""

from shatterlab.engine.lab import Caption
from shatterlab.engine.text import words
from shatterlab.engine.text.words import count, decimal, percent

from .findings import Findings
from .geometry import OtherLines, comparable
from .scene import MarginsScene

QUESTION = "Which of the many separating lines?"
LISTED = 20  # rows or weights in the summary
NO_DISTRIBUTION = "Fresh samples need a built-in shape. Choose one under Data, such as Rings."
NO_LIFT = "This needs one feature, not standardised, and the polynomial kernel of degree 2. Examples has such a scene."


def caption(scene: MarginsScene, findings: Findings, step: int, comparison: OtherLines | None) -> Caption:
    if scene.lifts:
        position = "On the parabola" if step else "On the line"
        return Caption("What does a kernel do?", outcome(scene, findings), _objective(scene, findings), position)
    if step and findings.machine:
        position = f"Left out in turn: {step:,} of {findings.data.rows:,}"
        answer, formula = _left_out(findings, step), _leave_one_out_formula(findings, step)
        return Caption("What if one point were left out?", answer, formula, position)
    answer = outcome(scene, findings)
    if comparison and findings.machine and findings.machine.margin:
        largest, turn = decimal(findings.machine.margin), decimal(scene.turn or 0)
        answer = f"The maximum margin is γ = {largest}. Turned by {turn}°, "
        best = comparison.margin
        answer += f"the best margin is {decimal(best)}." if best else "no line separates the points."
    can_play = findings.refits or (findings.machine and not findings.refits_done)
    position = "Play to leave out each point" if can_play else "All the points"
    return Caption(QUESTION, answer, _objective(scene, findings), position)


def outcome(scene: MarginsScene, findings: Findings) -> str:
    machine, rows = findings.machine, findings.data.rows
    if machine is None:
        return _no_machine(scene, findings)
    if scene.c is None:
        space = "" if scene.kernel == "linear" else " in the kernel’s space"
        support = f"{len(machine.support):,} of the {rows:,} points are support vectors"
        if machine.margin:
            return f"The maximum margin{space} is γ = {decimal(machine.margin)}, and {support}."
        return f"The points are separated{space}, and {support}."
    with_slack, mistakes = int((findings.slacks > 0).sum()), count(int(findings.wrong.sum()), "mistake")
    if machine.margin is None and scene.kernel == "linear":
        return f"No direction saves enough slack, so w = 0: every point gets one label, with {mistakes}."
    margin = f" has margin γ = {decimal(machine.margin)}, and" if machine.margin else ""
    slack = f"{count(with_slack, 'point')} with slack, and {mistakes}" if with_slack else "no point with slack"
    return f"At C = {decimal(scene.c)} the best boundary{margin} leaves {slack}."


def _no_machine(scene: MarginsScene, findings: Findings) -> str:
    status, data = findings.training.status, findings.data
    if status == "solving":
        return "Looking for the maximum margin…"
    if status == "one-label":
        return "A margin needs points of both labels. Add some."
    if status == "unsettled":
        remedy = "Allow a soft margin" if scene.c is None else "Lower C"
        remedy += "." if scene.standardise or data.equal_axes else ", or standardise the features."
        return f"No answer passed the check: any best margin is too narrow or too slow to compute. {remedy}"
    assert findings.training.clash
    if (data.x[findings.training.clash.rows] == data.x[findings.training.clash.rows[0]]).all():
        return "Two points in one place have opposite labels, so no kernel gives a hard margin. Allow a soft margin."
    if scene.kernel == "polynomial":
        boundary, remedy = f"polynomial of degree {scene.degree}", "Allow a soft margin."
    else:
        boundary, remedy = {1: "cut", 2: "line"}.get(data.width, "hyperplane"), "Allow a soft margin, or try a kernel."
    return f"No {boundary} separates these points, so no hard margin exists. {remedy}"


def _left_out(findings: Findings, step: int) -> str:
    assert findings.machine
    refit = findings.refits[step - 1]
    verdict = "gets it wrong" if refit.wrong else "still gets it right"
    when = "In all" if step == findings.data.rows else "So far"
    tally = f"{when}: {count(findings.errors_until(step), 'error')}."
    if findings.machine.alphas[refit.row]:
        return f"Without this support vector, the boundary from the other points {verdict}. {tally}"
    if refit.machine is not findings.machine:
        return f"This point has α = 0, so w stays. But it limited b, so the boundary shifts, and {verdict}. {tally}"
    return f"This point has α = 0, so without it the boundary stays where it is, and {verdict}. {tally}"


def _leave_one_out_formula(findings: Findings, step: int) -> tuple[str, ...]:
    assert findings.machine
    errors, support = words.tex(findings.errors_until(step)), words.tex(len(findings.machine.support))
    tally = rf"\text{{leave-one-out errors}} = {errors}"
    if not findings.training.fixed_offset:
        return tally + r",\qquad", r"\text{the bound needs a point with } 0 < \alpha < C"
    return tally, rf"\le \text{{support vectors}} = {support}"


def _objective(scene: MarginsScene, findings: Findings) -> tuple[str, ...]:
    score = r"(w \cdot x_i + b)" if scene.kernel == "linear" else "f(x_i)"
    objective = r"\text{minimise } \tfrac12 \lVert w\rVert^2"
    if scene.c is None:
        objective += rf" \text{{ subject to }} y_i {score} \ge 1,\qquad"
    else:
        objective += rf" + C \sum_i \max(0, 1 - y_i {score}),\qquad"
    if scene.kernel == "linear":
        margin = findings.machine and findings.machine.margin
        return objective, r"\gamma = 1/\lVert w\rVert" + (f" = {words.tex(margin)}" if margin else "")
    kernel = rf"(1 + x_i \cdot x)^{scene.degree}" if scene.kernel == "polynomial" else r"\exp(-g\lVert x_i - x\rVert^2)"
    return objective, rf"f(x) = \sum_i \alpha_i y_i {kernel} + b"


def stage_title(scene: MarginsScene, findings: Findings, step: int) -> str:
    if step:
        return f"Trained without point {findings.data.row_number(findings.refits[step - 1].row):,}"
    if findings.training.clash and comparable(scene):
        return "◆ is between + points and between − points"
    if clash := findings.training.clash:
        return f"Even these {len(clash.rows):,} points cannot be separated"
    if findings.machine is None:
        return "The points"
    tested = "" if findings.test_error is None else f" · test error {percent(findings.test_error)}"
    return count(len(findings.machine.support), "support vector") + tested


def check(findings: Findings) -> str:
    if findings.machine is None:
        return ""
    gap = findings.machine.solution.gap
    return f"Checked: the duality gap is {'below 10⁻¹²' if gap < 1e-12 else decimal(gap, 1)} of the cost."


def point_tip(findings: Findings, step: int, row: int) -> str:
    if (machine := findings.machine_at(step)) is None:
        return ""
    margin = round(float(findings.data.y[row] * machine.solution.scores[row]), 9)
    return f"multiplier α = {decimal(machine.alphas[row])}, label × score = {decimal(margin)}"


def leave_one_out_title(findings: Findings, step: int) -> str:
    if findings.machine is None:
        return "Leave one out"
    support = count(len(findings.machine.support), "support vector")
    if (errors := findings.leave_one_out_errors) is None:
        return "Leaving out every point is beyond the limits" if findings.refits_done else "Leaving out each point…"
    tally = count(findings.errors_until(step) if step else errors, "leave-one-out error")
    return f"{tally} ≤ {support}" if findings.training.fixed_offset else f"{tally}; no bound, as every α is 0 or C"


def no_refits(findings: Findings) -> str:
    if findings.machine is None:
        return "" if findings.training.status == "solving" else "There is no boundary to test."
    return "Too many points lie on the margin boundaries, or the margin is too narrow."


def no_samples(scene: MarginsScene, findings: Findings) -> str:
    if not scene.can_be_redrawn:
        return NO_DISTRIBUTION
    return "No sample has a solution." if findings.samples else ""


def samples_title(findings: Findings) -> str:
    if (means := findings.means) is None:
        return "Many samples"
    error, share = percent(means.test_error, 2), percent(means.support_share, 2)
    return f"On average: test error {error}, support vectors {share}"


def samples_note(scene: MarginsScene, findings: Findings) -> str:
    if not findings.samples:
        return ""
    note = f"Each dot is a fresh sample of {findings.data.rows + len(findings.data.held_out):,} points."
    if missing := findings.sample_count - len(findings.sample_shares):
        note += f" {missing:,} of {findings.sample_count:,} had no solution, so the theorem does not apply."
    if scene.c is not None:
        note += " The bound needs a point with 0 < α < C in every sample."
    return note


def summary(scene: MarginsScene, findings: Findings) -> list[str]:
    data, machine = findings.data, findings.machine
    lines = [outcome(scene, findings), *data.remarks]
    if machine:
        if (weights := machine.weights) is not None:
            first, last = (decimal(round(end + machine.shift, 12), 6) for end in machine.solution.offsets)
            offset = f"b = {first}" if first == last else f"any b from {first} to {last}; the middle is used"
            lines.append(f"w = ({_first_few([decimal(weight, 6) for weight in weights])}), and {offset}.")
        alphas = [f"{data.row_number(row):,} (α = {decimal(machine.alphas[row])})" for row in machine.support.tolist()]
        lines += [f"Support vectors, by row: {_first_few(alphas)}.", check(findings)]
        error = findings.test_error
        tested = "" if error is None else f", and test error {percent(error)} on {data.tested_on}"
        lines += [f"Training error {percent(findings.wrong.mean())}{tested}.", leave_one_out_title(findings, 0) + "."]
    if scene.chart == "samples":
        lines.append(
            f"{samples_title(findings)}. {samples_note(scene, findings)}" if scene.can_be_redrawn else NO_DISTRIBUTION
        )
    return lines


def _first_few(items: list[str]) -> str:
    return ", ".join([*items[:LISTED], "…"] if len(items) > LISTED else items)

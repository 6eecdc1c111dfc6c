"""The Overfitting lab's sentences and formulas."""

import math
from typing import Any

from shatterlab.engine.lab import Bools, Caption
from shatterlab.engine.text import words

from . import cube
from .cube_learners import LEARNERS
from .cube_trial import MOST_DRAWN_BITS, CubeTrial
from .interval_trial import FittedSample
from .intervals import METHODS, SRM
from .lunch import AllTargets
from .scene import OverfittingScene

Report = dict[str, Any]

METHOD_KEYS = ("srm", "holdout", "erm")

_RULES = {
    0b0000: "always −", 0b1111: "always +", 0b0011: "{a}", 0b1100: "not {a}", 0b0101: "{b}", 0b1010: "not {b}",
    0b0001: "{a} and {b}", 0b0010: "{a} and not {b}", 0b0100: "{b} and not {a}", 0b1000: "neither {a} nor {b}",
    0b0111: "{a} or {b}", 0b1011: "{a} or not {b}", 0b1101: "{b} or not {a}", 0b1110: "not both {a} and {b}",
    0b0110: "{a} ≠ {b}", 0b1001: "{a} = {b}",
}  # fmt: skip


_DESCRIPTIONS = {
    "nearest": "It gives an unseen cell the label of the seen cells that differ from it in the fewest bits.",
    "restricted": "It takes the rule of at most two bits with the fewest mistakes on the seen cells.",
    "commoner": "It gives every unseen cell the label that it has seen more often.",
    "memoriser": "It tosses a coin for every unseen cell.",
    "contrary": "It gives an unseen cell the opposite of what the nearest neighbour would.",
}


def as_signs(labels: Bools) -> str:
    return "".join("+" if label else "−" for label in labels)


def bar_tip(trials: int, meaning: str) -> str:
    return f"{words.count(trials, 'trial')} with {meaning}. The diamond marks the trial on the stage."


# The memoriser


def rule(trial: CubeTrial, step: int) -> str:
    """The restricted learner's hypothesis, in words."""
    a, b = (f"x{words.subscript(bit)}" for bit in trial.outcome.pair[0, step].tolist())
    answers = trial.outcome.answers[0, step][[0, 0, 3, 3] if a == b else slice(None)]
    return _RULES[int(answers @ (8, 4, 2, 1))].format(a=a, b=b)


def memoriser_caption(scene: OverfittingScene, trial: CubeTrial, step: int) -> Caption:
    m, cells = trial.sizes[step], 2**scene.n
    memorised, restricted = (words.percent(error) for error in trial.outcome.errors[0, step])
    if m == 0:
        answer = f"With no sample yet, the memoriser tosses a coin for every cell, and gets {memorised} wrong."
    elif trial.seen(step) == cells:
        answer = f"The memoriser has now seen all {cells:,} cells, so there is nothing left for it to predict."
    else:
        answer = (
            f"After {words.count(m, 'sample')} the memoriser has training error 0 and true error {memorised}. "
            f"The two-bit rule that fits best has true error {restricted}."
        )
    size, mean = words.tex(cells, 12), words.tex(cube.memoriser_mean(scene.n, m, scene.distinct))
    if scene.distinct:
        symbols, filled = r"\frac{2^n - m}{2^n}", rf"\frac{{{size} - {words.tex(m, 12)}}}{{{size}}}"
    else:
        symbols, filled = r"(1 - 2^{-n})^m", rf"(1 - 2^{{-{scene.n}}})^{{{words.tex(m, 12)}}}"
    formula = (
        rf"\mathbb{{E}}[\text{{true error}}] = \frac{{1}}{{2}}\,{symbols}",
        rf"= \frac{{1}}{{2}}\,{filled} = {mean}",
    )
    question = "Does zero training error mean that it has learned?"
    return Caption(question, answer, formula, f"Sample {m:,} of {scene.m:,}")


def cube_heading(scene: OverfittingScene, trial: CubeTrial, step: int) -> tuple[str, str]:
    seen, repeats = trial.seen(step), trial.sizes[step] - trial.seen(step)
    title = f"Trial {scene.trial:,}: {seen:,} of {2**scene.n:,} cells seen"
    note = f"Each cell is one string of {words.count(scene.n, 'bit')}."
    if scene.n > MOST_DRAWN_BITS:
        note += f" Only the cells whose bits after x{words.subscript(MOST_DRAWN_BITS)} are 0 are drawn."
    if repeats:
        title += f", with {words.count(repeats, 'repeat')}"
    return title, note


def cell_tip(trial: CubeTrial, step: int, place: int, answers: Bools | None) -> str:
    drawn = trial.drawn
    seen = "seen" if drawn.seen_after[place] <= trial.sizes[step] else "not seen"
    text = f"x = {drawn.cells[place]:0{drawn.n}b}: {seen}, true label {as_signs(drawn.target[[place]])}"
    return text if answers is None else f"{text}, answered {as_signs(answers[[place]])}"


def dots_hint(trials: int) -> str:
    return f"Dots: means of {words.count(trials, 'trial')} ± 1.96 standard errors"


def mean_remarks(simulated: float, exact: float | None = None) -> tuple[str, ...]:
    mean, beside = words.percent(simulated), "" if exact is None else f" (exact: {words.percent(exact)})"
    return f"mean true error {mean}{beside}", f"mean {mean}{beside}", f"mean {mean}"


def memoriser_summary(answer: str, found: Report) -> list[str]:
    memorised, restricted = (words.decimal(found[key], 4) for key in ("mean_error", "restricted_mean_error"))
    return [
        answer,
        f"Memoriser, mean true error over {words.count(found['trials'], 'trial')}: {memorised}",
        f"Memoriser, exact mean: {words.decimal(found['error_exact'], 4)}",
        f"ERM on the {found['restricted_size']:,} rules that read two bits, mean true error: {restricted}",
    ]


# No free lunch


def lunch_caption(scene: OverfittingScene, all_targets: AllTargets, tried: int) -> Caption:
    name, cells, targets = LEARNERS[scene.learner], scene.lunch.cells, len(all_targets.order)
    share = share_or_dash(all_targets.unseen_error(tried))
    if not all_targets.unseen:
        answer = f"This sample has shown all {cells} cells, so there is nothing left to predict. Try fewer samples."
    elif not tried:
        seen = cells - all_targets.unseen
        answer = f"“{name}” has seen {seen} of {cells} cells. Any of {targets} targets may be labelling them."
    elif tried < targets:
        best = f"its best {tried} targets" if tried > 1 else "its best target"
        answer = f"On {best} of the {targets}, “{name}” gets {share} of the unseen cells wrong."
    else:
        answer = (
            f"Averaged over all {targets} targets, “{name}” gets {share} of the "
            "unseen cells wrong. So does every other learner."
        )
    if scene.distinct:
        symbols, filled = r"\frac{N - m}{N}", rf"\frac{{{cells} - {scene.m}}}{{{cells}}}"
    else:
        symbols, filled = "(1 - 1/N)^m", f"(1 - 1/{cells})^{{{scene.m}}}"
    # A two-bit rule may miss seen cells too, unless there are no more bits than that.
    relation = r"\geq" if scene.learner == "restricted" and scene.bits > 2 else "="
    mean = words.tex(cube.memoriser_mean(scene.bits, scene.m, scene.distinct))
    formula = (
        rf"\mathbb{{E}}_{{\text{{all targets}}}}[\text{{true error}}] {relation} \frac{{1}}{{2}}\,{symbols}",
        rf"= \frac{{1}}{{2}}\,{filled} = {mean}",
    )
    return Caption("Is some learner best on every target?", answer, formula, f"Target {tried} of {targets}")


def targets_heading(scene: OverfittingScene, all_targets: AllTargets) -> tuple[str, str]:
    cells = scene.lunch.cells
    seen = words.count(cells - all_targets.unseen, "cell")
    title = f"Trial {scene.trial:,}: all {len(all_targets.order)} targets on {cells} cells, with the same {seen} seen"
    description = _DESCRIPTIONS[scene.learner]
    return title, f"{LEARNERS[scene.learner]}: {description[0].lower()}{description[1:]}"


def targets_mean(all_targets: AllTargets, tried: int) -> str:
    if not all_targets.unseen:
        return "No cell is unseen"
    if not tried:
        return "No target tried yet"
    which = f"All {tried} targets" if tried == len(all_targets.order) else f"Best {words.count(tried, 'target')}"
    return f"{which}: {words.percent(all_targets.unseen_error(tried))} of unseen cells wrong"


def tile_tip(all_targets: AllTargets, target: int, scored: bool) -> str:
    unseen = words.count(all_targets.unseen, "unseen cell")
    score = f": {all_targets.misses[target]} of {unseen} wrong" if scored else ""
    return f"The target {as_signs(all_targets.labels[target])}{score}. Click to select it."


def learner_tip(learner: str) -> str:
    return f"{_DESCRIPTIONS[learner]} Click to choose it."


def share_or_dash(share: float | None) -> str:
    return "–" if share is None or math.isnan(share) else words.percent(share)


def lunch_remarks(simulated: float, exact: float) -> tuple[str, ...]:
    if math.isnan(simulated):
        return ("no cell was unseen",)
    share, beside = words.percent(simulated), f" (exact: {words.percent(exact)})"
    return f"{share} of unseen cells wrong{beside}", f"{share} wrong{beside}", f"{share} wrong"


def lunch_summary(answer: str, found: Report) -> list[str]:
    trials = words.count(found["trials"], "random target")
    lines = [
        answer,
        f"Unseen cells wrong, over {trials}: {share_or_dash(found['unseen_error'])}",
        f"Mean true error: {words.decimal(found['mean_error'], 4)} simulated, "
        f"{words.decimal(found['error_exact'], 4)} exact",
        f"Exact mean true error on this learner's hardest target: {words.decimal(found['hardest_error'], 4)}",
        f"{'Error on unseen cells':<22}{'x₁ and x₂':>12}{'parity':>12}{'all targets':>13}",
    ]
    for learner, errors in found["by_learner"].items():
        both, parity, every = (share_or_dash(errors[column]) for column in ("and", "parity", "all"))
        lines.append(f"{LEARNERS[learner]:<22}{both:>12}{parity:>12}{every:>13}")
    return lines


# Choosing k


def srm_caption(scene: OverfittingScene, fitted: FittedSample, k: int) -> Caption:
    answer, formula = _srm_answer(scene, fitted, k), _srm_formula(scene, fitted, k)
    return Caption("Is a richer class always better?", answer, formula, f"k = {k} of {scene.max_k}")


def _srm_answer(scene: OverfittingScene, fitted: FittedSample, k: int) -> str:
    allowed = {0: "no interval", 1: "up to one interval"}.get(k, f"up to k = {k} intervals")
    text = f"With {allowed}, the best fit has training error {words.percent(fitted.train[k])}"
    if fitted.true is not None:
        text += f" and true error {words.percent(fitted.true[k])}"
    elif fitted.test is not None:
        text += f" and test error {words.percent(fitted.test[k])}"
    text += f". SRM picks {words.count(fitted.chosen[SRM], 'interval')}"
    if fitted.true is None:
        return f"{text}. A table's true error is unknown."
    text += f", with true error {words.percent(fitted.true[fitted.chosen[SRM]])}."
    if scene.bound_invalid:
        text += " Its bound does not hold for a skewed sample."
    return text


def _srm_formula(scene: OverfittingScene, fitted: FittedSample, k: int) -> tuple[str, ...]:
    m, train, score = len(fitted.x), fitted.train[k], fitted.score[k]
    if math.isnan(score):
        return (rf"d = 2k = {2 * k} > m = {m}", r"\quad\text{so the bound does not apply}")
    size, share = words.tex(m, 12), words.tex(scene.eta / (scene.max_k + 1), 2)
    growth = rf"{2 * k}\,(\ln({words.tex(2 * m, 12)}/{2 * k}) + 1)" if k else ""
    left = r"\text{score} =" if scene.bound_invalid else rf"\text{{{bounded(scene)}}} <"
    return (
        left + r"\text{training error} + \text{penalty}",
        rf"= {words.tex(train)} + \sqrt{{\bigl({growth} - \ln({share}/4)\bigr)/{size}}}",
        f"= {words.tex(score) if scene.bound_invalid else words.tex_bound(score)}",
    )


def bounded(scene: OverfittingScene) -> str:
    """The error that SRM bounds. A table's labels may be noisy."""
    return "error on noisy labels" if scene.noisy or scene.table else "true error"


def interval_heading(scene: OverfittingScene, fitted: FittedSample, k: int, with_rival: bool) -> tuple[str, str]:
    start, rows = "With" if fitted.table else f"Trial {scene.trial:,},", len(fitted.x)
    title = f"{start} k = {k}: the fit h gets {round(fitted.train[k] * rows):,} of {words.count(rows, 'point')} wrong"
    if fitted.true is None:
        return title, ""
    if not with_rival:
        return title, "What is its true error?"
    if (rival := fitted.rival(k)) is None:
        return title, "No fit with fewer intervals shows that h overfits."
    train, true = (words.told_apart(errors[rival], errors[k], words.percent) for errors in (fitted.train, fitted.true))
    return title, (
        f"h overfits: h′, with k = {rival}, has more training error ({train[0]}\xa0>\xa0{train[1]}) "
        f"and less true error ({true[0]}\xa0<\xa0{true[1]})."
    )


def choice_remarks(right_k: int, hit_rate: float, error: float) -> tuple[str, ...]:
    hits, mean = words.percent(hit_rate), f"mean true error {words.percent(error)}"
    return f"finds k = {right_k} in {hits} of trials · {mean}", f"in {hits} · {mean}", f"in {hits} of trials"


def srm_summary(answer: str, scene: OverfittingScene, fitted: FittedSample, found: Report) -> list[str]:
    lines = [answer]
    if table := fitted.table:
        lines += [f"{table.name}: {words.count(table.rows, 'row')}, feature {table.features[0]}", *table.notes]
    for name, key, k in zip(METHODS, METHOD_KEYS, fitted.chosen, strict=True):
        text = f"{name[0].upper()}{name[1:]} picks k = {k}"
        if not table:
            text += (
                f"; over {words.count(found['trials'], 'trial')} it picks the target's k = {found['right_k']} in "
                f"{words.percent(found[f'{key}_hit_rate'])}, with mean true error "
                f"{words.decimal(found[f'{key}_noise_free_error'])}"
            )
        lines.append(text)
    headings = {"train_error": "training error", "true_error": "true error", "test_error": "test error"}
    headings |= {"noisy_label_error": "noisy-label error", "bound": "bound"} if scene.noisy else {"bound": "bound"}
    keys = [key for key in headings if found["by_k"][0][key] is not None]
    lines.append("   k" + "".join(f"{headings[key]:>19}" for key in keys))
    for row in found["by_k"]:
        cells = ("-" if row[key] is None else f"{row[key]:.4f}" for key in keys)
        vacuous = "  vacuous" if (row["bound"] or 0) >= 1 else ""
        lines.append(f"{row['k']:>4}" + "".join(f"{cell:>19}" for cell in cells) + vacuous)
    return lines

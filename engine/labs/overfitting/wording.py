"""The Overfitting lab's sentences and formulas."""

import math
from typing import Any

from shatterlab.engine.lab import Caption
from shatterlab.engine.text import words

from . import cube
from .cube_trial import CubeTrial
from .line import METHODS, SRM
from .line_trial import LineTrial
from .scene import OverfittingScene

Report = dict[str, Any]

METHOD_KEYS = ("srm", "holdout", "erm")

_RULES = {
    0b0000: "always −", 0b1111: "always +", 0b0011: "{a}", 0b1100: "not {a}", 0b0101: "{b}", 0b1010: "not {b}",
    0b0001: "{a} and {b}", 0b0010: "{a} and not {b}", 0b0100: "{b} and not {a}", 0b1000: "neither {a} nor {b}",
    0b0111: "{a} or {b}", 0b1011: "{a} or not {b}", 0b1101: "{b} or not {a}", 0b1110: "not both {a} and {b}",
    0b0110: "{a} ≠ {b}", 0b1001: "{a} = {b}",
}  # fmt: skip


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
            f"ERM on a small class: {restricted}."
        )
    size, mean = words.tex(cells, 12), words.tex(cube.memoriser_mean(scene.n, m, scene.distinct))
    if scene.distinct:
        symbols, filled = r"\frac{2^n - m}{2^n}", rf"\frac{{{size} - {words.tex(m, 12)}}}{{{size}}}"
    else:
        symbols, filled = r"(1 - 2^{-n})^m", rf"(1 - 2^{{-{scene.n}}})^{{{words.tex(m, 12)}}}"
    formula = (
        rf"\mathrm{{mean\ true\ error}} = \frac{{1}}{{2}}\,{symbols}",
        rf"= \frac{{1}}{{2}}\,{filled} = {mean}",
    )
    return Caption(
        "Does zero training error mean that it has learned?", answer, formula, f"Sample {m:,} of {scene.m:,}"
    )


def memoriser_summary(answer: str, found: Report) -> list[str]:
    memorised, restricted = (words.decimal(found[key], 4) for key in ("mean_error", "restricted_mean_error"))
    return [
        answer,
        f"Memoriser, mean true error over {words.count(found['trials'], 'trial')}: {memorised}",
        f"Memoriser, exact mean: {words.decimal(found['error_exact'], 4)}",
        f"ERM on the {found['restricted_size']:,} rules that read two bits, mean true error: {restricted}",
    ]


# Choosing k


def srm_caption(scene: OverfittingScene, fitted: LineTrial, k: int) -> Caption:
    answer, formula = _srm_answer(scene, fitted, k), _srm_formula(scene, fitted, k)
    return Caption("Is a richer class always better?", answer, formula, f"k = {k} of {scene.max_k}")


def _srm_answer(scene: OverfittingScene, fitted: LineTrial, k: int) -> str:
    allowed = f"up to {k} intervals" if k > 1 else ("no interval", "one interval")[k]
    text = f"With {allowed}, training error is {words.percent(fitted.train[k])}"
    if fitted.true is not None:
        text += f" and true error {words.percent(fitted.true[k])}"
    elif fitted.test is not None:
        text += f" and test error {words.percent(fitted.test[k])}"
    text += f". SRM picks k = {fitted.chosen[SRM]}"
    if fitted.true is None:
        return f"{text}. A table's true error is unknown."
    text += f", with true error {words.percent(fitted.true[fitted.chosen[SRM]])}."
    return text + " The skewed sample voids its bound." * scene.lapsed


def _srm_formula(scene: OverfittingScene, fitted: LineTrial, k: int) -> tuple[str, ...]:
    m, train, score = len(fitted.x), fitted.train[k], fitted.score[k]
    if math.isnan(score):
        return (rf"d = 2k = {2 * k} > m = {m}", r"\quad\text{so the bound does not apply}")
    size, share = words.tex(m, 12), words.tex(scene.eta / (scene.max_k + 1), 2)
    growth = rf"{2 * k}\,(\ln({words.tex(2 * m, 12)}/{2 * k}) + 1)" if k else ""
    left = r"\mathrm{score} =" if scene.lapsed else r"\mathrm{true\ error} <"
    return (
        left + r"\mathrm{training\ error} + \mathrm{penalty}",
        rf"= {words.tex(train)} + \sqrt{{({growth} - \ln({share}/4))/{size}}}",
        f"= {words.tex(score) if scene.lapsed else words.tex_bound(score)}",
    )


def srm_summary(answer: str, fitted: LineTrial, found: Report) -> list[str]:
    lines = [answer]
    if table := fitted.table:
        lines += [f"{table.name}: {words.count(table.rows, 'row')}, feature {table.features[0]}", *table.notes]
    for method, name in enumerate(METHODS):
        text = f"{name} picks k = {fitted.chosen[method]}"
        if not table:
            text += (
                f"; over {words.count(found['trials'], 'trial')} it picks the target's k = {found['right_k']} in "
                f"{words.percent(found[f'{METHOD_KEYS[method]}_hit_rate'])}, with mean true error "
                f"{words.decimal(found[f'{METHOD_KEYS[method]}_mean_error'])}"
            )
        lines.append(text[0].upper() + text[1:])
    by_k = found["by_k"]
    names = [name for name in ("train_error", "true_error", "test_error", "bound") if by_k[0][name] is not None]
    lines.append("   k" + "".join(f"{name:>13}" for name in names))
    for row in by_k:
        cells = ("-" if row[name] is None else f"{row[name]:.4f}" for name in names)
        vacuous = "  vacuous" * ((row["bound"] or 0) >= 1)
        lines.append(f"{row['k']:>4}" + "".join(f"{cell:>13}" for cell in cells) + vacuous)
    return lines

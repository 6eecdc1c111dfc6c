"""The Coins lab's sentences and formulas. `values` are a result's report, and what it can quote at one step."""

from typing import Any

from shatterlab.engine.lab import Caption
from shatterlab.engine.text.formula_text import with_formulas
from shatterlab.engine.text.words import count, decimal, percent, tex, tex_bound

from .scene import CoinsScene

Values = dict[str, Any]

PROBLEMS = {
    "realisable": ("Realisable: the target is in the class", "the target", "its rival"),
    "agnostic": ("Agnostic: the target is not in the class", "always +", "always −"),
}
RATES = {
    "realisable": with_formulas("realisable\n" r"$\approx 1/(em)$"),
    "agnostic": with_formulas("agnostic\n" r"$\approx 0.17/\sqrt{m}$"),
}
RATES_TITLE = "Mean excess of ERM, on the hardest problem for each m"
STRIP = "strip of width"
BOTH_FIXED = "grey: q, g\nfixed"
DOTS_HINT = "Solid lines are exact, and dots are simulated"
UNLUCKY = {
    "coins": "Play the next trial whose luckiest coin has a gap above ε.",
    "thresholds": "Play the next trial whose worst gap is above ε.",
    "rates": "Play the next trial in which ERM takes the worse hypothesis, in either problem.",
}

_SUMMARY = {
    "fixed_share_mean": "Simulated mean share of heads, fixed coin",
    "random_share_mean": "Simulated mean share of heads, random coin",
    "least_share_mean": "Simulated mean share of heads, luckiest coin",
    "least_share_exact": "Exact mean share of heads, luckiest coin",
    "worst_gap_mean": "Simulated mean of the worst gap",
    "excess_mean": "Simulated mean excess of ERM",
    "fixed_rate": "Simulated chance of a gap above ε, fixed beforehand",
    "fixed_exact": "Exact chance of a gap above ε, fixed beforehand",
    "luckiest_rate": "Simulated chance of a gap above ε, luckiest coin",
    "luckiest_exact": "Exact chance of a gap above ε, luckiest coin",
    "any_rate": "Simulated chance of a gap above ε, some coin",
    "any_exact": "Exact chance of a gap above ε, some coin",
    "worst_rate": "Simulated chance of a gap above ε, some threshold",
    "worst_exact": "Exact chance of a gap above ε, some threshold",
    "hoeffding_bound": "Hoeffding's bound, for a fixed coin",
    "union_bound": "Union bound, for all the coins",
    "dkw_bound": "DKW bound, for all thresholds",
    "vc_bound": "VC bound, for all thresholds",
    "m_hoeffding": "Tosses that Hoeffding's bound asks for",
    "m_union": "Tosses that the union bound asks for",
    "m_exact": "Samples needed, exactly",
    "m_dkw": "Samples that DKW asks for",
    "m_vc": "Samples that the VC bound asks for",
    "realisable_mean": "Simulated mean excess, realisable",
    "realisable_exact": "Exact mean excess, realisable",
    "agnostic_mean": "Simulated mean excess, agnostic",
    "agnostic_exact": "Exact mean excess, agnostic",
}


def summary(answer: str, report: Values) -> list[str]:
    lines = [answer]
    for key, name in _SUMMARY.items():
        if (value := report.get(key)) is not None:
            vacuous = " (vacuous)" if key.endswith("_bound") and value >= 1 else ""
            lines.append(f"{name}: {decimal(value, 4)}{vacuous}")
    return lines


def _of_trials(rate: float, trials: int) -> str:
    if trials == 1:
        return "the one trial" if rate else "no trial"
    return f"{percent(rate, 2) if rate else 'none'} of {trials:,} trials"


def _position(noun: str, step: int, m: int) -> str:
    return f"{noun} {step:,} of {m:,}"


def _apart(*formulas: str) -> tuple[str, ...]:
    return (*(rf"{formula},\qquad" for formula in formulas[:-1]), formulas[-1])


def tails_title(scene: CoinsScene) -> str:
    return f"Chance of a gap above ε, after {count(scene.m, *_samples(scene))}"


def needs_title(scene: CoinsScene) -> str:
    return (
        f"{_samples(scene)[1].capitalize()} that keep the gap within ε = {decimal(scene.epsilon)}, "
        f"except with chance δ = {percent(scene.delta)}"
    )


def needs_note(scene: CoinsScene, exact_need_unknown: bool) -> str:
    if scene.experiment == "thresholds" and scene.noise:
        return "With noise the exact law and DKW do not apply."
    return "The exact need is too large to work out." if exact_need_unknown else ""


def _samples(scene: CoinsScene) -> tuple[str, str]:
    return ("toss", "tosses") if scene.experiment == "coins" else ("sample", "samples")


# Coins


def coins_caption(scene: CoinsScene, values: Values) -> Caption:
    position = _position("Toss", values["tossed"], scene.m)
    answer = (
        f"A fixed coin ends more than ε from {percent(scene.heads)} heads in "
        f"{_of_trials(values['fixed_rate'], values['trials'])}"
    )
    hoeffding = r"\Pr[\text{fixed coin's gap} > \varepsilon] \le 2e^{-2m\varepsilon^2} = "
    hoeffding += tex_bound(values["hoeffding_bound"])
    if scene.coins == 1:
        question = "How far can a share of heads be from the chance of heads?"
        return Caption(question, f"{answer}.", (hoeffding,), position)
    luckiest = percent(values["luckiest_rate"], 2) if values["luckiest_rate"] else "none"
    answer += f"; the luckiest of {scene.coins:,} coins, in {luckiest}."
    union = r"\Pr[\text{some coin's gap} > \varepsilon] \le 2|H|e^{-2m\varepsilon^2} = "
    union += tex_bound(values["union_bound"])
    return Caption("Can you trust the coin that did best?", answer, _apart(hoeffding, union), position)


def coins_heading(scene: CoinsScene, step: int, drawn: int) -> tuple[str, str]:
    each = " each" if scene.coins > 1 else ""
    tossed = f"after {count(step, 'toss', 'tosses')}{each}" if step else "not yet tossed"
    note = "A coin is a hypothesis, and heads (filled) is a mistake."
    if scene.coins > 1:
        note += " The luckiest has the fewest."
    if drawn < scene.coins:
        note += f" Only {drawn:,} are drawn."
    return f"Trial {scene.trial:,}: {count(scene.coins, 'coin')}, {tossed}", note


def trials_title(scene: CoinsScene, trials: int) -> str:
    return f"Where {'each' if scene.coins > 1 else 'the'} coin ends, in {count(trials, 'trial')}"


def heads(number: int) -> str:
    return count(number, "head")


def outside_remarks(rate: float) -> tuple[str, ...]:
    """Ever shorter."""
    if not rate:
        return "gap above ε in no trial", "no gap > ε"
    share = percent(rate, 2)
    return f"gap above ε in {share} of trials", f"gap above ε in {share}", f"gap > ε: {share}", share


def least_share(report: Values) -> str:
    return f"mean share {decimal(report['least_share_mean'])}\nexact {decimal(report['least_share_exact'])}"


def bar_tip(trials: int, number: int, m: int) -> str:
    return f"{count(trials, 'trial')} with {heads(number)} in {count(m, 'toss', 'tosses')}"


# Thresholds


def thresholds_caption(scene: CoinsScene, values: Values) -> Caption:
    error = "error on noisy labels" if scene.noise else "true error"
    answer = (
        f"With {count(scene.m, 'sample')}, some threshold's training error is more than ε from its {error} in "
        f"{_of_trials(values['worst_rate'], values['trials'])}."
    )
    chance = r"\Pr[\text{worst gap} > \varepsilon]"
    vc = rf"4(2m+1)e^{{-m\varepsilon^2/8}} = {tex_bound(values['vc_bound'])}"
    if scene.noise:
        answer += " With noise the exact law and DKW do not apply; the VC bound still holds."
        formula: tuple[str, ...] = (rf"\text{{VC: }} {chance} \le {vc}",)
    else:
        formula = _apart(
            f"{chance} = {tex(values['worst_exact'])}",
            rf"\text{{DKW: }} 2e^{{-2m\varepsilon^2}} = {tex_bound(values['dkw_bound'])}",
            rf"\text{{VC: }} {vc}",
        )
    question = "Can one sample judge every threshold at once?"
    return Caption(question, answer, formula, _position("Sample", values["drawn"], scene.m))


def thresholds_heading(scene: CoinsScene, step: int) -> tuple[str, str]:
    title = f"Trial {scene.trial:,}: every threshold, on {count(step, 'sample') if step else 'no sample yet'}"
    return title, "The threshold t says + from t to the right. Each is a coin, but all share one sample."


# Rates


def rates_caption(scene: CoinsScene, values: Values) -> Caption:
    which = "the hardest" if scene.hardest else "this"
    answer = (
        f"With {count(scene.m, 'sample')}, ERM's mean excess error is {decimal(values['realisable_exact'])} on {which} "
        f"realisable problem, and {decimal(values['agnostic_exact'])} on {which} agnostic one."
    )
    formula = _apart(
        rf"\text{{realisable: }} q(1-q)^m = {tex(values['realisable_exact'])}",
        rf"\text{{agnostic: }} 2g \Pr[\text{{most labels are negative}}] = {tex(values['agnostic_exact'])}",
    )
    question = "How fast is the better of two hypotheses found?"
    return Caption(question, answer, formula, _position("Sample", values["drawn"], scene.m))


def rates_heading(scene: CoinsScene, step: int) -> tuple[str, str]:
    title = f"Trial {scene.trial:,}: two classes of two, on {count(step, 'sample') if step else 'no sample yet'}"
    return title, "Amber is where a hypothesis is wrong. At a tie, ERM takes the worse."


def cut_name(setting: str, size: float) -> str:
    return f"{'q' if setting == 'realisable' else 'g'} = {decimal(size, 2)}"


def fixed_problem_name(scene: CoinsScene, setting: str) -> str:
    size = scene.problems.mass if setting == "realisable" else scene.problems.lean
    return f"one strip,\n{cut_name(setting, size)}"

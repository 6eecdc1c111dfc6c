"""The Occam lab's sentences and formulas."""

from shatterlab.engine.text import words
from shatterlab.engine.trials import Evidence
from shatterlab.engine.trials.tolerance import delta_caution

from .scene import OccamScene
from .survival import Survival

QUESTION = "How long can a bad hypothesis stay consistent?"


def bit(rival: int) -> str:
    return f"x{words.subscript(rival)}"


def rival_rule(rival: int, short: bool = False) -> str:
    if not rival:
        return "h: always negative"
    return f"h: positive if {bit(rival)} = 1" if short else f"h says positive when the bit {bit(rival)} is 1"


def headings(survival: Survival, first: int, end: int, per_mark: int) -> list[str]:
    """Ways to name the hypotheses from `first` up to `end`, the longest first. A mark stands for `per_mark` of them."""
    kind = "good" if first < survival.good else "bad" if first == survival.good else "worse"
    short, noun = f"{end - first:,} {kind}", "hypothesis" if end - first == 1 else "hypotheses"
    if per_mark > 1:
        scale = f"{per_mark:,} to a mark"
        return [f"{short} {noun}, {scale}", f"{short}, {scale}", scale]
    own_bits = [f"{short} {noun}: each reads a bit of its own"] if first and not survival.grid else []
    return [*own_bits, f"{short} {noun}", short]


def error_spans(survival: Survival, first: int, end: int) -> list[str]:
    """Ways to give their true errors, the longest first."""
    low, high = (words.decimal(survival.errors[each], 3 if survival.grid else 6) for each in (first, end - 1))
    span = low if low == high else f"{low} to {high}"
    return [f"true error {span}", f"error {span}", f"error up to {high}", span]


def narration(survival: Survival, step: int) -> str:
    bad, count = int(survival.bad_living[step]), words.count(survival.size, "hypothesis", "hypotheses")
    if step == 0:
        return f"{bad:,} of {count} {'is' if bad == 1 else 'are'} bad"
    if step == survival.steps:
        who = words.count(bad, "bad hypothesis survives", "bad hypotheses survive")
        return f"{who if bad else 'no bad hypothesis survives'} {words.count(step, 'sample')}"
    killed = survival.killed(step)
    return f"sample {step:,} kills {words.count(killed, 'hypothesis', 'hypotheses') if killed else 'no hypothesis'}"


def outcome(survival: Survival, step: int) -> str:
    """What the learner would return at this step."""
    chosen = survival.chosen(step)
    picks = "The learner picks" if step == survival.steps else "The learner would pick"
    return f"{picks} one with {_true_error(survival, chosen)}" if chosen else f"{picks} the target itself"


def _true_error(survival: Survival, hypothesis: int) -> str:
    verdict = "above ε" if hypothesis >= survival.good else "within ε"
    return f"true error {words.decimal(survival.errors[hypothesis], 4)}, {verdict}"


def close_up(survival: Survival, hypothesis: int, step: int) -> tuple[str, str]:
    """One hypothesis's fate so far, and a note on what it is."""
    death = int(survival.deaths.steps[hypothesis])
    if death <= step:
        fate = f"sample {death:,} {'kills' if death == step else 'killed'} h"
    else:
        fate = f"h is right on {words.count(step, 'sample')}" if step else "one hypothesis, h"
    return f"Close-up: {fate}", f"It has {_true_error(survival, hypothesis)}" if hypothesis else "It is the target"


def most_killed_by_one_sample(bad: int, most: int) -> str:
    """`most` of the `bad` survivors are wrong on one cell."""
    if bad <= 1:
        return "One bad survivor is left" if bad else "No bad survivor is left"
    some = f"{most} of {bad}" if bad < 100 else words.percent(most / bad, 2)
    return f"One sample could kill {f'all {bad:,}' if most == bad else some}"


def summary(scene: OccamScene, evidence: Evidence, survival: Survival) -> list[str]:
    end = scene.m
    return [
        answer(scene, evidence, survival),
        *evidence.summary(),
        f"Hypotheses: {survival.size:,}, of which {survival.size - survival.good:,} with a true error above ε",
        f"Mean number of those that survive: {words.decimal(float(survival.expected_bad(end)), 4)}",
        f"Trial {scene.trial:,}: {narration(survival, end)}, and the learner's true error is "
        f"{words.decimal(survival.errors[survival.chosen(end)], 4)}",
    ]


def answer(scene: OccamScene, evidence: Evidence, survival: Survival) -> str:
    if survival.good == survival.size:
        return f"No hypothesis has a true error above ε = {words.decimal(scene.epsilon)}, so no pick from them fails."
    needs = {} if evidence.m_exact is None else {"this class and learner need": evidence.m_exact}
    if (hard := scene.m_hard) > (evidence.m_exact or 0) or not needs:
        needs["a hard class of this size needs"] = hard
    exact = " and ".join(f"{whose} {words.count(m, 'sample')}" for whose, m in needs.items())
    enough = f"Occam's bound for every class of this size asks for {words.count(evidence.m_bound or 0, 'sample')}"
    return f"{evidence.outcome()} For δ = {words.percent(scene.delta)}, {exact}; {enough}.{delta_caution(scene.delta)}"


def formula(scene: OccamScene, evidence: Evidence, survival: Survival) -> tuple[str, ...]:
    exact, bound = evidence.failure_exact, evidence.failure_bound or 0
    size = words.tex(survival.size)
    occam_bound = (
        rf"\le |H|(1-\varepsilon)^m = {size} \cdot {_complement(scene.epsilon)}^{{{scene.m}}} "
        rf"= {words.tex_bound(bound)}"
    )
    failure = r"\Pr[\text{true error} > \varepsilon]"
    if exact is None:
        expected = float(survival.expected_bad(scene.m))
        mean_survivors = r"\sum_{\text{bad } h} (1-\operatorname{error}(h))^m"
        return rf"{failure} \le {mean_survivors} = {words.tex(expected)}", occam_bound
    if scene.learner == "worst" and survival.good < survival.size:
        failure += rf" = 1 - (1 - {_complement(scene.bad_error)}^{{{scene.m}}})^{{{scene.size - 1}}}"
    return f"{failure} = {words.tex(exact)}", occam_bound


def _complement(chance: float) -> str:
    return words.tex(float(1 - words.as_written(chance)), 7)

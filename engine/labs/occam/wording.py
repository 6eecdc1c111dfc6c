"""The Occam lab's sentences and formulas."""

from shatterlab.engine.text import words
from shatterlab.engine.trials import Evidence

from .scene import OccamScene
from .survival import Survival

QUESTION = "How long can a bad hypothesis stay consistent?"


def narration(survival: Survival, step: int) -> str:
    bad, count = int(survival.bad_living[step]), words.count(survival.size, "hypothesis", "hypotheses")
    if step == 0:
        return f"{bad:,} of {count} {'is' if bad == 1 else 'are'} bad"
    if step == survival.steps:
        who = words.count(bad, "bad hypothesis survives", "bad hypotheses survive")
        return f"{who if bad else 'no bad hypothesis survives'} {words.count(step, 'sample')}"
    killed = f"{survival.killed(step):,}" if survival.killed(step) else "none"
    return f"sample {step:,} kills {killed}, leaving {words.count(bad, 'bad one') if bad else 'no bad one'}"


def outcome(survival: Survival, step: int) -> str:
    """What the learner would hand in at this step."""
    chosen = survival.chosen(step)
    picks = "The learner picks" if step == survival.steps else "The learner would pick"
    if not chosen:
        return f"{picks} the target itself"
    verdict = "above ε" if chosen >= survival.good else "within ε"
    return f"{picks} one with true error {words.decimal(survival.errors[chosen], 4)}, {verdict}"


def describe(survival: Survival, hypothesis: int, step: int) -> str:
    death, error = int(survival.deaths.steps[hypothesis]), words.decimal(survival.errors[hypothesis])
    name = "The target" if not hypothesis else "This one" if survival.grid else f"Rival {hypothesis:,}"
    return f"{name}: true error {error}, {f'killed by sample {death:,}' if death <= step else 'still alive'}"


def summary(scene: OccamScene, evidence: Evidence, survival: Survival) -> list[str]:
    end = scene.m
    return [
        answer(scene, evidence, survival),
        *evidence.summary(),
        f"Hypotheses: {survival.size:,}, of which {survival.size - survival.good:,} with a true error above ε",
        f"Mean number of those that survive: {words.decimal(float(survival.expected_bad(scene.m)), 4)}",
        f"Trial {scene.trial:,}: {narration(survival, end)}, and the learner's true error is "
        f"{words.decimal(survival.errors[survival.chosen(end)], 4)}",
    ]


def answer(scene: OccamScene, evidence: Evidence, survival: Survival) -> str:
    if survival.good == survival.size:
        return f"No hypothesis has a true error above ε = {words.decimal(scene.epsilon)}, so no learner fails."
    return evidence.answer()


def formula(scene: OccamScene, evidence: Evidence, survival: Survival) -> tuple[str, ...]:
    exact, bound = evidence.failure_exact, evidence.failure_bound or 0
    size = words.tex(survival.size)
    promise = (
        rf"\le |H|(1-\varepsilon)^m = {size} \cdot {_complement(scene.epsilon)}^{{{scene.m}}} "
        rf"= {words.tex_bound(bound)}"
    )
    failure = r"\Pr[\mathrm{error} > \varepsilon]"
    if exact is None:
        expected = float(survival.expected_bad(scene.m))
        return (
            rf"{failure} \le \Sigma_{{\mathrm{{bad}}}} (1-\mathrm{{error}})^m = {words.tex(expected)}",
            promise,
        )
    if scene.learner == "worst" and survival.good < survival.size:
        failure += rf" = 1 - (1 - {_complement(scene.bad_error)}^{{{scene.m}}})^{{{scene.size - 1}}}"
    return f"{failure} = {words.tex(exact)}", promise


def _complement(chance: float) -> str:
    return words.tex(float(1 - words.as_written(chance)), 7)

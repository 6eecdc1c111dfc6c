"""The Conjunctions lab's sentences and formulas."""

from shatterlab.engine.learners import elimination
from shatterlab.engine.text import words
from shatterlab.engine.trials import Evidence

from . import notation
from .scene import ConjunctionsScene
from .strikes import TrialStrikes

QUESTION = "How soon does striking out literals find a conjunction?"


def class_size(scene: ConjunctionsScene, tex: bool = False) -> str:
    """|H| as a power."""
    return words.raised(2, scene.n, tex) if scene.monotone else f"{words.raised(3, scene.n, tex)} + 1"


def narration(scene: ConjunctionsScene, strikes: TrialStrikes, step: int) -> str:
    """What the learner made of the example at this step."""
    if step == 0:
        return f"the learner starts with {'all ' * (scene.literals > 2)}{words.count(scene.literals, 'literal')}"
    if not strikes.positive[step - 1]:
        return f"example {step:,} is negative, and changes nothing"
    struck = elimination.as_numbers(strikes.struck == step)
    if not struck:
        return f"example {step:,} is positive, as h said"
    names = words.listed([notation.literal(z) for z in struck]) if len(struck) < 3 else f"{len(struck)} literals"
    return f"example {step:,} is a mistake, and strikes out {names}"


def describe(scene: ConjunctionsScene, strikes: TrialStrikes, variable: int, step: int) -> str:
    """The fate of a variable's literals."""
    lines = []
    for negated in range(1 if scene.monotone else 2):
        place, name = (negated, variable - 1), notation.literal(-variable if negated else variable)
        struck, harm = int(strikes.struck[place]), words.decimal(strikes.harm[place])
        kind = "in the target" if strikes.target[place] else "bad" if strikes.bad[place] else "not bad"
        fate = f"struck out by example {struck:,}" if struck <= step else "still held"
        lines.append(f"{name}: p(z) = {harm}, {kind}, {fate}.")
    return "\n".join([*lines, "p(z) is the chance of a positive example in which z is false."])


def summary(scene: ConjunctionsScene, evidence: Evidence, strikes: TrialStrikes) -> list[str]:
    end = len(strikes.bits)
    return [
        verdict(scene, evidence, strikes),
        *evidence.summary(),
        f"Target: {notation.conjunction(scene.target, 12)}, true on {words.percent(strikes.mass)} of examples",
        f"Trial {scene.trial:,} learned: {notation.conjunction(strikes.hypothesis(end), 12)}",
        f"Its true error: {words.decimal(strikes.error(end), 4)} ≤ Σp(z) = {words.decimal(strikes.harm_sum(end), 4)}",
        f"Its mistakes: {len(strikes.mistakes)} of at most {scene.mistake_bound}",
    ]


def answer(scene: ConjunctionsScene, evidence: Evidence, strikes: TrialStrikes, step: int) -> str:
    if scene.chart != "mistakes":
        return verdict(scene, evidence, strikes)
    made = strikes.mistakes_by(step)
    latest = f", the latest on example {strikes.mistakes[made - 1]:,}" if made else ""
    return (
        f"{words.count(made, 'mistake')} in {words.count(step, 'example')}{latest}. "
        f"There can never be more than {scene.mistake_bound}, but the bound does not say when they come."
    )


def verdict(scene: ConjunctionsScene, evidence: Evidence, strikes: TrialStrikes) -> str:
    if strikes.mass <= scene.epsilon:
        return (
            f"No learner can miss by more than ε = {words.percent(scene.epsilon)}: elimination errs only on "
            f"positive examples, and {words.percent(strikes.mass)} of examples are positive."
        )
    failed = evidence.outcome()
    goal, promises = f"δ = {words.percent(scene.delta)}", f"{scene.m_occam:,} and {evidence.m_bound:,}"
    if evidence.m_exact is None:
        return f"{failed} For {goal} the bounds ask for {promises}."
    return f"{failed} Reaching {goal} takes {evidence.m_exact:,}; the bounds ask for {promises}."


def formula(scene: ConjunctionsScene, evidence: Evidence, strikes: TrialStrikes, step: int) -> tuple[str, ...]:
    count = "n" if scene.monotone else "2n"
    if scene.chart == "error":
        error, total = strikes.error(step), strikes.harm_sum(step)
        return (
            rf"\mathrm{{error}}(h) = \Pr[f = 1] - \Pr[h = 1] = {words.tex(error)}",
            rf"\le \Sigma_{{z \in h}}\, p(z) = {words.tex(total)}",
        )
    if scene.chart == "mistakes":
        limit = "n" if scene.monotone else "n + 1"
        return (rf"\mathrm{{mistakes}} = {strikes.mistakes_by(step)} \le {limit} = {scene.mistake_bound}",)
    if scene.chart == "needed":
        size = class_size(scene, tex=True)
        return (
            rf"\text{{Occam: }} \tfrac{{1}}{{\varepsilon}} \ln \tfrac{{{size}}}{{\delta}} "
            rf"\to {words.tex(scene.m_occam)}",
            rf"\quad \text{{bad literals: }} \tfrac{{{scene.literals}}}{{\varepsilon}} "
            rf"\ln \tfrac{{{scene.literals}}}{{\delta}} \to {words.tex(evidence.m_bound or 0)}",
        )
    exact, bound = evidence.failure_exact, evidence.failure_bound or 0
    return (
        r"\Pr[\mathrm{error} > \varepsilon]" + ("" if exact is None else f" = {words.tex(exact)}"),
        rf"\le {count}\, e^{{-m\varepsilon/{count}}} = {words.tex_bound(bound)}",
    )


def error_under_sum(strikes: TrialStrikes, step: int) -> str:
    return f"true error {words.decimal(strikes.error(step))} ≤ Σp(z) = {words.decimal(strikes.harm_sum(step))}"

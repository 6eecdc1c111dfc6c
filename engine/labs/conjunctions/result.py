"""What the Conjunctions lab knows, and its words."""

from dataclasses import dataclass
from typing import Any

from shatterlab.engine import trials
from shatterlab.engine.lab import Caption, Numbers, Result
from shatterlab.engine.learners import elimination
from shatterlab.engine.text import words
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.elimination import mean_error

from . import notation
from .scene import ConjunctionsScene
from .story import Story

QUESTION = "How soon does striking out literals find a conjunction?"


@dataclass(frozen=True, eq=False)
class ConjunctionsResult(Result[ConjunctionsScene]):
    evidence: trials.Evidence
    story: Story

    @property
    def steps(self) -> int:
        return len(self.story.bits)

    @property
    def literals(self) -> int:
        return bounds.literals(self.scene.n, self.scene.monotone)

    @property
    def hypotheses(self) -> int:
        return bounds.conjunctions(self.scene.n, self.scene.monotone)

    @property
    def mistake_bound(self) -> int:
        return elimination.mistake_bound(self.scene.n, self.scene.monotone)

    @property
    def m_occam(self) -> int:
        return bounds.m_finite(self.scene.epsilon, self.scene.delta, self.hypotheses)

    def class_size(self, tex: bool = False) -> str:
        """|H| as a power."""
        return (
            words.raised(2, self.scene.n, tex) if self.scene.monotone else f"{words.raised(3, self.scene.n, tex)} + 1"
        )

    def hypothesis(self, step: int) -> tuple[int, ...]:
        return elimination.as_numbers(self.story.held(step))

    def pace(self, step: int) -> float:
        """Linger where something is struck out."""
        if self.story.is_mistake(step):
            return max(0.9, len(self.story.mistakes) / 10)
        return max(3.0, self.steps / 8)

    def narration(self, step: int) -> str:
        """What the learner made of the example at this step."""
        if step == 0:
            return f"the learner starts with {'all ' * (self.literals > 2)}{words.count(self.literals, 'literal')}"
        if not self.story.positive[step - 1]:
            return f"example {step:,} is negative, and changes nothing"
        struck = elimination.as_numbers(self.story.struck == step)
        if not struck:
            return f"example {step:,} is positive, as h said"
        names = words.listed([notation.literal(z) for z in struck]) if len(struck) < 3 else f"{len(struck)} literals"
        return f"example {step:,} is a mistake, and strikes out {names}"

    def describe(self, variable: int, step: int) -> str:
        """The fate of a variable's literals."""
        lines = []
        for negated in range(1 if self.scene.monotone else 2):
            place, name = (negated, variable - 1), notation.literal(-variable if negated else variable)
            struck, harm = int(self.story.struck[place]), words.decimal(self.story.harm[place])
            kind = "in the target" if self.story.target[place] else "bad" if self.story.bad[place] else "not bad"
            fate = f"struck out by example {struck:,}" if struck <= step else "still held"
            lines.append(f"{name}: p(z) = {harm}, {kind}, {fate}.")
        return "\n".join([*lines, "p(z) is the chance of a positive example in which z is false."])

    def caption(self, step: int) -> Caption:
        noun = "Example" if self.scene.examples else "Sample"
        return Caption(QUESTION, self._answer(step), self._formula(step), f"{noun} {step:,} of {self.steps:,}")

    def report(self) -> dict[str, Any]:
        scene, story, end = self.scene, self.story, self.steps
        return {
            **self.evidence.report(),
            "m_occam": self.m_occam,
            "failure_occam": bounds.occam_failure(scene.m, scene.epsilon, self.hypotheses),
            "error_exact": mean_error(scene.target, scene.chances, scene.monotone, scene.m),
            "hypotheses": self.hypotheses,
            "literals": self.literals,
            "mass": story.mass,
            "threshold": story.threshold,
            "mistake_bound": self.mistake_bound,
            "positives": int(story.positive.sum()),
            "mistakes": len(story.mistakes),
            "last_mistake": int(story.mistakes[-1]) if len(story.mistakes) else None,
            "hypothesis": list(self.hypothesis(end)),
            "hypothesis_text": notation.conjunction(self.hypothesis(end)),
            "target_text": notation.conjunction(scene.target),
            "bad_literals": story.bad_left(end),
            "true_error": story.error(end),
            "literal_sum": story.harm_sum(end),
        }

    def summary(self) -> list[str]:
        story, end = self.story, self.steps
        return [
            self._verdict(),
            *self.evidence.summary(),
            f"Target: {notation.conjunction(self.scene.target, 12)}, true on {words.percent(story.mass)} of examples",
            f"Trial {self.scene.trial:,} learned: {notation.conjunction(self.hypothesis(end), 12)}",
            f"Its true error: {words.decimal(story.error(end), 4)} ≤ Σp(z) = {words.decimal(story.harm_sum(end), 4)}",
            f"Its mistakes: {len(story.mistakes)} of at most {self.mistake_bound}",
        ]

    def numbers(self) -> Numbers:
        return self.evidence.numbers()

    def _answer(self, step: int) -> str:
        if self.scene.chart != "mistakes":
            return self._verdict()
        made = self.story.mistakes_by(step)
        latest = f", the latest on example {self.story.mistakes[made - 1]:,}" if made else ""
        return (
            f"{words.count(made, 'mistake')} in {words.count(step, 'example')}{latest}. "
            f"There can never be more than {self.mistake_bound}, but the bound does not say when they come."
        )

    def _verdict(self) -> str:
        scene, evidence = self.scene, self.evidence
        if self.story.mass <= scene.epsilon:
            return (
                f"No learner can miss by more than ε = {words.percent(scene.epsilon)}: elimination errs only on "
                f"positive examples, and {words.percent(self.story.mass)} of examples are positive."
            )
        failed = evidence.outcome()
        goal, promises = f"δ = {words.percent(scene.delta)}", f"{self.m_occam:,} and {evidence.m_bound:,}"
        if evidence.m_exact is None:
            return f"{failed} For {goal} the bounds ask for {promises}."
        return f"{failed} Reaching {goal} takes {evidence.m_exact:,}; the bounds ask for {promises}."

    def _formula(self, step: int) -> tuple[str, ...]:
        scene, story, count = self.scene, self.story, "n" if self.scene.monotone else "2n"
        if scene.chart == "error":
            error, total = story.error(step), story.harm_sum(step)
            return (
                rf"\mathrm{{error}}(h) = \Pr[f = 1] - \Pr[h = 1] = {words.tex(error)}",
                rf"\le \Sigma_{{z \in h}}\, p(z) = {words.tex(total)}",
            )
        if scene.chart == "mistakes":
            limit = "n" if scene.monotone else "n + 1"
            return (rf"\mathrm{{mistakes}} = {story.mistakes_by(step)} \le {limit} = {self.mistake_bound}",)
        if scene.chart == "needed":
            size = self.class_size(tex=True)
            return (
                rf"\text{{Occam: }} \tfrac{{1}}{{\varepsilon}} \ln \tfrac{{{size}}}{{\delta}} "
                rf"\to {words.tex(self.m_occam)}",
                rf"\quad \text{{bad literals: }} \tfrac{{{self.literals}}}{{\varepsilon}} "
                rf"\ln \tfrac{{{self.literals}}}{{\delta}} \to {words.tex(self.evidence.m_bound or 0)}",
            )
        exact, bound = self.evidence.failure_exact, self.evidence.failure_bound or 0
        return (
            r"\Pr[\mathrm{error} > \varepsilon]" + ("" if exact is None else f" = {words.tex(exact)}"),
            rf"\le {count}\, e^{{-m\varepsilon/{count}}} = {words.tex_bound(bound)}",
        )

"""What the Occam lab knows, and its words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shatterlab.engine import trials
from shatterlab.engine.lab import Caption, Floats, Ints, Numbers, Result
from shatterlab.engine.text import words

from .scene import OccamScene
from .story import Story

QUESTION = "How long can a bad hypothesis stay consistent?"


@dataclass(frozen=True, eq=False)
class OccamResult(Result[OccamScene]):
    evidence: trials.Evidence
    story: Story

    @property
    def steps(self) -> int:
        return self.scene.m

    @property
    def expected_bad(self) -> float:
        return float(self.story.expected_bad(self.scene.m))

    @property
    def failure(self) -> float:
        """The chance of failure: exact where it is known, and otherwise simulated."""
        exact = self.evidence.failure_exact
        return self.evidence.failures / self.evidence.done if exact is None else exact

    @property
    def together(self) -> float | None:
        """How many bad hypotheses survive, on average, in a trial in which any does."""
        measured = self.evidence.failure_exact is not None or self.evidence.failures >= 20
        if self.scene.learner != "worst" or not measured or self.failure < 1e-300:
            return None
        return max(1.0, self.expected_bad / self.failure)

    @property
    def survival_curves(self) -> tuple[Ints, Floats, Floats]:
        """Sample sizes up to m, with the mean number of bad survivors at each, and Occam's bound on that."""
        sizes = np.unique(np.linspace(0, self.scene.m, 60).round().astype(np.int64))
        return sizes, self.story.expected_bad(sizes), self.story.size * (1 - self.scene.epsilon) ** sizes

    def pace(self, step: int) -> float:
        """Linger on the first samples, which kill most, and hurry past those that kill none."""
        usual = max(4.0, self.steps / 10)
        return min(usual, 1.2 + step / 3) if self.story.killed(step) else 1.5 * usual

    def narration(self, step: int) -> str:
        story = self.story
        bad, count = int(story.bad_living[step]), words.count(story.size, "hypothesis", "hypotheses")
        if step == 0:
            return f"{bad:,} of {count} {'is' if bad == 1 else 'are'} bad"
        if step == self.steps:
            who = words.count(bad, "bad hypothesis survives", "bad hypotheses survive")
            return f"{who if bad else 'no bad hypothesis survives'} {words.count(step, 'sample')}"
        killed = f"{story.killed(step):,}" if story.killed(step) else "none"
        return f"sample {step:,} kills {killed}, leaving {words.count(bad, 'bad one') if bad else 'no bad one'}"

    def outcome(self, step: int) -> str:
        """What the learner would hand in at this step."""
        chosen = self.story.chosen(step)
        picks = "The learner picks" if step == self.steps else "The learner would pick"
        if not chosen:
            return f"{picks} the target itself"
        verdict = "above ε" if chosen >= self.story.good else "within ε"
        return f"{picks} one with true error {words.decimal(self.story.errors[chosen], 4)}, {verdict}"

    def describe(self, hypothesis: int, step: int) -> str:
        death, error = int(self.story.deaths.steps[hypothesis]), words.decimal(self.story.errors[hypothesis])
        name = "The target" if not hypothesis else "This one" if self.story.grid else f"Rival {hypothesis:,}"
        return f"{name}: true error {error}, {f'killed by sample {death:,}' if death <= step else 'still alive'}"

    def caption(self, step: int) -> Caption:
        return Caption(QUESTION, self._answer(), self._formula(), f"Sample {step:,} of {self.steps:,}")

    def report(self) -> dict[str, Any]:
        story, end = self.story, self.steps
        return {
            **self.evidence.report(),
            "hypotheses": story.size,
            "bad_hypotheses": story.size - story.good,
            "bad_expected": self.expected_bad,
            "bad_together": self.together,
            "survivors": int(story.living[end]),
            "bad_survivors": int(story.bad_living[end]),
            "true_error": float(story.errors[story.chosen(end)]),
        }

    def summary(self) -> list[str]:
        story, end = self.story, self.steps
        return [
            self._answer(),
            *self.evidence.summary(),
            f"Hypotheses: {story.size:,}, of which {story.size - story.good:,} with a true error above ε",
            f"Mean number of those that survive: {words.decimal(self.expected_bad, 4)}",
            f"Trial {self.scene.trial:,}: {self.narration(end)}, and the learner's true error is "
            f"{words.decimal(story.errors[story.chosen(end)], 4)}",
        ]

    def numbers(self) -> Numbers:
        return self.evidence.numbers()

    def _answer(self) -> str:
        if self.story.good == self.story.size:
            return f"No hypothesis has a true error above ε = {words.decimal(self.scene.epsilon)}, so no learner fails."
        return self.evidence.answer()

    def _formula(self) -> tuple[str, ...]:
        scene, exact, bound = self.scene, self.evidence.failure_exact, self.evidence.failure_bound or 0
        size = words.tex(self.story.size)
        promise = (
            rf"\le |H|(1-\varepsilon)^m = {size} \cdot {_complement(scene.epsilon)}^{{{scene.m}}} "
            rf"= {words.tex_bound(bound)}"
        )
        failure = r"\Pr[\mathrm{error} > \varepsilon]"
        if exact is None:
            return (
                rf"{failure} \le \Sigma_{{\mathrm{{bad}}}} (1-\mathrm{{error}})^m = {words.tex(self.expected_bad)}",
                promise,
            )
        if scene.learner == "worst" and self.story.good < self.story.size:
            failure += rf" = 1 - (1 - {_complement(scene.bad_error)}^{{{scene.m}}})^{{{scene.size - 1}}}"
        return f"{failure} = {words.tex(exact)}", promise


def _complement(chance: float) -> str:
    return words.tex(float(1 - words.as_written(chance)), 7)

"""What the Interval lab says: its answer, its formula, and the verdict on one trial."""

from shatterlab.engine.lab import Caption, Floats
from shatterlab.engine.text import words
from shatterlab.engine.theory.tightest import noise_discount
from shatterlab.engine.trials import Evidence
from shatterlab.engine.trials.tolerance import delta_caution

from . import theory
from .experiment import IntervalExperiment
from .ghost import DoubleSample, GhostEvidence
from .scene import IntervalScene
from .trial import IntervalTrial

WHERE = "Where is the hidden target?"
HOW_WRONG = "How wrong is one learner?"
HOW_MANY = "How many samples make a learner probably approximately correct?"

TRUE_ERROR = r"\text{true error} = \Pr_{x \sim D}[h(x) \ne f(x)]"
_FAILURE = r"\Pr[\text{true error} > \varepsilon]"


def error(value: float, epsilon: float) -> str:
    """An error, with as many figures as it takes to tell it from ε."""
    return words.told_apart(value, epsilon)[0]


def span(box: Floats) -> str:
    """[0, 0.6], or [0.2, 0.6] × [0.1, 0.5]."""
    return " × ".join(f"[{words.decimal(low)}, {words.decimal(high)}]" for low, high in box.tolist())


def answer(scene: IntervalScene, experiment: IntervalExperiment, evidence: Evidence, sizes: bool = True) -> str:
    """What all the trials show and, with `sizes`, how many samples it takes to do better."""
    caution = delta_caution(scene.delta)
    if noisy := theory.noise_bound(scene, experiment):
        asks = f"for δ = {words.percent(scene.delta)}, one that allows this noise asks for {noisy.m:,} samples"
        return f"{evidence.outcome()} The usual guarantee has lapsed; {asks}.{caution}"
    if broken := theory.broken(experiment):
        needs = words.listed([assumption.needs for assumption in broken])
        return f"{evidence.outcome()} The PAC guarantee has lapsed: it needs {needs}."
    if experiment.mass <= scene.epsilon:
        mass = error(experiment.mass, scene.epsilon)
        return f"{evidence.outcome()} None can: the whole target has mass {mass}, which is not above ε."
    if not sizes:
        exact = evidence.failure_exact
        chance = "" if exact is None else f" The exact chance of that, for this problem, is {words.percent(exact)}."
        return evidence.outcome() + chance + caution
    return evidence.answer(*(promise for promise, _ in evidence.curves.others))


def formula(scene: IntervalScene, experiment: IntervalExperiment, evidence: Evidence) -> tuple[str, ...]:
    strips, m = experiment.concept.strips, words.tex(scene.m, 6)
    bound = r"e^{-m\varepsilon}" if strips == 1 else rf"{strips}e^{{-m\varepsilon/{strips}}}"
    if noisy := theory.noise_bound(scene, experiment):
        union = rf"\sum_{{i=0}}^{{{strips}}} \binom{{m}}{{i}} (1-\kappa\varepsilon)^{{m-i}}"
        union = r"2(1-\kappa\varepsilon)^m" if strips == 1 else union
        return (
            rf"{_FAILURE} \le {union} = {words.tex_bound(noisy.chance(scene.m))},",
            rf"\quad \kappa = 1 - 2\sqrt{{\rho(1-\rho)}} = {words.tex(noise_discount(experiment.noise))}",
        )
    if evidence.failure_bound is None:
        # The simulated chance waits until it has settled, so that the formula holds still.
        rate = words.tex(evidence.failures / evidence.done) if evidence.done == scene.trials else r"\ldots"
        return (
            rf"{_FAILURE} \approx {rate}\ \text{{(simulated)}}",
            rf"\qquad \text{{the bound }} {bound} \text{{ no longer applies}}",
        )
    if experiment.mass <= scene.epsilon:
        mass = words.tex(experiment.mass)
        return rf"\text{{true error}} \le D(\text{{target}}) = {mass} \le \varepsilon,", rf"\quad {_FAILURE} = 0"
    at_most = rf"\le {bound} = {words.tex_bound(evidence.failure_bound)}"
    if evidence.failure_exact is None:
        four_point = words.tex(evidence.curves.others[0][0].chance(scene.m))
        return (
            rf"{_FAILURE} \le \Pr[\operatorname{{Bin}}(m, \varepsilon) \le 3] = {four_point}",
            rf"\qquad {_FAILURE} {at_most}",
        )
    exact = words.tex(evidence.failure_exact)
    if strips == 1 and theory.is_smooth(experiment):
        return rf"{_FAILURE} = (1-\varepsilon)^m", rf"= {words.tex(1 - scene.epsilon, 6)}^{{{m}}} = {exact}", at_most
    if strips == 1:
        missed = words.tex(1 - float(experiment.training.mass(theory.strips_of(experiment, scene.epsilon)[0])), 6)
        return rf"{_FAILURE} = (1-D(\text{{strip}}))^m", rf"= {missed}^{{{m}}} = {exact}", at_most
    if strips == 2 and theory.is_smooth(experiment):
        return rf"{_FAILURE} = (1-\varepsilon)^m + m\varepsilon(1-\varepsilon)^{{m-1}}", f"= {exact}", at_most
    return f"{_FAILURE} = {exact}", at_most


def summary(scene: IntervalScene, trial: IntervalTrial, evidence: Evidence, guess_error: float | None) -> list[str]:
    lines = [answer(scene, trial.experiment, evidence), *evidence.summary()]
    lines.append(f"Trial {scene.trial:,}: {verdict(scene, trial, len(trial.seen) - 1)}")
    if guess_error is not None:
        lines.append(f"True error of the guess: {words.decimal(guess_error)}")
    return lines


def hidden_target(scene: IntervalScene, trial: IntervalTrial, step: int) -> tuple[str, tuple[str, ...]]:
    """The answer and the formula while the target is to be guessed."""
    task = "Drag your guess, then reveal the target." if scene.guess else "Where would you put it?"
    seen = words.count(int(trial.seen[step]), "labelled sample")
    return f"Like the learner, you see only {seen}. {task}", (TRUE_ERROR,)


def trial_title(scene: IntervalScene, trial: IntervalTrial, step: int | None) -> str:
    """Without a step it keeps the verdict to itself."""
    title = f"Trial {scene.trial:,}"
    if scene.trial > scene.trials:
        title += " (not counted)"
    if scene.hide_target:
        caveat = " (some are wrong)" if scene.noise else ""
        return f"{title}: circles are inside the target, and squares are outside{caveat}"
    return title if step is None else f"{title}: {verdict(scene, trial, step)}"


def one_trial(scene: IntervalScene, trial: IntervalTrial, step: int) -> tuple[str, tuple[str, ...]]:
    """The answer and the formula while the trial on the stage is all that is shown."""
    seen, mistakes, value = int(trial.seen[step]), int(trial.mistakes[step]), float(trial.errors[step])
    after = f"After {words.count(seen, 'sample')}, the learner"
    fresh = f"differs from the target on a fresh point with chance {error(value, scene.epsilon)}"
    on_sample = f"is wrong on {mistakes:,} of them" if mistakes else "gets them all right"
    text = f"{after} {on_sample}. It {fresh}." if seen > 1 else f"{after} {fresh}."
    if scene.noise:
        text += f" Its error on noisy labels is {words.decimal(trial.noisy_label_error(step))}."
    if theory.broken(trial.experiment):
        text += " The usual guarantee has lapsed."
    return text, (
        rf"\text{{training error}} = {words.tex(trial.training_error(step))}",
        rf"\qquad {TRUE_ERROR} = {words.tex(value)}",
    )


def verdict(scene: IntervalScene, trial: IntervalTrial, step: int) -> str:
    """How the trial stands at a step, and why."""
    value, last = float(trial.errors[step]), step == len(trial.seen) - 1
    size, fails, hit = error(value, scene.epsilon), value > scene.epsilon, trial.strips_hit(step)
    if trial.is_empty(step):
        if not trial.seen[step]:
            return f"before any sample the learner calls everything negative, so its true error is {size}"
        if not trial.experiment.needs_erm:
            return f"no sample is positive, so the learner has nothing to fit and its true error is {size}"
    against = "above ε" if fails else "exactly ε, which is no failure" if value == scene.epsilon else "within ε"
    if not hit or not scene.show_strips:
        noisy = f", its error on noisy labels {words.decimal(trial.noisy_label_error(step))}" if scene.noise else ""
        training = words.decimal(trial.training_error(step))
        return f"its training error is {training}{noisy}; its true error is {size}, {against}"
    if len(hit) == 1 and fails:
        fell = "no sample fell in the ε-strip" if last else "no sample is in the ε-strip yet"
        return f"{fell}, so its true error is {size}, above ε"
    if all(hit):
        fell = "a sample fell in the ε-strip" if len(hit) == 1 else "every strip holds a sample"
        return f"{fell}, so its true error is {size}, {against}"
    empty = hit.count(False)
    which = f"{empty} of the {len(hit)} strips {'is' if empty == 1 else 'are'} empty"
    if not any(hit):
        which = "every strip is empty"
    return f"{which}, {'and' if fails else 'yet'} its true error is {size}, {against}"


def guess_verdict(guess_error: float | None, learner_error: float) -> str:
    """A guess against the learner, as a clause."""
    if guess_error is None:
        return "you made no guess"
    yours, its = words.told_apart(guess_error, learner_error)
    if guess_error == learner_error:
        return f"you tie, at a true error of {its}"
    if guess_error < learner_error:
        return f"you win, {yours} against its {its}"
    return f"it wins, {its} against your {yours}"


def broken_assumptions(experiment: IntervalExperiment) -> str:
    """What the broken assumptions do to the trial on the stage."""
    noun = experiment.concept.noun
    notes = {
        theory.NOISE: "Ringed labels are flipped; true error counts against the noise-free target.",
        theory.SHIFT: "True error is measured under another distribution.",
        theory.DEPENDENCE: "Each sample is a short step from the one before.",
        theory.HOLE: f"The target has a hole, so no {noun} matches it.",
    }
    erm = [f"The learner is ERM: the {noun} with the fewest mistakes."] if experiment.needs_erm else []
    return " ".join([*(notes[assumption] for assumption in theory.broken(experiment)), *erm])


def ghost_answer(trial: IntervalTrial, ghost: GhostEvidence) -> str:
    needed = words.count(ghost.needed, "ghost point")
    text = f"In {words.percent(ghost.rate)} of the trials, the learned hypothesis errs on at least {needed}."
    if ghost.exact is not None:
        text += f" The exact chance is {words.percent(ghost.exact)}."
    if broken := theory.broken(trial.experiment):
        text += f" The proof has lapsed: it needs {words.listed([assumption.needs for assumption in broken])}."
    return text


def ghost_caption(scene: IntervalScene, trial: IntervalTrial, ghost: GhostEvidence, step: int) -> Caption:
    formula = (
        rf"k = \lceil \varepsilon m/2 \rceil = {words.tex(ghost.needed, 6)},",
        r"\quad \Pr[\text{a swap leaves } k \text{ given points in } S'] \le 2^{-k}"
        f"= {words.tex(ghost.one_labeling)}",
    )
    position = f"Swap {step:,}" if step else "As drawn"
    return Caption("Can a second sample stand in for the true error?", ghost_answer(trial, ghost), formula, position)


def swap_tally(double: DoubleSample, step: int) -> str:
    k, swaps = double.mistakes, f"{double.swap_hits(step):,} of {words.count(step, 'swap')}"
    chance = "0" if double.has_wrong_pair else words.raised(2, -k)
    if double.swap_exact > 1e-4:
        chance += f" = 1 in {2**k:,}"
    return f"{'The mistake' if k == 1 else f'All {k:,}'} in the ghost: {swaps} · chance {chance}"

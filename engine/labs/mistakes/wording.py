"""The Mistakes lab's sentences and formulas, but for the perceptron's."""

from shatterlab.engine.lab import Caption
from shatterlab.engine.learners.halving import predict
from shatterlab.engine.text.words import count, decimal, percent, tex
from shatterlab.engine.trials.tolerance import delta_caution

from .experts import RUNS, ExpertsRun
from .scene import MistakesScene
from .stopping import StoppingTrials
from .threshold_game import ThresholdGame
from .winnow_run import WinnowRun


def _mistakes(number: int) -> str:
    return count(number, "mistake")


def sign(label: int) -> str:
    return "+" if label > 0 else "−"


def position(noun: str, number: int) -> str:
    """Of the player."""
    return f"{noun} {number:,}" if number else "Start"


# Thresholds


def thresholds_caption(game: ThresholdGame, step: int) -> Caption:
    hypotheses, left = game.size + 1, game.alive[step].size
    if game.halving:
        who, why = "Halving", "Each mistake removes at least half"
        formula = rf"M = {game.mistakes(step)} \le \lfloor\log_2 |H|\rfloor = \lfloor\log_2 {hypotheses}\rfloor"
    else:
        who, why = "The lowest consistent threshold", "A mistake may remove only one"
        formula = rf"M = {game.mistakes(step)} \le |H| - 1"
    answer = (
        f"{who} has made {_mistakes(game.mistakes(step))}, with {left:,} of {hypotheses:,} thresholds left. "
        f"{why}, so an adversary can force {_mistakes(game.bound)} and no more."
    )
    question = "How many mistakes can an adversary force?"
    return Caption(question, answer, (f"{formula} = {game.bound}",), position("Round", step))


def thresholds_title(game: ThresholdGame, step: int) -> str:
    if not step:
        return f"{game.size + 1:,} thresholds: each says + to its right"
    point, label = game.moves[step - 1]
    said = predict(game.hypothesis(step - 1), point)
    return f"At point {point:,} the learner said {sign(said)}, {'and' if said == label else 'but'} it is {sign(label)}"


# Experts


def experts_caption(run: ExpertsRun, scene: MistakesScene, step: int) -> Caption:
    best, bound, made = run.best(step), float(run.bounds[step]), int(run.mistakes[step])
    start = f"In {count(step, 'round')} the best of {scene.experts:,} experts makes L = {_mistakes(best)}"
    numerator = r"\ln n + L\ln(1/\beta)", rf"\ln {scene.experts} + {best}\ln {tex(1 / scene.beta)}"
    if run.randomised:
        answer = (
            f"{start}. Following one drawn by weight makes {decimal(run.expected[step])} mistakes in expectation "
            f"({decimal(run.simulated[step])} on average over {RUNS:,} runs), and the bound is {decimal(bound)}."
        )
        left, denominator = rf"\mathbb{{E}}[M] = {tex(run.expected[step])}", (r"1-\beta", tex(1 - scene.beta))
    else:
        answer = f"{start}, and the weighted vote makes {_mistakes(made)}. The bound is {decimal(bound)} mistakes."
        left, denominator = f"M = {made}", (r"\ln(2/(1+\beta))", rf"\ln {tex(2 / (1 + scene.beta), 4)}")
    formula = (
        rf"{left} \le \dfrac{{{numerator[0]}}}{{{denominator[0]}}}",
        rf"{{}}= \dfrac{{{numerator[1]}}}{{{denominator[1]}}} = {tex(bound)}",
    )
    return Caption("How close can a learner stay to the best expert?", answer, formula, position("Round", step))


def experts_title(run: ExpertsRun, step: int) -> str:
    share = run.plus_share(step)
    return f"Next round: {percent(max(share, 1 - share))} of the weight says {sign(run.votes[step])}"


def expert_name(expert: int) -> str:
    return {0: "always +", 1: "always −"}.get(expert, f"expert {expert + 1}")


# Winnow


def winnow_caption(run: WinnowRun, step: int) -> Caption:
    (winnow, perceptron), bounds, seen = run.mistakes(step), run.bounds(run.n), int(run.seen[step])
    answer = (
        f"The label depends on {run.relevant:,} of {count(run.n, 'bit')}. In {count(seen, 'example')}, Winnow makes "
        f"{_mistakes(winnow)} and the perceptron makes {_mistakes(perceptron)}."
    )
    formula = (
        rf"\text{{Winnow: }} M \le 3k\lceil\log_2 n\rceil + 1 = {tex(bounds[0])},",
        rf"\quad\text{{perceptron: }} M \le (4k+1)(n+1) = {tex(bounds[1])}",
    )
    return Caption("What do irrelevant bits cost?", answer, formula, position("Example", seen))


def winnow_title(run: WinnowRun, step: int) -> str:
    if not step:
        return "A weight for each bit, at the start"
    last = int(run.seen[step]) - 1
    if not run.wrong[0, last]:
        return f"The weights after {count(last + 1, 'example')}"
    change = "missed a +, and doubles" if run.positive[last] else "said + wrongly, and halves"
    return f"Example {last + 1:,}: Winnow {change} the weights of its 1s"


# PAC


def stopping_caption(run: StoppingTrials, scene: MistakesScene, step: int) -> Caption:
    answer = (
        f"Stop after B = {_mistakes(run.bound)} or s = {count(run.streak, 'success', 'successes')} in a row: at most "
        f"{count(run.bound * run.streak, 'example')}. The true error ends above ε in {run.failures:,} of "
        f"{count(len(run.ends), 'trial')}; the exact chance is {decimal(run.failure_exact)}."
    )
    formula = (
        rf"s = \lceil\ln(B/\delta)/\varepsilon\rceil = {tex(run.streak)},",
        rf"\quad \Pr[\text{{failure}}] \le B(1-\varepsilon)^s = {tex(run.bound * (1 - scene.epsilon) ** run.streak)}"
        rf" \le \delta = {tex(scene.delta)}",
    )
    question = "How does a mistake bound become a PAC guarantee?"
    return Caption(question, answer + delta_caution(scene.delta), formula, position("Example", step))


def stopping_title(run: StoppingTrials, trial: int, step: int) -> str:
    made = _mistakes(int((run.times < step).sum()))
    if step < len(run.points):
        return f"Trial {trial:,}: {made}, and {run.successes(step):,} right in a row"
    return f"Trial {trial:,} stops after {made}, with a true error of {decimal(run.errors[-1])}"


# Charts

CURVE_NAMES = {
    "halving-pac": {"learner": "Halving"},
    "perceptron": {"learner": "perceptron"},
    "halving": {"learner": "Halving"},
    "weighted-majority": {"learner": "the vote", "best": "best expert"},
    "randomised-majority": {"learner": "this run", "best": "best expert", "bound": "bound on\nexpected"},
    "winnow": {"learner": "Winnow", "rival": "perceptron", "bound": "Winnow's\nbound"},
}


def curve_name(learner: str, kind: str) -> str:
    return CURVE_NAMES.get(learner, {}).get(kind, kind)

"""What the Bounds lab says: each bound's statement and formula, and whose need each exact value is."""

from string import Template
from typing import NamedTuple

from shatterlab.engine.lab import Caption
from shatterlab.engine.text import words
from shatterlab.engine.theory import bounds
from shatterlab.engine.theory.elimination import hard_bias
from shatterlab.engine.trials.tolerance import delta_caution

from . import problems, sizes
from .classes import HypothesisClass
from .relations import BOOKS, BY_DIMENSION, BY_SIZE, EXACT, KEYS, NOISE_FREE, NOISY, PROOF
from .scene import NAMES
from .solutions import Solutions

QUESTIONS = {
    "m": "How many samples does each bound ask for?",
    "epsilon": "How small an error can each bound promise?",
    "delta": "How small a chance of failure can each bound promise?",
}
QUANTITIES = {"m": "samples m", "epsilon": "error ε", "delta": "chance of failure δ"}
HEADINGS = {
    EXACT: "Exact, for one problem",
    NOISE_FREE: "Bounds for all noise-free problems",
    NOISY: "Bounds that allow noise",
    BOOKS: "As other books write them",
}

_SYMBOLS = {"m": "m", "epsilon": r"\varepsilon ", "delta": r"\delta "}
_RANKS = {"easy": "an easy problem", "hard": "a hard problem", "hardest": "its hardest problem"}
_ROW_NAMES = {"easy": "Easy problem", "hard": "Hard problem", "hardest": "Hardest problem"}
_SHAPES = {1: "[0, a]", 2: "[a, b]", 4: "a rectangle"}
_OTHER_CLASS = {"strips": "[0, a]", "literals": "conjunctions"}

Formulas = dict[str, tuple[str, str]]  # for each unknown, the left side with its sign and the right side, in LaTeX


class BoundText(NamedTuple):
    """$names are filled in."""

    title: str
    description: str  # a few words beside its bar
    claim: str  # holds with chance at least 1 − δ
    formulas: Formulas


def _closed_forms(m: str, epsilon: str, delta: str, sign: str = r"\ge") -> Formulas:
    return {"m": (f"$m {sign}", m), "epsilon": ("$epsilon =", epsilon), "delta": ("$delta =", delta)}


def _union_bound(count: str, sign: str = r"\ge") -> Formulas:
    lead = "" if count == "1" else count
    exponent = f"$m $times $epsilon/{count}" if lead else "$m $times $epsilon"
    log = rf"\ln\frac{{{count}}}{{$delta}}"
    return _closed_forms(
        rf"\frac{{{count}}}{{$epsilon}}{log}", rf"\frac{{{count}}}{{$m}}{log}", rf"{lead} e^{{-{exponent}}}", sign
    )


_NOISE_FREE = "given noise-free i.i.d. samples of"
_CONSISTENT = f"{_NOISE_FREE} a target in the class, every consistent hypothesis has true error at most ε"
_FROM_GHOST = _CONSISTENT.replace("given", "given m ≥ 8/ε")
_ONE_LABELING = r"\cdot 2^{-$epsilon $times $m/2}"
_VC_SAMPLES = r"\frac{1}{$epsilon}\left(8 $times $d \log_2\frac{13}{$epsilon} + 4\log_2\frac{2}{$delta}\right)"
_PENALTY = r"\sqrt{\frac{$growth - \ln($delta/4)}{$m}}"
_POLYNOMIAL = r"4((2 $times $m)^{$d} + 1)"
_FAILURE = r"\Pr[\text{true error} > \varepsilon]"
_LINE_LAWS = {1: r"(1 - \varepsilon)^m", 2: r"(1 - \varepsilon)^m + m\varepsilon(1 - \varepsilon)^{m-1}"}
_TEXTS = {
    "four_point": BoundText(
        "four-point bound", "at most four samples fix the fit",
        f"{_NOISE_FREE} a rectangle, the tightest fit has true error at most ε",
        dict.fromkeys(_SYMBOLS, (r"$delta \ge", r"\Pr[\operatorname{Bin}($m, $epsilon) \le 3]")),
    ),
    "strips": BoundText(
        "strips bound", "a sample hits the strip at each free side",
        f"{_NOISE_FREE} $shape, the tightest fit has true error at most ε", _union_bound("$s"),
    ),
    "occam": BoundText(
        "Occam bound", "any consistent learner, from |H|",
        f"{_NOISE_FREE} a target in a finite class, every consistent hypothesis has true error at most ε",
        _closed_forms(
            r"\frac{1}{$epsilon}\ln\frac{$H}{$delta}", r"\frac{1}{$m}\ln\frac{$H}{$delta}",
            r"$H \exp(-$m $times $epsilon)",
        ),
    ),
    "literals": BoundText(
        "bad-literal bound", "elimination drops every bad literal",
        f"{_NOISE_FREE} a conjunction, elimination has true error at most ε", _union_bound("$s"),
    ),
    "growth": BoundText(
        "ghost-sample bound", "counts the labelings of 2m points by Φ", _FROM_GHOST,
        dict.fromkeys(_SYMBOLS, (r"$delta \ge", rf"2 $times \Phi_{{$d}}(2 $times $m) {_ONE_LABELING}")),
    ),
    "sauer": BoundText(
        "simplified ghost-sample bound", "puts (2em/d)ᵈ in place of Φ", _FROM_GHOST,
        dict.fromkeys(_SYMBOLS, (r"$delta \ge", rf"2 $times (2e $times $m/$d)^{{$d}} {_ONE_LABELING}")),
    ),
    "vc": BoundText(
        "VC bound", "any consistent learner, from d", _CONSISTENT,
        {
            "m": ("$m >", _VC_SAMPLES), "epsilon": ("$m >", _VC_SAMPLES),
            "delta": ("$delta =", r"2\left(\frac{13}{$epsilon}\right)^{2 $times $d} $times 2^{-$m $times $epsilon/4}"),
        },
    ),
    "hoeffding": BoundText(
        "Hoeffding bound", "ε is a two-sided gap, from |H|",
        "given i.i.d. samples, every hypothesis has error on noisy labels within ε of its training error",
        _closed_forms(
            r"\frac{1}{2 $times {$epsilon}^2}\ln\frac{2 $times $H}{$delta}",
            r"\sqrt{\frac{\ln(2 $times $H / $delta)}{2 $times $m}}",
            r"2 $times $H \exp(-2 $times $m $times {$epsilon}^2)",
        ),
    ),
    "srm": BoundText(
        "SRM bound", "ε is a one-sided gap, from d",
        "given m ≥ d i.i.d. samples, every hypothesis has error on noisy labels below its training error plus ε",
        {
            "m": (r"$epsilon \ge", _PENALTY), "epsilon": ("$epsilon =", _PENALTY),
            "delta": ("$delta =", r"4\exp($growth - $m $times {$epsilon}^2)"),
        },
    ),
    "mitchell": BoundText(
        "bound in Mitchell's Machine Learning", "Machine Learning: ε is one-sided",
        "given i.i.d. samples, every hypothesis has error on noisy labels at most its training error plus ε",
        _closed_forms(
            r"\frac{1}{2 $times {$epsilon}^2}\ln\frac{$H}{$delta}", r"\sqrt{\frac{\ln($H / $delta)}{2 $times $m}}",
            r"$H \exp(-2 $times $m $times {$epsilon}^2)",
        ),
    ),
    "shalev_shwartz": BoundText(
        "bound in Shalev-Shwartz and Ben-David's Understanding Machine Learning", "Understanding ML: ε is ERM's excess",
        "given i.i.d. samples, ERM has error on noisy labels at most that of the best hypothesis plus ε",
        _closed_forms(
            r"\frac{2}{{$epsilon}^2}\ln\frac{2 $times $H}{$delta}", r"\sqrt{\frac{2\ln(2 $times $H / $delta)}{$m}}",
            r"2 $times $H \exp(-$m $times {$epsilon}^2/2)",
        ),
    ),
    "abu_mostafa": BoundText(
        "bound in Abu-Mostafa, Magdon-Ismail and Lin's Learning from Data", "Learning from Data: ε is two-sided",
        "given i.i.d. samples, every hypothesis has error on noisy labels within ε of its training error",
        _closed_forms(
            rf"\frac{{8}}{{{{$epsilon}}^2}}\ln\frac{{{_POLYNOMIAL}}}{{$delta}}",
            rf"\sqrt{{\frac{{8}}{{$m}}\ln\frac{{{_POLYNOMIAL}}}{{$delta}}}}",
            rf"{_POLYNOMIAL}\exp(-$m $times {{$epsilon}}^2/8)",
        ),
    ),
}  # fmt: skip


def name(solved: Solutions, key: str) -> str:
    """Beside a bar or on a curve."""
    return _ROW_NAMES[solved.problems[key].rank] if key in solved.problems else NAMES[key]


def description(solved: Solutions, key: str) -> str:
    if key in solved.problems:
        return _setting(solved, key)[1]
    if key == "vc" and solved.scene.topic == "proof":
        return "a closed form for m, with room to spare"
    return _TEXTS[key].description if solved.relations[key].applies else f"only for {_OTHER_CLASS[key]}"


def statement(solved: Solutions, key: str) -> str:
    """A bound in full, or the problem that an exact value belongs to."""
    if key not in solved.relations:
        return f"{_absent(solved.hypothesis_class, key)}."
    if key in solved.problems:
        learner, _, detail = _setting(solved, key)
        return f"{name(solved, key)}: {learner}, when {detail}."
    claim = Template(_TEXTS[key].claim).substitute(shape=_SHAPES[solved.hypothesis_class.strips or 1])
    return f"The {_TEXTS[key].title}: {claim}, with chance at least 1\xa0−\xa0δ."


def figure(solved: Solutions, key: str, step: int) -> str:
    """The unknown, or why it has no value."""
    value, unknown = solved.value(key, step), solved.scene.solve_for
    if value is None:
        return "no m is enough" if unknown == "m" else "needs m ≥ d"
    if solved.is_vacuous(key, step):
        return "vacuous"
    if unknown == "delta":
        return words.percent(value) if value > 1e-15 else "< 10⁻¹³%"  # a double's 0 need not be a true 0
    return words.decimal(value)


def given(solved: Solutions, field: str, m: float) -> str:
    """Beside the line that marks a quantity."""
    if field == "m":
        return f"m = {words.decimal(round(m))}"
    scene = solved.scene
    return f"δ = {words.percent(scene.delta, 6)}" if field == "delta" else f"ε = {words.decimal(scene.epsilon, 6)}"


def class_in_words(hypothesis_class: HypothesisClass) -> str:
    size, d = hypothesis_class.size, hypothesis_class.dimension
    many = "size not known" if size is None else "infinitely many hypotheses"
    if isinstance(size, int):
        many = f"|H| = {sizes.written(size)} {'hypothesis' if size == 1 else 'hypotheses'}"
    dimension = f"VC dimension d = {d:,}" if d is not None else "VC dimension not known"
    if d is None and hypothesis_class.most_dimension is not None:
        dimension = f"so VC dimension d ≤ {hypothesis_class.most_dimension:,}"
    return f"{hypothesis_class.title}: {many}, {dimension}".replace(" = ", "\xa0=\xa0").replace(" ≤ ", "\xa0≤\xa0")


def left_out(hypothesis_class: HypothesisClass) -> str:
    """Which general bounds cannot be used, and why."""
    if hypothesis_class.size is None:
        return "Occam and Hoeffding need |H|, and a dimension sets no limit to it."
    if hypothesis_class.size == "infinite":
        also = " VC and SRM need d." if hypothesis_class.dimension is None else ""
        return f"Occam and Hoeffding need a finite class.{also}"
    return ""


def caption(solved: Solutions, step: int) -> Caption:
    position = given(solved, "m", solved.stops[step])
    return Caption(QUESTIONS[solved.scene.solve_for], _answer(solved, step), _formula(solved, step), position)


def summary(solved: Solutions, step: int) -> list[str]:
    lines = [_answer(solved, step), class_in_words(solved.hypothesis_class).replace("\xa0", " ")]
    for key in KEYS:
        if key in PROOF and key not in solved.listed:
            continue
        if key in solved.relations:
            learner = f"{_setting(solved, key)[0]}: " if key in solved.problems else ""
            lines.append(f"{name(solved, key):<16}{figure(solved, key, step):>14}  {learner}{description(solved, key)}")
        elif key in BY_SIZE + BY_DIMENSION:
            lines.append(f"{NAMES[key]:<16}{'-':>14}  {_reason(solved.hypothesis_class, key)}")
    return lines


def _setting(solved: Solutions, key: str) -> tuple[str, str, str]:
    """A problem's learner, and the rest of it in a few words and in full."""
    setting, scene = solved.problems[key].setting, solved.scene
    fit, uniform = "the tightest fit", "and samples are uniform"
    if setting == "line":
        detail = "the target has mass above ε and the distribution has no atoms; no other problem needs more"
        return fit, "any density, target of mass above ε", detail
    if setting == "quarter":
        return fit, "target is ¼ of the uniform square", f"the target is a quarter of the square, {uniform}"
    if setting == "square":
        return fit, "target is the whole uniform square", f"the target is the whole square, {uniform}"
    if setting == "rivals":
        detail = f"all but the target err independently, each with chance {problems.BAD_ERROR}ε"
        return "the worst consistent learner", "every rival errs just above ε", detail
    if setting == "fair bits":
        target = "x₁ ∧ x₂" if scene.n > 1 else "x₁"
        return "elimination", f"target {target}, fair bits", f"the target is {target}, and each bit is a fair coin"
    detail = "the target is always true, and zeros are so rare that a third of the literals together err just above ε"
    if scene.solve_for == "epsilon":  # the bias follows the ε that is being found
        return "elimination", "target always true, zeros rare", detail
    ones = words.percent(hard_bias(scene.epsilon, scene.n))
    return "elimination", f"target always true, {ones} ones", f"{detail}: each bit is 1 with chance {ones}"


def _reason(hypothesis_class: HypothesisClass, key: str) -> str:
    if key in BY_SIZE:
        return "needs |H|, which d does not limit" if hypothesis_class.size is None else "needs a finite class"
    if key in BY_DIMENSION:
        return "needs the VC dimension"
    return {"four_point": "is for rectangles", "literals": "is for conjunctions"}.get(key, "is not known here")


def _absent(hypothesis_class: HypothesisClass, key: str) -> str:
    title = {"exact": "exact value", "hard": "exact value of a second problem"}.get(key) or _TEXTS[key].title
    return f"The {title} {_reason(hypothesis_class, key)}"


def _answer(solved: Solutions, step: int) -> str:
    scene, key, hypothesis_class = solved.scene, solved.focus, solved.hypothesis_class
    if key is None:
        return "No bound applies to an infinite class until its VC dimension is known."
    if key not in solved.relations:
        return f"{_absent(hypothesis_class, key)}."
    epsilon, delta = given(solved, "epsilon", 0), given(solved, "delta", 0)
    samples = words.count(solved.stops[step], "sample")
    other = epsilon if scene.solve_for == "delta" else delta
    opening = f"For {epsilon} and {delta}" if scene.solve_for == "m" else f"With {samples} and {other}"
    truth = _exact_values(solved, step)
    if key in EXACT:
        text = f"{opening}, {truth}."
    elif not solved.relations[key].applies:
        text = f"{opening}, the {_TEXTS[key].title} {_claim(solved, key, step)}, but only for {_OTHER_CLASS[key]}."
    else:
        text = f"{opening}, the {_TEXTS[key].title} {_claim(solved, key, step)}."
        if truth:
            text += f" {truth[0].upper()}{truth[1:]}." if key in NOISE_FREE else f" Without noise, {truth}."
    if hypothesis_class.is_impossible:
        text += f" But no class has these numbers: with this |H|, d is at most {hypothesis_class.most_dimension:,}."
    return text if scene.solve_for == "delta" else text + delta_caution(scene.delta)


def _amount(solved: Solutions, key: str, step: int) -> str:
    """The unknown, with its noun."""
    value_text, unknown = figure(solved, key, step), solved.scene.solve_for
    if unknown == "m":
        return "1 sample" if value_text == "1" else f"{value_text} samples"
    if unknown == "epsilon":
        return f"an error ε = {value_text}"
    relation = "" if value_text.startswith("<") else "= "
    return f"a chance of failure δ {relation}{value_text}"


def _claim(solved: Solutions, key: str, step: int) -> str:
    if solved.value(key, step) is None:
        return "is never met" if solved.scene.solve_for == "m" else "does not apply, since m is below d"
    if solved.is_vacuous(key, step):
        return "is vacuous: it promises nothing"
    return f"{'asks for' if solved.scene.solve_for == 'm' else 'promises'} {_amount(solved, key, step)}"


def _exact_values(solved: Solutions, step: int) -> str:
    """Every exact value, each with its problem."""
    if not solved.problems:
        return ""
    (first, problem), *others = solved.problems.items()
    verb = "needs" if solved.scene.solve_for == "m" else "reaches"
    text = f"{_setting(solved, first)[0]} {verb} {_amount(solved, first, step)} on {_RANKS[problem.rank]}"
    return text + "".join(f", and {figure(solved, key, step)} on a hard one" for key, _ in others)


def _formula(solved: Solutions, step: int) -> tuple[str, ...]:
    scene, key, unknown = solved.scene, solved.focus, solved.scene.solve_for
    if key is None or key not in solved.relations:
        return ()
    known = {"m": solved.stops[step], "epsilon": scene.epsilon, "delta": scene.delta}
    numbers = {field: words.tex(number, 6) for field, number in known.items() if field != unknown}
    if key in EXACT:
        law = _LINE_LAWS.get(solved.hypothesis_class.strips or 0, _FAILURE)
        values = r",\ ".join(f"{_SYMBOLS[field]} = {n}" for field, n in numbers.items())
        parts = rf"{law} \le \delta", rf"\qquad {values}"
    else:
        parts = _relation(solved, key, numbers)
    if (value := solved.value(key, step)) is None:
        least = words.tex(solved.hypothesis_class.dimension_at_most or 0, 12)
        return parts[0], rf"\quad\text{{only for}}\ m \ge {least}"
    outcome = "< 10^{-300}" if unknown == "delta" and value < 1e-300 else f"= {words.tex(value)}"
    if solved.is_vacuous(key, step):
        outcome = (outcome if value < 1e6 else "> 1") + r"\ \text{(vacuous)}"
    return *parts, rf"\implies {_SYMBOLS[unknown]} {outcome}"


def _relation(solved: Solutions, key: str, numbers: dict[str, str]) -> tuple[str, str]:
    """A bound in symbols, and again with every number in it."""
    hypothesis_class, unknown, formulas = solved.hypothesis_class, solved.scene.solve_for, _TEXTS[key].formulas
    d, count, symbol = hypothesis_class.dimension_at_most or 0, hypothesis_class.strips or 1, "s"
    if key == "literals":
        monotone = hypothesis_class.monotone is not False
        count, symbol = bounds.literals(solved.scene.n, monotone), "n" if monotone else "2n"
        formulas = _union_bound("$s", ">") if monotone else formulas
    elif key == "sauer" and d == 0:
        formulas = _TEXTS["growth"].formulas
    elif key == "strips" and count == 1:
        formulas = _union_bound("1")
    # In a product or under a power, a number such as 2×10⁻⁶ must stay in one piece.
    numbers = {field: f"({number})" if "^" in number else number for field, number in numbers.items()}
    growth = r"$d(\ln(2 $times $m/$d) + 1)" if d else "0"
    left, right = (Template(side.replace("$growth", growth)) for side in formulas[unknown])
    symbols = _SYMBOLS | {"times": "", "H": "|H|", "d": "d", "s": symbol}
    size = sizes.written(hypothesis_class.size or "infinite", tex=True)
    filled = symbols | numbers | {"times": r"\cdot", "H": size, "d": words.tex(d, 12), "s": words.tex(count, 12)}
    solves = left.template.startswith(f"${unknown}") and f"${unknown}" not in right.template
    again = "=" if solves else rf"\qquad {left.substitute(filled)}"
    return f"{left.substitute(symbols)} {right.substitute(symbols)}", f"{again} {right.substitute(filled)}"

"""A reader's answer to a prediction."""

import contextlib
from collections.abc import Mapping
from typing import Any

from shatterlab.engine.exercises.answers import Answer, Choice, Number, read_number
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import prose

from .lesson import Prediction


def expected(prediction: Prediction, known: Mapping[str, Any]) -> Answer | None:
    """None where the prediction says nothing of how to mark a guess, or its value is not known."""
    if prediction.choices:
        options = ("".join(piece.text for piece in prose.pieces(text, known)) for text in prediction.choices)
        return Choice([(text, None if n == prediction.right else "Not so.") for n, text in enumerate(options, 1)])
    value = prose.number(prediction.expects, known) if prediction.expects else None
    return None if value is None else Number(value, prediction.within)


def marked(prediction: Prediction, known: Mapping[str, Any], guess: str) -> str:
    """What to say of a guess, once the answer is out. Where a share is expected, 35 means 35%."""
    answer, right = expected(prediction, known), None
    with contextlib.suppress(Refusal):
        if isinstance(answer, Number) and 0 < answer.within < 1 and abs(float(answer.right)) <= 1 < read_number(guess):
            guess = guess.removesuffix("%") + "%"
        right = answer.judge(guess).right if answer else None
    said = f"You chose ({guess})" if prediction.choices else f"You said {guess}"
    if right is None:
        return f"{said}."
    near = ", which is close" * bool(right and prediction.within and not prediction.choices)
    return f"{'✓' if right else '✗'} {said}{near}."

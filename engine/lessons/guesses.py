"""A reader's answer to a prediction."""

from collections.abc import Mapping
from typing import Any

from shatterlab.engine.exercises.answers import Answer, Choice, Number
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import prose, words

from .lesson import Prediction


def expected(prediction: Prediction, known: Mapping[str, Any]) -> Answer | None:
    """None where the prediction says nothing of how to mark a guess, or its value is not known."""
    if prediction.choices:
        options = ("".join(piece.text for piece in prose.pieces(text, known)) for text in prediction.choices)
        return Choice([(text, None if n == prediction.right else "Not so.") for n, text in enumerate(options, 1)])
    value = prose.number(prediction.expects, known) if prediction.expects else None
    return None if value is None else Number(value, prediction.within)


def marked(prediction: Prediction, known: Mapping[str, Any], guess: str) -> str:
    """What to say of a guess, once the answer is out."""
    answer = expected(prediction, known)
    said = f"You chose ({guess})" if prediction.choices else f"You said {guess}"
    try:
        right = answer and answer.judge(guess).right
    except Refusal:
        right = None
    if right is None:
        return f"{said}."
    if not prediction.within or prediction.choices:
        return f"{said}: {'right' if right else 'not so'}."
    return f"{said}: that is {'within' if right else 'off by more than'} {words.decimal(prediction.within)}."

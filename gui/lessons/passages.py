"""A step's words, as the window and the handout both show them."""

from collections.abc import Mapping
from typing import Any

from shatterlab.engine.lessons.lesson import Step
from shatterlab.engine.text import prose
from shatterlab.gui.bench.prose import Passage
from shatterlab.gui.widgets.theme import Role


def passages(step: Step, values: Mapping[str, Any] | None, answered: bool) -> list[Passage]:
    """Without `values`, whatever only the result can tell is still an ellipsis."""

    def passage(text: str, role: Role = "ink", strong: bool = False) -> list[Passage]:
        found = prose.pieces(text, values or prose.values(step.scene), waiting=values is None)
        return [Passage(tuple(found), role, strong)] if text else []

    found = passage(step.title, strong=True) + passage(step.text)
    if step.prediction:
        found += passage(step.prediction.question, "accent", strong=True)
        found += passage(step.prediction.answer, "hypothesis") if answered else []
    return found

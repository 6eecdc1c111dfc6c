"""Exercises for the command line: each as JSON data, and as lines to print."""

from typing import Any

from shatterlab.engine.scene import Refusal

from . import catalog


def listing() -> tuple[object, list[str]]:
    kinds = catalog.kinds().values()
    data = [{"kind": kind.name, "topic": kind.topic, "title": kind.title} for kind in kinds]
    return data, [f"{kind.name:26}{kind.topic}: {kind.title}" for kind in kinds]


def problem(name: str | None, seed: int, answer: str | None) -> tuple[object, list[str]]:
    """The lines keep the working back until there is an answer."""
    if name is None:
        raise Refusal("name a kind of exercise; --list shows them")
    made = catalog.find(name).make(seed)
    data: dict[str, Any] = {
        "kind": name, "seed": seed, "question": made.in_words(), "given": made.given, "answer": made.answer.value,
        "hint": made.hint, "working": made.working, "scene": made.scene,
    }  # fmt: skip
    if answer is None:
        return data, [made.in_words()]
    verdict = made.answer.judge(answer)
    return data | verdict._asdict(), [made.in_words(), "", verdict.feedback, *made.working]

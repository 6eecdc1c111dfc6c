"""The labs. Each is a package whose `run.py` defines LAB, and is imported when first used."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

from shatterlab.engine.lab import Lab, Result
from shatterlab.engine.scene import Refusal, Scene, quote


class Listing(NamedTuple):
    name: str
    title: str
    group: str
    question: str


LABS = (
    Listing("interval", "Interval", "PAC learning", "How many samples make a learner probably approximately correct?"),
    Listing("conjunctions", "Conjunctions", "PAC learning", "How do examples strike out literals?"),
    Listing("occam", "Occam's razor", "PAC learning", "Why is fitting the sample evidence, in a small class?"),
    Listing("shattering", "Shattering", "Capacity", "Which labelings can a class make, and what is its VC dimension?"),
    Listing("overfitting", "Overfitting", "Capacity", "When does fitting the sample teach nothing?"),
    Listing("bounds", "Bounds", "Capacity", "How many samples does each theorem ask for?"),
    Listing("boosting", "Boosting", "Ensembles", "How do weak rules add up to a strong one?"),
    Listing("forests", "Forests", "Ensembles", "Why does a vote of trees beat each of them?"),
    Listing("coins", "Coins", "Further", "Why does training error say anything about true error?"),
    Listing("mistakes", "Mistakes", "Further", "How many mistakes can a learner make, in any order?"),
    Listing("margins", "Margins", "Further", "Which of the many separating lines?"),
    Listing("bias-variance", "Bias and variance", "Further", "When does a richer model lose?"),
)
TITLES = {listing.name: listing.title for listing in LABS}


def package(name: str) -> str:
    return name.replace("-", "_")


def find(name: object) -> Lab:
    if not isinstance(name, str) or name not in TITLES:
        raise Refusal(f"lab: should be one of {', '.join(TITLES)}, not {quote(name)}")
    lab: Lab = import_module(f".{package(name)}.run", __name__).LAB
    return lab


def opening_scene(name: str) -> Scene:
    return find(name).scene.parse({})


def run(scene: Scene, earlier: Result[Any] | None = None) -> Iterator[Result[Any]]:
    """The results of any lab's scene, each more complete than the one before."""
    return find(scene.lab).run(scene, earlier)

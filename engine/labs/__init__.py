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


LABS = (
    Listing("interval", "Interval", "PAC learning"),
    Listing("conjunctions", "Conjunctions", "PAC learning"),
    Listing("occam", "Occam's razor", "PAC learning"),
    Listing("shattering", "Shattering", "Capacity"),
    Listing("overfitting", "Overfitting", "Capacity"),
    Listing("bounds", "Bounds", "Capacity"),
    Listing("boosting", "Boosting", "Ensembles"),
    Listing("forests", "Forests", "Ensembles"),
)
TITLES = {listing.name: listing.title for listing in LABS}


def find(name: object) -> Lab:
    if not isinstance(name, str) or name not in TITLES:
        raise Refusal(f"lab: should be one of {', '.join(TITLES)}, not {quote(name)}")
    lab: Lab = import_module(f".{name}.run", __name__).LAB
    return lab


def opening_scene(name: str) -> Scene:
    return find(name).scene.parse({})


def run(scene: Scene, earlier: Result[Any] | None = None) -> Iterator[Result[Any]]:
    """The results of any lab's scene, each more complete than the one before."""
    return find(scene.lab).run(scene, earlier)

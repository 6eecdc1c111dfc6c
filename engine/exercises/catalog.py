"""Every kind of exercise, in the order of the course."""

from functools import cache
from importlib import import_module

from shatterlab.engine import labs
from shatterlab.engine.scene import Refusal, quote

from .problem import Kind

MOST_SEED = 2**63 - 1


@cache
def kinds() -> dict[str, Kind]:
    modules = (import_module(f".kinds.{labs.package(lab)}", __package__) for lab in labs.TITLES)
    return {each.name: each for module in modules for each in vars(module).values() if isinstance(each, Kind)}


def find(name: str) -> Kind:
    if name not in kinds():
        raise Refusal(f"there is no exercise {quote(name)}; `shatterlab exercise --list` names them")
    return kinds()[name]

"""Runs the online learners' loops: as machine code, or for a little work as plain Python, which needs no wait."""

from collections.abc import Callable
from functools import cache
from typing import Any

from .kernels import PLAIN_BUDGET


def call(loop: Callable[..., Any], size: int, *arguments: object) -> Any:
    """Run a loop that visits about `size` values."""
    return (loop if size <= PLAIN_BUDGET else _machine_code(loop))(*arguments)


@cache
def _machine_code(loop: Callable[..., Any]) -> Any:
    from .compiled import _compile

    return _compile(loop)

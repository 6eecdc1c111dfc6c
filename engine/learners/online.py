"""Runs the online learners' loops: as machine code, or for a little work as plain Python, which needs no wait."""

from collections.abc import Callable
from typing import Any

from .kernels import PLAIN_BUDGET

_machine_code: dict[Callable[..., Any], Callable[..., Any]] = {}


def call(loop: Callable[..., Any], size: int, *arguments: object) -> Any:
    """Run a loop that visits about `size` values."""
    if size > PLAIN_BUDGET and loop not in _machine_code:
        from .compiled import _compile

        _machine_code[loop] = _compile(loop)
    return _machine_code.get(loop, loop)(*arguments)

"""Runs the loops: as machine code once that is ready, and until then, for a little work, as plain Python.

So a small scene waits neither for the compiler nor for numba's import. Both ways give the same numbers.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

BUDGET = 2_000_000  # values visited between two pauses, in a few milliseconds
PLAIN_BUDGET = 5_000
SMALL = 20_000  # values in a table whose root plain Python can search without a noticeable wait
ALLOWANCE = 0.15  # seconds of plain Python in one process, after which the machine code is fetched

_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_wait: Callable[[], object] | None = None
_spent = 0.0


def ready() -> None:
    """Compile every loop, which takes seconds, or load it from the cache. Any thread may call this, at any time."""
    if sys.platform == "win32":  # where numba would try without end to write into a read-only install
        os.environ.setdefault("NUMBA_CACHE_LOCATOR_CLASSES", "UserWideCacheLocator")
    from .machine_code import COMPILED

    _compiled.update(COMPILED)


def is_ready() -> bool:
    return bool(_compiled)


def expect(wait: Callable[[], object] | None) -> None:
    """Someone else is getting the loops ready. Small work goes on without them, and large work calls `wait`."""
    global _wait
    _wait = wait


def call(loop: Callable[..., Any], size: int, *arguments: object) -> Any:
    """Run a loop on a table of `size` values."""
    global _spent
    if not _compiled and (size > SMALL or (_spent > ALLOWANCE and not _wait)):
        if wait := _wait:
            wait()
        ready()
    if compiled := _compiled.get(loop):
        return compiled(*arguments)
    start = time.thread_time()
    answer = loop(*arguments)
    _spent += time.thread_time() - start
    return answer


def call_until_done(loop: Callable[..., bool], size: int, *arguments: object) -> Iterator[None]:
    """Run a loop that takes a budget to its end, with a pause each time that the budget is spent."""
    while not call(loop, size, BUDGET if _compiled else PLAIN_BUDGET, *arguments):
        yield

"""Other cores. The engine starts no threads, so a front end lends it a way to run jobs side by side."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Map = Callable[[Callable[[Any], None], Sequence[Any]], Iterable[None]]

MOST = 4  # each holds a copy of the sorted table

_map: Map = map
_count = 1


def lend(side_by_side: Map, count: int | None = None) -> None:
    """Such as `lend(ThreadPoolExecutor().map)`. No result depends on the count, which is by default the machine's."""
    global _map, _count
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    _map, _count = side_by_side, count or min(usable, MOST)


def count() -> int:
    return _count


def share(job: Callable[[Any], None], items: Sequence[Any]) -> None:
    list(_map(job, items))

"""The loops as machine code. Importing this compiles them, or loads them from numba's cache.

The cache lies beside the source, or in the user's cache folder if the source is read-only.
"""

import contextlib
import inspect
from collections.abc import Callable
from typing import Any, get_args, get_type_hints

import numba
import numpy as np
from numba.extending import register_jitable

from . import loops, online_loops

# The loops allocate nothing, so they can do without counting references, which two threads would contend for.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _type(hint: Any) -> Any:
    if hint in (int, bool):
        return numba.int64 if hint is int else numba.boolean
    if hasattr(hint, "_fields"):
        return numba.types.NamedTuple(_types(hint), hint)
    _, dtype, dimensions = get_args(hint)
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def _types(annotated: Any) -> tuple[Any, ...]:
    hints = get_type_hints(annotated, include_extras=True)
    return tuple(_type(hint) for name, hint in hints.items() if name != "return")


def _compile(loop: Callable[..., Any]) -> Any:
    # The cache only saves time. With no folder to write to, a full disk or a damaged file, do without it.
    with contextlib.suppress(Exception):
        kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)(loop)
        try:
            kernel.compile(_types(loop))
        except Exception:
            kernel.recompile()  # empties the cache
            kernel.compile(_types(loop))
        kernel.disable_compile()
        return kernel
    return numba.njit([_types(loop)], nogil=True, **_OPTIONS)(loop)


for _name, _function in inspect.getmembers(loops, inspect.isfunction):
    if _name.startswith("_"):
        register_jitable(**_OPTIONS)(_function)

_TREES = loops.boost, loops.plant, loops.count_votes
KERNELS = {loop: _compile(loop) for loop in (*_TREES, online_loops.cycle, online_loops.settle, online_loops.race)}

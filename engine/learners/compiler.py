"""Compiles a loop with numba, from its type annotations, or loads it from numba's cache.

The cache lies beside the source, or in the user's cache folder if the source is read-only. numba runs whatever machine
code it finds there, and damaged code crashes the process. So each loop's files have a checksum beside them.
"""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numba
import numpy as np

# The loops allocate nothing, so they can do without counting references, which two threads would contend for.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def compile_loop(loop: Callable[..., Any]) -> Any:
    # The cache only saves time. With no folder to write to, or a full disk, do without it.
    with contextlib.suppress(Exception):
        return _compile_with_cache(loop)
    return numba.njit([_types(loop)], nogil=True, **OPTIONS)(loop)


def _compile_with_cache(loop: Callable[..., Any]) -> Any:
    compiled: Any = numba.njit(cache=True, nogil=True, **OPTIONS)(loop)
    folder, name = Path(compiled.stats.cache_path), f"{loop.__module__.rpartition('.')[2]}.{loop.__name__}"
    pattern, checksum = f"{name}-*.nb[ci]", folder / f"{name}.sha256"
    if not checksum.exists() or checksum.read_bytes() != _digest(folder, pattern):
        _remove(folder, pattern)
    # Before numba reads its cache it imports all that any compilation could need, scipy.linalg too. The loops need
    # none of it, so skip to the reading: that saves 47 MB. A compilation still does those imports for itself.
    with contextlib.suppress(AttributeError):
        compiled._cache.load_overload = compiled._cache._load_overload
    try:
        compiled.compile(_types(loop))
    except Exception:  # such as an older version's index, which names a type that is gone
        _remove(folder, pattern)
        compiled.compile(_types(loop))
    compiled.disable_compile()
    if compiled.stats.cache_misses:
        checksum.write_bytes(_digest(folder, pattern))
    return compiled


def _remove(folder: Path, pattern: str) -> None:
    for file in folder.glob(pattern):
        file.unlink(missing_ok=True)


def _digest(folder: Path, pattern: str) -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.glob(pattern)))).digest()


def _type(hint: Any) -> Any:
    if hint in (int, float, bool):
        return {int: numba.int64, float: numba.float64, bool: numba.boolean}[hint]
    if hasattr(hint, "_fields"):
        return numba.types.NamedTuple(_types(hint), hint)
    _, dtype, dimensions = get_args(hint)
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def _types(annotated: Any) -> tuple[Any, ...]:
    hints = get_type_hints(annotated, include_extras=True)
    return tuple(_type(hint) for name, hint in hints.items() if name != "return")

"""The loops as machine code. Importing this compiles them, or loads them from the cache."""

import inspect

from numba.extending import overload, register_jitable

from . import online_loops, tree_loops
from .compiler import OPTIONS, compile_loop

_CALLED_FROM_PYTHON = (
    tree_loops.boost, tree_loops.grow_trees, tree_loops.count_votes, online_loops.cycle,
    online_loops.train_on_random_mistakes, online_loops.winnow_and_perceptron,
)  # fmt: skip

overload(tree_loops.quick_view, jit_options=OPTIONS)(lambda array: lambda array: array)
for _module in (tree_loops, online_loops):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function not in (*_CALLED_FROM_PYTHON, tree_loops.quick_view):
            register_jitable(**OPTIONS)(_function)

COMPILED = {loop: compile_loop(loop) for loop in _CALLED_FROM_PYTHON}

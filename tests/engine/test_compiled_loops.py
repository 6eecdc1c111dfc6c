"""The tree learners give the same results compiled or not, on any number of cores, and however often they pause."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from shatterlab.engine import lab, labs, scenefile
from shatterlab.engine.learners import compiled_loops, cores, forest
from shatterlab.engine.learners.presorting import presort
from shatterlab.engine.work import finish

ROOT = Path(__file__).resolve().parents[2]
RNG = np.random.default_rng(0)
WIDE = {"points": RNG.integers(30, size=(90, 9)).tolist(), "labels": RNG.integers(2, size=90).tolist()}
SCENES = [
    *({"lab": "boosting", "weak_learner": name, "rounds": 12, "noise": 0.1} for name in ("stump", "tree-3")),
    {"lab": "boosting", "weak_learner": "line", "rounds": 4, "data": {"preset": "ten-points"}},
    {"lab": "forests", "trees": 3, "noise": 0.2, "show": "compare"},
    {"lab": "forests", "trees": 3, "data": WIDE, "max_features": 1, "holdout": 0.2},
]


def everything(fields):
    result = lab.last(labs.run(scenefile.parse(fields)))
    if result.scene.lab == "boosting":
        return result.history.rounds
    members = result.run.ensemble().members
    return result.report(), [(each.score, each.tree.nodes.tolist(), each.boxes.tolist()) for each in members]


@pytest.fixture(autouse=True)
def _compiled():
    compiled_loops.ready()


@pytest.mark.parametrize("fields", SCENES)
def test_plain_python_and_frequent_pauses_give_the_very_same_numbers(fields, monkeypatch):
    compiled = everything(fields)
    monkeypatch.setattr(compiled_loops, "BUDGET", 1)
    assert everything(fields) == compiled
    monkeypatch.setattr(compiled_loops, "_compiled", {})
    monkeypatch.setattr(compiled_loops, "_wait", pytest.fail)
    assert everything(fields) == compiled
    assert not compiled_loops.is_ready()


def test_large_work_waits_for_whoever_is_compiling_the_loops(monkeypatch):
    waited = []
    monkeypatch.setattr(compiled_loops, "_compiled", {})
    monkeypatch.setattr(compiled_loops, "_wait", lambda: waited.append(compiled_loops.is_ready()))
    everything({"lab": "boosting", "rounds": 2, "data": {"preset": "moons", "size": 20_000}})
    assert (waited, compiled_loops.is_ready()) == ([False], True)


def test_a_forest_is_the_same_on_any_number_of_cores_and_beside_another(monkeypatch):
    fields, shared = {"lab": "forests", "trees": 150, "noise": 0.1, "data": {"preset": "moons", "size": 1000}}, []
    monkeypatch.setattr(forest, "BATCH_VALUES", 20_000)
    monkeypatch.setattr(cores, "_count", 1)
    alone = everything(fields)
    with ThreadPoolExecutor(8) as pool:
        monkeypatch.setattr(forest, "SHARED_VALUES", 0)
        monkeypatch.setattr(cores, "_map", lambda job, lanes: shared.append(len(lanes)) or pool.map(job, lanes))
        monkeypatch.setattr(cores, "_count", 3)
        assert list(pool.map(everything, [fields] * 2)) == [alone] * 2
    assert set(shared) == {3}


def test_the_deepest_tree_can_be_given_up():
    """Labels that take turns are split off one by one, in a time that grows with the square of the rows."""
    table = finish(presort(np.arange(200_000.0)[None], 200_000))
    growing = forest.grow(
        table, np.arange(200_000) % 2 > 0, forest.ForestSettings(1, 1, bootstrap=False), 1, forest.MapGrid()
    )
    assert [next(growing)[0] for _ in range(3)] == [[], [], []]


def test_a_small_scene_needs_no_numba_and_a_large_one_finds_the_cache_without_the_compiler():
    code = """
import sys
from shatterlab.engine import lab, labs
from shatterlab.engine.learners import compiled_loops
lab.last(labs.run(labs.opening_scene("boosting").edit(rounds=3)))
print("numba" in sys.modules)
lab.last(labs.run(labs.opening_scene("forests")))
print({sum(loop.stats.cache_hits.values()) for loop in compiled_loops._compiled.values()})
print("scipy.linalg" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["False", "{1}", "False"], done.stderr


def test_a_damaged_cache_heals_by_itself(tmp_path):
    """In a process of its own, since damaged machine code would crash this one."""
    (tmp_path / "doubling.py").write_text("def double(number: int) -> int:\n    return 2 * number\n")
    code = """
from pathlib import Path
from doubling import double
from shatterlab.engine.learners.compiler import compile_loop

def was_cached():
    compiled = compile_loop(double)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)

def zeroed(content, start, size):
    return (content[:start] + bytes(size) + content[start + size :])[: len(content)]

assert not was_cached() and was_cached()
for pattern, damage in [
    ("*.nbc", lambda content: zeroed(content, 256, 1024)),  # machine code, in a pickle that still loads
    ("*.nbc", lambda content: content[: len(content) // 2]),
    ("*.nbi", lambda content: zeroed(content, 0, 4096)),
    ("*.nbi", lambda content: content[:-9]),
    ("*.sha256", lambda content: b""),
]:
    (file,) = Path().rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert not was_cached() and was_cached(), pattern
"""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

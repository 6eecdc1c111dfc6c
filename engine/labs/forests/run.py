"""Grows the lab's ensembles side by side, reusing what an earlier result has already grown."""

from collections.abc import Hashable, Iterator

import numpy as np

from shatterlab.engine.data.dataset import Dataset, load
from shatterlab.engine.data.source import PointsData
from shatterlab.engine.lab import Lab, Pacer
from shatterlab.engine.learners import compiled_loops
from shatterlab.engine.learners.forest import ForestSettings
from shatterlab.engine.learners.presorting import presort, sorts_at_nodes
from shatterlab.engine.work import yield_progress

from .ensemble import Ensemble, grow_adaboost, grow_forest
from .forest_run import ForestRun
from .result import ForestsResult
from .scene import ForestsScene

SMALL_TABLE = 50_000  # values in a table whose first tree comes at once
FIRST_RESULT = 0.02  # seconds that the first result waits for more trees
PLAIN_RESULTS = 0.8  # seconds between new results while trees grow as plain Python, which drawing would hold up
EDIT_VALUES = 500_000  # the work that an edit of the points waits for, in values searched
TREE_VALUES = 600  # any tree's overhead, likewise


def run(scene: ForestsScene, earlier: ForestsResult | None) -> Iterator[ForestsResult]:
    data = load(scene, (earlier.scene, earlier.run.data) if earlier else None)
    forest_settings = scene.forest_settings(data.width)
    keys: dict[str, Hashable] = dict(forest_settings)  # by learner; two with equal settings share one ensemble
    wanted_sizes = {key: scene.trees for name, key in keys.items() if name != "tree"}
    if "tree" in keys:
        keys["adaboost"] = scene.weak_learner
        wanted_sizes = {keys["tree"]: 1, **wanted_sizes, scene.weak_learner: scene.trees}
    kept = earlier.run.ensembles if earlier and earlier.run.data is data else {}
    ensembles = {key: kept.get(key, Ensemble.empty(data)) for key in wanted_sizes}
    if "adaboost" in keys and _missing(ensembles[scene.weak_learner], scene.trees):
        ensembles[scene.weak_learner] = Ensemble.empty(data)  # its rounds are quick, so it starts again

    def result() -> ForestsResult:
        missing = sum(_missing(ensembles[key], size) for key, size in wanted_sizes.items()) if data.rows else 0
        return ForestsResult(
            scene, 1 - missing / sum(wanted_sizes.values()), ForestRun(scene, data, dict(ensembles), keys)
        )

    if (first := result()).progress == 1:
        yield first
        return
    # A drag sees only first results, and would flicker if each had as many trees as there happened to be time for.
    edited = earlier and _is_point_edit(earlier.scene, scene) and compiled_loops.is_ready()
    awaited_trees = _affordable(data, set(forest_settings.values())) if edited else 0
    if not compiled_loops.is_ready() or (data.x.size + data.test_x.size > SMALL_TABLE and not awaited_trees):
        yield first
    pacer, values = Pacer(FIRST_RESULT), np.empty((data.width, data.rows + len(data.test_y)))
    np.concatenate([data.x.T, data.test_x.T], axis=1, out=values)
    sparse = any(sorts_at_nodes(data.width, settings.offered) for settings in forest_settings.values())
    table = yield from yield_progress(presort(values, data.rows, places=sparse), lambda _: first)
    rounds = grow_adaboost(data, scene.trees, scene.weak_learner)
    shown, renewal = first, Pacer(PLAIN_RESULTS)
    for most, silent in ((awaited_trees, True), (scene.trees, False)):
        sizes = {key: min(size, most) for key, size in wanted_sizes.items()}
        growers = {
            key: grow_forest(data, table, key, size, ensembles[key]) if isinstance(key, ForestSettings) else rounds
            for key, size in sizes.items()
        }
        while waiting := [key for key, size in sizes.items() if _missing(ensembles[key], size)]:
            if not silent and pacer.due():
                if compiled_loops.is_ready() or renewal.due():
                    shown = result()
                yield shown
                pacer = Pacer()
            shortest = min(waiting, key=lambda key: len(ensembles[key].members))
            ensembles[shortest] = next(growers[shortest])
        if 0 < most < scene.trees and result().progress < 1:
            yield result()
    yield result()


def _is_point_edit(old: ForestsScene, new: ForestsScene) -> bool:
    """Edited points keep a view, and another data set comes without one."""
    return isinstance(new.data, PointsData) and new.view is not None and new.data is not old.data


def _affordable(data: Dataset, forest_settings: set[ForestSettings]) -> int:
    """How many trees of each kind an edit can wait for. Testing a value costs far less than searching it."""
    each = TREE_VALUES + data.test_x.size // 20
    return EDIT_VALUES // sum(each + data.rows * settings.offered for settings in forest_settings)


def _missing(ensemble: Ensemble, size: int) -> int:
    return 0 if ensemble.ended else max(0, size - len(ensemble.members))


LAB = Lab(ForestsScene, run)

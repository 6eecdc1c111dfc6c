"""What a touch on the lab's pictures does."""

import numpy as np

from shatterlab.engine.labs.coins import edits, wording
from shatterlab.engine.labs.coins.result import TossResult
from shatterlab.engine.labs.coins.scene import CoinsScene
from shatterlab.gui.bench.experiment_panel import Gestures
from shatterlab.gui.charts.gestures import bar_chooser, slider
from shatterlab.gui.plotting import Spot

_TIPS = {
    "target": "The target. Drag to move it.",
    "threshold": "A threshold that is fixed before the sample is seen. Drag to move it.",
    "mass": "Drag to choose q, the mass on which the rival is wrong.",
    "lean": "Drag to choose g, by which the share of + is above ½.",
}


class CoinsGestures(Gestures[CoinsScene]):
    def band_edge(self, centre: float, side: int, epsilon: float) -> Spot:
        """An edge of the band within ε of `centre`, on its left (−1) or its right (1)."""
        return slider(
            ("epsilon", side), "Drag to choose ε", centre + side * epsilon, edits.STEP,
            lambda x: self.edit(**edits.choose_epsilon(side * (x - centre))),
        )  # fmt: skip

    def epsilon(self, now: float, most: float) -> Spot:
        step = edits.STEP if now > 0.05 else edits.STEP / 5
        tip = "Click or drag to choose ε"
        return slider("epsilon", tip, now, step, lambda x: self.edit(**edits.choose_epsilon(x, most)), clicks=True)

    def threshold(self, name: str, now: float) -> Spot:
        return slider(name, _TIPS[name], now, edits.STEP, lambda x: self.edit(**edits.move_threshold(name, x)))

    def cut(self, name: str, now: float) -> Spot:
        return slider(name, _TIPS[name], now, edits.STEP, lambda x: self.edit(**edits.move_cut(name, x)))

    def sample_size(self, now: int) -> Spot:
        def choose(x: float) -> None:
            self.edit(**edits.choose_m(self.scene, x))

        return slider("m", "Click or drag to choose m", now, max(2, now // 10), choose, clicks=True)

    def bars(self, result: TossResult, column: int, staged: int) -> Spot:
        """One watched coin's histogram. `staged` is its heads in the trial on the stage."""
        counts, m = result.trials.totals[column], result.scene.m
        edges = (np.arange(m + 2) - 0.5) / m
        return bar_chooser(
            ("bars", column), counts, edges, staged, lambda heads: wording.bar_tip(int(counts[heads]), heads, m),
            lambda heads: self.replay(result.trials.rows[:, column] == heads),
        )  # fmt: skip

from functools import partial
from statistics import median

import numpy as np

from shatterlab.engine import labs, scenefile
from shatterlab.gui.bench.runner import Runner
from tests.benchmarks.window import open_window, timed_frame

PHASES, REWEIGHT = 4, 3
BUSY_WITH = {
    "trials": {"lab": "interval", "m": 3000, "trials": 1_000_000},
    "AdaBoost": {"lab": "boosting", "data": {"preset": "spirals", "size": 2000}, "rounds": 10_000},
    "trees": {"lab": "forests", "data": {"preset": "spirals", "size": 2000}, "trees": 300},
}


def reweighting(user):
    """The median frame while the weights of five rounds change."""
    frames = []
    for round_ in range(3, 8):
        end = PHASES * round_ + REWEIGHT
        user.seek(end - 0.99)
        assert "reweight" in user.position.lower()
        frames += [timed_frame(partial(user.bench.playhead.seek, t)) for t in np.linspace(end - 0.95, end, 20)]
    return median(frames)


def endlessly(scene):
    while True:
        yield from labs.run(scene)


def rows():
    user = open_window()
    for size, target in ((20_000, 33), (2000, 17)):
        user.load(lab="boosting", data={"preset": "moons", "size": size}, rounds=40)
        frame = reweighting(user)
        work = f"Reweighting {size:,} points, whole window at 1920×1080"
        yield work, f"median frame of {target} ms", f"{frame:.1f} ms", frame <= target

    def animate():
        positions = np.linspace(PHASES * 7 + REWEIGHT - 0.95, PHASES * 7 + REWEIGHT, 100)
        return median(timed_frame(partial(user.bench.playhead.seek, t)) for t in positions)

    runner, ratios = Runner(), {}
    for name, fields in BUSY_WITH.items():
        idle, made = animate(), []
        runner.produced.connect(record := lambda result, made=made: made.append(1))
        runner.start(partial(endlessly, scenefile.parse(fields)))
        user.wait_until(lambda made=made: len(made) > 3)
        ratios[name] = animate() / idle
        runner.cancel()
        runner.join()
        runner.produced.disconnect(record)
    measured = ", ".join(f"{ratio:.1f}× with {name}" for name, ratio in ratios.items())
    yield "A frame while a worker is busy", "at most 2.5× an idle frame", measured, max(ratios.values()) <= 2.5

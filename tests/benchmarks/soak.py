"""Twenty minutes of play: each lab in turn gets a new seed and is played, in one lap a minute."""

from statistics import median

from shatterlab.engine import labs
from tests.benchmarks.resources import leave_alone
from tests.benchmarks.window import megabytes, open_window

LAPS = 20


def rows():
    user, laps = open_window(), []
    for lap in range(LAPS):
        for lab in labs.TITLES:
            bench = user.window.show_lab(lab)
            bench.panel.edit(seed=lap + 2)
            bench.go_to(0, play=True)
            leave_alone(60 / len(labs.TITLES))
        laps.append(megabytes())
    early, middle, late = (median(laps[start : start + 3]) for start in (3, 10, LAPS - 3))
    measured = f"{early:.0f}, {middle:.0f} and {late:.0f} MB after 5, 12 and 19 minutes"
    yield "Memory over 20 minutes of play", "flat", measured, late < 1.03 * early

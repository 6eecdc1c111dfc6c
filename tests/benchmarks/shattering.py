"""All labelings against one linear program each, and the wall and the stage during a drag."""

import statistics
import time
from collections.abc import Iterator

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from shatterlab.engine.families import FAMILIES
from shatterlab.engine.families.convex_sets import on_circle
from shatterlab.engine.families.points import Points
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.lab import stream
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable
from shatterlab.engine.rules.gallery import GALLERY
from tests.benchmarks.window import open_window
from tests.engine import shattering_oracles as oracles
from tests.gui.driver import LEFT, PLAIN

PLANAR = [key for key, family in FAMILIES.items() if family.domain == "plane"]
HARD_RULES = {
    "triangles": GALLERY["Triangles"],
    "discs": GALLERY["Discs"],
    "ellipses": "c^2(x - a)^2 + d^2(y - b)^2 <= 1",
}
PATH = [(x, 1) for x in range(4, -3, -1)] + [(x, 2) for x in range(-2, 5)]


def rows() -> Iterator[tuple[str, str, str, bool]]:
    yield against_linear_programs()
    yield typed_labelings()
    user = open_window()
    user.go("shattering")
    rates = {key: 1000 / statistics.median(drag(user, {"family": key}, 8, wall_follows)) for key in PLANAR}
    slowest = min(rates, key=rates.get)
    measured = f"{rates[slowest]:.0f} ({slowest}) to {max(rates.values()):.0f} frames a second"
    yield "The wall follows a drag, 8 points, each planar class", "30 frames a second", measured, rates[slowest] >= 30
    lags = {key: drag(user, {"family": key}, 16, point_follows, pause=1 / 60) for key in PLANAR}
    slowest = max(lags, key=lambda key: statistics.median(lags[key]))
    median, worst = statistics.median(lags[slowest]), max(map(max, lags.values()))
    measured = f"median {median:.0f} ms ({slowest}), worst {worst:.0f} ms"
    yield "From a move to the dragged point's picture, 16 points, each planar class", "33 ms", measured, median <= 33
    lags = {key: drag(user, {"rule": rule}, 8, point_follows, pause=1 / 60) for key, rule in HARD_RULES.items()}
    slowest = max(lags, key=lambda key: statistics.median(lags[key]))
    median, worst = statistics.median(lags[slowest]), max(map(max, lags.values()))
    measured = f"median {median:.0f} ms ({slowest}), worst {worst:.0f} ms"
    yield "The same, 8 points, typed triangles, discs and ellipses", "33 ms", measured, median <= 33
    work = {
        key: drag(user, {"rule": rule}, 8, point_follows, clock=time.thread_time) for key, rule in HARD_RULES.items()
    }
    median = max(map(statistics.median, work.values()))
    yield "The same, in processor time of the window's thread", "33 ms", f"median {median:.0f} ms", median <= 33


def against_linear_programs():
    points = tuple(map(tuple, stream(1, "benchmark").integers(-100, 100, (12, 2)).tolist()))
    began = time.process_time()
    expected = oracles.by_linear_programs("half-planes", points)
    theirs, began = time.process_time() - began, time.process_time()
    for _ in range(10):
        labelings = LabelingTable.of(FAMILIES["half-planes"](), Points(points))
        witnesses = labelings.family.witnesses(labelings.points, labelings.realisability, labelings.realisable.tolist())
    ours = (time.process_time() - began) / 10
    assert {tuple(map(witness.contains, points)) for witness in witnesses} == expected
    return (
        "All labelings of 12 points by half-planes, each with its witness",
        "100× one linear program for each labeling",
        f"{theirs / ours:.0f}× ({1000 * ours:.1f} ms against {theirs:.1f} s)",
        theirs / ours >= 100,
    )


def wall_follows(user, place):
    spot = user.card("wall").plot.find_spot("wall")
    return user.bench.current and spot is not user.last_wall and point_follows(user, place)


def point_follows(user, place):
    return (user.place("stage", ("point", 0)) - user.place("stage", list(place))).manhattanLength() <= 2


def drag(user, chosen, count, arrived, pause=0, clock=time.perf_counter):
    """Milliseconds from each move of the mouse until its picture is painted.

    The next move is due `pause` seconds after that, and its time counts even while the window is too busy to take it.
    """
    others = [[float(x), float(y)] for x, y in on_circle(count)[1:]]
    user.load(lab="shattering", **chosen, points=[[5, 0], *others], labeling="+" * count, grid={})
    plot, times = user.card("stage").plot, []
    QTest.mousePress(plot, LEFT, PLAIN, user.place("stage", ("point", 0)))
    targets = [(place, user.place("stage", list(place))) for place in PATH * 2]
    for place, pixel in targets:
        began = clock() + pause
        user.wait_until(lambda due=began: clock() >= due)
        user.last_wall = user.card("wall").plot.find_spot("wall")
        QTest.mouseMove(plot, pixel)
        assert user.scene.points[0] == place
        while not arrived(user, place):
            assert clock() - began < 5, "the picture never came"
            time.sleep(0.0005)
            QApplication.processEvents()
        times.append(1000 * (clock() - began))
    QTest.mouseRelease(plot, LEFT, PLAIN, targets[-1][1])
    user.settle()
    return times


def typed_labelings():
    """The median over three sets, for each rule of the gallery that is linear in its parameters."""
    times = {}
    for title, rule in GALLERY.items():
        family, runs = Typed(text=rule), []
        for seed in range(3 * family.rule.linear):
            points = stream(seed, "benchmark").integers(-100, 100, (8, 1 + family.rule.planar)).tolist()
            began = time.process_time()
            assert not LabelingTable.of(family, Points(tuple(map(tuple, points)))).undecided
            runs.append(1000 * (time.process_time() - began))
        times |= {title: statistics.median(runs)} if runs else {}
    slowest = max(times, key=times.get)
    measured = f"{min(times.values()):.0f} to {times[slowest]:.0f} ms ({slowest.lower()})"
    what = f"All labelings of 8 points, each of {len(times)} typed rules that are linear in their parameters"
    return what, "100 ms", measured, times[slowest] <= 100

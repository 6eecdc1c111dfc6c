"""The bundled lessons at every press, and two large lessons, in the real window."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtWidgets import QApplication

from shatterlab.engine import bundled, labs, opening
from shatterlab.engine.data.source import PointsData
from shatterlab.engine.learners import compiled_loops
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.gui.bench import runner
from shatterlab.gui.lessons import lookahead
from tests.benchmarks.decks import seconds_until
from tests.benchmarks.window import open_window


def is_whole(slideshow):
    """Whether the slide has the pictures and the words of the present press."""
    has_results = all(source.result for source in slideshow.sources)
    is_worded = slideshow._worded_beat == slideshow.beat if slideshow._running else not slideshow._runner.busy
    return has_results and is_worded and slideshow.slide.updatesEnabled()


def presses(user, path):
    """Milliseconds for each. The pause before one lasts until the window has nothing left to do."""
    slideshow = user.window.slideshow
    user.window.files.open(path, bundled=True)
    user.settle()
    while not slideshow.at_end:
        if slideshow._running:
            slideshow.forward()
        user.wait_until(lambda: runner.all_idle() and not slideshow.lookahead._timer.isActive())
        yield 1000 * seconds_until(slideshow.forward, lambda: is_whole(slideshow))


def on_a_large_table():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(200_000, 10)).round(4)
    data = PointsData(points=points, labels=np.where(points[:, :3].sum(axis=1) > rng.normal(size=len(points)), 1, -1))
    scene = labs.opening_scene("boosting").edit(data=data, test=None)
    steps = [
        {"title": f"{n} rounds", "text": "Of {{scene.rounds}}.", "scene": scene.edit(rounds=n)} for n in range(1, 22)
    ]
    return Lesson.parse({"lesson": "A table", "steps": steps})


def of_many_steps():
    steps = opening.scene_or_lesson(bundled.lessons()[0].path).steps
    return Lesson.parse(
        {"lesson": "A term", "steps": [steps[n % len(steps)].edit(title=f"Step {n}") for n in range(900)]}
    )


def longest_frame(window, act):
    """Milliseconds for which the GUI thread is kept from its events, until all that follows is done."""
    longest, quiet = 0, 0
    while quiet < 3:
        began = time.perf_counter()
        act()
        time.sleep(0.001)  # a worker that keeps the interpreter delays the return from here
        longest, act = max(longest, time.perf_counter() - began), QApplication.processEvents
        quiet = quiet + 1 if runner.all_idle() and not window.recovery.write_pending else 0
    return 1000 * longest


def uses(window, path):
    yield "opening", lambda: window.files.open(path)
    for _ in range(4):
        yield "a press", window.slideshow.forward
    yield "opening the editor", window.workspace.toggle_editing
    for letter in "ab":
        yield "typing", lambda letter=letter: window.workspace.editor.text.insertPlainText(letter)
    yield "moving a step", lambda: window.workspace.editor.edits.move(1)
    yield "undo", window.open_lesson.undo
    yield "saving", window.open_lesson.save
    yield "adding a step", window.workspace.editor.add_words.click


def rows():
    lookahead.REST = 0
    compiled_loops.ready()
    user = open_window()
    times = [taken for listing in bundled.lessons() for taken in presses(user, listing.path)]
    slow = sum(taken > 100 for taken in times)
    measured = f"median {median(times):.0f} ms, slowest {max(times):.0f} ms; {slow} of {len(times)} over 100 ms"
    yield "A press in the bundled lessons, until its slide is whole", "100 ms", measured, not slow
    user.kill()
    for name, lesson in ("21 steps on 200,000 × 10 numbers", on_a_large_table()), ("900 steps", of_many_steps()):
        with tempfile.TemporaryDirectory() as folder:
            opening.save_lesson(lesson, path := Path(folder, "large.lesson"), [])
            os.environ["SHATTERLAB_HOME"] = folder  # so that no earlier lesson is recovered
            user = open_window()
            frame, use = max((longest_frame(user.window, act), use) for use, act in uses(user.window, path))
            user.kill()
        yield f"The longest frame with a lesson of {name}", "100 ms", f"{frame:.0f} ms ({use})", frame <= 100

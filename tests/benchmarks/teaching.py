"""The search, Markdown lessons, worksheets and question banks, in processor time."""

import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from shatterlab.engine import bundled, opening
from shatterlab.gui.bench import runner
from tests.benchmarks.python_api import command
from tests.benchmarks.window import open_window

KINDS = [
    "tightest-fit", "interval-error", "count-labelings", "best-stump", "adaboost-weights", "weighted-vote",
    "support-vectors", "perceptron-pass", "mean-fit", "strike-literals",
]  # fmt: skip


def spent(start, done=runner.all_idle):
    """The seconds until it is done, and the longest time for which the GUI thread was busy meanwhile."""
    began, longest, work = time.process_time(), 0, start
    while work is start or not done():
        before = time.thread_time()
        work()
        longest, work = max(longest, time.thread_time() - before), QApplication.processEvents
        time.sleep(0.002)
    return time.process_time() - began, longest


def search_rows(user):
    commands = user.window._commands
    whole, pause = spent(commands.show_search, lambda: commands.search.loader.complete)
    measured = f"{whole:.2f} s; longest frame {1000 * pause:.0f} ms"
    yield "The first Ctrl+K, until all can be found", "1 s, no frame over 100 ms", measured, whole <= 1 and pause <= 0.1
    typed = "sample complexity of rectangels"
    pause = max(spent(partial(user.dialog.search.setText, typed[:end]), lambda: True)[1] for end in range(1, 32))
    yield "A key typed in the search, the slowest of 31", "50 ms", f"{1000 * pause:.0f} ms", pause <= 0.05
    user.dialog.reject()
    user.settle()


def lesson_rows(user, folder):
    course = "\n".join(each.path.read_text("utf-8").split("\n---\n", 1)[1] for each in bundled.lessons())
    (path := folder / "course.md").write_text(course, "utf-8")
    lesson = opening.scene_or_lesson(path)
    for work, action in (
        (f"Read a Markdown lesson of {len(lesson.steps)} steps", partial(opening.scene_or_lesson, path)),
        ("Save it as Markdown", partial(opening.save_lesson, lesson, folder / "saved.md")),
    ):
        taken, _ = spent(action)
        yield work, "1 s", f"{taken:.2f} s", taken <= 1
    for items in (40, 5000):
        path = folder / f"list{items}.md"
        path.write_text("## A list\n\n" + "".join(f"- {number}\n" for number in range(items)), "utf-8")
        whole, pause = spent(partial(user.window.files.open, path))
        measured = f"{whole:.2f} s; longest frame {1000 * pause:.0f} ms"
        yield f"Open a slide with a list of {items:,} items", "1 s", measured, whole <= 1
        user.settle()


def command_rows(folder):
    for work, target, *arguments in (
        ("`shatterlab find sauer`", 1, "find", "sauer"),
        ("`shatterlab exercise --list`", 1, "exercise", "--list"),
        ("One worksheet of ten kinds", 2, "worksheet", *KINDS, "-o", folder / "one.pdf"),
        ("30 such sheets, with their key", 5, "worksheet", *KINDS, "--copies", 30, "-o", folder / "sheets.pdf"),
        ("A Moodle bank of 50 variants of each", 5, "worksheet", *KINDS, "--copies", 50, "-o", folder / "bank.xml"),
    ):
        taken = command("main.py", *arguments)
        yield work, f"{target} s", f"{taken:.2f} s", taken <= target


def rows():
    user = open_window()
    with tempfile.TemporaryDirectory() as folder:
        yield from search_rows(user)
        yield from lesson_rows(user, Path(folder))
        yield from command_rows(Path(folder))

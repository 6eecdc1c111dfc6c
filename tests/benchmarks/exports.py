"""Whole commands, each in a new process. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from PySide6.QtWidgets import QApplication

from shatterlab.engine import labs
from tests.decks import deck


def command(*arguments):
    """Seconds on the clock, and the peak of resident megabytes."""
    began = time.perf_counter()
    child = subprocess.Popen([sys.executable, "main.py", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 10**6


def rows():
    with tempfile.TemporaryDirectory() as folder:
        picture, film = Path(folder, "a.pdf"), Path(folder, "a.gif")
        for verb, more in (("run", ()), ("render", ("-o", picture))):
            times = {title: command(verb, lab, *more)[0] for lab, title in labs.TITLES.items()}
            slowest = max(times, key=times.get)
            measured = f"median {median(times.values()):.1f} s; slowest {times[slowest]:.1f} s ({slowest})"
            yield f"`shatterlab {verb}` on each opening scene", "3 s", measured, times[slowest] <= 3
        for size in ("1600x900", "2560x1440"):
            seconds, peak = command("render", "boosting", "--steps", "0-12", "--size", size, "-o", film)
            megabytes = film.stat().st_size / 10**6
            measured = f"{megabytes:.1f} MB, in {seconds:.0f} s and {peak:.0f} MB of memory"
            yield f"A GIF of three boosting rounds, {size.replace('x', '×')}", "500 MB of memory", measured, peak <= 500
        yield deck_row(Path(folder))


def deck_row(folder):
    if QApplication.instance() is None:
        QApplication([])  # for the deck's fonts
    times = []
    for pages in (100, 400):
        (folder / "deck.pdf").write_bytes(deck(pages))
        times.append(command("render", folder / "deck.pdf", "--slides", "-o", folder / "slides.pdf")[0])
    measured = f"{times[1] / times[0]:.1f}× ({times[0]:.1f} s and {times[1]:.1f} s)"
    return "Exporting a PDF deck, from 100 pages to 400", "time grows at most 4×", measured, times[1] <= 4 * times[0]

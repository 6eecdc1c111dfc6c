"""Frames while samples kill hypotheses."""

import time
from functools import partial
from statistics import median

import numpy as np

from tests.benchmarks.window import open_window, timed_frame

CLASSES = {
    "100 rivals": {},
    "100,000 rivals": {"size": 100_000},
    "101 rectangles, each a picture": {"family": "rectangles", "grid": 4},
    "90,001 rectangles": {"family": "rectangles", "grid": 24},
}


def _frame(user, t):
    """In milliseconds of processor time."""
    began = time.process_time()
    timed_frame(partial(user.bench.playhead.seek, t))
    return 1000 * (time.process_time() - began)


def rows():
    user = open_window()
    for name, fields in CLASSES.items():
        user.load(lab="occam", trials=20, **fields)
        frame = median(_frame(user, t) for t in np.linspace(0.05, 3, 40))
        yield f"Occam's razor among {name}, at 1920×1080", "median frame of 33 ms", f"{frame:.1f} ms", frame <= 33

"""Animated GIFs, written a frame at a time: only what has changed, and never all the frames in memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter, QTransform

from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Refusal
from shatterlab.gui.plotting import Plot

from .job import Export, once
from .snapshot import Framing, Snapshot

MOST_FRAMES = 240
MOST_PIXELS = 2560 * 1440
LONGEST = 40_000  # milliseconds, with the final pause; a longer animation is sped up
FINAL_PAUSE = 2000
FRAME_RATE = 20
_TRANSPARENT = 255  # the colour that lets the earlier frame show through
_SAMPLE = 12_000
_UNSEEN = 6  # a change of so few levels in every channel is left for a later frame


def gif(result: Result[Any], framing: Framing, steps: range) -> Export:
    if framing.size[0] * framing.size[1] > MOST_PIXELS:
        raise Refusal("size: a GIF may have as many pixels as 2560×1440, and no more")
    positions, delay = _timeline(result, steps)
    encoder, pieces = _FrameEncoder(), []
    with Snapshot(result, framing) as snapshot:
        for number, image in enumerate(_frames(snapshot, positions), 1):
            last = number == len(positions)
            pieces.append((yield once(partial(encoder.frame, image, FINAL_PAUSE if last else delay, last))))
            yield number / len(positions)
    return b"".join([*pieces, b";"])


def _timeline(result: Result[Any], steps: range) -> tuple[list[float], int]:
    """The player's position in each frame, and the milliseconds between frames."""
    times = np.cumsum([0, *(1 / result.pace(step) for step in steps[1:])])
    seconds = min(float(times[-1]), (LONGEST - FINAL_PAUSE) / 1000)
    count = max(min(2, len(steps)), min(MOST_FRAMES, round(seconds * FRAME_RATE)))
    positions = np.interp(np.linspace(0, times[-1], count), times, steps)
    if count < 2 * len(steps):
        positions = positions.round()  # too few frames to show motion within a step
    return positions.tolist(), max(20, 10 * int(100 * seconds / count))


def _frames(snapshot: Snapshot, positions: Iterable[float]) -> Iterator[QImage]:
    """Most charts stand still during a step. As in the window, these are not painted again."""
    page, (width, height) = snapshot.page, snapshot.size
    to_pixels = QTransform.fromScale(width / page.width(), height / page.height())
    last_image, last_areas = QImage(), dict[Plot, QRect]()
    for position in positions:
        snapshot.seek(position)
        plots = filter(Plot.isVisible, page.findChildren(Plot))
        areas = {plot: plot.rect().translated(plot.mapTo(page, QPoint())) for plot in plots}
        still = [plot for plot, area in areas.items() if not plot.unpainted and area == last_areas.get(plot)]
        image = snapshot.image(without=still)
        with QPainter(image) as painter:
            for plot in still:
                pixels = to_pixels.mapRect(areas[plot].toRectF()).toAlignedRect()
                painter.drawImage(pixels, last_image, pixels)
        last_image, last_areas = image, areas
        yield image


class _FrameEncoder:
    """A pixel is one number, 0xffRRGGBB, so that a single comparison finds the few that need any more work."""

    def __init__(self) -> None:
        self._shown: NDArray[np.uint32] | None = None

    def frame(self, image: QImage, duration: int, last: bool) -> bytes:
        pixels, is_first = np.frombuffer(image.constBits(), np.uint32), self._shown is None
        places = self._take_changes(pixels, 0 if last else _UNSEEN)
        colours = _with_palette(pixels[places])
        indices = np.full(len(pixels), _TRANSPARENT, np.uint8)
        indices[places] = np.asarray(colours)[0]
        rows, columns = np.divmod(places, image.width())
        left, top = int(columns.min()), int(rows[0])
        part = Image.fromarray(indices.reshape(image.height(), -1)[top : rows[-1] + 1, left : columns.max() + 1])
        palette = colours.getpalette() or []
        part.putpalette(palette + [0] * (768 - len(palette)))
        header = GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0] if is_first else []
        blocks = GifImagePlugin.getdata(
            part, (left, top), duration=duration, transparency=_TRANSPARENT, disposal=1, include_color_table=True
        )
        return b"".join([*header, *blocks])

    def _take_changes(self, pixels: NDArray[np.uint32], unseen: int) -> NDArray[np.intp]:
        """Returns their places, in order. A frame needs at least one."""
        if self._shown is None:
            self._shown = pixels.copy()
            return np.arange(len(pixels))
        places = np.flatnonzero(pixels != self._shown)
        new, old = pixels[places].view(np.uint8), self._shown[places].view(np.uint8)
        beyond = np.maximum(new, old) - np.minimum(new, old) > unseen
        places = places[beyond.view(np.uint32) != 0]  # in any of a pixel's four bytes
        self._shown[places] = pixels[places]
        return places if len(places) else np.zeros(1, np.intp)


def _with_palette(pixels: NDArray[np.uint32]) -> Image.Image:
    """As one row. The colours come from a sample. The quicker octree would merge white with pale grey."""

    def as_row(values: NDArray[np.uint32]) -> Image.Image:
        return Image.frombytes("RGB", (len(values), 1), values.astype("<u4").tobytes(), "raw", "BGRX")

    colours = as_row(pixels[:: 1 + len(pixels) // _SAMPLE]).quantize(_TRANSPARENT, Image.Quantize.MEDIANCUT)
    return as_row(pixels).quantize(palette=colours, dither=Image.Dither.NONE)

"""A lesson as it is presented, with a page for each press of the clicker."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPen

from shatterlab.engine.lessons import beats, pdf
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.gui.lessons.computed_slide import ComputedSlide, RunOf, SlideRequest, compute_slide, recent_runs
from shatterlab.gui.lessons.offscreen_slide import OffscreenSlide
from shatterlab.gui.lessons.slide import LEAST_ROOM, Place
from shatterlab.gui.widgets.theme import look

from .job import Export, InWorker
from .overlays import finished, page_overlay, shares
from .pictures import open_buffer, pdf_pages
from .snapshot import Framing

MOST_SLIDES = 2000
_PEN_WIDTH = 3.5  # design pixels

Stroke = Sequence[tuple[float, float]]  # its points, as shares of the slide's `drawing_area`


def slides(
    lesson: Lesson, framing: Framing, strokes: Mapping[int, Sequence[Stroke]] | None = None, run_of: RunOf | None = None
) -> Export:
    """`strokes` are the pen's, by the index of their step. As in the window, they lie over each of its presses."""
    if not lesson.steps:
        raise Refusal("The lesson has no steps yet.")
    buffer, pages, run_of = open_buffer(), 0, run_of or recent_runs()
    overlays: list[pdf.PageOverlay] = []
    with pdf_pages(buffer, framing.size, lesson.lesson) as (writer, painter):
        for index, step in enumerate(lesson.steps):
            for press in range(beats.last_press(step) + 1):
                request = SlideRequest(Place(lesson, index), press)
                computed: ComputedSlide = yield InWorker(partial(compute_slide, request, run_of))
                if pages + computed.last_press - press >= MOST_SLIDES:
                    raise Refusal(f"the lesson has more presses than the limit of {MOST_SLIDES:,} pages")
                if pages:
                    writer.newPage()
                pages += 1
                with OffscreenSlide(computed, framing.size, framing.theme) as slide:
                    slide.paint(painter)
                    whole, page_area = QSizeF(slide.page.size()), slide.slide.page_area
                if page_area:
                    overlays.append(page_overlay(computed, pages, page_area, whole))
                if drawn := (strokes or {}).get(index):
                    area = QRectF(*shares(page_area, whole)) if page_area else QRectF(0, 0, 1, 1)
                    overlays.append(pdf.PageOverlay(_as_pdf(drawn, area, framing), 1, pages, (0, 0, 1, 1)))
                yield (index + (press + 1) / (computed.last_press + 1)) / len(lesson.steps)
                if press == computed.last_press:
                    break
    return (yield from finished(buffer, overlays))


def _as_pdf(strokes: Sequence[Stroke], area: QRectF, framing: Framing) -> bytes:
    """On a clear page of their own, so that they can lie over a PDF's page too. `area` is in shares of the slide."""
    (width, height), buffer = framing.size, open_buffer()
    thickness = _PEN_WIDTH * min(width / LEAST_ROOM[0], height / LEAST_ROOM[1])
    with pdf_pages(buffer, framing.size, "") as (_, painter), look.borrowed(framing.theme):
        painter.setPen(QPen(look.color("pen"), thickness, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        for stroke in strokes:
            points = (area.topLeft() + QPointF(x * area.width(), y * area.height()) for x, y in stroke)
            painter.drawPolyline([QPointF(point.x() * width, point.y() * height) for point in points])
    return bytes(buffer.data().data())

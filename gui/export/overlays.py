"""Laying a lesson's PDF pages on an exported PDF, as the vectors and text that they are."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QBuffer, QRectF, QSizeF

from shatterlab.engine.lessons import pdf
from shatterlab.gui.lessons.computed_slide import ComputedSlide

from .job import Export, InWorker


def shares(area: QRectF, whole: QSizeF) -> tuple[float, float, float, float]:
    width, height = whole.width(), whole.height()
    return area.left() / width, area.top() / height, area.width() / width, area.height() / height


def page_overlay(computed: ComputedSlide, onto: int, area: QRectF, whole: QSizeF) -> pdf.PageOverlay:
    """The slide's page, for an area within the `whole` of the exported page `onto`."""
    pages = computed.place.step.pages
    assert pages and computed.beat.page
    return pdf.PageOverlay(
        computed.place.lesson.files[pages.file].content, computed.beat.page, onto, shares(area, whole)
    )


def finished(buffer: QBuffer, overlays: Sequence[pdf.PageOverlay]) -> Export:
    content = bytes(buffer.data().data())
    if overlays:
        content = yield InWorker(partial(pdf.with_overlays, content, overlays))
    return content

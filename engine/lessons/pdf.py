"""The pages of a PDF. This is the one place that calls PDFium, which only one thread may use at a time.

Pages are numbered from 1. Each call opens the document afresh, so that memory does not grow with the pages drawn.
"""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine.scene import Refusal

MAX_PAGES = 1000
_PAGES_AT_A_TIME = 50  # PDFium reads a whole document for each page that it changes

_lock = threading.RLock()


class PageOverlay(NamedTuple):
    """A page of one PDF, to be laid on a page of another."""

    content: bytes
    number: int
    onto: int
    area: tuple[float, float, float, float]  # left, top, width and height, as shares of the page that it lies on


def page_count(content: bytes) -> int:
    with _opened(content) as document:
        return len(document)


def frames(content: bytes) -> list[tuple[int, ...]]:
    """The pages, with a Beamer frame's overlays together: they follow one another, and share a label."""
    with _opened(content) as document:
        labels = [document.get_page_label(index) for index in range(len(document))]
    if len(set(labels)) == 1 and len(labels) > 30:  # one label for a whole deck tells nothing
        labels = [""] * len(labels)
    return [tuple(run) for _, run in groupby(range(1, len(labels) + 1), lambda number: labels[number - 1] or number)]


def texts(content: bytes, longest: int) -> list[str]:
    """The first characters of each page. One that is damaged has none."""
    with _opened(content) as document:
        import pypdfium2

        found = [""] * len(document)
        for index in range(len(document)):
            with (
                suppress(pypdfium2.PdfiumError),
                closing(document[index]) as page,
                closing(page.get_textpage()) as text,
            ):
                found[index] = text.get_text_range()[:longest]
    return found


def page_size(content: bytes, number: int) -> tuple[float, float]:
    """Width and height, in points."""
    with _opened(content) as document:
        width, height = document.get_page_size(number - 1)
        return width, height


def draw(content: bytes, number: int, width: int, height: int) -> NDArray[np.uint8]:
    """A page on white, as large as fits in so many pixels: rows of red, green and blue."""
    with _opened(content) as document, closing(document[number - 1]) as page:
        scale = min(width / page.get_width(), height / page.get_height())
        with closing(page.render(scale=scale * (1 - 1e-9), rev_byteorder=True, may_draw_forms=False)) as bitmap:
            return np.array(bitmap.to_numpy()[:, :, :3], np.uint8, order="C")


def with_overlays(content: bytes, overlays: Sequence[PageOverlay]) -> Iterator[bytes | None]:
    """The PDF with other pages laid on its own, in turn. They stay vectors and text. This yields None until done."""
    with _lock:
        import pypdfium2

        document = pypdfium2.PdfDocument(content)
        own_pages = len(document)
    try:
        for first in range(0, own_pages, _PAGES_AT_A_TIME):
            indices = range(first, min(first + _PAGES_AT_A_TIME, own_pages))
            here = [overlay._replace(onto=overlay.onto - first) for overlay in overlays if overlay.onto - 1 in indices]
            with _lock, closing(pypdfium2.PdfDocument.new()) as part:
                part.import_pages(document, list(indices))
                _lay_on(part, here)
                document.import_pages(part, list(range(len(indices))))
            yield None
        with _lock:
            for _ in range(own_pages):
                document.del_page(0)
            document.save(whole := io.BytesIO())
    finally:
        with _lock:
            document.close()
    yield whole.getvalue()


def _lay_on(document: Any, overlays: Sequence[PageOverlay]) -> None:
    """This leaves an empty page at the end of the document for each overlay."""
    import pypdfium2

    imported: dict[int, tuple[int, tuple[float, float]]] = {}  # by overlay: its page's index here, and its size
    for source_content in {overlay.content for overlay in overlays}:
        places = [place for place, overlay in enumerate(overlays) if overlay.content == source_content]
        indices = [overlays[place].number - 1 for place in places]
        with _opened(source_content) as source:
            for offset, (place, index) in enumerate(zip(places, indices, strict=True)):
                imported[place] = len(document) + offset, source.get_page_size(index)
            _append_as_forms(document, source, indices)
    for place, overlay in enumerate(overlays):
        index, (own_width, own_height) = imported[place]
        with closing(document[index]) as carrier, closing(document[overlay.onto - 1]) as page:
            (left, top, width, height), (across, down) = overlay.area, page.get_size()
            scaled = pypdfium2.PdfMatrix().scale(width * across / own_width, height * down / own_height)
            form = next(carrier.get_objects())
            carrier.remove_obj(form)
            form.set_matrix(scaled.translate(left * across, (1 - top - height) * down))
            page.insert_obj(form)
            page.gen_content()


def _append_as_forms(document: Any, source: Any, indices: list[int]) -> None:
    """Each page becomes one that holds a single, movable form.

    They are copied all together. One at a time, each would bring its own copy of the fonts and pictures they share.
    """
    import pypdfium2

    with closing(pypdfium2.PdfDocument.new()) as chosen:
        chosen.import_pages(source, indices)
        # For one page on a sheet PDFium makes no form, so every second place is filled with a blank page.
        for index in range(len(indices)):
            chosen.new_page(1, 1, 2 * index + 1).close()
        with closing(pypdfium2.PdfDocument(pypdfium2.raw.FPDF_ImportNPagesToOne(chosen, 200, 100, 2, 1))) as forms:
            document.import_pages(forms)


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    with _lock:
        import pypdfium2

        try:
            with closing(pypdfium2.PdfDocument(content)) as document:
                if len(document) > MAX_PAGES:
                    raise Refusal(f"has {len(document):,} pages, and the limit is {MAX_PAGES:,}")
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise Refusal("is encrypted; save a copy that needs no password") from None
            raise Refusal("is a damaged PDF, or one that is still being written") from None

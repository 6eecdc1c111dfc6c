"""A lesson as a PDF: each step's text over its picture."""

from functools import partial

from PySide6.QtCore import QRectF, Qt

from shatterlab.engine import labs
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import prose
from shatterlab.gui.bench.prose import Flow, Passage, typeset_passages
from shatterlab.gui.lessons.passages import passages
from shatterlab.gui.widgets.theme import font, look

from .job import Export, InWorker, once
from .pictures import open_buffer, pdf_pages
from .snapshot import Framing, Snapshot

A4 = 794, 1123  # at 96 pixels to the inch
MARGIN = 40
PICTURE = 714, 346
TEXT_SCALE = 0.78
WRITING_ROOM = 18


def handout(lesson: Lesson, answers: bool) -> Export:
    """Without `answers`, a step that asks for a prediction has its picture as the room first sees it."""
    if not lesson.steps:
        raise Refusal("The lesson has no steps yet.")
    buffer, width = open_buffer(), PICTURE[0] / TEXT_SCALE
    with pdf_pages(buffer, A4, lesson.lesson) as (writer, painter):
        top, page = float(MARGIN), 1

        def write(flow: Flow, scale: float) -> float:
            with look.borrowed("light"):
                painter.save()
                painter.translate(MARGIN, top)
                painter.scale(scale, scale)
                flow.paint(painter, 0, 0)
                painter.restore()
            return flow.height * scale

        def number_page() -> None:
            with look.borrowed("light"):
                painter.setFont(font("small", 11))
                painter.setPen(look.color("muted"))
            painter.drawText(QRectF(0, A4[1] - 30, A4[0], 20), Qt.AlignmentFlag.AlignCenter, str(page))

        title = Passage((prose.Piece("strong", lesson.lesson),))
        top += write(Flow([title], PICTURE[0] / 1.2), 1.2) - 6
        for number, step in enumerate(lesson.steps, 1):
            result = yield InWorker(partial(labs.run, step.scene))
            concealed = bool(step.prediction) and not answers
            numbered = step.model_copy(update={"title": f"{number}. {step.title}"})
            words = passages(numbered, prose.values(step.scene, result), answers)
            flow = Flow((yield once(partial(typeset_passages, words))), width)
            room = WRITING_ROOM * concealed
            # A very long note is set smaller, so that it shares a page with its picture.
            scale = min(TEXT_SCALE, (A4[1] - 3 * MARGIN - PICTURE[1] - room) / max(1.0, flow.height))
            if top + flow.height * scale + room + PICTURE[1] > A4[1] - MARGIN + 10:
                number_page()
                writer.newPage()
                top, page = MARGIN, page + 1
            top += write(flow, scale) + room
            with Snapshot(result, Framing(PICTURE, concealed=concealed, compact=True)) as snapshot:
                if step.enlarge and step.enlarge in snapshot.view.panel.available():
                    snapshot.enlarge(step.enlarge)
                moves = (step.play or step.until is not None) and not concealed
                snapshot.seek((result.steps if step.until is None else step.until) if moves else step.start)
                painter.save()
                painter.translate(MARGIN, top)
                snapshot.paint(painter)
                painter.restore()
            top += PICTURE[1] + 12
            yield number / len(lesson.steps)
        number_page()
    return bytes(buffer.data().data())

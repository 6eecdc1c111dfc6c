"""A lesson as a PDF: each step's text over its picture."""

from collections.abc import Generator
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt

from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import prose
from shatterlab.gui.bench.prose import Flow, Passage
from shatterlab.gui.lessons.still import Prepared, Still, prepare
from shatterlab.gui.widgets.theme import font, look

from .job import Export, InWorker
from .pictures import open_buffer, pdf_pages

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
        top += write(Flow([title], PICTURE[0] / 1.2), 1.2) + 6
        for number, step in enumerate(lesson.steps, 1):
            concealed = bool(step.prediction) and not answers
            first = yield InWorker(partial(prepare, step, 0))
            prepared = first if concealed else (yield InWorker(partial(prepare, step, beats.END, first.results)))
            flow = Flow((yield from _passages(number, first, concealed)), width)
            picture = PICTURE[1] * bool(prepared.results)
            room = WRITING_ROOM * concealed
            # A very long note is set smaller, so that it shares a page with its picture.
            scale = min(TEXT_SCALE, (A4[1] - 3 * MARGIN - picture - room) / max(1.0, flow.height))
            if top + flow.height * scale + room + picture > A4[1] - MARGIN + 10:
                number_page()
                writer.newPage()
                top, page = MARGIN, page + 1
            top += write(flow, scale) + room + 6
            with Still(prepared, PICTURE, "light") as still:
                painter.save()
                painter.translate(MARGIN, top)
                if picture:
                    still.paint(painter)
                painter.restore()
            top += picture + 18
            yield number / len(lesson.steps)
        number_page()
    return bytes(buffer.data().data())


def _passages(number: int, prepared: Prepared, concealed: bool) -> Generator[InWorker, Any, list[Passage]]:
    """The lines come after a prediction, so they would give its answer away too."""
    step, words = prepared.step, prepared.words
    found = [words.title._replace(pieces=(prose.Piece("plain", f"{number}. "), *words.title.pieces)), words.text]
    found.append(words.question)
    for press in () if concealed else range(prepared.last_press - len(step.lines), prepared.last_press + 1):
        # Each is worded as it stood at its own press.
        then = yield InWorker(partial(prepare, step, press, prepared.results))
        if line := then.beat.lines:
            text, value = then.words.lines[line - 1], then.words.values[line - 1]
            mark = [prose.Piece("strong", f"{line}  ")] * (step.kind == "proof")
            found.append(Passage((*mark, *text.pieces, prose.Piece("plain", "    "), *value.pieces)))
        else:
            found.append(then.words.answer)
    return [*found, *words.captions]

"""Exercises for a class, as whatever the file's name asks for: sheets, their answers, or a question bank."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from shatterlab.engine.exercises import sheets
from shatterlab.engine.exercises.banks import canvas, moodle, questions
from shatterlab.engine.exercises.banks.markup import PICTURE_ZOOM
from shatterlab.engine.exercises.banks.questions import Group, Question
from shatterlab.engine.exercises.problem import Problem, Task
from shatterlab.engine.exercises.sheets import Assignment
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import spreadsheet
from shatterlab.engine.text.words import listed
from shatterlab.gui.widgets.theme import look

from . import worksheets
from .job import Export, InWorker, once
from .pictures import as_pillow

BANK_WRITERS = {".xml": moodle.write, ".zip": canvas.write}
_HEADROOM = 10  # for the name of a point in the top row
_BATCH = 10  # variants between two reports of progress


def export(assignment: Assignment, path: Path, note: Callable[[str], object]) -> Export:
    """`note` is told of any kind that has fewer variants than a bank should hold."""
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        return worksheets.worksheets(assignment, path)
    if suffix == ".csv":
        return _answers(assignment)
    if suffix not in BANK_WRITERS:
        raise Refusal(f"{path.name}: the name should end in .pdf, .csv, .xml (for Moodle) or .zip (for Canvas)")
    if twice := next((kind for kind in assignment.kinds if assignment.kinds.count(kind) > 1), None):
        raise Refusal(f"{twice.name} is named twice, and a question bank holds each kind once")
    return _bank(assignment, suffix, note)


def _answers(assignment: Assignment) -> Export:
    dealt = sheets.deal(assignment)
    all_tasks: list[list[Task]] = []
    while batch := (yield once(lambda: list(islice(dealt, _BATCH)))):
        all_tasks += batch
        yield len(all_tasks) / assignment.copies
    content: bytes = yield InWorker(partial(spreadsheet.to_csv, sheets.answer_table(all_tasks)))
    return content


def _bank(assignment: Assignment, suffix: str, note: Callable[[str], object]) -> Export:
    groups: list[Group] = []
    for place, kind in enumerate(assignment.kinds):
        supply = islice(questions.of_kind(kind, assignment.seed), assignment.copies)
        made: list[Question] = []
        while batch := (yield once(partial(list, islice(supply, _BATCH)))):
            images = [_figure_image(question.task.problem) for question in batch]
            made += yield once(partial(_with_pictures, batch, images))
            yield (place + len(made) / assignment.copies) / len(assignment.kinds)
        groups.append(Group(kind, assignment.question_marks[place] if assignment.marks else 1, made))
    content: bytes = yield once(partial(BANK_WRITERS[suffix], assignment.title, groups))
    counts = {group.kind.name: len(group.questions) for group in groups}
    if short := [f"{name} has {count}" for name, count in counts.items() if count < assignment.copies]:
        note(f"Some kinds have fewer than {assignment.copies} different variants: {listed(short)}.")
    return content


def _with_pictures(batch: Sequence[Question], images: Sequence[QImage | None]) -> list[Question]:
    pictures = [_small_png(image) if image else b"" for image in images]
    return [replace(question, picture=picture) for question, picture in zip(batch, pictures, strict=True)]


def _small_png(image: QImage) -> bytes:
    """With a palette it takes half the time, and half of a platform's limit on uploads."""
    from PIL import Image

    as_pillow(image).quantize(128, Image.Quantize.FASTOCTREE).save(content := io.BytesIO(), "PNG", compress_level=4)
    return content.getvalue()


def _figure_image(problem: Problem) -> QImage | None:
    """A table needs no picture, since a bank holds it as HTML."""
    if not (problem.figure and problem.figure.x):
        return None
    size = worksheets.figure_area(problem).adjusted(0, 0, 0, _HEADROOM).size()
    image = QImage((size * PICTURE_ZOOM).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with look.borrowed("light"), QPainter(image) as painter:
        painter.scale(PICTURE_ZOOM, PICTURE_ZOOM)
        painter.translate(0, _HEADROOM)
        worksheets.paint_figure(painter, problem, None)
    return image

"""The first page of what the worksheet dialog would write, as a picture."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from PySide6.QtGui import QImage

from shatterlab.engine.exercises import sheets
from shatterlab.engine.exercises.banks import canvas, questions
from shatterlab.engine.exercises.banks.questions import Question
from shatterlab.engine.exercises.sheets import Assignment
from shatterlab.engine.lessons import pdf
from shatterlab.engine.text.formula_text import join

from . import key_table, worksheets
from .paper import A4, Paper, paper, words
from .pictures import open_buffer

_MOST_QUESTIONS = 10  # more than a page holds
_CSV_ROWS = 36


def prepare(assignment: Assignment, suffix: str) -> Callable[[Paper], object]:
    """What writes the page. This is slow, and runs in a worker."""
    kinds, seed = assignment.kinds[:_MOST_QUESTIONS], assignment.seed
    if suffix == ".pdf":
        tasks = worksheets.with_typeset_questions([next(sheets.variants(kind, seed)) for kind in kinds])
        return lambda pages: worksheets.put_sheet(pages, assignment, 1, tasks)
    if suffix == ".csv":
        table = sheets.answer_table(list(islice(sheets.deal(assignment), _CSV_ROWS // len(assignment.kinds) + 1)))
        rows = [list(map(str, row)) for row in islice(table.rows, _CSV_ROWS)]
        return lambda pages: pages.write(key_table.table(table.header, rows))
    first = [next(questions.of_kind(kind, seed)) for kind in kinds]
    worksheets.with_typeset_questions([question.task for question in first])
    return partial(_put_questions, list(map(canvas.adapted, first)) if suffix == ".zip" else first)


def image(write: Callable[[Paper], object]) -> QImage:
    with paper(buffer := open_buffer(), "Preview") as pages:
        write(pages)
    pixels = pdf.draw(bytes(buffer.data().data()), 1, 2 * A4[0], 2 * A4[1])
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def _put_questions(asked: Sequence[Question], pages: Paper) -> None:
    pages.write(words("One variant of each question. The platform has a look of its own.", role="muted"), 14)
    for number, question in enumerate(asked, 1):
        box = "[  ]" if question.tick_all else "(  )"
        lines = [f"{box} {option.text}" for option in question.options]
        if lines and all(len(option.text) < 30 for option in question.options):
            lines = ["      ".join(line.replace(" ", "\N{NO-BREAK SPACE}") for line in lines)]
        lines += [f"{blank.name or 'Answer'}: ________" for blank in question.blanks]
        problem, below = question.task.problem, words(join("\n", [question.instruction, *lines]))
        worksheets.put_problem(pages, words(f"{number}. " + problem.question), problem, None, [below])

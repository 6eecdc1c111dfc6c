"""Exercises on paper: worksheets, their key, and a student's own answers."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from shatterlab.engine.exercises import catalog, sheets
from shatterlab.engine.exercises.answers import ChoiceAnswer
from shatterlab.engine.exercises.problem import Problem, Task
from shatterlab.engine.exercises.record import Record, Submission
from shatterlab.engine.exercises.sheets import Assignment
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text.formula_text import join
from shatterlab.engine.text.words import count
from shatterlab.gui.bench.prose import Flow, Passage, typeset_passages
from shatterlab.gui.plotting import Axis, Canvas
from shatterlab.gui.plotting.record import FrameRecord
from shatterlab.gui.plotting.surface import Surface, Visibility
from shatterlab.gui.practice import drawing

from . import key_table
from .job import Export, once
from .paper import WIDTH, Paper, paper, words
from .pictures import open_buffer

_FIGURE_SCALE = 0.78  # of a figure, against the screen
_WRITING_SPACE = 84  # to write in
_BLANK = "_" * 34


def key_of(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-key")


def worksheets(assignment: Assignment, path: Path) -> Export:
    """The sheets, for `path`, and their key."""
    dealt, buffers = sheets.deal(assignment), (open_buffer(), open_buffer())
    title, rounds = assignment.title or "Worksheets", assignment.copies * (2 if assignment.working else 1)
    all_tasks: list[list[Task]] = []
    with paper(buffers[0], title) as pages:
        for sheet in range(1, assignment.copies + 1):
            all_tasks.append((yield once(lambda: with_typeset_questions(next(dealt)))))
            put_sheet(pages, assignment, sheet, all_tasks[-1])
            yield sheet / rounds
    with paper(buffers[1], f"{title}: key") as pages:
        for _ in key_table.put(pages, assignment, all_tasks):
            yield assignment.copies / rounds
        for sheet, tasks in enumerate(all_tasks if assignment.working else (), 1):
            yield once(partial(_typeset_working, tasks))
            pages.begin(f"Key to sheet {sheet}, page ")
            pages.write(words(f"Sheet {sheet}", 17, "accent", strong=True))
            for number, task in enumerate(tasks, 1):
                put_solution(pages, f"{number}. ", task)
            yield (assignment.copies + sheet) / rounds
    return {path: bytes(buffers[0].data().data()), key_of(path): bytes(buffers[1].data().data())}


def with_typeset_questions(tasks: list[Task]) -> list[Task]:
    """For a worker, so that the window does not wait for the formulas."""
    typeset_passages(Passage.of(task.problem.question) for task in tasks)
    return tasks


def _typeset_working(tasks: Sequence[Task]) -> None:
    typeset_passages(Passage.of(line) for task in tasks for line in task.problem.working)


def put_sheet(pages: Paper, assignment: Assignment, sheet: int, tasks: Sequence[Task]) -> None:
    pages.begin(f"Sheet {sheet}, page ")
    marks = assignment.question_marks
    facts = [f"Sheet {sheet}", assignment.date, key_table.written_marks(sum(marks)) if marks else ""]
    heading, *facts = filter(None, [assignment.title, *facts])
    pages.write(words(heading, 20, strong=True))
    pages.write(words(" · ".join(facts), role="muted"), 14)
    pages.write(words(f"Name: {_BLANK}{_BLANK}"), 14)
    for line in assignment.instructions.strip().splitlines():
        pages.write(words(line), 4)
    pages.put(10)
    for number, task in enumerate(tasks, 1):
        worth = f"[{key_table.written_marks(marks[number - 1])}] " if marks else ""
        put_question(pages, f"{number}. {worth}", task)


def answers(record: Record) -> Export:
    if not record.works:
        raise Refusal("There are no answers yet.")
    with paper(buffer := open_buffer(), "Answers") as pages:
        pages.write(words(record.name or "Answers", 20, strong=True))
        score = f"{sum(work.right for work in record.works):,} right, of {count(len(record.works), 'problem')}"
        pages.write(words(f"Shatterlab practice: {score}", role="muted"), 16)
        for number, work in enumerate(record.works, 1):
            problem = yield once(partial(_original_problem, work))
            how = f"{'Right' if work.right else 'Wrong'}, after {count(work.tries, 'try', 'tries')}"
            if work.helped:
                how += ", with the working or the lab seen first"
            after = [
                words(f"Answer: {work.answer}", strong=True),
                words(f"{how}. ({work.kind}, seed {work.seed})", 11, "hypothesis" if work.right else "error"),
            ]
            if problem:
                put_problem(pages, words(f"{number}. " + _question_text(problem)), problem, work.answer, after)
            else:
                for flow in (words(f"{number}. {work.question}"), *after):
                    pages.write(flow)
            yield number / len(record.works)
    return bytes(buffer.data().data())


def put_question(pages: Paper, number: str, task: Task) -> None:
    problem = task.problem
    beside = isinstance(problem.answer, ChoiceAnswer) or (problem.figure and problem.figure.y)  # a plane leaves room
    question, blank = words(number + _question_text(problem)), words(f"Answer: {_BLANK}")
    put_problem(pages, question, problem, None, [blank], 8 if beside else _WRITING_SPACE)


def put_solution(pages: Paper, number: str, task: Task) -> None:
    kind, seed, problem = task
    check = words(f"To check another answer: shatterlab exercise {kind.name} --seed {seed} --answer …", 10, "muted")
    after = [words(f"Answer: {problem.answer.printed_key}", strong=True), *map(words, problem.working), check]
    put_problem(pages, words(number + _question_text(problem), role="muted"), problem, problem.answer.key, after)


def _original_problem(work: Submission) -> Problem | None:
    """Another release may make another problem of the same seed."""
    kind = catalog.kinds().get(work.kind)
    return problem if kind and (problem := kind.make(work.seed)).in_words() == work.question else None


def _question_text(problem: Problem) -> str:
    return join("\n", [problem.asked, *(problem.answer.lettered if isinstance(problem.answer, ChoiceAnswer) else ())])


def put_problem(
    pages: Paper, question: Flow, problem: Problem, answer: str | None, after: list[Flow], room: float = 0
) -> None:
    height = _FIGURE_SCALE * drawing.height(problem.figure, problem.answer) if problem.figure else 0
    pages.keep(question.height + height + room + sum(flow.height + 3 for flow in after) + 18)
    pages.write(question)
    if height:
        pages.put(height, partial(_paint, problem, answer))
    pages.put(room, gap=0)
    for flow in after:
        pages.write(flow, 3)
    pages.put(16)


def _paint(problem: Problem, answer: str | None, painter: QPainter) -> None:
    painter.scale(_FIGURE_SCALE, _FIGURE_SCALE)
    paint_figure(painter, problem, answer)


def figure_area(problem: Problem) -> QRectF:
    """In design pixels."""
    assert problem.figure
    width = (0.45 if problem.figure.y else 1) * WIDTH / _FIGURE_SCALE
    return QRectF(0, 0, width, drawing.height(problem.figure, problem.answer))


def paint_figure(painter: QPainter, problem: Problem, answer: str | None) -> None:
    assert problem.figure
    area = figure_area(problem)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    surface = Surface(painter, drawn := FrameRecord(area), Visibility())
    drawing.paint(Canvas(surface, area, Axis(0, 1), Axis(0, 1)), problem.figure, problem.answer, answer)
    drawn.place_labels()

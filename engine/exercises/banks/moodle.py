"""A question bank in Moodle XML."""

import base64
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

from .markup import add, document, html, number, picture_name, question_html, working_html
from .questions import Blank, Group, Question


def question_type(question: Question) -> str:
    if question.options:
        return "multichoice"
    return "numerical" if len(question.blanks) == 1 else "cloze"


def write(title: str, groups: Sequence[Group]) -> bytes:
    quiz = Element("quiz")
    for group in groups:
        names = filter(None, ("Shatterlab", title, f"{group.kind.topic}: {group.kind.title}"))
        path = "/".join(map(_category_name, names))
        add(add(quiz, "question", type="category"), "category/text", f"$module$/{path}")
        for question in group.questions:
            _add_question(quiz, question, group.marks)
    return document(quiz)


def _category_name(name: str) -> str:
    """Moodle reads a single slash as a step down, and removes what looks like a tag."""
    escaped = escape(name, quote=False).replace("/", "//")
    if escaped.startswith("/") or escaped.endswith("/"):  # it would run into the slash beside it
        return f" {escaped} "
    return escaped


def _add_question(quiz: Element, question: Question, marks: float) -> None:
    element = add(quiz, "question", type=question_type(question))
    add(element, "name/text", question.name)
    text = question_html(question, "@@PLUGINFILE@@")
    if len(question.blanks) > 1:
        text += "".join(f"<p>{html(blank.name)}: {_gap(blank)}</p>" for blank in question.blanks)
    field = _add_html(element, "questiontext", text)
    if question.picture:
        content = base64.b64encode(question.picture).decode()
        add(field, "file", content, name=picture_name(question), path="/", encoding="base64")
    _add_html(element, "generalfeedback", working_html(question))
    add(element, "defaultgrade", number(marks))
    add(element, "penalty", "0.3333333")
    add(element, "idnumber", question.identifier)
    if question.options:
        _add_options(element, question)
    elif len(question.blanks) == 1:
        _add_numbers(element, question.blanks[0])
    _add_html(element, "hint", html(question.task.problem.hint))


def _add_numbers(element: Element, blank: Blank) -> None:
    """The first answer that matches counts."""
    add(_add_answer(element, number(blank.right), 100, ""), "tolerance", number(blank.within))
    for wrong in blank.wrong_values:
        add(_add_answer(element, number(wrong.value), 0, wrong.feedback), "tolerance", number(wrong.within))
    add(_add_answer(element, "*", 0, ""), "tolerance", "0")


def _add_options(element: Element, question: Question) -> None:
    add(element, "single", "false" if question.tick_all else "true")
    add(element, "shuffleanswers", "false")
    add(element, "answernumbering", "none")
    for_right, for_wrong = 100.0, 0.0
    if question.tick_all:  # a wrong tick costs everything, or ticking every box would pay
        for_right, for_wrong = 100 / sum(option.right for option in question.options), -100
    for option in question.options:
        answer = _add_answer(element, html(option.text), for_right if option.right else for_wrong, option.feedback)
        answer.set("format", "html")


def _add_answer(element: Element, text: str, percent: float, feedback: str) -> Element:
    answer = add(element, "answer", fraction=number(round(percent, 5)))
    add(answer, "text", text)
    _add_html(answer, "feedback", html(feedback))
    return answer


def _add_html(parent: Element, tag: str, text: str) -> Element:
    field = add(parent, tag, format="html")
    add(field, "text", text)
    return field


def _gap(blank: Blank) -> str:
    """A gap's feedback is plain text, since TeX's braces would end the gap."""
    answers = [f"={number(blank.right)}:{number(blank.within)}"]
    for wrong in blank.wrong_values:
        feedback = escape(wrong.feedback, quote=False).replace("}", r"\}").replace("#", r"\#").replace("~", "&tilde;")
        answers.append(f"%0%{number(wrong.value)}:{number(wrong.within)}#{feedback}")
    return f"{{1:NUMERICAL:{'~'.join(answers)}}}"

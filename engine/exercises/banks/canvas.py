"""A Canvas quiz: a zip of QTI 1.2."""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from shatterlab.engine.text import words

from .markup import add, document, html, number, picture_name, question_html, working_html
from .questions import Group, Question, how_to_type

_RESPONSE = "response1"
_QUIZ_FILE = "quiz.xml"


def adapted(question: Question) -> Question:
    """Canvas has one box for a number, and one right option in a single choice."""
    if len(question.blanks) > 1:
        last = question.blanks[-1]
        names = words.listed([blank.name for blank in question.blanks])
        tolerance = f", to within {words.decimal(last.within)}" if last.within else ""
        instruction = f"Of {names}, give only the last, {last.name}{tolerance}. {how_to_type(last.within)}"
        return replace(question, instruction=instruction, blanks=[last])
    if not question.tick_all and sum(option.right for option in question.options) > 1:
        instruction = f"{question.instruction} More than one is right: tick them all."
        return replace(question, instruction=instruction, tick_all=True)
    return question


def question_type(question: Question) -> str:
    if question.blanks:
        return "numerical"
    return "multiple_answers" if adapted(question).tick_all else "multiple_choice"


def write(title: str, groups: Sequence[Group]) -> bytes:
    questions = [question for group in groups for question in group.questions]
    # Canvas takes a quiz with an identifier that it knows for a new version of that one.
    contents = repr((title, [question.identifier for question in questions]))
    identifier = f"shatterlab-{hashlib.sha256(contents.encode()).hexdigest()[:16]}"
    pictures = {f"images/{picture_name(question)}": question.picture for question in questions if question.picture}
    files = {
        "imsmanifest.xml": _manifest(identifier, list(pictures)),
        _QUIZ_FILE: _quiz(identifier, title or "Shatterlab", groups),
        **pictures,
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # with no date, so that the same seed gives the same file
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_STORED if name in pictures else zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _manifest(identifier: str, pictures: Sequence[str]) -> bytes:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{identifier}-manifest", xmlns=namespace)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    add(add(resources, "resource", identifier=identifier, type="imsqti_xmlv1p2"), "file", href=_QUIZ_FILE)
    for place, name in enumerate(pictures):
        resource = add(resources, "resource", identifier=f"{identifier}-picture-{place}", type="webcontent", href=name)
        add(resource, "file", href=name)
    return document(manifest)


def _quiz(identifier: str, title: str, groups: Sequence[Group]) -> bytes:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    quiz = add(add(root, "assessment", ident=identifier, title=title), "section", ident="root_section")
    for kind, marks, questions in groups:
        section = add(quiz, "section", ident=f"{identifier}-{kind.name}", title=f"{kind.topic}: {kind.title}")
        selection = add(section, "selection_ordering/selection")
        add(selection, "selection_number", "1")
        add(selection, "selection_extension/points_per_item", number(marks))
        for question in questions:
            item = add(section, "item", ident=f"{identifier}-{question.identifier}", title=question.name)
            _fill_item(item, adapted(question), marks)
    return document(root)


def _fill_item(item: Element, question: Question, marks: float) -> None:
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", f"{question_type(question)}_question"), ("points_possible", number(marks))):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    presentation = add(item, "presentation")
    _add_html(presentation, question_html(question, "%24IMS-CC-FILEBASE%24/images"))
    processing = add(item, "resprocessing")
    add(processing, "outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    always = add(processing, "respcondition", None, **{"continue": "Yes"})
    add(always, "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    if_right = add(processing, "respcondition", None, **{"continue": "No"})
    add_response = _add_options if question.options else _add_number
    add_response(presentation, add(if_right, "conditionvar"), question)
    add(if_right, "setvar", "100", action="Set", varname="SCORE")
    _add_html(add(add(item, "itemfeedback", ident="general_fb"), "flow_mat"), working_html(question))


def _add_number(presentation: Element, condition: Element, question: Question) -> None:
    """No wrong value is written, since Canvas gives full marks for every range."""
    blank = question.blanks[0]
    response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    add(condition, "vargte", number(blank.right - blank.within), respident=_RESPONSE)
    add(condition, "varlte", number(blank.right + blank.within), respident=_RESPONSE)


def _add_options(presentation: Element, condition: Element, question: Question) -> None:
    cardinality = "Multiple" if question.tick_all else "Single"
    choices = add(add(presentation, "response_lid", ident=_RESPONSE, rcardinality=cardinality), "render_choice")
    if question.tick_all:
        condition = add(condition, "and")
    for place, option in enumerate(question.options, 1):
        identifier = f"option{place}"
        _add_html(add(choices, "response_label", ident=identifier), f"<p>{html(option.text)}</p>")
        if option.right:
            add(condition, "varequal", identifier, respident=_RESPONSE)
        elif question.tick_all:
            add(condition, "not/varequal", identifier, respident=_RESPONSE)


def _add_html(parent: Element, text: str) -> None:
    add(parent, "material/mattext", text, texttype="text/html")

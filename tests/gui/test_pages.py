"""A PDF's pages as slides: in the window, the overview and exports."""

import subprocess

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from shatterlab.engine import lab
from shatterlab.engine.lessons import pdf
from shatterlab.engine.lessons.attachments import Attachment
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.gui.export import handout, job, slides
from shatterlab.gui.export.snapshot import Framing
from shatterlab.gui.widgets.theme import look
from tests.decks import colour_of, deck
from tests.gui.driver import LEFT, PLAIN
from tests.gui.test_exports import needs

pytestmark = pytest.mark.usefixtures("prepared")


def lesson_of(*steps, count=3, photographs=False):
    """A list of numbers is a step of those pages."""
    steps = [{"pages": {"file": "a.pdf", "numbers": step}} if isinstance(step, list) else step for step in steps]
    files = {"a.pdf": Attachment.of(deck(count, (640, 480), photographs))}
    return Lesson.parse({"lesson": "Deck", "footer": "Week nine", "files": files, "steps": steps})


def colour_at(image, across, down):
    return image.pixelColor(round(across * image.width()), round(down * image.height()))


def exported(export, folder):
    """The text and the picture of each page, by another renderer."""
    lab.last(job.write_here(export, folder / "a.pdf"))
    subprocess.run(["pdftoppm", "-scale-to", "800", "-png", folder / "a.pdf", folder / "page"], check=True)
    text = subprocess.check_output(["pdftotext", folder / "a.pdf", "-"], encoding="utf-8")
    return text.split("\f")[:-1], [QImage(str(path)) for path in sorted(folder.glob("page-*.png"))]


def test_each_press_has_its_page_ready_and_sharp(user):
    slideshow, slide = user.window.slideshow, user.window.slideshow.slide
    user.window.open_lesson.begin(lesson_of([1, 2], {"text": "Words"}, [3]))
    user.present()
    for number in (1, 2, None, 3):  # each is looked at before any worker has answered
        assert (slide.page and colour_at(slide.page.image, 0.2, 0.2)) == (number and colour_of(number))
        user.settle()
        slideshow.forward()
    user.settle()
    shown = slide.grab().toImage()
    assert slide.page.image.height() == shown.height() == 1080
    assert shown.copy(240, 0, 1440, 1080).convertedTo(QImage.Format.Format_RGB32) == slide.page.image


def test_a_long_deck_holds_few_pages_and_few_thumbnails(user):
    open_lesson, slide = user.window.open_lesson, user.window.slideshow.slide
    open_lesson.begin(lesson_of(*([number] for number in range(1, 121)), count=120))
    for index in (0, 1, 2, 3, 119):
        open_lesson.go(index)
        user.settle()
        assert len(slide._page_cache.pages) <= 3
    user.keys("O")
    steps = user.dialog.steps

    def pictured():
        thumbnails = (steps.item(index).icon().pixmap(160, 90).toImage() for index in range(120))
        return [index for index, image in enumerate(thumbnails) if colour_at(image, 0.3, 0.2) == colour_of(index + 1)]

    assert 119 in pictured() and len(pictured()) == 40
    steps.scrollToTop()
    user.settle()
    assert pictured() == list(range(40))


@needs("pdftoppm")
def test_exported_slides_hold_the_pages_themselves_between_numbered_slides(tmp_path):
    lesson = lesson_of({"kind": "title", "title": "Welcome"}, [1, 2], {"text": "Words"})
    texts, images = exported(slides.slides(lesson, Framing(theme="dark")), tmp_path)
    assert ["".join(text.split()) for text in texts] == ["Welcome", "Leaf1", "Leaf2", "WordsWeeknine3/3"]
    with look.borrowed("dark"):
        expected = [look.color("card"), colour_of(2), QColor("white"), QColor("white")]
    assert [colour_at(images[2], *at) for at in ((0.11, 0.1), (0.14, 0.48), (0.52, 0.1), (0.3, 0.52))] == expected


def test_a_deck_that_is_exported_in_parts_keeps_its_pages_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "_PAGES_AT_A_TIME", 2)
    lesson = lesson_of([3, 1], {"text": "Words"}, {"text": "More"}, [2])
    lab.last(job.write_here(slides.slides(lesson, Framing()), tmp_path / "a.pdf"))
    texts = ["".join(text.split())[:5] for text in pdf.texts((tmp_path / "a.pdf").read_bytes(), 100)]
    assert texts == ["Leaf3", "Leaf1", "Words", "MoreW", "Leaf2"]


def test_what_the_pages_share_is_exported_once(tmp_path):
    lesson = lesson_of([1] * 12, count=1, photographs=True)
    lab.last(job.write_here(slides.slides(lesson, Framing()), tmp_path / "a.pdf"))
    assert (tmp_path / "a.pdf").stat().st_size < 1.5 * len(lesson.files["a.pdf"].content)


@needs("pdftoppm")
def test_a_handout_has_the_last_overlay_of_each_frame(tmp_path):
    texts, (image,) = exported(handout.handout(lesson_of({"title": "Words"}, [1, 2], [3]), True), tmp_path)
    assert [f"Leaf {number}" in texts[0] for number in (1, 2, 3)] == [False, True, True]
    column = [image.pixelColor(image.width() // 3, y) for y in range(image.height())]
    assert column.index(colour_of(2)) < column.index(colour_of(3))


@needs("pdftoppm")
def test_a_long_list_runs_on_over_a_handouts_pages(tmp_path):
    texts, _ = exported(handout.handout(lesson_of({"text": "1. Item\n" * 70}), True), tmp_path)
    assert len(texts) == 2 and "".join(texts).count("Item") == 70 and "70." in texts[1]


@needs("pdftoppm")
def test_a_stroke_keeps_its_place_on_a_page_from_the_window_to_the_export(user, tmp_path):
    window, pen = user.window, user.window.presenter.pen
    window.open_lesson.begin(lesson := lesson_of([1], {"text": "Words"}))
    user.resize(1024, 900)
    user.keys("P")
    page = window.slideshow.slide.drawing_area
    start, end = ((page.topLeft() + QPointF(x * page.width(), page.height() / 4)).toPoint() for x in (0.1, 0.3))
    QTest.mousePress(pen, LEFT, PLAIN, start)
    QTest.mouseMove(pen, end)
    QTest.mouseRelease(pen, LEFT, PLAIN, end)
    assert window.grab().toImage().pixelColor(pen.mapTo(window, start + QPoint(9, 0))) == look.color("pen")
    _, images = exported(slides.slides(lesson, Framing(), window.presenter.drawings.in_lesson()), tmp_path)
    on_page = [colour_at(images[0], 0.125 + 0.75 * x, 0.25) for x in (0.08, 0.12, 0.28, 0.32)]
    assert on_page == [colour_of(1), look.color("pen"), look.color("pen"), colour_of(1)]
    assert colour_at(images[1], 0.3, 0.25) != look.color("pen")

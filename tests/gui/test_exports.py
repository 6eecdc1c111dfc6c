import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter
from PySide6.QtWidgets import QApplication

from shatterlab.engine import lab, labs
from shatterlab.engine.lessons.lesson import Lesson
from shatterlab.engine.scene import Refusal
from shatterlab.engine.text import spreadsheet
from shatterlab.gui.export import gif, handout, job, request
from shatterlab.gui.export.progress import ExportProgress
from shatterlab.gui.export.snapshot import Framing, Snapshot
from shatterlab.gui.widgets.text import Text


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def export(user, path, kind, **typed):
    user.keys("Ctrl+E")
    user.dialog.kind.setCurrentText(kind)
    for name, text in typed.items():
        field = getattr(user.dialog, name)
        (field.setCurrentText if name in ("what", "theme") else field.setText)(text)
    user.reply("Save…")
    user.name_file(path)


def test_one_chart_as_a_png_of_any_size(user, tmp_path):
    export(
        user, tmp_path / "a.png", "PNG picture", pixels="3000 x 1234", what=user.card("failures").heading, theme="Dark"
    )
    picture = Image.open(tmp_path / "a.png")
    assert picture.size == (3000, 1234)
    assert picture.getpixel((1500, 15)) == (0x1B, 0x21, 0x2B)
    assert len(picture.getcolors(10**6)) > 200
    assert user.message == "Exported a.png"


def test_the_animation_as_a_gif(user, tmp_path):
    export(user, tmp_path / "a.gif", "GIF animation", pixels="480 x 270", steps="0 to 2")
    moving = Image.open(tmp_path / "a.gif")
    assert moving.size == (480, 270)
    assert moving.n_frames >= 3


@needs("pdftotext")
def test_a_pdf_with_a_page_for_each_step(user, tmp_path):
    export(user, tmp_path / "a.pdf", "PDF with a page for each step", steps="1 to 4")
    text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert text.count("\f") == text.count("probably approximately correct") == 4


def test_a_cancelled_export_leaves_the_earlier_file_and_nothing_else(user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "a.gif").write_bytes(b"earlier")
    frames = request.export(user.result, ".gif", Framing((640, 360)))
    progress = ExportProgress(user.window, path.name, frames, path.write_bytes)
    user.wait_until(lambda: progress.bar.value() > 0)
    user.reply("Cancel")
    assert user.dialog is None
    assert frames.gi_frame is None
    assert [file.read_bytes() for file in folder.iterdir()] == [b"earlier"]


def test_a_gif_ends_on_the_last_picture_and_within_forty_seconds(prepared):
    result, framing = lab.last(labs.run(labs.opening_scene("boosting"))), Framing((480, 270))
    positions, delay = gif._timeline(result, range(result.steps + 1))
    assert 30_000 < delay * (len(positions) - 1) + gif.FINAL_PAUSE <= 40_000

    def made(suffix, position):
        steps = request.export(result, suffix, framing, position)
        with pytest.raises(StopIteration) as end:
            reply = None
            while True:
                step = steps.send(reply)
                reply = lab.last(step.work()) if isinstance(step, job.InWorker) else None
        return Image.open(io.BytesIO(end.value.value))

    moving = made(".gif", 1)
    moving.seek(moving.n_frames - 1)
    assert np.abs(np.asarray(moving.convert("RGB"), int) - np.asarray(made(".png", 1))).mean() < 3  # of 255


@pytest.mark.parametrize("name", ["boosting", "interval", "mistakes"])
def test_a_gif_frame_with_copied_charts_is_the_one_painted_afresh(prepared, name):
    result, positions = lab.last(labs.run(labs.opening_scene(name))), [0.3, 0.6, 1, 1.5, 3.5, 4]
    framing = Framing((700, 400))
    with Snapshot(result, framing) as film, Snapshot(result, framing) as fresh:
        for position, frame in zip(positions, gif._frames(film, positions), strict=True):
            fresh.seek(position)
            assert frame == fresh.image(), position


def test_a_wrong_chart_is_refused_before_the_long_work(prepared, tmp_path):
    scene = labs.opening_scene("interval").edit(m=3000, trials=10**6)
    with pytest.raises(Refusal, match="chart: should be one of stage"):
        next(request.asked(scene, tmp_path / "a.png", Framing(chart="pie"), None, None, False, print))


def test_the_dialog_previews_a_bare_figure(user):
    user.keys("Ctrl+E")
    dialog, whole = user.dialog, user.dialog.preview.image
    dialog.bare.click()
    user.wait_until(lambda: dialog.preview.image != whole)
    with Snapshot(user.result, Framing(chart="failures", bare=True)) as bare:
        assert not [text for text in bare.page.findChildren(Text) if text.isVisible()]


def test_the_clipboard_gets_the_picture(user):
    user.keys("Ctrl+C")
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    QApplication.clipboard().clear()


def test_the_numbers_as_csv(user, tmp_path):
    user.type("trials", 500)
    user.keys("Ctrl+Shift+E")
    user.name_file(tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 500
    assert sum(float(row["true_error"]) > 0.1 for row in rows) == user.result.report()["failures"]


def test_csv_never_turns_text_into_a_formula():
    numbers = lab.Numbers(["=1+1", "<b>", "$x$", " @a"], [["+-+", -1.5, float("inf"), None]])
    rows = list(csv.reader(io.StringIO(lab.last(spreadsheet.to_csv(numbers)).decode("utf-8-sig"))))
    assert rows == [["'=1+1", "<b>", "$x$", "' @a"], ["'+-+", "-1.5", "", ""]]


@needs("pdftoppm")
@needs("rsvg-convert")
@pytest.mark.parametrize("name", labs.TITLES)
def test_pdf_and_svg_look_like_the_png_in_other_renderers(prepared, tmp_path, name):
    result = lab.last(labs.run(labs.opening_scene(name)))
    for suffix in (".png", ".pdf", ".svg"):
        lab.last(job.write_here(request.export(result, suffix, Framing((1280, 760))), tmp_path / f"a{suffix}"))
    subprocess.run(["pdftoppm", "-r", "96", "-png", "-singlefile", "a.pdf", "pdf"], cwd=tmp_path, check=True)
    subprocess.run(["rsvg-convert", "-w", "1280", "-h", "760", "-o", "svg.png", "a.svg"], cwd=tmp_path, check=True)

    def blurred(file):
        return np.asarray(Image.open(tmp_path / file).convert("RGB").filter(ImageFilter.GaussianBlur(3)), dtype=float)

    for other in ("pdf.png", "svg.png"):
        assert (np.abs(blurred(other) - blurred("a.png")).max(axis=2) > 30).mean() < 0.002, other
    assert b"<text" not in (tmp_path / "a.svg").read_bytes()


@needs("pdftotext")
@pytest.mark.parametrize("answers", [True, False])
def test_a_handout_has_its_answers_only_when_asked(prepared, tmp_path, answers):
    prediction = {"question": "Guess?", "answer": "Exactly {{failure_exact:percent}}"}
    step = {
        "text": "Look at $x^2$.",
        "prediction": prediction,
        "show": ["lab"],
        "scene": {"lab": "interval", "m": 10, "trials": 100},
    }
    lesson = Lesson.parse({"lesson": "Strips", "steps": [step] * 3})
    lab.last(job.write_here(handout.handout(lesson, answers), tmp_path / "a.pdf"))
    text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert text.count("Guess?") == 3
    assert text.count("34.9%") >= 3 if answers else "34.9%" not in text and "failed" not in text

"""What the pictures declare: their parts' names, and which of them give the answer away."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from shatterlab.engine import bundled, labs, opening
from shatterlab.engine.lab import last
from shatterlab.engine.lessons import beats
from shatterlab.engine.lessons.beats import StagedPicture, Staging
from shatterlab.engine.lessons.lesson import Step
from shatterlab.gui.export.snapshot import Framing, Snapshot
from shatterlab.gui.plotting import markers, placement
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.parts import Part
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.plotting.surface import Visibility

RELEASED = Path(__file__).parents[1] / "fixtures" / "parts"


def figures(text):
    """The numbers in a text that have two significant digits or more, and so are seldom there by chance."""
    found = re.findall(r"\d(?:[\d,.]*\d)?", text)
    return {figure for figure in found if len(re.sub(r"\D", "", figure).strip("0")) > 1}


def settings(scene):
    """The scene's own numbers, as they might be written."""
    numbers = [value for _, value in scene if isinstance(value, int | float)]
    return figures(" ".join(f"{number:,} {number:.3g} {100 * number:.3g}" for number in numbers))


def results(lab):
    scenes = [labs.opening_scene(lab), *(opening.scene(example.path) for example in bundled.examples(lab))]
    return [last(labs.run(scene)) for scene in scenes]


@pytest.mark.parametrize("lab", labs.TITLES)
def test_every_picture_declares_its_parts_and_keeps_a_hidden_answer(prepared, lab):
    """Each picture stands whole, with its title and note, on a slide that asks for a prediction."""
    declared, leaks, withheld = {}, [], set()
    for result in results(lab):
        caption = result.caption(result.opening_step)
        answer = figures(caption.answer) - figures(caption.question + " " + caption.position) - settings(result.scene)
        with Snapshot(result, Framing((900, 600), bare=True)) as snapshot:
            view = snapshot.view
            for picture in view.panel.pictures(result):
                declared.setdefault(picture.name, set()).update(part.name for part in picture.parts)
            for name, card in view.panel.available().items():
                view.stage(Staging((StagedPicture(name, without=frozenset()),)))
                words = {}
                for concealed in (False, True):
                    view.conceal(concealed)
                    snapshot.seek(None)
                    snapshot.image()
                    drawn = {(part.name, part.gives_away) for part in card.plot.record.parts}
                    assert drawn <= {(part.name, part.gives_away) for part in card.picture.parts}, name
                    words[concealed] = [card.title.text(), card.note.text(), *card.plot.texts]
                assert not any(gives_away for _, gives_away in drawn), name
                assert any(part.gives_away for part in card.picture.parts) or not card.picture.covered, name
                leaks += [(name, text, caption.answer) for text in words[True] if figures(text) & answer]
                withheld |= set(words[False]) - set(words[True])
    assert leaks == []
    assert withheld
    for name, parts in json.loads((RELEASED / f"{lab}.json").read_bytes()).items():
        assert set(parts) <= declared[name], name


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"show": ["chart"]}, {"given"}),
        ({"show": ["chart"], "hide": ["chart.given"]}, set()),
        ({"show": ["chart.curve", "chart.verdict"]}, {"curve"}),
        ({"show": ["chart"], "prediction": {"question": "?", "answer": "!", "set": {"m": 9}}}, {"given", "curve"}),
    ],
)
def test_a_question_can_be_given_some_parts_but_never_the_verdict(fields, shown):
    parts = Part("given", ""), Part("curve", "", gives_away="unless named"), Part("verdict", "", gives_away=True)
    step = Step.parse({"scene": {"lab": "interval"}, "prediction": {"question": "?", "answer": "!"}, **fields})
    beat = beats.beat(step, 0)
    visibility = Visibility(beat.staging.pictures[0], beat.asking)
    assert {part.name for part in parts if visibility.shows(part)} == shown


@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas: canvas.line((0, 1), (0.53, 0.53)),
        lambda canvas: canvas.segments(-1000, 0.53, 1000, 0.53),
        lambda canvas: canvas.arrow((0, 0.53), (1, 0.53)),
        lambda canvas: canvas.box(0, 0.53, 1, 1, edge="ink"),
        lambda canvas: canvas.polygon((0, 1, 0.5), (0.53, 0.53, 1), edge="ink"),
        lambda canvas: canvas.disc(0.5, 2.53, 2, edge="ink"),
    ],
)
def test_a_label_avoids_every_kind_of_line(prepared, qtbot, draw):
    def paint(canvas):
        canvas.label(0.5, 0.5, "a label")
        draw(canvas)

    qtbot.addWidget(plot := Plot())
    plot.resize(400, 400)
    plot.display(Axes(Axis(0, 1), Axis(0, 1)), paint)
    plot.grab()
    area = dict(plot.record.texts)["a label"]
    assert not area.top() < plot.canvas.pixel(0.5, 0.53).y() < area.bottom()


def test_the_points_on_segments_lie_on_them_and_inside_the_picture():
    points = placement.on_strokes(
        [placement.Stroke(np.array([[-1e6, -1e6, 1e6, 1e6], [5, 5, 5, 5], [200, 0, 200, 99]]), QRectF(0, 0, 99, 99))]
    )
    assert points[:, 0] == pytest.approx(points[:, 1])
    assert -2 < points.min() < 5 and 95 < points.max() < 101


def test_trying_the_best_places_first_puts_a_label_where_trying_them_all_would(monkeypatch):
    rng, area = np.random.default_rng(3), QRectF(0, 0, 400, 300)
    for count in (0, 5, 50, 2000):
        anchors, marks = rng.uniform(0, 300, (13, 2)), rng.uniform(0, 300, (count, 2))
        texts = [QRectF(*corner, 60, 18) for corner in anchors[:3]]
        quick = placement.clearest(70, 18, anchors, 5, area, marks, texts)
        with monkeypatch.context() as patch:
            patch.setattr(placement, "_FIRST_TRIED", 10_000)
            assert placement.clearest(70, 18, anchors, 5, area, marks, texts) == quick


@pytest.mark.parametrize("shape", ["circle", "square", "diamond"])
@pytest.mark.parametrize("size", [4, 10.6, 11, 21, 32])
def test_a_stamped_marker_has_the_area_of_its_size(prepared, shape, size):
    image = QImage(60, 60 * (markers.CROWD + 1), QImage.Format.Format_RGB32)
    image.fill(QColor("black"))
    ys = 30.0 + 60 * np.arange(markers.CROWD + 1)
    with QPainter(image) as painter:
        markers.draw(painter, np.full_like(ys, 30), ys, np.full_like(ys, size), shape, QColor("white"), QColor(), 0)
    area = np.frombuffer(image.constBits(), np.uint8)[1::4].sum() / 255 / len(ys)
    assert area == pytest.approx(np.pi * size**2 / 4, rel=0.05)

"""What holds in the window for every lab."""

import contextlib
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from shatterlab.engine import bundled, labs, opening
from shatterlab.engine.lab import last
from shatterlab.engine.scene import Refusal
from shatterlab.gui.controls.kinds import for_field
from shatterlab.gui.export.snapshot import Framing, Snapshot
from tests.formulas import failures
from tests.scenes import early_result, extreme_scenes

each_lab = pytest.mark.parametrize("lab", labs.TITLES)


@each_lab
def test_nothing_clips_or_overlaps(user, lab):
    user.go(lab)
    results = [user.result, *(last(labs.run(opening.scene(example.path))) for example in bundled.examples(lab))]
    for fit, size in itertools.product((user.resize, user.present), ((1024, 768), (1920, 1080))):
        fit(*size)
        for result in results:
            user.bench.view.show_result(result)
            user.bench.view.refit()
            for position in (None, 0, result.steps * 0.47):
                user.seek(position)
                assert user.layout_faults() == [], (fit.__name__, size, result.scene, position)


@each_lab
def test_every_controls_label_fits(user, lab):
    user.go(lab)
    user.resize(1366, 768)
    panel, column, first = user.bench.panel, user.bench.controls, user.scene
    scenes = [first, *(opening.scene(example.path) for example in bundled.examples(lab))]
    for name in type(first).model_fields:
        for option in first.hints(name).get("options", ()):
            with contextlib.suppress(Refusal):
                scenes.append(first.edit(**first.with_dependent_changes({name: option})))
    cut = set()
    for scene in scenes:
        listed = [*panel.controls(scene), *panel.more_controls(scene)]
        column.offer([for_field(scene, each, panel.edit) if isinstance(each, str) else each for each in listed], (), ())
        column.grab()
        for row in column.rows.values():
            for widget in (*row.findChildren(QLabel), *row.findChildren(QAbstractButton)):
                if isinstance(widget, QLabel) and widget.wordWrap():
                    fits = widget.heightForWidth(widget.width()) <= widget.height()
                else:
                    fits = widget.sizeHint().width() <= widget.width()
                if not fits:
                    cut.add(widget.text())
    assert cut == set()


@each_lab
def test_each_chart_can_be_enlarged_by_key(user, lab):
    user.go(lab)
    user.present()
    for card in user.bench.panel.available().values():
        user.keys("E")
        assert (user.bench.panel.enlarged, card.geometry()) == (card, user.bench.panel.rect())
        assert user.layout_faults() == []
        assert card.plot.texts or card.plot.record.marks or card.plot.record.strokes
    user.keys("E")
    assert user.bench.panel.enlarged is None


def test_each_lab_keeps_its_scene_and_its_place(user):
    left = {}
    for number, lab in enumerate(labs.TITLES, 1):
        if number <= 9:
            user.keys(f"Ctrl+{number}")
        else:
            user.keys("Ctrl+K")
            QTest.keyClicks(user.dialog.search, labs.TITLES[lab])
            user.reply("Go")
        user.keys("N", "Home", "Right")
        assert user.scene.lab == lab
        left[lab] = user.scene, user.position, user.answer
    for lab in labs.TITLES:
        user.go(lab)
        assert (user.scene, user.position, user.answer) == left[lab]


@each_lab
@settings(max_examples=settings.default.max_examples // 3)
@given(data=st.data())
def test_an_extreme_scene_is_drawn(prepared, lab, data):
    scene = data.draw(extreme_scenes(lab))
    with contextlib.suppress(Refusal):
        result = early_result(scene)
        with Snapshot(result, Framing((640, 360), concealed=data.draw(st.booleans()))) as snapshot:
            for share in (0, 0.47, 1):
                snapshot.seek(share * result.steps)
                snapshot.image()
                assert failures(snapshot.view.formula.parts) == []
                assert snapshot.view.question.text()


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1600, 900)])
def test_the_list_of_labs_fits(user, size):
    user.resize(*size)
    navigation = user.window.navigation
    assert navigation.welcome.isVisible() and navigation.verticalScrollBar().maximum() == 0


@pytest.mark.parametrize(
    ("topic", "lab"),
    [("Hoeffding", "coins"), ("perceptron", "mistakes"), ("AdaBoost", "boosting"), ("SVM", "margins")],
)
def test_a_lab_is_found_by_what_is_inside_it(user, topic, lab):
    assert user.window.navigation.buttons[lab].findChild(QLabel).text() == topic
    user.keys("Ctrl+K")
    QTest.keyClicks(user.dialog.search, topic)
    user.reply("Go")
    assert user.scene.lab == lab

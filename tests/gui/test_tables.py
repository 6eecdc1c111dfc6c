"""Bringing a table into the window."""

import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from shatterlab.engine import opening, scenefile
from shatterlab.engine.data.source import TableScene
from shatterlab.engine.scene import Refusal
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import LEFT, PLAIN
from tests.tables import LABELS, NAMES, POINTS, PUBLISHED, ROWS, npz, save, text, tuples, workbook

BIRDS = """id,species,bill,mass,sex
1,Tern,39.1,3750,male
2,Gull,39.5,NA,female
3,Skua,40.3,3250,female
4,Tern,36.7,3450,female
5,Gull,39.3,3650,male
"""


class Importing:
    """The preview, used by mouse and keys."""

    def __init__(self, user, folder):
        self.user, self._folder = user, folder

    @property
    def dialog(self):
        return self.user.window.tables.dialog

    @property
    def said(self):
        return self.dialog.outcome.text()

    def pick(self, content, name="table.csv"):
        path = save(self._folder, content, name) if isinstance(content, str | bytes) else content
        self.user.name_file(path)
        return path

    def open(self, content, name="table.csv"):
        self.user.window.activateWindow()
        self.user.settle()
        self.user.keys("Ctrl+T")
        return self.pick(content, name)

    def choose(self, box, start):
        box.menu.showPopup()
        view = box.menu.view()
        place = next(n for n in range(box.menu.count()) if box.menu.itemText(n).startswith(start))
        view.setCurrentIndex(box.menu.model().index(place, 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.user.settle()

    def tick(self, ticks, name, wait=True):
        index = ticks.model().index([entry.name for entry in ticks.entries].index(name), 0)
        ticks.scrollTo(index)
        QTest.mouseClick(ticks.viewport(), LEFT, PLAIN, ticks.visualRect(index).center())
        if wait:
            self.user.settle()

    def ticked(self, ticks):
        return [entry.name for entry in ticks.entries if entry.key in ticks.ticked]

    def use(self):
        QTest.mouseClick(self.dialog.use, LEFT)
        self.user.settle()
        if self.user.dialog is not self.dialog:  # about the scene that the table replaces
            self.user.reply("Don't save")
        assert self.dialog is None
        return self.user.scene


@pytest.fixture
def table(user, tmp_path):
    return Importing(user, tmp_path)


def test_the_preview_shows_its_guesses_and_what_is_left_out(user, table):
    table.open(BIRDS)
    dialog, choices = table.dialog, table.dialog.side
    assert dialog.windowModality() == Qt.WindowModality.WindowModal
    assert dialog.title.text() == "table.csv: 5 rows, 5 columns"
    assert dialog.sheet.cells.index(2, 2).data().strip() == "40.3"
    assert choices.label.menu.currentText() == "sex (2 values)"
    assert (table.ticked(choices.positive), table.ticked(choices.features)) == (["male"], ["bill", "mass"])
    assert dialog.preview.examples.kept.tolist() == [True, False, True, True, True]
    assert all(name in table.said for name in ("'id'", "'species'"))
    dialog.grab()
    assert {"bill", "mass", "male", "female"} <= set(dialog.chart.plot.texts)
    scene = table.use()
    assert (scene.lab, tuples(scene.data.labels), scene.test, scene.holdout) == ("boosting", (1, -1, -1, 1), None, 0)
    user.window.activateWindow()
    user.settle()
    user.keys("Ctrl+Z")
    assert user.scene.data != scene.data


def test_an_identifier_can_be_ticked_back(user, table):
    table.open("mass,bird_id,sex\n3.5,70,f\n4.5,12,m\n2.5,901,f\n")
    assert table.ticked(table.dialog.side.features) == ["mass"]
    table.tick(table.dialog.side.features, "bird_id")
    assert table.use().data.features == ("mass", "bird_id")


def test_test_arrays_are_proposed(user, table):
    table.open(npz(X=POINTS, y=LABELS, X_test=POINTS[:3], y_test=LABELS[:3]), "split.npz")
    assert table.dialog.preview.test_table.lines.numbers == [1, 2, 3]
    scene = table.use()
    assert (tuples(scene.data.points), tuples(scene.test.points)) == (POINTS, POINTS[:3])


def test_unclear_arrays_are_asked_for(user, table):
    table.open(npz(A=POINTS[::-1], B=POINTS, c=LABELS), "unclear.npz")
    assert not table.dialog.use.isEnabled()
    table.choose(table.dialog.format_bar.boxes["arrays"], "Features in B")
    assert tuples(table.use().data.points) == POINTS


def test_every_guess_can_be_changed(user, table):
    user.go("forests")
    table.open(BIRDS)
    choices = table.dialog.side
    table.choose(choices.label, "species")
    assert not table.dialog.use.isEnabled()
    assert table.dialog.preview.problem.setting == "positive"
    table.tick(choices.positive, "Gull", wait=False)
    table.tick(choices.positive, "Skua")
    table.tick(choices.features, "mass", wait=False)
    table.tick(choices.features, "sex")
    table.choose(choices.test, "Hold out")
    QTest.keyClick(choices.share, Qt.Key.Key_Right)
    assert "30%" in table.said
    scene = table.use()
    assert (scene.lab, scene.holdout, tuples(scene.data.labels)) == ("forests", 0.3, (-1, 1, 1, -1, 1))
    assert scene.data.features == ("bill", "sex = female", "sex = male")


def test_a_click_swaps_two_classes_also_beside_missing_labels(table):
    table.open(text() + "1,2,NA\n")
    table.tick(table.dialog.side.positive, "no")
    assert table.use().data.classes == ("yes", "no")


def test_the_keyboard_is_enough(user, table):
    table.open(text())
    dialog = table.dialog
    dialog.activateWindow()
    user.settle()
    reached = set()
    for _ in range(25):
        user.keys("Tab")
        reached.add(QApplication.focusWidget())
    choices = dialog.side
    assert {
        dialog.sheet,
        choices.label.menu,
        choices.positive,
        choices.features,
        choices.test.menu,
        dialog.use,
    } <= reached
    assert all(widget.accessibleName() for widget in reached)
    choices.positive.setFocus()
    user.keys("Home", "Space")
    choices.features.setFocus()
    user.keys("End", "Space", "Return")
    assert (user.scene.data.features, user.scene.data.classes) == (("Größe",), ("yes", "no"))


def test_escape_and_bad_files_leave_the_scene_as_it_was(user, table):
    before = user.scene
    table.open(text())
    QTest.keyClick(table.dialog, Qt.Key.Key_Escape)
    for content, message in ((b"", "a.csv: is empty"), (b"\x89PNG\r\n", "a.csv: is a picture, not a table")):
        table.open(content, "a.csv")
        assert (table.dialog, user.message) == (None, message)
    assert user.scene is before


def test_a_table_can_be_pasted_or_dropped(user, table, tmp_path):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(save(tmp_path, workbook({"Data": [NAMES, *ROWS[1:]]}), "book.xlsx"))])
    rest = Qt.DropAction.CopyAction, dropped, LEFT, PLAIN
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(500, 400), *rest))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 400), *rest))
    user.settle()
    assert tuples(table.use().data.points) == POINTS[1:]
    user.window.activateWindow()
    user.settle()
    QApplication.clipboard().setText(text(separator="\t", mark=",", end="\r\n"))
    user.keys("Ctrl+V")
    assert tuples(table.use().data.points) == POINTS


def test_doubts_are_settled_in_the_preview(table):
    table.open("2019;2020;label\n1.234;7;0\n12;9;1\n30;4;0\n25;1;1\n")
    boxes = table.dialog.format_bar.boxes
    assert table.dialog.preview.problem.setting == "header"
    assert boxes["header"].menu.currentIndex() == -1
    table.choose(boxes["header"], "Row 1")
    assert table.dialog.preview.problem.setting == "decimal"
    assert "'1.234'" in table.said
    assert not table.dialog.use.isEnabled()
    table.choose(boxes["decimal"], "Comma")
    table.choose(boxes["separator"], "Tab")
    assert "at least two columns" in table.said
    assert not table.dialog.use.isEnabled()
    table.choose(boxes["separator"], "Semicolon")
    assert tuples(table.use().data.points)[0] == (1234, 7)


def test_a_stray_cell_is_shown_and_its_column_can_be_dropped(table):
    rows = [["12..5" if n == 150 else n * 7 % 31, n * 5 % 13, n % 2] for n in range(300)]
    table.open(text([("a", "b", "y"), *rows]))
    sheet = table.dialog.sheet
    assert "Row 152, column 'a': '12..5'" in table.said
    assert sheet.viewport().rect().contains(sheet.visualRect(sheet.cells.index(150, 0)).center())
    QTest.mouseClick(sheet.horizontalHeader().viewport(), LEFT, PLAIN, QPoint(30, 20))
    table.user.settle()
    assert table.use().data.features == ("b",)


def test_a_test_file_is_guessed_and_checked(table, tmp_path):
    save(tmp_path, text([NAMES, *ROWS[:3]]), "a_test.csv")
    table.open(text(), "a_train.csv")
    choices = table.dialog.side
    assert choices.test.menu.currentText() == "a_test.csv"
    QTest.mouseClick(table.dialog.switch, LEFT)
    assert table.dialog.sheet.cells.rowCount() == 3
    table.choose(choices.test, "A file")
    table.pick(BIRDS, "birds.csv")
    assert "birds.csv: has other columns than a_train.csv" in table.said
    assert not table.dialog.use.isEnabled()
    table.choose(choices.test, "a_test.csv")
    assert tuples(table.use().test.labels) == LABELS[:3]
    save(tmp_path, BIRDS, "a_test.csv")
    table.open(text(), "a_train.csv")
    assert "a_test.csv is not taken as test data: it has other columns" in table.said
    assert table.use().test is None


def test_overfitting_takes_one_feature(user, table):
    user.go("overfitting")
    table.open(BIRDS)
    features = table.dialog.side.features
    assert table.ticked(features) == ["bill"]
    table.tick(features, "mass")
    scene = table.use()
    assert (scene.lab, scene.data.features) == ("overfitting", ("mass",))


def test_names_stay_as_typed(user, table):
    name = "&amp;.csv" if sys.platform == "win32" else "<u>&.csv"  # Windows allows no < in a file's name
    table.open(text([("<b>a&b", "$x$", "=1+1"), *([a, b, f"<i>{c}"] for a, b, c in ROWS)]), name)
    dialog = table.dialog
    dialog.grab()
    assert {"<b>a&b", "$x$", "<i>yes"} <= set(dialog.chart.plot.texts)
    assert "&lt;b>a&amp;b" in dialog.sheet.cells.headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in dialog.findChildren(QLabel))
    table.tick(dialog.side.features, "<b>a&b")
    assert "'<b>a&b' (not chosen)" in table.said
    assert table.use().data.classes == ("<i>no", "<i>yes")


def test_a_saved_scene_opens_after_the_file_is_gone(user, table, tmp_path):
    path = table.open(BIRDS)
    scene = table.use()
    path.unlink()
    assert opening.scene(save(tmp_path, scenefile.dumps(scene), "saved.json")) == scene


@pytest.mark.parametrize("presenting", [False, True])
def test_the_preview_fits_the_window(user, table, tmp_path, presenting):
    save(tmp_path, BIRDS, "test.csv")
    path = save(tmp_path, BIRDS.replace("bill", "a very long name " * 20).replace("39.1", "1e308"), "train.csv")
    user.present() if presenting else user.resize(1024, 768)
    user.window.tables.open(path, user.scene)
    user.settle()
    table.choose(table.dialog.side.test, "Hold out")
    dialog = table.dialog
    dialog.grab()
    assert dialog.size().boundedTo(user.window.size()) == dialog.size()
    assert dialog.chart.plot.height() > 130 * look.scale
    for widget in filter(QWidget.isVisible, (dialog.use, dialog.side.share, dialog.side.features, dialog.sheet)):
        assert widget.visibleRegion().boundingRect() == widget.rect()


def test_closing_while_it_reads_changes_nothing(user, tmp_path):
    before, tables = user.scene, user.window.tables
    tables.open(save(tmp_path, "x,y\n" + "1.5,0\n2,1\n" * 50_000), before)
    tables.open(save(tmp_path, text(), "second.csv"), before)
    user.settle()
    assert tables.dialog.title.text().startswith("second.csv")
    QTest.mouseClick(tables.dialog.use, LEFT)
    tables.dialog.reject()
    user.settle()
    assert (tables.dialog, user.scene) == (None, before)


def test_the_published_tables_have_their_known_sizes(user, table, real_tables):
    user.load(lab="boosting", rounds=1)
    for name, positive, rows, features in PUBLISHED:
        table.open(real_tables / name)
        if positive == "Gentoo":
            table.choose(table.dialog.side.label, "species")
        if positive:
            table.tick(table.dialog.side.positive, positive)
        table.use()
        report = user.result.report()
        assert (report["rows"], len(report["features"])) == (rows, features), name


def test_the_ntu_files_give_the_published_errors(user, table, real_tables):
    user.load(lab="boosting", rounds=300)
    table.open(real_tables / "hw2_adaboost_train.dat")
    table.use()
    first, *_, last = user.result.report()["rounds"]
    assert (first["error"], first["test_error"], last["train_error"], last["test_error"]) == pytest.approx(
        (0.24, 0.29, 0, 0.132)
    )


def typed(user, keys):
    """Into whatever has the focus: a tab is Tab, and a line's end is Enter."""
    for letter in keys:
        QTest.keyClick(QApplication.focusWidget(), {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter))
        QApplication.processEvents()
    user.settle()


def test_a_table_can_be_typed_and_then_corrected(user, table):
    user.window.tables.open(None, user.scene)
    user.settle()
    assert table.said.startswith("Type one example in each row")
    assert not table.dialog.use.isEnabled()
    typed(user, "1\t5\tno\t2\t3.125\tno\n3\t4\tyes\n4\t1\tyes")
    scene = table.use()
    assert (tuples(scene.data.points), tuples(scene.data.labels)) == (
        ((1, 5), (2, 3.125), (3, 4), (4, 1)),
        (-1, -1, 1, 1),
    )
    user.window.tables.open(None, scene.edit(holdout=0.25))
    user.settle()
    assert table.dialog.editor.cells()[:2] == [["x1", "x2", "label"], ["1", "5", "no"]]
    typed(user, "7")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert (tuples(user.scene.data.points[:2]), user.scene.holdout) == (((7, 5), (2, 3.125)), 0.25)


def test_new_names_widen_a_typed_table_and_the_lab_keeps_its_names_and_numbers(user, table):
    user.go("conjunctions")
    user.window.tables.open(None, user.scene)
    user.settle()
    editor = table.dialog.editor
    editor.setCurrentCell(0, 0)
    typed(user, "x1\tx2\tx4\tx5\tsick\n1\t0\t1\t1\t1\t\n0\t1\t1\t1\t1\t0\t0\t1\t0\t0\t")
    heads = [editor.horizontalHeaderItem(column).text() for column in range(editor.columnCount())]
    assert heads == [*["feature"] * 4, "label", "new column"]
    assert [editor.verticalHeaderItem(row).text() for row in range(6)] == ["names", "1", "–", "2", "3", "4"]
    assert table.use().data.label == "sick"
    user.settle()
    assert "“x4 and x5”" in user.answer and "Row 3 is negative" in user.card("stage").title.text()
    shown = f"{user.texts('stage')} {user.card('stage').note.text()}"
    assert "x4 ∧ x5" in shown and "¬x5" in shown and "x₄" not in shown


def test_the_label_of_the_labs_own_points_moves_to_the_new_last_column(user, table):
    user.go("mistakes")
    user.window.tables.open(None, user.scene)
    user.settle()
    table.dialog.editor.setCurrentCell(0, 2)
    typed(user, "x3\ty\n1\t2\t3\tno\t4\t5\t6\tyes\t")
    table.dialog.editor.put([["6x"]], 6, 0)
    table.dialog.editor.put([["no"]] * 8, 3, 3)
    user.settle()
    assert table.said.startswith("Row 6, column 'x₁'") and table.dialog.editor.verticalHeaderItem(6).text() == "6"
    table.dialog.editor.put([["6"]], 6, 0)
    user.settle()
    data = table.use().data
    assert (data.label, data.features, data.name) == ("y", ("x₁", "x₂", "x3"), "Typed table")
    assert "notes" not in [control.name for control in user.bench.controls.offered]


def test_a_stray_cell_can_be_corrected_in_the_preview(user, table):
    path = table.open(text().replace("0.125", "0..125"))
    table.dialog.activateWindow()
    QTest.mouseClick(table.dialog.correct, LEFT)
    user.settle()
    assert table.dialog.editor.currentItem().text() == "0..125"
    typed(user, "0.125\n")
    assert tuples(table.use().data.points) == POINTS
    assert "0..125" in path.read_text("utf-8")


def test_codes_and_na_can_be_given_their_meaning(user, table):
    table.open("seats,size,region\n2,1.5,NA\n4,2.5,NA\n6,3,EU\n2,4.5,EU\n")
    side = table.dialog.side
    table.choose(side.label, "region")
    table.tick(side.positive, "NA")
    QTest.mouseClick(side.categories, LEFT)
    side.category_menu.actions()[0].trigger()
    side.category_menu.close()
    user.settle()
    data = table.use().data
    assert (data.features, data.classes) == (("seats = 2", "seats = 4", "seats = 6", "size"), ("EU", "NA"))


def test_the_preview_says_what_a_lab_has_against_a_table(user, table, tmp_path):
    class OnlyBits(TableScene):
        def with_table(self, data, test, holdout):
            raise Refusal("data: holds more than bits")

    user.window.tables.open(save(tmp_path, text()), OnlyBits(lab="conjunctions"))
    user.settle()
    assert (table.said, table.dialog.use.isEnabled()) == ("The table holds more than bits.", False)

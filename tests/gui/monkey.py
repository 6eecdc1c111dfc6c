"""A seeded monkey, which uses the real window without waiting for it."""

import random
import time
from collections import deque

import shiboken6
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox

from shatterlab.engine import bundled, labs, scenefile
from shatterlab.engine.lab import last
from shatterlab.gui.bench import runner
from shatterlab.gui.controls.rows import ChoiceRow, NumberRow
from shatterlab.gui.export.dialog import ExportDialog
from shatterlab.gui.export.progress import ExportProgress
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import LEFT, PLAIN, RIGHT

COMMON_KEYS = "Space Left Right Up Down Home End Tab Tab Tab Shift+Tab Return Delete Ins PgDown PgDown PgUp"
COMMON_KEYS += " Esc N Ctrl+Z Ctrl+Z Ctrl+Shift+Z Shift+Left Shift+Up"
RARE_KEYS = "H E C S B F5 F2 Ctrl+R Ctrl+C Ctrl+V Ctrl+S Ctrl+E Ctrl+E Ctrl+Shift+E Ctrl+W Ctrl+W"
RARE_KEYS += " Ctrl+Return Ctrl++ Ctrl+- Ctrl+0 Alt+1 Alt+2 Alt+3 Ctrl+Shift+M Ctrl+G Ctrl+L Ctrl+Shift+O ?"
TYPED = [
    "",
    "0",
    "1",
    "2",
    "3",
    "7",
    "40",
    "-1",
    "0.5",
    "1e-4",
    "1e99",
    "nan",
    "5%",
    "abc",
    "<b>",
    "1,-3",
    "0101",
    "2^40",
]
TABLE = "height,weight,<b>\n" + "".join(f"{n % 7},{n * n % 11},{'ab'[n % 3 == 0]}\n" for n in range(30))


class Monkey:
    def __init__(self, start, folder, seed, reach):
        """`reach` is the share of each slider that it uses; the far end can take a minute to compute."""
        self.start, self.folder, self.random, self.reach = start, folder, random.Random(seed), reach
        self.user = start()
        self.log = deque(maxlen=15)
        self.files = [each.path for lab in labs.TITLES for each in bundled.examples(lab)]
        self.files += [each.path for each in bundled.lessons()]
        for name, text in (("table.csv", TABLE), ("broken.json", "{")):
            (folder / name).write_text(text)
            self.files += [folder / name] * 3
        self.habits = {
            self.drag: 20, self.click: 14, self.wheel: 2, self.key: 22, self.rare_key: 6, self.control: 26,
            self.scrub: 3, self.switch_lab: 4, self.open: 2, self.resize: 0.6, self.restart: 0.25,
        }  # fmt: skip

    def act(self):
        action = self.answer if self.user.dialog else self.random.choices(*zip(*self.habits.items(), strict=True))[0]
        self.log.append((self.user.bench.lab, action.__name__))
        action()
        for _ in range(self.random.choice([1, 2, 2, 6])):
            QApplication.processEvents()
            time.sleep(0.001)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert "went wrong" not in self.user.message, self.log

    def check(self):
        """Once idle, what is shown must be what a fresh run shows."""
        user = self.user
        user.settle()
        # Work that ends meanwhile can open a dialog, or start a lesson's animation.
        while user.dialog or user.bench.playhead.moving:
            (user.dialog.reject if user.dialog else user.bench.playhead.pause)()
            user.settle()
        user.bench.panel.deselect()
        user.settle()
        bench, before = user.bench, user.bench.view.grab().toImage()
        if not bench.current:
            return  # the run refused the scene, and the last picture stays
        fresh = last(labs.run(user.scene))
        assert scenefile.plain(fresh.report()) == scenefile.plain(user.result.report()), user.scene
        bench.view.show_result(fresh)
        user.settle()
        after = bench.view.grab().toImage()
        if before != after:
            before.save(str(self.folder / "shown.png"))
            after.save(str(self.folder / "fresh.png"))
        assert before == after, (user.scene, self.folder)

    def _place(self):
        plots = [plot for plot in self.user.bench.panel.findChildren(Plot) if plot.isVisible()]
        plot = self.random.choice(plots[:1] * 2 + plots) if plots else self.user.bench.panel
        spots = plot.record.touchables if plots else ()
        if spots and self.random.random() < 0.5:
            return plot, (self.random.choice(spots).area.center() * look.scale).toPoint() + QPoint(1, 1)
        return plot, QPoint(self.random.randint(1, plot.width() + 1), self.random.randint(1, plot.height() + 1))

    def drag(self):
        plot, place = self._place()
        plot.setFocus(Qt.FocusReason.MouseFocusReason)
        QTest.mousePress(plot, LEFT, PLAIN, place)
        for _ in range(self.random.randint(1, 4)):
            place += QPoint(self.random.randint(-150, 150), self.random.randint(-150, 150))
            QTest.mouseMove(plot, place)
            QApplication.processEvents()
        QTest.mouseRelease(plot, LEFT, PLAIN, place)

    def click(self):
        plot, place = self._place()
        plot.setFocus(Qt.FocusReason.MouseFocusReason)
        self.random.choice([QTest.mouseClick, QTest.mouseDClick])(
            plot, self.random.choice([LEFT, LEFT, RIGHT]), PLAIN, place
        )
        QTest.mouseRelease(plot, LEFT, PLAIN, place)

    def wheel(self):
        plot, place = self._place()
        turn, still = QPoint(0, self.random.choice([-360, -15, 120])), Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            plot, QWheelEvent(QPointF(place), QPointF(), QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, still, False)
        )

    def key(self, keys=COMMON_KEYS):
        if not self.user.window.isActiveWindow():
            self.user.window.activateWindow()
            QApplication.processEvents()
        self.log.append(key := self.random.choice(keys.split()))
        combination = QKeySequence(key)[0]
        target = QApplication.focusWidget() or self.user.window
        if self.reach == 1 or key != "End" or not target.inherits("QSlider"):
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        while popup := QApplication.activePopupWidget():
            popup.close()

    def rare_key(self):
        QApplication.clipboard().setText(self.random.choice([TABLE, "hello"]))
        self.key(RARE_KEYS)

    def control(self):
        column = self.user.bench.controls
        if self.random.random() < 0.1 or not column.rows:
            column.more.click()
            return
        name, row = self.random.choice(list(column.rows.items()))
        self.log.append(name)
        if not row.isEnabled():
            return
        if isinstance(row, ChoiceRow) and row.menu.count():
            row.menu.activated.emit(self.random.randrange(row.menu.count()))
        elif isinstance(row, NumberRow) and row.control.slider and self.random.random() < 0.7:
            across = 1 + int(row.slider.width() * self.random.random() * self.reach)
            QTest.mouseClick(row.slider, LEFT, PLAIN, QPoint(across, row.slider.height() // 2))
        elif entry := row.findChild(QLineEdit):
            entry.selectAll()
            QTest.keyClicks(entry, self.random.choice(TYPED))
            QTest.keyClick(entry, Qt.Key.Key_Return)
        elif button := row.findChild(QAbstractButton):
            QTest.mouseClick(button, LEFT)

    def scrub(self):
        slider = self.user.bench.player.scrubber
        QTest.mouseClick(slider, LEFT, PLAIN, QPoint(self.random.randint(1, slider.width()), slider.height() // 2))

    def switch_lab(self):
        self.key(" ".join(f"Ctrl+{n + 1}" for n in range(len(labs.LABS))))

    def open(self):
        path = self.random.choice(self.files)
        self.user.window.files.open(path, bundled=self.folder not in path.parents)

    def resize(self):
        self.user.window.resize(*self.random.choice([(800, 560), (1024, 768), (1600, 900), (1920, 1080)]))

    def restart(self):
        window = self.user.window
        assert window.close(), "the work is in the recovery files, so there is nothing to ask"
        runner.stop_all()
        shiboken6.delete(window)
        self.user = self.start()

    def answer(self):
        dialog, agree = self.user.dialog, self.random.random() < 0.7
        if isinstance(dialog, ExportProgress) and self.random.random() < 0.9:
            time.sleep(0.01)
        elif isinstance(dialog, QFileDialog) and agree:
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            name = f"{self.random.getrandbits(48)}.{dialog.defaultSuffix()}" if saving else "table.csv"
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / name))
            dialog.accept()
        elif isinstance(dialog, ExportDialog) and agree:
            for menu in (dialog.what, dialog.kind, dialog.theme):
                menu.setCurrentIndex(self.random.randrange(menu.count()))
            dialog.pixels.setText("480 x 270")
            dialog.steps.setText(f"0 to {min(2, self.user.bench.playhead.steps)}")
            dialog.save.click()
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif agree:
            QTest.keyClick(dialog, Qt.Key.Key_Return)
        else:
            dialog.reject()

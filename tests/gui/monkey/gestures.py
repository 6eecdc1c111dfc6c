"""The mouse, the keys and the controls, used without waiting for the window."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from shatterlab.engine import labs
from shatterlab.gui.controls.rows import ChoiceRow, NumberRow
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.widgets.theme import look
from tests.gui.driver import LEFT, PLAIN, RIGHT

from .changes import changes_only_the_scene_on_show
from .tables import TABLE

COMMON_KEYS = "Space Left Right Up Down Home End Tab Tab Tab Shift+Tab Return Delete Shift+Return PgDown PgDown PgUp"
COMMON_KEYS += " Esc N Ctrl+Z Ctrl+Z Ctrl+Shift+Z Shift+Left Shift+Up"
RARE_KEYS = "K L L Shift+L O P X V I Ctrl+K"
RARE_KEYS += " H E C S B F5 F2 Ctrl+R Ctrl+C Ctrl+V Ctrl+S Ctrl+E Ctrl+E Ctrl+Shift+E Ctrl+W Ctrl+W"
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


def _place(monkey):
    plots = [plot for plot in monkey.user.bench.panel.findChildren(Plot) if plot.isVisible()]
    plot = monkey.random.choice(plots[:1] * 2 + plots) if plots else monkey.user.bench.panel
    spots = plot.record.touchables if plots else ()
    if spots and monkey.random.random() < 0.5:
        return plot, (monkey.random.choice(spots).area.center() * look.scale).toPoint() + QPoint(1, 1)
    return plot, QPoint(monkey.random.randint(1, plot.width() + 1), monkey.random.randint(1, plot.height() + 1))


@changes_only_the_scene_on_show
def drag(monkey):
    plot, place = _place(monkey)
    plot.setFocus(Qt.FocusReason.MouseFocusReason)
    QTest.mousePress(plot, LEFT, PLAIN, place)
    for _ in range(monkey.random.randint(1, 4)):
        place += QPoint(monkey.random.randint(-150, 150), monkey.random.randint(-150, 150))
        QTest.mouseMove(plot, place)
        QApplication.processEvents()
    QTest.mouseRelease(plot, LEFT, PLAIN, place)


@changes_only_the_scene_on_show
def click(monkey):
    plot, place = _place(monkey)
    plot.setFocus(Qt.FocusReason.MouseFocusReason)
    monkey.random.choice([QTest.mouseClick, QTest.mouseDClick])(
        plot, monkey.random.choice([LEFT, LEFT, RIGHT]), PLAIN, place
    )
    QTest.mouseRelease(plot, LEFT, PLAIN, place)


def wheel(monkey):
    plot, place = _place(monkey)
    turn, still = QPoint(0, monkey.random.choice([-360, -15, 120])), Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        plot, QWheelEvent(QPointF(place), QPointF(), QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, still, False)
    )


def key(monkey, keys=COMMON_KEYS):
    if not monkey.user.window.isActiveWindow():
        monkey.user.window.activateWindow()
        QApplication.processEvents()
    monkey.log.append(key := monkey.random.choice(keys.split()))
    combination = QKeySequence(key)[0]
    target = QApplication.focusWidget() or monkey.user.window
    if monkey.reach == 1 or key != "End" or not target.inherits("QSlider"):
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
    while popup := QApplication.activePopupWidget():
        popup.close()


def rare_key(monkey):
    QApplication.clipboard().setText(monkey.random.choice([TABLE, "hello"]))
    key(monkey, RARE_KEYS)


@changes_only_the_scene_on_show
def control(monkey):
    if monkey.user.window.workspace.bench is None:
        return  # a slide of words alone has no controls, and those of the lab behind it are out of reach
    column = monkey.user.bench.controls
    if monkey.random.random() < 0.1 or not column.rows:
        column.more.click()
        return
    name, row = monkey.random.choice(list(column.rows.items()))
    monkey.log.append(name)
    if not row.isEnabled():
        return
    if isinstance(row, ChoiceRow) and row.menu.count():
        row.menu.activated.emit(monkey.random.randrange(row.menu.count()))
    elif isinstance(row, NumberRow) and row.control.slider and monkey.random.random() < 0.7:
        across = 1 + int(row.slider.width() * monkey.random.random() * monkey.reach)
        QTest.mouseClick(row.slider, LEFT, PLAIN, QPoint(across, row.slider.height() // 2))
    elif entry := row.findChild(QLineEdit):
        entry.selectAll()
        QTest.keyClicks(entry, monkey.random.choice(TYPED))
        QTest.keyClick(entry, Qt.Key.Key_Return)
    elif button := row.findChild(QAbstractButton):
        QTest.mouseClick(button, LEFT)


@changes_only_the_scene_on_show
def scrub(monkey):
    slider = monkey.user.bench.player.scrubber
    QTest.mouseClick(slider, LEFT, PLAIN, QPoint(monkey.random.randint(1, slider.width()), slider.height() // 2))


def switch_lab(monkey):
    key(monkey, " ".join(f"Ctrl+{n + 1}" for n in range(min(9, len(labs.LABS)))))
    if monkey.random.random() < 0.5 and not monkey.user.dialog:
        monkey.user.window.workspace.show_lab(monkey.random.choice(list(labs.TITLES)))


def resize(monkey):
    monkey.user.window.resize(*monkey.random.choice([(800, 560), (1024, 768), (1600, 900), (1920, 1080)]))

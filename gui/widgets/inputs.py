"""Qt's slider, menu and tick box, made to leave the wheel alone and the keys to the player after a click."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPen, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QSlider

from shatterlab.engine.scene import Model

from . import drafts
from .icons import paint_sign
from .theme import look


class Slider(QSlider):
    dragging = Signal(bool)

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_value(self, value: int, maximum: int) -> None:
        """Move without signalling."""
        self.blockSignals(True)
        self.setMaximum(maximum)
        self.setValue(value)
        self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A press on the groove moves the handle before Qt's own sliderPressed is sent.
        self.dragging.emit(True)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.dragging.emit(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Menu(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + look.px(30), look.px(520)))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            paint_sign(painter, "down", QPointF(self.width() - look.px(15), self.height() / 2), "muted")


class TickBox(QCheckBox):
    """Painted here, since the style's box does not grow with the scale."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + look.px(32), look.px(26))

    def minimumSizeHint(self) -> QSize:
        return QSize(look.px(60), look.px(26))

    def hitButton(self, position: object) -> bool:
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = QRectF(look.px(2), (self.height() - look.px(18)) / 2, look.px(18), look.px(18))
            edge = look.color("ink" if self.hasFocus() else "accent" if self.isChecked() else "neutral")
            painter.setPen(QPen(edge, look.px(3 if self.hasFocus() else 1.4)))
            painter.setBrush(look.color("accent" if self.isChecked() else "card"))
            painter.drawRoundedRect(box, look.px(4), look.px(4))
            if self.isChecked():
                paint_sign(painter, "tick", box.center(), "card")
            painter.setPen(look.color("ink" if self.isEnabled() else "neutral"))
            painter.drawText(self.rect().adjusted(look.px(29), 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())


class _TextDraft(Model):
    text: str


class Field(QLineEdit):
    """A line to type in. Its text is a draft until it has been entered, and then undo belongs to the scene again."""

    def __init__(self) -> None:
        super().__init__()
        self._snug = self._tracked = False
        self.textEdited.connect(self._note_change)
        self.editingFinished.connect(self._note_change)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._tracked:
            self._tracked = True
            if draft := drafts.track(self, self.accessibleName(), _TextDraft, self._draft):
                QTimer.singleShot(0, self, lambda: self._restore(draft.text))  # after the window has placed the focus

    def _draft(self) -> _TextDraft | None:
        return _TextDraft(text=self.text()) if self.isModified() else None

    def _restore(self, text: str) -> None:
        if text != self.text():
            self.setFocus()
            self.selectAll()
            self.insert(text)

    def _note_change(self) -> None:
        drafts.note_change(self)

    def fit_to_text(self) -> None:
        self._snug = True
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.textChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        usual, needed = super().sizeHint(), self.fontMetrics().horizontalAdvance(self.text()) + look.px(20)
        return QSize(max(look.px(58), needed), usual.height()) if self._snug else usual

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if any(map(event.matches, (keys.Undo, keys.Redo))) and not self.isModified():
                return False
            if event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in (Qt.Key.Key_E, Qt.Key.Key_K):
                return False  # X11 would take them for editing
        return super().event(event)

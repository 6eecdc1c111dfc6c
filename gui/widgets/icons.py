"""Small signs on buttons, painted so that they follow the theme and the scale."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from .layout import tooltip
from .theme import Role, look

Outline = tuple[tuple[float, float], ...]

_FILLED: dict[str, tuple[Outline, ...]] = {
    "play": (((-5, -7), (7, 0), (-5, 7)),),
    "pause": (((-6, -7), (-2, -7), (-2, 7), (-6, 7)), ((2, -7), (6, -7), (6, 7), (2, 7))),
    "forward": (((-6, -6), (3, 0), (-6, 6)), ((4, -6), (6.5, -6), (6.5, 6), (4, 6))),
    "back": (((6, -6), (-3, 0), (6, 6)), ((-4, -6), (-6.5, -6), (-6.5, 6), (-4, 6))),
}
_STROKED: dict[str, tuple[Outline, ...]] = {
    "enlarge": (((1, -6), (6, -6), (6, -1)), ((-1, 6), (-6, 6), (-6, 1))),
    "shrink": (((2, -7), (2, -2), (7, -2)), ((-2, 7), (-2, 2), (-7, 2))),
    "close": (((-5, -5), (5, 5)), ((-5, 5), (5, -5))),
    "down": (((-4.5, -2), (0, 2.5), (4.5, -2)),),
    "up": (((-4.5, 2), (0, -2.5), (4.5, 2)),),
    "tick": (((-4.5, 0), (-1.5, 3.5), (4.5, -3.5)),),
}


def paint_sign(painter: QPainter, name: str, centre: QPointF, role: Role) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.scale(look.scale, look.scale)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(look.color(role))
    for outline in _FILLED.get(name, ()):
        painter.drawPolygon([QPointF(*corner) for corner in outline])
    painter.setPen(QPen(look.color(role), 1.9, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    for outline in _STROKED.get(name, ()):
        painter.drawPolyline([QPointF(*corner) for corner in outline])
    painter.restore()


class SignButton(QAbstractButton):
    def __init__(
        self, sign: str, name: str, press: Callable[[], object], size: tuple[int, int] = (34, 34), primary: bool = False
    ) -> None:
        super().__init__()
        self._size, self._primary = size, primary
        self.sign = ""
        self.set_sign(sign, name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: press())
        look.changed.connect(self.updateGeometry)

    def set_sign(self, sign: str, name: str) -> None:
        if sign != self.sign:
            self.sign = sign
            self.setAccessibleName(name)
            self.setToolTip(tooltip(name))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(*map(look.px, self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(look.color("ink"), look.px(2)) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(look.color("accent") if self._primary else look.color("selection", self.underMouse()))
            area, inset = self.rect().toRectF(), look.px(1)
            painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), look.px(6), look.px(6))
            quiet: Role = "neutral" if not self.isEnabled() else "ink" if self.sign in _FILLED else "muted"
            paint_sign(painter, self.sign, area.center(), "card" if self._primary else quiet)

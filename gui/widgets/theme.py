"""The only colours, fonts and scale. Sizes everywhere are design pixels, which `look.scale` enlarges."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF

from shatterlab.engine.resources import RESOURCES

Role = Literal[
    "window", "card", "border", "grid", "density", "neutral", "muted", "ink", "accent", "selection",
    "positive", "negative", "hypothesis", "error", "bound", "pen",
]  # fmt: skip
Style = Literal["small", "strong", "body", "title", "answer", "problem", "question"]

# A role's "-ink" entry is its colour as text or as a thin line, where the fill would be too pale.
THEMES: dict[str, dict[str, str]] = {
    "light": {
        "window": "#F3F4F6", "card": "#FFFFFF", "border": "#D9DDE4", "grid": "#E6E9EE", "density": "#E8EBF0",
        "neutral": "#8994A5", "neutral-ink": "#545F72", "muted": "#545F72", "ink": "#17202E",
        "accent": "#0069A5", "selection": "#E2EFF8", "positive": "#0072B2", "positive-ink": "#00659E",
        "negative": "#D55E00", "negative-ink": "#AA4A00", "hypothesis": "#00835F",
        "hypothesis-ink": "#007353", "error": "#E69F00", "error-ink": "#8A5C00", "bound": "#8A4FB0",
        "pen": "#C8106E",
    },
    "dark": {
        "window": "#11151C", "card": "#1B212B", "border": "#364050", "grid": "#2B3340", "density": "#2C3543",
        "neutral": "#76839A", "neutral-ink": "#AAB4C4", "muted": "#AAB4C4", "ink": "#EEF1F6",
        "accent": "#62B8F0", "selection": "#223A50", "positive": "#56B4E9", "negative": "#FA8C4A",
        "hypothesis": "#35CB9C", "error": "#F2BB3C", "bound": "#C99BEA", "pen": "#FF7AB8",
    },
    "high-contrast": {
        "window": "#FFFFFF", "card": "#FFFFFF", "border": "#000000", "grid": "#C2C2C2", "density": "#DADADA",
        "neutral": "#707070", "neutral-ink": "#1F1F1F", "muted": "#1F1F1F", "ink": "#000000",
        "accent": "#00427A", "selection": "#CFE4F7", "positive": "#004F91", "negative": "#B83F00",
        "negative-ink": "#8A2F00", "hypothesis": "#005A3F", "error": "#E69F00", "error-ink": "#664200",
        "bound": "#63218F", "pen": "#A3004F",
    },
}  # fmt: skip

# Size in design pixels, and whether it is bold.
STYLES: dict[Style, tuple[int, bool]] = {
    "small": (15, False),
    "strong": (15, True),
    "body": (16, False),
    "title": (17, True),
    "answer": (19, False),
    "problem": (24, False),
    "question": (26, True),
}
SMALLEST_TEXT = 15
FORMULA_SIZE = 23  # so that a subscript is no smaller than the smallest text
BLANK = "#000000"


class Look(QObject):
    """The theme and scale in force."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.theme = "light"
        self.scale = 1.0
        self.motion = True

    def change(self, theme: str | None = None, scale: float | None = None) -> None:
        wanted = (theme or self.theme, scale or self.scale)
        if wanted != (self.theme, self.scale):
            self.theme, self.scale = wanted
            self.changed.emit()

    @contextmanager
    def borrowed(self, theme: str) -> Iterator[None]:
        """Another theme, at scale 1, while an export is built or painted. The open window hears nothing of it."""
        before = self.theme, self.scale
        self.theme, self.scale = theme, 1.0
        try:
            yield
        finally:
            self.theme, self.scale = before

    def color(self, role: Role, alpha: float = 1.0) -> QColor:
        """It is shared: do not change it."""
        return _color(THEMES[self.theme][role], alpha)

    def ink(self, role: Role, alpha: float = 1.0) -> QColor:
        """A role's colour for text and lines."""
        colors = THEMES[self.theme]
        return _color(colors.get(f"{role}-ink", colors[role]), alpha)

    def px(self, size: float) -> int:
        return round(size * self.scale)


look = Look()


@lru_cache(maxsize=512)
def _color(name: str, alpha: float) -> QColor:
    color = QColor(name)
    color.setAlphaF(max(0.0, min(1.0, alpha)))
    return color


@cache
def font(style: Style, size: int | None = None) -> QFont:
    """A font in design pixels. It is shared: do not change it."""
    usual, bold = STYLES[style]
    result = QFont(_families())
    result.setPixelSize(size or usual)
    result.setBold(bold)
    # Unhinted text keeps its width at every scale, so a layout that fits once always fits.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter's contextual alternates, such as a raised bracket, have no character, so a PDF's text would lose them.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


class Metrics(QFontMetricsF):
    def __init__(self, font: QFont) -> None:
        super().__init__(font)
        self.font = font
        self.width_of = lru_cache(maxsize=512)(self.horizontalAdvance)  # each frame measures the same labels again


@cache
def font_metrics(style: Style, size: int | None = None) -> Metrics:
    return Metrics(font(style, size))


@cache
def _families() -> list[str]:
    """Bundled fonts, so that every machine draws the same. DejaVu Sans has the symbols that Inter lacks."""
    for file in sorted((RESOURCES / "fonts").glob("*.[ot]tf")):
        QFontDatabase.addApplicationFont(str(file))
    return ["Inter", "DejaVu Sans"]

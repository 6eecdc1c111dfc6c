"""The theme, applied to Qt's own widgets."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from .theme import STYLES, THEMES, Role, font, look

_PALETTE: dict[QPalette.ColorRole, Role] = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.Base: "card",
    QPalette.ColorRole.AlternateBase: "window",
    QPalette.ColorRole.Button: "card",
    QPalette.ColorRole.WindowText: "ink",
    QPalette.ColorRole.Text: "ink",
    QPalette.ColorRole.ButtonText: "ink",
    QPalette.ColorRole.PlaceholderText: "muted",
    QPalette.ColorRole.Highlight: "accent",
    QPalette.ColorRole.HighlightedText: "card",
    QPalette.ColorRole.Link: "accent",
}


def restyle(target: QApplication | QWidget) -> None:
    palette = QPalette(look.color("card"), look.color("window"))
    for part, role in _PALETTE.items():
        palette.setColor(part, look.color(role))
        if role == "ink":
            palette.setColor(QPalette.ColorGroup.Disabled, part, look.color("neutral"))
    target.setStyleSheet("")  # replacing one sheet by another takes Qt three times as long
    target.setPalette(palette)
    target.setFont(font("body", look.px(STYLES["body"][0])))
    target.setStyleSheet(_sheet())


def _sheet() -> str:
    c, px = THEMES[look.theme], look.px
    line, knob = px(2), 2 * px(9)
    return f"""
    * {{ font-size: {px(STYLES["body"][0])}px; }}
    /* Windows gives these a font of their own. */
    QMenuBar, QMenu, QAbstractItemView, QMessageBox QLabel, QToolTip {{ font-family: "Inter", "DejaVu Sans"; }}
    #side, QMenuBar, QMenu {{ background: {c["card"]}; }}
    QMenuBar {{ border-bottom: 1px solid {c["border"]}; }}
    QMenu {{ border: 1px solid {c["border"]}; padding: {px(4)}px; }}
    QMenu::item {{ padding: {px(5)}px {px(18)}px; }}
    QMenu::item:selected, QMenuBar::item:selected {{ background: {c["selection"]}; color: {c["ink"]}; }}
    QMenu::separator {{ height: 1px; background: {c["border"]}; margin: {px(4)}px; }}
    QToolTip {{ background: {c["ink"]}; color: {c["card"]}; border: none; padding: {px(6)}px; }}
    QScrollArea {{ border: none; background: transparent; }}
    QScrollBar {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ width: {px(10)}px; }}
    QScrollBar:horizontal {{ height: {px(10)}px; }}
    QScrollBar::handle {{ background: {c["neutral"]}; border-radius: {px(3)}px; margin: {px(2)}px;
        min-height: {px(24)}px; min-width: {px(6)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QLabel[kind="muted"] {{ color: {c["muted"]}; }}
    QLabel[kind="key"] {{ color: {c["accent"]}; font-weight: bold; padding-left: {px(8)}px; }}
    QLabel[kind="problem"] {{ color: {look.ink("negative").name()}; }}
    #welcome {{ background: {c["selection"]}; border-radius: {px(8)}px; }}
    QListWidget::item {{ padding: {px(4)}px; }}
    QListWidget::item:selected {{ background: {c["selection"]}; color: {c["ink"]}; }}
    QListWidget::indicator {{ width: {px(14)}px; height: {px(14)}px; border: {line}px solid {c["neutral"]};
        border-radius: {px(4)}px; }}
    QListWidget::indicator:checked {{ background: {c["accent"]}; border-color: {c["accent"]}; }}
    QLabel[kind="group"] {{ color: {c["muted"]}; font-weight: bold; font-size: {px(STYLES["small"][0])}px;
        padding: {px(11)}px {px(8)}px {px(2)}px; }}
    QLabel[kind="topic"] {{ color: {c["muted"]}; font-size: {px(STYLES["small"][0])}px; }}
    QLabel[kind="brand"] {{ font-weight: bold; font-size: {px(22)}px; padding: {px(8)}px {px(7)}px 0; }}
    QPushButton {{ background: {c["card"]}; color: {c["accent"]}; border: {px(1.4)}px solid {c["accent"]};
        border-radius: {px(6)}px; padding: {px(7)}px {px(10)}px; font-weight: bold; outline: none; }}
    QPushButton:hover {{ background: {c["selection"]}; }}
    QPushButton:checked, QPushButton[kind="primary"], QPushButton[kind="large"], QPushButton:default {{
        background: {c["accent"]}; color: {c["card"]}; }}
    QPushButton:disabled {{ color: {c["neutral"]}; border-color: {c["border"]}; background: {c["card"]}; }}
    QPushButton[kind="flat"] {{ background: transparent; color: {c["ink"]}; font-weight: normal;
        border: {line}px solid transparent; padding: {px(6)}px {px(9)}px; text-align: left; }}
    QPushButton[kind="flat"]:hover {{ background: {c["window"]}; }}
    QPushButton[kind="flat"]:checked {{ background: {c["selection"]}; color: {c["accent"]};
        font-weight: bold; }}
    QPushButton[kind="flat"]:disabled {{ color: {c["neutral"]}; }}
    QPushButton[kind="large"] {{ font-size: {px(24)}px; padding: 0; }}
    #labs QPushButton[kind="flat"] {{ font-weight: normal; padding: {px(5)}px {px(6)}px; }}
    QPushButton[kind="foot"], QPushButton[kind="onward"] {{ padding: {px(4)}px {px(9)}px; }}
    QPushButton[kind="foot"] {{ color: {c["muted"]}; font-weight: normal; border-color: transparent; }}
    QPushButton[kind="search"] {{ color: {c["muted"]}; font-weight: normal; border: 1px solid {c["neutral"]};
        padding: {px(6)}px {px(9)}px; text-align: left; }}
    QPushButton[kind="link"] {{ background: transparent; font-weight: normal; border-color: transparent;
        font-size: {px(STYLES["small"][0])}px; padding: 0; text-align: left; }}
    QPushButton[kind="choice"] {{ border: 1px solid {c["neutral"]}; padding: 0; }}
    QPushButton[kind="choice"]:checked {{ background: {c["selection"]}; border: {line}px solid {c["accent"]}; }}
    QTabBar::tab {{ padding: {px(6)}px {px(12)}px; border-bottom: {line}px solid {c["border"]}; }}
    QTabBar::tab:selected {{ color: {c["accent"]}; border-color: {c["accent"]}; }}
    QTabWidget::pane {{ border: none; }}
    #explanation {{ background: {c["card"]}; border: {line}px solid {c["accent"]}; }}
    QPushButton:focus, QPushButton[kind="flat"]:focus {{ border: {line}px solid {c["ink"]}; }}
    QComboBox, QLineEdit, QPlainTextEdit, QAbstractItemView {{ background: {c["card"]}; color: {c["ink"]};
        border: 1px solid {c["neutral"]}; border-radius: {px(6)}px; }}
    QComboBox, QLineEdit {{ padding: {px(6)}px {px(9)}px; }}
    QComboBox {{ combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; width: {px(18)}px; }}
    QComboBox QAbstractItemView {{ border-radius: 0; selection-background-color: {c["selection"]};
        selection-color: {c["ink"]}; }}
    QComboBox:disabled, QLineEdit:disabled, QPlainTextEdit:disabled {{ background: {c["window"]};
        color: {c["neutral"]}; border-color: {c["border"]}; }}
    QLineEdit[kind="value"] {{ font-weight: bold; padding: 0 {px(4)}px; border-radius: {px(4)}px; }}
    QComboBox:focus, QLineEdit:focus, QPlainTextEdit:focus, QAbstractItemView:focus,
    QLineEdit[kind="value"]:focus {{ border: {line}px solid {c["accent"]}; }}
    QHeaderView {{ border: none; border-radius: 0; }}
    QHeaderView::section {{ background: {c["window"]}; color: {c["ink"]}; border: none; font-weight: bold;
        padding: {px(4)}px {px(8)}px; }}
    QCheckBox {{ spacing: {px(8)}px; border: {line}px solid transparent; border-radius: {px(4)}px;
        outline: none; }}
    QCheckBox:focus {{ border-color: {c["ink"]}; }}
    QSlider {{ min-height: {knob + 2 * line}px; }}
    QSlider::groove:horizontal {{ height: {2 * px(3)}px; background: {c["grid"]};
        border-radius: {px(3)}px; }}
    QSlider::sub-page:horizontal {{ background: {c["accent"]}; border-radius: {px(3)}px; }}
    QSlider::handle:horizontal {{ background: {c["accent"]}; width: {knob}px; border-radius: {knob // 2}px;
        margin: {px(3) - knob // 2}px 0; }}
    QSlider::handle:horizontal:focus {{ background: {c["card"]}; width: {knob - 2 * px(4)}px;
        border: {px(4)}px solid {c["ink"]}; }}
    QProgressBar {{ background: {c["grid"]}; border: none; text-align: center; }}
    QProgressBar::chunk {{ background: {c["accent"]}; }}
    """

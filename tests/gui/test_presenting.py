import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLabel, QLineEdit, QScrollBar, QWidget

from shatterlab.gui.widgets.theme import SMALLEST_TEXT, THEMES, look


def test_presenting_folds_the_sides_away_and_makes_all_text_24_pixels(user):
    user.keys("F5")
    assert user.window.isFullScreen()
    user.present(1920, 1080)
    assert not any(part.isVisible() for part in (user.window.navigation, user.bench.controls, user.window.menuBar()))
    user.keys("C")
    assert user.bench.controls.isVisible()
    assert SMALLEST_TEXT * look.scale >= 24
    assert min(w.font().pixelSize() for w in user.window.findChildren(QWidget) if w.isVisible()) >= 24
    user.keys("Esc")
    assert user.window.navigation.isVisible()


def test_presenting_goes_to_the_chosen_screen_and_back(user):
    user.window.preferences.change(screen="projector")
    user.keys("F5")
    assert (user.window.screen().name(), user.window.size().toTuple()) == ("projector", (1920, 1080))
    user.keys("Esc")
    assert (user.window.screen().name(), user.window.size().toTuple()) == ("laptop", (1600, 900))


def test_a_clicker_steps_and_blanks(user):
    user.present()
    user.keys("PgUp", "PgUp", "PgDown")
    assert user.position == "Sample 19 of 20"
    for key in ("B", "."):
        user.keys(key)
        assert user.window.grab().toImage().pixelColor(900, 500) == QColor("black")
        user.keys("PgDown")
        assert user.window.grab().toImage().pixelColor(900, 500) != QColor("black")
    assert user.position == "Sample 19 of 20"


def test_the_spotlight_dims_the_rest(user):
    before = user.window.grab().toImage().pixelColor(1590, 890)
    user.keys("S")
    assert user.window.grab().toImage().pixelColor(1590, 890).lightness() < before.lightness() / 1.5
    user.keys("Esc")
    assert user.window.grab().toImage().pixelColor(1590, 890) == before


def test_hiding_the_answer_hides_what_gives_it_away(user):
    answer = user.answer
    user.keys("H")
    assert "hidden" in user.answer
    assert user.formula == ""
    assert not user.card("failures").body.isVisible()
    user.keys("H")
    assert user.answer == answer == next(iter(user.bench.panel.cards.values())).body.accessibleDescription()


def test_zoom_scales_everything(user):
    width = user.bench.controls.width()
    user.keys("Ctrl++", "Ctrl++")
    assert (look.scale, user.bench.controls.width()) == (1.25, round(width * 1.25))
    user.keys("Ctrl+-")
    assert look.scale == 1.1
    user.keys("Ctrl+0")
    assert look.scale == 1


def test_a_chart_can_fill_the_stage(user):
    card = user.card("failures")
    user.push(card.enlarge)
    assert card.geometry() == user.bench.panel.rect()
    user.keys("Esc")
    assert card.width() < user.bench.panel.width()


def test_with_motion_off_the_player_stands_only_on_whole_steps(user):
    user.keys("Ctrl+Shift+M")
    seen = set()
    user.bench.playhead.moved.connect(lambda: seen.add(user.bench.playhead.position))
    user.keys("Space")
    user.wait_until(lambda: user.bench.playhead.position >= 2)
    assert seen == {0, 1, 2}


def test_the_question_mark_lists_the_keys(user):
    user.keys("?")
    texts = [label.text() for label in user.dialog.findChildren(QLabel)]
    assert texts[texts.index("Blank the screen") - 1] == "B or ."


def test_every_control_has_an_accessible_name(user):
    user.keys("Ctrl+Shift+N")
    kinds = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit
    shown = [w for w in user.window.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()]
    assert len(shown) > 20
    assert [w for w in shown if not w.accessibleName() and not isinstance(w, QScrollBar)] == []


def contrast(first, second):
    def luminance(color):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted((luminance(first), luminance(second)))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    "role", ["ink", "muted", "neutral", "accent", "positive", "negative", "hypothesis", "error", "bound"]
)
def test_text_and_marks_have_enough_contrast(theme, role):
    with look.borrowed(theme):
        for ground in ("card", "window", "selection"):
            assert contrast(look.ink(role), look.color(ground)) >= (
                7 if (theme, ground) == ("high-contrast", "card") else 4.5
            )
        # Amber is only ever a fill; its lines and text use its ink.
        assert contrast(look.ink(role) if role == "error" else look.color(role), look.color("card")) >= 3

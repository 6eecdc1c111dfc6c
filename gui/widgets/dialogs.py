"""Questions and file choosers. None blocks: each calls back."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QMessageBox, QWidget

from .theme import look

_Button = QMessageBox.StandardButton
# Every file comes first, since published tables have all kinds of endings, or none.
_KINDS = "All files (*);;Scenes and lessons (*.json *.lesson);;Tables (*.csv *.tsv *.txt *.dat *.data *.xlsx *.arff)"


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def sheet(
    parent: QWidget, title: str, layout: QLayout, size: tuple[int, int], dialog: QDialog | None = None
) -> QDialog:
    """Show a dialog of a size in design pixels, or as much of that as the window has."""
    dialog = dialog or QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLayout(layout)
    dialog.resize(min(look.px(size[0]), parent.width() - 20), min(look.px(size[1]), parent.height() - 20))
    present(dialog)
    return dialog


def choose_to_open(parent: QWidget, title: str, near: Path, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, str(near), _KINDS)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    present(dialog)


def choose_to_save(parent: QWidget, title: str, suggestion: Path, then: Callable[[Path], object]) -> None:
    suffix = suggestion.suffix
    dialog = QFileDialog(parent, title, str(suggestion.parent), f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(suggestion.name)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    present(dialog)


def ask_to_save(
    parent: QWidget, what: str, save: Callable[[Callable[[], object]], object], then: Callable[[], object]
) -> None:
    """Call `then` once the work is saved, or knowingly given up."""
    box = QMessageBox(parent)
    box.setWindowTitle("Shatterlab")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{what} has changes that are not saved. Save them first?")
    box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
    box.button(_Button.Discard).setText("&Don't save")
    box.setDefaultButton(_Button.Save)

    def answered() -> None:
        answer = box.standardButton(box.clickedButton()) if box.clickedButton() else _Button.Cancel
        if answer == _Button.Save:
            save(then)
        elif answer == _Button.Discard:
            then()

    box.finished.connect(answered)
    present(box)

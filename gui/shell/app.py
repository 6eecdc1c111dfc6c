"""Setting up the application, and running the window."""

from collections.abc import Sequence

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from shatterlab.engine.resources import RESOURCES
from shatterlab.engine.text import typesetter
from shatterlab.gui.bench import runner
from shatterlab.gui.widgets import stylesheet
from shatterlab.gui.widgets.theme import look

from . import crashes
from .window import Window


def prepare() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setOrganizationName("Shatterlab")
    app.setApplicationName("Shatterlab")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    stylesheet.restyle(app)
    look.changed.connect(lambda: stylesheet.restyle(app))
    runner.make_safe_for_workers(app)
    return app


def open_window(app: QApplication) -> Window:
    runner.Runner(app).call(typesetter.load)  # on another core, while the window is built
    window = Window()
    crashes.install(window.recovery.write_now)
    window.appear()
    runner.compile_loops_in_background()
    return window


def run(source: str | None, assignments: Sequence[str]) -> int:
    app = prepare()
    window = open_window(app)
    if source:
        window.files.open_at_start(source, assignments)
    return app.exec()

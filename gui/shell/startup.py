"""Starting Qt, with a plain message in place of its abort when the machine lacks something."""

import ctypes
import gc
import os
import sys
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, NoReturn

from shatterlab.engine.resources import RESOURCES

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

LOG_NAME = "Shatterlab-log.txt"
_LIBRARIES = RESOURCES / "debian-libraries.txt"
_WITHOUT_QT = "`shatterlab run SCENE` computes a lab without it."
_NO_SCREEN = (
    "there is no screen to open a window on. `shatterlab run SCENE` computes a lab without one, "
    "and `shatterlab render SCENE -o picture.png` draws it."
)
_MESSAGE_BOXES = (
    ("zenity", "--error", "--no-markup", "--title=Shatterlab", "--text"),
    ("kdialog", "--title", "Shatterlab", "--error"),
    ("xmessage", "-center"),
    ("osascript", "-e", "on run argv", "-e", "display alert item 1 of argv", "-e", "end run"),
)


def application(screen: bool) -> "QApplication":
    gc.disable()  # importing makes no garbage, and from here on only the GUI thread may collect
    if not screen:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ.setdefault("QT_QPA_FONTDIR", str(RESOURCES / "fonts"))  # on Windows it would find none, and warn
    elif sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        _give_up(_NO_SCREEN)
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        _give_up(_advice(str(error)))

    def hear(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            _give_up(_diagnosis())

    if isinstance(app := QApplication.instance(), QApplication):
        return app
    qInstallMessageHandler(hear)
    app = QApplication(["shatterlab"])
    qInstallMessageHandler(None)
    return app


def missing_packages() -> list[str]:
    """The Debian packages whose libraries Qt needs and cannot load."""
    missing = []
    for line in _LIBRARIES.read_text().splitlines() if sys.platform == "linux" else ():
        if not line.startswith("#"):
            library, package = line.split()
            try:
                ctypes.CDLL(library)
            except OSError:
                missing.append(package)
    return list(dict.fromkeys(missing))


def _diagnosis() -> str:
    if missing_packages():
        return _advice("a system library is missing")
    if platform := os.environ.get("QT_QPA_PLATFORM"):
        return f"Qt cannot start on the platform {platform!r} that QT_QPA_PLATFORM names. {_WITHOUT_QT}"
    return f"the display does not answer, so {_NO_SCREEN}"


def _advice(cause: str) -> str:
    missing = missing_packages()
    remedy = f" On Debian or Ubuntu: sudo apt-get install {' '.join(missing)}\n" if missing else " "
    return f"Qt cannot start: {cause}.{remedy}{_WITHOUT_QT}"


def opened_from_desktop() -> bool:
    """By a double-click or by dropped files, so that nobody would read what is printed."""
    unread = sys.__stderr__ is None or (hasattr(sys, "frozen") and not sys.__stderr__.isatty())
    return unread and all(map(os.path.exists, sys.argv[1:]))


def explain_failed_start(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The hook for errors until there is a window. It must do without Qt, which may be what failed."""
    import contextlib
    import tempfile
    import traceback

    sys.__excepthook__(kind, error, trace)
    message = f"Shatterlab cannot start: {error}\n\nUnpack its whole folder again, and keep the folder together."
    with contextlib.suppress(OSError):
        log = Path(tempfile.gettempdir(), LOG_NAME)
        log.write_text("".join(traceback.format_exception(kind, error, trace)), "utf-8", "backslashreplace")
        message += f" If that does not help, send this file:\n{log}"
    _show_without_qt(message)


def _show_without_qt(message: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Shatterlab", 0x30)  # with a warning sign
        return
    import shutil
    import subprocess

    for command in _MESSAGE_BOXES:
        if shutil.which(command[0]):
            subprocess.run([*command, message], check=False)
            return


def _give_up(message: str) -> NoReturn:
    print(f"shatterlab: {message}", file=sys.stderr, flush=True)
    if opened_from_desktop():
        _show_without_qt(message)
    os._exit(1)  # returning from Qt's handler of a fatal error would abort


if __name__ == "__main__":
    print(*missing_packages())

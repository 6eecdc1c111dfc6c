"""A lecture hall's PC, played by Wine: no Python, the folder on a read-only stick, a keyboard and a screen."""

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageGrab

T = TypeVar("T")

CACHE = Path(os.environ["SHATTERLAB_CACHE"])
PATIENCE = 180  # seconds


class Failure(Exception):
    pass


def wait_for(what: str, found: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):  # a file that is not there yet
            if answer := found():
                return answer
        time.sleep(0.2)
    raise Failure(f"waited in vain for {what}")


def as_on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class WindowsPC:
    def __init__(self, archive: Path, scratch: Path) -> None:
        self.folder, self.documents = scratch / "Clé USB" / "Shatterlab", scratch / "Mes données"
        self._prefix = CACHE / "prefix-hall"
        self.home = self._prefix / "drive_c/users/root/AppData/Local/Shatterlab/Shatterlab"
        self._environment = os.environ | {"WINEPREFIX": str(self._prefix), "WINEPATH": "", "DISPLAY": ""}
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(self.folder.parent)
        self.documents.mkdir()
        if not (self._prefix / "complete").exists():
            self._run("wineboot", "--init")
            self._run("wineserver", "--wait")
            # Windows has this library of its own, and Wine's lacks functions that numpy needs.
            shutil.copy(CACHE / "python-windows" / "ucrtbase.dll", self._prefix / "drive_c/windows/system32")
            (self._prefix / "complete").touch()

    @contextlib.contextmanager
    def switched_on(self, width: int, height: int, percent: int) -> Iterator[None]:
        """With a user who has never run Shatterlab."""
        shutil.rmtree(self.home, ignore_errors=True)
        number = next(n for n in itertools.count(28) if not Path(f"/tmp/.X{n}-lock").exists())
        self._environment["DISPLAY"] = f":{number}"
        dpi = str(96 * percent // 100)
        with contextlib.ExitStack() as running:
            running.enter_context(
                self._serving("Xvfb", f":{number}", "-noreset", "-screen", "0", f"{width}x{height}x24")
            )
            wait_for("the screen", lambda: self._xdotool("getdisplaygeometry"))
            running.enter_context(self._serving("openbox"))
            desktop = r"HKCU\Control Panel\Desktop"
            self._run("wine", "reg", "add", desktop, "/v", "LogPixels", "/t", "REG_DWORD", "/d", dpi, "/f")
            self._run("wineserver", "--wait")
            self._run("wineserver", "--persistent")
            running.callback(self._run, "wineserver", "--kill")
            self._run("wineboot")  # so that Wine's own start is not counted as Shatterlab's
            yield

    def console(self, *arguments: str, typed: bytes = b"", variable: str = "") -> subprocess.CompletedProcess[bytes]:
        """`variable` is one for the environment, as NAME=VALUE."""
        command = self._in_wine(*variable.split(), "wine", str(self.folder / "shatterlab-console.exe"), *arguments)
        return subprocess.run(
            command, input=typed, capture_output=True, env=self._environment, cwd=self.documents, timeout=2 * PATIENCE
        )

    def double_click(self, *dropped: Path) -> None:
        """Through Windows' shell, so that the program has no console and no standard streams."""
        self._run("wine", "start", *map(as_on_windows, (self.folder / "Shatterlab.exe", *dropped)))
        self.wait_for_window("Shatterlab")

    def kill(self) -> None:
        os.kill(int(self._xdotool("getactivewindow", "getwindowpid")), signal.SIGKILL)
        self.wait_until_closed()

    def wait_until_closed(self) -> None:
        wait_for("the window to go", lambda: not self._xdotool("search", "--onlyvisible", "--name", "Shatterlab"))

    def title(self) -> str:
        """Of the window in front. Wine may leave none in front when a file chooser closes."""
        if not (title := self._xdotool("getactivewindow", "getwindowname")):
            self._xdotool("search", "--onlyvisible", "--name", "Shatterlab", "windowactivate")
        return title

    def window_size(self) -> str:
        return self._xdotool("getactivewindow", "getwindowgeometry").rpartition(" ")[2]

    def wait_for_window(self, words: str) -> None:
        wait_for(f"a window with {words!r} in its title", lambda: words in self.title())

    def press(self, *keys: str) -> None:
        self._xdotool("key", "--delay", "150", *keys)

    def choose_file(self, title: str, path: Path) -> None:
        """One of the documents, where choosers begin. Wine loses accents that are typed."""
        wait_for(f"the file chooser {title!r}", lambda: self.title() == title)
        self.screenshot()
        self.press("Home", "shift+End")
        self._xdotool("type", "--delay", "40", path.name)
        self.press("Return")

    def screenshot(self) -> Image.Image:
        """Once the screen has been still for a second, or has kept moving for ten."""
        shots: list[Image.Image] = []
        while len(shots) < 20 and not (len(shots) > 2 and shots[-1] == shots[-2] == shots[-3]):
            time.sleep(0.5)
            shots.append(ImageGrab.grab(xdisplay=self._environment["DISPLAY"]))
        return shots[-1]

    def _xdotool(self, *arguments: str) -> str:
        environment = self._environment | {"LC_ALL": "C.UTF-8"}
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True).stdout.decode().strip()

    def _in_wine(self, *command: str) -> list[str]:
        folders = ["--share", self._prefix, "--share", self.documents, "--read-only", self.folder]
        return [*map(str, (Path(__file__).with_name("wine"), *folders)), *command]

    def _run(self, *command: str) -> None:
        with self._serving(*self._in_wine(*command)) as process:
            process.wait(600)

    @contextlib.contextmanager
    def _serving(self, *command: str) -> Iterator[subprocess.Popen[bytes]]:
        quiet = subprocess.DEVNULL
        with subprocess.Popen(
            command, env=self._environment, cwd=self.documents, stdin=quiet, stdout=quiet, stderr=quiet
        ) as process:
            try:
                yield process
            finally:
                process.terminate()

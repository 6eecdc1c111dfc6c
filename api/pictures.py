"""Drawing, by a process that is started for the first picture and kept for the next."""

import atexit
import os
import pickle
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, NamedTuple

from shatterlab.engine.lab import Result
from shatterlab.engine.scene import Model, Refusal, choice, setting

from .processes import Child, ChildEnded

NOTEBOOK_SIZE = (1120, 700)


class PictureOptions(Model):
    """The options of `shatterlab render`, which checks their values against the result."""

    size: tuple[int, int] = setting((1600, 900), "Size", "In pixels.")
    step: float | None = setting(None, "Step", "The player's position, or where a GIF ends.")
    steps: tuple[int, int | None] | None = setting(None, "Steps", "The first and the last; None is the end.")
    theme: str = choice("light", "Theme", "The colours.", {name: name for name in ("light", "dark", "high-contrast")})
    chart: str | None = setting(None, "Chart", "One chart instead of the whole lab.")
    bare: bool = setting(False, "Bare", "Only the figure.")
    hide_answer: bool = setting(False, "Hide the answer", "As the room sees it before guessing.")


class PictureRequest(NamedTuple):
    content: bytes  # a pickled result, or its scene
    path: Path
    options: PictureOptions


class _Renderer:
    def __init__(self) -> None:
        self._child: Child | None = None
        self._lock = threading.Lock()

    def draw(self, drawing: PictureRequest) -> None:
        with self._lock:
            if self._child and self._child.process.poll() is not None:
                self.stop()
            self._child = self._child or Child("pictures")
            try:
                refusal = self._child.ask(drawing)
            except ChildEnded as ended:
                raise RuntimeError(f"the process that draws has ended: {ended}") from None
        if refusal:
            raise Refusal(refusal)

    def stop(self) -> None:
        if self._child:
            self._child.stop()
        self._child = None

    def forget(self) -> None:
        """A forked copy of the caller must neither use the caller's process nor keep it alive."""
        if self._child:
            self._child.disconnect()
        self._child, self._lock = None, threading.Lock()


_renderer = _Renderer()
atexit.register(_renderer.stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_renderer.forget)


def save(result: Result[Any], path: Path, options: PictureOptions) -> None:
    _renderer.draw(PictureRequest(_pickled(result), path.absolute(), options))


def _pickled(result: Result[Any]) -> bytes:
    """Sending the result saves running its scene again. One that holds a cache or a generator cannot be sent."""
    import cloudpickle  # many results hold functions, such as the curve of a bound

    try:
        return bytes(cloudpickle.dumps(result))
    except (pickle.PicklingError, TypeError):
        return pickle.dumps(result.scene)


def mimebundle(result: Result[Any], text: str, step: int | None = None) -> dict[str, Any]:
    """What a notebook shows."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        save(result, path, PictureOptions(size=NOTEBOOK_SIZE, step=step))
        return {"image/png": path.read_bytes(), "text/plain": text}

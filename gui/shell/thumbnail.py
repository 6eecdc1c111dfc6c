"""A small picture of a lab, for choosing among examples."""

from pathlib import Path
from typing import Any

from shatterlab.engine import labs, opening
from shatterlab.engine.lab import Result
from shatterlab.gui.bench.runner import Runner
from shatterlab.gui.export.snapshot import Framing, Snapshot
from shatterlab.gui.widgets.picture import FittedImage
from shatterlab.gui.widgets.theme import look

_PIXELS = 1200, 850
_BROWSING = 0.12  # seconds, so that a row which is only passed over is not computed


class Thumbnail(FittedImage):
    def __init__(self) -> None:
        super().__init__("Preview")
        self._runner = Runner(self)
        self._runner.produced.connect(self._take)

    def show_scene(self, path: Path | None) -> None:
        self.set_image(None)
        self._runner.cancel()
        if path:
            self._runner.start(lambda: labs.run(opening.scene(path)), _BROWSING)

    def _take(self, result: Result[Any]) -> None:
        if result.progress == 1:
            with Snapshot(result, Framing(_PIXELS, look.theme, compact=True)) as snapshot:
                snapshot.seek(None)
                self.set_image(snapshot.image())
                self.setAccessibleDescription(snapshot.view.answer.text())

"""The search's index: the engine's entries, the panels' charts and the window's commands."""

from collections.abc import Mapping
from functools import cache, partial

from PySide6.QtCore import QObject, Signal

from shatterlab.engine import labs
from shatterlab.engine.search import sources
from shatterlab.engine.search.entry import SearchEntry
from shatterlab.engine.search.index import Index
from shatterlab.engine.search.sources import Chart
from shatterlab.gui import panels
from shatterlab.gui.bench.experiment_panel import ExperimentPanel
from shatterlab.gui.bench.runner import Runner


@cache
def charts_of(lab: str) -> list[Chart]:
    """Each once, with the first experiment that has it. The stage is found as its lab or experiment."""
    panel = panels.find(lab)
    if issubclass(panel, ExperimentPanel):
        listed = [(each, {panel.CHOSEN_BY: key}) for key, view in panel.EXPERIMENTS.items() for each in view.pictures]
    else:
        listed = [(each, {}) for each in panel.PICTURES]
    charts: dict[object, Chart] = {}
    for picture, experiment in listed:
        if picture.title and picture.name != panel.PICTURES[0].name:
            charts.setdefault(picture, Chart(picture.name, picture.title, experiment))
    return list(charts.values())


@cache
def _entries() -> list[SearchEntry]:
    return sources.everything({lab: charts_of(lab) for lab in labs.TITLES})


def build(commands: Mapping[str, str]) -> Index:
    """`commands` has each one's menu and key. Those that only go to a lab are left to the lab's own entry."""
    listed = (name for name in commands if name not in labs.TITLES.values())
    return Index([*_entries(), *(SearchEntry("command", name, within=commands[name], name=name) for name in listed)])


class IndexLoader(QObject):
    """Builds the index in a worker. Only the panels are imported on the GUI thread, one at a time."""

    loaded = Signal()

    def __init__(self, commands: Mapping[str, str], parent: QObject) -> None:
        super().__init__(parent)
        self.index = Index(sources.of_labs())  # until the whole is there
        self.complete = False
        self._commands, self._labs = commands, list(labs.TITLES)
        self.runner = Runner(self)
        self.runner.produced.connect(self._take)
        self._go_on()

    def _go_on(self) -> None:
        self.runner.call(partial(labs.find, self._labs[0]) if self._labs else partial(build, self._commands))

    def _take(self, produced: object) -> None:
        if isinstance(produced, Index):
            self.index, self.complete = produced, True
            self.loaded.emit()
        else:
            charts_of(self._labs.pop(0))
            self._go_on()

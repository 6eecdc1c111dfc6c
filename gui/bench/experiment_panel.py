"""The panel of a lab that holds several experiments, each with its own pictures and controls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from shatterlab.engine.lab import Bools
from shatterlab.engine.trials import next_trial
from shatterlab.gui.controls.kinds import Control, for_field
from shatterlab.gui.plotting import Card, Picture

from .panel import Controls, Panel, R, S

Show = Callable[[Card, Any, float, Any], None]  # fills a card, given the result, the position and the lab's gestures
FrontAndFolded = tuple[Controls, Controls]

CHART = "chart"  # the field of the scene that chooses a chart, where there is not room for all


class Gestures(Generic[S]):
    """What a touch on a lab's pictures does. Each lab adds its own."""

    def __init__(self, panel: Panel[S, Any]) -> None:
        self.panel, self.playhead, self.edit = panel, panel.playhead, panel.edit

    @property
    def scene(self) -> S:
        """The newest scene, which may be ahead of the picture that is touched."""
        return self.panel.scene

    def replay(self, among: Bools) -> bool:
        """Stage the next of the trials that are marked in `among`, if there is one."""
        trial = next_trial(among, self.panel.document.scene.trial)
        return trial is not None and self.edit(trial=trial)


@dataclass(frozen=True)
class ExperimentView:
    """What one experiment puts in the panel."""

    pictures: Mapping[Picture, Show]  # the stage, and then the charts
    controls: Callable[[Any, Any], FrontAndFolded]  # from the scene and the gestures
    restarting: tuple[str, ...] = ()  # the fields that change what the player's steps mean


class ExperimentPanel(Panel[S, R]):
    """Subclasses list their experiments, name the class of their gestures, and arrange the cards.

    CHART among the controls in front offers the charts that share the last place, and is left out if only one does.
    """

    EXPERIMENTS: ClassVar[Mapping[str, ExperimentView]]
    CHOSEN_BY: ClassVar[str] = "experiment"  # the field of the scene that holds a key of EXPERIMENTS
    GESTURES: ClassVar[type[Gestures[Any]]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.PICTURES = [picture for view in cls.EXPERIMENTS.values() for picture in view.pictures]

    def build(self) -> None:
        self.gestures = self.GESTURES(self)

    @property
    def chart_places(self) -> int:
        """How many charts there is room for."""
        return 1

    def experiment(self, scene: S) -> ExperimentView:
        return self.EXPERIMENTS[getattr(scene, self.CHOSEN_BY)]

    def charts(self, scene: S) -> list[Picture]:
        return list(self.experiment(scene).pictures)[1:]

    def pictures(self, result: R) -> Sequence[Picture]:
        stage = next(iter(self.experiment(result.scene).pictures))
        return [stage, *self.charts(result.scene)]

    def chart_cards(self, scene: S) -> list[Card]:
        """The charts to arrange: the first ones, and in the last place the one that the scene chooses."""
        sharing = self._sharing_last_place(scene)
        first = [chart.name for chart in self.charts(scene) if chart.name not in sharing]
        return [self.cards[name] for name in (*first, self._chosen_chart(scene))]

    def controls(self, scene: S) -> Controls:
        front, _ = self.experiment(scene).controls(scene, self.gestures)
        controls: list[str | Control] = [self.CHOSEN_BY]
        for control in front:
            if control != CHART:
                controls.append(control)
            elif len(sharing := self._sharing_last_place(scene)) > 1:
                controls.append(for_field(scene, CHART, self.edit, value=self._chosen_chart(scene), options=sharing))
        return controls

    def more_controls(self, scene: S) -> Controls:
        _, folded = self.experiment(scene).controls(scene, self.gestures)
        return folded

    def keeps_position(self, old: S, new: S) -> bool:
        return not old.changes(new) & {self.CHOSEN_BY, *self.experiment(new).restarting}

    def draw(self, result: R, t: float) -> None:
        for picture, show in self.experiment(result.scene).pictures.items():
            if (card := self.cards[picture.name]).isVisibleTo(self):
                show(card, result, t, self.gestures)

    def _sharing_last_place(self, scene: S) -> dict[str, str]:
        """Those charts' titles, by name."""
        charts = self.charts(scene)
        last_place = min(self.chart_places, len(charts)) - 1
        return {chart.name: chart.title for chart in charts[last_place:]}

    def _chosen_chart(self, scene: S) -> str:
        sharing = self._sharing_last_place(scene)
        wanted: str = getattr(scene, CHART)
        return wanted if wanted in sharing else next(iter(sharing))

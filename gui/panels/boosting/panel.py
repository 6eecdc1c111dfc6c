"""The Boosting lab's panel."""

from functools import partial

from PySide6.QtWidgets import QWidget

from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import CHARTS, SCALES, BoostingScene
from shatterlab.engine.labs.boosting.timeline import MARK, REWEIGHT, moment, step_of, voted
from shatterlab.gui.bench.data_controls import DataControls, data_controls
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.charts.point_stage import FramedPlot
from shatterlab.gui.charts.table_notes import with_notes
from shatterlab.gui.plotting.arrangement import Slot, Split, column, fixed, row, share
from shatterlab.gui.plotting.card import Card

from . import charts, rules, tables
from .chips import Chip
from .gestures import StumpInHand
from .rounds_chart import ChartInput
from .stage import Manner, WeightStage

HURRIED = 6  # steps a second, beyond which a round's phases are not told apart
WEIGHTS = 220  # design pixels, in a vast room
RULES, RULES_WIDTH = 106, 170  # design pixels for the rules: under the stage, or beside it
TABS = {
    "errors": "Errors",
    "edges": "Edges",
    "margins": "Margins",
    "point": "Point",
    "table": "Rounds",
    "weights": "Weights",
    "loss": "Cost",
}
SCALE_TABS = {"linear": "Linear", "log": "Log error", "log-rounds": "Log round"}
BOUNDS = "bound", "product", "promise"  # parts of the charts
SHOW = {
    "errors": charts.show_errors,
    "edges": charts.show_edges,
    "margins": charts.show_margins,
    "point": charts.show_point,
    "table": tables.show_table,
    "loss": charts.show_loss,
}


class BoostingPanel(Panel[BoostingScene, BoostingResult]):
    def build(self) -> None:
        stage = self.card("stage", "The points and their weights", body=(plot := FramedPlot()))
        self.rules = self.card("rules", "The rules", gives_away=True)
        for name, title in CHARTS.items():
            self.card(name, title, gives_away=True)
        self.notes = self.card("notes", "Notes on the table", body=QWidget())
        self.editor = PointEditor(self.document, self._edit_points, self._touched)
        self.own = StumpInHand(self)
        self.stage = WeightStage(stage, plot, self.editor, self.own, self.playhead.seek)
        self._dragging = False
        self._choosers = {
            (field, value): partial(self._choose, field, value)
            for field, values in (("chart", CHARTS), ("scale", SCALES))
            for value in values
        }
        stage.plot.dragging.connect(self._set_dragging)
        self.document.changed.connect(self._select_followed_point)
        self._select_followed_point()

    def arrangement(self, result: BoostingResult) -> Card | Split:
        data = result.history.data
        return with_notes(self._pictures(result), self.notes, data.name, data.notes, self.room[0])

    def _pictures(self, result: BoostingResult) -> Split:
        stage, shown = self.cards["stage"], self._charts(result)
        with_rules = column(stage, fixed(RULES, self.rules))
        if len(shown) == len(CHARTS):
            weights = self.cards["weights"]
            shown.remove(weights)
            stacked = column(stage, fixed(RULES, self.rules), fixed(WEIGHTS, weights))
            return row(share(2, stacked), column(*shown[:3]), column(*shown[3:]))
        if shown[-1].name == "weights":  # a column for each point needs the whole width
            if not self.tall:
                return row(share(42, stage), share(58, shown[-1]))
            return column(
                share(3, row(share(3, stage), share(2, shown[0])) if shown[1:] else stage), share(2, shown[-1])
            )
        if not self.tall:
            return row(share(56, stage), share(44, column(shown[0], fixed(RULES, self.rules))))
        if len(shown) == 1:
            return column(share(3, stage), share(2, shown[0]))
        if not self.wide:
            return column(share(3, row(stage, fixed(RULES_WIDTH, self.rules))), share(2, row(*shown)))
        return row(share(63, with_rules), Slot(column(*shown), 37, 60 * (self.room[0] < 960)))

    def controls(self, scene: BoostingScene) -> Controls:
        data, own = self._data_controls(), self.own.controls(scene, self.result.history.data if self.result else None)
        if scene.draft:
            return [data.source, "rounds", *own]
        return [data.source, *data.front, "weak_learner", "rounds", *own, data.table]

    def more_controls(self, scene: BoostingScene) -> Controls:
        data = self._data_controls()
        aside: Controls = [*data.front, "weak_learner", data.table] if scene.draft else []
        return [*aside, *data.more, "chart", "scale", "slow_rounds"]

    def keeps_position(self, old: BoostingScene, new: BoostingScene) -> bool:
        """Another data set opens at its end; touching the points leaves the player where it is."""
        presets = [getattr(scene.data, "preset", None) for scene in (old, new)]
        if presets[1] is None:
            return new.view is not None or new.data is old.data
        return presets[0] in (presets[1], None)

    def draw(self, result: BoostingResult, t: float) -> None:
        playhead, (number, phase) = self.playhead, moment(t)
        hurried = playhead.playing and result.pace(playhead.step) * playhead.speed > HURRIED
        following, numbered = (self.cards[name].isVisibleTo(self) for name in ("point", "weights"))
        self.stage.show(result, t, Manner(hurried, self.concealed, following, numbered, self.live, self.bare))
        if self.bare and self.rules.isVisibleTo(self) and rules.adds_up(result):
            rules.show_sum(self.rules, result, number, 0 if self.concealed else voted(t))
        elif self.rules.isVisibleTo(self):
            rules.show_rules(self.rules, result, number, number - (phase < REWEIGHT and not hurried), self._seek_round)
        shown = self._charts(result)
        for card in (self.cards[name] for name in CHARTS if self.cards[name].isVisibleTo(self)):
            # A rule's error is known once its mistakes are marked, and a point's weight once it has moved.
            known = {"edges": MARK, "point": REWEIGHT, "weights": REWEIGHT, "table": 0}.get(card.name)
            done = voted(t) if known is None or hurried else number - (phase < known)
            tabs = self._tabs(result, card, shown) if self.live and not self.bare else ()
            staged = [picture for picture in self.staged if picture.name == card.name]
            bounded = not staged or any(map(staged[0].shows, BOUNDS))
            showing = ChartInput(result, done, self._seek_round, tabs, bounded)
            if card.name == "weights":
                tables.show_weights(card, showing, number - (phase < MARK), self._follow)
            else:
                SHOW[card.name](card, showing)
        self.own.notice(result)

    def _charts(self, result: BoostingResult) -> list[Card]:
        """The errors and the chosen chart, or only the chosen one where the room is short. A vast room has them all."""
        chart, (width, height) = result.scene.chart, self.room
        if width >= 1700 and height >= 900:
            return [self.cards[name] for name in CHARTS]
        if not self.tall or width < 720:
            return [self.cards[chart]]
        return [self.cards["errors"], self.cards["edges" if chart == "errors" else chart]]

    def _tabs(self, result: BoostingResult, card: Card, shown: list[Card]) -> tuple[Chip, ...]:
        if len(shown) == len(CHARTS) and card.name != "errors":
            return ()
        if card.name == "errors" and len(shown) > 1:
            field, titles, tips, chosen = "scale", SCALE_TABS, SCALES, result.scene.scale
        else:
            # The costs serve the proof, so they are chosen from the list of charts and add no tab until then.
            omitted = {"errors" if len(shown) > 1 else "", "loss"} - {card.name}
            titles = {name: title for name, title in TABS.items() if name not in omitted}
            field, tips, chosen = "chart", CHARTS, card.name
        return tuple(
            Chip(key, text, tips[key], self._choosers[field, key], key == chosen) for key, text in titles.items()
        )

    def _choose(self, field: str, value: str) -> None:
        self.edit(**{field: value})
        if field == "chart" and self.enlarged:
            self.enlarge(self.cards[value])

    def _data_controls(self) -> DataControls:
        return data_controls(self.editor, self.result.history.data if self.result else None, self.table_asked.emit)

    def _seek_round(self, number: int) -> None:
        self.playhead.seek(step_of(number))

    def _follow(self, row: int) -> None:
        self.edit(point=row + 1)

    def _set_dragging(self, dragging: bool) -> None:
        self._dragging = dragging

    def _selected_point(self) -> int | None:
        return None if self.editor.selected is None else self.editor.selected + 1

    def _edit_points(self, **changes: object) -> bool:
        """Erasing renumbers the points, so the followed one changes in the same edit."""
        return self.edit(**{"point": self._selected_point(), **changes})

    def _touched(self) -> None:
        """A click on a point shows its history. A drag leaves the chart as it is."""
        point = self._selected_point()
        if point != self.scene.point:
            stays = not point or self._dragging or self.scene.chart == "weights"
            self.edit(point=point, chart=self.scene.chart if stays else "point")
        self.changed.emit()

    def _select_followed_point(self) -> None:
        self.editor.selected = self.scene.point and self.scene.point - 1


PANEL = BoostingPanel

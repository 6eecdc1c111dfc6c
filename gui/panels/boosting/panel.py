"""The Boosting lab's panel."""

from functools import partial

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.boosting.result import BoostingResult
from shatterlab.engine.labs.boosting.scene import CHARTS, SCALES, BoostingScene
from shatterlab.engine.labs.boosting.timeline import MARK, PICK, REWEIGHT, round_and_phase, step_of, voted
from shatterlab.gui.bench.data_controls import data_controls
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.plotting import Card, Picture
from shatterlab.gui.plotting.arrangement import Slot, Split, column, fixed, flex, row

from . import charts, rules, stage, tables
from .chips import Chip
from .gestures import DraftStumpEditor
from .rounds_chart import ChartInput
from .stage import DrawOptions, WeightStage

TOO_FAST = 6  # steps a second, beyond which a round's phases are not told apart

# In design pixels.
WEIGHTS_HEIGHT = 220
RULES_HEIGHT, RULES_WIDTH = 106, 170  # under the stage, or beside it
ALL_CHARTS_ROOM = 1700, 900  # the width and height from which every chart is on show
TWO_CHARTS_WIDTH = 720
NARROW, NARROW_CHARTS_BONUS = 960, 60  # below this width, the charts get this much beyond their share

TABS = {
    "errors": "Errors",
    "edges": "Edges",
    "margins": "Margins",
    "point": "Point",
    "table": "Rounds",
    "weights": "Weights",
    "loss": "Loss",
}
SCALE_TABS = {"linear": "Linear", "log": "Log error", "log-rounds": "Log round"}
SHOW = {
    "errors": charts.show_errors,
    "edges": charts.show_edges,
    "margins": charts.show_margins,
    "point": charts.show_point,
    "table": tables.show_table,
    "loss": charts.show_loss,
}


class BoostingPanel(Panel[BoostingScene, BoostingResult]):
    PICTURES = (
        stage.STAGE, rules.RULES, charts.ERRORS, charts.EDGES, charts.MARGINS, charts.POINT, tables.TABLE,
        tables.WEIGHTS, charts.LOSS,
    )  # fmt: skip

    def build(self) -> None:
        self.rules = self.cards[rules.RULES.name]
        self.editor = PointEditor(self.document, self._edit_points, self._selection_changed)
        self.own = DraftStumpEditor(self)
        self.stage = WeightStage(self.cards["stage"], self.editor, self.own, self.playhead.seek)
        self._dragging = False
        self._choosers = {
            (field, value): partial(self._choose, field, value)
            for field, values in (("chart", CHARTS), ("scale", SCALES))
            for value in values
        }
        self.cards["stage"].plot.dragging.connect(self._set_dragging)
        self.document.changed.connect(self._select_followed_point)
        self._select_followed_point()

    def pictures(self, result: BoostingResult) -> list[Picture]:
        absent = {*stage.absent_parts(result), *charts.absent_parts(result)}
        the_rules = rules.RULES if rules.fits_as_sum(result) else rules.RULES.without(rules.SUM_PARTS)
        return [(the_rules if picture is rules.RULES else picture).without(absent) for picture in self.PICTURES]

    def dataset(self, result: BoostingResult) -> Dataset:
        return result.history.data

    def arrangement(self, result: BoostingResult) -> Split:
        points, shown = self.cards["stage"], self._charts(result)
        with_rules = column(points, fixed(RULES_HEIGHT, self.rules))
        if len(shown) == len(CHARTS):
            weights = self.cards["weights"]
            shown.remove(weights)
            stacked = column(points, fixed(RULES_HEIGHT, self.rules), fixed(WEIGHTS_HEIGHT, weights))
            return row(flex(2, stacked), column(*shown[:3]), column(*shown[3:]))
        if shown[-1].name == "weights":  # a column for each point needs the whole width
            if not self.tall:
                return row(flex(42, points), flex(58, shown[-1]))
            return column(flex(3, row(flex(3, points), flex(2, shown[0])) if shown[1:] else points), flex(2, shown[-1]))
        if not self.tall:
            return row(flex(56, points), flex(44, column(shown[0], fixed(RULES_HEIGHT, self.rules))))
        if len(shown) == 1:
            return column(flex(3, points), flex(2, shown[0]))
        if not self.wide:
            return column(flex(3, row(points, fixed(RULES_WIDTH, self.rules))), flex(2, row(*shown)))
        bonus = NARROW_CHARTS_BONUS if self.room[0] < NARROW else 0
        return row(flex(63, with_rules), Slot(column(*shown), 37, bonus))

    def controls(self, scene: BoostingScene) -> Controls:
        data = data_controls(self, self.editor)
        own = self.own.controls(scene, self.result.history.data if self.result else None)
        if scene.draft:
            return [data.source, "rounds", *own]
        return [data.source, *data.front, "weak_learner", "rounds", *own, data.table]

    def more_controls(self, scene: BoostingScene) -> Controls:
        data = data_controls(self, self.editor)
        aside: Controls = [*data.front, "weak_learner", data.table] if scene.draft else []
        return [*aside, *data.more, "chart", "scale", "slow_rounds"]

    def keeps_position(self, old: BoostingScene, new: BoostingScene) -> bool:
        """Another data set opens at its end; touching the points leaves the player where it is."""
        presets = [getattr(scene.data, "preset", None) for scene in (old, new)]
        if presets[1] is None:
            return new.view is not None or new.data is old.data
        return presets[0] in (presets[1], None)

    def draw(self, result: BoostingResult, t: float) -> None:
        playhead, (number, phase) = self.playhead, round_and_phase(t)
        too_fast = playhead.playing and result.pace(playhead.step) * playhead.speed > TOO_FAST

        def rounds_through(last_phase: int) -> int:
            """How many rounds have reached this phase."""
            return number if phase >= last_phase else number - 1

        following, numbered = (self.cards[name].isVisibleTo(self) for name in ("point", "weights"))
        self.stage.show(result, t, DrawOptions(too_fast, following, numbered, self.interactive, self.bare))
        if self.bare and self.rules.isVisibleTo(self) and rules.fits_as_sum(result):
            rules.show_sum(self.rules, result, number, voted(t))
        elif self.rules.isVisibleTo(self):
            weighed = number if too_fast else rounds_through(REWEIGHT)
            rules.show_rules(self.rules, result, number, weighed, self._seek_round)
        shown = self._charts(result)
        for card in (self.cards[name] for name in CHARTS if self.cards[name].isVisibleTo(self)):
            # A rule's error is known once its mistakes are marked, and a point's weight once it has moved.
            known = {"edges": MARK, "point": REWEIGHT, "weights": REWEIGHT, "table": PICK}.get(card.name)
            done = voted(t) if known is None or too_fast else rounds_through(known)
            tabs = self._tabs(result, card, shown) if self.shows_hints else ()
            staged = [picture for picture in self.staged if picture.name == card.name]
            bounded = not staged or any(staged[0].shows(part.name) for part in charts.BOUNDS)
            chart = ChartInput(result, done, self._seek_round, tabs, bounded)
            if card.name == "weights":
                tables.show_weights(card, chart, rounds_through(MARK), self._follow)
            else:
                SHOW[card.name](card, chart)
        self.own.play_committed(result)

    def _charts(self, result: BoostingResult) -> list[Card]:
        """The errors and the chosen chart, or only the chosen one where the room is short. A vast room has them all."""
        chart, (width, height) = result.scene.chart, self.room
        if width >= ALL_CHARTS_ROOM[0] and height >= ALL_CHARTS_ROOM[1]:
            return [self.cards[name] for name in CHARTS]
        if not self.tall or width < TWO_CHARTS_WIDTH:
            return [self.cards[chart]]
        return [self.cards["errors"], self.cards["edges" if chart == "errors" else chart]]

    def _tabs(self, result: BoostingResult, card: Card, shown: list[Card]) -> tuple[Chip, ...]:
        if len(shown) == len(CHARTS) and card.name != "errors":
            return ()
        if card.name == "errors" and len(shown) > 1:
            field, titles, tips, chosen = "scale", SCALE_TABS, SCALES, result.scene.scale
        else:
            # The loss serves the proof, so it is chosen from the list of charts and adds no tab until then.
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

    def _selection_changed(self) -> None:
        """A click on a point shows its history. A drag leaves the chart as it is."""
        point = self._selected_point()
        if point != self.scene.point:
            stays = not point or self._dragging or self.scene.chart == "weights"
            self.edit(point=point, chart=self.scene.chart if stays else "point")
        self.changed.emit()

    def _select_followed_point(self) -> None:
        self.editor.selected = self.scene.point and self.scene.point - 1


PANEL = BoostingPanel

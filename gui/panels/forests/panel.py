"""The Forests lab's panel."""

from functools import partial

from PySide6.QtWidgets import QWidget

from shatterlab.engine.labs.forests.result import ForestsResult
from shatterlab.engine.labs.forests.scene import ForestsScene
from shatterlab.gui.bench.data_controls import DataControls, data_controls
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.charts.point_stage import stage_axes
from shatterlab.gui.charts.table_notes import with_notes
from shatterlab.gui.controls.kinds import Choice, Control, Number
from shatterlab.gui.plotting.arrangement import Split, column, fixed, row, share
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card

from . import charts, comparison, diagram, stage, wall
from .diagram import Focus
from .frame import Frame

TALL = 560  # design pixels in which two cards fit above each other
HURRIED, SAMPLED = 4, 10  # beyond this many trees a second, the diagram shows only one tree in so many
DEPTHS = (1, 2, 3, 4, 6, 8, 12)


class ForestsPanel(Panel[ForestsScene, ForestsResult]):
    def build(self) -> None:
        self.stage = self.card("stage", "The vote")
        self.diagram = self.card("diagram", "One tree")
        self.chart = self.card("chart", "Errors and samples")
        self.agreement = self.card("agreement", "How much the trees agree", gives_away=True)
        self.wall = self.card("wall", "The single trees")
        self.notes = self.card("notes", "Notes on the table", body=QWidget())
        self.editor = PointEditor(self.document, self.edit, self.changed.emit)
        self.inspected: int | None = None  # a tree that is shown alone
        self._focus = Focus()
        self._position = 0.0

    def arrangement(self, result: ForestsResult) -> Card | Split:
        return with_notes(self._cards(result), self.notes, result.data.name, result.data.notes, self.room[0])

    def _cards(self, result: ForestsResult) -> Card | Split:
        show, tall, square = result.scene.show, self.room[1] >= TALL, self.aspect < 1.4
        alone = self.chart if result.scene.chart == "agreement" else None
        if show == "compare" and square:
            return column(share(1.7, self.stage), alone or row(share(1.15, self.chart), self.agreement))
        if show == "compare" and not tall and result.scene.chart == "auto":
            return self.stage
        if show == "compare":
            evidence = (alone or column(share(1.2, self.chart), self.agreement)) if tall else self.chart
            return row(share(1.6, self.stage), evidence)
        if show == "wall":
            return row(column(share(1.5, self.stage), self.chart) if tall else self.stage, share(1.1, self.wall))
        if not self._has_diagram(result):
            return column(share(1.3, self.stage), self.chart) if square else row(share(1.15, self.stage), self.chart)
        if not tall:
            return row(share(1.2, self.stage), self.diagram, self.chart)
        if square:
            return column(share(1.7, row(share(1.3, self.stage), self.diagram)), row(share(1.3, self.chart), self.wall))
        left = column(self.stage, fixed(128, self.wall))
        return row(left, column(share(1.25, self.diagram), self.chart))

    def _has_diagram(self, result: ForestsResult) -> bool:
        width, height = self.room
        return result.scene.show == "trees" and width >= (720 if height >= TALL else 1050)

    def controls(self, scene: ForestsScene) -> Controls:
        data = self._data_controls()
        return [data.source, *data.front, self._features_control(scene), "trees", "show", data.table]

    def more_controls(self, scene: ForestsScene) -> Controls:
        depths = sorted({*DEPTHS, scene.max_depth or DEPTHS[0]})
        depth = Choice(
            "max_depth", "Depth", "How many splits may lie between a root and a leaf.",
            scene.max_depth or 0, {0: "Until every leaf is pure"} | {n: f"At most {n}" for n in depths},
            lambda depth: self.edit(max_depth=depth or None),
        )  # fmt: skip
        last = "weak_learner" if scene.show == "compare" else "slow_trees"
        return [*self._data_controls().more, "chart", depth, "bootstrap", last]

    def _data_controls(self) -> DataControls:
        return data_controls(self.editor, self.result.data if self.result else None, self.table_asked.emit)

    def _features_control(self, scene: ForestsScene) -> Control:
        """The one control that goes from a random forest to bagging."""
        width, help = scene.width or 1, ForestsScene.model_fields["max_features"].description or ""
        offered = scene.offered(width)

        def change(number: int) -> None:
            self.edit(max_features="all" if number == width else number)

        if width > 4:
            label = "Features: bagging" if offered == width else "Features at a node"
            return Number("max_features", label, help, offered, change, (1, width))
        options = {n: f"{n} of {width}: random forest" for n in range(1, width)} | {width: f"All {width}: bagging"}
        return Choice("max_features", "Features at a node", help, offered, options, change)

    def deselect(self) -> None:
        self._go(Focus())

    def draw(self, result: ForestsResult, t: float) -> None:
        if t != self._position:
            self._position, self.inspected = t, None
        frame = Frame.at(result, t, None if result.comparing else self.inspected, self.concealed)
        diagrammed = self._diagram_frame(result, frame)
        tree = result.tree(diagrammed.tree) if diagrammed.grown else None
        if self._focus.tree is not tree:
            self._focus = Focus(tree)
        self._draw_stage(result, frame)
        if self.diagram.isVisibleTo(self):
            self._draw_diagram(self.diagram, result, diagrammed)
        if self.chart.isVisibleTo(self):
            self._draw_chart(result, frame)
        if self.agreement.isVisibleTo(self):
            charts.show_agreement(self.agreement, result, frame, self._seek)
        if self.wall.isVisibleTo(self):
            self.wall.say(wall.title(result, frame), wall.note(result) if result.scene.show == "wall" else "")
            inspected = frame.tree if frame.tree == self.inspected else None
            self.wall.plot.display(None, wall.paint, result, frame.voters, inspected, self.concealed, self._inspect)

    def _draw_stage(self, result: ForestsResult, frame: Frame) -> None:
        data, editor = result.data, self.editor
        hint = editor.hint(data) if self.room[1] >= TALL else ""
        if result.comparing:
            self.stage.say("Four learners on the same points", comparison.note(result), hint)
            self.stage.plot.display(None, self._paint_comparison, result, frame._replace(share=1.0), editor.state)
            return
        if self.inspected:
            hint = "Click its tile again, or move the player, to go back to the vote"
        self.stage.say(stage.title(result, frame), stage.note(result, frame, editor.row(data)), hint)
        node = self._focus.node if frame.grown and self._focus.tree is result.tree(frame.tree) else None
        self.stage.plot.display(stage_axes(data), self._paint_stage, result, frame, node, editor.state)

    def _paint_stage(self, canvas: Canvas, result: ForestsResult, frame: Frame, node: int | None, _: object) -> None:
        stage.paint(canvas, result, frame, node)
        self.editor.attach(canvas, result.data, lambda row: stage.about_point(result, frame, row).capitalize())

    def _paint_comparison(self, canvas: Canvas, result: ForestsResult, frame: Frame, _: object) -> None:
        comparison.paint(canvas, result, frame.voters, frame.concealed, partial(self.editor.attach, data=result.data))

    def _draw_diagram(self, card: Card, result: ForestsResult, frame: Frame) -> None:
        card.say(diagram.title(result, frame), diagram.note(result, frame, self._focus.node))
        selected = self.editor.row(result.data)
        card.plot.display(None, diagram.paint, result, frame.during("splits"), self._focus, selected, self._go)

    def _diagram_frame(self, result: ForestsResult, frame: Frame) -> Frame:
        """Diagrams that follow each other too fast could not be read, and would take most of each frame."""
        playhead = self.playhead
        if playhead.playing and frame.tree >= SAMPLED and result.pace(playhead.step) * playhead.speed > HURRIED:
            return Frame.at(result, result.step_of(frame.tree // SAMPLED * SAMPLED), None, frame.concealed)
        return frame

    def _draw_chart(self, result: ForestsResult, frame: Frame) -> None:
        chart = result.scene.chart
        if chart == "auto" or (chart == "tree" and self._has_diagram(result)):
            without_diagram = frame.phase == "splits" and not self._has_diagram(result)
            sampling = result.slow and frame.slow and frame.phase != "vote" and result.scene.bootstrap
            chart = "tree" if without_diagram else "bag" if sampling else "errors"
        if chart == "tree":
            self._draw_diagram(self.chart, result, self._diagram_frame(result, frame))
        elif chart == "bag":
            charts.show_bag(self.chart, result, frame)
        elif chart == "share":
            charts.show_share(self.chart, result, frame)
        elif chart == "agreement":
            charts.show_agreement(self.chart, result, frame, self._seek)
        else:
            (charts.show_rivals if result.comparing else charts.show_errors)(self.chart, result, frame, self._seek)

    def _seek(self, trees: int) -> None:
        if self.result:
            self.playhead.seek(self.result.step_of(trees))

    def _inspect(self, tree: int | None) -> None:
        self.playhead.pause()
        self.inspected = tree
        self.changed.emit()

    def _go(self, focus: Focus) -> None:
        self._focus = focus
        self.changed.emit()


PANEL = ForestsPanel

"""The Forests lab's panel."""

from functools import partial

from PySide6.QtWidgets import QWidget

from shatterlab.engine.labs.forests import wording
from shatterlab.engine.labs.forests.grove import Grove
from shatterlab.engine.labs.forests.result import ForestsResult
from shatterlab.engine.labs.forests.scene import ForestsScene
from shatterlab.gui.bench.data_controls import DataControls, data_controls
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.charts.point_stage import FramedPlot
from shatterlab.gui.charts.table_notes import with_notes
from shatterlab.gui.plotting.arrangement import Split, column, fixed, row, share
from shatterlab.gui.plotting.axes import Axes, Axis
from shatterlab.gui.plotting.canvas import Canvas
from shatterlab.gui.plotting.card import Card

from . import charts, comparison, diagram, stage, wall
from .controls import depth_control, features_control
from .gestures import NodeFocus, NodeHover
from .on_show import TreeOnShow

HURRIED, SAMPLED = 4, 10  # beyond this many trees a second, the diagram shows only one tree in so many


class ForestsPanel(Panel[ForestsScene, ForestsResult]):
    def build(self) -> None:
        self._framed = FramedPlot()
        self.stage = self.card("stage", "The vote", body=self._framed)
        self.diagram = self.card("diagram", "One tree")
        self.chart = self.card("chart", "Errors and samples")
        self.agreement = self.card("agreement", "How much the trees agree", gives_away=True)
        self.wall = self.card("wall", "The single trees")
        self.notes = self.card("notes", "Notes on the table", body=QWidget())
        self.editor = PointEditor(self.document, self.edit, self.changed.emit)
        self.inspected: int | None = None  # a tree that is shown alone
        self._focus = NodeFocus()
        self._position = 0.0
        for card in (self.diagram, self.chart):
            NodeHover(card.plot, self._hover)

    def arrangement(self, result: ForestsResult) -> Card | Split:
        data = result.grove.data
        return with_notes(self._cards(result), self.notes, data.name, data.notes, self.room[0])

    def _cards(self, result: ForestsResult) -> Card | Split:
        show, tall, square = result.scene.show, self.tall, not self.wide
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
        if not self._has_diagram(result.scene):
            return column(share(1.3, self.stage), self.chart) if square else row(share(1.15, self.stage), self.chart)
        if not tall:
            return row(share(1.2, self.stage), self.diagram, self.chart)
        if square:
            return column(share(1.9, row(share(1.3, self.stage), self.diagram)), row(share(1.3, self.chart), self.wall))
        left = column(self.stage, fixed(128, self.wall))
        return row(left, column(share(1.25, self.diagram), self.chart))

    def _has_diagram(self, scene: ForestsScene) -> bool:
        return scene.show == "trees" and self.room[0] >= (720 if self.tall else 1050)

    def controls(self, scene: ForestsScene) -> Controls:
        data = self._data_controls()
        return [data.source, *data.front, features_control(scene, self.edit), "trees", "show", data.table]

    def more_controls(self, scene: ForestsScene) -> Controls:
        last = "weak_learner" if scene.show == "compare" else "slow_trees"
        return [*self._data_controls().more, "chart", depth_control(scene, self.edit), "bootstrap", last]

    def _data_controls(self) -> DataControls:
        return data_controls(self.editor, self.result.grove.data if self.result else None, self.table_asked.emit)

    def deselect(self) -> None:
        self._go(NodeFocus())

    def draw(self, result: ForestsResult, t: float) -> None:
        grove = result.grove
        if t != self._position:
            self._position, self.inspected = t, None
        now = TreeOnShow.at(grove, t, self.concealed)
        if self.inspected and self.inspected <= now.voters and not grove.comparing:
            now = now.alone(self.inspected)
        diagrammed = self._diagrammed(grove, now)
        tree = grove.tree(diagrammed.tree) if diagrammed.grown else None
        if self._focus.tree is not tree:
            self._focus = NodeFocus(tree)
        lit = self._lit(grove, diagrammed) if diagrammed.tree == now.tree and not grove.comparing else None
        # The scene's node waits for its tree's turn, and one that the user picks out brings that tree back.
        picked = self._focus.hovered is not None or self._focus.node is not None
        self._draw_stage(grove, now.alone(now.tree) if lit is not None and picked else now, lit)
        if self.diagram.isVisibleTo(self):
            self._draw_diagram(self.diagram, grove, diagrammed)
        if self.chart.isVisibleTo(self):
            self._draw_chart(grove, now)
        if self.agreement.isVisibleTo(self):
            charts.show_agreement(self.agreement, grove, now, self._seek)
        if self.wall.isVisibleTo(self):
            self.wall.say(wall.title(grove, now), wall.note(grove) if grove.scene.show == "wall" else "")
            inspected = now.tree if now.tree == self.inspected else None
            self.wall.plot.display(
                None, wall.paint, grove, now.voters, inspected, self.concealed, self.bare, self._inspect
            )

    def _draw_stage(self, grove: Grove, now: TreeOnShow, lit: int | None) -> None:
        data, editor = grove.data, self.editor
        hint = editor.hint(data) if self.tall and not self.bare else ""
        if grove.comparing:
            self.stage.say("Four learners on the same points", comparison.note(grove), hint)
            self.stage.plot.display(None, self._paint_comparison, grove, now._replace(share=1.0), editor.state)
            return
        if self.inspected and not self.bare:
            hint = "Click its tile again, or move the player, to go back to the vote"
        self.stage.say(wording.stage_title(grove, now.turn), stage.note(grove, now, editor.row(data)), hint)
        blank = Axis(0, 1, hidden=True)
        self.stage.plot.display(Axes(blank, blank, equal=data.equal), self._paint_stage, grove, now, lit, editor.state)

    def _paint_stage(self, plot: Canvas, grove: Grove, now: TreeOnShow, lit: int | None, _: object) -> None:
        canvas = self._framed.picture = stage.frame(plot.in_pixels(), grove, now)
        stage.paint(canvas, grove, now, lit)
        self.editor.attach(canvas, grove.data, lambda row: wording.about_point(grove, now.turn, row).capitalize())

    def _lit(self, grove: Grove, now: TreeOnShow) -> int | None:
        """The node under the pointer, or the one picked out, or the scene's."""
        if not now.grown:
            return None
        nodes = self._focus.hovered, self._focus.node, grove.lit_node(now.tree)
        return next((node for node in nodes if node is not None), None)

    def _paint_comparison(self, canvas: Canvas, grove: Grove, now: TreeOnShow, _: object) -> None:
        self._framed.picture = canvas
        comparison.paint(canvas, grove, now.voters, now.concealed, partial(self.editor.attach, data=grove.data))

    def _draw_diagram(self, card: Card, grove: Grove, now: TreeOnShow) -> None:
        lit, selected = self._lit(grove, now), self.editor.row(grove.data)
        note = "Point at a question to light its region." if now.grown and self.live and not self.bare else ""
        if lit is not None:
            note = wording.node_reach(grove.tree(now.tree), lit)
        card.say(wording.tree_title(grove, now.tree, now.grown > 0), note)
        card.plot.display(None, diagram.paint, grove, now.during("splits"), self._focus, lit, selected, self._go)

    def _diagrammed(self, grove: Grove, now: TreeOnShow) -> TreeOnShow:
        """Diagrams that follow each other too fast could not be read, and would take most of each frame."""
        playhead = self.playhead
        if playhead.playing and now.tree >= SAMPLED and grove.pace(playhead.step) * playhead.speed > HURRIED:
            return TreeOnShow.at(grove, grove.step_of(now.tree // SAMPLED * SAMPLED), now.concealed)
        return now

    def _draw_chart(self, grove: Grove, now: TreeOnShow) -> None:
        chart = grove.scene.chart
        if chart == "auto" or (chart == "tree" and self._has_diagram(grove.scene)):
            without_diagram = now.phase == "splits" and not self._has_diagram(grove.scene)
            sampling = grove.slow and now.slow and now.phase != "vote" and grove.scene.bootstrap
            chart = "tree" if without_diagram else "bag" if sampling else "errors"
        if chart == "tree":
            self._draw_diagram(self.chart, grove, self._diagrammed(grove, now))
        elif chart == "bag":
            charts.show_bag(self.chart, grove, now)
        elif chart == "share":
            charts.show_share(self.chart, grove, now)
        elif chart == "agreement":
            charts.show_agreement(self.chart, grove, now, self._seek)
        else:
            (charts.show_rivals if grove.comparing else charts.show_errors)(self.chart, grove, now, self._seek)

    def _seek(self, trees: int) -> None:
        if self.result:
            self.playhead.seek(self.result.grove.step_of(trees))

    def _inspect(self, tree: int | None) -> None:
        self.playhead.pause()
        self.inspected = tree
        self.changed.emit()

    def _hover(self, node: int | None) -> None:
        tree = self._focus.tree
        if tree and node != self._focus.hovered and (node or 0) < len(tree.nodes) and not self.playhead.playing:
            self._go(self._focus._replace(hovered=node))

    def _go(self, focus: NodeFocus) -> None:
        self._focus = focus
        self.changed.emit()


PANEL = ForestsPanel

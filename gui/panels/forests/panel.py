"""The Forests lab's panel."""

from functools import partial

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.labs.forests import wording
from shatterlab.engine.labs.forests.forest_run import ForestRun
from shatterlab.engine.labs.forests.result import ForestsResult
from shatterlab.engine.labs.forests.scene import ForestsScene
from shatterlab.gui.bench.data_controls import data_controls
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.point_editor import PointEditor
from shatterlab.gui.charts.point_stage import blank_axes
from shatterlab.gui.plotting import Canvas, Card, Part, Picture
from shatterlab.gui.plotting.arrangement import Split, column, fixed, flex, row

from . import charts, comparison, diagram, stage, wall
from .controls import depth_control, features_control
from .gestures import NodeFocus, NodeHover
from .on_show import TreeOnShow

TOO_FAST, SAMPLED = 4, 10  # beyond this many trees a second, the diagram shows only one tree in so many

# In design pixels.
WALL_HEIGHT = 128  # under the stage
DIAGRAM_ROOM, LOW_DIAGRAM_ROOM = 720, 1050  # the widths from which the diagram has a card, in a tall and a low room


class ForestsPanel(Panel[ForestsScene, ForestsResult]):
    PICTURES = stage.STAGE, diagram.DIAGRAM, charts.CHART, charts.AGREEMENT, wall.WALL

    def build(self) -> None:
        self.stage, self.diagram, self.chart, self.agreement, self.wall = (self.cards[p.name] for p in self.PICTURES)
        self.editor = PointEditor(self.document, self.edit, self.changed.emit)
        self.inspected: int | None = None  # a tree that is shown alone
        self._focus = NodeFocus()
        self._position = 0.0
        for card in (self.diagram, self.chart):
            NodeHover(card.plot, self._hover)

    def pictures(self, result: ForestsResult) -> list[Picture]:
        run = result.run
        chart = charts.CHART._replace(parts=tuple(_chart_parts(run)))
        if run.comparing:
            return [comparison.COMPARISON, chart, charts.AGREEMENT]
        if result.scene.show == "wall":
            return [stage.picture(run), chart, wall.WALL]
        return [stage.picture(run), diagram.DIAGRAM, chart, wall.WALL]

    def dataset(self, result: ForestsResult) -> Dataset:
        return result.run.data

    def arrangement(self, result: ForestsResult) -> Card | Split:
        show, tall, square = result.scene.show, self.tall, not self.wide
        alone = self.chart if result.scene.chart == "agreement" else None
        if show == "compare" and square:
            return column(flex(1.7, self.stage), alone or row(flex(1.15, self.chart), self.agreement))
        if show == "compare" and not tall and result.scene.chart == "auto":
            return self.stage
        if show == "compare":
            evidence = (alone or column(flex(1.2, self.chart), self.agreement)) if tall else self.chart
            return row(flex(1.6, self.stage), evidence)
        if show == "wall":
            return row(column(flex(1.5, self.stage), self.chart) if tall else self.stage, flex(1.1, self.wall))
        if not self._has_diagram(result.scene):
            return column(flex(1.3, self.stage), self.chart) if square else row(flex(1.15, self.stage), self.chart)
        if not tall:
            return row(flex(1.2, self.stage), self.diagram, self.chart)
        if square:
            return column(flex(1.9, row(flex(1.3, self.stage), self.diagram)), row(flex(1.3, self.chart), self.wall))
        left = column(self.stage, fixed(WALL_HEIGHT, self.wall))
        return row(left, column(flex(1.25, self.diagram), self.chart))

    def _has_diagram(self, scene: ForestsScene) -> bool:
        return scene.show == "trees" and self.room[0] >= (DIAGRAM_ROOM if self.tall else LOW_DIAGRAM_ROOM)

    def controls(self, scene: ForestsScene) -> Controls:
        data = data_controls(self, self.editor)
        return [data.source, *data.front, features_control(scene, self.edit), "trees", "show", data.table]

    def more_controls(self, scene: ForestsScene) -> Controls:
        last = "weak_learner" if scene.show == "compare" else "slow_trees"
        return [*data_controls(self, self.editor).more, "chart", depth_control(scene, self.edit), "bootstrap", last]

    def deselect(self) -> None:
        self._set_focus(NodeFocus())

    def draw(self, result: ForestsResult, t: float) -> None:
        run = result.run
        if t != self._position:
            self._position, self.inspected = t, None
        now = TreeOnShow.at(run, t)
        if self.inspected and self.inspected <= now.voters and not run.comparing:
            now = now.alone(self.inspected)
        in_diagram = self._tree_for_diagram(run, now)
        tree = run.tree(in_diagram.tree) if in_diagram.levels_shown else None
        if self._focus.tree is not tree:
            self._focus = NodeFocus(tree)
        lit = self._lit_node(run, in_diagram) if in_diagram.tree == now.tree and not run.comparing else None
        # The scene's node waits for its tree's turn, and one that the user picks out brings that tree back.
        picked = self._focus.hovered is not None or self._focus.node is not None
        self._draw_stage(run, now.alone(now.tree) if lit is not None and picked else now, lit)
        if self.diagram.isVisibleTo(self):
            self._draw_diagram(self.diagram, run, in_diagram)
        if self.chart.isVisibleTo(self):
            self._draw_chart(run, now)
        if self.agreement.isVisibleTo(self):
            charts.show_agreement(self.agreement, run, now, self._seek)
        if self.wall.isVisibleTo(self):
            inspected = now.tree if now.tree == self.inspected else None
            wall.show(self.wall, run, now.voters, inspected, self.bare, self._inspect)

    def _draw_stage(self, run: ForestRun, now: TreeOnShow, lit: int | None) -> None:
        data, editor = run.data, self.editor
        hint = editor.hint(data) if self.tall and not self.bare else ""
        if run.comparing:
            self.stage.set_texts("Four learners on the same points", comparison.note(run), hint)
            self.stage.plot.display(None, self._paint_comparison, run, now._replace(progress=1.0), editor.state)
            return
        if self.inspected and not self.bare:
            hint = "Click its tile again, or move the player, to go back to the vote"
        self.stage.set_texts(wording.stage_title(run, now.tree_phase), stage.note(run, now, editor.row(data)), hint)
        self.stage.plot.display(blank_axes(data), self._paint_stage, run, now, lit, editor.state)

    def _paint_stage(
        self, plot: Canvas, run: ForestRun, now: TreeOnShow, lit: int | None, editor_state: object
    ) -> None:
        canvas = stage.frame(plot.in_pixels(), run, now)
        stage.paint(canvas, run, now, lit)
        self.editor.attach(canvas, run.data, lambda row: wording.about_point(run, now.tree_phase, row).capitalize())

    def _lit_node(self, run: ForestRun, now: TreeOnShow) -> int | None:
        """The node under the pointer, or the one picked out, or the scene's."""
        if not now.levels_shown:
            return None
        nodes = self._focus.hovered, self._focus.node, run.lit_node(now.tree)
        return next((node for node in nodes if node is not None), None)

    def _paint_comparison(self, canvas: Canvas, run: ForestRun, now: TreeOnShow, editor_state: object) -> None:
        comparison.paint(canvas, run, now.voters, partial(self.editor.attach, data=run.data))

    def _draw_diagram(self, card: Card, run: ForestRun, now: TreeOnShow) -> None:
        lit, selected = self._lit_node(run, now), self.editor.row(run.data)
        note = "Point at a split to light its region." if now.levels_shown and self.shows_hints else ""
        if lit is not None:
            note = wording.node_reach(run.tree(now.tree), lit)
        card.set_texts(wording.tree_title(run, now.tree, now.levels_shown > 0), note)
        card.plot.display(None, diagram.paint, run, now.during("splits"), self._focus, lit, selected, self._set_focus)

    def _tree_for_diagram(self, run: ForestRun, now: TreeOnShow) -> TreeOnShow:
        """Diagrams that follow each other too fast could not be read, and would take most of each frame."""
        playhead = self.playhead
        if playhead.playing and now.tree >= SAMPLED and run.pace(playhead.step) * playhead.speed > TOO_FAST:
            return TreeOnShow.at(run, run.step_of(now.tree // SAMPLED * SAMPLED))
        return now

    def _draw_chart(self, run: ForestRun, now: TreeOnShow) -> None:
        chart, has_diagram = run.scene.chart, self._has_diagram(run.scene) or self.diagram.isVisibleTo(self)
        if chart == "auto" or (chart == "tree" and has_diagram):
            without_diagram = now.phase == "splits" and not has_diagram
            sampling = run.slow_trees and now.slow and now.phase != "vote" and run.scene.bootstrap
            chart = "tree" if without_diagram else "bag" if sampling else "errors"
        if chart == "tree":
            self._draw_diagram(self.chart, run, self._tree_for_diagram(run, now))
        elif chart == "bag":
            charts.show_bag(self.chart, run, now)
        elif chart == "share":
            charts.show_share(self.chart, run, now)
        elif chart == "agreement":
            charts.show_agreement(self.chart, run, now, self._seek)
        else:
            charts.show_errors(self.chart, run, now, self._seek)

    def _seek(self, trees: int) -> None:
        if self.result:
            self.playhead.seek(self.result.run.step_of(trees))

    def _inspect(self, tree: int | None) -> None:
        self.playhead.pause()
        self.inspected = tree
        self.changed.emit()

    def _hover(self, node: int | None) -> None:
        tree = self._focus.tree
        if tree and node != self._focus.hovered and (node or 0) < len(tree.nodes) and not self.playhead.playing:
            self._set_focus(self._focus._replace(hovered=node))

    def _set_focus(self, focus: NodeFocus) -> None:
        self._focus = focus
        self.changed.emit()


def _chart_parts(run: ForestRun) -> list[Part]:
    match run.scene.chart:
        case "errors":
            return charts.error_parts(run)
        case "agreement":
            return charts.agreement_parts(run)
        case "bag":
            return list(charts.BAG_PARTS)
        case "share":
            return list(charts.SHARE_PARTS)
        case "auto" if run.comparing:
            return charts.error_parts(run)
        case _:  # it follows the player
            return [*charts.error_parts(run), *charts.BAG_PARTS, *diagram.DIAGRAM.parts]


PANEL = ForestsPanel

"""The Shattering lab's panel."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from shatterlab.engine.families.half_planes import HalfPlanes
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.labs.shattering import edits, wording
from shatterlab.engine.labs.shattering.explore import Exploration
from shatterlab.engine.labs.shattering.game import VcGame
from shatterlab.engine.labs.shattering.labeling_table import read_labeling
from shatterlab.engine.labs.shattering.proof import DimensionProof, SearchedProof
from shatterlab.engine.labs.shattering.random_labels import RandomLabels
from shatterlab.engine.labs.shattering.result import ShatteringResult
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.engine.labs.shattering.shifting import Shifting
from shatterlab.engine.lessons.beats import FIRST_PICTURE
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.controls.kinds import Button, Control, Switch
from shatterlab.gui.plotting import Axis, Picture
from shatterlab.gui.plotting.arrangement import GAP, Split, column, fixed
from shatterlab.gui.widgets.theme import look

from . import controls, layout, rule_bar, rule_details, sign_table, stage, turns
from .activities import Activities
from .argument import ARGUMENT
from .charts import GROWTH, SCORES
from .dudley_card import DUDLEY
from .gestures import StageGestures
from .ladder import LADDER
from .parts import GRID
from .rule_bar import RULE, RuleBar
from .shattered_sets import SETS
from .shifting_table import SHIFTING, TABLES
from .stage import STAGE
from .stage_view import StagedLabeling, StageView
from .turns import TURNS
from .verdict_cache import VerdictCache
from .wall import EXAMPLE_WALL, WALL

_FEW_POINTS = 10  # with up to so many a verdict takes less than a frame
_REST_SECONDS = 0.07  # with more, a dragged point rests so long before its verdict is sought, so that it never lags
_VERDICT_WAIT_MS = 50  # with few, a moved point waits so long for its verdict, so that the stage does not flicker
_STAGE_MARGINS, _STAGE_WORDS = 28, 90  # design pixels of the stage's card: across, and down for title, note and hint


class ShatteringPanel(Panel[ShatteringScene, ShatteringResult]):
    PICTURES = (STAGE, RULE, TURNS, WALL, LADDER, ARGUMENT, GROWTH, SCORES, SHIFTING, TABLES, SETS, DUDLEY)

    def build(self) -> None:
        self.stage, bar = self.cards["stage"], self.cards["rule"].body
        assert isinstance(bar, RuleBar)
        self.rule_bar, bar.apply = bar, self._apply_rule
        bar.refused.connect(self.document.refused)
        self.gestures = StageGestures(self, self.labeling, self.stage.plot)
        self._table_gestures = StageGestures(self, self.labeling, self.cards["shifting"].plot)
        self._frame: tuple[Axis, Axis] | None = None
        self._verdict_wait = QTimer(self, singleShot=True, interval=_VERDICT_WAIT_MS)
        self._verdict_wait.timeout.connect(self._show_newest_points)
        self.document.changed.connect(self._await_verdict)
        cache = VerdictCache(self.document, self)
        cache.arrived.connect(self._show_new_verdicts)
        self._activities = Activities(self, cache, self._table_gestures)
        self.playhead.moved.connect(self.deselect)

    def pictures(self, result: ShatteringResult) -> Sequence[Picture]:
        if isinstance(result, Shifting):
            return SHIFTING, TABLES, SETS, stage.picture(result.scene)
        if isinstance(result, DimensionProof):
            others = [EXAMPLE_WALL, ARGUMENT]
        elif isinstance(result, SearchedProof):
            others = [LADDER, ARGUMENT, DUDLEY] if result.dudley else [LADDER, ARGUMENT]
        elif isinstance(result, RandomLabels):
            others = [SCORES]
        elif isinstance(result, VcGame):
            others = [TURNS, WALL]
        else:
            others = [WALL, LADDER, GROWTH] if result.class_search else [WALL, GROWTH]
        return stage.picture(result.scene), *others

    def arrangement(self, result: ShatteringResult) -> Split:
        width, height = self.room
        if isinstance(result.labelings.family, Typed) and self.shows_hints:
            pictures = layout.arrange(self.cards, result, width, height - rule_bar.HEIGHT - GAP, self.tall)
            return column(fixed(rule_bar.HEIGHT, self.cards["rule"]), pictures)
        return layout.arrange(self.cards, result, width, height, self.tall)

    def controls(self, scene: ShatteringScene) -> Controls:
        front: list[str | Control] = [*controls.for_class(scene, self.edit, self.concealed)]
        if scene.mode == "explore":
            front += ["chart"]
        elif scene.mode == "shifting":
            front += ["side_by_side"]
        elif isinstance(self.result, SearchedProof) and self.result.dudley and not self.concealed:
            help = "Put Dudley's argument on the clipboard as text, with its table of exact values."
            front.append(Button("copy_argument", "Copy the argument", help, self._copy_argument))
        elif scene.mode == "game":
            front += controls.for_parameters(scene, self.edit)
            front += turns.moves(scene.turn, len(scene.points), self.edit)
        return front + controls.for_activities(scene, self.edit, self.concealed)

    def more_controls(self, scene: ShatteringScene) -> Controls:
        more: list[str | Control] = [*controls.for_definition(scene, self.edit, self.bare)]
        if scene.mode == "explore":
            more += ["only_impossible", "show_subset", controls.for_labeling(self.labeling(), self.edit)]
        elif scene.mode == "shifting":
            more.append(controls.for_followed_set(scene, self.edit))
        elif scene.mode == "why" and scene.family == HalfPlanes.name:
            more.append("show_weights")
        elif scene.mode == "game":
            clear = partial(self.edit, **edits.NEW_ROUND, score=(0, 0))
            help = "The arrow keys move a handle by a tenth of a grid step, not by half of one."
            more += [
                Switch("fine_keys", "Small steps by key", help, self.gestures.fine_keys, self._set_fine_keys),
                Button("clear_score", "Clear the score", "Start a new game.", clear),
            ]
        if scene.hypotheses.domain != "columns":
            more.append(controls.for_coordinates(scene, self.edit))
        proved = bool(self.result and self.result.scene is scene and self.result.dimension.at_most is not None)
        help = "See how many samples are enough to learn this class, from the upper bound on d that is proved."
        return [*more, Button("to_bounds", "Send it to Bounds", help, self._send_to_bounds, enabled=proved)]

    def finish_typing(self) -> None:
        self.rule_bar.finish_typing()

    def deselect(self) -> None:
        self.gestures.wanted_row = None

    def hesitation(self) -> float:
        return _REST_SECONDS if self.document.dragging and len(self.scene.points) > _FEW_POINTS else 0

    def keeps_position(self, old: ShatteringScene, new: ShatteringScene) -> bool:
        if old.mode == new.mode == "shifting":
            return len(old.points) == len(new.points)
        return old.differences(new) <= {"seed"}

    def edit(self, **changes: object) -> bool:
        """A labeling that the player has walked to is kept by the next edit."""
        scene, result = self.scene, self.result
        if set(changes) == {"seed"}:
            changes = edits.reseeded(scene, changes["seed"])
        if isinstance(result, Exploration) and result.scene is scene and self.playhead.step != result.opening_step:
            changes = {"labeling": self.labeling(), **changes}
        if isinstance(result, VcGame) and result.scene is scene and changes.get("turn") == "place":
            changes = {"score": result.score, **changes}
        done = super().edit(**changes)
        if done and self.scene is scene and "labeling" in changes:
            self.playhead.seek(None)
        return done

    def labeling(self) -> str | None:
        """The labeling of the newest scene's points that is on the stage, or about to be."""
        result = self.result
        if isinstance(result, Exploration) and result.scene is self.scene:
            return result.labelings.written(result.mask_at(self.playhead.step))
        if isinstance(result, SearchedProof) and result.scene is self.scene:
            return result.labelings.written(result.mask)
        return self.scene.labeling

    def draw(self, result: ShatteringResult, t: float) -> None:
        view, family = self._activities.show(result, t), result.labelings.family
        if self._points_are_newer(result):
            view = self._with_newest_points(view)
        else:
            self._verdict_wait.stop()  # or it would cut short the wait of the next move
            view = view._replace(before=None) if view.share == 1 else view
        view = self._framed(view)
        width, height = self.stage.width() / look.scale, self.stage.height() / look.scale
        if isinstance(family, Typed):
            self.rule_bar.show_rule(self.scene.rule)
            beside_dudley = self.cards["dudley"] in self.on_show
            if not isinstance(result, RandomLabels | Shifting) and not beside_dudley:
                inner_height = height if self.bare else height - _STAGE_WORDS
                room = rule_details.room(width - _STAGE_MARGINS, inner_height, view.board.flat)
                view = view._replace(details_room=room)
        elif self.shows_hints and view.editable and family.domain == "plane" and self.scene.mode != "shifting":
            view = view._replace(shortcuts="top" if height > 1.25 * width else "right")
        if family.domain == "columns":
            self.stage.plot.display(None, sign_table.paint, view, self.gestures)
        else:
            self.stage.plot.display(stage.axes(view), stage.paint, view, self.gestures)

    def _framed(self, view: StageView) -> StageView:
        """A stage without a grid closes in on its points. During a drag it only widens."""
        hidden = any(each.name in (STAGE.name, FIRST_PICTURE) and not each.shows(GRID.name) for each in self.staged)
        with_grid = not hidden and view.scene.mode != "shifting"
        self._frame = None if with_grid else stage.frame_around(view, self._frame if self.document.dragging else None)
        return view._replace(with_grid=with_grid, frame=self._frame, large=self.bare)

    def _show_new_verdicts(self) -> None:
        self.cards["wall"].plot.redraw()
        if self.result:
            self.draw(self.result, self.playhead.position)

    # A moved point does not wait for the engine

    def _points_are_newer(self, result: ShatteringResult) -> bool:
        scene = self.scene
        changed = scene.differences(result.scene)
        return "points" in changed and not changed & {"family", "rule", "table", "bits", "mode", "turn"}

    def _await_verdict(self) -> None:
        if len(self.scene.points) > _FEW_POINTS or self.scene.family == Typed.name:
            self._show_newest_points()
        elif not self._verdict_wait.isActive():
            self._verdict_wait.start()

    def _show_newest_points(self) -> None:
        if self.result and self._points_are_newer(self.result):
            self.draw(self.result, self.playhead.position)
            self.stage.repaint()  # now, before the worker competes for the interpreter

    def _with_newest_points(self, view: StageView) -> StageView:
        """The newest points with their labels, and no verdict."""
        scene = self.scene
        if not view.editable:
            return view
        board, mask = scene.board, view.now.mask
        if scene.mode == "why":
            board = replace(board, points=board.points[: (scene.hypotheses.dimension.exact or len(board.points)) + 1])
        if scene.mode not in ("game", "shifting"):
            self.stage.set_texts(wording.CHECKING, hint=self.stage.hint.text(), role="muted")
            if scene.labeling is not None and not isinstance(self.result, DimensionProof | RandomLabels):
                mask = read_labeling(scene.labeling)
        return view._replace(scene=scene, board=board, now=StagedLabeling(mask), before=None, subset=None)

    def _apply_rule(self, rule: str) -> None:
        self.edit(**edits.with_rule(self.scene, rule))

    def _copy_argument(self) -> None:
        if isinstance(self.result, SearchedProof) and self.result.dudley:
            QGuiApplication.clipboard().setText("\n".join(self.result.dudley.lines()))

    def _send_to_bounds(self) -> None:
        if self.result and self.result.dimension.at_most is not None:
            self.jump.emit(edits.for_bounds(self.result.scene, self.result.dimension))

    def _set_fine_keys(self, fine: bool) -> None:
        self.gestures.fine_keys = fine


PANEL = ShatteringPanel

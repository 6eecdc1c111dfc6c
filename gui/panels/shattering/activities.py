"""What each activity puts on the cards: exploring, the two kinds of proof, shifting, random labels and the game."""

import math
from collections.abc import Iterable

import numpy as np

from shatterlab.engine.families.dimension import DimensionSearch
from shatterlab.engine.families.family import Layout
from shatterlab.engine.lab import Ints
from shatterlab.engine.labs.shattering import edits, wording
from shatterlab.engine.labs.shattering.boards import MOST_POINTS, PointBoard, TableBoard
from shatterlab.engine.labs.shattering.explore import Exploration
from shatterlab.engine.labs.shattering.game import VcGame
from shatterlab.engine.labs.shattering.labeling_table import LabelingTable, Verdict, Verdicts, position
from shatterlab.engine.labs.shattering.proof import DimensionProof, SearchedProof
from shatterlab.engine.labs.shattering.random_labels import RandomLabels
from shatterlab.engine.labs.shattering.result import ShatteringResult
from shatterlab.engine.labs.shattering.scene import ShatteringScene
from shatterlab.engine.labs.shattering.shifting import Shifting
from shatterlab.gui.bench.panel import Panel
from shatterlab.gui.plotting.motion import share_of_step

from . import argument, charts, dudley_card, ladder, shattered_sets, shifting_table, turns, wall
from .gestures import StageGestures
from .ladder import LadderView
from .parts import CERTIFICATE, WITNESS
from .stage_view import StagedLabeling, StageView
from .verdict_cache import VerdictCache
from .wall import WallView

_FLIP = 0.45  # the share of a step in which the labels change; for the rest the verdict stands still
_STEPS_AHEAD = 16  # of a moving player, whose verdicts are asked for in advance
_SHIFT_RULE = "In one column, turn each + into −, unless that would repeat a row."
_UNLABELLED = StagedLabeling(None)


class Activities:
    """Each activity fills its charts and heads the stage, and returns what the stage is to show."""

    def __init__(
        self, panel: Panel[ShatteringScene, ShatteringResult], cache: VerdictCache, table_gestures: StageGestures
    ) -> None:
        self._table_gestures = table_gestures
        self._panel, self._cards, self._cache = panel, panel.cards, cache
        self._stage, self._wall = panel.cards["stage"], panel.cards["wall"]
        self._search = DimensionSearch()  # the one on show

    def show(self, result: ShatteringResult, t: float) -> StageView:
        step, flipped = math.ceil(t), min(1, share_of_step(t) / _FLIP)
        if isinstance(result, Exploration):
            return self._exploration(result, step, flipped)
        if isinstance(result, DimensionProof):
            return self._proof(result, step, flipped)
        if isinstance(result, SearchedProof):
            return self._searched_proof(result, step - 1 + flipped)
        if isinstance(result, Shifting):
            return self._shifting(result, t)
        if isinstance(result, RandomLabels):
            return self._random_labels(result, step, share_of_step(t))
        assert isinstance(result, VcGame)
        return self._game(result, step, flipped)

    def _exploration(self, result: Exploration, step: int, flipped: float) -> StageView:
        labelings, scene = result.labelings, result.scene
        mask, before = result.mask_at(step), result.mask_at(max(0, step - 1))
        known = self._verdicts_near(labelings, result.walk, step)
        self._say_verdict(known.get(mask if flipped >= 0.5 else before), _hint(labelings.board), labelings)
        title, listed = wall.WALL.title, labelings.masks
        if scene.only_impossible and not self._wall.conceals(wall.IMPOSSIBLE):
            title, listed = wall.IMPOSSIBLE.title, result.listed
        elif labelings.board.movable and self._panel.interactive:
            title += ", live as you drag"
        self._wall.set_texts(title, wording.wall_key(labelings))
        self._show_wall(WallView(labelings, listed, mask, before, flipped, choose=self._choose, browse=self._browse))
        charts.show_growth(self._cards["growth"], labelings, result.dimension, self._panel.bare)
        self._show_ladder(result)
        now, earlier = (StagedLabeling(each, known.get(each)) for each in (mask, before))
        subset = labelings.largest_shattered if scene.show_subset else None
        return StageView(scene, labelings.board, now, earlier, flipped, subset)

    def _proof(self, result: DimensionProof, step: int, flipped: float) -> StageView:
        scene, example, attempt, d = result.scene, result.example, result.attempt, result.dimension.exact
        arguing, mask, before = step == result.steps, result.mask_at(step), result.mask_at(max(0, step - 1))
        some_set, no_set = wording.proof_headings(example)
        self._wall.set_texts(some_set)
        chosen = None if arguing and d else mask
        tiles = WallView(example, example.masks, chosen, before, flipped, choose=self._browse, browse=self._browse)
        self._show_wall(tiles._replace(witnesses=step + flipped, is_example=True))
        argument.show(self._cards["argument"], no_set, result.argument)
        own_points = StageView(scene, result.labelings.board, _UNLABELLED)
        if self._stage.conceals(CERTIFICATE):  # the number of the proof's points would tell d
            self._stage.set_texts("Your points")
            return own_points
        if d is None or not arguing:
            known = self._verdicts_near(example, np.append(example.masks, example.featured), step)
            now, earlier = (StagedLabeling(each, known.get(each)) for each in (mask, before))
            shown = mask if flipped >= 0.5 else before
            note = wording.detail(known[shown]) if shown in known else ""
            self._stage.set_texts(wording.on_the_example(example, shown), note)
            return StageView(scene, example.board, now, earlier, flipped, editable=False)
        if attempt is None:
            self._stage.set_texts(f"Place {d + 1} points to see the argument", hint="Double-click to add a point")
            return own_points
        hint = "Move the points as you like: the argument follows"
        if len(attempt.points) < len(result.labelings.points):
            hint = f"These are your first {len(attempt.points)} points. Move them: the argument follows"
        verdict = attempt.verdicts[attempt.featured]
        self._say_verdict(verdict, hint)
        now = StagedLabeling(verdict.mask, verdict)
        radon = result.radon_partition if scene.show_weights else None
        return StageView(scene, attempt.board, now, _UNLABELLED, flipped, can_add_points=False, radon=radon)

    def _searched_proof(self, result: SearchedProof, reached: float) -> StageView:
        labelings, verdict = result.labelings, result.labelings.verdicts[result.mask]
        self._show_ladder(result, reached)
        self._cards["dudley"].plot.display(None, dudley_card.paint, result.dudley)
        if reached >= result.steps and not result.searching:
            argument.show(self._cards["argument"], *wording.upper_bound(result.search or DimensionSearch()))
        else:
            argument.show(self._cards["argument"], argument.ARGUMENT.title, "")
        self._say_verdict(verdict, _hint(labelings.board), labelings)
        subset = labelings.largest_shattered if result.scene.show_subset else None
        return StageView(result.scene, labelings.board, StagedLabeling(result.mask, verdict), subset=subset)

    def _shifting(self, result: Shifting, t: float) -> StageView:
        step, board, card = math.ceil(t), result.labelings.board, self._cards["shifting"]
        hint = "Step back to change the table" if step else "Click a cell to change the table"
        card.set_texts(result.heading(step), _SHIFT_RULE, hint if isinstance(board, TableBoard) else "")
        card.plot.display(None, shifting_table.paint, result, t, self._table_gestures)
        self._cards["tables"].set_texts(shifting_table.TABLES.title, _SHIFT_RULE)
        self._cards["tables"].plot.display(None, shifting_table.paint_side_by_side, result)
        done = step if shifting_table.has_turned(t) else step - 1
        shattered_sets.show(self._cards["sets"], result, done, self._panel.edit)
        self._stage.set_texts("The points", hint="Drag them, and the table follows" if board.movable else "")
        return StageView(result.scene, board, _UNLABELLED)

    def _random_labels(self, result: RandomLabels, step: int, fallen: float) -> StageView:
        labelings, draw = result.labelings, step - 1
        charts.show_scores(self._cards["scores"], result, step, fallen)
        hint = "Drag the points, and the complexity follows" if labelings.board.movable else ""
        if step == 0 or self._stage.conceals(WITNESS):
            self._stage.set_texts("A coin will be tossed for each point's label", hint=hint)
            return StageView(result.scene, labelings.board, _UNLABELLED)
        verdict = self._verdicts_near(labelings, result.fitted, draw).get(int(result.fitted[draw]))
        staged = StagedLabeling(int(result.drawn[draw]), verdict, mistakes=result.mistakes(step))
        self._stage.set_texts(*wording.best_fit(len(staged.mistakes), result.scores[draw], len(labelings.points)), hint)
        return StageView(result.scene, labelings.board, staged)

    def _game(self, result: VcGame, step: int, flipped: float) -> StageView:
        labelings, scene, board = result.labelings, result.scene, result.labelings.board
        turns.show(self._cards["turns"], result, self._panel.edit if self._panel.interactive else None)
        self._wall.set_texts(wall.WALL.title)
        chosen = None if scene.turn == "place" else result.mask
        self._show_wall(WallView(labelings, labelings.masks, chosen, verdicts=result.judged))
        if scene.turn == "place":
            self._stage.set_texts("Place your points", hint=_hint(board, can_flip=False))
            return StageView(scene, board, _UNLABELLED)
        attempt = StagedLabeling(result.mask, game=result, mistakes=result.mistakes)
        if result.judged and step and not self._stage.conceals(WITNESS):
            verdict = labelings.verdicts[result.mask]
            self._say_verdict(verdict, "Step back to see your own attempt")
            return StageView(scene, board, StagedLabeling(result.mask, verdict), attempt, flipped, editable=False)
        hint = "" if result.judged else result.family.how_to_fit
        self._stage.set_texts(wording.mislabelled(result.mistakes), f"Yours: {result.attempt}.", hint)
        return StageView(scene, board, attempt, editable=False)

    def _say_verdict(self, verdict: Verdict | None, hint: str, labelings: LabelingTable | None = None) -> None:
        unfinished = labelings is not None and labelings.realisability.progress < 1
        if self._stage.conceals(WITNESS):
            self._stage.set_texts("Can this labeling be realised?", hint=hint)
        elif verdict is None or (unfinished and not (verdict.witness or verdict.certificate)):
            self._stage.set_texts(wording.CHECKING, hint=hint, role="muted")
        else:
            role = CERTIFICATE.role if verdict.certificate else WITNESS.role if verdict.witness else "muted"
            self._stage.set_texts(wording.headline(verdict), wording.note(verdict), hint, role)

    def _show_wall(self, view: WallView) -> None:
        self._wall.plot.display(None, wall.paint, view._replace(with_count=self._panel.bare), self._verdicts)

    def _show_ladder(self, result: ShatteringResult, reached: float = math.inf) -> None:
        if (search := result.search) is None:
            return
        if search != self._search:  # an equal one would only have the picture painted again
            self._search = search
        of_table = result.labelings.family.domain == "columns"
        view = LadderView(self._search, of_table, reached)
        if self._panel.shows_hints:
            can_try = not of_table and len(search.sets) < MOST_POINTS
            view = view._replace(show_set=self._show_set, try_size=self._try_size if can_try else None)
        self._cards["ladder"].plot.display(None, ladder.paint, view)

    def _verdicts(self, labelings: LabelingTable, masks: Iterable[int]) -> Verdicts:
        return self._cache.verdicts(labelings, masks, at_once=not self._panel.interactive)

    def _verdicts_near(self, labelings: LabelingTable, walk: Ints, step: int) -> Verdicts:
        """The verdicts about the player's place, and if it is moving, those that it will soon reach."""
        ahead = _STEPS_AHEAD if self._panel.playhead.moving else 1
        return self._verdicts(labelings, walk[max(0, step - 1) : step + ahead].tolist())

    # Clicks on the wall and on the ladder

    def _choose(self, mask: int) -> None:
        if (result := self._panel.result) and len(result.scene.points) == len(self._panel.scene.points):
            self._panel.edit(labeling=result.labelings.written(mask))

    def _browse(self, mask: int) -> None:
        if isinstance(result := self._panel.result, Exploration | DimensionProof):
            walk = result.walk if isinstance(result, Exploration) else result.example.masks
            self._panel.playhead.seek(position(walk, mask))

    def _show_set(self, points: Layout) -> None:
        if self._panel.scene.hypotheses.domain == "columns":
            self._panel.edit(show_subset=True)
        else:
            self._panel.edit(**edits.laid_out(points))

    def _try_size(self, count: int) -> None:
        self._panel.edit(**edits.resized(self._panel.scene, count))


def _hint(board: PointBoard, can_flip: bool = True) -> str:
    if isinstance(board, TableBoard):
        return "Click a cell to change the class · click a letter to flip its label"
    gestures = ["drag to move"] if board.movable else []
    if can_flip:
        gestures.append("click to flip")
    return " · ".join([*gestures, "double-click to add", "right-click to remove"]).capitalize()

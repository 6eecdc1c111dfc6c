"""The Bounds lab's panel: the bounds as bars, and their curves on request."""

import math

from shatterlab.engine import labs
from shatterlab.engine.labs.bounds import edits, sizes, wording
from shatterlab.engine.labs.bounds.classes import MOST_BITS, TITLES
from shatterlab.engine.labs.bounds.result import BoundsResult
from shatterlab.engine.labs.bounds.scene import BoundsScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.trial_panel import delta_controls
from shatterlab.gui.controls.kinds import Button, Choice, Entry
from shatterlab.gui.plotting.arrangement import Split, row
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.motion import share_of_step

from . import ladder, stage


class BoundsPanel(Panel[BoundsScene, BoundsResult]):
    seeded = False

    def build(self) -> None:
        self.ladder = self.card("ladder", "The bounds as bars")
        self.stage = self.card("stage", "The bounds as curves")

    def arrangement(self, result: BoundsResult) -> Card | Split:
        if result.scene.curves == "none":
            return self.stage if self.enlarged is self.stage else self.ladder
        return row(self.ladder, self.stage) if self.wide else self.stage

    def in_any_room(self) -> dict[str, Card]:
        """The curves can be enlarged, exported or put on a slide without being asked for first."""
        return dict(self.cards)

    def controls(self, scene: BoundsScene) -> Controls:
        chosen, fields = scene.chosen(), type(scene).model_fields

        def described(name: str) -> tuple[str, str, str]:
            return name, fields[name].title or "", fields[name].description or ""

        lab = labs.TITLES.get(chosen.test.get("lab", ""))
        size = "" if chosen.size is None else sizes.typed(chosen.size)
        dimension = "" if chosen.dimension is None else f"{chosen.dimension:,}"
        limit = "not known" if chosen.most_dimension is None else f"at most {chosen.most_dimension:,}"
        return [
            Choice(
                *described("family"), None if scene.is_custom else scene.family, TITLES,
                lambda family: self.edit(family=family), placeholder=chosen.title,
            ),
            *(["n"] if scene.family in MOST_BITS and not scene.is_custom else []),
            Entry(*described("hypotheses"), size, self._type_size, "not known"),
            Entry(*described("vc_dimension"), dimension, self._type_dimension, limit),
            "solve_for",
            *(name for name in ("m", "epsilon") if name != scene.solve_for),
            *(delta_controls(scene.delta, self.edit) if scene.solve_for != "delta" else ()),
            "curves",
            Button(
                "test", f"Test it in {lab}" if lab else "Test it in a lab",
                "Open the lab that runs this class, with these numbers.", self._test, enabled=lab is not None,
            ),
        ]  # fmt: skip

    def more_controls(self, scene: BoundsScene) -> Controls:
        return ["show_books", "bound", scene.solve_for, *(["n"] if scene.is_custom else [])]

    def keeps_position(self, old: BoundsScene, new: BoundsScene) -> bool:
        return old.changes(new) <= {"solve_for"}

    def draw(self, result: BoundsResult, t: float) -> None:
        step, solved = math.ceil(t), result.solved
        before, now = solved.stops[max(0, step - 1)], solved.stops[step]
        m = now if t == step else before * (now / before) ** share_of_step(t)
        # Which bound is best is part of the answer.
        secret = self.concealed and result.scene.bound == "best"
        note = "" if secret or solved.focus is None else wording.statement(solved, solved.focus)
        title = wording.class_in_words(solved.chosen)
        hint = wording.left_out(solved.chosen) or "Click a bar for its formula · drag the blue diamond"
        self.ladder.say(title, note, hint)
        if self.ladder.isHidden():
            self.stage.say(title, note, "Drag the blue diamonds")
        else:
            self.stage.say("What is promised at every m", hint="Drag the blue diamonds")
        ladder.show(self.ladder.plot, solved, step, m, self.concealed, self.bare, self.edit)
        stage.show(self.stage.plot, solved, m, self.concealed, self.edit)

    def _type_size(self, text: str) -> None:
        self.edit(hypotheses=text.strip() or None)

    def _type_dimension(self, text: str) -> None:
        self.edit(vc_dimension=text.strip().replace(",", "") or None)

    def _test(self) -> None:
        if self.result:
            self.jump.emit(edits.test_scene(self.result.solved, self.playhead.step))


PANEL = BoundsPanel

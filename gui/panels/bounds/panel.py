"""The Bounds lab's panel."""

import math

from shatterlab.engine import labs
from shatterlab.engine.labs.bounds import sizes
from shatterlab.engine.labs.bounds.classes import MOST_BITS, TITLES
from shatterlab.engine.labs.bounds.result import BoundsResult
from shatterlab.engine.labs.bounds.scene import BoundsScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.controls.kinds import Button, Choice, Entry, Number
from shatterlab.gui.plotting.arrangement import Split, column, fixed, row, share
from shatterlab.gui.plotting.motion import share_of_step

from . import ladder, stage


class BoundsPanel(Panel[BoundsScene, BoundsResult]):
    seeded = False

    def build(self) -> None:
        self.stage = self.card("stage", "Every bound")
        self.ladder = self.card("ladder", "Side by side")

    def arrangement(self, result: BoundsResult) -> Split:
        if self.wide:
            return row(share(3, self.stage), share(2, self.ladder))
        return column(self.stage, fixed(ladder.LEAST_HEIGHT, self.ladder))

    def controls(self, scene: BoundsScene) -> Controls:
        chosen, fields = scene.chosen(), type(scene).model_fields

        def described(name: str) -> tuple[str, str, str]:
            return name, fields[name].title or "", fields[name].description or ""

        lab = labs.TITLES.get(chosen.test.get("lab", ""))
        return [
            Choice(
                *described("family"), None if scene.is_custom else scene.family, TITLES,
                lambda family: self.edit(family=family), placeholder=chosen.title,
            ),
            *(["n"] if scene.family in MOST_BITS else []),
            Entry(*described("hypotheses"), sizes.typed(chosen.size), self._type_size),
            Number(*described("vc_dimension"), chosen.dimension, lambda d: self.edit(vc_dimension=d)),
            "solve_for",
            *(name for name in ("m", "epsilon", "delta") if name != scene.solve_for),
            Button(
                "test", f"Test it in {lab}" if lab else "Test it in a lab",
                "Open the lab that runs this class, with these numbers.", self._test, enabled=lab is not None,
            ),
        ]  # fmt: skip

    def more_controls(self, scene: BoundsScene) -> Controls:
        return [scene.solve_for, "bound", *(["n"] if scene.is_custom and scene.family not in MOST_BITS else [])]

    def keeps_position(self, old: BoundsScene, new: BoundsScene) -> bool:
        return old.differences(new) <= {"bound", "solve_for"}

    def draw(self, result: BoundsResult, t: float) -> None:
        step, scene = math.ceil(t), result.scene
        before, now = result.stops[max(0, step - 1)], result.stops[step]
        m = now if t == step else before * (now / before) ** share_of_step(t)
        # Which bound is best is part of the answer.
        note = "" if self.concealed and scene.bound == "best" else result.statement().replace(" − ", "\xa0−\xa0")
        hint = "Drag the blue diamonds · click a bound to see its formula"
        numbers = result.class_in_words().replace(" ≤ ", "\xa0≤\xa0")
        self.stage.say(f"{result.chosen.title}: {numbers}", note, hint)
        stage.show(self.stage.plot, result, m, self.concealed, self.edit)
        ladder.show(self.ladder, result, step, m, self.concealed, self.edit)

    def _type_size(self, text: str) -> None:
        self.edit(hypotheses=text.strip() or None)

    def _test(self) -> None:
        if self.result:
            self.jump.emit(self.result.test_scene(self.playhead.step))


PANEL = BoundsPanel

"""The Bounds lab's panel: the bounds as bars, and their curves on request."""

import math

from shatterlab.engine import labs
from shatterlab.engine.labs.bounds import edits, sizes, wording
from shatterlab.engine.labs.bounds.classes import MOST_BITS
from shatterlab.engine.labs.bounds.converse import ConverseResult
from shatterlab.engine.labs.bounds.result import BoundsResult
from shatterlab.engine.labs.bounds.run import AnyResult
from shatterlab.engine.labs.bounds.scene import BoundsScene
from shatterlab.gui.bench.panel import Controls, Panel
from shatterlab.gui.bench.trial_panel import delta_controls
from shatterlab.gui.controls.kinds import Button, TextBox, described, for_field
from shatterlab.gui.plotting import Card, Picture
from shatterlab.gui.plotting.arrangement import Split, column, flex, row
from shatterlab.gui.plotting.motion import share_of_step

from . import bars, converse, curves
from .bars import BARS
from .converse import MEAN_ERROR, SHATTERED
from .curves import CURVES


class BoundsPanel(Panel[BoundsScene, AnyResult]):
    PICTURES = BARS, CURVES, SHATTERED, MEAN_ERROR

    @property
    def seeded(self) -> bool:
        return self.scene.topic == "converse"

    def build(self) -> None:
        self.bars, self.curves, self.shattered, self.mean_error = (self.cards[each.name] for each in self.PICTURES)

    def pictures(self, result: AnyResult) -> list[Picture]:
        if isinstance(result, ConverseResult):
            return [SHATTERED, MEAN_ERROR]
        return [bars.picture(result.solved), curves.picture(result.solved)]

    def arrangement(self, result: AnyResult) -> Card | Split:
        if isinstance(result, ConverseResult):
            return (row if self.wide else column)(flex(3, self.shattered), flex(2, self.mean_error))
        if result.scene.curves == "none":
            return self.bars
        return row(self.bars, self.curves) if self.wide else self.curves

    def controls(self, scene: BoundsScene) -> Controls:
        hypothesis_class = scene.hypothesis_class()
        lab = labs.TITLES.get(hypothesis_class.test.get("lab", ""))
        size = "" if hypothesis_class.size is None else sizes.typed(hypothesis_class.size)
        dimension = "" if hypothesis_class.dimension is None else f"{hypothesis_class.dimension:,}"
        most = hypothesis_class.most_dimension
        limit = "not known" if most is None else f"at most {most:,}"
        family = None if scene.is_custom else scene.family
        of_class: Controls = [
            for_field(scene, "family", self.edit, value=family, placeholder=hypothesis_class.title),
            *(["n"] if family in MOST_BITS else []),
            TextBox(*described(scene, "hypotheses"), size, self._type_size, "not known"),
            TextBox(*described(scene, "vc_dimension"), dimension, self._type_dimension, limit),
        ]
        if scene.topic == "converse":
            return [*of_class, "epsilon"]
        return [
            *of_class,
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
        if scene.topic == "converse":
            return ["topic"]
        return ["topic", "bound", scene.solve_for, *(["n"] if scene.is_custom else [])]

    def keeps_position(self, old: BoundsScene, new: BoundsScene) -> bool:
        return old.changes(new) <= {"solve_for"}

    def draw(self, result: AnyResult, t: float) -> None:
        if isinstance(result, ConverseResult):
            converse.show(self.shattered, self.mean_error, result, math.ceil(t))
            return
        step, solved = math.ceil(t), result.solved
        before, now = solved.stops[max(0, step - 1)], solved.stops[step]
        m = now if t == step else before * (now / before) ** share_of_step(t)
        note = "" if solved.focus is None else wording.statement(solved, solved.focus)
        title = wording.class_in_words(solved.hypothesis_class)
        hint = wording.left_out(solved.hypothesis_class) or "Click a bar for its formula · drag the blue diamond"
        self.bars.set_texts(title, note, hint)
        if self.bars.isHidden():
            self.curves.set_texts(title, note, "Drag the blue diamonds")
        else:
            self.curves.set_texts("What is promised at every m", hint="Drag the blue diamonds")
        self.bars.plot.display(None, bars.paint, solved, step, m, self.bare, self.edit)
        curves.show(self.curves.plot, solved, m, self.edit)

    def _type_size(self, text: str) -> None:
        self.edit(hypotheses=text.strip() or None)

    def _type_dimension(self, text: str) -> None:
        self.edit(vc_dimension=text.strip().replace(",", "") or None)

    def _test(self) -> None:
        if isinstance(self.result, BoundsResult):
            self.jump.emit(edits.simulation_scene(self.result.solved, self.playhead.step))


PANEL = BoundsPanel

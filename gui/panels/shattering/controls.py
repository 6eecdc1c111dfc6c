"""The Shattering lab's controls."""

from collections.abc import Callable
from functools import partial
from typing import Any

from shatterlab.engine.families.family import Playable, Searched
from shatterlab.engine.families.table import SignTable
from shatterlab.engine.families.typed import Typed
from shatterlab.engine.labs.shattering import edits
from shatterlab.engine.labs.shattering.arrangements import arrangements
from shatterlab.engine.labs.shattering.boards import MOST_POINTS
from shatterlab.engine.labs.shattering.coordinates import write_points
from shatterlab.engine.labs.shattering.scene import ShatteringScene, can_explain
from shatterlab.engine.rules import writing
from shatterlab.engine.scene import Changes
from shatterlab.gui.controls.kinds import Button, Choice, Control, Edit, Number, TextBox, described, for_field

_ACTIVITIES = {
    "why": "The proof in two parts: some set of d points is shattered, and no set of d + 1 is.",
    "shifting": "Shift the table of labelings, a column at a time, until its rows are easy to count.",
    "game": "You place the points, the program labels them, and you fit a hypothesis.",
    "rademacher": "How well the class fits coin tosses on these points: its Rademacher complexity.",
}


def for_class(scene: ShatteringScene, edit: Edit, concealed: bool) -> list[Control]:
    """The class, its parameter and the points."""

    def coupled(name: str, changes: Callable[[ShatteringScene, Any], Changes], **instead: Any) -> Control:
        return for_field(scene, name, edit, change=lambda value: edit(**changes(scene, value)), **instead)

    def counter(name: str, label: str, help: str, now: int, changes: Callable[..., Changes]) -> Control:
        return Number(name, label, help, now, lambda count: edit(**changes(scene, count)), (1, MOST_POINTS))

    family, n = scene.hypotheses, len(scene.points)
    controls = [coupled("family", edits.with_family)]
    if family.k_help:
        controls.append(coupled("k", edits.with_k, label=family.k_help))
    if family.domain == "cube":
        controls.append(coupled("bits", edits.with_bits))
    if isinstance(family, SignTable):
        rows = counter("rows", "Hypotheses", "How many rows the table has.", len(scene.table), edits.with_rows)
        help = f"How many columns the table has, up to {MOST_POINTS}."
        return [*controls, rows, counter("count", "Points n", help, n, edits.with_columns)]
    offered = {key: each.title for key, each in arrangements(family, scene.seed).items()}
    if concealed and "shattered" in offered:
        offered["shattered"] = "A special set"
    if len(offered) > 1 and (scene.mode != "why" or not family.dimension.infinite):
        controls.append(
            Choice(
                "arrangement", "Arrangement", "Put the points where they show something.", edits.arrangement_of(scene),
                offered, lambda key: edit(**edits.arranged(scene, key)), "Your own",
            )
        )  # fmt: skip
    if scene.mode != "why" or family.dimension.exact is None:
        help = f"How many points there are, up to {MOST_POINTS}."
        controls.append(counter("count", "Points n", help, n, edits.resized))
    return controls


def for_activities(scene: ShatteringScene, edit: Edit, concealed: bool) -> list[Control]:
    family, game = scene.hypotheses, scene.mode == "game"
    question = "Why that dimension?" if concealed or game else f"Why is the dimension {family.dimension.exact or '∞'}?"
    if isinstance(family, Searched):
        question = "Find its VC dimension"

    def button(mode: str, label: str, enabled: bool = True) -> Button:
        leads_to = mode
        if scene.mode == mode:
            leads_to, label = "explore", "Leave the game" if game else "Back to exploring"
        return Button(mode, label, _ACTIVITIES[mode], lambda: edit(**edits.with_mode(scene, leads_to)), enabled=enabled)

    return [
        button("why", question, enabled=can_explain(family)),
        button("shifting", "Prove Sauer's lemma"),
        button("game", "Play the VC game", enabled=isinstance(family, Playable)),
        button("rademacher", "Fit random labels"),
    ]


def for_parameters(scene: ShatteringScene, edit: Edit) -> list[Control]:
    """The player's hypothesis, where the class is a typed rule."""
    if not isinstance(family := scene.hypotheses, Typed) or scene.turn != "fit":
        return []

    def change(index: int, value: float) -> object:
        return edit(**edits.with_parameter(scene, index, value))

    sliders = zip(family.rule.parameters, edits.handles(scene), family.sliders(scene.sample), strict=True)
    return [
        Number(
            f"parameter_{name}", writing.letter(name), "A parameter. Any value can be typed.", float(value),
            partial(change, index), (-float(reach), float(reach)), float(step),
        )
        for index, (name, (value,), (reach, step)) in enumerate(sliders)
    ]  # fmt: skip


def for_definition(scene: ShatteringScene, edit: Edit, on_slide: bool) -> list[Control]:
    """The rule or the table, as a line of text."""

    def entry(name: str, value: str, changes: Callable[[str], Changes]) -> list[Control]:
        return [TextBox(*described(scene, name), value, lambda text: edit(**changes(text)))]

    if scene.family == SignTable.name:
        return entry("table", " ".join(scene.table), lambda text: edits.with_table(text.replace(",", " ").split()))
    if scene.family == Typed.name and on_slide:  # the lab has its own bar for the rule
        return entry("rule", scene.rule, partial(edits.with_rule, scene))
    return []


def for_followed_set(scene: ShatteringScene, edit: Edit) -> Control:
    return TextBox(*described(scene, "follow"), scene.follow, lambda text: edit(follow=text))


def for_labeling(labeling: str | None, edit: Edit) -> Control:
    return TextBox(
        "labeling", "Labeling", "One + or - for each point, from A on. Empty picks an impossible one, if any.",
        labeling or "", lambda text: edit(labeling="".join(text.split()) or None),
    )  # fmt: skip


def for_coordinates(scene: ShatteringScene, edit: Edit) -> Control:
    return TextBox(
        "points", "Coordinates", "Any decimals, taken exactly, with a semicolon between points: 0, 0; 1, 0.5",
        write_points(scene.points), lambda text: edit(**edits.typed(text)),
    )  # fmt: skip

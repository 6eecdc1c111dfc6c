"""The Shattering lab's controls."""

from collections.abc import Callable
from dataclasses import replace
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
from shatterlab.gui.controls.kinds import Button, Choice, Control, Number, TextBox, for_field

Edit = Callable[..., object]


def for_class(scene: ShatteringScene, edit: Edit, concealed: bool) -> list[Control]:
    """The class, its parameter and the points."""

    def coupled(name: str, changes: Callable[[ShatteringScene, Any], edits.Changes]) -> Control:
        return for_field(scene, name, lambda **given: edit(**changes(scene, given[name])))

    family = scene.hypotheses
    controls = [coupled("family", edits.with_family)]
    if family.k_help:
        controls.append(replace(coupled("k", edits.with_k), label=family.k_help))
    if family.domain == "cube":
        controls.append(coupled("bits", edits.with_bits))
    if isinstance(family, SignTable):
        return [
            *controls,
            Number(
                "rows", "Hypotheses", "How many rows the table has.", len(scene.table),
                lambda count: edit(**edits.with_rows(scene, count)), (1, 16),
            ),
            Number(
                "count", "Points n", f"How many columns the table has, up to {MOST_POINTS}.", len(scene.points),
                lambda count: edit(**edits.with_columns(scene, count)), (1, MOST_POINTS),
            ),
        ]  # fmt: skip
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
        controls.append(
            Number(
                "count", "Points n", f"How many points there are, up to {MOST_POINTS}.", len(scene.points),
                lambda count: edit(**edits.resized(scene, count)), (1, MOST_POINTS),
            )
        )  # fmt: skip
    return controls


def for_activities(scene: ShatteringScene, edit: Edit, concealed: bool) -> list[Control]:
    def toggle(mode: str) -> Callable[[], object]:
        return lambda: edit(**edits.with_mode(scene, "explore" if scene.mode == mode else mode))

    family, why, game = scene.hypotheses, scene.mode == "why", scene.mode == "game"
    question = "Why that dimension?" if concealed or game else f"Why is the dimension {family.dimension.exact or '∞'}?"
    if isinstance(family, Searched):
        question = "Find its VC dimension"
    return [
        Button(
            "why", "Back to exploring" if why else question,
            "The proof in two parts: some set of d points is shattered, and no set of d + 1 is.", toggle("why"),
            enabled=can_explain(family),
        ),
        Button(
            "shifting", "Back to exploring" if scene.mode == "shifting" else "Prove Sauer's lemma",
            "Shift the table of labelings, a column at a time, until its rows are easy to count.", toggle("shifting"),
        ),
        Button(
            "game", "Leave the game" if game else "Play the VC game",
            "You place the points, the program labels them, and you fit a hypothesis.", toggle("game"),
            enabled=isinstance(family, Playable),
        ),
        Button(
            "rademacher", "Back to exploring" if scene.mode == "rademacher" else "Fit random labels",
            "How well the class fits coin tosses on these points: its Rademacher complexity.", toggle("rademacher"),
        ),
    ]  # fmt: skip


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

    def entry(name: str, value: str, changes: Callable[[str], edits.Changes]) -> list[Control]:
        field = type(scene).model_fields[name]
        return [TextBox(name, field.title or name, field.description or "", value, lambda text: edit(**changes(text)))]

    if scene.family == SignTable.name:
        return entry("table", " ".join(scene.table), lambda text: edits.with_table(text.replace(",", " ").split()))
    if scene.family == Typed.name and on_slide:  # the lab has its own bar for the rule
        return entry("rule", scene.rule, partial(edits.with_rule, scene))
    return []


def for_followed_set(scene: ShatteringScene, edit: Edit) -> Control:
    field = type(scene).model_fields["follow"]
    return TextBox("follow", field.title or "", field.description or "", scene.follow, lambda text: edit(follow=text))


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

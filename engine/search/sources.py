"""Entries for all that the labs, the lessons, the glossary and the exercises declare."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from shatterlab.engine import bundled, labs
from shatterlab.engine.exercises import catalog
from shatterlab.engine.rules.gallery import GALLERY
from shatterlab.engine.text import glossary, prose

from .entry import SearchEntry
from .settings import FIELD_KINDS, UNLISTED_SWITCHES, UNLISTED_VALUES, needed_for


class Chart(NamedTuple):
    """A picture that a lab's panel declares."""

    name: str
    title: str
    experiment: Mapping[str, Any]  # the field that chooses its experiment, where the panel says


def of_labs() -> list[SearchEntry]:
    return [
        SearchEntry("lab", lab.heading, lab.name, lab.question, (lab.title, lab.topic, lab.group), within=lab.group)
        for lab in labs.LABS
    ]


def of_terms(terms: Sequence[glossary.Term]) -> list[SearchEntry]:
    return [
        SearchEntry(
            "term", term.heading, term.lab if term.lab in labs.TITLES else None, term.text,
            (term.term, *term.symbols, *term.also, *term.synonyms),
        )
        for term in terms
    ]  # fmt: skip


def of_examples() -> Iterator[SearchEntry]:
    for lab in labs.TITLES:
        for each in bundled.examples(lab):
            about = f"It refutes a common belief: “{each.about}”" if each.about else ""
            yield SearchEntry("example", each.title, lab, about, unshown=each.path.stem, path=each.path)


def everything(charts: Mapping[str, Sequence[Chart]]) -> list[SearchEntry]:
    """`charts` has those of each lab."""
    entries = of_labs()
    for lab in labs.TITLES:
        entries += [*_of_fields(lab, charts[lab]), *_of_charts(lab, charts[lab])]
    return [*entries, *_of_gallery(), *of_examples(), *of_terms(glossary.terms()), *_of_exercises(), *_of_lessons()]


def _of_fields(lab: str, charts: Sequence[Chart]) -> Iterator[SearchEntry]:
    """Each option of a choice, and each switch."""
    scene, chart_names = labs.find(lab).scene, {chart.name for chart in charts}
    for name, declared in scene.model_fields.items():
        label, help = declared.title or name, declared.description or ""
        if declared.annotation is bool and name not in UNLISTED_SWITCHES:
            yield SearchEntry("setting", label, lab, help, changes=needed_for(lab, name, True) | {name: True})
        kind = FIELD_KINDS.get(f"{lab}.{name}", FIELD_KINDS.get(name, "setting"))
        for value, title in scene.hints(name).get("options", {}).items():
            if value in UNLISTED_VALUES or (kind == "chart" and value in chart_names):
                continue
            changes = needed_for(lab, name, value) | {name: value}
            if kind == "setting":
                yield SearchEntry(kind, f"{label}: {title}", lab, help, (title,), changes=changes)
            else:
                # An experiment's name in scenes is often the book's own word, such as "srm" or "rademacher".
                also = {"experiment": (value,), "bound": (f"{title} bound",)}.get(kind, ())
                picture = "chart" if kind == "chart" and "chart" in chart_names else ""
                yield SearchEntry(kind, title, lab, also=also, name=picture, changes=changes)


def _of_charts(lab: str, charts: Sequence[Chart]) -> Iterator[SearchEntry]:
    scene = labs.find(lab).scene
    options = scene.hints("chart").get("options", {}) if "chart" in scene.model_fields else {}
    for name, title, experiment in charts:
        changes = {**needed_for(lab, "picture", name), **experiment}
        if name in options:
            changes["chart"] = name
        within = "".join(scene.hints(field)["options"][value] for field, value in experiment.items())
        yield SearchEntry("chart", title, lab, also=(options.get(name, ""),), within=within, name=name, changes=changes)


def _of_gallery() -> Iterator[SearchEntry]:
    """The typed classes to start from, but for those that the lab has built in."""
    built_in = labs.find("shattering").scene.hints("family")["options"].values()
    for title, rule in GALLERY.items():
        if not any(title in (other, other.partition(" and ")[0]) for other in built_in):
            about = f"A point is + when `{rule}`"
            yield SearchEntry("class", title, "shattering", about, changes={"family": "typed", "rule": rule})


def _of_exercises() -> Iterator[SearchEntry]:
    for kind in catalog.kinds().values():
        about = "A problem in Practice, with its answer marked."
        yield SearchEntry("exercise", kind.title, kind.lab, about, unshown=kind.name, name=kind.name)


def _of_lessons() -> Iterator[SearchEntry]:
    """The steps are only cut apart: validating their scenes would take far longer."""
    from shatterlab.engine.lessons import front_matter, markdown_steps  # in the worker, so that the search opens sooner

    for lesson in bundled.lessons():
        lab = next((lab for lab in labs.TITLES if f"{lesson.path.stem}-".startswith(f"{lab}-")), None)
        yield SearchEntry("lesson", lesson.title, lab, lesson.about, path=lesson.path)
        source = lesson.path.read_text("utf-8")
        head = front_matter.read(source)
        drafts = markdown_steps.Splitter("\n".join(source.split("\n")[head.lines :]), lambda name, pages: []).drafts
        for step, draft in enumerate(drafts, 1 if head.title_step else 0):
            if title := prose.plain(draft.fields.get("title", ""), {}, waiting=True):
                about = f"The lesson opens at this step. {lesson.about}"
                text = "\n".join(part.fields.get("text", "") for part in (draft, *draft.presses))
                yield SearchEntry(
                    "step", title, lab, about, unshown=text, within=lesson.title, path=lesson.path, step=step
                )

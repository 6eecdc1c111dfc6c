"""One thing that the search can find, and how to get there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shatterlab.engine import labs
from shatterlab.engine.scene import Refusal, Scene

# Each kind, with its weight: where the words match equally well, something to try comes before something to read.
KINDS = {
    "lab": 1.2,
    "experiment": 1.1,
    "class": 1.1,
    "bound": 1.0,
    "chart": 1.0,
    "command": 0.95,
    "example": 0.95,
    "lesson": 0.9,
    "term": 0.85,
    "exercise": 0.85,
    "setting": 0.85,
    "step": 0.75,
}
_OWN_WORK = ("data", "family", "rule", "concept")  # a change of these would replace the user's points or class


@dataclass(frozen=True, eq=False)
class SearchEntry:
    kind: str
    title: str
    lab: str | None = None  # None for a command, and for a term that belongs to no one lab
    about: str = ""  # Markdown, shown beside the list. Its words count, though less than the title's
    also: tuple[str, ...] = ()  # other names for it
    unshown: str = ""  # further words that find it
    within: str = ""  # the lesson, experiment or menu that holds it
    name: str = ""  # of the chart, the exercise or the command
    changes: Mapping[str, Any] = field(default_factory=dict)  # the fields of its lab's scene that put it on show
    path: Path | None = None  # of the example or the lesson
    step: int = 0

    @property
    def place(self) -> str:
        """Such as "Chart · Mistakes · Halving"."""
        lab = labs.TITLES[self.lab] if self.lab and self.kind not in ("lab", "lesson", "step") else ""
        kind = f"Step {self.step + 1}" if self.kind == "step" else self.kind.capitalize()
        return " · ".join(filter(None, (kind, lab, self.within)))

    def scene(self) -> Scene:
        """Its lab as it opens, with this on show."""
        scene = labs.find(self.lab).scene.parse(dict(self.changes))
        return _with_mode(scene, self.changes.get("mode"))

    def applied_to(self, scene: Scene) -> Scene | None:
        """The user's scene with this on show, or None if their points or class would have to give way."""
        if any(getattr(scene, name) != self.changes[name] for name in _OWN_WORK if name in self.changes):
            return None
        # Choosing again the class that is there would put back a size or a dimension that the user has typed.
        changes = {name: value for name, value in self.changes.items() if self.kind == "class" or name not in _OWN_WORK}
        try:
            if self.changes.get("mode") != getattr(scene, "mode", None):
                scene = _with_mode(scene, self.changes.get("mode"))
            return scene.edit(**scene.with_dependent_changes(changes))
        except Refusal:
            return None

    def report(self) -> dict[str, Any]:
        """What `find --json` prints."""
        fields: dict[str, Any] = {"title": self.title, "lab": self.lab, "kind": self.kind, "place": self.place}
        if self.changes:
            fields["scene"] = {"lab": self.lab, **self.changes}
        if self.path:
            fields["file"] = str(self.path)
        if self.name:
            fields[self.kind] = self.name
        if self.kind == "step":
            fields["step"] = self.step + 1
        if self.kind == "term":
            fields["text"] = self.about
        return fields


def _with_mode(scene: Scene, mode: str | None) -> Scene:
    """Shattering's activities begin as its own buttons begin them: a proof, for one, needs d + 1 points."""
    if mode is None:
        return scene
    from shatterlab.engine.labs.shattering import edits
    from shatterlab.engine.labs.shattering.scene import ShatteringScene

    assert isinstance(scene, ShatteringScene)
    return scene.edit(**edits.with_mode(scene, mode))

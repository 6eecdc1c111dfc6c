"""What each lab's panel is built on. A panel draws results and edits scenes; it does no mathematics."""

from collections.abc import Collection, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.lab import Result
from shatterlab.engine.lessons.beats import FIRST_PICTURE, Picture
from shatterlab.engine.scene import Scene
from shatterlab.gui.controls.kinds import Control
from shatterlab.gui.plotting.arrangement import Split, places, row
from shatterlab.gui.plotting.card import Card
from shatterlab.gui.plotting.plot import Plot
from shatterlab.gui.widgets.theme import look

from .document import Document
from .playhead import Playhead

S = TypeVar("S", bound=Scene)
R = TypeVar("R", bound=Result[Any])

Controls = Sequence[str | Control]  # a string names a field of the scene

TALL = 540  # design pixels
WIDE = 1.35
# A chart that the true room leaves out can still be enlarged or exported: the panel is told of another room.
_ROOMS = (None, (1160.0, 660.0), (1800.0, 1100.0), (1160.0, 450.0), (820.0, 720.0), (820.0, 450.0))


class Panel(QWidget, Generic[S, R]):
    """Subclasses make their cards in `build`, the stage first, and fill them in `draw`."""

    changed = Signal()  # state of the panel's own, such as a tool, has changed: draw and list controls again
    jump = Signal(object)  # open this scene in its lab
    table_asked = Signal()  # let the user choose a table for this lab

    seeded = True  # false in a lab that draws nothing at random, which then shows no seed

    def __init__(self, document: Document, playhead: Playhead) -> None:
        super().__init__()
        self.document, self.playhead = document, playhead
        self.result: R | None = None
        self.concealed = False  # the answer is hidden: `draw` must leave out whatever gives it away
        self.live = True  # false in an export, which leaves out buttons and invitations to touch
        self.bare = False  # on a slide, or as a figure alone: no tabs, hints or other furniture in the picture
        self.cards: dict[str, Card] = {}
        self.enlarged: Card | None = None
        self.staged: Sequence[Picture] = ()  # what a slide shows
        self._pretended: tuple[float, float] | None = None
        self.build()

    @property
    def scene(self) -> S:
        """The newest scene, to edit from. Draw with `result.scene`, which may be older."""
        scene: S = self.document.scene
        return scene

    @property
    def plots(self) -> list[Plot]:
        return [card.body for card in self.cards.values() if isinstance(card.body, Plot)]

    @property
    def aspect(self) -> float:
        """Width over height: about 1.1 in a small window, 1.7 in a large one and 2.6 when presenting."""
        return self.room[0] / max(1, self.room[1])

    @property
    def tall(self) -> bool:
        """Whether two charts fit, one above the other."""
        return self.room[1] >= TALL

    @property
    def wide(self) -> bool:
        """Whether charts fit beside the stage, and need not go under it."""
        return self.aspect >= WIDE

    @property
    def room(self) -> tuple[float, float]:
        """Width and height in design pixels."""
        return self._pretended or (self.width() / look.scale, self.height() / look.scale)

    def build(self) -> None:
        raise NotImplementedError

    def arrangement(self, result: R) -> Card | Split:
        """The cards on show, and where. It is asked again for each result and each size."""
        raise NotImplementedError

    def controls(self, scene: S) -> Controls:
        """What stands in front: five or six settings, and a button for each thing that the lab is known for."""
        raise NotImplementedError

    def more_controls(self, scene: S) -> Controls:
        return ()

    def draw(self, result: R, t: float) -> None:
        """Show the picture at position t, which is fractional during an animation."""
        raise NotImplementedError

    def deselect(self) -> None:
        """Forget what the user has picked out for a closer look, which is no part of the scene."""

    def finish_typing(self) -> None:
        """Take what is being typed in the panel itself."""

    def hesitation(self) -> float:
        """Seconds for which the newest scene must stand before it is computed."""
        return 0

    def keeps_position(self, old: S, new: S) -> bool:
        """Whether the player stays where it is after an edit, or goes to the new result's opening step."""
        return True

    def edit(self, **changes: object) -> bool:
        """Change the scene. If that is refused, the lab says why and False is returned."""
        return self.document.edit(changes)

    def card(self, name: str, title: str, gives_away: bool = False, body: QWidget | None = None) -> Card:
        """A new card, around a Plot unless given a body. One that gives the answer away is covered with it."""
        card = self.cards[name] = Card(name, title, gives_away, body)
        card.setParent(self)
        card.hide()
        card.enlarge_asked.connect(lambda: self.enlarge(None if self.enlarged else card))
        if isinstance(card.body, Plot):
            card.body.dragging.connect(self.document.set_dragging)
        return card

    def available(self) -> dict[str, Card]:
        """The cards with a picture that the present result has, in a room of any size."""
        return {name: card for name, card in self.in_any_room().items() if isinstance(card.body, Plot)}

    def in_any_room(self) -> dict[str, Card]:
        before, found = self._pretended, set[Card]()
        for self._pretended in _ROOMS:
            found.update(self._areas())
        self._pretended = before
        return {name: card for name, card in self.cards.items() if card in found}

    @property
    def enlarged_chart(self) -> str | None:
        return self.enlarged.name if self.enlarged and isinstance(self.enlarged.body, Plot) else None

    @property
    def on_show(self) -> list[Card]:
        return [card for card in self.cards.values() if not card.isHidden()]

    def show_only(self, pictures: Sequence[Picture] | None) -> None:
        """Show only these pictures, bare and side by side. None brings the lab's own arrangement back."""
        if pictures is None and self.bare:
            self.enlarged = None
        self.staged, self.bare = pictures or (), pictures is not None
        if not self.bare:
            for card in self.cards.values():
                card.stage(None)

    def enlarge_next(self) -> None:
        cards = [None, *self.available().values(), None]
        self.enlarge(cards[cards.index(self.enlarged) + 1] if self.enlarged in cards else None)

    def enlarge(self, card: Card | None) -> None:
        self.enlarged = card
        for each in self.cards.values():
            each.enlarge.set_sign(
                *(("shrink", "Show all charts") if each is card else ("enlarge", "Enlarge this chart"))
            )
        self.arrange()
        self.changed.emit()

    def _areas(self) -> dict[Card, QRect]:
        return dict(places(self.arrangement(self.result), self.rect())) if self.result else {}

    def _room_for(self, cards: Collection[Card]) -> dict[Card, QRect] | None:
        """Pretend the first room that holds these cards, since a panel may fill only those that it arranges."""
        for self._pretended in _ROOMS:
            if (areas := self._areas()).keys() >= set(cards):
                return areas
        self._pretended = None
        return None

    def _staged_areas(self) -> dict[Card, QRect]:
        known, cards = self.in_any_room(), []
        for picture in self.staged:
            if card := next(iter(known.values())) if picture.name == FIRST_PICTURE else known.get(picture.name):
                card.stage(picture)
                cards.append(card)
        self.enlarged = cards[0] if len(cards) == 1 else None
        self._room_for(cards)
        return dict(places(row(*cards), self.rect()))

    def arrange(self) -> None:
        if self.result is None:
            return
        if self.bare:
            areas = self._staged_areas()
        elif (found := self._room_for([self.enlarged] if self.enlarged else [])) is None:
            self.enlarge(None)
            return
        else:
            areas = {self.enlarged: self.rect()} if self.enlarged else found
        for card in self.cards.values():
            if card in areas:
                card.setGeometry(areas[card])
                card.cover(self.concealed and card.gives_away and not self.bare)
            card.setVisible(card in areas)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.result:
            self.changed.emit()

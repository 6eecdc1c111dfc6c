"""What each lab's panel is built on. A panel draws results and edits scenes; it does no mathematics."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from shatterlab.engine.data.dataset import Dataset
from shatterlab.engine.lab import Result
from shatterlab.engine.lessons.beats import FIRST_PICTURE, StagedPicture
from shatterlab.engine.scene import Scene
from shatterlab.gui.charts.table_notes import NOTES, with_notes
from shatterlab.gui.controls.kinds import Control
from shatterlab.gui.plotting import Card, Picture, Plot
from shatterlab.gui.plotting.arrangement import Split, places, row
from shatterlab.gui.widgets.theme import look

from .document import Document
from .playhead import Playhead

S = TypeVar("S", bound=Scene)
R = TypeVar("R", bound=Result[Any])

Controls = Sequence[str | Control]  # a string names a field of the scene

TALL = 540  # design pixels
WIDE = 1.35


class Panel(QWidget, Generic[S, R]):
    """Subclasses list their pictures, each of which gets a card, and fill the cards in `draw`."""

    PICTURES: ClassVar[Sequence[Picture]] = ()  # the main one first

    changed = Signal()  # state of the panel's own, such as a tool, has changed: draw and list controls again
    jump = Signal(object)  # open this scene in its lab
    table_asked = Signal()  # let the user choose a table for this lab

    def __init__(self, document: Document, playhead: Playhead) -> None:
        super().__init__()
        self.document, self.playhead = document, playhead
        self.result: R | None = None
        self.concealed = False  # the answer is hidden. The cards see to that, so only controls need ask
        self.interactive = True  # false in an export, which leaves out buttons and invitations to touch
        self.bare = False  # on a slide, or as a figure alone: the pictures, with no frames
        self.cards: dict[str, Card] = {}
        self.enlarged: Card | None = None
        self.staged: Sequence[StagedPicture] = ()  # what a slide shows
        for picture in self.PICTURES:
            if picture.name not in self.cards:
                self.add_card(picture)
        self.build()
        self.add_card(NOTES)

    @property
    def scene(self) -> S:
        """The newest scene, to edit from. Draw with `result.scene`, which may be older."""
        scene: S = self.document.scene
        return scene

    @property
    def seeded(self) -> bool:
        """False where nothing is drawn at random, so that no seed is shown."""
        return True

    @property
    def shows_hints(self) -> bool:
        """Whether the pictures have tabs, and say what can be touched."""
        return self.interactive and not self.bare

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
        return self.width() / look.scale, self.height() / look.scale

    def build(self) -> None:
        """Make whatever the panel has besides its cards."""

    def pictures(self, result: R) -> Sequence[Picture]:
        """Those that this result has. Each can be enlarged, exported or put on a slide, whatever the arrangement."""
        return self.PICTURES

    def dataset(self, result: R) -> Dataset | None:
        """The points or the table that a result learns from, if any. Their notes go in a strip under the cards."""
        return None

    def pictures_and_notes(self, result: R) -> Sequence[Picture]:
        data = self.dataset(result)
        return [*self.pictures(result), NOTES] if data and data.notes else self.pictures(result)

    def arrangement(self, result: R) -> Card | Split:
        """The cards on show, and where. It is asked again for each result and each size."""
        raise NotImplementedError

    def controls(self, scene: S) -> Controls:
        """What stands in front: five or six settings, and a button for each thing that the lab is known for."""
        raise NotImplementedError

    def more_controls(self, scene: S) -> Controls:
        return ()

    def draw(self, result: R, t: float) -> None:
        """Fill the cards that are `on_show` for position t, which is fractional during an animation."""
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

    def add_card(self, picture: Picture, body: QWidget | None = None) -> Card:
        card = self.cards[picture.name] = Card(picture, body)
        card.setParent(self)
        card.hide()
        card.enlarge_asked.connect(lambda: self.enlarge(None if self.enlarged else card))
        if isinstance(card.body, Plot):
            card.body.dragging.connect(self.document.set_dragging)
        return card

    def available(self) -> dict[str, Card]:
        """The cards of the present result's stage and charts."""
        cards = [self.cards[picture.name] for picture in self.pictures(self.result)] if self.result else []
        return {card.name: card for card in cards if isinstance(card.body, Plot)}

    @property
    def enlarged_chart(self) -> str | None:
        return self.enlarged.name if self.enlarged and isinstance(self.enlarged.body, Plot) else None

    @property
    def on_show(self) -> list[Card]:
        return [card for card in self.cards.values() if not card.isHidden()]

    def show_only(self, pictures: Sequence[StagedPicture] | None) -> None:
        """Show only these pictures, bare and side by side. None brings the lab's own arrangement back."""
        if pictures is None and self.bare:
            self.enlarged = None
        self.staged, self.bare = pictures or (), pictures is not None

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

    def arrange(self) -> None:
        if self.result is None:
            return
        pictures = {picture.name: picture for picture in self.pictures_and_notes(self.result)}
        staged = {next(iter(pictures)) if each.name == FIRST_PICTURE else each.name: each for each in self.staged}
        if self.bare:
            cards = [self.cards[name] for name in staged if name in pictures]
            self.enlarged = cards[0] if len(cards) == 1 else None
            areas = dict(places(row(*cards), self.rect()))
        elif self.enlarged is None:
            arranged = self.arrangement(self.result)
            if (data := self.dataset(self.result)) and data.notes:
                arranged = with_notes(arranged, self.cards[NOTES.name], data, self.room[0])
            areas = dict(places(arranged, self.rect()))
        elif self.enlarged.name in pictures:
            areas = {self.enlarged: self.rect()}
        else:
            self.enlarge(None)
            return
        for name, card in self.cards.items():
            card.present(pictures.get(name, card.picture), staged.get(name), self.concealed)
            if card in areas:
                card.setGeometry(areas[card])
            card.setVisible(card in areas)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.result:
            self.changed.emit()

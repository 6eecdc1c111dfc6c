"""Undo and redo over immutable states, and which keystrokes are undone together. No widget is involved."""

from collections import deque
from typing import Generic, NamedTuple, TypeVar

from shatterlab.gui.bench.document import UNDO_LIMIT

State = TypeVar("State")


class LessonPosition(NamedTuple):
    """A step's index in its lesson, and a press within the step."""

    step: int
    press: int


class _UndoStep(NamedTuple, Generic[State]):
    state: State  # to go back to
    place: LessonPosition  # to show then
    other_place: LessonPosition  # to show when this is reversed again


class History(Generic[State]):
    def __init__(self) -> None:
        self._undo: deque[_UndoStep[State]] = deque(maxlen=UNDO_LIMIT)
        self._redo: deque[_UndoStep[State]] = deque()
        self._group: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def record(
        self, before: State, after: State, start: LessonPosition, end: LessonPosition, group: object = None
    ) -> None:
        """Note an edit that led from `start` to `end`. Successive edits of one `group` are undone together."""
        if before == after:
            return
        if group is not None and group == self._group:
            before, start, _ = self._undo.pop()
        self._redo.clear()
        if before == after:  # such as a drag that has come back to where it began
            self.end_group()
        else:
            self._undo.append(_UndoStep(before, start, end))
            self._group = group

    def end_group(self) -> None:
        self._group = None

    def undo(self, present: State) -> tuple[State, LessonPosition]:
        return self._move(self._undo, self._redo, present)

    def redo(self, present: State) -> tuple[State, LessonPosition]:
        return self._move(self._redo, self._undo, present)

    def _move(
        self, source: deque[_UndoStep[State]], target: deque[_UndoStep[State]], present: State
    ) -> tuple[State, LessonPosition]:
        self.end_group()
        entry = source.pop()
        target.append(_UndoStep(present, entry.other_place, entry.place))
        return entry.state, entry.place


class TypingGroups:
    """Groups keystrokes for undo: a word with the spaces after it, or a run of deletions. A paste stands alone."""

    def __init__(self) -> None:
        self._group = object()
        self._last: tuple[object, str] | None = None  # the field, and "typed" or "deleted"
        self._cursor = 0

    def group(self, field: object, before: str, after: str) -> object:
        """The group of the edit that has changed the text of `field`."""
        cursor = self._cursor
        head, tail = before[:cursor], before[cursor:]
        letter = after[cursor : cursor + 1]
        starts_word = head[-1:].isspace() and not letter.isspace()
        if self._last == (field, "typed") and after == head + letter + tail and not starts_word:
            self._cursor += 1
        elif self._last == (field, "deleted") and after == head[:-1] + tail:
            self._cursor -= 1
        elif self._last != (field, "deleted") or after != head + tail[1:]:
            start, self._cursor = changed_span(before, after)
            kind = {0: "deleted", 1: "typed"}.get(self._cursor - start)
            self._group, self._last = object(), (field, kind) if kind else None
        return self._group


def changed_span(before: str, after: str) -> tuple[int, int]:
    """The start and the end of the part of `after` that is new."""
    start = _common_length(before, after)
    same_ending = _common_length(before[start:][::-1], after[start:][::-1])
    return start, len(after) - same_ending


def _common_length(first: str, second: str) -> int:
    shortest = min(len(first), len(second))
    return next((index for index in range(shortest) if first[index] != second[index]), shortest)

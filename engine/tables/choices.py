"""Which column is the label, which of its values are positive, and which columns are features."""

import re
from collections.abc import Sequence

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words

from .cells import class_key, may_be_negative, name_key
from .column import MOST_CLASSES, Classes, Column
from .grid import Question
from .table import Table

_FEW = 20
_YES = (
    "+", "pos", "positive", "present", "t", "true", "y", "yes",
    "ano", "evet", "igen", "ja", "oui", "si", "sí", "wahr", "да", "ναι",
)  # fmt: skip
_NEGATION = re.compile(r"(no|not|non|un|in|kein|nicht)[-_]?")


def label(table: Table, wanted: str | int | None, positive: Sequence[str] | None = None) -> int:
    if wanted is not None:
        return _find(table, wanted, "label")
    filled = [index for index, column in enumerate(table.columns) if not column.empty]
    if table.format == "LIBSVM" or not filled:
        return len(table.columns) - 1
    two_valued = [index for index in filled if table.columns[index].few_classes(2)]
    groups = [two_valued[-1:] if two_valued[-1:] == filled[-1:] else two_valued]
    if positive:
        holders = [index for index in filled if _holds(table.columns[index], positive)]
        groups[:0] = [[index for index in group if index in holders] for group in (filled[-1:], two_valued, filled)]
    for group in groups:
        if len(group) == 1:
            return group[0]
    few = list(candidates(table))
    if positive and len(few) == 1:
        return few[0]
    cause = "several columns could be the label" if two_valued else "no column has just two values to be the label"
    listing = "; ".join(describe(table, index) for index in (few or filled[-1:])[:12])
    more = f"; and {len(few) - 12:,} more" if len(few) > 12 else ""
    advice = "to a column's name or number, and data.positive to the values that count as positive."
    raise Question(cause, "label", f"{advice} Candidates: {listing}{more}")


def candidates(table: Table) -> dict[int, int]:
    """Columns with few values, and how many: the last column first, and then the likeliest."""
    few = {index: len(found.keys) for index, column in enumerate(table.columns) if (found := column.few_classes(_FEW))}
    return dict(sorted(few.items(), key=lambda item: (item[0] != len(table.columns) - 1, item[1])))


def classes_of(column: Column) -> Classes:
    classes = column.classes
    if classes is None:
        raise Refusal(f"the label {quote(column.name)} has more than the limit of {MOST_CLASSES:,} different values")
    return classes


def positive(column: Column, wanted: Sequence[str] | None) -> frozenset[str]:
    """The keys of the positive classes."""
    classes = classes_of(column)
    name = quote(column.name)
    if len(classes.keys) < 2:
        held = f"only the value {quote(classes.names[0])}" if classes.keys else "no values"
        raise Refusal(f"the label {name} has {held}, but two classes are needed")
    if wanted is None and len(classes.keys) == 2:
        return frozenset([_likelier_positive(*classes.keys)])
    advice = f"to those that count as positive, from {_values(classes)}"
    if not wanted:
        raise Question(f"the label {name} has {len(classes.keys):,} values", "positive", advice)
    keys = class_keys(classes, wanted)
    for key, text in keys.items():
        if key not in classes.keys:
            raise Question(f"the label {name} has no value {quote(text)}", "positive", advice)
    if len(keys) == len(classes.keys):
        raise Question(f"every value of the label {name} is positive, so no row is negative", "positive", advice)
    return frozenset(keys)


def usual_features(table: Table, label: int | None) -> list[int]:
    """The columns of numbers, without one that only counts the rows."""
    numeric = [index for index, column in enumerate(table.columns) if column.numeric and index != label]
    unnamed = table.named and not table.columns[0].named
    return numeric[1:] if numeric[:1] == [0] and table.counts_rows and (unnamed or len(numeric) > 2) else numeric


def named_features(table: Table, wanted: Sequence[str | int]) -> list[int]:
    """On the command line, several names come as one text with commas."""
    names = {name_key(column.name) for column in table.columns}
    parts = (
        part
        for item in wanted
        for part in (item.split(",") if isinstance(item, str) and name_key(item) not in names else [item])
    )
    return list(dict.fromkeys(_find(table, part, "features") for part in parts))


def features(table: Table, label: int, wanted: Sequence[str | int] | None, most: int) -> list[int]:
    chosen = usual_features(table, label) if wanted is None else named_features(table, wanted)
    if label in chosen:
        raise Refusal(f"{quote(table.columns[label].name)} is the label, so it cannot also be a feature")
    others = [column.name for index, column in enumerate(table.columns) if index != label]
    if not chosen:
        cause = "no column of numbers is left to be a feature" if wanted is None else "no feature is chosen"
        raise Question(cause, "features", f"to some of {some(others)}; text is one-hot encoded")
    if len(chosen) > most:
        cause = f"this lab takes {words.count(most, 'feature')}, not {len(chosen):,}"
        raise Question(cause, "features", f"to {most:,} of {some([table.columns[index].name for index in chosen])}")
    return chosen


def describe(table: Table, index: int) -> str:
    column = table.columns[index]
    values = _values(column.classes) if column.classes and column.classes.keys else "many values"
    return f"column {index + 1}, {quote(column.name)}, with {values}"


def some(names: Sequence[str], most: int = 12) -> str:
    """Names for a message: 'a', 'b' and 3 more."""
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return words.listed([quote(name) for name in names[:most]] + more)


def _values(classes: Classes) -> str:
    return some(classes.names, _FEW)


def _find(table: Table, wanted: str | int, setting: str) -> int:
    names = [column.name for column in table.columns]
    if isinstance(wanted, int) and 1 <= wanted <= len(names):
        return wanted - 1
    text = str(wanted).strip()
    if text in names:
        return names.index(text)
    if len(alike := [index for index, name in enumerate(names) if name_key(name) == name_key(text)]) == 1:
        return alike[0]
    if text.isdecimal() and len(text) < 6 and 1 <= int(text) <= len(names):
        return int(text) - 1
    advice = f"by a number from 1 to {len(names):,}, or by name: {some(names, 30)}"
    raise Question(f"has no column {quote(wanted)}", setting, advice)


def class_keys(classes: Classes, wanted: Sequence[str]) -> dict[str, str]:
    """On the command line, several values come as one text with commas."""
    texts = (part for text in wanted for part in ([text] if class_key(text) in classes.keys else text.split(",")))
    return {class_key(text.strip()): text for text in texts}


def _holds(column: Column, wanted: Sequence[str]) -> bool:
    classes = column.few_classes(5 * _FEW)
    return classes is not None and all(key in classes.keys for key in class_keys(classes, wanted))


def _likelier_positive(first: str, second: str) -> str:
    """The one that says yes, or else the later in order. The order of the rows has no say."""
    denied = second.endswith(first) and _NEGATION.fullmatch(second.removesuffix(first))
    return first if denied or may_be_negative(second) or (first in _YES and second not in _YES) else second

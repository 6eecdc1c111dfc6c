"""Which column is the label, which of its values are positive, and which columns are features."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words

from .cells import is_missing, may_be_negative, name_key
from .column import MOST_CLASSES, DistinctValues, TableColumn
from .options import FileData
from .refusals import SettingNeeded
from .table import ParsedTable

_FEW = 20
_WIDE = 12  # columns
_LABEL_NAME = re.compile(r"(class[-_]?)?label|class(ification)?|target([-_]?class)?|outcome|survived|klasse|classe")
_YES = (
    "+", "pos", "positive", "present", "t", "true", "y", "yes",
    "ano", "evet", "igen", "ja", "oui", "si", "sí", "wahr", "да", "ναι",
)  # fmt: skip
_NEGATION = re.compile(r"(no|not|non|un|in|kein|nicht)[-_]?")


def label(table: ParsedTable, wanted: str | int | None, positive: Sequence[str] | None = None) -> int:
    if wanted is not None:
        return _find(table, wanted, "label")
    columns = table.columns
    filled = [index for index, column in enumerate(columns) if not column.empty] or [len(columns) - 1]
    declared = [index for index in filled if columns[index].role == "label"]
    titled = [index for index, column in enumerate(columns) if _LABEL_NAME.fullmatch(name_key(column.name))]
    named = [index for index in titled if index == filled[-1] or columns[index].few_classes(_FEW)]
    arff_last = [index for index in filled[-1:] if table.lines.format == "ARFF" and columns[index].role == "category"]
    pairs = _two_valued(table)
    last_pair = [index for index in pairs[-1:] if index == filled[-1]]
    groups = [declared, named, [index for index in named if index in pairs], arff_last]
    if not _label_may_be_first(table, pairs):
        groups += [last_pair, pairs]
    if positive:
        holders = [index for index in filled if _holds(columns[index], positive)]
        likeliest = *groups[:3], filled[-1:], pairs, filled
        groups[:0] = [[index for index in group if index in holders] for group in likeliest]
    for group in groups:
        if len(group) == 1:
            return group[0]
    few = list(candidates(table))
    if positive and len(few) == 1:
        return few[0]
    cause = "several columns could be the label" if pairs else "no column has just two values to be the label"
    if empty := [columns[index].name for index in titled if columns[index].empty]:
        cause = f"{quote(empty[0])} is empty, and {cause}"
    listing = "; ".join(describe(table, index) for index in (few or filled[-1:])[:12])
    more = f"; and {len(few) - 12:,} more" if len(few) > 12 else ""
    advice = "to a column's name or number, and data.positive to the values that count as positive."
    raise SettingNeeded(cause, "label", f"{advice} Candidates: {listing}{more}")


def _label_may_be_first(table: ParsedTable, pairs: list[int]) -> bool:
    """Files of digits or of votes have no header and the label first, and then many features that are alike."""
    columns = table.columns
    if table.named or len(columns) < _WIDE or pairs in ([], [0]) or not (first := columns[0].few_classes(_FEW)):
        return False
    if pairs[-1] != len(columns) - 1:
        return True
    last = classes_of(columns[-1]).keys
    alike = sum(classes_of(columns[index]).keys == last for index in pairs)
    return first.keys != last and 2 * alike > len(columns)


def other_possible_labels(table: ParsedTable, label: int) -> list[str]:
    """The other columns that could be a label which was only guessed."""
    if table.columns[label].role == "label" or _LABEL_NAME.fullmatch(name_key(table.columns[label].name)):
        return []
    return [table.columns[index].name for index in _two_valued(table) if index != label]


def _two_valued(table: ParsedTable) -> list[int]:
    return [index for index, column in enumerate(table.columns) if column.few_classes(2)]


def candidates(table: ParsedTable) -> dict[int, int]:
    """Columns with few values, and how many: the last column, the first, and then those with the fewest."""
    few = {index: len(found.keys) for index, column in enumerate(table.columns) if (found := column.few_classes(_FEW))}
    ends = (len(table.columns) - 1, 0)
    for index in ends:  # a label such as a letter has more values, but each comes many times
        if found := table.columns[index].few_classes(min(5 * _FEW, table.rows // 10)):
            few[index] = len(found.keys)
    order = [*(index for index in ends if index in few), *sorted(few, key=lambda index: few[index])]
    return {index: few[index] for index in order}


def with_column_overrides(table: ParsedTable, wanted: FileData, label: int | None) -> ParsedTable:
    """With the columns that are said to be categories, and with a positive value such as NA not missing."""
    columns = list(table.columns)
    for index in named_columns(table, wanted.categories or (), "categories", label):
        columns[index] = replace(columns[index], role="category")
    if label is not None:
        columns[label] = columns[label].keeping_as_values(_parts(wanted.positive or ()))
    return table if tuple(columns) == table.columns else replace(table, columns=tuple(columns))


def classes_of(column: TableColumn) -> DistinctValues:
    classes = column.classes
    if classes is None:
        raise Refusal(f"the label {quote(column.name)} has more than the limit of {MOST_CLASSES:,} different values")
    return classes


def positive(column: TableColumn, wanted: Sequence[str] | None) -> frozenset[str]:
    """The keys of the positive classes."""
    classes = classes_of(column)
    name = quote(column.name)
    if len(classes.keys) < 2:
        found = f"only the value {quote(classes.names[0])}" if classes.keys else "no values"
        cause = f"the label {name} has {found}, but two classes are needed"
        if classes.keys and (gaps := words_for_missing(column)):
            cause += f" ({quote(gaps[0])} counts as missing)"
            raise SettingNeeded(cause, "positive", f"to {gaps[0]} if it is a class")
        raise Refusal(cause)
    if wanted is None and len(classes.keys) == 2:
        return frozenset([classes.keys[_likelier_positive(*map(name_key, classes.names))]])
    advice = f"to those that count as positive, from {list_names(classes.names, _FEW)}"
    if not wanted:
        raise SettingNeeded(f"the label {name} has {len(classes.keys):,} values", "positive", advice)
    keys = class_keys(classes, wanted)
    for key, text in keys.items():
        if key not in classes.keys:
            raise SettingNeeded(f"the label {name} has no value {quote(text)}", "positive", advice)
    if len(keys) == len(classes.keys):
        raise SettingNeeded(f"every value of the label {name} is positive, so no row is negative", "positive", advice)
    return frozenset(keys)


def words_for_missing(column: TableColumn) -> list[str]:
    """Those in a column, such as NA, that could also be a class."""
    texts = {column.cell(row) for row in column.missing.nonzero()[0][:200].tolist()}
    return sorted(text for text in texts if is_missing(text) and text not in "?")


def usual_features(table: ParsedTable, label: int | None, most: int) -> list[int]:
    """Numbers, booleans and declared categories, or all text if there are no numbers. No identifier or counter."""
    columns = table.columns
    others = [i for i, column in enumerate(columns) if i != label and column.role != "ignored" and not column.empty]
    others = [index for index in others if not table.is_identifier(index)]
    numbers = [index for index in others if columns[index].kind == "numbers"]
    counters = [index for index in numbers[:1] if (index == 0 or len(numbers) == 1) and table.counts_rows(index)]
    usual = [index for index in others if columns[index].kind != "text" or columns[index].role == "category"]
    if most == 1:
        usual = numbers or usual
    elif numbers == counters:  # a text that no two rows share, such as a name, teaches nothing
        usual = [i for i in others if i in usual or columns[i].few_classes(min(5 * _FEW, table.rows - 1))]
    rest = [index for index in usual if index not in counters]
    is_spare = len(rest) > 1 or numbers == counters
    return rest if rest and is_spare else usual


def named_columns(table: ParsedTable, wanted: Sequence[str | int], setting: str, label: int | None) -> list[int]:
    """By name or number, as a range such as 2-23, or all. On the command line they come as one text with commas."""
    names, found = {name_key(column.name) for column in table.columns}, []
    usable = {index for index, column in enumerate(table.columns) if index != label and not column.empty}
    for item in wanted:
        for part in [item] if isinstance(item, int) or name_key(item) in names else item.split(","):
            key = name_key(str(part))
            if key in names or not (span := re.fullmatch(r"all|(\d{1,9})-(\d{1,9})", key)):
                found.append(_find(table, part, setting))
                continue
            ends = [_find(table, int(end), setting) for end in span.groups() if end] or [0, len(table.columns)]
            found += [index for index in range(min(ends), max(ends) + 1) if index in usable]
    return list(dict.fromkeys(found))


def features(table: ParsedTable, label: int, wanted: Sequence[str | int] | None, most: int) -> list[int]:
    chosen = usual_features(table, label, most) if wanted is None else named_columns(table, wanted, "features", label)
    if label in chosen:
        raise Refusal(f"{quote(table.columns[label].name)} is the label, so it cannot also be a feature")
    names = [column.name for column in table.columns]
    if not chosen:
        cause = "no feature is chosen"
        if wanted is None:
            if ids := [name for index, name in enumerate(names) if table.is_identifier(index)]:
                cause = f"no feature is left without the identifier {list_names(ids)}"
                raise SettingNeeded(cause, "features", "to use it anyway")
            cause = "no column of numbers or categories is left to be a feature"
        others = list_names(names[:label] + names[label + 1 :])
        raise SettingNeeded(cause, "features", f"to some of {others}; text is one-hot encoded")
    if len(chosen) > most:
        cause = f"this lab takes {words.count(most, 'feature')}, not {len(chosen):,}"
        raise SettingNeeded(cause, "features", f"to {most:,} of {list_names([names[index] for index in chosen])}")
    return chosen


def describe(table: ParsedTable, index: int) -> str:
    column = table.columns[index]
    values = list_names(column.classes.names, _FEW) if column.classes and column.classes.keys else "many values"
    return f"column {index + 1}, {quote(column.name)}, with {values}"


def list_names(names: Sequence[str], most: int = 12) -> str:
    """Names for a message: 'a', 'b' and 3 more."""
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return words.listed([quote(name) for name in names[:most]] + more)


def _find(table: ParsedTable, wanted: str | int, setting: str) -> int:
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
    advice = f"by a number from 1 to {len(names):,}, or by name: {list_names(names, 30)}"
    raise SettingNeeded(f"has no column {quote(wanted)}", setting, advice)


def class_keys(classes: DistinctValues, wanted: Sequence[str]) -> dict[str, str]:
    """On the command line, several values come as one text with commas."""
    texts = (part for text in wanted for part in ([text] if classes.key_of(text) in classes.keys else _parts([text])))
    return {classes.key_of(text): text for text in texts}


def _parts(wanted: Sequence[str]) -> list[str]:
    return [part.strip() for text in wanted for part in text.split(",")]


def _holds(column: TableColumn, wanted: Sequence[str]) -> bool:
    classes = column.few_classes(5 * _FEW, 1) and column.keeping_as_values(_parts(wanted)).few_classes(5 * _FEW)
    return classes is not None and all(key in classes.keys for key in class_keys(classes, wanted))


def _likelier_positive(first: str, second: str) -> int:
    """The place of the one that says yes, or else of the later. The order of the rows has no say."""
    denied = second.endswith(first) and _NEGATION.fullmatch(second.removesuffix(first))
    return 0 if denied or may_be_negative(second) or (first in _YES and second not in _YES) else 1

"""Choices applied to a table, and then in the same way to its test table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from shatterlab.engine.data import MAX_VALUES
from shatterlab.engine.lab import Bools, Floats
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words

from . import choices
from .cells import may_be_negative, name_key
from .column import MOST_CLASSES, TableColumn
from .options import FileData
from .refusals import SettingNeeded
from .table import ParsedTable


@dataclass(frozen=True, eq=False)
class ImportPlan:
    """What is taken from the training table."""

    table: ParsedTable
    label: int
    positive: frozenset[str]
    features: Sequence[int]
    categories: dict[int, dict[str, str]]  # of each feature that is text: the name for each key
    others_negative: bool  # whether a label that the training table lacks is a negative one

    @cached_property
    def names(self) -> tuple[str, ...]:
        names: list[str] = []
        for index in self.features:
            name = self.table.columns[index].name
            names += [f"{name} = {v}" for v in self.categories[index].values()] if index in self.categories else [name]
        return tuple(names)

    @property
    def class_names(self) -> tuple[str, str]:
        classes = choices.classes_of(self.table.columns[self.label])
        pairs = list(zip(classes.keys, classes.names, strict=True))
        plus = [name for key, name in pairs if key in self.positive]
        minus = [name for key, name in pairs if key not in self.positive]
        return _class_name(minus, "the rest"), _class_name(plus, f"{plus[0]} and {len(plus) - 1:,} more")


@dataclass(frozen=True, eq=False)
class ImportedExamples:
    """A table's complete rows as feature vectors and labels, with notes on what was left out."""

    plan: ImportPlan
    name: str
    columns: dict[int, TableColumn]  # this table's own, for each that the plan uses
    kept: Bools  # for each row of the table
    values: Floats
    positive: Bools
    notes: tuple[str, ...]

    @property
    def fields(self) -> dict[str, object]:
        """As a scene holds them."""
        plan = self.plan
        return {
            "points": self.values, "labels": np.where(self.positive, 1, -1), "features": plan.names, "name": self.name,
            "label": plan.table.columns[plan.label].name, "classes": plan.class_names, "notes": self.notes,
        }  # fmt: skip


def training(table: ParsedTable, wanted: FileData, most_features: int) -> ImportedExamples:
    if table.question:
        raise table.question
    label = choices.label(table, wanted.label, wanted.positive)
    table = choices.with_column_overrides(table, wanted, label)
    positive = choices.positive(table.columns[label], wanted.positive)
    features = choices.features(table, label, wanted.features, most_features)
    columns = dict(enumerate(table.columns))
    used = [columns[index] for index in (*features, label)]
    kept = _complete_rows(used)
    categories = {index: _categories(columns[index], kept) for index in features if columns[index].kind == "text"}
    plan = ImportPlan(table, label, positive, features, categories, wanted.positive is not None)
    if (width := len(plan.names)) > most_features:
        cause = f"one-hot encoding makes {width:,} features, and the limit here is {most_features:,}"
        encoded = choices.list_names([columns[index].name for index in categories])
        raise SettingNeeded(cause, "features", f"without {encoded}")
    notes = [*_column_notes(plan), f"The label is {quote(columns[label].name)}."]
    if wanted.label is None and (other_possible_labels := choices.other_possible_labels(table, label)):
        notes.append(f"With two values, {choices.list_names(other_possible_labels, 4)} could be the label instead.")
    examples = _examples(plan, table, columns, notes)
    if examples.positive.all() or not examples.positive.any():
        raise Refusal(f"only one class is left without the rows that have a missing cell, in {_most_missing(used)}")
    return examples


def testing(table: ParsedTable, plan: ImportPlan) -> ImportedExamples:
    if table.question:
        raise table.question
    columns, notes = _matching_columns(table, plan), []
    for index, column in columns.items():
        columns[index] = column.keeping_as_values(plan.table.columns[index].kept_words)
    own, known = choices.classes_of(columns[plan.label]), choices.classes_of(plan.table.columns[plan.label])
    if new := [name for name in own.names if known.key_of(name) not in known.keys]:
        if not (plan.others_negative and plan.positive.intersection(map(known.key_of, own.names))):
            theirs = f"the labels of {plan.table.name} are {choices.list_names(known.names)}"
            raise Refusal(f"has the label {choices.list_names(new, 4)}, but {theirs}")
        notes.append(f"Labels that only the test rows have count as negative: {choices.list_names(new, 4)}.")
    for index, categories in plan.categories.items():
        key_of = choices.classes_of(plan.table.columns[index]).key_of
        if new := [name for name in _categories(columns[index]).values() if key_of(name) not in categories]:
            notes.append(f"Only the test rows have {choices.list_names(new, 3)} in {quote(columns[index].name)}.")
    names = {column.name for column in plan.table.columns}
    extra = sum(column.name not in names for column in table.columns)
    if extra and table.lines.format == plan.table.lines.format == "LIBSVM":
        notes.append(f"Left out {words.count(extra, 'column')} that only the test rows have.")
    return _examples(plan, table, columns, notes)


def _examples(
    plan: ImportPlan, table: ParsedTable, columns: dict[int, TableColumn], notes: list[str]
) -> ImportedExamples:
    used = [columns[index] for index in (*plan.features, plan.label)]
    kept = _complete_rows(used)
    if (size := int(kept.sum()) * len(plan.names)) > MAX_VALUES:
        raise Refusal(f"its features would make {size:,} values, more than the limit of {MAX_VALUES:,}")
    rows = slice(None) if kept.all() else kept

    def among(index: int, keys: Collection[str]) -> Bools:
        """The rows whose value is one of these of the training table."""
        return np.array([key in keys for key in own_keys[index]])[choices.classes_of(columns[index]).codes[rows]]

    own_keys = {
        index: list(map(choices.classes_of(plan.table.columns[index]).key_of, choices.classes_of(columns[index]).names))
        for index in (*plan.categories, plan.label)
    }
    values, place = np.empty((int(kept.sum()), len(plan.names))), count()
    for index in plan.features:
        for key in plan.categories.get(index, ()):
            values[:, next(place)] = among(index, [key])
        if index not in plan.categories:
            _check_numbers(table, columns[index])
            values[:, next(place)] = columns[index].values[rows]
    values.flags.writeable = False  # so that a scene can hold it without a copy
    for column in (columns[index] for index in plan.features if index not in plan.categories):
        if (row := column.ambiguous_rows[1]) is not None:
            notes = [*notes, f"{quote(column.cell(row))} in {quote(column.name)} was read as {column.values[row]:.0f}."]
            break
    notes = [_row_note(table, used, kept), *notes, *table.lines.notes]
    return ImportedExamples(plan, table.name, columns, kept, values, among(plan.label, plan.positive), tuple(notes))


def _complete_rows(used: list[TableColumn]) -> Bools:
    kept: Bools = ~np.any([column.missing for column in used], axis=0)
    if not kept.any():
        raise Refusal(f"every row has a missing cell, in {_most_missing(used)}")
    return kept


def _most_missing(used: list[TableColumn]) -> str:
    """The names of the columns with the most missing cells."""
    incomplete = sorted((column for column in used if column.missing.any()), key=lambda column: -column.missing.sum())
    return choices.list_names([column.name for column in incomplete], 4)


def _check_numbers(table: ParsedTable, column: TableColumn) -> None:
    def fault(row: int, cause: str, setting: str, advice: str) -> SettingNeeded:
        place = f"row {table.lines.numbers[row]:,}, column {quote(column.name)}: {quote(column.cell(row))}"
        return SettingNeeded(f"{place} {cause}", setting, advice, (row, column.name))

    advice = "without that column, or correct the cell, or set data.categories if the numbers are codes"
    if len(column.invalid_rows):
        row, others = int(column.invalid_rows[0]), len(column.invalid_rows) - 1
        cause = "is not a number like the rest of its column"
        cause += f" (nor {'is' if others == 1 else 'are'} {words.count(others, 'other cell')})" if others else ""
        if may_be_negative(column.cell(row)):
            cause = "is not a number as it stands: a negative one needs its minus sign in front"
        raise fault(row, cause, "features", advice)
    if (unsure := column.ambiguous_rows[0]) is not None:
        cause = "could have a decimal mark or a thousands mark"
        raise fault(unsure, cause, "decimal", 'to "." or ",", whichever is the decimal mark')
    if column.precision_loss_row is not None:
        cause = "has more digits than a number can keep: some would be lost, and it would equal another cell"
        raise fault(column.precision_loss_row, cause, "features", advice)


def _categories(column: TableColumn, kept: Bools | None = None) -> dict[str, str]:
    if (classes := column.classes) is None:
        cause = f"{quote(column.name)} has more than {MOST_CLASSES:,} different texts to encode"
        raise SettingNeeded(cause, "features", "without it")
    codes = np.unique(classes.codes if kept is None else classes.codes[kept]).tolist()
    return {classes.keys[code]: classes.names[code] for code in codes if code >= 0}


def _matching_columns(table: ParsedTable, plan: ImportPlan) -> dict[int, TableColumn]:
    """The test table's column for each that is used of the training table: by name if both have names."""
    theirs, own, used = plan.table.columns, table.columns, (*plan.features, plan.label)
    other = f"has other columns than {plan.table.name}"
    if table.lines.format == plan.table.lines.format == "LIBSVM":  # a column that is all zeros is not written
        zeros = replace(own[0], contents=np.zeros(table.rows))
        by_name = {column.name: column for column in own}
        return {index: by_name.get(theirs[index].name, zeros) for index in used}
    names, wanted = [name_key(column.name) for column in own], [name_key(column.name) for column in theirs]
    if table.named and plan.table.named and names != wanted:
        lacking = [theirs[index].name for index in used if wanted[index] not in names]
        extra = [column.name for column, name in zip(own, names, strict=True) if column.named and name not in wanted]
        unclear = [theirs[i].name for i in used if names.count(wanted[i]) > 1 or wanted.count(wanted[i]) > 1]
        causes = {"it lacks": lacking, "it also has": extra, "it is unclear which is": unclear}
        if found := [f"{how} {choices.list_names(what, 6)}" for how, what in causes.items() if what]:
            raise Refusal(f"{other}: {'; '.join(found)}")
        return {index: own[names.index(wanted[index])] for index in used}
    if len(own) != len(theirs):
        raise Refusal(f"{other}: {words.count(len(own), 'column')}, not {len(theirs):,}")
    return {index: own[index] for index in used}


def _row_note(table: ParsedTable, used: list[TableColumn], kept: Bools) -> str:
    if not kept.all():
        incomplete = choices.list_names([column.name for column in used if column.missing.any()], 6)
        note = f"Left out {int((~kept).sum()):,} of {len(kept):,} rows, for a missing cell in {incomplete}."
    elif len(kept) == 1:
        note = "One row is used."
    else:
        note = f"{len(kept):,} rows are used." if table.lines.dropped else f"All {len(kept):,} rows are used."
    if not (dropped := table.lines.dropped):
        return note
    shown = [f"row {row.number:,} ({quote(' '.join(filter(None, row.cells))[:30])})" for row in dropped[:3]]
    more = [f"{len(dropped) - 3:,} more"] if len(dropped) > 3 else []
    return f"{note} Left out {words.count(len(dropped), 'row')} as not data: {words.listed(shown + more)}."


def _column_notes(plan: ImportPlan) -> list[str]:
    table, reasons, notes = plan.table, dict[str, list[str]](), []
    used = {*plan.features, plan.label}
    for index, column in enumerate(table.columns):
        if index not in used and (column.named or not column.empty):
            if table.counts_rows(index):
                reason = "counts the rows"
            elif table.is_identifier(index):
                reason = "an identifier"
            elif column.empty:
                reason = "empty"
            elif column.kind == "text" and column.role != "category":
                reason = "text"
            else:
                reason = "not chosen"
            reasons.setdefault(reason, []).append(column.name)
        elif index != plan.label and table.counts_rows(index):
            notes.append(f"The feature {quote(column.name)} counts the rows, so their order may give the label away.")
        elif index != plan.label and table.is_identifier(index):
            notes.append(f"The feature {quote(column.name)} is an identifier, which may give the label away.")
    listing = "; ".join(f"{choices.list_names(names, 20)} ({reason})" for reason, names in reasons.items())
    total = sum(map(len, reasons.values()))
    return [f"Left out {words.count(total, 'column')}: {listing}." if reasons else "No column is left out.", *notes[:3]]


def _class_name(names: list[str], otherwise: str) -> str:
    return words.listed(names, "or") if len(names) <= 3 else otherwise

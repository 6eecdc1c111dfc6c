"""A table as far as it can be read with the choices so far, and what is still in the way."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from shatterlab.engine.lab import Bools, Floats, stream
from shatterlab.engine.scene import Refusal
from shatterlab.engine.work import Work, within

from . import choices, points
from .column import DistinctValues
from .options import TableSource, name_of
from .points import ImportedExamples
from .refusals import SettingNeeded
from .table import ParsedTable, load

MOST_PLOTTED = 1500
_SIBLINGS = (
    ("training", "testing"), ("Training", "Testing"), ("train(ing)?", "test"), ("Train(ing)?", "Test"),
    ("TRAIN(ING)?", "TEST"), (r"\.data$", ".test"), (r"\.tra$", ".tes"), (r"\.trn$", ".tst"), (r"\.tr$", ".t"),
    ("$", ".t"),
)  # fmt: skip


@dataclass(frozen=True)
class PreviewRequest:
    """The tables to preview, and how many features the lab takes."""

    data: TableSource
    most_features: int
    test: TableSource | None = None


@dataclass(frozen=True, eq=False)
class ScatterSample:
    """Some of the rows, on the one or two features that best tell the classes apart."""

    titles: tuple[str, ...]
    values: Floats
    positive: Bools | None  # None until the classes are known
    rows: int  # that there are in all


@dataclass(eq=False)
class Preview:
    """What the import dialog shows. Whatever could not be worked out yet keeps its default."""

    request: PreviewRequest
    as_read: ParsedTable
    table: ParsedTable  # with the choices that change a column
    test_table: ParsedTable | None = None
    candidates: dict[int, int] = field(default_factory=dict)  # for the label: how many values each has
    label: int | None = None
    classes: DistinctValues | None = None
    missing_words: Sequence[str] = ()  # in the label's column, which could be ticked as classes
    positive: frozenset[str] = frozenset()
    features: tuple[int, ...] = ()
    examples: ImportedExamples | None = None
    test_examples: ImportedExamples | None = None
    problem: Refusal | None = None
    test_problem: Refusal | None = None
    test_skipped_note: str = ""  # why the test file beside the table was not taken
    scatter: ScatterSample | None = None

    @property
    def ready(self) -> bool:
        return self.problem is None and self.test_problem is None


def make(request: PreviewRequest, earlier: Preview | None = None) -> Work[Preview]:
    """Only a table that cannot be read at all is refused. Files that `earlier` read are not read again."""
    data, test = request.data, request.test
    if earlier and data.reads_like(earlier.request.data):
        table = earlier.as_read
    else:
        table, earlier = (yield from within(_load(data), 0, 0.7 if test else 1)), None
    preview = Preview(request, table, table)
    _choose(preview)
    yield 0.7 if test else 1
    if test:
        try:
            if earlier and earlier.test_table and earlier.request.test and test.reads_like(earlier.request.test):
                preview.test_table = earlier.test_table
            else:
                preview.test_table = yield from within(_load(test, table), 0.7, 1)
            if preview.examples:
                preview.test_examples = points.testing(preview.test_table, preview.examples.plan)
        except Refusal as refusal:
            preview.test_problem = refusal.with_traceback(None)
    preview.scatter = _scatter(preview)
    return preview


def make_with_test_data(request: PreviewRequest) -> Work[Preview]:
    """With the file's test arrays, or a test file beside it, taken too, unless they turn out not to belong to it."""
    path = request.data.content
    preview = yield from within(make(request), 0, 0.7)
    if not isinstance(path, Path):
        return preview
    if arrays := preview.table.lines.test_arrays:
        test = TableSource(path, request.data.options.edit(arrays=arrays), f"{arrays} in {name_of(path)}")
    elif beside := sibling(path):
        test = TableSource(beside)
    else:
        return preview
    preview = yield from within(make(replace(request, test=test), preview), 0.7, 1)
    if preview.test_problem and not isinstance(preview.test_problem, SettingNeeded):
        why = f"{test.name} is not taken as test data: it {preview.test_problem}."
        preview = yield from make(request, preview)
        preview.test_skipped_note = re.sub(r": it (?!has |is |holds |cannot )", ": ", why)
    return preview


def sibling(path: Path) -> Path | None:
    """The test file of a training file: x_test.csv for x_train.csv, x.test for x.data, and x.t for x."""
    names = [re.sub(rf"(.*){old}", rf"\g<1>{new}", path.name, count=1) for old, new in _SIBLINGS]
    with suppress(OSError):
        return next(filter(Path.is_file, (path.with_name(name) for name in names if name != path.name)), None)
    return None


def _load(source: TableSource, training: ParsedTable | None = None) -> Work[ParsedTable]:
    table = yield from load(source.content, source.options, training, as_test=training is not None)
    if source.title and table.lines.format == "text":  # the editor's first row holds the names, and has no number
        table.lines.numbers = [number - 1 for number in table.lines.numbers]
        table.lines.dropped = [row._replace(number=row.number - 1) for row in table.lines.dropped]
    return replace(table, name=source.name)


def _choose(preview: Preview) -> None:
    """Guess more than a scene would, since here the guess is shown and can be changed."""
    table, wanted, most = preview.table, preview.request.data.options, preview.request.most_features
    preview.candidates = few = choices.candidates(table)
    try:
        preview.label = choices.label(table, wanted.label, wanted.positive)
    except Refusal:
        ends = [index for index in (len(table.columns) - 1, 0) if index in few]
        if ends and 2 not in few.values():
            preview.label, wanted = ends[0], wanted.edit(label=ends[0] + 1)
    with suppress(Refusal):
        preview.table = table = choices.with_column_overrides(table, wanted, preview.label)
    usual = choices.usual_features(table, preview.label, most)
    if wanted.features is None and len(usual) > most:
        usual = [index for index in usual if index or not table.counts_rows(index)][:most]
        wanted = wanted.edit(features=[index + 1 for index in usual])
    if wanted.features == ("all",):  # a typed table's default, which takes in text but should take no identifier
        with suppress(Refusal):
            every = choices.named_columns(table, wanted.features, "features", preview.label)
            if any(map(table.is_identifier, every)):
                wanted = wanted.edit(features=[index + 1 for index in every if not table.is_identifier(index)])
    preview.features = tuple(usual)
    with suppress(Refusal):
        if wanted.features is not None:
            preview.features = tuple(choices.named_columns(table, wanted.features, "features", preview.label))
    if preview.label is not None:
        column = table.columns[preview.label]
        preview.classes, preview.missing_words = column.classes, choices.words_for_missing(column)
        with suppress(Refusal):
            if column.classes and wanted.positive is not None:
                preview.positive = frozenset(choices.class_keys(column.classes, wanted.positive))
            else:
                preview.positive = choices.positive(column, None)
    try:
        preview.examples = points.training(preview.as_read, wanted, most)
    except Refusal as refusal:
        preview.problem = refusal.with_traceback(None)


def _scatter(preview: Preview) -> ScatterSample | None:
    if examples := preview.examples:
        rows = _some_rows(len(examples.values))
        values, positive = examples.values[rows].clip(-1e150, 1e150), examples.positive[rows]
        pair = sorted(np.argsort(-_separation(values, positive), kind="stable")[:2].tolist())
        names = examples.plan.names
        return ScatterSample(tuple(names[index] for index in pair), values[:, pair], positive, len(examples.values))
    columns = [column for index in preview.features if (column := preview.table.columns[index]).kind == "numbers"][:2]
    if not columns:
        return None
    values = np.column_stack([column.values for column in columns])
    values = values[np.isfinite(values).all(axis=1)].clip(-1e150, 1e150)
    titles = tuple(column.name for column in columns)
    return ScatterSample(titles, values[_some_rows(len(values))], None, len(values)) if len(values) else None


def _some_rows(rows: int) -> list[int]:
    return sorted(stream(0, "preview").permutation(rows)[:MOST_PLOTTED].tolist())


def _separation(values: Floats, positive: Bools) -> Floats:
    """The distance between the classes' means, in standard deviations. Yes-or-no features plot badly, so go last."""
    if positive.all() or not positive.any():
        return np.zeros(values.shape[1])
    gap = np.abs(values[positive].mean(axis=0) - values[~positive].mean(axis=0))
    two_valued = ((values == values.min(axis=0)) | (values == values.max(axis=0))).all(axis=0)
    separation: Floats = gap / np.maximum(values.std(axis=0), 1e-100) * np.where(two_valued, 1e-3, 1)
    return separation

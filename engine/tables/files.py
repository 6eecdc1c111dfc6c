"""The files that a scene names, read without a preview: whatever is open is refused, with how to settle it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from shatterlab.engine.data import MAX_COLUMNS
from shatterlab.engine.scene import Refusal
from shatterlab.engine.work import finish

from . import choices, points
from .options import SELECTION_FIELDS, FileData, TableInMemory, name_of
from .points import ImportedExamples
from .refusals import SettingNeeded
from .table import ParsedTable, load


def training(data: FileData, folder: Path, most_features: int) -> ImportedExamples:
    with _naming_file(folder, data, "data") as path:
        table = _load(path, data)
        return points.training(table, _with_all_of_x(data, table), most_features)


def testing(test: FileData, folder: Path, data: FileData, trained: ImportedExamples) -> ImportedExamples:
    for name in SELECTION_FIELDS:
        if getattr(test, name) not in (None, getattr(data, name)):
            raise Refusal(f"test.{name}: a test file is read with the choices made for data; set data.{name}")
    with _naming_file(folder, test, "test") as path:
        return points.testing(_load(path, test, trained.plan.table, as_test=True), trained.plan)


def test_in_same_file(data: FileData, trained: ImportedExamples) -> FileData | None:
    """The arrays that a MATLAB or NumPy file names as test data."""
    arrays = trained.plan.table.lines.test_arrays
    return FileData.parse({"file": data.file, "arrays": arrays}) if arrays else None


def testing_alone(
    test: FileData, folder: Path, width: int | None, features: Sequence[str], label: str, positive: str | None
) -> ImportedExamples:
    """A test file for points that are already in the scene, whose names stand in for the choices."""
    with _naming_file(folder, test, "test", alone=True) as path:
        table = _load(path, test, as_test=True)
        has_label = any(column.named and column.name == label for column in table.columns)
        known = {"features": table.named and features, "label": has_label and label, "positive": positive}
        test = test.edit(**{name: value for name, value in known.items() if value and getattr(test, name) is None})
        found = points.training(table, _with_all_of_x(test, table), MAX_COLUMNS)
        if width not in (None, len(found.plan.names)):
            raise Refusal(f"has other columns than the training points: {choices.list_names(found.plan.names)}")
        return found


def _load(path: Path, data: FileData, training: ParsedTable | None = None, as_test: bool = False) -> ParsedTable:
    if isinstance(data, TableInMemory):
        from . import in_memory  # it imports pandas

        return in_memory.load(data, training)
    return finish(load(path, data, training, as_test))


def _with_all_of_x(data: FileData, table: ParsedTable) -> FileData:
    """In a pair (X, y), every column of X is meant as a feature, even one that looks like an identifier."""
    if isinstance(data, TableInMemory) and data.is_pair and data.features is None:
        return data.edit(features=list(range(1, len(table.columns))))
    return data


@contextmanager
def _naming_file(folder: Path, data: FileData, part: str, alone: bool = False) -> Iterator[Path]:
    path = folder / data.file
    try:
        yield path
    except SettingNeeded as question:
        owner = "data" if question.setting in SELECTION_FIELDS and not alone else part
        raise Refusal(f"{name_of(path)}: {question}. Set {owner}.{question.setting} {question.advice}") from None
    except Refusal as refusal:
        raise Refusal(f"{name_of(path)}: {refusal}") from None

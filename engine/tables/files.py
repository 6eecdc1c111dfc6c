"""The files that a scene names, read without a preview: whatever is open is refused, with how to settle it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shatterlab.engine.data.presets import PresetData
from shatterlab.engine.data.source import FileData, PointsData
from shatterlab.engine.scene import Refusal

from . import choices, points
from .grid import Question, finish
from .table import load, name_of

AnyData = PresetData | PointsData | FileData | None


def read(data: AnyData, test: AnyData, folder: Path, most_features: int) -> tuple[AnyData, AnyData]:
    """`data` and `test`, with each file replaced by its points."""
    if isinstance(data, FileData):
        with _about(folder, data, "data") as path:
            examples = points.training(finish(load(path, data)), data, most_features)
        if isinstance(test, FileData):
            for name in ("label", "positive", "features"):
                if getattr(test, name) not in (None, getattr(data, name)):
                    raise Refusal(f"test.{name}: a test file is read with the choices made for data; set data.{name}")
            with _about(folder, test, "test") as path:
                table = finish(load(path, test, examples.plan.table.mark))
                test = finish(points.testing(table, examples.plan).data())
        return finish(examples.data()), test
    if isinstance(test, FileData):
        test = _test_alone(data, test, folder, most_features)
    return data, test


def _test_alone(data: AnyData, test: FileData, folder: Path, most_features: int) -> PointsData:
    """A test file for points that are already in the scene, whose names stand in for the choices."""
    with _about(folder, test, "test", alone=True) as path:
        table = finish(load(path, test))
        if isinstance(data, PointsData):
            if test.features is None and table.named and data.features:
                test = test.edit(features=data.features)
            if test.positive is None and data.classes != PointsData.model_fields["classes"].default:
                test = test.edit(positive=[data.classes[1]])
        found = finish(points.training(table, test, most_features).data())
        if isinstance(data, PointsData) and len(data.points) and found.width != data.width:
            raise Refusal(f"has other columns than the training points: {choices.some(found.features)}")
        return found


@contextmanager
def _about(folder: Path, data: FileData, part: str, alone: bool = False) -> Iterator[Path]:
    path = folder / data.file
    try:
        yield path
    except Question as question:
        owner = part if alone or question.setting in ("header", "decimal") else "data"
        raise Refusal(f"{name_of(path)}: {question}. Set {owner}.{question.setting} {question.advice}") from None
    except Refusal as refusal:
        raise Refusal(f"{name_of(path)}: {refusal}") from None

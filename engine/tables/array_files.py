"""MATLAB and NumPy files: which of their arrays are the features and the labels, and those as columns of a table."""

import io
import math
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shatterlab.engine import storage
from shatterlab.engine.data import MAX_TABLE_BYTES
from shatterlab.engine.scene import Refusal, quote
from shatterlab.engine.text import words

from . import matlab_check
from .delimited import RawTable
from .refusals import SettingNeeded, check_size

Arrays = dict[str, NDArray[Any]]
Selection = tuple[str, ...]  # arrays of features and then the array of labels, or one array that is a whole table

_MATLAB, _NPY = b"MATLAB 5.0 MAT-file", b"\x93NUMPY"
_MOST_ARRAYS, _MOST_OFFERED = 100, 60
_FEATURES = re.compile(r"xs?|features?|fea|data|inputs?|images?")
_LABELS = re.compile(r"ys?|t|labels?|targets?|class(es)?|gnd")
_SPLITS = {  # by the word that an array's name starts or ends with
    "training": "training|train|trn|tr", "test": "testing|test|tst|te", "validation": "validation|valid|val|cv",
}  # fmt: skip
_SUPPORTED = "Only plain arrays of real numbers or text are read, and no structs, records or pickled objects"


def recognises(content: bytes) -> bool:
    if content.startswith(b"PK\3\4"):
        with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(content)) as npz:
            return all(name.endswith(".npy") for name in npz.namelist())
    return content.startswith((_MATLAB, _NPY))


def read(content: bytes, wanted: str | None, as_test: bool) -> RawTable:
    """`wanted` names arrays, with commas between them. Read `as_test`, a file gives its test arrays if it has any."""
    arrays, unsupported = _load(content)
    offered = _possible_selections(arrays)
    named = _named_pairs(arrays)
    question = None
    if wanted is not None:
        selection = _parse_selection(wanted, arrays, unsupported)
    elif usual := _usual_selection(arrays, unsupported, named, as_test):
        selection = usual
    else:
        contents = _describe(arrays, unsupported)
        if not offered:
            raise Refusal(f"holds no arrays that make a table: it has {contents}")
        selection = offered[0]  # only good for a preview
        cause = f"it is unclear which arrays hold the features and the labels: it has {contents}"
        advice = f"to the features' array and then the labels', such as {','.join(selection)}"
        question = SettingNeeded(cause, "arrays", f"{advice}, or to one array that has the label in a column")
    lines = _as_table(arrays, selection)
    lines.question = question
    lines.arrays = ",".join(selection)
    lines.array_choices = tuple(",".join(each) for each in dict.fromkeys([selection, *offered]))
    tests = [*named.get("test", ()), *named.get("validation", ())]
    if tests and set(tests[0]).isdisjoint(selection):
        lines.test_arrays = ",".join(tests[0])
    if len(arrays) + len(unsupported) > len(selection):
        lines.notes.append(f"Read from {words.listed([quote(name) for name in selection])}, of the file's arrays.")
    return lines


def _load(content: bytes) -> tuple[Arrays, list[str]]:
    """The arrays that could be part of a table, and the names of those of a kind that is not read."""
    try:
        found = _load_matlab(content) if content.startswith(_MATLAB) else _load_numpy(content)
    except Refusal:
        raise
    except Exception:  # on damaged bytes, the libraries raise errors of a dozen kinds
        raise Refusal("is a damaged MATLAB or NumPy file") from None
    plain = {name: each for name, each in found.items() if each is not None and each.dtype.kind in "biufSU"}
    check_size(cells=sum(array.size for array in plain.values()))
    arrays = {name: array.squeeze() for name, array in plain.items() if array.size > 1}
    if len(arrays) > _MOST_ARRAYS:
        raise Refusal(f"has more than the limit of {_MOST_ARRAYS} arrays")
    return arrays, [name for name in found if name not in plain]


def _load_matlab(content: bytes) -> dict[str, NDArray[Any] | None]:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import issparse

    matlab_check.check(content)
    listed = whosmat(io.BytesIO(content))
    check_size(cells=sum(math.prod(map(int, shape)) for _, shape, _ in listed))  # a sparse array may be vast
    names = [name for name, _, kind in listed if kind not in ("struct", "object", "function", "opaque")]
    variables = loadmat(io.BytesIO(content), variable_names=names)
    found: dict[str, NDArray[Any] | None] = {}
    for name, _, kind in listed:
        array = variables.get(name)
        if array is not None and issparse(array):
            array = array.tocsc()
            array.check_format()
            if (np.diff(array.indptr) < 0).any():  # SciPy skips this check where it counts no values
                raise ValueError("damaged indices")
            array = array.toarray()
        elif array is not None and kind == "cell" and all(cell.size == 1 for cell in array.flat):
            array = np.array([cell.item() for cell in array.flat]).reshape(array.shape)
        if not name.startswith("__"):
            found[name] = array
    return found


def _load_numpy(content: bytes) -> dict[str, NDArray[Any] | None]:
    if content.startswith(_NPY):
        return {"array": _load_npy(content)}
    with zipfile.ZipFile(io.BytesIO(content)) as npz:
        storage.check_bytes(sum(part.file_size for part in npz.infolist()), MAX_TABLE_BYTES, unpacked=True)
        if {"format.npy", "shape.npy", "data.npy"} <= set(npz.namelist()):
            raise Refusal("is a SciPy sparse matrix; save it with its labels by numpy.savez(file, X=X.toarray(), y=y)")
        return {name.removesuffix(".npy"): _load_npy(npz.read(name)) for name in npz.namelist()}


def _load_npy(content: bytes) -> NDArray[Any] | None:
    """None for pickled objects, since loading them could run code."""
    try:
        return np.asarray(np.load(io.BytesIO(content), allow_pickle=False))
    except ValueError as error:
        if "allow_pickle" in str(error):
            return None
        raise


def _describe(arrays: Arrays, unsupported: Sequence[str]) -> str:
    parts = [f"{quote(name)} ({' × '.join(map(str, array.shape))})" for name, array in islice(arrays.items(), 12)]
    parts += [f"{quote(name)} (not read)" for name in unsupported[:12]]
    listing = words.listed(parts) if parts else "none with more than one value"
    return f"{listing}. {_SUPPORTED}" if unsupported else listing


def _named_pairs(arrays: Arrays) -> dict[str, list[Selection]]:
    """For each split, the pairs whose names say that they are features and labels, such as X_test and y_test."""
    splits, stems = {}, {}
    for name in arrays:
        splits[name], stems[name] = "training", re.sub(r"[\W_]|(?<=_)set(?=_)", "", name.lower())
        for split, word in _SPLITS.items():
            if match := re.fullmatch(rf"(?:{word})(.+)|(.+?)(?:{word})", stems[name]):
                splits[name], stems[name] = split, match[1] or match[2]
                break
    pairs: dict[str, list[Selection]] = {}
    for features in arrays:
        for labels in arrays:
            is_pair = _FEATURES.fullmatch(stems[features]) and _LABELS.fullmatch(stems[labels])
            if is_pair and splits[features] == splits[labels]:
                pairs.setdefault(splits[features], []).append((features, labels))
    return pairs


def _possible_selections(arrays: Arrays) -> list[Selection]:
    vectors = [name for name, array in arrays.items() if array.ndim == 1]
    matrices = [name for name in arrays if name not in vectors]
    selections: list[Selection] = []
    for labels in reversed(vectors):
        rows = len(arrays[labels])
        selections += [(name, labels) for name in matrices if rows in (arrays[name].shape[0], arrays[name].shape[-1])]
        if columns := [name for name in vectors if name != labels and len(arrays[name]) == rows]:
            selections.append((*columns, labels))
    selections += [(name,) for name in matrices if arrays[name].ndim == 2]
    return selections[:_MOST_OFFERED]


def _usual_selection(
    arrays: Arrays, unsupported: Sequence[str], named: dict[str, list[Selection]], as_test: bool
) -> Selection | None:
    """None unless the names or the shapes leave no doubt."""
    for split in ("test", "validation", "training") if as_test else _SPLITS:
        if split in named:
            if len(named[split]) > 1:
                return None
            features, labels = named[split][0]
            # Beside a third vector of their length, x and y may well be two coordinates.
            alike = sum(array.shape == arrays[labels].shape for array in arrays.values())
            if arrays[features].ndim == 1 and alike > 2 * len(named):
                return None
            # Test arrays are not trained on in place of training arrays that have unusual names.
            return (features, labels) if as_test or split == "training" or len(arrays) == 2 else None
    by_size = tuple(sorted(arrays, key=lambda name: -arrays[name].ndim))
    has_one_matrix = [min(arrays[name].ndim, 2) for name in by_size] in ([2], [2, 1])
    return by_size if has_one_matrix and not unsupported else None


def _parse_selection(wanted: str, arrays: Arrays, unsupported: Sequence[str]) -> Selection:
    selection = tuple(name.strip() for name in wanted.split(","))
    for name in selection:
        if name not in arrays:
            raise Refusal(f"has no array {quote(name)} to read: it has {_describe(arrays, unsupported)}")
        if selection.count(name) > 1:
            raise Refusal(f"cannot give the array {quote(name)} twice")
    return selection


def _as_table(arrays: Arrays, selection: Selection) -> RawTable:
    last = arrays[selection[-1]]
    has_labels = len(selection) > 1
    if has_labels and last.ndim > 1:
        raise Refusal(f"should have one label for each example, but has {_describe({selection[-1]: last}, ())}")
    check_size(rows=(rows := len(last)))
    lines = RawTable([], list(range(1, rows + 1)), "arrays")
    for name in selection:
        array = arrays[name]
        if len(array) != rows and array.shape[-1] == rows:
            array = np.moveaxis(array, -1, 0)
            lines.notes.append(f"Each column of {quote(name)} is one example.")
        if len(array) != rows:
            shapes = _describe({each: arrays[each] for each in selection}, ())
            raise Refusal(f"has arrays that differ in their number of examples: {shapes}")
        block = array.reshape(rows, -1)  # an image becomes one row
        width = len(lines.vectors) + block.shape[1]
        check_size(columns=width - 1 if has_labels else width)
        lines.vectors += [(name if array.ndim == 1 else "", vector) for vector in _plain_values(block).T]
    if has_labels:
        lines.roles[len(lines.vectors) - 1] = "label"
    return lines


def _plain_values(array: NDArray[Any]) -> NDArray[Any]:
    """True as 1, text without its padding, and numbers in this machine's byte order, as pandas needs."""
    if array.dtype.kind == "S":
        array = np.char.decode(array, "utf-8", "backslashreplace")
    if array.dtype.kind == "U":
        return np.array([[" ".join(cell.replace("\0", " ").split()) for cell in row] for row in array.tolist()], object)
    return array.astype(np.uint8 if array.dtype.kind == "b" else array.dtype.newbyteorder("="), copy=False)

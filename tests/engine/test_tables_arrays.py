"""MATLAB and NumPy files."""

import io
import pickle
from contextlib import suppress

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from shatterlab.engine.data.source import TableScene
from shatterlab.engine.scene import Refusal
from shatterlab.engine.tables import array_files
from tests.tables import LABELS, POINTS, npz, read, save, tuples

X, Y = np.array(POINTS), np.array(LABELS)
WORDS = np.where(Y > 0, "yes", "no")


def mat(compressed=True, **arrays):
    savemat(content := io.BytesIO(), arrays, do_compression=compressed)
    return content.getvalue()


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


CLEAR = {
    "mat": mat(X=X, y=Y[:, None]),
    "uncompressed, with a row of labels": mat(False, X=X, y=Y),
    "examples in columns": mat(X=X.T, y=Y),
    "sparse": mat(X=sparse.csc_matrix(X), y=Y),
    "a cell array of labels": mat(meas=X, species=WORDS.astype(object)),
    "padded text": mat(X=X, y=WORDS),
    "beside a struct and a scalar": mat(X=X, y=Y > 0, about={"year": 1}, m=6),
    "npz": npz(X=X, y=Y),
    "unnamed, labels first": npz(Y, X),
    "bytes": npz(data=X, target=WORDS.astype(bytes), names=np.array([None, 1])),
    "images": npz(images=X.reshape(6, 1, 2), labels=Y),
    "big-endian": npz(X=X.astype(">f8"), y=Y.astype(">i2")),
    "half precision for the labels": npz(X=X, y=Y.astype(np.float16)),
    "npy": npy(np.column_stack([X, Y])),
}


@pytest.mark.parametrize("form", CLEAR)
def test_arrays_with_clear_roles_need_no_options(tmp_path, form):
    scene = read(tmp_path, CLEAR[form])
    assert (tuples(scene.data.points), tuples(scene.data.labels), scene.test) == (POINTS, LABELS, None)


@pytest.mark.parametrize("write", [mat, npz])
@pytest.mark.parametrize("names", ["X y Xval yval", "x_train y_train x_test y_test", "trainX trainY testX testY"])
def test_test_arrays_become_the_test_table(tmp_path, write, names):
    content = write(**dict(reversed(list(zip(names.split(), (X, Y, X[:4] + 1, -Y[:4]), strict=True)))))
    scene = read(tmp_path, content)
    assert tuples(scene.data.points) == POINTS
    assert (tuples(scene.test.points), tuples(scene.test.labels)) == (tuples(X[:4] + 1), tuples(-Y[:4]))
    assert read(tmp_path, content, arrays=names.split()[2:]).test is None
    assert len(read(tmp_path, npz(X=X, y=Y), content).test.points) == 4
    held_out = TableScene.parse({"lab": "any", "data": {"file": save(tmp_path, content).name}, "holdout": 0.5})
    assert held_out.with_tables(tmp_path).test is None


@pytest.mark.parametrize(
    ("arrays", "answer"),
    [
        ({"A": X + 1, "B": X, "c": Y}, "B,c"),
        ({"A": X, "b": Y, "c": -Y}, "A,b"),
        ({"x": X[:, 0], "y": X[:, 1], "side": Y}, "x,y,side"),
        ({"A": X, "b": Y, "X_test": X + 1, "y_test": Y}, "A,b"),
    ],
)
def test_unclear_roles_are_asked_for(tmp_path, arrays, answer):
    with pytest.raises(Refusal, match=r"data\.arrays"):
        read(tmp_path, npz(**arrays))
    data = read(tmp_path, npz(**arrays), arrays=answer).data
    assert (tuples(data.points), tuples(data.labels)) == (POINTS, LABELS)


def test_every_digit_is_kept_and_nan_is_missing(tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 1000))
    values[0, 5] = np.nan
    assert np.array_equal(read(tmp_path, npz(X=values, y=np.arange(30) % 2)).data.points, values[1:])


REFUSED = {
    r"'X' \(6 × 2\) and 'y' \(5\)": mat(X=X, y=Y[:5]),
    r"one label .*'y' \(6 × 2\)": npz(X=X, y=X),
    r"'s' \(not read\)": mat(s={"X": X, "y": Y}),
    r"'X' \(not read\)": npz(X=X * 1j, y=Y),
    "row 3, column 'x1': 'inf'": npz(X=np.where(X == 0.125, np.inf, X), y=Y),
    "-v7": b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF\r\n",
    "toarray": npz(format="csr", shape=(6, 2), data=Y, indices=Y, indptr=Y),
    "20,000,000 cells": mat(X=sparse.csc_matrix((10**6, 900)), y=Y),
    "1,000 columns": npz(X=np.zeros((6, 1001)), y=Y),
    "200,000 rows": npy(np.zeros((200_001, 2), bool)),
    "damaged": npy(X).replace(b"(6, 2), }" + b" " * 9, b"(6000000000, 2), }"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_arrays_that_make_no_table_are_refused(tmp_path, cause):
    with pytest.raises(Refusal, match=cause):
        read(tmp_path, REFUSED[cause])


def test_a_pickle_is_never_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    objects = np.array([Trap()] * 6)
    for content in (npy(objects), npz(X=X, y=objects), pickle.dumps(objects)):
        with pytest.raises(Refusal, match="pickle"):
            read(tmp_path, content)
    assert not (tmp_path / "ran").exists()


def test_no_damaged_byte_of_a_matlab_file_crashes_the_reader(tmp_path):
    whole = mat(False, X=sparse.csc_matrix(X), y=Y)
    for place in range(128, len(whole), 4):
        for offset, byte in ((0, 0), (0, 14), (1, 8)):
            with suppress(Refusal):
                damaged = whole[: place + offset] + bytes([byte]) + whole[place + offset + 1 :]
                array_files.read(damaged, None, as_test=False)
    for content in (whole, CLEAR["mat"], CLEAR["npz"], CLEAR["npy"]):
        with pytest.raises(Refusal, match="damaged"):
            read(tmp_path, content[:-20])

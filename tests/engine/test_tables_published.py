"""Published tables, through the command line."""

import json

import pytest

from shatterlab import main
from tests.tables import PUBLISHED


def run(capsys, *arguments):
    status = main.main(["run", *map(str, arguments)])
    return status, *capsys.readouterr()


@pytest.mark.parametrize(("lab", "quick"), [("boosting", "rounds=1"), ("forests", "trees=1")])
@pytest.mark.parametrize(("name", "positive", "rows", "features"), PUBLISHED)
def test_a_published_table_has_its_known_size(real_tables, capsys, lab, quick, name, positive, rows, features):
    choices = ["--set", f"data.positive={positive}"] if positive else []
    status, out, _ = run(capsys, lab, "--json", "--set", f"data.file={real_tables / name}", "--set", quick, *choices)
    report = json.loads(out)
    assert (status, report["rows"], len(report["features"])) == (0, rows, features)


def test_the_ntu_files_give_the_published_errors(real_tables, capsys):
    test = f"test.file={real_tables / 'hw2_adaboost_test.dat'}"
    _, out, _ = run(capsys, real_tables / "hw2_adaboost_train.dat", "--json", "--set", test, "--set", "rounds=300")
    first, *_, last = json.loads(out)["rounds"]
    assert (first["error"], first["alpha"], first["test_error"]) == pytest.approx((0.24, 0.5763, 0.29), abs=5e-5)
    assert (last["train_error"], last["test_error"]) == pytest.approx((0, 0.132))


def test_the_summary_says_what_was_left_out(real_tables, capsys):
    _, out, _ = run(capsys, real_tables / "penguins.csv", "--set", "data.label=sex")
    assert "Left out 11 of 344 rows" in out
    assert "'species' and 'island' (text)" in out
    assert "Left out 16 of 699 rows" in run(capsys, real_tables / "breast-cancer-wisconsin.data")[1]


@pytest.mark.parametrize(("name", "value"), [("iris.data.txt", "Iris-virginica"), ("winequality-red.csv", "'8'")])
def test_more_than_two_classes_are_refused_with_their_values(real_tables, capsys, name, value):
    status, out, error = run(capsys, real_tables / name)
    assert (status, out, len(error.splitlines())) == (2, "", 1)
    assert name in error
    assert value in error


def test_overfitting_takes_one_feature(real_tables, capsys):
    arguments = ("overfitting", "--set", f"data.file={real_tables / 'penguins.csv'}")
    assert "takes 1 feature, not 5" in run(capsys, *arguments)[2]
    assert "333 rows" in run(capsys, *arguments, "--set", "data.features=body_mass_g")[1]

"""`shatterlab check`, and all that a student's file can do besides returning an answer."""

import inspect
import json
import warnings

import numpy as np
import pytest

import shatterlab
from shatterlab import main
from shatterlab.engine.checker import tasks
from tests import students

RIGHT = inspect.getsource(students.interval)


@pytest.fixture
def check(tmp_path, capsys):
    def run(source, *options):
        (path := tmp_path / "my answer.py").write_text(source, "utf-8")
        status = main.main(["check", "interval", str(path), "--json", *options])
        return status, json.loads(capsys.readouterr().out)

    return run


def test_a_right_file_passes_whatever_it_prints_and_finds_its_neighbours(check, tmp_path):
    (tmp_path / "neighbour.py").write_text(RIGHT)
    source = (
        "import os, neighbour\nprint('größe')\nos.write(1, b'raw')\ninterval = neighbour.interval\n"
        "if __name__ == '__main__':\n    input()\n"
    )
    status, found = check("\ufeff" + source.replace("\n", "\r\n"))
    assert (status, found["passed"], "scene" in found) == (0, True, False)
    assert "printed 'größe'" in found["message"] and found["trials"]["trials"] == 300
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def interval(x, y):\n    return x[y > 0].min(), 1\n", "line 2 of my answer.py, `return x[y > 0].min(), 1`"),
        ("def interval(x, y):\n    while True: print(x)\n", "stopped at line 2 of my answer.py"),
        ("def interval(x, y):\n    import time; time.sleep(99)\n", "time limit of 0.5 s"),
        ("import os\ndef interval(x, y):\n    os._exit(0)\n", "ended Python itself"),
        ("x = 1\ndef interval(x, y)\n", "my answer.py, line 2: SyntaxError"),
        ("import sys\nsys.exit(0)\n", "Your file called sys.exit at line 2"),
        ("def fit(x, y): pass\n", "no function named interval"),
        ("x = 1\n".encode("utf-16-le").decode(), "my answer.py holds null bytes"),
    ],
)
def test_a_fault_gives_a_clear_message_and_a_scene(check, source, words):
    status, found = check(source, "--time-limit", "0.5" if "while" in source or "sleep" in source else "5")
    assert (status, found["passed"], found["scene"]["lab"]) == (3, False, "interval")
    assert words in found["message"]


def test_a_slow_import_inside_the_function_is_no_endless_loop(check, tmp_path):
    (tmp_path / "library.py").write_text(f"import time\ntime.sleep(1.2)\n{RIGHT}")
    source = "def interval(x, y):\n    import library\n    return library.interval(x, y) or (0, 1)\n"
    assert "no positive label" in check(source, "--time-limit", "1")[1]["message"]


def test_a_function_is_guarded_in_this_process_too(capsys):
    def changes_its_input(x, y):
        y *= -1

    def warns(x, y):
        warnings.warn("harmless", RuntimeWarning, stacklevel=1)
        return students.interval(x, y)

    assert "changed its input y" in shatterlab.check("interval", changes_its_input).message
    assert "sys.exit" in shatterlab.check("interval", lambda x, y: __import__("sys").exit()).message
    assert "printed '0'" in shatterlab.check("stump", lambda X, y, weights: print(0)).message
    assert "takes 1 positional argument" in shatterlab.check("stump", lambda X: np.sum(X)).message
    assert shatterlab.check("interval", warns)
    assert capsys.readouterr().out == ""


def test_list_starter_and_refusals(capsys, tmp_path):
    assert main.main(["check", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(tasks.NAMES)
    assert main.main(["check", "stump", "--starter"]) == 0
    assert "def stump(X, y, weights):" in capsys.readouterr().out
    for arguments in (["stomp", "a.py"], ["stump", str(tmp_path / "none.py")], ["stump", __file__, "--time-limit=nan"]):
        assert main.main(["check", *arguments]) == 2
        assert len(capsys.readouterr().err.splitlines()) == 1

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from shatterlab import main
from shatterlab.engine import VERSION, labs
from tests.limits import needs_limits, size_limit

MAIN = Path(main.__file__)


def shatterlab(*arguments, environment=None, **options):
    screenless = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, MAIN, *arguments]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=screenless | (environment or {}), **options
    )


@pytest.mark.parametrize("lab", labs.TITLES)
def test_run_prints_a_summary_or_strict_json_and_the_same_again(lab, capsys):
    outputs = []
    for arguments in (["--json"], ["--json"], []):
        assert main.main(["run", lab, *arguments]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]
    assert json.loads(outputs[0], parse_constant=pytest.fail)["lab"] == lab
    assert len(outputs[2].splitlines()) > 1


def test_run_reads_standard_input_and_loads_no_qt():
    scene = '{"lab": "interval", "concept": "zero-to-a", "target": [0.6], "distribution": "uniform", "epsilon": 0.1}'
    done = shatterlab("run", "-", "--json", "--set", "m=30", input=scene, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    assert json.loads(done.stdout)["failure_exact"] == pytest.approx(0.9**30)
    assert "numpy" in done.stderr
    assert "PySide6" not in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_may_be_saved_by_any_editor(tmp_path, capsys, encoding):
    (path := tmp_path / "scene.txt").write_bytes('\r\n{"lab": "interval",\r\n\t"m": 3e1}\r\n'.encode(encoding))
    assert main.main(["run", str(path)]) == 0
    assert "With 30 samples" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"lab": "interval", "mm": 3}', "unknown field 'mm'"),
        (b'{"lab": "interval", "m": -1}', "m: should be greater than or equal to 0, not -1"),
        (b'{"lab": "interval", "m": true}', "m: should be a number, not true"),
        (b'{"lab": "interval", "m": 2.5}', "m: should be a valid integer"),
        (b'{"lab": "interval", "epsilon": NaN}', "epsilon: should be a finite number"),
        (b'{"lab": "interval", "m": 1, "m": 2}', "'m' is given twice"),
        (b'{"lab": "interval", "format": 2}', "format: 2 is newer"),
        (b'{"lab": "intervals"}', "lab: should be one of interval,"),
        (b'{"m": 3}', "lab: is missing"),
        (b'{"lab": "interval",\n}', "comma before"),
        (b'{"lab": "interval",\n // few\n "m": 3}', "a comment at line 2, column 2"),
        (b'```json\n{"lab": "interval"}\n```', "a Markdown fence at line 1"),
        ('{"lab": “interval”}'.encode(), "a quotation mark other than"),
        (b'{"lab" "interval"}', "line 1, column 8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\x89PNG\r\n\x1a\n", "not Unicode text"),
        (b"", "is empty"),
        (b'{"lab": "interval",}', "is not JSON"),
        (b'{"lab": "interval", "m": null}', "m: should be a valid integer, not null"),
        (b'{"steps": [{"scene": {"lab": "bounds"}, "text": 1}], "lesson": ""}', "steps, item 1, text: should be"),
        (b'{"lesson": "x"}', "is a lesson"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals_name_the_cause_in_one_line(tmp_path, capsys, content, cause):
    (path := tmp_path / "scene.json").write_bytes(content)
    assert main.main(["run", str(path)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_render_needs_no_screen(tmp_path):
    done = shatterlab(
        "render", "interval", "-o", tmp_path / "a.png", "--size", "800x500", "--step", "3", "--theme", "dark"
    )
    assert (done.returncode, done.stderr) == (0, "")
    picture = Image.open(tmp_path / "a.png")
    assert (picture.size, picture.getpixel((2, 2))) == ((800, 500), (0x11, 0x15, 0x1C))


def test_render_names_the_formulas_that_it_cannot_set(tmp_path):
    steps = [{"text": r"$\own$"}, {"text": r"$\oops$"}, {"title": r"$\underbrace{\hspace{7777777em}}$"}]
    (tmp_path / "a.lesson").write_text(json.dumps({"lesson": "A", "macros": r"\def\own{x}", "steps": steps}))
    done = shatterlab("render", tmp_path / "a.lesson", "-o", tmp_path / "a.pdf")
    unknown, large = done.stderr.splitlines()
    assert r"Step 2: The command \oops" in unknown and "Step 3: The formula is too large" in large
    assert done.returncode == 0 and (tmp_path / "a.pdf").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "a.bmp"], "should end in"),
        (["-o", "nowhere/a.png"], "folder does not exist"),
        (["-o", "a.png", "--size", "99999x99999"], "size:"),
        (["-o", "a.png", "--step", "21"], "step: should be from 0 to 20"),
        (["-o", "a.png", "--chart", "pie"], "chart: should be one of"),
    ],
)
def test_a_refused_render_writes_nothing(tmp_path, arguments, cause):
    (folder := tmp_path / "out").mkdir()
    done = shatterlab("render", "interval", *arguments, cwd=folder)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert list(folder.iterdir()) == []


@needs_limits
@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.svg", "a.gif", "a.csv"])
def test_a_short_write_leaves_the_earlier_file_whole(tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    (folder / name).write_bytes(b"earlier")
    with size_limit(5000):
        done = shatterlab(
            "render", "interval", "--set", "trials=1000", "--step", "1", "--size", "480x270", "-o", name, cwd=folder,
            environment={"PYTHONDONTWRITEBYTECODE": "1"},
        )  # fmt: skip
    assert (done.returncode, done.stderr) == (2, f"shatterlab: {name} cannot be written: File too large\n")
    assert [path.read_bytes() for path in folder.iterdir()] == [b"earlier"]


@pytest.mark.parametrize(
    "source", [["birds.csv"], ["scene.json"], ["forests", "--set", "test.file=birds.csv"], ["link.csv"]]
)
def test_an_output_never_replaces_an_input(tmp_path, monkeypatch, capsys, source):
    monkeypatch.chdir(tmp_path)
    (table := tmp_path / "birds.csv").write_text("x,y,kind\n1,2,a\n3,4,b\n")
    (tmp_path / "scene.json").write_text('{"lab": "boosting", "data": {"file": "./birds.csv"}}')
    os.link(table, tmp_path / "link.csv")
    assert main.main(["render", *source, "-o", str(table)]) == 2
    assert "which is an input" in capsys.readouterr().err
    assert table.read_text("utf-8") == "x,y,kind\n1,2,a\n3,4,b\n"


def test_the_version_and_redirected_output_in_utf_8():
    assert shatterlab("--version").stdout == f"shatterlab {VERSION}\n"
    assert "ε" in shatterlab("run", "interval", "--set", "trials=9", environment={"PYTHONIOENCODING": "cp1252"}).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a screen")
@pytest.mark.parametrize("environment", [{}, {"DISPLAY": "no display"}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_without_a_screen_there_is_a_plain_message(environment):
    done = shatterlab(environment=environment, timeout=60)
    assert done.returncode == 1
    assert done.stderr.startswith("shatterlab: ")
    assert "shatterlab run" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the libraries are Linux's")
@pytest.mark.parametrize(("library", "package"), [("libEGL.so.1", "libegl1"), ("libxcb-cursor.so.0", "libxcb-cursor0")])
def test_a_missing_library_is_named_with_its_package(tmp_path, library, package):
    (tmp_path / library).touch()  # found first, and cannot be loaded
    done = shatterlab(environment={"LD_LIBRARY_PATH": str(tmp_path), "DISPLAY": "no display"}, timeout=60)
    assert done.returncode == 1
    assert package in done.stderr.partition("apt-get install")[2]
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_long_run_shows_progress_on_a_terminal_and_stops_on_ctrl_c():
    import pty

    terminal, stderr = pty.openpty()
    command = [sys.executable, MAIN, "run", "interval", "--set", "m=3000", "--set", "trials=1000000"]

    def listen_for_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"

    with subprocess.Popen(command, stderr=stderr, stdout=subprocess.PIPE, preexec_fn=listen_for_ctrl_c) as process:
        os.close(stderr)
        assert b"Working" in os.read(terminal, 100)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stdout.read()) == (-signal.SIGINT, b"")  # which a shell shows as 130
    os.close(terminal)

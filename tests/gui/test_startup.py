import os
import subprocess
import sys
from pathlib import Path

import pytest

from shatterlab.gui.shell.startup import LOG_NAME

LAUNCH = Path(__file__).resolve().parents[2] / "scripts" / "portable" / "launch.py"

# The frozen programs' first module, as a double-click starts it: with no standard streams.
DOUBLE_CLICK = """
import os, runpy, sys, types
from shatterlab.gui.shell import startup

launch, sys.argv = sys.argv[1], sys.argv[1:]
sys.stdin = sys.stdout = sys.stderr = sys.__stderr__ = None
startup._show_without_qt = lambda message: os.write(1, b"Box: " + message.encode())
{preparation}
runpy.run_path(launch)
"""
STAND_IN = "sys.modules['shatterlab.main'] = types.SimpleNamespace(main=lambda: {})"


def start(tmp_path, preparation, *arguments, **environment):
    command = [sys.executable, "-c", DOUBLE_CLICK.format(preparation=preparation), LAUNCH, *arguments]
    environment = os.environ | {"TMPDIR": str(tmp_path)} | environment
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120)
    return done.returncode, done.stdout


def test_a_folder_that_lacks_a_part_says_so_and_writes_a_log(tmp_path):
    status, said = start(tmp_path, "sys.modules['pydantic'] = None")
    assert status == 1 and said.startswith("Box: Shatterlab cannot start") and str(tmp_path / LOG_NAME) in said
    assert "Traceback" in (log := (tmp_path / LOG_NAME).read_text(encoding="utf-8")) and "pydantic" in log


def test_qt_that_cannot_start_says_so_with_no_console(tmp_path):
    status, said = start(tmp_path, "", QT_QPA_PLATFORM="nonsense")
    assert status == 1 and said.startswith("Box: Qt cannot start")


def test_a_command_never_waits_for_a_click(tmp_path):
    assert start(tmp_path, STAND_IN.format("1 / 0"), "--an-option") == (1, "")


@pytest.mark.parametrize("count", [0, 1, 3])
def test_of_dropped_files_the_first_opens(tmp_path, count):
    files = [tmp_path / f"scène {number}.json" for number in range(count)]
    for file in files:
        file.touch()
    tell = STAND_IN.format("print('ε') or os.write(1, '|'.join(sys.argv[1:]).encode()) and 0")
    assert start(tmp_path, tell, *files) == (0, "".join(map(str, files[:1])))


def test_the_first_picture_waits_for_nothing_that_it_does_not_show(tmp_path):
    program = """
import os, sys
from shatterlab.gui.shell import startup
startup.application(screen=False)
from shatterlab.gui.shell import app
qt, window = app.prepare(), app.Window()
window.appear()
while not window.bench.current:
    qt.processEvents()
print(*sys.modules, flush=True)
os._exit(0)
"""
    environment = os.environ | {"SHATTERLAB_HOME": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True, timeout=120).split()
    assert "shatterlab.gui.panels.interval.stage" in loaded
    later = {"numba", "numpy.ma", "scipy", "sklearn", "z3"}
    later |= {f"shatterlab.gui.{part}" for part in ("lessons.editor", "export.exporter", "practice.page")}
    assert not later.intersection(loaded)

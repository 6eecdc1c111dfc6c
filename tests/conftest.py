import os
from pathlib import Path

import pytest
from hypothesis import settings

SCREENS = os.path.relpath(Path(__file__).parent / "gui" / "screens.json")  # Qt splits this at a drive's colon
os.environ["QT_QPA_PLATFORM"] = os.environ.get("SHATTERLAB_TEST_PLATFORM", f"offscreen:configfile={SCREENS}")
# Offscreen on Windows, Qt would find no fonts, and warn.
os.environ.setdefault("QT_QPA_FONTDIR", str(Path(__file__).parents[1] / "resources" / "fonts"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("thorough", deadline=None, max_examples=400, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_tables():
    """The folder of published tables, which the project may not hold."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the published tables are not in ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def _own_settings_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SHATTERLAB_HOME", str(tmp_path / "home"))

"""One panel for each lab: a package whose `panel.py` defines PANEL, and is imported when first shown."""

from importlib import import_module
from typing import Any

from shatterlab.engine import labs
from shatterlab.gui.bench.panel import Panel


def find(lab: str) -> type[Panel[Any, Any]]:
    panel: type[Panel[Any, Any]] = import_module(f".{labs.package(lab)}.panel", __name__).PANEL
    return panel

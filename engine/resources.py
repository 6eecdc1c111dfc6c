"""Where the files that come with the app are."""

from pathlib import Path

RESOURCES = Path(__file__).resolve().parent.parent / "resources"

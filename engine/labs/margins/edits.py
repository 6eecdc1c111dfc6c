"""The lab's own gestures, as changes to a scene."""

from shatterlab.engine.scene import Changes

from .scene import LARGEST, SMALLEST

FIRST_TURN = 18.0  # degrees


def choose_value(field: str, value: float) -> Changes:
    """C or g from a place on its chart, with no more figures than a hand can aim at."""
    tidy = float(f"{min(max(value, SMALLEST), LARGEST):.2g}")
    return {"c": tidy} if field == "c" else {"kernel": "gaussian", "g": tidy}

"""Signed values as colours, for maps of votes and densities."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shatterlab.gui.widgets.theme import Role, look


def tint(
    values: ArrayLike, strength: float = 0.3, above: Role = "positive", below: Role = "negative"
) -> NDArray[np.uint8]:
    """Values from −1 to 1 as pixels for `Canvas.image`: the card's colour at 0, a role's wash at the ends."""
    colors = _ramp(tuple(look.color(role).getRgb() for role in ("card", above, below)), strength)
    levels = np.rint(np.clip(np.asarray(values, dtype=np.float32), -1, 1) * 127 + 127).astype(np.uint8)
    return colors.take(levels)[..., None].view(np.uint8)


@lru_cache(maxsize=32)
def _ramp(ends: tuple[object, ...], strength: float) -> NDArray[np.uint32]:
    """255 pixels, from the third colour through the first to the second."""
    card, high, low = np.array(ends, dtype=float)
    shares = np.linspace(-1, 1, 255)[:, None]
    colors = np.rint(card + (np.where(shares > 0, high, low) - card) * np.abs(shares) * strength)
    return np.asarray(colors.astype(np.uint8).view(np.uint32).ravel())

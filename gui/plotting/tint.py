"""Signed values as colours, for maps of votes and densities."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shatterlab.gui.widgets.theme import Role, look


def tint(
    values: ArrayLike, strength: float = 0.3, above: Role = "positive", below: Role = "negative"
) -> NDArray[np.uint8]:
    """Values from −1 to 1 as pixels for `Canvas.image`: the card's colour at 0, a role's wash at the ends."""
    card, high, low = (np.array(look.color(role).getRgb(), dtype=float) for role in ("card", above, below))
    ramp = np.linspace(-1, 1, 255)[:, None]
    colors = np.rint(card + (np.where(ramp > 0, high, low) - card) * np.abs(ramp) * strength).astype(np.uint8)
    levels = np.rint(np.clip(np.asarray(values, dtype=float), -1, 1) * 127 + 127).astype(np.intp)
    pixels: NDArray[np.uint8] = colors.view(np.uint32)[levels].view(np.uint8)
    return pixels

"""Where the player stands within a step. Position t belongs to step ⌈t⌉, which is over at a whole t."""

import math


def ease(share: float) -> float:
    """Progress from 0 to 1, with a gentle start and end."""
    share = max(0.0, min(1.0, share))
    return share * share * (3 - 2 * share)


def share_of_step(t: float) -> float:
    """How much of the step is over: above 0, and 1 at rest."""
    return 1 - (math.ceil(t) - t)


def eased(t: float, start: float = 0, end: float = 1) -> float:
    """The progress, from 0 to 1, of a movement that takes from the share `start` of each step to `end`."""
    return ease((share_of_step(t) - start) / (end - start))

"""The bundled examples, and whether a simulation agrees with a chance."""

import math
from pathlib import Path

from shatterlab.engine import lab, labs, opening

EXAMPLES = Path(__file__).resolve().parents[1] / "resources" / "examples"


def example(name, **changes):
    """The last result of a bundled example, such as "boosting-xor"."""
    return lab.last(labs.run(opening.scene(EXAMPLES / f"{name}.json").edit(**changes)))


def agrees(report, chance):
    """Within 4.5 standard errors."""
    return abs(report["failure_rate"] - chance) <= 4.5 * math.sqrt(chance * (1 - chance) / report["trials"])

"""The exact chance of failure in the class for which Occam's bound is nearly tight.

The class holds the target f = 0 and |H| − 1 rivals, each of which reads a bit of its own that is 1 with chance b.
So each rival has true error b, and survives m samples with chance s = (1−b)^m whatever the others do.
"""

import math


def survival(m: int, error: float) -> float:
    """(1−error)^m: the chance that one hypothesis is right on m samples."""
    return float(m == 0) if error == 1 else math.exp(m * math.log1p(-error))


def worst_failure(m: int, epsilon: float, hypotheses: int, bad_error: float) -> float:
    """1 − (1−s)^(|H|−1): the chance that some rival survives, if the rivals are bad."""
    return _any_of(hypotheses - 1, survival(m, bad_error)) if bad_error > epsilon else 0.0


def random_failure(m: int, epsilon: float, hypotheses: int, bad_error: float) -> float:
    """1 − (1 − (1−s)^|H|)/(|H|s): the chance that a survivor picked at random is bad."""
    if bad_error <= epsilon:
        return 0.0
    s = survival(m, bad_error)
    if hypotheses * s < 1e-3:  # the closed form would cancel, so take its series
        return sum(math.comb(hypotheses - 1, j) * s * (-s) ** (j - 1) / (j + 1) for j in range(1, 6))
    return max(0.0, 1 - _any_of(hypotheses, s) / (hypotheses * s))


def _any_of(count: int, chance: float) -> float:
    return float(count > 0) if chance == 1 else abs(math.expm1(count * math.log1p(-chance)))

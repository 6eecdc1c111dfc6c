import math
from fractions import Fraction

from tests.engine.exercise_oracles import names


def luckiest_coin(coins, m):
    """By inclusion and exclusion."""
    return float(sum((-1) ** (k + 1) * math.comb(coins, k) * Fraction(1, 2**m) ** k for k in range(1, coins + 1)))


def best_of_many(models, m, epsilon):
    return sum(math.exp(-2 * epsilon**2) ** m for _ in range(models) for _side in "+-")


def worst_gap(target, places):
    def gap(t):
        training = Fraction(sum((x >= t) != (x >= target) for x in places), len(places))
        return abs(training - Fraction(sum((cell >= t) != (cell >= target) for cell in range(10)), 10))

    worst = {name for name, t in zip("ABCDE", places, strict=True) if gap(t) == max(map(gap, places))}
    return lambda text: set(names(text)) == worst


ORACLES = {"luckiest-coin": luckiest_coin, "best-of-many": best_of_many, "worst-gap": worst_gap}

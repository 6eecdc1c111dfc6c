import math
from fractions import Fraction

import pytest

from shatterlab.engine.theory.near_tight import random_failure, worst_failure
from shatterlab.engine.trials import least_m


@pytest.mark.parametrize(
    ("m", "worst", "random"), [(50, 0.383574, 0.207036), (72, 0.045331, 0.022839), (77, 0.026871, 0.013496)]
)
def test_a_hundred_hypotheses(m, worst, random):
    assert worst_failure(m, 0.1, 100, 0.101) == pytest.approx(worst, abs=5e-7)
    assert random_failure(m, 0.1, 100, 0.101) == pytest.approx(random, abs=5e-7)


def test_the_exact_need_is_72():
    assert least_m(lambda m: worst_failure(m, 0.1, 100, 0.101), 0.05) == 72


@pytest.mark.parametrize("size", [1, 2, 12])
@pytest.mark.parametrize("m", [0, 1, 10, 30, 34, 200])
def test_both_agree_with_a_sum_over_the_number_of_survivors(size, m):
    s = Fraction(3, 4) ** m
    chances = [math.comb(size - 1, j) * s**j * (1 - s) ** (size - 1 - j) for j in range(size)]
    picked = sum(chance * j / (j + 1) for j, chance in enumerate(chances))
    assert worst_failure(m, 0.2, size, 0.25) == pytest.approx(float(1 - chances[0]), rel=1e-10, abs=0)
    assert random_failure(m, 0.2, size, 0.25) == pytest.approx(float(picked), rel=1e-10, abs=0)


def test_a_rival_with_an_error_of_exactly_epsilon_is_not_bad():
    assert worst_failure(3, 0.1, 100, 0.1) == random_failure(3, 0.1, 100, 0.1) == 0

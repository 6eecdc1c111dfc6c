import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine.theory.elimination import failure_law
from shatterlab.engine.trials import least_m


def brute_force(target, chances, monotone, m):
    """The law of the true error in fractions, from every input and every hypothesis that elimination can reach."""
    n, qs = len(chances), [Fraction(str(q)) for q in chances]
    cube = {}
    for bits in product((0, 1), repeat=n):
        true_literals = frozenset(i if bit else -i for i, bit in enumerate(bits, 1))
        cube[true_literals] = math.prod(q if bit else 1 - q for q, bit in zip(qs, bits, strict=True))
    states = {frozenset(z for z in range(1 if monotone else -n, n + 1) if z): Fraction(1)}
    for _ in range(m):
        after = defaultdict(Fraction)
        for (h, chance), (x, mass) in product(states.items(), cube.items()):
            after[h & x if set(target) <= x else h] += chance * mass
        states = after
    law = defaultdict(Fraction)
    for h, chance in states.items():
        law[sum(mass for x, mass in cube.items() if (h <= x) != (set(target) <= x))] += chance
    return law


@pytest.mark.parametrize(
    ("target", "monotone", "mean", "failure", "needed"),
    [((1, 2), True, 0.05038566, 0.32342534, 37), ((1, -3), False, 0.08085634, 0.47343671, 42)],
)
def test_ten_fair_bits_and_a_target_of_two(target, monotone, mean, failure, needed):
    law = failure_law(target, (0.5,) * 10, monotone)
    assert law(20, 0.1) == pytest.approx(failure, abs=5e-9)
    assert least_m(lambda m: law(m, 0.1), 0.05) == needed
    # Every error is a multiple of 2⁻¹⁰, so the mean is the sum of the tail over those.
    assert sum(law(20, step / 1024) for step in range(256)) / 1024 == pytest.approx(mean, abs=5e-9)


@given(st.data(), st.booleans(), st.integers(0, 5))
def test_the_law_is_that_of_brute_force_at_every_error_that_occurs(data, monotone, m):
    chances = tuple(data.draw(st.lists(st.sampled_from([0, 0.1, 0.5, 0.7, 0.9, 1]), min_size=1, max_size=4)))
    literals = [z for z in range(1 if monotone else -len(chances), len(chances) + 1) if z]
    target = tuple(data.draw(st.lists(st.sampled_from(literals), max_size=2, unique=True)))
    errors, law = brute_force(target, chances, monotone, m), failure_law(target, chances, monotone)
    for epsilon in {*errors, Fraction(1, 20), Fraction(1)}:
        tail = sum(chance for error, chance in errors.items() if error > epsilon)
        assert law(m, float(epsilon)) == pytest.approx(float(tail), rel=1e-10, abs=1e-15)


@pytest.mark.parametrize("q", [0.3, 0.9])
def test_a_common_chance_other_than_a_half(q):
    errors, law = brute_force((2,), (q,) * 5, False, 6), failure_law((2,), (q,) * 5, False)
    assert len(errors) > 10
    for epsilon in errors:
        assert law(6, float(epsilon)) == pytest.approx(float(sum(c for e, c in errors.items() if e > epsilon)))


@pytest.mark.parametrize(("q", "m"), [(0.5, 2000), (0.99, 3000), (0.999, 50_000), (0.9995, 400_000)])
def test_large_samples_agree_with_inclusion_and_exclusion(q, m):
    # Any one of the three spare literals is too many, and j of them all survive with chance (1 − p + p·qʲ)^m.
    expected = sum((-1) ** (j + 1) * math.comb(3, j) * (0.5 + 0.5 * q**j) ** m for j in (1, 2, 3))
    assert failure_law((1,), (0.5, q, q, q), True)(m, 0.0001) == pytest.approx(expected, rel=1e-7, abs=0)


def test_no_exact_value_is_given_where_too_many_chances_differ():
    assert failure_law((1,), tuple(0.5 + i / 100 for i in range(40)), False) is None
    assert failure_law((1,), (0.9,) * 100, False) is not None
    for count, monotone in ((14, False), (22, True)):
        assert failure_law((), tuple(0.6 + i / 100 for i in range(count)), monotone) is not None

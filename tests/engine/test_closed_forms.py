import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterlab.engine.theory import bounds
from shatterlab.engine.theory import tightest as law
from shatterlab.engine.trials import least_m


@pytest.mark.parametrize(
    ("epsilon", "delta", "zero_to_a", "interval", "rectangle"),
    [
        (0.2, 0.1, (11, 12, 328), (18, 30, 569), (25, 32, 74, 1051)),
        (0.1, 0.1, (22, 24, 735), (38, 60, 1297), (61, 65, 148, 2421)),
        (0.1, 0.05, (29, 30, 775), (46, 74, 1337), (71, 76, 176, 2461)),
        (0.05, 0.05, (59, 60, 1710), (93, 148, 2993), (149, 153, 351, 5561)),
        (0.05, 0.01, (90, 93, 1896), (130, 212, 3179), (193, 198, 480, 5746)),
        (0.01, 0.01, (459, 461, 11333), (662, 1060, 19609), (997, 1001, 2397, 36160)),
    ],
)
def test_samples_needed_and_promised(epsilon, delta, zero_to_a, interval, rectangle):
    def need(failure, *mass):
        return least_m(lambda m: failure(m, epsilon, *mass), delta)

    def promises(d):
        return bounds.m_strips(epsilon, delta, d), bounds.m_vc(epsilon, delta, d)

    assert (need(law.zero_to_a_failure), *promises(1)) == zero_to_a
    assert (need(law.interval_failure), *promises(2)) == interval
    assert (need(law.rectangle_failure, 0.25), need(law.four_point_failure), *promises(4)) == rectangle


def test_failure_chances_at_thirty_samples():
    found = [f(30, 0.1, 0.25) for f in (law.zero_to_a_failure, law.interval_failure, law.rectangle_failure)]
    assert found == pytest.approx([0.0423911583, 0.1836950192, 0.5405084890], abs=1e-10)
    assert law.four_point_failure(30, 0.1) == pytest.approx(0.6474391718, abs=1e-10)


@pytest.mark.parametrize(
    ("failure", "mean"),
    [
        (law.zero_to_a_failure, law.zero_to_a_mean),
        (law.interval_failure, law.interval_mean),
        (law.rectangle_failure, law.rectangle_mean),
    ],
)
@pytest.mark.parametrize(("m", "mass"), [(0, 0.4), (1, 1.0), (3, 1.0), (30, 0.25), (200, 0.6)])
def test_mean_error_is_the_area_under_the_failure_chance(failure, mean, m, mass):
    middles = (np.arange(2000) + 0.5) / 2000 * mass
    assert np.mean([failure(m, e, mass) for e in middles]) * mass == pytest.approx(mean(m, mass), abs=1e-5)
    assert failure(m, mass, mass) == 0


def test_finite_classes():
    assert [bounds.m_finite(0.1, 0.05, bounds.conjunctions(10, monotone)) for monotone in (True, False)] == [100, 140]
    assert [bounds.m_conjunction(0.1, 0.05, 10, monotone) for monotone in (True, False)] == [530, 1199]
    assert bounds.m_finite(0.1, 0.05, 100) == 77
    assert bounds.occam_failure(72, 0.1, 100) == pytest.approx(0.050753, abs=1e-6)
    assert bounds.m_finite(0.1, 0.05, 3**1000) == math.ceil(10 * (1000 * math.log(3) + math.log(20)))
    assert bounds.occam_failure(1, 0.1, 3**1000) == math.inf
    assert [bounds.most_vc_dimension(size) for size in (1, 1023, 1024, 3**1000)] == [0, 9, 10, 1584]


def test_a_strict_bound_is_passed_not_met():
    assert bounds.m_vc(13 / 16, 0.5, 1) == 50  # (32 + 8)·16/13 is 49.2
    assert bounds.m_vc(0.1, 0.25, 0) == 121
    assert bounds.m_conjunction(0.1, 1, 1) == 1
    assert bounds.m_strips(0.1, 1) == 0


@pytest.mark.parametrize(("d", "sizes"), [(3, [15, 77, 3021]), (10, [34, 207, 8926])])
def test_where_the_srm_penalty_becomes_useful(d, sizes):
    for m, level in zip(sizes, (1, 0.5, 0.1), strict=True):
        assert bounds.srm_penalty(m, d, 0.05) < level <= bounds.srm_penalty(m - 1, d, 0.05)


def test_the_srm_penalty_has_a_range():
    assert bounds.srm_penalty(10, 11, 0.05) is bounds.srm_penalty(0, 0, 0.05) is bounds.srm_failure(10, 59, 59) is None
    assert bounds.srm_penalty(100, 0, 0.05) == pytest.approx(math.sqrt(math.log(80) / 100))
    assert bounds.srm_failure(500, bounds.srm_penalty(500, 4, 0.05), 4) == pytest.approx(0.05)


@settings(derandomize=True, deadline=None)
@given(st.floats(1e-3, 0.9), st.floats(1e-9, 0.9), st.integers(1, 500))
def test_each_sample_size_is_where_its_chance_reaches_delta(epsilon, delta, size):
    for m_of, failure in [
        (bounds.m_strips, bounds.strips_failure),
        (bounds.m_conjunction, bounds.conjunction_failure),
        (bounds.m_finite, bounds.finite_failure),
        (bounds.m_hoeffding, bounds.hoeffding_failure),
        (bounds.m_vc, bounds.vc_failure),
    ]:
        m = m_of(epsilon, delta, size)
        assert failure(m, epsilon, size) <= delta * (1 + 1e-9)
        assert failure(m - 1, epsilon, size) >= delta * (1 - 1e-9)

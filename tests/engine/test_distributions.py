from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shatterlab.engine.data import distributions
from shatterlab.engine.data.distributions import Atoms, Density, as_decimal
from shatterlab.engine.learners.tightest_fit import inside


@pytest.mark.parametrize("name", distributions.TITLES)
def test_samples_fall_in_a_box_as_often_as_its_mass_says(name):
    rng, runs = np.random.default_rng(1), 50_000
    distribution = distributions.named(name, 2)
    points = distribution.place(list(rng.random((2, runs))))
    assert distribution.mass(np.array([[0.0, 1], [0, 1]])) == pytest.approx(1)
    for box in np.sort(rng.random((12, 2, 2))):
        mass = float(distribution.mass(box))
        assert abs(inside(box, points).mean() - mass) <= 4.5 * np.sqrt(mass * (1 - mass) / runs)


def test_a_rising_density_has_its_closed_form():
    line, x = distributions.named("rising", 1).line, np.linspace(0, 0.99, 12)
    assert line.mass(0 * x, x) == pytest.approx(x**2)
    assert line.quantile(x) == pytest.approx(np.sqrt(x))


def test_the_clusters_coordinates_are_not_independent():
    clusters = distributions.named("clusters", 2)
    assert clusters.line is None
    assert np.corrcoef(clusters.place(list(np.random.default_rng(1).random((2, 5000)))))[0, 1] > 0.7


@given(st.lists(st.just(0.0) | st.floats(0, 1), min_size=2, max_size=30).filter(lambda heights: max(heights) > 0.001))
def test_the_quantile_undoes_the_mass_of_any_painted_density(heights):
    density, u = Density.through(heights), np.append(np.linspace(0, 1, 200, endpoint=False), np.nextafter(1, 0))
    x = density.quantile(u)
    assert ((x >= 0) & (x <= 1)).all()
    assert density.mass(0 * x, x) == pytest.approx(u, abs=1e-9)


def test_no_sample_falls_where_the_density_is_zero():
    u = np.random.default_rng(1).random(20_000)
    assert distributions.named("lower-half", 1).line.quantile(u).max() <= 0.5
    x = Density.through([1, 0, 0, 1]).quantile(u)
    assert not ((x > 1 / 3) & (x < 2 / 3)).any()


def test_an_interval_is_closed_and_may_be_empty():
    atoms = Atoms((0.2, 0.5, 0.7), (1, 2, 5))
    assert atoms.mass(np.array([0.2, 0.5, 0.21, 1]), np.array([0.5, 0.5, 0.49, 0])).tolist() == [3 / 8, 2 / 8, 0, 0]


@pytest.mark.parametrize("name", ["atoms", "uneven-atoms"])
def test_the_mass_of_a_box_of_atoms_is_the_exact_fraction(name):
    distribution = distributions.named(name, 2)
    places, weights = np.array(distribution.line.places), distribution.line.weights
    for ends in np.sort(np.random.default_rng(1).integers(len(places), size=(200, 2, 2))):
        across, up = (Fraction(sum(weights[low : high + 1]), sum(weights)) for low, high in ends)
        assert as_decimal(distribution.mass(places[ends])) == float(across * up)

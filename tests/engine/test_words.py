from fractions import Fraction

from shatterlab.engine.text import words


def test_close_numbers_get_the_figures_that_tell_them_apart():
    assert words.told_apart(0.12345, 0.5) == ("0.123", "0.5")
    assert words.told_apart(0.100004, 0.1) == ("0.100004", "0.1")
    assert words.told_apart(0.12341, 0.12344, words.percent) == ("12.341%", "12.344%")
    assert words.told_apart(1 / 3, 1 / 3) == ("0.333", "0.333")


def test_powers_are_written_as_text_and_as_latex():
    assert (words.raised(3, 10), words.raised(3, 10, tex=True)) == ("3¹⁰", "3^{10}")
    assert (words.decimal(4.2e-7), words.tex(4.2e-7)) == ("4.2×10⁻⁷", r"4.2\times 10^{-7}")
    assert words.scientific("1.5", -400) == "1.5×10⁻⁴⁰⁰"


def test_a_bound_is_vacuous_from_one():
    assert (words.tex_bound(0.99), words.tex_bound(1)) == ("0.99", r"1\ \text{(vacuous)}")


def test_a_decimal_is_taken_as_written():
    assert words.as_written(0.1) == Fraction(1, 10) != Fraction(0.1)

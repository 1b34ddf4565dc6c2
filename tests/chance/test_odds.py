import pickle
from decimal import Decimal
from fractions import Fraction
from statistics import mean, pvariance

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError, dice, die, limits, pool, sure
from rpgkit.chance.results.rationals import over
from rpgkit.views.describe import describe
from rpgkit.views.drawing.text import to_text
from tests.chance.twins import loaded, quick


@quick
@given(st.lists(st.integers(-9, 9), min_size=1, max_size=12), st.integers(-9, 9))
def test_statistics_match_those_of_the_faces(faces, bound):
    odds, size = loaded(faces).odds(), len(faces)
    assert list(odds) == sorted(set(faces))
    assert odds.mean() == mean(map(Fraction, faces))
    assert odds.variance() == pvariance(list(map(Fraction, faces)))
    assert odds.at_least(bound) == Fraction(sum(face >= bound for face in faces), size)
    assert odds.at_most(bound) == Fraction(sum(face <= bound for face in faces), size)
    assert [odds.quantile(Fraction(k + 1, size)) for k in range(size)] == sorted(faces)


powers = st.builds(
    lambda *exponents: 2 ** exponents[0] * 3 ** exponents[1] * 101 ** exponents[2],
    st.integers(0, 600),
    st.sampled_from([0, 1, 30, 31, 32, 33, 300]),
    st.integers(0, 1),
)


@quick
@given(powers, powers, st.integers(0, 50))
def test_fractions_come_in_lowest_terms(total, count, factor):
    expected, found = Fraction(count * factor, total), over(total)(count * factor)
    assert (found.p, found.q) == (expected.numerator, expected.denominator)
    assert found.is_Integer == (expected.denominator == 1)


def test_fractions_of_thousands_of_digits_print():
    odds = dice("6000d6kh1").odds()
    rare, digits = odds[1], str(Decimal(6**6000))
    assert str(rare) == repr(rare) == f"{rare}" == f"1/{digits}"
    assert digits in repr(odds)
    for worked_out in rare, 1 - rare, rare + odds[2], rare - sympy.Rational(1, 2), odds.mean():
        assert len(str(worked_out)) > 1000 < len(sympy.latex(worked_out))
    assert rare == sympy.Rational(1, 6**6000) == Fraction(1, 6**6000)
    assert hash(rare) == hash(sympy.Rational(1, 6**6000))
    assert odds.quantile(rare) == 1
    assert sum(odds.values()) == 1
    assert pickle.loads(pickle.dumps(odds)) == odds


def test_whole_numbers_of_thousands_of_digits_print():
    digits = "7" * 5000
    with limits(text=6000):
        chance = dice(digits)
    odds = chance.odds()
    for text in str(odds.mean()), repr(odds), repr(chance.roll()), to_text(describe(odds)):
        assert digits in text


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: bool(die(6)), "neither true nor false"),
        (lambda: die(0), "1 or more, not 0"),
        (lambda: die(True), "not True"),
        (lambda: sure([]).odds(), "cannot be an outcome"),
        (lambda: die(6).map(lambda face: [face]).odds(), "cannot be an outcome"),
        (lambda: die(6).then(lambda face: face).odds(), r"use sure\(\)"),
        (lambda: die(6).odds("size"), "has no fields"),
        (lambda: sure("a").odds().mean(), "needs numbers"),
        (lambda: die(6).odds().at_least("a"), "cannot be compared"),
        (lambda: die(6).odds().quantile(2), "from 0 to 1"),
        (lambda: die(6).mean_steps(), "Only a process"),
        (lambda: dice("6/(d2-1)").odds(), "divide by zero"),
    ],
)
def test_misuse_is_named(ask, message):
    with pytest.raises(RpgkitError, match=message):
        ask()


@quick
@given(st.lists(st.integers(1, 2**12), min_size=1, max_size=4), st.sampled_from([1, 60]))
def test_items_are_the_fractions_that_sympy_would_make(counts, copies):
    odds = pool(copies, die(dict(enumerate(counts)))).sum().odds()
    for outcome, share in odds.items():
        right = sympy.Rational(odds.counts[outcome], odds.total)
        assert (share, type(share), hash(share), share + 1) == (
            right,
            type(right),
            hash(right),
            right + 1,
        )
    assert [outcome for outcome, _ in odds.items()] == sorted(odds)

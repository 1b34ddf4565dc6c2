"""Reading the figures in a notebook's prose, and writing them back."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgkit import RpgkitError
from rpgkit.checking.figures import corrected, figures_in

RIGHT = {
    "1/6": ["16.7 %", "17%", "16,67\u202f%", "0.167", "0,167", "1/6", "6/36", "1 in 6", "1 sur 6"],
    "1/8": ["12 %", "13 %", "12.5&nbsp;%", "**12.5 per cent**", "12,5 pour cent"],
    "-7/2": ["-3.5", "−3,5", "&minus;3.50", "−7/2"],
    "1296": ["1296", "1,296", "1\u00a0296", "+1 296", "1,296.0", "1\u202f296,0"],
    "162/125": ["1,296", "1.3", "1"],
}
WRONG = [
    ("16.6 %", "1/6", "16.7 %"),
    ("16.70 %", "1/6", "16.67 %"),
    ("17", "1/6", "0"),
    ("0.2 %", "1/6", "16.7 %"),
    ("18,7&nbsp;%", "1/6", "16,7&nbsp;%"),
    ("1/6", "167/1000", "167/1000"),
    ("6/36", "1/9", "4/36"),
    ("1 in 6", "1/3", "1 in 3"),
    ("3", "-3", "−3"),
    ("-3", "-4", "-4"),
    ("−3", "3", "3"),
    ("+2", "3", "+3"),
    ("1.0", "-1/100", "0.0"),
    ("1,296", "46656", "46,656"),
    ("1,296", "3/2", "1,500"),
    ("1\u202f296", "7776", "7\u202f776"),
]


@pytest.mark.parametrize(("value", "text"), [(v, text) for v in RIGHT for text in RIGHT[v]])
def test_a_figure_right_to_its_digits_stands(value, text):
    assert corrected(text, Fraction(value)) == text


@pytest.mark.parametrize(("text", "value", "right"), WRONG)
def test_a_wrong_figure_is_corrected_in_its_form(text, value, right):
    assert corrected(text, Fraction(value)) == right


@pytest.mark.parametrize("text", ["", "half", "about 17 %", "1/0", "1.2.3", "3 4", "1e3", "2d6"])
def test_other_text_is_no_figure(text):
    with pytest.raises(RpgkitError, match="is not a whole number"):
        corrected(text, Fraction(1))


def test_an_endless_fraction_is_not_written_into_prose():
    value = Fraction(1, 2) + Fraction(1, 6**9000)
    assert corrected("51 %", value) == "50 %"
    with pytest.raises(RpgkitError, match="too long"):
        corrected("1/2", value)


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from([text for texts in RIGHT.values() for text in texts]),
    st.fractions(-(10**7), 10**7, max_denominator=10**4),
)
def test_a_corrected_figure_is_right(text, value):
    right = corrected(text, value)
    assert corrected(right, value) == right


@pytest.mark.parametrize(
    ("source", "expressions"),
    [
        ("""<span data-check="a['b'] > 2">1</span>""", ["a['b'] > 2"]),
        ("""<SPAN class=x\n data-check = 'a["b"]' title="c">1</SPAN>""", ['a["b"]']),
        ('<span data-check="a &lt; b">1</span>', ["a < b"]),
        ('<td><span data-check="a">1</span></td>', ["a"]),
        ('`x` <span data-check="a">1</span> `y`', ["a"]),
        ('A stray `\n\n<span data-check="a">1</span> `', ["a"]),
        ('\\` <span data-check="a">1</span> \\`', ["a"]),
        ('```{note}\n<span data-check="a">1</span>\n```', ["a"]),
        ('```html\n<span data-check="a">1</span>\n```\n<span data-check="b">1</span>', ["b"]),
        ('`<span data-check="a">1</span>` <!-- <span data-check="b">1</span> -->', []),
        ('<span data-check="a">1', [None]),
        ('<span data-check="a["b"]">1</span>', [None]),
        ('<b data-check="a">1</b>', [None]),
        ('<span data_check="a">1</span>', [None]),
    ],
)
def test_every_span_outside_code_is_found(source, expressions):
    assert [figure.expression for figure in figures_in(source)] == expressions

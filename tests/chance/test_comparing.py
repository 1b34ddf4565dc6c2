"""Rolls side by side, curves, and odds as tables."""

import csv
import re
from base64 import b64decode
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Chance, RpgkitError, compare, dice, die, pool, rule

FACES = st.lists(st.integers(-3, 6), min_size=1, max_size=6)
VIEWS = {"exactly": int.__eq__, "at_least": int.__ge__, "at most": int.__le__}


def drawing(shown):
    html = shown._repr_mimebundle_()["text/html"]
    return b64decode(re.search(r"svg\+xml;base64,([^\"]+)", html)[1]).decode()


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@given(FACES, FACES, st.sampled_from(list(VIEWS)))
def test_a_comparison_matches_a_listing(first, second, view):
    both = compare({"a": die(first), "b": die(second)}, view=view)
    wins = sum(a > b for a, b in product(first, second))
    assert both.beats("a", "b") == Fraction(wins, len(first) * len(second))
    assert both.table_rows()[1:] == [
        [n, *(sum(VIEWS[view](f, n) for f in faces) / len(faces) for faces in (first, second))]
        for n in sorted({*first, *second})
    ]


def test_a_comparison_shows_mean_spread_and_who_beats_whom():
    shown = compare(dice("2d6"), "d12")._repr_mimebundle_()
    # The variances are 35/6 and 143/12. The d12 is higher 5 times in 12.
    for figure in "6.5", "2.42", "3.45", "50.0 %", "41.7 %":
        assert figure in shown["text/plain"]


@pytest.mark.parametrize(
    "rolls",
    [
        ["3"],
        ["d20>=11", "3d6>=11"],
        ["d20>=11", "d4"],
        ["d2000", "-d6"],
        ["d6*1" + "0" * 400, "d6"],
        [die(["hit", "miss"]), die(6)],
        [pool(2, 3), pool(2, 2)],
        [die([0.5, 1.5]), die([Fraction(1, 3), None])],
    ],
)
def test_any_outcomes_can_be_drawn(rolls):
    assert drawing(compare(*rolls)).count("<polyline") == len(rolls)


def test_a_long_curve_keeps_its_peak():
    spike = die({**dict.fromkeys(range(2000), 1), 1001: 2000})
    html = drawing(compare(spike))
    [points] = re.findall(r'points="([^"]+)"', html)
    assert len({point.split(",")[1] for point in points.split()}) > 1


def test_names_stay_text_and_apart(tmp_path):
    assert list(compare("d6", "d6", die(4)).odds) == ["d6", "d6 (2)", "Roll 3"]
    both = compare({"<b>x": "d2", "=1+1": "d3"})
    assert "<b>x" not in both._repr_mimebundle_()["text/html"]
    both.to_csv(tmp_path / "both.csv")
    assert not read(tmp_path / "both.csv")[0][2].startswith("=")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (compare, "from 1 to 8"),
        (lambda: compare(*["d6"] * 9), "from 1 to 8"),
        (lambda: compare("d6", view="at_leest"), "at_least"),
        (lambda: compare(3), "sure"),
        (lambda: compare("d6", "d8").beats("d6", "d10"), "d8"),
    ],
)
def test_a_bad_comparison_is_refused(ask, message):
    with pytest.raises(RpgkitError, match=message):
        ask()


def test_odds_go_to_csv(tmp_path):
    dice("2d2 - 3").odds().to_csv(tmp_path / "odds.csv")
    assert read(tmp_path / "odds.csv") == [
        ["outcome", "probability", "exact", "at_least", "at_most"],
        ["-1", "0.25", "1/4", "1.0", "0.25"],
        ["0", "0.5", "1/2", "0.75", "0.75"],
        ["1", "0.25", "1/4", "0.25", "1.0"],
    ]


def test_odds_go_to_pandas():
    pytest.importorskip("pandas")
    assert dice("2d6").odds().to_frame().loc[7, "probability"] == 1 / 6
    assert compare("d4", "d8", view="at_least").to_frame().loc[3].tolist() == [0.5, 0.75]


def test_a_rule_is_drawn_against_a_parameter():
    @rule
    def climb(skill: int, rope: bool = False) -> Chance[bool]:
        return die(20) <= skill + 5 * rope

    curves = climb.plot(skill=range(1, 4), rope=[False, True])
    assert [[20 * share.fraction for share in line.values()] for line in curves.lines.values()] == [
        [1, 2, 3],
        [6, 7, 8],
    ]
    assert drawing(curves).count("<polyline") == 2
    with pytest.raises(RpgkitError, match="range"):
        climb.plot(skill=3)


def test_the_tail_of_an_explosion_does_not_squeeze_the_chart():
    both = compare("d10!", "2d6")
    assert max(map(int, re.findall(r">(\d+)</text>", drawing(both)))) <= 35
    assert "leaves out the rarest" in both._repr_mimebundle_()["text/plain"]
    assert "leaves out" not in compare("d100", "2d6")._repr_mimebundle_()["text/plain"]


def test_words_are_not_ranked_by_their_spelling():
    both = compare({"good": die({"miss": 1, "hit": 5}), "bad": die({"miss": 5, "hit": 1})})
    shown = both._repr_mimebundle_()["text/plain"]
    assert "83.3 %" in shown and "beats" not in shown and "Highest" not in shown
    for ask in lambda: both.beats("good", "bad"), lambda: compare(die(["a", "b"]), view="at_most"):
        with pytest.raises(RpgkitError, match="neither high nor low"):
            ask()


def test_a_list_and_odds_are_compared_too():
    assert compare(["2d6", "d12"]).beats("2d6", "d12") == Fraction(1, 2)
    assert compare(die(2).odds(), die(3).odds()).beats("Roll 1", "Roll 2") == Fraction(1, 6)


def test_a_comparison_of_many_words_lists_the_likeliest_and_counts_the_rest():
    signs = {f"sign {letter}": 1 for letter in "abcdefghijklmnopqrstuvwxy"}
    shown = compare({"even": die(signs), "loaded": die(signs | {"sign y": 26})})
    table = " ".join(shown._repr_mimebundle_()["text/plain"].split())
    assert "sign y 4.0 % 52.0 % 4 others 16.0 % 8.0 %" in table


def test_rolls_are_found_by_the_names_that_they_were_given():
    assert compare("d2!", "d1").beats("d2!", "d1") == Fraction(1, 2)
    assert compare({1: die(2), 2: die(1)}).beats(1, 2) == Fraction(1, 2)
    assert list(compare({"outcome": "d2", "b": "d4"}).to_frame()["outcome"]) == [0.5, 0.5, 0, 0]


def test_a_roll_that_gives_a_number_is_drawn_by_its_average():
    @rule
    def damage(count: int):
        return dice(f"{count}d6+1")

    assert damage.plot(count=[1, 2]).lines == {(): {1: Fraction(9, 2), 2: 8}}
    with pytest.raises(RpgkitError, match="with count left open"):
        damage.formula(None, 7)

import csv
from fractions import Fraction
from io import StringIO

import pytest

import rpgkit
from rpgkit import Game, dice
from rpgkit.systems import fucube
from rpgkit.views import journal_csv, recap
from rpgkit.views.chances.odds import MOST_BARS, bars
from rpgkit.views.drawing.formats import in_words, percent
from tests.showing import markup, text, without_tags


@pytest.mark.parametrize(
    ("share", "figure", "words"),
    [
        (Fraction(672, 1000), "67.2 %", "about 2 in 3"),
        (Fraction(1, 2), "50.0 %", "1 in 2"),
        (Fraction(35, 36), "97.2 %", "35 in 36"),
        (Fraction(1, 7776), "< 0.1 %", "1 in 7776"),
        (Fraction(7775, 7776), "> 99.9 %", "almost certain"),
        (Fraction(0), "0 %", "impossible"),
        (Fraction(1), "100 %", "certain"),
    ],
)
def test_a_probability_as_a_person_reads_it(share, figure, words):
    assert (percent(share), in_words(share)) == (figure, words)


def test_words_never_stray_far_from_the_figure():
    for thousandths in range(10, 991):
        share = Fraction(thousandths, 1000)
        wins, cases = map(int, in_words(share).removeprefix("about ").split(" in "))
        assert abs(Fraction(wins, cases) - share) <= Fraction(1, 40)


def test_the_headline_comes_before_the_bars_and_the_fraction():
    for shown in (text(fucube.action(modifier=2)), without_tags(markup(fucube.action(modifier=2)))):
        assert shown.index("77.3 %") < shown.index("No, and…") < shown.index("99/128")


@pytest.mark.parametrize("notation", ["100d6", "d%", "1d6!lim5", "1d20 * 1d20 - 50"])
def test_many_outcomes_are_grouped_without_loss(notation):
    chart = bars(dice(notation).odds(), "")
    assert len(chart.bars) <= MOST_BARS
    assert sum(bar.share for bar in chart.bars) == 1


def test_a_long_fraction_is_folded_away():
    assert "<details" in markup(dice("100d6 > 300"))
    assert "<details" not in markup(dice("2d6 > 7"))


def test_a_dropped_die_shows_as_dropped():
    roll = dice("4d6kh3+2").roll(faces=[6, 5, 2, 2])
    assert text(roll) == "6 5 2 (2) → 15"
    assert markup(roll).count("<img") == 4
    assert markup(roll).count('alt="(2)"') == 1


@pytest.fixture
def game():
    game = Game(fucube)
    game.play(fucube.attempt, who="Maëlle", faces=[6, 4, 2, 1, 2, 4])
    game.play(fucube.oracle, secret=True, faces=[1, 1, 1, 2, 3])
    game.note("The duke is the thief", secret=True)
    return game


@pytest.mark.parametrize("export", [recap, journal_csv])
def test_the_players_copy_leaves_secrets_out(game, export):
    players, master = export(game), export(game, secrets=True)
    assert "6 4 2 (1) 2 4" in players
    assert not any(secret in players for secret in ("Oracle", "duke", "secret"))
    assert all(secret in master for secret in ("Oracle", "duke", "secret"))


def test_a_french_spreadsheet_gets_semicolons(game):
    rpgkit.set_language("fr")
    rows = list(csv.reader(StringIO(journal_csv(game).lstrip("\ufeff")), delimiter=";"))
    assert rows[1][1:5] == ["fucube.attempt", "Agir · Maëlle", "6 4 2 (1) 2 4", "Oui, mais…"]


def test_a_choice_from_a_menu_reads_in_french_in_the_journal():
    entry = rpgkit.Game("variations").play("attempt", who="Cinder", trait="strength", faces=[1, 3])
    rpgkit.set_language("fr")
    assert "Trait : Puissance (6)" in entry._repr_mimebundle_()["text/plain"].replace("\u00a0", " ")


def test_cards_are_shown_as_they_are_typed_and_hands_apart():
    roll = rpgkit.deck(range(1, 14), suits="♠♥").deal(2, 1).roll(faces="2♥ 12♠ 7♠")
    assert "12♠, 2♥ / 7♠" in roll._repr_mimebundle_()["text/plain"]

"""No notation is misread: it has one meaning, or it is refused, or whoever typed it is asked."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icepool import d

from rpgkit import Game, RpgkitError, dice, dice_lab, die
from rpgkit.chance.notation.parser import typed_dice
from rpgkit.chance.notation.readings import Ambiguous
from rpgkit.cli import dice as command
from rpgkit.language import speaking
from rpgkit.systems import dune
from tests.chance.twins import every_roll, fractions, from_icepool, quick, tally
from tests.showing import Page

SIX = range(1, 7)
D66 = [10 * tens + units for tens, units in product(SIX, SIX)]


@pytest.mark.parametrize(
    ("notation", "outcomes"),
    [
        ("d66", D66),
        ("1D66", D66),
        ("D666", [100 * hundreds + rest for hundreds in SIX for rest in D66]),
        ("2d66", map(sum, product(D66, D66))),
        ("2D66kh1", map(max, product(D66, D66))),
        ("{D66 ; D66}kl1", map(min, product(D66, D66))),
        ("2d66cs≥41", [(a >= 41) + (b >= 41) for a, b in product(D66, D66)]),
        ("d66ro11", [b if a == 11 else a for a, b in product(D66, D66)]),
        ("d66!lim1", [a + b if a == 66 else a for a, b in product(D66, D66)]),
        ("D66 + 10 ≤ 35", [a + 10 <= 35 for a in D66]),
    ],
)
def test_d66_is_tens_and_units(notation, outcomes):
    chance = typed_dice(notation)
    assert fractions(chance.odds()) == every_roll(chance) == tally(outcomes)


def test_a_die_of_66_sides_is_made_in_python():
    assert list(die(66).odds()) == list(range(1, 67))


@pytest.mark.parametrize(
    ("notation", "faces", "outcome", "dropped"),
    [
        ("d66", "3 5", 35, []),
        ("d66", [35], 35, []),
        ("d666 + d20", "351 12", 363, []),
        ("2d66kh1", "26 3 1", 31, [0, 1]),
        ("2d66e66kh2", "66 12 43", 109, [2, 3]),
    ],
)
def test_a_real_d66_is_given_die_by_die_or_as_it_is_called_out(notation, faces, outcome, dropped):
    roll = dice(notation).roll(faces=faces)
    assert roll.outcome == outcome and dice(notation).roll(faces=roll.faces) == roll
    assert [place for place, thrown in enumerate(roll.dice) if thrown.dropped] == dropped


@pytest.mark.parametrize("faces", ["37", "3", "40", "351"])
def test_a_d66_cannot_show_what_two_dice_cannot(faces):
    with pytest.raises(RpgkitError, match="a d6"):
        dice("d66").roll(faces=faces)


def offered(read, notation):
    with pytest.raises(Ambiguous) as question:
        read(notation)
    return [meaning.notation for meaning in question.value.meanings]


REFUSED = {
    "1d10!9": ["1d10e9", "1d10!lim9"],
    "2 + 3D6!6kh2 # axe": ["2 + 3D6e6kh2 # axe", "2 + 3D6!lim6kh2 # axe"],
    "1d6!9": ["1d6!lim9"],
    "1d6!>5": ["1d6e>5", "1d6e>=5", "(1d6!)>5"],
    "1d6!≥5+2": ["1d6e>=5+2", "(1d6!)≥5+2"],
    "3d6!>=5kh1": ["3d6e>=5kh1"],
    "1d6!=5": ["1d6e5", "(1d6)!=5"],
    "1d6!!=5": ["1d6!!5", "(1d6!)!=5"],
    "8d6 d4": ["8d6 + d4", "8d6 dl4"],
}
ASKED = {
    "10d10>=8": ["(10d10)>=8", "10d10cs>=8"],
    "1+10D10 ≥ 8+2": ["(1+10D10) ≥ 8+2", "1+10D10cs>=8+2"],
    "5d6>4": ["(5d6)>4", "5d6cs>4", "5d6cs>=4"],
    "2d20<=12": ["(2d20)<=12", "2d20cs<=12"],
    "(d4)d6=6": ["((d4)d6)=6", "(d4)d6cs=6"],
    "{d20,d20}>=10": ["({d20,d20})>=10", "{d20,d20}cs>=10"],
    "{3d20+5}>21": ["(3d20+5)>21", "3d20cs>=16"],
    "{3d6+d8-1}<=4": ["(3d6+d8-1)<=4", "3d6cs<=5+(d8cs<=5)"],
    "1d20cs>19+5": ["(1d20cs>19)+5", "1d20+5"],
    "2d20kh1cs>=19": ["(2d20kh1cs>=19)", "2d20kh1"],
    "3d4!kh2": ["3d4!!kh2", "3d4e4kh2"],
    "2d6!lim1max3": ["2d6!!lim1max3", "2d6e6lim1max3"],
    "2d6ro<3": ["2d6ro<=2", "2d6ro<=3"],
    "1d6!!>5": ["1d6!!>=6", "1d6!!>=5"],
    "4d6x6": ["4d6*6", "4d6e6"],
}


@pytest.mark.parametrize("notation", REFUSED)
def test_a_form_with_no_reading_here_is_refused_with_its_spellings(notation):
    assert offered(dice, notation) == REFUSED[notation]


@pytest.mark.parametrize("notation", ASKED)
def test_a_typed_form_asks_and_python_takes_its_first_meaning(notation):
    assert offered(typed_dice, notation) == ASKED[notation]
    first, *_ = [typed_dice(answer) for answer in ASKED[notation]]
    assert dice(notation).odds() == first.odds()


@pytest.mark.parametrize(
    ("notation", "peer"),
    [
        ("1d10!lim2", d(10).explode(depth=2)),
        ("1d10e>=9lim2", d(10).explode([9, 10], depth=2)),
        ("3d6!!5lim1kh2", d(6).explode([5], depth=1).highest(3, 2)),
        ("1d6!>=8", d(6).explode(depth=9) >= 8),
    ],
)
def test_lim_bounds_every_kind_of_explosion(notation, peer):
    assert fractions(typed_dice(notation).odds()) == from_icepool(peer)


@pytest.mark.parametrize("notation", ["6#4d6kh3", "3 # d20+5", "2#2D", "6 [4dF]", "1+1#d%"])
def test_dice_that_are_only_in_a_comment_or_a_label_are_refused(notation):
    with pytest.raises(RpgkitError, match="outside the comment or label"):
        dice(notation)


@pytest.mark.parametrize(
    "notation",
    [
        *("1D", "1D + 4", "2D+1", "3D½+1", "4D", "D3", "1D2", "1D6 x 5", "1D6x5", "2d20", "1d100"),
        *(f"{two} ≤ {level}" for two in ("2D", "2D6") for level in (2, 5, 6, 11)),
        *("1d20<=12", "1d100<=45", "3d6<=11", "2d6>=7", "2d20kh1>=15", "1d6cs>=4", "5d6cs>4+1"),
        *("3d6x5", "5 # dégâts du 3e round", "1d4 # not 2d6", "1d6 != 3", "5d10!!kh3", "4d6rr<2"),
    ],
)
def test_the_rulebooks_rolls_and_plain_notation_never_ask(notation):
    assert typed_dice(notation).odds() == dice(notation).odds()


PIECES = [
    *("!", "!!", "!2", ">2", ">=2", "<3", "!=2", "kh1", "ro<2", "cs>2", "e", "lim1", "x4"),
    *("+1", "+d20", "+{2d4+1}", " d1"),
]


@quick
@given(st.sampled_from(["d20", "3d4", "{2d4}", "{d4,d4}"]), st.lists(st.sampled_from(PIECES)))
def test_every_run_of_questions_comes_to_an_end(start, pieces):
    def questions(notation, left):
        try:
            typed_dice(notation)
        except Ambiguous as question:
            assert left, notation
            for meaning in question.meanings:
                questions(meaning.notation, left - 1)
        except RpgkitError:
            pass

    questions(start + "".join(pieces[:4]), left=9)


@pytest.mark.parametrize("notation", ["10d10>=8", "{3d20+5}>21", "1d20cs>19+5"])
def test_the_terminal_asks_in_one_line(notation, capsys):
    for run in (
        lambda: command.odds([notation], own=None, as_json=True),
        lambda: command.roll([notation], own=None, seed=1, faces=None, as_json=False),
    ):
        with pytest.raises(RpgkitError) as question:
            run()
        [line] = str(question.value).splitlines()
        assert all(answer in line for answer in ASKED[notation])
    assert not capsys.readouterr().out


def test_a_question_is_in_the_language_of_the_moment():
    for language, words in ("en", "to test the total"), ("fr", "pour tester le total"):
        with speaking(language), pytest.raises(Ambiguous, match=words):
            typed_dice("10d10>=8")


def test_the_lab_asks_and_one_click_rewrites_that_line_alone():
    page = Page(dice_lab)
    page.type("Dice", "d6 # plain\n\n10d10>=8")
    assert "Line 3: which do you mean?" in page.text(".note[role=group]")
    page.press("Roll")
    assert not page.part(".latest")
    page.press("10d10cs>=8")
    assert page.part("textarea").text == "d6 # plain\n\n10d10cs>=8"
    assert not page.part(".note[role=group]") and "Who beats whom" in page.text()


def test_a_late_answer_leaves_a_line_that_was_typed_over():
    page = Page(dice_lab)
    page.type("Dice", "2d8")
    page.send({"do": ["root", "mean", 1, "10d10cs>=8"]})
    assert page.part("textarea").text == "2d8"
    assert Fraction(page.text(".lab .headline strong")) == 9


def test_the_search_box_asks_until_nothing_is_in_doubt_and_only_then_rolls():
    game = Game(dune)
    page = Page(game)
    page.search("5d10!kh3>=8")
    assert "Which do you mean?" in page.text(".search") and not game.journal
    page.press("5d10!!kh3>=8")
    assert not game.journal
    page.press("5d10!!kh3cs>=8")
    [entry] = game.journal
    assert entry.arguments == {"notation": "5d10!!kh3cs>=8"} and not page.part(".search .popup")

from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Annotated

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Chance, RpgkitError, dice, die, guess_odds, rule, rule_on
from rpgkit.rules import Between, Record, find_system
from rpgkit.rules.values.chances_in_words import read_probability
from rpgkit.systems import dune, fucube, holobar


class Light(StrEnum):
    DIM = "dim"
    BRIGHT = "bright"


@rule
def spot(
    skill: Annotated[int, Between(0, 30, usual=(5, 15))], light: Light = Light.DIM
) -> Chance[bool]:
    """Roll a d20 under the skill, with 5 more in bright light."""
    return die(20).bands((skill + 5 * (light is Light.BRIGHT), True), otherwise=False)


def test_the_signature_tells_the_kind_of_rule():
    kinds = [r.nature for r in (spot, fucube.initiative, fucube.attempt)]
    assert kinds == ["check", "calculation", "move"]


def test_a_legal_value_may_lie_outside_the_slider():
    assert spot(19).odds()[True] == Fraction(19, 20)


@pytest.mark.parametrize("value", [31, -1, True, 2.5, "many", None, 10**5000], ids=lambda _: "")
def test_a_bad_argument_names_the_range(value):
    with pytest.raises(RpgkitError, match="skill: expected a whole number from 0 to 30"):
        spot(value)


@pytest.mark.parametrize("value", ["10", " +10 ", 10.0, "10,0", sympy.Integer(10)])
def test_numbers_are_read_as_people_type_them(value):
    assert spot(value, light=" BRIGHT").odds()[True] == Fraction(3, 4)


@pytest.mark.parametrize("word", ["pneumonia", "Pneumonie", " PNEUMONIE "])
def test_a_choice_is_read_in_either_language(word):
    assert holobar.contagion(word).odds("caught")[True] == Fraction(35, 100)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: spot(), "skill is missing"),
        (lambda: spot(skil=3), "Did you mean skill"),
        (lambda: spot(3, skill=3), "each of these once"),
        (lambda: spot(3, "dimm"), "Did you mean dim"),
        (lambda: fucube.attempt(who="Maëlle"), r"game\.play"),
        (lambda: fucube.initiative.formula(), "not a check"),
        (lambda: dune.skill_test.formula("sucess", difficulty=1), "Did you mean success"),
        (lambda: find_system("dunes"), "Did you mean dune"),
    ],
)
def test_a_misuse_says_what_to_do(call, message):
    with pytest.raises(RpgkitError, match=message):
        call()


def test_a_formula_is_in_plain_symbols_and_states_its_domain():
    formula = spot.formula(light="bright")
    assert formula.domain == {"skill": range(31)}
    values = [formula.expr.subs(sympy.Symbol("skill"), skill) for skill in (0, 10, 30)]
    assert values == [Fraction(1, 4), Fraction(3, 4), 1]


class Pack(Record):
    size: Annotated[int, Between(1, 9)] = 1
    items: tuple[str, ...] = ()


def test_a_record_cannot_change_or_skip_its_checks():
    pack = Pack(items=["rope"])
    assert pack.items == ("rope",)
    with pytest.raises(RpgkitError, match="changed"):
        pack.size = 2
    for bad in (10, True):
        with pytest.raises(RpgkitError, match="from 1 to 9"):
            pack.changed(size=bad)


def test_two_entries_cannot_share_a_name():
    with pytest.raises(RpgkitError, match="'Brave' stands twice"):
        fucube.Character(name="Ada", assets=["Brave", "Brave"])


@pytest.mark.parametrize(
    "text",
    ["about two in three", "2/3", "2 out of 3", "deux fois sur trois", "environ 2 chances sur 3"],
)
def test_a_chance_in_words(text):
    assert read_probability(text) == Fraction(2, 3)


@pytest.mark.parametrize("text", ["12.5%", "12,5 %", "0.125", "12.5", "one in eight"])
def test_a_chance_in_figures(text):
    assert read_probability(text) == Fraction(1, 8)


@given(st.text(max_size=20) | st.from_regex(r"[0-9 ./%,]{0,8}", fullmatch=True))
def test_any_text_is_a_chance_or_a_hint(text):
    try:
        assert 0 <= read_probability(text) <= 1
    except RpgkitError as hint:
        assert "2 in 3" in str(hint)


def test_the_picker_finds_the_nearest_setting():
    # Climb is 50, so only the easy circumstance gives 60 %.
    assert holobar.pick_difficulty("Nasira", "Climb", "3 in 5").title == "Easy (+10)"


def test_exercises_mark_from_the_rules():
    guess = guess_odds("?", fucube.action(modifier=2))
    assert [guess.is_right(reply) for reply in ("3 in 4", "77 %", "1/2")] == [True, True, False]
    call = rule_on("?", holobar.skill_roll(110), [97], "degree")
    assert [call.is_right(reply) for reply in ("Maladresse", "success")] == [True, False]
    with pytest.raises(RpgkitError, match="no headline"):
        guess_odds("?", dice("2d6"))


def test_a_copy_forgets_what_was_worked_out_for_the_original():
    class Box(Record):
        side: int

        @cached_property
        def area(self):
            return self.side**2

    box = Box(side=2)
    assert box.area == 4
    assert box.changed(side=3).area == box.model_copy(update={"side": 3}).area == 9
    assert box.model_fields_set == {"side"} and box.side == 2

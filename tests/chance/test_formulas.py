from fractions import Fraction
from itertools import product
from typing import Annotated

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgkit import RpgkitError, dice, die, pool, repeat, rule, sure, together
from rpgkit.chance import largest, smallest
from rpgkit.rules import Between
from rpgkit.views.describe import describe
from rpgkit.views.drawing.text import to_text
from tests.chance.twins import quick

Skill = Annotated[int, Between(-4, 21)]
Bonus = Annotated[int, Between(0, 2)]

BOUNDS = [
    lambda skill, bonus: skill,
    lambda skill, bonus: skill + bonus,
    lambda skill, bonus: 12 - skill,
    lambda skill, bonus: skill // 3,
    lambda skill, bonus: skill / 2,
    lambda skill, bonus: skill * bonus,
    lambda skill, bonus: smallest(skill, 9),
    lambda skill, bonus: largest(skill // 5, 1, bonus),
    lambda skill, bonus: 4,
]
USES = [
    lambda one: one.map(lambda row: row == 1),
    lambda one: pool(3, one).sum().map(lambda total: total >= 3),
    lambda one: pool(4, one).highest(3).sum().map(lambda total: total == 2),
    lambda one: pool(2, one.map(lambda row: (row, 1))).sum().map(lambda both: both[0] > 1),
    lambda one: one.then(lambda row: sure(True) if row == 0 else one.map(bool)),
    lambda one: together(one, die(3)).map(lambda both: both[0] >= both[1]),
]


def assert_formula_is_the_odds(check):
    formula = check.formula()
    for values in product(*formula.domain.values()):
        given = dict(zip(formula.domain, values, strict=True))
        assert formula.at(**given) == check(**given).odds().of(True), given
    if not formula.working.is_Symbol:
        printed = shown(formula)[0].removeprefix("P = ")
        assert sympy.expand(sympy.sympify(printed) - formula.working) == 0


def shown(formula):
    return to_text(describe(formula)).splitlines()[1:]


@settings(quick, max_examples=40)
@given(
    st.sampled_from(["d20", "d6", "2d6", "3d6", "4dF", "dF"]),
    st.lists(st.sampled_from(BOUNDS), min_size=1, max_size=3),
    st.sampled_from(USES),
)
def test_generated_rules_have_formulas_that_equal_their_odds(notation, bounds, use):
    @rule
    def check(skill: Skill, bonus: Bonus):
        rows = [(bound(skill, bonus), row) for row, bound in enumerate(bounds)]
        return use(dice(notation).bands(*rows, otherwise=len(rows)))

    assert_formula_is_the_odds(check)


def test_dice_with_as_many_sides_but_other_faces_get_their_own_letters():
    @rule
    def check(skill: Skill):
        both = (dice(name).bands((skill, True), otherwise=False) for name in ("d3", "dF"))
        return together(*both).map(all)

    assert_formula_is_the_odds(check)
    assert [weight.dice for weight in check.formula().weights] == ["d3", "dF"]


def test_a_rule_with_no_symbol_shows_its_working():
    @rule
    def check(count: int):
        return pool(count, die(6).bands((4, 0), otherwise=1)).sum().map(bool)

    formula = check.formula(count=3)
    [weight] = formula.weights
    assert (weight.value, formula.expr) == (Fraction(1, 3), 1 - Fraction(2, 3) ** 3)


@pytest.mark.parametrize(
    "body",
    [
        lambda skill: die(20).map(lambda face: face <= skill),
        lambda skill: die(20).bands((skill, lambda face: face % 2 == 0), otherwise=False),
        lambda skill: repeat(0, lambda _: die(30).bands((skill, 0), otherwise=1), until=bool),
    ],
)
def test_no_formula_is_better_than_a_wrong_one(body):
    @rule
    def check(skill: Skill):
        return body(skill)

    with pytest.raises(RpgkitError, match=r"No formula|no closed form"):
        check.formula()
    assert check.formula(skill=7).expr == check(skill=7).odds().of(True)


def test_a_single_weight_reads_directly():
    @rule
    def check(skill: Bonus, drive: Bonus):
        return die(20).bands((skill + drive, True), otherwise=False)

    assert shown(check.formula())[0] == "P(d20 <= skill + drive) = (skill + drive)/20"


def test_a_long_bound_of_a_sum_gets_a_letter():
    @rule
    def check(skill: Skill):
        return dice("2d6").bands((smallest(largest(skill, 2), 11), True), otherwise=False)

    value, meaning = shown(check.formula())[:2]
    assert value == "P(2d6 <= N) = (binomial(N, 2) - 2*binomial(max(N - 6, 0), 2))/36"
    assert meaning.startswith("N = m")


def test_the_binomials_of_a_sum_come_in_order():
    @rule
    def check(skill: Skill):
        return dice("2d6").bands((skill, True), otherwise=False)

    assert shown(check.formula())[0] == (
        "P(2d6 <= skill) = (binomial(max(skill, 0), 2) - 2*binomial(max(skill - 6, 0), 2)"
        " + binomial(max(skill - 12, 0), 2))/36"
    )


@pytest.mark.parametrize(
    ("needed", "line"),
    [(1, "P = 1 - (1 - p)**6"), (2, "P = 1 - (1 - p)**5*(5*p + 1)"), (5, "P = p**5*(6 - 5*p)")],
)
def test_a_polynomial_takes_its_shorter_form(needed, line):
    @rule
    def check(skill: Bonus):
        hits = pool(6, die(6).bands((skill, 1), otherwise=0)).sum()
        return hits.map(lambda count: count >= needed)

    assert shown(check.formula())[0] == line


def test_a_formula_refuses_values_outside_its_domain():
    @rule
    def check(skill: Skill):
        return die(20).bands((skill, True), otherwise=False)

    with pytest.raises(RpgkitError, match="-4 ≤ skill ≤ 21"):
        check.formula().at(skill=22)

"""No formula or working differs from the odds that it stands beside."""

import re
from fractions import Fraction
from importlib import import_module
from math import comb
from random import Random
from typing import Annotated

import icepool
import pytest
import sympy

from rpgkit import Chance, RpgkitError, dice, die, pool, repeat, rule, sure
from rpgkit.chance import largest, smallest
from rpgkit.chance.formulas.workings import Cases, Recurrence, working
from rpgkit.rules import Between
from rpgkit.rules.calling.signatures import Nature
from rpgkit.views.chances.beside import formula_beside
from rpgkit.views.drawing.blocks import Math

BOUNDS = [
    "A if skill == K else skill",
    "skill if skill != K else A",
    "10 + skill if skill else A",
    "A if skill in (K, 2) else skill",
    "A if skill in {K, 2} else skill",
    "A if skill + 1 in {K: 0} else skill",
    "A if skill in range(K, K + 2) else skill",
    "{K: A}.get(skill, skill)",
    "skill + {K: A, 1: 2}.get(skill // 2, 0)",
    "A if skill > K else skill",
    "A if K <= skill < K + 2 else skill - 1",
    "A if skill % 7 == 3 else skill",
    "A if skill * skill == K * K else skill",
    "min(skill, A)",
    "max(A, skill - K)",
    "smallest(largest(skill, A), 15)",
    "abs(skill - K)",
    "skill - A * (skill == K)",
    "A if str(skill) == 'K' else skill",
    "A if f'{skill}' == 'K' else skill",
    "[skill, A][skill == K]",
    "skill or A",
]
BODIES = [
    "die(20).bands(((BOUND), True), otherwise=False)",
    "dice('2d6') <= (BOUND)",
    "die(20) + 2 > (BOUND)",
    "die(12).bands(((BOUND), lambda face: face != skill), otherwise=False)",
    "die(2).then(lambda face: die(20) <= (BOUND) if face == 1 else sure(False))",
]


def written(body, span):
    names = {"die": die, "dice": dice, "sure": sure, "smallest": smallest, "largest": largest}
    names |= {"Skill": Annotated[int, Between(span[0], span[-1])], "Chance": Chance}
    names["__name__"] = __name__
    exec(f"def attempt(skill: Skill) -> Chance[bool]:\n    return {body}", names)
    return rule(names["attempt"])


@pytest.mark.parametrize("span", [range(21), range(-20, 300)], ids=["small", "large"])
def test_rules_with_branches_have_no_false_formula(span):
    random, derived = Random(len(span)), 0
    for bound in BOUNDS:
        for body in BODIES[0], random.choice(BODIES[1:]):
            key = random.choice(span[3:])
            text = bound.replace("K", str(key)).replace("A", str(random.randint(3, 9)))
            check = written(body.replace("BOUND", text), span)
            try:
                formula = check.formula()
            except RpgkitError:
                continue
            derived += 1
            for skill in {-1, 0, 1, 2, 3, 10, key - 1, key, key + 1, key + 2, 2 * key} & set(span):
                assert formula.at(skill=skill) == check(skill).odds().of(True), (body, text, skill)
    assert derived >= 20


def lines(chance, known=None):
    return [block.text for block in formula_beside(chance, known) if isinstance(block, Math)]


def test_a_branch_gives_a_piece_of_the_formula():
    formula = written("die(20) <= (10 + skill if skill else 5)", range(11)).formula()
    assert [formula.at(skill=skill) for skill in (0, 1)] == [Fraction(1, 4), Fraction(11, 20)]


def test_a_changed_constant_gives_a_fresh_formula_even_in_an_open_panel():
    bonus, known = 3, {}

    @rule
    def climb(skill: Annotated[int, Between(0, 10)]) -> Chance[bool]:
        return die(20) <= skill + bonus

    assert "skill + 3" in " ".join(lines(climb(5), known))
    bonus = 7
    assert climb.formula().at(skill=5) == Fraction(12, 20)
    assert "skill + 7" in " ".join(lines(climb(5), known))


@pytest.mark.parametrize(
    ("notation", "peer"),
    [
        ("3d4+2", 3 @ icepool.d4 + 2),
        ("2d6ro1 - d4", 2 @ icepool.d6.reroll([1], depth=1) - icepool.d4),
        ("4dF", 4 @ icepool.Die([-1, 0, 1])),
        ("6d10cs>=8f1", 6 @ icepool.Die({1: 3, 0: 6, -1: 1})),
    ],
)
def test_a_generating_function_as_printed_multiplies_out_to_the_odds(notation, peer):
    x = sympy.Symbol("x")
    printed = re.sub(r"(\d)x", r"\1*x", lines(dice(notation))[0].removeprefix("G(x) = "))
    expanded = sympy.expand(sympy.sympify(printed))
    assert expanded == sum(sympy.Rational(peer.probability(n)) * x**n for n in peer.outcomes())


def test_a_test_of_a_total_sums_the_right_coefficients():
    assert lines(dice("d6<=3")) == [
        "G(x) = (x + x^2 + x^3 + x^4 + x^5 + x^6)/6",
        "P = sum of [x^n] G(x) for n <= 3",
    ]
    generating, summed = lines(dice("2d4 + 3 > 8"))
    assert generating == "G(x) = ((x + x^2 + x^3 + x^4)/4)^2" and summed.endswith("n > 5")


@pytest.mark.parametrize(
    ("notation", "peer"),
    [("4d6kh3", icepool.d6.highest(4, 3)), ("5d8dh1dl2", icepool.d8.pool(5)[2:-1].sum())],
)
def test_the_sum_for_kept_dice_as_printed_is_their_mean(notation, peer):
    [line] = lines(dice(notation))
    pattern = r"E = sum for j = (\d)\.\.(\d), f = 1\.\.(\d), i = j\.\.(\d) of (.*) = (.*)"
    *ends, term, result = re.fullmatch(pattern, line).groups()
    first, last, sides, count = map(int, ends)
    total = sum(
        eval(term.replace("^", "**"), {"binomial": comb, "i": i, "f": Fraction(f)})
        for j in range(first, last + 1)
        for f in range(1, sides + 1)
        for i in range(j, count + 1)
    )
    assert total == peer.mean() == Fraction(result)


def test_a_sum_over_cases_has_each_case_right():
    found = working(dice("(1d3)d6"))
    assert isinstance(found, Cases)
    assert [(list(case.results), case.share, case.value) for case in found.cases] == [
        ([count], Fraction(1, 3), Fraction(7 * count, 2)) for count in (1, 2, 3)
    ]
    for chance, right in (dice("(1d3)d6"), 7), (pool(3, 6).largest_set(), Fraction(53, 36)):
        *_, terms, result = lines(chance)[0].split(" = ")
        assert sympy.sympify(terms) == Fraction(result) == right


def test_a_recurrence_takes_the_first_step_of_the_gamblers_ruin():
    ruin = repeat(2, lambda n: die([n - 1, n + 1]), until=lambda n: n in (0, 5))
    found = working(ruin, lambda end: end == 5)
    assert isinstance(found, Recurrence) and found.total == Fraction(2, 5)
    assert {case.results[0]: (case.share, case.value) for case in found.cases} == {
        n: (Fraction(1, 2), Fraction(n, 5)) for n in (1, 3)
    }


def test_a_hundred_checks_of_the_five_games_show_a_formula():
    checks = [
        check
        for name in ("fucube", "dune", "holobar", "galactique", "variations")
        for check in import_module(f"rpgkit.systems.{name}").SYSTEM.rules.values()
        if check.nature is Nature.CHECK
    ]
    bare = [check.id for check in checks if not lines(check(**check.starting(None, {})))]
    assert len(checks) - len(bare) >= 100, bare

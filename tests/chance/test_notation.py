import operator
from contextlib import suppress
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgkit import RpgkitError, dice, limits
from tests.chance.twins import every_roll, fractions, from_icepool, quick, tally

d = icepool.d
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "×": operator.mul}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, "=": operator.eq}


@st.composite
def groups(draw, most):
    """Notation for like dice, and the same dice in icepool."""
    count, sides = draw(st.integers(1, most)), draw(st.integers(2, most + 1))
    text, one = f"{count}{draw(st.sampled_from('dD'))}{sides}", d(sides)
    if depth := draw(st.integers(0, most // 2)):
        text, one = f"{text}!lim{depth}", one.explode(depth=depth)
    low = draw(st.integers(0, count - 1))
    high = draw(st.integers(0, count - low - 1))
    kept = count - low - high
    text += draw(st.sampled_from([f"dl{low}dh{high}", f"kh{count - low}kl{kept}"]))
    hand = one.pool(count)[low : count - high]
    if not depth and draw(st.booleans()):
        return f"{text}cs>=2", hand.keep_outcomes(lambda face: face >= 2).size()
    return text, hand.sum()


def expressions(most, leaves):
    def joined(inner):
        def join(left, sign, right):
            both = (OPERATORS | COMPARISONS)[sign]
            peer = icepool.map(lambda a, b: int(both(a, b)), left[1], right[1])
            return f"({left[0]}) {sign} ({right[0]})", peer

        return st.builds(join, inner, st.sampled_from([*OPERATORS, *COMPARISONS]), inner)

    constants = st.integers(-3, 9).map(lambda n: (str(n), icepool.Die([n])))
    return st.recursive(groups(most) | constants, joined, max_leaves=leaves)


@quick
@given(expressions(most=5, leaves=3))
def test_generated_notation_matches_icepool(case):
    text, peer = case
    assert fractions(dice(text).odds()) == from_icepool(peer)


@quick
@given(expressions(most=2, leaves=2))
def test_enumerated_rolls_give_the_odds(case):
    chance = dice(case[0])
    assert every_roll(chance) == fractions(chance.odds())


@pytest.mark.parametrize(
    ("text", "peer"),
    [
        ("1D20+4", d(20) + 4),
        ("2D", 2 @ d(6)),
        ("1D6x5", d(6) * 5),
        ("1d6 × 5", d(6) * 5),
        ("½D", d(3)),
        ("1D½+1", d(6) + d(3) + 1),
        ("d%", d(100)),
        ("2d20kl", d(20).lowest(2)),
        ("4d6dl", d(6).highest(4, 3)),
        ("1d6\u00a0−\u202f1d4", d(6) - d(4)),
        ("1+2*1d4/3", 1 + 2 * d(4) // 3),
        ("-1d5/2", -d(5) // 2),
        ("3d6 ≤ 11", 3 @ d(6) <= 11),
        ("1d6!", d(6).explode(depth=9)),
        ("1d1!", icepool.Die([10])),
        ("1d1000!lim2", d(1000).explode(depth=2)),
        ("1d2!lim1cs>=2", icepool.Die([0, 0, 1, 2])),
        ("0d6", icepool.Die([0])),
    ],
)
def test_notation_as_players_write_it(text, peer):
    assert fractions(dice(text).odds()) == from_icepool(peer)


def test_known_figures():
    weights = zip(range(-2, 5), [1, 3, 6, 7, 6, 3, 1], strict=True)
    assert fractions(dice("3dF+1").odds()) == {n: Fraction(w, 27) for n, w in weights}
    assert dice("1D½+1").odds().mean() == Fraction(13, 2)
    assert dice("4d6kh3").odds().mean() == Fraction(15869, 1296)
    assert fractions(dice("1d6 != 3").odds()) == tally(face != 3 for face in range(1, 7))


@pytest.mark.parametrize(
    ("text", "position", "expected"),
    [
        ("", 1, "a number"),
        ("2d6 +", 6, "a number"),
        ("2d6 + foo", 7, "a number"),
        ("(1d6", 5, "closing bracket"),
        ("1d6)", 4, "an operator"),
        ("3d0", 3, "one side"),
        ("2d6kh3", 6, "2 dice at most"),
        ("5d6cs", 6, "a comparison"),
        ("1.5d6", 2, "an operator"),
        ("1+" * 100 + "?", 201, "a number"),
    ],
)
def test_an_error_points_at_the_place(text, position, expected):
    with pytest.raises(RpgkitError, match=f"character {position}: .*{expected}") as caught:
        dice(text)
    *_, quoted, pointer = str(caught.value).split("\n")
    assert quoted[pointer.index("^") :] == text[position - 1 :]


PIECES = [
    *"dD%F½!()+-*/x<>= k0126",
    "kh",
    "kl",
    "dh",
    "dl",
    "cs",
    "lim",
    "d6",
    "20",
    "999",
    "9" * 30,
]


@settings(quick, max_examples=1000)
@given(st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gives_a_result_or_a_refusal(text):
    with limits(work=100_000):
        rolled = None
        with suppress(RpgkitError):
            rolled = dice(text).roll(seed=1)
        with suppress(RpgkitError):
            odds = dice(text).odds()
            assert odds.of(lambda _: True) == 1
            assert rolled is None or rolled.outcome in odds

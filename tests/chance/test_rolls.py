import random
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError, dice, die, pool
from tests.chance.twins import quick


@pytest.mark.parametrize(
    ("text", "faces", "outcome", "dropped"),
    [
        ("2D6+-3", [4, 5], 6, []),
        ("4d6kh3+2", [6, 5, 2, 2], 15, [3]),
        ("3d6kl2", "4, 1, 4", 5, [2]),
        ("4d6dh1dl1", "3 6 1 4", 7, [1, 2]),
        ("2d6!lim1kh", "5 6 2", 8, [0]),
        ("d%", "00", 100, []),
        ("3dF", "+ − 0", 0, []),
    ],
)
def test_real_dice(text, faces, outcome, dropped):
    roll = dice(text).roll(faces=faces)
    assert roll.outcome == outcome
    assert [place for place, throw in enumerate(roll.dice) if throw.dropped] == dropped


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ([3], r"die 2 is wanted, a d8 \(1 to 8\)"),
        ([3, 4, 5], r"3 were given, and this roll wants 2 \(d6, d8\)"),
        ([7, 4], "Die 1 is a d6 .* cannot show 7"),
        ("3 x", "Die 2 is a d8 .* cannot show 'x'"),
        ([True, 1], "cannot show True"),
        (5, "Faces come as a list"),
        (repeat(1), "Too many faces"),
    ],
)
def test_wrong_faces_say_which_die_is_wanted(faces, message):
    with pytest.raises(RpgkitError, match=message):
        dice("d6+d8").roll(faces=faces)


@quick
@given(st.integers() | st.text("abc"))
def test_a_seed_takes_one_random_number_a_die_in_order(seed):
    source = random.Random(seed)
    faces = tuple(1 + int(source.random() * sides) for sides in (6, 6, 6, 6, 20))
    roll = dice("4d6kh3 + d20").roll(seed=seed)
    assert roll.faces == faces
    assert roll == dice("4d6kh3 + d20").roll(faces=faces)


@quick
@given(st.integers(), st.integers(0, 6), st.sampled_from(["highest", "lowest"]))
def test_plain_dice_roll_as_any_other_chance_does(seed, kept, side):
    plain, general = (getattr(pool(5, one), side)(kept) for one in (die(3), die(3).map(int)))
    assert plain.roll(seed=seed) == general.roll(seed=seed)


def test_seeding_pythons_generator_does_not_fix_the_dice():
    rolls = set()
    for _ in range(2):
        random.seed(1)
        rolls.add(dice("40d20").roll())
    random.seed()
    assert len(rolls) == 2

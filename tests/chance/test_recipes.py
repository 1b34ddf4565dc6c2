"""The cells of the book's recipes, beside icepool."""

import pytest

from tests.benchmarks import with_icepool, with_rpgkit
from tests.benchmarks.workloads import RECIPES
from tests.chance.twins import fractions

OTHER_SIZES = [
    ("cortex", (4,)),
    ("cortex", (4, 4, 6)),
    ("one_roll", (3,)),
    ("savage", (4,)),
    *(("blades", (count,)) for count in range(3)),
    ("year_zero", (1, 2, 1)),
    ("roll_and_keep", (3, 2)),
    ("symbols", (1, 2)),
    ("ironsworn", (7,)),
]


@pytest.mark.parametrize(
    ("name", "arguments"), [*((name, each) for name, (_, each) in RECIPES.items()), *OTHER_SIZES]
)
def test_a_recipe_matches_icepool_and_takes_real_dice(name, arguments):
    right = with_icepool.recipe(name, arguments)
    assert fractions(with_rpgkit.recipe(name, arguments)) == {o: p for o, p in right.items() if p}
    chance = with_rpgkit.CHAPTER[name](*arguments)
    roll = chance.roll(seed=1)
    assert right[roll.outcome] and chance.roll(faces=roll.faces) == roll

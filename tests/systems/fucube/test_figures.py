"""The rulebook's tables and sums."""

from fractions import Fraction as F

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import fucube
from tests.systems.fucube.tables import TEICH

# "5d" is 1D6 × 5.
PREPARATION = """0 rounds, 1 rounds, 1d rounds, 10 rounds, 5d rounds, 2 minutes, 1d minutes,
10 minutes, 5d minutes, 30 minutes, 1 hours, 1d hours, 10 hours, 5d hours, 1 days, 1d days, 10 days,
5d days, 1d weeks, 1 months, 5d weeks, 1d months, 10 months, 1 years, 1d years, 10 years, 5d years,
1 lifetimes, 1 centuries, 1d centuries, 10 centuries"""


@pytest.mark.parametrize("difficulty", range(-2, 31))
def test_the_preparation_table(difficulty):
    amount, unit = PREPARATION.split(",")[max(difficulty, 0)].split()
    faces = range(1, 7) if "d" in amount else [1]
    expected = {(int(amount.strip("d")) * f, unit, difficulty): F(1, len(faces)) for f in faces}
    assert fucube.preparation(difficulty).odds() == expected


def test_preparation_stays_on_its_table():
    for slower in (-4, 28):
        with pytest.raises(RpgkitError, match="from -3 to 27"):
            fucube.preparation(3, slower)


@pytest.mark.parametrize(
    ("aspect", "first", "steps"),
    [
        ("effect", -2, "trick sense alter control matter teleport life"),
        ("duration", 0, "rounds minutes hours days months years decades centuries"),
        ("reach", 0, "touch point_blank throw bowshot sight city region country"),
        ("area", 0, "person room house building village city region country"),
    ],
)
def test_the_tables_of_spell_difficulty(aspect, first, steps):
    for dice, step in enumerate(steps.split(), first):
        assert fucube.spell_difficulty(**{aspect: step}) == dice


def test_the_spell_of_joniss():
    assert fucube.spell_difficulty("sense", "hours", "touch", "building") == 4
    assert fucube.preparation(4, slower=3).odds() == {(10, "minutes", 1): 1}
    assert fucube.spell_duration("hours").roll(faces=[4]).outcome == (4, "hours")


def test_the_spell_of_rachette():
    assert fucube.spell_difficulty("alter", "rounds", "throw", "room") == 3
    assert fucube.preparation(3, slower=-3).odds() == {(0, "rounds", 6): 1}
    assert 6 + fucube.spell_resistance([1, 1, 1, 1]) == 10
    assert 10 - fucube.help_bonus([6]) == 7


def test_the_spell_of_bilius():
    assert fucube.spell_difficulty("control") == 1
    assert 1 + fucube.spell_resistance([0]) == 2


def test_teichs_sheet():
    assert (TEICH.aura, TEICH.advice(), fucube.starting_assets(1)) == (4, [], 3)
    assert TEICH.changed(weaknesses=[]).advice() == [
        "A new character with these weaknesses has 2 assets, not 3."
    ]
    assert TEICH.changed(veteran=True, concept_value=3).advice() == []
    assert TEICH.changed(veteran=True, concept_value=4).advice() == [
        "An ordinary human's descriptors stop at 3."
    ]


def test_modifiers_and_help():
    assert fucube.net_modifier(concept=0, advantages=2, obstacles=1) == 1
    assert fucube.net_modifier(concept=1, assets=1, advantages=1, actions=2) == 2
    assert fucube.net_modifier(concept=2, unfamiliar=True) == -1
    assert (fucube.help_bonus([4]), fucube.help_bonus([1, 1, 3])) == (2, 1)


def test_weapons_armour_and_movement():
    kinds = ["unarmed", "small", "one_handed", "two_handed"]
    assert [fucube.weapon_power(kind) for kind in kinds] == [-1, 0, 1, 2]
    assert [fucube.weapon_bonus([1, 1], skill) for skill in (0, 1, 2)] == [1, 1, 2]
    assert fucube.weapon_bonus([]) == -1
    worn = [fucube.armour(kind) for kind in ("bare", "light", "medium", "heavy")]
    assert worn == [(-1, 0), (0, 0), (1, 1), (2, 2)]
    assert fucube.armour("medium", shield=1) == (2, 2)
    assert (fucube.movement(), fucube.movement(asset=3, burden=1), fucube.initiative(1, 2)) == (
        5,
        7,
        3,
    )


def test_recovery():
    assert [fucube.recovery_time(n) for n in (1, 2, 3)] == [
        "rounds_to_hours",
        "hours_to_days",
        "days_to_weeks",
    ]


def test_the_figures_of_creation_recovery_and_experience():
    assert fucube.starting_aura(1, [1, 1, 1]) == 4
    assert fucube.starting_assets(weaknesses=1) == 3
    assert fucube.recovery_time(2) == "hours_to_days"
    assert fucube.experience_price("raise", 2) == 30
    assert fucube.experience_price("ease_weakness", 2) == 20


def test_the_difficulty_picker_counts_the_concept_and_the_asset():
    # Concept and asset give two bonus dice, so a situation of -2 leaves an even chance.
    rows = fucube.pick_difficulty(TEICH, "Strong").rows
    assert [row[1].fraction for row in rows if row[0] == "Situation −2"] == [0.5]

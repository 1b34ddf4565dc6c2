"""Load, sprints and journeys."""

from fractions import Fraction as F

import pytest

from rpgkit.systems import holobar


def test_weights():
    loads = {
        ("armour", 3): 3,
        ("weapon", 9): 1,
        ("weapon", 10): 2,
        ("kit", 1): 1,
        ("creature", 12): 12,
        ("coins", 599): 1,
        ("coins", 600): 2,
    }
    assert {cargo: holobar.weight(*cargo) for cargo in loads} == loads


def test_a_load_up_to_strength_is_free():
    assert holobar.tactical_movement(11, 13, load=11) == (8, 16, 26, False)
    assert holobar.tactical_movement(11, 13, load=12).encumbered


@pytest.mark.parametrize(
    ("travel", "pace"), [("march", 50), ("forced_march", 30), ("caravan", 30), ("mounted", 50)]
)
def test_a_days_travel_on_each_terrain(travel, pace):
    left = {"road": 100, "savannah": 85, "forest": 70, "jungle": 50, "hills": 70, "mountains": 30}
    for terrain, percent in left.items():
        assert holobar.journey([(pace * percent, terrain)], travel).days == 100


def test_mixed_terrain_and_a_river():
    legs = [(100, "road"), (35, "forest"), (49, "forest", "hills")]
    assert holobar.journey(legs, river_metres=500) == (2 + 1 + 2 + F(1, 2), 184)

"""What is remembered between two sheets is what fresh sheets would give."""

import pickle
from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Game
from rpgkit.systems import variations as v
from rpgkit.systems.variations.combat import guards, weapons
from rpgkit.systems.variations.combat.choices import Policy, best_attack

CAST = [*v.SYSTEM.ready_made, *v.SYSTEM.opponents]
STANCES = [{}, {"dodge": 2}, {"halved": True}, {"recovering": True}, {"flat_out": True}]
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "consciousness_lost": st.integers(0, 30),
        "boxes": st.integers(0, 13),
        "stance": st.sampled_from(STANCES),
        "coma": st.booleans(),
        "base_five": st.booleans(),
        "hands_busy": st.booleans(),
        "vitality_lost": st.integers(0, 1),
    },
)
SHEETS = st.builds(lambda who, changes: who.changed(**changes), st.sampled_from(CAST), CHANGES)


@given(SHEETS, SHEETS, CHANGES, CHANGES)
def test_a_remembered_attack_is_that_of_fresh_sheets(who, foe, mine, theirs):
    for one, other in (who, foe), (who.changed(**mine), foe), (who, foe.changed(**theirs)):
        fresh = [v.Character.model_validate(sheet.model_dump()) for sheet in (one, other)]
        for weapon in weapons.weapons_of(one):
            assert guards.exchange(one, other, weapon) == guards.exchange.__wrapped__(
                *fresh, weapon
            )
        manner = Policy.OFFENSIVE, False
        assert best_attack(one, other, *manner) == best_attack.__wrapped__(*fresh, *manner)


def test_a_sheet_that_has_fought_can_be_copied_and_pickled():
    game = Game(v)
    game.play(v.strike, who="Cinder", target="Bollard", weapon="Spark whip", seed=1)
    cinder = game["Cinder"]
    assert pickle.loads(pickle.dumps(cinder)) == deepcopy(cinder) == cinder

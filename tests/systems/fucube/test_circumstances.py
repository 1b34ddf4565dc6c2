"""What counts for one kind of roll counts for the others, and a roll's time runs out."""

import pytest

from rpgkit.rules import step
from rpgkit.systems import fucube
from tests.systems.fucube.tables import NO, SPELL, YES, alley, tower
from tests.systems.playing import offers, refused


@pytest.mark.parametrize(
    ("arguments", "modifier"),
    [
        ({}, 2),
        ({"weapon": "Halberd"}, 3),
        ({"hindrances": ["Scar"]}, 1),
        ({"actions": 3}, 0),
        ({"unfamiliar": True}, 0),
        ({"helpers": [5]}, 4),
    ],
)
def test_a_shot_takes_its_own_weapon_and_an_actions_modifiers(arguments, modifier):
    game = alley(weapons=[("Halberd", 2), ("Bow", 1)])
    game.play(fucube.shoot, who="Teich", target="Assassin", seed=1, **arguments)
    assert game.scene.last_roll.modifier == modifier


def test_a_targets_conditions_help_the_shooter():
    game = alley(weapons=[("Bow", 1)])
    game.play(fucube.add_minion, name="Guard", dice=3)
    game.play(fucube.suffer, who="Guard", condition="Dazed", intensity=2)
    game.play(fucube.shoot, who="Teich", target="Guard", seed=1)
    assert game.scene.last_roll.modifier == (1 + 1) - (3 - 2)


def test_a_hazard_can_lie_outside_the_concept():
    game = alley()
    game.play(fucube.resist, who="Teich", kind="poison", intensity=2, unfamiliar=True, seed=1)
    assert game.scene.last_roll.modifier == -1 - 2


def test_preparing_a_spell_says_how_long_it_takes():
    turn = step(tower().scene, fucube.prepare_spell, who="Joniss", spell=SPELL, slower=5).turn
    assert [call.text for call in turn.reminders] == ["Time to weave it (minutes): 10."]


def test_a_race_says_that_the_sheet_is_not_counted():
    game = alley()
    game.play(fucube.start_race)
    [call] = step(game.scene, fucube.race_round, who="Teich").turn.reminders
    assert "in the modifier" in call.text


def test_a_reroll_does_not_reach_back_past_a_later_roll_of_the_same_person():
    game = alley()
    game.play(fucube.attempt, who="Teich", faces=[1, 1, 1, 2, 2, 3])
    game.play(fucube.strike, who="Assassin", target="Teich", seed=1)
    refused(game, "Teich", fucube.pay_reroll, roll="Teich", dice=[1])
    game.play(fucube.strike, who="Teich", target="Assassin", seed=1)
    refused(game, "too late", fucube.pay_reroll, roll="Assassin", dice=[1])


def test_a_reroll_does_not_bring_back_the_race_of_an_earlier_scene():
    game = alley()
    game.play(fucube.start_race, goal=2)
    game.play(fucube.race_round, who="Teich", faces=YES)
    game.start_scene(fucube.SYSTEM.prepare("The siege", race={"goal": 5}))
    assert "pay_reroll" not in offers(game)
    refused(game, "no roll on the table", fucube.pay_reroll, dice=[1])
    game.play(fucube.race_round, who="Teich", faces=YES)
    game.play(fucube.race_round, who="Assassin", faces=NO)
    refused(game, "race has changed", fucube.pay_reroll, roll="Teich", dice=[1])


def test_a_consequence_that_is_taken_ends_the_roll():
    game = alley()
    game.play(fucube.attempt, who="Teich", modifier=-1, faces=NO)
    game.play(fucube.take_consequence)
    refused(game, "consequence is already taken", fucube.pay_reroll, dice=[1])


def test_finishing_a_sheet_does_not_lift_negative_aura():
    refused(alley(created=False, aura=-1), "Only a weakness", fucube.create_character, who="Teich")


def test_regaining_aura_is_at_hand_when_some_is_missing():
    def at_hand(aura):
        game = alley(aura=aura)
        return fucube.gain_aura in [o.rule for o in game.system.actions(game.scene, game["Teich"])]

    assert [at_hand(aura) for aura in (-1, 0, 3, 4)] == [False, True, True, False]


def test_the_difficulty_picker_counts_schools_and_conditions():
    # An even chance is a net modifier of 0: concept 1 and school 1, less a condition of 3.
    mage = tower(conditions=[("Fever", 3)])["Joniss"]
    report = fucube.pick_difficulty(who=mage, trait="neutral", wanted="1 in 2")
    assert report.rows[report.best][0] == "Situation +1"


def test_the_scene_offers_a_race_unless_one_is_running():
    game = alley()

    def offered():
        return fucube.start_race in [o.rule for o in game.system.scene_actions(game.scene)]

    assert offered()
    game.play(fucube.start_race, goal=1)
    assert not offered()
    game.play(fucube.race_round, who="Teich", faces=YES)
    assert offered()

"""What each move does to the table."""

import pytest

from rpgkit.systems import fucube
from tests.systems.fucube.tables import (
    NO,
    NO_AND,
    NO_BUT,
    SPELL,
    YES,
    YES_AND,
    YES_BUT,
    alley,
    tower,
)
from tests.systems.playing import offers, refused


def test_a_component_saves_no_more_than_its_aspect_adds():
    for effect, left in {"trick": -2, "alter": 0, "control": 0, "life": 1}.items():
        game = tower(components=[("Routine", "effect", 3)])
        game.play(
            fucube.prepare_spell, who="Joniss", spell={"effect": effect}, components=["Routine"]
        )
        assert game["Joniss"].prepared_spells[0].difficulty == left
        assert game["Joniss"].components == ()


def test_a_roll_that_wrote_a_spell_down_cannot_be_rerolled():
    game = tower()
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, victims=[1], modifier=1, faces=YES)
    assert {"write_spell", "pay_reroll"} <= offers(game).keys()
    game.play(fucube.write_spell)
    assert offers(game).keys() == {"spend_combat_point"}
    refused(game, "already written down", fucube.pay_reroll, dice=[1])


def test_the_points_of_a_good_spell_are_not_offered_against_its_mage():
    game = tower()
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, victims=[1], modifier=1, faces=YES)
    assert offers(game)["spend_combat_point"] == {"roll": "Joniss", "who": "Assassin"}
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=[1, 2, 2, 3, 6])
    assert offers(game)["spend_combat_point"] == {"roll": "Joniss", "who": "Joniss"}


def test_a_new_session_refills_aura_and_clears_the_dice():
    game = alley(aura=0)
    game.play(fucube.attempt, who="Teich", modifier=-1, faces=[1, 1, 2, 2, 3])
    game.play(fucube.start_session)
    assert (game["Teich"].aura, offers(game)) == (4, {})
    refused(game, "no roll on the table", fucube.pay_reroll)


def test_only_a_weakness_lifts_negative_aura():
    game = alley(aura=0, aura_not_bought=1, experience=100)
    refused(game, "not negative", fucube.cheat_fate, who="Teich", weakness="Scar")
    game.play(fucube.lose_aura, who="Teich")
    refused(game, "Only a weakness", fucube.gain_aura, who="Teich")
    refused(game, "Only a weakness", fucube.raise_aura, who="Teich")
    game.play(fucube.start_session)
    assert (game["Teich"].aura, list(offers(game))) == (-1, ["cheat_fate"])
    game.play(fucube.cheat_fate, who="Teich", weakness="scar")
    assert (game["Teich"].aura, game["Teich"].weaknesses[0].value) == (0, 2)


def test_an_object_keeps_more_aura_than_it_has_dice():
    game = alley()
    game.play(fucube.add_minion, name="Bridge", dice=0, aura=2)
    game.play(fucube.add_minion, name="Guard", dice=5, aura=1)
    assert game["Bridge"].advice() == []
    game.play(fucube.lose_aura, who="Bridge")
    game.play(fucube.start_session)
    assert (game["Bridge"].aura, game["Guard"].aura) == (2, 1)


def net(game):
    return game.scene.last_roll.modifier


def test_the_alley_fight():
    game = alley()
    assassin = {"who": "Assassin", "target": "Teich", "assets": ["Knife work"]}
    entry = game.play(fucube.strike, modifier=2, faces=[4, 4, 4, 2, 2, 5, 3], **assassin)
    assert (net(game), entry.outcome.answer, entry.outcome.combat_points) == (2, "yes", 1)
    game.play(fucube.spend_combat_point, **offers(game)["spend_combat_point"])
    assert game["Teich"].aura == 3
    refused(game, "no combat point left", fucube.spend_combat_point, who="Teich")
    refused(game, "already spent", fucube.pay_reroll, dice=[4])

    # Teich dodges and draws at once, which gives the assassin a die.
    entry = game.play(fucube.strike, target_asset="Supple", modifier=1, faces=NO_BUT, **assassin)
    assert (net(game), entry.outcome.answer) == (0, "no_but")

    game.edit("Teich", "weapons", [("Sword", 1)])
    game.play(
        fucube.strike,
        who="Teich",
        target="Assassin",
        target_asset="Knife work",
        modifier=-1,
        faces=[1, 2, 2, 5, 6],
    )
    assert (net(game), offers(game)["pay_reroll"]) == (0, {"roll": "Teich", "dice": [1, 2, 3]})
    entry = game.play(fucube.pay_reroll, dice=[1, 2, 3], faces=[4, 6, 1])
    assert (entry.outcome.answer, game["Teich"].aura) == ("yes", 2)
    game.play(fucube.spend_combat_point, who="Assassin", loss="condition", condition="In rags")

    game.play(fucube.strike, seed=1, **assassin)
    assert net(game) == -2


@pytest.mark.parametrize(
    ("arguments", "modifier", "cost"),
    [
        ({}, 1, 0),
        ({"assets": ["Strong"]}, 2, 0),
        ({"assets": ["Strong", "Strong"]}, 2, 0),
        ({"assets": ["Scar", "Big mess tin"]}, 3, 1),
        ({"aura": 4}, 5, 4),
        ({"hindrances": ["Scar"], "physical": True, "actions": 3}, -3, 0),
        ({"unfamiliar": True, "helpers": [4]}, 1, 0),
    ],
)
def test_an_action_counts_its_dice_and_its_price(arguments, modifier, cost):
    game = alley()
    entry = game.play(fucube.attempt, who="Teich", seed=1, **arguments)
    assert (net(game), len(entry.faces), game["Teich"].aura) == (
        modifier,
        5 + abs(modifier),
        4 - cost,
    )
    refused(game, "no combat point", fucube.spend_combat_point, who="Assassin")


def test_aura_is_never_spent_on_credit():
    game = alley(aura=1)
    refused(game, "costs 2 Aura", fucube.attempt, who="Teich", aura=1, assets=["Strong", "Supple"])
    refused(game, "costs 2 Aura", fucube.force_fate, who="Teich", cost=2)
    game.play(fucube.attempt, who="Teich", seed=1)
    refused(game, "at least one die", fucube.pay_reroll)
    game.play(fucube.force_fate, who="Teich")
    game.play(fucube.attempt, who="Teich", seed=1)
    refused(game, "costs 1 Aura, and Teich has 0", fucube.pay_reroll, dice=[1])
    for _ in range(4):
        game.play(fucube.gain_aura, who="Teich")
    refused(game, "all their Aura", fucube.gain_aura, who="Teich")


def test_a_condition_fades_and_may_leave_a_weakness():
    game = alley()
    refused(game, "Give it a name", fucube.suffer, who="Teich")
    game.play(fucube.suffer, who="Teich", condition="Sprain", intensity=2)
    game.play(fucube.recover, who="Teich", condition="Sprain", scar="Limp")
    assert (game["Teich"].conditions[0].value, game["Teich"].weaknesses[1].name) == (1, "Limp")
    game.play(fucube.strike, who="Assassin", target="Teich", faces=NO)
    game.play(fucube.spend_combat_point, who="Teich", loss="relief", condition="sprain")
    assert game["Teich"].conditions == ()


def test_a_race_scores_each_answer_and_a_reroll_replaces_the_last():
    game = alley()
    refused(game, "no race yet", fucube.race_round, who="Teich")
    game.play(fucube.start_race, goal=5)
    rounds = [
        (YES_AND, 2, 0),
        (YES, 3, 0),
        (YES_BUT, 4, 1),
        (NO_BUT, 4, 1),
        (NO, 4, 2),
        (NO_AND, 4, 4),
    ]
    for faces, mine, theirs in rounds:
        game.play(fucube.race_round, who="Teich", faces=faces)
        assert game.scene.race.score == (mine, theirs)
    game.play(fucube.pay_reroll, dice=[1, 2, 3, 4, 5], faces=[6] * 5)
    assert game.scene.race.score == (6, 2)
    refused(game, "race is over", fucube.race_round, who="Teich")


def test_only_a_plain_yes_writes_a_spell_and_writing_gives_a_die():
    game = tower(experience=10)
    refused(
        game,
        "no point in this school",
        fucube.cast_spell,
        who="Joniss",
        spell={"school": "negative"},
    )
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=YES_BUT)
    refused(game, "plain yes", fucube.write_spell)
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=YES)
    game.play(fucube.write_spell)
    refused(game, "new spell", fucube.write_spell, name="Again")
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, seed=1)
    assert net(game) == 1
    game.play(fucube.improve_spell, who="Joniss", spell="Wall")
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, victims=[3], helpers=[2], seed=1)
    assert (net(game), game["Joniss"].experience) == (2 - 3 + 1, 0)


def test_a_mage_holds_as_many_spells_as_concept_and_assets():
    game = tower()
    for slower in (3, 0):
        game.play(fucube.prepare_spell, who="Joniss", spell=SPELL, slower=slower)
    refused(game, "hold 2 prepared", fucube.prepare_spell, who="Joniss", spell=SPELL)
    game.play(fucube.release_spell, who="Joniss", spell="Wall", seed=1)
    assert (net(game), [spell.name for spell in game["Joniss"].prepared_spells]) == (3, ["Wall 2"])


@pytest.mark.parametrize(
    ("move", "arguments", "price", "bought"),
    [
        (fucube.raise_asset, {"asset": "Strong"}, 20, lambda who: who.assets[0].value == 2),
        (fucube.raise_school, {}, 10, lambda who: who.magic.neutral == 1),
        (fucube.raise_concept, {}, 20, lambda who: who.concept_value == 2),
        (fucube.ease_weakness, {"weakness": "Scar"}, 30, lambda who: who.weaknesses[0].value == 2),
    ],
)
def test_the_prices_in_experience(move, arguments, price, bought):
    game = alley(experience=price - 1, weaknesses=[("Scar", 3)])
    refused(game, f"costs {price} experience", move, who="Teich", **arguments)
    game.play(fucube.award_experience, points=1)
    game.play(move, who="Teich", **arguments)
    assert bought(game["Teich"])
    assert (game["Teich"].experience, game["Teich"].full_aura) == (0, 4)


def test_aura_is_bought_up_to_concept_plus_assets():
    game = alley(experience=50)
    refused(game, "which is 4", fucube.raise_aura, who="Teich")
    game.play(fucube.take_weakness, who="Teich", weakness="Debts", value=2)
    game.play(fucube.note_asset, who="Teich", asset="Mocking")
    game.play(fucube.raise_asset, who="Teich", asset="Mocking")
    game.play(fucube.raise_aura, who="Teich")
    assert (game["Teich"].experience, game["Teich"].full_aura) == (50 + 10 - 10 - 50, 5)
    refused(game, "from 1 to 3", fucube.award_experience, points=4)


def test_a_fallen_minion_cannot_act():
    game = alley()
    game.play(fucube.add_minion, name="Guard", dice=5)
    game.play(fucube.strike, who="Guard", target="Teich", seed=1)
    assert net(game) == 5 - 2
    game.play(fucube.lose_aura, who="Guard")
    refused(game, "has fallen", fucube.strike, who="Guard", target="Teich")

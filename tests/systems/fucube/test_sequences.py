"""Plain calls read the sheets, and one move leaves the next its due. Numbers are rulebook lines."""

import pytest

from rpgkit.rules import Side
from rpgkit.systems import fucube
from tests.systems.fucube.tables import NO, SPELL, YES, YES_AND, YES_BUT, alley, tower
from tests.systems.fucube.test_people import hit, net, street
from tests.systems.playing import refused

BLAST = {"school": "negative"}


@pytest.mark.parametrize(
    ("victim", "spell", "figures", "resistance"),
    [
        ({}, BLAST, [], 1),
        ({"armour": [("Plate", 2)]}, BLAST, [], 1 + 2),
        ({"armour": [("Plate", 2)]}, {}, [], 1),
        ({"armour": [], "conditions": [("Dazed", 2)]}, BLAST, [], 1),
        ({"minion": True, "concept_value": 5, "conditions": ["Dazed"]}, BLAST, [], 5 - 1),
        ({"minion": True, "concept_value": 5}, BLAST, [0], 1),
    ],
)
def test_a_victim_resists_from_their_sheet(victim, spell, figures, resistance):  # 476, 624-630
    game = tower(magic={"neutral": 1, "negative": 1})
    game.add(game["Assassin"].changed(name="Victim", **victim))
    against = {"targets": ["Victim"], "victims": figures}
    game.play(fucube.cast_spell, who="Joniss", spell=spell, **against)
    cast = net(game)
    game.play(fucube.prepare_spell, who="Joniss", spell=spell | {"name": "Held"})
    game.play(fucube.release_spell, who="Joniss", spell="Held", **against)
    assert cast == net(game) == 2 - resistance


def test_a_spells_area_limits_its_victims():  # 546-547
    game, room = street(), {"area": "room"}
    refused(game, "too small for 2", fucube.cast_spell, who="Joniss", targets=["Teich", "Blop"])
    refused(game, "too small for 11", fucube.cast_spell, who="Joniss", spell=room, victims=[1] * 11)
    game.play(fucube.prepare_spell, who="Joniss", spell=SPELL)
    refused(game, "too small", fucube.release_spell, who="Joniss", spell="Wall", victims=[1, 1])
    game.play(fucube.cast_spell, who="Joniss", spell=room, victims=[1] * 10)
    assert net(game) == 2 - 1 - 10


def test_a_spell_starts_from_the_mages_own_school():  # 121, 514
    game = tower(magic={"positive": 1})
    game.play(fucube.cast_spell, who="Joniss")
    assert (net(game), game.scene.last_roll.spell.school) == (2, "positive")


@pytest.mark.parametrize("spell", ["Wall", {"name": "wall"}])
def test_a_written_spell_is_cast_or_prepared_by_its_name(spell):  # 652-654
    game = tower(grimoire=[SPELL])
    game.play(fucube.prepare_spell, who="Joniss", spell=spell)
    game.play(fucube.cast_spell, who="Joniss", spell=spell)
    assert (net(game), game["Joniss"].prepared_spells[0].difficulty) == (2 - 2 + 1, 2)


def test_two_nameless_spells_of_one_effect_each_get_their_die():  # 654
    game = tower()
    for spell in ({"duration": "hours"}, {"reach": "throw"}):
        game.play(fucube.cast_spell, who="Joniss", spell=spell, faces=YES)
        game.play(fucube.write_spell)
    game.play(fucube.prepare_spell, who="Joniss", spell=spell)
    game.play(fucube.release_spell, who="Joniss", spell=game["Joniss"].prepared_spells[0].name)
    assert net(game) == 2 - 2 + 1


@pytest.mark.parametrize(
    ("move", "dice"), [(fucube.strike, 3 - 1), (fucube.brawl, 3 - 1), (fucube.shoot, 2)]
)
def test_drawing_a_weapon_costs_a_die_once(move, dice):  # 268, 452
    game = alley()
    game.play(move, who="Teich", weapon="Sword", aura=1)
    assert (net(game), game["Teich"].aura) == (dice - 1 + 1, 3)
    game.play(move, who="Teich", weapon="Sword")
    assert net(game) == dice


HALBERD, BOW = ("Halberd", 2), ("Bow", 1)


@pytest.mark.parametrize(
    ("weapons", "close", "shot", "group", "parry"),
    [
        ([HALBERD], 2, -1, 2, 2),
        ([HALBERD, BOW], 2, 1, 2, 2),
        ([("Dagger", 0), ("Arbalète lourde", 2)], 0, 2, 2, 0),
        ([BOW], -1, 1, 1, 0),
        ([("Crossbow", 2, False)], -1, 2 - 1, -1, 0),
        ([("Elbow spike", 1), {"name": "Old Faithful", "power": 2, "ranged": True}], 1, 2, 2, 1),
    ],
)
def test_each_attack_takes_its_own_kind_of_weapon(weapons, close, shot, group, parry):  # 374-377
    def dice(move, who="Teich"):
        game = alley(weapons=weapons, assets=[("Ambidextrous", 3)])
        game.play(move, who=who)
        return net(game)

    assert (dice(fucube.strike), dice(fucube.brawl)) == (2 + close - 1, 2 + group - 1)
    assert (dice(fucube.shoot), dice(fucube.strike, "Assassin")) == (1 + shot, 1 - (2 + parry))


@pytest.mark.parametrize(("weapon", "help_"), [(HALBERD, 0), (BOW, (1 + 1) // 2)])
def test_a_shots_helper_needs_a_ranged_weapon_too(weapon, help_):  # 406, 412
    game = street()
    game.edit("Teich", "weapons", [BOW])
    game.edit("Blop", "weapons", [weapon])
    game.play(fucube.shoot, who="Teich", helped_by=["Blop"])
    assert net(game) == 2 + help_


def test_tapping_a_bow_shoots_it():
    game = alley(weapons=[BOW])
    offer = fucube.SYSTEM.sheet[2].items[0].opens(game["Teich"], game["Teich"].weapons[0])
    assert offer.rule is fucube.shoot


def test_the_best_pair_of_weapons_counts_even_as_one_is_drawn():  # 379, 452
    game = alley(weapons=[("Sword", 1), ("Mace", 1, False)], assets=[("Ambidextrous", 2)])
    game.play(fucube.strike, who="Teich", weapon="Mace")
    assert net(game) == (2 + 1 + 1 - 1) - 1
    assert fucube.weapon_bonus((2, 2, 1), ambidexterity=3) == 2 + 1


def test_a_combat_point_gives_the_condition_that_is_named():  # 421
    game = hit(YES)
    game.play(fucube.spend_combat_point, condition="Cut")
    assert (game["Assassin"].aura, game["Assassin"].handicap) == (2, 1)


def test_unspent_points_keep_a_reroll_open_until_another_roll():  # 183
    game = hit(NO)
    game.play(fucube.force_fate, who="Teich")
    game.play(fucube.pay_reroll, dice=[1], faces=[1])
    game.play(fucube.strike, who="Assassin", target="Teich")
    refused(game, "too late", fucube.pay_reroll, roll="Teich", dice=[1])


@pytest.mark.parametrize(
    ("weapons", "assets", "dice"),
    [
        ([("Dagger", 0), ("Axe", 2)], [], 0),
        ([("Axe", 2, False)], [], 2 - 1),
        ([("Sword", 1), ("Mace", 1)], [("Ambidextrous", 2)], 1 + 1),
    ],
)
def test_tapping_a_weapon_strikes_with_it(weapons, assets, dice):  # 379, 452
    game = alley(weapons=weapons, assets=assets)
    offer = fucube.SYSTEM.sheet[2].items[0].opens(game["Teich"], game["Teich"].weapons[0])
    game.play(offer.rule, **offer.arguments)
    assert net(game) == (1 + 1 + dice) - 1


def test_armour_hinders_a_helper_too():  # 258, 390
    game = street()
    game.edit("Blop", "concept_value", 2)
    game.play(fucube.attempt, who="Teich", helped_by=["Blop"], physical=True)
    assert net(game) == 1 - 1 + (2 - 1) // 2


def test_a_race_scores_for_the_side_that_rolls():  # 506
    game = alley()
    game.play(fucube.start_race, goal=2)
    game.play(fucube.race_round, who="Teich", faces=YES)
    game.play(fucube.race_round, who="Assassin", faces=YES)
    assert game.scene.race.score == (1, 1)
    game.play(fucube.pay_reroll, dice=[1], faces=[6])
    _, winner = fucube.SYSTEM.board[2].items
    assert (game.scene.race.score, winner.value(game.scene)) == ((1, 2), Side.FOE)


@pytest.mark.parametrize(
    ("move", "arguments"),
    [
        (fucube.attempt, {"modifier": -1}),
        (fucube.resist, {}),
        (fucube.strike, {"modifier": 2}),
        (fucube.cast_spell, {"spell": SPELL}),
    ],
)
def test_scale_moves_any_answer(move, arguments):  # 510
    entry = tower().play(move, who="Joniss", scale=-1, faces=YES, **arguments)
    assert entry.outcome.answer == "yes_but"


def test_the_cost_of_a_yes_but_is_a_condition_and_never_aura():  # 210, 227, 365
    game = alley()
    game.play(fucube.attempt, who="Teich", modifier=-1, faces=YES_BUT)
    refused(game, "Give it a name", fucube.take_consequence)
    [call] = game.system.reminders(game.scene)
    game.play(call.offer.rule, **call.offer.arguments)
    assert (game["Teich"].handicap, game["Teich"].aura) == (1, 4)


@pytest.mark.parametrize("move", [fucube.spend_combat_point, fucube.forgo_points])
def test_settling_an_earlier_roll_leaves_the_latest_in_its_place(move):
    game = hit(YES_AND)
    game.play(fucube.attempt, who="Blop", modifier=-1, faces=NO)
    game.play(move)
    game.play(fucube.take_consequence)
    assert game["Blop"].aura == 3


def test_a_defender_is_still_offered_their_reroll_after_a_strangers_roll():  # 183, 478
    game = hit(YES)
    game.play(fucube.attempt, who="Blop")
    assert "Assassin" in [
        offer.arguments.get("paid_by") for offer in game.system.prompts(game.scene)
    ]


def test_the_asset_that_is_paid_for_is_the_one_raised():  # 682
    game = alley(experience=10)
    game.play(fucube.note_asset, who="Teich", asset="strong")
    game.play(fucube.raise_asset, who="Teich", asset="strong")
    assert [asset.value for asset in game["Teich"].assets] == [1, 1, 1, 1]

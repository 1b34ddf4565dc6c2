"""An evening of play, worked out by hand, and what any play must keep true."""

from rpgkit import Game
from rpgkit.systems import fucube
from rpgkit.testing import play_at_random
from tests.systems.fucube.tables import NO, SPELL, TEICH, YES, YES_BUT, alley, tower
from tests.systems.playing import offers, refused


def net(game):
    return game.scene.last_roll.modifier


def take_the_call(game):
    offer = game.system.reminders(game.scene)[0].offer
    game.play(offer.rule, **offer.arguments)


def test_an_evening():
    game = Game(fucube, [TEICH.changed(weapons=[("Sword", 1)])])
    game.add(fucube.SYSTEM.new_character("Blop"))
    game.edit("Blop", "assets", ["Fine blade", "Keen eye"])
    game.edit("Blop", "weapons", [("Bow", 1)])
    game.edit("Blop", "armour", [("Leather", 1)])
    take_the_call(game)
    assert (game["Blop"].aura, game.system.reminders(game.scene)) == (3, [])
    refused(game, "already created", fucube.create_character, who="Blop")

    # Concept 1 and an asset, against a fall of two metres.
    game.play(fucube.resist, who="Teich", intensity=2, assets=["Supple"], faces=NO)
    take_the_call(game)
    refused(game, "no consequence left", fucube.take_consequence)
    assert (net(game), game["Teich"].handicap, game["Teich"].aura) == (0, 1, 4)

    # Concept, asset and bow make 3. Distance, cover and the guard's 1 make 3.
    game.play(fucube.add_minion, name="Guard", dice=1)
    shot = {"who": "Blop", "target": "Guard", "assets": ["Keen eye"]}
    game.play(fucube.shoot, distance=1, cover=1, faces=YES, **shot)
    game.play(fucube.spend_combat_point, **offers(game)["spend_combat_point"])
    refused(game, "has fallen", fucube.shoot, **shot)

    # Teich has 3 less his condition, Blop 3 and his blade, against 2 + 2: "Yes, and... and".
    for name in ("Left", "Right"):
        game.play(fucube.add_minion, name=name)
    sides = {"who": "Teich", "allies": ["Blop"]}
    refused(game, "both sides", fucube.brawl, foes=["Blop"], **sides)
    game.play(
        fucube.brawl, foes=["Left", "Right"], modifier=1, faces=[1, 3, 4, 4, 4, 5, 6], **sides
    )
    assert (net(game), game.scene.last_roll.points_left) == (2, 3)
    for _ in range(2):
        game.play(fucube.spend_combat_point, **offers(game)["spend_combat_point"])
    assert [who.aura for who in game.scene.characters] == [4, 3, -1, -1, -1]

    game.play(fucube.attempt, who="Blop", modifier=-1, faces=NO)
    take_the_call(game)
    assert game["Blop"].aura == 2


def test_random_play_keeps_the_invariants():
    game = Game(fucube)
    game.add(fucube.SYSTEM.opponents[1], count=2)
    start, rolls = game.scene, 0
    for before, entry in play_at_random(game, 500):
        last = game.scene.last_roll
        if not last:
            continue
        assert last.points_left >= 0 or last.points_spent == 1
        if entry.dice:
            rolls += 1
            assert not (before[last.who].minion and before[last.who].aura < 0)
            for who in before.characters:
                assert min(who.aura, 0) <= game[who.name].aura <= who.aura
    assert rolls > 20
    while game.scene != start:
        game.undo()


def test_a_strike_takes_all_that_an_action_does_and_the_defenders_aura():
    game = alley(conditions=["Limp"])
    blow = {"who": "Teich", "target": "Assassin", "seed": 1}
    # Concept 1, bare hands -1, leather 1 and the limp -1, against a concept of 1.
    for more, dice in [
        ({}, -1),
        ({"hindrances": ["Limp", "Scar"]}, -2),
        ({"actions": 3}, -3),
        ({"unfamiliar": True}, -3),
        ({"target_aura": 2}, -3),
    ]:
        game.play(fucube.strike, **blow, **more)
        assert net(game) == dice
    refused(game, "Assassin has 0", fucube.strike, target_aura=1, **blow)


def test_shields_and_ambidexterity_are_fields_that_start_from_the_name():
    sheet = fucube.Character
    assert sheet(name="A", armour=[("Grand bouclier", 2)]).protection == -1 + 2
    assert sheet(name="A", armour=[{"name": "Lid", "shield": True}, "Leather"]).protection == 2
    assert sheet(name="A", assets=[("Ambidextre", 2)]).ambidexterity == 2
    assert sheet(name="A", assets=[("Two blades", 2, True)]).ambidexterity == 2


def test_a_granted_asset_gives_no_aura():
    game = alley()
    game.edit("Teich", "assets", [*TEICH.assets, ("Friend of the Crown", 3)])
    game.play(fucube.start_session)
    assert (game["Teich"].aura, game["Teich"].essence) == (4, 7)


def test_magic_takes_conditions_and_assets_and_a_school_is_an_asset():
    game = tower(conditions=[("Fever", 2)], assets=["Learned"])
    game.play(fucube.attempt, who="Joniss", assets=["neutral"], seed=1)
    assert net(game) == 1 + 1 - 2
    more = {"hindrances": ["Fever"], "assets": ["Learned"]}
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, seed=1, **more)
    assert (net(game), game["Joniss"].aura) == (-1, 1)
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, hindrances=[], faces=YES_BUT)
    take_the_call(game)
    assert game["Joniss"].handicap == 3


def test_the_grimoires_die_is_for_the_written_spell_and_its_prepared_copies():
    game = tower(grimoire=[SPELL])
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL | {"name": "Boat"}, seed=1)
    assert net(game) == 0
    for _ in range(2):
        game.play(fucube.prepare_spell, who="Joniss", spell=SPELL)
    game.play(fucube.release_spell, who="Joniss", spell="Wall 2", seed=1)
    assert net(game) == 1


def test_a_reroll_is_as_secret_as_its_roll_and_keeps_five_dice_afresh():
    game = alley()
    game.play(fucube.attempt, who="Teich", faces=[1, 2, 3, 4, 5, 6], secret=True)
    assert game.play(fucube.pay_reroll, dice=[2], faces=[1]).secret
    assert game.scene.last_roll.kept == [6, 5, 4, 3, 1]


def test_a_half_filled_last_roll_is_no_roll():
    game = alley()
    game.override("rolls", [{"who": "Teich"}])
    assert (offers(game), game.system.reminders(game.scene)) == ({}, [])
    refused(game, "no roll on the table", fucube.spend_combat_point, who="Teich")

"""An evening with given dice, worked out by hand, and what random play must never break."""

from rpgkit import Game
from rpgkit.rules import named
from rpgkit.systems import dune
from rpgkit.testing import play_at_random
from tests.systems.playing import refused

IDRIS, SABETH, LIO, ORSK, BLADE = (
    "Idris Varn",
    "Sabeth Okoro",
    "Lio Tessaly",
    "Captain Orsk",
    "Hired blade",
)


def pools(game):
    return game.scene.momentum, game.scene.fresh_momentum, game.scene.threat


def test_an_evening():
    game = Game(dune)
    game.play(dune.start_session)
    assert pools(game) == (0, 0, 6)
    # Sabeth needs 16, and 8 counts twice: 3 successes. Lio helps at 8 + 8, and rolls a 20.
    aide = {"name": LIO, "skill": "communicate", "drive": "power"}
    search = {"who": SABETH, "skill": "understand", "drive": "truth", "focus": True}
    game.play(
        dune.attempt,
        **search,
        difficulty=1,
        helped_by=["Mentat"],
        helpers=[LIO],
        ways_of_helping=[aide],
        faces=[4, 15, 20],
    )
    assert pools(game) == (0, 3, 6)
    game.play(dune.suffer_complication, who=SABETH, name="Noticed")
    assert game[LIO].complications == game[SABETH].complications == ("Noticed",)
    game.play(dune.change_complication, who=SABETH, old="Noticed")
    game.play(dune.change_complication, who=IDRIS, new="Soaked")
    assert pools(game) == (0, 1, 4)
    assert (game[SABETH].complications, game[IDRIS].complications) == ((), ("Soaked",))

    game.play(dune.start_conflict)
    # Orsk rolls 1 success. His shield, Soaked and 2 Threat add 3, and Swordmaster takes off 1.
    blow = {"who": IDRIS, "target": ORSK, "asset": "Kindjal", "effort": {"focus": True}}
    traits = {"helped_by": ["Swordmaster"], "hindered_by": ["Soaked"], "raised": 1}
    hit = game.play(dune.strike, **blow, **traits, faces=[10, 19, 3, 8])
    assert (hit.outcome.difficulty, hit.outcome.successes) == (3, 4)
    assert (game[ORSK].harm, pools(game)) == (3, (1, 1, 2))
    game.play(dune.press, points=2)
    assert (game[ORSK].harm, pools(game)) == (5, (0, 0, 2))
    game.play(
        dune.improvise, who=BLADE, name="Crate", creation="defensive", ally=ORSK, faces=[2, 9]
    )
    assert named(game[ORSK].assets, "Crate").temporary
    # He rolls none, so two defences and a parry make 3. Lio's Noticed is left out.
    parry = {"parried_with": "Sabre", "hindered_by": []}
    hit = game.play(dune.strike, who=LIO, target=ORSK, **parry, faces=[18, 19, 1, 9])
    assert hit.outcome.difficulty == 3 and game[ORSK].defeated
    game.play(dune.survive_defeat, who=ORSK)
    assert (game[ORSK].defeated, pools(game)) == (False, (0, 0, 1))

    game.play(dune.end_scene)
    assert (game[ORSK].harm, len(game[ORSK].assets), game[IDRIS].complications) == (0, 2, ())


def test_a_complication_is_shared_by_the_helpers_of_its_own_test():
    game = Game(dune)
    game.play(dune.attempt, who=IDRIS, faces=[5, 20])
    game.play(dune.attempt, who=IDRIS, helpers=[LIO], faces=[5, 20, 10])
    for name in ("One", "Two"):
        game.play(dune.suffer_complication, who=IDRIS, name=name)
    assert (game[IDRIS].complications, game[LIO].complications) == (("One", "Two"), ("Two",))


def test_every_test_takes_its_circumstances():
    tests = [rule for rule in dune.SYSTEM.rules.values() if "effort" in rule.parameters]
    lacking = [r.name for r in tests if "circumstances" not in r.parameters]
    assert len(tests) == 7 and lacking == []
    game = Game(dune)
    game.override("threat", 2)
    aim = {"who": IDRIS, "target": BLADE, "asset": "Knife"}
    assert not game.play(
        dune.target_asset, **aim, wielded=False, raised=1, faces=[9, 9]
    ).outcome.success
    tie = {"wielded": True, "faces": [9, 19, 9, 19]}
    assert not game.play(dune.target_asset, **aim, ties_win=False, **tie).outcome.success
    assert game.play(dune.target_asset, **aim, **tie).outcome.success


def test_no_move_takes_more_than_eight_arguments():
    moves = [rule for rule in dune.SYSTEM.rules.values() if rule.nature == "move"]
    assert moves and [move.name for move in moves if len(move.parameters) > 8] == []


def test_the_map_holds_attackers_and_fixed_defences():
    game = Game(dune)
    game.play(dune.add_zone, name="Yard")
    game.play(dune.add_zone, name="Tower", next_to=["Yard"])
    game.play(dune.place, who=ORSK, zone="Tower")
    refused(game, "off the map", dune.strike, who=IDRIS, target=ORSK)
    game.play(dune.place, who=IDRIS, zone="Yard")
    refused(
        game, "stays where it is", dune.move_asset, who=IDRIS, zone="Tower", asset="Personal shield"
    )
    game.play(dune.move_asset, who=ORSK, zone="Yard", asset="Half shield", faces=[2, 2])
    game.override("zones", [game.scene.zones[0].changed(name="Court"), game.scene.zones[1]])
    assert (
        game[IDRIS].zone == game[ORSK].assets[1].zone == game.scene.zones[1].next_to[0] == "Court"
    )


def test_the_defeated_neither_act_nor_resist():
    game = Game(dune)
    game.edit(BLADE, "defeated", True)
    refused(game, "defeated", dune.oppose, who=IDRIS, target=BLADE)
    refused(
        game, "not wielded", dune.target_asset, who=IDRIS, target=BLADE, asset="Knife", wielded=True
    )
    refused(game, "defeated", dune.create_asset, who=BLADE, name="Rope")


def test_a_difficulty_and_the_focuses_come_from_the_rulebook():
    # 16 or under on two dice: both succeed 64 % of the time, and a 1 beside a miss adds 2 %.
    assert dune.pick_difficulty(IDRIS, "battle", "2 in 3").title == "Difficulty 2"
    assert len(dune.focuses("discipline").rows) == 7


def test_random_play_pays_for_all_and_lets_no_one_defeated_roll():
    game, rolls = Game(dune), 0
    for before, entry in play_at_random(game, 1500, seed=1):
        given = entry.arguments
        if not entry.dice:
            continue
        rolls += 1
        assert not before[given["who"]].defeated
        effort = given.get("effort") or given["spending"]
        spent = before[given["who"]].determination - game[given["who"]].determination
        assert spent == effort.determination
        if before[given["who"]].side == "players" and "defence" not in given:
            price = [0, 1, 3, 6][effort.extra_dice]
            assert game.scene.momentum == before.banked().momentum - price + effort.in_threat
    assert rolls > 80

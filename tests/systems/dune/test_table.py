"""What the table starts from and offers, and the consequences that are easy to lose."""

from rpgkit import Game
from rpgkit.rules import named
from rpgkit.systems import dune
from rpgkit.systems.dune.zones import zone_map
from tests.systems.dune.tables import NONE, ONE, THREE, TWO, palace, pools, table
from tests.systems.playing import offers, refused


def starts(game, move, **given):
    """What a move's panel holds before any control is touched."""
    return move.starting(game.scene, given)


def test_players_with_no_momentum_are_offered_to_pay_in_threat():
    game = table(momentum=1, conflict={})
    game.play(dune.attempt, who="Ana", faces=ONE)
    assert offers(game)["keep_initiative"] == {"in_threat": 1}
    refused(game, "Set “Paid in Threat” to 1", dune.keep_initiative)
    game.play(dune.keep_initiative, **offers(game)["keep_initiative"])
    game.edit("Bo", "defeated", True)
    assert offers(game)["survive_defeat"]["in_threat"] == 1
    on_sheet = dune.SYSTEM.actions(game.scene, game["Bo"])[-1]
    assert on_sheet.arguments == offers(game)["survive_defeat"]
    game.play(dune.survive_defeat, **offers(game)["survive_defeat"])
    assert (pools(game), game["Bo"].defeated) == ((0, 0, 2), False)


def test_nothing_is_offered_that_cannot_be_paid_for():
    game = table(conflict={"turn": "opposition"})
    game.play(dune.strike, who="Xan", target="Ana", faces=[*ONE, 12, 20])
    assert offers(game).keys() == {"suffer_complication"}
    game.override("threat", 2)
    assert offers(game).keys() == {"suffer_complication", "buy_off", "press", "keep_initiative"}


def test_a_complication_can_cost_an_asset():
    game = table(momentum=1)
    game.edit("Ana", "defeated", True)
    game.play(dune.survive_defeat, who="Ana")
    refused(game, "one thing", dune.suffer_complication, who="Ana", name="Cut", asset="Blade")
    game.play(dune.suffer_complication, who="Ana", asset="Blade")
    assert (game["Ana"].usable_assets, game["Ana"].complications) == ([], ())
    assert game.scene.setbacks == ()


def test_a_complication_is_not_wasted_on_a_name_already_taken():
    game = table(threat=2)
    game.edit("Bo", "complications", ["Seen"])
    game.play(dune.attempt, who="Ana", helpers=["Bo"], faces=[20, 20, 5])
    game.play(dune.suffer_complication, who="Ana", name="Seen")
    assert game["Ana"].complications == game["Bo"].complications == ("Seen",)
    refused(game, "already suffers", dune.suffer_complication, who="Ana", name="Seen")
    refused(game, "already suffers", dune.change_complication, who="Ana", new="Seen")


def test_an_improvised_trait_is_made_permanent_for_two():
    game = table(momentum=2)
    game.play(dune.improvise, who="Bo", name="Breach", creation="trait", faces=TWO)
    game.play(dune.keep_trait, trait="Breach")
    assert pools(game) == (0, 0, 0)
    game.play(dune.end_scene)
    assert game.scene.traits == ("Breach",)


def test_improvising_takes_real_traits_and_starts_with_ones_complications():
    game = table()
    game.edit("Bo", "complications", ["Lame"])
    rope = {"who": "Bo", "name": "Rope"}
    test = game.play(dune.improvise, **starts(game, dune.improvise, **rope), faces=TWO)
    assert not test.outcome.success
    refused(game, "No such trait", dune.improvise, **rope, circumstances={"helped_by": ["Luck"]})


def test_an_enemys_asset_can_hinder_a_contest():
    hit = table().play(dune.oppose, who="Ana", target="Xan", hindered_by=["Sabre"], faces=ONE + ONE)
    assert (hit.outcome.difficulty, hit.outcome.success) == (2, False)


def test_a_defence_set_up_in_play_stays_behind():
    game = palace(momentum=2)
    game.play(dune.create_asset, who="Ana", name="Barricade", defensive=True)
    game.play(dune.improvise, who="Ana", name="Ditch", creation="defensive", faces=TWO)
    assert len(game.scene.covering(game["Ana"])) == 2
    game.play(dune.move_asset, who="Ana", zone="Yard", faces=TWO)
    assert len(game.scene.covering(game["Ana"])) == 0


def test_the_defeated_shield_no_one_and_move_nothing():
    game = palace()
    game.play(dune.place, who="Yul", zone="Hall")
    wall = {"name": "Wall", "defensive": True, "zone": "Hall"}
    game.edit("Xan", "assets", [wall, {"name": "Shield", "defensive": True}])
    assert len(game.scene.covering(game["Yul"])) == 2
    game.edit("Xan", "defeated", True)
    assert len(game.scene.covering(game["Yul"])) == 1
    game.play(dune.move_asset, who="Ana", zone="Yard", faces=NONE)
    assert starts(game, dune.shift_asset, **offers(game)["shift_asset"])["who"] == game["Yul"]
    refused(game, "defeated", dune.shift_asset, who="Xan", zone="Yard")


def test_aid_does_not_cross_the_map():
    game = palace()
    game.edit("Bo", "defeated", True)
    game.play(dune.place, who="Bo", zone="Vault")
    refused(game, "Move first", dune.aid_ally, who="Ana", ally="Bo")
    game.play(dune.place, who="Ana", zone="Vault")
    game.play(dune.aid_ally, who="Ana", ally="Bo", faces=TWO)
    assert not game["Bo"].defeated


def test_an_asset_on_the_map_takes_a_test_to_move_wherever_its_owner_is():
    game = palace(conflict={})
    game.edit("Bo", "assets", [{"name": "Spy", "zone": "Vault"}])
    (spy,) = zone_map(game.scene).places[3].tokens
    assert spy.moves("Hall").rule is dune.move_asset


def test_moving_further_starts_from_the_next_zone():
    game = palace(momentum=2)
    game.play(dune.place, who="Ana", zone="Vault")
    game.play(dune.move_asset, who="Ana", zone="Hall", faces=THREE)
    assert starts(game, dune.move_further)["zone"] == "Yard"
    game.play(dune.place, who="Ana", zone="Gate")
    game.play(dune.move_asset, who="Ana", zone="Yard", faces=THREE)
    assert starts(game, dune.move_further)["zone"] == "Hall", "onwards, and not back"


def test_everyone_who_owes_a_complication_is_offered_to_settle_it():
    game = table()
    game.play(dune.oppose, who="Ana", target="Xan", faces=[20, 15, 20, 15])
    owing = dune.SYSTEM.prompts(game.scene)
    assert "Buy off a complication · Ana" in [offer.label for offer in owing]
    assert {o.arguments["who"] for o in owing if o.rule is dune.suffer_complication} == {
        "Ana",
        "Xan",
    }


def test_a_secret_complication_does_not_make_anothers_secret():
    game = table()
    game.play(dune.attempt, who="Ana", faces=[20, 15])
    game.play(dune.attempt, who="Bo", faces=[20, 15], secret=True)
    assert not game.play(dune.suffer_complication, who="Ana", name="Seen").secret
    assert game.play(dune.suffer_complication, who="Bo", name="Heard").secret


def test_a_question_with_no_answer_is_refunded_in_one_click():
    game = table(momentum=2)
    (reminder,) = dune.ask(game.scene).reminders
    game.play(dune.ask)
    game.play(reminder.offer.rule, **reminder.offer.arguments)
    assert pools(game) == (0, 2, 0)


def test_an_attack_starts_with_a_weapon_that_reaches():
    game = palace()
    game.edit("Ana", "assets", [("Blade", 2), {"name": "Dart", "zone": "Hall"}])
    assert starts(game, dune.strike, who="Ana", target="Xan")["asset"] == "Dart"
    game = Game(dune)
    assert starts(game, dune.strike, who="Sabeth Okoro", target="Hired blade")["asset"] is None


def test_a_held_asset_starts_as_wielded_and_a_worn_one_does_not():
    game, aim = Game(dune), {"who": "Captain Orsk", "target": "Idris Varn"}
    assert starts(game, dune.target_asset, **aim, asset="Kindjal")["circumstances"].wielded
    assert not starts(game, dune.target_asset, **aim, asset="Personal shield")[
        "circumstances"
    ].wielded


def test_an_argument_is_not_resisted_with_dirty_fighting():
    game = Game(dune)
    argument = starts(game, dune.oppose, who="Lio Tessaly", target="Captain Orsk")
    # Communicate 5 and Power 7, with no focus: a 3 is one success, and a 13 is none.
    assert game.play(dune.oppose, **argument, faces=[3, 13, 5, 5]).outcome.difficulty == 1


def test_a_tap_on_a_focus_opens_its_own_skill():
    lio = named(dune.SYSTEM.ready_made, "Lio Tessaly")
    field = next(f for group in dune.SYSTEM.sheet for f in group.items if f.name == "focuses")
    assert field.opens(lio, "Stealth").arguments["skill"] == "move"


def test_the_scenes_card_starts_a_conflict_and_then_ends_it():
    game = table()
    for moment in ("Round 1", ""):
        game.play(dune.SYSTEM.scene_actions(game.scene)[0].rule)
        assert dune.SYSTEM.moment(game.scene) == moment

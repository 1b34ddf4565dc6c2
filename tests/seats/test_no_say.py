"""A player is told what they are asked about, and is not asked where they have no say."""

import pytest

from rpgkit import Game
from rpgkit.systems import galactique as g
from rpgkit.systems import variations as v
from tests.systems.galactique.test_calls import BA
from tests.systems.galactique.test_evening import BRANN, ORIANE, on_forge
from tests.systems.galactique.test_every_path import pair, person
from tests.systems.galactique.test_phones import phones, press_roll, telepath
from tests.systems.variations.tables import armed, hero, power, table


def test_a_traveller_is_told_where_to_and_reads_why_they_are_on_the_bench():
    game = on_forge()
    [phone] = phones(game, BRANN)
    press_roll(game, g.travel, world="Hub", days=3)
    assert phone.text(".asked h2") == "The party travels to Hub"
    phone.press("I stay")
    assert "Brann Kessad stays on Forge." in phone.text()


def test_a_voyage_goes_where_the_game_master_last_said():
    game = on_forge()
    [phone] = phones(game, BRANN)
    for world in ("Hub", "Mire"):
        press_roll(game, g.travel, world=world)
    phone.press("I come")
    assert game.scene.world.name == "Mire" and not game.proposals


def test_whoever_agreed_to_one_voyage_is_asked_about_another():
    game = on_forge()
    brann, _ = phones(game, BRANN, ORIANE)
    press_roll(game, g.travel, world="Hub")
    brann.press("I come")
    game.proposals[0].allow(world="Mire")
    assert brann.text(".asked h2") == "The party travels to Mire"


def test_someone_hidden_who_stays_behind_does_not_hide_the_voyage():
    pages = []
    for spies in ([], ["Spy"]):
        game = on_forge()
        [phone] = phones(game, BRANN)
        for name in spies:
            game.add(person(name), secret=True)
        press_roll(game, g.travel, world="Hub", days=2, staying=spies)
        asked = phone.reply["html"]
        phone.press("I stay")
        pages.append([asked, phone.reply["html"]])
    assert len(game.benched) == 2 and pages[0] == pages[1]


@pytest.mark.parametrize("kind", ["compulsion", "boost"])
def test_a_guide_that_reads_a_foes_sheet_is_asked_of_the_true_one(kind):
    own = power(kind, 5, subject="strength") if kind == "boost" else power(kind, 5)
    game = table(hero(), armed(own, name="Foe", hostile=True))
    [phone] = phones(game, "Ada")
    press_roll(game, v.use_power, who="Foe", power=kind, target="Ada")
    if kind == "boost":
        phone.press("I refuse")
    assert not game.proposals and game.journal[-1].rule is v.use_power


@pytest.mark.parametrize("is_hidden", [False, True])
@pytest.mark.parametrize("move", [g.fight, g.grab, g.exchange_fire])
def test_someone_who_cannot_answer_is_not_asked(move, is_hidden):
    game = Game(g, [person("A", condition="stunned"), person("B", hostile=True, weapon="pistol")])
    game.play(g.stand_apart, metres=20 if move is g.exchange_fire else 0)
    if is_hidden:
        game.hide("B")
    phones(game, "A")
    press_roll(game, move, **BA)
    assert not game.proposals and game.journal[-1].move == move.id


def test_a_players_move_does_not_wait_for_them_either():
    game = Game(g, [person("A", condition="stunned"), person("B")])
    phones(game, "A", "B")
    assert game.seat("B").propose(g.fight, target="A").allow()


def test_being_asked_tells_no_secret():
    game = pair()
    game.edit("A", "condition", "stunned", secret=True)
    [phone] = phones(game, "A")
    press_roll(game, g.fight, **BA)
    assert "Your stance" in phone.text(".asked")


def test_nobody_is_warned_of_a_surprise_or_of_a_foe_who_reads_their_mind():
    game = Game(g, [person("A"), telepath("B", hostile=True)])
    phones(game, "A")
    press_roll(game, g.use_psi, **BA, discipline="telepathy", power=3)
    press_roll(game, g.grab, **BA, surprised=True)
    assert not game.proposals and len(game.journal) == 2 and game.journal[0].secret


def test_nobody_is_asked_to_evade_at_the_centre_of_a_blast():
    game = Game(g, [person("A"), person("B", hostile=True), person("C")])
    game.play(g.throw_grenade, who="B", target="C", seed=1)
    phones(game, "A")
    press_roll(game, g.catch_blast, who="A", squares=0)
    assert not game.proposals and game["A"].damage

"""Each choice that is a player's reaches their phone. Unless set, all is 7 and skills are 2.

The numbers are the rulebook's lines.
"""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.rules import DAY, names
from rpgkit.systems import galactique as g
from rpgkit.systems.galactique.terms import Weapon
from tests.showing import Page
from tests.systems.galactique.test_calls import BA, events
from tests.systems.galactique.test_evening import BRANN, ORIANE, on_forge
from tests.systems.galactique.test_every_path import AB, pair, person
from tests.systems.playing import refused

MAELIS, PIM = "Sister Maelis", "Pim Dorrance"


def press_roll(game, move, **given):
    master = Page(game.panel(move, **given))
    master._act(master.part(".roll"))
    return master


def phones(game, *seated):
    return [Page(game.seat(name)) for name in seated]


def test_each_seated_traveller_says_whether_they_come():  # 1660
    game = on_forge()
    for name in (BRANN, ORIANE):
        game.edit(name, "cargo", [("Tools", 4, 10)])
        game.edit(name, "native", True)
    before = game[BRANN]
    brann, oriane = phones(game, BRANN, ORIANE)
    press_roll(game, g.travel, world="Hub", days=3)
    assert "Does Brann Kessad come along?" in brann.text(".asked")
    brann.press("I stay")
    oriane.press("I come")
    # A tenth of ten tools at 15, for Oriane alone.
    assert (game[ORIANE].credits, game[ORIANE].native) == (4000 - 15, False)
    assert game.benched == (before,) and game.scene.clock.now == 3 * DAY
    assert "Brann Kessad stays on Forge." in events(game.journal[-1])
    assert "not in this scene" in brann.text()
    game.unbench(BRANN)
    assert game[BRANN] == before and brann.find("Use a skill")
    game.undo(2)
    assert game.scene.world.name == "Forge" and not game.benched


def test_the_order_of_those_who_stay_tells_no_secret_name():
    game = on_forge()
    game.edit(BRANN, "name", "Zed", secret=True)
    brann, oriane = phones(game, "Zed", ORIANE)
    press_roll(game, g.travel, world="Hub")
    oriane.press("I stay")
    brann.press("I stay")
    assert f"{BRANN} stays on Forge. {ORIANE} stays on Forge." in oriane.text()


def test_a_prisoner_can_be_left_behind_and_serves_the_days():
    game = on_forge()
    game.edit(ORIANE, "days_in_prison", 5)
    game.edit(ORIANE, "cargo", [("Weapons", 4, 3)])
    refused(game, "in prison.*Staying behind", g.travel, world="Mire")
    game.play(g.travel, world="Mire", days=3, staying=[ORIANE])
    assert [(who.name, who.days_in_prison) for who in game.benched] == [(ORIANE, 5 - 3)]


@pytest.mark.parametrize(
    ("staying", "healed"), [([], 9 + 2), ([BRANN], 9), ([MAELIS], 9), ([BRANN, MAELIS], 9 + 2)]
)
def test_a_doctor_tends_only_those_who_are_with_them(staying, healed):  # 970-976
    game = on_forge()
    game.edit(BRANN, "damage", 15)
    game.play(g.travel, world="Hub", days=1, staying=staying)
    [brann] = (who for who in (*game.scene.characters, *game.benched) if who.name == BRANN)
    assert brann.damage == 15 - healed


def test_someone_in_a_coma_can_stay_and_a_foe_cannot():
    game = on_forge()
    game.edit(BRANN, "damage", 25)
    refused(game, "not of the party", g.travel, world="Hub", staying=["Karia guard"])
    master = press_roll(game, g.travel, world="Hub", staying=[BRANN])
    assert names(game.benched) == [BRANN] and not master.part(".failure")


def test_somebody_has_to_go():
    game = on_forge()
    party = [BRANN, ORIANE, MAELIS, PIM]
    refused(game, "Nobody is left to go to Hub", g.travel, world="Hub", staying=party)
    *others, last = phones(game, *party)
    press_roll(game, g.travel, world="Hub")
    for phone in (*others, last):
        phone.press("I stay")
    assert "Nobody is left to go" in last.text() and game.scene.world.name == "Forge"
    last.press("I come")
    assert sorted(names(game.benched)) == sorted(party[:3])


def test_nobody_is_asked_on_the_first_landing_nor_with_no_seat_taken():
    game = on_forge()
    press_roll(game, g.travel, world="Hub")
    assert game.scene.world.name == "Hub"
    game.undo(2)
    refused(game, "on no world yet", g.travel, world="Hub", staying=[BRANN])
    phones(game, BRANN)
    press_roll(game, g.travel, world="Hub")
    assert game.scene.world.name == "Hub" and not game.proposals


def weapons_on(page):
    return {weapon for weapon in Weapon if weapon.label in page.text("[aria-label=Weapon]")}


def test_a_player_draws_what_they_carry_and_can_take_back_what_they_put_away():  # 768
    game = Game(g)
    [brann] = phones(game, BRANN)
    own = {Weapon.SWORD, Weapon.PISTOL, Weapon.FISTS, Weapon.FEET}
    for weapon in ("Pistol", "Fists", "Sword"):
        brann.press("Draw a weapon")
        assert weapons_on(brann) == own and "Power" not in brann.text(".form")
        brann.press(weapon)
        brann.press("Propose")
        game.proposals[0].approve()
    assert (game[BRANN].weapon, game[BRANN].stowed) == (Weapon.SWORD, ())
    assert weapons_on(Page(game.panel(g.draw_weapon, who="Karia guard"))) == set(Weapon)


def test_a_priest_is_offered_the_powers_of_their_level():
    [maelis] = phones(Game(g), MAELIS)
    maelis.press("Use psi")
    maelis.press("Telepathy")
    assert maelis.text("[aria-label='Level of the power']").endswith("1 2 3")


def outnumbered(faces):
    """B has attacked A, who threw these faces. C and D stand by B."""
    game = Game(g, [person("A"), *(person(name, hostile=True) for name in "BCD")])
    game.play(g.fight, **BA, their_stance="parry", faces=[6, 6, *faces])
    return game, *phones(game, "A")


def test_a_lone_fighter_who_has_not_missed_picks_the_next_foe():  # 996
    game, phone = outnumbered([1, 1])
    assert "A faces C next A faces D next" in phone.text(".following")
    phone.press("A faces D next")
    phone.press("Propose")
    game.proposals[0].approve(their_stance="parry", faces=[1, 1, 6, 6])
    assert game.scene.sequence.acted == ("A", "B", "D") and game.scene.clock.now == 0
    assert not phone.part(".following")


def test_a_lone_fighter_who_has_missed_picks_nobody():  # 998
    game, phone = outnumbered([6, 6])
    assert not phone.part(".following")
    assert "Their stance" not in Page(game.panel(g.fight, who="C", target="A")).text(".form")


def test_the_doctor_is_asked_in_a_doctors_words():  # 972
    game = Game(g)
    game.edit(BRANN, "damage", 11)
    [maelis] = phones(game, MAELIS)
    game.seat(BRANN).propose(g.convalesce).allow()
    assert "Does Sister Maelis tend the patient?" in maelis.text(".asked")
    maelis.press("Not now")
    assert game.journal[-1].outcome.time * 9 == 11


def test_the_mechanic_is_asked_and_chooses_how_they_work():  # 630, 1854
    game = Game(g)
    game.edit(BRANN, "items", [{"name": "Radio", "tech_level": 4, "damage": 2, "spares": 2}])
    [pim] = phones(game, PIM)
    job = {"item": "Radio", "mechanic": PIM}
    with pytest.raises(RpgkitError, match="not for Brann"):
        game.seat(BRANN).propose(g.mend, **job, precision="precise")
    game.seat(BRANN).propose(g.mend, **job).allow()
    assert "Does Pim Dorrance take on this repair?" in pim.text(".asked")
    pim.press("Vague")
    pim.press("I mend it")
    # Two dice never pass Dexterity 9 + 3, and he mends at least a point.
    assert game.journal[-1].arguments["precision"] == "vague" and game[BRANN].items[0].damage < 2


def telepath(name, level=6, **sheet):
    return person(name, **sheet).changed(guild="priest", grade=2, skills=[("telepathy", level)])


@pytest.mark.parametrize("move", [g.fight, g.grab])
def test_a_telepath_may_keep_concentrating_under_attack(move):  # 1497
    game = Game(g, [telepath("A"), *(person(name, hostile=True) for name in "BC")])
    control = {"discipline": "telepathy", "power": 5, "minutes": 3, "target": "C"}
    game.play(g.use_psi, who="A", **control, faces=[1] * 5)
    [phone] = phones(game, "A")
    press_roll(game, move, **BA, height="low")
    phone.press("You keep concentrating instead")
    assert "Your stance" not in phone.text(".asked")
    phone.press("Answer")
    given = game.journal[-1].arguments
    game.undo()
    game.play(move, **given | {"their_stance": "attack"}, faces=[6] * (3 if move is g.grab else 1))
    assert game["C"].obeys == "A"


def test_a_hold_by_surprise_is_not_answered():  # 778
    game = pair()
    game.play(g.grab, **AB, their_stance="parry", surprised=True, faces=[1] * 4)
    assert game["B"].held_by == "A"


def test_a_player_refuses_an_argument_without_taking_a_stance():  # 1199
    game = pair()
    [phone] = phones(game, "A")
    press_roll(game, g.argue, **BA)
    phone.press("You refuse to listen")
    phone.press("Answer")
    assert events(game.journal[-1]) == ["A will not hear of it."]


@pytest.mark.parametrize(("weapon", "aims"), [("pistol", True), ("sword", False)])
def test_only_someone_who_can_fire_back_is_asked_how(weapon, aims):  # 1032
    game = Game(g, [person("A", weapon=weapon), person("B", hostile=True, weapon="pistol")])
    game.play(g.stand_apart)
    [phone] = phones(game, "A")
    press_roll(game, g.exchange_fire, **BA)
    assert ("Your precision" in phone.text(".asked")) is aims
    phone.press("You fire back, or close in")
    phone.press("Answer")
    assert game.journal[-1].arguments["answers"] is False and game["A"].position == 0


@pytest.mark.parametrize("counters", [True, False])
def test_only_a_telepath_is_asked_about_a_counter_assault(counters):  # 1493
    game = Game(g, [telepath("A", 1) if counters else person("A"), telepath("B", hostile=True)])
    [phone] = phones(game, "A")
    press_roll(game, g.use_psi, **BA, discipline="telepathy", power=6)
    assert ("you answer in kind" in phone.text(".asked")) is counters
    phone.press("You let it happen")
    phone.press("Answer")
    assert game.journal[-1].arguments["defence"].accepts

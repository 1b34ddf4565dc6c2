"""What a plain call reads from the table. Unless set, all is 7, and each combat skill 2."""

import pytest

from rpgkit import Game
from rpgkit.rules import HOUR
from rpgkit.systems import galactique as g
from tests.systems.galactique.test_evening import BRANN, GUARD, ORIANE, PIM, on_forge
from tests.systems.galactique.test_every_path import AB, FIGHTER, pair, person
from tests.systems.playing import refused

BA, CA = {"who": "B", "target": "A"}, {"who": "C", "target": "A"}
ATTACK = {"their_stance": "attack"}
ASSAULT = AB | {"discipline": "telepathy", "power": 6}
LASER = {"name": "Old laser", "tech_level": 4, "weapon": "laser"}


def against_two(**a):
    return Game(g, [person("A", **a), *(person(n, hostile=True, weapon="pistol") for n in "BC")])


def priest(will=11, **skills):
    return {"skills": FIGHTER | skills, "scores": {"will": will}, "guild": "priest", "grade": 3}


def controlling(metres=0):
    game = against_two(**priest(telepathy=6))
    game.play(g.stand_apart, metres=metres)
    game.play(g.use_psi, **ASSAULT, minutes=3, faces=[1] * 5)
    return game


def test_a_plain_shot_takes_the_gun_that_is_held_or_else_carried():  # 768
    assert pair(10, items=[LASER]).play(g.shoot, **AB).arguments["weapon"] == "laser"
    assert pair(10, items=[LASER], weapon="bow").play(g.shoot, **AB).arguments["weapon"] == "bow"


@pytest.mark.parametrize(
    "items", [[], [LASER | {"damage": 5}], [LASER, {"name": "Colt", "weapon": "pistol"}]]
)
def test_with_no_evident_gun_a_shot_must_name_one(items):  # 768, 1828
    game = pair(10, weapon="sword", items=items)
    refused(game, "Name the weapon", g.shoot, **AB)
    assert game.play(g.shoot, **AB, weapon="pistol", faces=[1, 1, 1]).outcome.hit


def test_rest_beside_the_speaker_is_reflection_and_busy_hours_are_not():  # 1314, by ruling
    game = pair(influence_lost=7)
    game.play(g.pass_hours, hours=8)
    assert game["A"].influence_lost == 7
    game.play(g.sleep)
    assert game["A"].influence_lost == 0


def test_a_holder_who_is_grabbed_keeps_the_hold_and_cannot_use_it():  # 1012
    game = against_two()
    game.play(g.grab, **AB, faces=[1] * 4)
    game.play(g.grab, **CA, faces=[1] * 4)
    assert (game["A"].held_by, game["B"].held_by) == ("C", "A")
    refused(game, "is held", g.strangle, **AB)


def test_a_lone_fighter_who_was_passive_answers_the_next_foe():  # 956, 996
    game = against_two(condition="stunned")
    game.play(g.fight, **BA, **ATTACK, faces=[6, 6])
    assert game.play(g.fight, **CA, **ATTACK, faces=[6, 6, 2, 2]).outcome.taken
    assert game.scene.clock.now == 0


@pytest.mark.parametrize("move", [g.fight, g.strike, g.shoot, g.grab, g.throw_grenade])
def test_a_controlled_mind_does_not_attack_its_master(move):  # 1487, 1493
    refused(controlling(), "another's will", move, **BA)


@pytest.mark.parametrize("state", [{"obeys": "A"}, {"sway": "subjugated"}])
def test_nor_does_it_answer_the_masters_side(state):  # 1302, 1408
    game = Game(g, [person("A"), person("C"), person("B", hostile=True, **state)])
    assert len(game.play(g.fight, who="C", target="B", **ATTACK, seed=1).dice) == 2
    game.play(g.stand_apart, metres=20)
    refused(game, "another's will", g.exchange_fire, **BA)


@pytest.mark.parametrize(("move", "metres"), [(g.fight, 4), (g.argue, 4), (g.exchange_fire, 20)])
def test_being_attacked_in_vain_ends_no_concentration(move, metres):  # 1497
    game = controlling(metres)
    game.play(move, **CA, faces=[6, 6])
    assert game["B"].obeys == "A"


@pytest.mark.parametrize(("evasion", "left"), [([1] * 3, ("", 0)), ([6] * 3, ("B", 1))])
def test_an_assault_that_backfires_is_evaded_and_paid_for_like_any(evasion, left):  # 1497, 1557
    game = pair(**priest(12, telepathy=6), b=priest(7, telepathy=1))
    game.play(g.use_psi, **ASSAULT, faces=[6] * 5 + [1] * 5 + evasion)
    assert (game["A"].obeys, game["B"].will_spent) == left


def test_minutes_of_concentration_pass():  # 1497
    game = pair(**priest(telekinesis=5))
    game.play(g.use_psi, who="A", discipline="telekinesis", power=5, minutes=5, faces=[1] * 5)
    assert (game["A"].will_spent, game.scene.clock.now) == (5, 300)


@pytest.mark.parametrize(("move", "faces"), [(g.hypnotise, [6] * 3), (g.strike, [6] * 3)])
def test_a_grudge_or_a_fight_makes_a_discussion_hostile(move, faces):  # 1257-1262, 1407
    game = pair()
    assert g.argue.starting(game.scene, AB)["relation"] == "neutral"
    game.play(move, **AB, faces=faces)
    assert len(game.play(g.argue, **AB, their_approach="faith").dice) == 3 + 3


def test_within_five_metres_a_shot_takes_the_dice_of_a_blow():  # 880-883, 903
    assert len(pair(1, weapon="pistol").play(g.shoot, **AB, height="high").dice) == 4
    assert len(pair(4, weapon="stunner").play(g.shoot, **AB).dice) == 3


def test_a_corridor_lets_in_one_attacker_on_every_path():  # 994
    game = against_two(footing="corridor")
    game.play(g.strike, **CA, faces=[6] * 3)
    game.play(g.pass_sequences)
    game.play(g.fight, **BA, **ATTACK, faces=[6, 6, 1, 1])
    refused(game, "room", g.shoot, **CA)
    game.play(g.fight, who="A", target="C", **ATTACK, faces=[6] * 4)
    assert game.scene.clock.now == 12


def test_someone_who_waits_takes_up_no_opening():  # 994
    game = against_two(footing="corridor")
    game.play(g.fight, **BA, **ATTACK, faces=[6] * 4)
    game.play(g.pass_turn, who="B")
    assert game.play(g.fight, **CA, **ATTACK, faces=[1, 1, 6, 6]).outcome.dealt


@pytest.mark.parametrize("move", [g.shoot, g.strike])
def test_nobody_attacks_one_foe_twice_in_a_sequence(move):  # 764-778
    game = pair(1, weapon="pistol")
    game.play(move, **AB, faces=[1] * 3)
    game.play(g.fight, **BA, **ATTACK, faces=[6, 6, 2, 2])
    assert game.scene.clock.now == 6


def test_natural_armour_counts_against_strangling():  # 398
    game = pair(b={"natural_armour": 2, "held_by": "A"})
    squeeze = game.play(g.strangle, **AB, faces=[4, 4]).outcome.damage
    assert game["B"].choked == squeeze - 2 == 1


def test_strangling_lowers_any_physical_evasion():  # 1016
    game = pair(b={"held_by": "A", "strangled_for": 3})
    assert game.play(g.evade, who="B", faces=[1, 1, 2]).outcome.success
    assert not game.play(g.evade, who="B", faces=[1, 2, 2]).outcome.success


@pytest.mark.parametrize(
    ("move", "how"), [(g.evade, {}), (g.use_skill, {"skill": "close_combat"}), (g.offer_bribe, {})]
)
def test_the_stunned_stay_passive(move, how):  # 956
    refused(pair(condition="stunned"), "stunned", move, who="A", **how)


def test_a_blast_is_whole_on_its_square_and_waits_to_be_settled():  # 1135
    game = against_two()
    game.play(g.throw_grenade, **AB, faces=[1] * 5)
    game.play(g.pass_turn, who="A")
    for name in "AC":
        game.play(g.catch_blast, who=name)
    assert [game[name].damage for name in "ABC"] == [2 * (4 - 2), 2 * 4, 2 * 4]
    game.play(g.pass_sequences)
    assert not game.scene.explosion


def test_a_blast_that_does_not_reach_ends_no_stun():  # 956
    game = against_two()
    game.play(g.throw_grenade, **AB, faces=[1] * 5)
    game.edit("C", "condition", "stunned")
    game.play(g.catch_blast, who="C", squares=9)
    assert game["C"].condition == "stunned"


def test_the_distance_of_a_first_shot_is_remembered():  # 731
    game = pair(weapon="rifle")
    game.play(g.shoot, **AB, metres=200, faces=[6] * 3)
    refused(game, "200 m away", g.strike, **BA)


@pytest.mark.parametrize("move", [g.give_order, g.argue, g.petition])
def test_an_animal_has_no_speech(move):  # 366, 1383
    game = on_forge()
    game.play(g.add_animal, name="Beast")
    refused(game, "animal", move, who=BRANN, target="Beast")


def test_a_visitor_is_no_citizen_of_a_dictatorship():  # 1383
    game = on_forge()
    game.play(g.change_world, world="Forge", trait="regime", value="dictatorship")
    refused(game, "no soldier", g.give_order, who=GUARD, target=ORIANE)


def test_a_firm_price_is_firm_for_a_companions_open_deal():  # 1626
    game = on_forge()
    game.play(g.survey_market, who=ORIANE)
    for name in (ORIANE, PIM):
        game.play(g.ask_price, who=name, goods="Tools")
    game.play(g.bargain, deal=ORIANE, faces=[6] * 3)
    refused(game, "firm", g.bargain, deal=PIM)


def test_a_workshop_takes_hours():  # 1850
    game = on_forge()
    game.play(g.hire_workshop, who=PIM, item="Skimmer")
    assert game.scene.clock.now == 2 * HOUR


def test_a_prisoner_bribes_for_the_whole_term_and_reaches_no_workshop():  # 1676
    game = on_forge()
    game.edit(PIM, "days_in_prison", 365)
    assert game.play(g.offer_bribe, who=PIM, faces=[1] * 4).outcome.credits == 4 * 6 * 365
    refused(game, "in prison", g.mend, who=PIM, item="Skimmer", workplace="workshop")

"""The rulebook's worked examples and printed figures, outside combat and world building."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Game, RpgkitError
from rpgkit.systems import galactique as g
from tests.systems.galactique.test_evening import on_forge


def outcome(chance, *faces):
    return chance.roll(faces=faces).outcome


def at_most(count, threshold):
    throws = list(product(range(1, 7), repeat=count))
    return Fraction(sum(sum(faces) <= threshold for faces in throws), len(throws))


@pytest.mark.parametrize(
    ("quality", "estimate", "faces", "margin", "adjectives"),
    [
        (8, "difficile", (4, 5), -5, ("very_bad", "bad")),
        (8, "malaisé", (1, 3), 2, ("favourable",)),
        (10, "très difficile", (6, 6), -8, ("catastrophic",)),
    ],
)
def test_jason_mccords_three_rolls(quality, estimate, faces, margin, adjectives):
    result = outcome(g.quick_test(quality, g.quick_difficulty(estimate)), *faces)
    assert (result.margin, result.adjectives, result.success) == (margin, adjectives, margin >= 0)


def test_the_ends_of_the_quick_ladder():
    assert outcome(g.quick_test(2, -10), 6, 6).adjectives == ("nightmarish",)
    assert outcome(g.quick_test(10, 10), 1, 1).adjectives == ("fantastic",)
    assert outcome(g.quick_test(7), 3, 4) == (True, 0)
    assert list(g.quick_qualities().odds("first")) == [5, 6, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("difficulty", "precision", "dice", "success", "failure"),
    [
        ("hard", "vague", 3, "Favorable", "Diabolique"),
        ("hard", "normal", 4, "Très bon", "Très mauvais"),
        ("hard", "precise", 5, "Miraculeux", "Défavorable"),
        ("medium", "vague", 2, "À peine favorable", "Cauchemardesque"),
        ("medium", "normal", 3, "Bon", "Mauvais"),
        ("medium", "precise", 4, "Fantastique", "À peine défavorable"),
        ("easy", "vague", 1, "Médiocre", "Catastrophique"),
        ("easy", "normal", 2, "Assez bon", "Assez mauvais"),
        ("easy", "precise", 3, "Excellent", "Minable"),
    ],
)
def test_the_action_table_and_its_ladders(difficulty, precision, dice, success, failure):
    test = g.skill_test(4, 1, difficulty, precision)
    assert outcome(test, *[1] * dice).adjective.french == success
    assert outcome(test, *[6] * dice).adjective.french == failure


@given(st.integers(0, 20), st.integers(-2, 6), st.integers(-1, 1))
def test_a_skill_test_against_every_throw(score, level, extra):
    test = g.skill_test(score, level, extra_dice=extra)
    assert test.odds("success").of(True) == at_most(3 + extra, score + level)


def test_evasion_and_loyalty():
    assert g.evasion_score(8, 9, 9) == 8
    assert g.evasion_roll(8).odds("success")[True] == at_most(3, 8)
    assert g.loyalty(11).odds("loyal")[True] == at_most(3, 11)
    assert g.infection(8).odds("fever")[True] == 1 - at_most(3, 8)


def test_running_the_game():
    assert [g.map_scale(s) for s in ("close", "on_foot", "driving", "flying")] == [1, 5, 100, 1000]
    assert g.story_minutes(15) == 60
    assert g.meeting(10).odds("met")[True] == Fraction(1, 6)


def test_talents_add_a_die_to_a_grade():
    win = 1, 1, 1
    assert outcome(g.command(8, 2, grade=3), *win, 4).minutes == 7
    assert outcome(g.hypnotism(8, 2, grade=1), *win, 4).minutes == 5
    assert outcome(g.administration(8, 2, grade=2), *win, 6).influence == 8
    assert outcome(g.learn_language(8, 2, 3, "imperialism"), *win, 2).days == 2 + 12 - 3
    assert outcome(g.ask_computer(8, 2, grade=4), *win, 1).questions == 5
    assert outcome(g.command(8, 2, grade=3), 6, 6, 6) == (False, 0)
    assert outcome(g.disguise(8, 2, precision="precise"), 1, *win).fools == "everyone"
    assert outcome(g.ambush(8, 2, precision="vague"), 1, 1).noticed == "threat"
    assert [g.takes_orders(r) for r in ("democracy", "technocracy")] == [False, True]


def test_psi_dice_and_effects():
    powers = g.psi_powers("telekinesis")
    assert powers.column("Dice") == [3, 3, 4, 4, 5, 5]
    assert powers.column("Effect")[2] == "1 kg, 3 min"
    assert g.psi_powers("telepathy").column("Effect")[5].endswith("30 m")
    assert g.psi_test(10, 5, 3).odds("success")[True] == at_most(4, 15)
    trained = [g.psi_training(10, level).odds("success")[True] for level in range(1, 6)]
    assert trained == [at_most(dice, 10 + n) for n, dice in enumerate((3, 4, 4, 5, 5), 1)]
    assert g.resist_psi(9, will=9, priest_will=9).odds("success").of(True) == 0
    assert outcome(g.mental_assault(), *[3] * 5, *[2] * 5).winner == "first"
    assert outcome(g.mental_assault(), *[6] * 5, *[2] * 5).winner == "second"
    with pytest.raises(RpgkitError, match="beyond level 2"):
        g.psi_test(10, 2, 3)


def test_psi_costs_will_until_sleep():
    game, cast = Game(g), {"who": "Sister Maelis", "discipline": "Télépathie"}
    game.play(g.use_psi, **cast, minutes=5, faces=[1, 2, 3])
    assert game["Sister Maelis"].score("will") == 6
    with pytest.raises(RpgkitError, match="for 5 min"):
        game.play(g.use_psi, **cast, minutes=6)
    game.play(g.sleep)
    game.play(g.train_psi, **cast, faces=[3, 3, 4, 4])
    assert (game["Sister Maelis"].score("will"), game["Sister Maelis"].level("telepathy")) == (
        11,
        4,
    )


def test_an_inexperienced_merchant_finds_one_thing_at_tech_level_3():
    assert [g.market_rolls(level) for level in (1, 2, 3)] == [0, 0, 1]
    assert len(g.market(4, valuation=2).rows) == 6


def test_supply_and_demand():
    assert [len(g.supply(level).odds()) for level in range(1, 7)] == [6, 6, 11, 11, 16, 16]
    assert outcome(g.supply(1), 1) == outcome(g.supply(3), 1, 1) == outcome(g.supply(5), 1, 1, 1)
    assert g.demand(6).odds("goods")["Information"] == at_most(3, 8)
    assert g.demand(1).odds("goods")["Gadgets"] == 1 - at_most(3, 12)


def test_prices_by_lot():
    base = 40
    assert outcome(g.purchase("weapons", 3, 9), 1, 2, 3).credits == base * 3 * 6 * 9
    assert outcome(g.purchase("weapons", 3, 10), 1, 2).credits == base * 3 * 3 * 10
    assert outcome(g.purchase("weapons", 3, 100, discount=10), 2).credits == base * 3 * 2 * 90
    assert outcome(g.sale("weapons", 1, 6, 100, profit=5), 2).credits == base * 5 * 2 * 105
    assert (g.export_tax("weapons", 10).credits, g.export_tax("food", 10).credits) == (base, 0)
    assert outcome(g.smuggle(8, 0, "weapons", 10, weapons=7), 6, 6, 6)[:3] == (True, 2 * base, 7)


def test_haggling_and_quality():
    assert outcome(g.haggle(10, 2, grade=3, against=4), 4, 4, 4, 5).per_cent == 5 + 3 + 10 - 4
    assert outcome(g.haggle(10, 2, retries=1), 4, 4, 4) == (False, 0)
    assert g.mechanical_quality(10, 7, valuation=2, repair=-2) == 8


def test_the_year_long_bribe():
    terms = {"grade": 1, "their_grade": 2, "tech_level": 6, "regime": "imperialism"}
    assert outcome(g.bribe(9, 2, **terms), 1, 1, 1, 3).credits == 4 * 6 * 12
    assert outcome(g.bribe(9, 2, **terms, days=365), 1, 1, 1, 3).credits == 4 * 6 * 12 * 365
    assert outcome(g.bribe(9, 2, 6, 0, 1, "tribalism"), 1, 1, 1, 1).credits == 3


def test_machines():
    assert outcome(g.drive(8, 1, 5), 6, 6, 6, 2) == (False, 7)
    suits = "vest", "plate", "armoured_suit", "antilaser_suit", "antigrav_suit"
    assert list(map(g.armour_modifier, suits)) == [0, -3, -2, -1, 1]
    states = [g.breakdown(4, 9, damage) for damage in (4, 5, 9, 10)]
    assert states == [("working", 5), ("broken", 4), ("broken", 0), ("scrap", 0)]
    assert g.spare_parts(2000, 5000, 3) == (60, 15)
    assert g.workshop_price(2000, 3, skilled=False) == 120
    assert outcome(g.repair(8, 2, 3, 4, "bare_hands"), 1, 1, 1, 5) == (True, 4, "weeks")
    assert outcome(g.conversion(8, 2, 3), 1, 1, 1, 5).quality == 8
    # Endurance 7, Tactics 2 and a tracker's 3 make 12.
    assert outcome(g.logimec_test(7, level=2), 4, 4, 4).success
    assert not outcome(g.logimec_test(7, level=2), 4, 4, 5).success
    assert g.logimec_test(7).odds("success")[True] == g.formec_test(10).odds("success")[True]
    with pytest.raises(RpgkitError, match="nothing higher"):
        g.conversion(8, 2, tech_level=5, source_tech_level=4)


def test_wear_and_repair_change_the_sheet():
    game, skimmer = Game(g), {"who": "Pim Dorrance", "item": "Skimmer"}
    for _ in range(3):
        game.play(g.check_up, **skimmer, faces=[6, 6, 6])
    assert game["Pim Dorrance"].items[0].state == "broken"
    game.play(g.mend, **skimmer, faces=[4, 4, 4, 3])
    assert game["Pim Dorrance"].items[0].damage == 5 - (3 + 3 - 4)
    game.play(g.mend, **skimmer, faces=[4, 4, 4, 6])
    assert game["Pim Dorrance"].items[0].damage == 0


def test_every_click_on_a_sheet_opens_a_rule_that_accepts_it():
    skills = [(skill, 1) for skill in type(g.SYSTEM.ready_made[0].skills[0].skill)]
    expert = g.Character(name="Expert", skills=skills, weapon="pistol", items=[("Radio", 4)])
    game = on_forge()
    game.add(expert)
    game.play(g.survey_market, who=expert, seed=1)
    field = next(
        i for group in g.SYSTEM.sheet for i in group.items if getattr(i, "name", "") == "skills"
    )
    for line in expert.skills:
        offer = field.opens(expert, line)
        arguments = offer.rule.starting(game.scene, offer.arguments)
        assert game.play(offer.rule, seed=1, **arguments).dice, line
        game.undo()


def test_scores_and_small_calculations():
    assert g.mixed_quality(8, 10) == 9
    assert g.characteristic_roll(7).odds("success")[True] == at_most(2, 7)
    assert [g.most_attackers(f) for f in ("open", "wall", "corner", "corridor")] == [4, 3, 2, 1]
    assert (g.prosthesis(8, 2), g.concentration(3, 4)) == (10, 7)
    assert g.wear(8, 2).odds("worn")[True] == 1 - at_most(3, 10)
    assert g.protection("vest", "high").absorbs == 0
    assert outcome(g.sabotage(8, 2, "sword"), 3, 3, 3)[:2] == (True, 0)
    # Charm 10 and Haggling 3 pass half the time or so on four dice.
    assert "4d6" in g.pick_difficulty("Oriane Velt", "haggling", "1 in 2").title


def test_rolls_from_a_sheet():
    game = Game(g)
    haggling = {"who": "Oriane Velt", "skill": "haggling", "characteristic": "charm"}
    assert game.play(g.use_skill, **haggling, faces=[4, 4, 5]).outcome.success
    assert not game.play(g.use_skill, **haggling, faces=[4, 5, 5]).outcome.success
    assert g.evade(game.scene, who="Brann Kessad").chance.odds("success")[True] == at_most(3, 8)
    assert sum(g.approach_mix("Oriane Velt", "Pim Dorrance").column("Oriane Velt")) == 1

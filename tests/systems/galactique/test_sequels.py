"""What one move leaves for the next. Unless set, all is 7. The numbers are the rulebook's lines."""

import pytest

from rpgkit import Game
from rpgkit.systems import galactique as g
from tests.systems.galactique.test_every_path import AB, landed, pair, person
from tests.systems.playing import refused

BA = {"who": "B", "target": "A"}


def test_a_holder_who_backs_off_lets_go():  # 909
    game = pair(0)
    game.play(g.grab, **AB, faces=[1] * 4)
    game.play(g.back_off, **AB)
    assert game["B"].held_by == ""


def test_nobody_runs_twice_in_a_sequence():  # 764-766
    game = pair(8, b={"weapon": "sword"})
    game.play(g.close_in, **AB)
    game.play(g.fight, **BA, faces=[6, 6])
    assert game["A"].position == 5


def test_whoever_was_attacking_a_fallen_foe_is_offered_to_pass():  # 1004
    foes = [person("B", hostile=True, damage=20), person("D", hostile=True)]
    game = Game(g, [person("A"), person("C"), *foes])
    game.play(g.strike, who="C", target="B", faces=[6] * 3)
    game.play(g.pass_sequences)
    game.play(g.strike, **AB, faces=[1] * 3)
    (reminder,) = g.SYSTEM.reminders(game.scene)
    game.play(reminder.offer)
    assert game.scene.sequence.acted == ("A", "C") and not g.SYSTEM.reminders(game.scene)


def test_a_hide_is_never_ruined():  # 398
    game = pair(b={"natural_armour": 2})
    game.play(g.wound, who="B", points=4, height="middle")
    assert (game["B"].damage, game["B"].pierced) == (2, ())


def test_each_grenade_of_a_sequence_catches_a_bystander():  # 1135
    game = pair(10)
    game.add(person("C", position=15))
    game.add(person("D"))
    game.play(g.throw_grenade, **AB, faces=[1, 1, 1, 1, 2])
    game.play(g.throw_grenade, who="D", target="B", tech_level=2, faces=[1] * 5)
    taken = [game.play(g.catch_blast, who="C").outcome.damage for _ in range(2)]
    assert taken == [3 * (4 - 1), 2 * (2 - 1)]
    refused(game, "already settled", g.catch_blast, who="C")


@pytest.mark.parametrize("state", [{"condition": "stunned"}, {"held_by": "B"}])
def test_the_stunned_and_the_held_evade_no_blast(state):  # 956, 1014
    game = pair(10)
    game.add(person("C", position=15, **state))
    game.play(g.throw_grenade, **AB, tech_level=2, faces=[1] * 5)
    refused(game, "cannot act|is held", g.catch_blast, who="C", evasion=True)


@pytest.mark.parametrize(("move", "how"), [(g.sleep, {}), (g.convalesce, {"who": "A", "hours": 8})])
def test_a_doctor_who_is_knocked_out_comes_round_to_give_care(move, how):  # 958, 972
    doctor = person("D", {"medicine": 5}, condition="knocked_out", sequences_out=2)
    game = Game(g, [person("A", damage=13), doctor])
    game.play(move, **how)
    assert game["A"].damage == 13 - (7 + 5) // 3


def controlling():
    """A has taken C's mind for three minutes, in a sequence in which B has yet to act."""
    goods = {"cargo": [("Tools", 4, 1)], "items": [("M", 4, 9)]}
    priest = person("A", {"telepathy": 5}, {"will": 10}, **goods)
    foes = [person("B", hostile=True, guild="soldier"), person("C", hostile=True)]
    game = landed(Game(g, [priest, *foes]))
    game.play(g.shop, who="A", name="Radio", price=10)
    game.play(g.pass_turn, who="C")
    control = {"discipline": "telepathy", "power": 5, "minutes": 3}
    game.play(g.use_psi, who="A", target="C", **control, faces=[1] * 5)
    assert game["C"].obeys == "A"
    return game


@pytest.mark.parametrize(
    ("move", "how"),
    [
        (g.fight, BA | {"their_stance": "parry"}),
        (g.argue, BA | {"their_approach": "faith"}),
        *((move, AB) for move in (g.argue, g.give_order, g.hypnotise, g.petition)),
        *((move, {"who": "A"}) for move in (g.use_characteristic, g.survey_market, g.offer_bribe)),
        (g.use_skill, {"who": "A", "skill": "command"}),
        (g.hide_lot, {"who": "A", "lot": 1}),
        (g.convert, {"who": "A", "item": "M", "name": "N"}),
        (g.bargain, {}),
    ],
)
def test_concentration_excludes_any_other_activity(move, how):  # 1497
    game = controlling()
    game.play(move, **how, seed=1)
    assert game["C"].obeys == ""


def test_a_telepath_who_waits_keeps_control():  # 1497
    game = controlling()
    game.play(g.pass_turn, who="A")
    assert game["C"].obeys == "A"


def test_a_telepath_of_greater_will_may_evade_an_assault_that_they_lose():  # 1493, 1557
    game = pair(skills={"telepathy": 6}, b={"skills": {"telepathy": 1}, "scores": {"will": 12}})
    faces = [2] * 5 + [1] * 5 + [2, 3, 3]  # Their evasion is (7 + 7 + 12) / 3, or 8.
    assert game.play(g.use_psi, **AB, discipline="telepathy", power=6, faces=faces).outcome.resisted
    assert game["B"].obeys == ""


@pytest.mark.parametrize("move", [g.petition, g.give_order, g.hypnotise])
@pytest.mark.parametrize("state", [{"reeling": True}, {"sway": "subjugated"}])
def test_the_shaken_take_no_initiative(move, state):  # 1302-1304
    refused(pair(**state, b={"guild": "soldier"}), "too shaken", move, **AB)


@pytest.mark.parametrize("move", [g.petition, g.argue])
def test_the_stunned_open_no_discussion(move):  # 956
    refused(pair(condition="stunned"), "cannot act", move, **AB)


@pytest.mark.parametrize(("move", "how"), [(g.sleep, {}), (g.reflect, {"who": "B"})])
@pytest.mark.parametrize(("lost", "left"), [(7, None), (0, 7)])
def test_a_resolve_goes_with_the_influence_of_its_duel(move, how, lost, left):  # 1308, 1314
    game = pair(b={"influence_lost": lost, "influence_needed": 7})
    game.play(move, **how)
    assert game["B"].influence_needed == left


def test_a_prisoner_neither_deals_nor_goes_to_a_monastery():  # 1545, 1664
    game = pair(skills={"telepathy": 1}, credits=10)
    game.play(g.shop, who="A", name="Radio", price=10)
    game.edit("A", "days_in_prison", 3)
    refused(game, "in prison", g.bargain)
    refused(game, "in prison", g.close_deal)
    refused(game, "in prison", g.train_psi, who="A", discipline="telepathy")


def test_a_disguise_serves_for_one_departure():  # 1660-1664
    game = landed(pair(cargo=[("Weapons", 5, 2)]), tech_level=2)
    game.play(g.hide_lot, who="A", lot=1, faces=[1] * 3)
    assert game.play(g.travel, world="There").outcome is None
    refused(game, "must hide or sell", g.travel, world="Here")


def test_a_wrecks_own_spares_are_salvaged_with_it():  # 1834
    game = pair(items=[("M", 4, 9, 6), ("Wreck", 4, 8, 3, 0, 4)])
    game.play(g.salvage, who="A", item="Wreck", for_item="M")
    assert game["A"].items[0].spares == 8 - 3 + 4

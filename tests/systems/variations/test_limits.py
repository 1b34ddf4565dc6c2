"""Restrictions that must bite, and the limits that the rulebook puts on a move."""

import pytest

from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.values import values
from tests.systems.playing import refused
from tests.systems.variations.tables import armed, duel, hero, power, table
from tests.systems.variations.test_moves import BOLT, HIT, marks, strike, use


@pytest.mark.parametrize(("restriction", "faces"), [("charges_1", []), ("unreliable_5", HIT)])
def test_a_permanent_power_with_charges_or_a_roll_must_be_switched_on(restriction, faces):
    game = duel(power("characteristic", 7, restriction, subject="strength"))
    assert values(game["Ada"]).rolls["strength"][1] == 4 + 2
    game.play(
        v.switch_power, who="Ada", power="characteristic", **({"faces": faces} if faces else {})
    )
    assert values(game["Ada"]).rolls["strength"][1] == 4 + 9


@pytest.mark.parametrize(("works", "actions"), [([3, 4], 6 - 4), ([4, 4], 6)])
def test_an_unreliable_special_defence_rolls(works, actions):
    game = duel(power("blindness", 5), foe=[power("sense_defence", 4, "unreliable_7")])
    assert use(game, "blindness", [*works, *HIT, 6]).outcome.amount == actions


def test_a_barrier_does_not_stop_what_does_no_ordinary_damage():
    phased = power("ranged_attack", 5, "out_of_phase")
    game = duel(power("barrier", 6, active=True), power("blindness", 5), phased)
    assert use(game, "blindness", [*HIT, 4]).outcome.amount == 4
    strike(game, [*HIT, 3])
    assert marks(game["Bob"]) == (3, 0)


def test_an_attack_for_oneself_only_hurts_no_one_else():
    game = duel(power("ranged_attack", 9, "self_only"))
    refused(game, "only on its owner", v.strike, who="Ada", target="Bob", weapon="ranged_attack")
    assert v.duel(game["Ada"], hero(), turns=2).odds() == v.duel(hero(), hero(), turns=2).odds()


def test_whoever_turns_solid_to_attack_stays_solid():
    game = duel(BOLT, power("intangibility", 4, active=True))
    game.play(v.start_combat)
    game.play(v.switch_power, who="Ada", power="intangibility")
    strike(game, [6, 6])
    refused(game, "no action", v.switch_power, who="Ada", power="intangibility")
    game.play(v.next_rank)
    game.play(v.switch_power, who="Ada", power="intangibility")
    assert values(game["Ada"]).intangible


@pytest.mark.parametrize("order", [1, -1])
def test_any_damage_on_the_rank_spoils_a_recovery(order):
    game = table(hero(consciousness_lost=5))
    game.play(v.start_combat)
    for move, more in [(v.wound, {"lost": 1}), (v.recover, {})][::order]:
        game.play(move, who="Ada", **more)
    game.play(v.next_rank)
    # Only the free recovery between turns.
    assert game["Ada"].consciousness_lost == 5 + 1 - 2
    game.play(v.recover, who="Ada")
    game.play(v.next_rank)
    assert game["Ada"].consciousness_lost == 4 - 2


@pytest.mark.parametrize(("cared_for", "state"), [(True, "critical"), (False, "dead")])
def test_a_coma_without_care_kills_out_of_combat_too(cared_for, state):
    game = table(hero(boxes=10, coma=True))
    game.play(v.rest, who="Ada", days=1, cared_for=cared_for)
    assert values(game["Ada"]).wound.state == state


def test_lost_vitality_comes_back_at_a_point_a_day():
    game = table(hero(vitality_lost=2, characteristics={"vitality": 4}))
    game.play(v.rest, who="Ada", days=1)
    assert game["Ada"].vitality_lost == 1


def test_an_attack_on_conscience_alone_leaves_bonds_whole():
    game = duel(power("paralysis", 5), power("ranged_attack", 9, "stun_only"))
    use(game, "paralysis", [*HIT, 4])
    strike(game, [*HIT, 4, 4])
    assert game["Bob"].conditions[0].amount == 4


def test_a_maintained_power_that_burns_out_works_one_last_time():
    game = duel(power("flight", 6, "unreliable_8", "burns_out"))
    game.play(v.switch_power, who="Ada", power="flight", faces=[5, 5])
    assert values(game["Ada"]).speed("flight").metres == 30
    game.play(v.switch_power, who="Ada", power="flight")
    refused(game, "out of order", v.switch_power, who="Ada", power="flight")


def test_a_good_shot_is_no_better_at_dodging():
    game = duel(
        power("ranged_attack", 5, subject="firearms"), skills=[("combat", 1, "", "firearms")]
    )
    refused(game, "guns", v.strike, who="Ada", target="Bob", weapon="ranged_attack", to_dodge=1)
    odds = [
        v.duel(game["Ada"], hero(), policy, turns=1).odds() for policy in ("offensive", "defensive")
    ]
    assert odds[0] == odds[1]


def test_an_ablative_barrier_wears_when_it_breaks():
    game = duel(BOLT, foe=[power("barrier", 6, "ablative", active=True)])
    strike(game, [*HIT, 4, 4])
    assert not game.play(v.switch_power, who="Bob", power="barrier", faces=[5, 6]).outcome.success
    assert game.play(v.switch_power, who="Bob", power="barrier", faces=[5, 5]).outcome.success


def test_wear_never_makes_a_defence_more_reliable():
    game = duel(BOLT, foe=[power("defence", 4, "ablative", "unreliable_5", active=True, wear=1)])
    strike(game, [*HIT, 3, 3, 3, 3])
    assert game["Bob"].consciousness_lost == 6 - 1


def test_a_thief_of_points_gains_no_more_than_the_best_roll():
    game = table(armed(power("two_way_drain", 5, subject="strength")), hero("Bob"), hero("Cy"))
    for victim in ("Bob", "Cy"):
        use(game, "two_way_drain", [*HIT, 5], target=victim)
    assert [who.conditions[0].amount for who in game.scene.characters] == [6, -5, -5]


def test_an_unreliable_attack_rolls_before_it_breaks_bonds():
    game = duel(power("paralysis", 5), foe=[power("ranged_attack", 17, "unreliable_8", "jams")])
    use(game, "paralysis", [*HIT, 4])
    game.play(v.break_free, who="Bob", weapon="ranged_attack", faces=[4, 5])
    assert game["Bob"].conditions[0].amount == 4
    refused(game, "out of order", v.break_free, who="Bob", weapon="ranged_attack")


@pytest.mark.parametrize(("defence_roll", "wear"), [([3, 3], 2), ([6, 5], 1)])
def test_an_ablative_defence_wears_only_when_it_worked(defence_roll, wear):
    game = duel(BOLT, foe=[power("defence", 1, "ablative", active=True, wear=1)])
    strike(game, [*HIT, *defence_roll, 3, 3])
    assert game["Bob"].consciousness_lost > 0
    assert game["Bob"].powers[0].wear == wear


def test_a_combat_bonus_bought_as_a_power_counts():
    def hits(who):
        return v.attack_odds(who, hero("Bob"), "bare_hands").odds("hit")[True]

    bought = hero(skills=[{"kind": "combat", "group": "unarmed"}])
    assert (
        hits(armed(power("skill", 1, subject="combat", active=True))) == hits(bought) > hits(hero())
    )

"""Each power, wound and stance keeps its limits in a sequence of moves. Numbers in brackets are
lines of the rulebook."""

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.values import values
from tests.systems.variations.tables import armed, duel, hero, power, table, terms

AT_BOB, AT_ADA = {"who": "Ada", "target": "Bob"}, {"who": "Bob", "target": "Ada"}
HIT, MISS = [2, 2], [6, 6]
SHOT, BLIND = power("ranged_attack", 5), power("blindness", 5, subject="sight")


def fighting(game):
    game.play(v.start_combat)
    return game


def refused(game, move, words, **arguments):
    with pytest.raises(RpgkitError, match=words):
        game.play(move, **arguments)


def amounts(who):
    return [condition.amount for condition in who.conditions]


def until(game, rank):
    while game.scene.combat.rank != rank:
        game.play(v.next_rank)


def test_a_coma_that_took_no_vitality_is_stable_at_once():  # [599]
    game = duel(boxes=10, coma=True)
    game.play(v.rest, who="Ada", days=20)
    assert game["Ada"].care_rolls == 0


def test_what_a_two_way_drain_steals_goes_back():  # [1188]
    game = duel(power("two_way_drain", 5, subject="boxes"), boxes=4)
    game.play(v.use_power, **AT_BOB, power="two_way_drain", faces=[*HIT, 3])
    assert values(game["Ada"]).boxes == 1
    game.play(v.wait)
    assert (values(game["Ada"]).boxes, values(game["Bob"]).boxes) == (4, 0)


def test_a_finished_transformation_stays_so():  # [3129]
    game = duel(power("minor_transformation", 5, "cumulative"))
    for face in (6, 1):
        game.play(v.use_power, **AT_BOB, power="minor_transformation", faces=[*HIT, face])
        assert game["Bob"].conditions[0].complete


def test_a_drain_is_taken_once_from_powers_and_skills_of_a_kind():  # [1180]
    armour = [power("defence", 6, active=True, name=name) for name in "AB"]
    game = duel(power("drain", 5, subject="defence"), foe=armour)
    game.play(v.use_power, **AT_BOB, power="drain", faces=[*HIT, 6])
    assert values(game["Bob"]).defence() == 6
    drain = {"kind": "drain", "subject": "lore", "amount": -1}
    sage = values(hero(skills=[("lore", 2, "A"), ("lore", 2, "B")], conditions=[drain]))
    assert [sage.rolls[f"lore: {field}"][1] for field in "AB"] == [6, 8]


def test_a_linked_power_keeps_its_range():  # [1172]
    game = duel(power("ranged_attack", 5, "linked"), power("drain", 5, "linked"))
    game.play(v.strike, **AT_BOB, distance=40, faces=MISS)
    assert not game.play(v.resolve_due).dice and not game["Bob"].conditions


def test_a_linked_attack_does_not_pass_its_owners_barrier():  # [1845]
    linked = [power(kind, 5, "linked") for kind in ("blindness", "ranged_attack")]
    game = duel(*linked, power("barrier", 9, active=True))
    game.play(v.use_power, **AT_BOB, power="blindness", faces=MISS)
    assert not game.play(v.resolve_due).dice and not game["Bob"].consciousness_lost


def test_a_linked_power_that_is_self_only_goes_to_its_owner():  # [3775]
    game = duel(power("ranged_attack", 5, "linked"), power("boost", 5, "linked", "self_only"))
    game.play(v.strike, **AT_BOB, faces=MISS)
    game.play(v.resolve_due, faces=[4])
    assert (amounts(game["Ada"]), amounts(game["Bob"])) == ([4], [])


def test_disorientation_counts_on_a_burst_and_ends_with_the_next_action():  # [2530]
    jump, burst = power("teleportation", 12, active=True), power("ranged_attack", 5, "autofire")
    game = fighting(duel(jump, burst, characteristics={"discernment": 4}))
    game.play(v.travel, who="Ada", way="teleportation", metres=30)
    game.play(v.strike_many, who="Ada", power="ranged_attack", targets=["Bob"])
    assert "hits on 3 or less" in terms(game, v.resolve_due)
    game.undo(2)
    game.play(v.travel, who="Ada", way="teleportation", metres=40)
    game.play(v.next_rank)
    assert values(game["Ada"]).combat() == 8


@pytest.mark.parametrize(("dexterity", "dodge"), [(6, 2), (3, 0)])
def test_two_half_jumps_cost_the_dodge_of_both(dexterity, dodge):  # [2530]
    jump = power("teleportation", 8, active=True)
    game = fighting(duel(jump, characteristics={"dexterity": dexterity}))
    for _ in range(2):
        game.play(v.travel, who="Ada", way="teleportation", metres=20)
    assert values(game["Ada"]).dodge() == dodge


def test_the_blinded_neither_teleport_nor_doubt_what_they_cannot_see():  # [2526, 2385]
    mirage = power("mirage", 1, subject="sight", active=True)
    game = duel(power("teleportation", 6, active=True), foe=[BLIND, mirage])
    game.play(v.use_power, **AT_ADA, power="blindness", faces=[*HIT, 5])
    refused(game, v.travel, "needs to see", who="Ada", way="teleportation")
    refused(game, v.see_through, "no sense", **AT_BOB, power="mirage")


def test_a_keen_sense_counts_against_a_mirage():  # [3035]
    eyes = power("natural_sense", 1, {"kind": "keen", "times": 2}, subject="sight")
    game = duel(eyes, foe=[power("mirage", 1, subject="sight", active=True)])
    assert game.play(v.see_through, **AT_BOB, power="mirage", faces=[4, 4]).outcome.margin == 2


def test_a_double_stretch_leaves_no_dodge_whatever_the_power():  # [2103]
    game = fighting(duel(power("stretching", 2, active=True), power("drain", 5)))
    game.play(v.use_power, **AT_BOB, power="drain", distance=8, faces=MISS)
    assert values(game["Ada"]).dodge() == 0


@pytest.mark.parametrize(("how", "faces"), [("indirect", [*HIT, 6]), ("autofire", [2, 3, 6, 6])])
def test_a_synergys_defence_counts_where_its_barrier_does_not(how, faces):  # [1861]
    both = [power(k, n, active=True, framework="S") for k, n in (("defence", 4), ("barrier", 5))]
    bob = armed(*both, name="Bob", frameworks=[{"name": "S"}])
    game = table(armed(power("ranged_attack", 5, how)), bob)
    game.play(v.strike, **AT_BOB, weapon="ranged_attack", faces=faces)
    assert game["Bob"].consciousness_lost == 6 - 4 - 1


def test_an_opaque_barrier_hides_whoever_is_inside():  # [1855]
    wall = power("barrier", 5, {"kind": "opaque_to_a_group", "subject": "sight"}, active=True)
    game = duel(power("impulse", 5), foe=[wall])
    refused(game, v.strike, "cannot be seen", **AT_BOB, weapon="impulse")
    refused(game, v.perceive, "hidden", **AT_BOB, sense="sight")


def test_a_barrier_put_round_someone_breaks_from_inside():  # [1845, 1849]
    game = duel(power("barrier", 2, "ranged", active=True), foe=[SHOT])
    game.play(v.lend, **AT_BOB, power="barrier")
    refused(game, v.strike, "break out", **AT_ADA)
    for face, wall in (2, 2), (3, 0):
        game.play(v.break_free, who="Bob", faces=[face])
        assert values(game["Bob"]).levels("barrier") == wall


def test_an_alternative_gives_one_power_even_when_it_is_lent():  # [3247]
    shot, frames = SHOT | {"framework": "A"}, [{"name": "A", "kind": "alternative"}]
    game = duel(power("defence", 6, "ranged", active=True, framework="A"), shot, frameworks=frames)
    game.play(v.lend, **AT_BOB, power="defence")
    game.play(v.strike, **AT_BOB, weapon="ranged_attack", faces=MISS)
    assert values(game["Bob"]).defence() == 0
    game = duel(power("flight", 6, "lendable", framework="A"), shot, frameworks=frames)
    game.play(v.lend, **AT_BOB, power="flight")
    refused(game, v.strike, "lent", **AT_BOB, weapon="ranged_attack")


def test_a_snatched_focus_takes_an_action_and_a_contest_to_get_back():  # [3646]
    game = fighting(duel(power("melee_attack", 5, "loose_obvious_focus")))
    game.play(v.take_action, who="Ada")
    game.play(v.seize_focus, **AT_ADA, power="melee_attack", faces=[2, 1])
    refused(game, v.retrieve, "no action", who="Ada", power="melee_attack")
    game.play(v.next_rank)
    for faces, lost in ([1, 1], True), ([2, 1], False):
        game.play(v.retrieve, who="Ada", power="melee_attack", faces=faces)
        assert game["Ada"].powers[0].focus_lost is lost
    assert "Ada" not in game.scene.combat.waiting


def test_an_art_needs_its_weapon_to_evade():  # [714]
    staff = power("melee_attack", 5, "loose_obvious_focus", name="Staff", focus_lost=True)
    art = {"name": "Bo", "weapon": "Staff", "manoeuvres": ["evade", "parry"]}
    game = fighting(duel(staff, martial_arts=[art]))
    refused(game, v.take_action, "(?i)manoeuvre|evade", who="Ada", manoeuvre="evade")


def test_extra_levels_serve_every_manoeuvre():  # [724]
    throw = {"name": "A", "manoeuvres": ["throw"], "extra_levels": 4}
    game = duel(martial_arts=[throw, {"name": "B", "manoeuvres": ["strike"]}])
    assert "level is 8" in terms(game, v.strike, **AT_BOB, manoeuvre="strike")


def test_first_aid_is_a_touch_and_contagion_needs_no_solid_maker():  # [3532]
    ada = armed(power("blindness", 5, "contagious"), power("intangibility", 4))
    game = table(ada, hero("Bob", boxes=2), hero("Cy", skills=["medicine"]))
    game.play(v.use_power, **AT_BOB, power="blindness", faces=[*HIT, 5])
    game.play(v.switch_power, who="Ada", power="intangibility")
    game.play(v.give_first_aid, who="Cy", faces=[*HIT, 1])
    game.play(v.resolve_due, faces=[4])
    assert amounts(game["Cy"]) == [4]


def test_a_loan_is_a_touch():  # [3438, 3480]
    wings = power("flight", 4, "lendable")
    game = duel(wings, foe=[power("melee_attack", 5, "lethal_field", active=True)])
    game.play(v.lend, **AT_BOB, power="flight")
    assert [due.target for due in game.scene.due] == ["Ada"]
    game = duel(wings, foe=[power("intangibility", 4, active=True)])
    refused(game, v.lend, "Intangibility", **AT_BOB, power="flight")


def test_a_defence_that_fails_brings_its_backlash():  # [3678]
    game = duel(SHOT, foe=[power("defence", 6, "unreliable_8", "backlash_4", active=True)])
    game.play(v.strike, **AT_BOB, faces=[*HIT, *HIT, 3])
    assert not game.scene.due
    game.play(v.strike, **AT_BOB, faces=[*HIT, *MISS, 3])
    assert [due.what for due in game.scene.due] == ["backlash"]


def test_a_held_action_is_lost_by_someone_out_cold():  # [520]
    quick = hero("Bob", characteristics={"celerity": 5})
    game = fighting(table(hero(characteristics={"vitality": 5}), quick))
    until(game, 5)
    game.play(v.hold_action, who="Ada")
    game.play(v.wound, who="Ada", lost=24)
    until(game, 2)
    refused(game, v.strike, "no action", **AT_BOB)


def test_what_is_done_in_one_instant_hinders_neither():  # [516]
    gun = power("aggravated_ranged_attack", 5)
    game = fighting(duel(gun, power("paralysis", 5), foe=[gun]))
    game.play(v.break_tie, faces=[3, 3])
    game.play(v.strike, **AT_BOB, faces=[3, 3, 6])
    assert "hits on 6 or less" in terms(game, v.strike, **AT_ADA)
    game.undo()
    game.play(v.use_power, **AT_BOB, power="paralysis", faces=[3, 3, 6])
    assert game.play(v.strike, **AT_ADA, faces=[3, 3, 6]).outcome.boxes == 6


@pytest.mark.parametrize(("level", "seconds"), [(5, 1), (4, 5), (3, 10)])
def test_regeneration_heals_as_soon_as_its_period_ends(level, seconds):  # [1555-1572]
    game = duel(power("regeneration", level), boxes=2)
    for left in [2] * (seconds - 1) + [0]:
        game.play(v.wait, seconds=1)
        assert game["Ada"].boxes == left


def test_nobody_recovers_while_overloaded():  # [623, 1092]
    game = duel(*(power(kind, 2, active=True) for kind in ("flight", "defence", "clinging")))
    refused(game, v.recover, "too many powers", who="Ada")


def test_a_tiring_power_is_paid_for_though_it_was_off_for_the_blow():  # [3731]
    game = fighting(duel(power("defence", 9, "crushing", active=True)))
    game.play(v.switch_power, who="Ada", power="defence")
    game.play(v.strike, **AT_BOB, faces=MISS)
    game.play(v.switch_power, who="Ada", power="defence")
    assert game["Ada"].consciousness_lost == 3


def test_an_extra_roll_against_a_hold_uses_up_no_step_of_time():  # [2205]
    game = duel(power("compulsion", 5))
    game.play(v.use_power, **AT_BOB, power="compulsion", faces=[*HIT, 2])
    for _ in range(4):
        game.play(v.resist, who="Bob", faces=MISS)
    game.play(v.wait, seconds=10)
    assert v.resist in [offer.rule for offer in v.SYSTEM.prompts(game.scene)]


def test_the_usual_weapon_is_the_best_as_things_stand():  # [1160, 2808, 3696]
    drain = {"kind": "drain", "subject": "ranged_attack", "amount": -6}
    bonds = {"kind": "paralysis", "amount": 9}
    game = duel(power("ranged_attack", 7), characteristics={"strength": 6}, conditions=[drain])
    assert "level is 6: Strength 6" in terms(game, v.strike, **AT_BOB)
    game = duel(power("ranged_attack", 13), power("impulse", 5), conditions=[bonds])
    assert "level is 5" in terms(game, v.strike, **AT_BOB)
    game = duel(power("ranged_attack", 10, "delayed_1_hour"), conditions=[bonds])
    assert "level is 2: Strength 2" in terms(game, v.break_free, who="Ada")


def test_blindness_wears_off_someone_out_cold_in_a_combat_too():  # [1920]
    blind = {"kind": "blindness", "subject": "sight", "amount": 4}
    game = fighting(duel(consciousness_lost=30, conditions=[blind]))
    for _ in range(4):
        game.play(v.next_rank)
    assert not game["Ada"].conditions


def test_going_flat_out_leaves_a_fixed_focus_and_takes_no_bulky_one():  # [3650]
    game = fighting(duel(power("ranged_attack", 9, "loose_obvious_focus", "fixed_focus")))
    game.play(v.take_action, who="Ada", flat_out=True)
    assert game["Ada"].powers[0].focus_lost
    game = fighting(duel(power("ranged_attack", 9, "loose_obvious_focus", "bulky_focus")))
    refused(game, v.take_action, "bulky", who="Ada", flat_out=True)


def test_an_inquisition_ends_with_its_power():  # [2298]
    frames = [{"name": "C", "kind": "conception"}]
    game = duel(power("inquisition", 9, framework="C"), frameworks=frames)
    game.play(v.use_power, **AT_BOB, power="inquisition", faces=[*HIT, 3, 3])
    assert game["Bob"].conditions
    game.play(v.reshape, who="Ada", framework="C", powers=[power("impulse", 4)])
    assert not game["Bob"].conditions


def test_nobody_keeps_watch_over_their_own_critical_wound():  # [599]
    refused(duel(skills=["medicine"], boxes=10), v.give_first_aid, "someone else", who="Ada")


def test_each_blow_knocks_back():  # [3526]
    gun = power("ranged_attack", 9)
    bob = hero("Bob", characteristics={"vitality": 5})
    game = fighting(table(armed(gun), bob, armed(gun, name="Cy")))
    game.play(v.strike, **AT_BOB, faces=[*HIT, 6, 6])
    game.play(v.strike, who="Cy", target="Bob", faces=[*HIT, 4, 4])
    thrown = [game.play(v.knock_back, faces=[1]).outcome.metres for _ in range(2)]
    assert thrown == [8 - 1 - 5, 12 - 1 - 5] and not game.scene.knocks


def test_a_second_start_gives_no_action_back():
    refused(fighting(duel()), v.start_combat, "End the combat")

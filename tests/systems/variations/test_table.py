"""Who chooses what, who may know, and the rules that no move once applied."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.secrets.players import players_journal, players_scene
from rpgkit.rules import DAY, step
from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.values import values
from tests.systems.playing import offers, refused
from tests.systems.variations.tables import armed, duel, hero, power, table, terms

AT_BOB, HIT, MISS = {"who": "Ada", "target": "Bob"}, [1, 2], [6, 6]
BOLT = power("ranged_attack", 9)
BONDS = {"kind": "paralysis", "amount": 4, "defence": 5, "at_first": 4}


def screen(game):
    return game.players_view()._repr_mimebundle_()["text/plain"]


def test_a_hidden_fighter_has_no_ranks_on_the_screen_and_acts_once_revealed():
    game = table(hero())
    game.add(hero("Lurker", hostile=True, characteristics={"celerity": 4}), secret=True)
    game.play(v.start_combat)
    assert "Lurker" not in screen(game) and screen(game).count("●") == 1
    game.reveal("Lurker")
    seen = players_scene(game.history)
    assert v.SYSTEM.glance(seen, seen["Lurker"]).next and "Lurker" in screen(game)


def test_the_roll_of_an_area_on_someone_hidden_is_not_told():
    game = table(armed(power("ranged_attack", 9, "area")))
    game.add(hero("Lurker", hostile=True), secret=True)
    game.play(v.strike_many, who="Ada", power="ranged_attack", targets=["Lurker"])
    told = len(players_journal(game.history))
    game.play(v.resolve_due, faces=[*HIT, 3, 3])
    assert game["Lurker"].boxes and len(players_journal(game.history)) == told


def test_the_target_picks_the_opposing_trait_and_the_game_master_the_modifier():
    game = table(
        hero(skills=["stealth"]), hero("Bob", hostile=False, skills=[("ranks", 2, "Night")])
    )
    with pytest.raises(RpgkitError, match="not for Ada"):
        game.seat("Ada").propose(v.oppose, trait="stealth", target="Bob", modifier=3)
    asked = game.seat("Ada").propose(v.oppose, trait="stealth", target="Bob")
    assert asked.waiting_for == ["Bob"]
    game.seat("Bob").answer(asked, target_ranks=["Night"])
    # 6 + 1 against Perception 6 + 2, on the same dice.
    assert asked.approve(faces=[3, 3, 3, 3], modifier=1).outcome.lead == -1


def test_a_boost_a_loan_and_first_aid_can_be_refused():
    gifts = power("boost", 5, subject="strength"), power("flight", 4, "lendable")
    game = table(armed(*gifts, skills=["medicine"]), hero("Bob", boxes=4))
    before = game["Bob"]
    for move, given, dice in [
        (v.use_power, {"power": "boost", "target": "Bob"}, {"faces": MISS}),
        (v.lend, {"power": "flight"}, {}),
        (v.give_first_aid, {}, {}),
    ]:
        asked = game.seat("Ada").propose(move, **given)
        game.seat("Bob").answer(asked, helps=False)
        asked.approve(**dice)
        assert game["Bob"] == before


def test_each_victim_keeps_their_own_knockback_until_time_passes():
    game = table(armed(BOLT), hero("Bob"), hero("Cy"))
    for name in ("Bob", "Cy"):
        game.play(v.strike, who="Ada", target=name, faces=[*HIT, 3, 4])
    assert game.play(v.knock_back, blow="Bob", faces=[1]).outcome.metres == 7 - 1 - 2
    game.play(v.wait, seconds=1)
    refused(game, "No blow", v.knock_back)


def test_those_who_rest_the_same_days_pass_them_once():
    game = table(hero(boxes=2), hero("Bob", boxes=2))
    for name in ("Ada", "Bob"):
        game.play(v.rest, who=name, days=3)
    assert (game.scene.clock.now, game["Ada"].boxes, game["Bob"].boxes) == (3 * DAY, 0, 0)


def test_a_short_wait_takes_nothing_from_the_days_already_rested():
    game = table(hero(boxes=5))
    game.play(v.rest, who="Ada", days=4)
    game.play(v.wait, seconds=60)
    game.play(v.rest, who="Ada", days=3)
    assert game["Ada"].boxes == 3


def test_days_rested_on_an_older_sheet_still_count():
    game = table(hero(boxes=5, convalescence={"days": 6}))
    game.play(v.rest, who="Ada")
    assert game["Ada"].boxes == 3


def test_a_coma_asks_for_a_roll_a_day_until_it_is_stable():
    bob = hero("Bob", boxes=10, coma=True, vitality_lost=1)
    game = table(hero(skills=["medicine"]), bob)
    assert "will die" in step(game.scene, v.rest, who="Ada").turn.confirm
    game.play(v.rest, who="Bob", days=8)
    # Ten days, divided by a Recovery of 2, for one point.
    assert game["Bob"].care_rolls == 5 and "keep_alive" in offers(game)
    game.play(v.keep_alive, faces=[3, 3])
    assert (game["Bob"].care_rolls, values(game["Bob"]).dead) == (4, False)
    game.play(v.keep_alive, faces=[3, 4])
    assert values(game["Bob"]).dead


def test_a_power_is_used_below_its_level():
    powers = power("growth", 4, active=True), power("defence", 6, reinforced=3, active=True)
    game = duel(*powers, power("intangibility", 4, active=True))
    for kind, level in (("growth", 2), ("defence", 6), ("intangibility", 3)):
        game.play(v.limit_power, who="Ada", power=kind, level=level)
    now = values(game["Ada"])
    # Intangibility 3 adds a point of DR.
    assert (now.altered("strength"), now.defence(), now.defence(True)) == (2, 4, 2 + 1)
    game.play(v.limit_power, who="Ada", power="intangibility")
    assert values(game["Ada"]).intangible


def test_a_combat_bonus_goes_to_the_dodge_with_no_attack():
    game = duel(power("melee_attack", 3, subject="edged"), skills=[("combat", 1, "", "edged")])
    game.play(v.start_combat)
    refused(game, "only 2", v.take_action, who="Ada", to_dodge=3)
    game.play(v.take_action, who="Ada", to_dodge=2)
    assert values(game["Ada"]).dodge() == 2 + 2


def test_sonar_alone_fights_at_minus_two():
    game = duel(power("sonar"), conditions=[{"kind": "blindness", "subject": "sight"}])
    turn = step(game.scene, v.strike, **AT_BOB).turn
    assert "on 4 " in terms(game, v.strike, **AT_BOB) and not turn.reminders


@pytest.mark.parametrize(("modifiers", "left"), [([], 0), (["coherent"], 1)])
def test_the_intangible_leave_their_bonds(modifiers, left):
    game = duel(power("paralysis", 5, *modifiers), foe=[power("intangibility", 4)])
    game.play(v.use_power, **AT_BOB, power="paralysis", faces=[*HIT, 4])
    game.play(v.switch_power, who="Bob", power="intangibility")
    assert len(game["Bob"].conditions) == left


def test_a_leap_goes_half_as_high():
    game = duel(characteristics={"strength": 6})
    refused(game, "6 m at most", v.travel, who="Ada", way="leaping", metres=7, slope="up")


def test_a_permanent_defence_stops_only_if_it_was_bought_so():
    game = duel(
        power("defence", 4, "permanent", "switchable"), foe=[power("defence", 4, "permanent")]
    )
    game.play(v.switch_power, who="Ada", power="defence")
    game.play(v.wound, who="Ada", lost=20)
    assert values(game["Ada"]).defence() == 4
    game.play(v.switch_power, who="Ada", power="defence")
    assert values(game["Ada"]).defence() == 0
    refused(game, "not known", v.switch_power, who="Bob", power="defence")


@pytest.mark.parametrize(
    ("way", "bare", "fit"),
    [
        ("teleportation", "Area and Range", ["area", "ranged"]),
        ("time_travel", "0 kg", ["twice_the_load"]),
    ],
)
def test_passengers_need_room(way, bare, fit):
    journey = {"who": "Ada", "way": way, "metres": 20, "passengers": ["Bob"]}
    refused(duel(power(way, 4, active=True)), bare, v.travel, **journey)
    game = duel(power(way, 4, *fit, active=True))
    game.play(v.start_combat)
    game.play(v.travel, **journey)
    assert values(game["Bob"]).dodge() == (0 if way == "teleportation" else 2)


def test_a_focus_that_is_yielded_needs_no_roll():
    game = duel(foe=[power("melee_attack", 4, "loose_obvious_focus")])
    entry = game.play(v.seize_focus, **AT_BOB, power="melee_attack", yields=True)
    assert game["Bob"].powers[0].focus_lost and not entry.faces


def test_the_attacker_keeps_up_a_hold_and_lets_it_go():
    game = duel(power("compulsion", 5))
    game.play(v.use_power, **AT_BOB, power="compulsion", keep_up=True, faces=[*HIT, 4])
    margins = [game.play(v.resist, who="Bob", faces=[3, 3]).outcome.margin for _ in range(2)]
    assert margins == [6 - 2 - 6] * 2
    game.play(v.let_go, who="Ada")
    assert (game["Bob"].conditions, game["Ada"].powers[0].active) == ((), False)


def test_half_a_teleportation_still_costs_dodge_after_an_attack():
    game = duel(power("teleportation", 8, active=True))
    game.play(v.start_combat)
    game.play(v.travel, who="Ada", way="teleportation", metres=20)
    game.play(v.strike, **AT_BOB, faces=MISS)
    assert values(game["Ada"]).dodge() == 0


def test_a_linked_attack_reaches_everyone_in_the_area():
    powers = power("ranged_attack", 5, "area", "linked"), power("blindness", 5, "area", "linked")
    game = table(armed(*powers), hero("Bob"), hero("Cy"))
    game.play(v.strike_many, who="Ada", power="ranged_attack", targets=["Bob", "Cy"])
    assert [due.target for due in game.scene.due if due.power == "blindness"] == ["Bob", "Cy"]


def test_linked_powers_stop_together_when_one_runs_out():
    game = duel(
        power("flight", 4, "linked", "charges_1", "term_1_turn"), power("density", 2, "linked")
    )
    game.play(v.switch_power, who="Ada", power="flight")
    game.play(v.wait, seconds=10)
    assert not values(game["Ada"]).on


def test_a_cover_falls_with_its_owner():
    game = duel(power("defence", 4, "area", active=True))
    game.play(v.lend, **AT_BOB, power="defence")
    assert values(game["Bob"]).defence() == 4
    game.play(v.wound, who="Ada", lost=9)
    assert values(game["Bob"]).defence() == 0


def test_a_summoned_copy_is_unhurt():
    game = Game(v, [armed(power("summoning", 1)), v.Character(name="Wolf", boxes=4)])
    game.play(v.summon, who="Ada", power="summoning", creature="Wolf")
    assert game["Wolf 2"].boxes == 0


def test_an_unused_action_is_offered_to_be_held_and_the_dead_do_not_act():
    game = duel()
    game.play(v.start_combat)
    game.play(v.wound, who="Bob", boxes=12)
    assert not v.SYSTEM.glance(game.scene, game["Bob"]).next
    (reminder,) = step(game.scene, v.next_rank).turn.reminders
    assert (reminder.offer.rule, reminder.offer.arguments) == (v.hold_action, {"who": "Ada"})


def test_a_plain_attack_goes_at_the_only_foe_in_the_combat():
    game = Game(v)
    game.play(v.start_combat, cast=["Sister Maud", "Street tough"])
    assert step(game.scene, v.strike, who="Street tough").arguments["target"] == "Sister Maud"


@pytest.mark.parametrize(("distance", "weapon"), [(0, "melee_attack"), (30, "ranged_attack")])
def test_a_plain_attack_takes_the_best_weapon_that_reaches(distance, weapon):
    game = duel(power("melee_attack", 9), power("ranged_attack", 5))
    assert step(game.scene, v.strike, **AT_BOB, distance=distance).arguments["weapon"] == weapon


@pytest.mark.parametrize(("way", "metres"), [("running", 5), ("leaping", 1), ("flight", 10)])
def test_a_plain_move_leaves_half_the_action(way, metres):
    game = duel(power("flight", 4, active=True))
    game.play(v.start_combat)
    assert game.play(v.travel, who="Ada", way=way, seed=1).arguments["metres"] == metres
    assert game.scene.combat.half_spent == ("Ada",)


@pytest.mark.parametrize("struck", ["Bob", "Cy"])
def test_a_barrier_that_breaks_is_gone_for_all_whom_it_covered(struck):
    """Lines 1839 and 3763: it protects nobody, and what is linked to it stops."""
    wall = power("barrier", 6, "area", "linked", active=True)
    bob = armed(wall, power("flight", 2, "linked", active=True), name="Bob")
    game = table(armed(BOLT), bob, hero("Cy"))
    game.play(v.lend, who="Bob", power="barrier", target="Cy")
    game.play(v.strike, who="Ada", target=struck, faces=[*HIT, 4, 4])
    assert game[struck].consciousness_lost == 8 - 6 - 1
    assert not values(game["Bob"]).on and not values(game["Cy"]).on


def test_a_loan_comes_home_with_the_charges_that_are_left():
    game = duel(power("flight", 4, "lendable", "charges_2"))
    game.play(v.lend, **AT_BOB, power="flight")
    game.play(v.switch_power, who="Bob", power="flight")
    game.play(v.take_back, who="Ada")
    assert (game["Ada"].powers[0].used, game["Bob"].powers) == (1, ())


def test_telekinesis_holds_its_load_on_one_charge_until_its_term():
    """Lines 2369 and 3801: it is maintained, and a charge pays for switching it on."""
    game = duel(power("telekinesis", 4, "charges_1", "term_1_turn"))
    for _ in range(2):
        game.play(v.move_mass, who="Ada", power="telekinesis")
    game.play(v.wait, seconds=10)
    refused(game, "no charges", v.move_mass, who="Ada", power="telekinesis")


def test_first_aid_needs_an_action_and_a_failure_undoes_none():
    game = table(hero(skills=["medicine"]), hero("Bob", boxes=10, coma=True, stabilised=True))
    game.play(v.start_combat)
    game.play(v.give_first_aid, who="Ada", faces=MISS)
    assert game["Bob"].stabilised
    refused(game, "no action", v.give_first_aid, who="Ada")


def test_a_recovery_counts_though_the_combat_ends_on_its_rank():
    game = duel(consciousness_lost=5)
    game.play(v.start_combat)
    game.play(v.recover, who="Ada")
    game.play(v.end_combat)
    assert game["Ada"].consciousness_lost == 5 - 2


def test_nobody_snatches_a_focus_from_the_intangible_or_from_outside_the_combat():
    club = power("melee_attack", 4, "loose_obvious_focus")
    game = duel(foe=[club, power("intangibility", 4, active=True)])
    refused(game, "Intangibility", v.seize_focus, **AT_BOB, power="melee_attack")
    game.play(v.start_combat, cast=["Bob"])
    refused(game, "must join", v.seize_focus, **AT_BOB, power="melee_attack")


@pytest.mark.parametrize("passive", [False, True])
def test_a_passive_perception_roll_is_secret(passive):
    """Line 506."""
    assert duel().play(v.perceive, **AT_BOB, passive=passive, faces=HIT).secret == passive


@pytest.mark.parametrize(("faces", "secret"), [(HIT, False), (MISS, True)])
def test_someone_fooled_by_a_mirage_is_not_told_that_it_is_one(faces, secret):
    """Line 2399."""
    game = duel(foe=[power("mirage", 1, active=True)])
    assert game.play(v.see_through, **AT_BOB, power="mirage", faces=faces).secret == secret


def test_a_card_does_not_call_a_prisoner_unhurt():
    game = duel(conditions=[BONDS])
    assert [tag.text for tag in v.SYSTEM.glance(game.scene, game["Ada"]).tags] == ["Paralysis"]


def test_the_sheet_offers_what_its_powers_allow():
    powers = power("flight", 4, "lendable"), power("telekinesis", 4)
    club = power("melee_attack", 4, "loose_obvious_focus")
    game = table(armed(*powers), armed(club, name="Bob", hostile=True))
    game.play(v.start_combat)
    offered = {offer.rule for offer in v.SYSTEM.actions(game.scene, game["Ada"])}
    assert {v.limit_power, v.lend, v.move_mass, v.seize_focus, v.take_action} <= offered


def test_a_tiring_power_is_paid_for_though_it_stops_before_the_action_ends():
    """Line 3731: 10 points cost 1 for each action on which they are in use."""
    game = duel(power("flight", 10, "tiring"))
    game.play(v.start_combat)
    game.play(v.switch_power, who="Ada", power="flight")
    game.play(v.travel, who="Ada", way="flight")
    game.play(v.switch_power, who="Ada", power="flight")
    game.play(v.strike, **AT_BOB, faces=MISS)
    assert game["Ada"].consciousness_lost == 1


def test_a_delay_forgets_neither_a_refusal_nor_the_wish_to_keep_a_hold():
    game = duel(*(power(kind, 5, "delayed_1_turn") for kind in ("boost", "compulsion")))
    game.play(v.use_power, **AT_BOB, power="boost", unwilling=True)
    game.play(v.use_power, **AT_BOB, power="compulsion", keep_up=True)
    game.play(v.wait, seconds=10)
    game.play(v.resolve_due, faces=MISS)
    game.play(v.resolve_due, faces=[*HIT, 4])
    assert [effect.kind for effect in game["Bob"].conditions] == ["compulsion"]
    assert game["Ada"].powers[1].active

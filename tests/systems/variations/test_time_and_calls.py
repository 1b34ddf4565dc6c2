"""What time does to a sheet, and the rules that are left to the game master at the right moment."""

import pytest

from rpgkit import Game
from rpgkit.rules import step
from rpgkit.systems import variations as v
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.creation.values import values
from tests.systems.playing import offers, refused
from tests.systems.variations.tables import armed, duel, hero, power, table, terms

AT_BOB = {"who": "Ada", "target": "Bob"}
HIT, MISS = [1, 2], [6, 6]


def told(game, move, **arguments):
    return " ".join(r.text for r in step(game.scene, move, **arguments).turn.reminders)


def on_to(game, turn, rank):
    while (game.scene.combat.turn, game.scene.combat.rank) != (turn, rank):
        game.play(v.next_rank)


def test_a_compulsion_allows_a_roll_after_a_second_an_action_a_turn_and_a_minute():
    game = duel(power("compulsion", 5), characteristics={"celerity": 5})
    game.play(v.start_combat)
    game.play(v.use_power, **AT_BOB, power="compulsion", faces=[*HIT, 6])
    assert "No roll is due" in told(game, v.resist, who="Bob")
    rolls = []
    while game.scene.combat.turn < 8:
        if "resist" in offers(game):
            rolls.append((game.scene.combat.turn, game.scene.combat.rank))
            game.play(v.resist, who="Bob", faces=MISS)
        game.play(v.next_rank)
    # The first rank on which anyone acts is 2, and Bob's own is 5.
    assert rolls == [(1, 2), (1, 5), (1, 10), (6, 10)]
    game.play(v.end_combat)
    game.play(v.wait, seconds=3000)
    assert "resist" not in offers(game)
    game.play(v.wait, seconds=600)
    assert "resist" in offers(game)


def test_a_transmission_allows_its_first_roll_on_the_next_action():
    game = duel(power("transmission", 5), characteristics={"celerity": 5})
    game.play(v.start_combat)
    game.play(v.use_power, **AT_BOB, power="transmission", faces=[*HIT, 6])
    on_to(game, 1, 4)
    assert "resist" not in offers(game)
    on_to(game, 1, 5)
    assert "resist" in offers(game)


@pytest.mark.parametrize(("second", "bonds"), [("ice", [(7, 6)]), ("rope", [(3, 5), (4, 6)])])
def test_bonds_of_one_nature_add_their_boxes_and_keep_the_best_defence(second, bonds):
    game = table(
        armed(power("paralysis", 5, tags=["Ice"])),
        armed(power("paralysis", 6, tags=[second]), name="Cy"),
        hero("Bob"),
    )
    game.play(v.use_power, **AT_BOB, power="paralysis", faces=[*HIT, 3])
    game.play(v.use_power, who="Cy", target="Bob", power="paralysis", faces=[*HIT, 3])
    assert [(c.amount, c.defence) for c in game["Bob"].conditions] == bonds


def test_a_focus_of_12_points_loses_one_of_three_powers_for_each_two_boxes():
    kinds = ("ranged_attack", "melee_attack", "flight")
    game = table(
        armed(
            *(power(kind, 4, framework="Rod") for kind in kinds),
            frameworks=[{"name": "Rod", "modifiers": ["loose_obvious_focus"]}],
        )
    )
    lost = []
    for damage in (6, 7, 7, 8, 30):
        game.play(v.lose_focus, who="Ada", power="ranged_attack", damage=damage)
        lost.append(sum(p.focus_lost for p in game["Ada"].powers))
    assert lost == [0, 0, 1, 2, 3]
    game.play(v.retrieve, who="Ada", power="flight")
    assert not any(p.focus_lost or p.focus_boxes for p in game["Ada"].powers)


def test_a_two_way_drain_feeds_its_second_value():
    game = duel(power("two_way_drain", 5, subject="strength", own_subject="dexterity"))
    game.play(v.use_power, **AT_BOB, power="two_way_drain", faces=[*HIT, 4])
    ada, bob = values(game["Ada"]), values(game["Bob"])
    assert bob.score(Characteristic.STRENGTH) == 2 - 4
    assert (ada.score(Characteristic.STRENGTH), ada.score(Characteristic.DEXTERITY)) == (2, 4)


def test_first_aid_takes_an_action_in_combat():
    game = table(hero(skills=["medicine"]), hero("Bob", boxes=4))
    game.play(v.start_combat)
    assert "less than an hour" in told(game, v.give_first_aid, who="Ada", patient="Bob")
    game.play(v.give_first_aid, who="Ada", patient="Bob", faces=[*HIT, 2])
    assert (game["Bob"].boxes, game.scene.combat.waiting) == (2, ("Bob",))


def test_first_aid_comes_too_late_after_an_hour():
    game = table(hero(skills=["medicine"]), hero("Bob", boxes=4))
    game.play(v.wait, seconds=3600)
    refused(game, "nothing more", v.give_first_aid, who="Ada", patient="Bob")


def test_a_turn_does_not_end_on_a_skipped_coma_roll_without_a_question():
    game = table(hero(boxes=10))
    assert game.system.reminders(game.scene)[0].offer.rule is v.cling_on
    game.play(v.start_combat)
    on_to(game, 1, 10)
    assert "coma" in step(game.scene, v.next_rank).turn.confirm
    game.play(v.cling_on, who="Ada", faces=[1, 1])
    assert not step(game.scene, v.next_rank).turn.confirm


def test_each_action_in_a_critical_state_costs_its_own_strain():
    game = table(hero(boxes=10))
    game.play(v.start_combat)
    game.play(v.take_action, who="Ada")
    game.play(v.next_rank)
    game.play(v.take_action, who="Ada")
    for _ in range(2):
        assert "strain" in offers(game)
        game.play(v.strain, who="Ada", faces=[2])
    assert "strain" not in offers(game)


@pytest.mark.parametrize(
    ("ranks", "roll"), [(["Cliffs"], 8), (["Cliffs +1"], 7), (["Cliffs", "Cliffs +1"], 8)]
)
def test_two_ranks_go_whole_or_in_part_and_never_twice(ranks, roll):
    game = duel(skills=[("ranks", 2, "Cliffs")])
    assert f"needs {roll} or less" in terms(
        game, v.attempt, who="Ada", trait="dexterity", ranks=ranks
    )
    assert (
        "share"
        in step(game.scene, v.attempt, who="Ada", trait="dexterity", ranks=ranks)
        .turn.reminders[0]
        .text
    )


def test_nothing_brings_back_the_dead():
    game = table(
        armed(power("boost", 5, "area", subject="boxes")),
        hero("Bob", boxes=9, conditions=[{"kind": "drain", "subject": "boxes", "amount": -3}]),
    )
    refused(game, "dead", v.release, who="Bob", effect=1)
    game.play(v.strike_many, who="Ada", power="boost", targets=["Bob"])
    game.play(v.resolve_due, which=1, faces=[6])
    game.play(v.wait, seconds=60)
    assert values(game["Bob"]).wound.state == "dead"


def test_turns_pass_out_of_combat_too():
    drained = {"kind": "drain", "subject": "strength", "amount": -5}
    game = table(
        hero(consciousness_lost=7, conditions=[drained]),
        hero("Bob", boxes=10, coma=True, characteristics={"vitality": 4}),
    )
    game.play(v.wait, seconds=30)
    assert (game["Ada"].consciousness_lost, game["Ada"].conditions[0].amount) == (1, -2)
    assert game["Bob"].vitality_lost == 3


def test_two_levels_of_regeneration_heal_a_slight_wound_each_minute_of_a_combat():
    game = table(armed(power("regeneration", 2), boxes=2))
    game.play(v.start_combat)
    on_to(game, 5, 10)
    assert game["Ada"].boxes == 2
    game.play(v.next_rank)
    assert game["Ada"].boxes == 0


def test_regeneration_gives_back_drained_boxes():
    drained = {"kind": "drain", "subject": "boxes", "amount": -2}
    game = table(armed(power("regeneration", 3), conditions=[drained]))
    game.play(v.wait, seconds=10)
    assert game["Ada"].conditions == ()


def test_combat_comes_back_on_the_action_after_going_flat_out():
    game = duel()
    game.play(v.start_combat)
    game.play(v.travel, who="Ada", way="running", metres=20)
    assert values(game["Ada"]).combat() == 0
    game.play(v.next_rank)
    assert "on 6 " in terms(game, v.strike, **AT_BOB, weapon="bare_hands")


def test_an_ambush_adds_nothing_to_a_blow_that_cannot_touch():
    game = duel(foe=[power("intangibility", 4, active=True)])
    game.play(v.strike, **AT_BOB, weapon="bare_hands", ambush=5, faces=HIT)
    assert game["Bob"].consciousness_lost == 0


def test_five_boxes_at_once_offer_the_optional_death():
    game = duel()
    game.play(v.wound, who="Bob", boxes=4)
    assert not game.system.reminders(game.scene)
    game.play(v.wound, who="Bob", boxes=5)
    offer = game.system.reminders(game.scene)[0].offer
    game.play(offer.rule, **offer.arguments)
    assert game["Bob"].boxes == 12


def test_a_costume_change_takes_half_an_action():
    game = duel(power("costume_change"))
    game.play(v.start_combat)
    game.play(v.switch_power, who="Ada", power="costume_change")
    assert game.scene.combat.half_spent == ("Ada",)


def test_a_lethal_field_burns_whom_its_owner_punches():
    game = duel(power("melee_attack", 5, "lethal_field", active=True))
    game.play(v.strike, **AT_BOB, weapon="bare_hands", faces=[*HIT, 1])
    assert [(due.power, due.target) for due in game.scene.due] == [("melee_attack", "Bob")]


def test_an_area_that_fails_its_roll_jams():
    game = duel(power("ranged_attack", 5, "area", "unreliable_8", "jams"))
    game.play(v.strike_many, who="Ada", power="ranged_attack", targets=["Bob"], faces=MISS)
    assert game["Ada"].powers[0].jammed and game.scene.due == ()


@pytest.mark.parametrize(
    ("way", "metres", "words"),
    [
        ("leaping", 84, "lasts 2 actions"),
        ("flight", 40, "+1 to dodge, and −2"),
        ("gliding", 5, "sinks"),
    ],
)
def test_a_move_says_what_it_leaves_to_the_game_master(way, metres, words):
    game = duel(power(way, 4, active=True))
    assert words in told(game, v.travel, who="Ada", way=way, metres=metres)


def test_other_calls_come_with_their_moves():
    game = table(
        armed(power("paralysis", 5), power("telekinesis", 4, "unreliable_8")),
        armed(power("barrier", 4, active=True), name="Bob", skills=["active_defence"]),
        hero("Cy", boxes=11, coma=True),
    )
    assert "Barrier" in told(game, v.use_power, **AT_BOB, power="paralysis")
    assert "throw" in told(game, v.move_mass, who="Ada", power="telekinesis")
    assert "from behind" in told(game, v.strike, **AT_BOB, weapon="bare_hands", ambush=1)
    game.edit("Cy", "care_rolls", 1)
    assert "daily Medicine" in game.system.reminders(game.scene)[0].text


def test_cards_take_sides_and_a_plain_attack_answers_the_opponent():
    game = Game(v, [*v.SYSTEM.ready_made[:2], *v.SYSTEM.opponents])
    sides = [v.SYSTEM.glance(game.scene, who).side for who in game.scene.characters]
    assert sides == ["Party"] * 2 + ["Opposition"] * len(v.SYSTEM.opponents)
    refused(game, "choose among", v.strike, who="Cinder")
    game.play(v.strike, who="Wharf rat", target="Cinder", faces=MISS)
    plain = step(game.scene, v.strike, who="Cinder").arguments
    assert (plain["target"], plain["weapon"]) == ("Wharf rat", "Spark whip")


def test_the_blinded_the_bound_and_the_sought_bring_their_calls():
    suffered = [
        {"kind": "blindness", "subject": "sight"},
        {"kind": "paralysis", "modifiers": ["fully_permeable"]},
    ]
    game = table(armed(power("inquisition", 5)), hero("Bob", boxes=1, conditions=suffered))
    calls = told(game, v.strike, **AT_BOB, weapon="bare_hands")
    assert "Bob is fighting blind" in calls and "passes through the bonds" in calls
    assert "−3 to +3" in told(game, v.use_power, **AT_BOB, power="inquisition")

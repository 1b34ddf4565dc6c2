"""Play at the table."""

import pytest

from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.values import values
from tests.showing import text
from tests.systems.playing import offers, refused
from tests.systems.variations.tables import armed, duel, hero, power, table

HIT = [1, 2]
BOLT = power("ranged_attack", 9)


def strike(game, faces, weapon="ranged_attack", **more):
    return game.play(v.strike, who="Ada", target="Bob", weapon=weapon, faces=faces, **more)


def use(game, kind, faces, target="Bob", **more):
    return game.play(v.use_power, who="Ada", target=target, power=kind, faces=faces, **more)


def marks(who):
    return who.consciousness_lost, who.boxes


def hits_on(game, weapon, **more):
    odds = v.attack_odds(game["Ada"], game["Bob"], weapon, **more).odds("hit")
    return next(n for n in range(2, 12) if v.check(n).odds("success") == odds)


def to_next_turn(game):
    turn = game.scene.combat.turn
    while game.scene.combat.turn == turn:
        game.play(v.next_rank)


@pytest.mark.parametrize(
    ("fields", "trait", "value"),
    [
        ({}, "perception", 6),
        ({"base_five": True}, "ego", 7),
        ({"skills": [("stealth", 3)], "characteristics": {"dexterity": 3}}, "stealth", 11),
        ({"usages": ["stealth"], "characteristics": {"dexterity": 5}}, "stealth", 4),
        ({"boxes": 6, "skills": ["general_ranks"]}, "strength", 5),
        ({"powers": [power("skill", 2, subject="stealth")]}, "stealth", 8),
        ({"powers": [power("characteristic", 3, subject="ego")]}, "ego", 9),
        ({"powers": [power("natural_sense", 1, ("keen", 2))]}, "natural_sense", 10),
    ],
)
def test_rolls_from_the_sheet(fields, trait, value):
    entry = table(hero(**fields)).play(v.attempt, who="Ada", trait=trait, faces=[3, 4])
    assert entry.outcome.margin == value - 7


@pytest.mark.parametrize(
    ("attack", "guard", "wanted"),
    [
        (BOLT, [], (9, 5)),
        (BOLT, [power("defence", 3, active=True)], (6, 3)),
        (BOLT, [power("defence", 3)], (9, 5)),
        (BOLT, [power("defence", 3, "permanent")], (6, 3)),
        (power("ranged_attack", 9, "piercing"), [power("defence", 3, active=True)], (8, 4)),
        (
            power("ranged_attack", 9, "piercing"),
            [power("defence", 3, "resilient", active=True)],
            (6, 3),
        ),
        (
            power("aggravated_ranged_attack", 9),
            [power("defence", 9, reinforced=4, active=True)],
            (6, 6),
        ),
        (power("ranged_attack", 9, "out_of_phase"), [power("defence", 9, active=True)], (10, 0)),
        (
            power("impulse", 9),
            [power("psychic_defence", 4), power("defence", 9, active=True)],
            (6, 0),
        ),
        (BOLT, [power("barrier", 10, active=True)], (0, 0)),
        (BOLT, [power("density", 3, active=True)], (7, 3)),
        (power("melee_attack", 7), [], (9, 5)),
    ],
)
def test_an_attack_marks_the_targets_sheet(attack, guard, wanted):
    game = duel(attack, foe=guard)
    strike(game, [*HIT, 5, 5], attack["kind"])
    assert marks(game["Bob"]) == wanted


def test_a_broken_barrier_is_gone():
    game = duel(BOLT, foe=[power("barrier", 6, active=True)])
    strike(game, [*HIT, 4, 4])
    strike(game, [*HIT, 2, 2])
    assert game["Bob"].consciousness_lost == 1 + 3
    walled = duel(BOLT, power("barrier", 6, active=True))
    refused(walled, "own Barrier", v.strike, who="Ada", target="Bob", weapon="ranged_attack")


def test_intangibility_works_both_ways():
    ghost = power("intangibility", 4, active=True)
    for game in (duel(BOLT, foe=[ghost]), duel(BOLT, ghost)):
        strike(game, HIT)
        assert marks(game["Bob"]) == (0, 0)
    game = duel(power("ranged_attack", 9, "coherent"), foe=[ghost])
    strike(game, [*HIT, 1, 2])
    assert marks(game["Bob"]) == (2, 1)


def test_what_changes_the_roll_to_hit():
    knife = power("ranged_attack", 2, subject="thrown")
    game = duel(knife, power("melee_attack", 3, "area"), skills=[("combat", 2, "", "thrown")])
    assert [hits_on(game, w) for w in ("ranged_attack", "bare_hands")] == [10, 6]
    assert hits_on(game, "ranged_attack", distance=45, to_dodge=1) == 7
    far = {"who": "Ada", "target": "Bob", "weapon": "ranged_attack", "distance": 101}
    refused(game, "out of reach", v.strike, **far)
    game.edit("Bob", "skills", ["dodge"])
    assert [hits_on(game, w) for w in ("bare_hands", "melee_attack")] == [4, 6]


def test_martial_manoeuvres():
    art = ("Fencing", ["offensive_strike", "evade"], "Blade", 1)
    game = duel(power("aggravated_melee_attack", 5, name="Blade"), martial_arts=[art])
    # 5, plus Strength 2, plus (3 + 1) / 2, is level 9: two dice.
    strike(game, [*HIT, 1, 2], "Blade", manoeuvre="offensive_strike")
    assert marks(game["Bob"]) == (3, 3)
    assert hits_on(game, "Blade", manoeuvre="offensive_strike") == 5
    game.play(v.start_combat)
    game.play(v.take_action, who="Ada", manoeuvre="evade")
    assert values(game["Ada"]).dodge() == 6


def test_unreliable_powers_jam_or_burn_out():
    for modifier, faces, lost in (("jams", [6, 5], 0), ("burns_out", [6, 5, *HIT, 2, 2], 3)):
        game = duel(power("ranged_attack", 9, "unreliable_8", modifier))
        strike(game, faces)
        assert game["Bob"].consciousness_lost == lost
        refused(game, "out of order", v.strike, who="Ada", target="Bob", weapon="ranged_attack")


def test_unreliable_and_ablative_defences():
    game = duel(BOLT, foe=[power("defence", 2, "ablative", active=True)])
    strike(game, [*HIT, 2, 2])
    strike(game, [*HIT, 6, 5, 1, 2])
    assert game["Bob"].consciousness_lost == 1 + 2


def test_charges_are_shared_in_a_framework_and_come_back():
    guns = [power(kind, 5, framework="Gun") for kind in ("ranged_attack", "blindness")]
    game = duel(*guns, frameworks=[("Gun", "alternative", 0, ["charges_1"])])
    strike(game, [6, 6])
    refused(game, "no charges", v.use_power, who="Ada", target="Bob", power="blindness")
    game.play(v.rest, who="Ada")
    assert not use(game, "blindness", [6, 6]).outcome.success


def test_an_alternative_runs_one_power_at_a_time():
    powers = [power(kind, 9, framework="A") for kind in ("flight", "defence", "ranged_attack")]
    game = duel(*powers, frameworks=[("A", "alternative")])
    for kind in ("flight", "defence"):
        game.play(v.switch_power, who="Ada", power=kind)
    assert [p.active for p in game["Ada"].powers] == [False, True, False]
    strike(game, [6, 6])
    assert not any(p.active for p in game["Ada"].powers)


@pytest.mark.parametrize(
    ("others", "cost"),
    [
        ([power("flight", active=True)], 0),
        ([power(kind, active=True) for kind in ("flight", "defence", "growth")], 2),
        ([power(kind, 1, "linked", active=True) for kind in ("flight", "defence")], 0),
        ([power("flight", active=True), power("defence", 1, "permanent"), power("running", 2)], 0),
        ([power("defence", 6, "tiring", reinforced=10, active=True)], 2),
    ],
)
def test_concentration_and_fatigue_cost_conscience(others, cost):
    game = duel(BOLT, *others)
    strike(game, [6, 6])
    assert marks(game["Ada"]) == (cost, 0)


def test_growth_changes_the_sheet_while_it_is_on():
    game = table(armed(power("growth", 6)))
    game.play(v.switch_power, who="Ada", power="growth")
    game.play(v.wound, who="Ada", lost=10, boxes=12)
    shown = text(game["Ada"])
    for fact in ("Strength 8", "Conscience: 10 / 20", "12 / 16", "Serious (−2)", "Dodge: −4"):
        assert fact in shown
    game.play(v.switch_power, who="Ada", power="growth")
    assert "Conscience: −2 / 8" in text(game["Ada"]) and "6 / 10" in text(game["Ada"])


def test_the_ten_ranks():
    game = table(
        *(
            hero(name, characteristics={"celerity": n})
            for name, n in zip("ABC", (1, 2, 3), strict=True)
        )
    )
    game.play(v.start_combat)
    order = []
    for _ in range(6):
        order.append((game.scene.combat.rank, "".join(game.scene.combat.waiting)))
        game.play(v.next_rank)
    assert order == [(10, "CB"), (4, "C"), (5, "B"), (6, "A"), (8, "C"), (10, "CB")]
    refused(game, "no action left on rank 4", v.strike, who="A", target="B", weapon="bare_hands")


def test_a_held_action_keeps_until_the_next_own_rank():
    game = table(armed(BOLT), hero("Bob", characteristics={"celerity": 3}))
    game.play(v.start_combat)
    game.play(v.hold_action, who="Ada")
    game.play(v.next_rank)
    assert (game.scene.combat.rank, game.scene.combat.holding) == (4, ("Ada",))
    strike(game, [6, 6])
    refused(game, "no action", v.strike, who="Ada", target="Bob", weapon="ranged_attack")
    game.undo()
    game.play(v.next_rank)
    assert (game.scene.combat.waiting, game.scene.combat.holding) == (("Ada",), ())


def test_ties_and_slowing_down():
    game = duel()
    game.play(v.start_combat)
    assert game.play(v.break_tie, faces=[2, 5]).outcome.first == "Bob"
    assert game.scene.combat.waiting == ("Bob", "Ada") and "break_tie" not in offers(game)
    game.play(v.slow_down, who="Bob", celerity=1)
    game.play(v.next_rank)
    assert game.scene.combat.waiting == ("Ada",)


@pytest.mark.parametrize(("faces", "lost"), [([6, 6], 6 - 2 - 2), ([4, 4, 1, 1], 6 + 1 - 2)])
def test_recovering_drops_the_dodge_and_is_spoilt_by_damage(faces, lost):
    game = table(armed(BOLT), hero("Bob", consciousness_lost=6))
    game.play(v.start_combat)
    game.play(v.recover, who="Bob")
    strike(game, faces)
    game.play(v.next_rank)
    assert game["Bob"].consciousness_lost == lost


def test_a_coma_kills_unless_it_is_treated():
    game = table(hero(skills=["medicine"]), hero("Bob", boxes=10))
    game.play(v.start_combat)
    game.play(v.take_action, who="Bob")
    game.play(v.strain, who="Bob", faces=[2])
    game.play(v.next_rank)
    assert "cling_on" in offers(game)
    game.play(v.cling_on, who="Bob", faces=[1, 2])
    to_next_turn(game)
    assert (game["Bob"].coma, game["Bob"].vitality_lost) == (True, 1)
    untreated = table(*game.scene.characters)
    untreated.play(v.start_combat)
    to_next_turn(untreated)
    assert "Dead" in text(untreated["Bob"])
    game.play(v.give_first_aid, who="Ada", patient="Bob", faces=HIT)
    to_next_turn(game)
    # Five days for the point of Vitality, a month each from 10, 8 and 6, a week, then a day.
    assert v.healing_time(game["Bob"]).column("Days") == [0, 5, 35, 65, 95, 102, 103]


def test_first_aid_works_once():
    game = table(hero(skills=["medicine"]), hero("Bob", boxes=7))
    game.play(v.give_first_aid, who="Ada", patient="Bob", faces=[*HIT, 2])
    refused(game, "nothing more", v.give_first_aid, who="Ada", patient="Bob")
    game.play(v.rest, who="Bob", days=13)
    assert game["Bob"].boxes == 3


def test_an_adjustment_moves_points_and_fades():
    game = duel(power("two_way_drain", 5, subject="vitality"))
    use(game, "two_way_drain", [*HIT, 4])
    assert use(game, "two_way_drain", [*HIT, 6]).outcome.amount == 2
    ada, bob = values(game["Ada"]), values(game["Bob"])
    assert (ada.rolls["vitality"][1], bob.rolls["vitality"][1], bob.consciousness) == (8, 4, 8)
    game.play(v.start_combat)
    game.play(v.next_rank)
    assert [who.conditions[0].amount for who in game.scene.characters] == [5, -5]


def test_a_positive_adjustment_heals_for_good():
    game = table(armed(power("boost", 5, subject="boxes")), hero("Bob", boxes=4))
    use(game, "boost", [3])
    assert (game["Bob"].boxes, game["Bob"].conditions) == (1, ())


def test_blindness_lasts_for_the_victims_actions():
    game = duel(power("blindness", 5), foe=[power("sense_defence", 2), power("impulse", 3)])
    game.play(v.start_combat)
    use(game, "blindness", [*HIT, 4])
    refused(game, "needs sight", v.strike, who="Bob", target="Ada", weapon="impulse")
    game.play(v.next_rank)
    assert game["Bob"].conditions[0].amount == 1
    game.play(v.next_rank)
    assert game["Bob"].conditions == ()


def test_bonds_shield_their_prisoner_until_they_break():
    game = duel(power("paralysis", 5), BOLT)
    use(game, "paralysis", [*HIT, 4])
    refused(game, "paralysed", v.strike, who="Bob", target="Ada", weapon="bare_hands")
    strike(game, [4, 4, 3, 4])
    assert (game["Bob"].conditions[0].amount, marks(game["Bob"])) == (2, (0, 0))
    strike(game, [4, 4, 5, 5])
    assert (game["Bob"].conditions, marks(game["Bob"])) == ((), (2, 1))


def test_bonds_that_ricochet():
    game = duel(power("paralysis", 5, "ricochet"), foe=[BOLT])
    use(game, "paralysis", [*HIT, 4])
    for faces in ([3, 3], [4, 4]):
        entry = game.play(v.break_free, who="Bob", weapon="ranged_attack", faces=faces)
    assert (entry.outcome.effort, game["Bob"].consciousness_lost) == ("whole_action", 5)


def test_a_psychic_hold_and_the_rolls_to_end_it():
    game = duel(power("compulsion", 9), foe=[power("psychic_defence", 2)])
    assert use(game, "compulsion", [*HIT, 4, 4], depth="deep").outcome.amount == 2
    outcomes = [game.play(v.resist, who="Bob", faces=[2, 3]).outcome.success for _ in range(2)]
    assert (outcomes, game["Bob"].conditions) == ([False, True], ())


def test_a_cumulative_transformation():
    game = duel(power("major_transformation", 9, "cumulative"))
    results = [use(game, "major_transformation", [*HIT, 3, 3]).outcome.success for _ in range(2)]
    assert results == [False, True] and game["Bob"].conditions[0].complete
    refused(game, "oneself", v.use_power, who="Ada", target="Ada", power="major_transformation")


def test_reshaping_in_combat_takes_a_control_roll():
    game = duel(frameworks=[("C", "conception", 12)], skills=[("control", 3)])
    game.play(v.start_combat)
    change = {"who": "Ada", "framework": "C", "powers": [power("flight", 7)]}
    game.play(v.reshape, faces=[4, 4], **change)
    assert (game["Ada"].powers, game.scene.combat.waiting) == ((), ("Bob",))
    game.undo()
    game.play(v.reshape, faces=[3, 4], **change)
    assert game["Ada"].powers[0].framework == "C"


def test_someone_who_is_down_does_not_hold_up_the_rank():
    game = table(hero(consciousness_lost=9), hero("Bob"))
    game.play(v.start_combat)
    assert (offers(game)["recover"]["who"].name, offers(game)["strike"]["who"].name) == (
        "Ada",
        "Bob",
    )


def test_the_table_of_manoeuvres():
    """Lines 736 to 744."""
    assert {name.value: tuple(rest) for name, *rest in v.manoeuvres().rows} == {
        "strike": (0, 1, 2),
        "defensive_strike": (0, 2, 0),
        "killing_strike": (-1, 0, 0),
        "offensive_strike": (-1, 0, 3),
        "disarm": (0, 1, 2),
        "evade": (0, 4, 0),
        "parry": (1, 1, 0),
        "throw": (0, 1, 0),
        "grab": (0, -1, 3),
    }


@pytest.mark.parametrize(
    ("faces", "outcome"), [([2, 3, 2, 3], (False, 0)), ([2, 2, 2, 3], (True, 1))]
)
def test_stealth_meets_perception_and_a_tie_goes_to_the_defender(faces, outcome):
    """Lines 162 to 164."""
    game = duel(skills=["stealth"])
    assert (
        game.play(v.oppose, who="Ada", trait="stealth", target="Bob", faces=faces).outcome
        == outcome
    )

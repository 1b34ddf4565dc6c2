"""Rules that show only over several moves, or on a second path. Numbers in brackets are lines of
the rulebook. Unless a sheet says otherwise: Combat 8, dodge 2, natural resistance 1."""

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.values import values
from tests.systems.variations.tables import armed, duel, hero, power, table

AT_BOB = {"who": "Ada", "target": "Bob"}
GHOST = power("intangibility", 4, active=True)
UNSEEN = power("invisibility", 2, subject="sight", active=True)
PHASE = {"who": "Ada", "power": "intangibility"}


def refused(game, words, move, **arguments):
    with pytest.raises(RpgkitError, match=words):
        game.play(move, **arguments)


def fighting(game):
    game.play(v.start_combat)
    return game


MIND = [power(kind, 9) for kind in ("inquisition", "transmission", "compulsion", "impulse")]


@pytest.mark.parametrize("who, target", [("Ada", "Bob"), ("Bob", "Ada")])
@pytest.mark.parametrize("depth", ["surface", "deep"])
def test_an_inquisition_stands_in_for_sight_as_far_as_its_depth(depth, who, target):
    """At Ego, only talk [2286]. At Ego + 2, any psychic force [2287]. Both ways [2300]."""
    game = duel(*MIND, UNSEEN, foe=[*MIND, UNSEEN])
    game.play(
        v.use_power, **AT_BOB, power="inquisition", intent={"depth": depth}, faces=[1, 2, 3, 3]
    )
    pair = {"who": who, "target": target}
    game.play(v.use_power, **pair, power="transmission", faces=[1, 2, 3, 3])
    assert values(game[target]).suffering("transmission")
    for move, more in (
        (v.strike, {"weapon": "impulse"}),
        (v.use_power, {"power": "compulsion"}),
        (v.use_power, {"power": "transmission", "intent": {"depth": "deep"}}),
    ):
        if depth == "deep":
            game.play(move, **pair, **more, faces=[1, 2, 3, 3])
        else:
            refused(game, "needs sight", move, **pair, **more)


@pytest.mark.parametrize("on", [True, False])
def test_intangibility_changes_once_in_an_action(on):
    """[1385]"""
    game = fighting(duel(GHOST | {"active": on}))
    game.play(v.switch_power, **PHASE)
    game.play(v.travel, who="Ada")
    refused(game, "once", v.switch_power, **PHASE)
    game.play(v.next_rank)
    game.play(v.switch_power, **PHASE)
    assert values(game["Ada"]).intangible is on


def test_neither_a_level_nor_an_alternative_changes_intangibility_twice():
    """[1385]"""
    game = fighting(duel(GHOST))
    game.play(v.limit_power, **PHASE, level=3)
    refused(game, "once", v.limit_power, **PHASE)
    both = power("intangibility", 4, framework="Mist"), power("ranged_attack", 5, framework="Mist")
    game = fighting(duel(*both, frameworks=[{"name": "Mist", "kind": "alternative"}]))
    game.play(v.switch_power, **PHASE)
    refused(game, "once", v.strike, **AT_BOB, weapon="ranged_attack")


def test_a_delayed_attack_keeps_its_manoeuvre_and_its_ambush():
    """Level 2, +2 for Strength, +3 for the manoeuvre [739]: 1D½, on 5 or less. Then +2 [912]."""
    art = {"name": "Staff", "weapon": "Staff", "manoeuvres": ["offensive_strike"]}
    game = duel(power("melee_attack", 2, "delayed_1_turn", name="Staff"), martial_arts=[art])
    game.play(v.strike, **AT_BOB, weapon="Staff", manoeuvre="offensive_strike", terms={"ambush": 2})
    game.play(v.wait, seconds=10)
    game.play(v.resolve_due, faces=[3, 3])
    assert game["Bob"].consciousness_lost == 0
    game.undo()
    game.play(v.resolve_due, faces=[2, 3, 3, 2])
    assert game["Bob"].consciousness_lost == 5 + 2 - 1


def test_a_continuous_attack_surprises_once():
    """[912]"""
    game = fighting(duel(power("ranged_attack", 5, "continuous")))
    game.play(v.strike, **AT_BOB, weapon="ranged_attack", terms={"ambush": 2}, faces=[2, 2, 1])
    game.play(v.next_rank)
    game.play(v.resolve_due, faces=[3])
    assert game["Bob"].consciousness_lost == 3 - 1


def test_a_boost_over_an_area_can_be_refused():
    """It must then hit [1170]."""
    game = table(armed(power("boost", 5, "area", subject="strength")), hero("Bob"), hero("Cy"))
    game.play(v.strike_many, who="Ada", power="boost", targets=["Bob", "Cy"])
    game.play(v.resolve_due, unwilling=True, faces=[4, 4])
    game.play(v.resolve_due, faces=[4])
    assert [[c.amount for c in game[name].conditions] for name in ("Bob", "Cy")] == [[], [4]]


def test_an_ambush_adds_to_an_area():
    """[912]"""
    game = duel(power("ranged_attack", 5, "area"))
    game.play(v.strike_many, who="Ada", power="ranged_attack", targets=["Bob"], terms={"ambush": 2})
    game.play(v.resolve_due, faces=[2, 2, 3])
    assert game["Bob"].consciousness_lost == 3 + 2 - 1


def test_a_psychic_force_over_an_area_names_its_depth():
    """A roll of 7 is 1 over Ego + 4 [2141, 2196]."""
    game = duel(power("compulsion", 9, "area"))
    game.play(
        v.strike_many, who="Ada", power="compulsion", targets=["Bob"], intent={"depth": "memory"}
    )
    game.play(v.resolve_due, faces=[2, 2, 3, 4])
    assert game["Bob"].conditions[0].amount == 1


def test_an_area_reaches_someone_once():
    """[3560]"""
    game = duel(power("ranged_attack", 5, "area"))
    refused(game, "twice", v.strike_many, who="Ada", power="ranged_attack", targets=["Bob", "Bob"])


def test_a_bonus_that_went_to_the_dodge_does_not_aim_a_linked_attack():
    """It serves one or the other [774], so a 7 misses."""
    blades = [power("melee_attack", 1, "linked", name=n, subject="edged") for n in ("Axe", "Knife")]
    game = fighting(duel(*blades, skills=[{"kind": "combat", "group": "edged"}]))
    game.play(v.strike, **AT_BOB, weapon="Axe", to_dodge=2, faces=[3, 4])
    assert not game.play(v.resolve_due, faces=[3, 4]).outcome.hit


@pytest.mark.parametrize("area", [False, True])
def test_any_shot_loses_track_of_the_invisible(area):
    """At range, the Perception roll is made again [1436]."""
    game = duel(power("paralysis", 5, "area"), foe=[UNSEEN])
    game.play(v.perceive, **AT_BOB, faces=[1, 2])
    if area:
        game.play(v.strike_many, who="Ada", power="paralysis", targets=["Bob"], distance=5)
        assert game["Ada"].located == ("Bob",)
        game.play(v.resolve_due, faces=[6, 6])
    else:
        game.play(v.use_power, **AT_BOB, power="paralysis", distance=5, faces=[6, 6])
    assert game["Ada"].located == ()


def test_a_power_that_fails_to_come_on_costs_the_action():
    """[3608]"""
    game = fighting(duel(power("flight", 4, "unreliable_7")))
    game.play(v.switch_power, who="Ada", power="flight", faces=[4, 4])
    refused(game, "no action", v.switch_power, who="Ada", power="flight")
    game.play(v.next_rank)
    game.play(v.switch_power, who="Ada", power="flight", faces=[3, 4])
    assert "Ada" in game.scene.combat.waiting


def test_going_flat_out_takes_a_whole_action():
    """[498]"""
    game = fighting(duel())
    game.play(v.travel, who="Ada")
    refused(game, "half an action", v.take_action, who="Ada", flat_out=True)


@pytest.mark.parametrize("halves", [1, 2])
def test_half_a_move_strains_a_critical_wound(halves):
    """Once for each action not spent lying still [597]."""
    game = fighting(duel(boxes=10))
    for _ in range(halves):
        game.play(v.travel, who="Ada")
    game.play(v.next_rank)
    assert game.scene.combat.strained == ("Ada",)


def test_the_intangible_move_nothing_and_tend_nobody():
    """[1367], but for a Tangible power [1387]."""
    lifts = power("telekinesis", 4), power("telekinesis", 4, "tangible", name="Grip")
    game = table(armed(GHOST, *lifts, skills=["medicine"]), hero("Bob", boxes=2))
    refused(game, "Intangibility", v.give_first_aid, who="Ada")
    refused(game, "Intangibility", v.move_mass, who="Ada", power="telekinesis")
    game.play(v.move_mass, who="Ada", power="Grip")


@pytest.mark.parametrize(
    "more",
    [
        {"conditions": [{"kind": "boost", "subject": "vitality", "amount": 6}]},
        {"powers": [power("characteristic", 2, "no_abilities", subject="vitality")]},
    ],
)
def test_vitality_that_leaves_the_abilities_alone_still_meets_a_blow(more):
    """Resistance stays 1 [1198, 1890]. Vitality 4 divides the 8 [416], and comes off the
    knockback: 9 − 1 − 4 [3526]."""
    game = table(armed(power("ranged_attack", 9)), hero("Bob", **more))
    game.play(v.strike, **AT_BOB, weapon="ranged_attack", faces=[2, 2, 4, 5])
    assert (game["Bob"].consciousness_lost, game["Bob"].boxes) == (8, 2)
    game.play(v.knock_back, blow="Bob", faces=[1])
    assert game["Bob"].knocked_back == 4


def test_an_adjustment_reaches_a_skill_that_has_no_roll():
    """Each point of the skill is +2 to dodge [770, 1160]."""
    game = table(armed(power("drain", 5, subject="dodge")), hero("Bob", skills=[("dodge", 2)]))
    game.play(v.use_power, **AT_BOB, power="drain", faces=[1, 1, 1])
    assert values(game["Bob"]).dodge() == 2 + 2


@pytest.mark.parametrize("first_blow", [False, True])
def test_equal_dice_act_together_wherever_they_stand_in_the_order(first_blow):
    """[516] Bob's blow is of the same instant as Cy's. Ada's comes before."""
    game = fighting(
        table(*(armed(power("ranged_attack", 9), name=n) for n in ("Ada", "Bob", "Cy")))
    )
    game.play(v.break_tie, faces=[6, 3, 3])
    if first_blow:
        game.play(v.strike, who="Ada", target="Cy", faces=[2, 2, 5, 5])
        refused(game, "down", v.strike, who="Cy", target="Bob")
    else:
        game.play(v.take_action, who="Ada")
        game.play(v.strike, who="Bob", target="Cy", faces=[2, 2, 5, 5])
        game.play(v.strike, who="Cy", target="Bob", faces=[2, 2, 5, 5])
        assert not values(game["Bob"]).standing


def test_a_barrier_comes_back_on_with_an_action():
    """It works both ways [1845], so whoever drops it to attack is open until their next."""
    game = fighting(duel(power("barrier", 4, active=True)))
    game.play(v.switch_power, who="Ada", power="barrier")
    game.play(v.strike, **AT_BOB, faces=[6, 6])
    refused(game, "no action", v.switch_power, who="Ada", power="barrier")

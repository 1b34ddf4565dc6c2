"""Bonds, Telekinesis, the unseen and adjustments, and what the table offers around them.

Unless a sheet says otherwise every characteristic is 2: Combat 8, dodge 2, Conscience 8.
"""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.rules import Step
from rpgkit.rules.values.kinds import Context
from rpgkit.systems import variations as v
from rpgkit.systems.variations import prompts
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.views.story.journal import account_of
from rpgkit.widgets.panels.form import Form
from tests.systems.variations.tables import armed, duel, hero, power, table, terms

AB = {"who": "Ada", "target": "Bob"}
LIFT = AB | {"power": "telekinesis"}
NET = {"kind": "paralysis", "amount": 4, "defence": 5, "modifiers": ["fully_permeable"]}
BLIND = {"kind": "blindness", "amount": 3, "subject": "sight"}
UNSEEN = power("invisibility", 2, subject="sight", active=True)


def calls(game, move, **arguments):
    return Step(game.scene, move, arguments).turn.reminders


def levels(who):
    return [values(who).level(item) for item in bought(who).values()]


def test_a_blow_aimed_at_permeable_bonds_meets_them():
    """[2844-2848]: 2D roll 7. That passes through, or takes 7 − 5 = 2 of their 4 boxes."""
    game = table(armed(power("ranged_attack", 9)), hero("Bob", conditions=[NET]))
    (call,) = calls(game, v.strike, **AB)
    game.play(v.strike, **AB, faces=[2, 2, 3, 4])
    assert (game["Bob"].conditions[0].amount, game["Bob"].consciousness_lost) == (4, 6)
    game.undo()
    game.play(call.offer.rule, **call.offer.arguments, faces=[2, 2, 3, 4])
    assert (game["Bob"].conditions[0].amount, game["Bob"].consciousness_lost) == (2, 0)


def test_a_delayed_blow_stays_aimed_at_the_bonds():
    """[2810, 2848]: 11 breaks 5 + 4, and 2 less natural resistance 1 reach the prisoner."""
    late = power("ranged_attack", 9, "delayed_1_turn")
    game = table(armed(late), hero("Bob", conditions=[NET]))
    game.play(v.strike, **AB, weapon="ranged_attack", at_bonds=True)
    game.play(v.wait, seconds=10)
    game.play(v.resolve_due, faces=[2, 2, 5, 6])
    assert (game["Bob"].conditions, game["Bob"].consciousness_lost) == ((), 1)


@pytest.mark.parametrize(
    ("set_", "shows", "needed"),
    [
        ({}, False, 6),
        ({"unaware": True}, False, 8),
        ({"ambush": 1}, False, 8),
        ({"unaware": True}, True, 2),
    ],
)
def test_nobody_dodges_an_unseen_shot_of_which_they_are_unaware(set_, shows, needed):
    """[1430-1432]: a dodge of 6 loses 4, or all if unaware, but nothing against a visible shot."""
    shot = power("ranged_attack", 5, *(() if shows else ["imperceptible"]))
    game = table(armed(shot, UNSEEN), hero("Bob", characteristics={"dexterity": 6}))
    assert f"hits on {needed} or less" in terms(game, v.strike, **AB, distance=10, terms=set_)


@pytest.mark.parametrize(("set_", "needed"), [({}, 4), ({"unaware": True}, 6), ({"ambush": 1}, 6)])
@pytest.mark.parametrize(
    ("attack", "bonus"),
    [(power("ranged_attack", 5), "dodge"), (power("ranged_attack", 5, "psychic"), "mind_dodge")],
)
def test_a_dodge_bonus_needs_its_owner_to_know_of_the_attack(attack, bonus, set_, needed):
    """[778, 780]: Combat 8 less a dodge of 2 + 2, or of 2 alone."""
    game = table(armed(attack), hero("Bob", skills=[bonus]))
    assert f"hits on {needed} or less" in terms(game, v.strike, **AB, terms=set_)


def test_a_dodge_bonus_is_no_help_against_an_unexpected_power():
    """[778]: Combat 8 less Dexterity 2."""
    game = table(armed(power("blindness", 5)), hero("Bob", skills=["dodge"]))
    said = terms(game, v.use_power, **AB, power="blindness", terms={"unaware": True})
    assert "hits on 6 or less" in said


def test_an_unseen_blindness_is_not_dodged_either():
    """[1431, 1918]"""
    flash = power("blindness", 5, "imperceptible")
    game = table(armed(flash, UNSEEN), hero("Bob", characteristics={"dexterity": 6}))
    said = terms(game, v.use_power, **AB, power="blindness", distance=10, terms={"unaware": True})
    assert "hits on 8 or less" in said


def test_telekinesis_must_hit_whom_it_lifts():
    """[2356-2360]: Strength 3 moves 100 kg at 5 m. Combat 8 − dodge 2 − 1 for 20 m is 5."""
    game = duel(power("telekinesis", 3))
    said = terms(game, v.move_mass, **LIFT, distance=20)
    assert "moves 5 m an action" in said
    assert not game.play(v.move_mass, **LIFT, distance=20, faces=[3, 3]).outcome.success
    assert game.play(v.move_mass, **LIFT, distance=20, faces=[2, 3]).outcome.success
    assert account_of(game.journal[-1]).events == ["Bob is lifted off the ground."]


def test_telekinesis_lifts_neither_its_owner_nor_someone_too_heavy():
    """[2354, 1303]: Density 1 makes 400 kg, and Strength 3 lifts 200."""
    game = duel(power("telekinesis", 3), foe=[power("density", 1, active=True)])
    with pytest.raises(RpgkitError, match="too heavy"):
        game.play(v.move_mass, **LIFT)
    with pytest.raises(RpgkitError, match="Ada"):
        game.play(v.move_mass, who="Ada", power="telekinesis", target="Ada")


def test_someone_who_clings_is_offered_a_contest_against_telekinesis():
    """[1128-1132]"""
    game = duel(power("telekinesis", 3), foe=[power("clinging", 6, active=True)])
    (call,) = calls(game, v.move_mass, **LIFT)
    assert call.offer.arguments == {"strength": 3, "opponent": 6}


@pytest.mark.parametrize(
    ("kinds", "left"),
    [
        (["ranged_attack"], [5]),
        (["ranged_attack", "melee_attack"], [9, 5]),
        (["aggravated_ranged_attack"], [9]),
    ],
)
def test_an_adjustment_of_attack_reaches_blades_and_guns(kinds, left):
    """[1164, 1174]: any Attack, though never an aggravated one."""
    game = duel(power("drain", 5, subject="melee_attack"), foe=[power(k, 9) for k in kinds])
    game.play(v.use_power, **AB, power="drain", faces=[2, 2, 4])
    assert levels(game["Bob"]) == left


def test_an_adjustment_of_a_whole_group_has_one_ceiling():
    """[1182]: 1D takes 6 in all, so 4 from one power leave 2 for the next."""
    drain = power("drain", 5, "whole_group", subject="ranged_attack")
    game = duel(drain, foe=[power("ranged_attack", 9), power("flight", 9)])
    game.play(v.use_power, **AB, power="drain", faces=[2, 2, 4])
    game.edit("Ada", "powers", [drain | {"subject": "flight"}])
    game.play(v.use_power, **AB, power="drain", faces=[2, 2, 5])
    assert levels(game["Bob"]) == [5, 7]


def test_an_order_must_be_heard():
    """[2184]"""
    said = [
        call.text
        for call in calls(duel(power("compulsion", 5)), v.use_power, **AB, power="compulsion")
    ]
    assert "Bob obeys only an order that they can hear and understand." in said


@pytest.mark.parametrize(
    ("move", "aim"), [(v.use_power, {"target": "Bob"}), (v.strike_many, {"targets": ["Bob"]})]
)
def test_every_attack_recalls_blindness_and_a_vulnerability(move, aim):
    """[1928, 3977]"""
    weak = {"name": "Ice", "category": "vulnerability"}
    frost = power("paralysis", 5, "area", tags=["ice"])
    game = table(armed(frost, conditions=[BLIND]), hero("Bob", handicaps=[weak]))
    said = [call.text for call in calls(game, move, who="Ada", power="paralysis", **aim)]
    assert "Ada is fighting blind. Set a modifier." in said
    assert "Bob is vulnerable to this. You may add harm." in said


@pytest.mark.parametrize(
    ("sense", "hidden", "needed"), [("sight", [], 8), ("sight", [UNSEEN], 6), ("taste", [], 6)]
)
def test_a_keen_sense_counts_in_an_opposed_perception(sense, hidden, needed):
    """[3035]: +2 with one sense, on a Perception of 6."""
    keen = power("natural_sense", 1, "keen", subject=sense)
    game = duel(*hidden, foe=[keen], skills=["stealth"])
    assert f"Bob needs {needed} or less" in terms(game, v.oppose, **AB, trait="stealth")


def test_daily_care_is_a_touch():
    """[3438, 599]"""
    field = power("melee_attack", 5, "lethal_field", "permanent", active=True)
    game = table(hero(skills=["medicine"]), armed(field, name="Bob", care_rolls=1))
    game.play(v.keep_alive, who="Ada", patient="Bob", faces=[2, 2])
    assert [(due.who, due.target) for due in game.scene.due] == [("Bob", "Ada")]


def test_a_passenger_leaves_a_fixed_focus_behind():
    """[3650]"""
    gun = power("ranged_attack", 9, "loose_obvious_focus", "fixed_focus")
    game = duel(power("teleportation", 4, "area", "ranged", active=True), foe=[gun])
    game.play(v.travel, who="Ada", way="teleportation", passengers=["Bob"])
    assert game["Bob"].powers[0].focus_lost


def test_the_journal_says_how_much_time_has_passed():
    game = duel()
    game.play(v.wait, seconds=45)
    game.play(v.rest, who="Ada", days=3)
    told = [account_of(entry).title for entry in game.journal[-2:]]
    assert told == ["Time passes: 45 s", "Days pass for Ada: 3"]


def test_a_defence_that_a_knockout_stopped_is_offered_again():
    """[1102]"""
    game = Game(v)
    game.play(v.wound, who="Cinder", lost=12)
    game.play(v.wait, seconds=60)
    game.play(v.start_combat, cast=["Cinder"])
    offer = next(o for o in prompts.prompts(game.scene) if o.rule is v.switch_power)
    assert offer.label == "Cinder switches on Ash cloak"
    game.play(offer.rule, **offer.arguments)
    assert values(game["Cinder"]).defence() == 3
    assert all(o.rule is not v.switch_power for o in prompts.prompts(game.scene))


def shown(game, move, **arguments):
    return {
        c.label: c
        for c in Form(move, Context(game.scene, game.scene.characters), arguments).controls(
            at_table=True
        )[0]
    }


def test_a_panel_offers_only_what_applies():
    game = Game(v)
    game.play(v.wound, who="Cinder", boxes=2)
    assert shown(game, v.strike, who="Cinder")["Weapon"].value == "Spark whip"
    assert len(shown(game, v.give_first_aid, who="Sister Maud")["Patient"].options) == 1
    depth = "Depth, for a psychic force"
    assert depth not in shown(game, v.use_power, who="Cinder", power="Flare")
    assert depth in shown(game, v.use_power, who="The Undertow", power="Siren call")


def test_the_journal_says_whose_action_went_unused():
    game = duel()
    game.play(v.start_combat)
    game.play(v.take_action, who="Ada")
    game.play(v.next_rank)
    assert "Actions left unused: Bob." in account_of(game.journal[-1]).events

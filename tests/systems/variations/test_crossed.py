"""Each modifier against each move that can use a power, and each lasting state against each move
that passes time."""

import pytest

from rpgkit import RpgkitError
from rpgkit.rules import step
from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import fitting
from rpgkit.systems.variations.lists.catalogue import (
    CALLS,
    MODIFIERS,
    OWN_FAMILIES,
    ModifierKind,
    PowerKind,
)
from rpgkit.systems.variations.scene import Scene
from tests.systems.variations.tables import armed, hero, power, table

BONDS = {"kind": "paralysis", "amount": 9, "defence": 6, "at_first": 9}
IT, BOB = {"power": "It"}, {"target": "Bob"}
# Each way to use a power: the kind that it takes, its modifiers, and the move's arguments.
USES = {
    "strike": ("ranged_attack", [], {"weapon": "It", **BOB}),
    "use_power": ("drain", ["ranged"], IT | BOB),
    "strike_many": ("ranged_attack", ["selective_area"], IT | {"targets": ["Bob"]}),
    "break_free": ("ranged_attack", [], {"weapon": "It"}),
    "summon": ("summoning", [], IT | {"creature": "Cy"}),
    "move_mass": ("telekinesis", [], IT),
    "travel": ("dimension_travel", [], {"way": "dimension_travel"}),
    "switch_power": ("flight", [], IT),
}
GHOST = power("intangibility", 4, active=True)
ARMOUR = [power("defence", 6, active=True), power("reality_defence", 6)]
# What may have to be so for a modifier to show: changes to Ada, to Bob, and to the arguments.
SETTINGS = [
    ({}, {}, {}),
    ({"gagged": True, "hands_busy": True}, {}, {}),
    ({}, {"powers": ARMOUR}, {}),
    ({}, {"powers": [GHOST]}, {}),
    ({"powers": [GHOST]}, {}, {}),
    ({"powers": [power("flight", 2, active=True)]}, {}, {}),
    ({"powers": [power("density", 2, "linked")]}, {}, {}),
    ({}, {"powers": [power("barrier", 9, active=True)]}, {}),
    ({}, {"skills": [("dodge", 1)]}, {"distance": 45}),
    ({"powers": [power("invisibility", 2, active=True)]}, {}, {}),
]
NEEDED = {"unreliable": "unreliable_8", "charges": "charges_3", "focus": "loose_obvious_focus"}
# One grade stands for its family. Those of particular powers are in test_every_power.py.
GENERAL = {
    (spec.family if kind[-1].isdigit() or spec.family in ("delayed", "term") else kind): kind
    for kind, spec in reversed(MODIFIERS.items())
    if spec.family not in OWN_FAMILIES and kind not in (*CALLS, "custom")
}
ALL = " ".join(USES)
# Why a modifier that fits the power changes nothing in a move.
NOT_APPLYING = [
    (
        "It matters to `lose_focus`, `seize_focus`, `retrieve` or running.",
        "focus fixed_focus recoverable",
        ALL,
    ),
    ("It matters to `lend`.", "lendable lent_to_more lent_and_kept lent_at_range", ALL),
    ("It matters only when the power comes back on its owner.", "immunity", ALL),
    ("It says when the power is on, and not what a use does.", "permanent", ALL),
    (
        "The use reaches nobody else.",
        "area ranged self_only imperceptible",
        "summon move_mass travel switch_power break_free",
    ),
    (
        "It bears on a roll to hit or on a blow, and a load that is lifted gets neither.",
        "coherent tangible out_of_phase indirect relentless piercing no_range_penalty "
        "greater_knockback no_knockback contagious psychic autofire lethal_field",
        "move_mass",
    ),
    (
        "One's own bonds need no roll to hit, are in reach, and do not fly back.",
        "coherent tangible indirect no_range_penalty greater_knockback no_knockback contagious "
        "autofire lethal_field",
        "break_free",
    ),
    ("Only an effect that stays on its victim can pass on.", "contagious", "strike strike_many"),
    ("No Barrier stops a drain to begin with.", "indirect", "use_power"),
    ("A journey is over once it is made.", "continuous", "travel"),
]


def reason_against(kind, move):
    named = {kind, MODIFIERS[kind].family}
    listed = (
        why
        for why, kinds, moves in NOT_APPLYING
        if named & {*kinds.split()} and move in moves.split()
    )
    return next(listed, "")


def others_for(kind, move):
    """The modifiers beside it, or None if it does not fit this move's power."""
    carrier, own, _ = USES[move]
    others = [*own, *(NEEDED.get(family, family) for family in MODIFIERS[kind].requires)]
    kinds = [ModifierKind(other) for other in others]
    fits = not any(fitting.misfits(kind, PowerKind(carrier), kinds))
    return others if fits and not any(fitting.clash(kind, other) for other in kinds) else None


def visible(scene):
    sheets = [
        (
            {name: value for name, value in who if name != "powers"},
            [(p.active, p.used, p.jammed) for p in who.powers],
            values(who).dodge(),
        )
        for who in scene.characters
    ]
    return sheets, scene.combat, scene.due, scene.knocks


def course(move, modifiers, mine, theirs, more):
    """The odds of a use and of what it leaves to roll, and the scenes that some dice give."""
    kind, _, arguments = USES[move]
    fields = {"conditions": [BONDS]} if move == "break_free" else {}
    it = power(kind, 9, *modifiers, name="It")
    ada = hero(
        **fields | mine | {"powers": [it, *mine.get("powers", ())]},
        characteristics={"discernment": 1},
    )
    scene = Scene(characters=(ada, hero("Bob", **theirs), v.Character(name="Cy")))
    scene = step(scene, v.start_combat).roll().outcome
    rule = getattr(v, move)
    try:
        used = step(
            scene, rule, who="Ada", **arguments | {k: more[k] for k in more if k in rule.parameters}
        )
    except RpgkitError:
        return "refused"
    told = [dict(used.turn.chance.odds())]
    for seed in range(4 if len(told[0]) > 1 else 1):
        after = used.after(used.turn.chance.roll(seed=seed + 20))
        told.append(visible(after))
        if move == "strike_many" and after.due and after.due[0].ready:
            due = step(after, v.resolve_due)
            told.append(dict(due.turn.chance.odds()))
            told += [visible(due.after(due.turn.chance.roll(seed=n))) for n in range(20, 24)]
        if move == "switch_power" and "Ada" in after.combat.waiting:
            told.append(visible(step(after, v.take_action, who="Ada").roll().outcome))
    return told


@pytest.mark.parametrize("kind", GENERAL.values())
def test_a_modifier_has_its_effect_in_every_move_or_is_listed_as_not_applying(kind):
    inert = {"kind": "custom", "price": MODIFIERS[kind].base + MODIFIERS[kind].price}
    idle = [
        move
        for move in USES
        if (others := others_for(kind, move)) is not None and not reason_against(kind, move)
        if all(
            course(move, [*others, kind], *setting) == course(move, [*others, inert], *setting)
            for setting in SETTINGS
        )
    ]
    assert idle == []


def used(move, *modifiers, faces=None, powers=()):
    kind, own, arguments = USES[move]
    fields = {"conditions": [BONDS]} if move == "break_free" else {}
    ada = armed(power(kind, 9, *own, *modifiers, name="It"), *powers, **fields)
    game = table(ada, hero("Bob"), v.Character(name="Cy"))
    game.play(v.start_combat)
    game.play(
        getattr(v, move), who="Ada", **arguments, **{"faces": faces} if faces else {"seed": 1}
    )
    return game


@pytest.mark.parametrize("move", USES)
def test_a_failed_roll_jams_brings_its_backlash_and_does_nothing_else(move):
    game = used(move, "unreliable_8", "jams", "backlash_4", "charges_3", faces=[4, 5])
    it = game["Ada"].powers[0]
    assert (it.jammed, it.used, it.active) == (True, 1, False)
    assert [due.what for due in game.scene.due] == ["backlash"]
    assert (len(game.scene.characters), game["Bob"]) == (3, hero("Bob"))


@pytest.mark.parametrize("move", USES)
def test_a_delay_holds_back_the_effect_until_its_time(move):
    game = used(move, "delayed_1_minute")
    assert [due.seconds for due in game.scene.due] == [60] and not game.journal[-1].faces
    game.play(v.end_combat)
    game.play(v.wait, seconds=60)
    game.play(v.resolve_due, seed=1)
    assert game.scene.due == () and len(game.scene.characters) == 3 + (move == "summon")


@pytest.mark.parametrize("move", USES)
def test_a_linked_power_comes_on_and_spends_its_charge(move):
    linked = used(move, "linked", powers=[power("density", 2, "linked", "charges_2")])[
        "Ada"
    ].powers[1]
    assert (linked.active, linked.used) == (True, 1)


def by_ranks(game, seconds):
    """A combat starts on rank 10, so its turns end one second in."""
    game.play(v.start_combat)
    while game.scene.clock.now < seconds:
        game.play(v.next_rank)


def by_waits(game, seconds):
    for part in (7, seconds - 7):
        game.play(v.wait, seconds=part)


def by_rest(game, seconds):
    game.play(v.rest, who="Ada", resting=False, cared_for=False)


def by_anothers_rest(game, seconds):
    game.play(v.rest, who="Bob")
    game.play(v.attempt, who="Bob", trait="ego", seed=1)


TERM = power("flight", 4, "charges_2", "term_1_turn")
DRAIN = {"kind": "drain", "subject": "strength", "amount": -5}
# Each state: a sheet that has it, and what is true once a minute has passed.
STATES = {
    "dazed": ({"consciousness_lost": 10}, lambda who: not who.consciousness_lost),
    "out cold": ({"consciousness_lost": 12}, lambda who: not who.consciousness_lost),
    "drained": ({"conditions": [DRAIN]}, lambda who: not who.conditions),
    "boosted": (
        {"conditions": [DRAIN | {"kind": "boost", "amount": 5}]},
        lambda who: not who.conditions,
    ),
    "blinded": (
        {"conditions": [{"kind": "blindness", "amount": 9}]},
        lambda who: not who.conditions,
    ),
    "held": ({"conditions": [{"kind": "compulsion"}]}, lambda who: who.conditions[0].seconds >= 60),
    "bound": ({"conditions": [BONDS]}, lambda who: who.conditions[0].amount == 9),
    "knocked back": ({"knocked_back": 3}, lambda who: not who.knocked_back),
    "in a coma": ({"boxes": 10, "coma": True}, lambda who: values(who).dead),
    "regenerating": ({"boxes": 2, "powers": [power("regeneration", 2)]}, lambda who: not who.boxes),
    "on a term": ({"powers": [TERM]}, lambda who: not who.powers[0].active),
    "tiring": (
        {"powers": [power("flight", 12, "crushing", active=True)]},
        lambda who: not who.powers[0].active,
    ),
}


@pytest.mark.parametrize("passing", [by_ranks, by_waits, by_rest, by_anothers_rest])
@pytest.mark.parametrize("state", STATES)
def test_every_lasting_state_runs_on_under_every_move_that_passes_time(state, passing):
    fields, holds = STATES[state]
    game = table(hero(**fields), hero("Bob"))
    if state == "on a term":
        game.play(v.switch_power, who="Ada", power="flight")
    passing(game, 60)
    assert holds(game["Ada"])


@pytest.mark.parametrize("passing", [by_waits, by_rest, by_anothers_rest])
def test_a_day_restores_charges_and_vitality_and_wakes_the_far_gone(passing):
    spent = power("ranged_attack", 5, "charges_1", used=1, jammed=True)
    ada = armed(spent, consciousness_lost=30, vitality_lost=1, characteristics={"vitality": 3})
    game = table(ada, hero("Bob"))
    passing(game, 86_400)
    ada = game["Ada"]
    assert (ada.powers[0].used, ada.powers[0].jammed) == (0, False)
    assert (ada.consciousness_lost, ada.vitality_lost) == (0, 0)

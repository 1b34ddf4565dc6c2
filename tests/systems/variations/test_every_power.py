"""Every power and modifier does something in play, or shows the game master a reminder.

Each is put on a sheet and taken through the same trials as a control of the same price that does
nothing. Names, prices and the text of the power's own line are left out of what is compared.
"""

from functools import cache

import pytest

from rpgkit import RpgkitError
from rpgkit.rules import Derived, step
from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.entries import Modifier, Power
from rpgkit.systems.variations.lists import fitting
from rpgkit.systems.variations.lists.catalogue import CALLS, MODIFIERS, POWERS
from rpgkit.systems.variations.scene import Scene
from tests.systems.variations.tables import armed, hero, power, table

ROWS = {
    spec.family
    if kind.startswith(f"{spec.family}_") and kind[len(spec.family) + 1].isdigit()
    else kind
    for kind, spec in MODIFIERS.items()
} - {"custom"}
CY = hero("Cy")
GHOST = power("intangibility", 4, active=True)
IT = {"who": "Ada", "power": "It"}
AT_BOB = {"who": "Ada", "target": "Bob"}
HIT = v.strike, AT_BOB | {"weapon": "It"}
USE = v.use_power, IT | {"target": "Bob"}
SWITCH = v.switch_power, IT
FIGHT = v.start_combat, {}
BOBS = [
    power("ranged_attack", 13, "piercing", name="Ray", tags=["fire"]),
    power("drain", 9, subject="strength"),
    power("impulse", 9),
    power("blindness", 9),
    power("teleportation", 4, active=True),
]


def from_bob(move, **arguments):
    return move, {"who": "Bob", "target": "Ada"} | arguments


def looking(sense, **arguments):
    return v.perceive, AT_BOB | {"sense": sense} | arguments


def moving(way, **arguments):
    return v.travel, {"who": "Ada", "way": way} | arguments


def trials(kind):
    """Changes to Ada, powers for Bob, and the moves to play. The likeliest to tell come first."""
    ray, lend = from_bob(v.strike, weapon="Ray"), (v.lend, IT | {"target": "Bob"})
    yield {}, [], []
    for move in (HIT, USE) if POWERS[kind].aim == "target" else ():
        yield {}, [], [move, move]
        yield {}, [], [FIGHT, move]
        yield {}, [], [(move[0], move[1] | {"distance": 45})]
        yield {"gagged": True, "hands_busy": True}, [], [move]
        yield {}, [GHOST], [move]
        yield {}, [power("defence", 30, active=True), power("barrier", 4, active=True)], [move]
        yield {}, [power("barrier", 9, active=True)], [move]
        yield {"powers": [GHOST]}, [], [move]
        yield {"powers": [power("invisibility", 2, active=True)]}, [], [move]
        yield {}, [], [move, (v.retrieve, IT)]
    yield {}, [], [ray, (v.knock_back, {})]
    yield {}, [], [from_bob(v.strike, weapon="impulse")]
    yield {}, [], [from_bob(v.use_power, power="drain"), from_bob(v.use_power, power="blindness")]
    yield {}, [], [FIGHT, SWITCH, SWITCH]
    yield {"gagged": True, "hands_busy": True}, [], [SWITCH, SWITCH]
    yield {"powers": [power("flight", 2, "linked")]}, [], [SWITCH, SWITCH]
    yield {"powers": [power("flight", 2, active=True)]}, [], []
    yield {"powers": [power("invisibility", 2, active=True)]}, [], [ray]
    yield {}, [], [(v.wound, {"who": "Ada", "lost": 30})]
    yield {"boxes": 4}, [], [(v.rest, {"who": "Ada"})]
    yield {}, [], [lend, (v.lend, IT | {"target": "Cy"})]
    yield {}, [], [(v.lend, IT | {"target": "Bob", "distance": 1})]
    yield {}, [], [(v.lose_focus, IT)]
    yield {}, [], [(v.summon, IT | {"creature": "Cy", "count": 2})]
    yield {}, [], [(v.summon, IT | {"creature": "Cy"})]
    yield {}, [], [(v.move_mass, IT | {"delicate": True})]
    yield {}, [], [from_bob(v.see_through, power="It")]
    yield {}, [], [(v.travel, {"who": "Bob", "way": "teleportation", "into": "Ada"})]
    yield {}, [], [moving("running", metres=8)]
    yield {}, [], [moving(kind.value, metres=8), moving(kind.value, unseen=True)]
    yield {}, [], [(v.strike, AT_BOB | {"weapon": "bare_hands", "distance": 3})]
    yield {}, [], [(v.strike_many, IT | {"targets": [("Ada", 0), ("Bob", 1)]})]
    yield {}, [], [from_bob(v.perceive, sense="hearing"), from_bob(v.perceive, sense="smell")]
    yield (
        {},
        [power("invisibility", 2, active=True)],
        [(v.strike, AT_BOB | {"weapon": "bare_hands"})],
    )
    yield (
        {},
        [power("sonar", subject=None), power("other_sense", subject="smell")],
        [from_bob(v.perceive, sense="sonar"), from_bob(v.perceive, sense="other_sense")],
    )
    for sense in ("It", "sight", "smell") if POWERS[kind].family == "perception" else ():
        for how in ({}, {"distance": 40}, {"behind": True}, {"in_detail": True}):
            yield {}, [power("shrinking", 3, active=True)], [looking(sense, **how)]
    conception = {"who": "Ada", "framework": "Kit"}
    yield {}, [], [(v.reshape, conception), FIGHT, (v.reshape, conception)]


PRICED = {"Points left", "Budget", "Characteristics", "Points earned"}
DERIVED = [
    item
    for group in v.SYSTEM.sheet
    for item in group.items
    if isinstance(item, Derived) and item.label not in PRICED
]


def seen(scene):
    """All of a scene but how its powers were bought."""
    sheets = [
        (
            {name: value for name, value in who if name not in ("powers", "frameworks")},
            [(p.active, p.used, p.wear, p.jammed, p.focus_lost, p.lent) for p in who.powers],
        )
        for who in scene.characters
    ]
    return sheets, scene.combat, scene.due, scene.knocks


@cache
def bob(*more):
    return armed(*BOBS, *more, name="Bob")


def results(sheet, changes, bobs, moves):
    ada = (
        sheet.changed(**changes | {"powers": [*sheet.powers, *changes.get("powers", ())]})
        if changes
        else sheet
    )
    if not moves:
        return [item.value(ada) for item in DERIVED]
    scene, told = Scene(characters=(ada, bob(*(Power(**more) for more in bobs)), CY)), []
    for move, arguments in moves:
        try:
            played = step(scene, move, **arguments)
        except RpgkitError:
            told.append("refused")
            continue
        turn = played.turn
        told += [dict(turn.chance.odds()), turn.note, [r.text for r in turn.reminders]]
        rolls = [turn.chance.roll(seed=seed) for seed in range(8 if len(told[-3]) > 1 else 1)]
        told.append(
            [seen(played.after(roll)) for roll in rolls if getattr(roll.outcome, "misfired", 0)]
        )
        scene = played.after(max(rolls, key=lambda roll: repr(roll.outcome)))
        told.append(seen(scene))
    return told


def differs(sheet, control):
    kind = sheet.powers[0].kind
    return any(results(sheet, *trial) != results(control, *trial) for trial in trials(kind))


def carrying(kind, *modifiers, level=9, **more):
    most = POWERS[kind].most or level
    more = {"tags": ["heat"], "open_to": ["fire"], "active": True} | more
    return armed(power(kind, min(level, most), *modifiers, name="It", **more))


@pytest.mark.parametrize("kind", [kind for kind in POWERS if kind not in CALLS])
def test_a_power_changes_something(kind):
    # A natural sense is only there to carry modifiers, and a skill has to be one that shows.
    modifiers = ["keen"] if kind == "natural_sense" else []
    more = {"subject": "dodge"} if kind == "skill" else {}
    # The control is on, and takes as much concentration.
    effort = (
        ["concentration"]
        if POWERS[kind].concentration and POWERS[kind].duration != "instant"
        else []
    )
    control = carrying("other_minor_alteration", *effort)
    assert differs(carrying(kind, *modifiers, **more), control)


CARRIERS = (
    *("ranged_attack", "melee_attack", "defence", "barrier", "drain", "paralysis", "blindness"),
    *("flight", "characteristic", "compulsion", "other_sense", "natural_sense", "sonar"),
)


def carriers(kind):
    """The powers that a modifier fits, each with the other modifiers that it needs."""
    required = {
        "unreliable": "unreliable_8",
        "charges": "charges_3",
        "focus": "loose_obvious_focus",
    }
    needed = [required.get(family, family) for family in MODIFIERS[kind].requires]
    needed += {"immunity": ["area"], "always_on": ["permanent"]}.get(kind, [])
    for others in (needed, [*needed, "permanent"]):
        kinds = [Modifier(kind=other).kind for other in others]
        for carrier in dict.fromkeys([*CARRIERS, *POWERS]):
            carrier = next(known for known in POWERS if known == carrier)
            if not any(fitting.misfits(kind, carrier, kinds)):
                yield carrier, others


def inert(kind):
    return {"kind": "custom", "price": Modifier(kind=kind).points}


def pairs(kind):
    """Sheets with the modifier, each beside its control."""
    if fitting.shapes_a_conception(kind):
        yield [
            carrying("flight", framework="Kit").changed(
                frameworks=[("Kit", "conception", 9, [modifier])], skills=["control"]
            )
            for modifier in (kind, inert(kind))
        ]
    for carrier, others in carriers(kind):
        more = {"subject": "smell"} if carrier == "other_sense" else {}
        more |= {"subject": "dexterity"} if kind == "no_skills" else {}
        more |= {"active": False} if kind == "always_on" else {}
        level = 5 if carrier == "invisibility" else 9
        yield [carrying(carrier, *others, m, level=level, **more) for m in (kind, inert(kind))]


@pytest.mark.parametrize("kind", [k for k in MODIFIERS if k != "custom" and k not in CALLS])
def test_a_modifier_changes_something(kind):
    assert any(differs(*pair) for pair, _ in zip(pairs(kind), range(14), strict=False))


def test_the_trials_find_nothing_in_a_modifier_that_does_nothing():
    in_two_parts = carrying("ranged_attack", {"price": 1}, {"price": 2})
    assert not differs(carrying("ranged_attack", inert("piercing")), in_two_parts)


@pytest.mark.parametrize("kind", CALLS)
def test_a_call_shows_its_reminder(kind):
    sheet = carrying(kind) if kind in POWERS else next(pairs(Modifier(kind=kind).kind))[0]
    if sheet.frameworks:
        shown = [
            r.text
            for r in step(table(sheet).scene, v.reshape, who="Ada", framework="Kit").turn.reminders
        ]
    else:
        field = next(
            i for g in v.SYSTEM.sheet for i in g.items if getattr(i, "name", "") == "powers"
        )
        shown = [brief.detail for brief in field.briefs(sheet)]
    assert any(CALLS[kind].label in text for text in shown)


def test_a_panel_shows_the_reminder_of_its_power():
    scene = table(carrying("ranged_attack", "uncontrolled"), hero("Bob")).scene
    turn = step(scene, HIT[0], **HIT[1]).turn
    assert [reminder.text for reminder in turn.reminders] == [CALLS["uncontrolled"].label]


def test_at_most_a_quarter_are_calls():
    assert (len(POWERS), len(ROWS)) == (87, 139)
    assert len(CALLS) <= (87 + 139) / 4


def test_the_catalogue_gives_every_power_ready_to_add():
    listed = [entry for entry in v.SYSTEM.catalogue() if entry.field == "powers"]
    assert len({entry.text for entry in listed}) == len(POWERS)
    assert [hero(**{entry.field: [entry.entry]}).powers[0].kind for entry in listed] == list(POWERS)

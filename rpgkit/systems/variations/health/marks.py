"""Filling and clearing the boxes and the Conscience of one sheet."""

from rpgkit.chance import remembered
from rpgkit.rules import reason
from rpgkit.systems.variations.basics.abilities import (
    FULL_TRACK,
    healing_pace,
    recovery_pace,
    wound_state,
)
from rpgkit.systems.variations.basics.terms import Ability, Duration, Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.build import Convalescence
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.purchases import bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.settings import TEN_BOXES_KILL

# Growth's own boxes come after this many.
BEFORE_GROWTH = 5
_SLIGHT = 2
_AFRESH = Convalescence()
DEADLY_WOUND = 5

_recovery_pace = remembered(recovery_pace)
pace_of_healing = remembered(healing_pace)


def pace_of(who: Character) -> Period | None:
    """How often a character recovers Conscience, if they do."""
    now = values(who)
    if now.standing:
        return Period.ACTION
    if who.coma or now.dead:
        return None
    return _recovery_pace(max(now.consciousness, -100))


def filled(boxes: int, growth_boxes: int, added: int, room: int) -> tuple[int, int]:
    """The usual track and Growth's boxes, once more are filled."""
    spared = min(max(added - max(BEFORE_GROWTH - boxes, 0), 0), max(room - growth_boxes, 0))
    return boxes + added - spared, growth_boxes + spared


def cleared(boxes: int, growth_boxes: int, healed: int) -> tuple[int, int]:
    spared = min(max(healed - max(boxes - BEFORE_GROWTH, 0), 0), growth_boxes)
    return max(boxes - healed + spared, 0), growth_boxes - spared


def harmed(who: Character, lost: int, boxes: int = 0) -> Character:
    if boxes:
        room = values(who).altered("extra_boxes")
        track, extra = filled(who.boxes, who.growth_boxes, boxes, room)
        if boxes >= FULL_TRACK and TEN_BOXES_KILL.value:
            reason("A wound of 10 boxes or more at once kills.", of=())
            now = values(who)
            track = max(track, FULL_TRACK + max(now.vitality, 0) + now.adjusted(Ability.BOXES))
        who = who.changed(
            consciousness_lost=who.consciousness_lost + lost,
            boxes=track,
            growth_boxes=extra,
            treated=False,
            stabilised=False,
            convalescence=_AFRESH,
            critical_turns=0,
            last_wound=boxes if boxes >= DEADLY_WOUND else 0,
        )
    elif lost:
        who = who.changed(consciousness_lost=who.consciousness_lost + lost)
    return settled(who)


def settled(who: Character) -> Character:
    """What follows from any change to a sheet: a coma lasts only while the wound is critical, and
    someone who falls lets go of the powers that they were maintaining."""
    if (who.coma or who.stabilised) and values(who).boxes < FULL_TRACK:
        who = who.changed(coma=False, stabilised=False)
    if values(who).standing:
        return _unshaped(who)
    for key, item in bought(who).items():
        if item.power.active and not (
            item.duration is Duration.PERMANENT or item.effect("timer")["outlasts"]
        ):
            who = with_power(who, key, active=False)
    return _unshaped(who)


def _unshaped(who: Character) -> Character:
    """The powers of a shape go when Shapeshifting stops."""
    for power in who.powers:
        if power.granted_by == who.name and not values(who).running("shapeshifting"):
            return who.changed(powers=[p for p in who.powers if p.granted_by != who.name])
    return who


def mended(who: Character, regained: int = 0, boxes: int = 0) -> Character:
    """At normal size Growth's boxes take no healing, and go once the wound is slight. Nothing
    mends the dead."""
    if values(who).dead:
        return who
    lost = max(who.consciousness_lost - regained, 0)
    if not boxes:
        return who if lost == who.consciousness_lost else who.changed(consciousness_lost=lost)
    if values(who).altered("extra_boxes"):
        track, extra = cleared(who.boxes, who.growth_boxes, boxes)
    else:
        track = max(who.boxes - boxes, 0)
        extra = who.growth_boxes if track > _SLIGHT else 0
    who = who.changed(consciousness_lost=lost, boxes=track, growth_boxes=extra, last_wound=0)
    return settled(who if track else who.changed(convalescence=_AFRESH))


def recovered(who: Character) -> Character:
    """One recovery: on an action, between two turns or after an hour."""
    if not who.consciousness_lost:
        return who
    vitality = max(values(who).vitality, 0)
    reason(
        "A recovery gives {name} back up to {n} Conscience, their Vitality.",
        name=who.name,
        n=vitality,
        of=who,
    )
    return mended(who, vitality)


def replacing_condition(who: Character, old: Condition | None, new: Condition | None) -> Character:
    """Every effect that a power leaves on someone begins, changes and ends here."""
    kept: list[Condition | None] = list(who.conditions)
    if old:
        kept[kept.index(old)] = new
    return settled(who.changed(conditions=list(filter(None, kept if old else [*kept, new]))))


def regenerates_each(who: Character) -> Period | None:
    """The pace of Regeneration, on a wound that is not critical."""
    now = values(who)
    level = now.levels("regeneration") if now.boxes else 0
    return pace_of_healing(now.wound.state, True, True, min(level, 20)) if level else None


def regenerating(who: Character, *passed: Period) -> Character:
    """The sheet once each of some periods has ended, if one is its pace of Regeneration."""
    if regenerates_each(who) not in passed:
        return who
    healed = max(values(who).vitality, 0)
    reason("Regeneration clears up to {n:box|boxes} for {name}.", name=who.name, n=healed, of=who)
    return _undrained(mended(who, boxes=healed), healed - who.boxes - who.growth_boxes)


def _undrained(who: Character, boxes: int) -> Character:
    """What Regeneration has to spare gives back the boxes that a drain took."""
    for drain in who.conditions:
        if boxes > 0 > drain.amount and drain.subject == "boxes":
            left = drain.changed(amount=min(drain.amount + boxes, 0))
            boxes += drain.amount
            who = replacing_condition(who, drain, left if left.amount else None)
    return who


def regenerated(
    boxes: int, vitality: int, celerity: int, regeneration: int, on_the_minute: bool
) -> int:
    """The boxes that Regeneration clears in one turn, for a duel, which counts them at its end."""
    pace = pace_of_healing(wound_state(boxes, vitality).state, True, True, min(regeneration, 20))
    times = {Period.SECOND: 10, Period.ACTION: min(celerity, 10), Period.TURN: 1}
    times[Period.MINUTE] = 1 if on_the_minute else 0
    return max(vitality, 0) * times.get(pace, 0) if pace else 0

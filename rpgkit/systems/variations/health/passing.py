"""What the passing of a turn does to a sheet, in combat or out of it."""

from functools import lru_cache

from rpgkit.systems.variations.basics.abilities import (
    SECONDS,
    TURN,
    TURNS_A_MINUTE,
    recovery_pace,
)
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.values import is_adjustment, values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.turns import dead

_HOUR = SECONDS[Period.HOUR]
_pace = lru_cache(maxsize=128)(recovery_pace)


def pace_of(who: Character) -> Period | None:
    """How often a character recovers Conscience, if they do."""
    now = values(who)
    if now.standing:
        return Period.ACTION
    if who.coma or now.dead:
        return None
    return _pace(max(now.consciousness, -100))


def less_blind(who: Character, actions: int) -> Character:
    if not values(who).suffering("blindness"):
        return who
    left = [
        c.changed(amount=c.amount - actions) if c.kind == "blindness" else c
        for c in who.conditions
        if c.kind != "blindness" or c.amount > actions
    ]
    return who.changed(conditions=left)


def _faded(condition: Condition) -> Condition | None:
    if not is_adjustment(condition):
        return condition
    amount = condition.amount - (1 if condition.amount > 0 else -1)
    return condition.changed(amount=amount) if abs(condition.amount) > 1 else None


def between_turns(who: Character, turn: int) -> Character:
    """The free recovery, Regeneration, the toll of a coma, and the fading of adjustments."""
    if not (who.consciousness_lost or who.boxes or who.conditions or who.coma) or dead(who):
        return who
    now, pace, on_the_minute = values(who), pace_of(who), turn % TURNS_A_MINUTE == 0
    if pace and (pace is not Period.MINUTE or on_the_minute):
        who = care.mended(who, max(now.vitality, 0))
    who = care.regenerating(who, on_the_minute)
    if who.coma and not who.stabilised and not now.levels("regeneration"):
        who = who.changed(vitality_lost=who.vitality_lost + 1)
    if who.conditions:
        who = who.changed(conditions=list(filter(None, map(_faded, who.conditions))))
    return who.changed(last_wound=0) if who.last_wound else who


def after_seconds(who: Character, seconds: int) -> Character:
    """Each whole turn does its work, for an hour at most. By then it is too late for first aid."""
    for turn in range(1, min(seconds, _HOUR) // TURN + 1):
        who = less_blind(between_turns(who, turn), max(values(who).celerity, 1))
    return who.changed(treated=True) if seconds >= _HOUR and who.boxes else who

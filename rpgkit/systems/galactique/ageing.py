"""All that time does to a sheet."""

from typing import Any, NamedTuple

from rpgkit.rules import (
    DAY,
    HOUR,
    MINUTE,
    WEEK,
    Ruling,
    event,
    phrase,
    reason,
)
from rpgkit.systems.galactique.character import Character, cooled, entranced, freed, released
from rpgkit.systems.galactique.sway import emancipation
from rpgkit.systems.galactique.terms import Condition, Discipline, Sway
from rpgkit.systems.galactique.wounds import Unit, convalescence

SEQUENCE, NIGHT = 6, 8 * HOUR
SECONDS = {Unit.HOURS: HOUR, Unit.DAYS: DAY, Unit.WEEKS: WEEK}
PASSING = Condition.STUNNED, Condition.KNOCKED_OUT

NIGHTS = Ruling(
    "A night is eight hours of rest, and any whole day holds one. Sleep and rest also count as "
    "time to think, and end any hold or trance."
)
APART = Ruling(
    "Rest counts as time away from the speaker, even under the same roof. If the speaker keeps "
    "at them all the while, let hours pass instead: those give no time to think."
)
LEISURE = Ruling("The days of a voyage, and a stay in a monastery, count as rest.")


class Activity(NamedTuple):
    """A way to spend time away from the action. `care` adds to a resting patient's Endurance."""

    thinking: bool = False
    resting: bool = False
    asleep: bool = False
    care: int = 0


WORK, THOUGHT = Activity(), Activity(thinking=True)
REST = Activity(thinking=True, resting=True)
SLEEP = REST._replace(asleep=True)


def duration(seconds: int) -> Any:
    """A length of time in words, to the next minute, in its two largest units."""
    if seconds < MINUTE:
        return phrase("{count:second|seconds}", count=seconds)
    minutes = -(-seconds // MINUTE)
    if seconds >= DAY:
        days, hours = divmod(-(-minutes // 60), 24)
        large, small = phrase("{count:day|days}", count=days), _hours(hours)
    else:
        hours, minutes = divmod(minutes, 60)
        large = _hours(hours)
        small = phrase("{count:minute|minutes}", count=minutes) if minutes else None
    return (
        phrase("{one} and {other}", one=large, other=small) if large and small else large or small
    )


def _hours(count: int) -> Any:
    return phrase("{count:hour|hours}", count=count) if count else None


def running_out(who: Character) -> list[str]:
    """What time alone will end."""
    states = {
        "dazed": who.condition in PASSING,
        "order": who.timers.order,
        "will": who.will_spent,
        "prison": who.days_in_prison,
        "trance": who.timers.trance,
    }
    return [name for name, holds in states.items() if holds]


def older(who: Character, start: int, seconds: int, activity: Activity | None) -> Character:
    """Someone after these seconds, which begin at `start` on the clock."""
    if activity:
        who = _at_peace(who)
    if who.condition in PASSING:
        who = _coming_round(who, (start + seconds) // SEQUENCE - start // SEQUENCE)
    if left := who.timers.order:
        who = who.timed(order=left - seconds) if left > seconds else freed(who)
    if left := who.timers.trance:
        who = who.timed(trance=left - seconds) if left > seconds else entranced(who, None)
    if who.will_spent:
        who = _recovering(who, seconds * (DAY // NIGHT if activity and activity.asleep else 1))
    if who.days_in_prison:
        who = _serving(who, seconds)
    if not activity or who.condition is Condition.DEAD:
        return who
    if activity.resting:
        who = _healing(who, seconds * (max(who.characteristics.endurance, 1) + activity.care))
    return _thinking(who, seconds) if activity.thinking else who


def _recovering(who: Character, seconds: int) -> Character:
    if (rested := who.timers.rested + seconds) < DAY:
        return who.timed(rested=rested)
    reason("A night gives back all the Will that psi has cost.", of=who, rests_on=NIGHTS)
    event("{name} gets back {count} Will.", name=who, count=who.will_spent, of=who)
    return who.timed(rested=0).changed(will_spent=0)


def _serving(who: Character, seconds: int) -> Character:
    days, served = divmod(who.timers.served + seconds, DAY)
    if not days:
        return who.timed(served=served)
    term = ("", who.days_in_prison), ("", -min(days, who.days_in_prison))
    left = reason("{name} has {total:day|days} left to serve", *term, name=who, of=())
    if left:
        event("{name} stays in prison for {count:day|days}.", name=who, count=left)
    else:
        event("{name} is let out of prison.", name=who)
    return who.timed(served=served if left else 0).changed(days_in_prison=left)


def _at_peace(who: Character) -> Character:
    calm = cooled(released(who)).changed(boosted=(), reeling=False, yielded=False)
    return calm if who.timers.order else freed(calm)


def _coming_round(who: Character, sequences: int) -> Character:
    if not sequences:
        return who
    if (left := who.sequences_out - sequences) > 0:
        reason("{name} will recover in {count:sequence|sequences}.", name=who, count=left, of=who)
        return who.changed(sequences_out=left)
    reason("Enough sequences have passed for {name} to recover.", name=who, of=())
    stunned = who.condition is Condition.STUNNED
    event("{name} shakes off the stun." if stunned else "{name} comes round.", name=who)
    return who.changed(sequences_out=0, condition=Condition.FIT)


def worst_damage(who: Character) -> int:
    """A convalescence keeps the hours, days or weeks that it began with."""
    return max(who.timers.worst, who.damage)


def effort_a_point(who: Character) -> int:
    """The seconds in which one point of Endurance heals one point of damage."""
    worst, awareness = worst_damage(who), who.learned(Discipline.AWARENESS)
    rest = convalescence(worst, who.resistance, 1, awareness=awareness)
    return int(rest.time * SECONDS[rest.unit] / worst)


def _healing(who: Character, effort: int) -> Character:
    points, begun = divmod(who.timers.healing + effort, effort_a_point(who) if who.damage else 1)
    damage = who.damage
    if points := min(points, damage):
        healed = ("", damage), (phrase("{n} healed by rest"), -points)
        damage = reason("{name} is left with {total} damage", *healed, name=who, of=())
        if damage:
            event(
                "{name} heals {count}, and has {left} damage.", name=who, count=points, left=damage
            )
        else:
            event("{name} is fully healed.", name=who)
    if wakes := who.condition is Condition.COMA and damage < who.resistance:
        event("{name} wakes from the coma.", name=who)
    if who.fever and not damage:
        event("{name}'s fever breaks.", name=who)
    better = who.changed(damage=damage, condition=Condition.FIT if wakes else who.condition)
    if damage:
        return better.timed(worst=worst_damage(who), healing=begun)
    return better.timed(worst=0, healing=0).changed(disabled=(), fever=False)


def _thinking(who: Character, seconds: int) -> Character:
    will = max(who.characteristics.will, 1)
    unit = SECONDS[emancipation(who.influence_lost, will, who.sway).unit]
    points, begun = divmod(who.timers.thinking + seconds * will, unit)
    if points := min(points, who.influence_lost):
        worn = ("", who.influence_lost), (phrase("{n} regained by thinking"), -points)
        left = reason("{name} is down {total} influence", *worn, name=who, of=(), rests_on=APART)
    else:
        left = who.influence_lost
    if left:
        if points:
            event("{name} regains {count} influence.", name=who, count=points)
        return who.timed(thinking=begun).changed(influence_lost=left)
    if points and who.sway is Sway.FREE:
        event("{name} regains {count} influence.", name=who, count=points)
    elif points:
        event("{name} thinks freely again.", name=who)
    # The resolve of a duel that has worn off goes with it. One that is set ahead of a duel stays.
    needed = None if who.influence_lost else who.influence_needed
    return who.timed(thinking=0).changed(influence_lost=0, sway=Sway.FREE, influence_needed=needed)

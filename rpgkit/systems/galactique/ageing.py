"""All that time does to a sheet."""

from typing import NamedTuple

from rpgkit.rules import DAY, HOUR, WEEK, Ruling
from rpgkit.systems.galactique.character import Character, freed, released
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
LEISURE = Ruling("The days of a voyage, and a year in a monastery, count as rest.")


class Activity(NamedTuple):
    """A way to spend time away from the action. `care` adds to a resting patient's Endurance."""

    thinking: bool = False
    resting: bool = False
    asleep: bool = False
    care: int = 0


WORK, THOUGHT = Activity(), Activity(thinking=True)
REST = Activity(thinking=True, resting=True)
SLEEP = REST._replace(asleep=True)


def running_out(who: Character) -> list[str]:
    """What time alone will end."""
    states = {
        "dazed": who.condition in PASSING,
        "order": who.timers.order,
        "will": who.will_spent,
        "prison": who.days_in_prison,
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
    if who.will_spent:
        rested = who.timers.rested + seconds * (DAY // NIGHT if activity and activity.asleep else 1)
        who = (
            who.timed(rested=rested) if rested < DAY else who.timed(rested=0).changed(will_spent=0)
        )
    if who.days_in_prison:
        days, served = divmod(who.timers.served + seconds, DAY)
        left = max(who.days_in_prison - days, 0)
        who = who.timed(served=served if left else 0).changed(days_in_prison=left)
    if not activity or who.condition is Condition.DEAD:
        return who
    if activity.resting:
        who = _healing(who, seconds * (max(who.characteristics.endurance, 1) + activity.care))
    return _thinking(who, seconds) if activity.thinking else who


def _at_peace(who: Character) -> Character:
    calm = released(who).changed(boosted=(), reeling=False, yielded=False)
    return calm if who.timers.order else freed(calm)


def _coming_round(who: Character, sequences: int) -> Character:
    if not sequences:
        return who
    if who.sequences_out > sequences:
        return who.changed(sequences_out=who.sequences_out - sequences)
    return who.changed(sequences_out=0, condition=Condition.FIT)


def worst_damage(who: Character) -> int:
    """A convalescence keeps the hours, days or weeks that it began with."""
    return max(who.timers.worst, who.damage)


def effort_a_point(who: Character) -> int:
    """The seconds in which one point of Endurance heals one point of damage."""
    worst, awareness = worst_damage(who), max(who.level(Discipline.AWARENESS), 0)
    rest = convalescence(worst, who.resistance, 1, awareness=awareness)
    return int(rest.time * SECONDS[rest.unit] / worst)


def _healing(who: Character, effort: int) -> Character:
    points, begun = divmod(who.timers.healing + effort, effort_a_point(who) if who.damage else 1)
    damage = max(who.damage - points, 0)
    wakes = who.condition is Condition.COMA and damage < who.resistance
    better = who.changed(damage=damage, condition=Condition.FIT if wakes else who.condition)
    if damage:
        return better.timed(worst=worst_damage(who), healing=begun)
    return better.timed(worst=0, healing=0).changed(disabled=(), fever=False)


def _thinking(who: Character, seconds: int) -> Character:
    will = max(who.characteristics.will, 1)
    unit = SECONDS[emancipation(who.influence_lost, will, who.sway).unit]
    points, begun = divmod(who.timers.thinking + seconds * will, unit)
    if points < who.influence_lost:
        return who.timed(thinking=begun).changed(influence_lost=who.influence_lost - points)
    # The resolve of a duel that has worn off goes with it. One that is set ahead of a duel stays.
    needed = None if who.influence_lost else who.influence_needed
    return who.timed(thinking=0).changed(influence_lost=0, sway=Sway.FREE, influence_needed=needed)

"""A rough idea of how a fight will go, by which the tactic weighs a blow against a dodge.

Each side fells the other's fighters one by one, first those who do most harm for the time that
they take. Every worth is counted in turns of a whole side's attacks.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.fighting.forms import Fighter, Form, Way, threat, toll

Band = Sequence[Fighter]
# The turns that it takes to fell someone who cannot be hurt.
FOR_EVER = 1000.0
# Even a fighter who does no harm must be felled in the end.
_LEAST_SHARE = 0.02
# The most of a side's harm that the free recovery is taken to undo.
_MOST_UNDONE = 0.5


class Outlook(NamedTuple):
    """For each fighter of a side: the `turns` that their enemies need to fell them, their `shares`
    of their side's harm, and the share that is `left` until they fall, theirs included."""

    turns: list[float]
    shares: list[float]
    left: list[float]

    def worth(self, place: int) -> float:
        """Of all that a fighter has left."""
        return self.turns[place] * self.left[place]


def tolls(attackers: Band, target: Fighter) -> list[float]:
    """What each takes of a target in a turn."""
    return [a.form.pace * threat(a.form, a.penalty, target, target.form.pose) for a in attackers]


def harm_of(who: Fighter, enemies: Band) -> float:
    """The sum of what a fighter would take of each enemy in a turn."""
    return who.form.pace * sum(threat(who.form, who.penalty, foe, foe.form.pose) for foe in enemies)


def turns_at(rate: float, target: Fighter, recovers: bool) -> float:
    if recovers:  # It is little help to someone whose wounds will fell them first.
        undone = min(target.form.recovery / target.form.full, _MOST_UNDONE * rate)
        rate -= undone * min(target.boxes / FULL_TRACK, 1)
    return 1 / (rate + 1 / FOR_EVER)


def _outlook(
    side: Band, taken: list[list[float]], dealt: list[list[float]], recovers: bool
) -> Outlook:
    turns = [turns_at(sum(row), who, recovers) for row, who in zip(taken, side, strict=True)]
    harms = list(map(sum, zip(*dealt, strict=True)))
    whole = sum(harms) or 1
    shares = [max(harm / whole, _LEAST_SHARE) for harm in harms]
    left, so_far = [0.0] * len(side), 0.0
    for _, place in sorted((shares[p] / turns[p], -p) for p in range(len(side))):
        left[-place] = so_far = so_far + shares[-place]
    return Outlook(turns, shares, left)


def outlooks(ours: Band, theirs: Band) -> tuple[Outlook, Outlook]:
    """Only the enemy's recovery counts: a side that leant on its own would never finish."""
    taken, dealt = [tolls(theirs, who) for who in ours], [tolls(ours, foe) for foe in theirs]
    return _outlook(ours, taken, dealt, False), _outlook(theirs, dealt, taken, True)


class Plan(NamedTuple):
    """One way for a whole fight: the harm that it does before its user falls, and its dodge."""

    can_hurt: bool
    worth: float
    to_dodge: int


@lru_cache(maxsize=8192)
def best_plan(who: Fighter, enemies: tuple[Fighter, ...]) -> Plan:
    """Unlike an outlook, it sees that a slow fight outlasts the enemy's charges."""
    form = who.form
    burst = max(foe.form.charges / max(foe.form.pace, 1) for foe in enemies)

    def lasts(way: Way, charged: bool) -> float:
        taken = sum(
            e.form.pace * threat(e.form, e.penalty, who, way.pose, charged) for e in enemies
        )
        return turns_at(taken + form.pace * way.cost / who.consciousness, who, True)

    def plan(way: Way) -> Plan:
        targets = () if way is form.guard else enemies
        dealt = sum(toll(form, who.penalty, way, foe, foe.form.pose) for foe in targets)
        turns = lasts(way, charged=True)
        if 0 < burst < turns:
            turns = burst + (1 - burst / turns) * lasts(way, charged=False)
        return Plan(dealt > 0, (form.pace * dealt or 1) * turns, way.to_dodge)

    return max(map(plan, [*form.attacks, form.guard]))


@lru_cache(maxsize=1024)
def blows_before(rank: int, form: Form, enemy: Form, is_yet_to_act: bool) -> int:
    """How often an enemy acts between a fighter's action on this rank and their next."""
    wait = min(((own - rank - 1) % 10 for own in form.ranks), default=9)
    waits = [(theirs - rank - 1) % 10 for theirs in enemy.ranks]
    lead = enemy.initiative - form.initiative
    goes_first = lead > 0 or (lead == 0 and not is_yet_to_act)
    return is_yet_to_act + sum(theirs < wait + goes_first for theirs in waits)

"""How a fighter weighs a fight: who counts most, and what each attack would gain."""

from collections.abc import Sequence
from functools import cached_property
from math import log2
from typing import NamedTuple

from rpgkit.rules import Situation
from rpgkit.systems.galactique.character import (
    CLOSE_METRES,
    Character,
    metres_between,
)
from rpgkit.systems.galactique.combat.manoeuvres import (
    pace_of,
)
from rpgkit.systems.galactique.prospects import (
    Arms,
    Plan,
    Profile,
    Stakes,
    best_exchange,
    best_shot,
    free_blow,
    profiles_in,
)
from rpgkit.systems.galactique.turns import unready


class Habits(NamedTuple):
    draws: bool = True
    aims: bool = True
    stances: bool = True
    targets: bool = True
    manoeuvres: bool = True


class Outlook:
    """The fight as one fighter weighs it."""

    def __init__(self, seen: Situation, who: Character, habits: Habits) -> None:
        self.scene, self.who, self.habits = seen.scene, who, habits
        self.friends, self.enemies = seen.friends, seen.enemies
        self.profiles = profiles_in(seen.scene)
        self.of = {
            w.name: self.profiles.of(self.scene, w) for w in (who, *self.friends, *self.enemies)
        }
        self.me = self.of[who.name]
        self.weight = self._weights(self.friends or [who]) | self._weights(self.enemies)

    def _weights(self, side: Sequence[Character]) -> dict[str, float]:
        """How much of its side each fighter is. The dangerous count most."""
        threats = {w.name: self.of[w.name].arms.threat ** 2 for w in side}
        total = sum(sorted(threats.values()))
        return {name: 0.85 * own / total + 0.15 / len(side) for name, own in threats.items()}

    @cached_property
    def is_minor(self) -> bool:
        """Whether a friend is more than twice the fighter that they are."""
        return any(self.of[w.name].arms.threat > 2 * self.me.arms.threat for w in self.friends)

    def rank(self, foe: Character) -> tuple[object, ...]:
        """What breaks a tie between foes, so that it seldom turns on a name."""
        is_faced = self.scene.faced_by(self.who.name) == foe.name
        return is_faced, -metres_between(self.who, foe), foe.damage, foe.prowess, foe.name

    def has_acted(self, who: Character) -> bool:
        return who.name in self.scene.sequence.acted

    def stakes(self, foe: Character, presses: bool) -> Stakes:
        """They are rounded, so that like exchanges are worked out once."""
        if not (self.friends[1:] or self.enemies[1:]):
            return Stakes(presses=presses, is_duel=True)
        who = self.who
        price = self.weight.get(who.name, 1) / self.weight.get(foe.name, 1)
        price, exposed = 2 ** (round(2 * log2(price)) / 2), 0.0
        for other in self.enemies:
            guard = self.of[other.name].arms.guard(metres_between(who, other))
            waits = other is not foe and guard and not self.has_acted(other)
            if waits and guard and self.scene.faced_by(other.name) == who.name:
                exposed += free_blow(guard, self.me.body).worth
        return Stakes(price, 2.0 ** round(log2(price * exposed)) if exposed else 0, presses)

    def blow(self, foe: Character, their_dice: int = 0, is_answered: bool = True) -> Plan | None:
        """Their best in close combat, or None if they cannot strike from where they stand."""
        metres, them = metres_between(self.who, foe), self.of[foe.name]
        mine, theirs = self.me.arms.guard(metres), them.arms.guard(metres)
        if not mine:
            return None
        if theirs and is_answered:
            stakes = self.stakes(foe, presses=not (their_dice or self.is_minor))
            plan = best_exchange(mine, self.me.body, theirs, them.body, stakes, their_dice)
        else:
            plan = free_blow(mine, them.body)
        if not self.habits.aims:
            plan = plan._replace(aim=Plan(0).aim)
        return plan if self.habits.stances else Plan(plan.worth, plan.aim)

    def shot(self, foe: Character, anywhere: bool = False) -> Plan:
        metres = metres_between(self.who, foe)
        plan = best_shot(
            self.me.arms, metres, self.of[foe.name].body, anywhere and self.habits.aims
        )
        return plan if self.habits.aims else Plan(plan.worth)

    def fire(self, shooter: Character, at: Character) -> float:
        metres = metres_between(shooter, at)
        return best_shot(self.of[shooter.name].arms, metres, self.of[at.name].body, True).worth

    def urgency(self, foe: Character) -> float:
        """Most for a foe who is hurting our best fighter, and least for one with far to run."""
        metres = min(metres_between(foe, friend) for friend in (self.who, *self.friends))
        if metres <= max(self.of[foe.name].arms.reach, CLOSE_METRES):
            return 0.5 + self.weight.get(self.scene.faced_by(foe.name), 0.5)
        return 1 / (1 + (metres - CLOSE_METRES) / pace_of(foe) / 2)

    def menace(self, foe: Character) -> float:
        """What a foe would gain by their own turn, which an exchange takes from them."""
        faced = self.scene.faced_by(foe.name)
        if self.has_acted(foe) or unready(foe) or faced not in self.weight:
            return 0
        metres = metres_between(foe, self.scene[faced])
        gain = edge(self.of[foe.name], self.of[faced], metres)
        return max(gain, 0) * self.weight[faced]


def edge(me: Profile, foe: Profile, metres: int) -> float:
    """What one sequence at this distance gains on a foe, or loses."""
    if metres > CLOSE_METRES:
        ours = best_shot(me.arms, metres, foe.body, True)
        return ours.worth - best_shot(foe.arms, metres, me.body, True).worth
    mine, theirs = me.arms.guard(metres), foe.arms.guard(metres)
    if mine and theirs:
        return best_exchange(mine, me.body, theirs, foe.body).worth
    if mine:
        return free_blow(mine, foe.body).worth
    return -free_blow(theirs, me.body).worth if theirs else 0


def most_harm(arms: Arms, foe: Profile) -> float:
    """The most that a sequence can do to a foe, from the best distance."""
    blows = (free_blow(guard, foe.body).worth for guard in (arms.near, arms.apart))
    return max(*blows, best_shot(arms, CLOSE_METRES + 1, foe.body, True).worth)

"""What lies on a FuCube table: the characters, the last roll, and a race if there is one."""

from collections.abc import Iterable
from typing import Annotated, Self

from rpgkit import rules
from rpgkit.rules import Among, Between, Record, RpgkitError, Term, Unlisted, named, names
from rpgkit.systems.fucube.character import Character, Descriptor
from rpgkit.systems.fucube.combat import Goal, Score, read_blow
from rpgkit.systems.fucube.resolution import Modifier, Result, Scale, Thrown, read_table
from rpgkit.systems.fucube.spells import Spell, read_casting

Points = Annotated[int, Between(0, 100)]


class Purpose(Term):
    ACTION = "action", "Action"
    ATTACK = "attack", "Attaque"
    SPELL = "spell", "Sort"
    RACE = "race", "Course"


class Race(Record):
    goal: Goal = 3
    roller_points: Points = 0
    opponent_points: Points = 0

    @property
    def score(self) -> Score:
        return Score(self.roller_points, self.opponent_points)


class LastRoll(Record):
    """The dice that are still on the table, and may be rerolled."""

    who: str
    purpose: Purpose = Purpose.ACTION
    modifier: Modifier = 0
    scale: Scale = 0
    thrown: Thrown = ()
    target: str = ""
    spell: Spell | None = None
    race_before: Race | None = None
    points_spent: Points = 0
    written: bool = False

    @property
    def result(self) -> Result:
        return read_table(self.thrown, self.modifier, self.scale)

    @property
    def points_left(self) -> int:
        if self.purpose is Purpose.SPELL:
            cast = read_casting(self.result)
            return cast.points_inflicted + cast.points_suffered - self.points_spent
        won = read_blow(self.result).combat_points if self.purpose is Purpose.ATTACK else 0
        return won - self.points_spent


class Scene(rules.Scene):
    characters: tuple[Character, ...] = ()
    race: Race | None = None
    last_roll: Annotated[LastRoll | None, Unlisted()] = None

    def renaming(self, old: str, new: str) -> Self:
        if not self.last_roll:
            return self
        roles = {role: new for role in ("who", "target") if getattr(self.last_roll, role) == old}
        return self.changed(last_roll=self.last_roll.changed(**roles))

    def require_last_roll(self) -> LastRoll:
        if not self.last_roll or self.last_roll.who not in names(self.characters):
            raise RpgkitError("There is no roll on the table yet.")
        return self.last_roll

    def settled(self, roll: LastRoll) -> Self:
        """The scene with these dice on the table. A reroll replaces a race's last points."""
        race = self.race
        if before := roll.race_before:
            race = before.changed(**before.score.after(roll.result.answer)._asdict())
        return self.changed(last_roll=roll, race=race)


def helpful(who: Character) -> list[str]:
    """A weakness can help too, as a scar does in a threat."""
    return names((*who.assets, *who.weaknesses))


def hindering(who: Character) -> list[str]:
    return names((*who.conditions, *who.weaknesses, *who.assets))


Assets = Annotated[tuple[str, ...], Among(helpful)]
Hindrances = Annotated[tuple[str, ...], Among(hindering)]


def worth(descriptors: Iterable[Descriptor], chosen: Iterable[str]) -> int:
    listed = list(descriptors)
    return sum(named(listed, name).value for name in set(chosen))


def paying(who: Character, aura: int) -> Character:
    if aura > max(who.aura, 0):
        raise RpgkitError(
            "This costs {cost} Aura, and {name} has {aura}.",
            cost=aura,
            name=who.name,
            aura=who.aura,
        )
    return who.changed(aura=who.aura - aura)

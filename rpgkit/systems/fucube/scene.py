"""What lies on a FuCube table: the characters, the last roll, and a race if there is one."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Self

from rpgkit import rules
from rpgkit.rules import (
    Among,
    Between,
    Default,
    Record,
    Refers,
    RpgkitError,
    Term,
    Unlisted,
    named,
    names,
    translate,
)
from rpgkit.systems.fucube.character import Character, Descriptor
from rpgkit.systems.fucube.combat import Goal, Score, read_blow
from rpgkit.systems.fucube.resolution import (
    KEPT_DICE,
    Answer,
    Modifier,
    Result,
    Scale,
    Thrown,
    dice_for,
    read_table,
)
from rpgkit.systems.fucube.spells import School, Spell, read_casting

Points = Annotated[int, Between(0, 100)]
Someone = Annotated[str, Refers("characters")]


class Purpose(Term):
    ACTION = "action", "Action"
    ATTACK = "attack", "Attaque"
    SPELL = "spell", "Sort"
    RACE = "race", "Course"
    HAZARD = "hazard", "Danger"


class Race(Record):
    goal: Goal = 3
    roller_points: Points = 0
    opponent_points: Points = 0

    @property
    def score(self) -> Score:
        return Score(self.roller_points, self.opponent_points)


class LastRoll(Record):
    """The dice that are still on the table, and may be rerolled."""

    who: Someone
    purpose: Purpose = Purpose.ACTION
    modifier: Modifier = 0
    scale: Scale = 0
    thrown: Thrown = ()
    target: Someone = ""
    spell: Spell | None = None
    race_before: Race | None = None
    points_spent: Points = 0
    written: bool = False
    # In a group fight, those who stand with the roller, and those against.
    allies: tuple[Someone, ...] = ()
    foes: tuple[Someone, ...] = ()
    # While exact odds are worked out, a roll has an answer and no dice.
    answer: Answer | None = None
    extra_ands: Points = 0
    closed: bool = False
    # Whether a spell has unwilling victims.
    resisted: bool = False

    @property
    def has_dice(self) -> bool:
        return len(self.thrown) == dice_for(self.modifier)

    @cached_property
    def result(self) -> Result:
        if self.answer and not self.has_dice:
            return Result(self.answer, self.answer.rank, self.extra_ands)
        return read_table(self.thrown, self.modifier, self.scale)

    @property
    def kept(self) -> list[int]:
        """The five dice that count."""
        return sorted(self.thrown, reverse=self.modifier >= 0)[:KEPT_DICE]

    @property
    def defenders(self) -> tuple[str, ...]:
        """Those whom the roll is made against, as far as it names them."""
        return (self.target,) if self.target else self.foes

    @property
    def losers(self) -> tuple[str, ...]:
        """Those whom the combat points are won against, as far as the roll names them."""
        return self.defenders if self.result.yes else (self.who, *self.allies)

    @property
    def has_consequence(self) -> bool:
        """Whether the game master may still make the roller pay for this answer."""
        if self.points_spent:
            return False
        if self.purpose is Purpose.SPELL:
            return self.result.answer is Answer.YES_BUT
        return self.purpose in (Purpose.ACTION, Purpose.HAZARD) and not self.result.yes

    @cached_property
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

    @property
    def on_table(self) -> LastRoll | None:
        """The last roll, unless an edit has left it without its dice or its roller."""
        last = self.last_roll
        if last and (last.has_dice or last.answer) and last.who in names(self.characters):
            return last
        return None

    def require_last_roll(self) -> LastRoll:
        if not (last := self.on_table):
            raise RpgkitError("There is no roll on the table yet.")
        return last

    def after_check(self) -> Self:
        """Once other dice are thrown, it is too late for a reroll."""
        if not self.last_roll:
            return self
        return self.changed(last_roll=self.last_roll.changed(closed=True))

    @property
    def race_has_moved_on(self) -> bool:
        """Whether the last roll scored in a race that an edit or a new scene has since replaced."""
        last = self.on_table
        return last is not None and self.settled(last).race != self.race

    def settled(self, roll: LastRoll) -> Self:
        """The scene with these dice on the table. A reroll replaces a race's last points."""
        race = self.race
        if before := roll.race_before:
            race = before.changed(**before.score.after(roll.result.answer)._asdict())
        return self.changed(last_roll=roll, race=race)


def helping(who: Character) -> tuple[Descriptor, ...]:
    """A school of magic is an asset. A weakness can help too, as a scar does in a threat."""
    return *who.schools, *who.assets, *who.weaknesses


def helpful(who: Character) -> dict[str, str]:
    """The menu of what can help, by name."""
    own = {name: name for name in names((*who.assets, *who.weaknesses))}
    return own | {
        name: translate("Magic: {school}", school=School(name).label) for name in names(who.schools)
    }


def hindering(who: Character) -> list[str]:
    return names((*who.conditions, *who.weaknesses, *who.assets))


Assets = Annotated[tuple[str, ...], Among(helpful)]
Hindrances = Annotated[
    tuple[str, ...], Among(hindering), Default(lambda who: names(who.conditions))
]


def help_from(who: Character, assets: tuple[str, ...]) -> int:
    return worth(helping(who), assets) if assets else 0


def hindrance_from(who: Character, hindrances: tuple[str, ...]) -> int:
    return worth((*who.assets, *who.weaknesses, *who.conditions), hindrances)


def worth(descriptors: Iterable[Descriptor], chosen: Iterable[str]) -> int:
    """The total value of the descriptors that are chosen, each counted once."""
    listed = list(descriptors)
    return sum(named(listed, name).value for name in set(chosen))


def paying(who: Character, aura: int) -> Character:
    """The character once they have spent this much Aura."""
    if not aura:
        return who
    if aura > max(who.aura, 0):
        raise RpgkitError(
            "This costs {cost} Aura, and {name} has {aura}.",
            cost=aura,
            name=who.name,
            aura=who.aura,
        )
    return who.changed(aura=who.aura - aura)

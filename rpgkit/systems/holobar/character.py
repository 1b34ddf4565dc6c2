"""The sheet: characteristics, the user's own skills, points, load and illnesses."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Annotated, Any, Self, TypeVar

from rpgkit import rules
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Private,
    Prose,
    Public,
    Record,
    Refers,
    Side,
    Term,
    Unlisted,
    edition_key,
    names,
    quietly,
    translate,
)
from rpgkit.systems.holobar.diseases import Disease, Lost, Virulence, interval_seconds
from rpgkit.systems.holobar.movement import HUMAN_METRES, Cargo, Quantity, weight
from rpgkit.systems.holobar.resolution import Multiplier, Score, Skill
from rpgkit.systems.holobar.wounds import Health, HitPoints, health, starting_hit_points

T = TypeVar("T")
USUAL_MAXIMUM = 18

Points = Annotated[int, Between(0, 10_000)]
Seconds = Annotated[int, Between(0, 10**12), Unlisted()]


class Characteristic(Term):
    STRENGTH = "strength", "FOR"
    CONSTITUTION = "constitution", "CON"
    SIZE = "size", "TAI"
    INTELLIGENCE = "intelligence", "INT"
    POWER = "power", "POU"
    DEXTERITY = "dexterity", "DEX"
    APPEARANCE = "appearance", "APP"


class Calling(Term):
    LAYPERSON = "layperson", "Profane"
    SHAMAN = "shaman", "Chamane"
    INITIATE = "initiate", "Initié"
    MAGICIAN = "magician", "Magicien"


class Characteristics(Record):
    strength: Score = 10
    constitution: Score = 10
    size: Score = 10
    intelligence: Score = 10
    power: Score = 10
    dexterity: Score = 10
    appearance: Score = 10


Maximum = Annotated[int | None, Between(1, 100)]


class Maxima(Record):
    """A people's limit for each characteristic. A blank one is the sheet's racial maximum."""

    strength: Maximum = None
    constitution: Maximum = None
    size: Maximum = None
    intelligence: Maximum = None
    power: Maximum = None
    dexterity: Maximum = None
    appearance: Maximum = None


class Afterlife(Term):
    DREAMLANDS = "dreamlands", "Contrées du Rêve"
    LANDS_OF_THE_DEAD = "lands_of_the_dead", "Contrées des Morts"


class SkillLine(Record):
    """`untrained` means that no point was ever spent on it. `raised` lasts until the next award,
    and `fumbled` until the skill is used for another task."""

    name: str
    value: Skill = 25
    ticked: bool = False
    untrained: bool = False
    raised: Annotated[bool, Unlisted()] = False
    fumbled: Annotated[bool, Unlisted()] = False


class MagicSkill(Record):
    """A magical skill or a meta-technique, which only study improves."""

    name: str
    value: Skill = 25
    failed_weeks: Points = 0
    fumbled: Annotated[bool, Unlisted()] = False


class Papyrus(Record):
    """A book of spells, which teaches one magical skill until a failed reading ruins it."""

    name: str
    skill: Annotated[str, Refers("magic_skills"), Private()] = ""
    coefficient: Annotated[Multiplier, Label("Learning coefficient"), Private()] = 3
    ruined: bool = False


class Item(Record):
    name: str
    cargo: Annotated[Cargo, Label("Kind")] = Cargo.OTHER
    amount: Quantity = 1


class Illness(Record):
    """`seconds` have gone by since its last roll came due, or since it was caught. `late` means
    that the whole interval had gone by before that roll was made."""

    disease: Disease
    virulence: Virulence = 5
    lost: Lost = 0
    spirit: Annotated[bool, Label("Caused by a spirit")] = False
    treated: Annotated[bool, Label("Treated in this interval")] = False
    fresh: Annotated[bool, Label("Before its first interval")] = False
    seconds: Seconds = 0
    late: Annotated[bool, Label("Its last roll was late"), Unlisted()] = False

    @property
    def time_left(self) -> int:
        """The seconds until its next roll. Below 0, that roll is overdue."""
        return interval_seconds(self.virulence) - self.seconds


def _kept(work_out: Callable[["Character"], T]) -> Callable[["Character"], T]:
    """Worked out once for a sheet under each set of house rules, since games share sheets."""

    def value(who: "Character") -> T:
        if (key := (work_out, edition_key())) not in who.worked_out:
            with quietly():
                who.worked_out[key] = work_out(who)
        kept: T = who.worked_out[key]
        return kept

    return value


class Character(rules.Character):
    """A Holobar character. Hit points and magic points start full unless they are given.

    >>> Character(name="Mbáwira", characteristics={"constitution": 13, "size": 12}).hit_points
    13
    """

    calling: Annotated[Calling, Public()] = Calling.LAYPERSON
    characteristics: Characteristics = Characteristics()
    racial_maximum: Score = USUAL_MAXIMUM
    hit_points: Annotated[HitPoints, Public()] = 10
    own_maximum: Annotated[int | None, Between(1, 1000), Label("Full hit points, if special")] = (
        None
    )
    magic_points: Annotated[HitPoints, Public()] = 10
    collapsed: Annotated[bool, Public()] = False
    stabilised: Annotated[bool, Public()] = False
    illnesses: Annotated[tuple[Illness, ...], Public()] = ()
    skills: tuple[SkillLine, ...] = ()
    magic_skills: tuple[MagicSkill, ...] = ()
    magic_dice: Points = 0
    spirits: Annotated[tuple[str, ...], Label("Names of spirits")] = ()
    items: tuple[Item, ...] = ()
    tied_points: Annotated[Points, Label("Points for ticked skills")] = 0
    free_points: Points = 0
    notes: Annotated[str, Prose()] = ""
    maxima: Annotated[Maxima, Label("Maxima, if special")] = Maxima()
    papyri: tuple[Papyrus, ...] = ()
    metres: Annotated[int, Between(0, 1000), Label("Metres a round")] = HUMAN_METRES
    afterlife: Annotated[Afterlife | None, Public()] = None
    rival: Annotated[bool, Public()] = False
    spending: Annotated[bool, Label("Spending an award"), Unlisted()] = False
    bystander: Annotated[bool, Label("On neither side"), Public()] = False
    tried_this_round: Annotated[bool, Unlisted()] = False
    just_fell: Annotated[bool, Unlisted()] = False
    seconds_rested: Seconds = 0
    seconds_down: Seconds = 0

    @property
    def allegiance(self) -> Side:
        return Side.FOE if self.rival else Side.NEITHER if self.bystander else Side.PARTY

    def edited(self, before: Self) -> Self:
        """Hit points and magic points that were full follow their maximum."""
        was, now = before.starting_values(), self.starting_values()
        full = [name for name in now if getattr(self, name) == getattr(before, name) == was[name]]
        return self.changed(**{name: now[name] for name in full})

    def starting_values(self) -> Mapping[str, Any]:
        return {"hit_points": self.full_hit_points, "magic_points": self.characteristics.power}

    @property
    def full_hit_points(self) -> int:
        scores = self.characteristics
        return self.own_maximum or starting_hit_points(scores.constitution, scores.size)

    @cached_property
    def worked_out(self) -> dict[Hashable, Any]:
        return {}

    @property
    @_kept
    def health(self) -> Health:
        lowest = min(score for _, score in self.characteristics)
        return health(
            self.hit_points, self.full_hit_points, self.magic_points, lowest, self.collapsed
        )

    @property
    def dying(self) -> bool:
        """Whether they lose a hit point each round."""
        return self.health is Health.COMA and not self.stabilised

    @property
    @_kept
    def load(self) -> int:
        coins = sum(item.amount for item in self.items if item.cargo is Cargo.COINS)
        gear = [item for item in self.items if item.cargo is not Cargo.COINS]
        return weight(Cargo.COINS, coins) + sum(weight(item.cargo, item.amount) for item in gear)

    @property
    def overloaded(self) -> bool:
        return self.load > self.characteristics.strength

    def maximum(self, characteristic: str) -> int:
        return int(getattr(self.maxima, characteristic) or self.racial_maximum)

    def score(self, characteristic: str) -> int:
        return int(getattr(self.characteristics, characteristic))

    def maximum_stands_in(self, characteristic: str) -> bool:
        """Whether the limit is ours, because the sheet gives none of its own."""
        return not getattr(self.maxima, characteristic) and self.racial_maximum == USUAL_MAXIMUM

    def line(self, skill: str) -> SkillLine | MagicSkill:
        lines: list[SkillLine | MagicSkill] = [*self.skills, *self.magic_skills]
        return rules.named(lines, skill)

    def skill(self, name: str) -> int:
        return self.line(name).value

    def advice(self) -> list[str]:
        notes = [
            translate("{name} is above the racial maximum.", name=characteristic.label)
            for characteristic in Characteristic
            if self.score(characteristic) > self.maximum(characteristic)
        ]
        if self.overloaded:
            notes.append(
                translate("The load of {load} is more than their strength.", load=self.load)
            )
        return notes


def skill_names(who: Character) -> list[str]:
    return names((*who.skills, *who.magic_skills))


AnySkill = Annotated[str, Among(skill_names)]

# Sheets hold the user's own skills, so the three that the rules name are known by their spelling.
FIRST_AID_SKILL = "first aid", "secourisme", "premiers soins"
HERBS_SKILL = "potions and herbs", "potions et herbes", "herbs", "herbes"
DREAM_SKILL = "dream", "rêve", "reve"


def skill_called(who: Character, spellings: tuple[str, ...]) -> str | None:
    """The name that a skill has on this sheet, if it is there."""
    return next((name for name in skill_names(who) if name.casefold() in spellings), None)

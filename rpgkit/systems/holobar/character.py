"""The sheet: characteristics, the user's own skills, points, load and illnesses."""

from collections.abc import Mapping
from typing import Annotated, Any

from rpgkit import rules
from rpgkit.rules import Among, Between, Label, Prose, Record, Term, names, translate
from rpgkit.systems.holobar.diseases import Disease, Lost, Virulence
from rpgkit.systems.holobar.movement import Cargo, Quantity, weight
from rpgkit.systems.holobar.resolution import Score, Skill
from rpgkit.systems.holobar.wounds import Health, HitPoints, health, starting_hit_points

Points = Annotated[int, Between(0, 10_000)]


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


class SkillLine(Record):
    """`untrained` means that no point was ever spent on it. `raised` lasts until the next award."""

    name: str
    value: Skill = 25
    ticked: bool = False
    untrained: bool = False
    raised: Annotated[bool, rules.Unlisted()] = False


class MagicSkill(Record):
    """A magical skill or a meta-technique, which only study improves."""

    name: str
    value: Skill = 25
    failed_weeks: Points = 0


class Item(Record):
    name: str
    cargo: Annotated[Cargo, Label("Kind")] = Cargo.OTHER
    amount: Quantity = 1


class Illness(Record):
    disease: Disease
    virulence: Virulence = 5
    lost: Lost = 0
    spirit: Annotated[bool, Label("Caused by a spirit")] = False
    treated: Annotated[bool, Label("Treated in this interval")] = False


class Character(rules.Character):
    """A Holobar character. Hit points and magic points start full unless they are given.

    >>> Character(name="Mbáwira", characteristics={"constitution": 13, "size": 12}).hit_points
    13
    """

    calling: Calling = Calling.LAYPERSON
    characteristics: Characteristics = Characteristics()
    racial_maximum: Score = 18
    hit_points: HitPoints = 10
    own_maximum: Annotated[int | None, Between(1, 1000), Label("Full hit points, if special")] = (
        None
    )
    magic_points: HitPoints = 10
    collapsed: bool = False
    stabilised: bool = False
    illnesses: tuple[Illness, ...] = ()
    skills: tuple[SkillLine, ...] = ()
    magic_skills: tuple[MagicSkill, ...] = ()
    magic_dice: Points = 0
    spirits: Annotated[tuple[str, ...], Label("Names of spirits")] = ()
    items: tuple[Item, ...] = ()
    tied_points: Annotated[Points, Label("Points for ticked skills")] = 0
    free_points: Points = 0
    notes: Annotated[str, Prose()] = ""

    def starting_values(self) -> Mapping[str, Any]:
        return {"hit_points": self.full_hit_points, "magic_points": self.characteristics.power}

    @property
    def full_hit_points(self) -> int:
        scores = self.characteristics
        return self.own_maximum or starting_hit_points(scores.constitution, scores.size)

    @property
    def health(self) -> Health:
        lowest = min(score for _, score in self.characteristics)
        return health(
            self.hit_points, self.full_hit_points, self.magic_points, lowest, self.collapsed
        )

    @property
    def load(self) -> int:
        return sum(weight(item.cargo, item.amount) for item in self.items)

    def score(self, characteristic: str) -> int:
        return int(getattr(self.characteristics, characteristic))

    def skill(self, name: str) -> int:
        lines: list[SkillLine | MagicSkill] = [*self.skills, *self.magic_skills]
        return rules.named(lines, name).value

    def advice(self) -> list[str]:
        notes = [
            translate("{name} is above the racial maximum.", name=characteristic.label)
            for characteristic in Characteristic
            if self.score(characteristic) > self.racial_maximum
        ]
        if self.load > self.characteristics.strength:
            notes.append(
                translate("The load of {load} is more than their strength.", load=self.load)
            )
        return notes


class Scene(rules.Scene):
    characters: tuple[Character, ...] = ()


AnySkill = Annotated[str, Among(lambda who: names((*who.skills, *who.magic_skills)))]


def require_awake(who: Character) -> None:
    if who.health.rank <= Health.UNCONSCIOUS.rank:
        raise rules.RpgkitError(
            "{name} cannot act: {health}.", name=who.name, health=who.health.label.lower()
        )


def require_standing(who: Character) -> None:
    require_awake(who)
    if who.collapsed:
        raise rules.RpgkitError("{name} has collapsed, and can only crawl.", name=who.name)


def require_alive(who: Character) -> None:
    if who.health is Health.DEAD:
        raise rules.RpgkitError("{name} is dead.", name=who.name)

"""The sheet: skills, drives, focuses, traits and assets."""

import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

from rpgkit import rules
from rpgkit.rules import (
    Between,
    Label,
    Prose,
    Public,
    Record,
    Refers,
    Report,
    Ruling,
    Suggest,
    Term,
    rule,
    translate,
)
from rpgkit.systems.dune.resolution import Quality, Rating
from rpgkit.systems.dune.settings import DETERMINATION_CAPS

USUAL_RATINGS = range(4, 9)
_HALF_SHIELDS = ("half shield", "half-shield", "demi-bouclier", "demi bouclier")

InZone = Annotated[str, Refers("zones")]


class Skill(Term):
    BATTLE = "battle", "Combat"
    COMMUNICATE = "communicate", "Rhétorique"
    DISCIPLINE = "discipline", "Discipline"
    MOVE = "move", "Mobilité"
    UNDERSTAND = "understand", "Analyse"


class Drive(Term):
    DUTY = "duty", "Devoir"
    FAITH = "faith", "Foi"
    JUSTICE = "justice", "Justice"
    POWER = "power", "Domination"
    TRUTH = "truth", "Vérité"


_SKILLS = frozenset(Skill)


class Camp(Term):
    """Whom someone fights for: the sheet's `side`."""

    PLAYERS = "players", "Joueurs"
    OPPOSITION = "opposition", "Adversaires"

    @property
    def other(self) -> "Camp":
        return Camp.OPPOSITION if self is Camp.PLAYERS else Camp.PLAYERS


class Stature(Term):
    MINOR = "minor", "Mineur"
    NOTABLE = "notable", "Notable"
    MAJOR = "major", "Majeur"


@cache
def _focuses() -> dict[Skill, list[Term]]:
    lists = tomllib.loads(Path(__file__).with_name("focuses.toml").read_text(encoding="utf-8"))
    return {
        Skill(skill): list(Term("Focus", {name: (name, french) for name, french in pairs.items()}))  # type: ignore[arg-type,call-overload,unused-ignore]
        for skill, pairs in lists.items()
    }


@cache
def _spellings(skill: Skill) -> set[str]:
    return {name.casefold() for focus in _focuses()[skill] for name in (focus, focus.french)}


def listed_under(focus: str) -> Skill | None:
    """The skill under which the rulebook lists a focus, if it does."""
    return next((skill for skill in Skill if focus.casefold() in _spellings(skill)), None)


def _focus_names() -> list[str]:
    return sorted(focus.label for listed in _focuses().values() for focus in listed)


ANY_FOCUS = Ruling(
    "Any focus may go with any skill. Survival and Tenacity look misplaced in the list."
)


@rule(rulings=[ANY_FOCUS])
def focuses(skill: Skill = Skill.BATTLE) -> Report:
    """The focuses that the rulebook lists under a skill. A sheet may hold any other."""
    return Report(skill.label, (translate("Focus"),), [(focus,) for focus in _focuses()[skill]])


class Skills(Record):
    battle: Rating = 4
    communicate: Rating = 4
    discipline: Rating = 4
    move: Rating = 4
    understand: Rating = 4


class Drives(Record):
    duty: Rating = 4
    faith: Rating = 4
    justice: Rating = 4
    power: Rating = 4
    truth: Rating = 4


class Statement(Record):
    drive: Drive
    statement: str = ""


class Asset(Record):
    """With no zone of its own, an asset is wherever its owner is.

    A defensive asset stays where it is set, unless it is `mobile`, as a half shield is.
    """

    name: str
    quality: Quality = 0
    zone: InZone = ""
    tangible: bool = True
    defensive: bool = False
    temporary: bool = False
    set_aside: bool = False
    mobile: bool = False

    def starting_values(self) -> dict[str, Any]:
        return {"mobile": self.name.casefold() in _HALF_SHIELDS}


class Character(rules.Character):
    """A Dune character. `harm` counts the points scored against them in this scene, and
    `defends_with` is the skill that they count against.

    >>> Character(name="Guard", skills={"battle": 6}, side="opposition").rating("battle")
    6
    """

    side: Annotated[Camp, Public()] = Camp.PLAYERS
    stature: Stature = Stature.MAJOR
    skills: Skills = Skills()
    drives: Drives = Drives()
    statements: tuple[Statement, ...] = ()
    focuses: tuple[Annotated[str, Suggest(_focus_names)], ...] = ()
    traits: Annotated[tuple[str, ...], Public()] = ()
    assets: tuple[Asset, ...] = ()
    complications: Annotated[tuple[str, ...], Public()] = ()
    determination: Annotated[int, Between(0, DETERMINATION_CAPS.high), Public()] = 1
    zone: Annotated[InZone, Public()] = ""
    harm: Annotated[int, Between(0, 1000), Public()] = 0
    defeated: Annotated[bool, Public()] = False
    survived: Annotated[bool, Label("Has survived a defeat"), Public()] = False
    notes: Annotated[str, Prose()] = ""
    defends_with: Annotated[Skill, Label("Harm counts against"), Public()] = Skill.BATTLE

    @property
    def allegiance(self) -> rules.Side:
        return rules.Side.PARTY if self.side is Camp.PLAYERS else rules.Side.FOE

    def rating(self, name: str) -> int:
        """The value of a skill or of a drive."""
        return int(getattr(self.skills if name in _SKILLS else self.drives, name))

    @property
    def best_skill(self) -> Skill:
        return max(Skill, key=self.rating)

    @cached_property
    def best_drive(self) -> Drive:
        return max(Drive, key=self.rating)

    @property
    def usable_assets(self) -> list[Asset]:
        return [asset for asset in self.assets if not asset.set_aside]

    def resisting_with(self, skill: Skill) -> Skill:
        """The skill that their harm counts against, once they are hit while resisting with one."""
        limit = self.rating(self.defends_with)
        stays = self.harm >= limit or (self.harm > 0 and limit >= self.rating(skill))
        return self.defends_with if stays else skill

    def has_focus_in(self, skill: Skill) -> bool:
        """Whether one of their focuses is among those that the rulebook lists under a skill."""
        return any(focus.casefold() in _spellings(skill) for focus in self.focuses)

    def gaining(self, asset: Asset) -> "Character":
        """With an asset made in play. A defence is set up where they stand, and stays there."""
        if asset.defensive and not asset.mobile:
            asset = asset.changed(zone=self.zone)
        return self.changed(assets=(*self.assets, asset))

    def losing(self, asset: Asset) -> "Character":
        """Without an asset: a tangible one is set aside, and an intangible one destroyed."""
        left = asset.changed(set_aside=True) if asset.tangible else None
        return self.changed(assets=rules.replacing(self.assets, asset.name, left))

    def after_scene(self) -> "Character":
        """Without what lasts for one scene, and with the assets that were set aside."""
        assets = [a.changed(set_aside=False, zone="") for a in self.assets if not a.temporary]
        healed = self.changed(complications=(), harm=0, defends_with=Skill.BATTLE, survived=False)
        return healed.changed(assets=assets, zone="")

    def advice(self) -> list[str]:
        return list(self._advice())

    def _advice(self) -> Iterator[str]:
        traits: list[Term] = [*Skill, *Drive]
        for trait in traits:
            if self.rating(trait) not in USUAL_RATINGS:
                yield translate("{name} usually lies from 4 to 8.", name=trait.label)
        stated = [self.rating(statement.drive) for statement in self.statements]
        best = self.rating(self.best_drive)
        if self.stature is Stature.MAJOR and best > USUAL_RATINGS[0] and best not in stated:
            yield translate("The highest drive should have a statement.")

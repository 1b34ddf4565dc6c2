"""The sheet: a concept, descriptors, Aura, gear and spells."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from rpgkit import rules
from rpgkit.chance import remembered
from rpgkit.rules import (
    Between,
    Label,
    Prose,
    Public,
    Record,
    Ruling,
    Side,
    Term,
    quietly,
    rule,
    translate,
)
from rpgkit.systems.fucube.opponents import CATALOGUE
from rpgkit.systems.fucube.settings import FREE_ASSETS
from rpgkit.systems.fucube.spells import Difficulty, Spell

HUMAN_BEST = 3
BARE = -1
_SHIELDS = frozenset({"shield", "buckler", "bouclier", "écu", "rondache", "pavois"})
_RANGED = re.compile(
    r"\b((long|short|cross)?bow|arrow|bolt|sling|javelin|dart|throwing|blowpipe|pistol|musket|rifle"
    r"|arc|arbalète|flèche|carreau|fronde|javelot|de jet|sarbacane|pistolet|mousquet|fusil)s?\b"
)

Value = Annotated[int, Between(0, 30)]
Power = Annotated[int, Between(BARE, 30)]


class Descriptor(Record):
    name: str
    value: Value = 1


class Asset(Descriptor):
    """Unless it is told, an asset goes by its name to know whether it allows two weapons."""

    ambidextrous: Annotated[bool, Label("Allows two weapons")] = False

    def starting_values(self) -> Mapping[str, Any]:
        return {"ambidextrous": self.name.casefold().startswith("ambidext")}


class Weapon(Record):
    """Unless it is told, a weapon goes by its name to know whether it is a ranged one."""

    name: str
    power: Power = 1
    drawn: bool = True
    ranged: bool = False

    def starting_values(self) -> Mapping[str, Any]:
        return {"ranged": bool(_RANGED.search(self.name.casefold()))}


class Armour(Record):
    name: str
    protection: Power = 1
    burden: Value = 1
    shield: bool = False

    def starting_values(self) -> Mapping[str, Any]:
        shield = not _SHIELDS.isdisjoint(self.name.casefold().split())
        return {"burden": max(self.protection, 0), "shield": shield}


class ArmourKind(Term):
    """In order of protection, from -1."""

    BARE = "bare", "Peau nue"
    LIGHT = "light", "Légère"
    MEDIUM = "medium", "Moyenne"
    HEAVY = "heavy", "Lourde"


class Protection(NamedTuple):
    protection: int
    burden: int


@rule(rulings=[Ruling("Bare skin costs a die in a fight, and gives no bonus to other actions.")])
def armour(
    kind: ArmourKind = ArmourKind.MEDIUM, shield: Annotated[int, Between(0, 2, usual=(0, 2))] = 0
) -> Protection:
    """From −1 for bare skin to 2 for heavy armour, and 1 or 2 for a shield. What protects in a
    fight hinders as much in other physical actions."""
    worn = BARE + kind.rank
    return Protection(worn + shield, max(worn, 0) + shield)


@remembered
def _bare_skin() -> int:
    with quietly():
        return armour(ArmourKind.BARE).protection


class Magic(Record):
    """The three magical assets."""

    positive: Value = 0
    negative: Value = 0
    neutral: Value = 0


class WrittenSpell(Spell):
    name: str
    bonus: Value = 1


class PreparedSpell(Spell):
    name: str
    difficulty: Difficulty = 0


class Aspect(Term):
    EFFECT = "effect", "Effet"
    DURATION = "duration", "Durée"
    REACH = "reach", "Portée"
    AREA = "area", "Aire d'effet"


class Component(Record):
    name: str
    aspect: Aspect = Aspect.EFFECT
    value: Value = 1


@rule(example={"assets": (1, 1, 1)})
def starting_aura(concept: Value = 1, assets: tuple[Value, ...] = (1, 1)) -> int:
    """A character starts with as much Aura as their concept and assets add up to."""
    return concept + sum(assets)


@rule
def starting_assets(weaknesses: Value = 0) -> int:
    """A new character's assets number {free_assets}, plus one for each weakness accepted."""
    return FREE_ASSETS.value + weaknesses


class Character(rules.Character):
    """A FuCube character. For a minion, the concept's value stands for everything, gear included.

    >>> Character(name="Teich", concept="Grumpy sergeant", assets=["Strong", "Supple"]).aura
    3
    """

    concept: Annotated[str, Public()] = ""
    concept_value: Annotated[Value, Label("Concept's value")] = 1
    assets: tuple[Asset, ...] = ()
    weaknesses: tuple[Descriptor, ...] = ()
    conditions: Annotated[tuple[Descriptor, ...], Public()] = ()
    aura: Annotated[int, Between(-99, 999), Public()] = 1
    # Below 0 for an object or a minion with more Aura than dice.
    aura_not_bought: Annotated[int, Between(-99, 999)] = 0
    experience: Annotated[int, Between(0, 100_000)] = 0
    minion: Annotated[bool, Public()] = False
    veteran: bool = False
    weapons: Annotated[tuple[Weapon, ...], Public()] = ()
    armour: Annotated[tuple[Armour, ...], Public()] = ()
    magic: Magic = Magic()
    grimoire: tuple[WrittenSpell, ...] = ()
    prepared_spells: tuple[PreparedSpell, ...] = ()
    components: tuple[Component, ...] = ()
    notes: Annotated[str, Prose()] = ""
    created: Annotated[bool, Label("Creation is finished")] = True
    side: Annotated[Side | None, Public()] = None

    @property
    def allegiance(self) -> Side:
        """Unless the sheet says, minions and the catalogue's opponents are foes."""
        if self.side:
            return self.side
        is_foe = self.minion or self.name.rstrip("0123456789 ") in CATALOGUE
        return Side.FOE if is_foe else Side.PARTY

    def starting_values(self) -> Mapping[str, Any]:
        """A sheet that comes with its assets or its Aura is a finished one."""
        finished = "aura" in self.model_fields_set or self.minion or any(self.asset_values)
        return {"aura": self.full_aura, "created": finished}

    def edited(self, before: Self) -> Self:
        """After creation, a descriptor that is granted raises only the ceiling on Aura."""
        if self.side is before.side is None and before.allegiance.opposes(self.allegiance):
            # A foe who is given a name or a full sheet does not join the party by it.
            return self if self.minion else self.changed(side=before.allegiance)
        gained = self.essence - before.essence
        if not self.created or not gained:
            return self
        not_bought = self.aura_not_bought + gained
        return self.changed(aura_not_bought=not_bought if self.minion else max(not_bought, 0))

    @cached_property
    def schools(self) -> tuple[Descriptor, ...]:
        """The schools of magic that the character knows, as the assets that they are."""
        return tuple(Descriptor(name=school, value=level) for school, level in self.magic if level)

    @property
    def helps(self) -> tuple[Descriptor, ...]:
        """A school of magic is an asset. A weakness can help too, as a scar does in a threat."""
        return *self.schools, *self.assets, *self.weaknesses

    @property
    def protection(self) -> int:
        """What is worn, or bare skin, plus any shield."""
        worn = [piece.protection for piece in self.armour if not piece.shield]
        shields = sum(piece.protection for piece in self.armour if piece.shield)
        return (sum(worn) if worn else _bare_skin()) + shields

    @property
    def burden(self) -> int:
        """The dice that armour costs in a physical action."""
        return sum(piece.burden for piece in self.armour)

    @property
    def handicap(self) -> int:
        """The dice that all the conditions cost."""
        return sum(condition.value for condition in self.conditions)

    @property
    def asset_values(self) -> tuple[int, ...]:
        return *(asset.value for asset in self.assets), *(level for _, level in self.magic)

    @property
    def essence(self) -> int:
        """Concept plus assets, which limits both Aura and prepared spells."""
        return starting_aura(self.concept_value, self.asset_values)

    @property
    def full_aura(self) -> int:
        return max(self.essence - self.aura_not_bought, 0)

    @property
    def ambidexterity(self) -> int:
        values = (a.value for a in self.assets if a.ambidextrous)
        return max(values, default=0)

    def advice(self) -> list[str]:
        return list(self._advice())

    def _advice(self) -> Iterator[str]:
        if self.aura < 0:
            yield translate("Aura is negative: leave the story, or take a weakness to stay in it.")
        if self.aura > self.full_aura:
            yield translate("Aura is above its maximum of {most}.", most=self.full_aura)
        if len(self.prepared_spells) > self.essence:
            yield translate("A mage can hold {most} prepared spells.", most=self.essence)
        if self.minion:
            return
        if not self.concept:
            yield translate("Choose a concept: a noun and an adjective.")
        best = max(self.concept_value, *self.asset_values)
        if best > HUMAN_BEST:
            yield translate("An ordinary human's descriptors stop at 3.")
        if self.veteran:
            return
        if best > 1:
            yield translate("A new character's descriptors are all worth 1.")
        taken, allowed = sum(map(bool, self.asset_values)), starting_assets(len(self.weaknesses))
        if taken > allowed:
            yield translate(
                "A new character with these weaknesses has {allowed} assets, not {taken}.",
                allowed=allowed,
                taken=taken,
            )

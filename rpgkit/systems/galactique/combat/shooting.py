"""Ranged fire, explosives, sabotage and fighting machines."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, sure
from rpgkit.rules import (
    Between,
    Label,
    RpgkitError,
    Ruling,
    Term,
    phrase,
    reason,
    rule,
)
from rpgkit.systems.galactique.combat.close import Blow, hitting
from rpgkit.systems.galactique.gear import Points, Quality
from rpgkit.systems.galactique.resolution import (
    Count,
    Difficulty,
    Level,
    Modifier,
    Precision,
    Score,
    TechLevel,
    Tested,
    skill_test,
    throwing,
    total_of,
)
from rpgkit.systems.galactique.running import Scale, map_scale
from rpgkit.systems.galactique.settings import RANGE_SHARE
from rpgkit.systems.galactique.terms import Weapon
from rpgkit.systems.galactique.wounds import WEAPON_TABLES, harm_of

FORMEC_TECH = 6
METRES = {
    Weapon.PISTOL: 300,
    Weapon.RIFLE: 1000,
    Weapon.NEEDLER: 20,
    Weapon.LASER: 500,
    Weapon.STUNNER: 10,
    Weapon.PARALYSER: 50,
    Weapon.ANTIGRAV: 40,
}
METRES_A_STRENGTH = {Weapon.STONE: 2, Weapon.BOW: 10}

Squares = Annotated[int, Between(0, 100, usual=(0, 6)), Label("Squares away")]

RANGE = Ruling(
    "Short of a house rule, range adds a die past a third of the weapon's reach. The quarter that "
    "the text also names changes nothing. Six dice read the damage of five."
)
_RANGE = phrase("{n} for the range")
BLAST = Ruling("A blast never does less than 0.")


class Casing(Term):
    OPEN = "open", "Ouvert"
    PROTECTED = "protected", "Protégé"
    ARMOURED = "armoured", "Blindé"


class Material(Term):
    GLASS = "glass", "Verre"
    TERRACOTTA = "terracotta", "Terre cuite"
    ENAMEL = "enamel", "Émail"
    SKIN = "skin", "Peau"
    FEATHERS = "feathers", "Plumes"
    SCALES = "scales", "Écailles"
    SOFT_WOOD = "soft_wood", "Bois tendre"
    LEATHER = "leather", "Cuir"
    CRUMBLY_STONE = "crumbly_stone", "Pierre friable"
    FUR = "fur", "Fourrure"
    HARD_WOOD = "hard_wood", "Bois dur"
    HARD_STONE = "hard_stone", "Pierre dure"
    SOFT_METAL = "soft_metal", "Métal tendre"
    HARD_METAL = "hard_metal", "Métal dur"


RESISTANCES = {
    Material.GLASS: 1,
    Material.TERRACOTTA: 2,
    Material.ENAMEL: 3,
    Material.SKIN: 3,
    Material.FEATHERS: 4,
    Material.SCALES: 5,
    Material.SOFT_WOOD: 5,
    Material.LEATHER: 7,
    Material.CRUMBLY_STONE: 8,
    Material.FUR: 9,
    Material.HARD_WOOD: 10,
    Material.HARD_STONE: 20,
    Material.SOFT_METAL: 25,
    Material.HARD_METAL: 30,
}


class Thrown(NamedTuple):
    on_target: bool
    squares_off: int
    damage: int


class Formec(NamedTuple):
    working: bool
    damage: int


def is_far(metres: int, limit: int, steady: bool) -> bool:
    """Whether the range adds a die."""
    return not steady and RANGE_SHARE.value * metres > limit


@rule(title="Reach, in metres")
def reach(weapon: Weapon = Weapon.BOW, strength: Score = 8) -> int:
    """A stone carries 2 metres for each point of Strength, and an arrow 10. Each gun has its own
    reach."""
    if weapon not in METRES and weapon not in METRES_A_STRENGTH:
        raise RpgkitError("{weapon} is not a ranged weapon.", weapon=weapon.label)
    return METRES.get(weapon) or METRES_A_STRENGTH[weapon] * strength


@rule(
    headline="hit",
    chart="damage",
    rulings=[*WEAPON_TABLES, RANGE],
    example={"level": 2},
    upfront=["weapon", "metres", "precision"],
)
def shot(
    characteristic: Score,
    level: Level,
    weapon: Weapon = Weapon.PISTOL,
    metres: Count = 10,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    strength: Annotated[Score, Label("Strength, for a stone or a bow")] = 8,
    steady: Annotated[bool, Label("A cyborg, or a weapon prosthesis")] = False,
    modifier: Modifier = 0,
) -> Chance[Blow]:
    """A shot is a test of Ranged combat, usually on Dexterity. Long range adds a die, and beyond
    its reach a weapon misses. Of two who shoot, the more skilled fires first."""
    limit, harm = reach(weapon, strength), harm_of(weapon)
    if metres > limit:
        reason("At {metres} m, the target is out of the weapon's reach.", metres=metres, of=())
        return sure(Blow(False, 0))
    if far := int(is_far(metres, limit, steady)):
        reason(
            "{metres} m is past the weapon's reach ÷ {share}.",
            share=RANGE_SHARE.value,
            metres=metres,
            of=(),
            rests_on=RANGE,
        )
    dice = throwing(difficulty, precision, (_RANGE, far))
    return hitting(dice, characteristic + level + modifier, harm)


def force_of(tech_level: int, squares: int) -> int:
    """What a blast's dice are multiplied by, this far from its centre."""
    terms = (phrase("tech level {n}"), tech_level), (phrase("{n:square|squares} away"), -squares)
    return reason("The blast's two dice are multiplied by {total}", *terms, at_least=0, of=())


@rule(rulings=[BLAST], example={"tech_level": 4}, summary_of=["throw_grenade", "catch_blast"])
def blast(tech_level: TechLevel, squares: Squares = 0) -> Chance[int]:
    """An explosion does two dice times its tech level, and one level less for each square of
    distance. Away from the centre, the game master may allow an evasion."""
    return total_of(2) * force_of(tech_level, squares)


@rule(
    title="Blast radius, in metres",
    example={"tech_level": 4},
    summary_of=["throw_grenade", "catch_blast"],
)
def blast_radius(tech_level: TechLevel) -> int:
    """A grenade reaches as many squares of 5 metres as its tech level."""
    return tech_level * map_scale(Scale.ON_FOOT)


@rule(
    headline="on_target",
    chart="damage",
    rulings=[BLAST],
    example={"level": 2},
    summary_of=["throw_grenade", "catch_blast"],
)
def grenade(
    characteristic: Score,
    level: Level,
    tech_level: TechLevel = 4,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Thrown]:
    """A test of Ranged combat lands a grenade on its target. On a failure it falls to the side
    that the thrower chose, as many squares off as its tech level, and goes off there."""

    def explode(test: Tested) -> Chance[Thrown]:
        off = 0 if test.success else tech_level
        return blast(tech_level, off).map(lambda points: Thrown(test.success, off, points))

    return skill_test(characteristic, level, difficulty, precision).then(explode)


@rule
def material_resistance(material: Material = Material.HARD_WOOD) -> int:
    """Roughly what an object takes before it gives, from 1 for glass to 30 for hard metal."""
    return RESISTANCES[material]


@rule(
    title="Damage through a casing",
    example={"blow": 12},
    rulings=[Ruling("A casing's margin comes off each blow afresh.")],
)
def breach(
    blow: Points,
    weapon: Weapon = Weapon.LASER,
    casing: Casing = Casing.PROTECTED,
    tech_level: TechLevel = 4,
) -> int:
    """An open machine shrugs off its tech level in points. A protected one shrugs off twice that,
    and all weapons up to level 2; an armoured one three times, and all up to level 3."""
    if casing is not Casing.OPEN and weapon.tech_level <= casing.rank + 1:
        reason(
            "This casing stops any weapon of tech level {level}.", level=weapon.tech_level, of=()
        )
        return 0
    margin = phrase(
        "{n} for a casing “{casing}” of tech level {level}", casing=casing, level=tech_level
    )
    stopped = tech_level * (casing.rank + 1)
    return reason("The machine takes {total}", ("", blow), (margin, -stopped), at_least=0)


@rule(
    headline="hit",
    chart="damage",
    rulings=WEAPON_TABLES,
    example={"level": 2},
    upfront=["weapon", "casing", "tech_level"],
    summary_of=["damage_item"],
)
def sabotage(
    characteristic: Score,
    level: Level,
    weapon: Weapon = Weapon.LASER,
    casing: Casing = Casing.PROTECTED,
    tech_level: Annotated[TechLevel, Label("The machine's tech level")] = 4,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Blow]:
    """Strike a machine as you would a foe. What gets through its casing comes off its mechanical
    quality. A crash is judged the same way."""
    struck = hitting(throwing(difficulty, precision), characteristic + level, harm_of(weapon))
    return struck.map(lambda b: b._replace(damage=breach(b.damage, weapon, casing, tech_level)))


@rule(
    headline="hit",
    chart="damage",
    rulings=WEAPON_TABLES,
    example={"level": 2},
    summary_of=["shoot"],
)
def cyborg_shot(
    characteristic: Score,
    level: Level,
    weapon: Weapon = Weapon.LASER,
    metres: Count = 200,
    precision: Precision = Precision.NORMAL,
) -> Chance[Blow]:
    """A navyborg who wears a formec shoots at easy difficulty, at any distance within reach."""
    return shot(characteristic, level, weapon, metres, Difficulty.EASY, precision, steady=True)


@rule(title="Damage to a formec", example={"blow": 22})
def formec_damage(
    blow: Points,
    quality: Quality,
    weapon: Weapon = Weapon.ANTIGRAV,
    damage: Annotated[Points, Label("Damage already taken")] = 0,
) -> Formec:
    """A formec is an armoured machine of tech level 6. It shields its wearer until its damage
    passes its mechanical quality."""
    total = damage + breach(blow, weapon, Casing.ARMOURED, FORMEC_TECH)
    return Formec(total <= quality, total)

"""The moves of damage that is no blow: falls, grenades and all the rest."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import Label, RpgkitError, Ruling, Turn, Unless, rule, translate
from rpgkit.systems.galactique.character import Character, is_down
from rpgkit.systems.galactique.combat.close import Dice, fall
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.harming import after_blows, hurt
from rpgkit.systems.galactique.combat.shooting import BLAST, Squares, force_of
from rpgkit.systems.galactique.combat.wounds import COVER, THRESHOLDS
from rpgkit.systems.galactique.gear import Points
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Count,
    Difficulty,
    Precision,
    Result,
    TechLevel,
    Tested,
    evasion_roll,
    skill_test,
    total_of,
)
from rpgkit.systems.galactique.scene import Explosion, Scene
from rpgkit.systems.galactique.terms import Condition, Height, Skill
from rpgkit.systems.galactique.turns import Handy, Living, Target, out_of_the_blast

BLAST_ARMOUR = Ruling("Against a blast, the armour of the body counts. Against a fall, none does.")
BLAST_RULINGS = [BLAST, BLAST_ARMOUR, ARMOUR.stand_in]


class Hurt(NamedTuple):
    condition: Condition
    house_table: bool = False


class Lobbed(NamedTuple):
    success: bool
    total: int
    damage: int
    house_table: bool = False


class Caught(NamedTuple):
    damage: int
    house_table: bool = False


@rule(
    title="Take damage",
    account="{who} takes damage",
    rulings=[ARMOUR.stand_in, THRESHOLDS, COVER],
    example={"points": 5},
)
def wound(
    scene: Scene,
    who: Living,
    points: Points,
    height: Annotated[Height | None, Label("Height, if armour counts")] = None,
) -> Turn[Scene]:
    """Damage from a fall, a blast, an animal or anything else."""
    after = hurt(who, points, height, Precision.NORMAL)
    return Turn(sure(after.condition).map(Hurt), lambda _: after_blows(scene, after))


@rule(title="Take a fall", account="{who} takes a fall", rulings=[*fall.rulings, BLAST_ARMOUR])
def take_fall(scene: Scene, who: Living, metres: Count = 3, dice: Dice = 3) -> Turn[Scene]:
    """Roll a fall, with dice set by the ground, and take it off the sheet."""
    return Turn(
        fall(metres, dice),
        lambda roll: after_blows(scene, hurt(who, roll.outcome.damage, None, Precision.NORMAL)),
    )


def _blasted(scene: Scene, who: Character, points: int, explosion: Explosion) -> Scene:
    counted = scene.changed(explosion=explosion.changed(caught=(*explosion.caught, who.name)))
    return after_blows(counted, hurt(who, points, Height.MIDDLE, Precision.NORMAL))


def _armour_note(who: Character) -> str:
    return translate("Armour absorbs {points}.", points=absorbed(who, Height.MIDDLE))


@rule(
    title="Throw a grenade",
    account="{who} throws a grenade at {target}",
    headline="success",
    rulings=[*BLAST_RULINGS, INEXPERIENCE],
    upfront=["tech_level", "difficulty"],
)
def throw_grenade(
    scene: Scene,
    who: Handy,
    target: Target,
    tech_level: TechLevel = 4,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """On a success the target takes the whole blast, and on a failure it falls just wide of them.
    Then say who else is caught."""
    aim = scene.score(who, "dexterity"), who.level(Skill.RANGED_COMBAT)

    def explode(test: Tested) -> Chance[Lobbed]:
        force = force_of(tech_level, 0 if test.success else tech_level)
        return total_of(2).map(lambda total: Lobbed(test.success, total, total * force))

    def apply(roll: Roll[Lobbed]) -> Scene:
        explosion = Explosion(tech_level=tech_level, total=roll.outcome.total)
        return _blasted(scene, scene[target], roll.outcome.damage, explosion)

    throw = skill_test(*aim, difficulty, precision).then(explode)
    return Turn(throw, apply, _armour_note(scene[target]))


@rule(
    title="Caught in the blast",
    account="The blast catches {who}",
    rulings=BLAST_RULINGS,
    follows=["explosion"],
)
def catch_blast(
    scene: Scene,
    who: Annotated[Living, Unless(out_of_the_blast)],
    squares: Squares = 1,
    evasion: Annotated[bool, Label("Allow an evasion")] = False,
) -> Turn[Scene]:
    """The last grenade's dice hit someone else, at one tech level less for each square."""
    explosion = scene.explosion or Explosion()
    if evasion and (not squares or is_down(who)):
        raise RpgkitError("Nobody evades at the centre of a blast, or while unconscious.")
    points = explosion.total * force_of(explosion.tech_level, squares)
    escape = evasion_roll(who.physical_evasion) if evasion else sure(Result(False))
    return Turn(
        escape.map(lambda got: Caught(0 if got.success else points)),
        lambda roll: _blasted(scene, who, roll.outcome.damage, explosion),
        _armour_note(who),
    )

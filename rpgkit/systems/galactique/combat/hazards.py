"""The moves of damage that is no blow: falls, grenades and all the rest."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import (
    ChosenBy,
    Default,
    Guide,
    Label,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    reason,
    rule,
)
from rpgkit.systems.galactique.calls import HAMPERED, hampered
from rpgkit.systems.galactique.character import Character, is_down, metres_between
from rpgkit.systems.galactique.combat.blows import priests_vow
from rpgkit.systems.galactique.combat.close import Dice, fall
from rpgkit.systems.galactique.combat.harming import Stroke, harmed
from rpgkit.systems.galactique.combat.manoeuvres import SQUARE, UNPLACED, USUAL_METRES, parted
from rpgkit.systems.galactique.combat.order import attacking_first
from rpgkit.systems.galactique.combat.shooting import BLAST, Squares, force_of, reach
from rpgkit.systems.galactique.gear import Points
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.owners import SetDifficulty
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Count,
    Difficulty,
    Precision,
    TechLevel,
    Tested,
    evasion_roll,
    skill_test,
    total_of,
)
from rpgkit.systems.galactique.scene import Explosion, Scene
from rpgkit.systems.galactique.terms import Condition, Height, Skill, Weapon
from rpgkit.systems.galactique.thresholds import (
    evasion_of,
    rated,
)
from rpgkit.systems.galactique.turns import Handy, Living, Victim, out_of_the_blast, unready
from rpgkit.systems.galactique.wounds import COVER, THRESHOLDS

BLAST_ARMOUR = Ruling("Against a blast, the armour of the body counts. Against a fall, none does.")
THROW = Ruling(
    "A grenade carries as far as a stone, and its range adds no die. Thrown at someone farther, "
    "it goes off where it falls."
)
SQUARES = Ruling(
    "A grenade lies in the middle of its square, so whoever is within 2 metres is on it. A blast "
    "waits to be settled for all whom it reached, until the scene ends."
)
BLAST_RULINGS = [BLAST, SQUARES, BLAST_ARMOUR, ARMOUR.stand_in]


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
    actor="",
)
def wound(
    scene: Scene,
    who: Living,
    points: Points,
    height: Annotated[Height | None, Label("Height, if armour counts")] = None,
) -> Turn[Scene]:
    """Damage from a fall, a blast, an animal or anything else."""
    reason("The game master sets the damage at {points}.", points=points, of=())
    after = harmed(scene, Stroke(who.name, points, height))
    return Turn(
        sure(Hurt(after[who.name].condition, bool(height) and ARMOUR.current().house)),
        lambda _: after,
    )


@rule(
    title="Take a fall",
    account="{who} takes a fall",
    rulings=[*fall.rulings, BLAST_ARMOUR],
    actor="",
)
def take_fall(scene: Scene, who: Living, metres: Count = 3, dice: Dice = 3) -> Turn[Scene]:
    """Roll a fall, with dice set by the ground, and take it off the sheet."""
    return Turn(
        fall(metres, dice),
        lambda roll: harmed(scene, Stroke(who.name, roll.outcome.damage)),
    )


def _blasted(
    scene: Scene, who: Character, points: int, explosion: Explosion, missed_by: str = ""
) -> Scene:
    """The scene once a blast, old or new, is settled for someone."""
    blasts = list(scene.explosions)
    place = next((n for n, blast in enumerate(blasts) if blast is explosion), len(blasts))
    blasts[place : place + 1] = [explosion.changed(caught=(*explosion.caught, who.name))]
    scene = scene.with_explosions(*blasts)
    if not (points or missed_by):  # A blast that does not reach someone is no blow to end a stun.
        return scene
    return harmed(scene, Stroke(who.name, points, Height.MIDDLE, missed_by=missed_by))


def _blast(total: int, force: int) -> int:
    points = total * force
    reason("Its dice show {total}, so it does {points}.", total=total, points=points, of=())
    return points


@rule(
    title="Throw a grenade",
    account="{who} throws a grenade at {target}",
    headline="success",
    rulings=[*BLAST_RULINGS, THROW, UNPLACED, INEXPERIENCE, HAMPERED],
    upfront=["tech_level", "difficulty"],
)
def throw_grenade(
    scene: Scene,
    who: Handy,
    target: Victim,
    tech_level: TechLevel = 4,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """On a success the target takes the whole blast, and on a failure it falls just wide of them.
    Then say who else is caught."""
    reminders = hampered(who, throw_grenade, locals()) + priests_vow(who, Weapon.STONE)
    aim = rated(scene, who, "dexterity", Skill.RANGED_COMBAT)
    scene = attacking_first(parted(scene, who, scene[target], USUAL_METRES), who.name)
    who, foe = scene[who.name], scene[target]
    short = max(metres_between(who, foe) - reach(Weapon.STONE, scene.score(who, "strength")), 0)
    lands_at = foe.position + (short if who.position > foe.position else -short)

    if short:
        reason("The throw falls {metres} m short.", metres=short, of=who, rests_on=THROW)

    def explode(test: Tested) -> Chance[Lobbed]:
        force = force_of(tech_level, -(-short // SQUARE) if test.success else tech_level)
        return total_of(2).map(lambda total: Lobbed(test.success, total, _blast(total, force)))

    def apply(roll: Roll[Lobbed]) -> Scene:
        success, total, points, _ = roll.outcome
        wide = 0 if success else tech_level
        burst = Explosion(tech_level=tech_level, total=total, position=lands_at, squares_wide=wide)
        event("The grenade goes off.")
        return _blasted(scene, foe, points, burst, "" if success else who.name)

    ARMOUR.current()  # Armour decides what gets through, so the result rests on its table.
    throw = skill_test(*aim, difficulty, precision).then(explode)
    return Turn(throw, apply, reminders=reminders)


def squares_from_the_blast(scene: Scene, who: Character) -> int:
    explosion = scene.blast_on(who)
    return explosion.squares_from(who) if explosion else 1


@rule(
    title="Caught in the blast",
    account="The blast catches {who}",
    rulings=BLAST_RULINGS,
    follows=["explosion"],
    actor="",
)
def catch_blast(
    scene: Scene,
    who: Annotated[Living, Unless(out_of_the_blast)],
    squares: Annotated[Squares, Default(squares_from_the_blast)] = 1,
    evasion: Annotated[
        bool,
        Label("They try to evade", own="You try to evade"),
        ChosenBy("who"),
        Guide(label=lambda who, squares, evasion: evasion or bool(squares and not unready(who))),
    ] = False,
) -> Turn[Scene]:
    """A grenade's dice hit someone else, at one tech level less for each square."""
    explosion = scene.blast_on(who) or Explosion()
    if evasion and (not squares or is_down(who)):
        raise RpgkitError("Nobody evades at the centre of a blast, or while unconscious.")
    if evasion and (refusal := unready(who)):
        raise RpgkitError("{reason}", reason=refusal)
    points = _blast(explosion.total, force_of(explosion.tech_level, squares))

    def apply(roll: Roll[Caught]) -> Scene:
        if not roll.outcome.damage:
            event("{name} escapes the blast.", name=who)
        return _blasted(scene, who, roll.outcome.damage, explosion)

    if not evasion:
        return Turn(sure(Caught(points, ARMOUR.current().house)), apply)
    ARMOUR.current()  # Armour decides what gets through, so the result rests on its table.
    escape = evasion_roll(evasion_of(who))
    return Turn(escape.map(lambda got: Caught(0 if got.success else points)), apply)

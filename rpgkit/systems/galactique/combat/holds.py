"""The moves of holding and strangling."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Ruling, Turn, Unless, rule
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.combat.close import Blow, Dice, break_free, hitting, hold
from rpgkit.systems.galactique.combat.harming import Landed, after_blows, hurt, released
from rpgkit.systems.galactique.combat.wounds import harm_of
from rpgkit.systems.galactique.house_tables import DAMAGE
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Height, Skill, WeaponClass
from rpgkit.systems.galactique.turns import LIMBS, Awake, Captive, Handy, Near, held, not_held

GRIP = Ruling(
    "Whoever is held answers no blow. A holder who is stunned or felled lets go, and no single "
    "squeeze stuns."
)


def _wrestling(scene: Scene, who: Character) -> tuple[int, int]:
    return scene.score(who, "strength"), who.level(Skill.UNARMED_COMBAT)


@rule(
    title="Take hold",
    account="{who} tries to take hold of {target}",
    headline="success",
    rulings=[GRIP, INEXPERIENCE, LIMBS],
)
def grab(
    scene: Scene,
    who: Handy,
    target: Annotated[Near, Unless(held)],
    height: Height = Height.MIDDLE,
) -> Turn[Scene]:
    """A precise bare-handed attack. The holder keeps the initiative until they miss a blow."""
    scene = scene.in_position()
    holding = scene.having(released(scene[target]).changed(held_by=who.name))
    return Turn(
        hold(*_wrestling(scene, who), height),
        lambda roll: holding if roll.outcome.success else scene,
    )


@rule(
    account="{who} strangles {target}",
    headline="hit",
    rulings=[DAMAGE.stand_in, GRIP, INEXPERIENCE],
)
def strangle(scene: Scene, who: Handy, target: Captive, dice: Dice = 2) -> Turn[Scene]:
    """Squeeze someone who is held. The damage becomes real only if it takes all their resistance,
    and each sequence costs them a point of evasion. A miss ends the hold."""
    victim: Character = scene[target]

    def apply(roll: Roll[Landed]) -> Scene:
        choked = victim.choked + roll.outcome.damage
        if not roll.outcome.hit:
            return scene.having(released(victim))
        if victim.damage + choked < victim.resistance:
            return scene.having(
                victim.changed(choked=choked, strangled_for=victim.strangled_for + 1)
            )
        return after_blows(scene, hurt(released(victim), choked, None, Precision.PRECISE))

    squeeze = hitting(dice, sum(_wrestling(scene, who)), harm_of(WeaponClass.A))
    return Turn(squeeze.map(Landed._make), apply, tell=Blow._make)


@rule(account="{who} struggles", headline="success")
def struggle(scene: Scene, who: Annotated[Awake, Unless(not_held)]) -> Turn[Scene]:
    """Try to get out of a hold, on the sheet's evasion and the difference in Strength."""
    strengths = scene.score(who, "strength"), scene.score(scene[who.held_by], "strength")
    test = break_free(who.physical_evasion, *strengths, who.strangled_for)
    return Turn(test, lambda roll: scene.having(released(who)) if roll.outcome.success else scene)


@rule(title="Let go", account="{who} lets go of {target}")
def let_go(scene: Scene, who: Character, target: Captive) -> Scene:
    """End a hold. What the strangling did fades."""
    return scene.having(released(scene[target]))

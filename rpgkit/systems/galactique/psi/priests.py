"""The moves of psi: using a power, training, and sleeping it off."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Among, Between, RpgkitError, Ruling, Turn, rule
from rpgkit.systems.galactique.character import Character, Guild, require_awake
from rpgkit.systems.galactique.psi.powers import (
    Power,
    concentration,
    psi_powers,
    psi_test,
    psi_training,
)
from rpgkit.systems.galactique.resolution import Characteristic, Result
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import HIGHEST, Discipline

OwnDiscipline = Annotated[str, Among(lambda who: [d for d in Discipline if who.level(d) > 0])]

PRIEST = {"who": "Sister Maelis"}


@rule(
    title="Use psi",
    example=PRIEST,
    rulings=[
        Ruling("A failed attempt costs one minute's Will."),
        Ruling(
            "Nobody spends more Will than they have left. Spent Will also lowers mental "
            "resistance and evasion."
        ),
    ],
)
def use_psi(
    scene: Scene,
    who: Character,
    discipline: OwnDiscipline,
    power: Power = 1,
    minutes: Annotated[int, Between(1, 100, usual=(1, 12))] = 1,
    characteristic: Characteristic = Characteristic.WILL,
) -> Turn[Scene]:
    """Use a power of the sheet. Telekinesis and telepathy cost a point of Will a minute."""
    require_awake(who)
    level, tiring = min(who.level(discipline), HIGHEST), discipline != Discipline.AWARENESS
    longest = min(concentration(who.grade_as(Guild.PRIEST), level), who.score("will"))
    if discipline == Discipline.TELEKINESIS:
        longest = min(longest, power)
    if tiring and minutes > longest:
        raise RpgkitError("{name} can keep this up for {most} min.", name=who.name, most=longest)

    def apply(roll: Roll[Result]) -> Scene:
        spent = tiring * (minutes if roll.outcome.success else 1)
        return scene.having(who.changed(will_spent=who.will_spent + spent))

    scores = who.characteristics
    note = psi_powers(Discipline(discipline), scores.strength, scores.will).rows[power - 1][-1]
    return Turn(psi_test(who.score(characteristic), level, power), apply, note)


@rule(title="Train in a monastery", example=PRIEST)
def train_psi(
    scene: Scene,
    who: Character,
    discipline: OwnDiscipline,
    characteristic: Characteristic = Characteristic.WILL,
) -> Turn[Scene]:
    """A year's retreat. A success raises the discipline by a level."""
    require_awake(who)
    level = who.level(discipline)
    if level >= HIGHEST:
        raise RpgkitError("{skill} stops at level 6.", skill=Discipline(discipline).label)
    skills = [s.changed(level=level + 1) if s.skill == discipline else s for s in who.skills]
    return Turn(
        psi_training(getattr(who.characteristics, characteristic), level),
        lambda roll: scene.having(who.changed(skills=skills)) if roll.outcome.success else scene,
    )


@rule(title="A night's sleep")
def sleep(scene: Scene) -> Scene:
    """Everyone gets back the Will that psi cost them."""
    return scene.having(*(who.changed(will_spent=0) for who in scene.characters))

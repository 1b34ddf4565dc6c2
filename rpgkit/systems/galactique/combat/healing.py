"""The moves of getting better."""

from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import Label, RpgkitError, Turn, rule
from rpgkit.systems.galactique.character import Character, Skill, require_awake
from rpgkit.systems.galactique.combat.wounds import convalescence
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition


@rule
def convalesce(
    scene: Scene,
    who: Character,
    doctor: Character | None = None,
    medibloc: bool = False,
    logimec: Annotated[bool, Label("Medical logimec")] = False,
) -> Turn[Scene]:
    """Rest until all damage is healed, and see how long that takes."""
    if who.condition is Condition.DEAD:
        raise RpgkitError("{name} is dead.", name=who.name)
    if doctor:
        require_awake(doctor)
    medicine = max(doctor.level(Skill.MEDICINE), 0) if doctor else 0
    body = who.damage, who.resistance, max(who.characteristics.endurance, 1)
    rest = convalescence(*body, medicine, medibloc, logimec, max(who.level("awareness"), 0))
    healed = who.changed(damage=0, condition=Condition.FIT, sequences_out=0, disabled=())
    return Turn(sure(rest), lambda _: scene.having(healed))

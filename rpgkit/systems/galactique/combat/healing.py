"""The moves of getting better."""

from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import Default, Label, Reminder, Turn, Unless, rule, translate
from rpgkit.systems.galactique.character import Character, is_down
from rpgkit.systems.galactique.combat.wounds import convalescence, infection
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Skill
from rpgkit.systems.galactique.turns import Living, unconscious


def _best_doctor(scene: Scene, who: Character) -> str | None:
    allies = [c for c in scene.characters if c.hostile == who.hostile and not is_down(c)]
    best = max(allies, key=lambda ally: ally.level(Skill.MEDICINE), default=None)
    return best.name if best and best.level(Skill.MEDICINE) > 0 else None


@rule(title="Risk an infection", account="{who} risks an infection", headline="fever")
def risk_infection(scene: Scene, who: Living) -> Turn[Scene]:
    """Roll the sheet's evasion for a patient who is badly kept. A fever lasts until they heal."""
    feverish = scene.having(who.changed(fever=True))
    return Turn(
        infection(who.physical_evasion), lambda roll: feverish if roll.outcome.fever else scene
    )


@rule(account="{who} convalesces")
def convalesce(
    scene: Scene,
    who: Living,
    doctor: Annotated[Character | None, Unless(unconscious), Default(_best_doctor)] = None,
    medibloc: bool = False,
    logimec: Annotated[bool, Label("Medical logimec")] = False,
) -> Turn[Scene]:
    """Rest until all damage is healed, and see how long that takes."""
    medicine = max(doctor.level(Skill.MEDICINE), 0) if doctor else 0
    body = who.damage, who.resistance, max(who.characteristics.endurance, 1)
    rest = convalescence(*body, medicine, medibloc, logimec, max(who.level("awareness"), 0))
    healed = who.changed(
        damage=0, condition=Condition.FIT, sequences_out=0, disabled=(), fever=False
    )
    text = translate("Effort, cold, damp or hunger during this rest risk an infection.")
    risk = Reminder(text, risk_infection.invite(who=who.name))
    return Turn(sure(rest), lambda _: scene.having(healed), reminders=[risk] if who.damage else [])

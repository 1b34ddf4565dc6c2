"""First aid, with the Medicine skill."""

from typing import Annotated

from rpgkit.chance import Roll, die, sure
from rpgkit.rules import (
    ChosenBy,
    Default,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    oneself,
    rule,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.abilities import Wound
from rpgkit.systems.variations.basics.resolution import (
    Effect,
    MastersModifier,
    check,
    roll_under,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import guards
from rpgkit.systems.variations.combat.ranks import acted
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health.marks import mended
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Living, no_action, paralysed


def _untrained(person: Character) -> str:
    if "medicine" in values(person).rolls:
        return ""
    return translate("{name} does not have the Medicine skill.", name=person.name)


def _only_patient(scene: Scene) -> str | None:
    hurt = [who.name for who in scene.characters if who.boxes and not values(who).dead]
    return hurt[0] if len(hurt) == 1 else None


Medic = Annotated[Character, Unless(paralysed), Unless(_untrained)]


@rule(
    title="Give first aid",
    account="{who} gives first aid to {patient}",
    rulings=[Ruling("The rulebook gives first aid no duration. In combat it takes an action.")],
)
def give_first_aid(
    scene: Scene,
    who: Annotated[Medic, Unless(no_action)],
    patient: Annotated[Living, Default(_only_patient)],
    modifier: MastersModifier = 0,
    refuses: Annotated[bool, Label("The patient refuses"), ChosenBy("patient")] = False,
) -> Turn[Scene]:
    """Within the hour, and once only, a Medicine roll clears 1D2 boxes of a wound no worse than
    serious. For a patient in a critical state, it stops the loss of Vitality."""
    now, state = values(who), values(patient).wound.state
    if refuses and values(patient).standing:
        return Turn(sure(None), lambda _: scene)
    if who.name != patient.name and guards.out_of_touch(who, None, patient):
        raise RpgkitError("Intangibility keeps the two from touching.")
    critical = state is Wound.CRITICAL
    if not critical and (patient.treated or state in (Wound.UNHURT, Wound.VERY_SERIOUS)):
        raise RpgkitError("First aid can do nothing more for {name}.", name=patient.name)
    healed = sure(Effect(True)) if critical else die(2).map(lambda boxes: Effect(True, boxes))
    roll = roll_under(now.rolls["medicine"][1] + now.general_modifier + modifier)

    def apply(result: Roll[Effect]) -> Scene:
        if critical:
            tended = patient.changed(stabilised=patient.stabilised or result.outcome.success)
        else:
            tended = mended(patient, boxes=result.outcome.amount).changed(treated=True)
        after = scene.having(tended)
        return acted(after, who.name) if scene.combat else after

    if critical:
        needs = translate("It needs proper equipment, and holds only under constant watch.")
    else:
        needs = translate("It needs a kit, and a wound less than an hour old.")
    chance = roll.then(lambda r: healed if r.success else sure(Effect(False)))
    return Turn(chance, apply, reminders=[Reminder(needs)])


def _owes_no_roll(person: Character) -> str:
    if person.care_rolls:
        return ""
    return translate("No daily roll is owed for {name}.", name=person.name)


@rule(
    title="Keep a patient alive",
    account="{who} keeps {patient} alive for a day",
    rulings=[care.DAILY_CARE],
    downtime=True,
)
def keep_alive(
    scene: Scene,
    who: Medic,
    patient: Annotated[Living, Unless(oneself), Unless(_owes_no_roll)],
    modifier: MastersModifier = 0,
) -> Turn[Scene]:
    """Until a coma is stable, each day of care asks for a Medicine roll. A failure kills."""
    now = values(who)
    tended = patient.changed(care_rolls=patient.care_rolls - 1)
    lost = patient.changed(care_rolls=0)
    return Turn(
        check(now.rolls["medicine"][1] + now.general_modifier + modifier),
        lambda roll: (
            scene.having(tended)
            if roll.outcome.success
            else care.having_hurt(scene, lost, 0, care.boxes_to_die(lost))
        ),
    )

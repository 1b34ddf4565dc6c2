"""First aid, with the Medicine skill."""

from typing import Annotated

from rpgkit.chance import Roll, die, sure
from rpgkit.rules import Reminder, RpgkitError, Ruling, Turn, Unless, rule, translate
from rpgkit.systems.variations.basics.abilities import Wound
from rpgkit.systems.variations.basics.resolution import Adjustment, Effect, roll_under
from rpgkit.systems.variations.combat.ranks import acted
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health.care import mended
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Living, Standing, no_action, paralysed


@rule(
    title="Give first aid",
    account="{who} gives first aid to {patient}",
    rulings=[Ruling("The rulebook gives first aid no duration. In combat it takes an action.")],
)
def give_first_aid(
    scene: Scene,
    who: Annotated[Standing, Unless(paralysed)],
    patient: Living,
    modifier: Adjustment = 0,
) -> Turn[Scene]:
    """Within the hour, and once only, a Medicine roll clears 1D2 boxes of a wound no worse than
    serious. For a patient in a critical state, it stops the loss of Vitality."""
    now, state = values(who), values(patient).wound.state
    if "medicine" not in now.rolls:
        raise RpgkitError("{name} does not have the Medicine skill.", name=who.name)
    critical = state is Wound.CRITICAL
    if not critical and (patient.treated or state in (Wound.UNHURT, Wound.VERY_SERIOUS)):
        raise RpgkitError("First aid can do nothing more for {name}.", name=patient.name)
    healed = sure(Effect(True)) if critical else die(2).map(lambda boxes: Effect(True, boxes))
    roll = roll_under(now.rolls["medicine"][1] + now.general_modifier + modifier)

    too_busy = no_action(scene, who)

    def apply(result: Roll[Effect]) -> Scene:
        if critical:
            tended = patient.changed(stabilised=result.outcome.success)
        else:
            tended = mended(patient, boxes=result.outcome.amount).changed(treated=True)
        after = scene.having(tended)
        return acted(after, who.name) if scene.combat and not too_busy else after

    if critical:
        needs = translate("It needs proper equipment, and holds only under constant watch.")
    else:
        needs = translate("It needs a kit, and a wound less than an hour old.")
    reminders = [Reminder(text) for text in (too_busy, needs) if text]
    chance = roll.then(lambda r: healed if r.success else sure(Effect(False)))
    return Turn(chance, apply, reminders=reminders)

"""First aid, with the Medicine skill."""

from typing import Annotated

from rpgkit.chance import Roll, die, sure
from rpgkit.rules import (
    ChosenBy,
    Declining,
    Default,
    Guide,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    oneself,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.abilities import Wound
from rpgkit.systems.variations.basics.resolution import (
    MODIFIER,
    Effect,
    MastersModifier,
    Result,
    check,
    roll_under,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import guards, rolls, usage
from rpgkit.systems.variations.combat.ranks import acted, name_the_price
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health.marks import mended
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Living, narrated, no_action, paralysed


def _untrained(person: Character) -> str:
    if "medicine" in values(person).rolls:
        return ""
    return translate("{name} does not have the Medicine skill.", name=person.name)


def _only_patient(scene: Scene) -> str | None:
    hurt = [who.name for who in scene.characters if not (_past_help(who) or values(who).dead)]
    return hurt[0] if len(hurt) == 1 else None


def can_be_helped(patient: Character) -> bool:
    state = values(patient).wound.state
    if state is Wound.CRITICAL:
        return not patient.stabilised
    return not patient.treated and state not in (Wound.UNHURT, Wound.VERY_SERIOUS)


def _past_help(person: Character) -> str:
    if values(person).wound.state is Wound.CRITICAL or can_be_helped(person):
        return ""
    return translate("First aid can do nothing more for {name}.", name=person.name)


Medic = Annotated[Character, Unless(paralysed), Unless(_untrained)]


@rule(
    title="Give first aid",
    account="{who} gives first aid to {patient}",
    rulings=[
        Ruling("The rulebook gives first aid no duration. In combat it takes an action."),
        Ruling("If the watch over a critical wound ends, the game master unticks Stabilised."),
    ],
)
@narrated
def give_first_aid(
    scene: Scene,
    who: Annotated[Medic, Unless(no_action)],
    patient: Annotated[Living, Unless(_past_help), Default(_only_patient)],
    modifier: MastersModifier = 0,
    refuses: Annotated[
        bool,
        Label("The patient refuses"),
        ChosenBy("patient"),
        Declining("Does {name} accept first aid?", yes="I accept", no="I refuse"),
        Guide(lambda who, patient: who.name != patient.name and values(patient).standing),
    ] = False,
) -> Turn[Scene]:
    """Within the hour, and once only, a Medicine roll clears 1D2 boxes of a wound no worse than
    serious. For a patient in a critical state, it stops the loss of Vitality."""
    state = values(patient).wound.state
    if refuses and values(patient).standing:
        event("{name} refuses.", name=patient.name)
        return Turn(sure(None), lambda _: scene)
    if who.name != patient.name and guards.out_of_touch(who, None, patient):
        raise RpgkitError("Intangibility keeps the two from touching.")
    critical = state is Wound.CRITICAL
    if critical and who.name == patient.name:
        raise RpgkitError("A critical wound needs someone else to watch over it.")
    healed = sure(Effect(True)) if critical else die(2).map(lambda boxes: Effect(True, boxes))
    roll = roll_under(rolls.needs(who, "medicine", (MODIFIER, modifier)))
    if critical:
        reason("On a critical wound, a success only stops the loss of Vitality.", of=())
    else:
        reason("A success clears 1D2 boxes. There is only one try.", of=())
    if scene.combat:
        name_the_price(who)

    def apply(result: Roll[Effect]) -> Scene:
        if critical:
            tended = patient.changed(stabilised=patient.stabilised or result.outcome.success)
        else:
            tended = mended(patient, boxes=result.outcome.amount).changed(treated=True)
        after = scene.having(tended)
        after = acted(after, who.name) if scene.combat else after
        touches = usage.touching(scene, who.name, patient.name) if who.name != patient.name else ()
        return after.expecting(*touches)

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
@narrated
def keep_alive(
    scene: Scene,
    who: Medic,
    patient: Annotated[Living, Unless(oneself), Unless(_owes_no_roll)],
    modifier: MastersModifier = 0,
) -> Turn[Scene]:
    """Until a coma is stable, each day of care asks for a Medicine roll. A failure kills."""
    if guards.out_of_touch(who, None, patient):
        raise RpgkitError("Intangibility keeps the two from touching.")
    scene = scene.expecting(*usage.touching(scene, who.name, patient.name))
    reason("A failure on this daily roll kills the patient.", of=(), rests_on=care.DAILY_CARE)

    def apply(roll: Roll[Result]) -> Scene:
        if roll.outcome.success:
            event("{name} lives through the day.", name=patient.name)
            return scene.having(patient.changed(care_rolls=patient.care_rolls - 1))
        lost = patient.changed(care_rolls=0)
        return care.having_hurt(scene, lost, 0, care.boxes_to_die(lost))

    return Turn(check(rolls.needs(who, "medicine", (MODIFIER, modifier))), apply)

"""Marking wounds on a sheet, and healing them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from rpgkit.chance import Roll, die, sure
from rpgkit.rules import Between, Label, Report, RpgkitError, Ruling, Turn, rule, translate
from rpgkit.systems.variations.basics.abilities import (
    FULL_TRACK,
    Boxes,
    Wound,
    healing_pace,
    quicker,
    wound_state,
)
from rpgkit.systems.variations.basics.resolution import Adjustment, Amount, Effect, roll_under
from rpgkit.systems.variations.basics.terms import Duration, Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.prices import bought
from rpgkit.systems.variations.creation.values import Values, is_adjustment, values
from rpgkit.systems.variations.scene import Scene

# Growth's own boxes come after this many.
BEFORE_GROWTH = 5
_DAY = 86_400
_SECONDS = dict(
    zip(Period, (1, 5, 10, 60, 3600, _DAY, 7 * _DAY, 30 * _DAY, 90 * _DAY), strict=False)
)

CURRENT_VITALITY = Ruling("Death comes at 10 boxes plus the Vitality that a coma has left.")
CALENDAR = Ruling(
    "A month is 30 days. Healing counts whole periods, each at the pace of the state that it "
    "starts in, and days left over are lost."
)


def filled(boxes: int, growth_boxes: int, added: int, room: int) -> tuple[int, int]:
    """The usual track and Growth's boxes, once more are filled."""
    spared = min(max(added - max(BEFORE_GROWTH - boxes, 0), 0), max(room - growth_boxes, 0))
    return boxes + added - spared, growth_boxes + spared


def cleared(boxes: int, growth_boxes: int, healed: int) -> tuple[int, int]:
    spared = min(max(healed - max(boxes - BEFORE_GROWTH, 0), 0), growth_boxes)
    return max(boxes - healed + spared, 0), growth_boxes - spared


def harmed(who: Character, lost: int, boxes: int = 0) -> Character:
    """Someone who falls lets go of the powers that they were maintaining."""
    track, extra = filled(who.boxes, who.growth_boxes, boxes, values(who).altered("extra_boxes"))
    who = who.changed(
        consciousness_lost=who.consciousness_lost + lost,
        boxes=track,
        growth_boxes=extra,
        treated=who.treated and not boxes,
    )
    if values(who).standing:
        return who
    kept = [
        i.power
        if i.duration is Duration.PERMANENT or {"perpetual", "durable"} & set(i.kinds)
        else i.power.changed(active=False)
        for i in bought(who).values()
    ]
    return who.changed(powers=kept)


def having_hurt(scene: Scene, who: Character, lost: int, boxes: int) -> Scene:
    """Damage is marked on the sheet, and spoils any recovery on this rank."""
    scene = scene.having(harmed(who, lost, boxes))
    if not scene.combat or not (lost or boxes):
        return scene
    return scene.changed(combat=scene.combat.changed(hurt=[*scene.combat.hurt, who.name]))


def mended(who: Character, regained: int = 0, boxes: int = 0) -> Character:
    track, extra = cleared(who.boxes, who.growth_boxes, boxes)
    critical = track >= FULL_TRACK
    return who.changed(
        consciousness_lost=max(who.consciousness_lost - regained, 0),
        boxes=track,
        growth_boxes=extra,
        coma=who.coma and critical,
        stabilised=who.stabilised and critical,
    )


def regenerated(boxes: int, vitality: int, celerity: int, regeneration: int) -> int:
    """The boxes that Regeneration clears in one turn."""
    pace = healing_pace(wound_state(boxes, vitality).state, regeneration=min(regeneration, 20))
    times = {Period.SECOND: 10, Period.ACTION: min(celerity, 10), Period.TURN: 1}
    return max(vitality, 0) * times.get(pace, 0) if pace else 0


def require_alive(who: Character) -> None:
    if values(who).wound.state is Wound.DEAD:
        raise RpgkitError("{name} is dead.", name=who.name)


def require_standing(who: Character) -> None:
    if not values(who).standing:
        raise RpgkitError("{name} is down, and cannot act.", name=who.name)


@rule(title="Take damage", rulings=[CURRENT_VITALITY])
def wound(
    scene: Scene,
    who: Character,
    lost: Annotated[Amount, Label("Conscience lost")] = 0,
    boxes: Boxes = 0,
) -> Scene:
    """Mark a fall, a backlash or any other harm. The boxes that Growth adds fill after the fifth.
    As an option, 5 boxes at once may kill, and 10 always do."""
    return having_hurt(scene, who, lost, boxes)


@rule(title="Give first aid")
def give_first_aid(
    scene: Scene, who: Character, patient: Character, modifier: Adjustment = 0
) -> Turn[Scene]:
    """Within the hour, and once only, a Medicine roll clears 1D2 boxes of a wound no worse than
    serious. For a patient in a critical state, it stops the loss of Vitality."""
    require_standing(who)
    require_alive(patient)
    now, state = values(who), values(patient).wound.state
    if "medicine" not in now.rolls:
        raise RpgkitError("{name} does not have the Medicine skill.", name=who.name)
    critical = state is Wound.CRITICAL
    if not critical and (patient.treated or state in (Wound.UNHURT, Wound.VERY_SERIOUS)):
        raise RpgkitError("First aid can do nothing more for {name}.", name=patient.name)
    healed = sure(Effect(True)) if critical else die(2).map(lambda boxes: Effect(True, boxes))
    roll = roll_under(now.rolls["medicine"][1] + now.general_modifier + modifier)

    def apply(result: Roll[Effect]) -> Scene:
        if critical:
            return scene.having(patient.changed(stabilised=result.outcome.success))
        return scene.having(mended(patient, boxes=result.outcome.amount).changed(treated=True))

    return Turn(roll.then(lambda r: healed if r.success else sure(Effect(False))), apply)


def _next_healing(now: Values, resting: bool, cared_for: bool) -> tuple[Fraction, int] | None:
    """The seconds until boxes next heal, and how many."""
    regeneration, state = min(now.levels("regeneration"), 20), now.wound.state
    recovery = max(now.vitality + now.who.vitality_lost, 1)
    if state is not Wound.CRITICAL:
        pace = healing_pace(state, resting, cared_for, regeneration)
        return (Fraction(_SECONDS[pace]), recovery) if pace else None
    if regeneration:
        over = now.boxes - FULL_TRACK + 1
        week, day = (
            _SECONDS[quicker(period, regeneration)] for period in (Period.WEEK, Period.DAY)
        )
        return Fraction(week + day * over), over
    treatment = Fraction(10 * now.who.vitality_lost * _DAY, recovery)
    return (treatment + _SECONDS[Period.MONTH], recovery) if resting and cared_for else None


def _healing(
    who: Character, resting: bool, cared_for: bool
) -> Iterator[tuple[Fraction, Character]]:
    days = Fraction(0)
    while who.boxes and (step := _next_healing(values(who), resting, cared_for)):
        days += step[0] / _DAY
        who = mended(who, boxes=step[1]).changed(vitality_lost=0)
        yield days, who


Cared = Annotated[bool, Label("Under medical care")]


@rule(title="Time to heal", rulings=[CALENDAR])
def healing_time(who: Character, resting: bool = True, cared_for: Cared = True) -> Report:
    """The days until each stage of healing. A critical patient first needs 10 days of care, divided
    by Vitality, for each point that the coma took."""
    steps = [(Fraction(0), who), *_healing(who, resting, cared_for)]
    rows = [
        (days, then.boxes + then.growth_boxes, values(then).wound.state) for days, then in steps
    ]
    return Report(who.name, (translate("Days"), translate("Wound boxes"), translate("State")), rows)


DAILY_CARE = Ruling(
    "Medical care keeps a patient in a coma alive, with no daily roll. Without it, they die."
)


@rule(title="Let days pass", rulings=[CALENDAR, DAILY_CARE])
def rest(
    scene: Scene,
    who: Character,
    days: Annotated[int, Between(0, 36_500, usual=(0, 30))] = 1,
    resting: bool = True,
    cared_for: Cared = True,
) -> Scene:
    """Out of combat, Conscience comes back in seconds, and adjustments and blindness wear off.
    Wounds heal at their own pace. After a day, charges and worn or jammed powers are restored."""
    require_alive(who)
    if scene.combat:
        raise RpgkitError("End the combat first.")
    kept = [c for c in who.conditions if not is_adjustment(c) and c.kind != "blindness"]
    who = who.changed(conditions=kept, consciousness_lost=0, stance={})
    now = values(who)
    if days and who.coma and not cared_for and not now.levels("regeneration"):
        return scene.having(who.changed(vitality_lost=who.vitality_lost + max(now.vitality, 0)))
    if now.wound.state is not Wound.CRITICAL:
        who = who.changed(vitality_lost=max(who.vitality_lost - days, 0))
    who = [who, *(then for after, then in _healing(who, resting, cared_for) if after <= days)][-1]
    if days:
        who = who.changed(powers=[p.changed(used=0, wear=0, jammed=False) for p in who.powers])
    return scene.having(who)

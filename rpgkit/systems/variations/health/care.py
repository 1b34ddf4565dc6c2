"""Marking wounds on a sheet, and healing them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from rpgkit.rules import (
    Between,
    Invitation,
    Label,
    Reminder,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    rule,
    translate,
)
from rpgkit.systems.variations import clock
from rpgkit.systems.variations.basics.abilities import (
    DAY,
    FULL_TRACK,
    SECONDS,
    TURN,
    Boxes,
    Wound,
    healing_pace,
    quicker,
    wound_state,
)
from rpgkit.systems.variations.basics.resolution import Amount
from rpgkit.systems.variations.basics.terms import Duration, Hazard, Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.build import Convalescence
from rpgkit.systems.variations.creation.purchases import bought, with_power
from rpgkit.systems.variations.creation.values import Values, is_adjustment, values
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Living, undiced

# Growth's own boxes come after this many.
BEFORE_GROWTH = 5
_SLIGHT = 2
_AFRESH = Convalescence()
DEADLY_WOUND = 5

CURRENT_VITALITY = Ruling("Death comes at 10 boxes plus the Vitality that a coma has left.")
CALENDAR = Ruling(
    "A month is 30 days. Healing counts whole periods, each at the pace of the state that it "
    "starts in. Days left over are kept, until a new wound or a change of rest or care."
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
    if boxes:
        room = values(who).altered("extra_boxes")
        track, extra = filled(who.boxes, who.growth_boxes, boxes, room)
        who = who.changed(
            consciousness_lost=who.consciousness_lost + lost,
            boxes=track,
            growth_boxes=extra,
            treated=False,
            stabilised=False,
            convalescence=_AFRESH,
            last_wound=boxes if boxes >= DEADLY_WOUND else 0,
        )
    elif lost:
        who = who.changed(consciousness_lost=who.consciousness_lost + lost)
    if values(who).standing:
        return _unshaped(who)
    for key, item in bought(who).items():
        if item.power.active and not (
            item.duration is Duration.PERMANENT or item.effect("timer")["outlasts"]
        ):
            who = with_power(who, key, active=False)
    return _unshaped(who)


def _unshaped(who: Character) -> Character:
    """The powers of a shape go when Shapeshifting stops."""
    for power in who.powers:
        if power.granted_by == who.name and not values(who).running("shapeshifting"):
            return who.changed(powers=[p for p in who.powers if p.granted_by != who.name])
    return who


def having_hurt(scene: Scene, who: Character, lost: int, boxes: int) -> Scene:
    """Damage is marked on the sheet, and spoils any recovery on this rank."""
    scene = scene.having(harmed(who, lost, boxes))
    combat = scene.combat
    if not combat or not (lost or boxes) or who.name in combat.hurt:
        return scene
    if who.name not in (*combat.resting, *combat.waiting, *combat.holding):
        return scene
    return scene.changed(combat=combat.changed(hurt=[*combat.hurt, who.name]))


def mended(who: Character, regained: int = 0, boxes: int = 0) -> Character:
    """At normal size Growth's boxes take no healing, and go once the wound is slight. Nothing
    mends the dead."""
    if values(who).dead:
        return who
    lost = max(who.consciousness_lost - regained, 0)
    if not boxes and not who.coma and not who.stabilised:
        return who if lost == who.consciousness_lost else who.changed(consciousness_lost=lost)
    if values(who).altered("extra_boxes"):
        track, extra = cleared(who.boxes, who.growth_boxes, boxes)
    else:
        track = max(who.boxes - boxes, 0)
        extra = who.growth_boxes if track > _SLIGHT else 0
    critical = track >= FULL_TRACK
    return who.changed(
        consciousness_lost=lost,
        boxes=track,
        growth_boxes=extra,
        coma=who.coma and critical,
        stabilised=who.stabilised and critical,
        critical_turns=who.critical_turns if critical else 0,
        last_wound=0,
    )


def regenerating(who: Character, on_the_minute: bool) -> Character:
    """One turn of Regeneration. A critical wound first waits, then closes a box at a time."""
    now = values(who)
    level = min(now.levels("regeneration"), 20)
    if not level:
        return who
    if now.wound.state is not Wound.CRITICAL:
        healed = regenerated(now.boxes, now.vitality, now.celerity, level, on_the_minute)
        return _undrained(mended(who, boxes=healed), healed - who.boxes - who.growth_boxes)
    healing = TURN * (who.critical_turns + 1) - SECONDS[quicker(Period.WEEK, level)]
    pace, boxes = quicker(Period.DAY, level), 0
    if healing > 0 and pace is Period.ACTION:
        boxes = min(max(now.celerity, 0), 10)
    elif healing > 0:
        boxes = healing // SECONDS[pace] - max(healing - TURN, 0) // SECONDS[pace]
    who = who.changed(critical_turns=who.critical_turns + 1)
    return mended(who, boxes=min(boxes, now.boxes - FULL_TRACK + 1))


def _undrained(who: Character, boxes: int) -> Character:
    """What Regeneration has to spare gives back the boxes that a drain took."""
    for drain in who.conditions:
        if boxes > 0 > drain.amount and drain.subject == "boxes":
            left = drain.changed(amount=min(drain.amount + boxes, 0))
            boxes += drain.amount
            kept = [
                left if c is drain else c for c in who.conditions if c is not drain or left.amount
            ]
            who = who.changed(conditions=kept)
    return who


def regenerated(
    boxes: int, vitality: int, celerity: int, regeneration: int, on_the_minute: bool
) -> int:
    """The boxes that Regeneration clears in one turn."""
    pace = healing_pace(wound_state(boxes, vitality).state, regeneration=min(regeneration, 20))
    times = {Period.SECOND: 10, Period.ACTION: min(celerity, 10), Period.TURN: 1}
    times[Period.MINUTE] = 1 if on_the_minute else 0
    return max(vitality, 0) * times.get(pace, 0) if pace else 0


@rule(
    title="Take damage",
    account="{who} takes damage",
    rulings=[CURRENT_VITALITY],
    upfront=["lost", "boxes"],
)
def wound(
    scene: Scene,
    who: Character,
    lost: Annotated[Amount, Label("Conscience lost")] = 0,
    boxes: Boxes = 0,
    hazard: Hazard | None = None,
    grade: Annotated[int, Between(1, 4, usual=(1, 4)), Label("Grade of the hazard")] = 1,
) -> Scene:
    """Mark a fall or any other harm. An Adaptation wards off its hazard, up to its grade. The
    boxes that Growth adds fill after the fifth. As an option, 5 boxes at once may kill, and 10
    always do."""
    if hazard and values(who).bears(hazard) >= grade:
        return scene
    return having_hurt(scene, who, lost, boxes)


def _next_healing(now: Values, resting: bool, cared_for: bool) -> tuple[Fraction, int] | None:
    """The seconds until boxes next heal, and how many."""
    regeneration, state = min(now.levels("regeneration"), 20), now.wound.state
    recovery = max(now.vitality + now.who.vitality_lost, 1)
    if state is not Wound.CRITICAL:
        pace = healing_pace(state, resting, cared_for, regeneration)
        return (Fraction(SECONDS[pace]), recovery) if pace else None
    if regeneration:
        over = now.boxes - FULL_TRACK + 1
        week, day = (SECONDS[quicker(period, regeneration)] for period in (Period.WEEK, Period.DAY))
        return Fraction(week + day * over), over
    if not (resting and cared_for):
        return None
    if now.who.convalescence.stable or not (now.who.vitality_lost or now.boxes > FULL_TRACK):
        return Fraction(SECONDS[Period.MONTH]), recovery
    return Fraction(10 * now.who.vitality_lost * DAY, recovery), now.boxes - FULL_TRACK


def _healing(
    who: Character, resting: bool, cared_for: bool
) -> Iterator[tuple[Fraction, Character]]:
    """Each stage of healing, with its day. The first makes a critical patient stable."""
    days = Fraction(0)
    while who.boxes and (step := _next_healing(values(who), resting, cared_for)):
        days += step[0] / DAY
        who = _revived(who, step[0] // DAY)
        who = mended(who, boxes=step[1]).changed(convalescence=Convalescence(stable=True))
        yield days, who


def _revived(who: Character, days: int) -> Character:
    """Out of danger, the Vitality that a coma took comes back at a point a day."""
    if values(who).wound.state is Wound.CRITICAL and not who.convalescence.stable:
        return who
    return who.changed(vitality_lost=max(who.vitality_lost - days, 0))


def boxes_filled(who: Character) -> int:
    """With those of Growth, while it is on."""
    return values(who).boxes + min(who.growth_boxes, values(who).altered("extra_boxes"))


def fatal(who: Character) -> Invitation:
    """The offer to fill all the boxes that are left."""
    now = values(who)
    left = FULL_TRACK + max(now.vitality, 0) + now.altered("extra_boxes") - boxes_filled(who)
    return wound.invite(translate("{name} dies", name=who.name), who=who.name, boxes=left)


Cared = Annotated[bool, Label("Under medical care")]


@rule(title="Time to heal", rulings=[CALENDAR])
def healing_time(who: Character, resting: bool = True, cared_for: Cared = True) -> Report:
    """The days until each stage of healing. A critical patient first needs 10 days of care, divided
    by Vitality, for each point that the coma took."""
    steps = [(Fraction(0), who), *_healing(who, resting, cared_for)]
    rows = [(days, boxes_filled(then), values(then).wound.state) for days, then in steps]
    return Report(who.name, (translate("Days"), translate("Wound boxes"), translate("State")), rows)


DAILY_CARE = Ruling(
    "Medical care keeps a patient in a coma alive, and the game master calls for its daily roll. "
    "Without care, they die."
)


@rule(title="Let days pass", account="Days pass for {who}", rulings=[CALENDAR, DAILY_CARE])
def rest(
    scene: Scene,
    who: Living,
    days: Annotated[int, Between(0, 36_500, usual=(0, 30))] = 1,
    resting: bool = True,
    cared_for: Cared = True,
) -> Turn[Scene] | Scene:
    """Out of combat, Conscience comes back in seconds, and adjustments and blindness wear off.
    Wounds heal at their own pace. After a day, charges and worn or jammed powers are restored."""
    if scene.combat and who.name not in scene.combat.outside:
        raise RpgkitError("End the combat first.")
    kept = [c for c in who.conditions if not is_adjustment(c) and c.kind != "blindness"]
    who = who.changed(
        conditions=kept, consciousness_lost=0, stance={}, knocked_back=0, last_wound=0
    )
    now = values(who)
    if days and who.coma and not cared_for and not now.levels("regeneration"):
        return scene.having(who.changed(vitality_lost=who.vitality_lost + max(now.vitality, 0)))
    reminders = []
    if days and who.coma and not who.convalescence.stable and not now.levels("regeneration"):
        text = translate(
            "Until {name} is stable, a failed daily Medicine roll kills.", name=who.name
        )
        reminders.append(Reminder(text, fatal(who)))
    who = _convalescing(who, days, resting, cared_for)
    if days:
        powers = [p.changed(used=0, wear=0, jammed=False) for p in who.powers]
        who = who.changed(powers=powers, treated=who.treated or who.boxes > 0)
    after = clock.ticked(scene.having(who), days * DAY, actions=days, only=who.name)
    return undiced(after, reminders=reminders)


def _convalescing(who: Character, days: int, resting: bool, cared_for: bool) -> Character:
    """The sheet after more days of healing, added to those that are left over."""
    so_far = who.convalescence
    banked = so_far.days if (so_far.resting, so_far.cared_for) == (resting, cared_for) else 0
    stages = [stage for stage in _healing(who, resting, cared_for) if stage[0] <= banked + days]
    last_day, then = stages[-1] if stages else (Fraction(0), who)
    left = int(banked + days - last_day)
    then = _revived(then, min(left, days))
    if not then.boxes:
        return then.changed(convalescence=_AFRESH)
    spent = then.convalescence.changed(days=min(left, 10**6), resting=resting, cared_for=cared_for)
    return then.changed(convalescence=spent)

"""Marking wounds on a sheet, and healing them."""

from fractions import Fraction
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    ChosenBy,
    Invitation,
    Label,
    Report,
    RpgkitError,
    Ruling,
    TimeSpan,
    Turn,
    event,
    names,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.abilities import (
    DAY,
    FULL_TRACK,
    TURN,
    Boxes,
)
from rpgkit.systems.variations.basics.resolution import Amount
from rpgkit.systems.variations.basics.terms import Hazard
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.purchases import switched_off
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import healing, marks
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.passing import Activity, is_sinking
from rpgkit.systems.variations.turns import Anyone, Living, narrated

CURRENT_VITALITY = Ruling("Death comes at 10 boxes plus the Vitality that a coma has left.")
CALENDAR = Ruling(
    "A month is 30 days. Part of a period of healing counts in proportion, until a new wound. Time "
    "that is not spent resting heals as activity without care does, and a fight heals nothing."
)
ONE_CLOCK = Ruling(
    "Out of combat, everyone still has the actions of their Celerity. Charges, wear, jams and a "
    "point of lost Vitality come back at the end of each day of the game's clock. Someone at −9 "
    "Conscience or less recovers once an hour, unless the game master wakes them sooner. "
    "The game master asks for any rolls against a coma that a critical wound owes meanwhile."
)


def having_hurt(scene: Scene, who: Character, lost: int, boxes: int) -> Scene:
    """Every harm comes through here. It is marked on the sheet, ends what the fallen were keeping
    up, and spoils any recovery on this rank."""
    who = marks.harmed(who, lost, boxes)
    scene = scene.having(who) if values(who).standing else scene.having(who).tidied()
    combat = scene.combat
    if not combat or not (lost or boxes) or who.name in combat.hurt:
        return scene
    if who.name not in (*combat.resting, *combat.waiting, *combat.holding):
        return scene
    return scene.changed(combat=combat.changed(hurt=[*combat.hurt, who.name]))


@rule(
    title="Take damage",
    account="{who} takes damage",
    rulings=[CURRENT_VITALITY],
    upfront=["lost", "boxes"],
    actor="",
)
@narrated
def wound(
    scene: Scene,
    who: Anyone,
    lost: Annotated[Amount, Label("Conscience lost")] = 0,
    boxes: Boxes = 0,
    hazard: Hazard | None = None,
    grade: Annotated[int, Between(1, 4, usual=(1, 4)), Label("Grade of the hazard")] = 1,
) -> Scene:
    """Mark a fall or any other harm. An Adaptation wards off its hazard, up to its grade. The
    boxes that Growth adds fill after the fifth. As an option, 5 boxes at once may kill, and 10
    always do."""
    if hazard and values(who).bears(hazard) >= grade:
        reason("{name}'s Adaptation bears this grade of it.", name=who.name, of=who)
        event("{name} is unharmed.", name=who.name)
        return scene
    reason("The game master sets this harm, and no protection comes off it.", of=())
    return having_hurt(scene, who, lost, boxes)


def boxes_filled(who: Character) -> int:
    """With those of Growth, while it is on."""
    return values(who).boxes + min(who.growth_boxes, values(who).altered("extra_boxes"))


def boxes_to_die(who: Character) -> int:
    now = values(who)
    return FULL_TRACK + max(now.vitality, 0) + now.altered("extra_boxes") - boxes_filled(who)


def fatal(who: Character) -> Invitation:
    """The offer to fill all the boxes that are left."""
    left = boxes_to_die(who)
    return wound.invite(translate("{name} dies", name=who.name), who=who.name, boxes=left)


Cared = Annotated[bool, Label("Under medical care")]


@rule(title="Time to heal", rulings=[CALENDAR])
def healing_time(who: Character, resting: bool = True, cared_for: Cared = True) -> Report:
    """The days until each stage of healing. A critical patient first needs 10 days of care, divided
    by Vitality, for each point that the coma took."""
    steps = [(Fraction(0), who)]
    while stage := healing.next_stage(who, resting, cared_for):
        seconds = healing.seconds_left(who, stage)
        back = 0 if healing.in_danger(who) else min(seconds // DAY, who.vitality_lost)
        who = healing.healed(who, stage, seconds).changed(vitality_lost=who.vitality_lost - back)
        steps.append((steps[-1][0] + Fraction(seconds, DAY), who))
    rows = [(days, boxes_filled(then), values(then).wound.state) for days, then in steps]
    return Report(who.name, (translate("Days"), translate("Wound boxes"), translate("State")), rows)


DAILY_CARE = Ruling(
    "Medical care stops the toll of a coma. Its daily rolls are made once the days have passed, "
    "and a failure kills all the same."
)


def _warned(before: Scene, after: Scene, seconds: int) -> Turn[Scene] | Scene:
    """Time passes for everyone, so a panel asks first if it will kill someone."""
    for name in sorted(names(before.characters)):
        who, later = before[name], after[name]
        doomed = is_sinking(later) and after.clock.lag_of(name) >= TURN
        if is_sinking(who) and seconds and (doomed or values(later).dead):
            question = translate(
                "{name} is in a coma, and will die without care. Let the time pass?", name=name
            )
            return Turn(sure(None), lambda _: after, confirm=question)
    return after


@rule(title="Let seconds pass", account="Time passes: {seconds} s", rulings=[ONE_CLOCK, CALENDAR])
@narrated
def wait(
    scene: Scene, seconds: Annotated[int, Between(1, 10**9), TimeSpan()] = 60
) -> Turn[Scene] | Scene:
    """Time passes for everyone, as it does in a combat: powers tire, strike again and run out, and
    each turn brings its recovery. Wounds heal as they do for someone active."""
    if scene.combat:
        raise RpgkitError("End the combat first.")
    return _warned(scene, scene.passing(seconds), seconds)


@rule(
    title="Let days pass",
    account="Days pass for {who}: {days}",
    rulings=[CALENDAR, DAILY_CARE, ONE_CLOCK],
    downtime=True,
)
@narrated
def rest(
    scene: Scene,
    who: Living,
    days: Annotated[int, Between(0, 36_500, usual=(0, 30)), TimeSpan()] = 1,
    resting: bool = True,
    cared_for: Annotated[Cared, ChosenBy(GAME_MASTER)] = True,
) -> Turn[Scene] | Scene:
    """Someone comes round, stops their tiring powers if they rest, and heals at the pace of their
    wound. The others may spend the same days. With 0 days, they only come round."""
    if scene.combat and (days or scene.fights(who.name)):
        raise RpgkitError("End the combat first.")
    for item in values(who).on if resting and days else ():
        if item.find("tiring"):
            who = switched_off(who, item.key)
    if who.consciousness_lost:
        reason("Given time to come round, all Conscience comes back.", of=())
    watched = who.coma and cared_for if days else who.stabilised
    who = marks.settled(who.changed(consciousness_lost=0, stabilised=watched))
    before = scene.having(who).tidied()
    after = before.passing(days * DAY, Activity(resting, cared_for), only=[who.name])
    return _warned(before, after, days * DAY)

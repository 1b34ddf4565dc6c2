"""The slow healing of wounds, stage by stage."""

from typing import NamedTuple

from rpgkit.rules import HOUR, phrase, reason
from rpgkit.systems.variations.basics.abilities import (
    DAY,
    FULL_TRACK,
    SECONDS,
    TURN,
    Wound,
    quicker,
)
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.build import Convalescence
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks

# Every period that a stage may last divides this, so part of one is a whole number of shares.
WHOLE_STAGE = 630 * DAY * 10_000


class Stage(NamedTuple):
    seconds: int
    boxes: int

    @property
    def share(self) -> int:
        """The progress that one second makes."""
        return -(-WHOLE_STAGE // max(self.seconds, 1))


def in_danger(who: Character) -> bool:
    """Whether a wound is critical, and not yet stable."""
    return values(who).wound.state is Wound.CRITICAL and not who.convalescence.stable


def next_stage(who: Character, resting: bool, cared_for: bool) -> Stage | None:
    """How long until boxes next heal, and how many. A critical wound must first become stable."""
    now = values(who)
    if not who.boxes or now.dead:
        return None
    regeneration, state = min(now.levels("regeneration"), 20), now.wound.state
    recovery = max(now.vitality + who.vitality_lost, 1)
    resting = resting and not now.has_on("tiring")
    if state is not Wound.CRITICAL:
        pace = marks.pace_of_healing(state, resting, cared_for, regeneration)
        return Stage(SECONDS[pace], recovery) if pace else None
    if regeneration:
        period, boxes = (Period.WEEK, 0) if in_danger(who) else (Period.DAY, 1)
        return Stage(SECONDS[quicker(period, regeneration)], boxes)
    if not (resting and cared_for):
        return None
    if not in_danger(who) or not (who.coma or who.vitality_lost or now.boxes > FULL_TRACK):
        return Stage(SECONDS[Period.MONTH], recovery)
    return Stage(10 * who.vitality_lost * DAY // recovery, now.boxes - FULL_TRACK)


def _progress(who: Character) -> int:
    """Older sheets counted it in days, or for Regeneration in turns."""
    so_far = who.convalescence
    seconds = so_far.days * DAY + who.critical_turns * TURN
    stage = next_stage(who, so_far.resting, so_far.cared_for) if seconds else None
    return so_far.progress + (seconds * stage.share if stage else 0)


def seconds_left(who: Character, stage: Stage) -> int:
    return max(-((_progress(who) - WHOLE_STAGE) // stage.share), 0) if stage.seconds else 0


def _span(seconds: int) -> object:
    if seconds >= DAY:
        return phrase("{n:day|days}", n=round(seconds / DAY))
    if seconds >= HOUR:
        return phrase("{n:hour|hours}", n=round(seconds / HOUR))
    return phrase("{n:second|seconds}", n=seconds)


def healed(who: Character, stage: Stage, seconds: int) -> Character:
    """The sheet after some seconds of a stage, up to all that are left of it."""
    is_done = seconds >= seconds_left(who, stage)
    if stage.boxes and (is_done or seconds >= HOUR):
        reason(
            "{name}'s wound ({state}) heals {boxes:box|boxes} in {time}.",
            name=who.name,
            state=values(who).wound.state,
            boxes=stage.boxes,
            time=_span(stage.seconds),
            of=who,
        )
    so_far = who.convalescence
    if not is_done:
        further = so_far.changed(days=0, progress=_progress(who) + seconds * stage.share)
        return who.changed(convalescence=further, critical_turns=0)
    who = marks.mended(who, boxes=stage.boxes)
    stable = values(who).wound.state is Wound.CRITICAL
    afresh = Convalescence(stable=stable, age=so_far.age if who.boxes else 0)
    return who.changed(convalescence=afresh, critical_turns=0)

"""All that time does to one sheet, in combat or out of it: by the action, the turn and the day."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rpgkit.chance import remembered
from rpgkit.rules import DAY, HOUR, MINUTE, phrase, reason
from rpgkit.systems.variations.basics.abilities import FULL_TRACK, TURN, action_ranks
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import is_adjustment, values
from rpgkit.systems.variations.health import healing, marks
from rpgkit.systems.variations.timing import holds
from rpgkit.systems.variations.timing.dues import Coming, Due, counted_down

ranks_for = remembered(action_ranks)


class Activity(NamedTuple):
    """How time is spent. A combat has turns of its own, and says how many seconds it has run."""

    resting: bool = False
    cared_for: bool = False
    combat_time: int | None = None


IDLE = Activity()


def after_an_action(who: Character, used: Bought | None = None) -> Character:
    """A blindness shortens, the knocked back are up again, and powers take their upkeep."""
    now = values(who)
    if now.regenerates:
        who = marks.regenerating(who, Period.ACTION)
        now = values(who)
    cost = now.upkeep(used)
    if not (cost or who.conditions or who.knocked_back) and now.standing:
        return who
    for blind in now.suffering("blindness"):
        reason("Each of their own actions shortens {name}'s blindness by 1.", name=who.name, of=())
        left = blind.changed(amount=blind.amount - 1) if blind.amount > 1 else None
        who = marks.replacing_condition(who, blind, left)
    out_cold = not used and marks.pace_of(who) is not Period.ACTION
    if who.knocked_back:
        reason("A knockback stays on the sheet until the next action.", of=())
        who = who.changed(knocked_back=0)
    if out_cold or not cost:
        return marks.settled(who)
    tired, overloaded = now.tolls(used.key if used else None)
    cost = reason(
        "An action costs {name} {total} Conscience",
        (phrase("tiring powers"), tired),
        (phrase("powers beyond Discernment"), overloaded),
        name=who.name,
        of=who,
    )
    return marks.harmed(who, cost)


def _faded(adjustment: Condition) -> Condition | None:
    reason("An adjustment fades by a point each turn.", of=())
    amount = adjustment.amount - (1 if adjustment.amount > 0 else -1)
    return adjustment.changed(amount=amount) if abs(adjustment.amount) > 1 else None


def _needs_care(who: Character) -> bool:
    return who.coma and healing.in_danger(who) and not values(who).regenerates


def is_sinking(who: Character) -> bool:
    """Whether a coma takes a point of Vitality on each turn."""
    return _needs_care(who) and not who.stabilised


def is_far_gone(who: Character) -> bool:
    return not (who.coma or values(who).dead or marks.pace_of(who))


def _between_turns(who: Character, on_the_minute: bool) -> Character:
    """The free recovery, Regeneration, the toll of a coma, and the fading of adjustments."""
    if not (who.consciousness_lost or who.boxes or who.conditions or who.coma) or values(who).dead:
        return who
    pace = marks.pace_of(who)
    if pace and (pace is not Period.MINUTE or on_the_minute):
        who = marks.recovered(who)
    if values(who).regenerates:
        who = marks.regenerating(who, Period.TURN, *[Period.MINUTE] * on_the_minute)
    if is_sinking(who):
        reason("Without care, a coma takes a point of Vitality each turn.", of=())
        who = who.changed(vitality_lost=who.vitality_lost + 1)
    if who.conditions and not values(who).dead:
        faded = (_faded(c) if is_adjustment(c) else c for c in who.conditions)
        who = marks.settled(who.changed(conditions=list(filter(None, faded))))
    return who.changed(last_wound=0) if who.last_wound else who


def _overnight(who: Character, cared_for: bool) -> Character:
    """Charges, wear and jams are restored, and a point of Vitality. A coma asks for its roll."""
    if any(power.used or power.wear or power.jammed for power in who.powers):
        who = who.changed(powers=[p.changed(used=0, wear=0, jammed=False) for p in who.powers])
    if cared_for and _needs_care(who):
        return who.changed(care_rolls=min(who.care_rolls + 1, 1000))
    if who.vitality_lost and not healing.in_danger(who):
        return who.changed(vitality_lost=who.vitality_lost - 1)
    return who


def _slow_stage(who: Character, activity: Activity) -> healing.Stage | None:
    """Regeneration of a minute or quicker works between turns instead."""
    stage = healing.next_stage(who, activity.resting, activity.cared_for)
    quick = stage and stage.seconds <= MINUTE and values(who).boxes < FULL_TRACK
    return None if quick else stage


def _waits(who: Character, dues: Sequence[Due], time: int, activity: Activity) -> Iterator[int]:
    """The seconds until each slow thing that is to befall someone."""
    yield from (due.seconds for due in dues if due.what is Coming.END and due.seconds)
    if values(who).dead:
        return
    if stage := _slow_stage(who, activity):
        yield healing.seconds_left(who, stage)
    if who.boxes and not who.treated:
        yield HOUR - who.convalescence.age
    if who.consciousness_lost and is_far_gone(who):
        yield HOUR - time % HOUR
    if _overnight(who, activity.cared_for) is not who:
        yield DAY - time % DAY


def _slowly(who: Character, seconds: int, until: int, activity: Activity) -> Character:
    """What takes hours or days, over a span that ends with the first of those things at most."""
    if values(who).dead:
        return who
    stage = _slow_stage(who, activity)
    if who.boxes and not who.treated:
        age = who.convalescence.age + seconds
        older = who.convalescence.changed(age=age % HOUR)
        who = who.changed(convalescence=older, treated=age >= HOUR)
    if seconds and until % HOUR == 0 and is_far_gone(who):
        who = marks.recovered(who)
    if seconds and until % DAY == 0 and (later := _overnight(who, activity.cared_for)) is not who:
        reason(
            "Each night restores charges, worn powers and, out of danger, a point of Vitality.",
            of=(),
        )
        who = later
    return healing.healed(who, stage, seconds) if stage else who


def _quick_state(who: Character, dues: Sequence[Due]) -> tuple[object, ...] | None:
    """All that actions and turns can change, or None if they have nothing to work on."""
    now = values(who)
    signs = who.consciousness_lost, who.conditions, who.coma, who.last_wound, who.knocked_back
    ending = any(due.what is Coming.END and due.actions for due in dues)
    busy = any(signs) or ending or now.upkeep() or (who.boxes and now.regenerates)
    return (*signs, who.boxes, who.vitality_lost, who.powers) if busy and not now.dead else None


def _actions(ranks: Sequence[int], time: int) -> int:
    """How many actions have ended by some time. Rank 1 is the first second of a turn."""
    turns, rest = divmod(time, TURN)
    return turns * len(ranks) + sum(rank <= rest for rank in ranks)


def only_turns_count(who: Character) -> bool:
    """Whether the seconds of a combat leave a sheet alone, as they do most."""
    return not (who.conditions or (who.boxes and values(who).regenerates))


def fought(who: Character, combat_time: int) -> Character:
    """Such a sheet, once a combat has run to some time."""
    return who if combat_time % TURN else _between_turns(who, combat_time % MINUTE == 0)


def lived(
    who: Character, dues: Sequence[Due], time: int, seconds: int, activity: Activity, fights: bool
) -> tuple[Character, Sequence[Due]]:
    """A sheet and its own dues, some seconds after `time`. For someone who `fights`, the ranks
    count the actions. Minutes that each change nothing pass all at once."""
    shift = 0 if activity.combat_time is None else activity.combat_time - time
    end = time + seconds
    all_actions, a_minute_ago = 0, None
    while time < end:
        now, beat = values(who), time + shift
        ranks = () if fights or now.dead else ranks_for(now.celerity)
        span, state = min([end - time, *_waits(who, dues, time, activity)]), _quick_state(who, dues)
        if state and beat % MINUTE == 0:
            if state == a_minute_ago and span > MINUTE:
                span, state = (span - 1) // MINUTE * MINUTE, None
            a_minute_ago = state
        if state:
            span = min(span, *((rank - beat - 1) % TURN + 1 for rank in (*ranks, TURN)))
        if quickest := now.vitality > 0 and marks.regenerates_each(who) is Period.SECOND:
            span = min(span, 1)
        actions = _actions(ranks, beat + span) - _actions(ranks, beat)
        time, all_actions = time + span, all_actions + actions
        who = _slowly(who, span, time, activity)
        if quickest and span:
            who = marks.regenerating(who, Period.SECOND)
        if state and actions:
            who = after_an_action(who)
        if state and span and (beat + span) % TURN == 0:
            who = _between_turns(who, (beat + span) % MINUTE == 0)
        who, dues = counted_down(who, dues, span, actions)
    return holds.aged(who, seconds, all_actions), dues


def temporary(who: Character) -> Iterator[str]:
    """What is still to wear off by itself."""
    now = values(who)
    if now.dead:
        return
    if who.consciousness_lost and not who.coma and now.vitality > 0 and not now.upkeep():
        yield "conscience"
    if now.celerity > 0 and (who.knocked_back or now.suffering("blindness")):
        yield "actions"
    yield from (c.kind.value for c in who.conditions if is_adjustment(c))
    yield from (key for key, item in bought(who).items() if item.power.used or item.power.jammed)

"""What harm, healing and time do to a sheet, whichever move brings them."""

from math import ceil

from rpgkit.rules import DAY, HOUR, Ruling, StandIn, event, reason
from rpgkit.systems.holobar.character import Character
from rpgkit.systems.holobar.settings import DAILY_HEALING, DEATH_BELOW
from rpgkit.systems.holobar.wounds import AT_ZERO, DEATH_LINE, FAINTING, Health

ROUND = 6
WAKING = FAINTING + 1

ROUNDS = StandIn("The source does not say how long a round is. Here it is 6 seconds.")
RECOVERY = StandIn(
    "The source gives no rate of healing. Hit points come back with each full day of rest. "
    "Whoever lies senseless, and is not dying, rests until they wake."
)
BACK_UP = Ruling(
    "After an hour awake on the ground, a collapsed character is up with no roll: they have had "
    "600 tries."
)


def tell_state(before: Character, after: Character) -> Character:
    """Someone after a change, with the event if their state is no longer the same."""
    was, now = before.health, after.health
    bled_out = after.hit_points < 0 and after.hit_points <= -DEATH_BELOW.value
    if now is was:
        return after
    if now is Health.DEAD:
        event("{name} dies.", name=after, rests_on=DEATH_LINE if bled_out else None)
    elif now is Health.COMA:
        event("{name} sinks into a coma.", name=after)
    elif now is Health.UNCONSCIOUS and was is Health.COMA:
        event("{name} is out of the coma, but still unconscious.", name=after)
    elif now is Health.UNCONSCIOUS:
        event("{name} faints.", name=after, rests_on=None if after.hit_points else AT_ZERO)
    elif was in (Health.COMA, Health.UNCONSCIOUS) and now is Health.DOWN:
        event("{name} wakes, on the ground.", name=after)
    elif was in (Health.COMA, Health.UNCONSCIOUS):
        event("{name} wakes.", name=after)
    elif now is Health.DOWN:
        event("{name} collapses.", name=after)
    elif was is Health.DOWN:
        event("{name} gets up.", name=after)
    return after


def hurt(who: Character, damage: int) -> Character:
    """A wound undoes first aid, and the day of rest that had begun."""
    if not damage:
        return who
    terms = ("", who.hit_points), ("", -damage)
    left = reason("{name}'s hit points fall to {total}", *terms, name=who, of=())
    event(
        "{name} loses {count:hit point|hit points}, and is at {left}.",
        name=who,
        count=damage,
        left=left,
    )
    return who.changed(hit_points=left, stabilised=False, seconds_rested=0)


def healed(who: Character, points: int) -> Character:
    terms, most = (("", who.hit_points), ("", points)), max(who.full_hit_points, who.hit_points)
    # The full hit points are no business of a stranger's.
    now = reason("{name}'s hit points rise to {total}", *terms, at_most=most, name=who, of=who)
    if gain := now - who.hit_points:
        event(
            "{name} regains {count:hit point|hit points}, and is at {left}.",
            name=who,
            count=gain,
            left=now,
        )
    better = who.changed(hit_points=now, stabilised=who.stabilised and now < 0)
    return risen(better).changed(seconds_rested=0) if now >= who.full_hit_points else better


def fallen(who: Character) -> Character:
    """They may try to get up in a later round."""
    return who.changed(collapsed=True, just_fell=True, seconds_down=0)


def risen(who: Character) -> Character:
    return who.changed(collapsed=False, just_fell=False, seconds_down=0)


def aged(who: Character, since: int, seconds: int, *, resting: bool) -> Character:
    """Someone once time has passed, from the moment `since` on the clock."""
    if who.tried_this_round or who.just_fell:
        who = who.changed(tried_this_round=False, just_fell=False)
    if who.health is Health.DEAD:
        return who
    if who.dying:
        begun = since % ROUND
        seconds = min(seconds, (who.hit_points + DEATH_BELOW.value) * ROUND - begun)
        if rounds := (begun + seconds) // ROUND:
            reason(
                "In a coma, {name} loses a hit point each round.", name=who, of=(), rests_on=ROUNDS
            )
        who = tell_state(who, hurt(who, rounds))
    else:
        who = tell_state(who, _recovered(who, seconds, who.full_hit_points if resting else WAKING))
    if not who.illnesses:
        return who
    return who.changed(illnesses=[i.changed(seconds=i.seconds + seconds) for i in who.illnesses])


def _recovered(who: Character, seconds: int, ceiling: int) -> Character:
    asleep = 0
    if (missing := min(ceiling, who.full_hit_points) - who.hit_points) > 0:
        daily = DAILY_HEALING.value
        asleep = max(ceil((WAKING - who.hit_points) / daily) * DAY - who.seconds_rested, 0)
        days, begun = divmod(who.seconds_rested + seconds, DAY)
        if days:
            reason(
                "Each full day of rest gives back {count:hit point|hit points}.",
                count=daily,
                of=(),
                rests_on=RECOVERY,
            )
            who = healed(who, min(days * daily, missing))
        who = who.changed(seconds_rested=begun * (days * daily < missing))
    if who.health is not Health.DOWN:
        return who
    down = who.seconds_down + seconds - asleep
    if down < HOUR:
        return who.changed(seconds_down=down)
    reason("After an hour on the ground, {name} needs no roll.", name=who, of=(), rests_on=BACK_UP)
    return risen(who)

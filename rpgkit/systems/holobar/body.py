"""What harm, healing and time do to a sheet, whichever move brings them."""

from rpgkit.rules import DAY, HOUR, Ruling, StandIn
from rpgkit.systems.holobar.character import Character
from rpgkit.systems.holobar.wounds import DEATH, FAINTING, Health

ROUND = 6
WAKING = FAINTING + 1

ROUNDS = StandIn("The source does not say how long a round is. Here it is 6 seconds.")
RECOVERY = StandIn(
    "The source gives no rate of healing. A full day of rest gives back a hit point. Whoever lies "
    "senseless, and is not dying, rests until they wake."
)
BACK_UP = Ruling(
    "After an hour awake on the ground, a collapsed character is up with no roll: they have had "
    "600 tries."
)


def hurt(who: Character, damage: int) -> Character:
    """A wound undoes first aid, and the day of rest that had begun."""
    if not damage:
        return who
    return who.changed(hit_points=who.hit_points - damage, stabilised=False, seconds_rested=0)


def healed(who: Character, points: int) -> Character:
    now = max(min(who.hit_points + points, who.full_hit_points), who.hit_points)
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
        seconds = min(seconds, (who.hit_points - DEATH) * ROUND - begun)
        who = hurt(who, (begun + seconds) // ROUND)
    else:
        who = _recovered(who, seconds, who.full_hit_points if resting else WAKING)
    if not who.illnesses:
        return who
    return who.changed(illnesses=[i.changed(seconds=i.seconds + seconds) for i in who.illnesses])


def _recovered(who: Character, seconds: int, ceiling: int) -> Character:
    asleep = max((WAKING - who.hit_points) * DAY - who.seconds_rested, 0)
    if (missing := min(ceiling, who.full_hit_points) - who.hit_points) > 0:
        days, begun = divmod(who.seconds_rested + seconds, DAY)
        who = healed(who, min(days, missing)).changed(seconds_rested=begun * (days < missing))
    if who.health is not Health.DOWN:
        return who
    down = who.seconds_down + seconds - asleep
    return risen(who) if down >= HOUR else who.changed(seconds_down=down)

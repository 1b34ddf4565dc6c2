"""The moves that only pass time."""

from typing import Annotated, Any

from rpgkit.chance import sure
from rpgkit.rules import (
    DAY,
    HOUR,
    MINUTE,
    WEEK,
    Between,
    Term,
    TimeSpan,
    Turn,
    event,
    phrase,
    rule,
    translate,
)
from rpgkit.systems.holobar.body import BACK_UP, RECOVERY, ROUND, ROUNDS
from rpgkit.systems.holobar.people import Alive, dead
from rpgkit.systems.holobar.scene import RESTING, Scene
from rpgkit.systems.holobar.wounds import FIRST_AID

Span = Annotated[int, Between(1, 1000, usual=(1, 10)), TimeSpan()]


class Unit(Term):
    ROUNDS = "rounds", "Rounds"
    MINUTES = "minutes", "Minutes"
    HOURS = "hours", "Heures"
    DAYS = "days", "Jours"
    WEEKS = "weeks", "Semaines"


_SECONDS = dict(zip(Unit, (ROUND, MINUTE, HOUR, DAY, WEEK), strict=True))


def _counted(count: int, unit: Unit) -> Any:
    return {
        Unit.ROUNDS: phrase("{count:round|rounds}", count=count),
        Unit.MINUTES: phrase("{count:minute|minutes}", count=count),
        Unit.HOURS: phrase("{count:hour|hours}", count=count),
        Unit.DAYS: phrase("{count:day|days}", count=count),
        Unit.WEEKS: phrase("{count:week|weeks}", count=count),
    }[unit]


def in_words(seconds: int) -> str:
    """A time in its largest unit, rounded up."""
    if seconds >= DAY:
        return translate("{count} d", count=-(-seconds // DAY))
    if seconds >= HOUR:
        return translate("{count} h", count=-(-seconds // HOUR))
    return translate("{count} min", count=-(-seconds // MINUTE))


def warning(before: Scene, later: Scene) -> str:
    """What to ask before passing the time in which someone bleeds to death."""
    lost = ", ".join(name for name in before.dying if dead(later[name]))
    return lost and translate("Without first aid, this is the end for {names}. Go on?", names=lost)


def _waiting(scene: Scene, later: Scene) -> Turn[Scene]:
    return Turn(sure(None), lambda _: later, confirm=warning(scene, later))


@rule(title="End the round", account="The round ends", rulings=[FIRST_AID, ROUNDS], actor="")
def end_round(scene: Scene) -> Scene:
    """Everyone in a coma loses a hit point, unless first aid has stopped it. There is a new try
    at getting up, and at first aid."""
    return scene.passing(ROUND)


# In these two accounts, `:.0` leaves a figure out: the event tells it, with the right plural.
@rule(
    title="Let time pass",
    account="Time passes{count:.0}{unit:.0}",
    rulings=[ROUNDS, RECOVERY, BACK_UP],
    actor="",
)
def pass_time(scene: Scene, count: Span = 1, unit: Unit = Unit.HOURS) -> Turn[Scene]:
    """Time goes by for everyone, as on a journey: the dying bleed, the senseless mend, and the
    rolls against diseases come due."""
    event("The clock moves on by {time}.", time=_counted(count, unit))
    return _waiting(scene, scene.passing(count * _SECONDS[unit]))


@rule(
    title="Take some rest",
    account="{who} rests{days:.0}",
    rulings=[RECOVERY, BACK_UP],
    downtime=True,
)
def rest(scene: Scene, who: Alive, days: Span = 1) -> Turn[Scene]:
    """Each day of rest gives back {daily_healing} HP. The others may spend the same days as they
    like."""
    event("The rest lasts {time}.", time=_counted(days, Unit.DAYS))
    return _waiting(scene, scene.spending(who.name, days * DAY, RESTING))

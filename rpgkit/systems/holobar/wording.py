"""The words that several moves share, as they say why."""

from typing import Any

from rpgkit.chance import Roll
from rpgkit.rules import DAY, HOUR, MINUTE, event, is_heard, phrase, reason
from rpgkit.systems.holobar.character import Character
from rpgkit.systems.holobar.resolution import Degree

DEGREES = {
    Degree.FUMBLE: phrase("a fumble"),
    Degree.FAILURE: phrase("a failure"),
    Degree.SUCCESS: phrase("a success"),
    Degree.CRITICAL: phrase("a critical"),
}


def tell_score(who: Character, what: Any, value: int) -> int:
    """A figure of the sheet, on its way to a rule that knows no names."""
    reason("{name} has {value} in {what}.", name=who, what=what, value=value, of=who)
    return value


def raised(who: Character, what: Any, value: int, gain: int) -> int:
    """A skill or a characteristic, once it has gained."""
    now = reason("{what} rises to {total}", ("", value), ("", gain), what=what, of=who)
    event("{name} now has {value} in {what}.", name=who, what=what, value=now, of=who)
    return now


def tell_die(who: Character, roll: Roll[Any], verdict: Any) -> None:
    """The main die is the last, after any supporting roll. A variant's rule may throw none."""
    if is_heard() and roll.kept:
        reason(
            "{name} rolls {face}: {verdict}.", name=who, face=roll.kept[-1], verdict=verdict, of=()
        )


def passed(success: bool) -> Any:
    """The verdict of a roll in which criticals and fumbles add nothing."""
    return DEGREES[Degree.SUCCESS if success else Degree.FAILURE]


def duration(seconds: int) -> Any:
    """A time in its largest unit, rounded up."""
    if seconds >= DAY:
        return phrase("{count:day|days}", count=-(-seconds // DAY))
    if seconds >= HOUR:
        return phrase("{count:hour|hours}", count=-(-seconds // HOUR))
    if seconds >= MINUTE:
        return phrase("{count:minute|minutes}", count=-(-seconds // MINUTE))
    return phrase("{count:second|seconds}", count=seconds)

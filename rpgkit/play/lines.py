"""What the journal keeps of one move."""

from fractions import Fraction
from typing import Any

from rpgkit.chance import Chance, Roll, limits
from rpgkit.errors import RpgkitError
from rpgkit.play.stored import store
from rpgkit.rules import Step
from rpgkit.rules.checks import Event, event_of, share_of
from rpgkit.rules.tables import InForce

# A move does not wait for odds dearer than this: about a tenth of a second.
_WORK_FOR_ODDS = 1_000_000
_FINEST = 10**30


def line_of(move: Step, roll: Roll[Any], secret: bool) -> dict[str, Any]:
    """A move's line, but for its changes."""
    with InForce(move.rule.__module__, move.scene):
        line = {
            "move": move.rule.id,
            "arguments": {name: store(value) for name, value in move.arguments.items()},
            "dice": [
                [d.sides, d.face if type(d.face) is int else str(d.face), *d[2:]] for d in roll.dice
            ],
            "outcome": store(move.turn.tell(roll.outcome) if move.turn.tell else roll.outcome),
            "secret": bool(secret),
        }
        if roll.dice:
            line |= _odds(getattr(move._to_show, "chance", move.turn.chance), roll.outcome)
    not_the_actors = roll._roles or (roll.dice and "" in move.turn.throwers)
    return line | ({"throwers": throwers(move, roll)} if not_the_actors else {})


def throwers(move: Step, roll: Roll[Any]) -> list[str]:
    """Whose each die is: a name if the move gives one, or else its role."""
    named = {"": getattr(move.arguments.get("who"), "name", ""), **move.turn.throwers}
    return [named.get(role, role) for role in roll._roles or [""] * len(roll.dice)]


def _odds(chance: Chance[Any], outcome: Any) -> dict[str, Any]:
    try:
        with limits(work=_WORK_FOR_ODDS):
            event: Event | None = event_of(chance)
            if event is None and type(getattr(outcome, "success", None)) is bool:
                event = "success", True
            if event is None:
                return {}
            share: Fraction = share_of(chance, event).limit_denominator(_FINEST)
    except RpgkitError:
        return {}
    field, wanted = event
    got = getattr(outcome, field) if field else outcome
    return {"odds": [share.numerator, share.denominator], "succeeded": bool(got == wanted)}

"""What the journal keeps of one move."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NotRequired, TypedDict

from rpgkit.chance import Chance, Roll, limits
from rpgkit.errors import RpgkitError
from rpgkit.language import Said
from rpgkit.play.moves.changes import Change
from rpgkit.play.moves.sayings import Sentence, events_among, reasons_among, stored_sentence
from rpgkit.play.moves.stored import store
from rpgkit.rules import Step
from rpgkit.rules.calling.sequels import first_outcome
from rpgkit.rules.results.checks import share_of, success_of
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.telling import Saying

# Any line of a game's file after the first: a move, an undo, a proposal…
Line = Mapping[str, Any]


class Told(TypedDict):
    """The players' copy of a move: what they saw change, and whatever differs from its line.

    `released` are the withheld changes that it brought to light. If someone `unseen` had a part in
    it, they are told nothing of its dice. A number among `events` or `reasons` is that one of the
    line's, word for word. They are not told the odds of a `blind` roll, which rest on a sheet that
    is not theirs.
    """

    changes: list[Change]
    released: NotRequired[list[Change]]
    unseen: NotRequired[bool]
    blind: NotRequired[bool]
    move: NotRequired[str]
    actor: NotRequired[str]
    arguments: NotRequired[dict[str, Any]]
    throwers: NotRequired[list[str]]
    events: NotRequired[list[Sentence | int]]
    reasons: NotRequired[list[Sentence | int]]


class MoveLine(TypedDict):
    """`formats.md` says what each key holds. A move with no `players` is secret."""

    move: str
    arguments: dict[str, Any]
    dice: list[list[Any]]
    outcome: Any
    changes: list[Any]
    actor: NotRequired[str]
    throwers: NotRequired[list[str]]
    odds: NotRequired[list[int]]
    succeeded: NotRequired[bool]
    events: NotRequired[list[Sentence]]
    reasons: NotRequired[list[Sentence]]
    players: NotRequired[Told]
    backstage: NotRequired[dict[str, Any]]
    answers: NotRequired[int]
    seat: NotRequired[bool]
    typed: NotRequired[bool]


class ProposalLine(TypedDict):
    """A move that is being gathered. `thrown` are the faces of the other side's dice so far.

    If it comes from a `seat`, its player may add `words`, and may throw their `own_dice` at the
    end. Once it is `allowed`, the seats are asked, and the last answer plays it, in `secret` or
    not if the game master said which.
    """

    number: int
    move: str
    by: str
    against: str
    arguments: dict[str, Any]
    answered: list[str]
    thrown: list[int]
    refused: str | None
    seat: NotRequired[bool]
    words: NotRequired[str]
    own_dice: NotRequired[bool]
    allowed: NotRequired[bool]
    typed: NotRequired[bool]
    secret: NotRequired[bool]


# A move does not wait for odds dearer than this: about a tenth of a second.
_WORK_FOR_ODDS = 1_000_000
_FINEST = 10**30


def line_of(
    move: Step, roll: Roll[Any], changes: list[Any], heard: Sequence[Saying] = ()
) -> MoveLine:
    """A move's line, but for its audience."""
    turn = move.turn
    with Running(move.scene, move.rule.__module__):
        line = MoveLine(
            move=move.rule.id,
            arguments={name: store(value) for name, value in move.arguments.items()},
            dice=[
                [d.sides, d.face if type(d.face) is int else str(d.face), *d[2:]] for d in roll.dice
            ],
            outcome=store(outcome_told(move, roll)),
            changes=changes,
        )
        if roll.dice and (
            odds := _odds(getattr(move.to_show, "chance", turn.chance), first_outcome(roll.outcome))
        ):
            line["odds"], line["succeeded"] = odds
    if events := events_among(heard):
        line["events"] = [stored_sentence(saying, move.rule.name) for saying in events]
    if reasons := reasons_among(heard):
        line["reasons"] = [stored_sentence(saying, move.rule.name) for saying in reasons]
    if move.actor:
        line["actor"] = move.actor
    if roll.roles or (roll.dice and "" in turn.throwers):
        line["throwers"] = throwers(move, roll)
    return line


def outcome_told(move: Step, roll: Roll[Any]) -> Any:
    return move.turn.tell(roll.outcome) if move.turn.tell else roll.outcome


def throwers(move: Step, roll: Roll[Any]) -> list[str]:
    """Whose each die is: a name if the move gives one, or else its role."""
    named = {"": name_of(move.arguments.get(move.rule.subject)), **move.turn.throwers}
    # Dice may come from a cache, with their roles in the language of an earlier move.
    roles = (role.again() if isinstance(role, Said) else role for role in roll.roles)
    return [named.get(role, role) for role in (roles if roll.roles else [""] * len(roll.dice))]


def _odds(chance: Chance[Any], outcome: Any) -> tuple[list[int], bool] | None:
    try:
        with limits(work=_WORK_FOR_ODDS):
            if (event := success_of(chance)) is None:
                return None
            share: Fraction = share_of(chance, event).limit_denominator(_FINEST)
    except RpgkitError:
        return None
    field, wanted = event
    got = getattr(outcome, field) if field else outcome
    return [share.numerator, share.denominator], bool(got == wanted)

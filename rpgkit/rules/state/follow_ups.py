"""A reroll, a retry or a point to spend. It belongs to one move and one person, and it lapses."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.state.scenes import Scene, Someone
from rpgkit.rules.values import kinds
from rpgkit.rules.values.hints import EvenIfOut, Unless
from rpgkit.rules.values.records import Nested, Record, fields_of
from rpgkit.rules.values.rulings import Ruling

S = TypeVar("S", bound=Scene)


class Made(NamedTuple):
    """A move that has just been made. `actor` is "" for one of the game master's."""

    rule: Any
    actor: str
    follows_on: bool
    took_time: bool


class FollowUp(Record):
    """What `who` may still do about a move. A scene holds a tuple of each kind, with at most one
    for each person, and a move takes one as a parameter: left out, it is the latest.

    >>> class Retry(FollowUp):
    ...     penalty: int = 10
    >>> class Climb(Scene):
    ...     retries: tuple[Retry, ...] = ()
    >>> Retry.open_in(Retry(who="Ada").opened_in(Climb()))
    (Retry(who='Ada', penalty=10),)
    """

    # Where a rulebook lets other people's moves end it, the ruling that says so.
    ended_by_others: ClassVar[Ruling | None] = None

    who: Someone

    def lapses(self, move: Made, scene: Any) -> bool:
        """Whether a move ends it. By default, its owner's next move does."""
        return move.actor == self.who and not move.follows_on

    @classmethod
    def none_open(cls) -> str:
        """The refusal of a move that needs one, when there is none."""
        return translate("There is no roll to follow up just now.")

    @classmethod
    def open_in(cls, scene: Scene) -> tuple[Self, ...]:
        """Those of this kind that are open, the latest last."""
        return tuple(getattr(scene, _field_for(cls, type(scene))))

    def opened_in(self, scene: S) -> S:
        """The scene with this as the latest, in place of any that its owner had."""
        return self._in(scene, self)

    def closed_in(self, scene: S) -> S:
        return self._in(scene)

    def _in(self, scene: S, *kept: Self) -> S:
        field = _field_for(type(self), type(scene))
        others = [other for other in getattr(scene, field) if other.who != self.who]
        return scene.unchecked({field: (*others, *kept)})

    @classmethod
    def _as_argument(cls, hints: Sequence[object]) -> kinds.Kind:
        unless = tuple(hint for hint in hints if isinstance(hint, Unless))
        return kinds.Open(cls, unless, EvenIfOut() in hints)


@cache
def follow_up_fields(scene: type[Scene]) -> dict[str, type[FollowUp]]:
    lists = {n: f.kind.kind for n, f in fields_of(scene).items() if isinstance(f.kind, kinds.Many)}
    return {
        name: kind.record
        for name, kind in lists.items()
        if isinstance(kind, Nested) and issubclass(kind.record, FollowUp)
    }


@cache
def _field_for(kind: type[FollowUp], scene: type[Scene]) -> str:
    for name, held in follow_up_fields(scene).items():
        if held is kind:
            return name
    raise RpgkitError("The scene needs a field that is a tuple of {name}.", name=kind.__name__)


def without_lapsed(before: Scene, after: S, move: Made) -> S:
    """`after`, less the follow-ups that were open before the move and that it ends."""
    for field in follow_up_fields(type(after)):
        old, now = getattr(before, field), getattr(after, field)
        kept = [f for f in now if not (any(f is o for o in old) and f.lapses(move, after))]
        if len(kept) < len(now):
            after = after.unchecked({field: tuple(kept)})
    return after

"""The choices of the tactic that needs no writing.

A whole scene seldom comes twice, but two fighters often meet as others have met before. So a move
on one person is judged in a scene that holds only those two, without their names, and remembered.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

from rpgkit.errors import RpgkitError
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.calling.owners import helping_parameters, renamed_in
from rpgkit.rules.fighting import legal
from rpgkit.rules.fighting.foresight import Health, gain
from rpgkit.rules.results.turns import Invitation
from rpgkit.rules.state.follow_ups import follow_up_fields
from rpgkit.rules.state.settings import edition_key
from rpgkit.rules.values.kinds import Many, Person, core_of, name_of
from rpgkit.rules.values.naming import names
from rpgkit.rules.values.references import mended

T = TypeVar("T")
_STAND_INS = "First", "Second", "Third", "Fourth"
_MOST_REMEMBERED = 30_000

# What a fighter is asked for: a move, a follow-up, or their answer to this attack.
Wanted = Literal["move", "follow-up"] | Invitation


class Judged(NamedTuple):
    gain: float
    move: Invitation


class Lookahead:
    """A game's best moves, one move ahead. A scene that `keeps_turns` is always judged whole."""

    def __init__(self, moves: legal.Moves, health: Health, keeps_turns: bool) -> None:
        self._health, self._keeps_turns = health, keeps_turns
        own = {rule: choices for rule, choices in moves.items() if not rule.follows_on}
        self._aimed = {rule: choices for rule, choices in own.items() if _is_aimed(rule)}
        self._unaimed = {rule: choices for rule, choices in own.items() if not _is_aimed(rule)}
        self._following = [rule for rule in moves if rule.follows_on]
        self._known: dict[Hashable, Any] = {}

    def move(self, field: legal.Field, ours: Collection[str], name: str) -> Invitation | None:
        best = None
        if not self._keeps_turns:
            aimed, others = field._replace(moves=self._aimed), sorted(field.enemies)
            if not all(rule.opposed for rule in self._aimed):
                others += sorted(set(ours) - {name})
            found = [self._among([other], aimed, ours, name, "move") for other in others]
            found.append(self._best(field._replace(moves=self._unaimed), ours, name, "move"))
            best = _best_allowed(field.scene, found)
        best = best or self._best(field, ours, name, "move")
        return self._helped(field, ours, best.move) if best else None

    def follow_up(
        self, field: legal.Field, ours: Collection[str], led: Collection[str]
    ) -> Invitation | None:
        """Of the follow-ups of those who are `led`, the best, if it does any good."""
        found = self._follow_ups(field, ours, led) if self._following else ()
        best = _best_allowed(field.scene, (j for j in found if j and j.gain > 0))
        return best.move if best else None

    def answer(
        self, field: legal.Field, ours: Collection[str], attack: Invitation
    ) -> Mapping[str, Any]:
        named = _people_in(field.scene, attack.arguments.values())
        people = named if _is_aimed(attack.rule) else names(field.scene.characters)
        answering = sorted(named.intersection(ours))
        found = (self._among(people, field, ours, name, attack) for name in answering)
        best = _best_allowed(field.scene, found)
        return best.move.arguments if best else {}

    def _follow_ups(
        self, field: legal.Field, ours: Collection[str], led: Collection[str]
    ) -> Iterator[Judged | None]:
        """Each is judged among the people whom it names, if it names anyone but its owner."""
        scene = field.scene
        held = [f for kind in follow_up_fields(scene.__class__) for f in getattr(scene, kind)]
        groups = [_people_in(scene, (value for _, value in f)) for f in held]
        if any(rule.follows for rule in self._following) or any(len(g) < 2 for g in groups):
            groups = [set(names(scene.characters))]
        for name in sorted(led):
            if people := {other for group in groups if name in group for other in group}:
                yield self._among(people, field, ours, name, "follow-up")

    def _among(
        self,
        people: Collection[str],
        field: legal.Field,
        ours: Collection[str],
        name: str,
        wanted: Wanted,
    ) -> Judged | None:
        """Someone's best choice, as it would be with only these people in the scene."""
        present = name, *sorted(set(people) - {name})
        if self._keeps_turns or len(present) > len(_STAND_INS):
            return self._best(field, ours, name, wanted)
        aliases = dict(zip(present, _STAND_INS, strict=False))
        sides = tuple(
            tuple(aliases[n] for n in present if n in some) for some in (ours, field.enemies)
        )
        asked = _renamed(wanted, aliases) if isinstance(wanted, Invitation) else wanted
        try:
            small = self._cut_down(field.scene, aliases)
            there = legal.Field(small, field.moves, sides[1])
            key = small, sides, _as_key(asked), edition_key()
            best = self._once(key, lambda: self._best(there, sides[0], _STAND_INS[0], asked))
        except (RpgkitError, LookupError):  # A rule looks for someone who was left out.
            return self._best(field, ours, name, wanted)
        return best and Judged(best.gain, _renamed(best.move, {a: n for n, a in aliases.items()}))

    def _cut_down(self, scene: Any, aliases: Mapping[str, str]) -> Any:
        """The scene with only these people, under their aliases."""
        sheets = {who.name: who for who in scene.characters}
        kept: dict[str, Any] = {
            kind: tuple(held for held in getattr(scene, kind) if held.who in aliases)
            for kind in follow_up_fields(scene.__class__)
        }
        few = scene.unchecked({**kept, "characters": tuple(sheets[name] for name in aliases)})

        def renamed() -> Any:
            small = mended(scene, few)
            cast = tuple(who.unchecked({"name": aliases[who.name]}) for who in small.characters)
            return mended(small, small.unchecked({"characters": cast}), renaming=True)

        return self._once(few, renamed)

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        try:
            return self._known[key]  # type: ignore[no-any-return]
        except KeyError:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
        found = self._known[key] = work()
        return found

    def _best(
        self, field: legal.Field, ours: Collection[str], name: str, wanted: Wanted
    ) -> Judged | None:
        """With no helpers. An attack that leaves no choice has no best answer."""
        field = field._replace(helpers=())
        if isinstance(wanted, Invitation):
            moves = legal.legal_answers(field, wanted, name)
            moves = moves if moves[1:] else []
        else:
            moves = legal.legal_moves(field, name, follow_ups=wanted == "follow-up")
        found = (Judged(gain(field.scene, move, ours, self._health), move) for move in moves)
        return max(found, key=lambda judged: judged.gain, default=None)

    def _helped(self, field: legal.Field, ours: Collection[str], move: Invitation) -> Invitation:
        """Each helper gives up a turn, so they must raise what the move gains for each turn."""
        for name in helping_parameters(move.rule):
            is_list, helpers = isinstance(move.rule.parameters[name].kind, Many), list[str]()
            each = gain(field.scene, move, ours, self._health)
            for helper in sorted(field.helpers):
                other = legal.choosing(move, (name,), [*helpers, helper] if is_list else helper)
                with suppress(RpgkitError):
                    turns = 2 + is_list * len(helpers)
                    if (share := gain(field.scene, other, ours, self._health) / turns) > each:
                        move, each, helpers = other, share, [*helpers, helper]
        return move


@cache
def _is_aimed(rule: Rule[..., Any]) -> bool:
    """Whether it is made on one person, whoever may help."""
    own = rule.actor, *helping_parameters(rule)
    kinds = (parameter.kind for name, parameter in rule.parameters.items() if name not in own)
    people = [kind for kind in kinds if isinstance(core_of(kind), Person)]
    return len(people) == 1 and not isinstance(people[0], Many)


def _best_allowed(scene: Any, found: Iterable[Judged | None]) -> Judged | None:
    """Whoever was left out may stand in a move's way."""
    ranked = sorted(filter(None, found), key=lambda judged: -judged.gain)
    return next((judged for judged in ranked if legal.is_allowed(scene, judged.move)), None)


def _people_in(scene: Any, values: Iterable[Any]) -> set[str]:
    each = (v for value in values for v in (value if isinstance(value, list | tuple) else [value]))
    return set(map(name_of, each)).intersection(names(scene.characters))


def _renamed(move: Invitation, new: Mapping[str, str]) -> Invitation:
    rule = move.rule
    given = {
        name: name_of(value) if isinstance(rule.parameters[name].kind, Person) else value
        for name, value in rule.signature.gathered(move.arguments).items()
    }
    return Invitation(rule, renamed_in(rule, given, new), move.label)


def _as_key(wanted: Wanted) -> Hashable:
    return (wanted.rule, repr(wanted.arguments)) if isinstance(wanted, Invitation) else wanted

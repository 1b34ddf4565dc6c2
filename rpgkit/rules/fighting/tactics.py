"""What a system says about its fights, so that they can be played with no one at the table."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.fighting import legal
from rpgkit.rules.fighting.foresight import Health, gain, health_by
from rpgkit.rules.fighting.lookahead import Lookahead
from rpgkit.rules.results.turns import Invitation
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.naming import names
from rpgkit.rules.values.telling import phrase


class Situation(NamedTuple):
    """What a tactic looks at: the scene, and the fighters as one side sees them.

    `friends` and `enemies` are still in the fight, and `fallen` are the side's own who are not.
    `waiting` names those who have yet to act this round, where the scene keeps no turns itself.
    """

    scene: Any
    friends: Sequence[Any]
    enemies: Sequence[Any]
    fallen: Sequence[Any]
    waiting: Sequence[str]
    combat: Combat

    @property
    def field(self) -> legal.Field:
        free = [name for name in names(self.friends) if self.combat.next_up or name in self.waiting]
        combat = self.combat
        return legal.Field(self.scene, combat.moves, names(self.enemies), free, combat.completed)

    @property
    def ours(self) -> set[str]:
        """The names of our side, with those of it who stand and follow another tactic."""
        own, cast = set(names([*self.friends, *self.fallen])), self.scene.characters
        known = own.union(names(self.enemies))
        return own.union(w.name for w in cast if w.name not in known and not self.combat.is_down(w))

    def moves(self, who: Any, around: Iterable[Invitation] = ()) -> list[Invitation]:
        """What the rules let a fighter do now, beginning with the moves `around` and their like."""
        moves = legal.legal_moves(self.field, who.name, around)
        is_sensible = self.combat.is_sensible
        return [move for move in moves if is_sensible(self, move)] if is_sensible else moves

    def follow_ups(self, who: Any) -> list[Invitation]:
        """What a fighter may still do about a roll."""
        return legal.legal_moves(self.field, who.name, follow_ups=True)

    def answers(self, attack: Invitation) -> list[Invitation]:
        """An enemy's move as it stands, and then with each answer that our side has to it."""
        people = sorted({name_of(value) for value in attack.arguments.values()})
        answering = [name for name in people if name in names(self.friends)]
        found = (legal.legal_answers(self.field, attack, name) for name in answering)
        return [move for some in found for move in some] or [attack]

    def gain(self, move: Invitation) -> float:
        """How far a move tilts the fight to our side, on average, by each fighter's health."""
        return gain(self.scene, move, self.ours, self.combat.health_of)


class Habit(NamedTuple):
    """One thing that a tactic does, such as "Helping each other", and the tactic `without` it."""

    title: str
    without: Tactic


@dataclass(frozen=True)
class Tactic:
    """How one side fights. It names moves with `rule.invite`, and holds no rule of its own.

    - `act(situation, who)`: a fighter's move, or None to do nothing.
    - `react(situation)`: asked after every move, until it gives None.
    - `defend(situation, attack)`: the arguments that the side adds to an enemy's move. It is not
      shown what is sealed.
    - `key`, `matters`: they add to those of `Combat`, for a tactic that looks at more.
    - `solvable`: False if it reads the dice, or looks at too much for exact odds.
    - `habits`: what a forecast tries it without, to say what each is worth.

    >>> Tactic("cower", "Nobody does anything.", lambda situation, who: None).name
    'cower'
    """

    name: str
    summary: str
    act: Callable[[Situation, Any], Invitation | None]
    leaves_out: str = ""
    title: str = ""
    react: Callable[[Situation], Invitation | None] | None = None
    defend: Callable[[Situation, Invitation], Mapping[str, Any]] | None = None
    key: Callable[[Any], Hashable] | None = None
    matters: Callable[[Any, Any], Hashable] | None = None
    solvable: bool = True
    habits: tuple[Habit, ...] = ()


def _best_move(seen: Situation, who: Any) -> Invitation | None:
    return seen.combat.lookahead.move(seen.field, seen.ours, who.name)


def _best_follow_up(seen: Situation) -> Invitation | None:
    return seen.combat.lookahead.follow_up(seen.field, seen.ours, names(seen.friends))


def _best_answer(seen: Situation, attack: Invitation) -> Mapping[str, Any]:
    return seen.combat.lookahead.answer(seen.field, seen.ours, attack)


ONE_MOVE_AHEAD = Tactic(
    "one_move_ahead",
    phrase(
        "Of all that the rules allow, each takes the move and the answer that do most good on "
        "average, and finishes the weak first."
    ).template,
    _best_move,
    phrase(
        "It sees no gain in a move that pays only later, and judges a blow by the two whom it "
        "concerns."
    ).template,
    title=phrase("One move ahead").template,
    react=_best_follow_up,
    defend=_best_answer,
)


@dataclass(frozen=True, kw_only=True)
class Combat:
    """A system's fights. It needs only `is_down(who)`, which says who is out of the fight.

    How they are fought:

    - `tactics`: the first is the usual one. `careless` names the one that is shown beside it.
    - `moves`: those of a fight, each with the choices that are a matter of tactics, such as
      "effort.extra_dice", or with None for all. By default, it is every move that has an actor.
    - `completed(scene, move)`: the move with what follows from those choices, such as how the dice
      that it buys are paid for.
    - `is_sensible(situation, move)`: False for a move that is allowed but is no advice, such as
      resting unhurt.
    - `health(who)`: what a fighter has left. By default, it is read off `is_down`.
    - `enlist(scene, party, foes)`: readies a copy of the scene.

    Who acts when:

    - Each fighter acts once a round, one side and then the other, unless `order(scene, names)`
      sorts them. Whoever helps spends their turn on it, and the `free` moves take none.
    - If the scene keeps the turns, `next_up(scene, first)` gives the name of who acts, or the move
      that starts the fight or moves it on, and `round(scene)` gives its number. `first` names the
      side that should begin.

    For speed:

    - The exact odds treat as one the scenes that agree on `key(scene)`, and the outcomes that agree
      on `matters(scene, outcome)`. So these must hold all that can change the rest of the fight.
    - `luck(outcome)` shortens an estimate. It gives up to three whole numbers that say how well a
      roll went, such as its damage, or () for a kind of roll to pass over. Each such roll's exact
      odds are worked out, so its Chance should be `remembered`.
    - `might(who, enemies)` shortens it further. It gives the harm that a fighter does in a round,
      scaled by the health that they have left. A roll's luck counts by its target's might.

    >>> Combat(is_down=lambda who: who.health <= 0).tactics[0].name
    'one_move_ahead'
    """

    is_down: Callable[[Any], bool]
    tactics: Sequence[Tactic] = (ONE_MOVE_AHEAD,)
    careless: str = ""
    moves: legal.Moves = field(default_factory=dict, hash=False)
    completed: Callable[[Any, Invitation], Invitation] | None = None
    is_sensible: Callable[[Situation, Invitation], bool] | None = None
    health: Health | None = None
    enlist: Callable[[Any, Sequence[str], Sequence[str]], Any] | None = None
    order: Callable[[Any, Sequence[str]], Sequence[str]] | None = None
    free: Sequence[Rule[..., Any]] = ()
    next_up: Callable[[Any, Sequence[str]], str | Invitation] | None = None
    round: Callable[[Any], int] | None = None
    key: Callable[[Any], Hashable] | None = None
    matters: Callable[[Any, Any], Hashable] | None = None
    luck: Callable[[Any], Sequence[int]] | None = None
    might: Callable[[Any, Sequence[Any]], float] | None = None

    @cached_property
    def health_of(self) -> Health:
        return self.health or health_by(self.is_down)

    @cached_property
    def lookahead(self) -> Lookahead:
        return Lookahead(self.moves, self.health_of, keeps_turns=bool(self.next_up))


def average(chance: Chance[int]) -> Fraction:
    """A roll's exact mean, to rank choices by. It spares a fight the loading of sympy.

    >>> from rpgkit import die
    >>> average(die(6))
    Fraction(7, 2)
    """
    return chance.odds().moment(1)

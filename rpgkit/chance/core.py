"""Chance, and the nodes that every rule is made of."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar, overload

from rpgkit.chance.budget import Meter, bits_held, require, whole_number
from rpgkit.chance.odds import Odds, select
from rpgkit.chance.rolls import Faces, Roll, Seed, TableThrower, Thrower, die_name
from rpgkit.chance.sums import add_weights, plus
from rpgkit.chance.weights import Weights, combine, extend, gather, mix, regroup, unhashable
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown

if TYPE_CHECKING:
    from sympy import Rational

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
U = TypeVar("U")

# Shared nodes live in caches, so each remembers its weights only up to about a megabyte.
_REMEMBERED_BITS = 8_000_000
# A sum built one term at a time is flattened past this depth, to spare Python's stack.
_DEEPEST_JOIN = 20
_outcome_of = operator.attrgetter("outcome")


class Solver(Meter):
    """Finds the exact weights of nodes. The solver of formulas overrides its methods."""

    __slots__ = ()

    def weigh(self, chance: Chance[Any]) -> Weights:
        weights = chance._known
        if weights is None:
            weights = chance._weigh(self)
            if bits_held(len(weights.counts), weights.total.bit_length()) < _REMEMBERED_BITS:
                chance._known = weights
        return weights


class Chance(Displayed, ABC, Generic[T_co]):
    """Dice not yet thrown. Using one twice means two rolls.

    >>> hit = die(6).map(lambda face: face >= 4)
    >>> hit.odds()[True], hit.roll(faces=[5]).outcome
    (1/2, True)
    """

    _known: Weights | None = None

    @abstractmethod
    def _weigh(self, solver: Solver) -> Weights: ...

    @abstractmethod
    def _throw(self, thrower: Thrower) -> T_co: ...

    @overload
    def odds(self, field: None = None) -> Odds[T_co]: ...
    @overload
    def odds(self, field: str) -> Odds[Any]: ...
    def odds(self, field: str | None = None) -> Odds[Any]:
        """The exact odds of the outcome, or of one of its fields."""
        solver = Solver()
        try:
            return Odds(select(solver.weigh(self), field, solver), field)
        except RecursionError:
            raise too_deep() from None

    def roll(self, seed: Seed | None = None, faces: Faces | None = None) -> Roll[T_co]:
        """Throw the dice: at random, from a seed, or as they fell at a real table."""
        if faces is not None and seed is not None:
            raise RpgkitError("Give a seed or faces, not both.")
        thrower = Thrower(seed) if faces is None else TableThrower(faces)
        try:
            return Roll(self._throw(thrower), thrower.finish(), thrower.roles_from(0))
        except RecursionError:
            raise too_deep() from None

    def map(self, change: Callable[[T_co], U]) -> Chance[U]:
        """The same dice, with the outcome changed."""
        return Mapped(self, change)

    def then(self, follow: Callable[[T_co], Chance[U]]) -> Chance[U]:
        """Go on with the Chance that `follow` returns for the outcome."""
        return Then(self, follow)

    def bands(
        self, *rows: tuple[Any, U | Callable[[int], U]], otherwise: U | Callable[[int], U]
    ) -> Chance[U]:
        """Read a number on a result table: the first (upper bound, outcome) row that it fits.

        An outcome may be a function of the number. Bounds may be symbols, which is how a rule
        gets its formula.

        >>> die(20).bands((1, "critical"), (12, "hit"), otherwise="miss").odds()["hit"]
        11/20
        """
        return Bands(self, rows, otherwise)

    def thrown_by(self, role: str) -> Chance[T_co]:
        """The same dice, marked as someone's, such as "opponent". A table asks for them so."""
        return ThrownBy(self, role)

    def mean_steps(self, cost: Callable[[Any], int] | None = None) -> Rational:
        """How many steps a process takes on average. `cost(state)` weighs each, as in minutes."""
        return self._process().mean_steps(cost)

    def ended_by(self, steps: int) -> Rational:
        """The probability that a process is over after this many steps."""
        return self._process().ended_by(steps)

    def _process(self) -> Chance[Any]:
        raise RpgkitError("Only a process, made with repeat(), has steps.")

    def _like_dice(self) -> tuple[int, Die] | None:
        """(count, die) if this is a plain sum of like dice."""
        return None

    def __bool__(self) -> NoReturn:
        raise RpgkitError("A Chance is neither true nor false. Ask for .roll() or .odds().")

    def __add__(self, other: Chance[Any] | int) -> Chance[Any]:
        return Joined((self, _lift(other)), (plus,))

    def __radd__(self, other: int) -> Chance[Any]:
        return _lift(other) + self

    def __neg__(self) -> Chance[Any]:
        return self.map(_negate)

    def __sub__(self, other: Chance[Any] | int) -> Chance[Any]:
        return self + -_lift(other)

    def __rsub__(self, other: int) -> Chance[Any]:
        return _lift(other) - self

    def __mul__(self, other: Chance[Any] | int) -> Chance[Any]:
        return Joined((self, _lift(other)), (operator.mul,))

    def __rmul__(self, other: int) -> Chance[Any]:
        return _lift(other) * self

    def __repr__(self) -> str:
        return "<Chance>"


class Sure(Chance[T]):
    def __init__(self, outcome: T) -> None:
        self.outcome = outcome

    def _weigh(self, solver: Solver) -> Weights:
        try:
            return Weights({self.outcome: 1}, 1)
        except TypeError:
            raise unhashable(self.outcome) from None

    def _throw(self, thrower: Thrower) -> T:
        return self.outcome


class Die(Chance[int]):
    def __init__(self, sides: int, low: int = 1) -> None:
        self.sides, self.low = sides, low

    def _weigh(self, solver: Solver) -> Weights:
        solver.hold(self.sides, 0)
        solver.spend(3 * self.sides)
        return Weights(dict.fromkeys(range(self.low, self.low + self.sides), 1), self.sides)

    def _throw(self, thrower: Thrower) -> int:
        return thrower.throw(self.sides, self.low)

    def _like_dice(self) -> tuple[int, Die]:
        return 1, self

    def __repr__(self) -> str:
        return f"<Chance {die_name(self.sides, self.low)}>"


class Mapped(Chance[U]):
    def __init__(self, source: Chance[T], change: Callable[[T], U]) -> None:
        self.source: Chance[Any] = source
        self.change: Callable[[Any], U] = change

    def _weigh(self, solver: Solver) -> Weights:
        return regroup(solver.weigh(self.source), self.change, solver)

    def _throw(self, thrower: Thrower) -> U:
        return self.change(self.source._throw(thrower))

    def _process(self) -> Chance[Any]:
        return self.source._process()


class Bands(Mapped[U]):
    def __init__(self, source: Chance[Any], rows: Sequence[tuple[Any, Any]], otherwise: Any):
        self.source, self.rows, self.otherwise = source, rows, otherwise

    def change(self, number: Any) -> Any:
        for bound, outcome in self.rows:  # noqa: B007
            if number <= bound:
                break
        else:
            outcome = self.otherwise
        return outcome(number) if callable(outcome) else outcome


class Then(Chance[U]):
    def __init__(self, source: Chance[T], follow: Callable[[T], Chance[U]]) -> None:
        self.source: Chance[Any] = source
        self.follow: Callable[[Any], Chance[U]] = follow

    def _weigh(self, solver: Solver) -> Weights:
        counts, total = solver.weigh(self.source)
        solver.spend(10 * len(counts) + 30)
        following = list(map(self.follow, solver.paced(counts)))
        if set(map(type, following)) == {Sure}:
            return gather(list(map(_outcome_of, following)), counts.values(), total)
        # Many outcomes often lead to the same Chance, which is then weighed once.
        shares: dict[Chance[U], Any] = {}
        for branch, count in zip(map(expect_chance, following), counts.values(), strict=True):
            shares[branch] = shares.get(branch, 0) + count
        solver.spend(45 * len(shares))
        return mix(
            [(count, solver.weigh(branch)) for branch, count in shares.items()], total, solver
        )

    def _throw(self, thrower: Thrower) -> U:
        return expect_chance(self.follow(self.source._throw(thrower)))._throw(thrower)


class Joined(Chance[Any]):
    """Independent parts, thrown in order and joined from the left."""

    def __init__(
        self, parts: Sequence[Chance[Any]], joins: Sequence[Callable[[Any, Any], Any]]
    ) -> None:
        self.first: Chance[Any] = parts[0]
        self.rest: tuple[Any, ...] = tuple(zip(joins, parts[1:], strict=True))
        self.depth: int = 0
        if isinstance(inner := self.first, Joined):
            self.depth = min(inner.depth + 1, _DEEPEST_JOIN)
            if inner.depth == _DEEPEST_JOIN:
                self.first, self.rest = inner.first, inner.rest + self.rest

    def _weigh(self, solver: Solver) -> Weights:
        weights = solver.weigh(self.first)
        for join, part in self.rest:
            if join is plus:
                weights = add_weights(weights, solver.weigh(part), solver)
            elif join is _append:
                weights = extend(weights, solver.weigh(part), solver)
            else:
                weights = combine(weights, solver.weigh(part), join, solver)
        return weights

    def _throw(self, thrower: Thrower) -> Any:
        outcome = self.first._throw(thrower)
        for join, part in self.rest:
            outcome = join(outcome, part._throw(thrower))
        return outcome


class ThrownBy(Chance[T]):
    def __init__(self, source: Chance[T], role: str) -> None:
        self.source, self.role = source, role

    def _weigh(self, solver: Solver) -> Weights:
        return solver.weigh(self.source)

    def _throw(self, thrower: Thrower) -> T:
        start = len(thrower.trace)
        outcome = self.source._throw(thrower)
        for index in range(start, len(thrower.trace)):
            thrower.roles.setdefault(index, self.role)
        return outcome


class Named(Chance[T]):
    """A Chance with a title, such as the notation that it came from."""

    def __init__(self, source: Chance[T], title: str) -> None:
        self.source, self.title = source, title

    def _weigh(self, solver: Solver) -> Weights:
        return solver.weigh(self.source)

    def odds(self, field: str | None = None) -> Odds[Any]:
        # A view asks several times. No cache shares this node, so it may hold a result of any size.
        self._known = self._known or super().odds()._weights
        return super().odds(field)

    def _throw(self, thrower: Thrower) -> T:
        return self.source._throw(thrower)

    def _process(self) -> Chance[Any]:
        return self.source._process()

    def _like_dice(self) -> tuple[int, Die] | None:
        return self.source._like_dice()

    def __repr__(self) -> str:
        return f"<Chance {self.title}>"


def sure(outcome: T) -> Chance[T]:
    """An outcome that needs no dice.

    >>> sure(0).odds()
    Odds({0: 1})
    """
    return Sure(outcome)


_shared_die = lru_cache(maxsize=32)(Die)


def die(sides: int) -> Chance[int]:
    """One fair die, numbered from 1.

    >>> die(6).odds().mean()
    7/2
    """
    sides = whole_number(sides, "sides", least=1)
    require("sides", sides)
    return _shared_die(sides)


def together(*chances: Chance[Any]) -> Chance[tuple[Any, ...]]:
    """Several independent chances, thrown in order. The outcome is the tuple of theirs.

    >>> together(die(6), die(20)).roll(faces=[2, 17]).outcome
    (2, 17)
    """
    return Joined((Sure(()), *map(expect_chance, chances)), [_append] * len(chances))


def _append(outcomes: tuple[Any, ...], outcome: object) -> tuple[Any, ...]:
    return (*outcomes, outcome)


def expect_chance(value: Chance[T]) -> Chance[T]:
    if not hasattr(value, "_weigh"):
        raise RpgkitError(
            "A Chance is needed here, not {value}. For an outcome with no dice, use sure().",
            value=shown(value),
        )
    return value


def _negate(outcome: Any) -> Any:
    return -outcome


def _lift(value: Chance[Any] | int) -> Chance[Any]:
    return value if isinstance(value, Chance) else Sure(value)


def too_deep() -> RpgkitError:
    return RpgkitError("This Chance is nested too deeply. For a loop, use repeat().")

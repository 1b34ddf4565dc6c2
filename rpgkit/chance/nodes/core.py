"""Chance, and the nodes that its methods make. Each is a Chance in turn, so they share a file."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, overload

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.nodes.solver import Node, Solver
from rpgkit.chance.results.odds import Odds, select
from rpgkit.chance.results.rolls import Faces, Roll, Seed, TableThrower, Thrower, die_name
from rpgkit.chance.symbols import is_symbolic
from rpgkit.chance.weighing.arithmetic import added, divide, negate, passes, size
from rpgkit.chance.weighing.sums import add_weights, plus
from rpgkit.chance.weighing.throwing_again import Test, as_test, exploded, rerolled
from rpgkit.chance.weighing.weights import (
    Ascending,
    Weights,
    band_widths,
    combine,
    extend,
    gather,
    mix,
    not_numbers,
    regroup,
    unhashable,
)
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown

if TYPE_CHECKING:
    from sympy import Rational

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
U = TypeVar("U")

# A sum built one term at a time is flattened past this depth, to spare Python's stack.
_DEEPEST_JOIN = 20
DEFAULT_DEPTH = 9
# After this many throws in vain, it is worth finding out whether any can succeed.
_TRIES_BEFORE_DOUBT = 30
_SIDES_TRIED_AT_ONCE = 1_000
_outcome_of = operator.attrgetter("outcome")


class Chance(Displayed, Node[T_co]):
    """Dice not yet thrown. Using one twice means two rolls.

    >>> from rpgkit import die
    >>> hit = die(6).map(lambda face: face >= 4)
    >>> hit.odds()[True], hit.roll(faces=[5]).outcome
    (1/2, True)
    """

    # How any notation in it was read. These go with its odds and its rolls.
    notation_notes: tuple[Any, ...] = ()

    @overload
    def odds(self, field: None = None) -> Odds[T_co]: ...
    @overload
    def odds(self, field: str) -> Odds[Any]: ...
    def odds(self, field: str | None = None) -> Odds[Any]:
        """The exact odds of the outcome, or of one of its fields."""
        solver = Solver()
        try:
            weights = solver.weigh(self)
        except RecursionError:
            raise too_deep() from None
        if type(weights.counts) is not Ascending:  # Those are sums.
            _require_outcomes(set(map(type, weights.counts)))
        # A view asks several times, so a node that no cache shares holds a result of any size.
        if self._known is None and not self._is_shared():
            self._known = weights
        odds: Odds[Any] = Odds(select(weights, field, solver), field)
        odds.notation_notes = self.notation_notes
        return odds

    def roll(self, seed: Seed | None = None, faces: Faces | None = None) -> Roll[T_co]:
        """Throw the dice: at random, from a seed, or as they fell at a real table."""
        if faces is not None and seed is not None:
            raise RpgkitError("Give a seed or faces, not both.")
        thrower = Thrower(seed) if faces is None else TableThrower(faces)
        try:
            outcome = self.throw_with(thrower)
        except RecursionError:
            raise too_deep() from None
        if type(outcome) is not int:
            _require_outcomes([type(outcome)])
        roll = Roll(outcome, thrower.finish(), thrower.roles_from(0))
        roll.notation_notes = self.notation_notes
        return roll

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

        >>> from rpgkit import die
        >>> die(20).bands((1, "critical"), (12, "hit"), otherwise="miss").odds()["hit"]
        11/20
        """
        return Bands(self, rows, otherwise)

    def reroll(self, which: Any, times: int | None = 1) -> Chance[T_co]:
        """Throw again on some results, given as a set or a test, and keep the new one.

        With `times=None`, go on until the result is none of them.

        >>> from rpgkit import die
        >>> die(6).reroll({1, 2}).odds().mean(), die(6).reroll({1, 2}, times=None).odds().mean()
        (25/6, 9/2)
        """
        if times is not None:
            require("depth", times := whole_number(times, "times", least=0))
        return Rerolled(self, as_test(which), times)

    def given(self, holds: Callable[[T_co], object]) -> Chance[T_co]:
        """The same dice, knowing that the outcome passes a test. A roll throws until it does.

        >>> from rpgkit import die
        >>> die(6).given(lambda face: face > 4).odds()
        Odds({5: 1/2, 6: 1/2})
        """
        test = as_test(holds)
        return Rerolled(self, lambda outcome: not test(outcome), None)

    def explode(self, which: Any = None, depth: int = DEFAULT_DEPTH) -> Chance[T_co]:
        """Throw again and add, on some results or else on the highest, `depth` times at most.

        >>> from rpgkit import die
        >>> die(10).explode({9, 10}, depth=3).roll(faces=[9, 10, 4]).outcome
        23
        """
        require("nesting", depth := whole_number(depth, "depth", least=0))
        return Exploded(self, as_test([self.odds().quantile(1)] if which is None else which), depth)

    def thrown_by(self, role: str) -> Chance[T_co]:
        """The same dice, marked as someone's, such as "opponent". A table asks for them so."""
        return ThrownBy(self, role)

    def mean_steps(self, cost: Callable[[Any], int] | None = None) -> Rational:
        """How many steps a process takes on average. `cost(state)` weighs each, as in minutes."""
        return self.as_process().mean_steps(cost)

    def ended_by(self, steps: int) -> Rational:
        """The probability that a process is over after this many steps."""
        return self.as_process().ended_by(steps)

    def as_process(self) -> Chance[Any]:
        raise RpgkitError("Only a process, made with repeat(), has steps.")

    def _is_shared(self) -> bool:
        return self._like_dice() is not None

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
        return Sure(negate(self.outcome)) if isinstance(self, Sure) else Mapped(self, negate)

    def __abs__(self) -> Chance[Any]:
        return Mapped(self, size)

    def __sub__(self, other: Chance[Any] | int) -> Chance[Any]:
        return self + -_lift(other)

    def __rsub__(self, other: int) -> Chance[Any]:
        return _lift(other) - self

    def __mul__(self, other: Chance[Any] | int) -> Chance[Any]:
        return Joined((self, _lift(other)), (operator.mul,))

    def __rmul__(self, other: int) -> Chance[Any]:
        return _lift(other) * self

    def __floordiv__(self, other: Chance[Any] | int) -> Chance[Any]:
        return Joined((self, _lift(other)), (divide,))

    def __rfloordiv__(self, other: int) -> Chance[Any]:
        return _lift(other) // self

    def __truediv__(self, other: object) -> NoReturn:
        raise RpgkitError("Dice divide with //, which rounds down. For anything else, use .map().")

    def __or__(self, other: Chance[Any]) -> Chance[Any]:
        if hasattr(other, "__ror__") and isinstance(other, Chance):
            return NotImplemented
        raise RpgkitError("| joins pools, as in pool(1, 8) | pool(2, 6).")

    def __lt__(self, other: Any) -> Chance[bool]:
        return compared(self, operator.lt, _lift(other))

    def __le__(self, other: Any) -> Chance[bool]:
        return compared(self, operator.le, _lift(other))

    def __gt__(self, other: Any) -> Chance[bool]:
        return compared(self, operator.gt, _lift(other))

    def __ge__(self, other: Any) -> Chance[bool]:
        return compared(self, operator.ge, _lift(other))

    def __repr__(self) -> str:
        return "<Chance>"


class Sure(Chance[T]):
    def __init__(self, outcome: T) -> None:
        self.outcome = outcome

    def weigh_with(self, solver: Solver) -> Weights:
        try:
            return Weights({self.outcome: 1}, 1)
        except TypeError:
            raise unhashable(self.outcome) from None

    def throw_with(self, thrower: Thrower) -> T:
        return self.outcome


class Die(Chance[int]):
    def __init__(self, sides: int, low: int = 1) -> None:
        self.sides, self.low = sides, low

    def weigh_with(self, solver: Solver) -> Weights:
        solver.hold(self.sides, 0)
        solver.spend(3 * self.sides)
        return Weights(dict.fromkeys(range(self.low, self.low + self.sides), 1), self.sides)

    def throw_with(self, thrower: Thrower) -> int:
        return thrower.throw(self.sides, self.low)

    def _like_dice(self) -> tuple[int, Die]:
        return 1, self

    def __repr__(self) -> str:
        return f"<Chance {die_name(self.sides, self.low)}>"


class Mapped(Chance[U]):
    def __init__(self, source: Chance[T], change: Callable[[T], U]) -> None:
        self.source: Chance[Any] = source
        self.change: Callable[[Any], U] = change
        self.notation_notes = source.notation_notes

    def weigh_with(self, solver: Solver) -> Weights:
        return regroup(solver.weigh(self.source), self.change, solver)

    def throw_with(self, thrower: Thrower) -> U:
        return self.change(self.source.throw_with(thrower))

    def as_process(self) -> Chance[Any]:
        return self.source.as_process()

    def _reads_hands(self) -> bool:
        return self.source._lists_hands or (
            isinstance(self.source, Joined) and self.source._reads_hands()
        )


class Bands(Mapped[U]):
    def __init__(self, source: Chance[Any], rows: Sequence[tuple[Any, Any]], otherwise: Any):
        self.source, self.rows, self.otherwise = source, rows, otherwise
        self.notation_notes = source.notation_notes

    def weigh_with(self, solver: Solver) -> Weights:
        die = self.source
        if type(die) is Die and type(self) is Bands:
            solver.spend(4 * len(self.rows) + 20)
            if widths := band_widths(die.sides, die.low, self.rows, self.otherwise):
                return widths
        return super().weigh_with(solver)

    def change(self, number: Any) -> Any:
        for bound, outcome in self.rows:  # noqa: B007
            if number <= bound:
                break
        else:
            outcome = self.otherwise
        return outcome(number) if callable(outcome) else outcome


class Compared(Bands[bool]):
    """Dice against a fixed number. It is a table of two bands, so it has a formula."""

    def __init__(self, source: Chance[Any], test: Callable[[Any, Any], bool], number: Any) -> None:
        self.source, self.test, self.number = source, test, number
        self.otherwise, self.notation_notes = (
            test in (operator.gt, operator.ge),
            source.notation_notes,
        )

    @property
    def rows(self) -> Sequence[tuple[Any, Any]]:  # type: ignore[override]
        within = self.test in (operator.le, operator.gt)
        return [(self.number if within else -(-self.number // 1) - 1, not self.otherwise)]

    def change(self, number: Any) -> Any:
        return passes(self.test, number, self.number)


class Rerolled(Chance[T]):
    def __init__(self, source: Chance[T], again: Test, times: int | None) -> None:
        self.source, self.again, self.times, self.notation_notes = (
            source,
            again,
            times,
            source.notation_notes,
        )
        if times is None and isinstance(source, Die) and source.sides <= _SIDES_TRIED_AT_ONCE:
            Solver().weigh(self)  # This refuses at once a reroll that can never end.

    def weigh_with(self, solver: Solver) -> Weights:
        return rerolled(solver.weigh(self.source), self.again, self.times, solver)

    def throw_with(self, thrower: Thrower) -> T:
        done = 0
        while True:
            thrower.visit(1)
            start, outcome = len(thrower.trace), self.source.throw_with(thrower)
            if done == self.times or not self.again(outcome):
                return outcome
            thrower.drop(start, len(thrower.trace))
            done += 1
            if done == _TRIES_BEFORE_DOUBT and self.times is None:
                Solver().weigh(self)


class Exploded(Chance[Any]):
    """`score` is what each throw adds: itself, or as in a pool of successes, 0 or 1."""

    def __init__(
        self,
        source: Chance[Any],
        again: Test,
        depth: int,
        score: Callable[[Any], Any] = lambda o: o,
    ):
        self.source, self.again, self.depth, self.score = source, again, depth, score
        self.notation_notes = source.notation_notes

    def weigh_with(self, solver: Solver) -> Weights:
        return exploded(solver.weigh(self.source), self.again, self.depth, self.score, solver)

    def throw_with(self, thrower: Thrower) -> Any:
        outcome = self.source.throw_with(thrower)
        total = added(0, self.score(outcome))
        for _ in range(self.depth):
            if not self.again(outcome):
                break
            thrower.visit(1)
            outcome = self.source.throw_with(thrower)
            total = added(total, self.score(outcome))
        return total


class Then(Chance[U]):
    def __init__(self, source: Chance[T], follow: Callable[[T], Chance[U]]) -> None:
        self.source: Chance[Any] = source
        self.follow: Callable[[Any], Chance[U]] = follow
        self.notation_notes = source.notation_notes

    def weigh_with(self, solver: Solver) -> Weights:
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

    def throw_with(self, thrower: Thrower) -> U:
        thrower.visit(1)
        return expect_chance(self.follow(self.source.throw_with(thrower))).throw_with(thrower)

    def _reads_hands(self) -> bool:
        return self.source._lists_hands


class Joined(Chance[Any]):
    """Independent parts, thrown in order and joined from the left."""

    def __init__(
        self, parts: Sequence[Chance[Any]], joins: Sequence[Callable[[Any, Any], Any]]
    ) -> None:
        self.first: Chance[Any] = parts[0]
        self.rest: tuple[Any, ...] = tuple(zip(joins, parts[1:], strict=True))
        self.depth: int = 0
        for part in parts:
            if part.notation_notes:
                self.notation_notes = tuple(
                    dict.fromkeys(self.notation_notes + part.notation_notes)
                )
        if isinstance(inner := self.first, Joined):
            self.depth = min(inner.depth + 1, _DEEPEST_JOIN)
            if inner.depth == _DEEPEST_JOIN:
                self.first, self.rest = inner.first, inner.rest + self.rest

    def weigh_with(self, solver: Solver) -> Weights:
        weights = solver.weigh(self.first)
        for join, part in self.rest:
            if join is plus:
                weights = add_weights(weights, solver.weigh(part), solver)
            elif join is _append:
                weights = extend(weights, solver.weigh(part), solver)
            else:
                weights = combine(weights, solver.weigh(part), join, solver)
        return weights

    def throw_with(self, thrower: Thrower) -> Any:
        thrower.visit(len(self.rest))
        outcome = self.first.throw_with(thrower)
        for join, part in self.rest:
            other = part.throw_with(thrower)
            try:
                outcome = join(outcome, other)
            except TypeError:
                raise not_numbers(outcome, other) from None
        return outcome

    def _reads_hands(self) -> bool:
        return any(part._lists_hands for _, part in self.rest)


class ThrownBy(Chance[T]):
    def __init__(self, source: Chance[T], role: str) -> None:
        self.source, self.role, self.notation_notes = source, role, source.notation_notes

    def weigh_with(self, solver: Solver) -> Weights:
        return solver.weigh(self.source)

    def throw_with(self, thrower: Thrower) -> T:
        start = len(thrower.trace)
        outcome = self.source.throw_with(thrower)
        thrower.give_role(start, self.role)
        return outcome


def sure(outcome: T) -> Chance[T]:
    """An outcome that needs no dice.

    >>> sure(0).odds()
    Odds({0: 1})
    """
    return Sure(outcome)


def together(*chances: Chance[Any]) -> Chance[tuple[Any, ...]]:
    """Several independent chances, thrown in order. The outcome is the tuple of theirs.

    >>> from rpgkit import die
    >>> together(die(6), die(20)).roll(faces=[2, 17]).outcome
    (2, 17)
    """
    return Joined((Sure(()), *map(expect_chance, chances)), [_append] * len(chances))


def _append(outcomes: tuple[Any, ...], outcome: object) -> tuple[Any, ...]:
    return (*outcomes, outcome)


def expect_chance(value: Chance[T]) -> Chance[T]:
    if not hasattr(value, "weigh_with"):
        raise RpgkitError(
            "A Chance is needed here, not {value}. For an outcome with no dice, use sure().",
            value=shown(value),
        )
    return value


def compared(
    left: Chance[Any], test: Callable[[Any, Any], bool], right: Chance[Any]
) -> Chance[bool]:
    """Whether one side stands so against the other."""
    if not isinstance(right, Sure) or test in (operator.eq, operator.ne):
        return Joined((left, right), (partial(passes, test),))
    dice, number = left, right.outcome
    # A bonus moves to the other side, which leaves bare dice for the formula.
    while isinstance(dice, Joined) and all(j is plus and _is_bonus(p) for j, p in dice.rest):
        if not _is_bonus(right):
            break
        bonus = sum(part.outcome for _, part in dice.rest)
        dice, number = dice.first, number - bonus
    return Compared(dice, test, number)


def _is_bonus(part: Chance[Any]) -> bool:
    return isinstance(part, Sure) and (type(part.outcome) is int or is_symbolic(part.outcome))


def _require_outcomes(kinds: Iterable[type]) -> None:
    for kind in kinds:
        if kind is not tuple and hasattr(kind, "weigh_with"):
            raise RpgkitError("An outcome here is itself a Chance. Use .then() in place of .map().")


def _lift(value: Chance[Any] | int) -> Chance[Any]:
    return value if isinstance(value, Chance) else Sure(value)


def too_deep() -> RpgkitError:
    return RpgkitError("This Chance is nested too deeply. For a loop, use repeat().")

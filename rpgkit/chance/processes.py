"""Processes: a step repeated until something is true."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import gcd
from sys import getsizeof
from typing import TYPE_CHECKING, Any, TypeVar

from rpgkit.chance import chains
from rpgkit.chance.budget import current_limits, over_limit, require, whole_number
from rpgkit.chance.core import Chance, Solver, expect_chance
from rpgkit.chance.odds import exact
from rpgkit.chance.rolls import Thrower
from rpgkit.chance.weights import Weights, mix, unhashable
from rpgkit.errors import RpgkitError, shown

if TYPE_CHECKING:
    from sympy import Rational

S = TypeVar("S")
_STATES_BETWEEN_CHECKS = 256


class Process(Chance[S]):
    def __init__(
        self, start: S, step: Callable[[S], Chance[S]], until: Callable[[S], object]
    ) -> None:
        self.start, self.step, self.until = start, step, until
        self._solved: tuple[Weights, Fraction] | None = None

    def _process(self) -> Chance[Any]:
        return self

    def _throw(self, thrower: Thrower) -> S:
        state = self.start
        for _ in range(current_limits().throws):
            if self.until(state):
                return state
            state = expect_chance(self.step(state))._throw(thrower)
        raise over_limit("throws", current_limits().throws + 1)

    def _weigh(self, solver: Solver) -> Weights:
        return self._solution(solver)[0]

    def mean_steps(self, cost: Callable[[Any], int] | None = None) -> Rational:
        solver = Solver()
        return exact((self._solve(solver, cost) if cost else self._solution(solver))[1])

    def ended_by(self, steps: int) -> Rational:
        solver = Solver()
        known: dict[S, Weights] = {}
        now = Weights({self.start: 1}, 1)
        for _ in range(whole_number(steps, "steps", least=0)):
            going = [(state, count) for state, count in now.counts.items() if not self.until(state)]
            if not going:
                break
            for state, _count in going:
                if state not in known:
                    known[state] = solver.weigh(expect_chance(self.step(state)))
                solver.spend(len(known[state].counts) + 20, 4 * now.total.bit_length())
            require("states", len(known))
            now = mix([(count, known[state]) for state, count in going], now.total)
        left = sum(count for state, count in now.counts.items() if not self.until(state))
        return exact(1 - Fraction(left, now.total))

    def _solution(self, solver: Solver) -> tuple[Weights, Fraction]:
        self._solved = self._solved or self._solve(solver, None)
        return self._solved

    def _solve(self, solver: Solver, cost: Callable[[S], int] | None) -> tuple[Weights, Fraction]:
        states, rows = self._explore(solver)
        costs = [
            whole_number(cost(state), "cost", least=0) if cost and row else 1
            for state, row in zip(states, rows, strict=True)
        ]
        try:
            endings, spent, total = chains.solve(rows, costs, solver)
        except chains.Endless as endless:
            raise RpgkitError(
                "This process may never end: from {state}, no roll leads to an end. "
                "Check its step and its 'until'.",
                state=shown(states[endless.state]),
            ) from None
        common = gcd(total, *endings.values())
        counts = {states[number]: count // common for number, count in endings.items()}
        return Weights(counts, total // common), Fraction(spent, total)

    def _explore(self, solver: Solver) -> tuple[list[S], list[chains.Row | None]]:
        states = [self.start]
        try:
            numbers = {self.start: 0}
        except TypeError:
            raise unhashable(self.start) from None
        rows: list[chains.Row | None] = []
        allowed = current_limits().states
        for state in states:
            if self.until(state):
                rows.append(None)
                continue
            counts = solver.weigh(expect_chance(self.step(state))).counts
            common = gcd(*counts.values())
            row = {}
            for successor, count in counts.items():
                number = numbers.get(successor)
                if number is None:
                    number = numbers[successor] = len(states)
                    states.append(successor)
                row[number] = count // common
            rows.append(row)
            if len(states) > allowed:
                raise over_limit("states", len(states))
            if len(rows) % _STATES_BETWEEN_CHECKS < 2:
                # States that grow without end fill the memory before they are too many.
                require("megabytes", len(states) * getsizeof(state) // 1_000_000)
        return states, rows


def repeat(start: S, step: Callable[[S], Chance[S]], until: Callable[[S], object]) -> Chance[S]:
    """Go from `start`, one `step` at a time, to the first state of which `until` is true.

    The odds are solved exactly, cycles included. A process that may never end is refused.

    >>> from rpgkit import die
    >>> first_six = repeat(0, lambda _: die(6), until=lambda face: face == 6)
    >>> first_six.mean_steps(), first_six.ended_by(2)
    (6, 11/36)
    """
    return Process(start, step, until)

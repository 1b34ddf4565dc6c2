"""Processes: a step repeated until something is true."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import gcd
from typing import TYPE_CHECKING, Any, TypeVar

from rpgkit.chance.budget import current_limits, over_limit, require, whole_number
from rpgkit.chance.nodes.core import Chance, expect_chance, too_deep
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.odds import exact
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing import chains
from rpgkit.chance.weighing.footprints import footprint, is_due
from rpgkit.chance.weighing.weights import Weights, mix, unhashable
from rpgkit.errors import RpgkitError, shown

if TYPE_CHECKING:
    from sympy import Rational

S = TypeVar("S")
_Ratio = tuple[int, int]
_BYTES_PER_UNIT = 150


class Numbering(dict[S, int]):
    """Numbers each state when it is first looked up, and finds its row of the chain."""

    def __init__(self, process: Process[S], solver: Solver) -> None:
        self.states: list[S] = []
        self._process, self._solver = process, solver
        self._allowed = current_limits().states
        self._shapes: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._rows = self._bytes_a_state = self._bytes = 0
        try:
            self[process.start]
        except TypeError:
            raise unhashable(process.start) from None

    def __missing__(self, state: S) -> int:
        number = self[state] = len(self.states)
        if number == self._allowed:
            raise over_limit("states", number + 1)
        self.states.append(state)
        self._bytes += self._bytes_a_state
        return number

    def row(self, number: int) -> chains.Row | None:
        state = self.states[number]
        return None if self._process.until(state) else self.row_of(state, self._process.step(state))

    def row_of(self, state: S, step: Chance[S]) -> chains.Row:
        solver = self._solver
        self._rows += 1
        if is_due(self._rows):
            # States that grow without end fill the memory before they are too many.
            self._bytes_a_state = footprint(state)
            require("megabytes", self._bytes // 1_000_000)
        counts = solver.weigh(expect_chance(step)).counts
        solver.spend(120 + len(counts) * (2 + self._bytes_a_state // _BYTES_PER_UNIT))
        # Most states throw the same dice, so their rows share one tuple of weights.
        weights = tuple(counts.values())
        if not (shape := self._shapes.get(weights)):
            bits = max(weights).bit_length()
            solver.spend(2 * len(weights), bits, bits // 8)
            common = gcd(*weights)
            shape = self._shapes[weights] = tuple([weight // common for weight in weights])
            self._bytes += len(weights) * bits // 4
        return tuple(map(self.__getitem__, counts)), shape


class Process(Chance[S]):
    def __init__(
        self, start: S, step: Callable[[S], Chance[S]], until: Callable[[S], object]
    ) -> None:
        self.start, self.step, self.until = start, step, until
        self._endings: Weights | None = None
        self._steps: _Ratio | None = None

    def as_process(self) -> Chance[Any]:
        return self

    def throw_with(self, thrower: Thrower) -> S:
        state = self.start
        meter = Solver()
        for steps in range(current_limits().throws):
            if self.until(state):
                return state
            if steps and is_due(steps):
                meter.spend(footprint(state) // 4)
            state = expect_chance(self.step(state)).throw_with(thrower)
        raise over_limit("throws", current_limits().throws + 1)

    def weigh_with(self, solver: Solver) -> Weights:
        return self._endings or self._solve(solver, None)[0]

    def mean_steps(self, cost: Callable[[Any], int] | None = None) -> Rational:
        try:
            mean = (None if cost else self._steps) or self._solve(Solver(), cost)[1]
        except RecursionError:
            raise too_deep() from None
        return exact(Fraction(*mean))

    def ended_by(self, steps: int) -> Rational:
        solver = Solver()
        numbering = Numbering(self, solver)
        row_of = cache(numbering.row)
        now = Weights({0: 1}, 1)
        for _ in range(whole_number(steps, "steps", least=0)):
            solver.spend(20 * len(now.counts) + 50)
            going = [
                (count, Weights(dict(zip(*row, strict=True)), sum(row[1])))
                for number, count in now.counts.items()
                if (row := row_of(number))
            ]
            if not going:
                break
            now = mix(going, now.total, solver)
        states = numbering.states
        left = sum(count for number, count in now.counts.items() if not self.until(states[number]))
        return exact(1 - Fraction(left, now.total))

    def _solve(self, solver: Solver, cost: Callable[[S], int] | None) -> tuple[Weights, _Ratio]:
        """The weights of the end states, and the mean cost. Each is kept for the next question."""
        numbering = Numbering(self, solver)
        chain, states = chains.explore(numbering.row, solver), numbering.states
        costs = {n: whole_number(cost(states[n]), "cost", 0) if cost else 1 for n in chain.rows}
        try:
            endings, spent, total = chains.solve(chain, costs, solver)
        except chains.Endless as endless:
            raise RpgkitError(
                "This process may never end: from {state}, no roll leads to an end. "
                "Check its step and its 'until'.",
                state=shown(states[endless.state]),
            ) from None
        solver.spend(8, total.bit_length(), total.bit_length())
        common = gcd(total, *endings.values())
        counts = {states[number]: count // common for number, count in endings.items()}
        self._endings = Weights(counts, total // common)
        self._steps = self._steps if cost else (spent, total)
        return self._endings, (spent, total)


def repeat(start: S, step: Callable[[S], Chance[S]], until: Callable[[S], object]) -> Chance[S]:
    """Go from `start`, one `step` at a time, to the first state of which `until` is true.

    The odds are solved exactly, cycles included. A process that may never end is refused.

    >>> from rpgkit import die
    >>> first_six = repeat(0, lambda _: die(6), until=lambda face: face == 6)
    >>> first_six.mean_steps(), first_six.ended_by(2)
    (6, 11/36)
    """
    return Process(start, step, until)


def is_process(chance: Chance[Any]) -> bool:
    try:
        chance.as_process()
    except RpgkitError:
        return False
    return True

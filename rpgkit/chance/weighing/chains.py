"""Solving a finite Markov chain to its end, in whole numbers.

States are numbered, and state 0 is the start. A row gives a state's successors and their weights;
an end state has no row. Cycles are eliminated first, which leaves a graph that one pass solves.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappushpop
from itertools import filterfalse
from math import gcd, inf, lcm, prod
from typing import NamedTuple

from rpgkit.chance.budget import Meter, current_limits, over_limit

Row = tuple[tuple[int, ...], tuple[int, ...]]
_Equation = dict[int, int]

# An equation's extra column: the cost of its step, scaled as its weights are.
_COST = -1
# All the states outside a cycle, as one.
_OUT = -2
_STATES_BETWEEN_CHECKS = 256


class Endless(Exception):
    def __init__(self, state: int) -> None:
        self.state = state


class Chain(NamedTuple):
    """`components` are the strongly connected ones, each listed before those that lead to it."""

    rows: dict[int, Row]
    components: list[list[int]]
    size: int


class Solution(NamedTuple):
    endings: dict[int, int]
    cost: int
    total: int


class _Exit(NamedTuple):
    """Where a state leads once its cycle is left. `leaving` omits any weight back to itself."""

    state: int
    row: Row
    leaving: int
    cost: int


def explore(row_of: Callable[[int], Row | None], meter: Meter) -> Chain:
    """Find the states by Tarjan's algorithm.

    Going deep first meets the limit on depth at once if the states have no bound.
    """
    deepest, earn = current_limits().depth, meter.credit()
    rows: dict[int, Row] = {}
    low: dict[int, float] = {}
    pending: list[int] = []
    components: list[list[int]] = []
    path: list[tuple[int, int, Iterator[int]]] = [(0, 0, iter([0]))]
    while True:
        state, height, unseen = path[-1]
        for successor in unseen:
            if row := row_of(successor):
                if len(path) > deepest:
                    raise over_limit("depth", len(path))
                rows[successor], low[successor] = row, len(pending)
                path.append((successor, len(pending), filterfalse(low.__contains__, row[0])))
                pending.append(successor)
                break
            low[successor] = inf
        else:
            path.pop()
            if not path:
                return Chain(rows, components, len(low))
            low[state] = min(map(low.__getitem__, rows[state][0]))
            if low[state] >= height:
                components.append(pending[height:])
                del pending[height:]
                for member in components[-1]:
                    low[member] = inf
                    earn()


def solve(chain: Chain, costs: Mapping[int, int], meter: Meter) -> Solution:
    """The weight of each end state, and the mean cost, both over one total."""
    entries = _entry_states(chain)
    exits: list[_Exit] = []
    for component in chain.components:
        if len(component) > 1:
            block = {state: _equation(chain.rows[state], costs[state]) for state in component}
            _eliminate(block, entries, meter)
            for state, equation in block.items():
                cost = equation.pop(_COST)
                weights = tuple(equation.values())
                exits.append(_Exit(state, (tuple(equation), weights), sum(weights), cost))
            continue
        [state] = component
        successors, weights = row = chain.rows[state]
        whole = sum(weights)
        staying = weights[successors.index(state)] if state in successors else 0
        if staying == whole:
            raise Endless(state)
        exits.append(_Exit(state, row, whole - staying, costs[state] * whole))
    return _propagate(exits, chain.size, meter)


def worth_of(
    block: Mapping[int, Row], known: Mapping[int, Fraction], meter: Meter
) -> dict[int, Fraction]:
    """The mean worth of each state of a cycle, given that of the states outside it."""
    outside = {s for successors, _ in block.values() for s in successors if s not in block}
    scale = lcm(*(known[state].denominator for state in outside))
    whole = {state: int(known[state] * scale) for state in outside}
    equations: dict[int, _Equation] = {}
    for state, row in block.items():
        out = [(s, weight) for s, weight in zip(*row, strict=True) if s in outside]
        equations[state] = {s: weight for s, weight in zip(*row, strict=True) if s in block}
        equations[state][_COST] = sum(weight * whole[s] for s, weight in out)
        equations[state] |= {_OUT: sum(weight for _, weight in out)} if out else {}
    _eliminate(equations, set(block), meter)
    return {state: Fraction(left[_COST], left[_OUT] * scale) for state, left in equations.items()}


def _equation(row: Row, cost: int) -> _Equation:
    return dict(zip(*row, strict=True)) | {_COST: cost * sum(row[1])}


def _entry_states(chain: Chain) -> set[int]:
    """The states through which a cycle is entered."""
    entries = {0}
    if len(chain.components) < len(chain.rows):
        for component in chain.components:
            reached = set().union(*(chain.rows[state][0] for state in component))
            entries |= reached.difference(component)
    return entries


def _eliminate(block: dict[int, _Equation], entries: set[int], meter: Meter) -> None:
    """Leave only the block's entries, each leading straight out of it."""
    leading_to: dict[int, set[int]] = {state: set() for state in block}
    for state, equation in block.items():
        for successor in leading_to.keys() & equation.keys():
            leading_to[successor].add(state)

    def fill(state: int) -> tuple[bool, int]:
        # Markowitz's rule: the fewest new terms first, which keeps the equations sparse.
        return state in entries, len(leading_to[state]) * len(block[state])

    for state in _cheapest_first(block, fill):
        equation = block[state] if state in entries else block.pop(state)
        equation.pop(state, None)
        if len(equation) == 1:
            raise Endless(state)
        users = leading_to.pop(state) - {state}
        leaving = sum(equation.values()) - equation[_COST]
        for user in users:
            terms = len(equation) + len(block[user])
            bits = block[user][state].bit_length(), leaving.bit_length()
            meter.spend(terms + 40)
            meter.spend(2 * terms + 12, *bits)
            block[user] = _substitute(block[user], state, equation, leaving)
        for successor in leading_to.keys() & equation.keys():
            leading_to[successor] |= users
            if state not in entries:
                leading_to[successor].discard(state)


def _cheapest_first(
    states: Iterable[int], price: Callable[[int], tuple[bool, int]]
) -> Iterator[int]:
    """Each state once. Prices change on the way, so each is checked when its turn comes."""
    queue = [(price(state), state) for state in states]
    heapify(queue)
    while queue:
        listed, state = heappop(queue)
        while (actual := price(state)) > listed:
            listed, state = heappushpop(queue, (actual, state))
        yield state


def _substitute(target: _Equation, state: int, equation: _Equation, leaving: int) -> _Equation:
    through = target.pop(state)
    common = gcd(through, leaving)
    through, leaving = through // common, leaving // common
    merged = {successor: weight * leaving for successor, weight in target.items()}
    get = merged.get
    for successor, weight in equation.items():
        merged[successor] = get(successor, 0) + weight * through
    common = gcd(*merged.values())
    return {s: weight // common for s, weight in merged.items()} if common > 1 else merged


def _propagate(exits: list[_Exit], size: int, meter: Meter) -> Solution:
    total = _common_denominator(exits, size, meter)
    bits = total.bit_length()
    mass = [total] + [0] * (size - 1)
    spent = 0
    for done, (state, (successors, weights), leaving, cost) in enumerate(reversed(exits)):
        meter.spend(60)
        meter.spend(len(weights) + 6, bits, leaving.bit_length())
        if len(weights) > _STATES_BETWEEN_CHECKS or not (done + 1) % _STATES_BETWEEN_CHECKS:
            # Only the states that have been reached and not yet left hold a long number.
            meter.hold(size - mass.count(0) + len(weights), bits)
        share = mass[state] // leaving
        spent += share * cost
        # Dice give many successors the same weight, and long products are dear.
        parts = {weight: share * weight for weight in set(weights)}
        for successor, weight in zip(successors, weights, strict=True):
            mass[successor] += parts[weight]
        mass[state] = 0
    return Solution({state: weight for state, weight in enumerate(mass) if weight}, spent, total)


def _common_denominator(exits: list[_Exit], size: int, meter: Meter) -> int:
    """A path meets each height once at most, so one factor a height keeps every division exact."""
    heights = [0] * size
    factors: dict[int, int] = {}
    for state, (successors, _), leaving, _ in exits:
        height = heights[state] = 1 + max(map(heights.__getitem__, successors))
        factor = factors[height] = lcm(factors.get(height, 1), leaving)
        meter.spend(8, factor.bit_length(), leaving.bit_length())
    bits = sum(factor.bit_length() for factor in factors.values())
    meter.spend(1, bits, bits)
    return prod(factors.values())

"""Solving a finite Markov chain to its end, in whole numbers.

States are numbered, and state 0 is the start. A row gives the weights of a state's successors;
an end state has no row. Cycles are eliminated first, which leaves a graph that one pass solves.
"""

from collections.abc import Iterator, Sequence
from math import gcd, lcm, prod
from typing import NamedTuple

from rpgkit.chance.budget import Meter

Row = dict[int, int]

# A row's extra column: the cost of its step, scaled as its weights are.
_COST = -1


class Endless(Exception):
    def __init__(self, state: int) -> None:
        self.state = state


class Solution(NamedTuple):
    endings: dict[int, int]
    cost: int
    total: int


def solve(rows: Sequence[Row | None], costs: Sequence[int], meter: Meter) -> Solution:
    """The weight of each end state, and the mean cost, both over one total."""
    components = _components(rows)
    entries = _entry_states(rows, components)
    exits: dict[int, tuple[Row, int]] = {}
    order: list[int] = []
    for component in reversed(components):
        if rows[component[0]] is None:
            continue
        # With the entries last, no weight ever flows through the other states of a cycle.
        component.sort(key=entries.__contains__)
        block = {state: _with_cost(rows[state] or {}, costs[state]) for state in component}
        for state, row in _eliminate(block, meter):
            if len(component) == 1 or state in entries:
                exits[state] = row, row.pop(_COST)
                order.append(state)
    return _propagate(order, exits, meter)


def _with_cost(row: Row, cost: int) -> Row:
    return {**row, _COST: cost * sum(row.values())}


def _components(rows: Sequence[Row | None]) -> list[list[int]]:
    """Tarjan's strongly connected components, each listed before those that lead to it."""
    done = len(rows) + 1
    low = [0] * len(rows)
    low[0] = visited = 1
    pending = [0]
    path = [(0, 1, 0, iter(rows[0] or ()))]
    components = []
    while path:
        state, number, height, successors = path[-1]
        for successor in successors:
            if not low[successor]:
                visited += 1
                low[successor] = visited
                path.append((successor, visited, len(pending), iter(rows[successor] or ())))
                pending.append(successor)
                break
        else:
            path.pop()
            low[state] = min(number, min(map(low.__getitem__, rows[state] or ()), default=number))
            if low[state] == number:
                components.append(pending[height:])
                del pending[height:]
                for member in components[-1]:
                    low[member] = done
    return components


def _entry_states(rows: Sequence[Row | None], components: list[list[int]]) -> set[int]:
    """The states through which a cycle is entered."""
    entries = {0}
    if len(components) < len(rows):
        for component in components:
            reached = {successor for state in component for successor in rows[state] or ()}
            entries |= reached.difference(component)
    return entries


def _eliminate(block: dict[int, Row], meter: Meter) -> Iterator[tuple[int, Row]]:
    """Rewrite each row in turn, so that it leads only to later states or out of the block."""
    leading_to: dict[int, set[int]] = {state: set() for state in block}
    for state, row in block.items():
        for successor in leading_to.keys() & row.keys():
            leading_to[successor].add(state)
    for state in list(block):
        row = block.pop(state)
        row.pop(state, None)
        if len(row) == 1:
            raise Endless(state)
        users = leading_to.pop(state) & block.keys()
        if users:
            leaving = sum(row.values()) - row[_COST]
            for user in users:
                meter.spend(2 * (len(row) + len(block[user])), 8 * leaving.bit_length())
                block[user] = _substitute(block[user], state, row, leaving)
            for successor in leading_to.keys() & row.keys():
                leading_to[successor] |= users
        yield state, row


def _substitute(target: Row, state: int, row: Row, leaving: int) -> Row:
    through = target.pop(state)
    common = gcd(through, leaving)
    through, leaving = through // common, leaving // common
    merged = {successor: weight * leaving for successor, weight in target.items()}
    for successor, weight in row.items():
        merged[successor] = merged.get(successor, 0) + weight * through
    common = gcd(*merged.values())
    return {s: weight // common for s, weight in merged.items()} if common > 1 else merged


def _propagate(order: list[int], exits: dict[int, tuple[Row, int]], meter: Meter) -> Solution:
    leaving = {state: sum(row.values()) for state, (row, _) in exits.items()}
    total = _common_denominator(order, exits, leaving)
    meter.hold(len(order) // 8, total.bit_length())
    mass = {0: total}
    get = mass.get
    spent = 0
    for state in order:
        row, cost = exits.pop(state)
        meter.spend(len(row) // 8 + 1, total.bit_length())
        share = mass.pop(state) // leaving[state]
        spent += share * cost
        for successor, weight in row.items():
            mass[successor] = get(successor, 0) + share * weight
    return Solution(mass, spent, total)


def _common_denominator(
    order: list[int], exits: dict[int, tuple[Row, int]], leaving: dict[int, int]
) -> int:
    """A path meets each height once at most, so one factor a height keeps every division exact."""
    heights: dict[int, int] = {}
    factors: dict[int, int] = {}
    for state in reversed(order):
        below = heights.keys() & exits[state][0].keys()
        height = heights[state] = 1 + max(map(heights.__getitem__, below), default=0)
        factors[height] = lcm(factors.get(height, 1), leaving[state])
    return prod(factors.values())

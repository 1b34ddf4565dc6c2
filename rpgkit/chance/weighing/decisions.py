"""The best choice in each state of a finite process, exactly.

States are numbered as in `chains`. Each has a row for each of its options. Only ways of playing
that come to an end are weighed, so one that could stall for ever is never the best.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm, prod
from operator import mul
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.chains import Chain, Endless, Row, worth_of

Options = Mapping[int, Sequence[Row]]


class Policy(NamedTuple):
    """The place of the best option in each state, and each state's worth times `scale`."""

    best: dict[int, int]
    worth: dict[int, Any]
    scale: int


def solve(chain: Chain, options: Options, scores: Mapping[int, Fraction], meter: Meter) -> Policy:
    """With no cycle but a state's own loop, all is done in whole numbers, over one denominator."""
    has_cycles = len(chain.components) < len(chain.rows)
    scale = 1 if has_cycles else _denominator(chain, options, scores, meter)
    worth = {state: score if has_cycles else int(score * scale) for state, score in scores.items()}
    policy = Policy({}, worth, scale)
    for done, component in enumerate(chain.components):
        if len(component) > 1:
            _improve(component, options, policy, meter)
        else:
            _choose(component[0], options[component[0]], policy, meter)
        if not done % 256:
            meter.hold(chain.size, _bits(worth[component[0]]))
    return policy


def _leaving(state: int, row: Row) -> int:
    successors, weights = row
    return sum(weights) - (weights[successors.index(state)] if state in successors else 0)


def _denominator(
    chain: Chain, options: Options, scores: Mapping[int, Fraction], meter: Meter
) -> int:
    """A path meets each height once at most, so one factor a height keeps every division exact."""
    heights = [0] * chain.size
    factors: dict[int, int] = {0: lcm(*(score.denominator for score in scores.values()))}
    for [state] in chain.components:
        height = heights[state] = 1 + max(map(heights.__getitem__, chain.rows[state][0]))
        leavings = filter(None, (_leaving(state, row) for row in options[state]))
        factor = factors[height] = lcm(factors.get(height, 1), *leavings)
        meter.spend(8 * len(options[state]), factor.bit_length(), 64)
    bits = sum(factor.bit_length() for factor in factors.values())
    meter.spend(1, bits, bits)
    return prod(factors.values())


def _choose(state: int, rows: Sequence[Row], policy: Policy, meter: Meter) -> None:
    """A state that leads back only to itself. Of options that are as good, the first."""
    worth, values = policy.worth, {}
    worth[state] = 0
    for place, row in enumerate(rows):
        if leaving := _leaving(state, row):
            total = sum(map(mul, row[1], map(worth.__getitem__, row[0])))
            is_whole = type(total) is int and total % leaving == 0
            values[place] = total // leaving if is_whole else Fraction(total, leaving)
            meter.spend(
                (1 if is_whole else 30) * len(row[0]) + 10, _bits(total), leaving.bit_length()
            )
    if not values:
        raise Endless(state)
    policy.best[state] = place = max(values, key=values.__getitem__)
    worth[state] = values[place]


def _improve(cycle: list[int], options: Options, policy: Policy, meter: Meter) -> None:
    """Policy iteration. It starts from a way out, and a change for the better never closes one."""
    best, worth = policy.best, policy.worth
    best |= _way_out(cycle, options)
    is_better = True
    while is_better:
        worth |= worth_of({state: options[state][best[state]] for state in cycle}, worth, meter)
        is_better = False
        for state in cycle:
            most = worth[state]
            for place, (successors, weights) in enumerate(options[state]):
                if place != best[state]:
                    meter.spend(30 * len(successors), _bits(most), _bits(most))
                    value = sum(map(mul, weights, map(worth.__getitem__, successors))) / Fraction(
                        sum(weights)
                    )
                    if value > most:
                        best[state], most, is_better = place, value, True


def _way_out(cycle: list[int], options: Options) -> dict[int, int]:
    """For each state, an option that may lead nearer to leaving the cycle."""
    inside, leading_to = set(cycle), dict[int, list[tuple[int, int]]]()
    for state in cycle:
        for place, (successors, _) in enumerate(options[state]):
            for successor in successors:
                leading_to.setdefault(successor, []).append((state, place))
    way: dict[int, int] = {}
    reached = [state for state in leading_to if state not in inside]
    for nearer in reached:
        for state, place in leading_to.get(nearer, ()):
            if state not in way:
                way[state] = place
                reached.append(state)
    if not way:
        raise Endless(cycle[0])
    return way


def _bits(value: Any) -> int:
    return int(max(value.numerator.bit_length(), value.denominator.bit_length()))

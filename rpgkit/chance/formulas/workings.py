"""Where there is no closed form: the working, read off a Chance and checked against its odds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import comb
from typing import Any, NamedTuple

from rpgkit.chance.budget import LimitError, Meter, limits
from rpgkit.chance.nodes.core import Chance, Compared, Die, Joined, Mapped, Sure, Then, ThrownBy
from rpgkit.chance.nodes.named import Named
from rpgkit.chance.nodes.processes import Process
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.members import Like
from rpgkit.chance.pools.pool import Pool, PoolSum, Read
from rpgkit.chance.results.rolls import die_name
from rpgkit.chance.weighing.sums import plus
from rpgkit.chance.weighing.weights import Weights, in_order

# What an outcome counts for: 1 or 0 for a probability, and its own value for a mean.
Worth = Callable[[Any], Any]

_PRIME = 2**127 - 1
_MOST_CASES, _MOST_SUCCESSORS = 250, 6
_WORK_A_SUCCESSOR = 150_000


class Generating(NamedTuple):
    """A total, as a product of polynomials in x, each to a power."""

    factors: Sequence[tuple[Weights, int]]
    tested: Compared | None = None


class Kept(NamedTuple):
    """The mean of the dice whose places, from the highest down, are `places`."""

    dice: int
    sides: int
    places: range
    mean: Fraction


class Case(NamedTuple):
    results: Sequence[Any]
    share: Fraction
    value: Fraction | None


class Cases(NamedTuple):
    """A sum over what `dice` show. If it is `staged`, more dice follow in each case."""

    dice: str
    cases: Sequence[Case]
    staged: bool
    total: Fraction


class Recurrence(NamedTuple):
    """A process's first step. A case has no value if that was too dear to solve."""

    cases: Sequence[Case]
    total: Fraction


Working = Generating | Kept | Cases | Recurrence


def working(chance: Chance[Any], worth: Worth | None = None) -> Working | None:
    """How the mean of `worth` comes about or, with None, how a total or its test does."""
    bare = _unnamed(chance)
    if worth is None:
        tested = bare if isinstance(bare, Compared) else None
        total = bare if tested is None else _unnamed(tested.source)
        if found := _generating(total, tested) or (_kept(total) if tested is None else None):
            return found
    core, worth = _peeled(chance, worth or (lambda outcome: outcome))
    exact = _mean(core, worth)
    if isinstance(core, Process):
        return _recurrence(core, worth, exact)
    first, rest = _stages(core)
    counts, total_ways = Solver().weigh(first)
    if rest and len(counts) > _MOST_CASES:
        return None
    groups: dict[Any, list[Any]] = {}
    for result in in_order(counts):
        groups.setdefault(_mean(rest(result), worth) if rest else worth(result), []).append(result)
    cases = [
        Case(results, Fraction(sum(map(counts.__getitem__, results)), total_ways), Fraction(value))
        for value, results in groups.items()
    ]
    if rest is None and set(groups) <= {0, 1}:
        cases = [
            Case([result], Fraction(counts[result], total_ways), Fraction(1))
            for result in groups.get(1, ())
        ]
    return Cases(_name(first), cases, rest is not None, exact) if _adds_up(cases, exact) else None


def _adds_up(cases: Sequence[Case], exact: Fraction) -> bool:
    return sum(case.share * (case.value or 0) for case in cases) == exact


def _unnamed(chance: Chance[Any]) -> Chance[Any]:
    return _unnamed(chance.source) if isinstance(chance, Named | ThrownBy) else chance


def _peeled(chance: Chance[Any], worth: Worth) -> tuple[Chance[Any], Worth]:
    """The dice under every `map`, with what each of their results is worth in the end."""
    chance = _unnamed(chance)
    if isinstance(chance, Mapped):
        change = chance.change
        return _peeled(chance.source, lambda result: worth(change(result)))
    if isinstance(chance, Then) and isinstance(chance.source, Sure):
        return _peeled(chance.follow(chance.source.outcome), worth)
    return chance, worth


def _mean(chance: Chance[Any], worth: Worth) -> Fraction:
    counts, total = Solver().weigh(chance)
    return Fraction(sum(worth(outcome) * ways for outcome, ways in counts.items()), total)


def _stages(core: Chance[Any]) -> tuple[Chance[Any], Callable[[Any], Chance[Any]] | None]:
    """The first dice thrown, and what is left to throw once they have shown a result."""
    if isinstance(core, Then):
        first, follow = _unnamed(core.source), core.follow
        # A table of bands would hide the dice behind its rows.
        return (
            (first.source, lambda face: follow(first.change(face)))
            if isinstance(first, Mapped) and _name(first.source)
            else (first, follow)
        )
    if isinstance(core, Joined):
        joins, parts = (
            [join for join, _ in core.rest],
            [core.first, *(part for _, part in core.rest)],
        )
        thrown = [place for place, part in enumerate(parts) if not isinstance(part, Sure)]
        if thrown[1:]:
            at = thrown[0]
            return parts[at], lambda result: Joined(
                [*parts[:at], Sure(result), *parts[at + 1 :]], joins
            )
    return core, None


def _name(chance: Chance[Any]) -> str:
    """The notation of some dice, if they are plain."""
    if isinstance(chance, Named) and hasattr(chance, "title"):
        return chance.title
    bare = _unnamed(chance)
    like = (bare.sum() if isinstance(bare, Pool) else bare)._like_dice()
    return f"{like[0] if like[0] > 1 else ''}{die_name(like[1].sides, like[1].low)}" if like else ""


def _factors(total: Chance[Any]) -> list[tuple[Chance[Any], int]]:
    total = _unnamed(total)
    if isinstance(total, Joined) and all(join is plus for join, _ in total.rest):
        return [
            factor
            for part in (total.first, *(part for _, part in total.rest))
            for factor in _factors(part)
        ]
    if isinstance(total, PoolSum) and total.source._keeps_all:
        likes = [group for group in total.source._groups if isinstance(group, Like)]
        if len(likes) == len(total.source._groups):
            return [(like.member, like.count) for like in likes]
    return [(total, 1)]


def _generating(total: Chance[Any], tested: Compared | None) -> Generating | None:
    parts = _factors(total)
    if (
        isinstance(parts[0][0], PoolSum | Read | Joined | Process | Then)
        and parts == [(total, 1)]
        and tested is None
    ):
        return None
    solver = Solver()
    factors = [(solver.weigh(part), power) for part, power in parts]
    if any(type(outcome) is not int for weights, _ in factors for outcome in weights.counts):
        return None
    # Two polynomials that differ are all but sure to differ at one point, modulo a large prime.
    product = 1
    for weights, power in factors:
        product = product * pow(_at_three(weights, solver), power, _PRIME) % _PRIME
    return (
        Generating(factors, tested) if product == _at_three(solver.weigh(total), solver) else None
    )


def _at_three(weights: Weights, meter: Meter) -> int:
    meter.spend(40 * len(weights.counts))
    value = sum(ways * pow(3, outcome, _PRIME) for outcome, ways in weights.counts.items())
    return int(value * pow(weights.total, -1, _PRIME) % _PRIME)


def _kept(total: Chance[Any]) -> Kept | None:
    like = total.source._like if isinstance(total, PoolSum) else None
    if not (
        isinstance(total, PoolSum) and like and type(like.member) is Die and like.member.low == 1
    ):
        return None
    count, sides, places = like.count, like.member.sides, total.source._places or range(0)
    Meter().spend(20 * count * sides, count * sides.bit_length(), count)
    # The die in place j shows f or more when more than j dice do.
    ways = sum(
        len(range(places.start, min(places.stop, high)))
        * comb(count, high)
        * (sides - face + 1) ** high
        * (face - 1) ** (count - high)
        for face in range(1, sides + 1)
        for high in range(1, count + 1)
    )
    mean = Fraction(ways, sides**count)
    return (
        Kept(count, sides, places, mean) if mean == _mean(total, lambda outcome: outcome) else None
    )


def _recurrence(process: Process[Any], worth: Worth, exact: Fraction) -> Recurrence | None:
    if process.until(process.start):
        return None
    counts, total = Solver().weigh(process.step(process.start))
    cases = [Case([state], Fraction(ways, total), None) for state, ways in counts.items()]
    with suppress(LimitError), limits(work=_WORK_A_SUCCESSOR):
        if len(cases) <= _MOST_SUCCESSORS:
            cases = [
                case._replace(
                    value=_mean(Process(case.results[0], process.step, process.until), worth)
                )
                for case in cases
            ]
            return Recurrence(cases, exact) if _adds_up(cases, exact) else None
    return Recurrence(cases, exact)

"""Formulas, derived by weighing a rule's own Chance with polynomials for weights.

Each band of each result table gets a variable. The engine's usual arithmetic then gives a
polynomial in them, which is rewritten in the chance of rolling at most each bound.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import count as count_from
from itertools import pairwise
from math import comb, lcm
from typing import Any

import sympy
from sympy import Expr, Max, Min, Rational, Symbol
from sympy.polys.rings import ring

from rpgkit.chance.formulas.arranging import arranged
from rpgkit.chance.formulas.ranges import Domain, extreme, rounded_down, span
from rpgkit.chance.formulas.substitution import Linear, Powers, substitute
from rpgkit.chance.formulas.tracing import Trace, Traced, bare
from rpgkit.chance.nodes.core import Bands, Chance, Die, Mapped, Then
from rpgkit.chance.nodes.processes import Process
from rpgkit.chance.nodes.solver import Node, Solver
from rpgkit.chance.results.odds import exact, fields_of, select
from rpgkit.chance.results.rolls import die_name
from rpgkit.chance.symbols import is_symbolic
from rpgkit.chance.weighing.weights import Weights
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError

_LETTERS = "pqrstuvw"
_FAR = 10**9
_MOST_BANDS = 24
# Polynomial arithmetic is this many times dearer than whole numbers.
_DEARNESS = 40


class NoClosedForm(RpgkitError):
    pass


@dataclass(frozen=True, eq=False)
class NamedWeight:
    """A letter of a formula: the probability that `dice` show `bound` or less (or more)."""

    symbol: Symbol
    value: Expr
    dice: str
    bound: Expr
    above: bool = False
    in_terms_of: Callable[[Symbol], Expr] | None = None


@dataclass(frozen=True, eq=False)
class Formula(Displayed):
    """The probability of an event, as derived from a rule's body.

    `expr` is a sympy expression in the rule's parameters, and `domain` gives the range of each
    over which it holds. `working` is the same thing written in the letters of `weights`.
    `closed` is false where there is no closed form, and `expr` is just the exact fraction.
    Where the rule branches, `pieces` holds a condition and a formula for each branch.
    """

    field: str | None
    equals: object
    terms: Mapping[Powers, Fraction]
    weights: tuple[NamedWeight, ...]
    domain: Mapping[str, range]
    closed: bool = True
    pieces: tuple[tuple[Any, "Formula"], ...] = ()

    @cached_property
    def working(self) -> Expr:
        if self.pieces:
            return self.expr
        if not self.weights:
            return exact(self.terms.get((), Fraction()))
        letters = _ring(tuple(weight.symbol for weight in self.weights), sympy.QQ)
        return arranged(letters(dict(self.terms)))

    @cached_property
    def expr(self) -> Expr:
        if self.pieces:
            return sympy.Piecewise(
                *((piece.expr, when) for when, piece in self.pieces), evaluate=False
            )
        return self.working.xreplace({weight.symbol: weight.value for weight in self.weights})

    def at(self, **values: int) -> Expr:
        """The formula's value for these parameters."""
        for name, value in values.items():
            if name not in self.domain:
                raise RpgkitError(
                    "This formula has no letter {name}. Give its value to formula().", name=name
                )
            if value not in self.domain[name]:
                raise RpgkitError(
                    "This formula does not hold for {name} = {value}. Its domain is: {domain}.",
                    name=name,
                    value=value,
                    domain=", ".join(f"{r[0]} ≤ {n} ≤ {r[-1]}" for n, r in self.domain.items()),
                )
        point = {Symbol(name): sympy.Integer(value) for name, value in values.items()}
        if self.pieces and values.keys() == self.domain.keys():
            for when, piece in self.pieces:
                if when.xreplace(point).doit():
                    return piece.expr.xreplace(point)
            raise RpgkitError("The rule refuses these values, so it has no formula there.")
        return self.expr.xreplace(point)


@dataclass(frozen=True)
class _Table:
    """A result table: its dice, and the running highest bound of each row."""

    count: int
    die: Die
    bounds: tuple[Expr, ...]


@lru_cache(maxsize=32)
def _ring(symbols: tuple[str | Symbol, ...], numbers: Any) -> Any:
    return ring(symbols, numbers)[0]


class _OutOfVariables(Exception):
    pass


class _SymbolicSolver(Solver):
    def __init__(self, trace: Trace, variables: int) -> None:
        super().__init__()
        self.domain, self.trace = trace.domain, trace
        self.ring = _ring(tuple(f"w{i}" for i in range(variables)), sympy.ZZ)
        self.free = list(self.ring.gens)
        self.tables: dict[_Table, list[Any]] = {}
        self.seen: dict[Node[Any], Weights] = {}

    def spend(self, operations: int, bits: int = 0, times: int = 0) -> None:
        super().spend(operations * _DEARNESS, bits, times)

    def weigh(self, chance: Node[Any]) -> Weights:
        if isinstance(chance, Process):
            raise NoClosedForm("A long process has no closed form. Ask for its odds instead.")
        if chance not in self.seen:
            self.seen[chance] = self._weigh_watched(chance)
        return self.seen[chance]

    def _weigh_watched(self, chance: Node[Any]) -> Weights:
        if isinstance(chance, Bands) and (like := chance.source._like_dice()):
            return self._bands(chance, *like)
        if isinstance(chance, Mapped):
            chance = Mapped(chance.source, self.trace.watching(chance.change))
        elif isinstance(chance, Then):
            chance = Then(chance.source, self.trace.watching(chance.follow))
        return chance.weigh_with(self)

    def _bands(self, bands: Bands[Any], count: int, die: Die) -> Weights:
        bounds: list[Expr] = []
        for bound, _ in bands.rows:
            bounds.append(extreme(Max, [*bounds[-1:], bare(bound)], self.domain))
        table = _Table(count, die, tuple(bounds))
        outcomes = [*(outcome for _, outcome in bands.rows), bands.otherwise]
        if table not in self.tables:
            if len(self.free) < len(outcomes):
                raise _OutOfVariables
            self.tables[table], self.free = self.free[: len(outcomes)], self.free[len(outcomes) :]
        shares = [self._shares(bands, table, row, outcome) for row, outcome in enumerate(outcomes)]
        total = lcm(*(sum(share.values()) for share in shares if share))
        counts: dict[Any, Any] = {}
        for variable, share in zip(self.tables[table], shares, strict=True):
            for outcome, ways in share.items():
                weight = variable * (ways * total // sum(share.values()))
                counts[outcome] = counts.get(outcome, 0) + weight
        return Weights(counts, total)

    def _shares(self, bands: Bands[Any], table: _Table, row: int, outcome: Any) -> dict[Any, int]:
        """How the weight of one band divides between its outcomes."""
        if not callable(outcome):
            return {outcome: 1}
        floor, ceiling = (-sympy.oo, *table.bounds, sympy.oo)[row : row + 2]
        numbers = Solver().weigh(bands.source).counts
        if is_symbolic(floor) or is_symbolic(ceiling):
            general = self.trace.watching(outcome)(Traced(sympy.Dummy("face"), self.trace))
            least, most = span(floor, self.domain)[0], span(ceiling, self.domain)[1]
            # A test such as `face % 2 == 0` may hide in a lookup, so try the real faces.
            if not all(_covers(general, outcome(n)) for n in numbers if least < n <= most):
                raise TypeError(general)
            return {general: 1}
        share: dict[Any, int] = {}
        outcome = self.trace.watching(outcome)
        for number, ways in numbers.items():
            if floor < number <= ceiling:
                share[outcome(number)] = share.get(outcome(number), 0) + ways
        return share


def _covers(general: Any, particular: Any) -> bool:
    """Whether two outcomes agree wherever the first holds no symbol."""
    if isinstance(general, tuple) and isinstance(particular, tuple):
        return all(map(_covers, general, particular))
    if (names := fields_of(general)) and type(general) is type(particular):
        return all(_covers(getattr(general, name), getattr(particular, name)) for name in names)
    return is_symbolic(general) or general == particular


@lru_cache(maxsize=512)
def _at_most(table: _Table, bound: Expr, domain: Domain) -> Expr:
    """The probability that the dice total `bound` or less."""
    count, sides = table.count, table.die.sides
    pips = rounded_down(bound) - count * (table.die.low - 1)
    if count == 1:
        return extreme(Min, [extreme(Max, [pips, 0], domain), sides], domain) / sides
    # Inclusion and exclusion over the dice that would pass their highest face.
    tops = [extreme(Max, [pips - k * sides, 0], domain) for k in range(count + 1)]
    # sympy is slow to find that it cannot work out a binomial of symbols.
    ways = [sympy.binomial(top, count, evaluate=top.is_number) for top in tops]
    terms = [(-1) ** k * comb(count, k) * way for k, way in enumerate(ways)]
    return sympy.Mul(Rational(1, sides**count), sympy.Add(*terms), evaluate=bound.is_number)


def _at_most_named(table: _Table, bound: Expr, domain: Domain, letter: Symbol) -> Expr:
    """The same probability, with a letter for the bound rounded down."""
    low, high = (int(max(min(end, _FAR), -_FAR) // 1) for end in span(bound, domain))
    return _at_most(table, letter, Domain({letter: range(low, high + 1)}))


def _solve(chance: Chance[Any], trace: Trace) -> tuple[_SymbolicSolver, Weights]:
    # A ring's arithmetic slows with each variable, so start with few.
    for variables in (4, 8, 16, _MOST_BANDS):
        solver = _SymbolicSolver(trace, variables)
        try:
            return solver, solver.weigh(chance)
        except _OutOfVariables:
            continue
    raise NoClosedForm("This rule reads too many tables to have a readable formula.")


def _rewrite(
    solver: _SymbolicSolver, polynomial: Any, total: int
) -> tuple[dict[Powers, Fraction], tuple[NamedWeight, ...]]:
    """The polynomial in band weights, rewritten in cumulative probabilities."""
    named, bands = _name_weights(solver)
    in_bands = {powers: int(ways) for powers, ways in solver.ring(polynomial).items()}
    terms = substitute(in_bands, bands, len(named))
    used = [place for place in range(len(named)) if any(powers[place] for powers in terms)]
    if len(used) == 1 and not solver.domain and terms.get((0,) * len(named)) == total:
        # The event wants high faces, so name the chance of a high face.
        [place], low = used, named[used[0]]
        named[place] = replace(low, value=1 - low.value, bound=low.bound + 1, above=True)
        for band in bands:
            share = band.get(place, Fraction())
            band |= {place: -share, None: band[None] + share}
        terms = substitute(in_bands, bands, len(named))
    names = (Symbol(f"{letter}{round_ or ''}") for round_ in count_from() for letter in _LETTERS)
    free = (name for name in names if name not in solver.domain)
    return (
        {tuple(powers[place] for place in used): share / total for powers, share in terms.items()},
        tuple(replace(named[place], symbol=next(free)) for place in used),
    )


def _name_weights(solver: _SymbolicSolver) -> tuple[list[NamedWeight], list[Linear]]:
    """The chance of reaching each bound, and each band's weight as a difference of two of them."""
    named: list[NamedWeight] = []
    places: dict[tuple[str, Expr], int] = {}
    bands: list[Linear] = []
    for table in solver.tables:
        dice = f"{table.count if table.count > 1 else ''}{die_name(table.die.sides, table.die.low)}"
        reached: list[Linear] = [{None: Fraction(0)}]
        for bound in table.bounds:
            value = _at_most(table, bound, solver.domain)
            if value in (0, 1) or (solver.domain and not is_symbolic(value)):
                reached.append({None: Fraction(value.p, value.q)})
                continue
            if (place := places.setdefault((dice, bound), len(named))) == len(named):
                renamed = partial(_at_most_named, table, bound, solver.domain)
                named.append(NamedWeight(sympy.Dummy(), value, dice, bound, in_terms_of=renamed))
            reached.append({None: Fraction(0), place: Fraction(1)})
        reached.append({None: Fraction(1)})
        for below, up_to in pairwise(reached):
            keys = {*below, *up_to}
            bands.append({key: up_to.get(key, Fraction()) - below.get(key, 0) for key in keys})
    return named, bands


def branch_formula(
    build: Callable[..., Chance[Any]], trace: Trace, field: str | None, value: object
) -> Formula:
    """The formula for `field == value` along one run of the body. Nothing has checked it yet."""
    symbols = {symbol.name: Traced(symbol, trace) for symbol in trace.domain}
    solver, weights = _solve(trace.watching(build)(**symbols), trace)
    counts, total = select(weights, field, Solver())
    if any(map(is_symbolic, counts)):
        raise TypeError(field)
    terms, used = _rewrite(solver, counts.get(value, 0), total)
    ranges = {symbol.name: values for symbol, values in trace.domain.items()}
    return Formula(field, value, terms, used, ranges, bool(used or ranges))

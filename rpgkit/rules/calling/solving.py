"""Designing backwards: the value that comes nearest to a wanted chance."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rpgkit.chance import Chance
from rpgkit.context import in_force, putting
from rpgkit.errors import RpgkitError, unknown
from rpgkit.rules.results.checks import Headlined, headline_of, share_of
from rpgkit.rules.state.settings import Setting
from rpgkit.rules.values.chances_in_words import read_probability
from rpgkit.rules.values.kinds import NOWHERE, Flag, Kind, WholeNumber, core_of
from rpgkit.rules.values.records import Nested, Parameter, fields_of

MOST_TRIED = 2_001


def parameter_named(name: str, parameters: Mapping[str, Parameter]) -> Parameter | None:
    """A parameter, or the field of just one record among them."""
    records = (p.kind.record for p in parameters.values() if isinstance(p.kind, Nested))
    fields = [fields_of(record)[name] for record in records if name in fields_of(record)]
    return parameters.get(name) or (fields[0] if len(fields) == 1 else None)


def solve(
    name: str,
    wanted: object,
    parameters: Mapping[str, Parameter],
    settings: Sequence[Setting[Any]],
    chance: Callable[..., Chance[Any]],
    event: Headlined | None = None,
) -> Any:
    """`chance(**{name: value})` gives the roll, or `chance()` if the name is a setting's."""
    goal = read_probability(str(wanted))
    parameter = parameter_named(name, parameters)
    setting = None if parameter else next((s for s in settings if s.name == name), None)
    if (varied := parameter or setting) is None:
        raise unknown(name, [*parameters, *(s.name for s in settings)])
    usual = setting.by_the_book if setting else getattr(parameter, "default", None)
    others = [pair for pair in in_force().edition or () if pair[0] != name]
    measure = (lambda roll: share_of(roll, event)) if event else headline_of
    shares: dict[Any, Fraction] = {}
    refusal = None
    for value in _values(core_of(varied.kind), name):
        try:
            if setting:
                with putting(edition=(*others, (name, int(value)))):
                    shares[value] = measure(chance())
            else:
                shares[value] = measure(chance(**{name: value}))
        except RpgkitError as error:  # Some values may not fit the other arguments.
            refusal = refusal or error
    if refusal and not shares:
        raise refusal
    if len(shares) > 1 and len(set(shares.values())) == 1:
        raise RpgkitError("This chance is the same for every value of {name}.", name=name)
    misses = {value: abs(share - goal) for value, share in shares.items()}
    centre = usual if type(usual) is int else 0
    # Of several that are as near, the one that departs least from the usual.
    return min(
        misses, key=lambda v: (misses[v], v != usual, abs(v - centre) if type(v) is int else 0)
    )


def _values(kind: Kind, name: str) -> Sequence[Any]:
    if isinstance(kind, Flag):
        return False, True
    if isinstance(kind, WholeNumber):
        span = kind.span
        low, high = span.low, span.high
        if high - low >= MOST_TRIED:
            middle = min(max(0, low + MOST_TRIED // 2), high - MOST_TRIED // 2)
            low, high = middle - MOST_TRIED // 2, middle + MOST_TRIED // 2
        return range(low, high + 1)
    if options := kind.options(NOWHERE):
        return list(options)
    raise RpgkitError("{name} has no list of values to try. Compare a few instead.", name=name)

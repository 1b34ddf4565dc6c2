"""The arguments at which two editions of a rule are compared."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from random import Random
from typing import Any

from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.values.kinds import ANY_NUMBER, Context, Flag, Kind, Many, Maybe, WholeNumber
from rpgkit.rules.values.records import REQUIRED, Character, Nested, Record, fields_of

Arguments = dict[str, Any]
_VALUES, _MIXES, _UNBOUNDED = 13, 24, (0, 24)


def by_name(arguments: Mapping[str, Any]) -> Arguments:
    """Each edition must find its own sheet for a person."""
    return {name: v.name if isinstance(v, Character) else v for name, v in arguments.items()}


def example_of(rule: Rule[..., Any], scene: Any, given: Mapping[str, Any]) -> Arguments:
    """What its panel starts from, less the defaults, which may follow a setting."""
    chosen = rule.signature.gathered(rule.example | dict(given))
    return by_name(
        {
            name: value
            for name, value in rule.starting(scene, given).items()
            if name in chosen
            or (rule.parameters[name].default is REQUIRED and not rule.parameters[name].worked_out)
        }
    )


def spread(kind: WholeNumber) -> list[int]:
    """Numbers across the usual range, with both its ends."""
    span = kind.span
    low, high = span.usual or (_UNBOUNDED if span == ANY_NUMBER else (span.low, span.high))
    return sorted({low + (high - low) * n // (_VALUES - 1) for n in range(_VALUES)})


def _values(kind: Kind, start: Any, context: Context) -> Sequence[Any]:
    match kind:
        case WholeNumber(span):
            # A wide range is mostly far from where people play, so the example's neighbours count.
            near = [start + step for step in (1, -1, 2, -2)] if type(start) is int else []
            legal = (n for n in near if span.low <= n <= span.high)
            return [*spread(kind), *legal, *(() if span == ANY_NUMBER else (span.low, span.high))]
        case Flag():
            return False, True
        case Maybe(inner):
            return [None, *_values(inner, start, context)]
        case Many(inner):
            first = start[0] if start else None
            return [(value,) * n for n in (1, 3) for value in _values(inner, first, context)]
        case Nested(record) if isinstance(start, Record):
            return [
                dict(start) | {name: value}
                for name, field in fields_of(record).items()
                if not isinstance(field.kind, Nested | Many)
                for value in _values(field.kind, getattr(start, name), context)
            ]
    return list(kind.options(context) or ())


def trials(rule: Rule[..., Any]) -> Iterator[Arguments]:
    """Its example, then each parameter in turn across its range, with seeded mixes among them.

    However soon one stops, every parameter has had an equal share.
    """
    example, start = example_of(rule, None, {}), rule.starting(None, {})
    context, random = rule.context(None)._replace(arguments=start), Random(rule.name)
    ranges: dict[str, list[Any]] = {}
    for name, parameter in rule.parameters.items():
        values = _values(parameter.kind, start.get(name), context)
        if distinct := list({repr(value): value for value in values}.values()):
            ranges[name] = random.sample(distinct, len(distinct))
    alone = [[{name: value} for value in values] for name, values in ranges.items()]
    mixes = [
        {name: random.choice(values) for name, values in ranges.items() if random.random() < 0.6}
        for _ in range(_MIXES if len(ranges) > 1 else 0)
    ]
    yield example
    for row in zip_longest(*alone, mixes[::2], mixes[1::2]):
        yield from (example | change for change in row if change)

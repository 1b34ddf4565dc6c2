"""Best play: what it is worth, and where the best choice changes."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any

from rpgkit.chance import BestPlay
from rpgkit.chance.results.odds import fields_of
from rpgkit.language import translate
from rpgkit.rules import Report
from rpgkit.views.chances.odds import exactly
from rpgkit.views.drawing.blocks import Block, Headline
from rpgkit.views.drawing.formats import as_fraction, decimal, field_label, number, text_of

_MOST_ROWS = 30


def describe_best_play(best: BestPlay[Any]) -> list[Block]:
    value = as_fraction(best.value)
    figure = decimal(value, 4) if 0 < abs(value) < 1 else number(value)
    blocks: list[Block] = [Headline(translate("Average score, at best"), figure)]
    blocks += [exactly(value)] if value.denominator > 1 else []
    return blocks + ([_table(choices)] if (choices := best.choices()) else [])


def _table(choices: Mapping[Any, Any]) -> Report:
    """A row for each stretch of states in which the choice stays the same."""
    first = next(iter(choices))
    is_parted = isinstance(first, tuple) and {
        len(s) if isinstance(s, tuple) else 0 for s in choices
    } == {len(first)}
    rows = [((*state,) if is_parted else (state,), choice) for state, choice in choices.items()]
    with suppress(TypeError):  # States need have no order.
        rows = sorted(rows, key=lambda row: row[0])
    parts = range(len(rows[0][0]))
    varied = [at for at in parts if len({state[at] for state, _ in rows}) > 1] or list(parts)
    names = fields_of(first) if is_parted else ()
    columns = [
        field_label(names[at], first)
        if names
        else translate("Part {number}", number=at + 1)
        if is_parted
        else translate("State")
        for at in varied
    ]
    stretches = _stretches([(tuple(state[at] for at in varied), choice) for state, choice in rows])
    more = len(stretches) - _MOST_ROWS
    note = (
        translate("{count} more rows. Ask choice(state) for any state.", count=more)
        if more > 0
        else ""
    )
    return Report(
        translate("Where the best choice changes"),
        [*columns, translate("Best choice")],
        stretches[:_MOST_ROWS],
        note,
    )


def _stretches(rows: list[tuple[tuple[Any, ...], Any]]) -> list[tuple[Any, ...]]:
    """Neighbouring values of the first part share their rows, if all that follows is alike."""
    if not rows[0][0]:
        return [(rows[0][1],)]
    under = [
        (value, _stretches([(state[1:], choice) for state, choice in same]))
        for value, same in groupby(rows, lambda row: row[0][0])
    ]
    merged = []
    for rest, alike in groupby(under, lambda pair: pair[1]):
        values = [value for value, _ in alike]
        is_span = len(values) > 2 and all(type(value) is int for value in values)
        span = (
            f"{text_of(values[0])} … {text_of(values[-1])}"
            if is_span
            else ", ".join(map(text_of, values))
        )
        merged += [(span, *row) for row in rest]
    return merged

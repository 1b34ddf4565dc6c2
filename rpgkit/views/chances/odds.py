"""Odds as a person reads them: the headline first, then the bars, then the fraction."""

from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from rpgkit.chance import Chance, Odds
from rpgkit.chance.nodes.processes import is_process
from rpgkit.chance.results.odds import fields_of, fraction_text
from rpgkit.language import translate
from rpgkit.rules.results.checks import Applied, event_of
from rpgkit.rules.state.tables import house_note, rests_on_house_table
from rpgkit.views.drawing.blocks import Bar, Bars, Block, Facts, Fold, Headline, Paragraph
from rpgkit.views.drawing.formats import (
    as_fraction,
    field_label,
    in_words,
    labelled,
    number,
    percent,
    text_of,
)

MOST_BARS = 21
_LONGEST_FRACTION = 40
_TAIL = 2_000


def event_label(field: str | None, value: object, owner: object = None) -> str:
    if field is None:
        return translate("Success") if value is True else text_of(value)
    label = field_label(field, owner)
    return label if value is True else labelled(label, text_of(value))


def headline(label: str, share: Fraction) -> Headline:
    return Headline(label, percent(share), in_words(share))


def exactly(value: Fraction) -> Block:
    digits = fraction_text(value)
    if len(digits) > _LONGEST_FRACTION:
        return Fold(translate("The exact fraction"), [Paragraph(digits, "muted")])
    return Paragraph(translate("Exactly {fraction}", fraction=digits), "muted")


def house_mark(odds: Odds[Any]) -> list[Block]:
    return [Paragraph(house_note(), "marked")] if rests_on_house_table(odds) else []


def mean_steps(chance: Chance[Any]) -> Fraction | None:
    return as_fraction(chance.mean_steps()) if is_process(chance) else None


def charted_field(chance: Chance[Any]) -> str | None:
    """The field that the bars show: the rule's choice, a number that it leads with, or the
    first."""
    rule = chance.rule if isinstance(chance, Applied) else None
    counted = rule.headline[0] if rule and rule.headline and not event_of(chance) else None
    first = next(iter(fields_of(next(iter(chance.odds().counts)))), None)
    return (rule.chart if rule else None) or counted or first


def notes_of(shown: Any) -> list[Block]:
    """How some notation was read, beside its odds or its roll."""
    return [Paragraph(note.text, "muted") for note in shown.notation_notes]


def describe_chance(chance: Chance[Any]) -> list[Block]:
    rule = chance.rule if isinstance(chance, Applied) else None
    odds, field = chance.odds(), charted_field(chance)
    event = rule.headline if rule and event_of(chance) else None
    if event:
        name, value = event
        winners = {o for o in odds.counts if getattr(o, name) == value}
        share = as_fraction(odds.of(winners.__contains__))
        wanted = {getattr(outcome, field or name) for outcome in winners}
        chart = bars(chance.odds(field), field_label(field or name, rule), wanted.__contains__)
        blocks = [headline(event_label(name, value, rule), share), chart, exactly(share)]
    else:
        blocks = describe_odds(chance.odds(field), field_label(field, rule) if field else "")
    if (steps := mean_steps(chance)) is not None:
        label = translate("{steps}, on average", steps=translate(rule.steps if rule else "Steps"))
        blocks.insert(1, Facts([(label, number(steps))]))
    return blocks + house_mark(odds) + notes_of(odds)


def describe_odds(odds: Odds[Any], title: str = "") -> list[Block]:
    kinds = set(map(type, odds.counts))
    if kinds == {bool}:
        share = as_fraction(odds.of(True))
        lead = headline(title or event_label(None, True), share)
        return [lead, bars(odds, title, bool), exactly(share)]
    if kinds != {int}:
        likeliest = max(odds, key=odds.counts.__getitem__)
        share = as_fraction(odds[likeliest])
        label = translate("Most likely ({outcome})", outcome=text_of(likeliest))
        return [headline(label, share), bars(odds, title), exactly(share)]
    mean = as_fraction(odds.mean())
    span = translate("from {low} to {high}", low=number(min(odds)), high=number(max(odds)))
    lead = Headline(translate("Average"), number(mean), span)
    return [lead, bars(odds, title), *([exactly(mean)] if mean.denominator > 1 else [])]


def bars(odds: Odds[Any], title: str, wanted: Callable[[Any], bool] = lambda _: True) -> Bars:
    counts, total = odds.counts, odds.total
    if set(map(type, counts)) == {int}:
        groups = _ranges(odds)
        sums = [sum(map(counts.__getitem__, group)) for group in groups]
        or_more = list(accumulate(reversed(sums)))[::-1]
        rows = zip(groups, sums, or_more, strict=True)
        return Bars(
            title,
            [
                Bar(
                    _span(group), Fraction(n, total), Fraction(more, total), any(map(wanted, group))
                )
                for group, n, more in rows
            ],
        )
    listed = list(odds)
    likeliest = set(sorted(listed, key=counts.__getitem__, reverse=True)[:MOST_BARS])
    drawn = [
        Bar(text_of(outcome), Fraction(counts[outcome], total), None, wanted(outcome))
        for outcome in listed
        if outcome in likeliest
    ]
    if rest := sum(counts[outcome] for outcome in listed if outcome not in likeliest):
        label = translate("{count} others", count=len(listed) - len(likeliest))
        drawn.append(Bar(label, Fraction(rest, total), None, False))
    return Bars(title, drawn)


def _ranges(odds: Odds[int]) -> list[list[int]]:
    """The outcomes in groups of equal width. The thin tails join the groups at the ends."""
    outcomes = list(odds)
    if len(outcomes) <= MOST_BARS:
        return [[outcome] for outcome in outcomes]
    low, high = (odds.quantile(Fraction(tail, _TAIL)) for tail in (1, _TAIL - 1))
    widths = (step * 10**power for power in range(len(hex(high - low)) * 2) for step in (1, 2, 5))
    width = next(width for width in widths if (high - low) // width < MOST_BARS - 1)
    ends = range(((low - 1) // width + 1) * width, high, width)
    cuts = [0, *(bisect_right(outcomes, end) for end in ends), len(outcomes)]
    return [outcomes[start:stop] for start, stop in pairwise(cuts) if start < stop]


def _span(group: list[int]) -> str:
    if len(group) == 1:
        return number(group[0])
    return translate("{low} to {high}", low=number(group[0]), high=number(group[-1]))

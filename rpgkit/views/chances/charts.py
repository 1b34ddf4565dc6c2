"""Curves: several rolls on one chart, or a rule against one of its parameters."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from math import ceil, floor, sqrt
from numbers import Rational
from textwrap import wrap
from typing import Any

from rpgkit.chance import Comparison, Odds
from rpgkit.chance.comparing import no_order
from rpgkit.language import translate
from rpgkit.rules import Percent, Report
from rpgkit.rules.calling.comparisons import Curves
from rpgkit.views.chances.odds import MOST_BARS, notes_of
from rpgkit.views.drawing.blocks import Block, Heading, Paragraph, Picture
from rpgkit.views.drawing.drawings import clip, template
from rpgkit.views.drawing.formats import as_fraction, labelled, number, text_of

_COLOURS = ("#3b7dd8", "#d9622b", "#2e9e6b", "#a066d3", "#b8900f", "#d4508f", "#2aa1b3", "#7d8794")
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 560, 54, 540, 12, 220
_MOST_POINTS, _MOST_TICKS, _NOTE_WIDTH = 300, 13, 70
# Past this, floats no longer tell whole numbers apart.
_LARGEST = 2**53
_TAIL, _FEW_TOTALS = Fraction(1, 1000), 30
# How many letters fit along the axis.
_AXIS_LETTERS = 64


def view_labels() -> dict[str, str]:
    return {
        "exactly": translate("Exactly"),
        "at_least": translate("At least"),
        "at_most": translate("At most"),
    }


def chart_svg(
    across: Sequence[Any],
    lines: Mapping[str, Sequence[float]],
    axis: str,
    shares: bool,
    notes: Sequence[str] = (),
) -> str:
    """Each line has a height for each value across. `shares` writes the heights in per cent."""
    numeric = all(_is_drawable(x) and not isinstance(x, bool) for x in across)
    spots = [float(x) for x in across] if numeric else list(map(float, range(len(across))))
    scale = 100 if shares else 1
    heights = [scale * height for line in lines.values() for height in line]
    levels = _round_steps(min(0, *heights), max(*heights, 1e-9), 5, outward=True)

    least, most = min(spots), max(spots)

    def x_of(spot: float) -> float:
        return round(_LEFT + 10 + (spot - least) / (most - least or 1) * (_RIGHT - _LEFT - 20), 1)

    def y_of(height: float) -> float:
        return round(
            _BOTTOM - (height - levels[0]) / (levels[-1] - levels[0]) * (_BOTTOM - _TOP), 1
        )

    if numeric and len(across) > _MOST_TICKS:
        ticks = [(float(x), number(x)) for x in _round_steps(least, most, _MOST_TICKS - 2)]
    else:
        ticks = [(spot, clip(text_of(x), 14)) for spot, x in zip(spots, across, strict=True)]
        room = min(_MOST_TICKS, 1 + _AXIS_LETTERS // (1 + max(len(label) for _, label in ticks)))
        ticks = ticks[:: ceil(len(ticks) / room)]
    svg = template("chart.svg").render(
        width=_WIDTH,
        left=_LEFT,
        right=_RIGHT,
        bottom=_BOTTOM,
        colours=_COLOURS,
        axis=clip(axis, 60),
        notes=[line for note in notes for line in wrap(note, _NOTE_WIDTH)],
        x_ticks=[(x_of(spot), label) for spot, label in ticks],
        y_ticks=[
            (y_of(float(level)), number(level) + (" %" if shares else "")) for level in levels
        ],
        lines=[
            (
                clip(name, 30),
                [(x_of(spots[at]), y_of(scale * line[at])) for at in _telling_points(line)],
            )
            for name, line in lines.items()
        ],
    )
    return " ".join(svg.split())


def _is_drawable(value: Any) -> bool:
    if type(value) is int:  # There may be a million of them.
        return abs(value) < _LARGEST
    return isinstance(value, Rational) and abs(as_fraction(value)) < _LARGEST


def _telling_points(line: Sequence[float]) -> list[int]:
    """The ends of a line, and the lowest and highest point of each stretch of it."""
    places, every = range(len(line)), ceil(len(line) / _MOST_POINTS)
    stretches = (places[start : start + every] for start in places[::every])
    peaks = {pick(each, key=line.__getitem__) for each in stretches for pick in (min, max)}
    return sorted({0, places[-1], *peaks})


def _round_steps(low: float, high: float, most: int, outward: bool = False) -> list[Fraction]:
    """Round numbers from low to high, about `most` of them at most."""
    sizes = (step * Fraction(10) ** power for power in count(-2) for step in (1, 2, 5))
    size = next(size for size in sizes if (high - low) / size <= most)
    first, last = (
        (floor(low / size), ceil(high / size))
        if outward
        else (ceil(low / size), floor(high / size))
    )
    return [step * size for step in range(first, last + 1)]


def _window(comparison: Comparison) -> tuple[int, int] | None:
    """The totals to draw, if long tails such as an explosion's would squeeze the rest."""
    every = comparison.odds.values()
    if any(type(outcome) is not int for odds in every for outcome in odds):
        return None
    lowest, low = (min(odds.quantile(share) for odds in every) for share in (0, _TAIL))
    high, highest = (max(odds.quantile(share) for odds in every) for share in (1 - _TAIL, 1))
    return (low, high) if highest - lowest > max(3 * (high - low) // 2, _FEW_TOTALS) else None


def comparison_svg(comparison: Comparison, alone: bool = False) -> str:
    """A chart that stands `alone` carries the notes on how its dice were read."""
    (_, *names), *rows = comparison.table_rows()
    if window := _window(comparison):
        rows = [row for row in rows if window[0] <= row[0] <= window[1]]
    lines = {name: [row[column] for row in rows] for column, name in enumerate(names, 1)}
    notes = [
        note.text for odds in comparison.odds.values() for note in odds.notation_notes if alone
    ]
    across, axis = [row[0] for row in rows], view_labels()[comparison.view]
    return chart_svg(across, lines, axis, shares=True, notes=notes)


def describe_comparison(comparison: Comparison) -> list[Block]:
    names = list(comparison.odds)
    blocks: list[Block] = [Picture(comparison_svg(comparison), ", ".join(names))]
    if not comparison.has_order:
        return [*blocks, _shares_table(comparison), Paragraph(no_order(), "muted")]
    columns = (
        translate("Roll"),
        translate("Average"),
        translate("Spread"),
        translate("Lowest"),
        translate("Highest"),
    )
    rows = [
        (name, *_centre(odds), next(iter(odds)), odds.quantile(1))
        for name, odds in comparison.odds.items()
    ]
    if _window(comparison):
        blocks.append(Paragraph(translate("The chart leaves out the rarest totals."), "muted"))
    blocks.append(Report("", columns, rows, translate("The spread is the standard deviation.")))
    if names[1:]:
        wins = [
            (a, *("" if a == b else Percent(comparison.beats(a, b)) for b in names)) for a in names
        ]
        note = translate(
            "The chance that the row rolls higher than the column. A tie counts for neither."
        )
        blocks.append(Report("", (translate("Who beats whom"), *names), wins, note))
        blocks += [Paragraph(text) for text in _never_worse(comparison)]
    return [*blocks, *(note for odds in comparison.odds.values() for note in notes_of(odds))]


def _never_worse(comparison: Comparison) -> Iterator[str]:
    names = list(comparison.odds)
    for name in names:
        covered = [
            other for other in names if other != name and comparison.is_never_worse(name, other)
        ]
        if outdone := [other for other in covered if not comparison.is_never_worse(other, name)]:
            yield translate(
                "Whatever you need to reach, {name} is never worse than {others}.",
                name=name,
                others=", ".join(outdone),
            )


def _shares_table(comparison: Comparison) -> Report:
    """The likeliest outcomes have a row each, and the rest share one."""
    every, outcomes = comparison.odds.values(), comparison.outcomes()
    by_chance = sorted(outcomes, key=lambda o: -max(x.counts.get(o, 0) / x.total for x in every))
    listed = set(by_chance[:MOST_BARS])
    rows = [(text_of(o), *(Percent(x.of(o)) for x in every)) for o in outcomes if o in listed]
    if rest := set(outcomes) - listed:
        label = translate("{count} others", count=len(rest))
        rows.append((label, *(Percent(odds.of(rest.__contains__)) for odds in every)))
    return Report("", ("", *comparison.odds), rows)


def _centre(odds: Odds[Any]) -> tuple[Any, Any]:
    if all(isinstance(outcome, bool) for outcome in odds):
        return Percent(odds.of(True)), ""
    if not all(map(_is_drawable, odds)):
        return "", ""
    return odds.mean(), Fraction(round(100 * sqrt(odds.variance())), 100)


def describe_curves(curves: Curves) -> list[Block]:
    lines = {
        ", ".join(labelled(label, text_of(value)) for label, value in key): line
        for key, line in curves.lines.items()
    }
    across = list(next(iter(lines.values())))
    shares = isinstance(next(iter(lines.values()))[across[0]], Percent)
    heights = {
        name: [float(getattr(line[x], "fraction", line[x])) for x in across]
        for name, line in lines.items()
    }
    rows = [(name or curves.title, *line.values()) for name, line in lines.items()]
    table = Report("", (curves.axis, *map(text_of, across)), rows, heat=shares)
    picture = Picture(chart_svg(across, heights, curves.axis, shares), curves.title)
    return [
        Heading(curves.title),
        picture,
        table,
        *([Paragraph(curves.note, "marked")] if curves.note else []),
    ]

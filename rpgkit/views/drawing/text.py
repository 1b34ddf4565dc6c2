"""Blocks as plain text, for terminals and for notebooks read without a browser."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from rpgkit.chance.results.rolls import Throw
from rpgkit.language import cast_words, translate
from rpgkit.rules import Diagram, Report
from rpgkit.views.drawing import blocks as b
from rpgkit.views.drawing.formats import labelled, percent, text_of

_BAR_WIDTH = 24
_LINE_WIDTH = 100
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\t", " "))


def one_line(text: str) -> str:
    return harmless(" ".join(text.splitlines()))


def dice_text(dice: Iterable[Throw]) -> str:
    return " ".join(f"({die.face})" if die.dropped else str(die.face) for die in dice)


def to_text(blocks: Iterable[b.Block]) -> str:
    lines = (line.rstrip() for block in blocks for line in _lines(block))
    return harmless("\n".join(lines)).strip("\n")


def _lines(block: b.Block) -> Iterator[str]:
    match block:
        case b.Heading(text, aside, minor):
            yield from [""] * minor
            yield one_line(f"{text} ({aside})" if aside else text)
        case b.Paragraph(text):
            for line in text.splitlines():
                yield from wrap(line, _LINE_WIDTH, break_long_words=False)
        case b.Headline(label, figure, gloss):
            yield labelled(label, f"{figure}, {gloss}" if gloss else figure)
        case b.Bars():
            yield from _bars(block)
        case b.Math(_, text):
            yield text
        case b.Facts(pairs):
            yield from (labelled(*pair) for pair in pairs)
        case b.Rolled(title, dice, verdict, details, changes, events=events):
            outcome = " → ".join(filter(None, [dice_text(dice), verdict]))
            yield from map(one_line, filter(None, [title, outcome]))
            yield from (f"  {one_line(detail)}" for detail in (*details, *events, *changes))
        case b.Reasons(lines):
            for reason in lines:
                yield from wrap(one_line(reason.text), _LINE_WIDTH, subsequent_indent="  ")
                yield from wrap(
                    reason.ruling, _LINE_WIDTH, initial_indent="    ", subsequent_indent="    "
                )
        case b.Picture() | b.Image():
            pass
        case b.Fold(summary):
            yield f"[{summary}]"
        case b.Columns(parts):
            yield from (line for part in parts for inner in part for line in _lines(inner))
        case Report():
            yield from filter(None, [block.title])
            rows = [[one_line(text_of(cell)) for cell in row] for row in block.rows]
            if block.best is not None:
                rows[block.best][0] += " ◂"
            yield from _aligned([list(map(text_of, block.columns)), *rows])
            yield from wrap(block.note, _LINE_WIDTH)
        case Diagram():
            yield from _diagram(block)


def _bars(chart: b.Bars) -> Iterator[str]:
    top = max(bar.share for bar in chart.bars)
    cumulative = chart.bars[0].or_more is not None
    rows = [[chart.title, "", translate("or more"), ""]] if cumulative else []
    for label, share, or_more, _ in chart.bars:
        more = [] if or_more is None else [percent(or_more).rjust(8)]
        drawn = "█" * round(share / top * _BAR_WIDTH)
        rows.append([one_line(label), percent(share).rjust(8), *more, drawn])
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))


def _diagram(diagram: Diagram) -> Iterator[str]:
    yield diagram.title
    for index, place in enumerate(diagram.places):
        if not place.label:
            continue
        linked = [
            diagram.places[sum(link) - index].label for link in diagram.links if index in link
        ]
        held = ", ".join(cast_words(token.label) for token in place.tokens)
        tokens = f" [{held}]" * bool(place.tokens)
        yield one_line(f"  {place.label}{tokens}" + f" ↔ {', '.join(linked)}" * bool(linked))
    yield from wrap(diagram.note, _LINE_WIDTH)

"""Blocks as HTML. The same blocks always give the same bytes."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from numbers import Rational
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from rpgkit.language import Said, cast_words, current_language, translate
from rpgkit.pace import give_way
from rpgkit.rules import Percent, Report
from rpgkit.views.drawing import drawings
from rpgkit.views.drawing.blocks import Block
from rpgkit.views.drawing.formats import decimal, percent, text_of
from rpgkit.views.drawing.text import dice_text

_MOST_DICE = 60


def to_html(blocks: Sequence[Block], *, framed: bool = False) -> str:
    return str(block_macros(live=False).Card(blocks, framed)) if blocks else ""


def to_page(blocks: Sequence[Block], title: str) -> str:
    """A page of its own, which prints on A4."""
    return str(block_macros(live=False, alone=True).Page(blocks, title, current_language()))


def _kind(block: Block) -> str:
    give_way()  # A campaign's recap has thousands of blocks.
    return type(block).__name__


def _as_text(value: Any) -> Any:
    """MathJax reads $…$ and \\(…\\) anywhere, but never across elements."""
    if type(value) not in (str, Said) or not ("$" in value or "\\" in value):
        return value
    return Markup(re.sub(r"[$\\]", r"<span>\g<0></span>", str(escape(value))))


def _alignments(report: Report) -> list[str]:
    def holds_numbers(index: int) -> bool:
        cells = [row[index] for row in report.rows if row[index] not in ("", None)]
        return all(isinstance(c, Rational | Percent) and not isinstance(c, bool) for c in cells)

    return ["right" if holds_numbers(index) else "left" for index in range(len(report.columns))]


def _heat(cell: object) -> str:
    if not isinstance(cell, Percent):
        return ";font-weight:600"
    return f";background:rgba(224,134,66,{float(cell.fraction) * 0.55:.2f})"


def _heat_text(cell: object) -> str:
    return decimal(cell.fraction * 100, 0) if isinstance(cell, Percent) else text_of(cell)


@lru_cache(maxsize=1024)
def _mathml(latex: str) -> Markup:
    from latex2mathml.converter import convert

    plain = re.sub(r"\\vphantom\{\\Bigg\|\}|\\!|\\displaystyle", "", latex)
    # The converter leaves what stands in \text as it is, and that may be an author's own words.
    safe = re.sub(r"\\text\{[^}]*\}", lambda text: re.sub("[<>&]", " ", text[0]), plain)
    return Markup(convert(rf"\displaystyle {safe}"))


@cache
def block_macros(*, live: bool, alone: bool = False) -> Any:
    """The macros of blocks.html, as they draw in a live view or on a still page.

    A page that stands `alone` has no MathJax to draw its formulas.
    """
    environment = Environment(
        loader=PackageLoader("rpgkit.views"),
        autoescape=True,
        finalize=None if live else _as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters.update(read=cast_words, as_text=_as_text)
    macros: dict[str, Any] = {}
    environment.globals.update(
        macros=macros,
        live=live,
        alone=alone,
        mathml=_mathml,
        kind=_kind,
        most_dice=_MOST_DICE,
        alignments=_alignments,
        heat=_heat,
        heat_text=_heat_text,
        translate=translate,
        percent=percent,
        text_of=text_of,
        dice_text=dice_text,
        die_uri=drawings.die_uri,
        data_uri=drawings.data_uri,
        diagram_svg=drawings.diagram_svg,
    )
    module = environment.get_template("blocks.html").module
    macros.update(vars(module))
    return module

"""A map to play on: places to open, and tokens to move by click, by drag or from the keyboard."""

import re
from typing import Any

from markupsafe import Markup

from rpgkit.rules import Diagram, Token
from rpgkit.views.drawings import diagram_svg, is_roomy, spread_out
from rpgkit.widgets.markup import address, render


def tokens_of(diagram: Diagram) -> list[Token]:
    return [*(token for place in diagram.places for token in place.tokens), *diagram.outside]


def map_html(diagram: Diagram, part: str = "", key: Any = None, held: int | None = None) -> Markup:
    """`part` takes the clicks, for the map that it knows by `key`. With none, it is only shown."""
    if not is_roomy(diagram):

        def action(place: re.Match[str]) -> str:
            return f'data-do="{address(part, "place", key, int(place[1]))}"'

        svg = diagram_svg(diagram)
        svg = (
            re.sub(r'data-place="(\d+)"', action, svg)
            if part
            else re.sub(r' data-place="\d+"[^>]*', "", svg)
        )
        return render("map", diagram=diagram, svg=Markup(svg), part=part)
    cells = spread_out(diagram.places)
    columns, rows = (max((cell[axis] for cell in cells), default=0) + 1 for axis in (0, 1))
    numbers = {id(token): number for number, token in enumerate(tokens_of(diagram))}
    return render(
        "map",
        diagram=diagram,
        svg=None,
        part=part,
        key=key,
        held=held,
        cells=cells,
        columns=columns,
        rows=rows,
        number=lambda token: numbers[id(token)],
    )

"""A map to play on: places to open, and tokens to move by click, by drag or from the keyboard."""

from collections.abc import Collection
from typing import Any

from markupsafe import Markup

from rpgkit.rules import Diagram, Place, Token
from rpgkit.views.drawing.drawings import drawn_diagram, is_roomy, spread_out
from rpgkit.widgets.live.commands import digest, id_of
from rpgkit.widgets.live.markup import address, render


def tokens_of(diagram: Diagram) -> dict[str, Token]:
    """By id. A token that has moved has another, so a move from where it was is refused."""
    found: dict[str, Token] = {}
    placed = [(place.label, token) for place in diagram.places for token in place.tokens]
    for where, token in [*placed, *(("", token) for token in diagram.outside)]:
        known = digest(where, token.label, token.moves and id_of(token.moves("")))
        found[digest(known, len(found)) if known in found else known] = token
    return found


def place_id(place: Place) -> str:
    return digest(place.label, place.column, place.row)


def map_html(
    diagram: Diagram,
    part: str = "",
    key: Any = None,
    held: str | None = None,
    hidden: Collection[str] = (),
) -> Markup:
    """`part` takes the clicks, for the map that it knows by `key`. With none, it is only shown."""
    if not is_roomy(diagram):
        clicks = [{"data-do": address(part, "place", key, place_id(p))} for p in diagram.places]
        svg = drawn_diagram(diagram, clicks if part else ())
        return render("map", diagram=diagram, svg=Markup(svg), part=part)
    cells = spread_out(diagram.places)
    columns, rows = (max((cell[axis] for cell in cells), default=0) + 1 for axis in (0, 1))
    numbers = {id(token): known for known, token in tokens_of(diagram).items()}
    return render(
        "map",
        diagram=diagram,
        svg=None,
        part=part,
        key=key,
        held=held,
        hidden=hidden,
        cells=cells,
        columns=columns,
        rows=rows,
        place_id=place_id,
        number=lambda token: numbers[id(token)],
    )

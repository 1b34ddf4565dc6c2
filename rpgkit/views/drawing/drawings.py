"""Dice and maps as SVG, in colours that read on a light page and on a dark one."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import count
from textwrap import shorten

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from rpgkit.chance.results.rolls import FUDGE_LOW, Throw
from rpgkit.rules import Diagram, Place
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.drawing.text import one_line

TONES = ("#2f6fc4", "#c2492f", "#23825a", "#8a56b8", "#9a6a00", "#5d6b7a")

_PIPS = {1: "e", 2: "cg", 3: "ceg", 4: "acgi", 5: "acegi", 6: "acdfgi"}
_OUTLINES = {
    4: "20,2 39,36 1,36",
    8: "20,1 39,20 20,39 1,20",
    10: "20,1 39,17 36,28 20,39 4,28 1,17",
    12: "20,1 39,15 32,38 8,38 1,15",
    20: "20,1 37,10.5 37,29.5 20,39 3,29.5 3,10.5",
}
_ROOMY_COLUMNS = 5


@cache
def template(name: str) -> Template:
    loader = PackageLoader("rpgkit.views")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template(name)


def data_uri(svg: str) -> str:
    """Untrusted notebooks lose inline SVG, and keep images."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


@lru_cache(maxsize=512)
def die_uri(die: Throw) -> str:
    cells = (
        ["abcdefghi".index(pip) for pip in _PIPS[die.face]]
        if (die.sides, die.low) == (6, 1)
        else []
    )
    fudge = {-1: "−", 0: "", 1: "+"}[die.face] if die.low == FUDGE_LOW else None
    svg = template("die.svg").render(
        pips=[(11 + 9 * (cell % 3), 11 + 9 * (cell // 3)) for cell in cells],
        outline=_OUTLINES.get(10 if die.sides == 100 else die.sides) if die.low else None,
        text=clip(text_of(die.face), 7) if fudge is None else fudge,
        dropped=die.dropped,
    )
    return data_uri(" ".join(svg.split()))


def is_roomy(diagram: Diagram) -> bool:
    """Whether it has few enough columns for each place to be a box that holds its tokens."""
    return max([diagram.grid[0], *(place.column + 1 for place in diagram.places)]) <= _ROOMY_COLUMNS


def spread_out(places: Sequence[Place]) -> list[tuple[int, int]]:
    """The cell of each place. One that would cover another takes the next that is free."""
    wanted = [(place.column, place.row) for place in places]
    across = max([3, *(column + 1 for column, _ in wanted)])
    free = ((c, r) for r in count() for c in range(across) if (c, r) not in wanted)
    return [next(free) if cell in wanted[:number] else cell for number, cell in enumerate(wanted)]


def diagram_svg(diagram: Diagram) -> str:
    """The map on one line, for an image."""
    numbers = [{"data-place": str(number)} for number in range(len(diagram.places))]
    return " ".join(drawn_diagram(diagram, numbers).split())


def drawn_diagram(diagram: Diagram, buttons: Sequence[Mapping[str, str]]) -> str:
    """A few places are drawn as boxes that hold their tokens; many, as dots on a grid.

    `buttons` has the attributes of each place, should it open. With none, no place is a button.
    """
    cells, roomy = spread_out(diagram.places), is_roomy(diagram)
    columns = max([diagram.grid[0], *(column + 1 for column, _ in cells)])
    rows = max([diagram.grid[1], *(row + 1 for _, row in cells)])
    most_tokens = max((len(place.tokens) for place in diagram.places), default=0)
    width, height = (170, 62 + 24 * most_tokens) if roomy else (64, 56)
    centres = [((column + 0.5) * width, (row + 0.5) * height) for column, row in cells]
    return template("diagram.svg").render(
        buttons=buttons,
        diagram=diagram,
        roomy=roomy,
        columns=columns,
        rows=rows,
        width=width,
        height=height,
        centres=centres,
        tones=TONES,
        clip=clip,
        text_of=text_of,
    )


def clip(text: str, room: int) -> str:
    text = one_line(text)
    words = shorten(text, room, placeholder="…")
    return words if len(words) > room // 2 or len(text) <= room else text[: room - 1] + "…"

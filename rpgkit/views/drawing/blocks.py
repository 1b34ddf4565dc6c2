"""The few shapes that everything is shown in. `html` and `text` each draw all of them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from rpgkit.chance.results.rolls import Throw
from rpgkit.rules import Diagram, Report


class Heading(NamedTuple):
    text: str
    aside: str = ""
    minor: bool = False
    new_page: bool = False
    spaced: bool = False


class Paragraph(NamedTuple):
    text: str
    tone: Literal["plain", "muted", "marked", "good", "warning", "error"] = "plain"


class Headline(NamedTuple):
    label: str
    figure: str
    gloss: str = ""


class Bar(NamedTuple):
    label: str
    share: Fraction
    or_more: Fraction | None = None
    wanted: bool = True


class Bars(NamedTuple):
    title: str
    bars: Sequence[Bar]


class Math(NamedTuple):
    """One line of mathematics. The line may break between the pieces of its LaTeX."""

    latex: Sequence[str]
    text: str


class Facts(NamedTuple):
    pairs: Sequence[tuple[str, str]]


class Because(NamedTuple):
    """One reason, with the name and the title of its rule, and any ruling that it rests on."""

    text: str
    rule: str = ""
    rule_title: str = ""
    ruling: str = ""


class Reasons(NamedTuple):
    lines: Sequence[Because]


class Rolled(NamedTuple):
    """A roll or a move: what was done, its dice, its verdict, what came of it, and what it changed.

    `why` is folded away, and plain text leaves it out.
    """

    title: str
    dice: Sequence[Throw]
    verdict: str
    details: Sequence[str] = ()
    changes: Sequence[str] = ()
    latest: bool = True
    events: Sequence[str] = ()
    why: Sequence[Because] = ()


class Image(NamedTuple):
    """A user's picture, as a data address."""

    address: str
    description: str


class Picture(NamedTuple):
    """A drawing in SVG. Plain text leaves it out, so its figures stand beside it too."""

    svg: str
    description: str


class Fold(NamedTuple):
    """Blocks that are folded away. Plain text shows only the summary."""

    summary: str
    blocks: Sequence["Block"]


class Columns(NamedTuple):
    """Parts that stand side by side when there is room."""

    parts: Sequence[Sequence["Block"]]


Block = (
    Heading
    | Paragraph
    | Headline
    | Bars
    | Math
    | Facts
    | Rolled
    | Reasons
    | Image
    | Picture
    | Fold
    | Columns
    | Report
    | Diagram
)

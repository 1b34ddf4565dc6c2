"""The templates of the live views, and blocks as they are drawn there."""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, current_language, translate
from rpgkit.views.blocks import Block
from rpgkit.views.formats import percent, text_of
from rpgkit.views.html import to_html
from rpgkit.widgets.commands import id_of


def render(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(f"{template}.html").render(values))


def error_text(error: Exception) -> str:
    return str(error) if isinstance(error, RpgkitError) else f"{type(error).__name__}: {error}"


def address(*parts: Any) -> Markup:
    """A part's name, one of its actions and that action's arguments, as the page sends them."""
    return escape(json.dumps(parts, ensure_ascii=False, separators=(",", ":")))


def _attribute(name: str) -> Any:
    return lambda *parts: Markup(f'data-{name}="{address(*parts)}"')


def _still(block: Block) -> Markup:
    """A block that is the same as on a printed page. What scrolls must take the keyboard too."""
    html = to_html([block]).replace(
        '<div style="overflow-x:auto">', '<div tabindex="0" style="overflow-x:auto">'
    )
    return Markup(html)


@lru_cache(maxsize=1024)
def _mathml(latex: str) -> Markup:
    from latex2mathml.converter import convert

    plain = re.sub(r"\\vphantom\{\\Bigg\|\}|\\!|\\displaystyle", "", latex)
    # The converter leaves what stands in \text as it is, and that may be an author's own words.
    safe = re.sub(r"\\text\{[^}]*\}", lambda text: re.sub("[<>&]", " ", text[0]), plain)
    return Markup(convert(rf"\displaystyle {safe}"))


def draw(blocks: Sequence[Block]) -> Markup:
    return Markup(_environment().get_template("blocks.html").module.draw(blocks))  # type: ignore[attr-defined]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rpgkit.widgets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["read"] = cast_words
    environment.globals.update(
        translate=translate,
        language=current_language,
        percent=percent,
        text_of=text_of,
        draw=draw,
        still=_still,
        mathml=_mathml,
        kind=lambda block: type(block).__name__,
        as_json=json.dumps,
        id_of=id_of,
        # `do` acts on a click or a change, `once` ignores the second click of a double one,
        # `live` acts on each key, and `upload` sends a file.
        **{name: _attribute(name) for name in ("do", "once", "live", "upload")},
    )
    return environment

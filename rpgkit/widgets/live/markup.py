"""The templates of the live views."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, current_language, own_words
from rpgkit.views.drawing.blocks import Block
from rpgkit.views.drawing.formats import percent, text_of
from rpgkit.views.drawing.html import block_macros
from rpgkit.widgets.live.commands import id_of


def render(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(f"{template}.html").render(values))


def error_text(error: Exception) -> str:
    if isinstance(error, RpgkitError):
        return error.for_people()
    return f"{type(error).__name__}: {error}"


def address(*parts: Any) -> Markup:
    """A part's name, one of its actions and that action's arguments, as the page sends them."""
    return escape(json.dumps(parts, ensure_ascii=False, separators=(",", ":")))


def _attribute(name: str) -> Any:
    return lambda *parts: Markup(f'data-{name}="{address(*parts)}"')


def draw(blocks: Sequence[Block]) -> Markup:
    return Markup(block_macros(live=True).draw(blocks))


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
    environment.filters.update(read=cast_words, zip=zip)
    environment.globals.update(
        translate=own_words,
        language=current_language,
        percent=percent,
        text_of=text_of,
        draw=draw,
        live_blocks=block_macros(live=True),
        kind=lambda block: type(block).__name__,
        as_json=json.dumps,
        id_of=id_of,
        # `do` acts on a click or a change, `once` ignores the second click of a double one,
        # `live` acts on each key, and `upload` sends a file.
        **{name: _attribute(name) for name in ("do", "once", "live", "upload")},
    )
    return environment

"""The hook through which objects display, without knowing what draws them."""

from collections.abc import Callable
from typing import Any

Bundle = dict[str, Any]

_renderers: list[Callable[[object], Bundle]] = []


def render_with(renderer: Callable[[object], Bundle]) -> None:
    _renderers[:] = [renderer]


class Displayed:
    """Shows in a notebook as one bundle: text, HTML and, where it has one, a live widget."""

    __slots__ = ()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        return _renderers[0](self)

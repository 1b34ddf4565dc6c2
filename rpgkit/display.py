"""The hooks through which objects display and teach, without knowing what lies above them."""

from collections.abc import Callable
from typing import Any

Bundle = dict[str, Any]

_renderers: list[Callable[[object], Bundle]] = []
_teachers: list[Callable[[], Any]] = []


def render_with(renderer: Callable[[object], Bundle]) -> None:
    _renderers[:] = [renderer]


def teach_with(package: Callable[[], Any]) -> None:
    _teachers[:] = [package]


def teacher() -> Any:
    """The package of rehearsals and drills, which play whole games."""
    return _teachers[0]()


class Displayed:
    """Shows in a notebook as one bundle: text, HTML and, where it has one, a live widget."""

    __slots__ = ()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        return _renderers[0](self)

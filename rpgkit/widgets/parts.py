"""The small pieces that every panel, sheet and table is built from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import ipywidgets as w

from rpgkit.errors import RpgkitError
from rpgkit.views.blocks import Block, Paragraph
from rpgkit.views.html import to_html


class Part:
    """Something with a widget, which lets go of all that it holds when it is closed."""

    widget: Any

    def close(self) -> None:
        close_widget(self.widget)


def close_widget(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        close_widget(child)
    # A widget's layout and style are widgets too, and would outlive it.
    for name in ("layout", "style"):
        if isinstance(owned := getattr(widget, name, None), w.Widget):
            owned.close()
    widget.close()


def box(classes: str, *children: Any) -> Any:
    return w.Box(children, _dom_classes=[f"rpg-{name}" for name in classes.split()])


def replace_children(parent: Any, children: Iterable[Any]) -> None:
    old, parent.children = parent.children, tuple(children)
    for child in old:
        if child not in parent.children:
            close_widget(child)


def set_visible(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def button(text: str, action: Callable[[], object], classes: str = "", tooltip: str = "") -> Any:
    names = [f"rpg-{name}" for name in f"button {classes}".split()]
    made = w.Button(description=text, tooltip=tooltip or text, _dom_classes=names)
    made.on_click(lambda _: action())
    return made


class View(Part):
    """Blocks, drawn in a widget."""

    def __init__(self, blocks: Sequence[Block] = (), *, math: bool = False) -> None:
        self.widget = (w.HTMLMath if math else w.HTML)(to_html(blocks), _dom_classes=["rpg-view"])

    def show(self, blocks: Sequence[Block]) -> None:
        self.widget.value = to_html(blocks)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show here whatever goes wrong, since a widget's handler has nowhere else to raise."""
        self.show([])
        try:
            yield
        except Exception as error:
            self.show([Paragraph(error_text(error), "error")])


def error_text(error: Exception) -> str:
    return str(error) if isinstance(error, RpgkitError) else f"{type(error).__name__}: {error}"


@cache
def _style_sheet() -> str:
    return f"<style>{Path(__file__).with_name('style.css').read_text(encoding='utf-8')}</style>"


def framed(part: Part, *, wide: bool) -> Any:
    style = w.HTML(_style_sheet(), _dom_classes=["rpg-style"])
    return box("root stack wide" if wide else "root stack", style, part.widget)

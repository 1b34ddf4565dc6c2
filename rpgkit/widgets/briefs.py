"""A long list of records, folded to a line each. Only the open entry has controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rpgkit.language import translate
from rpgkit.rules import Brief
from rpgkit.rules.kinds import NOWHERE, Context
from rpgkit.rules.records import Nested
from rpgkit.views.blocks import Paragraph
from rpgkit.widgets.editors import Editor, Fields, Setting, new_item
from rpgkit.widgets.parts import View, box, button, replace_children, set_visible


class Briefs(Editor):
    def __init__(self, kind: Nested, label: str, setting: Setting) -> None:
        self._kind, self._setting = kind, setting
        self._items: list[Any] = []
        self._context = NOWHERE
        self._lines: list[_Line] = []
        self._open: int | None = None
        self._fields: Fields | None = None
        self._rows = box("stack rows")
        add = button(f"+ {label}", self._add, "quiet add", translate("Add"))
        self.widget = box("stack full", self._rows, add)

    def get(self) -> list[Any]:
        return self._items

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        if len(value) != len(self._items):
            self._unfold(None)
        self._items, self._context = value, context
        del self._lines[len(value) :]
        self._lines += [self._new_line(place) for place in range(len(self._lines), len(value))]
        replace_children(self._rows, (line.widget for line in self._lines))
        if self._fields and self._open is not None:
            self._fields.show(value[self._open], context)

    def tell(self, briefs: Sequence[Brief], usable: Sequence[bool]) -> None:
        for line, brief, opens in zip(self._lines, briefs, usable, strict=True):
            line.tell(brief, opens)

    def toggle(self, position: int) -> None:
        self._unfold(None if position == self._open else position)

    def _new_line(self, position: int) -> "_Line":
        opens = self._setting.opens or (lambda _: None)
        return _Line(
            button(translate("Use"), lambda: opens(position), "opener"),
            button(translate("Edit…"), lambda: self.toggle(position), "quiet"),
            button("✕", lambda: self._remove(position), "quiet", translate("Remove")),
        )

    def _unfold(self, position: int | None) -> None:
        if self._open is not None:
            self._lines[self._open].hold(None)
        self._open, self._fields = position, None
        if position is not None:
            self._fields = Fields(
                self._kind, replace(self._setting, changed=self._edit, opens=None)
            )
            self._fields.show(self._items[position], self._context)
            self._lines[position].hold(self._fields)

    def _edit(self) -> None:
        if self._fields:
            edited = self._fields.get()
            self._items = [edited if i == self._open else it for i, it in enumerate(self._items)]
            self._setting.changed()

    def _add(self) -> None:
        count = len(self._items)
        self.show([*self._items, new_item(self._kind, self._items)], self._context)
        self._setting.changed()
        if len(self._items) > count:
            self._unfold(count)

    def _remove(self, position: int) -> None:
        self.show([item for i, item in enumerate(self._items) if i != position], self._context)
        self._setting.changed()


class _Line:
    def __init__(self, use: Any, edit: Any, remove: Any) -> None:
        self._use, self._edit, self._text = use, edit, View()
        self._text.widget.add_class("rpg-grow")
        self._head = box("line head", self._text.widget, use, edit, remove)
        self.widget = box("stack brief", self._head)

    def tell(self, brief: Brief, usable: bool) -> None:
        detail = [Paragraph(brief.detail, "muted")] if brief.detail else []
        warnings = [Paragraph(warning, "warning") for warning in brief.warnings]
        self._text.show([Paragraph(brief.text), *detail, *warnings])
        set_visible(self._use, usable)

    def hold(self, fields: Fields | None) -> None:
        replace_children(self.widget, [self._head, *([fields.widget] if fields else [])])
        label = translate("Done") if fields else translate("Edit…")
        self._edit.description = self._edit.tooltip = label

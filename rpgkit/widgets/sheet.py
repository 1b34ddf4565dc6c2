"""Editable sheets and boards, built from a system's description of them."""

from collections.abc import Callable, Sequence
from typing import Any

from rpgkit.language import translate
from rpgkit.rules import Derived, Diagram, Field, Group, Invitation, Record
from rpgkit.rules.kinds import Context, Many
from rpgkit.rules.records import Nested, fields_of, plain
from rpgkit.views.blocks import Heading, Paragraph
from rpgkit.views.sheets import describe_derived
from rpgkit.widgets.briefs import Briefs
from rpgkit.widgets.browser import ClickableMap
from rpgkit.widgets.editors import Editor, Setting, editor_for
from rpgkit.widgets.parts import Part, View, box, button, set_visible

_NOTHING = object()


class Sheet(Part):
    """Shows a record. Each change goes to `commit`, and each click on a trait to `open_rule`."""

    def __init__(
        self,
        groups: Sequence[Group],
        kind: type[Record],
        commit: Callable[[str, Any], object],
        open_rule: Callable[[Invitation], None],
    ) -> None:
        self.kind, self.commit, self.open_rule = kind, commit, open_rule
        self.items: list[FieldItem | DerivedItem] = []
        parts = []
        for group in groups:
            error = View()
            items = [
                FieldItem(self, item, error, len(group.items) == 1)
                if isinstance(item, Field)
                else DerivedItem(self, item)
                for item in group.items
            ]
            self.items += items
            title = View([Heading(translate(group.title), minor=True)])
            parts += [title.widget, box("line", *(item.widget for item in items)), error.widget]
        self.widget = box("stack", *parts)

    def show(self, record: Record) -> None:
        self.record = record
        for item in self.items:
            item.show(record)


class FieldItem(Part):
    def __init__(self, sheet: Sheet, field: Field, error: View, alone: bool) -> None:
        self._sheet, self.field, self._error = sheet, field, error
        self._shown: Any = _NOTHING
        parameter = fields_of(sheet.kind)[field.name]
        self._label = parameter.label
        has_parts = isinstance(parameter.kind, Many | Nested)
        opens = self._open if field.opens and has_parts else None
        setting = Setting(self._commit, titled=alone, opens=opens)
        self.editor: Editor
        match parameter.kind:
            case Many(Nested() as entry) if field.briefs:
                self.editor = Briefs(entry, self._label, setting)
            case kind:
                self.editor = editor_for(kind, self._label, setting)
        self.widget = self.editor.widget
        if field.opens and not has_parts:
            opener = button(translate("Use"), lambda: self._open(None), "opener", self._label)
            self.widget = box("line", self.editor.widget, opener)

    def show(self, record: Record) -> None:
        value = getattr(record, self.field.name)
        # What a folded entry says and offers may follow from the rest of the record.
        if value != self._shown or self.field.briefs:
            self._shown = value
            self.editor.show(plain(value), Context(arguments={"who": record}))
            self._error.show([])
        if self.field.briefs and isinstance(self.editor, Briefs):
            opens = self.field.opens
            usable = [bool(opens and opens(record, entry)) for entry in value]
            self.editor.tell(self.field.briefs(record), usable)
        if self.field.maximum:
            top = self.field.maximum(record)
            self.editor.widget.description = translate(
                "{label} (of {top})", label=self._label, top=top
            )

    def _commit(self) -> None:
        with self._error.reporting():
            try:
                self._sheet.commit(self.field.name, self.editor.get())
            finally:
                # Whether the edit was refused or tidied, the editor shows what the game holds.
                self._shown = _NOTHING
                self.show(self._sheet.record)

    def _open(self, key: int | str | None) -> None:
        record = self._sheet.record
        value = getattr(record, self.field.name)
        item = value if key is None else value[key] if isinstance(key, int) else key
        with self._error.reporting():
            if self.field.opens and (invitation := self.field.opens(record, item)):
                self._sheet.open_rule(invitation)


class DerivedItem(Part):
    def __init__(self, sheet: Sheet, derived: Derived) -> None:
        self._sheet, self._derived = sheet, derived
        self._view = View()
        self._map: ClickableMap | None = None
        self.widget = box("stack", self._view.widget)

    def show(self, record: Record) -> None:
        blocks = describe_derived(self._derived, record)
        diagram = next((block for block in blocks if isinstance(block, Diagram)), None)
        if diagram and not self._map:
            self._map = ClickableMap(self._sheet.open_rule)
            self._note = View()
            self.widget.children += (self._map, self._note.widget)
        if diagram and self._map:
            self._map.show(diagram)
            self._note.show([Paragraph(diagram.note, "muted")])
        self._view.show([Paragraph(diagram.title)] if diagram else blocks)
        if blocks and hasattr(blocks[0], "title"):
            self.widget.add_class("rpg-full")
        set_visible(self.widget, blocks)

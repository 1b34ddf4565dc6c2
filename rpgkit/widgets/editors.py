"""An editor for each kind of value. Forms and sheets are both made of these."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any

import ipywidgets as w
from markupsafe import escape

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules import Character, kinds
from rpgkit.rules.kinds import NOWHERE, Context, Kind
from rpgkit.rules.records import Nested, Parameter, fields_of, plain
from rpgkit.widgets.parts import Part, box, button, replace_children, set_visible


@dataclass(frozen=True)
class Setting:
    """Where an editor stands. `opens` gets a list's position or an inner field's name.

    `titled` says that a heading above already names it.
    """

    changed: Callable[[], None]
    sliders: bool = False
    titled: bool = False
    opens: Callable[[Any], None] | None = None


class Editor(Part):
    """Shows a plain value, and says when the user changes it."""

    def get(self) -> Any:
        raise NotImplementedError

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        raise NotImplementedError


def editable(value: Any) -> Any:
    """A value as editors hold it: plain, with characters by name."""
    if isinstance(value, tuple | list):
        return [editable(item) for item in value]
    return value.name if isinstance(value, Character) else plain(value)


class Single(Editor):
    """One stock widget."""

    def __init__(self, widget: Any, classes: str, setting: Setting) -> None:
        self.widget, self._quiet = widget, False
        widget._dom_classes = [f"rpg-{name}" for name in classes.split()]
        widget.observe(lambda _: None if self._quiet else setting.changed(), "value")

    def get(self) -> Any:
        return self.widget.value

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        self._quiet = True
        try:
            self._set(value, context)
        finally:
            self._quiet = False

    def _set(self, value: Any, context: Context) -> None:
        self.widget.value = value


class Slider(Single):
    def _set(self, value: Any, context: Context) -> None:
        # A slider would silently clamp a legal value that lies outside its usual range.
        self.widget.min, self.widget.max = min(self.widget.min, value), max(self.widget.max, value)
        self.widget.value = value


class Typed(Single):
    """Text that the kind itself reads: a list of numbers, or a number that may be left out."""

    def _set(self, value: Any, context: Context) -> None:
        parts = value if isinstance(value, list) else [value]
        self.widget.value = ", ".join(str(part) for part in parts if part is not None)


class Menu(Single):
    def __init__(self, kind: Kind, label: str, setting: Setting) -> None:
        super().__init__(w.Dropdown(description=label), "control choice", setting)
        self._kind = kind

    def _set(self, value: Any, context: Context) -> None:
        choices = self._kind.options(context) or {}
        options = tuple((label, plain(option)) for option, label in choices.items())
        with self.widget.hold_sync():
            if options != self.widget.options:
                self.widget.options = options
            values = [option for _, option in options]
            self.widget.index = values.index(value) if value in values else 0 if values else None


class Guided(Kind):
    """What a field's Guide offers. A value that it does not offer stays in the menu."""

    def __init__(self, field: Parameter) -> None:
        self._field = field
        self.value: Any = None

    def options(self, context: Context) -> dict[Any, str]:
        guide = self._field.guide
        offered = dict(_ask(guide.choices, context, {})) if guide else {}
        usual = self._field.kind.options(context) or {}
        if self.value not in offered:
            offered[self.value] = usual.get(self.value, str(self.value or "–"))
        return offered


def _ask(question: Callable[..., Any] | None, context: Context, otherwise: Any) -> Any:
    """A Guide's answer, if all that it needs is at hand."""
    if question is None:
        return otherwise
    needs, known = signature(question).parameters, context.arguments
    if any(name not in known and need.default is need.empty for name, need in needs.items()):
        return otherwise
    return question(**{name: known[name] for name in needs if name in known})


class Toggles(Editor):
    """Any of the choices that the game offers just now."""

    def __init__(self, kind: Kind, label: str, setting: Setting) -> None:
        self._kind, self._setting = kind, setting
        self._options: dict[Any, str] = {}
        self._toggles: list[Single] = []
        self._line = box("line")
        self.widget = box("stack", caption(label), self._line)

    def get(self) -> list[Any]:
        pairs = zip(self._options, self._toggles, strict=True)
        return [option for option, toggle in pairs if toggle.get()]

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        options = self._kind.options(context) or {}
        if options != self._options:
            self._options = options
            made = (w.ToggleButton(description=text) for text in options.values())
            self._toggles = [Single(toggle, "button toggle", self._setting) for toggle in made]
            replace_children(self._line, (toggle.widget for toggle in self._toggles))
        for option, toggle in zip(options, self._toggles, strict=True):
            toggle.show(option in value)
        set_visible(self.widget, options)


class Fields(Editor):
    """The fields of a record, on one line that wraps."""

    def __init__(self, kind: Nested, setting: Setting, title: str = "", first: str = "") -> None:
        inner = replace(setting, opens=None, sliders=False, titled=False)
        self._editors: dict[str, Editor] = {}
        self._kind = kind
        self._guided = {name: f for name, f in fields_of(kind.record).items() if f.guide}
        self._menus = {n: Guided(f) for n, f in self._guided.items() if f.guide and f.guide.choices}
        cells: list[Any] = []
        for name, field in fields_of(kind.record).items():
            opens = setting.opens if isinstance(field.kind, kinds.WholeNumber) else None
            label = first if first and not cells else field.label
            editor = editor_for(self._menus.get(name, field.kind), "" if opens else label, inner)
            self._editors[name] = editor
            if opens:
                opener = button(field.label, lambda n=name, o=opens: o(n), "opener")  # type: ignore[misc]
                cells.append(box("stack rows", opener, editor.widget))
            else:
                cells.append(editor.widget)
            if field.unlisted:
                set_visible(cells[-1], False)
        self.line = box("line full", *cells)
        self.widget = box("stack full", caption(title), self.line) if title else self.line

    def get(self) -> dict[str, Any]:
        return {name: editor.get() for name, editor in self._editors.items()}

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        if self._guided:
            context = self._guide(value, context)
        for name, editor in self._editors.items():
            editor.show(value[name], context)

    def _guide(self, value: Any, context: Context) -> Context:
        """Label and hide the guided fields. In the result, inner fields see this record too."""
        with suppress(RpgkitError):
            own = {self._kind.record.__name__.lower(): self._kind.parse(value)}
            context = context._replace(arguments={**context.arguments, **own})
        for name, field in self._guided.items():
            if field.guide and field.guide.label:
                label, widget = _ask(field.guide.label, context, True), self._editors[name].widget
                set_visible(widget, label)
                if label and widget.has_trait("description"):
                    widget.description = field.label if label is True else label
        for name, menu in self._menus.items():
            menu.value = value[name]
        return context


class Optionally(Editor):
    """A record that may be absent."""

    def __init__(self, kind: Nested, label: str, setting: Setting) -> None:
        self._present = editor_for(kinds.Flag(), label, setting)
        self._fields = Fields(kind, replace(setting, opens=None))
        self._fields.show(new_item(kind, []))
        self.widget = box("stack full", self._present.widget, self._fields.widget)

    def get(self) -> Any:
        return self._fields.get() if self._present.get() else None

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        self._present.show(value is not None)
        set_visible(self._fields.widget, value is not None)
        if value is not None:
            self._fields.show(value, context)


class Rows(Editor):
    """A list, with a row for each entry."""

    def __init__(self, kind: Kind, label: str, setting: Setting) -> None:
        self._kind, self._setting = kind, setting
        self._editors: list[Editor] = []
        self._context = NOWHERE
        parts = fields_of(kind.record).values() if isinstance(kind, Nested) else ()
        deep = len(parts) > 5 or any(isinstance(p.kind, kinds.Many | Nested) for p in parts)
        # Rows whose fields come and go cannot share one line of headings.
        deep |= any(p.guide and p.guide.label for p in parts)
        self._rows = box("stack rows deep" if deep else "stack rows flat")
        add = button(f"+ {label}", self._add, "quiet add", translate("Add"))
        self._label = label
        self.widget = box("stack full", self._rows, add)

    def get(self) -> list[Any]:
        return [editor.get() for editor in self._editors]

    def show(self, value: Any, context: Context = NOWHERE) -> None:
        self._context = context
        rows = list(self._rows.children[: len(value)])
        del self._editors[len(value) :]
        rows += [self._new_row(position) for position in range(len(rows), len(value))]
        for editor, item in zip(self._editors, value, strict=True):
            editor.show(item, context)
        replace_children(self._rows, rows)

    def _new_row(self, position: int) -> Any:
        inner = replace(self._setting, opens=None, sliders=False, titled=False)
        # The list's label heads its first column.
        editor = (
            Fields(self._kind, inner, first="" if self._setting.titled else self._label)
            if isinstance(self._kind, Nested)
            else editor_for(self._kind, self._label, inner)
        )
        self._editors.append(editor)
        row = editor.line if isinstance(editor, Fields) else box("line", editor.widget)
        row.remove_class("rpg-full")
        buttons = [button("✕", lambda: self._remove(position), "quiet", translate("Remove"))]
        if opens := self._setting.opens:
            buttons.insert(0, button(translate("Use"), lambda: opens(position), "opener"))
        own = row.children
        lists = [child for child in own if "rpg-full" in child._dom_classes]
        row.children = (*(child for child in own if child not in lists), *buttons, *lists)
        return row

    def _add(self) -> None:
        self._become([*self.get(), new_item(self._kind, self.get())])

    def _remove(self, position: int) -> None:
        self._become([item for index, item in enumerate(self.get()) if index != position])

    def _become(self, items: list[Any]) -> None:
        self.show(items, self._context)
        self._setting.changed()


def new_item(kind: Kind, others: list[Any]) -> Any:
    """A blank entry. If it needs a name, it gets one that is free."""
    blank = editable(kind.blank(NOWHERE))
    if isinstance(blank, dict) and blank.get("name") == "":
        return blank | {"name": free_name([other["name"] for other in others])}
    return free_name(others) if blank == "" else blank


def free_name(taken: list[str]) -> str:
    names = (translate("New {number}", number=number) for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def caption(text: str) -> Any:
    return w.HTML(str(escape(text)), _dom_classes=["rpg-caption"])


def editor_for(kind: Kind, label: str, setting: Setting) -> Editor:
    typed = {"description": label, "continuous_update": False}
    match kind:
        case kinds.WholeNumber(span) if setting.sliders and span.usual:
            slider = w.IntSlider(min=span.usual[0], max=span.usual[1], description=label)
            return Slider(slider, "slider", setting)
        case kinds.WholeNumber():
            return Single(w.IntText(**typed), "control number", setting)
        case kinds.Flag():
            return Single(w.Checkbox(description=label, indent=False), "flag", setting)
        case kinds.Text(prose=True):
            return Single(w.Textarea(rows=2, **typed), "control full", setting)
        case kinds.Text(suggest=suggest) if suggest:
            return Single(
                w.Combobox(options=list(suggest.words()), **typed), "control text", setting
            )
        case Nested():
            return Fields(kind, setting, "" if setting.titled else label)
        case kinds.Maybe(Nested() as inner):
            return Optionally(inner, label, setting)
        case kinds.Many(kinds.Offered() | kinds.Person() as inner):
            return Toggles(inner, label, setting)
        case kinds.Many(inner) if not isinstance(inner, kinds.WholeNumber):
            return Rows(inner, label, setting)
    if kind.options(NOWHERE) is not None:
        return Menu(kind, label, setting)
    return Typed(w.Text(**typed), "control text", setting)

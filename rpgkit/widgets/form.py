"""The controls of a rule, one for each parameter."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.rules import Rule
from rpgkit.rules.kinds import Context
from rpgkit.widgets.editors import Setting, editable, editor_for
from rpgkit.widgets.parts import Part, box


class Form(Part):
    def __init__(
        self,
        rule: Rule[..., Any],
        context: Context,
        given: Mapping[str, Any],
        changed: Callable[[], None],
    ) -> None:
        self._rule = rule
        setting = Setting(changed, sliders=True)
        self.editors = {
            p.name: editor_for(p.kind, p.label, setting) for p in rule.parameters.values()
        }
        self.widget = box("line spaced", *(editor.widget for editor in self.editors.values()))
        self._show(
            editable_values(rule._signature.starting(rule.example | dict(given), context)), context
        )

    def read(self, context: Context) -> dict[str, Any]:
        """The values, once each menu offers what the game and the controls above it now allow."""
        return self._show({name: editor.get() for name, editor in self.editors.items()}, context)

    def _show(self, values: dict[str, Any], context: Context) -> dict[str, Any]:
        parsed: dict[str, Any] = {}
        context = Context(context.scene, context.people, parsed)
        for name, editor in self.editors.items():
            editor.show(values[name], context)
            values[name] = editor.get()
            with suppress(RpgkitError):
                parsed[name] = self._rule.parameters[name].parse(values[name], context)
        return values


def editable_values(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: editable(value) for name, value in arguments.items()}

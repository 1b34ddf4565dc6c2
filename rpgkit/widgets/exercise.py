"""An exercise that marks the reader's answer."""

from functools import partial

import ipywidgets as w

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.kinds import NOWHERE, Flag
from rpgkit.rules.teaching import Exercise
from rpgkit.views.blocks import Paragraph
from rpgkit.views.exercises import explanation, question
from rpgkit.views.formats import text_of
from rpgkit.widgets.parts import Part, View, box, button


class Quiz(Part):
    def __init__(self, exercise: Exercise) -> None:
        self._exercise, self.verdict = exercise, View()
        if choices := self._choices():
            inputs = [button(text_of(choice), partial(self.mark, choice)) for choice in choices]
        else:
            example = translate("such as 2 in 3, or 65 %") if exercise.roll is None else ""
            reply = w.Text(description=translate("Your answer"), placeholder=example)
            reply._dom_classes = ["rpg-control", "rpg-choice"]
            reply.on_msg(lambda *_: self.mark(reply.value))  # Its only message is for Enter.
            inputs = [reply, button(translate("Check"), lambda: self.mark(reply.value), "primary")]
        asked = View(question(exercise))
        self.widget = box("stack", asked.widget, box("line spaced", *inputs), self.verdict.widget)

    def _choices(self) -> list[object]:
        if self._exercise.roll is None:
            return []
        kind = self._exercise.kind
        return [True, False] if isinstance(kind, Flag) else list(kind.options(NOWHERE) or ())

    def mark(self, reply: object) -> None:
        try:
            right = self._exercise.is_right(reply)
        except RpgkitError as hint:
            self.verdict.show([Paragraph(translate("Hint: {hint}", hint=hint), "warning")])
            return
        told = (
            Paragraph(translate("Right."), "good")
            if right
            else Paragraph(translate("Not quite."), "error")
        )
        self.verdict.show([told, *explanation(self._exercise)])

"""The panel: a rule, its controls, its odds, its formula and its dice."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import ipywidgets as w

from rpgkit.chance import Chance
from rpgkit.chance.core import Named, Sure
from rpgkit.language import translate
from rpgkit.play import Game
from rpgkit.rules import Character, Invitation, Report, Rule, Turn
from rpgkit.rules.kinds import Context
from rpgkit.rules.signatures import Nature
from rpgkit.rules.tables import tables_of
from rpgkit.views import journal, rules
from rpgkit.views.blocks import Block, Heading, Paragraph, Rolled
from rpgkit.views.describe import LAST_MOVES, last_moves
from rpgkit.views.formats import decimal
from rpgkit.widgets.form import Form
from rpgkit.widgets.parts import Part, View, box, button, error_text, replace_children, set_visible
from rpgkit.widgets.work import Worker


class Answer(NamedTuple):
    odds: Sequence[Block]
    working: Sequence[Block] = ()
    rolls: bool = True
    has_advice: bool = False


class Panel(Part):
    """With a game, a roll is a move of that game. `open_next` shows a move that it suggests."""

    def __init__(
        self,
        rule: Rule[..., Any],
        game: Game | None = None,
        arguments: Mapping[str, Any] | None = None,
        open_next: Callable[[Invitation], None] | None = None,
        introduction: Sequence[Block] | None = None,
    ) -> None:
        self.rule, self._game, self._open_next = rule, game, open_next
        self._given = dict(arguments or {})
        self._rolls: deque[Rolled] = deque(maxlen=LAST_MOVES)
        self._worker = Worker(self._show, self._show_progress)
        self.form = Form(rule, self._context(), self._given, self.refresh)
        self._build(rules.introduce(rule) if introduction is None else introduction)
        self._unsubscribe = game.subscribe(self._follow_game) if game else lambda: None
        self._follow_game()

    def _build(self, introduction: Sequence[Block]) -> None:
        self.odds, self.error, self.latest, self.earlier = View(), View(), View(), View()
        self.latest.widget.add_class("rpg-latest")
        self.formula = View(math=True)
        self.roll_button = button(translate("Roll"), self.roll, "primary")
        self.faces = w.Text(
            placeholder=translate("or type real dice: 3 5 …"),
            tooltip=translate("The faces thrown at the table"),
            _dom_classes=["rpg-control", "rpg-text", "rpg-faces"],
        )
        self.secret = w.Checkbox(description=translate("Secret"), indent=False)
        self.advice = w.ToggleButton(description=translate("Advice"))
        self.secret.add_class("rpg-flag")
        self.advice._dom_classes = ["rpg-button", "rpg-toggle", "rpg-add"]
        self.advice.observe(lambda _: self.refresh(), "value")
        self.stop_button = button(translate("Stop"), self._stop, "add")
        self._prompts = box("line")
        actions = box("line bar", self.roll_button, self.faces, self.secret)
        set_visible(self.secret, self._game)
        controls = [
            self.form.widget,
            actions,
            self.error.widget,
            self._prompts,
            self.latest.widget,
        ]
        answers = [self.odds.widget, self.stop_button, self.advice, self.formula.widget]
        calculates = self.rule.nature is Nature.CALCULATION
        for widget in (actions, self._prompts, self.latest.widget, self.earlier.widget):
            set_visible(widget, not calculates)
        self.widget = box(
            "stack",
            View(introduction).widget,
            box(
                "stack" if calculates else "columns",
                box("stack", *controls),
                box("stack", *answers),
            ),
            View(rules.rulings_beside(self.rule)).widget,
            self.earlier.widget,
        )

    def refresh(self) -> None:
        with self.error.reporting(), tables_of(self._game and self._game.scene):
            context = self._context()
            values, advised = self.form.read(context), self.advice.value
            self._worker.run(lambda: self._answer(values, context, advised))

    def wait(self) -> None:
        """Return once the odds on show are those of the controls."""
        self._worker.wait()

    def roll(self) -> None:
        with self.error.reporting(), tables_of(self._game and self._game.scene):
            context = self._context()
            values = self.form.read(context)
            faces = (
                (self.faces.value.strip() or None) if self.faces.layout.display is None else None
            )
            if self._game:
                self._game.play(self.rule, faces=faces, secret=self.secret.value, **values)
            else:
                arguments = self.rule._signature.bind(values, context)
                roll = self.rule(**arguments).roll(faces=faces)
                facts = rules.argument_facts(self.rule, arguments)
                self._rolls.append(journal.describe_roll(roll, " · ".join(map(" ".join, facts))))
                self._show_rolls(journal.latest_first(self._rolls))
            self.faces.value = ""

    def close(self) -> None:
        self._worker.cancel()
        self._unsubscribe()
        super().close()

    def _context(self) -> Context:
        context = self.rule._context(self._game.scene if self._game else None)
        # A character who was passed in stays on offer, before a ready-made one of the same name.
        guests = [value for value in self._given.values() if isinstance(value, Character)]
        return context if self._game else context._replace(people=[*guests, *context.people])

    def _answer(self, values: dict[str, Any], context: Context, advised: bool) -> Answer:
        try:
            result = self.rule._apply(context.scene, self.rule._signature.bind(values, context))[1]
            odds = rules.describe_result(result)
            advice: Callable[[], Report] | None = getattr(result, "advice", None)
            working = [advice()] if advice and advised else rules.describe_working(result)
        except Exception as error:
            return Answer([Paragraph(error_text(error), "warning")], rolls=self._rolled_last())
        rolls = not isinstance(result, Turn) or not isinstance(result.chance, Sure)
        return Answer(odds, working, rolls, isinstance(result, Turn) and advice is not None)

    def _rolled_last(self) -> bool:
        return bool(self.faces.layout.display is None)

    def _show(self, answer: Answer) -> None:
        self.odds.show(answer.odds)
        self.formula.show(answer.working)
        label = translate("Roll") if answer.rolls else translate("Apply")
        self.roll_button.description = self.roll_button.tooltip = label
        set_visible(self.faces, answer.rolls)
        set_visible(self.advice, answer.has_advice)
        set_visible(self.stop_button, False)

    def _show_progress(self, seconds: float) -> None:
        text = translate("Working out the exact odds… {time} s", time=decimal(Fraction(seconds), 1))
        self.odds.show([Paragraph(text, "muted")])
        self.formula.show([])
        set_visible(self.stop_button, True)

    def _stop(self) -> None:
        self._worker.cancel()
        self.odds.show([Paragraph(translate("Stopped. Change a control to start again."), "muted")])
        set_visible(self.stop_button, False)

    def _show_rolls(self, rolls: Sequence[Block]) -> None:
        self.latest.show(rolls[:1])
        title = Heading(translate("Earlier"), minor=True)
        self.earlier.show([title, *rolls[1:]] if rolls[1:] else [])

    def _follow_game(self) -> None:
        self.refresh()
        if self._game:
            self._show_rolls(last_moves(self._game))
            if open_next := self._open_next:
                offers = self._game.system.prompts(self._game.scene)
                made = [button(o.label, lambda o=o: open_next(o), "opener") for o in offers]  # type: ignore[misc]
                replace_children(self._prompts, made)


def chance_panel(chance: Chance[Any]) -> Panel:
    """A panel for dice that belong to no rule, and so have no controls."""

    def dice() -> Chance[Any]:
        return chance

    title = [Heading(chance.title)] if isinstance(chance, Named) else []
    return Panel(Rule(dice), introduction=title)

"""Live views that belong to no game: a panel, a forecast, what changed, and an exercise."""

from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import Forecast
from rpgkit.play.table.rematches import rematches
from rpgkit.rules import Invitation, Scene
from rpgkit.rules.rulebook.changes import Changes
from rpgkit.rules.rulebook.teaching import Dilemma, Exercise
from rpgkit.rules.values.kinds import NOWHERE, Flag
from rpgkit.views.changes import describe_changes, describe_rematches
from rpgkit.views.drawing.blocks import Block, Paragraph
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.exercises import explanation, question
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.live.work import Job
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.forecast import Outlook


class LonePanel(Surface):
    def __init__(self, invitation: Invitation, title: str | None = None) -> None:
        super().__init__()
        self.panel = Panel(self)
        self.panel.open(invitation)
        self.panel.heading = title

    def html(self) -> Markup:
        return render("alone", title="", inside=self.panel.shown())


class LoneForecast(Surface):
    def __init__(self, forecast: Forecast) -> None:
        super().__init__()
        self.outlook = Outlook(self, forecast)

    def html(self) -> Markup:
        return render("alone", title=translate("Is this fight fair?"), inside=self.outlook.shown())


class LoneChanges(Surface):
    """What moved, and under it the fights as they are played."""

    def __init__(self, changes: Changes) -> None:
        super().__init__()
        self._changes, self._fights = changes, rematches(changes.before, changes.after)
        self._job: Job | None = None
        self._page: list[Block] = []

    @command
    def on_stop(self) -> None:
        if self._job:
            self._job.stop()

    @command
    def on_resume(self) -> None:
        self.on_stop()
        self._job = None

    def _advance(self) -> bool:
        return any(forecast.advance() for fight in self._fights for forecast in fight.forecasts)

    def html(self) -> Markup:
        with self._changes.after.speaking(Scene):
            self._page = self._page or describe_changes(self._changes, fights=False)
            job = self._job = self._job or self.start(Job(self._advance, sliced=True))
            inside = render(
                "changes",
                blocks=self._page[1:] + (describe_rematches(self._fights) if self._fights else []),
                job=job,
                problem=error_text(job.error) if job.error else "",
            )
        return render("alone", title=translate("What did I change?"), inside=inside)


class Quiz(Surface):
    """An exercise that marks the reader's answer, and says why."""

    def __init__(self, exercise: Exercise | Dilemma) -> None:
        super().__init__()
        self.show(exercise)

    def show(self, exercise: Exercise | Dilemma) -> None:
        self._exercise, self.reply, self.chosen = exercise, "", -1
        self._verdict: list[Block] = []

    def _choices(self) -> list[Any]:
        exercise = self._exercise
        if isinstance(exercise, Dilemma):
            return exercise.choices
        if exercise.roll is None:
            return []
        return (
            [True, False]
            if isinstance(exercise.kind, Flag)
            else list(exercise.kind.options(NOWHERE) or ())
        )

    @command
    def on_type(self, reply: str) -> None:
        self.reply = reply

    @command
    def on_choose(self, place: int) -> None:
        self.chosen = place
        self._mark(self._choices()[place])

    @command
    def on_check(self) -> None:
        self._mark(self.reply)

    def _mark(self, reply: Any) -> None:
        exercise = self._exercise
        try:
            right = exercise.is_right(reply)
        except RpgkitError as hint:
            self._verdict = [Paragraph(translate("Hint: {hint}", hint=hint), "warning")]
            return
        self._verdict = self.marked(right, reply)

    def marked(self, right: bool, reply: Any) -> list[Block]:
        exercise = self._exercise
        verdict = translate("Right.") if right else translate("Not quite.")
        why = exercise.reasons[reply] if isinstance(exercise, Dilemma) else ""
        told = Paragraph(f"{verdict} {why}".strip(), "good" if right else "error")
        return [told, *([] if isinstance(exercise, Dilemma) else explanation(exercise))]

    def drawn(self, asked: list[Block]) -> Markup:
        exercise = self._exercise
        guessing = isinstance(exercise, Exercise) and exercise.roll is None
        return render(
            "quiz",
            part=self,
            asked=asked,
            verdict=self._verdict,
            choices=list(map(text_of, self._choices())),
            long=isinstance(exercise, Dilemma),
            example=translate("such as 2 in 3, or 65 %") if guessing else "",
        )

    def html(self) -> Markup:
        return render("alone", title="", inside=self.drawn(question(self._exercise)))

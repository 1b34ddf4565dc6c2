"""Practice, live: a rehearsal's table with its coach, drills, and what to do next."""

from time import monotonic
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.learning import Drill, Run, drill
from rpgkit.learning.progress import NextSteps, progress_in, read_progress
from rpgkit.learning.telling import (
    as_a_good_one,
    call_label,
    describe_verdict,
    player_of,
    ruling_in_words,
)
from rpgkit.rules import Invitation, Rule, names
from rpgkit.rules.values.kinds import Text
from rpgkit.views.drawing.blocks import Block, Paragraph
from rpgkit.views.rulebook.lessons import lesson_named
from rpgkit.widgets.live.commands import command, digest, stale
from rpgkit.widgets.live.markup import draw, render
from rpgkit.widgets.live.surface import Message, Part, Surface
from rpgkit.widgets.standalone import Quiz
from rpgkit.widgets.table import GameTable

SECONDS_A_DRILL = 45
# What was missed comes back after so many others.
_BETWEEN_RETURNS = 2


class Coach(Part):
    """It stands over the table. `written` is the learner's own text, once they have sent it."""

    def __init__(self, table: "RehearsalTable", run: Run) -> None:
        super().__init__(table, "coach")
        self.table, self.run = table, run
        self.is_briefed = bool(run.played)
        self._fresh()

    def _fresh(self) -> None:
        self.shows, self.draft = "", ""
        self.written: str | None = None
        if not self.run.done and (who := self.run.beat.who) in names(self.game.scene.characters):
            self.table.sheet.choose(who)

    @property
    def revision(self) -> str:
        return digest(len(self.run.played), not self.run.done and self.run.beat.tries)

    @command
    def on_begin(self) -> None:
        self.is_briefed = True
        self.surface.focus("coach")

    @command
    def on_call(self, place: int) -> None:
        self.require_seen(self.revision)
        self.run.call(self.run.beat.calls[place])
        self.surface.focus("coach")

    @command
    def on_show(self, what: str) -> None:
        self.shows = "" if self.shows == what else what

    @command
    def on_set_up(self) -> None:
        if not isinstance(model := self.run.beat.model, Invitation):
            raise stale()
        self.table.panel.open(model)
        self.surface.focus("roll")

    @command
    def on_draft(self, text: str) -> None:
        self.draft = Text(prose=True).parse(text)

    @command
    def on_compare(self) -> None:
        self.written = self.draft

    @command
    def on_take_back(self) -> None:
        self.require_seen(self.revision)
        self.run.take_back()
        self._fresh()

    @command
    def on_next(self) -> None:
        self.require_seen(self.revision)
        run = self.run
        run.go_on()
        self._fresh()
        self.surface.focus("coach")
        if run.done:
            share = sum(beat.tries[0] for beat in run.played) / len(run.played)
            with progress_in(self.game.system) as progress:
                name = run.rehearsal.path.stem
                progress.rehearsed[name] = max(share, progress.rehearsed.get(name, 0))

    @command
    def on_again(self) -> None:
        self.table.again = self.run.rehearsal.start()

    def html(self) -> Markup:
        run, system = self.run, self.game.system
        beat = None if run.done else run.beat
        return render(
            "coach",
            part=self,
            run=run,
            beat=beat,
            speaker=player_of(beat.who) if beat else "",
            calls=list(map(call_label, beat.calls)) if beat else [],
            model=as_a_good_one(ruling_in_words(self.game.scene, beat.model))
            if beat and not beat.verdict
            else "",
            verdict=describe_verdict(beat.verdict) if beat and beat.verdict else [],
            roll=self.table.journal.tell(beat.result.roll)
            if beat and beat.result and beat.result.roll
            else None,
            lesson=lesson_named(system, beat.lesson) if beat else None,
            share=100 * beat.place // len(run.rehearsal.script.beats) if beat else 100,
        )


class RehearsalTable(GameTable):
    def __init__(self, run: Run) -> None:
        super().__init__(run.game, may_open_seats=False)
        self.coach = Coach(self, run)
        self.again: Run | None = None

    def catch_up(self, elsewhere: bool = False) -> None:
        if not elsewhere:
            self.coach.run.follow()
        super().catch_up(elsewhere)

    def after_move(self, made: Rule[..., Any]) -> None:
        super().after_move(made)
        self.focus("coach")

    def receive(self, message: Any) -> None:
        super().receive(message)
        if run := self.again:
            send = self._send
            self.close()
            RehearsalTable.__init__(self, run)
            self.connect(send)
            self.receive({"hello": True})

    def extras(self) -> Message:
        """Nothing of a rehearsal is worth keeping for a reload."""
        return {key: value for key, value in super().extras().items() if key == "players"}


class Drills(Quiz):
    """One drill after another. What was missed comes back, until it is got right."""

    def __init__(self, first: Drill) -> None:
        super().__init__(first)
        self.drill, self.is_timed, self.asked, self.right = first, False, 0, 0
        self._began, self._is_marked = monotonic(), False

    @command
    def on_timed(self, is_timed: bool) -> None:
        self.is_timed, self._began = is_timed, monotonic()

    @command
    def on_next(self) -> None:
        system = self.drill.system
        missed = getattr(read_progress().get(system.id), "missed", [])
        is_due = bool(missed) and self.asked % (_BETWEEN_RETURNS + 1) == _BETWEEN_RETURNS
        try:
            self.drill = drill(system, topic=missed[0] if is_due else "")
        except RpgkitError:  # The rules have changed since it was missed.
            self.drill = drill(system)
        self.show(self.drill)
        self._began, self._is_marked = monotonic(), False
        self.focus("reply")

    def marked(self, right: bool, reply: Any) -> list[Block]:
        seconds, topic = round(monotonic() - self._began), self.drill.topic
        is_late = self.is_timed and seconds > SECONDS_A_DRILL
        told = [translate("Right.") if right else translate("Not quite.")]
        if self.is_timed:
            told.append(
                translate("Too slow: {seconds} s.", seconds=seconds) if is_late else f"{seconds} s."
            )
        blocks = [Paragraph(" ".join(told), "good" if right and not is_late else "error")]
        if not self._is_marked:
            self._is_marked, counts = True, right and not is_late
            self.asked, self.right = self.asked + 1, self.right + counts
            try:
                with progress_in(self.drill.system) as progress:
                    progress.right += counts
                    progress.missed = [
                        *(t for t in progress.missed if t != topic),
                        *[topic] * (not counts),
                    ]
            except RpgkitError as problem:
                blocks.append(Paragraph(str(problem), "warning"))
        self.focus("next")
        return [*blocks, *self.drill.correction()]

    def _speaking(self) -> Any:
        return self.drill.system.speaking(self.drill.system.scene, self._language)

    def html(self) -> Markup:
        inside = render(
            "drills",
            part=self,
            is_marked=self._is_marked,
            seconds=SECONDS_A_DRILL,
            quiz=self.drawn(list(self.drill.asked)),
        )
        return render("alone", title="", inside=inside)


class WhatNext(Surface):
    def __init__(self, steps: NextSteps) -> None:
        super().__init__()
        self._steps = steps

    def html(self) -> Markup:
        inside = Markup('<div class="card">{}</div>').format(draw(self._steps.for_this_learner()))
        return render("alone", title="", inside=inside)

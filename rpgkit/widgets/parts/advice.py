"""What should the ogre do? The ranking is worked out behind the page, and a click opens a move."""

from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, translate
from rpgkit.play import Advice
from rpgkit.views import advice as told
from rpgkit.widgets.live.commands import command, the_one
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.live.work import Job
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.forecast import Sizing


class Adviser(Part):
    """It takes the sides from the forecast's, and asks again when the game moves on."""

    def __init__(self, surface: Surface, panel: Panel, sizing: Sizing) -> None:
        super().__init__(surface, "advice")
        self._panel, self._sizing = panel, sizing
        self.who, self._problem = "", ""
        self._advice: Advice | None = None
        self._job: Job | None = None
        self._asked: tuple[str, Any] = "", None

    def title(self) -> str:
        return translate("What should {name} do?", name=cast_words(self.who))

    @command
    def on_ask(self, who: str) -> None:
        self.who, self._asked = who, ("", None)
        self.surface.show_view(self.name)

    @command
    def on_stop(self) -> None:
        if self._job:
            self._job.stop()

    @command
    def on_resume(self) -> None:
        if self._advice and self._job and self._job.stopped:
            self._job = self.surface.start(Job(self._advice.advance, sliced=True))

    @command
    def on_take(self, wanted: str) -> None:
        options = self._advice.latest if self._advice else ()
        offer = the_one(wanted, [option.invitation for option in options if option.invitation])
        self._panel.open(offer)
        self.surface.show_view()
        self.surface.focus("roll")

    def _ask(self) -> None:
        if self._job:
            self._job.drop()
        self._asked, self._problem = (self.who, self.game.scene), ""
        try:
            self._advice = self.game.advise(self.who, **self._sizing.asking(self.game))
            self._job = self.surface.start(Job(self._advice.advance, sliced=True))
        except RpgkitError as error:
            self._advice, self._job, self._problem = None, None, error_text(error)

    def html(self) -> Markup:
        if self._asked[0] != self.who or self._asked[1] is not self.game.scene:
            self._ask()
        advice, job = self._advice, self._job
        is_ranked = bool(advice and advice.latest)
        return render(
            "advice",
            job=job,
            problem=error_text(job.error) if job and job.error else self._problem,
            rows=told.ranked(advice) if advice else [],
            verdict=told.verdict(advice) if advice and is_ranked else "",
            basis=told.basis(advice) if advice and is_ranked else "",
            premises=told.premises(advice) if advice else [],
        )

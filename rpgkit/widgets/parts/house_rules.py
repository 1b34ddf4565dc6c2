"""House rules: the table's settings, and what a change would do before it is made."""

from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, translate
from rpgkit.play.storage import files
from rpgkit.play.storage.house_rules import read_house_rules, write_house_rules
from rpgkit.rules import System
from rpgkit.views.changes import changes_in_brief
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Part, Surface, Upload
from rpgkit.widgets.live.work import Job
from rpgkit.widgets.panels.controls import Surroundings, control


def has_house_rules(system: System) -> bool:
    """Whether there is anything for the view to list."""
    return bool(system.adjustable or system.has_code)


class HouseRules(Part):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "house_rules")
        self._wanted: dict[str, int] = {}
        self._asked: object = None
        self._job: Job | None = None

    def title(self) -> str:
        return translate("House rules")

    @property
    def pending(self) -> dict[str, int]:
        """The values that are chosen here, and are not yet the table's."""
        now = self.game.edition.settings
        return {name: value for name, value in self._wanted.items() if value != now[name]}

    @command
    def on_change(self, how: str, path: list[str], value: Any) -> None:
        setting = self.game.system.setting(path[0])
        self._choose({setting.name: setting.read(value)})

    def _choose(self, values: dict[str, int]) -> None:
        self._wanted |= values
        self._wanted = self.pending

    @command
    def on_rulebook(self) -> None:
        self._choose({setting.name: setting.by_the_book for setting in self.game.system.adjustable})

    @command
    def on_cancel(self) -> None:
        self._wanted = {}

    @command
    def on_apply(self) -> None:
        for name, value in self.pending.items():
            self.game.house_rule(name, value)
        self._wanted = {}

    @command
    def on_stop(self) -> None:
        if self._job:
            self._job.stop()

    @command
    def on_save(self) -> None:
        shown = self.game.edition.with_settings(self.pending)
        self.surface.download(
            f"{shown.id} {self.title().lower()}", ".toml", write_house_rules(shown)
        )

    @command
    def on_open(self, file: Upload) -> None:
        with files.about(file.name):
            theirs = read_house_rules(file.data)
            if theirs.stock.id != self.game.system.stock.id:
                raise RpgkitError("these are house rules for {game}.", game=theirs.stock.title)
        self._choose(theirs.settings)

    def _preview(self) -> Job | None:
        edition, pending = self.game.edition, self.pending
        asked = edition, pending, current_language(), getattr(self.game.scene, "tables", ())
        if asked != self._asked:
            self.on_stop()
            self._asked, self._job = asked, None
            if pending:
                changes = edition.with_settings(pending).changes(since=edition)
                self._job = self.surface.start(Job(lambda: changes_in_brief(changes)))
        return self._job

    def html(self) -> Markup:
        edition, pending, job = self.game.edition, self.pending, self._preview()
        values, stock = edition.settings | pending, edition.stock.rules
        controls = [
            control(
                s.kind, translate(s.english), (s.name,), values[s.name], Surroundings(sliders=True)
            )
            for s in edition.adjustable
        ]
        own = [rule for name, rule in edition.rules.items() if rule != stock.get(name)]
        return render(
            "house_rules",
            part=self,
            edition=edition,
            settings=list(zip(edition.adjustable, controls, strict=True)),
            values=values,
            pending=pending,
            job=job,
            problem=error_text(job.error) if job and job.error else "",
            departs=any(values[s.name] != s.by_the_book for s in edition.adjustable),
            replaced=[rule for rule in own if rule.name in stock],
            added=[rule for rule in own if rule.name not in stock],
        )

"""A proposal in the game master's panel."""

from typing import Any

from rpgkit.play.table.proposals import Proposal
from rpgkit.rules import Invitation
from rpgkit.rules.calling.owners import Path, arguments_from, choices_of, paths_in
from rpgkit.rules.values.records import as_given
from rpgkit.widgets.panels.form import Form


class Review:
    """`answering_for` are the seated players whose part the game master takes."""

    def __init__(self, asked: Proposal, answering_for: tuple[str, ...] = ()) -> None:
        self.asked, self.line, self.answering_for = asked, asked.line, answering_for
        self.rule = asked.rule
        self._as_opened: dict[Path, Any] = {}

    def invitation(self) -> Invitation:
        return self.rule.invite(**arguments_from(self.asked.unsealed()))

    def afresh(self) -> Invitation:
        """The same move by the same person, with nothing else chosen."""
        actor = self.rule.actor
        return self.rule.invite(**({actor: self.line["by"]} if actor else {}))

    def opened_in(self, form: Form) -> None:
        self._as_opened = dict(paths_in(self.rule, as_given(form.values)))

    def terms(self, form: Form) -> dict[str, Any]:
        """What the game master has changed."""
        now = paths_in(self.rule, as_given(form.values))
        chosen = dict(paths_in(self.rule, as_given(form.chosen)))
        changed = {p: v for p, v in now if p in chosen and v != self._as_opened.get(p)}
        return arguments_from(changed)

    @property
    def awaited(self) -> list[str]:
        return [name for name in self.asked.awaited if name not in self.answering_for]

    def sealed(self) -> set[Path]:
        players = self.asked.game.seating.seated.difference(self.answering_for)
        choices = choices_of(self.rule, self.line["arguments"])
        return {
            path for path, choice in choices.items() if choice.sealed and choice.owner in players
        }

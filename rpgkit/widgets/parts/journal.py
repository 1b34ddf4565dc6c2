"""The journal: the latest result first, with what may follow it, back to the first move."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from rpgkit.chance.results.rolls import Throw
from rpgkit.language import current_language, fold
from rpgkit.play import Entry
from rpgkit.rules import Invitation, Reminder
from rpgkit.views.drawing.blocks import Rolled
from rpgkit.views.story.journal import account_of, follows_on
from rpgkit.widgets.live.commands import command, digest, id_of, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part
from rpgkit.widgets.panels.panel import Panel

PAGE = 20


class Account(NamedTuple):
    """A move in words, with its dice by whose they are."""

    account: Rolled
    hands: Sequence[tuple[str, Sequence[Throw]]]
    follows: bool
    succeeded: bool | None
    words: str


def tell(entry: Entry) -> Account:
    account = account_of(entry)
    owners = entry.line.get("throwers") or [""] * len(account.dice)
    runs = groupby(zip(owners, account.dice, strict=False), lambda die: die[0])
    hands = [(owner, [die for _, die in run]) for owner, run in runs]
    said = [account.title, account.verdict, *account.details, *account.changes]
    words = fold(" ".join([*said, rule.title if (rule := entry.rule) else ""]))
    return Account(account, hands, follows_on(entry), entry.succeeded, words)


def threads(told: Sequence[Account]) -> list[list[Account]]:
    """Each roll with the moves that follow from it, the latest first."""
    groups: list[list[Account]] = []
    for move in told:
        groups[-1].append(move) if move.follows and groups else groups.append([move])
    return groups[::-1]


class JournalPart(Part):
    """`length` is how many moves a page shows."""

    def __init__(self, panel: Panel, length: int = PAGE) -> None:
        super().__init__(panel.surface, "journal")
        self._panel, self._length = panel, length
        self.query, self.page, self.searching, self.sharing = "", 0, False, False
        self._told: dict[tuple[int, str], tuple[Entry, Account]] = {}

    @command
    def on_tools(self) -> None:
        self.searching, self.query, self.page = not self.searching, "", 0
        self.surface.focus("journal-search")

    @command
    def on_find(self, query: str) -> None:
        self.query, self.page = query, 0

    @command
    def on_page(self, page: int) -> None:
        self.page = page

    @command
    def on_share(self, shared: bool) -> None:
        self.sharing = shared

    @command
    def on_note(self, text: str) -> None:
        if text.strip():
            self.game.note(text, secret=not self.sharing)
            self.sharing = False

    @command
    def on_offer(self, wanted: str) -> None:
        self._panel.offer(the_one(wanted, self._offers(), self.id_of))

    @command
    def on_remind(self, wanted: str) -> None:
        offers = (reminder.offer for reminder in self._reminders() if reminder.offer)
        self._panel.offer(the_one(wanted, offers, self.id_of), at_once=True)

    def id_of(self, offer: Invitation) -> str:
        """An offer that follows a roll is no longer the same one once that roll has changed."""
        rule, scene = offer.rule, self.game.scene
        followed = [getattr(scene, field) for field in rule.follows]
        if rule.follow_up:
            followed.append(rule.starting(scene, offer.arguments).get(rule.follow_up))
        return digest(id_of(offer), followed)

    def _offers(self) -> Sequence[Invitation]:
        system, scene = self.game.system, self.game.scene
        # A move that the scene's card offers anyway would seem to follow from the roll.
        on_card = system.scene_actions(scene) if system.scene_actions and self._panel.table else ()
        shown = {offer.rule for offer in on_card}
        return [o for o in system.prompts(scene) if o.arguments or o.rule not in shown]

    def _reminders(self) -> Sequence[Reminder]:
        return ask(self.game.scene) if (ask := self.game.system.reminders) else ()

    def _tell(self, entry: Entry) -> Account:
        key = id(entry), current_language()
        if key not in self._told:
            self._told[key] = entry, tell(entry)
        return self._told[key][1]

    def html(self) -> Markup:
        entries: list[Any] = self.game.history.done
        if words := [fold(word) for word in self.query.split()]:
            entries = [
                entry for entry in entries if all(word in self._tell(entry).words for word in words)
            ]
        last_page = max(len(entries) - 1, 0) // self._length
        page = min(self.page, last_page)
        stop = len(entries) - page * self._length
        told = [self._tell(entry) for entry in entries[max(stop - self._length, 0) : stop]]
        now = not page and not words
        return render(
            "journal",
            part=self,
            threads=threads(told),
            page=page,
            last_page=last_page,
            now=now,
            offers=self._offers() if now else (),
            reminders=self._reminders() if now else (),
            moves=len(self.game.history.done),
            table=self._panel.table,
        )

"""The journal: the latest result first, with what may follow it, back to the first move."""

from collections.abc import Sequence

from markupsafe import Markup

from rpgkit.language import current_language, translate
from rpgkit.play import Entry
from rpgkit.play.moves import edits
from rpgkit.rules import Invitation, Reminder
from rpgkit.views.story.finding import Index
from rpgkit.views.story.journal import picture_of, reasons_of
from rpgkit.widgets.live.commands import command, digest, id_of, stale, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.accounts import Teller, threads

PAGE = 20


class JournalPart(Part):
    """`length` is how many moves a page shows, and `draft` is the note being written."""

    def __init__(self, panel: Panel, length: int = PAGE) -> None:
        super().__init__(panel.surface, "journal")
        self._panel, self._length, self.tell = panel, length, Teller()
        self.query, self.page, self.searching, self.sharing, self.draft = "", 0, False, False, ""
        self.unfolded = ""
        self._moves = 0
        self._index: Index | None = None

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
    def on_draft(self, text: str) -> None:
        self.draft = text

    @command
    def on_note(self) -> None:
        if self.draft.strip():
            self.game.note(self.draft, secret=not self.sharing)
            self.draft, self.sharing = "", False

    @command
    def on_why(self, mark: str) -> None:
        self.unfolded = "" if self.unfolded == mark else mark
        if self.unfolded:
            self.surface.focus("why")

    @command
    def on_share_note(self, place: int, mark: str) -> None:
        self.game.note(self._at(place, mark).line["arguments"]["text"], secret=False)
        self.unfolded = ""

    @command
    def on_undo_to(self, place: int, mark: str) -> None:
        def later() -> int:
            self._at(place, mark)
            return sum(undoable > place for undoable in self.game.history.undoable())

        def undo() -> None:
            if later() != count:
                raise stale()
            self.game.undo(count)

        count = later()
        question = translate("Undo every move after this one ({count})?", count=count)
        self.surface.ask(question, (translate("Undo them"), undo))

    def _at(self, place: int, mark: str) -> Entry:
        done = self.game.history.done
        if place not in range(len(done)) or _mark(place, done[place]) != mark:
            raise stale()
        return done[place]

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

    def _places(self) -> Sequence[int]:
        done = self.game.history.done
        if not self.query.strip():
            return range(len(done))
        if self._index is None or self._index.language != current_language():
            self._index = Index(self.game.system)
        return self._index.find(self.query, done)

    def html(self) -> Markup:
        history, places = self.game.history, self._places()
        last_page = max(len(places) - 1, 0) // self._length
        page = min(self.page, last_page)
        stop = len(places) - page * self._length
        shown = {place: history.done[place] for place in places[max(stop - self._length, 0) : stop]}
        if self._moves != len(history.done):  # The next roll needs the room again.
            self._moves, self.unfolded = len(history.done), ""
        now = not page and not self.query.strip()
        undo = history.undoing()
        return render(
            "journal",
            part=self,
            panel=self._panel,
            threads=threads(list(map(self.tell, shown.values()))),
            addresses={e.identity: (place, _mark(place, e)) for place, e in shown.items()},
            # Undo can go back to a move at one of these places.
            behind=range(
                history.set_up - 1, len(history.done) - 1 - undo.get("past", 0) if undo else 0
            ),
            is_own_note=lambda entry: entry.move == edits.note.id and entry.secret,
            reasons_of=reasons_of,
            picture_of=picture_of,
            page=page,
            last_page=last_page,
            now=now,
            offers=self._offers() if now else (),
            reminders=self._reminders() if now else (),
            moves=len(history.done),
        )


def _mark(place: int, entry: Entry) -> str:
    line = entry.line
    return digest(place, line["move"], line["dice"], line["changes"], line["arguments"].get("text"))

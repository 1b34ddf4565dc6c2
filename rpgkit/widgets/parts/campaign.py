"""A campaign: its evenings with their recaps, and its handouts."""

import datetime

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.pace import uncollected
from rpgkit.play.history.evenings import handout_on_show, moves_of
from rpgkit.play.moves import edits
from rpgkit.play.storage import files, pictures
from rpgkit.rules import step
from rpgkit.views import journal_csv, luck, recap
from rpgkit.views.drawing.blocks import Image
from rpgkit.views.story.exports import entries_for
from rpgkit.views.story.journal import picture_of
from rpgkit.views.story.recaps import describe_recap, evening_title
from rpgkit.widgets.live.commands import command, digest, stale, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface, Upload
from rpgkit.widgets.live.work import Job
from rpgkit.widgets.parts.accounts import Teller

_MOST_MOVES_SHOWN = 100


class Recap(Part):
    """`evening` is the one that is told: -1 follows the last, and None is the whole campaign."""

    def __init__(self, surface: Surface, tell: Teller) -> None:
        super().__init__(surface, "recap")
        self._tell, self.secrets = tell, False
        self.evening: int | None = -1
        self.writing: Job | None = None

    def title(self) -> str:
        return translate("Recap and luck")

    @property
    def is_writing(self) -> bool:
        return bool(self.writing and self.writing.running)

    @command
    def on_secrets(self, secrets: bool) -> None:
        self.secrets = secrets

    @command
    def on_evening(self, evening: int | None) -> None:
        moves_of(self.game.history, evening)
        self.evening = evening

    @command
    def on_save(self, suffix: str) -> None:
        if self.is_writing:
            raise RpgkitError("Wait until the last download is ready.")
        game, secrets, evening = self.game.as_it_stands(), self.secrets, self.evening

        @uncollected()
        def write() -> None:
            text = (
                journal_csv(game, secrets=secrets, evening=evening)
                if suffix == ".csv"
                else recap(game, secrets=secrets, html=suffix == ".html", evening=evening)
            )
            with self.surface.lock:
                stem = f"{game.system.id}-journal{'-gm' if secrets else ''}"
                self.surface.download(stem, suffix, text)

        # A campaign's takes seconds, and the players' moves must not wait for it.
        self.writing = self.surface.start(Job(write, sliced=True))

    def html(self) -> Markup:
        game, evenings = self.game, self.game.evenings
        if self.evening is not None and self.evening >= len(evenings):
            self.evening = -1
        untitled = translate("First evening")
        options: list[tuple[int | None, str]] = [
            (
                number if number < len(evenings) else -1,
                f"{number}. {evening_title(title, date) or untitled}",
            )
            for number, (title, date, _) in enumerate(evenings, 1)
        ]
        entries = entries_for(game, self.secrets, self.evening, _MOST_MOVES_SHOWN)
        return render(
            "recap",
            part=self,
            evenings=[*options[::-1], (None, translate("The whole campaign"))],
            luck=luck(game, secrets=self.secrets, evening=self.evening),
            story=describe_recap(game, entries, lambda entry: self._tell(entry).account),
            is_image=lambda block: isinstance(block, Image),
            cut=len(entries) == _MOST_MOVES_SHOWN,
        )


class NewEvening(Part):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "evening")
        self.heading, self.date = "", ""

    def title(self) -> str:
        return translate("Start an evening")

    @command
    def on_heading(self, title: str) -> None:
        self.heading = title

    @command
    def on_date(self, date: str) -> None:
        self.date = date

    @command
    def on_start(self) -> None:
        def start() -> None:
            if self._revision() != revision:
                raise stale()
            self.game.start_evening(self.heading, self.date or None)
            self.heading = self.date = ""
            self.surface.show_view()

        self.require_seen(revision := self._revision())
        session = self.game.system.session
        if question := session and step(self.game.scene, session).turn.confirm:
            self.surface.ask(question, (translate("Go ahead"), start))
        else:
            start()

    def _revision(self) -> str:
        return digest([(title, date, moves.start) for title, date, moves in self.game.evenings])

    def html(self) -> Markup:
        session = self.game.system.session
        return render(
            "evening",
            part=self,
            revision=self._revision(),
            today=datetime.date.today(),
            session=session and session.words,
        )


class Handouts(Part):
    """`heading`, `text` and `picture` are the handout being made."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "handouts")
        self.heading, self.text, self.picture = "", "", ""

    def title(self) -> str:
        return translate("Handouts")

    @command
    def on_heading(self, title: str) -> None:
        self.heading = title

    @command
    def on_text(self, text: str) -> None:
        self.text = text

    @command
    def on_picture(self, file: Upload | None = None) -> None:
        with files.about(file.name if file else ""):
            self.picture = pictures.address_of(file.data) if file else ""

    @command
    def on_show(self) -> None:
        if self.picture:
            self.game.play(edits.hand_out, title=self.heading, text=self.text, picture=self.picture)
        else:
            self.game.hand_out(self.heading, self.text)
        self.heading = self.text = self.picture = ""

    @command
    def on_show_again(self, wanted: str) -> None:
        given = the_one(wanted, self._earlier().items(), lambda pair: pair[0])[1]
        self.game.play(edits.hand_out.invite(**given))

    @command
    def on_put_away(self, wanted: str) -> None:
        on_show = handout_on_show(self.game.history)
        the_one(wanted, [on_show.line["arguments"]] if on_show else [], _id_of)
        self.game.play(edits.put_away)

    def _earlier(self) -> dict[str, dict[str, str]]:
        """Each handout once, by an id."""
        journal = self.game.history
        shown = (journal.done[place] for place in journal.places_of(edits.hand_out.id))
        given = ({**entry.line["arguments"], "picture": picture_of(entry)} for entry in shown)
        return {_id_of(g): g for g in given}

    def html(self) -> Markup:
        on_show = handout_on_show(self.game.history)
        return render(
            "handouts",
            part=self,
            earlier=list(self._earlier().items())[::-1],
            on_show=on_show and on_show.line["arguments"],
        )


def _id_of(handout: dict[str, str]) -> str:
    return digest(handout["title"], handout["text"], hash(str(handout.get("picture") or "")))

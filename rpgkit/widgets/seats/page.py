"""A player's page. It is drawn from what the players know, and has its own few commands."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError, read_language
from rpgkit.language import current_language, translate
from rpgkit.play import Game
from rpgkit.play.storage.pictures import is_picture
from rpgkit.play.table.seating import Chair
from rpgkit.rules import Character, Field, names
from rpgkit.rules.values.kinds import Text
from rpgkit.views.describe import describe
from rpgkit.views.story.journal import reasons_of
from rpgkit.widgets.live.commands import command, digest, stale
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Message, Surface
from rpgkit.widgets.parts.cast import gauge_labels
from rpgkit.widgets.parts.players import board_of, players_cards
from rpgkit.widgets.parts.reading import Item, items_of
from rpgkit.widgets.seats.answering import Answering
from rpgkit.widgets.seats.choosing import require_plain
from rpgkit.widgets.seats.known import Known, known_of
from rpgkit.widgets.seats.proposing import Proposing
from rpgkit.widgets.seats.sheet import OwnSheet

TABS = "play", "sheet", "scene", "journal", "notes"
_A_PAGE, _MOST_SHOWN, _LATEST = 12, 240, 4
_LONGEST_NOTES = 5_000
_OWN = "tab", "who", "language", "earlier", "handout", "notes", "draft", "whisper", "resume"


class SeatPage(Surface, only=_OWN):
    """A page that comes by a `link`, whose key this is, holds only characters of the party."""

    def __init__(self, game: Game, chair: Chair, link: str = "") -> None:
        super().__init__(game)
        self.chair, self._key, self._link = chair, link or chair.key, bool(link)
        self.move, self.asked = Proposing(self), Answering(self)
        self.sheet = OwnSheet(self, chair, self.move)
        self.tab, self.draft, self._moves, self._handout = "play", "", _A_PAGE, ""
        self._is_seated = False

    @property
    def known(self) -> Known:
        return known_of(self.game)

    @property
    def is_revoked(self) -> bool:
        return self.chair.key != self._key

    def held(self) -> list[str]:
        """Its characters who are in the scene, as far as the players know."""
        known = self.known
        seen = set(names(known.scene.characters)) - (known.strangers if self._link else set())
        return [n for n in self.chair.names if known.known_as(n) in seen and n not in known.hidden]

    def connect(self, send: Any) -> None:
        with self.lock:
            if not (self._is_seated or self.is_revoked):
                self._is_seated = True
                self.game.seating.sit(self.chair)
            super().connect(send)

    def close(self) -> None:
        with self.lock:
            super().close()
            if self._is_seated:
                self._is_seated = False
                self.game.seating.stand(self.chair, for_good=not self._link)

    def _act(self, message: Mapping[str, Any]) -> bool:
        if "do" not in message:
            super()._act(message)
            return not message.get("ping")
        if "id" in message and self.game.seating.is_repeat(self.chair, message["id"]):
            return True
        if self.is_revoked or "file" in message:
            self.error = self.words_for(TypeError())
            return True
        return super()._act(message)

    def _catch_up_with_file(self) -> None:
        """That is the game master's business."""

    def catch_up(self, elsewhere: bool = False) -> None:
        held = [] if self.is_revoked else self.held()
        if self.move.who not in held:
            self.move.who, self.move.form, self.sheet.editing = next(iter(held), ""), None, False
        was = self.asked.revision
        self.asked.follow(held)
        if self.asked.revision not in (was, ""):
            self.move.error = ""

    def _speaking(self) -> Any:
        code = self.chair.language or self.game.language or self._language
        return self.game.system.speaking(lambda: self.known.scene, code)

    def scene_shown(self) -> Any:
        return self.known.cards

    def words_for(self, error: Exception) -> str:
        """Any other error might quote the game."""
        if isinstance(error, RpgkitError):
            return error_text(error)
        return translate("This page sent something that a seat cannot do.")

    def connection(self) -> Message:
        return {"offline": translate("Not connected. Trying again…"), "watched": self._link}

    def focus(self, mark: str) -> None:
        self.tab = "play"
        super().focus(mark)

    @command
    def on_tab(self, tab: str) -> None:
        whispers = self.chair.whispers if "notes" in (tab, self.tab) else ()
        self.tab, self._moves = TABS[TABS.index(tab)], _A_PAGE
        if unread := [w for w in whispers if not (w.from_the_player or w.is_read)]:
            for whisper in unread:
                whisper.is_read = True
            self.game.seating.save()
        super().focus("top")

    @command
    def on_who(self, name: str) -> None:
        by_name = {self.known.known_as(held): held for held in self.held()}
        if name not in by_name:
            raise stale()
        self.move.who, self.move.form, self.sheet.editing = by_name[name], None, False

    @command
    def on_language(self, code: str) -> None:
        self.chair.language = read_language(code)
        self.game.seating.save()

    @command
    def on_earlier(self) -> None:
        self._moves = min(self._moves + 2 * _A_PAGE, _MOST_SHOWN)

    @command
    def on_handout(self, mark: str) -> None:
        self._handout = require_plain(mark, str)

    @command
    def on_notes(self, text: str) -> None:
        if len(require_plain(text, str)) > _LONGEST_NOTES:
            raise RpgkitError(
                "This text is too long: the limit is {most} characters.", most=_LONGEST_NOTES
            )
        Text(prose=True).parse(text)
        self.chair.notes = text
        self.game.seating.save()

    @command
    def on_draft(self, text: str) -> None:
        self.draft = Text().parse(text)

    @command
    def on_whisper(self) -> None:
        text, self.draft = self.draft, ""
        self.game.seating.whisper(self.chair, text, from_the_player=True)

    @command
    def on_resume(self, desk: dict[str, Any]) -> None:
        """Put back what was open and half chosen when the line was cut."""
        self.tab = TABS[TABS.index(desk["tab"])]
        if desk["whispers"] == self._last_whisper():
            self.on_draft(desk["draft"])
        self.asked.resume(desk["asked"])
        if desk["who"] in map(self.known.known_as, self.held()):
            self.on_who(desk["who"])
            self.sheet.editing = bool(desk["editing"])
            self.move.resume(desk["move"])

    def _last_whisper(self) -> str:
        return digest([whisper.text for whisper in self.chair.whispers if whisper.from_the_player])

    def extras(self) -> Message:
        if self.is_revoked:
            return {"revoked": True}
        desk = {
            "tab": self.tab,
            "who": self.move.me,
            "editing": self.sheet.editing,
            "draft": self.draft,
            "whispers": self._last_whisper(),
            "move": self.move.desk(),
            "asked": self.asked.desk(),
        }
        held = sorted(map(self.known.known_as, self.chair.names))
        return {"desk": {"of": f"seat {digest(held)}", "holds": desk}, "asks": self.asked.revision}

    def _story(self, moves: int, threads: int) -> Markup:
        def draw() -> Markup:
            told = self.known.story(moves)[:threads]
            marks = [digest([account.account for account in thread]) for thread in told]
            return render(
                "seat/story", threads=zip(marks, told, strict=True), reasons_of=reasons_of
            )

        return self.known.drawn(("story", moves, threads), draw)

    def _scene(self) -> Markup:
        known, system = self.known, self.game.system
        return render(
            "seat/scene",
            sides=players_cards(system, known.scene),
            labels=gauge_labels(system),
            groups=board_of(system, known.scene),
        )

    def _pools(self) -> list[Item]:
        """The counters that stand in the bar of the game master's table too."""
        groups = self.game.system.board[:1]
        fields = (item for group in groups for item in group.items if isinstance(item, Field))
        items = (
            item for field in fields for item in items_of(field, self.known.scene, False, bool)
        )
        return [item for item in items if item.shape == "counter" and (item.value or item.most)]

    def _handouts(self) -> Markup:
        listed = {digest(given["title"], given["text"]): given for given in self.known.handouts}
        latest = next(iter(listed)) if self.known.shows_a_handout else ""
        mark = self._handout if self._handout in listed else latest
        picture = str(listed[mark].get("picture")) if mark else ""
        return render(
            "seat/handouts",
            listed=listed,
            shown=mark,
            picture=self.picture(picture) if is_picture(picture) else "",
            read_aloud=self.known.opening.get("read_aloud"),
        )

    def _body(self) -> Markup:
        if self.tab == "scene":
            return self._handouts() + self.known.drawn("scene", self._scene)
        if self.tab == "journal":
            return self._story(self._moves, self._moves)
        if self.tab == "notes":
            return render("seat/notes", root=self, most=_LONGEST_NOTES)
        if not self.move.who:
            if self.tab == "play":
                return self._story(_LATEST, 1)
            return render("seat/benched", sheets=map(describe, self._benched()))
        if self.tab == "sheet":
            return self.sheet.shown()
        if not self.asked.leaves_them_free:
            return self.asked.shown()
        own = self.move.shown() + (Markup() if self.move.form else self._story(_LATEST, 1))
        return self.asked.shown() + self.asked.answered(self.held()) + own

    def _benched(self) -> list[Character]:
        return list(filter(None, map(self.known.on_the_bench, self.chair.names)))

    def html(self) -> Markup:
        if self.is_revoked:
            return render("seat/revoked")
        known, system = self.known, self.game.system
        glances = known.glances
        held = list(map(known.known_as, self.held()))
        return render(
            "seat/page",
            root=self,
            body=self._body(),
            held=held,
            benched=[] if held else self._benched(),
            pools=known.drawn("pools", self._pools),
            glance=glances.get(self.move.me),
            labels=gauge_labels(system),
            to_act=[name for name, glance in glances.items() if glance.next and not glance.down],
            where=[known.opening.get("title"), system.moment(known.scene) if system.moment else ""],
            unread=any(not (w.from_the_player or w.is_read) for w in self.chair.whispers),
            has_handout=known.shows_a_handout,
            other_language=("en", "English") if current_language() == "fr" else ("fr", "Français"),
            may_go_back=self.tab == "journal"
            and self._moves < _MOST_SHOWN
            and known.has_more(self._moves),
        )

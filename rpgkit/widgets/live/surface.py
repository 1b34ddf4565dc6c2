"""A live view: it takes the page's messages, acts on them, and answers with its HTML."""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache
from threading import RLock
from typing import Any, ClassVar, NamedTuple

from markupsafe import Markup

from rpgkit.errors import RpgkitError, unknown
from rpgkit.language import current_language, speaking, translate
from rpgkit.pace import urgently
from rpgkit.play import Game
from rpgkit.rules import Rule
from rpgkit.rules.state.running import Running
from rpgkit.widgets.live.commands import command, commands_of, digest, stale
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.work import Job

Message = dict[str, Any]
_mark_of = lru_cache(maxsize=16)(digest)


class Upload(NamedTuple):
    name: str
    data: bytes


class Prompt(NamedTuple):
    """Something to settle before going on, with what each answer does."""

    text: str
    answers: Sequence[tuple[str, Callable[[], object]]]


class Part:
    """A piece of a view. The page calls its commands, and `error` holds their refusal."""

    error = ""
    commands: ClassVar[dict[str, Callable[..., None]]] = {}

    def __init_subclass__(cls, only: Collection[str] | None = None) -> None:
        """With `only`, it inherits no other command."""
        cls.commands = {n: c for n, c in commands_of(cls).items() if only is None or n in only}

    def __init__(self, surface: Surface, name: str) -> None:
        self.surface, self.name = surface, name
        surface.parts[name] = self

    @property
    def game(self) -> Game:
        assert self.surface.followed
        return self.surface.followed

    def require_seen(self, *revisions: object) -> None:
        """Refuse a command if the page saw another revision of what it acts on."""
        if self.surface.saw is not None and self.surface.saw not in map(str, revisions):
            raise stale()

    def title(self) -> str:
        """Its heading, if it can stand in the middle of the table."""
        return ""

    def html(self) -> Markup:
        raise NotImplementedError

    def shown(self) -> Markup:
        """Its HTML or, if a system's own code fails, why. The rest of the view still works."""
        try:
            return self.html()
        except Exception as error:
            return render("failure", text=self.surface.words_for(error))


class Surface(Part):
    """The root part. It works only while a page is connected, so an unseen one costs nothing."""

    def __init__(self, game: Game | None = None) -> None:
        self.parts: dict[str, Part] = {}
        super().__init__(self, "root")
        self.followed = game
        self.question: Prompt | None = None
        self._language, self.lock = current_language(), game.lock if game else RLock()
        self._send: Callable[[Message], None] = lambda message: None
        self._unsubscribe: Callable[[], None] = lambda: None
        self._effects: Message = {}
        self._jobs: list[Job] = []
        self._last: Message = {}
        self._drawn_file_state: object = None
        self._acting = False
        self._pictures_sent: set[str] = set()
        # The revision that came with the command at hand.
        self.saw: str | None = None
        # How many times the game has changed by someone else's doing.
        self.changes_elsewhere = 0

    def connect(self, send: Callable[[Message], None]) -> None:
        self._unsubscribe()
        self._send = send
        if self.followed:
            self._unsubscribe = self.followed.subscribe(self._game_changed)

    def _game_changed(self) -> None:
        if not self._acting:
            self.changes_elsewhere += 1
            self.catch_up(elsewhere=True)
            self._answer({})

    def close(self) -> None:
        self._unsubscribe()
        self._send = lambda message: None
        for job in self._jobs:
            job.stop()

    def receive(self, message: Mapping[str, Any]) -> None:
        """A message with no action is a greeting, a sign of life, or a call for more work."""
        with urgently(), self.lock, self._speaking():
            self._acting = True
            try:
                self._catch_up_with_file()
                with self.followed.one_change() if self.followed else nullcontext():
                    changed = self._act(message)
            finally:
                self._acting = False
            ack = {"ack": message.get("id")}
            self._answer(ack, force=True) if changed else self._send(ack)

    def _act(self, message: Mapping[str, Any]) -> bool:
        part: Part = self
        try:
            if message.get("hello"):
                self._pictures_sent.clear()
            if "do" not in message:
                for job in self._jobs if message.get("work") else ():
                    job.advance()
                return not message.get("ping") or self._file_state() != self._drawn_file_state
            name, action, *arguments = message["do"]
            part = self.parts[name]
            # What the page says of its own accord must not wipe a refusal that is being read.
            for other in () if message.get("aside") else self.parts.values():
                other.error = ""
            if file := message.get("file"):
                arguments.append(Upload(file["name"], b64decode(file["data"])))
            elif "value" in message:
                arguments.append(message["value"])
            if action not in part.commands:
                raise unknown(action, ())
            self.catch_up()
            self.saw = message.get("saw")
            with Running(self.scene_shown()):
                part.commands[action](part, *arguments)
        except Exception as error:  # A handler has nowhere else to raise.
            part.error = self.words_for(error)
        return True

    def _catch_up_with_file(self) -> None:
        # If that fails the game is not saved, which the view says. It must still download.
        with suppress(RpgkitError):
            if game := self.followed:
                known = game.history
                game.catch_up()
                if game.history is not known:
                    self.changes_elsewhere += 1
                    self.catch_up(elsewhere=True)

    def _file_state(self) -> object:
        game = self.followed
        return game and (game.history, game.path, game.is_saved, game.other_version)

    def _answer(self, reply: Message, force: bool = False) -> None:
        with self.lock, self._speaking(), Running(self.scene_shown()):
            self.catch_up()
            # A job that ends while the page is drawn must still be asked after once more.
            self._jobs = [job for job in self._jobs if job.running]
            self._drawn_file_state = self._file_state()
            state = {"html": str(self.shown()), **self.extras()}
            # A page saves a file only in answer to a message of its own.
            kept = (
                {} if force else {k: self._effects.pop(k) for k in {"download"} & {*self._effects}}
            )
            if force or state != self._last:
                busy = {"busy": bool(self._jobs or kept)}
                self._send(reply | state | self._effects | self.connection() | busy)
            self._last, self._effects = state, kept

    def connection(self) -> Message:
        """Whether the page should keep in touch, and what it says when it cannot."""
        return {
            "offline": translate("Not connected: your moves are not being saved"),
            "watched": bool(self.followed and self.followed.path),
        }

    def scene_shown(self) -> Any:
        return self.followed and self.followed.scene

    def words_for(self, error: Exception) -> str:
        return error_text(error)

    def _speaking(self) -> Any:
        if game := self.followed:
            return game.system.speaking(lambda: game.scene, game.language or self._language)
        return speaking(self._language)

    def catch_up(self, elsewhere: bool = False) -> None:
        """Follow whatever has changed in the game since the last look, here or `elsewhere`."""

    def extras(self) -> Message:
        return {}

    def after_move(self, made: Rule[..., Any]) -> None:
        """What to do once its panel has made a move."""

    def opened_for(self, who: str) -> None:
        """What to do once its panel has been opened on someone's move."""

    def show_view(self, name: str = "") -> None:
        """Put the part of this name in the middle of the table, or with none the sheet again."""

    def picture(self, address: str) -> str:
        """The `data-picture` of an image. It is sent once, since the HTML goes with every click."""
        if (mark := _mark_of(address)) not in self._pictures_sent:
            self._pictures_sent.add(mark)
            self._effects.setdefault("pictures", {})[mark] = address
        return mark

    def start(self, job: Job) -> Job:
        self._jobs += [job] if job.running else []
        return job

    def focus(self, mark: str) -> None:
        """Bring the element with this `data-mark` into view, and give it the keyboard."""
        self._effects["focus"] = mark

    def glance_at(self, selector: str) -> None:
        """Scroll to an element if it is out of sight, and leave the keyboard where it is."""
        self._effects["glance"] = selector

    def download(self, stem: str, suffix: str, data: bytes | str) -> None:
        name = (re.sub(r"\W+", "-", stem).strip("-")[:60] or "rpgkit") + suffix
        content = data.encode() if isinstance(data, str) else data
        self._effects["download"] = {"name": name, "data": b64encode(content).decode()}

    def ask(self, text: str, *answers: tuple[str, Callable[[], object]]) -> None:
        self.question = Prompt(text, answers)
        self.focus("answer")

    @command
    def on_answer(self, position: int | None) -> None:
        question, self.question = self.question, None
        if question and position is not None:
            question.answers[position][1]()

"""Who sits where. None of it is in the game's file: it has a private one of its own beside that."""

from __future__ import annotations

import secrets
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rpgkit.disk import about, write_whole
from rpgkit.errors import RpgkitError
from rpgkit.play.table.kept import KeptGame
from rpgkit.rules import Side, names
from rpgkit.rules.values.references import renamings

_MOST_WHISPERS, _MESSAGES_REMEMBERED = 50, 256


@dataclass
class Whisper:
    text: str
    from_the_player: bool = True
    is_read: bool = False


@dataclass(eq=False)
class Chair:
    """One player's place. `drafts` are the fields that they have changed on each sheet, and
    `submitted` names the sheets that wait for approval."""

    names: list[str]
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    salt: str = field(default_factory=lambda: secrets.token_hex(16))
    language: str = ""
    notes: str = ""
    whispers: list[Whisper] = field(default_factory=list)
    drafts: dict[str, dict[str, Any]] = field(default_factory=dict)
    submitted: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What its link holds."""
        return blake2b(self.salt.encode(), digest_size=16).hexdigest()


@dataclass
class Plan:
    """`routine` names the moves that need no approval."""

    chairs: list[Chair] = field(default_factory=list)
    routine: list[str] = field(default_factory=list)


class Seating:
    """`addresses` are where the seats are served, if they are.

    A chair is taken once its page has been opened, and stays so while its phone sleeps.
    """

    def __init__(self, game: KeptGame) -> None:
        self._game, self._seen = game, game.scene
        self.addresses: list[str] = []
        self.pages = Counter[Chair]()
        self._taken: set[Chair] = set()
        self._heard: dict[Chair, deque[object]] = {}

    @property
    def seated(self) -> set[str]:
        """The characters who have a player to answer for them. No seat shows one who is hidden."""
        held = {name for chair in self._taken for name in chair.names}
        return held.difference(self._game.history.backstage.hidden)

    @property
    def with_a_chair(self) -> set[str]:
        """Those who may have answered from a seat, though it is empty since a restart."""
        return {name for chair in self.plan.chairs for name in chair.names}

    def is_taken(self, chair: Chair) -> bool:
        return chair in self._taken

    @cached_property
    def plan(self) -> Plan:
        file, plan = self._file(), Plan()
        if file and file.exists():
            with about(file.name):
                try:
                    plan = TypeAdapter(Plan).validate_json(file.read_bytes())
                except ValidationError:
                    raise RpgkitError(
                        "this file is damaged. Rename it, to get new seats."
                    ) from None
        self._seen = self._game.scene
        self._game.subscribe(self._follow_names, at_once=True)
        return plan

    def party_chairs(self) -> list[Chair]:
        """Those of the party, each of whom is given one."""
        party = [
            w for w in self._game.scene.characters if self._game.system.side_of(w) is Side.PARTY
        ]
        known = len(self.plan.chairs)
        chairs = list(dict.fromkeys(map(self.chair_of, names(party))))
        if len(self.plan.chairs) > known:
            self.save()
        return chairs

    def chair_of(self, name: str) -> Chair:
        if not any(name in chair.names for chair in self.plan.chairs):
            self.plan.chairs.append(Chair([name]))
        return next(chair for chair in self.plan.chairs if name in chair.names)

    def find(self, key: str) -> Chair | None:
        given = key.encode(errors="replace")
        fitting = [c for c in self.plan.chairs if secrets.compare_digest(c.key.encode(), given)]
        return fitting[0] if fitting and fitting[0].names else None

    def sit(self, chair: Chair) -> None:
        self.pages[chair] += 1
        self._taken.add(chair)
        self._game.notify()

    def stand(self, chair: Chair, for_good: bool = False) -> None:
        self.pages[chair] -= 1
        if for_good and not self.pages[chair]:
            self._taken.discard(chair)
        self._game.notify()

    def empty(self) -> None:
        """The seats are served no more."""
        self.addresses = []
        self._taken &= {*+self.pages}
        self._game.notify()

    def take_back(self, chair: Chair) -> None:
        """Its link is good no more, and it gets a new one."""
        chair.salt = secrets.token_hex(16)
        self._taken.discard(chair)
        self.changed()

    def give(self, name: str, chair: Chair | None) -> None:
        """Put a character in a chair, or with None in a new one of their own."""
        left = self.chair_of(name)
        left.names.remove(name)
        (chair.names.append(name) if chair else self.chair_of(name))
        self.changed() if left.names else self.take_back(left)

    def whisper(self, chair: Chair, text: str, from_the_player: bool) -> None:
        if text:
            chair.whispers = [*chair.whispers, Whisper(text, from_the_player)][-_MOST_WHISPERS:]
            self.changed()

    def is_repeat(self, chair: Chair, message_id: object) -> bool:
        heard = self._heard.setdefault(chair, deque(maxlen=_MESSAGES_REMEMBERED))
        if message_id in heard:
            return True
        heard.append(message_id)
        return False

    def changed(self) -> None:
        self.save()
        self._game.notify()

    def save(self) -> None:
        if file := self._file():
            with about(file.name):
                write_whole(file, TypeAdapter(Plan).dump_json(self.plan), private=True)

    def _file(self) -> Path | None:
        path = self._game.path
        return path and path.with_name(f".{path.name}.seats")

    def _follow_names(self) -> None:
        before, self._seen = self._seen, self._game.scene
        # One name also gives way to another in a list such as who has acted.
        gone = set(names(before.characters)).difference(names(self._seen.characters))
        come = set(names(self._seen.characters)).difference(names(before.characters))
        found = renamings(before, self._seen) if gone and come else {}
        new = {old: name for old, name in found.items() if old in gone and name in come}
        if renamed := [chair for chair in self.plan.chairs if new.keys() & chair.names]:
            for chair in renamed:
                chair.names, chair.submitted = (
                    [new.get(name, name) for name in some]
                    for some in (chair.names, chair.submitted)
                )
                chair.drafts = {new.get(name, name): draft for name, draft in chair.drafts.items()}
            with suppress(RpgkitError):  # The move is made, whatever becomes of this file.
                self.save()

"""The sheet of one character in a game, and the way to choose among several."""

import re
from collections.abc import Callable
from typing import Any

from rpgkit.language import translate
from rpgkit.play import Game, files
from rpgkit.play.characters import read_character, write_character
from rpgkit.rules import Character, Invitation
from rpgkit.rules.kinds import Context, Person
from rpgkit.views.html import to_page
from rpgkit.views.sheets import describe_advice, describe_character
from rpgkit.widgets.browser import Download, upload
from rpgkit.widgets.editors import Menu, Setting, free_name
from rpgkit.widgets.parts import Part, View, box, button, set_visible
from rpgkit.widgets.sheet import Sheet


class CharacterSheet(Part):
    """Follows a character through edits, renaming and undo. `roster` adds a menu of the others."""

    def __init__(
        self, game: Game, open_rule: Callable[[Invitation], None], name: str = "", *, roster: bool
    ) -> None:
        self._game, self._name, self._position = game, name, 0
        system = game.system
        self.error, self._advice = View(), View()
        self.sheet = Sheet(system.sheet, system.character, self._edit, open_rule)
        self.menu = Menu(Person(Character), "", Setting(lambda: self.choose(self.menu.get())))
        self.upload = upload(translate("Open a sheet"), ".toml", self._receive, self.error)
        self.download = Download(translate("Save the sheet"), self._as_toml, self.error)
        printable = Download(translate("Page to print"), self._as_page, self.error)
        new = button(translate("New character"), self._add)
        top = box("line", self.menu.widget, new, self.upload)
        remove = button(translate("Remove from the game"), self._remove, "quiet")
        for widget in (top, remove):
            set_visible(widget, roster)
        actions = box("line spaced", self.download, printable, remove)
        self._body = box("stack", self._advice.widget, self.sheet.widget, actions)
        self.widget = box("stack", top, self.error.widget, self._body)
        self._unsubscribe = game.subscribe(self._follow)
        self._follow()

    @property
    def character(self) -> Character | None:
        people = self._game.scene.characters
        names = [person.name for person in people]
        # A name that is gone was renamed or removed: whoever stands in its place follows.
        position = names.index(self._name) if self._name in names else self._position
        self._position = min(position, len(people) - 1) if people else 0
        return people[self._position] if people else None

    def choose(self, name: str) -> None:
        self._name = name
        self._follow()

    def close(self) -> None:
        self._unsubscribe()
        super().close()

    def _follow(self) -> None:
        character = self.character
        self._name = character.name if character else ""
        self.menu.show(self._name, Context(people=self._game.scene.characters))
        set_visible(self._body, character is not None)
        if character is not None:
            self.sheet.show(character)
            self._advice.show(describe_advice(character))

    def _edit(self, field: str, value: Any) -> None:
        self._game.edit(self._name, field, value)

    def _add(self) -> None:
        with self.error.reporting():
            name = free_name([person.name for person in self._game.scene.characters])
            self._join(self._game.system.new_character(name))

    def _remove(self) -> None:
        with self.error.reporting():
            self._game.remove(self._name)

    def _receive(self, file_name: str, data: bytes) -> None:
        with files.about(file_name):
            self._join(read_character(data))

    def _join(self, character: Character) -> None:
        self._game.add(character)
        self.choose(character.name)

    def _as_toml(self) -> tuple[str, bytes]:
        return f"{_file_stem(self._name)}.toml", write_character(self._game[self._name])

    def _as_page(self) -> tuple[str, bytes]:
        page = to_page(describe_character(self._game[self._name]), self._name)
        return f"{_file_stem(self._name)}.html", page.encode()


def _file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:60] or "character"

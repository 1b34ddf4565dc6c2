"""The cast at a glance, and the ways to add to it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from markupsafe import Markup

from rpgkit.language import fold, translate
from rpgkit.play.moves import edits
from rpgkit.play.storage import files
from rpgkit.play.storage.characters import read_character
from rpgkit.play.table.party import off_the_table
from rpgkit.rules import Character, Glance, Side, System, named, names
from rpgkit.rules.values.hints import Between
from rpgkit.rules.values.kinds import WholeNumber
from rpgkit.rules.values.records import fields_of
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface, Upload
from rpgkit.widgets.panels.controls import free_name


def cards(system: System, scene: Any) -> dict[str, list[tuple[str, Glance]]]:
    """Each character's name and card, by side."""
    sides: dict[str, list[tuple[str, Glance]]] = {}
    for who in scene.characters:
        down = bool(system.combat and system.combat.is_down(who))
        glance = system.glance(scene, who) if system.glance else Glance(down=down)
        sides.setdefault(glance.side, []).append((who.name, glance))
    return sides


def gauge_labels(system: System) -> dict[str, str]:
    return {name: field.label for name, field in fields_of(system.character).items()}


class Recruits(Part):
    """`show(name, editing)` puts a newcomer's sheet on the table."""

    def __init__(self, surface: Surface, show: Callable[[str, bool], None]) -> None:
        super().__init__(surface, "recruits")
        self._show, self.count, self.secret, self.new_name = show, 1, True, ""

    def title(self) -> str:
        return translate("Add characters")

    @command
    def on_count(self, count: str) -> None:
        self.count = WholeNumber(Between(1, edits.MOST_COPIES)).parse(count)

    @command
    def on_secret(self, secret: bool) -> None:
        self.secret = secret

    @command
    def on_name(self, name: str) -> None:
        self.new_name = name

    @command
    def on_create(self) -> None:
        name = self.new_name.strip() or free_name(names(self.game.scene.characters))
        self.new_name = ""
        self._join(self.game.system.new_character(name), self.secret, editing=True)

    @command
    def on_opponent(self, name: str) -> None:
        self._add_opponent(name, self.secret, self.count)

    def add_one_hidden(self, name: str) -> None:
        self._add_opponent(name, True, 1)

    def _add_opponent(self, name: str, hidden: bool, count: int) -> None:
        foe = named(self.game.system.opponents, name)
        alone = count == 1 and self._namesake(foe, hidden) is None
        self.game.add(foe, hidden, None if alone else count)
        self._show(self.game.scene.characters[-1].name, False)

    @command
    def on_ready_made(self, name: str) -> None:
        self._join_as_they_are(named(self.game.system.ready_made, name))

    @command
    def on_own(self, name: str) -> None:
        self._join_as_they_are(self.game.system.character.model_validate(self._own()[name]))

    def _join_as_they_are(self, who: Character) -> None:
        self._join(who, self.secret and self.game.system.side_of(who) is not Side.PARTY)

    def _own(self) -> dict[str, Any]:
        return {sheet["name"]: sheet for sheet in off_the_table(self.game.history)}

    @command
    def on_open(self, file: Upload) -> None:
        with files.about(file.name):
            self._join(read_character(file.data), self.secret)

    def _namesake(self, who: Character, hidden: bool) -> str | None:
        """Someone hidden gives way to a newcomer who is not."""
        present = set(names(self.game.scene.characters)) - set(() if hidden else self.game.hidden)
        return next((name for name in present if fold(name) == fold(who.name)), None)

    def _join(self, who: Character, hidden: bool, editing: bool = False) -> None:
        def add(count: int | None) -> None:
            self.game.add(who, hidden, count)
            self._show(self.game.scene.characters[-1].name, editing)

        def replace(old: str) -> None:
            self.game.play(edits.replace_character, who=old, character=who)
            self._show(who.name, editing)

        if (old := self._namesake(who, hidden)) is None:
            add(None)
        else:
            self.surface.ask(
                translate("{name} is already in this game.", name=old),
                (translate("Replace them"), partial(replace, old)),
                (translate("Add a copy"), partial(add, 1)),
            )

    def html(self) -> Markup:
        system = self.game.system
        scene = system.scene(characters=tuple(system.opponents))
        lines = {name: card.line for side in cards(system, scene).values() for name, card in side}
        return render("recruits", part=self, system=system, lines=lines, own=self._own())

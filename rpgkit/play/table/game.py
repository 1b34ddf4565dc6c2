"""Game: the one thing in rpgkit that changes."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any

from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, read_language
from rpgkit.language import fold
from rpgkit.play.history.entries import Entry
from rpgkit.play.history.evenings import Evening, evenings_of
from rpgkit.play.history.journal import Journal
from rpgkit.play.keeping.editions import edition_of, lacking_code
from rpgkit.play.keeping.game_files import Reading
from rpgkit.play.keeping.saving import GameFile
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import Change
from rpgkit.play.moves.soundness import require_reopens
from rpgkit.play.secrets import staging
from rpgkit.play.storage import files, pictures
from rpgkit.play.storage.table_files import find_table, load_table
from rpgkit.play.table import party, scenes
from rpgkit.play.table.asking import AskableGame
from rpgkit.play.table.playing import AnyMove, Manner
from rpgkit.play.table.proposals import Proposal, thrown_for
from rpgkit.play.table.seats import Seat
from rpgkit.play.table.shown import PanelView, PlayersView, SheetView
from rpgkit.rules import (
    Character,
    PreparedScene,
    Rule,
    Side,
    Step,
    System,
    Table,
    find_system,
    named,
    names,
    replacing,
)
from rpgkit.rules.rulebook.system import shown_under
from rpgkit.rules.state.settings import house_rules
from rpgkit.rules.state.tables import session_tables
from rpgkit.rules.values.records import plain
from rpgkit.rules.values.references import without_strays

AnySystem = System | ModuleType | str


class Game(AskableGame, Displayed):
    """A game in progress. It displays as the game table.

    With a `path`, every move is on the disk before it counts. Without `characters`, the game
    starts with the system's ready-made ones. Its moves may come from several threads.

    >>> game = Game(System(id="tale", title="A tale", chapters=[]), [Character(name="Ada")])
    >>> game.edit("Ada", "name", "Eve").move, game.scene.characters
    ('edit', (Character(name='Eve'),))
    >>> game.undo()
    >>> game["ada"]
    Character(name='Ada')
    """

    def __init__(
        self,
        system: AnySystem,
        characters: Iterable[Character] | None = None,
        path: files.AnyPath | None = None,
    ) -> None:
        found = _system(system)
        scene = found.scene(
            characters=tuple(found.ready_made if characters is None else characters),
            **session_tables(found.tables),
            **(
                {"house_rules": house_rules(found.house_rules.items())} if found.house_rules else {}
            ),
        )
        require_reopens(None, scene)
        scene = without_strays(None, scene)
        self._begin(Journal(found, plain(scene)), scene, None if path is None else GameFile(path))
        if self._file:
            self._file.create(self.history)

    @classmethod
    def open(cls, path: files.AnyPath, system: AnySystem | None = None) -> Game:
        """Resume a saved game. Given a system, start one there if the file does not exist.

        Given a variant of its game, it goes on under that variant.
        """
        wanted = None if system is None else _system(system)
        file = GameFile(path, resumes=True, wanted=wanted)
        if wanted is not None and not file.exists():
            return cls(wanted, path=path)
        reading, notices = file.open()
        found = reading.journal.system
        with files.about(file.path.name):
            if wanted is not None and found.stock.id != wanted.stock.id:
                raise RpgkitError("this is a game of {game}.", game=found.title)
        game = cls.__new__(cls)
        game._begin(reading.journal, reading.scene, file)
        game.notices = tuple(notices)
        game._resumed(reading, wanted)
        return game

    def _resumed(self, reading: Reading, wanted: System | None) -> None:
        notices = self.notices
        if refusal := lacking_code(self.system):
            notices += (str(refusal),)
        elif self.system is wanted and wanted.edition:
            self._follow_settings(wanted, reading.variant["settings"] if reading.variant else {})
        elif wanted and wanted.id == wanted.stock.id:
            self._follow_settings(wanted, {})
        self.notices = notices

    def _follow_settings(self, wanted: System, earlier: Mapping[str, int]) -> None:
        """Where the wanted settings differ from those it was saved under, change the table's."""
        for setting in wanted.adjustable:
            value = wanted.settings[setting.name]
            is_new = value != earlier.get(setting.name, setting.by_the_book)
            if is_new and value != self.edition.settings[setting.name]:
                self.house_rule(setting.name, value)

    @property
    def journal(self) -> tuple[Entry, ...]:
        """The moves that stand, oldest first."""
        return tuple(self.history.done)

    @property
    def language(self) -> str | None:
        """This game's own language, "en" or "fr". While it is None, `set_language` decides."""
        return self._language

    @language.setter
    def language(self, code: str | None) -> None:
        with self.lock:
            self._language = None if code is None else read_language(code)
            self.notify()

    @property
    def hidden(self) -> tuple[str, ...]:
        """The names of those whom the players do not know of."""
        return tuple(self.history.backstage.hidden)

    @property
    def withheld(self) -> list[Change]:
        """What secret moves have changed, and the players have yet to see."""
        with self.lock:
            return staging.withheld_changes(self.history)

    @property
    def benched(self) -> tuple[Character, ...]:
        return tuple(map(self.system.character.model_validate, self.history.backstage.bench))

    @property
    def proposals(self) -> tuple[Proposal, ...]:
        """The moves that are proposed, and neither played nor refused."""
        asked = self.history.proposals.items()
        return tuple(Proposal(self, number) for number, line in asked if line["refused"] is None)

    @property
    def prepared(self) -> dict[str, PreparedScene]:
        """The prepared scenes, by title."""
        return scenes.prepared_in(self.history)

    def __getitem__(self, name: str) -> Any:
        on_the_bench = (who for who in self.benched if fold(who.name) == fold(str(name)))
        who, edition = next(on_the_bench, None) or self._scene[name], self.edition
        return shown_under(edition, who) if edition.edition else who

    def __repr__(self) -> str:
        return f"<Game of {self.system.id}, {len(self.history.done)} moves>"

    def make(self, rule: Rule[..., Any], arguments: Mapping[str, Any], manner: Manner) -> Entry:
        """Unless all its faces are given, a move begins with any dice that are thrown for it."""
        with self.lock, self.speaking():
            is_fresh = manner.faces is None and manner.answers is None
            if self.history.proposals and rule.actor and is_fresh:
                move = Step(self._scene, rule, arguments)
                if asked := thrown_for(self, move):
                    return asked.play(move, manner)
            return super().make(rule, arguments, manner)

    def edit(self, who: Character | str, field: str, value: Any, secret: bool = False) -> Entry:
        """Change one field of a sheet, as a move."""
        return self.play(edits.edit, who=who, field=field, value=value, secret=secret)

    def override(self, field: str, value: Any, secret: bool = False) -> Entry:
        """Change one field of the scene, as a move."""
        return self.play(edits.override, field=field, value=value, secret=secret)

    def house_rule(self, name: str, value: int) -> Entry:
        """Change one of the system's settings, as a move."""
        with self.speaking():
            setting = self.system.setting(name)
            return self.play(edits.house_rule, setting=setting, value=setting.read(value))

    @property
    def edition(self) -> System:
        """Its system, with the settings as this table has them."""
        return edition_of(self.system, self._scene)

    def bench(self, who: Character | str) -> Entry:
        """Keep a character with the game, where no rule counts them, as a move."""
        return self.play(edits.bench, who=who)

    def unbench(self, name: str) -> Entry:
        with self.lock, self.speaking():
            return self.play(edits.unbench, character=named(self.benched, name))

    def seat(self, name: str) -> Seat:
        """Whoever answers for a character: they propose its moves, and give its choices."""
        return Seat(self, self._scene[name].name)

    def add(self, character: Character, secret: bool = False, count: int | None = None) -> Entry:
        """Bring a character into the game, as a move. With a `count`, that many, numbered.

        With `secret`, the players know nothing of them until `reveal`.
        """
        if count is None:
            return self.play(edits.add_character, character=character, secret=secret)
        return self.play(edits.add_copies, character=character, count=count, secret=secret)

    def copy(self, who: str, count: int = 1) -> Entry:
        """Add numbered copies of a character, hidden if they are."""
        with self.lock:
            return self.add(self[who], self[who].name in self.hidden, count)

    def reveal(self, who: Character | str | None = None, part: Change | None = None) -> Entry:
        """Show the players a character as they now are, or one `part` of what is `withheld`. With
        neither, show them all that is withheld. The hidden stay so."""
        return self.play(edits.reveal, who=who, part=part["at"] if part else ())

    def hide(self, who: Character | str) -> Entry:
        """Take a character off the players' screen, until `reveal`."""
        return self.play(edits.hide, who=who, secret=True)

    def prepare(self, prepared: PreparedScene) -> Entry:
        """Keep a scene with the game, in place of any of the same title."""
        prepared = scenes.checked(prepared, self.system)
        require_reopens(None, prepared)
        return self.play(edits.prepare_scene, title=prepared.title, prepared=prepared, secret=True)

    def start_scene(self, prepared: PreparedScene | str) -> Entry:
        """Start a prepared scene, given whole or by title. Its cast comes in hidden."""
        with self.lock:
            return self.play(
                edits.start_scene, **scenes.opening(prepared, self.history, self._scene)
            )

    def remove(self, who: Character | str, secret: bool = False) -> Entry:
        """Take a character out of the game, as a move."""
        return self.play(edits.remove_character, who=who, secret=secret)

    def note(self, text: str, secret: bool = True) -> Entry:
        """Write in the journal. It is the game master's own, unless `secret` is False."""
        return self.play(edits.note, text=text, secret=secret)

    def hand_out(
        self, title: str, text: str = "", picture: files.AnyPath | bytes | None = None
    ) -> Entry:
        """Show the players a text or a picture, as a move. Their recap keeps it."""
        with self.speaking():
            if not (str(text or "").strip() or picture):
                raise RpgkitError("A handout needs a text or a picture.")
            address = pictures.address_of(picture) if picture else ""
        return self.play(edits.hand_out, title=title, text=text, picture=address)

    def start_evening(self, title: str = "", date: datetime.date | str | None = None) -> Entry:
        """Begin an evening, by default of today, with the game's own start of session."""
        date = date or datetime.date.today()
        day = str(date.date() if isinstance(date, datetime.datetime) else date)
        return self.play(edits.start_evening, title=title, date=day, opening=self.system.session)

    @property
    def evenings(self) -> list[Evening]:
        """Each with its `title` and `date`. Play before the first was started counts as one."""
        return evenings_of(self.history)

    def use_table(self, table: Table[Any] | str, path: files.AnyPath | None) -> Entry:
        """Roll on your own CSV or xlsx version of a table, or with None on the stand-in again.

        It is a move, so the game's file remembers the table.
        """
        return self.keep_table(load_table(find_table(table, self.system), path))

    def keep_table(self, table: Table[Any]) -> Entry:
        kept = None if table is table.original else table.kept()
        return self.override("tables", replacing(dict(self.scene)["tables"], table.name, kept))

    def start_over(self) -> None:
        """Undo all play, and drop any proposal. Prepared scenes and your own characters stay."""
        with self.lock, self.speaking():
            made, hidden = party.made_since_set_up(self.history), self.hidden
            self._undo_all_play()
            for asked in list(self.history.proposals.values()):
                if asked["thrown"] or asked["refused"] is None:
                    self.record_proposal({**asked, "thrown": [], "refused": ""})
            present = names(self._scene.characters)
            for sheet in map(self.system.character.model_validate, made):
                secret = sheet.name in hidden
                if self.system.side_of(sheet) is Side.FOE:
                    continue
                if sheet.name not in present:
                    self.add(sheet, secret)
                elif self[sheet.name] != sheet:
                    self.play(edits.replace_character, who=sheet.name, character=sheet)

    def sheet(self, name: str) -> SheetView:
        """One character's live sheet, to display. Its edits and rolls are moves of this game."""
        return SheetView(self, self._scene[name].name)

    def panel(self, move: AnyMove, /, **arguments: Any) -> PanelView:
        """One rule's live panel, to display. Its rolls are moves of this game."""
        return PanelView(self, *self.read(move, arguments))

    def players_view(self) -> PlayersView:
        """What the players may see, to display. It is read-only, and follows the game."""
        return PlayersView(self)


def _system(given: AnySystem) -> System:
    found = getattr(given, "SYSTEM", given)
    return found if isinstance(found, System) else find_system(found)  # type: ignore[arg-type]

"""Game: the one thing in rpgkit that changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

from rpgkit.chance.rolls import Faces, Seed
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, read_language, shown
from rpgkit.language import translate
from rpgkit.play import edits, files, scenes
from rpgkit.play.forecasts import Forecast, Forecasts, Question
from rpgkit.play.game_files import ChangedElsewhere, GameFile, read_journal, write_journal
from rpgkit.play.journal import REDO, UNDO, Entry, Journal
from rpgkit.play.lines import line_of
from rpgkit.play.patches import diff, plain_since
from rpgkit.play.secrecy import hidden_in
from rpgkit.play.showable import require_showable
from rpgkit.play.table_files import find_table, load_table
from rpgkit.rules import (
    Character,
    PreparedScene,
    Rule,
    Scene,
    Step,
    System,
    Table,
    Tactic,
    find_system,
    names,
)
from rpgkit.rules.kinds import pick
from rpgkit.rules.records import plain, replacing
from rpgkit.rules.signatures import Nature
from rpgkit.rules.tables import InForce, session_tables

AnySystem = System | ModuleType | str


class Game(Displayed):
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
        )
        self._begin(Journal(found, plain(scene)), scene, None if path is None else GameFile(path))
        if self._file:
            self._file.create(self._journal)

    @classmethod
    def open(cls, path: files.AnyPath, system: AnySystem | None = None) -> Game:
        """Resume a saved game. Given a system, start one there if the file does not exist."""
        file = GameFile(path)
        if system is not None and not file.path.exists():
            return cls(system, path=path)
        reading, notices = file.read()
        with files.about(file.path.name):
            if system is not None and reading.journal.system.id != _system(system).id:
                raise RpgkitError("this is a game of {game}.", game=reading.journal.system.title)
        game = cls.__new__(cls)
        game._begin(reading.journal, reading.scene, file)
        game.notices = tuple(notices)
        return game

    @classmethod
    def _from(cls, system: System, scene: Scene) -> Game:
        game = cls.__new__(cls)
        game._begin(Journal(system, plain(scene)), scene, None)
        return game

    def _begin(self, journal: Journal, scene: Scene, file: GameFile | None) -> None:
        self._journal, self._file, self._lock = journal, file, RLock()
        self._scene, self._stored = scene, plain(scene)
        self._observers: list[Callable[[], None]] = []
        self._language: str | None = None
        self.notices: tuple[str, ...] = ()

    @property
    def system(self) -> System:
        return self._journal.system

    @property
    def scene(self) -> Any:
        """The present state: a frozen Scene of the system's own kind."""
        return self._scene

    @property
    def journal(self) -> tuple[Entry, ...]:
        """The moves that stand, oldest first."""
        return tuple(self._journal.done)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def language(self) -> str | None:
        """This game's own language, "en" or "fr". While it is None, `set_language` decides."""
        return self._language

    @language.setter
    def language(self, code: str | None) -> None:
        with self._lock:
            self._language = None if code is None else read_language(code)
            self._notify()

    @property
    def hidden(self) -> tuple[str, ...]:
        """The names of those whom the players do not know of."""
        with self._lock:
            return tuple(hidden_in(self._journal.state, self._journal.seen))

    @property
    def prepared(self) -> dict[str, PreparedScene]:
        """The prepared scenes, by title."""
        return scenes.prepared_in(self._journal)

    @property
    def can_undo(self) -> bool:
        return bool(self._journal.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._journal.undone)

    def __getitem__(self, name: str) -> Any:
        return self._scene[name]

    def __repr__(self) -> str:
        return f"<Game of {self.system.id}, {len(self._journal.done)} moves>"

    def play(
        self,
        move: Rule[..., Any] | str,
        /,
        *,
        seed: Seed | None = None,
        faces: Faces | None = None,
        secret: bool = False,
        **arguments: Any,
    ) -> Entry:
        """Make a move, or roll a check for the record. A refused move changes nothing."""
        with self._lock, self._speaking():
            rule = self._rule(move)
            if rule.nature is Nature.CALCULATION:
                raise RpgkitError("{rule} is a calculation. Call it directly.", rule=rule.id)
            step = Step(self._scene, rule, arguments)
            with InForce(rule.__module__, self._scene):
                roll = step.turn.chance.roll(seed=seed, faces=faces)
            scene, line = step.after(roll), line_of(step, roll, secret)
            if rule.id in edits.EDITS:
                require_showable(self.system, self._scene, scene)
            if rule is edits.start_scene:
                line["hides"] = names(scene.characters[len(self._scene.characters) :])
            stored = plain_since(self._scene, self._stored, scene)
            self._record(line | {"changes": list(diff(self._journal.state, stored))}, scene, stored)
            return self._journal.done[-1]

    def edit(self, who: Character | str, field: str, value: Any) -> Entry:
        """Change one field of a sheet, as a move."""
        return self.play(edits.edit, who=who, field=field, value=value)

    def override(self, field: str, value: Any) -> Entry:
        """Change one field of the scene, as a move."""
        return self.play(edits.override, field=field, value=value)

    def add(self, character: Character, secret: bool = False, count: int | None = None) -> Entry:
        """Bring a character into the game, as a move. With a `count`, that many, numbered.

        With `secret`, the players know nothing of them until `reveal`.
        """
        if count is None:
            return self.play(edits.add_character, character=character, secret=secret)
        return self.play(edits.add_copies, character=character, count=count, secret=secret)

    def copy(self, who: str, count: int = 1) -> Entry:
        """Add numbered copies of a character, hidden if they are."""
        with self._lock:
            return self.add(self[who], self[who].name in self.hidden, count)

    def reveal(self, who: Character | str | None = None) -> Entry:
        """Show the players a character as they now are. With no name, show them all that secret
        moves have changed, but for those who are hidden."""
        return self.play(edits.reveal, who=who)

    def hide(self, who: Character | str) -> Entry:
        """Take a character off the players' screen, until `reveal`."""
        return self.play(edits.hide, who=who, secret=True)

    def prepare(self, prepared: PreparedScene) -> Entry:
        """Keep a scene with the game, in place of any of the same title."""
        prepared = scenes.checked(prepared, self.system)
        return self.play(edits.prepare_scene, title=prepared.title, prepared=prepared, secret=True)

    def start_scene(self, prepared: PreparedScene | str) -> Entry:
        """Start a prepared scene, given whole or by title. Its cast comes in hidden."""
        with self._lock:
            return self.play(
                edits.start_scene, **scenes.opening(prepared, self._journal, self._scene)
            )

    def forecast(
        self,
        party: Sequence[str],
        foes: Sequence[str],
        seed: Seed = 1,
        tactic: Tactic | str | None = None,
        foes_tactic: Tactic | str | None = None,
        foes_first: bool = False,
        exact: bool | None = None,
    ) -> Forecast:
        """How a fight would go, with the sheets as they stand. It changes nothing.

        Each side follows one of the system's tactics, by name, or one of yours. It is exact if the
        fight is small, unless `exact` says which way to go.
        """
        with self._speaking():
            question = Question.read(self.system, self._scene, party, foes, (tactic, foes_tactic))
            return Forecast(
                question._replace(seed=seed, foes_first=foes_first, exact=exact), Game._from
            )

    def how_many(
        self, party: Sequence[str], foe: Character | str, wanted: str = "3 in 4", **options: Any
    ) -> Forecasts:
        """The forecast against one, two, three… of a foe, and the number that comes nearest to the
        party's winning as often as wanted. `options` are those of `forecast`."""
        with self._speaking():
            return Forecasts._against_more(
                Game._from(self.system, self._scene), party, foe, wanted, options
            )

    def remove(self, who: Character | str) -> Entry:
        """Take a character out of the game, as a move."""
        return self.play(edits.remove_character, who=who)

    def note(self, text: str, secret: bool = False) -> Entry:
        """Write in the journal."""
        return self.play(edits.note, text=text, secret=secret)

    def use_table(self, table: Table[Any] | str, path: files.AnyPath | None) -> Entry:
        """Roll on your own CSV or xlsx version of a table, or with None on the stand-in again.

        It is a move, so the game's file remembers the table.
        """
        return self._keep_table(load_table(find_table(table, self.system), path))

    def _keep_table(self, table: Table[Any]) -> Entry:
        kept = None if table is table._original else table._kept()
        return self.override("tables", replacing(self.scene.tables, table.name, kept))

    def undo(self) -> None:
        with self._lock, self._speaking():
            if not self.can_undo:
                raise RpgkitError("There is no move to undo.")
            self._record(UNDO, self.system.scene.model_validate(self._journal.done[-1]._before))

    def redo(self) -> None:
        with self._lock, self._speaking():
            if not self.can_redo:
                raise RpgkitError("There is no move to redo.")
            self._record(REDO, self.system.scene.model_validate(self._journal.undone[-1]._after))

    def start_over(self) -> None:
        """Undo every move, back to the last scene that was prepared before play began.

        The moves can be redone, until a new one is made.
        """
        with self._lock:
            for _ in self._journal.done[scenes.setting_up(self._journal.done) :]:
                self.undo()

    def save(self, path: files.AnyPath) -> None:
        """Write the game to a new file, and keep every later move there."""
        file = GameFile(path)
        with self._lock, self._speaking():
            if file.path != self.path or not file.path.exists():
                file.create(self._journal)
                self._file = file

    def subscribe(self, observer: Callable[[], None]) -> Callable[[], None]:
        """Call `observer` after each change. The result undoes the subscription."""
        self._observers.append(observer)
        return lambda: self._observers.remove(observer) if observer in self._observers else None

    def sheet(self, name: str) -> GameSheet:
        """One character's live sheet, to display. Its edits and rolls are moves of this game."""
        return GameSheet(self, self[name].name)

    def panel(self, move: Rule[..., Any] | str, /, **arguments: Any) -> GamePanel:
        """One rule's live panel, to display. Its rolls are moves of this game."""
        return GamePanel(self, self._rule(move), arguments)

    def players_view(self) -> PlayersView:
        """What the players may see, to display. It is read-only, and follows the game."""
        return PlayersView(self)

    def _speaking(self) -> AbstractContextManager[None]:
        return self.system._speaking(lambda: self._scene, self._language)

    def _rule(self, move: Rule[..., Any] | str) -> Rule[..., Any]:
        if isinstance(move, str):
            rules = self.system.rules | edits.EDITS
            name = move.removeprefix(f"{self.system.id}.")
            return rules[pick(name, {known: known for known in rules})]
        if not isinstance(move, Rule) or (move.system or self.system).id != self.system.id:
            raise RpgkitError(
                "{value} is not a rule of {game}.", value=shown(move), game=self.system.title
            )
        return move

    def _to_bytes(self) -> bytes:
        return write_journal(self._journal)

    def _replace_with(self, data: bytes) -> None:
        """Go on from an uploaded game. A game that had a file keeps its old moves beside it."""
        journal, scene, torn, _ = read_journal(data)
        if journal.system.id != self.system.id:
            raise RpgkitError("this is a game of {game}.", game=journal.system.title)
        notices = []
        if torn.strip():
            notices.append(translate("The last move was only half written, so it does not count."))
        with self._lock:
            if self._file:
                kept = self._file.replace(journal)
                notices.append(
                    translate("The game that was open is kept in {name}.", name=kept.name)
                )
            elif self._journal.done:
                raise RpgkitError(
                    "opening it would lose the moves of this game, which has no file. "
                    "Open it at a new table."
                )
            self._journal = journal
            self._become(scene, notices)

    def _record(self, line: dict[str, Any], scene: Scene, stored: Any = None) -> None:
        if self._file:
            try:
                self._file.append(self._journal, line)
            except ChangedElsewhere:
                self._catch_up()
                raise RpgkitError(
                    "This game was changed in another window, and has now caught up. "
                    "Your move was not made: look at the table, and make it again."
                ) from None
        self._journal.take(line)
        self._become(scene, (), stored)

    def _catch_up(self) -> None:
        """Take in what another program has written to the file, if anything."""
        with self._lock:
            if self._file and self._file.is_stale():
                fresh = Game.open(self._file.path, self.system)
                self._journal, self._file = fresh._journal, fresh._file
                self._become(fresh._scene, fresh.notices)

    def _become(self, scene: Scene, notices: Sequence[str], stored: Any = None) -> None:
        self._scene, self._stored, self.notices = scene, stored or plain(scene), tuple(notices)
        self._notify()

    def _notify(self) -> None:
        for observer in list(self._observers):
            if observer in self._observers:
                observer()


@dataclass(frozen=True)
class PlayersView(Displayed):
    game: Game


@dataclass(frozen=True)
class GameSheet(Displayed):
    game: Game
    name: str


@dataclass(frozen=True)
class GamePanel(Displayed):
    game: Game
    rule: Rule[..., Any]
    arguments: Mapping[str, Any]


def _system(given: AnySystem) -> System:
    found = getattr(given, "SYSTEM", given)
    return found if isinstance(found, System) else find_system(found)  # type: ignore[arg-type]

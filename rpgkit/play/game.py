"""Game: the one thing in rpgkit that changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from rpgkit.chance.rolls import Faces, Seed
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import translate
from rpgkit.play import edits, files
from rpgkit.play.game_files import ChangedElsewhere, GameFile, read_journal, write_journal
from rpgkit.play.journal import REDO, UNDO, Entry, Journal
from rpgkit.play.patches import diff
from rpgkit.play.stored import store
from rpgkit.play.table_files import find_table, load_table
from rpgkit.rules import Character, Rule, Scene, System, Table, Turn, find_system
from rpgkit.rules.definitions import Nature
from rpgkit.rules.kinds import pick
from rpgkit.rules.records import plain, replacing
from rpgkit.rules.tables import session_tables, tables_of

AnySystem = System | ModuleType | str


class Game(Displayed):
    """A game in progress. It displays as the game table.

    With a `path`, every move is on the disk before it counts. Without `characters`, the game
    starts with the system's ready-made ones.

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
        self._begin(Journal(found, plain(scene)), None if path is None else GameFile(Path(path)))
        if self._file:
            self._file.create(self._journal)

    @classmethod
    def open(cls, path: files.AnyPath, system: AnySystem | None = None) -> Game:
        """Resume a saved game. Given a system, start one there if the file does not exist."""
        if system is not None and not Path(path).exists():
            return cls(system, path=path)
        file = GameFile(Path(path))
        journal, notices = file.read()
        game = cls.__new__(cls)
        with files.about(file.path.name):
            if system is not None and journal.system.id != _system(system).id:
                raise RpgkitError("this is a game of {game}.", game=journal.system.title)
            game._begin(journal, file)
        game.notices = tuple(notices)
        return game

    def _begin(self, journal: Journal, file: GameFile | None) -> None:
        self._scene = journal.system.scene.model_validate(journal.state)
        self._journal, self._file = journal, file
        self._observers: list[Callable[[], None]] = []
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
        rule = self._rule(move)
        if rule.nature is Nature.CALCULATION:
            raise RpgkitError("{rule} is a calculation. Call it directly.", rule=rule.id)
        with tables_of(self._scene):
            parsed = rule._parse(arguments, rule._context(self._scene))
            result = rule._run(parsed, self._scene)
            turn = result if isinstance(result, Turn) else Turn(result, lambda _: self._scene)
            roll = turn.chance.roll(seed=seed, faces=faces)
            scene = turn.apply(roll)
        line = {
            "move": rule.id,
            "arguments": {name: store(value) for name, value in parsed.items()},
            "dice": [list(die) for die in roll.dice],
            "outcome": store(turn.tell(roll.outcome) if turn.tell else roll.outcome),
            "secret": bool(secret),
            "changes": list(diff(self._journal.state, plain(scene))),
        }
        self._record(line, scene)
        return self._journal.done[-1]

    def edit(self, who: Character | str, field: str, value: Any) -> Entry:
        """Change one field of a sheet, as a move."""
        return self.play(edits.edit, who=who, field=field, value=value)

    def override(self, field: str, value: Any) -> Entry:
        """Change one field of the scene, as a move."""
        return self.play(edits.override, field=field, value=value)

    def add(self, character: Character) -> Entry:
        """Bring a character into the game, as a move."""
        return self.play(edits.add_character, character=character)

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
        if not self.can_undo:
            raise RpgkitError("There is no move to undo.")
        self._record(UNDO, self.system.scene.model_validate(self._journal.done[-1]._before))

    def redo(self) -> None:
        if not self.can_redo:
            raise RpgkitError("There is no move to redo.")
        self._record(REDO, self.system.scene.model_validate(self._journal.undone[-1]._after))

    def save(self, path: files.AnyPath) -> None:
        """Write the game to a new file, and keep every later move there."""
        file = GameFile(Path(path))
        if file.path != self.path:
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
        journal, torn = read_journal(data)
        if journal.system.id != self.system.id:
            raise RpgkitError("this is a game of {game}.", game=journal.system.title)
        scene = self.system.scene.model_validate(journal.state)
        notices = [translate("The last move was only half written, so it does not count.")]
        notices *= bool(torn.strip())
        if self._file:
            kept = self._file.replace(journal)
            notices.append(translate("The game that was open is kept in {name}.", name=kept.name))
        elif self._journal.done:
            raise RpgkitError(
                "opening it would lose the moves of this game, which has no file. "
                "Open it at a new table."
            )
        self._journal, self._scene, self.notices = journal, scene, tuple(notices)
        self._notify()

    def _record(self, line: dict[str, Any], scene: Scene) -> None:
        if self._file:
            try:
                self._file.append(line)
            except ChangedElsewhere:
                self._reload(self._file)
                raise RpgkitError(
                    "This game was changed in another window, and has now caught up. "
                    "Your move was not made: look at the table, and make it again."
                ) from None
        self._journal.take(line)
        self._scene, self.notices = scene, ()
        self._notify()

    def _reload(self, file: GameFile) -> None:
        fresh = Game.open(file.path, self.system)
        self._journal, self._scene, self._file = fresh._journal, fresh._scene, fresh._file
        self.notices = fresh.notices
        self._notify()

    def _notify(self) -> None:
        for observer in list(self._observers):
            if observer in self._observers:
                observer()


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

"""Game: the one thing in rpgkit that changes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from rpgkit.chance.rolls import Faces, Seed
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, read_language, shown
from rpgkit.play import edits, files, party, scenes, setting_up
from rpgkit.play.forecasts import Forecast, Forecasts, Question
from rpgkit.play.game_files import as_reread
from rpgkit.play.journal import REDO, Entry, Journal, Line
from rpgkit.play.kept import KeptGame
from rpgkit.play.lines import line_of
from rpgkit.play.patches import diff, plain_since
from rpgkit.play.saving import GameFile
from rpgkit.play.secrecy import hidden_in
from rpgkit.play.showable import require_showable
from rpgkit.play.soundness import require_reopens
from rpgkit.play.table_files import find_table, load_table
from rpgkit.rules import (
    Character,
    Invitation,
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
from rpgkit.rules.references import without_strays
from rpgkit.rules.signatures import Nature
from rpgkit.rules.tables import InForce, session_tables

AnySystem = System | ModuleType | str


class Game(KeptGame, Displayed):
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
        require_reopens(None, scene)
        scene = without_strays(None, scene)
        self._begin(Journal(found, plain(scene)), scene, None if path is None else GameFile(path))
        if self._file:
            self._file.create(self._journal)

    @classmethod
    def open(cls, path: files.AnyPath, system: AnySystem | None = None) -> Game:
        """Resume a saved game. Given a system, start one there if the file does not exist."""
        file = GameFile(path)
        if system is not None and not file.path.exists():
            return cls(system, path=path)
        reading, notices = file.open()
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

    @property
    def scene(self) -> Any:
        """The present state: a frozen Scene of the system's own kind."""
        return self._scene

    @property
    def journal(self) -> tuple[Entry, ...]:
        """The moves that stand, oldest first."""
        return tuple(self._journal.done)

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
        return self._journal.undoing() is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._journal.undone)

    def __getitem__(self, name: str) -> Any:
        return self._scene[name]

    def __repr__(self) -> str:
        return f"<Game of {self.system.id}, {len(self._journal.done)} moves>"

    def play(
        self,
        move: Rule[..., Any] | Invitation | str,
        /,
        *,
        seed: Seed | None = None,
        faces: Faces | None = None,
        secret: bool = False,
        **arguments: Any,
    ) -> Entry:
        """Make a move, or roll a check for the record. A refused move changes nothing."""
        if isinstance(move, Invitation):
            move, arguments = move.rule, {**move.arguments, **arguments}
        with self._lock, self._speaking():
            rule = self._rule(move)
            if rule.nature is Nature.CALCULATION:
                raise RpgkitError("{rule} is a calculation. Call it directly.", rule=rule.id)
            step = Step(self._scene, rule, arguments)
            with InForce(rule.__module__, self._scene):
                roll = step.turn.chance.roll(seed=seed, faces=faces)
            scene, line = step.after(roll), line_of(step, roll, secret)
            require_reopens(self._scene, scene)
            if rule.id in edits.EDITS:
                require_showable(self.system, self._scene, scene)
            if rule is edits.start_scene:
                line["hides"] = names(scene.characters[len(self._scene.characters) :])
            stored = plain_since(self._scene, self._stored, scene)
            line["changes"] = list(diff(self._journal.state, stored))
            self._record(as_reread(line), scene, stored)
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
        require_reopens(None, prepared)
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
        """Take the last move back. Prepared scenes stay, and so does the setting up of the game."""
        with self._lock, self._speaking():
            if (line := self._journal.undoing()) is None:
                raise RpgkitError("There is no move to undo.")
            self._undo(line)

    def _undo(self, line: Line) -> None:
        self._go_to(line, self._journal.done[-1 - line.get("past", 0)]._before)

    def redo(self) -> None:
        with self._lock, self._speaking():
            if not self.can_redo:
                raise RpgkitError("There is no move to redo.")
            self._go_to(REDO, self._journal.undone[-1]._after)

    @property
    def set_aside(self) -> tuple[int, ...]:
        """The length of each run of undone moves that a new move ended, oldest first."""
        return tuple(aside.moves for aside in self._journal.set_aside)

    def get_back(self, run: int = -1) -> None:
        """Go on from moves that were `set_aside`. Those made since are set aside in their turn."""
        with self._lock, self._speaking():
            runs = self._journal.set_aside
            if run not in range(-len(runs), len(runs)):
                raise RpgkitError("There are no such moves to get back.")
            self._go_to({"back": run % len(runs)}, runs[run].entries[-1]._after)

    def _go_to(self, line: Line, state: dict[str, Any]) -> None:
        self._record(line, self.system.scene.model_validate(state))

    def start_over(self) -> None:
        """Undo all play. Prepared scenes stay, and so do the characters that you made."""
        with self._lock, self._speaking():
            journal = self._journal
            made = party.made_since_set_up(journal)
            ready = setting_up.length(self.system, (entry._line for entry in journal.done))
            while (line := journal.undoing(starting_over=True)) and (
                len(journal.done) - line.get("past", 0) > ready
            ):
                self._undo(line)
            present = names(self._scene.characters)
            for sheet in map(self.system.character.model_validate, made):
                if sheet.name not in present:
                    self.add(sheet)
                elif self[sheet.name] != sheet:
                    self.play(edits.replace_character, who=sheet.name, character=sheet)

    def sheet(self, name: str) -> GameSheet:
        """One character's live sheet, to display. Its edits and rolls are moves of this game."""
        return GameSheet(self, self[name].name)

    def panel(self, move: Rule[..., Any] | Invitation | str, /, **arguments: Any) -> GamePanel:
        """One rule's live panel, to display. Its rolls are moves of this game."""
        if isinstance(move, Invitation):
            move, arguments = move.rule, {**move.arguments, **arguments}
        return GamePanel(self, self._rule(move), arguments)

    def players_view(self) -> PlayersView:
        """What the players may see, to display. It is read-only, and follows the game."""
        return PlayersView(self)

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

"""Taking moves back, and getting them back."""

from rpgkit.errors import RpgkitError
from rpgkit.play.history import setting_up
from rpgkit.play.history.journal import REDO, UNDO
from rpgkit.play.moves.changes import State
from rpgkit.play.moves.lines import Line
from rpgkit.play.table.kept import KeptGame
from rpgkit.rules import Between
from rpgkit.rules.values.kinds import WholeNumber


class UndoableGame(KeptGame):
    @property
    def can_undo(self) -> bool:
        return self.history.undoing() is not None

    @property
    def can_redo(self) -> bool:
        return bool(self.history.undone)

    def undo(self, moves: int = 1) -> None:
        """Take the last moves back. Prepared scenes stay, and so does the game's setting up."""
        with self.lock, self.speaking():
            journal = self.history
            if not self.can_undo:
                raise RpgkitError("There is no move to undo.")
            if moves == 1:
                self._undo(journal.undoing() or {})
                return
            places = journal.undoable()
            first = places[-WholeNumber(Between(1, len(places))).parse(moves)]
            self._go_to({**UNDO, "to": first}, journal.done[first].before)

    def _undo(self, line: Line) -> None:
        self._go_to(line, self.history.done[-1 - line.get("past", 0)].before)

    def _undo_all_play(self) -> None:
        journal = self.history
        ready = setting_up.length(self.system, journal.done)
        while (line := journal.undoing(starting_over=True)) and (
            len(journal.done) - line.get("past", 0) > ready
        ):
            self._undo(line)

    def redo(self) -> None:
        with self.lock, self.speaking():
            if not self.can_redo:
                raise RpgkitError("There is no move to redo.")
            self._go_to(REDO, self.history.undone[-1].after)

    @property
    def set_aside(self) -> tuple[int, ...]:
        """The length of each run of undone moves that a new move ended, oldest first."""
        return tuple(aside.moves for aside in self.history.set_aside)

    def get_back(self, run: int = -1) -> None:
        """Go on from moves that were `set_aside`. Those made since are set aside in their turn."""
        with self.lock, self.speaking():
            runs = self.history.set_aside
            if run not in range(-len(runs), len(runs)):
                raise RpgkitError("There are no such moves to get back.")
            self._go_to({"back": run % len(runs)}, runs[run].entries[-1].after)

    def _go_to(self, line: Line, state: State) -> None:
        self._record(line, self.system.scene.model_validate(state))

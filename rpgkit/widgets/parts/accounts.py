"""Moves in words, for the journal, the recap and the players' screen."""

from collections.abc import Sequence
from typing import NamedTuple

from rpgkit.chance.results.rolls import Throw
from rpgkit.language import current_language
from rpgkit.play import Entry
from rpgkit.play.moves import edits
from rpgkit.views.drawing.blocks import Rolled
from rpgkit.views.story.journal import account_of, follows_on, hands_of

_MOST_KEPT = 1_000


class Account(NamedTuple):
    """A move in words, with its dice by whose they are. `went_well` colours its verdict."""

    entry: Entry
    account: Rolled
    hands: Sequence[tuple[str, Sequence[Throw]]]
    went_well: bool | None

    @property
    def folds_changes(self) -> bool:
        """Whether its story is told without them."""
        if self.entry.move in (edits.start_scene.id, edits.start_evening.id):
            return True
        return bool(self.account.events or (self.account.verdict and "reasons" in self.entry.line))

    @property
    def story(self) -> Rolled:
        return self.account._replace(changes=()) if self.folds_changes else self.account


class Teller:
    """Each click draws the same moves again, so their words are kept."""

    def __init__(self) -> None:
        self._told: dict[tuple[int, str], Account] = {}

    def __call__(self, entry: Entry) -> Account:
        key = entry.identity, current_language()
        if key not in self._told:
            if len(self._told) >= _MOST_KEPT:
                self._told.clear()
            self._told[key] = _tell(entry)
        return self._told[key]


def _tell(entry: Entry) -> Account:
    account = account_of(entry)
    is_mishap = bool((rule := entry.rule) and rule.mishap)
    went_well = None if entry.succeeded is None else entry.succeeded != is_mishap
    return Account(entry, account, hands_of(entry), went_well)


def threads(told: Sequence[Account]) -> list[list[Account]]:
    """Each roll with the moves that follow from it, the latest first."""
    groups: list[list[Account]] = []
    for move in told:
        groups[-1].append(move) if follows_on(move.entry) and groups else groups.append([move])
    return groups[::-1]

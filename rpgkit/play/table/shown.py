"""The parts of a game that display by themselves, and follow it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rpgkit.display import Displayed
from rpgkit.rules import Rule


@dataclass(frozen=True)
class PlayersView(Displayed):
    game: Any  # A Game, whose own module imports this one.


@dataclass(frozen=True)
class SheetView(Displayed):
    game: Any
    name: str


@dataclass(frozen=True)
class PanelView(Displayed):
    game: Any
    rule: Rule[..., Any]
    arguments: Mapping[str, Any]

"""A Jupyter-native rules kernel for tabletop role-playing games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rpgkit import display, language
from rpgkit.chance import (
    Chance,
    Odds,
    Roll,
    best_play,
    compare,
    deck,
    dice,
    die,
    limits,
    pool,
    repeat,
    sure,
    together,
    walk,
)
from rpgkit.errors import RpgkitError, read_language

if TYPE_CHECKING:
    from rpgkit.learning import Kit, next_steps
    from rpgkit.play import Game, load, save, use_table
    from rpgkit.rules import System, guess_odds, rule, rule_on, what_now
    from rpgkit.views.pages import save_page
    from rpgkit.views.rulebook.tables import export_table
    from rpgkit.widgets import dice_lab
    from rpgkit.widgets.seats.server import open_seats

__version__ = "0.2.0"

__all__ = [
    "Chance",
    "Game",
    "Kit",
    "Odds",
    "Roll",
    "RpgkitError",
    "System",
    "best_play",
    "compare",
    "deck",
    "dice",
    "dice_lab",
    "die",
    "export_table",
    "guess_odds",
    "limits",
    "load",
    "next_steps",
    "open_seats",
    "pool",
    "repeat",
    "rule",
    "rule_on",
    "save",
    "save_page",
    "set_language",
    "sure",
    "together",
    "use_table",
    "walk",
    "what_now",
]

# These load on first use, so that rolling dice starts at once.
_LAZY = {
    "Game": "play",
    "load": "play",
    "save": "play",
    "use_table": "play",
    "export_table": "views.rulebook.tables",
    "save_page": "views.pages",
    "System": "rules",
    "guess_odds": "rules",
    "rule": "rules",
    "rule_on": "rules",
    "what_now": "rules",
    "dice_lab": "widgets",
    "Kit": "learning",
    "next_steps": "learning",
    "open_seats": "widgets.seats.server",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'rpgkit' has no attribute {name!r}")
    return getattr(import_module(f"rpgkit.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def set_language(code: str) -> None:
    """Show labels, outcomes and errors in English ("en") or French ("fr") from now on.

    A game whose own `language` is set keeps it.

    >>> set_language("en")
    """
    language.choose_language(read_language(code))


display.render_with(lambda shown: import_module("rpgkit.widgets.bundles").bundle(shown))
display.teach_with(lambda: import_module("rpgkit.learning"))

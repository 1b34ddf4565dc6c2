"""What a site's pages start in their Pyodide: a table, the dice lab, or a notebook's kernel."""

import json
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import rpgkit
from rpgkit import host
from rpgkit.errors import RpgkitError
from rpgkit.language import LANGUAGES, translate


def open_view(game_id: str, language: str, send: Callable[[str], None]) -> Callable[[str], None]:
    """A game's table or, with no game, the dice lab. The result takes the page's messages."""
    from rpgkit.widgets.lab import DiceLab, dice_lab
    from rpgkit.widgets.table import GameTable

    rpgkit.set_language(language)
    view = (
        GameTable(_game(game_id)) if game_id else DiceLab(dice_lab.parameters["notation"].default)
    )
    view.connect(lambda reply: send(json.dumps(reply)))
    return lambda message: view.receive(json.loads(message))


def _game(system_id: str) -> "rpgkit.Game":
    """The game that this browser keeps. If it cannot be had, play goes on with no file."""
    path = host.DRIVE / f"{system_id}-game.jsonl"
    # Twice, since another tab may have started this game at the same moment.
    for _ in range(2):
        try:
            return rpgkit.Game.open(path, system_id)
        except RpgkitError as error:
            problem = error
    game = rpgkit.Game(system_id)
    warning = translate("Your moves here are not saved. Download the game to keep it.")
    game.notices = (f"{problem} {warning}",)
    return game


def start_kernel() -> None:
    shell = import_module("pyodide_kernel").ipython_shell
    shell.Completer.use_jedi = False

    # JupyterLite enters the notebook's folder only once the kernel has started.
    def speak_as_the_page_does(_: object) -> None:
        shell.events.unregister("pre_run_cell", speak_as_the_page_does)
        for language in LANGUAGES:
            if Path.cwd().is_relative_to(host.DRIVE / language):
                rpgkit.set_language(language)

    shell.events.register("pre_run_cell", speak_as_the_page_does)

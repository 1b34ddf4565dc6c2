"""What a site's pages start in their Pyodide: a table, the dice lab, or a notebook's kernel."""

import json
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import rpgkit
from rpgkit import host
from rpgkit.language import LANGUAGES
from rpgkit.site.own_games import find_game


def open_view(game_id: str, language: str, send: Callable[[str], None]) -> Callable[[str], None]:
    """A game's table or, with no game, the dice lab. The result takes the page's messages."""
    from rpgkit.widgets.lab import DiceLab, dice_lab
    from rpgkit.widgets.table import GameTable

    rpgkit.set_language(language)
    view = (
        GameTable(rpgkit.Game(find_game(game_id)).keep(host.DRIVE / f"{game_id}-game.jsonl"))
        if game_id
        else DiceLab(dice_lab.parameters["notation"].default)
    )
    view.connect(lambda reply: send(json.dumps(reply)))
    return lambda message: view.receive(json.loads(message))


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

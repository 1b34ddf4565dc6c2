"""What a site's pages start in their Pyodide: a table, the dice lab, cards, or a kernel."""

import builtins
import json
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import rpgkit
from rpgkit import display, host
from rpgkit.language import LANGUAGES
from rpgkit.site.own_games import find_game

if TYPE_CHECKING:
    from rpgkit.site.cards import Cards

_IPYTHONS_OUTPUTS = "Audio", "HTML", "Image", "JSON", "Latex", "Markdown", "Math", "SVG", "Video"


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


def open_page(folder: str, language: str, send: Callable[[int, str], None]) -> "Cards":
    """Make this Python a page's own. `folder` is where its notebook would run."""
    from rpgkit.site.cards import Cards

    cards = Cards(send, vars(sys.modules["__main__"]))
    display.render_with(cards.take)
    vars(builtins).update(display=cards.show)
    # IPython is a large download, and what these would show is stored on the page.
    stored = dict.fromkeys(_IPYTHONS_OUTPUTS, lambda *_, **__: None)
    shows = _stand_in("IPython.display", display=cards.show, **stored)
    _stand_in("IPython", display=shows, get_ipython=lambda: None)

    rpgkit.set_language(language)
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    sys.path.append(folder)
    return cards


def _stand_in(name: str, **contents: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents)
    return module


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

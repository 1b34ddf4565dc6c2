"""Run in Pyodide as a site is built: it proves that each table opens, and compiles what it took."""

import compileall
import json
import marshal
import re
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from py_compile import PycInvalidationMode
from types import CodeType
from typing import Any
from zipimport import zipimporter

from rpgkit import Game, dice, dice_lab
from rpgkit.language import LANGUAGES, speaking
from rpgkit.rules import find_system
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.site.own_games import find_game, own_games
from rpgkit.widgets.table import GameTable

# The header of bytecode that is never compared with its source.
_UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def warm_up(own: str, report: str) -> None:
    # First, so that nothing is compiled twice.
    mode = PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(own, force=True, quiet=2, invalidation_mode=mode)
    games = {id: _open_table(id) for id in dict.fromkeys([*own_games(), *system_ids()])}
    Path(report, "games.json").write_text(json.dumps(games), encoding="utf-8")
    _run_a_notebook()
    _compile_standard_library(Path(report, "stdlib"))
    _shrink_libraries()


def _open_table(system_id: str) -> dict[str, str]:
    """The result is the game's title in each language."""
    titles = {}
    for language in LANGUAGES:
        with speaking(language):
            titles[language] = find_game(system_id).title
            GameTable(Game(find_game(system_id))).html()
    return titles


def _run_a_notebook() -> None:
    streams = sys.stdout, sys.stderr
    kernel = import_module("pyodide_kernel")
    sys.stdout, sys.stderr, sys.excepthook = *streams, sys.__excepthook__
    kernel.ipython_shell.send_comm = lambda *_: None
    for name in ("piplite.piplite", "latex2mathml.converter"):
        import_module(name)
    bundle = import_module("rpgkit.widgets.bundles").bundle
    for shown in (dice_lab, dice("2d6"), *(_first_formula(id) for id in system_ids())):
        if shown is not None:
            bundle(shown)


def _first_formula(system_id: str) -> object:
    rules = find_system(system_id).rules.values()
    return next((rule for rule in rules if rule.symbols), None)


def _compile_standard_library(folder: Path) -> None:
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and isinstance(spec.loader, zipimporter):
            file = folder / f"{Path(spec.origin).relative_to(spec.loader.archive)}c"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_UNCHECKED + marshal.dumps(spec.loader.get_code(spec.name)))


def _shrink_libraries() -> None:
    """Write their bytecode again, with no columns, and with no examples in sympy's docstrings."""
    for name, module in list(sys.modules.items()):
        cached = getattr(getattr(module, "__spec__", None), "cached", None)
        if cached and cached.startswith("/site/libraries/") and Path(cached).is_file():
            data, header = Path(cached).read_bytes(), len(_UNCHECKED)
            code = marshal.loads(data[header:])
            if name.partition(".")[0] in ("sympy", "mpmath"):
                code = _without_examples(code)
            Path(cached).write_bytes(data[:header] + marshal.dumps(code))


def _without_examples(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value.replace(co_consts=tuple(map(_without_examples, value.co_consts)))
    if isinstance(value, str) and re.search(r"\n\s*>>> ", value) and "%" not in value:
        return value.strip().partition("\n\n")[0]
    return value

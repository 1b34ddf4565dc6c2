"""Variants and games that a site holds as plain files, with no package around them."""

import json
import shutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import rpgkit
from rpgkit.errors import RpgkitError
from rpgkit.rules import System, find_system

_LIST = "rpgkit-games.json"
# In a site, the author's files lie beside rpgkit.
_ROOT = Path(rpgkit.__file__).parents[1]


class OwnGames(NamedTuple):
    """`files` gives each file's place in the site. `games` says where each id is found there:
    in a TOML file, or as module:name."""

    files: Mapping[Path, Path] = {}
    games: Mapping[str, str] = {}

    def copy_to(self, folder: Path) -> None:
        for file, place in self.files.items():
            if (folder / place).exists():
                raise RpgkitError("The site has two files named {name}. Rename one.", name=place)
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / place)
        (folder / _LIST).write_text(json.dumps(dict(self.games)), encoding="utf-8")


@cache
def own_games(root: Path = _ROOT) -> dict[str, System]:
    """In the order given, since house rules may be those of a game that comes before."""
    listed = json.loads((root / _LIST).read_bytes())
    return {id: _load(root, place) for id, place in listed.items()}


def _load(root: Path, place: str) -> System:
    module, is_python, name = place.rpartition(":")
    found: System = getattr(import_module(module), name) if is_python else rpgkit.load(root / place)
    return found


def find_game(id: str) -> System:
    return own_games().get(id) or find_system(id)

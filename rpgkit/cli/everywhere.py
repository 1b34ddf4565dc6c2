"""Runs in a kernel of `rpgkit check --with`, before its page: house rules for the whole process."""

import gc
from contextlib import chdir
from functools import lru_cache
from pathlib import Path
from typing import Any

from rpgkit.chance import remembered
from rpgkit.cli.games import Games
from rpgkit.context import EVERYWHERE
from rpgkit.rules import System
from rpgkit.rules.values.records import fields_of

_Cache: Any = type(lru_cache(abs))


def put_in_force(folder: str, files: list[str]) -> None:
    with chdir(folder):
        systems = Games([Path(file) for file in files]).own
    for system in systems:
        values = system.house_rules.items()
        EVERYWHERE.update({system.setting(name): value for name, value in values})
        EVERYWHERE.update(system.scene.replaced)
        _lend_new_fields(system)
    # What was worked out as the files loaded is the rulebook's, under the key that is now ours.
    homes = remembered.__module__, *(system.package for system in systems)
    for cache in gc.get_objects():
        if type(cache) is _Cache and str(cache.__module__).startswith(homes):
            cache.cache_clear()


def _lend_new_fields(system: System) -> None:
    """The book's sheets and scenes are the stock game's, and a replacement may read more."""
    stock = system.stock
    for theirs, ours in ((stock.character, system.character), (stock.scene, system.scene)):
        for name in fields_of(ours).keys() - fields_of(theirs).keys():
            setattr(theirs, name, fields_of(ours)[name].default)

"""What a rule finds in force as it runs: its game's words, tables and house rules."""

from functools import cache
from typing import Any

from rpgkit.context import InForce, Putting, in_force
from rpgkit.rules.state.settings import SceneWithSettings
from rpgkit.rules.state.tables import SceneWithTables

Pairs = tuple[tuple[Any, Any], ...]


class Running(Putting):
    """The context of a step or a rendering. With no scene, what is in force stays.

    `stand_ins` are the house tables that were read meanwhile.
    """

    __slots__ = ("_outer", "stand_ins")

    def __init__(self, scene: Any, package: str = "") -> None:
        now, (has_tables, has_settings, replaced) = in_force(), _holds(scene.__class__)
        self._outer = now.stand_ins_read
        self.stand_ins: list[Any] = []
        edition = now.edition
        if has_settings or replaced:
            edition = _edition_of(scene if has_settings else None, replaced, now)
        tables = scene.tables if has_tables else now.tables
        own = package or now.package, tables, edition, self.stand_ins
        # Every step comes through here, and this is four times as quick as _replace.
        self.context = tuple.__new__(InForce, own + now[4:])

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        super().__exit__(kind, error, trace)
        if self.stand_ins and self._outer is not None:
            self._outer.extend(self.stand_ins)


def _edition_of(scene: Any, replaced: Pairs, now: InForce) -> Pairs:
    if not (replaced or now.edition or scene.house_rules):
        return ()
    # A rule may play on a plain scene of its own making, and is still one of its variant's.
    rules = replaced or [pair for pair in now.edition or () if not isinstance(pair[0], str)]
    settings = [(rule.name, rule.value) for rule in scene.house_rules] if scene else []
    return (*settings, *(pair for pair in rules if pair[1] not in now.replacing))


@cache
def _holds(scene: type) -> tuple[bool, bool, Pairs]:
    has = issubclass(scene, SceneWithTables), issubclass(scene, SceneWithSettings)
    return *has, getattr(scene, "replaced", ())

"""The contract of a system at the table, under seeded random play."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play import Game
from rpgkit.rules import Record, System, names
from rpgkit.rules.values.records import fields_of, plain
from rpgkit.rules.values.references import dangling
from rpgkit.testing.playing import play_at_random
from rpgkit.views import recap


def random_play_undoes_and_reopens(system: System) -> None:
    game = Game(system)
    start = game.scene
    for _, entry in play_at_random(game, 500, system.id):
        assert not dangling(game.scene), f"{entry.move} leaves {dangling(game.scene)} dangling."
        if len(game.journal) % 10 == 0:
            system.work_out_table(game.scene, game.scene.characters)
    reopened = Game(system)
    reopened.replace_with(game.to_bytes())
    assert reopened.scene == game.scene, "a saved game opens on another scene."
    assert recap(reopened, secrets=True) == recap(game, secrets=True), (
        "a saved game tells another story."
    )
    while reopened.can_undo:
        reopened.undo()
    assert reopened.scene == start, "undoing every move does not restore the start."


def renaming_and_removing_leave_nothing_dangling(system: System) -> None:
    game, random = Game(system), Random(system.id)
    for number, _ in enumerate(play_at_random(game, 500, "names")):
        if number % 3 or not (lists := list(_named_lists(game.scene))):
            continue
        path, entries = random.choice(lists)
        index, new = random.randrange(len(entries)), f"Renamed {number}"
        old, removing = entries[index]["name"], random.random() < 0.3
        instead = [] if removing else [entries[index] | {"name": new}]
        with suppress(RpgkitError):
            _put(
                game,
                path,
                [*entries[:index], *instead, *entries[index + 1 :]],
                old,
                None if removing else new,
            )
            assert not dangling(game.scene), (
                f"changing {old} leaves {dangling(game.scene)} dangling."
            )
            # This finds a field that holds a name without saying so.
            if path == ("characters",) and old.startswith("Renamed"):
                assert not _holds(plain(game.scene), old), (
                    f"a field still holds {old}. Declare it with Refers."
                )
            if removing:
                game.undo()


def every_tactic_can_fight(system: System) -> None:
    cast = names(system.ready_made)
    for tactic in system.combat.tactics if system.combat and cast[1:] else ():
        game = Game(system)
        half = (len(cast) + 1) // 2
        forecast = game.forecast(cast[:half], cast[half:], tactic=tactic, foes_tactic=tactic)
        fights = [forecast.play(seed) for seed in range(3)]
        assert any(fight.game.journal for fight in fights), f"under {tactic.name}, nobody moves."
        assert not game.journal, "a forecast changed its game."


def _named_lists(
    record: Record, path: tuple[Any, ...] = ()
) -> Iterator[tuple[tuple[Any, ...], list[Any]]]:
    for name, value in record:
        if isinstance(value, Record):
            yield from _named_lists(value, (*path, name))
        elif isinstance(value, tuple) and value and isinstance(value[0], Record):
            naming = fields_of(type(value[0])).get("name")
            if naming and not getattr(naming.kind, "refers", None) and name != "tables":
                yield from [((*path, name), plain(value))] * (4 if name == "characters" else 1)
            for index, who in enumerate(value if name == "characters" else ()):
                yield from _named_lists(who, (*path, name, index))


def _put(game: Game, path: tuple[Any, ...], entries: list[Any], old: str, new: str | None) -> None:
    """Make the edit that a game master would, to give a list these entries."""
    if path == ("characters",):
        game.remove(old) if new is None else game.edit(old, "name", new)
        return
    on_sheet = path[0] == "characters"
    record: Any = game.scene.characters[path[1]] if on_sheet else game.scene
    field, *inside = path[2:] if on_sheet else path
    whole = holder = {field: plain(getattr(record, field))}
    *way, last = field, *inside
    for key in way:
        holder = holder[key]
    holder[last] = entries
    game.edit(record, field, whole[field]) if on_sheet else game.override(field, whole[field])


def _holds(data: Any, text: str) -> bool:
    if isinstance(data, dict | list):
        return any(
            _holds(part, text) for part in (data.values() if isinstance(data, dict) else data)
        )
    return bool(data == text)

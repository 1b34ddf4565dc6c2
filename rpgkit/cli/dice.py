"""`rpgkit roll` and `rpgkit odds`."""

import json
import re
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any

from rpgkit.chance import Chance, Odds
from rpgkit.chance.notation.parser import typed_dice
from rpgkit.chance.results.odds import fields_of, fraction_text, meter_listing
from rpgkit.cli.games import Games, json_mark, marked_text
from rpgkit.cli.own_files import is_file
from rpgkit.errors import RpgkitError, shown
from rpgkit.rules import Percent, Rule, System
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import Person
from rpgkit.views.chances.odds import mean_steps
from rpgkit.views.describe import describe
from rpgkit.views.rulebook.rules import describe_result

_RULE_ID = re.compile(r"[^\W\d]\w+\.\w+")


def roll(
    what: list[str], own: Sequence[Path] | None, seed: int | None, faces: str | None, as_json: bool
) -> None:
    games, what = _games(what, own)
    system, chance = _evaluate(games, what)
    if not isinstance(chance, Chance):
        raise RpgkitError("{rule} rolls no dice. Use rpgkit odds for its value.", rule=what[0])
    thrown = chance.roll(seed=seed, faces=faces)
    if as_json:
        dice_thrown = [
            {"sides": d.sides, "face": _data(d.face), "dropped": d.dropped} for d in thrown.dice
        ]
        print_json(
            {"outcome": _data(thrown.outcome), "faces": _data(thrown.faces), "dice": dice_thrown}
            | _notes(thrown)
            | json_mark(system)
        )
    else:
        print(marked_text(describe(thrown), system))


def odds(what: list[str], own: Sequence[Path] | None, as_json: bool) -> None:
    system, result = _evaluate(*_games(what, own))
    if not as_json:
        blocks = describe(result) if isinstance(result, Chance) else describe_result(result)
        print(marked_text(blocks, system))
    elif not isinstance(result, Chance):
        print_json({"value": _data(result)} | json_mark(system))
    else:
        whole = result.odds()
        names = fields_of(next(iter(whole)))
        data: dict[str, Any] = {"odds": _listed(whole)}
        data["fields"] = {name: _listed(result.odds(name)) for name in names}
        if (steps := mean_steps(result)) is not None:
            data["mean_steps"] = fraction_text(steps)
        print_json(data | _notes(whole) | json_mark(system))


def _notes(shown: Any) -> dict[str, Any]:
    return {"read_as": [note.text for note in shown.notation_notes]} if shown.notation_notes else {}


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def _games(what: list[str], own: Sequence[Path] | None) -> tuple[Games, list[str]]:
    """A file that comes first is taken as --with takes it, and its rule needs no id."""
    games = Games(own)
    if not is_file(what[0]):
        return games, what
    system = games.system(what[0])
    if not what[1:] or "=" in what[1]:
        raise RpgkitError("Name a rule after {name}. rpgkit rules {name} lists them.", name=what[0])
    return games, [what[1] if "." in what[1] else f"{system.id}.{what[1]}", *what[2:]]


def _evaluate(games: Games, what: list[str]) -> tuple[System | None, Any]:
    if not (_RULE_ID.fullmatch(what[0]) or games.owns(what[0])):
        return None, typed_dice(" ".join(what))
    system, rule = games.rule(what[0])
    if rule.nature is Nature.MOVE:
        raise RpgkitError("{rule} is a move, and needs a game. Use rpgkit play.", rule=rule.id)
    with system.in_force():
        return system, rule(**dict(_argument(games, rule, word) for word in what[1:]))


def _argument(games: Games, rule: Rule[..., Any], word: str) -> tuple[str, Any]:
    name, equals, value = word.partition("=")
    if not equals:
        raise RpgkitError("Write each argument as name=value, not {value}.", value=shown(word))
    name = name.replace("-", "_")
    parameter = rule.parameters.get(name)
    if parameter and isinstance(parameter.kind, Person) and value.lower().endswith(".toml"):
        return name, games.character(value)
    if value.startswith(("[{", "{", "[[")):
        try:
            return name, json.loads(value)
        except (ValueError, RecursionError):
            raise RpgkitError("{value} is not valid JSON.", value=shown(value)) from None
    return name, value


def _listed(odds: Odds[Any]) -> list[dict[str, Any]]:
    meter_listing(odds)
    return [{"outcome": _data(outcome), "probability": _data(odds[outcome])} for outcome in odds]


def _data(value: Any) -> Any:
    """JSON with ids for terms, and exact fractions as text."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, Percent):
        return _data(value.fraction)
    if hasattr(value, "denominator"):
        return fraction_text(Fraction(int(value.numerator), int(value.denominator)))
    if names := fields_of(value):
        return {name: _data(getattr(value, name)) for name in names}
    return [_data(item) for item in value] if isinstance(value, tuple | list) else str(value)

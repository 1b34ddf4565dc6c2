"""Seeded random play, to find the moves that break a game."""

from collections.abc import Iterator
from random import Random
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play import Entry, Game
from rpgkit.rules import Rule, Scene
from rpgkit.rules.kinds import Context, Flag, Kind, Many, Maybe, Text, WholeNumber
from rpgkit.rules.records import REQUIRED, Nested, fields_of
from rpgkit.rules.signatures import Nature

_WORDS = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak")


def play_at_random(game: Game, tries: int, seed: int | str = 0) -> Iterator[tuple[Scene, Entry]]:
    """Try random moves. Each that is made gives the scene before it, and its entry.

    It raises an AssertionError if a refused move changes anything.
    """
    random, system = Random(seed), game.system
    moves = [rule for rule in system.rules.values() if rule.nature is Nature.MOVE]
    for _ in range(tries if moves else 0):
        before, length = game.scene, len(game._journal.done)
        try:
            offers = [*system.prompts(before)]
            offers += (
                [r.offer for r in system.reminders(before) if r.offer] if system.reminders else []
            )
            if offers and random.random() < 0.3:
                offer = random.choice(offers)
                move, arguments = offer.rule, offer.rule._starting(before, offer.arguments)
            else:
                move = random.choice(moves)
                arguments = _any_arguments(move, before, random)
            if move.nature is not Nature.MOVE:
                continue
            entry = game.play(move, seed=random.getrandbits(32), **arguments)
        except RpgkitError:
            assert game.scene is before and len(game._journal.done) == length, (
                "A refused move left a trace."
            )
        else:
            yield before, entry


def _any_arguments(rule: Rule[..., Any], scene: Scene, random: Random) -> dict[str, Any]:
    parsed: dict[str, Any] = {}
    context = Context(scene, scene.characters, parsed)
    # Each argument that strays from its default is one more reason to refuse the move.
    daring = random.choice([0.1, 0.2, 0.5])
    for name, parameter in rule.parameters.items():
        if parameter.default in (REQUIRED, "") or random.random() < daring:
            value = _any_value(parameter.kind, context, random)
        else:
            value = parameter.start(context)
        parsed[name] = parameter.parse(value, context)
    return parsed


def _any_value(kind: Kind, context: Context, random: Random) -> Any:
    if options := kind.options(context):
        return random.choice(list(options))
    match kind:
        case WholeNumber(span):
            low, high = span.usual or (max(span.low, 0), min(span.high, 3))
            return random.randint(low, max(low, high))
        case Flag():
            return random.random() < 0.5
        case Text():
            return random.choice(_WORDS)
        case Maybe(inner):
            return _any_value(inner, context, random)
        case Many(inner):
            return [_any_value(inner, context, random) for _ in range(random.randint(0, 2))]
        case Nested(record):
            chosen = [
                f
                for f in fields_of(record).values()
                if f.default is REQUIRED or random.random() < 0.4
            ]
            return {field.name: _any_value(field.kind, context, random) for field in chosen}
    return None

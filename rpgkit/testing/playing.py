"""Seeded random play, to find the moves that break a game."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from rpgkit.chance import Roll
from rpgkit.errors import RpgkitError
from rpgkit.play import Entry, Game
from rpgkit.rules import Rule, Scene, Step, System, names
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import Context, Flag, Kind, Many, Maybe, Text, WholeNumber
from rpgkit.rules.values.records import REQUIRED, Nested, fields_of

_WALKS, _TRIES_A_WALK, _SEARCHES, _SAMPLES_A_MOVE = 12, 200, 1_000, 8
_WORDS = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak")


class Sample(NamedTuple):
    """A move that went through. Only the arguments that were `given` are listed."""

    scene: Any
    rule: Rule[..., Any]
    given: dict[str, Any]
    seed: int

    def step(self) -> Step:
        return Step(self.scene, self.rule, self.given)

    def played(self) -> tuple[Step, Roll[Any], Any]:
        step = self.step()
        with Running(step.scene, self.rule.__module__):
            roll = step.turn.chance.roll(seed=self.seed)
        return step, roll, step.after(roll)


def moves_of(system: System) -> list[Rule[..., Any]]:
    return [rule for rule in system.rules.values() if rule.nature is Nature.MOVE]


def play_at_random(game: Game, tries: int, seed: int | str = 0) -> Iterator[tuple[Scene, Entry]]:
    """Try random moves. Each that is made gives the scene before it, and its entry.

    It raises an AssertionError if a refused move changes anything.
    """
    random = Random(seed)
    for _ in range(tries if moves_of(game.system) else 0):
        before, length = game.scene, len(game.history.done)
        try:
            move = any_move(game.system, before, random)
            entry = game.play(move.rule, seed=move.seed, **move.given)
        except RpgkitError:
            assert game.scene is before and len(game.history.done) == length, (
                "A refused move left a trace."
            )
        else:
            yield before, entry


@lru_cache(maxsize=8)
def samples_of(system: System) -> list[Sample]:
    """A few plays of every move that seeded random play can reach, looking hardest for the rare."""
    random, moves = Random(system.id), moves_of(system)
    found: dict[str, list[Sample]] = {move.name: [] for move in moves}
    starts = first_scenes(system)
    reached = list(starts)

    def attempt(scene: Any, rule: Rule[..., Any] | None = None) -> Any:
        with suppress(RpgkitError):
            sample = any_move(system, scene, random, rule)
            *_, scene = sample.played()
            found.setdefault(sample.rule.name, []).append(sample)
            reached.append(scene)
        return scene

    for walk in range(max(_WALKS, len(starts)) if moves else 0):
        scene = starts[walk % len(starts)]
        for _ in range(_TRIES_A_WALK):
            scene = attempt(scene)
    for _ in range(_SEARCHES):
        for move in (move for move in moves if len(found[move.name]) < _SAMPLES_A_MOVE):
            attempt(random.choice(random.choice([starts, reached, reached[-20:]])), move)
    return [
        sample
        for plays in found.values()
        for sample in random.sample(plays, min(len(plays), _SAMPLES_A_MOVE))
    ]


def first_scenes(system: System) -> list[Any]:
    """The ready-made cast, the same with some foes, and the system's own playtests."""
    ready = list(system.ready_made)
    foes = [foe for foe in system.opponents if foe.name not in names(ready)]
    casts = [ready, ready[:2] + foes[:1], ready + foes[-2:]]
    return [*(Game(system, cast).scene for cast in casts), *system.playtests()]


def any_move(
    system: System, scene: Any, random: Random, rule: Rule[..., Any] | None = None
) -> Sample:
    """What the table offers next, or else any move with any arguments. It may well be refused."""
    with Running(scene, system.package):
        offers = [*system.prompts(scene)]
        offers += [r.offer for r in system.reminders(scene) if r.offer] if system.reminders else []
        offers = [o for o in offers if o.rule.nature is Nature.MOVE and rule in (None, o.rule)]
        offer = random.choice(offers) if offers and random.random() < 0.3 else None
        rule = offer.rule if offer else rule or random.choice(moves_of(system))
        given = _any_arguments(rule, scene, random, offer.arguments if offer else {})
    return Sample(scene, rule, given, random.getrandbits(32))


def _any_arguments(
    rule: Rule[..., Any], scene: Scene, random: Random, offered: Mapping[str, Any]
) -> dict[str, Any]:
    given, parsed = dict(rule.signature.gathered(offered)), dict[str, Any]()
    context = rule.context(scene)._replace(arguments=parsed)
    # Each argument that strays from its default is one more reason to refuse the move.
    daring = 0 if offered else random.choice([0.1, 0.2, 0.5])
    for name, parameter in rule.parameters.items():
        if name not in given:
            is_free = parameter.default == "" or random.random() < daring
            parsed[name] = REQUIRED if is_free else parameter.left_out(context)
            if parsed[name] is not REQUIRED:
                continue
            given[name] = _any_value(parameter.kind, context, random)
        parsed[name] = parameter.read_in(given[name], context)
    return given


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

"""An example of each rule for the reference: its odds, its formula and one roll."""

import json
import re
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout, suppress
from io import StringIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from page_words import say

from rpgkit import Game, RpgkitError
from rpgkit.play import Entry
from rpgkit.rules import Rule, System, step
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.state.running import Running
from rpgkit.testing import play_at_random
from rpgkit.views.drawing.blocks import Block, Facts, Heading
from rpgkit.views.rulebook.rules import argument_facts, side_by_side
from rpgkit.views.story.journal import describe_entry, describe_roll

_SEED = 1
_RANDOM_GAMES, _TRIES_A_GAME = 8, 250


class Played(NamedTuple):
    """A move that was made: the scene before it, its entry, and how the game came to be there."""

    scene: Any
    arguments: dict[str, Any]
    entry: Entry
    lead_up: str


def examples_of(system: System, lessons: Path) -> dict[str, list[Block]]:
    """By the rule's name. A move has none if no game could be brought to allow it."""
    moves = _played(system, lessons)
    return {
        name: _of_move(rule, moves[name]) if name in moves else _of_call(rule)
        for name, rule in system.rules.items()
        if name in moves or rule.nature is not Nature.MOVE
    }


def _shown(rule: Rule[..., Any], scene: Any, given: dict[str, Any], aside: str) -> list[Block]:
    with Running(scene):
        made = step(scene, rule, **given)
        facts = argument_facts(rule, made.arguments, in_full=True)
        heading = Heading(say("Example"), aside, minor=True)
        return [heading, *([Facts(facts)] if facts else []), *side_by_side(made.result)]


def _of_call(rule: Rule[..., Any]) -> list[Block]:
    given = rule.starting(None, {})
    blocks = _shown(rule, None, given, "")
    if rule.nature is Nature.CHECK:
        roll = describe_roll(rule(**given).roll(seed=_SEED), say("One roll"))
        blocks.append(roll._replace(latest=False))
    return blocks


def _of_move(rule: Rule[..., Any], played: Played) -> list[Block]:
    told = describe_entry(played.entry)._replace(latest=False)
    return [*_shown(rule, played.scene, played.arguments, played.lead_up), told]


def _played(system: System, lessons: Path) -> dict[str, Played]:
    """Each move as its panel starts, as few moves into a game as will allow it."""
    moves = {name: rule for name, rule in system.rules.items() if rule.nature is Nature.MOVE}
    found: dict[str, Played] = {}
    scenes: list[tuple[Any, tuple[str, ...]]] = [(Game(system).scene, ())]
    for scene, earlier in scenes:
        lead_up = say("after: {moves}", moves=", ".join(earlier)) if earlier else ""
        for name in [name for name in moves if name not in found]:
            with suppress(RpgkitError):
                game, given = Game.at(system, scene), moves[name].starting(scene, {})
                found[name] = Played(scene, given, game.play(name, seed=_SEED, **given), lead_up)
                scenes.append((game.scene, (*earlier, moves[name].title)))
    # The rest need a wound, a purse or a word that no panel starts with.
    taught = _lesson_play(system, lessons, moves.keys() - found.keys())
    for scene, entry in chain(taught, _random_play(system)):
        if len(found) == len(moves):
            break
        if (name := entry.move.rpartition(".")[2]) in moves and name not in found:
            found[name] = Played(scene, entry.arguments, entry, say("in the middle of a game"))
    return found


def _random_play(system: System) -> Iterator[tuple[Any, Entry]]:
    for seed in range(_RANDOM_GAMES):
        yield from play_at_random(Game(system), _TRIES_A_GAME, seed)


def _lesson_play(system: System, lessons: Path, wanted: set[str]) -> list[tuple[Any, Entry]]:
    """Run the pages that name a wanted move, and note each move with the scene before it."""
    played, play = [], Game.play

    def noted(game: Game, move: Any, /, **arguments: Any) -> Entry:
        scene, entry = game.scene, play(game, move, **arguments)
        played.append((scene, entry))
        return entry

    for page in sorted(lessons.glob("*.ipynb")):
        cells = json.loads(page.read_text(encoding="utf-8"))["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        missing = wanted - {entry.move.rpartition(".")[2] for _, entry in played}
        if missing & set(re.findall(rf"play\(\s*{system.id}\.(\w+)", "\n".join(code))):
            names = {"display": lambda *shown: None}
            with TemporaryDirectory() as folder, chdir(folder), patch.object(Game, "play", noted):
                for source in code:
                    # Some cells show a refusal.
                    with suppress(RpgkitError), redirect_stdout(StringIO()):
                        exec(source, names)
    return [(scene, entry) for scene, entry in played if entry.move.startswith(f"{system.id}.")]

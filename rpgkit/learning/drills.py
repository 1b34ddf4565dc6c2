"""Drills with no end: the rules make up a situation from the ready-made cast, and mark it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import reduce
from itertools import takewhile
from random import Random
from typing import Any

from rpgkit.chance.results.odds import fields_of as outcome_fields
from rpgkit.chance.results.rolls import Seed
from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, translate
from rpgkit.learning.telling import move_in_words
from rpgkit.play import Entry, Game
from rpgkit.play.moves.lines import outcome_told
from rpgkit.play.moves.sayings import reasons_among, stored_sentence
from rpgkit.play.secrets.audience import people_of
from rpgkit.rules import GAME_MASTER, Invitation, Side, Step, System, names
from rpgkit.rules.calling.owners import choices_of, parameter_at
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.fighting import legal
from rpgkit.rules.rulebook.teaching import Exercise
from rpgkit.rules.state.running import Running
from rpgkit.views.describe import SelfDescribed
from rpgkit.views.drawing.blocks import Block, Fold, Heading, Headline, Paragraph, Rolled
from rpgkit.views.drawing.formats import field_label, labelled, percent, text_of
from rpgkit.views.rulebook.sheets import describe_character
from rpgkit.views.rulebook.why import read_sentence
from rpgkit.views.story.choices import with_its_side
from rpgkit.views.story.journal import describe_why, hands_of, reasons_of

KINDS = "sum", "verdict", "odds"
_TRIES, _MOST_CHANGES = 200, 3
_NEAR_ENOUGH = Fraction(1, 10)


@dataclass(frozen=True, kw_only=True)
class Drill(Exercise, SelfDescribed):
    """`topic` is its move and its kind, and `entry` is that move as it was played."""

    system: System
    topic: str
    entry: Entry
    asked: tuple[Block, ...]

    def correction(self) -> list[Block]:
        answer = percent(self.answer) if self.roll is None else text_of(self.answer)
        with Running(self.entry.scene_before()):
            return [Headline(translate("The answer"), answer), *describe_why(self.entry)]

    def blocks(self) -> list[Block]:
        with self.system.speaking(self.entry.scene_before):
            answer = Fold(translate("Show the answer"), self.correction())
            return [Heading(translate("Drill"), minor=True), *self.asked, answer]


def drill(system: System, seed: Seed | None = None, topic: str = "") -> Drill:
    """With a `topic`, another like one that was missed."""
    random = Random(seed)
    for _ in range(_TRIES):
        game = _table(system, random)
        with suppress(RpgkitError), game.speaking(), Running(game.scene, system.package):
            moves = dict(system.drilled) or _usual_moves(system)
            rule, _, kind = topic.partition("/")
            wanted = [move for move in moves if move.name == rule] or list(moves)
            chosen = random.choice(wanted) if wanted else None
            if chosen and (move := _any_move(game, {chosen: moves[chosen]}, random)):
                kinds = [kind] if kind in KINDS else random.sample(KINDS, len(KINDS))
                for found in _questions(game, move, kinds, random):
                    return found
    raise RpgkitError("{game} has no roll to make a drill of.", game=system.title)


def _usual_moves(system: System) -> legal.Moves:
    moves = (r for r in system.rules.values() if r.nature is Nature.MOVE and r.actor)
    return {rule: rule.upfront for rule in moves if not rule.follows_on}


def _table(system: System, random: Random) -> Game:
    heroes = [who for who in system.ready_made if system.side_of(who) is Side.PARTY]
    foes = [who for who in system.opponents if who.name not in names(heroes)]
    return Game(
        system, [*random.sample(heroes, min(len(heroes), 2)), *random.sample(foes, bool(foes))]
    )


def _any_move(game: Game, moves: legal.Moves, random: Random) -> Invitation | None:
    """A plain move, with a few of its choices made otherwise."""
    cast = game.scene.characters
    who = random.choice(cast[:1] + cast)
    apart = [w.name for w in cast if game.system.side_of(w) is not game.system.side_of(who)]
    others = [name for name in names(cast) if name != who.name]
    field = legal.Field(game.scene, moves, apart or others, [n for n in others if n not in apart])
    plain = legal.plain_moves(field, who.name)
    move = random.choice(plain) if plain else None
    for _ in range(random.randint(1, _MOST_CHANGES) if move else 0):
        assert move
        owner = random.choice([who.name, GAME_MASTER, *others[-1:]])
        ways: dict[Any, list[Invitation]] = {}
        for path, _, other in legal.varied(field, move, owner):
            ways.setdefault(path, []).append(other)
        other = random.choice(random.choice(list(ways.values()))) if ways else move
        move = other if legal.is_allowed(game.scene, other) else move
    return move


def _traits(step: Step, varied: Iterable[str]) -> list[str]:
    """The skill, the weapon and the like, even where they are those that a panel starts from."""
    rule, choices = step.rule, choices_of(step.rule, {})
    paths = (tuple(name.split(".")) for name in (*(rule.upfront or ()), *varied))
    values = {
        path: reduce(getattr, path[1:], step.arguments[path[0]])
        for path in paths
        if path in choices
    }
    fields = {path: parameter_at(rule, path) for path in values}
    return [
        with_its_side(rule, path, labelled(fields[path].label, text_of(value)))
        for path, value in values.items()
        if isinstance(value, Enum)
    ]


def _questions(game: Game, move: Invitation, kinds: list[str], random: Random) -> Iterator[Drill]:
    system, scene, seed = game.system, game.scene, random.getrandbits(32)
    step = Step(scene, move.rule, move.arguments, listening=True)
    roll = step.played(seed)[0]
    entry = game.play(move, seed=seed, secret=False)
    if not entry.dice:
        return
    said = [
        stored_sentence(s, move.rule.name) for s in reasons_among(step.heard) if s.kind == "reason"
    ]
    people = dict.fromkeys(
        n for some in people_of(move.rule, entry.line["arguments"]).values() for n in some
    )
    sheets = [Fold(cast_words(name), describe_character(scene[name], system)) for name in people]
    situation = (
        move_in_words(
            scene, move, _traits(step, dict(system.drilled).get(move.rule) or ()), in_full=True
        )
        + "."
    )

    def made(kind: str, asks: str, answer: Any, known: list[Any], dice: bool = False) -> Drill:
        given = " ".join(dict.fromkeys(read_sentence(each, system.package) for each in known))
        hands = hands_of(entry) if dice else []
        thrown = [
            Rolled(cast_words(owner), [d._replace(dropped=False) for d in some], "")
            for owner, some in hands
        ]
        faces = [
            labelled(r.title or translate("Dice"), " ".join(str(d.face) for d in r.dice)) + "."
            for r in thrown
        ]
        return Drill(
            question=" ".join(filter(None, [situation, given, *faces, asks])),
            why=" ".join(line.text for line in reasons_of(entry)),
            chance=step.turn.chance,
            answer=answer,
            roll=None if kind == "odds" else roll,
            tolerance=_NEAR_ENOUGH,
            system=system,
            topic=f"{move.rule.name}/{kind}",
            entry=entry,
            asked=(
                Paragraph(situation),
                *sheets,
                *([Paragraph(given, "muted")] if given else []),
                *thrown,
                Paragraph(asks, "marked"),
            ),
        )

    sums = [
        n
        for n, s in enumerate(said)
        if s.get("terms", [])[1:] and type(s["values"].get("total")) is int
    ]
    outcome = outcome_told(step, roll)
    field = next(iter(outcome_fields(outcome)), "")
    verdict = getattr(outcome, field) if field else outcome
    odds = entry.odds
    for kind in kinds:
        if kind == "sum" and sums:
            sentence = said[place := random.choice(sums)]
            blank = sentence | {"terms": [], "values": sentence["values"] | {"total": "___"}}
            asks = translate(
                "Fill in the blank. {sentence}", sentence=read_sentence(blank, system.package)
            )
            yield made(kind, asks, sentence["values"]["total"], said[:place])
        elif kind == "verdict" and isinstance(verdict, int | Enum):
            label = field_label(field, outcome) if field else translate("Result")
            yield made(
                kind, translate("Read the dice. {field}?", field=label), verdict, said, dice=True
            )
        elif kind == "odds" and odds is not None and _NEAR_ENOUGH < odds < 1 - _NEAR_ENOUGH:
            # Under a d100, the number to reach would be the answer itself.
            known = takewhile(lambda s: 100 * (odds or 0) not in s.get("values", {}).values(), said)
            yield made(kind, translate("About how likely is it to succeed?"), odds, list(known))

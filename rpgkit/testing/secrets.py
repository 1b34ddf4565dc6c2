"""What the players are sent tells no secret, and no lie."""

from collections.abc import Iterator
from random import Random
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play import Game
from rpgkit.play.secrets.players import players_journal, players_scene
from rpgkit.rules import Public, System
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.records import as_given, fields_of, plain
from rpgkit.testing.playing import Sample, play_at_random, samples_of
from rpgkit.views import journal_csv, recap
from rpgkit.views.describe import describe
from rpgkit.views.drawing.text import to_text
from rpgkit.views.story.journal import account_of

_MARK = "Zqx"
_PLAYS_A_MOVE = 3


def secrets_stay_out_of_the_players_copies(system: System) -> None:
    game = _with_secrets(Game(system))
    for number, (_, entry) in enumerate(play_at_random(game, 300, "secrets")):
        if number % 4 == 0:
            shown = str(plain(players_scene(game.history)))
            assert _MARK not in shown, f"after {entry.move}, the players' scene holds a secret."
    _require_no_mark(_sent(game) + recap(game) + journal_csv(game), "under random play")
    assert _MARK in recap(game, secrets=True)


def twins(system: System) -> None:
    """Two games that differ only in their secrets send the players the same, until a secret
    touches what they see. And whatever someone hidden does, it does not name them."""
    for sample in _few_of_each(system):
        move, roll, _ = sample.played()
        games = Game.at(system, sample.scene), _with_secrets(Game.at(system, sample.scene))
        given = as_given(move.arguments)
        try:
            first, second = (game.play(sample.rule, faces=roll.faces, **given) for game in games)
        except RpgkitError:
            continue  # Someone hidden stands in its way.
        seen = [plain(players_scene(game.history)) for game in games]
        _require_no_mark(_sent(games[1]) + str(seen[1]), f"by {sample.rule.id}")
        if seen[0] == seen[1] and first.odds == second.odds:
            one, other = map(_sent, games)
            assert one == other, f"{sample.rule.id} tells {one}, or with secrets {other}."
        if move.actor:
            _play_hidden(system, sample._replace(given=given), move.actor)


def _play_hidden(system: System, sample: Sample, actor: str) -> None:
    game = Game.at(system, sample.scene)
    game.hide(actor)
    game.edit(actor, "name", _MARK)
    given = {name: _MARK if value == actor else value for name, value in sample.given.items()}
    try:
        game.play(sample.rule.invite(**given), seed=sample.seed)
    except RpgkitError:
        return  # Another argument held the old name.
    told = _sent(game) + str(plain(players_scene(game.history)))
    _require_no_mark(told, f"when someone hidden makes {sample.rule.id}")


def the_view_is_true(system: System) -> None:
    """Whatever the players are shown, and is not withheld, equals the scene."""
    fields = fields_of(system.character)
    for sample in _few_of_each(system):
        game = Game.at(system, sample.played()[2])
        true, seen = game.scene, players_scene(game.history)
        for who in true.characters if system.glance else ():
            with Running(true, system.package):
                card, theirs = (system.glance(s, s[who.name]) for s in (true, seen))  # type: ignore[misc]
            assert (card.gauges, card.down) == (theirs.gauges, theirs.down) and all(
                tag in card.tags for tag in theirs.tags
            ), f"after {sample.rule.id}, {who.name}'s card is {card}, and the players see {theirs}."
            untold = [gauge.field for gauge in card.gauges if not fields[gauge.field].hint(Public)]
            assert not untold, f"a card shows {untold}, which is not declared Public."


def _few_of_each(system: System) -> Iterator[Sample]:
    plays: dict[Any, int] = {}
    for sample in samples_of(system):
        plays[sample.rule] = plays.get(sample.rule, 0) + 1
        if plays[sample.rule] <= _PLAYS_A_MOVE:
            yield sample


def _with_secrets(game: Game) -> Game:
    system, random = game.system, Random(len(game.scene.characters))
    models = [*system.ready_made[:1], *system.opponents]
    for number, who in enumerate(random.sample(models, min(len(models), 2))):
        game.add(who.changed(name=f"{_MARK} {number}"), secret=True)
    for who in game.scene.characters[:1]:
        for field in fields_of(system.character).values():
            if field.private and type(getattr(who, field.name)) is str:
                game.edit(who, field.name, f"{_MARK} knows")
    game.note(f"{_MARK} waits")
    return game


def _sent(game: Game) -> str:
    told = players_journal(game.history)
    with game.speaking():
        accounts = to_text([account_of(entry) for entry in told])
    return f"{[entry.line for entry in told]} {accounts} {to_text(describe(game.players_view()))}"


def _require_no_mark(sent: str, when: str) -> None:
    around = sent[max(sent.find(_MARK) - 150, 0) :][:200]
    assert _MARK not in sent, f"{when}, the players are told: …{around}…"

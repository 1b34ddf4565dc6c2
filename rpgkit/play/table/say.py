"""Who has a say in a move. It goes by what the players know, so being asked tells no secret."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play.moves.soundness import DAMAGE
from rpgkit.play.secrets.cards import by_their_cards
from rpgkit.play.secrets.players import players_scene
from rpgkit.play.table.playing import PlayableGame
from rpgkit.rules import GAME_MASTER, Guide, Rule, Step
from rpgkit.rules.calling.owners import (
    choices_of,
    declining_parameters,
    free_to_decline,
    helping_parameters,
    parameter_at,
    renamed_in,
)
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import Context, Flag
from rpgkit.rules.values.records import as_given


def helpers_in(rule: Rule[..., Any], arguments: Mapping[str, Any]) -> dict[str, str]:
    """Each helper, with the parameter that names them."""
    listed = {part: as_given(arguments.get(part)) or [] for part in helping_parameters(rule)}
    return {
        name: part
        for part, some in listed.items()
        for name in ([some] if isinstance(some, str) else some)
    }


def who_may_decline(
    game: PlayableGame, rule: Rule[..., Any], arguments: Mapping[str, Any]
) -> dict[str, str]:
    """Each with the list that they would join, or the flag that they would set."""
    asked: dict[str, str] = {}
    for part in declining_parameters(rule):
        if isinstance(rule.parameters[part].kind, Flag):
            asked[choices_of(rule, arguments)[part,].owner] = part
            continue
        known, true = players_scene(game.history), true_names(game)
        fitting = [true.get(name, name) for name in free_to_decline(rule, part, known)]
        asked |= {name: part for name in fitting if name not in (arguments.get(part) or ())}
    return asked


def with_no_say(game: PlayableGame, move: Step) -> set[str]:
    """Those whose every choice in a move is hidden by its `Guide`, so that their seat would show
    none."""
    rule, choices = move.rule, choices_of(move.rule, move.arguments)
    idle = {choice.owner for choice in choices.values()} - {"", GAME_MASTER, move.actor}
    idle -= helpers_in(rule, move.arguments).keys()
    if move.turn.has_theirs or idle.isdisjoint(game.seating.seated):
        return set()
    true, known = rule.context(move.scene)._replace(arguments=move.arguments), _as_known(game, move)

    def shows(guide: Guide) -> bool:
        """Where it rests on something private, on someone hidden or on a stranger's sheet, only
        the true move can say."""
        with Running(move.scene, rule.__module__):
            truly = true.ask(guide.label, True)
        with Running(known.scene, rule.__module__), suppress(RpgkitError, *DAMAGE):
            return bool(known.ask(guide.label, truly))
        return bool(truly)

    for path, choice in choices.items():
        guides = filter(None, (rule.parameters[path[0]].guide, parameter_at(rule, path).guide))
        if choice.owner in idle and all(map(shows, guides)):
            idle.remove(choice.owner)
    return idle


def _as_known(game: PlayableGame, move: Step) -> Context:
    cards = by_their_cards(game.system, players_scene(game.history))
    given = renamed_in(move.rule, as_given(move.arguments), game.history.backstage.aliases)
    told = {name: p for name, p in move.rule.parameters.items() if not p.private}
    read = {name: move.arguments[name] for name, p in told.items() if not p.names_people}
    context = move.rule.context(cards)._replace(arguments=read)
    with Running(cards, move.rule.__module__):
        for name in (name for name in told if name not in read):
            with suppress(RpgkitError):
                read[name] = told[name].parse(given[name], context)
    return context


def true_names(game: PlayableGame) -> dict[str, str]:
    """A seat names people as the players know them."""
    return {alias: name for name, alias in game.history.backstage.aliases.items()}

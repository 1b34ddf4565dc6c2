"""Whoever answers for a character. A seat knows only what the players may."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.play.moves.edits import EDITS
from rpgkit.play.secrets.cards import by_their_cards, strangers_in
from rpgkit.play.secrets.players import players_scene
from rpgkit.play.table.playing import AnyMove, PlayableGame
from rpgkit.play.table.proposals import Proposal, require_owner
from rpgkit.play.table.proposed import read_choices
from rpgkit.rules import GAME_MASTER, Rule, Step
from rpgkit.rules.calling.owners import Path, arguments_from, choices_of
from rpgkit.rules.values.kinds import Offered, Text, name_of
from rpgkit.rules.values.records import REQUIRED, Parameter


@dataclass(frozen=True)
class Seat(Displayed):
    """It displays what its player sees, and can do. `Game.seat` gives one."""

    game: PlayableGame
    name: str

    def propose(self, move: AnyMove, /, **arguments: Any) -> Proposal:
        """Ask to make a move, with the choices that are this character's own.

        It is read against the scene that the players know, so no refusal tells a secret.
        """
        with self.game.lock, self.game.speaking():
            rule, given = self.game.read(move, arguments)
            return self.ask_to(rule, read_choices(rule, given))

    def ask_to(
        self,
        rule: Rule[..., Any],
        chosen: Mapping[Path, Any],
        offered: Mapping[Path, Any] = {},
        words: str = "",
        own_dice: bool = False,
        buys_later: bool = False,
    ) -> Proposal:
        """`offered` are the choices that came with the game's invitation, whoever's they are."""
        game = self.game
        if not rule.actor or rule.id in EDITS:
            raise RpgkitError("{move} is the game master's move.", move=rule.title)
        name, known = game.history.backstage.known_as(self.name), players_scene(game.history)
        paths = {(rule.actor,): name, **offered, **chosen}
        if name_of(paths[rule.actor,]) != name:
            raise RpgkitError("This seat answers only for {name}.", name=name)
        step, given = self._read(known, rule, paths)
        require_owner(name, chosen, choices_of(rule, given if step is None else step.arguments))
        marks = {"seat": True, "words": Text().parse(words), "own_dice": own_dice}
        if step is None:
            asked = Proposal.as_said(game, rule, given, buys_later, **marks)
        else:
            asked = Proposal.of(game, step, given, buys_later, **marks)
        if game.seating.seated and rule.name in game.seating.plan.routine:
            with suppress(RpgkitError):  # What the true scene refuses is the game master's to read.
                asked.allow()
        return asked

    def _read(
        self, known: Any, rule: Rule[..., Any], paths: Mapping[Path, Any]
    ) -> tuple[Step | None, dict[str, Any]]:
        """A move that wants something of a stranger's goes to the game master, with no step if
        they have none: a refusal would say so. So does one that lacks a figure of theirs."""
        with suppress(RpgkitError):
            return Step(known, rule, given := with_a_start(rule, known, paths)), given
        cards = by_their_cards(self.game.system, known)
        try:
            return Step(cards, rule, given := with_a_start(rule, cards, paths)), given
        except RpgkitError:
            given = arguments_from(paths)
            is_blind = wants_what_is_unseen(
                rule, cards, given, strangers_in(self.game.system, known)
            )
            if not (is_blind or lacks_a_figure(rule, cards, paths)):
                raise
            return None, given

    def answer(self, asked: Proposal, /, *, helps: bool = True, **arguments: Any) -> None:
        """Give this character's part of a proposal. With `helps=False` they decline, as a helper
        may, or someone who is asked to go along."""
        asked.answer(self.name, arguments, helps)


def wants_what_is_unseen(
    rule: Rule[..., Any], cards: Any, given: Mapping[str, Any], strangers: set[str]
) -> bool:
    """Whether a move must pick from what a stranger has, of which their card shows nothing."""
    if name_of(given.get(rule.opposed)) not in strangers:
        return False
    read: dict[str, Any] = {}
    context = rule.context(cards)._replace(arguments=read)
    with rule.at_home(), suppress(RpgkitError):
        for name, parameter in rule.parameters.items():
            if _lists_theirs(rule, parameter) and not parameter.kind.options(context):
                return True
            if name in given:
                read[name] = parameter.parse(given[name], context)
    return False


def lacks_a_figure(rule: Rule[..., Any], cards: Any, paths: Mapping[Path, Any]) -> bool:
    """Whether a move is refused only for want of a figure of the game master's, such as a price."""

    def can_be_made(more: Mapping[Path, Any]) -> bool:
        with suppress(RpgkitError):
            return Step(cards, rule, with_a_start(rule, cards, {**paths, **more})) is not None
        return False

    start = rule.starting(cards, arguments_from(paths))
    any_figure: dict[Path, Any] = {
        (name,): 1
        for (name, *_), choice in choices_of(rule, start).items()
        if choice.owner == GAME_MASTER and start.get(name) is None
        if rule.parameters[name].worked_out
    }
    return bool(any_figure) and not can_be_made({}) and can_be_made(any_figure)


def _lists_theirs(rule: Rule[..., Any], parameter: Parameter) -> bool:
    return isinstance(parameter.kind, Offered) and rule.opposed in parameter.kind.among.needs


def with_a_start(rule: Rule[..., Any], scene: Any, paths: Mapping[Path, Any]) -> dict[str, Any]:
    """What a move needs, and a player cannot choose, starts as on the game master's panel."""
    given = arguments_from(paths)
    start, choices = rule.starting(scene, given), choices_of(rule, given)
    for name, parameter in rule.parameters.items():
        if name in given or name not in start or parameter.default is not REQUIRED:
            continue
        is_the_masters = (name,) in choices and choices[name,].owner == GAME_MASTER
        if (is_the_masters or _lists_theirs(rule, parameter)) and not parameter.worked_out:
            given[name] = start[name]
    return given

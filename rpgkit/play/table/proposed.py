"""How a proposal stands: its choices, its dice and whom it waits for. Nothing here changes it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rpgkit.chance import Roll
from rpgkit.chance.results.rolls import Seed
from rpgkit.errors import RpgkitError
from rpgkit.play.moves.lines import ProposalLine
from rpgkit.play.secrets.cards import by_their_cards
from rpgkit.play.secrets.players import players_scene
from rpgkit.play.table.playing import PlayableGame
from rpgkit.play.table.real_dice import resumed
from rpgkit.rules import GAME_MASTER, Rule, Step
from rpgkit.rules.calling.owners import (
    Decision,
    Path,
    arguments_from,
    choices_of,
    declining_parameters,
    helping_parameters,
    parameter_at,
    paths_in,
    renamed_in,
)
from rpgkit.rules.calling.signatures import require_known
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.hints import ChosenBy, Question
from rpgkit.rules.values.kinds import Flag, core_of, name_of
from rpgkit.rules.values.records import as_given


class Proposed:
    def __init__(self, game: PlayableGame, number: int) -> None:
        self.game, self.number = game, number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proposed) and (self.game, self.number) == (
            other.game,
            other.number,
        )

    def __hash__(self) -> int:
        return self.number

    def __repr__(self) -> str:
        asked = self.game.history.proposals.get(self.number)
        return f"<Proposal: {asked['by']}, {asked['move']}>" if asked else "<Proposal: played>"

    @property
    def line(self) -> ProposalLine:
        if self.number not in self.game.history.proposals:
            raise RpgkitError("This proposal is settled already.")
        return self.game.history.proposals[self.number]

    @property
    def rule(self) -> Rule[..., Any]:
        return self.game.read(self.line["move"], {})[0]

    @property
    def refusal(self) -> str | None:
        """The game master's word, if they refused it."""
        return self.line["refused"]

    @property
    def waiting_for(self) -> list[str]:
        """Who has yet to answer. The actor buys last, once the others have."""
        asked = self.game.history.proposals.get(self.number)
        if asked is None or asked["refused"] is not None:
            return []
        owners = (choice.owner for choice in self._choices().values())
        people = dict.fromkeys([*owners, *self.helpers, *self.may_decline])
        others = [name for name in people if name not in ("", GAME_MASTER, asked["by"])]
        waiting = [name for name in others if name not in asked["answered"]]
        return waiting or ([] if asked["by"] in asked["answered"] else [asked["by"]])

    @property
    def awaited(self) -> list[str]:
        """The players who are asked on their screens, once the game master's terms are set."""
        waiting, seated = self.waiting_for, self.game.seating.seated
        if not (waiting and self.line.get("allowed")):
            return []
        return [
            n for n in waiting if n in seated and (n != self.line["by"] or self.line.get("seat"))
        ]

    def step(self, **given: Any) -> Step:
        """The move as it stands, on the true scene."""
        return Step(self.game.scene, self.rule, arguments_from(self._paths() | self._read(given)))

    def their_roll(self, move: Step | None = None, seed: Seed | None = None) -> Roll[Any] | None:
        """The other side's dice, if they are thrown. Any more that they now need are thrown too."""
        theirs = (self.step() if move is None else move).turn.theirs
        if theirs is None or not self.line["thrown"]:
            return None
        return resumed(theirs, self.line["thrown"], seed)

    def covers(self, move: Step) -> bool:
        """Whether the dice that are thrown are all that the other side throws in this move."""
        roll = self.their_roll(move, seed=0)
        return roll is not None and len(roll.faces) <= len(self.line["thrown"])

    def as_known(self, paths: Mapping[Path, Any], listening: bool = False) -> Step:
        """The move with these choices, on the scene that the players know."""
        rule, journal = self.rule, self.game.history
        told = {
            path: value for path, value in paths.items() if not rule.parameters[path[0]].private
        }
        arguments = renamed_in(rule, arguments_from(told), journal.backstage.aliases)
        return Step(players_scene(journal), rule, arguments, listening)

    def unsealed(self, to: str = "") -> dict[Path, Any]:
        """Its choices so far, less those sealed from someone: by default, the game master."""
        choices, seated = self._choices(), self.game.seating.with_a_chair
        return {
            path: value
            for path, value in self._paths().items()
            if not choices[path].sealed
            or (choices[path].owner == to if to else choices[path].owner not in seated)
        }

    def question_for(self, name: str) -> Question | None:
        """What is asked of someone whose part is to say yes or no."""
        part = self.may_decline.get(name) or self.helpers.get(name)
        return self.rule.parameters[part].hint(Question) if part else None

    def _known_as(self, name: str) -> str:
        return self.game.history.backstage.known_as(name)

    def _still_open(self) -> ProposalLine:
        if self.line["refused"] is not None:
            raise RpgkitError("This proposal is settled already.")
        return self.line

    def _read(self, given: Mapping[str, Any]) -> dict[Path, Any]:
        return read_choices(self.rule, given)

    def _paths(self) -> dict[Path, Any]:
        return self._read(self.line["arguments"])

    def _choices(self) -> dict[Path, Decision]:
        return choices_of(self.rule, self.line["arguments"])

    @property
    def helpers(self) -> dict[str, str]:
        return helpers_in(self.rule, self.line["arguments"])

    @property
    def may_decline(self) -> dict[str, str]:
        return who_may_decline(self.game, self.rule, self.line["arguments"])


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
        who = _owner_of_flag if isinstance(rule.parameters[part].kind, Flag) else _fit_for_list
        asked |= dict.fromkeys(who(game, rule, arguments, part), part)
    return asked


def _fit_for_list(
    game: PlayableGame, rule: Rule[..., Any], arguments: Mapping[str, Any], part: str
) -> list[str]:
    """It goes by what the players know, so that being asked tells no secret."""
    known, true = players_scene(game.history), true_names(game)
    with Running(known, rule.__module__):
        fitting = core_of(rule.parameters[part].kind).options(rule.context(known)) or ()
    listed = as_given(arguments.get(part) or ())
    return [name for name in (true.get(name, name) for name in fitting) if name not in listed]


def _owner_of_flag(
    game: PlayableGame, rule: Rule[..., Any], arguments: Mapping[str, Any], part: str
) -> list[str]:
    """Nobody, if it is set already or would change nothing."""
    flag, context = rule.parameters[part], rule.context(game.scene)
    with Running(game.scene, rule.__module__), suppress(RpgkitError):
        read = rule.signature.bind(arguments, context)
        matters = not flag.guide or context._replace(arguments=read).ask(flag.guide.label, True)
        if matters and not read[part] and (chooser := flag.hint(ChosenBy)):
            return [name_of(read[chooser.owner])]
    return []


def with_no_say(game: PlayableGame, move: Step) -> set[str]:
    """Those whose every choice in a move is hidden by its `Guide`, so that their seat would show
    none. It goes by what the players know, so that being asked tells no secret."""
    rule, choices = move.rule, choices_of(move.rule, move.arguments)
    idle = {choice.owner for choice in choices.values()} - {"", GAME_MASTER, move.actor}
    idle -= helpers_in(rule, move.arguments).keys()
    if move.turn.has_theirs or idle.isdisjoint(game.seating.seated):
        return set()
    cards = by_their_cards(game.system, players_scene(game.history))
    given = renamed_in(rule, as_given(move.arguments), game.history.backstage.aliases)
    told = {name: p for name, p in rule.parameters.items() if not p.private}
    read = {name: move.arguments[name] for name, p in told.items() if not p.names_people}
    context = rule.context(cards)._replace(arguments=read)
    with Running(cards, rule.__module__):
        for name in (name for name in told if name not in read):
            with suppress(RpgkitError):
                read[name] = told[name].parse(given[name], context)
        for path, choice in choices.items():
            guides = (rule.parameters[path[0]].guide, parameter_at(rule, path).guide)
            if choice.owner in idle and all(context.ask(g.label, True) for g in guides if g):
                idle.remove(choice.owner)
    return idle


def true_names(game: PlayableGame) -> dict[str, str]:
    """A seat names people as the players know them."""
    return {alias: name for name, alias in game.history.backstage.aliases.items()}


def read_choices(rule: Rule[..., Any], given: Mapping[str, Any]) -> dict[Path, Any]:
    gathered = rule.signature.gathered(given)
    require_known(gathered, rule.parameters)
    paths = dict(paths_in(rule, as_given(gathered)))
    require_known([".".join(path) for path in paths], [".".join(p) for p in choices_of(rule, {})])
    return paths

"""Whoever answers for a character. A seat knows only what the players may."""

from dataclasses import dataclass
from typing import Any

from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.play.moves.edits import EDITS
from rpgkit.play.secrets.players import players_scene
from rpgkit.play.table.playing import AnyMove, PlayableGame
from rpgkit.play.table.proposals import Proposal, read_choices, require_owner
from rpgkit.rules import Step
from rpgkit.rules.calling.owners import choices_of
from rpgkit.rules.values.kinds import name_of


@dataclass(frozen=True)
class Seat(Displayed):
    """It displays what its player sees. `Game.seat` gives one."""

    game: PlayableGame
    name: str

    def propose(self, move: AnyMove, /, **arguments: Any) -> Proposal:
        """Ask to make a move, with the choices that are this character's own.

        It is read against the scene that the players know, so no refusal tells a secret.
        """
        game = self.game
        with game.lock, game.speaking():
            rule, given = game.read(move, arguments)
            if not rule.actor or rule.id in EDITS:
                raise RpgkitError("{move} is the game master's move.", move=rule.title)
            chosen = read_choices(rule, given)
            aliases = game.history.backstage.aliases
            name = aliases.get(self.name, self.name)
            given = {rule.actor: name} | given
            if name_of(given[rule.actor]) != name:
                raise RpgkitError("This seat answers only for {name}.", name=name)
            step = Step(players_scene(game.history), rule, given)
            require_owner(name, chosen, choices_of(rule, step.arguments))
            return Proposal.of(game, step, given)

    def answer(self, asked: Proposal, /, *, helps: bool = True, **arguments: Any) -> None:
        """Give this character's part of a proposal. With `helps=False`, a helper declines."""
        asked.answer(self.name, arguments, helps)

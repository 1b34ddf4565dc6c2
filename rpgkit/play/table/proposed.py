"""How a proposal stands: its choices, its dice and whom it waits for. Nothing here changes it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rpgkit.chance import Roll
from rpgkit.chance.results.rolls import Seed
from rpgkit.errors import RpgkitError
from rpgkit.play.moves.lines import ProposalLine
from rpgkit.play.secrets.players import players_scene
from rpgkit.play.table.playing import PlayableGame
from rpgkit.play.table.real_dice import resumed
from rpgkit.play.table.say import helpers_in, who_may_decline
from rpgkit.rules import GAME_MASTER, Rule, Step
from rpgkit.rules.calling.owners import (
    Decision,
    Path,
    arguments_from,
    choices_of,
    paths_in,
    renamed_in,
    still_declining,
)
from rpgkit.rules.calling.signatures import require_known
from rpgkit.rules.values.hints import Question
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
        others = [
            name for name in self._with_a_part() if name not in ("", GAME_MASTER, asked["by"])
        ]
        waiting = [name for name in others if name not in asked["answered"]]
        return waiting or ([] if asked["by"] in asked["answered"] else [asked["by"]])

    @property
    def declined(self) -> list[str]:
        """Those who have answered, and so have no part in it any more."""
        staying = {self.line["by"], *self._with_a_part()}
        return [name for name in self.line["answered"] if name not in staying]

    def _with_a_part(self) -> list[str]:
        owners = (choice.owner for choice in self.choices().values())
        return list(dict.fromkeys([*owners, *self.helpers, *self.may_decline]))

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
        return self._step(self._paths(), self._read(given))

    def _step(self, paths: Mapping[Path, Any], terms: Mapping[Path, Any] = {}) -> Step:
        """Someone may have said no, and then left the scene."""
        scene, rule = self.game.scene, self.rule
        standing = self._read(still_declining(rule, arguments_from(paths), scene))
        return Step(scene, rule, arguments_from({**standing, **terms}))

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
        known = players_scene(journal)
        return Step(known, rule, still_declining(rule, arguments, known), listening)

    def unsealed(self, to: str = "") -> dict[Path, Any]:
        """Its choices so far, less those sealed from someone: by default, the game master."""
        choices, seated = self.choices(), self.game.seating.with_a_chair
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

    def choices(self) -> dict[Path, Decision]:
        return choices_of(self.rule, self.line["arguments"])

    @property
    def helpers(self) -> dict[str, str]:
        return helpers_in(self.rule, self.line["arguments"])

    @property
    def may_decline(self) -> dict[str, str]:
        return who_may_decline(self.game, self.rule, self.line["arguments"])


def read_choices(rule: Rule[..., Any], given: Mapping[str, Any]) -> dict[Path, Any]:
    gathered = rule.signature.gathered(given)
    require_known(gathered, rule.parameters)
    paths = dict(paths_in(rule, as_given(gathered)))
    require_known([".".join(path) for path in paths], [".".join(p) for p in choices_of(rule, {})])
    return paths

"""A move whose choices belong to several people. They are gathered, and then it is played."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from rpgkit.chance import Roll
from rpgkit.chance.results.rolls import Faces, Seed, faces_in
from rpgkit.errors import RpgkitError
from rpgkit.play.history.entries import Entry
from rpgkit.play.moves.lines import ProposalLine
from rpgkit.play.table.playing import Manner, PlayableGame
from rpgkit.play.table.proposed import Proposed, read_choices
from rpgkit.play.table.real_dice import resumed, with_typed
from rpgkit.play.table.say import helpers_in, true_names, who_may_decline, with_no_say
from rpgkit.rules import GAME_MASTER, ChosenBy, Rule, Step
from rpgkit.rules.calling.owners import (
    Decision,
    Path,
    arguments_from,
    choices_of,
    declining_parameters,
    helping_parameters,
    paths_in,
    renamed_in,
)
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import Flag, Open, Person, Text, name_of
from rpgkit.rules.values.records import as_given


class Proposal(Proposed):
    """It is kept in the game's file at each change, and so are any dice that are thrown for it."""

    @classmethod
    def of(
        cls,
        game: PlayableGame,
        move: Step,
        given: Mapping[str, Any],
        buys_later: bool = False,
        **marks: Any,
    ) -> Proposal:
        """Propose a move. The people in it are settled now, and its other defaults at the end."""
        rule, earlier = move.rule, thrown_for(game, move)
        owners = (by.owner for p in rule.parameters.values() if (by := p.hint(ChosenBy)))
        with_a_say = {*owners, *helping_parameters(rule)}
        people = {
            name: move.arguments[name]
            for name, parameter in rule.parameters.items()
            if isinstance(parameter.kind, Person | Open)
            or (name in with_a_say and move.arguments[name])
        }
        if earlier:
            # What the other side chose for its dice stands as long as they do.
            choices, against = choices_of(rule, {}), earlier.line["against"]
            stands = {
                path: value
                for path, value in earlier._paths().items()
                if path in choices and earlier.choices()[path].owner == against
            }
            given = arguments_from(stands | read_choices(rule, given))
            marks["thrown"] = earlier.line["thrown"]
        arguments = {**rule.signature.gathered(given), **people}
        return cls.as_said(game, rule, arguments, buys_later or move.turn.has_theirs, **marks)

    @classmethod
    def as_said(
        cls,
        game: PlayableGame,
        rule: Rule[..., Any],
        given: Mapping[str, Any],
        buys_later: bool,
        **marks: Any,
    ) -> Proposal:
        """Propose a move, whether or not it can be made."""
        by, against = _pair(game, rule, given)
        actor = name_of(given.get(rule.actor))
        may_buy = any(c.bought and c.owner == actor for c in choices_of(rule, given).values())
        asked = ProposalLine(
            number=len(game.history.log),
            move=rule.name,
            by=by,
            against=against,
            arguments=renamed_in(rule, as_given(given), true_names(game)),
            answered=[] if (buys_later and may_buy) or marks.get("own_dice") else [by],
            thrown=[],
            refused=None,
        )
        asked.update({key: mark for key, mark in marks.items() if mark})  # type: ignore[typeddict-item]
        game.record_proposal(asked)
        return cls(game, asked["number"])

    def answer(
        self, name: str, given: Mapping[str, Any], helps: bool = True, faces: str = ""
    ) -> None:
        """One person's part: their own choices, whether they help, and their real dice."""
        with self.game.lock, self.game.speaking():
            asked, theirs, choices = self._still_open(), self._read(given), self.choices()
            if name not in self.waiting_for:
                raise RpgkitError("Nothing is asked of {name} just now.", name=self._known_as(name))
            if type(theirs.get(part := (self.may_decline.get(name, ""),))) is bool:
                helps = not theirs.pop(part) and helps
            own = self._as_helper(name, theirs)
            require_owner(name, {p: v for p, v in theirs.items() if p not in own}, choices)
            if name == asked["by"] and (early := [p for p in theirs if not choices[p].bought]):
                raise RpgkitError("It is too late to change {name}.", name=".".join(early[0]))
            paths = self._paths() | theirs | own if helps else self._declined_by(name)
            move = self._as_answered(paths)
            if move is not None and name != asked["by"] and theirs:
                self._require_same_throw(
                    move, any(v and choices[p].bought for p, v in theirs.items())
                )
            typed = self._typed(name, move, faces) if faces else None
            changes: Any = {
                "arguments": arguments_from(paths),
                "answered": [*asked["answered"], name],
            }
            is_seated = asked.get("seat") and asked["by"] in self.game.seating.seated
            if not helps and name in self.helpers and is_seated and asked.get("allowed"):
                # The actor may not care to go on alone.
                changes["answered"] = [n for n in changes["answered"] if n != asked["by"]]
            if typed and name != asked["by"]:
                changes, typed = changes | {"thrown": typed, "typed": True}, None
            self.game.record_proposal({**asked, **changes})
            # What the true scene refuses is for the game master to read.
            with suppress(RpgkitError):
                self._go_on(Manner(faces=typed, marks=("typed",) if typed else ()))

    def _declined_by(self, name: str) -> dict[Path, Any]:
        """Whatever was chosen for a helper goes with them."""
        if part := self.may_decline.get(name):
            if isinstance(self.rule.parameters[part].kind, Flag):
                return self._paths() | {(part,): True}
            declining = [*self._paths().get((part,), ()), name]
            return self._paths() | {(part,): sorted(declining, key=self._known_as)}
        if name not in self.helpers:
            raise RpgkitError("Nothing is asked of {name} just now.", name=self._known_as(name))
        choices, helping = self.choices(), helping_parameters(self.rule)
        paths: dict[Path, Any] = {}
        for path, value in self._paths().items():
            if path[0] in helping and isinstance(value, list):
                paths[path] = [who for who in value if who != name]
            elif choices[path].each_helper:
                paths[path] = [way for way in value if way["name"] != name]
            elif path[0] in helping and value == name:
                paths[path] = None
            elif choices[path].owner != name or name == self.line["against"]:
                paths[path] = value
        return paths

    def _as_answered(self, paths: Mapping[Path, Any]) -> Step | None:
        """An answer is judged on the scene that the players know, so no refusal tells a secret."""
        try:
            self.as_known(self._paths())
        except RpgkitError:
            is_judged = False
        else:
            is_judged = self.as_known(paths) is not None
        with suppress(RpgkitError):
            return self._step(paths)
        if not is_judged and paths != self._paths():
            raise RpgkitError("That cannot be chosen just now.")
        return None

    def _typed(self, name: str, move: Step | None, faces: str) -> list[Any]:
        """The faces that are still to come, or for the other side all of theirs."""
        thrown = self.line["thrown"]
        if move is not None and name == self.line["by"] and self.line.get("allowed"):
            return with_typed(move, name, thrown, faces, move.turn.chance)[len(thrown) :]
        if move is None or move.turn.theirs is None or thrown or name != self.line["against"]:
            raise RpgkitError("You have no dice to throw just now.")
        return with_typed(move, name, (), faces, move.turn.theirs)

    def allow(
        self, manner: Manner | None = None, answering_for: Sequence[str] = (), /, **terms: Any
    ) -> Entry | None:
        """The game master's go-ahead. They answer for whoever has no seat, and it is played as soon
        as the seats have answered too. The result is its Entry, if that is at once."""
        with self.game.lock, self.game.speaking():
            self._still_open()
            if terms:
                self.set_terms(**terms)
            unasked = {*answering_for, *with_no_say(self.game, self.step())}
            asked, players = self.line, self.game.seating.seated - unasked
            others = [name for name in self.waiting_for if name != asked["by"]]
            actor_waits = asked["by"] in self.waiting_for or asked["by"] not in asked["answered"]
            if not players.intersection(others) and not (
                actor_waits and asked.get("seat") and asked["by"] in players
            ):
                return self._settle(manner or Manner())
            if manner and manner.faces is not None:
                raise RpgkitError("The players have yet to answer, so it is too soon to type dice.")
            answered = [*asked["answered"], *(name for name in others if name not in players)]
            changes: Any = {"answered": answered, "allowed": True}
            if manner and manner.secret is not None:
                changes["secret"] = manner.secret
            self.game.record_proposal({**asked, **changes})
            return self._go_on(Manner())

    def _go_on(self, manner: Manner) -> Entry | None:
        if self.waiting_for == [self.line["by"]] and self.step().turn.has_theirs:
            self.throw_theirs()
        return self._settle(manner) if self.line.get("allowed") and not self.waiting_for else None

    def _settle(self, manner: Manner) -> Entry:
        marks = (*manner.marks, *(mark for mark in ("seat", "typed") if self.line.get(mark)))
        secret: Any = self.line.get("secret") if manner.secret is None else manner.secret
        return self.play(
            self.step(), manner._replace(secret=secret, at_the_table=True, marks=marks)
        )

    def set_terms(self, **terms: Any) -> list[str]:
        """Change any argument, as the game master. If their own terms change, whoever had bought
        something is asked again, and the result names those. An actor who had not may do so now,
        and whoever had agreed to go along may think again."""
        with self.game.lock, self.game.speaking():
            asked, new, choices = self._still_open(), self._read(terms), self.choices()
            bound = self._paths()
            with suppress(RpgkitError):  # New terms may be what it takes to make it possible again.
                bound = dict(paths_in(self.rule, as_given(self.step().arguments)))
            now = dict(paths_in(self.rule, as_given(self.step(**terms).arguments)))
            answers = declining_parameters(self.rule)
            own = (p for p in new if choices[p].owner == GAME_MASTER and p[0] not in answers)
            changed = any(now[path] != bound.get(path) for path in own)
            # Whoever has thrown their dice cannot take back what they bought for them.
            void = [
                path
                for path, value in self._paths().items()
                if changed and value and choices[path].bought and path not in new
                if choices[path].owner != GAME_MASTER
                if not (asked["thrown"] and choices[path].owner != asked["by"])
            ]
            again = list(dict.fromkeys(choices[path].owner for path in void))
            paths = {path: value for path, value in self._paths().items() if path not in void}
            may_buy = changed and any(c.bought and c.owner == asked["by"] for c in choices.values())
            asks = {*again, asked["by"]} if may_buy else {*again}
            if changed:
                lists = [p for p in answers if not isinstance(self.rule.parameters[p].kind, Flag)]
                asks |= {n for n, part in self.may_decline.items() if part in lists} - {asked["by"]}
            self._change(paths | new, answered=[n for n in asked["answered"] if n not in asks])
            return again

    def throw_theirs(self, seed: Seed | None = None, faces: Faces | None = None) -> Roll[Any]:
        """Throw the other side's dice, which are stored at once and never thrown again."""
        with self.game.lock, self.game.speaking():
            earlier, move = self._still_open()["thrown"], self.step()
            if (theirs := move.turn.theirs) is None:
                raise RpgkitError("In this move, nobody else throws first.")
            with Running(move.scene, move.rule.__module__):
                typed = faces is not None and not earlier
                roll = theirs.roll(faces=faces) if typed else resumed(theirs, earlier, seed)
            if len(roll.faces) > len(earlier):
                self.game.record_proposal({**self.line, "thrown": list(roll.faces)})
            return roll

    def approve(
        self,
        *,
        seed: Seed | None = None,
        faces: Faces | None = None,
        secret: bool | None = None,
        **terms: Any,
    ) -> Entry:
        """Play it, as one ordinary move. Whatever is not answered takes its default.

        `faces` are those of the dice that are still to be thrown.
        """
        with self.game.lock, self.game.speaking():
            self._still_open()
            if terms and (again := self.set_terms(**terms)):
                raise RpgkitError(
                    "The terms have changed, so {names} may buy again.", names=", ".join(again)
                )
            return self._settle(Manner(seed, faces, secret))

    def play(self, move: Step, manner: Manner) -> Entry:
        """Settle it with this move, which begins with the dice that are thrown already."""
        faces = manner.faces
        if (theirs := self.their_roll(move, manner.seed)) is not None:
            typed = faces_in(faces) if isinstance(faces, str) else faces
            with Running(move.scene, move.rule.__module__):
                faces = (
                    resumed(move.turn.chance, theirs.faces, manner.seed).faces
                    if typed is None
                    else [*theirs.faces, *typed]
                )
            manner = manner._replace(seed=None)
        manner = manner._replace(faces=faces, answers=self.number)
        return self.game.make(move.rule, move.arguments, manner)

    def refuse(self, why: str = "") -> None:
        """Any dice that were thrown for it still stand, if its actor tries again."""
        with self.game.lock, self.game.speaking():
            self.game.record_proposal({**self._still_open(), "refused": Text().parse(why)})

    def withdraw(self) -> None:
        """Its actor thinks better of it."""
        if self.line["thrown"]:
            raise RpgkitError("The dice are thrown, so it is too late to take it back.")
        self.refuse()

    def _as_helper(self, name: str, given: Mapping[Path, Any]) -> dict[Path, Any]:
        """Each list in which a helper has given their own entry, with that entry in it."""
        lists, choices = {}, self.choices()
        for path, own in given.items():
            if choices[path].each_helper and name in self.helpers and isinstance(own, Mapping):
                entries = self._paths().get(path) or ()
                lists[path] = [*(e for e in entries if e["name"] != name), {**own, "name": name}]
        return lists

    def _require_same_throw(self, move: Step, buys: bool) -> None:
        """Whoever has seen their dice can neither buy others, nor change what they are worth."""
        if not self.line["thrown"]:
            return
        roll = self.their_roll(move, seed=0)
        if buys and roll is not None and len(roll.faces) != len(self.line["thrown"]):
            raise RpgkitError("The dice are thrown, so it is too late to buy.")
        with Running(self.game.scene, self.rule.__module__):
            throws = self.step().turn.theirs, move.turn.theirs
            was, now = (None if theirs is None else theirs.odds() for theirs in throws)
        if was != now:
            raise RpgkitError("The dice are thrown, so it is too late to choose that.")

    def _change(self, paths: Mapping[Path, Any], answered: list[str]) -> None:
        self._step(paths)
        arguments = arguments_from(paths)
        self.game.record_proposal({**self.line, "arguments": arguments, "answered": answered})


def asks_a_seat(game: PlayableGame, move: Step) -> bool:
    """Whether a move of the game master's has a part that is a seated player's."""
    seated, rule = game.seating.seated - {move.actor}, move.rule
    if not seated or thrown_for(game, move):
        return False
    people = helpers_in(rule, move.arguments) | who_may_decline(game, rule, move.arguments)
    owners = (choice.owner for choice in choices_of(rule, move.arguments).values())
    return not (seated - with_no_say(game, move)).isdisjoint([*people, *owners])


def already_asked(game: PlayableGame, move: Step) -> Proposal | None:
    """The same move but for the answers, if it waits for a seat. It must not be made twice."""
    rule, choices = move.rule, choices_of(move.rule, move.arguments)
    answers = *helping_parameters(rule), *declining_parameters(rule)
    terms = {
        path: value
        for path, value in read_choices(rule, move.arguments).items()
        if choices[path].owner in (GAME_MASTER, move.actor) and path[0] not in answers
    }
    alike = (
        Proposal(game, line["number"])
        for line in game.history.proposals.values()
        if line["move"] == rule.name
        if all(terms.get(p, value) == value for p, value in paths_in(rule, line["arguments"]))
    )
    return next((asked for asked in alike if asked.awaited), None)


def require_owner(name: str, given: Mapping[Path, Any], choices: Mapping[Path, Decision]) -> None:
    for path in given:
        if choices[path].owner != name:
            raise RpgkitError(
                "{choice} is not for {name} to choose.", choice=".".join(path), name=name
            )


def thrown_for(game: PlayableGame, move: Step) -> Proposal | None:
    """The proposal that holds dice already thrown between the same two people, if one does."""
    pair = _pair(game, move.rule, move.arguments)
    for asked in reversed(game.history.proposals.values()):
        if move.turn.has_theirs and asked["thrown"] and (asked["by"], asked["against"]) == pair:
            return Proposal(game, asked["number"])
    return None


def _pair(game: PlayableGame, rule: Rule[..., Any], given: Mapping[str, Any]) -> tuple[str, str]:
    """The true names of whoever acts, and of whom they oppose."""
    true, by, against = true_names(game), *map(name_of, map(given.get, (rule.actor, rule.opposed)))
    return true.get(by, by), true.get(against, against)

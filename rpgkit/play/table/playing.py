"""Making a move: the one road from a rule and its arguments to a line of the journal."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from rpgkit.chance.results.rolls import Faces, Seed
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold, numbered, unnumbered
from rpgkit.play.history.entries import Entry
from rpgkit.play.history.journal import picture_in, with_picture
from rpgkit.play.keeping.game_files import as_reread
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import Change
from rpgkit.play.moves.lines import Line, ProposalLine, line_of
from rpgkit.play.moves.patches import diff, plain_since
from rpgkit.play.moves.soundness import require_reopens
from rpgkit.play.secrets import staging
from rpgkit.play.storage import pictures
from rpgkit.play.table.drawing import require_drawable
from rpgkit.play.table.seating import Seating
from rpgkit.play.table.undoing import UndoableGame
from rpgkit.rules import Invitation, Rule, Scene, Step, names
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import name_of, pick
from rpgkit.rules.values.records import follows_older_saves

AnyMove = Rule[..., Any] | Invitation | str
# How many rolls of a move are tried, to say which withheld changes it may bring to light.
_ROLLS_TRIED = 24


class Manner(NamedTuple):
    """How a move is made. With `secret` left as None, the rules decide.

    `at_the_table`, whoever it brings in is hidden unless they are of the party. `answers` is the
    number of the proposal that it settles.
    """

    seed: Seed | None = None
    faces: Faces | None = None
    secret: bool | None = None
    at_the_table: bool = False
    answers: int | None = None
    # "seat" if a player made it, and "typed" if a player threw real dice for it.
    marks: tuple[str, ...] = ()


class PlayableGame(UndoableGame):
    # The last move that was made here, with its arguments as its rule read them.
    last_made: Step | None = None

    @cached_property
    def seating(self) -> Seating:
        """Who sits where, and what they keep there."""
        return Seating(self)

    def play(
        self,
        move: AnyMove,
        /,
        *,
        seed: Seed | None = None,
        faces: Faces | None = None,
        secret: bool | None = None,
        **arguments: Any,
    ) -> Entry:
        """Make a move, or roll a check for the record. A refused move changes nothing.

        It is `secret` if you say so, if its rulebook does, or if it follows from a secret roll.
        """
        with self.lock, self.speaking():
            return self.make(*self.read(move, arguments), Manner(seed, faces, secret))

    def read(
        self, move: AnyMove, arguments: Mapping[str, Any]
    ) -> tuple[Rule[..., Any], dict[str, Any]]:
        """The rule of this game that is meant, with all the arguments that were given."""
        if isinstance(move, Invitation):
            return self.read(move.rule, {**move.arguments, **arguments})
        if isinstance(move, str):
            rules = self.system.rules | edits.EDITS
            name = move.removeprefix(f"{self.system.id}.").removeprefix(f"{self.system.stock.id}.")
            return rules[pick(name, {known: known for known in rules})], dict(arguments)
        homes = [system.id for system in self.system.lineage]
        is_ours = isinstance(move, Rule) and (
            (move.system or self.system).id in homes or move in self.system.rules.values()
        )
        if not is_ours:
            raise RpgkitError(
                "{value} is not a rule of {game}.", value=shown(move), game=self.system.title
            )
        return move.current(self._scene), dict(arguments)

    def make(self, rule: Rule[..., Any], arguments: Mapping[str, Any], manner: Manner) -> Entry:
        with self.lock, self.speaking():
            if rule.nature is Nature.CALCULATION:
                raise RpgkitError("{rule} is a calculation. Call it directly.", rule=rule.id)
            if any(map(follows_older_saves, (self.system.character, self.system.scene))):
                self._follow_older()
            if rule.id in edits.EDITS and self.history.backstage.hidden and not manner.secret:
                self._make_way(rule, arguments)
            move = Step(self._scene, rule, arguments, listening=True)
            roll, scene, heard = move.played(manner.seed, manner.faces)
            with Running(move.scene, rule.__module__):
                secret = manner.secret
                if secret is None:
                    by_result = move.turn.secret_if and move.turn.secret_if(roll.outcome)
                    secret = bool(by_result) or self.keeps_secret(move)
            require_reopens(self._scene, scene)
            self._require_free_names(rule, scene)
            if rule.id in edits.EDITS:
                require_drawable(self.system, self._scene, scene)
            stored = plain_since(self._scene, self._stored, scene)
            line = line_of(move, roll, list(diff(self.history.state, stored)), heard)
            if manner.answers is not None:
                line["answers"] = manner.answers
            line.update(dict.fromkeys(manner.marks, True))  # type: ignore[typeddict-item]
            made = move, roll, scene, heard
            line = staging.with_its_audience(
                self.history, line, made, bool(secret), manner.at_the_table, self._stored
            )
            self.last_made = move
            self._record(as_reread(self._with_its_picture_once(line)), scene, stored)
            return self.history.done[-1]

    def _follow_older(self) -> None:
        """A line of its own, or the next move would seem to have changed all the old sheets."""
        if changes := list(diff(self.history.state, self._stored)):
            move = Step(self._scene, edits.follow_older, {})
            self._record(
                as_reread(line_of(move, move.turn.chance.roll(), changes)),
                self._scene,
                self._stored,
            )

    def record_proposal(self, asked: ProposalLine) -> None:
        self._record(as_reread({"proposal": asked}), self._scene, self._stored)

    def keeps_secret(self, move: Step) -> bool:
        """Whether a move is secret unless one says otherwise, whatever its dice."""
        return staging.is_secret(move, self.history.backstage)

    def may_release(self, move: Step) -> list[Change]:
        """The withheld changes that a move may show the players, if it is made openly."""
        if not self.history.backstage.withheld:
            return []
        with self.lock, Running(move.scene, move.rule.__module__):
            rolls = {move.turn.chance.roll(seed=seed) for seed in range(_ROLLS_TRIED)}
            afters = [plain_since(self._scene, self._stored, move.after(roll)) for roll in rolls]
            return staging.at_risk(self.history, afters)

    def _with_its_picture_once(self, line: Line) -> Line:
        picture, kept = picture_in(line), self.history.pictures
        if not (picture and isinstance(picture, str)):
            return line
        if picture in kept:
            return with_picture(line, kept.index(picture))
        if sum(map(len, [*kept, picture])) > pictures.ALL_PICTURES:
            raise RpgkitError("This game has no room for so large a picture. Choose a smaller one.")
        return line

    def _require_free_names(self, rule: Rule[..., Any], scene: Scene) -> None:
        benched = set(self.history.backstage.benched)
        if rule is not edits.unbench and (taken := benched.intersection(names(scene.characters))):
            raise RpgkitError("{name} is on the bench. Give each their own name.", name=min(taken))

    def _make_way(self, rule: Rule[..., Any], arguments: Mapping[str, Any]) -> None:
        """The hidden hold no name against the visible: on a clash, they are numbered anew."""
        hidden, present = self.history.backstage.hidden, names(self._scene.characters)
        wanted = _names_wanted(rule, arguments, [name for name in present if name not in hidden])
        if rule is edits.edit and self._scene[name_of(arguments["who"])].name in hidden:
            return
        clashing = [name for name in present if name in hidden and fold(name) in map(fold, wanted)]
        taken = [*present, *wanted, *self.history.backstage.benched]
        renamings, scene = [], self._scene
        for name in clashing:
            taken.append(free := next(numbered(name, taken)))
            renamings.append({"who": name, "field": "name", "value": free})
            scene = Step(scene, edits.edit, renamings[-1]).roll().outcome
        if renamings:
            Step(scene, rule, arguments).roll()  # A refused move must change nothing.
        for renaming in renamings:
            self.make(edits.edit, renaming, Manner(secret=True))


def _names_wanted(
    rule: Rule[..., Any], arguments: Mapping[str, Any], visible: list[str]
) -> list[str]:
    """The names that an edit would take, if nobody were hidden."""
    if rule is edits.edit and arguments.get("field") == "name":
        return [str(arguments.get("value"))]
    given = arguments.get("character")
    name = str(given.get("name", "")) if isinstance(given, Mapping) else name_of(given)
    if rule is not edits.add_copies:
        return [name] if name else []
    count = rule.parameters["count"].parse(arguments.get("count"))
    return [unnumbered(name), *islice(numbered(name, visible), count)]

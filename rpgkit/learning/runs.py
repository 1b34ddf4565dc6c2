"""A rehearsal as it is run: a player says something, the learner rules, and the scene goes on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from rpgkit.chance.results.rolls import Seed
from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, fold, speaking, translate
from rpgkit.learning import scripts
from rpgkit.learning.judging import Result, departures, holds
from rpgkit.learning.scripts import NO, YES, Ruling, in_words, read_script
from rpgkit.learning.telling import (
    Verdict,
    call_label,
    describe_debrief,
    describe_verdict,
    player_of,
    ruling_in_words,
)
from rpgkit.play import Entry, Game
from rpgkit.play.storage import files
from rpgkit.play.table.proposals import Proposal, asks_a_seat
from rpgkit.play.table.proposed import read_choices
from rpgkit.rules import Invitation, Step, System, named
from rpgkit.rules.calling.owners import arguments_from, choices_of, parameter_at
from rpgkit.rules.fighting.legal import is_allowed
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.records import as_given
from rpgkit.views.describe import SelfDescribed
from rpgkit.views.drawing.blocks import Block, Facts, Heading, Paragraph

HELPS = "shown", "hinted", "alone"


class Rehearsal(SelfDescribed):
    """A scene to practise on. Displayed live, it starts."""

    def __init__(self, system: System, path: files.AnyPath) -> None:
        self.system, self.path = system, Path(path)
        self.script = read_script(self.path)

    @property
    def title(self) -> str:
        return str(self.script.title)

    def start(self, seed: Seed | None = None) -> Run:
        """With a seed, the same rulings given to `rule` meet the same dice."""
        with files.about(self.path.name):
            return Run(self, seed)

    def blocks(self) -> list[Block]:
        players = [(player_of(name), str(habit)) for name, habit in self.script.players.items()]
        return [
            Heading(self.title, translate("Rehearsal")),
            Paragraph(str(self.script.brief)),
            Facts(players),
        ]

    def __repr__(self) -> str:
        return f"<Rehearsal {self.system.id}, {self.path.stem}>"


class Offer(NamedTuple):
    """A ruling that can be made just now. `move` is None for a call."""

    ruling: Ruling
    move: Invitation | None

    @property
    def given(self) -> Invitation | str:
        return self.move or str(self.ruling.call)


@dataclass
class Beat:
    """What a player has just said. `began` is how many moves the game had by then."""

    script: scripts.Beat
    place: int
    help: str
    offers: Sequence[Offer]
    began: int
    verdict: Verdict | None = None
    result: Result | None = None
    writing: scripts.Writing | None = None
    # Whether each ruling that was tried here was good.
    tries: list[bool] = field(default_factory=list)

    @property
    def who(self) -> str:
        return self.script.who

    @property
    def says(self) -> str:
        return str(self.script.says)

    @property
    def hint(self) -> str:
        return str(self.script.hint)

    @property
    def best(self) -> Offer:
        return next(offer for offer in self.offers if offer.ruling.good)

    @property
    def model(self) -> Invitation | str:
        """One good ruling: a move, or one of the `calls`."""
        return self.best.given

    @property
    def calls(self) -> list[str]:
        """The rulings that need no dice, in an order that gives nothing away."""
        listed = {str(offer.ruling.call) or YES for offer in self.offers}
        own = sorted(listed - {YES, NO}, key=lambda call: Random(call).random())
        return [*own, YES, NO] if listed & {YES, NO} else own

    @property
    def lesson(self) -> str:
        return self.script.lesson or (self.best.move.rule.name if self.best.move else "")


class Run(SelfDescribed):
    """It displays as the table, with its players. `game` is an ordinary Game, and a move that is
    made in it is a ruling too."""

    def __init__(self, rehearsal: Rehearsal, seed: Seed | None) -> None:
        self.rehearsal, self._random, self._language = rehearsal, Random(seed), current_language()
        system, script = rehearsal.system, rehearsal.script
        scene = system.read_prepared({"title": rehearsal.title, **in_words(script.scene)})
        own = {who.name: who for who in scene.cast}
        heroes = [own.get(name) or named(system.ready_made, name) for name in script.players]
        self.game = Game(system, heroes)
        self.game.start_scene(scene)
        for name in self.game.hidden:
            if name not in script.hidden:
                self.game.reveal(name)
        for name in script.players:
            self.game.seating.sit(self.game.seating.chair_of(name))
        self.played: list[Beat] = []
        self._now: Beat | None = None
        self._last_seen = self.game.last_made
        self._begin_from(0)

    @property
    def done(self) -> bool:
        return self._now is None

    @property
    def beat(self) -> Beat:
        if self._now is None:
            raise RpgkitError("This rehearsal is over.")
        return self._now

    def rule(self, ruling: Invitation | str) -> Verdict:
        """Make a move or a call, and go on to the next beat. A poor ruling is played out too."""
        verdict = self.call(ruling) if isinstance(ruling, str) else self._make(ruling)
        self.go_on()
        return verdict

    def call(self, words: str) -> Verdict:
        """Rule without dice, and stay on the beat."""
        beat = self._unruled()
        words = next(
            (call for call in (YES, NO) if fold(words) in (call, fold(call_label(call)))), words
        )
        spoken = (
            o for o in beat.offers if not o.move and words in (o.ruling.call.en, o.ruling.call.fr)
        )
        return self._judged(next(spoken, None), call=words)

    def follow(self) -> None:
        """Let the players answer what they are asked, and mark any move made at the table."""
        game, beat = self.game, self._now
        for asked in game.proposals if beat else ():
            self._answer(asked)
        made, is_new = game.last_made, game.last_made is not self._last_seen
        self._last_seen = made
        if beat and beat.verdict and beat.verdict.entry and len(game.history.done) <= beat.began:
            self.take_back()  # It was undone at the table.
        elif beat and made is not None and is_new and not beat.verdict and self._counts(made):
            self._mark(made, game.history.done[-1])

    def go_on(self) -> None:
        beat = self.beat
        if beat.verdict is None:
            raise RpgkitError("Make a ruling first.")
        self.played.append(beat)
        self._begin_from(beat.place + 1)

    def take_back(self) -> None:
        """Undo the last ruling, and all that followed from it."""
        if not (self._now and self._now.verdict):
            if not self.played:
                raise RpgkitError("There is no ruling to take back.")
            self._now = self.played.pop()
        beat = self._now
        beat.verdict = beat.result = beat.writing = None
        if (later := len(self.game.history.done) - beat.began) > 0:
            self.game.undo(later)

    def _unruled(self) -> Beat:
        if self.beat.verdict:
            self.take_back()
        return self.beat

    def _begin_from(self, place: int) -> None:
        """A beat is passed over if its condition fails, or if no good ruling can now be made."""
        beats, self._now = self.rehearsal.script.beats, None
        for number, script in list(enumerate(beats))[place:]:
            if not self._applies(script.conditions):
                continue
            before = len(self.game.history.done)
            self._play_all(script.before)
            offers = [offer for ruling in script.rulings if (offer := self._offer(ruling))]
            if any(offer.ruling.good for offer in offers):
                help = script.help or HELPS[len(HELPS) * number // len(beats)]
                self._now = Beat(script, number, help, offers, len(self.game.history.done))
                break
            if (made := len(self.game.history.done) - before) > 0:
                self.game.undo(made)
        self._last_seen = self.game.last_made

    def _applies(self, conditions: Iterable[scripts.When]) -> bool:
        beats = [*self.played, *([self._now] if self._now and self._now.result else [])]
        results = {beat.script.id: beat.result for beat in beats}
        results[""] = beats[-1].result if beats else None
        with Running(self.game.scene):
            return any(holds(when, self.game, results.get(when.after)) for when in conditions)

    def _offer(self, ruling: Ruling) -> Offer | None:
        if ruling.call:
            return Offer(ruling, None) if self._applies(ruling.conditions) else None
        return Offer(ruling, move) if (move := self._invitation(ruling)) else None

    def _invitation(self, move: scripts.Move) -> Invitation | None:
        """None if its condition fails, or if the rules refuse it just now."""
        game = self.game
        with speaking(self._language), game.speaking(), Running(game.scene):
            rule, given = game.read(move.move, in_words(move.given))
            read_choices(rule, given)  # A misspelt choice is the author's to mend.
            starts: list[Any] = [{}]
            if move.prompted:
                reminders = game.system.reminders(game.scene) if game.system.reminders else ()
                offers = [
                    *game.system.prompts(game.scene),
                    *(r.offer for r in reminders if r.offer),
                ]
                starts = [as_given(offer.arguments) for offer in offers if offer.rule == rule]
            fitting = (
                s
                for s in starts
                if all(
                    s.get(k, v) == v for k, v in given.items() if rule.parameters[k].names_people
                )
            )
            moves = (
                rule.invite(**start | given) for start in (fitting if move.prompted else starts)
            )
            allowed = (made for made in moves if is_allowed(game.scene, made))
            return next(allowed, None) if self._applies(move.conditions) else None

    def _play_all(self, moves: Iterable[scripts.Move]) -> None:
        """What happens around a ruling. A hero's move comes from their seat."""
        for move in filter(None, map(self._invitation, moves)):
            actor = Step(self.game.scene, move.rule, move.arguments).actor
            if actor in self.rehearsal.script.players:
                paths = read_choices(move.rule, move.arguments)
                self.game.seat(actor).ask_to(move.rule, {}, paths).approve(seed=self._seed())
            else:
                self.game.play(move, seed=self._seed())
            self._note_the_roll()

    def _note_the_roll(self) -> None:
        entry = self.game.history.done[-1]
        if (beat := self._now) and beat.result and entry.succeeded is not None:
            beat.result = beat.result._replace(roll=entry)

    def _seed(self) -> int:
        return self._random.getrandbits(32)

    def _answer(self, asked: Proposal) -> None:
        with speaking(self._language):
            given = in_words(self.beat.script.answers)
        while awaited := asked.awaited:
            try:
                choices = choices_of(asked.rule, asked.line["arguments"])
                own = read_choices(asked.rule, given).items()
                asked.answer(
                    awaited[0],
                    arguments_from({p: v for p, v in own if choices[p].owner == awaited[0]}),
                )
            except RpgkitError:  # They were meant for another move, or cannot be paid for.
                asked.answer(awaited[0], {})

    def _make(self, move: Invitation) -> Verdict:
        beat, game = self._unruled(), self.game
        try:
            rule, given = game.read(move, {})
            if beat.script.answers and asks_a_seat(game, Step(game.scene, rule, given)):
                with suppress(RpgkitError), speaking(self._language):
                    answers = read_choices(rule, in_words(beat.script.answers))
                    answered = arguments_from(read_choices(rule, given) | answers)
                    given = answered if is_allowed(game.scene, rule.invite(**answered)) else given
            entry = game.play(rule.invite(**given), seed=self._seed())
        except RpgkitError as refusal:
            return self._judged(None, fault=str(refusal))
        assert game.last_made is not None
        return self._mark(game.last_made, entry)

    def _counts(self, made: Step) -> bool:
        """Keeping the books is no ruling, unless the beat is about that."""
        is_listed = any(offer.move and offer.move.rule == made.rule for offer in self.beat.offers)
        return is_listed or bool(made.actor) or not made.has_no_dice

    def _mark(self, made: Step, entry: Entry) -> Verdict:
        alike = [offer for offer in self.beat.offers if offer.move and offer.move.rule == made.rule]
        apart = []
        for offer in sorted(alike, key=lambda offer: not offer.ruling.good):
            assert offer.move
            # The scene may have been edited since the beat began.
            with suppress(RpgkitError), speaking(self._language):
                if not (paths := departures(made, offer.move, offer.ruling.accepts)):
                    return self._judged(offer, entry)
                apart += [paths] if offer.ruling.good else []
        if not apart:
            return self._judged(None, entry)
        labels = ", ".join(parameter_at(made.rule, path).label for path in min(apart, key=len))
        return self._judged(
            None,
            entry,
            fault=translate("That is the move. Look again at: {choices}.", choices=labels),
        )

    def _judged(
        self, offer: Offer | None, entry: Entry | None = None, call: str = "", fault: str = ""
    ) -> Verdict:
        beat, good = self.beat, bool(offer and offer.ruling.good)
        best = beat.best
        if offer:
            why = str(offer.ruling.why)
        else:
            why = " ".join(filter(None, [fault, str(beat.script.otherwise or beat.script.hint)]))
        before = entry.scene_before() if entry else self.game.scene
        model = "" if good else ruling_in_words(before, best.given)
        odds: Fraction | None = entry.odds if entry else None
        beat.verdict = verdict = Verdict(good, why, odds, model, beat.lesson, entry, call)
        beat.result = Result(entry if entry and entry.dice else None, call, good)
        beat.tries.append(good)
        self._play_all(beat.script.then)
        beat.writing = next((w for w in beat.script.write if self._applies(w.conditions)), None)
        self._last_seen = self.game.last_made
        return verdict

    def shares(self) -> Counter[str]:
        """How often each hero has had something to do: a beat of their own, or a part in a roll."""
        shares = Counter(dict.fromkeys(self.rehearsal.script.players, 0))
        for beat in self.played:
            entry = beat.verdict and beat.verdict.entry
            rolling = {entry.line.get("actor"), *entry.line.get("throwers", ())} if entry else set()
            shares.update(name for name in shares if name in {beat.who, *rolling})
        return shares

    def debrief(self) -> list[Block]:
        firsts = [(beat.lesson, beat.tries[0]) for beat in self.played]
        return describe_debrief(self.game.system, firsts, self.shares())

    def blocks(self) -> list[Block]:
        if self.done:
            return [Heading(self.rehearsal.title, translate("Debrief")), *self.debrief()]
        said = Facts([(player_of(self.beat.who), self.beat.says)])
        verdict = describe_verdict(self.beat.verdict) if self.beat.verdict else []
        return [*self.rehearsal.blocks(), said, *verdict]

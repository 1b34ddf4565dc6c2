"""What the players ask of the game master: their moves, their sheets and their whispers."""

from contextlib import suppress
from typing import Any, NamedTuple

from markupsafe import Markup

from rpgkit.chance import limits
from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, speaking, translate
from rpgkit.play.forecasting.comparing import roll_of
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import changes_between
from rpgkit.play.table.proposals import Proposal
from rpgkit.play.table.seating import Chair
from rpgkit.rules import Declining, Step, names
from rpgkit.rules.calling.owners import arguments_from, choices_of, helping_parameters
from rpgkit.rules.results.checks import headline_of, success_of
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import Text
from rpgkit.rules.values.records import plain
from rpgkit.views.drawing.formats import labelled, percent
from rpgkit.views.rulebook.rules import argument_facts
from rpgkit.views.story.changes import change_text
from rpgkit.views.story.choices import choices_made, sentence_of
from rpgkit.widgets.live.commands import command, digest, stale, the_one
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.seats.choosing import account_of, with_what_it_is_about

_WORK_FOR_ODDS = 300_000


class Request(NamedTuple):
    """A proposal in words. Its `mark` changes with each answer."""

    asked: Proposal
    mark: str
    sentence: str
    choices: list[str]
    problem: str
    warnings: list[str]


def _mark(asked: Proposal) -> str:
    line = asked.line
    return digest(line["number"], asked.unsealed(), line["answered"], line.get("allowed"))


def _unread(chair: Chair) -> list[str]:
    return [w.text for w in chair.whispers if w.from_the_player and not w.is_read]


def _facts(move: Step) -> list[str]:
    """The main choices, even where they are the usual ones, and the odds if nothing is sealed."""
    rule, choices = move.rule, choices_of(move.rule, move.arguments)
    main = (name for name in rule.upfront or () if (name,) in choices and not choices[name,].sealed)
    given = {n: move.arguments[n] for n in main if not rule.parameters[n].names_people}
    facts = [labelled(*fact) for fact in argument_facts(rule, given, in_full=True)]
    if not (move.has_no_dice or any(choice.sealed for choice in choices.values())):
        with suppress(RpgkitError), limits(work=_WORK_FOR_ODDS), Running(move.scene):
            if success_of(roll := roll_of(move)):
                facts.append(labelled(translate("Chance"), percent(headline_of(roll))))
    return facts


class Requests(Part):
    """`writing` is what the game master is typing a word for: a refusal, or a reply."""

    def __init__(self, surface: Surface, panel: Panel) -> None:
        super().__init__(surface, "requests")
        self._panel, self.writing, self.word = panel, "", ""

    def _proposals(self) -> list[Proposal]:
        return [a for a in self.game.proposals if a.line.get("seat") or a.line.get("allowed")]

    def _chairs(self) -> list[Chair]:
        seating = self.game.seating
        return seating.plan.chairs if seating.addresses or seating.pages else []

    def _chair(self, wanted: str) -> Chair:
        return the_one(wanted, self._chairs(), lambda chair: chair.id)

    @command
    def on_approve(self, mark: str) -> None:
        asked = the_one(mark, self._proposals(), _mark)
        rule = asked.rule
        if asked.allow() and not self._panel.reviewing:
            self.surface.after_move(rule)

    @command
    def on_review(self, mark: str, answering_for: str = "") -> None:
        self._panel.review(
            the_one(mark, self._proposals(), _mark), (answering_for,) * bool(answering_for)
        )
        self.surface.focus("roll")

    @command
    def on_write(self, mark: str) -> None:
        self.writing, self.word = "" if self.writing == mark else mark, ""
        self.surface.focus("word")

    @command
    def on_word(self, word: str) -> None:
        self.word = Text().parse(word)

    @command
    def on_refuse(self, mark: str) -> None:
        the_one(mark, self._proposals(), _mark).refuse(self.word * (self.writing == mark))
        self.writing = self.word = ""

    @command
    def on_reply(self, chair: str) -> None:
        seat = self._chair(chair)
        self.require_seen(digest(_unread(seat)))
        for whisper in seat.whispers:
            whisper.is_read |= whisper.from_the_player
        if self.writing == chair:
            self.game.seating.whisper(seat, self.word, from_the_player=False)
            self.writing = self.word = ""
        self.game.seating.changed()

    @command
    def on_sheet(self, chair: str, name: str, approves: bool) -> None:
        seat = self._chair(chair)
        if name not in seat.submitted:
            raise stale()
        self.require_seen(digest(draft := seat.drafts[name]))
        if approves:
            sheet = self._drafted(name, draft)
            self.game.play(edits.replace_character, who=name, character=sheet)
            name = sheet.name
            seat.drafts.pop(name, None)
        else:
            self.game.seating.whisper(seat, self.word or translate("Not approved."), False)
        seat.submitted = [other for other in seat.submitted if other != name]
        self.writing = self.word = ""
        self.game.seating.changed()

    def _drafted(self, name: str, draft: dict[str, Any]) -> Any:
        return self.game.scene[name].changed(**draft)

    def _sheet_changes(self, name: str, draft: dict[str, Any]) -> list[str]:
        try:
            sheets = self.game.scene[name], self._drafted(name, draft)
        except RpgkitError as error:
            return [error_text(error)]
        before, after = ({"characters": [plain(sheet)]} for sheet in sheets)
        told = (
            change_text(self.game.system, c) for c in changes_between(before, after, renaming=True)
        )
        return [*(text.partition(" › ")[2] or text for text in told if text), *sheets[1].advice()]

    def _read(self, asked: Proposal) -> Request:
        game, rule, problem, warnings = self.game, asked.rule, "", []
        move: Step | None = None
        facts: list[str] = []
        people = {part: cast_words(asked.line[part]) for part in ("by", "against")}
        with speaking(package=rule.__module__):
            try:
                move = asked.step()
                warnings = [move.turn.confirm] if move.turn.confirm else []
                facts = _facts(move)
                if not game.keeps_secret(move) and (released := game.may_release(move)):
                    changes = " · ".join(change_text(game.system, made) for made in released)
                    warnings.append(
                        translate(
                            "Unless it is secret, this may show the players: {changes}",
                            changes=changes,
                        )
                    )
            except RpgkitError as error:
                problem = error_text(error)
            given = asked.unsealed()
            sentence = account_of(rule, given) or sentence_of(rule.title, **people)
            if not asked.line.get("seat"):  # Of their own move, only the answers are news.
                given = {p: v for p, v in given.items() if rule.parameters[p[0]].hint(Declining)}
            told = choices_made(game.scene, rule.invite(**arguments_from(given)))
            choices = list(dict.fromkeys([*facts, *told] if asked.line.get("seat") else told))
            if move is not None and asked.line.get("seat"):
                about = [*rule.in_account, *helping_parameters(rule)]
                choices = with_what_it_is_about(move, choices, about)
        return Request(asked, _mark(asked), sentence, choices, problem, warnings)

    def html(self) -> Markup:
        chairs, proposals = self._chairs(), self._proposals()
        if not (chairs or proposals):
            return Markup()
        present = names(self.game.scene.characters)
        return render(
            "requests",
            part=self,
            requests=list(map(self._read, proposals)),
            away=[name for c in chairs if not self.game.seating.pages[c] for name in c.names],
            sheets=[
                (
                    chair,
                    name,
                    digest(chair.drafts[name]),
                    self._sheet_changes(name, chair.drafts[name]),
                )
                for chair in chairs
                for name in chair.submitted
                if name in present
            ],
            whispers=[(c, digest(texts), texts) for c in chairs if (texts := _unread(c))],
        )

"""A player's own move: what they can do now, its choices, and sending it to the table."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import speaking
from rpgkit.play.table.proposals import Proposal
from rpgkit.play.table.seats import Seat, lacks_a_figure, wants_what_is_unseen, with_a_start
from rpgkit.rules import Field, Invitation, Step
from rpgkit.rules.calling.owners import Decision, Path, paths_in
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import Text
from rpgkit.rules.values.records import Record, as_given, fields_of
from rpgkit.views.story.choices import sentence_of
from rpgkit.widgets.live.commands import command, digest, id_of, stale, the_one
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.panels.form import Form, Sketch
from rpgkit.widgets.parts.reading import opened_by
from rpgkit.widgets.parts.sheet import actions_of
from rpgkit.widgets.seats.choosing import Choosing, require_plain

_MOST_TAPS = 8


class Proposing(Choosing):
    """`who` is the true name of the character at hand, and "" if they are not in the scene."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "move")
        self.who, self.words, self.own_dice = "", "", False
        self.unfolded: set[str] = set()
        self._invitations: list[Invitation] = []
        self._buys_later, self._dismissed = False, -1

    @property
    def me(self) -> str:
        return self.known.known_as(self.who)

    def may_choose(self, path: Path, choice: Decision) -> bool:
        assert self.form
        is_early = choice.bought and self._buys_later
        return choice.owner == self.me and path != (self.form.rule.actor,) and not is_early

    def follow_ups(self) -> list[Invitation]:
        """The game's prompts, then whatever else may follow from a move of their own."""
        prompted = self._mine("prompts", lambda: self.known.follow_ups)
        own = self._mine("follow-ups", self._own_follow_ups)
        return [*prompted, *(o for o in own if all(o.rule is not p.rule for p in prompted))]

    def _own_follow_ups(self) -> Iterator[Invitation]:
        for rule in self.game.system.rules.values():
            if rule.actor and rule.actor == rule.follow_up:
                with suppress(RpgkitError):
                    Step(self.known.cards, rule, {rule.actor: self.me})
                    yield rule.invite(**{rule.actor: self.me})

    def can_do(self) -> list[Invitation]:
        scene = self.known.cards
        return self._mine("actions", lambda: actions_of(self.game.system, scene, scene[self.me]))

    def other_moves(self) -> list[Invitation]:
        moves = (rule for rule in self.game.system.rules.values() if rule.actor)
        return self._mine("moves", lambda: (rule.invite(**{rule.actor: self.me}) for rule in moves))

    def _mine(self, kind: str, offers: Callable[[], Iterable[Invitation]]) -> list[Invitation]:
        return self.known.drawn((kind, self.me), lambda: list(filter(self._is_mine, offers())))

    def _is_mine(self, offer: Invitation) -> bool:
        rule = offer.rule
        if rule.nature is not Nature.MOVE or not rule.actor:
            return False
        if as_given(offer.arguments.get(rule.actor, self.me)) != self.me:
            return False
        given = rule, rule.context(self.known.cards), offer.arguments
        form = Sketch(*given)
        is_theirs = form.values.get(rule.actor) == self.me and rule.actor in form.context.arguments
        return is_theirs and (form.is_possible() or self._is_blind(Form(*given)))

    def _is_blind(self, form: Form) -> bool:
        return wants_what_is_unseen(form.rule, self.known.cards, form.values, self.known.strangers)

    def _taps(self) -> Iterator[Invitation]:
        who = self.known.scene[self.me]
        fields = (
            i for group in self.game.system.sheet for i in group.items if isinstance(i, Field)
        )
        for field in fields:
            held = getattr(who, field.name)
            keys: Any = fields_of(type(held)) if isinstance(held, Record) else [None]
            keys = range(len(held)) if isinstance(held, tuple) else keys
            yield from filter(None, (opened_by(field, who, key) for key in keys))

    def _offers(self) -> Iterator[Invitation]:
        for listed in (self.follow_ups, self.can_do, self.other_moves, self._taps):
            yield from listed() if self.who else ()

    def is_open(self, invitation: Invitation) -> bool:
        form = self.form
        return bool(form and form.rule is invitation.rule and form.holds(invitation.arguments))

    def tap(self, invitation: Invitation) -> None:
        """Taps on the sheet add up: a skill, then a drive."""
        rule, context = invitation.rule, invitation.rule.context(self.known.cards)
        if not self._is_mine(invitation):
            raise RpgkitError("{move} is the game master's move.", move=rule.title)
        with speaking(package=rule.__module__):
            if self.form and self.form.adds_up_with(invitation):
                self.form.take(invitation.arguments, context)
                self._invitations = [*self._invitations, invitation][-_MOST_TAPS:]
            else:
                self.form, self._invitations = (
                    Form(rule, context, invitation.arguments),
                    [invitation],
                )
                self.touched, self.unfolded, self._buys_later = set(), set(), False

    @command
    def on_open(self, wanted: str) -> None:
        self.form = None
        self.tap(the_one(wanted, self._offers()))
        self.surface.focus("move")

    @command
    def on_cancel(self) -> None:
        self.form, self.words = None, ""

    @command
    def on_fold(self, name: str) -> None:
        self.unfolded ^= {name} & {"more", "moves", "rule"}

    @command
    def on_words(self, words: str) -> None:
        self.words = Text().parse(words)

    @command
    def on_own_dice(self, throws: bool) -> None:
        self.own_dice = require_plain(throws, bool)

    def _paths(self) -> dict[Path, Any]:
        """The player's choices as they show, and whatever else their invitations set."""
        assert self.form
        rule, own = self.form.rule, self.own()
        values = dict(paths_in(rule, as_given(self.form.values)))
        offered = [rule.signature.gathered(offer.arguments) for offer in self._invitations]
        given = {path for some in offered for path, _ in paths_in(rule, as_given(some))}
        # A default stays unsaid, and is worked out on the true scene.
        is_said = {*given, *(own & self.touched), (rule.actor,), (rule.opposed,)}
        is_said |= {path for path in own if path[0] in rule.example or self._is_needed(path[0])}
        return {
            path: value for path, value in values.items() if path in is_said and value is not None
        }

    def _is_needed(self, name: str) -> bool:
        assert self.form
        parameter = self.form.rule.parameters[name]
        return parameter.is_required and not parameter.worked_out

    def _step(self) -> Step | None:
        """The move on the strangers' cards, or None if only the game master can say what it is."""
        assert self.form
        rule, known, paths = self.form.rule, self.known, self._paths()
        try:
            return Step(known.cards, rule, with_a_start(rule, known.cards, paths), listening=True)
        except RpgkitError:
            if self._is_blind(self.form) or self._lacks_a_figure():
                return None
            with suppress(RpgkitError):
                Step(known.scene, rule, with_a_start(rule, known.scene, paths))
                return None
            self.form.arguments()
            raise

    def _lacks_a_figure(self) -> bool:
        assert self.form
        return lacks_a_figure(self.form.rule, self.known.cards, self._paths())

    def own_proposal(self) -> Proposal | None:
        """The latest that they have sent, if it is waiting or was refused."""
        lines = self.game.history.proposals.values()
        own = [line for line in lines if line["by"] == self.who and line.get("seat")]
        return Proposal(self.game, own[-1]["number"]) if own else None

    def _revision(self) -> str:
        """It changes with each move that they send, and with nobody else's."""
        lines = self.game.history.proposals.values()
        sent = sum(line["by"] == self.who and "seat" in line for line in lines)
        return digest(self.me, self.known.moves_by[self.who], sent)

    @command
    def on_send(self) -> None:
        waiting = self.own_proposal()
        if not (self.form and self.surface.saw) or (waiting and waiting.refusal is None):
            raise stale()
        self.require_seen(self._revision())
        paths, own = self._paths(), self.own()
        throws = False
        with suppress(RpgkitError):  # Asking for the move gives the refusal.
            throws = self.own_dice and self._throws(self._step())
        chosen = {path: value for path, value in paths.items() if path in own}
        Seat(self.game, self.who).ask_to(
            self.form.rule, chosen, paths, self.words, throws, self._buys_later
        )
        self.on_cancel()
        self.surface.focus("play")

    def _throws(self, move: Step | None) -> bool:
        return not (self._lacks_a_figure() if move is None else move.has_no_dice)

    @command
    def on_withdraw(self) -> None:
        if not (self.surface.saw and (waiting := self.own_proposal())):
            raise stale()
        self.require_seen(self._revision())
        if waiting.refusal is None:
            waiting.withdraw()
        self._dismissed = waiting.number

    def desk(self) -> dict[str, Any]:
        offers = list(map(id_of, self._invitations)) if self.form else []
        typed = {"chosen": self.kept(), "words": self.words, "dice": self.own_dice}
        return {"offers": offers, "sent": self._revision(), **typed}

    def resume(self, desk: dict[str, Any]) -> None:
        self.on_own_dice(desk["dice"])
        self.form = None
        # If it was sent before the line was cut, it must not be there to send again.
        if desk.get("sent") == self._revision():
            for wanted in desk["offers"][:_MOST_TAPS]:
                self.tap(the_one(wanted, self._offers()))
            self.restore(desk["chosen"])
            self.on_words(desk["words"])

    def html(self) -> Markup:
        asked = self.own_proposal()
        if asked and asked.refusal is None:
            return self._waiting(asked)
        refusal = asked.refusal if asked and asked.number != self._dismissed else None
        if not self.form:
            return render("seat/offers", part=self, refusal=refusal, revision=self._revision())
        with speaking(package=self.form.rule.__module__):
            return self._form(self.form)

    def _waiting(self, asked: Proposal) -> Markup:
        people = {key: self.known.known_as(asked.line[key]) for key in ("by", "against")}
        return render(
            "seat/waiting",
            sentence=sentence_of(asked.rule.title, **people),
            awaited=list(map(self.known.known_as, asked.awaited)),
            has_answered=False,
            may_withdraw=not asked.line["thrown"],
            revision=self._revision(),
        )

    def _form(self, form: Form) -> Markup:
        form.settle(form.rule.context(self.known.cards))
        move, problem, throws = None, "", False
        try:
            move = self._step()
            self._buys_later = move is None or move.turn.has_theirs
            throws = self._throws(move)
        except RpgkitError as error:
            problem = error_text(error)
        job = None if move is None else self.odds_of((form.rule, self._paths()), move)
        shown, folded = self.controls()
        return render(
            "seat/move",
            part=self,
            rule=form.rule,
            shown=shown,
            folded=folded,
            set_aside=form.in_force(folded),
            problem=problem,
            job=job,
            throws=throws,
            price=self.price(move) if move is not None else "",
            revision=self._revision(),
        )

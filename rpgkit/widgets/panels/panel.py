"""The panel: a rule, its choices, its odds, its formula and its dice."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from markupsafe import Markup

from rpgkit.chance import Chance, Roll
from rpgkit.chance.nodes.core import Sure
from rpgkit.chance.results.rolls import faces_in
from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, speaking, translate
from rpgkit.play.table.playing import Manner
from rpgkit.play.table.proposals import Proposal, already_asked, asks_a_seat, thrown_for
from rpgkit.play.table.real_dice import Hand, hands_wanted
from rpgkit.rules import Character, Invitation, Rule, Step, step
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import Context, name_of
from rpgkit.rules.values.telling import hearing
from rpgkit.views.describe import LAST_MOVES
from rpgkit.views.drawing.blocks import Bars, Because, Block, Fold, Headline, Rolled
from rpgkit.views.rulebook import rules, why
from rpgkit.views.story import journal
from rpgkit.views.story.changes import change_text
from rpgkit.widgets.live.commands import command, digest, id_of, stale, the_one
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.live.work import Job
from rpgkit.widgets.panels.controls import only
from rpgkit.widgets.panels.form import Form
from rpgkit.widgets.panels.review import Review


class Answer(NamedTuple):
    move: Step
    odds: Sequence[Block]
    reasons: Sequence[Because]
    price: str


class Panel(Part):
    """In a game, a roll is one of its moves. At a `table`, the actor is in the title, and the
    formula and the rule's words are folded to begin with."""

    def __init__(self, surface: Surface, table: bool = False) -> None:
        super().__init__(surface, "panel")
        # `secret` lasts from move to move. `openly` overrules the rules, for this move alone.
        self.table, self.secret, self.openly = table, False, False
        # It grows when someone else's move changes what this panel would do.
        self.revision = 0
        self.unfolded: set[str] = set() if table else {"formula"}
        self.reading = not table
        self.form: Form | None = None
        self.heading: str | None = None
        self.reviewing: Review | None = None
        self.rolls: deque[Rolled] = deque(maxlen=LAST_MOVES)
        self.jobs: dict[str, Job] = {}
        self._guests: list[Character] = []
        self._typed: dict[int, str] = {}
        self._formulas: dict[Any, Any] = {}
        self._asked: Any = None
        self._prices: tuple[Any, dict[Any, str]] = None, {}

    def open(self, invitation: Invitation) -> None:
        given = invitation.arguments
        # A character who was passed in stays on offer, before a ready-made one of the same name.
        self._guests = [value for value in given.values() if isinstance(value, Character)]
        self._typed, self._formulas, self.error, self.openly = {}, {}, "", False
        self.unfolded.discard("more")
        self.reviewing = None
        self.reading = not self.table
        with speaking(package=invitation.rule.__module__):
            self.form = Form(invitation.rule, self._context(invitation.rule), given)

    def review(self, asked: Proposal, answering_for: tuple[str, ...] = ()) -> None:
        review = Review(asked, answering_for)
        self.open(review.invitation())
        assert self.form
        review.opened_in(self.form)
        self.reviewing = review

    def follow_review(self) -> Rule[..., Any] | None:
        """Show the answers that have come in. The result is its move, once it is settled."""
        if not ((review := self.reviewing) and self.form):
            return None
        line = self.game.history.proposals.get(review.asked.number)
        if line is None or line["refused"] is not None:
            self.open(review.afresh())
            return review.rule
        if line != review.line:
            terms = review.terms(self.form)
            self.review(review.asked, review.answering_for)
            self.form.set(terms, self._context(review.rule))
            self.revision += 1
        return None

    def _asks_the_seats(self, move: Step) -> bool:
        """Propose a move in which a seated player has a choice. A secret one asks nobody."""
        if not self.surface.followed or not asks_a_seat(self.game, move):
            return False
        if self.secret or (self.game.keeps_secret(move) and not self.openly):
            return False
        self._once_confirmed(move, lambda: self._propose(move))
        return True

    def _propose(self, move: Step) -> None:
        if not (asked := already_asked(self.game, move)):
            asked = Proposal.of(self.game, move, move.arguments)
            asked.allow(Manner(secret=False if self.openly else None))
        self.review(asked)

    def _once_confirmed(self, move: Step, go_ahead: Callable[[], None]) -> None:
        if move.turn.confirm and self.surface.followed:
            self.surface.ask(move.turn.confirm, (translate("Go ahead"), go_ahead))
        else:
            go_ahead()

    def _approve(self, review: Review, faces: str) -> None:
        assert self.form
        terms = review.terms(self.form)
        if review.awaited and not (terms or review.answering_for):
            raise RpgkitError("Waiting for {names}.", names=", ".join(review.awaited))
        manner = Manner(None, faces or None, self.secret or (False if self.openly else None))
        if review.asked.allow(manner, review.answering_for, **terms) is None:
            self.review(review.asked)

    def tap(self, invitation: Invitation) -> None:
        """Open a rule from a sheet. Taps on one sheet add up: a skill, then a drive."""
        form = self.form
        if form and not self.reviewing and form.adds_up_with(invitation):
            form.take(invitation.arguments, self._context(form.rule))
        else:
            self.open(invitation)
        self.surface.focus("roll")

    def offer(self, invitation: Invitation, at_once: bool = False) -> None:
        """Make a move that needs no dice and leaves nothing to choose. Open any other."""
        move = self._made_at_once(invitation, at_once)
        if move is None or self._must_be_read(move) or (move.turn.reminders and not at_once):
            self.open(invitation)
            self.surface.opened_for(name_of(invitation.arguments.get("who")))
            self.surface.focus("roll")
            return
        if self._asks_the_seats(move):
            return
        manner = Manner(secret=self.secret or None, at_the_table=True)
        self.game.make(move.rule, move.arguments, manner)
        self.surface.after_move(move.rule)

    def _made_at_once(self, invitation: Invitation, at_once: bool) -> Step | None:
        rule, given = invitation.rule, invitation.arguments
        if rule.nature is not Nature.MOVE:
            return None
        form = Form(rule, self._context(rule), given)
        if not at_once and any(c.path[0] not in given for c in form.controls(at_table=False)[0]):
            return None
        with suppress(RpgkitError):
            move = Step(self.game.scene, rule, form.arguments(), listening=True)
            if isinstance(move.turn.chance, Sure):
                return move
        return None

    def price_of(self, invitation: Invitation, at_once: bool = False) -> str:
        """What `offer` would spend there and then."""
        if self._prices[0] is not self.game.scene:
            self._prices = self.game.scene, {}
        known, key = self._prices[1], (id_of(invitation), at_once, current_language())
        if key not in known:
            move = self._made_at_once(invitation, at_once)
            known[key] = "" if move is None else why.price_of(move.heard, move.rule)
        return known[key]

    def would_spend(self) -> bool:
        with suppress(RpgkitError):
            if form := self.form:
                move = Step(self.game.scene, form.rule, form.arguments(), listening=True)
                return bool(why.price_of(move.heard, move.rule))
        return False

    def can_act(self) -> bool:
        """Whether its move can be made as it is set, or once it is told who."""
        if self.form is None:
            return False
        with suppress(RpgkitError):
            return self._step() is not None
        return self.form.asks_who()

    def _must_be_read(self, move: Step) -> bool:
        is_open = not (self.secret or self.game.keeps_secret(move))
        return bool(move.turn.confirm or (is_open and self.game.may_release(move)))

    def shows(self) -> str:
        """A mark of the move that Roll would make."""
        if not (form := self.form):
            return ""
        return digest(form.values, form.context.arguments.get(form.rule.follow_up))

    def follow(self, renamed: Mapping[str, str]) -> None:
        if self.form:
            self.form.rename(renamed)
            self.form.settle(self._context(self.form.rule))

    def is_set_as(self, invitation: Invitation) -> bool:
        return bool(
            self.form
            and self.form.rule is invitation.rule
            and self.form.holds(invitation.arguments)
        )

    @command
    def on_change(self, change: str, path: list[Any], given: Any = None, *_: object) -> None:
        if self.form:
            with speaking(package=self.form.rule.__module__):
                self.form.change(path, change, given, self._context(self.form.rule))

    @command
    def on_fold(self, name: str) -> None:
        self.unfolded ^= {name}
        if self.table and name in self.unfolded:
            self.surface.focus(name)

    @command
    def on_read(self) -> None:
        self.reading = not self.reading

    @command
    def on_secret(self, secret: bool) -> None:
        by_rule = self._is_secret_by_rule()
        self.secret, self.openly = secret and not by_rule, by_rule and not secret

    def _is_secret_by_rule(self) -> bool:
        with suppress(RpgkitError):
            return bool(self.surface.followed) and self.game.keeps_secret(self._step())
        return bool(self.form and self.form.rule.secret)

    @command
    def on_faces(self, hand: int, text: str) -> None:
        self._typed[hand] = text

    @command
    def on_stop(self) -> None:
        for job in self.jobs.values():
            job.stop()

    @command
    def on_remind(self, wanted: str) -> None:
        assert self.form
        move = Step(self.game.scene, self.form.rule, self.form.arguments(), listening=True)
        offers = (reminder.offer for reminder in move.turn.reminders if reminder.offer)
        self.offer(the_one(wanted, offers), at_once=True)

    @command
    def on_roll(self) -> None:
        self.require_seen(self.revision)
        if self.reviewing:
            self._approve(self.reviewing, self._faces())
            return
        move, faces = self._step(), self._faces()
        if not faces and self._asks_the_seats(move):
            return
        hands = self._hands(move) if faces else []
        if self._throws_theirs_first(move) and not all(
            map(self._typed.get, range(len(hands) or 1))
        ):
            self._throw_theirs(move, faces)
            return
        for number, hand in enumerate(hands):
            if len(faces_in(self._typed.get(number, ""))) < len(hand.dice):
                self.surface.focus(f"faces-{number}")
                if self._typed.get(number):
                    raise RpgkitError(
                        "More dice are wanted here: {dice} in all.", dice=len(hand.dice)
                    )
                return
        self._once_confirmed(move, lambda: self._make(move, faces))

    def _their_roll(self, move: Step) -> Roll[Any] | None:
        """The other side's dice, if they are on the table already."""
        asked = thrown_for(self.game, move) if self.surface.followed else None
        return asked.their_roll(move) if asked and asked.covers(move) else None

    def _throws_theirs_first(self, move: Step) -> bool:
        return bool(self.surface.followed and move.turn.has_theirs) and not self._their_roll(move)

    def _throw_theirs(self, move: Step, faces: str) -> None:
        if faces and move.turn.theirs is not None and not thrown_for(self.game, move):
            move.turn.theirs.roll(faces=faces)  # Faces that are refused must leave no proposal.
        asked = Proposal.of(self.game, move, move.arguments)
        asked.throw_theirs(faces=faces or None)
        self._typed = {}

    def _hands(self, move: Step) -> list[Hand]:
        """The dice that may be typed: all of them, or those that are still to be thrown."""
        theirs = self._their_roll(move)
        thrown = theirs.faces if theirs else ()
        typed = " ".join([*map(str, thrown), self._faces()])
        return hands_wanted(move, typed, len(thrown))

    def _make(self, move: Step, faces: str) -> None:
        if self.surface.followed:
            secret = self.secret or (False if self.openly else None)
            manner, self.openly = Manner(None, faces or None, secret, at_the_table=True), False
            if asked := thrown_for(self.game, move):
                asked.play(move, manner)
            else:
                self.game.make(move.rule, move.arguments, manner)
            if self.table and self.form:
                self.form.forget_the_rare()
            if self.form and move.rule.nature is Nature.MOVE:
                self.form.forget_texts()
                self.form.settle(self._context(move.rule))
            self.surface.after_move(move.rule)
        else:
            facts = " · ".join(map(" ".join, rules.argument_facts(move.rule, move.arguments)))
            self.rolls.append(
                journal.describe_roll(move.turn.chance.roll(faces=faces or None), facts)
            )
        self._typed = {}

    def _faces(self) -> str:
        return " ".join(word for _, text in sorted(self._typed.items()) for word in faces_in(text))

    def _context(self, rule: Rule[..., Any]) -> Context:
        game = self.surface.followed
        context = rule.context(game.scene if game else None)
        return context if game else context._replace(people=[*self._guests, *context.people])

    def _step(self) -> Step:
        assert self.form
        game = self.surface.followed
        return step(game.scene if game else None, self.form.rule, **self.form.arguments())

    def _job(self, name: str, work: Callable[[], Any]) -> Job:
        if name not in self.jobs:
            self.jobs[name] = self.surface.start(Job(work, before=self.jobs.values()))
        return self.jobs[name]

    def _answer(self, form: Form) -> Job:
        """The work on the odds. Any change drops the last, so stale work never queues."""
        game = self.surface.followed
        scene = game.scene if game else None
        proposals = list(game.history.proposals.values()) if game else []
        asked = form, repr([form.values, proposals]), current_language(), scene
        if self._asked is None or self._asked[:3] != asked[:3] or self._asked[3] is not scene:
            self.on_stop()
            self._asked, self.jobs = asked, {}
        try:
            arguments, refusal = form.arguments(), None
        except RpgkitError as error:
            arguments, refusal = {}, error

        def answer() -> Answer:
            if refusal:
                raise refusal
            move = Step(scene, form.rule, arguments, listening=True)
            shown, heard = move.to_show, list(move.heard)
            if (theirs := self._their_roll(move)) and move.turn.knowing:
                with hearing(form.rule.name, heard):
                    shown = move.turn.once_seen(theirs.outcome)
            odds = rules.describe_result(shown, reminders=False)
            reasons = why.before_the_roll(heard, form.rule)
            return Answer(move, odds, reasons, why.price_of(move.heard, form.rule))

        return self._job("odds", answer)

    def _folded_work(self, move: Step) -> dict[str, Job]:
        work: dict[str, Callable[[], Any]] = {
            "formula": lambda: rules.describe_working(move.result, self._formulas)
        }
        theirs = self._their_roll(move)
        if advice := (move.turn.once_seen(theirs.outcome) if theirs else move.turn).advice:
            work["advice"] = lambda: [advice()]
        return {name: self._job(name, job) for name, job in work.items() if name in self.unfolded}

    def html(self) -> Markup:
        if not (form := self.form):
            return Markup()
        with speaking(package=form.rule.__module__):
            job = self._answer(form)
            answer: Answer | None = job.result
            move = answer.move if answer else None
            acts = form.rule.nature is not Nature.CALCULATION
            may_throw = acts and not form.rule.signature.gives_a_scene
            throws = may_throw if move is None else not isinstance(move.turn.chance, Sure)
            hands = self._hands(move) if move is not None and throws else []
            sealed = self.reviewing.sealed() if self.reviewing else ()
            shown, folded = (
                only(some, lambda path: path not in sealed) if sealed else some
                for some in form.controls(self.table)
            )
            odds = list(answer.odds) if answer else []
            fraction = [b for b in odds if self.table and throws and _is_fraction(b, odds)]
            return render(
                "panel",
                panel=self,
                rule=form.rule,
                job=job,
                turn=move.turn if move is not None else None,
                title=form.rule.title if self.heading is None else self.heading,
                actor=form.values.get(form.rule.subject) if self.table else "",
                **self._at_the_table(move),
                words=form.rule.words,
                rulings=[
                    rules.ruling_text(ruling, switch=not self.table) for ruling in form.rule.rulings
                ],
                shown=shown,
                folded=folded,
                set_aside=form.in_force(folded),
                problem=error_text(job.error) if job.error else "",
                odds=[block for block in odds if block not in fraction],
                fraction=fraction,
                reasons=answer.reasons if answer else (),
                price=answer.price if answer else "",
                people=form.people(),
                chance=next((block for block in odds if isinstance(block, Headline)), None),
                throws=throws,
                hands=hands,
                typed=self._typed,
                acts=acts,
                work=self._folded_work(move)
                if move is not None and (throws or move.turn.advice)
                else {},
                error_text=error_text,
                rolls=journal.latest_first(self.rolls),
            )

    def _hidden_opponents(self, move: Step) -> list[str]:
        """Those who would keep the dice of someone visible from the players."""
        hidden = self.game.hidden if self.surface.followed and self.form else ()
        if not hidden or not move.actor or move.actor in hidden or self.form is None:
            return []
        return [name for name in self.form.people()[1] if name and name in hidden]

    @command
    def on_reveal(self, name: str) -> None:
        if name not in self.game.hidden:
            raise stale()
        self.game.reveal(name)

    def _at_the_table(self, move: Step | None) -> dict[str, Any]:
        """What only a panel in a game says: of secrets, and of the other side's dice."""
        secret, releases, theirs, first = self.secret, [], None, False
        if self.surface.followed and move is not None:
            secret = secret or (self.game.keeps_secret(move) and not self.openly)
            at_risk = [] if secret else self.game.may_release(move)
            releases = [change_text(self.game.system, made) for made in at_risk]
            theirs, first = self._their_roll(move), self._throws_theirs_first(move)
        against = name_of(move.arguments.get(move.rule.opposed)) if move is not None else ""
        return {
            "secret": secret,
            "releases": releases,
            "unseen": [] if secret or move is None else self._hidden_opponents(move),
            "theirs": theirs,
            "theirs_first": first,
            "against": against,
        }


def _is_fraction(block: Block, odds: Sequence[Block]) -> bool:
    """Whether it is the exact fraction, which stands just under the bars."""
    place = odds.index(block)
    under_bars = place > 0 and isinstance(odds[place - 1], Bars)
    return under_bars and (isinstance(block, Fold) or "/" in getattr(block, "text", ""))


def bare_rule(chance: Chance[Any]) -> Rule[..., Any]:
    """A rule for dice that belong to none, and so have no choices."""

    def dice() -> Chance[Any]:
        return chance

    return Rule(dice)

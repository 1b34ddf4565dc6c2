"""A player's part in a move that is being gathered: a defence, a hand, or their own dice."""

from contextlib import suppress
from itertools import chain
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, speaking
from rpgkit.play.table.proposals import Proposal
from rpgkit.play.table.real_dice import own_hand
from rpgkit.play.table.say import with_no_say
from rpgkit.rules import GAME_MASTER, Declining, Step
from rpgkit.rules.calling.owners import (
    Decision,
    Path,
    arguments_from,
    choices_of,
    parameter_at,
    renamed_in,
)
from rpgkit.rules.values.kinds import Text, core_of
from rpgkit.rules.values.records import Nested, as_given, fields_of
from rpgkit.rules.values.sides import Unseen
from rpgkit.views.story.choices import choices_made, sentence_of
from rpgkit.widgets.live.commands import command, digest, stale
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.panels.controls import Control, Surroundings, changed, field_control
from rpgkit.widgets.panels.form import Form
from rpgkit.widgets.seats.choosing import (
    Choosing,
    account_of,
    require_plain,
    with_what_it_is_about,
)


class Answering(Choosing):
    """The oldest proposal that waits for one of a seat's characters, `who`."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "asked")
        self.asked: Proposal | None = None
        self.who, self.faces, self.revision = "", "", ""
        # A helper's own entry in a list of ways to help.
        self._way: dict[str, Any] = {}

    def follow(self, held: list[str]) -> None:
        proposals = self.game.proposals
        # Their own move is settled before they are asked to go on with the rest of the table.
        busy = {asked.line["by"] for asked in proposals if asked.line.get("seat")}
        waiting = (
            (asked, name)
            for asked in proposals
            for name in asked.awaited
            if name in held and (asked.rule.actor or name not in busy)
        )
        earlier, (self.asked, self.who) = (self.asked, self.who), next(waiting, (None, ""))
        if self.asked is None:
            self.form, self.revision = None, ""
            return
        rule, told = self.asked.rule, self._told(self.asked, self.who)
        choices = self.asked.choices()
        terms = {path: told[path] for path in told if choices[path].owner == GAME_MASTER}
        revision = digest(rule.name, self._people(self.asked), self.me, terms, self._their_faces())
        revision = digest(revision, self.known.story_mark(self.asked.line["by"]))
        if (earlier, self.revision) != ((self.asked, self.who), revision):
            with speaking(package=rule.__module__):
                self.form = Form(rule, rule.context(self.known.cards), arguments_from(told))
            self.touched, self._way, self.faces, self.revision = set(), {}, "", revision

    @property
    def me(self) -> str:
        return self.known.known_as(self.who)

    @property
    def leaves_them_free(self) -> bool:
        """Whoever is asked to go on with the whole table may make a move of their own first."""
        return not (self.asked and self.asked.rule.actor)

    def _people(self, asked: Proposal) -> dict[str, str]:
        named = {"by": asked.line["by"], "against": asked.line["against"]}
        return {
            part: Unseen.SOMEONE.label if name in self.known.hidden else self.known.known_as(name)
            for part, name in named.items()
        }

    def _told(self, asked: Proposal, who: str) -> dict[Path, Any]:
        """Its choices that this player may know: who has a part, the terms, and the party's own."""
        rule, known, choices = asked.rule, self.known, asked.choices()
        party = {w.name for w in known.scene.characters} - known.strangers
        people = renamed_in(rule, asked.line["arguments"], self.game.history.backstage.aliases)
        unseen, told = asked.line["by"] in known.hidden, dict[Path, Any]()
        for path, value in asked.unsealed(who).items():
            parameter, owner = rule.parameters[path[0]], choices[path].owner
            if parameter.hint(Declining):  # Another's answer changes nothing of what is asked.
                continue
            if parameter.names_people:
                listed = people[path[0]]
                seen = (
                    [n for n in listed if n not in known.hidden] if type(listed) is list else listed
                )
                told |= {} if type(listed) is str and listed in known.hidden else {path: seen}
            elif parameter.private:
                continue
            elif known.known_as(owner) in party or (
                owner == GAME_MASTER
                and (isinstance(value, int) or path[0] in rule.in_account)
                and not unseen
            ):
                told[path] = value
        return told

    def _their_faces(self) -> list[int]:
        assert self.asked
        return self.asked.line["thrown"] if self.who == self.asked.line["by"] else []

    def may_choose(self, path: Path, choice: Decision) -> bool:
        assert self.asked
        is_actor = self.who == self.asked.line["by"]
        is_own = self.asked.choices()[path].owner == self.who and not choice.each_helper
        is_a_question = self.asked.rule.parameters[path[0]].hint(Declining)
        return is_own and not is_a_question and (choice.bought or not is_actor)

    def _ways(self) -> tuple[Path, Nested] | None:
        """Where each helper says how they help, if the move asks that."""
        assert self.asked
        rule = self.asked.rule
        for path, choice in choices_of(rule, {}).items() if self._helps() else ():
            entry = core_of(parameter_at(rule, path).kind)
            if choice.each_helper and isinstance(entry, Nested):
                return path, entry
        return None

    def _helps(self) -> bool:
        return bool(
            self.asked and self.who in self.asked.helpers and self.who != self.asked.line["by"]
        )

    def _way_controls(self) -> list[Control]:
        if not (self.form and (ways := self._ways())):
            return []
        setting = Surroundings(self.form.context, sliders=True)
        fields = (field for field in fields_of(ways[1].record).values() if field.name != "name")
        made = (
            field_control(f, (f.name,), self._way.get(f.name, f.start()), setting) for f in fields
        )
        return list(filter(None, made))

    def set_way(self, change: str, name: str, given: Any) -> None:
        if not (ways := self._ways()) or name == "name":
            raise stale()
        field = fields_of(ways[1].record)[name]
        value = changed(field.kind, self._way.get(name, field.start()), [], change, given)
        self._way[name] = as_given(field.parse(value))

    @command
    def on_change(self, change: str, path: list[Any], given: Any = None, *_: object) -> None:
        self.require_seen(self.revision)
        if self.asked and path[0] in (control.path[0] for control in self._way_controls()):
            self.set_way(change, path[0], given)
        else:
            super().on_change(change, path, given)

    @command
    def on_faces(self, faces: str) -> None:
        self.faces = Text().parse(faces)

    @command
    def on_answer(self, helps: bool) -> None:
        if not (self.asked and self.surface.saw):
            raise stale()
        self.require_seen(self.revision)
        chosen = self.chosen() if require_plain(helps, bool) else {}
        if helps and self._way and (ways := self._ways()):
            chosen[ways[0]] = self._way
        if helps:
            self._require_sealed_choices()
        if not helps and self.who == self.asked.line["by"]:
            self.asked.withdraw()
        else:
            self.asked.answer(self.who, arguments_from(chosen), helps, self.faces * helps)
        self.surface.focus("play")

    def _require_sealed_choices(self) -> None:
        """One that is left open would be drawn for them."""
        assert self.form
        choices = choices_of(self.form.rule, {})
        with speaking(package=self.form.rule.__module__):
            for made in chain(*self.controls()):
                if made.value is None and choices[tuple(map(str, made.path))].sealed:
                    raise RpgkitError("{label}: choose one first.", label=made.label)

    def desk(self) -> dict[str, Any]:
        typed = {"chosen": self.kept(), "way": dict(self._way), "faces": self.faces}
        return {"of": self.revision, **typed}

    def resume(self, desk: dict[str, Any]) -> None:
        if self.asked and desk["of"] == self.revision:
            self.restore(desk["chosen"])
            self.on_faces(desk["faces"])
            for name, value in desk["way"].items():
                self.set_way("set", name, value)

    def _move(self, asked: Proposal) -> Step | None:
        with suppress(RpgkitError):
            return asked.as_known(asked.unsealed(self.who) | self.chosen(), listening=True)
        return None

    def _hand(self, asked: Proposal) -> str:
        """The dice that they may throw themselves. Only now do they learn how many."""
        line = asked.line
        with suppress(RpgkitError):
            move = asked.step(**arguments_from(self.chosen()))
            is_first = self.who == line["against"] and move.turn.has_theirs and not line["thrown"]
            if is_first or (self.who == line["by"] and line.get("own_dice")):
                hand = own_hand(move, self.who, line["thrown"], seed=0)[1]
                return hand.prompt if hand else ""
        return ""

    def _sentence(self, asked: Proposal, told: dict[Path, Any]) -> str:
        people = {role: cast_words(name) for role, name in self._people(asked).items()}
        return account_of(asked.rule, told) or sentence_of(asked.rule.title, **people)

    def answered(self, held: list[str]) -> Markup:
        """The moves that have had this seat's answer, and wait for someone else."""
        cards = Markup()
        for asked in self.game.proposals:
            line = asked.line
            asked_of = [name for name in line["answered"] if name in held]
            if not (asked_of and line.get("allowed")) or line["by"] in held:
                continue
            with suppress(RpgkitError):
                unasked = with_no_say(self.game, asked.step())
                asked_of = [name for name in asked_of if name not in unasked]
            with speaking(package=asked.rule.__module__):
                for who in asked_of[:1]:
                    cards += render(
                        "seat/waiting",
                        sentence=self._sentence(asked, self._told(asked, who)),
                        awaited=list(map(self.known.known_as, asked.awaited)),
                        has_answered=True,
                        may_withdraw=False,
                    )
        return cards

    def html(self) -> Markup:
        if not (self.asked and self.form):
            return Markup()
        asked, rule, is_actor = self.asked, self.form.rule, self.who == self.asked.line["by"]
        with speaking(package=rule.__module__):
            move, theirs, job = self._move(asked), None, None
            with suppress(RpgkitError):
                theirs = asked.their_roll(seed=0) if is_actor else None
            key = self.revision, self.chosen()
            if move is not None and theirs and move.turn.knowing:
                job = self.odds_once_seen(key, move, theirs.outcome)
            elif move is not None:
                job = self.odds_of(key, move)
            told, mine = self._told(asked, self.who), self.own()
            # Whoever supports their own roll is no news.
            idle: tuple[Any, ...] = None, [], self._people(asked)["by"]
            terms = {p: v for p, v in told.items() if p not in mine and v not in idle}
            if terms.get(part := (asked.helpers.get(self.who, ""),)) == self.me:
                del terms[part]
            terms |= {(rule.actor,): told[rule.actor,]} if (rule.actor,) in told else {}
            people = {role: cast_words(name) for role, name in self._people(asked).items()}
            own = choices_of(rule, {})
            if account_of(rule, told):
                terms = {path: v for path, v in terms.items() if path[0] not in rule.in_account}
            said = list(choices_made(self.known.cards, rule.invite(**arguments_from(terms))))
            if move is not None and self._helps() and self._names_no_secret(move):
                said = with_what_it_is_about(move, said, rule.in_account)
            return render(
                "seat/asked",
                part=self,
                sentence=self._sentence(asked, told),
                actor=people["by"],
                against=people["against"],
                terms=said,
                controls=[*chain(*self.controls()), *self._way_controls()],
                is_sealed=any(own[path].sealed for path in self.own()),
                is_actor=is_actor,
                declined=[
                    self.known.known_as(n) for n in asked.declined if n not in self.known.hidden
                ],
                has_no_dice=move is not None and move.has_no_dice,
                question=None if is_actor else asked.question_for(self.who),
                theirs=theirs,
                job=job,
                hand=self._hand(asked),
                price=self.price(move) if move is not None and is_actor else "",
            )

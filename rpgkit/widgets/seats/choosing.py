"""What a player's own move and their answer to another's have in common: a form, and its odds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, speaking, translate
from rpgkit.play.moves.stored import store
from rpgkit.play.secrets.audience import people_of
from rpgkit.rules import Rule, Step
from rpgkit.rules.calling.owners import Decision, Path, choices_of, parameter_at, paths_in
from rpgkit.rules.values.records import as_given
from rpgkit.views.drawing.blocks import Bars, Headline
from rpgkit.views.drawing.formats import labelled
from rpgkit.views.rulebook import rules, why
from rpgkit.widgets.live.commands import command, stale
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.live.work import Job
from rpgkit.widgets.panels.controls import Control, only
from rpgkit.widgets.panels.form import Form
from rpgkit.widgets.seats.known import Known, known_of


class Choosing(Part):
    """A form of which a player sees and sets only the choices that are theirs to make now."""

    def __init__(self, surface: Surface, name: str) -> None:
        super().__init__(surface, name)
        self.form: Form | None = None
        # The choices that the player has made.
        self.touched: set[Path] = set()
        self._odds: tuple[Any, Any, Job] | None = None

    @property
    def known(self) -> Known:
        return known_of(self.game)

    def may_choose(self, path: Path, choice: Decision) -> bool:
        raise NotImplementedError

    def own(self) -> set[Path]:
        choices = choices_of(self.form.rule, self.form.values) if self.form else {}
        return {path for path, choice in choices.items() if self.may_choose(path, choice)}

    def controls(self) -> tuple[list[Control], ...]:
        assert self.form
        own, rule = self.own(), self.form.rule
        choices = choices_of(rule, {})

        def flat(controls: list[Control]) -> Iterator[Control]:
            for made in only(controls, own.__contains__):
                for part in made.parts if made.shape == "record" else [made]:
                    path = tuple(map(str, part.path))
                    label = parameter_at(rule, path).own_label
                    # A player makes their sealed choice, where the game master may draw it.
                    options = [
                        o for o in part.options if not (choices[path].sealed and o[0] is None)
                    ]
                    is_menu = part.shape in ("buttons", "menu", "several")
                    if label and not (is_menu and all(value in (None, "") for value, _ in options)):
                        yield part._replace(label=translate(label), options=options)

        return tuple(list(flat(some)) for some in self.form.controls(at_table=True))

    def chosen(self) -> dict[Path, Any]:
        values = paths_in(self.form.rule, as_given(self.form.values)) if self.form else ()
        own = self.own() & self.touched
        return {path: value for path, value in values if path in own}

    @command
    def on_change(self, change: str, path: list[Any], given: Any = None, *_: object) -> None:
        choice = next((own for own in self.own() if tuple(path[: len(own)]) == own), None)
        if not (self.form and choice):
            raise stale()
        with speaking(package=self.form.rule.__module__):
            self.form.change(path, change, given, self.form.rule.context(self.known.cards))
        self.touched.add(choice)

    def kept(self) -> list[Any]:
        return [[list(path), value] for path, value in self.chosen().items()]

    def restore(self, kept: list[Any]) -> None:
        for path, value in kept:
            self.on_change("set", path, value)

    def price(self, move: Step) -> str:
        return why.price_of(move.heard, move.rule)

    def odds_of(self, key: object, move: Step) -> Job | None:
        """A move's odds, if the players know all that they rest on. A hold is broken against
        someone whom the move does not name, so it is also tried with other sheets behind the cards.
        """
        if not self._names_no_secret(move):
            return None
        given, known = as_given(move.arguments), self.known

        def work() -> list[Headline | Bars]:
            steps = (Step(scene, move.rule, given) for scene in (*known.guesses, known.scene))
            first, *others = (_briefly(step.to_show) for step in steps)
            return first if all(other == first for other in others) else []

        return self._job(key, work)

    def odds_once_seen(self, key: object, move: Step, outcome: Any) -> Job:
        return self._job(key, lambda: _briefly(move.turn.once_seen(outcome)))

    def _job(self, key: object, work: Callable[[], Any]) -> Job:
        """Any change drops the last."""
        key, scene = (repr(key), current_language()), self.known.scene
        if not self._odds or self._odds[0] != key or self._odds[1] is not scene:
            if self._odds:
                self._odds[2].stop()
            self._odds = key, scene, self.surface.start(Job(work))
        return self._odds[2]

    def _names_no_secret(self, move: Step) -> bool:
        rule = move.rule
        if move.has_no_dice or any(p.private for p in rule.parameters.values()):
            return False
        stored = {name: store(value) for name, value in move.arguments.items()}
        named = (name for some in people_of(rule, stored).values() for name in some)
        return not _is_sealed(move) and self.known.strangers.isdisjoint(named)


def _is_sealed(move: Step) -> bool:
    return any(choice.sealed for choice in choices_of(move.rule, move.arguments).values())


def _briefly(shown: Any) -> list[Headline | Bars]:
    blocks = rules.describe_result(shown, reminders=False)
    return [block for block in blocks if isinstance(block, Headline | Bars)][:2]


def require_plain(value: Any, kind: type) -> Any:
    """What a page sends is of any shape until it has been looked at."""
    if type(value) is not kind:
        raise RpgkitError("This page sent something that a seat cannot do.")
    return value


def account_of(rule: Rule[..., Any], told: Mapping[Path, Any]) -> str:
    """A move of the whole table as the journal will tell it, if all that it names is told."""
    about = {name: told.get((name,)) for name in rule.in_account}
    is_whole = all(type(value) is str for value in about.values())
    return translate(rule.account, **about) if rule.account and is_whole and not rule.actor else ""


def with_what_it_is_about(move: Step, said: list[str], names: Iterable[str]) -> list[str]:
    """What is `said` of a move leaves out its usual choices. Put back those with these names."""
    rule, choices = move.rule, choices_of(move.rule, move.arguments)
    given = {
        name: move.arguments[name]
        for name in names
        if (name,) in choices and not choices[name,].sealed
        if name not in (rule.actor, rule.opposed)
        if as_given(move.arguments[name]) not in (None, [], move.actor)
    }
    usual = (
        labelled(label, value)
        for label, value in rules.argument_facts(rule, given, in_full=True)
        if not any(text.startswith(label) for text in said)
    )
    return [*usual, *said]

"""What did I change? Two editions of a game are asked the same questions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice, zip_longest
from typing import Any, Literal, NamedTuple

from rpgkit.chance import Chance, Odds, limits
from rpgkit.chance.budget import LimitError
from rpgkit.chance.nodes.core import Sure
from rpgkit.chance.results.odds import fields_of
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, speaking, translate
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.calling.steps import step
from rpgkit.rules.results.checks import event_of
from rpgkit.rules.results.documents import Document
from rpgkit.rules.results.reports import Percent, Report
from rpgkit.rules.results.sheets import Derived
from rpgkit.rules.rulebook.trials import Arguments, example_of, spread, trials
from rpgkit.rules.state.running import Running
from rpgkit.rules.state.settings import house_rules
from rpgkit.rules.values.kinds import WholeNumber
from rpgkit.rules.values.telling import quietly

Sort = Literal["check", "price", "sheet", "move"]
AVERAGE = object()
_WORK, _MOST_TOO_DEAR = 60_000, 2
# Effort is bounded by counting, and not by the clock, so that a page is the same on any machine.
_TRIALS, _TRIALS_IF_LONG, _TRIALS_OF_A_DOCUMENT = 60, 12, 2


class _NothingToCompare(Exception):
    """A move throws no dice in either edition, or a sheet has no such value."""


class Refused(NamedTuple):
    """What an edition answers to arguments that it does not take."""

    why: str


class Moved(NamedTuple):
    """One figure that differs. For dice, `event` is a field with a value, or with AVERAGE.

    A check has `curves`, before and after, along its parameter `axis` if it has one. A table
    has the row and the column of its first `cell` that moved.
    """

    sort: Sort
    title: str
    before: Any
    after: Any
    event: tuple[str | None, object] | None = None
    rule: str = ""
    arguments: Mapping[str, Any] = {}
    cell: tuple[Any, ...] = ()
    axis: str = ""
    curves: tuple[dict[int, Any], ...] = ()


@dataclass
class Findings:
    moved: list[Moved] = field(default_factory=list)
    same: list[Sort] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


class Changes(Displayed):
    """How the System `after` differs from `before`. It is worked out when it is first read."""

    def __init__(self, before: Any, after: Any) -> None:
        self.before, self.after = before, after
        # Those that a view has derived, so that the next has them at once.
        self.formulas: dict[Any, Any] = {}

    def __repr__(self) -> str:
        return f"<Changes: {self.before.id} to {self.after.id}>"

    def departures(self) -> list[str]:
        """A sentence for each setting and each rule in which the two differ."""
        before, after = self.before, self.after
        earlier = before.departures()
        with speaking(package=after.package):
            back = [s.english for s in before.adjustable if s.name in before.house_rules]
            kept = [s.english for s in after.adjustable if s.name in after.house_rules]
            back += [
                rule.english
                for name, rule in before.rules.items()
                if rule != after.rules.get(name) == after.stock.rules.get(name)
            ]
            return [text for text in after.departures() if text not in earlier] + [
                translate("“{title}” is back to the rulebook.", title=translate(title))
                for title in back
                if title not in kept
            ]

    @cached_property
    def findings(self) -> Findings:
        found = Findings()
        with speaking(package=self.after.package), limits(work=_WORK), quietly():
            for sort, title, compare in self._questions():
                try:
                    moved = compare()
                except _NothingToCompare:
                    continue
                except RpgkitError:
                    found.not_compared.append(title)
                else:
                    found.moved += [moved._replace(sort=sort, title=title)] if moved else []
                    found.same += [] if moved else [sort]
        return found

    def _questions(self) -> Iterator[tuple[Sort, str, Callable[[], Moved | None]]]:
        for name, rule in self.after.rules.items():
            if name in self.before.rules and rule.nature is not Nature.MOVE:
                sort: Sort = "check" if rule.nature is Nature.CHECK else "price"
                yield sort, rule.title, partial(self._rule, name)
        items = (item for group in self.before.sheet for item in group.items)
        derived = [item for item in items if isinstance(item, Derived)]
        known = {who.name for who in self.after.ready_made}
        for name in (who.name for who in self.before.ready_made if who.name in known):
            for item in derived:
                title = f"{cast_words(name)} · {translate(item.label)}"
                yield "sheet", title, partial(self._derived, name, item)
            with Running(scene := self._scenes[self.before]):
                offers = self.before.actions(scene, scene[name]) if self.before.actions else ()
            for offer in offers:
                if offer.rule.nature is Nature.MOVE and offer.rule.name in self.after.rules:
                    yield "move", f"{cast_words(name)} · {offer.label}", partial(self._move, offer)

    @cached_property
    def _scenes(self) -> dict[Any, Any]:
        """The ready-made cast of each edition, with one foe to aim at."""
        scenes = {}
        for system in self.before, self.after:
            cast = {who.name: who for who in (*system.ready_made, *system.opponents[:1])}
            ours = system.house_rules.items()
            settings = {"house_rules": house_rules(ours)} if ours else {}
            scenes[system] = system.scene(characters=tuple(cast.values()), **settings)
        return scenes

    def _both(self, ask: Callable[[Any], Any]) -> list[Any]:
        answers = []
        for system in self.before, self.after:
            with system.in_force():
                try:
                    answer = ask(system)
                    is_dice = isinstance(answer, Chance)
                    answers.append(_Dice.of(answer) if is_dice else answer)
                except LimitError:
                    raise
                except RpgkitError as error:
                    answers.append(Refused(error.for_people()))
        return answers

    def _results(self, name: str, arguments: Arguments) -> list[Any]:
        return self._both(lambda system: system.rules[name](**arguments))

    def _rule(self, name: str) -> Moved | None:
        with self.before.in_force():
            cases = list(islice(trials(self.before.rules[name]), _TRIALS))
        too_dear, answered = [], False
        for tried, arguments in enumerate(cases, 1):
            try:
                results = self._results(name, arguments)
            except LimitError as error:
                too_dear.append(error)
                if len(too_dear) == _MOST_TOO_DEAR:
                    break
                continue
            if moved := _difference(*results):
                return self._with_curves(moved._replace(rule=name, arguments=arguments))
            answered |= not isinstance(results[0], Refused)
            if tried >= _trials_for(results[0]):
                break
        if too_dear or not answered:
            raise too_dear[0] if too_dear else RpgkitError("{reason}", reason=results[0].why)
        return None

    def _with_curves(self, moved: Moved) -> Moved:
        """Along the first parameter that the figure depends on."""
        rule = self.before.rules[moved.rule]
        for axis in dict.fromkeys([*rule.open_symbols(), *rule.parameters]) if moved.event else ():
            if isinstance(kind := rule.parameters[axis].kind, WholeNumber):
                across = {*spread(kind), moved.arguments.get(axis, spread(kind)[0])}
                curves = self._curves(moved, axis, sorted(across))
                if curves[0] != curves[1] and any(len({*c.values()}) > 1 for c in curves):
                    return moved._replace(axis=axis, curves=curves)
        return moved

    def _curves(self, moved: Moved, axis: str, across: Iterable[int]) -> tuple[dict[int, Any], ...]:
        curves: tuple[dict[int, Any], ...] = {}, {}
        with suppress(RpgkitError):
            for value in across:
                results = self._results(moved.rule, {**moved.arguments, axis: value})
                if all(isinstance(result, _Dice) for result in results):
                    curves[0][value], curves[1][value] = (r.figure(moved.event) for r in results)
        return curves

    def _derived(self, name: str, item: Derived) -> Moved | None:
        def value(system: Any) -> Any:
            items = [known for group in system.sheet for known in group.items]
            named = (i for i in items if isinstance(i, Derived) and i.label == item.label)
            own = item if item in items else next(named, item)
            return own.value(self._scenes[system][name])

        if (values := self._both(value)) == [None, None]:
            raise _NothingToCompare
        return _difference(*values)

    def _move(self, offer: Any) -> Moved | None:
        given = example_of(offer.rule, self._scenes[self.before], offer.arguments)

        def dice(system: Any) -> Any:
            made = step(self._scenes[system], system.rules[offer.rule.name], **given)
            chance = made.to_show.chance
            return None if isinstance(chance, Sure) else chance

        answers = self._both(dice)
        if not any(isinstance(answer, _Dice) for answer in answers):
            raise _NothingToCompare
        return _difference(*answers)


class _Dice(NamedTuple):
    odds: Odds[Any]
    headline: tuple[str | None, object] | None
    is_process: bool

    @classmethod
    def of(cls, chance: Chance[Any]) -> "_Dice":
        process = None
        with suppress(RpgkitError):
            process = chance.as_process()
        return cls(chance.odds(), event_of(chance), process is not None)

    def figure(self, event: Any) -> Any:
        name, value = event
        counts = self.shares(name)
        if value is AVERAGE:
            return sum(outcome * share for outcome, share in counts.items())
        return Percent(counts.get(value, Fraction(0)))

    def shares(self, name: str | None) -> dict[Any, Fraction]:
        counts: dict[Any, int] = {}
        for outcome, count in self.odds.counts.items():
            value = getattr(outcome, name, None) if name else outcome
            counts[value] = counts.get(value, 0) + count
        return {value: Fraction(count, self.odds.total) for value, count in counts.items()}


def _trials_for(answer: Any) -> int:
    """A process or a table is many checks over, and a document is many tables."""
    if isinstance(answer, Document):
        return _TRIALS_OF_A_DOCUMENT
    is_long = isinstance(answer, Report) or (isinstance(answer, _Dice) and answer.is_process)
    return _TRIALS_IF_LONG if is_long else _TRIALS


def _difference(before: Any, after: Any) -> Moved | None:
    """The figure that tells best how two answers differ. Its sort and title are still to give."""
    if isinstance(before, _Dice) and isinstance(after, _Dice):
        if before.odds.weights == after.odds.weights or before.shares(None) == after.shares(None):
            return None
        event = next(e for e in _events(before, after) if before.figure(e) != after.figure(e))
        return Moved("check", "", before.figure(event), after.figure(event), event)
    if before == after or (isinstance(before, Refused) and isinstance(after, Refused)):
        return None
    if isinstance(before, Report) and isinstance(after, Report):
        for old, new in zip_longest(before.rows, after.rows, fillvalue=()):
            for column, a, b in zip_longest(after.columns, old, new):
                if a != b:
                    return Moved("price", "", a, b, cell=((new or old)[0], column))
        before, after = before.note, after.note
    # Where one edition refuses, all that there is to say of the other is that it does not.
    before, after = (translate("allowed") if isinstance(a, _Dice) else a for a in (before, after))
    return Moved("price", "", before, after)


def _events(before: _Dice, after: _Dice) -> Iterator[tuple[str | None, object]]:
    """The headline, then for each field its average, or its values by how far they moved."""
    if before.headline:
        yield before.headline
    for name in (*fields_of(next(iter(before.odds.counts))), None):
        old, new = before.shares(name), after.shares(name)
        values = list(old | new)
        if all(type(value) is int for value in values):
            yield name, AVERAGE
        # Of two that moved as far, the rarer is the news: a critical, and not a plain success.
        values.sort(key=lambda v: (v is False, -abs(old.get(v, 0) - new.get(v, 0)), old.get(v, 0)))
        yield from ((name, value) for value in values)

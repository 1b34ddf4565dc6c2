"""A rule is written once. Its roll, odds, formula, panel and reference all come from here."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import replace
from enum import Enum
from functools import cached_property, lru_cache, partial, update_wrapper
from string import Formatter
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, cast, overload

from rpgkit.chance.nodes.core import Chance, Sure, expect_chance
from rpgkit.context import EVERYWHERE, in_force, putting
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown, within
from rpgkit.language import Owned, label_of, translate
from rpgkit.rules.calling.comparisons import Curves, compare, curves
from rpgkit.rules.calling.signatures import Nature, Signature, require_known
from rpgkit.rules.calling.solving import solve
from rpgkit.rules.results.checks import Applied
from rpgkit.rules.results.reports import Report
from rpgkit.rules.results.turns import NO_DICE, Invitation, Turn
from rpgkit.rules.state.clocks import SceneWithClock
from rpgkit.rules.state.running import Running
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.state.tables import marked
from rpgkit.rules.values import homes
from rpgkit.rules.values.kinds import Choice, Context, Open, Person, WholeNumber
from rpgkit.rules.values.records import REQUIRED, Parameter
from rpgkit.rules.values.rulings import Ruling, StandIn
from rpgkit.rules.values.telling import Saying, hearing, phrase, quietly, reason

if TYPE_CHECKING:
    from rpgkit.chance.formulas.deriving import Formula

P = ParamSpec("P")
R = TypeVar("R")
Headline = str | tuple[str, object] | None
REPLACED = phrase("House rule: “{title}” is not the rulebook's.").template
_AS_IT_IS = nullcontext()
_INHERITED = (
    *("english", "headline", "chart", "symbols", "steps", "example", "upfront", "follows"),
    *("account", "in_account", "_actor", "downtime", "secret", "mishap"),
)


class Rule(Displayed, Generic[P, R]):
    """A calculation, a check or a move. `@rule` makes one from an annotated function."""

    def __init__(
        self,
        body: Callable[P, R],
        *,
        title: str = "",
        headline: Headline = None,
        chart: str | None = None,
        symbols: Sequence[str] = (),
        steps: str = "Steps",
        rulings: Sequence[Ruling] = (),
        example: Mapping[str, Any] | None = None,
        upfront: Sequence[str] | None = None,
        follows: Sequence[str] = (),
        account: str = "",
        actor: str | None = None,
        downtime: bool = False,
        secret: bool = False,
        mishap: bool = False,
        summary_of: Sequence[str] = (),
    ) -> None:
        update_wrapper(self, body)
        self._body, self.signature = body, Signature(body)
        self.name = body.__name__
        owned = partial(Owned, module=body.__module__)
        self.english = owned(title or label_of(self.name))
        self.summary = owned(" ".join((inspect.getdoc(body) or "").split("\n\n")[0].split()))
        self.headline = (headline, True) if isinstance(headline, str) else headline
        self.chart = chart
        self.symbols = tuple(symbols)
        self.steps = owned(steps)
        self.rulings = tuple(rulings)
        self._reads_tables = any(isinstance(ruling, StandIn) for ruling in rulings)
        self.example = dict(example or {})
        self.upfront = None if upfront is None else tuple(upfront)
        self.follows = tuple(follows)
        self.summary_of = tuple(summary_of)
        self.account = owned(account)
        self.in_account = [name for _, name, *_ in Formatter().parse(account) if name is not None]
        self._actor, self.downtime, self.secret, self.mishap = actor, downtime, secret, mishap
        # A variant holds copies of rules. Each knows its `origin`, and the variant that it is of.
        self.origin: Rule[..., Any] = self
        self._variant: Any = None
        self.replaces: Rule[..., Any] | None = None
        self._refuse_misspellings()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self.origin is other.origin

    def __hash__(self) -> int:
        return id(self.origin)

    def held_by(self, variant: Any) -> Rule[..., Any]:
        """The same rule, which away from any table runs under a variant's house rules."""
        held = copy(self.origin)
        held._variant = variant
        return held

    def in_place_of(self, original: Rule[..., Any]) -> Rule[..., Any]:
        """This rule as a replacement. Whatever it does not say of itself is as the original's."""
        ours, plain = copy(self), Rule(self._body)
        ours.origin, ours.replaces = ours, original.origin
        for name in ("follow_up", "opposed", "subject", "actor"):
            vars(ours).pop(name, None)
        try:
            ours.signature = self.signature.in_place_of(original.signature)
        except RpgkitError as error:
            raise within(self.name, error) from None
        for name in _INHERITED:
            if getattr(self, name) == getattr(plain, name):
                setattr(ours, name, getattr(original, name))
        ours.summary = self.summary or original.summary
        added = [name for name in ours.parameters if name not in original.parameters]
        if self.upfront is None and ours.upfront is not None:
            ours.upfront += tuple(added)
        return ours

    def current(self, scene: Any = None) -> Rule[..., Any]:
        """The rule that the game at hand has in its place, or else itself."""
        now = in_force()
        pairs = (scene is not None and scene.replaced) or now.edition
        if not (pairs or EVERYWHERE):
            return self if scene is None else self.origin
        other: Rule[..., Any] = dict(pairs or ()).get(self) or EVERYWHERE.get(self, self)
        return self.origin if other in now.replacing else other

    def at_home(self) -> AbstractContextManager[None]:
        """Put its variant's house rules in force, unless those of a table are."""
        is_away = self._variant is not None and in_force().edition is None
        return self._variant.in_force() if is_away else _AS_IT_IS

    @property
    def words(self) -> str:
        """Its summary, translated, with each {setting} as the table has it."""
        settings = {s.name: s for s in self.system.adjustable} if self.system else {}
        with self.at_home(), quietly():
            return re.sub(
                r"\{(\w+)\}",
                lambda place: str(settings[place[1]].value) if place[1] in settings else place[0],
                translate(self.summary),
            )

    def _refuse_misspellings(self) -> None:
        parameters = self.signature.declared
        fields = self.signature.outcome_fields() if self.headline or self.chart else None
        options = [
            ("example", self.example, parameters),
            ("symbols", self.symbols, parameters),
            ("upfront", [path.partition(".")[0] for path in self.upfront or ()], parameters),
            ("actor", [self._actor] if self._actor else (), parameters),
            ("account", self.in_account, parameters),
            ("headline", self.headline[:1] if self.headline else (), fields),
            ("chart", [self.chart] if self.chart else (), fields),
        ]
        for option, given, known in options:
            try:
                require_known(given, given if known is None else known)
                if option == "headline" and self.headline and fields:
                    kind, value = fields[self.headline[0]], self.headline[1]
                    if isinstance(kind, type) and issubclass(kind, Enum):
                        self.headline = self.headline[0], Choice(kind).parse(value)
            except RpgkitError as error:
                raise within(f"{self.name}, {option}", error) from None

    @property
    def system(self) -> Any:
        """The System that it comes from, if one lists it."""
        return self._variant or homes.system_of(self)

    @cached_property
    def follow_up(self) -> str:
        """The parameter that takes a follow-up, if there is one."""
        return next((p.name for p in self.parameters.values() if isinstance(p.kind, Open)), "")

    @cached_property
    def opposed(self) -> str:
        """The parameter that names the one person whom it is made against, if there is one."""
        people = ((p.name, p.kind) for p in self.parameters.values())
        return next(
            (name for name, kind in people if isinstance(kind, Person) and kind.opposed), ""
        )

    @cached_property
    def subject(self) -> str:
        """The parameter that names whom it is told of, whether they act or not."""
        return self._actor or ("who" if "who" in self.parameters else self.follow_up)

    @cached_property
    def actor(self) -> str:
        """The parameter that says who acts. A move of the game master's has none."""
        return self.subject if self._actor is None else self._actor

    @property
    def follows_on(self) -> bool:
        return bool(self.follows or self.follow_up)

    @property
    def id(self) -> str:
        home = self.system if self._variant and self._is_house_rule else homes.system_of(self)
        return f"{home.id}.{self.name}" if home else self.name

    @property
    def _is_house_rule(self) -> bool:
        """Whether a variant brought it in, as a replacement or as an addition."""
        home = homes.system_of(self)
        return bool(self.replaces or (home and home.edition and self.name not in home.stock.rules))

    @property
    def title(self) -> str:
        return translate(self.english)

    @property
    def nature(self) -> Nature:
        return self.signature.nature

    @property
    def parameters(self) -> dict[str, Parameter]:
        return self.signature.parameters

    def __call__(self, *values: P.args, **given: P.kwargs) -> R:
        at_a_table = values[0] if values and isinstance(values[0], Scene) else None
        if (other := self.current(at_a_table)) != self:
            return cast("R", other(*values, **given))
        scene = None
        positional: Sequence[Any] = values
        if self.nature is Nature.MOVE:
            if not values or not isinstance(values[0], Scene):
                raise self._needs_a_game()
            scene, positional = self.finds(values[0]), values[1:]
        named = dict(zip(self.parameters, positional, strict=False))
        if len(positional) > len(named) or named.keys() & given.keys():
            raise RpgkitError(
                "{rule} takes each of these once: {names}.",
                rule=self.id,
                names=", ".join(self.parameters),
            )
        return cast("R", self._apply(scene, named | given)[1])

    def __repr__(self) -> str:
        return f"<Rule {self.id}>"

    def invite(self, label: str = "", /, **arguments: Any) -> Invitation:
        """This rule with some arguments filled in, for a sheet or a table to open on a click."""
        rule = self.current()
        return Invitation(rule, arguments, label or rule.title)

    def panel(self, /, **arguments: Any) -> Invitation:
        """This rule's live panel, to display, with its controls set to some arguments."""
        self.signature.bind(arguments, self.context(None), leave=self.parameters)
        return self.invite(**arguments)

    def compare(self, /, **arguments: Any) -> Report:
        """A table with a row for each value of the arguments that are given as lists or ranges.

        It shows a calculation's result, the chance of a check's headline, or the average of a
        check that gives a number. A parameter that takes a list varies through a list of lists.

        >>> @rule
        ... def leap(strength: int) -> int:
        ...     return 2 * strength
        >>> leap.compare(strength=[1, 2, 5]).column("Result")
        [2, 4, 10]
        """
        if self.nature is Nature.MOVE:
            raise self._needs_a_game()
        with self.at_home():
            return compare(self.title, self.signature, self.context(None), self, arguments)

    def solve(
        self,
        name: str,
        wanted: object,
        field: str | None = None,
        equals: object = True,
        /,
        **given: Any,
    ) -> Any:
        """The value of a parameter, or of a setting, whose chance is nearest to the one wanted.

        The chance is the headline's, or else that a field of the outcome is true, or equals a
        value. It tries each value, or of a very wide range the 2,001 that are nearest to 0.

        >>> from rpgkit import Chance, die
        >>> @rule
        ... def climb(skill: int) -> Chance[bool]:
        ...     return die(20) <= skill
        >>> climb.solve("skill", "65 %")
        13
        """
        if self.nature is Nature.MOVE:
            raise self._needs_a_game()
        if self.nature is Nature.CALCULATION:
            raise RpgkitError("{rule} is a calculation, so it has no chance.", rule=self.id)
        roll: Callable[..., Any] = partial(self, **given)
        with self.at_home():
            settings = getattr(self.system, "adjustable", ())
            event = (field, equals) if field else None
            return solve(name, wanted, self.parameters, settings, roll, event)

    def formula(self, field: str | None = None, equals: object = True, /, **given: Any) -> Formula:
        """The probability that a field of the outcome is true, or equals a value.

        Required whole numbers that are left out stay symbols, and so do any that are given as
        `...`. With no field, this is the formula of the rule's headline. It has been compared with
        the exact odds.
        """
        if (other := self.current()) != self:
            return other.formula(field, equals, **given)
        if self.nature is not Nature.CHECK:
            raise RpgkitError("{rule} is not a check, so it has no formula.", rule=self.id)
        if self.headline and (field is None or (field == self.headline[0] and equals is True)):
            field, equals = self.headline
        opened = [name for name, value in given.items() if value is ...]
        given = {name: value for name, value in given.items() if name not in opened}
        spans = {
            name: range(parameter.kind.span.low, parameter.kind.span.high + 1)
            for name, parameter in self.parameters.items()
            if name not in given
            and (parameter.default is REQUIRED or name in opened)
            and isinstance(parameter.kind, WholeNumber)
        }
        if strays := [name for name in opened if name not in spans]:
            raise RpgkitError(
                "{name} is not a whole number, so it cannot stay a symbol.", name=strays[0]
            )
        with self.at_home():
            fixed = self.signature.bind(given, self.context(None), leave=spans)
        usual = self.starting(None, given)
        from rpgkit.chance.formulas.proofs import derive  # It loads sympy.

        def build(**symbols: Any) -> Any:
            return expect_chance(self._run((), fixed | symbols))

        # It is never cached: the body may read a constant that has changed since.
        with self.at_home():
            return derive(build, spans, field, equals, {name: usual[name] for name in spans})

    def plot(self, /, **arguments: Any) -> Curves:
        """What `compare` gives, as curves against the first argument that is a list or a range.

        Any other such argument gives a curve for each of its values.
        """
        return curves(self.compare(**arguments), self.signature, arguments)

    def open_symbols(self) -> tuple[str, ...]:
        """The parameters that the formula beside it leaves open."""
        numbers = (p for p in self.parameters.values() if isinstance(p.kind, WholeNumber))
        return self.symbols or tuple(p.name for p in numbers if p.default is REQUIRED)

    def _needs_a_game(self) -> RpgkitError:
        return RpgkitError("{rule} is a move. Use game.play({rule}, ...).", rule=self.id)

    def starting(self, scene: Scene | None, given: Mapping[str, Any]) -> dict[str, Any]:
        """What a panel's controls show at first."""
        with self.at_home(), Running(scene, self.__module__):
            return self.signature.starting(self.example | dict(given), self.context(scene))

    def finds(self, scene: Any) -> Any:
        """The scene as this move finds it: unless it is downtime, nobody is behind the clock."""
        is_late = isinstance(scene, SceneWithClock) and scene.clock.behind
        if not is_late or self.downtime or self.nature is not Nature.MOVE:
            return scene
        with Running(scene, self.__module__):
            return scene.caught_up()

    def context(self, scene: Scene | None) -> Context:
        """What its arguments are read against."""
        scene = self.finds(scene)
        people = scene.characters if scene else self.system.ready_made if self.system else ()
        return Context(scene if self.nature is Nature.MOVE else None, people, {}, self.actor)

    def _apply(
        self, scene: Scene | None, given: Mapping[str, Any], heard: list[Saying] | None = None
    ) -> tuple[dict[str, Any], Any]:
        """The arguments as read, and a calculation's value, a check's Chance or a move's Turn."""
        if self._variant is not None and scene is None and in_force().edition is None:
            with self.at_home():
                return self._apply(scene, given, heard)
        nature = self.signature.nature
        first = (scene,) if nature is Nature.MOVE else ()
        heard = in_force().heard if heard is None else heard
        with (running := Running(scene, self.__module__)):
            arguments = self.signature.bind(given, self.context(scene))
            if heard is None:
                result = self._run(first, arguments)
            else:
                with hearing(self.name, heard):
                    self._say_house_rules(arguments)
                    result = self._run(first, arguments)
        house = bool(running.stand_ins)
        if nature is Nature.MOVE:
            turn = self._as_turn(result)
            if house and not isinstance(turn.chance, Sure | Applied):
                turn = replace(turn, chance=_marking(turn.chance))
            return arguments, turn
        if nature is Nature.CHECK:
            chance = expect_chance(result)
            return arguments, Applied(
                chance.map(marked) if house else chance,
                self,
                arguments,
                house,
                running.context.edition,
            )
        if hasattr(result, "_fields"):
            # A NamedTuple cannot inherit from Displayed, and its repr is no answer for a reader.
            type(result)._repr_mimebundle_ = Displayed._repr_mimebundle_
        return arguments, marked(result) if house else result

    def _run(self, first: tuple[Any, ...], arguments: Mapping[str, Any]) -> Any:
        body: Callable[..., Any] = self._body
        if self.replaces is None:
            return body(*first, **arguments)
        now = in_force()
        others = tuple(pair for pair in now.edition or () if pair[1] != self)
        with putting(edition=others, replacing=(*now.replacing, self)):
            return body(*first, **arguments)

    def _say_house_rules(self, arguments: Mapping[str, Any]) -> None:
        """Those that its body will not read: that it is one itself, and its defaults."""
        if self._is_house_rule:
            reason(REPLACED, title=phrase(self.english), of=())
        for name, parameter in self.parameters.items() if in_force().edition else ():
            if (default := parameter.worked_out) and not default.needs:
                with quietly():
                    is_taken = default.value() == arguments[name]
                if is_taken:
                    default.value()

    def _as_turn(self, result: Any) -> Turn[Any]:
        if isinstance(result, Turn):
            expect_chance(result.chance)
            return result
        if not isinstance(result, Scene):
            raise self._no_scene(result)
        return Turn(NO_DICE, lambda _: result)

    def _no_scene(self, result: object) -> RpgkitError:
        return RpgkitError(
            "{rule} must give the next scene, or a Turn that leads to it, not {value}. "
            "To put a character back in the scene, use scene.having().",
            rule=self.id,
            value=shown(result),
        )


@lru_cache(maxsize=128)
def _marking(chance: Chance[Any]) -> Chance[Any]:
    """Dice that a system shares between moves stay shared, and are weighed once."""
    return chance.map(marked)


@overload
def rule(body: Callable[P, R], /) -> Rule[P, R]: ...
@overload
def rule(
    *,
    title: str = ...,
    headline: Headline = ...,
    chart: str | None = ...,
    symbols: Sequence[str] = ...,
    steps: str = ...,
    rulings: Sequence[Ruling] = ...,
    example: Mapping[str, Any] | None = ...,
    upfront: Sequence[str] | None = ...,
    follows: Sequence[str] = ...,
    account: str = ...,
    actor: str = ...,
    downtime: bool = ...,
    secret: bool = ...,
    mishap: bool = ...,
    summary_of: Sequence[str] = ...,
) -> Callable[[Callable[P, R]], Rule[P, R]]: ...
def rule(body: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Make a rule of a function. Its docstring's first paragraph is the rule in a few words.

    It is a move if its first parameter is a Scene, a check if it returns a Chance, and otherwise
    a calculation.

    - `title`: its name for people, where the function's would not do.
    - `headline`: the event that a panel leads with: a yes-or-no field, or a (field, value) pair.
    - `chart`: the field that a panel draws.
    - `symbols`: the parameters that its formula leaves open.
    - `steps`: what the steps of a process are called.
    - `rulings`: what was decided where the rulebook is silent.
    - `example`: the arguments that its panel starts from.
    - `upfront`: the few parameters that a panel shows, as "effort.skill" does a record's field.
      The rest are rare, and folded away.
    - `account`: how the journal tells a move, such as "{who} punches {target}".
    - `actor`: the parameter that says who acts, if it is not `who` or a follow-up. With "", the
      move is the game master's, as when someone takes damage.
    - `follows`: fields of the scene, other than follow-ups, through which it follows from an
      earlier move, whose secrecy it then shares.
    - `downtime`: its time runs beside that of the others. See `SceneWithClock`.
    - `secret`: the rulebook keeps it from the players, so it is secret unless one says otherwise.
    - `mishap`: its headline is something that nobody hopes for, so it is no part of their luck.
    - `summary_of`: no move calls it, and it shows what the rules of these names do at the table.
      A variant may replace it only together with a move among them.

    >>> from rpgkit import Chance, die
    >>> @rule
    ... def climb(skill: int) -> Chance[bool]:
    ...     "Roll a d20 at or under the skill."
    ...     return die(20).bands((skill, True), otherwise=False)
    >>> climb(skill=12).odds()[True], climb.formula().expr
    (3/5, Min(20, Max(0, skill))/20)
    """
    return Rule(body, **options) if body else lambda body: Rule(body, **options)

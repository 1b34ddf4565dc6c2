"""A rule is written once. Its roll, odds, formula, panel and reference all come from here."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial, update_wrapper
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    ParamSpec,
    TypeVar,
    cast,
    get_origin,
    get_type_hints,
    overload,
)

from rpgkit.chance import Chance, Odds, sure
from rpgkit.chance.core import Named, expect_chance
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, unknown
from rpgkit.language import Owned, label_of, translate
from rpgkit.rules.kinds import Context, WholeNumber
from rpgkit.rules.records import REQUIRED, Parameter, Scene, missing
from rpgkit.rules.rulings import Ruling, StandIn
from rpgkit.rules.tables import HouseOdds, rests_on_house_table, tables_in_force, tables_of
from rpgkit.rules.terms import Term
from rpgkit.rules.turns import Invitation, Turn

if TYPE_CHECKING:
    from rpgkit.chance.formulas import Formula
    from rpgkit.rules.reports import Report
    from rpgkit.rules.system import System

_RESERVED = ("seed", "faces", "secret")  # Game.play takes these for itself.
P = ParamSpec("P")
R = TypeVar("R")
Headline = str | tuple[str, object] | None


class Nature(Term):
    CALCULATION = "calculation", "Calcul"
    CHECK = "check", "Jet"
    MOVE = "move", "Action"


class Applied(Named[Any]):
    """The Chance of a check, which remembers its rule and arguments."""

    def __init__(self, source: Chance[Any], rule: Rule[..., Any], arguments: dict[str, Any]):
        self.source, self.rule, self.arguments = source, rule, arguments

    def odds(self, field: str | None = None) -> Odds[Any]:
        odds = super().odds(field)
        # The odds of one field no longer hold the outcome's own mark.
        if field and self.rule._reads_tables and rests_on_house_table(super().odds()):
            return HouseOdds(odds._weights, field)
        return odds

    def __repr__(self) -> str:
        return f"<Chance {self.rule.id}>"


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
    ) -> None:
        update_wrapper(self, body)
        self._body = body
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
        self.system: System | None = None
        self.section = ""

    @property
    def id(self) -> str:
        return f"{self.system.id}.{self.name}" if self.system else self.name

    @property
    def title(self) -> str:
        return translate(self.english)

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self._body, include_extras=True)

    @cached_property
    def nature(self) -> Nature:
        first = next(iter(inspect.signature(self._body).parameters), "")
        if _is_a(self._hints.get(first), Scene):
            return Nature.MOVE
        # A rule that does not say what it returns is taken for the commonest kind.
        returns = self._hints.get("return", Chance)
        return Nature.CHECK if _is_a(returns, Chance) else Nature.CALCULATION

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        declared = list(inspect.signature(self._body).parameters.values())
        found = {}
        for item in declared[self.nature is Nature.MOVE :]:
            if self.nature is Nature.MOVE and item.name in _RESERVED:
                raise RpgkitError("A move cannot have a parameter named {name}.", name=item.name)
            default = REQUIRED if item.default is item.empty else item.default
            guessed = type(default) if isinstance(default, int | str) else int
            annotation = self._hints.get(item.name, guessed)
            found[item.name] = Parameter.read(
                item.name, annotation, default, self._body.__module__, by_name=True
            )
        return found

    def __call__(self, *values: P.args, **given: P.kwargs) -> R:
        scene = None
        positional: Sequence[Any] = values
        if self.nature is Nature.MOVE:
            if not values or not isinstance(values[0], Scene):
                raise RpgkitError("{rule} is a move. Use game.play({rule}, ...).", rule=self.id)
            scene, positional = values[0], values[1:]
        named = dict(zip(self.parameters, positional, strict=False))
        if len(positional) > len(named) or named.keys() & given.keys():
            raise RpgkitError(
                "{rule} takes each of these once: {names}.",
                rule=self.id,
                names=", ".join(self.parameters),
            )
        if scene is None:
            return cast("R", self._run(self._parse(named | given, self._context(None))))
        with tables_of(scene):
            return cast("R", self._run(self._parse(named | given, self._context(scene)), scene))

    def __repr__(self) -> str:
        return f"<Rule {self.id}>"

    def invite(self, label: str = "", /, **arguments: Any) -> Invitation:
        """This rule with some arguments filled in, for a sheet or a table to open on a click."""
        return Invitation(self, arguments, label or self.title)

    def panel(self, /, **arguments: Any) -> Invitation:
        """This rule's live panel, to display, with its controls set to some arguments."""
        self._parse(arguments, self._context(None), leave=tuple(self.parameters))
        return self.invite(**arguments)

    def compare(self, /, **arguments: Any) -> Report:
        """A table with a row for each value of the arguments that are given as lists or ranges.

        It shows a calculation's result, or the chance of a check's headline. A parameter that
        takes a list varies through a list of lists.

        >>> @rule
        ... def leap(strength: int) -> int:
        ...     return 2 * strength
        >>> leap.compare(strength=[1, 2, 5]).column("Result")
        [2, 4, 10]
        """
        from rpgkit.rules.comparisons import compare

        return compare(self, arguments)

    def formula(self, field: str | None = None, equals: object = True, /, **given: Any) -> Formula:
        """The probability that a field of the outcome is true, or equals a value.

        Required whole numbers that are left out stay symbols. With no field, this is the
        formula of the rule's headline.
        """
        if self.nature is not Nature.CHECK:
            raise RpgkitError("{rule} is not a check, so it has no formula.", rule=self.id)
        if self.headline and (field is None or (field, equals) == (self.headline[0], True)):
            field, equals = self.headline
        open_names = tuple(
            name
            for name, parameter in self.parameters.items()
            if name not in given
            and parameter.default is REQUIRED
            and isinstance(parameter.kind, WholeNumber)
        )
        arguments = self._parse(given, self._context(None), leave=open_names)
        return _derive(self, field, equals, open_names, tuple(arguments.items()), tables_in_force())

    def _starting(self, context: Context, given: Mapping[str, Any]) -> dict[str, Any]:
        """What a panel's controls show at first."""
        values: dict[str, Any] = {}
        parsed: dict[str, Any] = {}
        context = Context(context.scene, context.people, parsed)
        wanted = self.example | dict(given)
        for name, parameter in self.parameters.items():
            values[name] = wanted[name] if name in wanted else parameter.start(context)
            with suppress(RpgkitError):
                parsed[name] = parameter.parse(values[name], context)
        return values | parsed

    def _context(self, scene: Scene | None) -> Context:
        people = scene.characters if scene else self.system.ready_made if self.system else ()
        return Context(scene if self.nature is Nature.MOVE else None, people)

    def _parse(
        self, given: Mapping[str, Any], context: Context, leave: Sequence[str] = ()
    ) -> dict[str, Any]:
        for name in given:
            if name not in self.parameters:
                raise unknown(name, self.parameters)
        arguments: dict[str, Any] = {}
        context = Context(context.scene, context.people, arguments)
        for name, parameter in self.parameters.items():
            if name in given:
                arguments[name] = parameter.parse(given[name], context)
            elif parameter.default is not REQUIRED:
                arguments[name] = parameter.default
            elif name not in leave:
                raise missing(parameter)
        return arguments

    def _run(self, arguments: dict[str, Any], scene: Scene | None = None) -> Any:
        """A calculation's value, a check's Chance or a move's Turn."""
        body: Callable[..., Any] = self._body
        if self.nature is Nature.MOVE:
            result = body(scene, **arguments)
            return result if isinstance(result, Turn) else Turn(NO_DICE, lambda _: result)
        result = body(**arguments)
        if self.nature is Nature.CHECK:
            return Applied(expect_chance(result), self, arguments)
        if hasattr(result, "_fields"):
            # A NamedTuple cannot inherit from Displayed, and its repr is no answer for a reader.
            type(result)._repr_mimebundle_ = Displayed._repr_mimebundle_
        return result


NO_DICE = sure(None)


@lru_cache(maxsize=512)
def _derive(
    check: Rule[..., Any],
    field: str | None,
    equals: object,
    open_names: tuple[str, ...],
    fixed: tuple[tuple[str, Any], ...],
    _tables: object,
) -> Formula:
    from rpgkit.chance.formulas import derive

    spans = {name: cast("WholeNumber", check.parameters[name].kind).span for name in open_names}
    return derive(
        lambda **symbols: check._body(**dict(fixed), **symbols),
        {name: range(span.low, span.high + 1) for name, span in spans.items()},
        field,
        equals,
    )


def _is_a(annotation: Any, parent: type) -> bool:
    kind = get_origin(annotation) or annotation
    return isinstance(kind, type) and issubclass(kind, parent)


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
) -> Callable[[Callable[P, R]], Rule[P, R]]: ...
def rule(body: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Make a rule of a function. Its docstring's first paragraph is the rule in a few words.

    It is a move if its first parameter is a Scene, a check if it returns a Chance, and otherwise
    a calculation. `headline` is the event that a panel leads with: a yes-or-no field, or a
    (field, value) pair. `chart` is the field that it draws, `symbols` are the parameters that its
    formula leaves open, `steps` names the steps of a process, and `example` gives the arguments
    that it starts from.

    >>> from rpgkit import Chance, die
    >>> @rule
    ... def climb(skill: int) -> Chance[bool]:
    ...     "Roll a d20 at or under the skill."
    ...     return die(20).bands((skill, True), otherwise=False)
    >>> climb(skill=12).odds()[True], climb.formula().expr
    (3/5, Min(20, Max(0, skill))/20)
    """
    return Rule(body, **options) if body else lambda body: Rule(body, **options)

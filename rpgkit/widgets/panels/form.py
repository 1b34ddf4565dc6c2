"""The choices of a panel. One that the game no longer allows is asked for again, never changed."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.rules import GAME_MASTER, Bought, ChosenBy, Invitation, Rule
from rpgkit.rules.values.hints import Question
from rpgkit.rules.values.kinds import Context, Many, Offered, Open, Person, Text, core_of
from rpgkit.rules.values.records import REQUIRED, Nested, Parameter, as_given, fields_of, plain
from rpgkit.widgets.panels.controls import Control, Surroundings, changed, field_control

_MOST_UNFOLDED = 5


class Form:
    """`chosen` is what the user or an invitation set, and `values` adds a start for the rest."""

    def __init__(self, rule: Rule[..., Any], context: Context, given: Mapping[str, Any]) -> None:
        rule = rule.current(context.scene)
        self.rule, self._given = rule, as_given(rule.signature.gathered(given))
        self.chosen: dict[str, Any] = as_given(rule.example) | self._given
        self.values: dict[str, Any] = {}
        self.settle(context, keep=("who",) if "who" in given else ())

    def settle(self, context: Context, keep: tuple[str, ...] | None = None) -> None:
        """Work out the values. A choice that is not on offer starts afresh only with `keep`, which
        names those that must stay: so only after the user's own act."""
        parsed: dict[str, Any] = {}
        self.context = context = context._replace(arguments=parsed)
        for name, parameter in self._parameters():
            with self.rule.at_home():
                self.values[name] = self._value(
                    parameter, context, keep is not None and name not in keep
                )
            if self.values[name] is not None or not isinstance(parameter.kind, Person):
                with suppress(RpgkitError):
                    parsed[name] = parameter.parse(self.values[name], context)

    def _parameters(self) -> Iterable[tuple[str, Parameter]]:
        return self.rule.parameters.items()

    def _value(self, parameter: Parameter, context: Context, may_restart: bool) -> Any:
        if _is_a_menu(parameter):
            return self._pick(parameter, context, may_restart)
        start = parameter.start(context)
        chosen = self._read(parameter) if parameter.name in self.chosen else start
        if chosen is not start and isinstance(chosen, dict):
            with suppress(RpgkitError):
                return as_given(parameter.read_in(chosen, context))
        return start | chosen if isinstance(start, dict) and isinstance(chosen, dict) else chosen

    def _pick(self, parameter: Parameter, context: Context, may_restart: bool) -> Any:
        """The value of a menu that depends on the game."""
        name, kind = parameter.name, parameter.kind
        menu = kind.kind if isinstance(kind, Many) else kind
        offered = cache(lambda: [plain(option) for option in menu.options(context) or ()])
        if isinstance(kind, Many):
            wanted = (
                self.chosen[name] if name in self.chosen else as_given(parameter.start(context))
            )
            # Someone who was chosen is never dropped in silence.
            stay = isinstance(kind.kind, Person) and not may_restart
            return [item for item in wanted if stay or item in offered()]
        if name in self.chosen:
            with suppress(RpgkitError):
                return as_given(parameter.parse(self.chosen[name], context))
            if not may_restart:
                return self.chosen[name]
            del self.chosen[name]
        start = parameter.start(context)
        if not isinstance(core_of(kind), Offered) and context.scene is not None:
            return start
        is_arbitrary = parameter.default is REQUIRED and not parameter.worked_out
        if is_arbitrary and self.values.get(name) is not None and not may_restart:
            return self.values[name]
        return start if start in offered() else next(iter(offered()), None)

    def _read(self, parameter: Parameter) -> Any:
        """What was chosen, as a control holds it. Part of a record stays a part."""
        value = self.chosen[parameter.name]
        try:
            whole = as_given(parameter.parse(value))
        except RpgkitError:
            return value
        is_part = isinstance(value, dict) and value.keys() <= whole.keys()
        return {key: whole[key] for key in value} if is_part else whole

    def change(self, path: list[Any], change: str, given: Any, context: Context) -> None:
        name, *inside = path
        value = changed(self.rule.parameters[name].kind, self.values[name], inside, change, given)
        if inside and isinstance(self.rule.parameters[name].kind, Nested):
            earlier = self.chosen.get(name)
            value = {**(earlier if isinstance(earlier, dict) else {}), inside[0]: value[inside[0]]}
        else:
            self._restart_after(name)
        self.chosen[name] = value
        names = list(self.rule.parameters)
        # Later menus may depend on a choice, so they start afresh where they must.
        is_choice = self.rule.parameters[name].kind.options(self.context) is not None
        self.settle(context, keep=tuple(names[: names.index(name) + 1]) if is_choice else None)

    def _restart_after(self, name: str) -> None:
        """What was set for one world or one person is not carried over to another."""
        for later in self.rule.parameters.values():
            if later.worked_out and name in later.worked_out.needs and not _is_a_menu(later):
                self.chosen.pop(later.name, None)

    def forget_texts(self) -> None:
        """Words that were typed for one move are not written again by the next."""
        for name, parameter in self.rule.parameters.items():
            is_text = isinstance(core_of(parameter.kind), Text)
            if is_text and name not in self._given and name not in self.rule.example:
                self.chosen.pop(name, None)

    def holds(self, arguments: Mapping[str, Any]) -> bool:
        """Whether it is set as an invitation would set it."""
        arguments = self.rule.signature.gathered(arguments)
        return all(
            _within(as_given(value), self.values.get(name)) for name, value in arguments.items()
        )

    def adds_up_with(self, invitation: Invitation) -> bool:
        who = invitation.arguments.get("who")
        return self.rule is invitation.rule and who is not None and self.holds({"who": who})

    def set(self, arguments: Mapping[str, Any], context: Context) -> None:
        """Choose some arguments, or some fields of them, and leave the rest."""
        for name, value in arguments.items():
            held = self.chosen.get(name)
            is_part = isinstance(held, dict) and isinstance(value, dict)
            self.chosen[name] = {**held, **value} if is_part else value  # type: ignore[dict-item]
        self.settle(context)

    def take(self, arguments: Mapping[str, Any], context: Context) -> None:
        """Add what a tap on a sheet brings. A second tap takes a switch or a trait off again."""
        again, arguments = self.holds(arguments), self.rule.signature.gathered(arguments)

        def taken(value: Any, held: Any) -> Any:
            if isinstance(value, list) and isinstance(held, list):
                return [item for item in held if item not in value] + ([] if again else value)
            return not again if value is True else value

        for name, value in as_given(arguments).items():
            held, earlier = self.values[name], self.chosen.get(name)
            if held != value and _is_a_menu(self.rule.parameters[name]):
                self._restart_after(name)
            if isinstance(value, dict) and isinstance(held, dict):
                lists = {k: taken(v, held.get(k)) for k, v in value.items() if isinstance(v, list)}
                value = (earlier if isinstance(earlier, dict) else {}) | value | lists
            self.chosen[name] = taken(value, held)
        self.settle(context, keep=(*arguments, "who"))

    def rename(self, names: Mapping[str, str]) -> None:
        self.chosen, self.values, self._given = (
            _renamed(held, names) for held in (self.chosen, self.values, self._given)
        )

    def forget_the_rare(self) -> None:
        """After a move, what was folded away does not carry over unseen, and nothing is bought
        again unasked. A ruling's switch stays."""
        switches = {ruling.switch for ruling in self.rule.rulings}
        lasting = {*self._upfront(), *switches}
        kept = {}
        for name, value in self.chosen.items():
            parameter = self.rule.parameters[name]
            if any(map(parameter.hint, (Bought, Question))):
                continue
            stays = name in lasting or name in self.rule.example or parameter.default is REQUIRED
            if isinstance(value, dict) and isinstance(parameter.kind, Nested):
                fields = fields_of(parameter.kind.record)
                kept[name] = {
                    key: part
                    for key, part in value.items()
                    if stays or key in switches or f"{name}.{key}" in lasting
                    if key not in fields or fields[key].hint(Bought) is None
                }
            elif stays:
                kept[name] = value
        self.chosen = self._given | kept

    def arguments(self) -> dict[str, Any]:
        """The arguments, or a refusal that says what to do first."""
        bound: dict[str, Any] = {}
        context = self.context._replace(arguments=bound)
        for name, parameter in self.rule.parameters.items():
            kind, value = parameter.kind, self.values[name]
            if isinstance(kind, Offered) and value not in map(
                plain, offered := kind.options(context)
            ):
                raise (
                    _nothing_to_choose(parameter, kind)
                    if not offered
                    else _choose_again(parameter, value)
                )
            if value is None and (asking := kind.ask(parameter.label, context)):
                raise asking
            if isinstance(kind, Person) and value not in [person.name for person in context.people]:
                raise _choose_again(parameter, value)
            try:
                bound[name] = kind.parse(value, context)
            except RpgkitError as error:
                if isinstance(core_of(kind), Person | Open):
                    raise
                raise RpgkitError(
                    "{place}: {problem}", place=parameter.label, problem=error
                ) from None
        return bound

    def is_possible(self) -> bool:
        """Whether the actor may act, and no menu that it needs is empty."""
        for name, parameter in self.rule.parameters.items():
            if _is_needed_menu(parameter) and name not in self.context.arguments:
                # Where the move will ask who, the menus after that cannot be known yet.
                return self.values[name] is None and bool(parameter.kind.options(self.context))
        return True

    def asks_who(self) -> bool:
        """Whether it only waits for someone to be chosen."""
        people = (n for n, p in self.rule.parameters.items() if isinstance(p.kind, Person))
        return self.is_possible() and any(self.values[name] is None for name in people)

    def people(self) -> tuple[str, list[str | None]]:
        """Who acts, and on whom. None stands for someone who is yet to be chosen."""
        others: list[str | None] = []
        for name, parameter in self.rule.parameters.items():
            is_person = isinstance(core_of(parameter.kind), Person)
            stands_by = parameter.hint(Question) or only_chooses(self.rule, name)
            if is_person and name != self.rule.subject and not stands_by:
                value = self.values[name]
                needed = isinstance(parameter.kind, Person)
                others += value if isinstance(value, list) else [value] if value or needed else []
        return self.values.get(self.rule.subject) or "", others

    def controls(self, at_table: bool) -> tuple[list[Control], list[Control]]:
        """Those that matter, and those that are folded away. At a table, the title names the
        actor."""
        upfront = {*self._upfront(), "who", *(() if at_table else self._given)}
        setting = Surroundings(self.context, sliders=True)
        shown: list[Control] = []
        folded: list[Control] = []
        for name, parameter in self.rule.parameters.items():
            made = field_control(parameter, (name,), self.values[name], setting)
            if made is None or _offers_nothing(made):
                continue
            if name == self.rule.follow_up and len(made.options) < 2:
                continue
            if name == "who" and at_table and name in self.context.arguments:
                folded.append(made._replace(shape="menu") if made.options else made)
            elif name in upfront or parameter.default is REQUIRED:
                shown.append(made)
            elif made.shape == "record":
                twins = {other.label for other in shown}
                for part in (part for part in made.parts if f"{name}.{part.path[-1]}" in upfront):
                    shown.append(
                        part._replace(label=f"{made.label} · {part.label}")
                        if part.label in twins
                        else part
                    )
                rest = [part for part in made.parts if f"{name}.{part.path[-1]}" not in upfront]
                folded += [made._replace(parts=rest)] if rest else []
            else:
                folded.append(made)
        return shown, folded

    def in_force(self, folded: list[Control]) -> list[str]:
        """The labels of the folded controls that are set, so that none counts unseen."""
        labels = []
        for made in (made for made in folded if made.path != ("who",)):
            parameter = self.rule.parameters[str(made.path[0])]
            chosen = self.chosen.get(parameter.name)
            if made.shape == "record":
                set_by_hand = chosen if isinstance(chosen, dict) else {}
                usual = as_given(parameter.default)
                ticked = [k for k, v in usual.items() if v is True] if type(usual) is dict else []
                labels += [
                    p.label
                    for p in made.parts
                    if (p.value is True) != (p.path[-1] in ticked)
                    or (p.value and p.value is not True and p.path[-1] in set_by_hand)
                ]
            elif self.values[parameter.name] != as_given(parameter.default) and (
                chosen is not None or made.shape in ("flag", "several", "scale", "number")
            ):
                labels.append(made.label)
        return list(dict.fromkeys(labels))

    def _upfront(self) -> tuple[str, ...]:
        declared = self.rule.upfront
        return tuple(self.rule.parameters)[:_MOST_UNFOLDED] if declared is None else declared


class Sketch(Form):
    """A form that is filled only as far as `is_possible` reads. Each list of moves asks that."""

    def _parameters(self) -> Iterable[tuple[str, Parameter]]:
        listed = list(self.rule.parameters.items())
        while listed and not (listed[-1][0] == self.rule.actor or _is_needed_menu(listed[-1][1])):
            listed.pop()
        return listed


def only_chooses(rule: Rule[..., Any], name: str) -> bool:
    """Whether it is someone whom the game master names to make a choice, and so no target."""
    owners = {p.name: by.owner for p in rule.parameters.values() if (by := p.hint(ChosenBy))}
    return owners.get(name) == GAME_MASTER and name in owners.values() and name != rule.opposed


def _is_a_menu(parameter: Parameter) -> bool:
    """Whether its choices depend on the game."""
    return isinstance(core_of(parameter.kind), Person | Offered | Open)


def _is_needed_menu(parameter: Parameter) -> bool:
    return _is_a_menu(parameter) and parameter.default is REQUIRED


def _offers_nothing(control: Control) -> bool:
    values = [value for value, _ in control.options]
    return values in ([None], [""]) or (control.shape == "several" and not values)


def _within(part: Any, whole: Any) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(_within(value, whole.get(key)) for key, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return all(item in whole for item in part)
    return bool(part == whole)


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(part, names) for key, part in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


def _choose_again(parameter: Parameter, value: Any) -> RpgkitError:
    return RpgkitError(
        "{label}: {name} can no longer be chosen. Choose again.", label=parameter.label, name=value
    )


def _nothing_to_choose(parameter: Parameter, kind: Offered) -> RpgkitError:
    if set(kind.among.needs) <= {"scene"}:
        return RpgkitError(
            "{label}: the scene has none yet. First add one, with Edit on the scene or with "
            "the search box.",
            label=parameter.label,
        )
    return RpgkitError(
        "{label}: this character has none to offer. First add one with Edit on their sheet, "
        "or choose someone else.",
        label=parameter.label,
    )

"""Rolls and moves: what was done, what came of it, and what it changed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from rpgkit.chance import Roll
from rpgkit.chance.odds import fields_of as outcome_fields
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import Entry
from rpgkit.play.edits import EDITS
from rpgkit.rules import Rule, Term
from rpgkit.rules.kinds import Kind, Many, Maybe, Offered
from rpgkit.rules.records import Nested, fields_of
from rpgkit.views.blocks import Rolled
from rpgkit.views.formats import facts_of, field_label, labelled, text_of, told
from rpgkit.views.rules import argument_facts

_IMPLIED = ("yes", "success")
_MOST_CHANGES = 8
_LONGEST_CHANGE = 120


def verdict_of(outcome: Any) -> tuple[str, list[str]]:
    """An outcome's first field is its verdict. The others are details."""
    names = outcome_fields(outcome)
    if not names:
        return "" if outcome is None else text_of(outcome), []
    value = getattr(outcome, names[0])
    first, *others = facts_of(outcome)
    if isinstance(value, Term):
        # A named verdict already says whether it is a success.
        implied = {field_label(name, outcome) for name in _IMPLIED}
        return first[1], [told(*fact) for fact in others if fact[0] not in implied]
    failed = names[0] == "success" and value is False
    return translate("Failure") if failed else told(*first), [told(*fact) for fact in others]


def describe_roll(roll: Roll[Any], title: str = "") -> Rolled:
    return Rolled(title, roll.dice, *verdict_of(roll.outcome))


def entry_title(entry: Entry) -> str:
    name, arguments = entry.move.rpartition(".")[2], entry.arguments
    rule = EDITS.get(entry.move) or entry.system.rules.get(name)
    if entry.move in EDITS:
        # What an edit did is told by its changes.
        facts = [text_of(arguments[key]) for key in ("who", "text") if key in arguments]
    elif rule:
        menu_labels = _menu_labels(entry, rule)
        actor = [text_of(arguments.pop("who"))] if "who" in arguments else []
        for key in arguments.keys() & rule.parameters.keys():
            with suppress(RpgkitError):
                arguments[key] = rule.parameters[key].parse(arguments[key])
        arguments |= menu_labels
        facts = [*actor, *(told(*fact) for fact in argument_facts(rule, arguments))]
    else:
        facts = [told(field_label(key), text_of(value)) for key, value in arguments.items()]
    secret = [translate("secret")] if entry.secret else []
    return " · ".join([rule.title if rule else field_label(name), *facts, *secret])


def _menu_labels(entry: Entry, rule: Rule[..., Any]) -> dict[str, str]:
    """A choice from a menu is stored by its id, and reads as that menu did when it was made."""
    arguments = entry.arguments
    menus = {
        name: parameter.kind
        for name, parameter in rule.parameters.items()
        if isinstance(parameter.kind, Offered)
        and type(value := arguments.get(name)) is str
        and value.islower()
        and value != parameter.default
    }
    if not menus:
        return {}
    try:
        context = rule._context(entry.system.scene.model_validate(entry._before))
        context = context._replace(arguments=rule._signature.bind(arguments, context))
    except RpgkitError:
        # A later version may refuse what an earlier one played.
        return {}
    return {name: menu.options(context)[context.arguments[name]] for name, menu in menus.items()}


def describe_entry(entry: Entry) -> Rolled:
    verdict, details = verdict_of(entry.outcome)
    return Rolled(entry_title(entry), entry.dice, verdict, details, changes_of(entry))


def latest_first(rolls: Sequence[Rolled]) -> list[Rolled]:
    return [roll._replace(latest=not age) for age, roll in enumerate(reversed(rolls))]


def changes_of(entry: Entry) -> list[str]:
    changes = [
        text if len(text) <= _LONGEST_CHANGE else text[:_LONGEST_CHANGE] + "…"
        for path, value in entry._line["changes"]
        for text in _describe_change(entry, path, value)
    ]
    return changes[:_MOST_CHANGES] + (["…"] if changes[_MOST_CHANGES:] else [])


def _describe_change(entry: Entry, path: Sequence[Any], new: Any) -> Iterator[str]:
    kind: Kind = Nested(entry.system.scene)
    old: Any = entry._before
    labels: list[str] = []
    for key in path:
        kind = kind.kind if isinstance(kind, Maybe) else kind
        if isinstance(kind, Many):
            if key >= len(old):
                yield labelled(" › ".join(labels), f"+ {_read(kind.kind, new)}")
                return
            kind, old = kind.kind, old[key]
            # An entry's own name says more than the name of its list.
            labels[-1:] = (
                [str(old["name"])] if isinstance(old, dict) and "name" in old else labels[-1:]
            )
        elif isinstance(kind, Nested) and (field := fields_of(kind.record).get(key)):
            if field.unlisted:
                return
            kind, old = field.kind, old.get(key)
            labels.append(field.label)
        else:
            return
    place = " › ".join(labels)
    if isinstance(kind, Many) and isinstance(old, list):
        gone = [f"− {_read(kind.kind, item)}" for item in old if item not in new]
        come = [f"+ {_read(kind.kind, item)}" for item in new if item not in old]
        yield labelled(place, ", ".join(gone + come) or f"{len(old)} → {len(new)}")
    elif isinstance(old or new, dict) and None in (old, new):
        yield f"{'−' if new is None else '+'} {place}"
    else:
        yield labelled(place, f"{_read(kind, old)} → {_read(kind, new)}")


def _read(kind: Kind, stored: Any) -> str:
    try:
        return text_of(kind.parse(stored)) or "–"
    except RpgkitError:
        return text_of(stored)

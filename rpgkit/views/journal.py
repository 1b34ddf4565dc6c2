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
from rpgkit.rules.kinds import Kind, Many, Maybe, Offered, Text
from rpgkit.rules.records import REQUIRED, Nested, fields_of
from rpgkit.views.blocks import Rolled
from rpgkit.views.formats import facts_of, field_label, in_words, labelled, text_of, told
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
    failures = {"success": translate("Failure"), "hit": translate("Miss")}
    failure = failures.get(names[0]) if value is False else None
    return failure or told(*first), [told(*fact) for fact in others]


def describe_roll(roll: Roll[Any], title: str = "") -> Rolled:
    return Rolled(title, roll.dice, *verdict_of(roll.outcome))


def rule_of(entry: Entry) -> Rule[..., Any] | None:
    return EDITS.get(entry.move) or entry.system.rules.get(entry.move.rpartition(".")[2])


def follows_on(entry: Entry) -> bool:
    """Whether a move follows from the roll before it."""
    return bool((rule := rule_of(entry)) and rule.follows)


def _chosen(entry: Entry) -> dict[str, Any]:
    """A move's arguments, as its panel would show them."""
    rule, arguments = rule_of(entry), entry.arguments
    if rule is None or entry.move in EDITS:
        return arguments
    for key in arguments.keys() & rule.parameters.keys() - {"who"}:
        with suppress(RpgkitError):
            arguments[key] = rule.parameters[key].parse(_unpacked(arguments[key]))
    return arguments | _menu_labels(entry, rule)


def _words(entry: Entry, chosen: dict[str, Any]) -> tuple[str, str, dict[str, str]]:
    """A move's title, who made it, and what was chosen, by parameter."""
    rule, actor = rule_of(entry), text_of(chosen.get("who") or "")
    chosen = {key: value for key, value in chosen.items() if key != "who"}
    if rule is None:
        facts = {key: told(field_label(key), text_of(value)) for key, value in chosen.items()}
        return field_label(entry.move.rpartition(".")[2]), actor, facts
    if entry.move in EDITS:
        # What an edit did is told by its changes.
        return rule.title, actor, {k: chosen[k] for k in ("text", "title") if k in chosen}
    unusual = {key: argument_facts(rule, {key: value}) for key, value in chosen.items()}
    return rule.title, actor, {key: told(*facts[0]) for key, facts in unusual.items() if facts}


def _unpacked(value: Any) -> Any:
    """A stored argument, with its records by field, since later ones may have been added."""
    if hasattr(value, "_asdict"):
        return {name: _unpacked(part) for name, part in value._asdict().items()}
    return tuple(map(_unpacked, value)) if isinstance(value, tuple) else value


def entry_title(entry: Entry) -> str:
    title, actor, facts = _words(entry, _chosen(entry))
    secret = translate("secret") if entry.secret else ""
    return " · ".join(filter(None, [title, actor, *facts.values(), secret]))


def account_of(entry: Entry) -> Rolled:
    """A move as one would tell it: who tried what, with the choices that matter, at what odds."""
    rule, chosen = rule_of(entry), _chosen(entry)
    title, actor, facts = _words(entry, chosen)
    if entry.move == "note":
        title, facts = facts["text"], {}
    elif rule and rule.upfront is not None and entry.move not in EDITS:
        shown = (
            p.name
            for p in rule.parameters.values()
            if p.name in rule.upfront or p.default is REQUIRED
        )
        facts = {name: facts[name] for name in shown if name in facts}
    text, changes = labelled(actor, title) if actor else title, changes_of(entry)
    if rule and rule.account and all(chosen.get(name) is not None for name in rule._in_account):
        parts = {name: text_of(chosen[name]) for name in rule._in_account}
        text = translate(rule.account, **parts)
        facts = {name: fact for name, fact in facts.items() if name not in parts}
        changes = [] if entry.move == "reveal" else changes
    text += f" ({', '.join(facts.values())})" if facts else ""
    if entry.odds is not None:
        text = translate("{move}. Odds: {odds}", move=text, odds=in_words(entry.odds))
    text += f" · {translate('secret')}" if entry.secret else ""
    return Rolled(text, entry.dice, *verdict_of(entry.outcome), changes)


def _menu_labels(entry: Entry, rule: Rule[..., Any]) -> dict[str, str]:
    """A choice from a menu is stored by its id, and reads as that menu did when it was made."""
    arguments = entry.arguments
    menus = {
        name: parameter.kind
        for name, parameter in rule.parameters.items()
        if isinstance(parameter.kind, Offered)
        and type(value := arguments.get(name)) in (str, int)
        and str(value) == str(value).lower()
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
            if isinstance(old, dict) and "name" in old:
                borrowed = isinstance(kind, Nested) and _names_another(kind)
                labels[-1:] = [*(labels[-1:] if borrowed else ()), text_of(old["name"])]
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


def _names_another(entry: Nested) -> bool:
    """Whether an entry goes by the name of something else, as a debt does by its debtor's."""
    name = fields_of(entry.record).get("name")
    return bool(name and isinstance(name.kind, Text) and name.kind.refers)


def _read(kind: Kind, stored: Any) -> str:
    try:
        return text_of(kind.parse(stored)) or "–"
    except RpgkitError:
        return text_of(stored)

"""Rolls and moves: what was done, what came of it, and what it changed."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from rpgkit.chance import Roll
from rpgkit.chance.results.odds import fields_of as outcome_fields
from rpgkit.chance.results.rolls import Throw
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.pace import give_way
from rpgkit.play import Entry
from rpgkit.play.moves.edits import EDITS
from rpgkit.play.secrets.audience import UNSEEN_MOVE
from rpgkit.play.storage.pictures import is_picture
from rpgkit.rules import Helping, Rule, Term
from rpgkit.rules.values.kinds import Offered
from rpgkit.rules.values.records import REQUIRED
from rpgkit.rules.values.sides import Unseen
from rpgkit.views.drawing.blocks import Because, Block, Fold, Paragraph, Reasons, Rolled
from rpgkit.views.drawing.formats import facts_of, field_label, in_words, labelled, text_of, told
from rpgkit.views.rulebook.lessons import lesson_of
from rpgkit.views.rulebook.rules import argument_facts, ruling_text
from rpgkit.views.rulebook.why import because, read_sentence
from rpgkit.views.story.changes import changes_of

_IMPLIED = ("yes", "success")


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
    failures = {
        "success": translate("Failure"),
        "hit": translate("Miss"),
        "won": translate("Lost"),
    }
    failure = failures.get(names[0]) if value is False else None
    return failure or told(*first), [told(*fact) for fact in others]


def describe_roll(roll: Roll[Any], title: str = "") -> Rolled:
    return Rolled(title, roll.dice, *verdict_of(roll.outcome))


def hands_of(entry: Entry) -> list[tuple[str, list[Throw]]]:
    """Its dice, by whose they are."""
    owners = entry.line.get("throwers") or [""] * len(entry.dice)
    runs = groupby(zip(owners, entry.dice, strict=False), lambda die: die[0])
    return [(owner, [die for _, die in run]) for owner, run in runs]


def follows_on(entry: Entry) -> bool:
    """Whether a move follows from the roll before it."""
    return bool((rule := entry.rule) and rule.follows_on)


def _chosen(entry: Entry) -> dict[str, Any]:
    """A move's arguments, as its panel would show them."""
    rule, arguments = entry.rule, entry.arguments
    if rule is None or entry.move in EDITS:
        return arguments
    arguments = dict(rule.signature.gathered({k: _unpacked(v) for k, v in arguments.items()}))
    for key in arguments.keys() & rule.parameters.keys() - {"who"}:
        with suppress(RpgkitError):
            arguments[key] = rule.parameters[key].parse(arguments[key])
    return arguments | _menu_labels(entry, rule)


def _words(entry: Entry, chosen: dict[str, Any]) -> tuple[str, str, dict[str, str]]:
    """A move's title, who made it, and what was chosen, by parameter."""
    rule = entry.rule
    subject = rule.subject if rule and chosen.get(rule.subject) else "who"
    actor = _capitalised(chosen.get(subject) or "")
    # A move that follows a roll stands just under it, so it need not say whose that was.
    said = (subject, rule.follow_up if rule else "")
    chosen = {key: value for key, value in chosen.items() if key not in said}
    if entry.move == UNSEEN_MOVE:
        return translate("Something happens, unseen"), "", {}
    if rule is None:
        facts = {key: told(field_label(key), text_of(value)) for key, value in chosen.items()}
        return field_label(entry.move.rpartition(".")[2]), actor, facts
    if entry.move in EDITS:
        # What an edit did is told by its changes.
        return rule.title, actor, {k: chosen[k] for k in ("title", "date", "text") if chosen.get(k)}
    # Whoever stands as their own helper has none.
    helping = (p.name for p in rule.parameters.values() if p.hint(Helping))
    alone = [key for key in helping if chosen.get(key) == actor]
    chosen = {key: value for key, value in chosen.items() if key not in alone}
    unusual = {key: argument_facts(rule, {key: value}) for key, value in chosen.items()}
    return rule.title, actor, {key: told(*facts[0]) for key, facts in unusual.items() if facts}


def _capitalised(person: Any) -> str:
    text = text_of(person)
    return text[:1].upper() + text[1:] if person is Unseen.SOMEONE else text


def _unpacked(value: Any) -> Any:
    """A stored argument, with its records by field, since later ones may have been added."""
    if hasattr(value, "_asdict"):
        return {name: _unpacked(part) for name, part in value._asdict().items()}
    return tuple(map(_unpacked, value)) if isinstance(value, tuple) else value


def entry_title(entry: Entry) -> str:
    title, actor, facts = _words(entry, _chosen(entry))
    return " · ".join(filter(None, [title, actor, *facts.values(), *_marks(entry)]))


def account_of(entry: Entry) -> Rolled:
    """A move as one would tell it: who tried what, with the choices that matter, at what odds."""
    give_way()
    rule, chosen = entry.rule, _chosen(entry)
    title, actor, facts = _words(entry, chosen)
    if entry.move == "note":
        title, facts = facts.get("text", ""), {}
    elif entry.move == "hand_out":
        heading = labelled(title, facts["title"]) if "title" in facts else title
        title, facts = "\n".join(filter(None, [heading, facts.get("text")])), {}
    elif rule and rule.upfront is not None and entry.move not in EDITS:
        shown = (
            p.name
            for p in rule.parameters.values()
            if p.name in rule.upfront or p.default is REQUIRED
        )
        facts = {name: facts[name] for name in shown if name in facts}
    text, changes = labelled(actor, title) if actor else title, changes_of(entry)
    if rule and rule.account and all(chosen.get(name) is not None for name in rule.in_account):
        parts = {name: text_of(chosen[name]) for name in rule.in_account}
        if rule.account.startswith(f"{{{rule.subject}}}"):
            parts[rule.subject] = actor
        text = translate(rule.account, **parts)
        facts = {name: fact for name, fact in facts.items() if name not in parts}
        facts = {} if "events" in entry.line else facts  # Those say what came of its choices.
        changes = [] if entry.move == "reveal" else changes
    text += f" ({', '.join(facts.values())})" if facts else ""
    if entry.odds is not None:
        text = translate("{move}. Odds: {odds}", move=text, odds=in_words(entry.odds))
    return _rolled(entry, " · ".join([text, *_marks(entry)]), changes)


def _marks(entry: Entry) -> list[str]:
    return [
        *([translate("by their player")] if entry.seat else []),
        *([translate("real dice")] if entry.line.get("typed") else []),
        *([translate("secret")] if entry.secret else []),
    ]


def _rolled(entry: Entry, title: str, changes: Sequence[str]) -> Rolled:
    events = [read_sentence(told, entry.system.package) for told in entry.line.get("events", ())]
    verdict, details = verdict_of(entry.outcome)
    if events:  # Those say in words how long it took.
        spans = tuple(labelled(field_label(name, entry.outcome), "") for name in ("time", "unit"))
        details = [detail for detail in details if not detail.startswith(spans)]
    return Rolled(title, entry.dice, verdict, details, changes, events=events)


def as_story(told: Rolled) -> Rolled:
    """Where events say what came of a move, its changes of numbers are left out."""
    return told._replace(changes=()) if told.events else told


def picture_of(entry: Entry) -> str:
    picture = entry.line["arguments"].get("picture") if entry.move == "hand_out" else ""
    return str(picture) if is_picture(picture) else ""


def reasons_of(entry: Entry) -> list[Because]:
    """Its reasons, and then the rulings that its events rest on."""
    ruled = (told for told in entry.line.get("events", ()) if "ruling" in told)
    sentences = [*entry.line.get("reasons", ()), *ruled]
    return because(sentences, entry.system, entry.move.rpartition(".")[2])


def describe_why(entry: Entry) -> list[Block]:
    """How a result came about, then the rules behind it, each in its own words."""
    account, reasons, rules = account_of(entry), reasons_of(entry), entry.system.rules
    behind = [entry.rule, *(rules.get(line.rule) for line in reasons)]
    return [
        account,
        *([Reasons(reasons)] if reasons else []),
        *(
            Fold(labelled(translate("Rule"), rule.title), rule_in_words(rule))
            for rule in dict.fromkeys(filter(None, behind))
        ),
    ]


def rule_in_words(rule: Rule[..., Any], *, name_lesson: bool = True) -> list[Block]:
    notes = [ruling_text(ruling, switch=False) for ruling in rule.rulings]
    if name_lesson and (lesson := lesson_of(rule)):
        where = " › ".join(filter(None, [lesson.title, lesson.heading]))
        notes.append(labelled(translate("Lesson"), where))
    return [Paragraph(rule.words), *(Paragraph(note, "muted") for note in notes)]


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
        context = rule.context(entry.scene_before())
        given = {name: _unpacked(value) for name, value in arguments.items()}
        context = context._replace(arguments=rule.signature.bind(given, context))
    except RpgkitError:
        # A later version may refuse what an earlier one played.
        return {}
    return {name: menu.options(context)[context.arguments[name]] for name, menu in menus.items()}


def describe_entry(entry: Entry) -> Rolled:
    give_way()
    return _rolled(entry, entry_title(entry), changes_of(entry))._replace(why=reasons_of(entry))


def latest_first(rolls: Sequence[Rolled]) -> list[Rolled]:
    return [roll._replace(latest=not age) for age, roll in enumerate(reversed(rolls))]

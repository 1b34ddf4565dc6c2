"""Rules and systems: what they say, and what they give for some arguments."""

from collections.abc import Mapping
from typing import Any

from rpgkit.chance import Chance
from rpgkit.chance.nodes.core import Sure
from rpgkit.chance.results.odds import fields_of
from rpgkit.context import in_force
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules import (
    Diagram,
    Document,
    Erratum,
    Percent,
    Report,
    Rule,
    Ruling,
    Step,
    System,
    Turn,
    step,
)
from rpgkit.rules.calling.definitions import REPLACED
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.rulebook.system import Screen
from rpgkit.rules.state.settings import HOUSE_RULE
from rpgkit.rules.values.records import REQUIRED, Parameter, Record
from rpgkit.views.chances import odds
from rpgkit.views.drawing.blocks import (
    Block,
    Columns,
    Facts,
    Fold,
    Heading,
    Headline,
    Math,
    Paragraph,
)
from rpgkit.views.drawing.formats import facts_of, field_label, labelled, text_of
from rpgkit.views.rulebook.documents import describe_document
from rpgkit.views.rulebook.why import before_the_roll

# In characters of plain text: more frightens a beginner who came for the odds.
_LONGEST_FORMULA = 200


def introduce(rule: Rule[..., Any]) -> list[Block]:
    summary = [Paragraph(rule.words)] if rule.summary else []
    return [Heading(rule.title, rule.id), *summary]


def ruling_text(ruling: Ruling, switch: bool = True) -> str:
    """Its `switch` is a name in Python, which is no help at the table."""
    parts = [labelled(ruling.source.label, translate(ruling.text))]
    if isinstance(ruling, Erratum):
        figures = {"printed": translate(ruling.printed), "exact": translate(ruling.exact)}
        parts.append(translate("Printed: {printed}. Right: {exact}.", **figures))
    if ruling.switch and switch:
        parts.append(translate("To turn it the other way, use {name}.", name=ruling.switch))
    return " ".join(parts)


def rulings_beside(rule: Rule[..., Any]) -> list[Block]:
    notes = [Paragraph(ruling_text(ruling), "muted") for ruling in rule.rulings]
    sources = ", ".join(dict.fromkeys(ruling.source.label for ruling in rule.rulings))
    return [Fold(f"{sources} ({len(notes)})", notes)] if notes else []


def reminder_of(text: str) -> Paragraph:
    return Paragraph(translate("Your call: {text}", text=text), "marked")


def describe_result(result: Any, reminders: bool = True) -> list[Block]:
    """A check's odds, a move's cost and odds, or a calculation's value."""
    if isinstance(result, Turn):
        note: list[Block] = [Paragraph(result.note)] if result.note else []
        note += [result.shows] if result.shows else []
        note += [reminder_of(reminder.text) for reminder in result.reminders if reminders]
        if not isinstance(result.chance, Sure):
            return note + describe_result(result.chance)
        outcome = result.chance.outcome
        return note + ([] if outcome is None else describe_result(outcome))
    if isinstance(result, Chance):
        return odds.describe_chance(result)
    if isinstance(result, Report | Diagram):
        return [result]
    if isinstance(result, Document):
        return describe_document(result)
    if isinstance(result, Percent):
        return [odds.headline(translate("Result"), result.fraction)]
    if names := fields_of(result):
        rest = [(field_label(name, result), text_of(getattr(result, name))) for name in names[1:]]
        return [Headline(*facts_of(result)[0]), Facts(rest)]
    return [Headline(translate("Result"), text_of(result))]


def describe_working(result: Any, known: Any = None) -> list[Block]:
    from rpgkit.views.chances.beside import formula_beside  # It loads sympy.

    chance = result.chance if isinstance(result, Turn) else result
    throws = isinstance(chance, Chance) and not isinstance(chance, Sure)
    return formula_beside(chance, known) if throws else []


def side_by_side(result: Any, *, brief: bool = False) -> list[Block]:
    """The odds, and beside them their formula. `brief` folds a long one away."""
    parts = describe_result(result), describe_working(result)
    if brief and sum(len(b.text) for b in parts[1] if isinstance(b, Math)) > _LONGEST_FORMULA:
        return [*parts[0], Fold(translate("Show the formula"), parts[1][1:])]
    return [Columns(parts)] if parts[1][1:] else parts[0] + parts[1]


def argument_facts(
    rule: Rule[..., Any], arguments: Mapping[str, Any], in_full: bool = False
) -> list[tuple[str, str]]:
    """The arguments that differ from their defaults. In full, also the defaults that count."""
    facts = []
    for name, value in arguments.items():
        parameter = rule.parameters.get(name)
        counts = in_full and value and value is not True
        if parameter is None or value != parameter.default or counts:
            facts.append((parameter.label if parameter else field_label(name), text_of(value)))
    return facts


def house_rules_behind(rule: Rule[..., Any], given: Mapping[str, Any]) -> list[Block]:
    """Those that a check or a calculation reads, with these arguments."""
    with rule.at_home():
        if rule.nature is Nature.MOVE or not (in_force().edition or rule.replaces):
            return []
        heard = Step(None, rule, given, listening=True).heard
    ours = [saying for saying in heard if saying.words.template in (HOUSE_RULE, REPLACED)]
    return [Paragraph(line.text, "marked") for line in before_the_roll(ours, rule)]


def describe_applied(rule: Rule[..., Any], given: Mapping[str, Any], result: Any) -> list[Block]:
    facts = argument_facts(rule, given, in_full=True)
    return [
        *introduce(rule),
        *house_rules_behind(rule, given),
        *([Facts(facts)] if facts else []),
        *side_by_side(result, brief=True),
        *rulings_beside(rule),
    ]


def describe_rule(rule: Rule[..., Any], given: Mapping[str, Any], scene: Any = None) -> list[Block]:
    """A rule with the arguments that its panel starts from."""
    if scene is None and rule.nature is Nature.MOVE:
        return [*introduce(rule), parameter_table(rule), *rulings_beside(rule)]
    try:
        made = step(scene, rule, **rule.starting(scene, given))
        return describe_applied(rule, made.arguments, made.result)
    except RpgkitError as error:
        return [*introduce(rule), Paragraph(str(error), "warning"), *rulings_beside(rule)]


def parameter_table(rule: Rule[..., Any]) -> Report:
    columns = translate("Parameter"), translate("Accepts"), translate("Default")
    rows = [(p.name, p.kind.describe(), _default_of(p)) for p in rule.parameters.values()]
    return Report("", columns, rows)


def _default_of(parameter: Parameter) -> str:
    if parameter.worked_out:
        return translate("from the game")
    has_none = parameter.default is REQUIRED or isinstance(parameter.default, Record)
    return "" if has_none else text_of(parameter.default)


def describe_screen(screen: Screen) -> list[Block]:
    parts: list[list[Block]] = [
        [part]
        if isinstance(part, Report)
        else [Heading(part.title, minor=True), Paragraph(part.words)]
        for part in screen.parts
    ]
    heading = Heading(screen.title, translate("Game master's screen"))
    return [heading, *(Paragraph(text, "marked") for text in screen.house_rules), Columns(parts)]


def describe_system(system: System) -> list[Block]:
    columns = translate("Rule"), translate("Kind"), translate("In a few words")
    rows = [(rule.id, rule.nature, rule.words) for rule in system.rules.values()]
    credit = Paragraph(translate(system.credit), "muted")
    ours = (Paragraph(text, "marked") for text in system.departures())
    return [Heading(system.title, system.id), credit, *ours, Report("", columns, rows)]

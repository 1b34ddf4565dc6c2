"""One move, from a game as it stands, with several arguments side by side. It changes nothing."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from rpgkit.chance import Chance
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules import Percent, Report, Rule, Scene, Step, System, Turn, names
from rpgkit.rules.calling.comparisons import cases_of
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.calling.solving import parameter_named
from rpgkit.rules.results.checks import headline_of, success_of
from rpgkit.rules.values.kinds import Offered, Person, name_of
from rpgkit.rules.values.records import Nested, fields_of


def roll_of(move: Step) -> Chance[Any]:
    shown = move.to_show
    chance: Chance[Any] = shown.chance if isinstance(shown, Turn) else shown
    return chance


def compare_moves(
    system: System, scene: Scene, rule: Rule[..., Any], given: Mapping[str, Any]
) -> Report:
    """Each row has the move's chance, and what it does on average to whom it is made against."""
    if rule.nature is Nature.CALCULATION:
        return rule.compare(**given)
    moves = [(case, Step(scene, rule, case)) for case in cases_of(rule.signature, given)]
    answers = [_answers(system, move) for _, move in moves]
    told = list(dict.fromkeys(column for answer in answers for column in answer if answer[column]))
    if not told:
        raise RpgkitError("This move has no chance to compare, and changes no one's numbers.")
    rows = [
        (
            *(_as_read(move, name) for name in case),
            *(kind(answer.get((label, kind), 0)) for label, kind in told),
        )
        for (case, move), answer in zip(moves, answers, strict=True)
    ]
    labels = (getattr(parameter_named(name, rule.parameters), "label", name) for name in given)
    return Report(rule.title, [*labels, *(label for label, _ in told)], rows)


def _answers(system: System, move: Step) -> dict[tuple[str, Any], Any]:
    """By the column's label, and the kind of its cells."""
    answers: dict[tuple[str, Any], Any] = {}
    if success_of(roll := roll_of(move)):
        answers[translate("Chance"), Percent] = headline_of(roll)
    name = name_of(move.arguments.get(move.rule.opposed or move.rule.subject))
    if name not in names(move.scene.characters):
        return answers
    before, odds = move.scene[name], move.map(lambda after: _sheet(after, name)).odds()
    sheets = [(who or before, Fraction(count, odds.total)) for who, count in odds.counts.items()]
    for field in fields_of(before.__class__).values():
        if type(was := getattr(before, field.name)) is int and not field.unlisted:
            label = translate("{field} of {name}, average change", field=field.label, name=name)
            changes = ((getattr(who, field.name) - was) * share for who, share in sheets)
            answers[label, Fraction] = sum(changes)
    if system.combat and not system.combat.is_down(before):
        falls = sum(share for who, share in sheets if system.combat.is_down(who))
        answers[translate("{name} goes down", name=name), Percent] = falls
    return answers


def _sheet(scene: Scene, name: str) -> Any:
    return next((who for who in scene.characters if who.name == name), False)


def _as_read(move: Step, name: str) -> Any:
    """An argument as its panel shows it."""
    parameters = move.rule.parameters
    if name not in parameters:
        holders = (n for n, p in parameters.items() if isinstance(p.kind, Nested))
        return next(
            getattr(move.arguments[n], name) for n in holders if hasattr(move.arguments[n], name)
        )
    kind, value = parameters[name].kind, move.arguments[name]
    if isinstance(kind, Offered):
        return kind.options(move.rule.context(move.scene)._replace(arguments=move.arguments))[value]
    return name_of(value) if isinstance(kind, Person) else value

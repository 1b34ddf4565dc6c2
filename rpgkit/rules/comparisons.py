"""One rule's results for several arguments, side by side."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from rpgkit.chance import Chance
from rpgkit.chance.odds import fields_of
from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, label_of, translate
from rpgkit.rules.definitions import Nature, Rule
from rpgkit.rules.documents import Document
from rpgkit.rules.kinds import Many
from rpgkit.rules.reports import Diagram, Percent, Report
from rpgkit.rules.tables import house_note, rests_on_house_table
from rpgkit.rules.teaching import headline_of

MOST_ROWS = 200


def compare(rule: Rule[..., Any], given: Mapping[str, Any]) -> Report:
    if rule.nature is Nature.MOVE:
        raise RpgkitError("{rule} is a move. Use game.play({rule}, ...).", rule=rule.id)
    options = {name: _options(rule, name, value) for name, value in given.items()}
    if not 0 < prod(len(values[: MOST_ROWS + 1]) for values in options.values()) <= MOST_ROWS:
        raise RpgkitError("A comparison has from 1 to {most} rows.", most=MOST_ROWS)
    context = rule._context(None)
    cases = [
        rule._parse(dict(zip(options, values, strict=True)), context)
        for values in product(*options.values())
    ]
    results = [rule._run(case) for case in cases]
    answers = [_answer(result) for result in results]
    columns = [
        *(rule.parameters[name].label for name in given),
        *(translate(Owned(label_of(name), rule._body.__module__)) for name in answers[0]),
    ]
    rows = [
        (*(case[name] for name in given), *answer.values())
        for case, answer in zip(cases, answers, strict=True)
    ]
    house = rule.nature is Nature.CHECK and any(rests_on_house_table(r.odds()) for r in results)
    return Report(rule.title, columns, rows, house_note() if house else "")


def _options(rule: Rule[..., Any], name: str, value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple | range):
        return [value]
    takes_a_list = name in rule.parameters and isinstance(rule.parameters[name].kind, Many)
    holds_lists = takes_a_list and any(isinstance(item, list) for item in value[:1])
    return [value] if takes_a_list and not holds_lists else value


def _answer(result: Any) -> dict[str, Any]:
    if isinstance(result, Chance):
        return {"chance": Percent(headline_of(result))}
    if isinstance(result, Report | Diagram | Document):
        raise RpgkitError("This rule already gives a table or a map, which cannot fit in a row.")
    return {name: getattr(result, name) for name in fields_of(result)} or {"result": result}

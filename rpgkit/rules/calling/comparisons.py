"""One rule's results for several arguments, side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from numbers import Rational
from typing import Any

from rpgkit.chance import Chance
from rpgkit.chance.results.odds import fields_of
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, label_of, translate
from rpgkit.rules.calling.signatures import Signature
from rpgkit.rules.calling.solving import parameter_named
from rpgkit.rules.results.checks import event_of, headline_of
from rpgkit.rules.results.diagrams import Diagram
from rpgkit.rules.results.documents import Document
from rpgkit.rules.results.reports import Percent, Report
from rpgkit.rules.state.tables import house_note, rests_on_house_table
from rpgkit.rules.values.kinds import Context, Many

MOST_ROWS = 200


def compare(
    title: str,
    signature: Signature,
    context: Context,
    run: Callable[..., Any],
    given: Mapping[str, Any],
) -> Report:
    cases = [signature.bind(case, context) for case in cases_of(signature, given)]
    results = [run(**case) for case in cases]
    answers = [_answer(result) for result in results]
    columns = [
        *(signature.parameters[name].label for name in given),
        *(translate(Owned(label_of(name), run.__module__)) for name in answers[0]),
    ]
    rows = [
        (*(case[name] for name in given), *answer.values())
        for case, answer in zip(cases, answers, strict=True)
    ]
    house = any(isinstance(r, Chance) and rests_on_house_table(r.odds()) for r in results)
    return Report(title, columns, rows, house_note() if house else "")


def cases_of(signature: Signature, given: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The arguments of each row."""
    options = {name: _options(signature, name, value) for name, value in given.items()}
    if not 0 < prod(len(values[: MOST_ROWS + 1]) for values in options.values()) <= MOST_ROWS:
        raise RpgkitError("A comparison has from 1 to {most} rows.", most=MOST_ROWS)
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


def _options(signature: Signature, name: str, value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple | range):
        return [value]
    parameter = parameter_named(name, signature.parameters)
    takes_a_list = parameter is not None and isinstance(parameter.kind, Many)
    holds_lists = takes_a_list and any(isinstance(item, list) for item in value[:1])
    return [value] if takes_a_list and not holds_lists else value


def _answer(result: Any) -> dict[str, Any]:
    if isinstance(result, Chance):
        if event_of(result) is None and all(type(o) is int for o in result.odds()):
            return {"average": result.odds().mean()}
        return {"chance": Percent(headline_of(result))}
    if isinstance(result, Report | Diagram | Document):
        raise RpgkitError("This rule already gives a table or a map, which cannot fit in a row.")
    return {name: getattr(result, name) for name in fields_of(result)} or {"result": result}


@dataclass(frozen=True)
class Curves(Displayed):
    """A rule's result against one parameter. Each curve is named by the values of the others."""

    title: str
    axis: str
    lines: Mapping[tuple[tuple[str, Any], ...], Mapping[Any, Any]]
    note: str = ""


def curves(table: Report, signature: Signature, given: Mapping[str, Any]) -> Curves:
    varied = [i for i, name in enumerate(given) if len(_options(signature, name, given[name])) > 1]
    results = [row[len(given)] for row in table.rows]
    if not varied or not all(isinstance(result, Percent | Rational) for result in results):
        raise RpgkitError(
            "Curves need a chance or a number, and one argument as a list or a range."
        )
    across, *others = varied
    lines: dict[tuple[tuple[str, Any], ...], dict[Any, Any]] = {}
    for row, result in zip(table.rows, results, strict=True):
        lines.setdefault(tuple((table.columns[i], row[i]) for i in others), {})[row[across]] = (
            result
        )
    drawn = table.columns[len(given)]
    title = f"{table.title} · {drawn}" if drawn == translate("Average") else table.title
    return Curves(title, table.columns[across], lines, table.note)

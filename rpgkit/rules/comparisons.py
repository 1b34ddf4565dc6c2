"""One rule's results for several arguments, side by side."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from rpgkit.chance import Chance
from rpgkit.chance.odds import fields_of
from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, label_of, translate
from rpgkit.rules.checks import headline_of
from rpgkit.rules.diagrams import Diagram
from rpgkit.rules.documents import Document
from rpgkit.rules.kinds import Context, Many
from rpgkit.rules.reports import Percent, Report
from rpgkit.rules.signatures import Signature
from rpgkit.rules.tables import house_note, rests_on_house_table

MOST_ROWS = 200


def compare(
    title: str,
    signature: Signature,
    context: Context,
    run: Callable[..., Any],
    given: Mapping[str, Any],
) -> Report:
    options = {name: _options(signature, name, value) for name, value in given.items()}
    if not 0 < prod(len(values[: MOST_ROWS + 1]) for values in options.values()) <= MOST_ROWS:
        raise RpgkitError("A comparison has from 1 to {most} rows.", most=MOST_ROWS)
    cases = [
        signature.bind(dict(zip(options, values, strict=True)), context)
        for values in product(*options.values())
    ]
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


def _options(signature: Signature, name: str, value: Any) -> Sequence[Any]:
    if not isinstance(value, list | tuple | range):
        return [value]
    takes_a_list = name in signature.parameters and isinstance(
        signature.parameters[name].kind, Many
    )
    holds_lists = takes_a_list and any(isinstance(item, list) for item in value[:1])
    return [value] if takes_a_list and not holds_lists else value


def _answer(result: Any) -> dict[str, Any]:
    if isinstance(result, Chance):
        return {"chance": Percent(headline_of(result))}
    if isinstance(result, Report | Diagram | Document):
        raise RpgkitError("This rule already gives a table or a map, which cannot fit in a row.")
    return {name: getattr(result, name) for name in fields_of(result)} or {"result": result}

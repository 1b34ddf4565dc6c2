"""Formulas, in LaTeX and in plain text. Importing this module imports sympy."""

from functools import lru_cache
from typing import Any

import sympy

from rpgkit.chance import Chance, limits
from rpgkit.chance.formulas import Formula
from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, translate
from rpgkit.rules.definitions import Applied
from rpgkit.rules.kinds import WholeNumber
from rpgkit.rules.records import REQUIRED
from rpgkit.views.blocks import Block, Heading, Math, Paragraph
from rpgkit.views.formats import as_fraction, field_label
from rpgkit.views.odds import event_label, exactly, mean_steps

# A panel has no time for a formula dearer than this, and no room for it either.
_PANEL_WORK = 500_000
_MOST_TERMS = 40


def describe_formula(formula: Formula) -> list[Block]:
    return list(_describe(formula, current_language()))


@lru_cache(maxsize=512)
def _describe(formula: Formula, language: str) -> tuple[Block, ...]:
    event = event_label(formula.field, formula.equals)
    title = Heading(translate("Formula"), event, minor=True)
    if not formula.closed:
        return title, _no_closed_form(), exactly(as_fraction(formula.expr))
    words = {name: field_label(name).lower() for name in formula.domain}
    names = {sympy.Symbol(name): rf"\text{{{word}}}" for name, word in words.items()}

    def latex(expr: Any) -> str:
        return str(sympy.latex(expr, symbol_names=names))

    first, *others = map(latex, formula.working.as_ordered_terms())
    pieces = [f"P = {first}", *(f"{{}} {t}" if t[0] == "-" else f"{{}} + {t}" for t in others)]
    lines: list[Block] = [title, Math(pieces, f"P = {formula.working}")]
    for weight in formula.weights:
        sign, plain_sign = (r"\ge", ">=") if weight.above else (r"\le", "<=")
        meaning = rf"P(\text{{{weight.dice}}} {sign} {latex(weight.bound)})"
        # A long bound stands in the value already, so it is not spelt out twice.
        brief = len(str(weight.bound)) <= len("skill + drive + 1")
        pieces = [f"{latex(weight.symbol)}", *[f"{{}} = {meaning}"] * brief]
        text = f"{weight.symbol} = P({weight.dice} {plain_sign} {weight.bound}) = {weight.value}"
        lines.append(Math([*pieces, f"{{}} = {latex(weight.value)}"], text))
    if formula.domain:
        spans = ", ".join(f"{r[0]} ≤ {words[name]} ≤ {r[-1]}" for name, r in formula.domain.items())
        lines.append(Paragraph(translate("Holds for {domain}", domain=spans), "muted"))
    return tuple(lines)


def formula_beside(chance: Chance[Any]) -> list[Block]:
    """The formula of a check's headline, with as many parameters left open as it allows."""
    if not isinstance(chance, Applied):
        return []
    rule = chance.rule
    if not rule.headline and set(map(type, chance.odds()._counts)) != {bool}:
        return []
    if mean_steps(chance) is not None:
        return [_no_closed_form()]
    required = [
        name
        for name, parameter in rule.parameters.items()
        if parameter.default is REQUIRED and isinstance(parameter.kind, WholeNumber)
    ]
    for left_open in dict.fromkeys([rule.symbols or tuple(required), ()]):
        given = {name: value for name, value in chance.arguments.items() if name not in left_open}
        try:
            with limits(work=_PANEL_WORK):
                formula = rule.formula(**given)
        except RpgkitError:
            continue
        if formula.closed and len(sympy.Add.make_args(formula.working)) <= _MOST_TERMS:
            return describe_formula(formula)
    return [Paragraph(translate("No short formula fits here. The fraction is exact."), "muted")]


def _no_closed_form() -> Paragraph:
    return Paragraph(translate("There is no closed form for this. The fraction is exact."), "muted")

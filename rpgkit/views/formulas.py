"""Formulas, in LaTeX and in plain text. Importing this module imports sympy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from rpgkit.chance import Chance, limits
from rpgkit.chance.formulas import Formula, NamedWeight
from rpgkit.chance.ranges import rounded_down
from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, translate
from rpgkit.rules.checks import Applied
from rpgkit.rules.kinds import WholeNumber
from rpgkit.rules.records import REQUIRED
from rpgkit.views.blocks import Block, Heading, Math, Paragraph
from rpgkit.views.formats import as_fraction, field_label, number
from rpgkit.views.odds import event_label, exactly, mean_steps

# A panel has no time for a formula dearer than this, and no room for it either.
_PANEL_WORK = 500_000
_MOST_TERMS = 40
_MOST_TERMS_OVER_A_BAR = 4
_MOST_TERMS_IN_A_BOUND = 2
_LONGEST_BOUND = 32
# Fractions at full size, with a strut so that those of two lines do not touch.
_TALL = r"\displaystyle \vphantom{\Bigg|} "
_STACKED = re.compile(r"\\frac|\\binom")
_SIGN = re.compile(" (?=[+-] )")


class _InReadingOrder:
    """Prints sums as rules give them: parameters in order, and no minus sign in front."""

    def __init__(self, words: Mapping[str, str]) -> None:
        super().__init__()
        self._words = words

    def _as_ordered_terms(self, expr: Any, order: object = None) -> list[Any]:
        def place(term: Any) -> tuple[Any, ...]:
            names = {symbol.name for symbol in term.free_symbols}
            parameters = [place for place, name in enumerate(self._words) if name in names]
            # The binomials of a sum of dice come in the order of what they take off.
            ordered = parameters or term.has(sympy.binomial)
            taken = [-part.as_coeff_Add()[0] for part in term.atoms(sympy.Add) if ordered]
            return not parameters, parameters, _powers(term), max(taken, default=-sympy.oo)

        terms = sorted(expr.args, key=place)
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        return [first, *(term for term in terms if term is not first)]


def _powers(term: Any) -> tuple[bool, list[tuple[str, int]]]:
    """Orders the terms of a polynomial: by letter, high powers first, and the constant last."""
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term))
    letters = sorted((base.name, -int(power)) for base, power in powers if base.is_Symbol)
    return not letters, [*letters, ("~", 0)]


class _Text(_InReadingOrder, StrPrinter):  # type: ignore[misc]
    def _print_LatticeOp(self, expr: Any) -> str:
        return f"{expr.func.__name__.lower()}({self.stringify(_numbers_last(expr), ', ')})"


class _Latex(_InReadingOrder, LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, expr: Any, style: str = "plain") -> str:
        word = self._words.get(expr.name)
        return rf"\text{{{word}}}" if word else str(super()._print_Symbol(expr, style))

    def _print_Min(self, expr: Any, exp: object = None) -> str:
        parts = ", ".join(map(self._print, _numbers_last(expr)))
        text = rf"\{expr.func.__name__.lower()}\left({parts}\right)"
        return text if exp is None else f"{text}^{{{exp}}}"

    _print_Max = _print_Min

    def _print_Mul(self, expr: Any) -> str:
        scale, rest = expr.as_coeff_Mul()
        short = _terms(rest) <= _MOST_TERMS_OVER_A_BAR and not rest.has(sympy.binomial)
        if scale.is_Integer or short:
            return re.sub(r"(?<=\d) (?=\\text)", r" \\times ", super()._print_Mul(expr))
        # A line cannot break inside a fraction, so a long one has its denominator in front.
        brackets = (r"\Bigg[", r"\Bigg]") if rest.has(sympy.binomial) else "()"
        inside = self._print(rest)
        return f"{self._print(scale)} {inside.join(brackets) if rest.is_Add else inside}"


def _numbers_last(expr: Any) -> list[Any]:
    return sorted(sympy.ordered(expr.args), key=lambda part: bool(part.is_number))


def _terms(expr: Any) -> int:
    counts = [_terms(part) for part in expr.args] if expr.is_Add or expr.is_Mul else [1]
    return sum(counts) if expr.is_Add else max(counts)


def _breakable(latex: str) -> list[str]:
    """A polynomial in pieces, cut before each sign that is not inside braces."""
    pieces: list[str] = []
    for part in _SIGN.split(re.sub(r"\\left|\\right", "", latex)):
        if pieces and pieces[-1].count("{") > pieces[-1].count("}"):
            pieces[-1] += f" {part}"
        else:
            pieces.append(part)
    return pieces


def _line(pieces: Sequence[str], text: str) -> Math:
    """Each piece but the first starts with its sign, which needs something on its left."""
    if len(pieces) > 1 and len(pieces[0]) <= len("P = 1"):
        pieces = [" ".join(pieces[:2]), *pieces[2:]]
    spaced = [pieces[0], *(rf"\!{{}} {piece}" for piece in pieces[1:])]
    return Math([_TALL + piece if _STACKED.search(piece) else piece for piece in spaced], text)


def _weight_lines(weight: NamedWeight, words: Mapping[str, str], alone: bool) -> list[Math]:
    """A bound gets a letter of its own if it is long, or if every term of a sum repeats it."""
    unwieldy = weight.value.has(sympy.binomial) or _terms(weight.bound) > _MOST_TERMS_IN_A_BOUND
    if weight.bound.is_Atom or not unwieldy or not weight._in_terms_of:
        return [_weight_line(weight, words, alone)]
    letter, bound = sympy.Symbol("N" if alone else f"N_{weight.symbol}"), rounded_down(weight.bound)
    named = replace(weight, bound=letter, value=weight._in_terms_of(letter))
    latex, text = _Latex(words).doprint, _Text(words).doprint
    meaning = _line([f"{latex(letter)} = {latex(bound)}"], f"{letter} = {text(bound)}")
    return [_weight_line(named, words, alone), meaning]


def _weight_line(weight: NamedWeight, words: Mapping[str, str], alone: bool) -> Math:
    """What a letter stands for. A formula that is one weight alone needs no letter."""
    latex, text = _Latex(words).doprint, _Text(words).doprint
    top, bottom = weight.value.as_numer_denom()
    value = (
        weight.value if top.is_number or bottom == 1 else sympy.Mul(1 / bottom, top, evaluate=False)
    )
    sign, plain_sign = (r"\ge", ">=") if weight.above else (r"\le", "<=")
    sides = [] if alone else [(latex(weight.symbol), text(weight.symbol))]
    # A long bound stands in the value already, so it is not spelt out twice.
    if len(bound := text(weight.bound)) <= _LONGEST_BOUND:
        meaning = rf"P(\text{{{weight.dice}}} {sign} {latex(weight.bound)})"
        sides.append((meaning, f"P({weight.dice} {plain_sign} {bound})"))
    pieces, texts = zip(*sides or [("P", "P")], strict=True)
    worth = f"= {latex(value)}"
    last = _breakable(worth) if value.has(sympy.binomial) else [worth]
    equated = [pieces[0], *(f"= {piece}" for piece in pieces[1:]), *last]
    return _line(equated, " = ".join([*texts, text(value)]))


def describe_formula(formula: Formula) -> list[Block]:
    return list(_describe(formula, current_language()))


@lru_cache(maxsize=512)
def _describe(formula: Formula, language: str) -> tuple[Block, ...]:
    event = event_label(formula.field, formula.equals)
    title = Heading(translate("Formula"), event, minor=True)
    if not formula.closed:
        return title, _no_closed_form(), exactly(as_fraction(formula.expr))
    words = {name: field_label(name).lower() for name in formula.domain}
    working, lines = formula.working, list[Block]([title])
    if not working.is_Symbol:
        pieces = _breakable(f"P = {_Latex(words).doprint(working)}")
        lines.append(_line(pieces, f"P = {_Text(words).doprint(working)}"))
    for weight in formula.weights:
        lines += _weight_lines(weight, words, working.is_Symbol)
    if formula.domain:
        spans = ", ".join(
            f"{number(span[0])} ≤ {words[name]} ≤ {number(span[-1])}"
            for name, span in formula.domain.items()
        )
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
        if len(formula._terms) > _MOST_TERMS:
            break
        if formula.closed:
            return describe_formula(formula)
    return [Paragraph(translate("No short formula fits here. The fraction is exact."), "muted")]


def _no_closed_form() -> Paragraph:
    return Paragraph(translate("No closed form is known here. The fraction is exact."), "muted")

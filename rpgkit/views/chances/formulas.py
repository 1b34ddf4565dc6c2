"""Formulas, in LaTeX and in plain text. Importing this module imports sympy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from rpgkit.chance.formulas.deriving import Formula, NamedWeight
from rpgkit.chance.formulas.ranges import rounded_down
from rpgkit.language import translate
from rpgkit.views.chances.odds import event_label, exactly
from rpgkit.views.drawing.blocks import Block, Heading, Math, Paragraph
from rpgkit.views.drawing.formats import as_fraction, field_label, number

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
    if weight.bound.is_Atom or not unwieldy or not weight.in_terms_of:
        return [_weight_line(weight, words, alone)]
    letter, bound = sympy.Symbol("N" if alone else f"N_{weight.symbol}"), rounded_down(weight.bound)
    named = replace(weight, bound=letter, value=weight.in_terms_of(letter))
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
    event = event_label(formula.field, formula.equals)
    title = Heading(translate("Formula"), event, minor=True)
    if not formula.closed:
        unknown = Paragraph(
            translate("No closed form is known here. The fraction is exact."), "muted"
        )
        return [title, unknown, exactly(as_fraction(formula.expr))]
    words = {name: field_label(name).lower() for name in formula.domain}
    lines = list[Block]([title])
    for when, piece in formula.pieces or [(None, formula)]:
        if when is not None:
            lines.append(Paragraph(translate("If {condition}:", condition=_condition(when, words))))
        lines += _lines(piece, words)
    return [*lines, Paragraph(_legend(formula, words), "muted")]


def _lines(formula: Formula, words: Mapping[str, str]) -> list[Math]:
    working, lines = formula.working, []
    if not working.is_Symbol:
        pieces = _breakable(f"P = {_Latex(words).doprint(working)}")
        lines.append(_line(pieces, f"P = {_Text(words).doprint(working)}"))
    for weight in formula.weights:
        lines += _weight_lines(weight, words, working.is_Symbol)
    return lines


def _condition(when: Any, words: Mapping[str, str]) -> str:
    signs, text = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}, _Text(words).doprint
    parts = sympy.ordered(sympy.And.make_args(when))
    return ", ".join(f"{text(c.lhs)} {signs.get(c.rel_op, c.rel_op)} {text(c.rhs)}" for c in parts)


def _legend(formula: Formula, words: Mapping[str, str]) -> str:
    """What the letters stand for, and where the formula holds."""
    lettered = [p for _, p in formula.pieces or [(None, formula)] if not p.working.is_Symbol]
    letters = dict.fromkeys(str(weight.symbol) for piece in lettered for weight in piece.weights)
    parts = [translate("P is the chance.")]
    if letters:
        parts = [
            translate(
                "P is the whole chance, from the chances of one throw: {letters}.",
                letters=", ".join(letters),
            )
        ]
    if formula.domain:
        spans = (
            f"{number(span[0])} ≤ {words[name]} ≤ {number(span[-1])}"
            for name, span in formula.domain.items()
        )
        parts.append(translate("Holds for {domain}", domain=", ".join(spans)))
    return " ".join(parts)

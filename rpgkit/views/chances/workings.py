"""A working in LaTeX and in plain text, with a line that says what its letters stand for."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from rpgkit.chance.formulas.workings import Case, Cases, Generating, Kept, Recurrence, Working
from rpgkit.chance.weighing.weights import Weights
from rpgkit.language import translate
from rpgkit.rules import Percent, Report
from rpgkit.views.drawing.blocks import Block, Fold, Math, Paragraph
from rpgkit.views.drawing.formats import decimal, number, text_of

Piece = tuple[str, str]  # The same mathematics in LaTeX and in plain text.

_MOST_TERMS, _MOST_ROWS, _LONGEST_DENOMINATOR = 6, 30, 10**7
_SIGNS = {
    operator.lt: ("<", "<"),
    operator.le: (r"\le", "<="),
    operator.gt: (">", ">"),
    operator.ge: (r"\ge", ">="),
}


def describe_working(found: Working, is_mean: bool) -> list[Block]:
    letter = "E" if is_mean else "P"
    match found:
        case Generating():
            return _generating(found)
        case Kept():
            return _kept(found)
        case Recurrence():
            return _recurrence(found, letter)
    return _cases(found, letter)


def _math(*pieces: Piece) -> Math:
    latex = [
        rf"\displaystyle {'{} ' if place else ''}{piece[0]}" for place, piece in enumerate(pieces)
    ]
    return Math(latex, " ".join(text for _, text in pieces))


def _fraction(value: Fraction) -> Piece:
    if value.denominator == 1:
        return str(value), str(value)
    if value.denominator < _LONGEST_DENOMINATOR:
        return rf"\frac{{{value.numerator}}}{{{value.denominator}}}", str(value)
    zeros = len(str(int(1 / value))) - 1 if 0 < value < 1 else 0
    digits = decimal(value, min(4 + zeros, 12))
    return digits.replace(",", "{,}") + r"\ldots", f"{digits}…"


def _sum(terms: Sequence[Piece], sign: str = "= ") -> list[Piece]:
    """The terms with their signs, and dots for the middle of a long sum."""
    shown = terms if len(terms) <= _MOST_TERMS else [*terms[:3], (r"\cdots", "…"), terms[-1]]
    return [
        (f"{'+ ' if place else sign}{latex}", f"{'+ ' if place else sign}{text}")
        for place, (latex, text) in enumerate(shown or [("0", "0")])
    ]


def _summed(name: str, term: str, over: str = "") -> str:
    if over:
        return translate("{name} = sum of {term} for {over}", name=name, term=term, over=over)
    return translate("{name} = sum of {term}", name=name, term=term)


def _result(value: Fraction) -> Piece:
    latex, text = _fraction(value)
    return f"= {latex}", f"= {text}"


def _term(case: Case, unknown: Piece = ("", "")) -> Piece:
    share = _fraction(case.share)
    value = unknown if case.value is None else _fraction(case.value)
    if case.value == 1:
        return share
    brackets = "({})" if (case.value or 0) < 0 else "{}"
    return (
        rf"{share[0]} \times {brackets.format(value[0])}",
        f"{share[1]} * {brackets.format(value[1])}",
    )


def _polynomial(weights: Weights, power: int) -> Piece:
    def term(exponent: int, ways: int) -> Piece:
        x = {0: ("", ""), 1: ("x", "x")}.get(exponent, (f"x^{{{exponent}}}", f"x^{exponent}"))
        times = str(ways) if ways != 1 or not exponent else ""
        return times + x[0], times + x[1]

    if weights.total >= _LONGEST_DENOMINATOR:
        shares = [
            (_fraction(Fraction(n, weights.total)), term(o, 1))
            for o, n in sorted(weights.counts.items())
        ]
        terms, total = [(rf"{s[0]}\,{x[0]}", f"{s[1]} {x[1]}") for s, x in shares], 1
    else:
        terms, total = [term(*item) for item in sorted(weights.counts.items())], weights.total
    latex, text = map(" ".join, zip(*_sum(terms, ""), strict=True))
    if total != 1:
        latex, text = rf"\frac{{{latex}}}{{{total}}}", f"({text})/{total}"
    if power != 1 or (total == 1 and terms[1:]):
        latex, text = rf"\left({latex}\right)", f"({text})"
    return (latex, text) if power == 1 else (f"{latex}^{{{power}}}", f"{text}^{power}")


def _generating(found: Generating) -> list[Block]:
    factors = [_polynomial(*factor) for factor in found.factors[:_MOST_TERMS]]
    factors += [(r"\cdots", "…")] if found.factors[_MOST_TERMS:] else []
    product = [(rf"\times {latex}", f"* {text}") for latex, text in factors[1:]]
    lines: list[Block] = [_math((f"G(x) = {factors[0][0]}", f"G(x) = {factors[0][1]}"), *product)]
    if found.tested is not None:
        (latex, text), bound = _SIGNS[found.tested.test], found.tested.number
        lines.append(
            _math(
                (
                    rf"P = \sum_{{n {latex} {bound}}} [x^n]\,G(x)",
                    _summed("P", "[x^n] G(x)", f"n {text} {bound}"),
                )
            )
        )
    else:
        lines.append(_math((r"P(n) = [x^n]\,G(x)", "P(n) = [x^n] G(x)")))
    legend = translate(
        "n is a total. Once G is multiplied out, the number in front of xⁿ is the chance of "
        "that total."
    )
    return [*lines, Paragraph(legend, "muted")]


def _kept(found: Kept) -> list[Block]:
    n, s, first, last = found.dice, found.sides, found.places.start + 1, found.places.stop
    sums = rf"E = \sum_{{j={first}}}^{{{last}}} \sum_{{f=1}}^{{{s}}} \sum_{{i=j}}^{{{n}}}"
    term = rf"\binom{{{n}}}{{i}} \frac{{({s + 1} - f)^i (f - 1)^{{{n} - i}}}}{{{s}^{{{n}}}}}"
    plain = f"binomial({n}, i) * ({s + 1} - f)^i * (f - 1)^({n} - i) / {s}^{n}"
    ranges = translate(
        "E = sum for {ranges} of", ranges=f"j = {first}..{last}, f = 1..{s}, i = j..{n}"
    )
    legend = translate(
        "E is the average. j is a kept die's place from the highest, f a face, and i how many "
        "dice reach that face."
    )
    return [_math((sums, ranges), (term, plain), _result(found.mean)), Paragraph(legend, "muted")]


def _cases(found: Cases, letter: str) -> list[Block]:
    dice = found.dice or (translate("the first roll") if found.staged else translate("the dice"))
    if found.staged:
        start = rf"{letter} = \sum_k P(k)\,{letter}_k", _summed(letter, f"P(k) * {letter}_k")
        legend = translate(
            "k is a result of {dice}, and P(k) its chance. {letter}ₖ is the figure for the "
            "rest of the roll, once k has shown.",
            dice=dice,
            letter=letter,
        )
    elif letter == "E":
        start = r"E = \sum_k P(k)\,v_k", _summed("E", "P(k) * v_k")
        legend = translate(
            "E is the average. k is a result of {dice}, P(k) its chance, and vₖ its value.",
            dice=dice,
        )
    else:
        start = r"P = \sum_k P(k)", _summed("P", "P(k)")
        results = _listed([case.results[0] for case in found.cases])
        legend = translate(
            "k is each result of {dice} that gives it ({results}), and P(k) its chance.",
            dice=dice,
            results=results,
        )
    terms = [_term(case) for case in found.cases if case.value]
    steps = [step for step in _sum(terms) if terms[1:] or step != _result(found.total)]
    lines: list[Block] = [
        _math(start, *steps, _result(found.total)),
        Paragraph(legend, "muted"),
    ]
    if found.staged and len(found.cases) <= _MOST_ROWS:
        rows = [
            (_listed(c.results), Percent(c.share), c.value if letter == "E" else Percent(c.value))
            for c in found.cases
        ]
        lines.append(Fold(translate("The cases"), [Report("", ("k", "P(k)", f"{letter}ₖ"), rows)]))
    return lines


def _recurrence(found: Recurrence, letter: str) -> list[Block]:
    general = (
        rf"{letter}(s) = \sum_t T(s, t)\,{letter}(t)",
        _summed(f"{letter}(s)", f"T(s, t) * {letter}(t)"),
    )
    terms = [
        _term(case, (f"{letter}(s_{{{n}}})", f"{letter}(s{n})"))
        for n, case in enumerate(found.cases, 1)
        if case.value != 0
    ]
    legend = translate(
        "s and t are states, s₀ is the start, and T(s, t) is the chance of going from s to t "
        "in one step. A last state is worth its result."
    )
    first = _math((f"{letter}(s_0)", f"{letter}(s0)"), *_sum(terms), _result(found.total))
    return [_math(general), first, Paragraph(legend, "muted")]


def _listed(results: Sequence[Any]) -> str:
    """A few results, with whole numbers that follow one another as a range."""
    if set(map(type, results)) != {int}:
        texts = [text_of(result) for result in results[:4]]
        return "; ".join(texts if not results[4:] else [*texts[:2], "…"]) or "–"
    runs = [
        [result for _, result in run]
        for _, run in groupby(enumerate(results), lambda pair: pair[1] - pair[0])
    ]
    spans = [
        translate("{low} to {high}", low=number(r[0]), high=number(r[-1]))
        if r[1:]
        else number(r[0])
        for r in runs
    ]
    return ", ".join([*spans[:_MOST_TERMS], "…"] if spans[_MOST_TERMS:] else spans)

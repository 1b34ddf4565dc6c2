"""The formula that stands beside any odds: a closed form if there is one, or else the working."""

from contextlib import suppress
from operator import attrgetter
from typing import Any

from rpgkit.chance import Chance, limits
from rpgkit.chance.formulas.deriving import Formula
from rpgkit.chance.formulas.proofs import holds_at
from rpgkit.chance.formulas.workings import Worth, working
from rpgkit.chance.nodes.processes import is_process
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.results.checks import Applied, Headlined, event_of, share_of
from rpgkit.views.chances.formulas import describe_formula
from rpgkit.views.chances.odds import charted_field, event_label
from rpgkit.views.chances.workings import describe_working
from rpgkit.views.drawing.blocks import Block, Heading, Paragraph
from rpgkit.views.drawing.formats import field_label

# A panel has no time for a formula dearer than this, and no room for it either.
_PANEL_WORK = 500_000
_MOST_TERMS, _MOST_PIECES = 40, 3

Known = dict[Any, Formula | None]


def formula_beside(chance: Chance[Any], known: Known | None = None) -> list[Block]:
    """`known` holds the formulas that one panel has derived, so that a slider moves freely."""
    field = charted_field(chance)
    event = event_of(chance) or _likeliest(chance, field)
    if (
        event
        and not is_process(chance)
        and (formula := _closed_form(chance, event, {} if known is None else known))
    ):
        return describe_formula(formula)
    worth: Worth | None = attrgetter(field) if field else None
    if event and event != (None, True):
        name, value = event
        worth = lambda outcome: (getattr(outcome, name) if name else outcome) == value  # noqa: E731
    with suppress(RpgkitError), limits(work=_PANEL_WORK):
        if found := working(chance, worth):
            about = event_label(*event) if event else field_label(field or "")
            return [
                Heading(translate("Formula"), about, minor=True),
                *describe_working(found, not event),
            ]
    return [Paragraph(translate("No short formula fits here. The fraction is exact."), "muted")]


def _likeliest(chance: Chance[Any], field: str | None) -> Headlined | None:
    """What the odds lead with when there is no headline, unless that is an average."""
    odds = chance.odds(field)
    kinds = set(map(type, odds.counts))
    if kinds == {int}:
        return None
    return field, True if kinds == {bool} else max(odds, key=odds.counts.__getitem__)


def _closed_form(chance: Chance[Any], event: Headlined, known: Known) -> Formula | None:
    """With as many parameters left open as the rule allows, and true at the point on show."""
    if not isinstance(chance, Applied):
        return None
    rule, share = chance.rule, share_of(chance, event)
    for left_open in dict.fromkeys([rule.open_symbols(), ()]):
        given = {name: value for name, value in chance.arguments.items() if name not in left_open}
        key = rule, event, tuple(given.items()), chance.edition
        for is_fresh in (False, True) if key in known else (True,):
            if is_fresh:
                known[key] = None
                with suppress(RpgkitError), limits(work=_PANEL_WORK), chance.at_home():
                    known[key] = rule.formula(*event, **given)
            if (formula := known[key]) is None or not formula.closed:
                break
            if holds_at(formula, {name: chance.arguments[name] for name in formula.domain}, share):
                sizes = [len(piece.terms) for _, piece in formula.pieces or [(None, formula)]]
                if sum(sizes) <= _MOST_TERMS and len(sizes) <= _MOST_PIECES:
                    return formula
                break
    return None

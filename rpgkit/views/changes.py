"""What did I change? What moved is listed, and the rest is counted."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from typing import Any

from rpgkit.language import cast_words, translate
from rpgkit.play import Forecast
from rpgkit.play.table.rematches import Rematch, party_of
from rpgkit.rules import Diagram, Percent, Report
from rpgkit.rules.rulebook.changes import AVERAGE, Changes, Moved, Refused
from rpgkit.views.chances.charts import chart_svg
from rpgkit.views.chances.odds import event_label
from rpgkit.views.drawing.blocks import Block, Columns, Facts, Fold, Heading, Paragraph, Picture
from rpgkit.views.drawing.formats import field_label, labelled, text_of
from rpgkit.views.forecasts import interval_text, share_text
from rpgkit.views.rulebook.rules import argument_facts

_ROWS_IN_BRIEF, _MOST_COLUMNS = 6, 9


def _sorts() -> dict[str, str]:
    return {
        "check": translate("Checks"),
        "price": translate("Prices and other calculations"),
        "sheet": translate("Values on the ready-made sheets"),
        "move": translate("Usual moves of the ready-made characters"),
    }


def _sides() -> tuple[str, str]:
    return translate("Before"), translate("After")


def describe_changes(changes: Changes, fights: bool = True) -> list[Block]:
    """The whole page. With `fights`, it says that they are to come."""
    moved, after = changes.findings.moved, changes.after
    blocks: list[Block] = [Heading(translate("What did I change?"), after.title)]
    blocks += [Paragraph(text, "marked") for text in changes.departures()]
    for check in (each for each in moved if each.sort == "check"):
        blocks += _check(changes, check)
    for sort, title in _sorts().items():
        if sort != "check" and (listed := [each for each in moved if each.sort == sort]):
            blocks += [Heading(title, minor=True), _table(changes, listed)]
    blocks += _the_rest(changes)
    if fights and after.combat and after.opponents and party_of(after):
        text = translate("They are still to come: a running notebook plays them here.")
        blocks += [fights_heading(), Paragraph(text, "muted")]
    return blocks


def changes_in_brief(changes: Changes) -> list[Block]:
    """One row for each thing that moved, with no curve, formula or fight."""
    moved = changes.findings.moved
    first, more = moved[:_ROWS_IN_BRIEF], moved[_ROWS_IN_BRIEF:]
    blocks: list[Block] = [_table(changes, first)] if first else []
    if more:
        blocks.append(Fold(translate("{count} others", count=len(more)), [_table(changes, more)]))
    return blocks + _the_rest(changes)


def _the_rest(changes: Changes) -> list[Block]:
    found = changes.findings
    same = Counter[str](found.same)
    blocks: list[Block] = [] if found.moved else [Paragraph(translate("No figure moved."))]
    counts = [labelled(title, str(same[sort])) for sort, title in _sorts().items() if same[sort]]
    notes = [translate("These did not move. {counts}.", counts=" · ".join(counts))] * bool(counts)
    if names := ", ".join(found.not_compared):
        count = len(found.not_compared)
        notes.append(
            translate("Not compared in full ({count}): {names}.", count=count, names=names)
        )
    notes.append(translate("A move is compared by its odds, and not by what follows from them."))
    return [*blocks, *(Paragraph(note, "muted") for note in notes)]


def _figure(changes: Changes, moved: Moved) -> str:
    """What is measured, such as the chance of a critical."""
    if moved.event is None:
        return " · ".join(map(text_of, moved.cell))
    name, value = moved.event
    owner = changes.after.rules.get(moved.rule)
    if value is not AVERAGE:
        return event_label(name, value, owner)
    average = translate("Average")
    return f"{field_label(name, owner)} · {average}" if name else average


def _arguments(changes: Changes, moved: Moved, but: str = "") -> list[tuple[str, str]]:
    if not moved.rule:
        return []
    rule = changes.before.rules[moved.rule]
    read = rule.starting(None, moved.arguments)
    return argument_facts(rule, {name: read[name] for name in moved.arguments if name != but})


def _cell(value: Any) -> Any:
    if isinstance(value, Percent):
        return value
    if isinstance(value, Refused):
        return value.why
    return (
        value.title
        if isinstance(value, Report | Diagram)
        else text_of(getattr(value, "text", value))
    )


def _table(changes: Changes, listed: Sequence[Moved]) -> Report:
    rows = []
    for moved in listed:
        what = " · ".join(filter(None, [moved.title, _figure(changes, moved)]))
        where = ", ".join(labelled(*fact) for fact in _arguments(changes, moved))
        rows.append(
            (f"{what} ({where})" if where else what, _cell(moved.before), _cell(moved.after))
        )
    return Report("", ("", *_sides()), rows)


def _check(changes: Changes, moved: Moved) -> list[Block]:
    blocks: list[Block] = [Heading(moved.title, _figure(changes, moved), minor=True)]
    facts = _arguments(changes, moved, but=moved.axis)
    if moved.curves:
        axis = changes.before.rules[moved.rule].parameters[moved.axis].label
        lines = dict(zip(_sides(), moved.curves, strict=True))
        shares = isinstance(moved.before, Percent)
        heights = {
            side: [float(getattr(figure, "fraction", figure)) for figure in line.values()]
            for side, line in lines.items()
        }
        across = list(moved.curves[0])
        # A page has room for every other value, and for one at which the two differ.
        differs = next(x for x in across if moved.curves[0][x] != moved.curves[1][x])
        listed = sorted({*across[:: 1 + (len(across) > _MOST_COLUMNS)], differs, across[-1]})
        rows = [(side, *(line[x] for x in listed)) for side, line in lines.items()]
        drawn: list[Block] = [
            Picture(chart_svg(across, heights, axis, shares), moved.title),
            Report("", (axis, *map(text_of, listed)), rows),
        ]
    else:
        drawn = [Report("", _sides(), [(_cell(moved.before), _cell(moved.after))])]
    blocks += [*([Facts(facts)] if facts else []), *drawn]
    if moved.event:
        editions = zip(_sides(), (changes.before, changes.after), strict=True)
        blocks.append(Columns([_formula(changes, moved, *edition) for edition in editions]))
    return blocks


def _formula(changes: Changes, moved: Moved, side: str, system: Any) -> list[Block]:
    """That of the figure that moved, which need not be the rule's headline."""
    from rpgkit.views.chances.beside import formula_beside  # It loads sympy.

    assert moved.event
    with system.in_force():
        chance = copy(system.rules[moved.rule](**moved.arguments))
        chance.rule = rule = copy(chance.rule)
        name, value = moved.event
        rule.headline, rule.chart = None if value is AVERAGE else moved.event, name
        blocks = formula_beside(chance, changes.formulas)
    return [Heading(side, minor=True), *(b for b in blocks if not isinstance(b, Heading))]


def fights_heading() -> Heading:
    return Heading(translate("The ready-made party's fights"), translate("The party wins"), True)


def describe_rematches(fights: Sequence[Rematch]) -> list[Block]:
    """Those that are worked out so far."""
    done = [fight for fight in fights if all(forecast.done for forecast in fight.forecasts)]
    moved = [f for f in done if not (f.before and f.after and f.before.latest == f.after.latest)]
    rows = [(f"{f.foes} × {cast_words(f.foe)}", _wins(f.before), _wins(f.after)) for f in moved]
    is_rough = any(not forecast.exact for fight in moved for forecast in fight.forecasts)
    note = translate("≈ marks an estimate, with its 95 % interval.") if is_rough else ""
    blocks: list[Block] = [fights_heading()]
    blocks += [Report("", (translate("Foes"), *_sides()), rows, note)] if rows else []
    if same := len(done) - len(moved):
        blocks.append(
            Paragraph(translate("Fights that did not move: {count}.", count=same), "muted")
        )
    return blocks


def _wins(forecast: Forecast | None) -> str:
    if not (forecast and (figures := forecast.latest)):
        return "–"
    share = share_text(figures.wins, figures)
    return f"{share} ({interval_text(figures)})" if figures.fights else share

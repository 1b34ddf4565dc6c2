"""Advice for a fighter. Options that the figures cannot tell apart are said to be so."""

from collections.abc import Iterator
from contextlib import suppress
from math import ceil, floor
from typing import Any, NamedTuple

from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words, translate
from rpgkit.play.forecasting.advice import Advice, Option
from rpgkit.rules import Invitation, Report, Step
from rpgkit.rules.calling.owners import paths_in
from rpgkit.rules.values.kinds import Offered, core_of, label_for, name_of
from rpgkit.rules.values.records import Nested, as_given, fields_of
from rpgkit.views.drawing.blocks import Block, Heading, Paragraph
from rpgkit.views.drawing.formats import as_fraction, labelled, percent, text_of


class Ranked(NamedTuple):
    """An option in words: the move, its choices, its chance and that chance's interval."""

    option: Option
    move: str
    choices: str
    wins: str
    interval: str


def title_of(advice: Advice) -> str:
    return translate("What should {name} do?", name=cast_words(advice.who))


def ranked(advice: Advice) -> list[Ranked]:
    rows = []
    for option in advice.latest:
        move, spread = option.invitation, ""
        if advice.fights:
            high = f"{ceil(100 * option.high)} %"
            spread = translate("{low} to {high}", low=floor(100 * option.low), high=high)
        wins = f"≈ {round(100 * option.wins)} %" if spread else percent(as_fraction(option.wins))
        title, choices = _in_words(advice, move) if move else (translate("Do nothing"), "")
        if advice.opening and move is advice.opening[0]:
            then, later = _in_words(advice, advice.opening[1])
            title = translate("{first}, then {second}", first=title, second=then)
            choices = " · ".join(filter(None, [choices, later]))
        rows.append(Ranked(option, title, choices, wins, spread))
    return rows


def verdict(advice: Advice) -> str:
    tied = sum(option.as_good for option in advice.latest)
    if not advice.latest[1:]:
        return translate("There is only one thing to do.")
    if tied == 1:
        return translate("The first is the best.")
    if not advice.fights:
        return translate("The first {count} are exactly as good.", count=tied)
    if tied == len(advice.latest):
        return translate("These cannot be told apart: choose by the story.")
    return translate("The first {count} cannot be told apart: choose by the story.", count=tied)


def basis(advice: Advice) -> str:
    told = [
        translate("Estimates, from up to {count} fights after each move.", count=advice.fights)
        if advice.fights
        else translate("Exact odds, over every way that the dice can fall."),
        translate("Afterwards, both sides follow their tactics."),
    ]
    if advice.allowed > len(advice.latest):
        told.append(translate("These are the most promising of {count}.", count=advice.allowed))
    return " ".join([*told, translate("Others act first.")] if advice.is_later else told)


def describe_advice(advice: Advice) -> list[Block]:
    rows = [
        (" · ".join(filter(None, [row.move, row.choices])), row.wins, row.interval)
        for row in ranked(advice)
    ]
    columns = ["", translate("Their side wins"), translate("95 % interval")]
    width = len(columns) - (not advice.fights)
    table = Report("", columns[:width], [row[:width] for row in rows], basis(advice))
    return [Heading(title_of(advice)), Paragraph(verdict(advice)), table]


def _in_words(advice: Advice, move: Invitation) -> tuple[str, str]:
    rule, given = move.rule, move.rule.signature.gathered(move.arguments)
    actor, target = (name_of(given.get(name)) for name in (rule.actor, rule.opposed))
    title = f"{rule.title} → {cast_words(target)}" if target else rule.title
    title = title if actor in ("", advice.who) else f"{cast_words(actor)} · {title}"
    return title, " · ".join(_choices(advice.question.scene, move))


def _choices(scene: Any, move: Invitation) -> Iterator[str]:
    """Those that the untouched panel would not make."""
    rule, given = move.rule, move.rule.signature.gathered(move.arguments)
    people = {name: given[name] for name in (rule.actor, rule.opposed) if name in given}
    usual, read = {}, {}
    with suppress(RpgkitError):
        read = Step(scene, rule, given).arguments
        usual = dict(paths_in(rule, as_given(Step(scene, rule, people).arguments)))
    context = rule.context(scene)._replace(arguments=read)
    for path, value in paths_in(rule, as_given(given)):
        field = rule.parameters[path[0]]
        field = fields_of(field.kind.record)[path[1]] if isinstance(field.kind, Nested) else field
        if path[0] in people or value == usual.get(path, as_given(field.default)):
            continue
        if isinstance(menu := core_of(field.kind), Offered):
            labels = menu.options(context)
            chosen = value if isinstance(value, list) else [value]
            value = ", ".join(cast_words(labels.get(v) or label_for(v or "–")) for v in chosen)
        else:
            with suppress(RpgkitError):
                value = field.parse(value, context)
        yield field.label if value is True else labelled(field.label, text_of(value) or "–")

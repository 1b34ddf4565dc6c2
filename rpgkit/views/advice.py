"""Advice for a fighter. Options that the figures cannot tell apart are said to be so."""

from math import ceil, floor
from typing import NamedTuple

from rpgkit.language import cast_words, fold, translate
from rpgkit.play.forecasting.advice import Advice, Option
from rpgkit.rules import Invitation, Report
from rpgkit.rules.values.kinds import name_of
from rpgkit.views.drawing.blocks import Block, Heading, Paragraph
from rpgkit.views.drawing.formats import as_fraction, labelled, percent
from rpgkit.views.forecasts import who_yields
from rpgkit.views.story.choices import choices_made, sentence_of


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
    if all(option.wins == 1 for option in advice.latest):
        return translate("Their side won every fight, whatever they did. The first did best.")
    if all(option.wins == 0 for option in advice.latest):
        return translate("Their side won no fight, whatever they did. The first did least badly.")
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


def premises(advice: Advice) -> list[str]:
    """Who is taken to fight, and who would flee. Either can turn the ranking round."""
    asked = advice.question
    sides = (translate("The party"), asked.party), (translate("The foes"), asked.foes)
    told = [labelled(side, ", ".join(map(cast_words, who))) + "." for side, who in sides]
    return [" ".join(told), *who_yields(asked)]


def describe_advice(advice: Advice) -> list[Block]:
    rows = [
        (" · ".join(filter(None, [row.move, row.choices])), row.wins, row.interval)
        for row in ranked(advice)
    ]
    columns = ["", translate("Their side wins"), translate("95 % interval")]
    width = len(columns) - (not advice.fights)
    table = Report("", columns[:width], [row[:width] for row in rows], basis(advice))
    notes = (Paragraph(text, "muted") for text in premises(advice))
    return [Heading(title_of(advice)), Paragraph(verdict(advice)), table, *notes]


def _in_words(advice: Advice, move: Invitation) -> tuple[str, str]:
    rule, given = move.rule, move.rule.signature.gathered(move.arguments)
    actor, target = (name_of(given.get(name)) for name in (rule.actor, rule.opposed))
    by = "" if actor == advice.who else actor
    title = sentence_of(rule.title, cast_words(by), cast_words(target))
    return title, " · ".join(sorted(choices_made(advice.scene, move, naming=True), key=fold))

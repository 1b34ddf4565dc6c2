"""A game's rules with their odds, in the rulebook's order, as one page that prints."""

from contextlib import suppress
from typing import Any

from rpgkit.chance import limits
from rpgkit.errors import RpgkitError
from rpgkit.language import speaking, translate
from rpgkit.rules import Rule, System, step
from rpgkit.rules.calling.signatures import Nature
from rpgkit.views.drawing.blocks import Bars, Block, Facts, Fold, Heading, Paragraph
from rpgkit.views.rulebook.rules import (
    argument_facts,
    describe_result,
    ruling_text,
)

# A rule that is dearer than this, such as a whole duel, is printed without its example.
_WORK = 1_000_000
_MOST_BARS = 12


def describe_whole(system: System) -> list[Block]:
    with speaking(package=system.package), system.in_force():
        blocks: list[Block] = [Heading(system.title), Paragraph(translate(system.credit), "muted")]
        blocks += [Paragraph(text, "marked") for text in system.departures()]
        printed: set[Any] = set()
        for chapter in system.chapters:
            rules = [rule for rule in chapter.rules if rule not in printed]
            blocks += [Paragraph("\n"), Heading(translate(chapter.title))] if rules else []
            for rule in rules:
                # A ruling stands once, under the first rule that rests on it.
                rulings = [ruling for ruling in rule.rulings if ruling not in printed]
                printed.update([rule, *rulings])
                blocks += [
                    Heading(rule.title, rule.nature.label, minor=True),
                    Paragraph(rule.words),
                ]
                blocks += _example(rule)
                blocks += [Paragraph(ruling_text(ruling), "muted") for ruling in rulings]
        return blocks


def _example(rule: Rule[..., Any]) -> list[Block]:
    if rule.nature is not Nature.MOVE:
        with suppress(RpgkitError), limits(work=_WORK):
            made = step(None, rule, **rule.starting(None, {}))
            facts = argument_facts(rule, made.arguments, in_full=True)
            odds = list(filter(_prints, describe_result(made.result)))
            return [*([Facts(facts)] if facts else []), *odds]
    return []


def _prints(block: Block) -> bool:
    return not (isinstance(block, Fold) or (isinstance(block, Bars) and block.bars[_MOST_BARS:]))

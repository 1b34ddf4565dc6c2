"""A rehearsal's rulings, verdicts and debrief, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rpgkit.language import cast_words, translate
from rpgkit.learning.scripts import NO, YES
from rpgkit.play import Entry
from rpgkit.rules import Invitation, System
from rpgkit.rules.values.kinds import name_of
from rpgkit.views.describe import SelfDescribed
from rpgkit.views.drawing.blocks import Block, Facts, Headline, Paragraph
from rpgkit.views.drawing.formats import in_words, labelled
from rpgkit.views.rulebook.lessons import lesson_named
from rpgkit.views.story.choices import choices_made, sentence_of

# More lessons than this in a debrief, and none gets read.
_MOST_NAMED = 3


@dataclass(frozen=True)
class Verdict(SelfDescribed):
    """`odds` are those that the ruling gave, `better` is a good ruling if this was none, and
    `lesson` names what teaches it. It was a move, with its `entry`, or a `call`."""

    good: bool
    why: str
    odds: Fraction | None
    better: str
    lesson: str
    entry: Entry | None
    call: str

    def blocks(self) -> list[Block]:
        return describe_verdict(self)


def describe_verdict(verdict: Verdict) -> list[Block]:
    word = translate("A good ruling.") if verdict.good else translate("Not the best ruling.")
    more = [as_a_good_one(verdict.better)] if verdict.better else []
    if verdict.odds is not None:
        more.insert(0, translate("The odds that yours gave: {odds}.", odds=in_words(verdict.odds)))
    told = Paragraph(f"{word} {verdict.why}", "good" if verdict.good else "warning")
    return [told, *([Paragraph(" ".join(more), "muted")] if more else [])]


def as_a_good_one(ruling: str) -> str:
    return labelled(translate("A good one"), ruling if ruling[-1:] in ".?!”»" else f"{ruling}.")


def player_of(name: str) -> str:
    return translate("{name}'s player", name=cast_words(name)) if name else translate("Your turn")


def call_label(call: str) -> str:
    usual = {YES: translate("No roll: it just works"), NO: translate("No roll: it cannot work")}
    return usual.get(call, call)


def move_in_words(
    scene: Any, move: Invitation, more: Sequence[str] = (), in_full: bool = False
) -> str:
    rule = move.rule
    given = rule.signature.gathered(move.arguments)
    who, target = (cast_words(name_of(given.get(name))) for name in (rule.actor, rule.opposed))
    title = sentence_of(rule.title, who, target)
    choices = " · ".join(dict.fromkeys([*more, *choices_made(scene, move, in_full=in_full)]))
    return f"{title} ({choices})" if choices else title


def ruling_in_words(scene: Any, ruling: Invitation | str) -> str:
    return (
        call_label(ruling).rstrip(".")
        if isinstance(ruling, str)
        else move_in_words(scene, ruling, in_full=True)
    )


def lesson_title(system: System, name: str) -> str:
    if lesson := lesson_named(system, name):
        return " › ".join(filter(None, [lesson.title, lesson.heading]))
    return system.rules[name].title if name in system.rules else ""


def describe_debrief(
    system: System, firsts: Sequence[tuple[str, bool]], shares: Counter[str]
) -> list[Block]:
    """`firsts` has each beat's lesson, and whether its first ruling was good."""
    missed = Counter(lesson_title(system, lesson) for lesson, good in firsts if not good)
    mastered = Counter(lesson_title(system, lesson) for lesson, good in firsts if good)
    well = [title for title, _ in mastered.most_common() if title and title not in missed]
    least, most = min(shares.values()), max(shares.values())
    quiet = ", ".join(cast_words(name) for name, share in shares.items() if share == least)
    reread = [title for title, _ in missed.most_common() if title]
    facts = [
        (translate("What went well"), "; ".join(well[:_MOST_NAMED])),
        (translate("What to reread"), "; ".join(reread[:_MOST_NAMED])),
        (
            translate("Who had the least to do"),
            translate(
                "{names}. Turns in the spotlight: {least}, against {most}. "
                "Start your next scene with them.",
                names=quiet,
                least=least,
                most=most,
            )
            if least < most
            else translate("Nobody: all had as much."),
        ),
    ]
    score = f"{sum(good for _, good in firsts)} / {len(firsts)}"
    return [Headline(translate("Good at the first try"), score), Facts([f for f in facts if f[1]])]

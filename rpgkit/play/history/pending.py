"""The proposals that a journal holds, by number, and what each of its lines does to them."""

from collections.abc import Mapping, Sequence

from rpgkit.play.history.entries import Entry
from rpgkit.play.moves import edits
from rpgkit.play.moves.lines import MoveLine, ProposalLine
from rpgkit.rules import System
from rpgkit.rules.calling.owners import renamed_in
from rpgkit.rules.calling.signatures import Nature

Proposals = dict[int, ProposalLine]


def adding(proposals: Proposals, asked: ProposalLine, system: System) -> Proposals:
    """Dice that are thrown stand for every proposal between the same two people."""
    if asked["number"] not in proposals and _is_for_all(asked["move"], system):
        # It takes the place of an earlier one.
        proposals = {n: other for n, other in proposals.items() if other["move"] != asked["move"]}
    proposals = proposals | {asked["number"]: asked}
    for number, other in proposals.items():
        if asked["thrown"] and _pair(other) == _pair(asked):
            proposals[number] = {**other, "thrown": asked["thrown"]}
    return proposals


def renamed(proposals: Proposals, new: Mapping[str, str], system: System) -> Proposals:
    return proposals | {
        number: {
            **asked,
            "by": new.get(asked["by"], asked["by"]),
            "against": new.get(asked["against"], asked["against"]),
            "answered": [new.get(name, name) for name in asked["answered"]],
            "arguments": renamed_in(rule, asked["arguments"], new),
        }
        for number, asked in proposals.items()
        if new and (rule := system.rules.get(asked["move"]))
    }


def left_by(proposals: Proposals, line: MoveLine) -> Proposals:
    """Dice that were thrown for a move are kept until its actor rolls: a move without dice may
    cost nothing, and would buy a reroll."""
    return {
        number: asked
        for number, asked in proposals.items()
        if number != line.get("answers")
        and not (
            asked["by"] == line.get("actor")
            and (line["dice"] if asked["thrown"] else asked["refused"] is not None)
        )
    }


def for_all(proposals: Proposals, system: System) -> list[int]:
    """Those that lapse when `last_for_all` changes: they asked about a time now gone."""
    return [n for n, a in proposals.items() if not a["thrown"] and _is_for_all(a["move"], system)]


def last_for_all(entries: Sequence[Entry], system: System) -> MoveLine | None:
    seen = (entry.line for entry in reversed(entries) if not entry.secret)
    played = (line for line in seen if line["move"] not in edits.EDITS)
    return next((line for line in played if _is_for_all(line["move"], system)), None)


def _is_for_all(move: str, system: System) -> bool:
    """Whether it is a move of the whole table, such as a voyage or the next round."""
    rule = system.rules.get(move.rpartition(".")[2])
    return bool(rule and rule.nature is Nature.MOVE and not rule.subject)


def _pair(asked: ProposalLine) -> tuple[str, str]:
    return asked["by"], asked["against"]

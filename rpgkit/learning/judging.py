"""Whether a move that was made is one of a beat's rulings, and whether a condition holds."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from rpgkit.errors import RpgkitError, unknown
from rpgkit.learning.scripts import NO, YES, When, in_words
from rpgkit.play import Entry, Game
from rpgkit.rules import GAME_MASTER, Invitation, Step
from rpgkit.rules.calling.owners import Path, arguments_from, choices_of, parameter_at, paths_in
from rpgkit.rules.values.kinds import Text
from rpgkit.rules.values.records import as_given, plain

ANY = "any"


class Result(NamedTuple):
    """What came of a beat: its last roll, or the call that was made in place of one."""

    roll: Entry | None
    call: str
    good: bool

    @property
    def succeeded(self) -> bool | None:
        return self.roll.succeeded if self.roll else {YES: True, NO: False}.get(self.call)


def holds(when: When, game: Game, result: Result | None) -> bool:
    if when.after and result is None:
        return False
    roll, scene = result.roll if result else None, game.scene
    facts = {
        "succeeded": result and result.succeeded,
        "rolled": roll is not None,
        "good": result and result.good,
    }
    combat = game.system.combat

    def is_down(name: str) -> bool:
        who = next((who for who in scene.characters if who.name == name), None)
        return who is None or bool(scene.why_out(who) or (combat and combat.is_down(who)))

    return (
        all(getattr(when, name) in (None, fact) for name, fact in facts.items())
        and (not when.outcome or (roll is not None and _fits(roll.outcome, when.outcome, False)))
        and _fits(scene, when.scene)
        and all(_fits(scene[name], wanted) for name, wanted in when.sheets.items())
        and not any(map(is_down, when.standing))
        and all(map(is_down, when.down))
    )


def _fits(record: Any, wanted: Mapping[str, Any], has_all: bool = True) -> bool:
    """Each field is a value, one of a list, or within `at_least` and `at_most`."""
    for name, test in wanted.items():
        if not hasattr(record, name):  # The learner may have made another roll than was meant.
            if has_all:
                raise unknown(name, dict(record))
            return False
        value = plain(getattr(record, name))
        if isinstance(test, dict):
            size = len(value) if isinstance(value, list) else value or 0
            fits = test.get("at_least", size) <= size <= test.get("at_most", size)
        else:
            fits = value in test if isinstance(test, list) else value == test
        if not fits:
            return False
    return True


def accepted_by(ruling: Invitation, accepts: Mapping[str, Any]) -> dict[Path, Any]:
    rule, found = ruling.rule, dict[Path, Any]()
    choices = choices_of(rule, {})
    for name, values in rule.signature.gathered(in_words(accepts)).items():
        parts = values.items() if isinstance(values, dict) else ()
        found |= {(name, field): some for field, some in parts} or {(name,): values}
    for path in found.keys() - choices.keys():
        raise unknown(".".join(path), map(".".join, choices))
    return found


def departures(made: Step, ruling: Invitation, accepts: Mapping[str, Any]) -> list[Path]:
    """The choices in which a move is not a ruling of its rule.

    Those count that the ruling gives, the people in it, and all the game master's. What a player
    adds, such as a die that they buy, is theirs to add. Words are never compared.
    """
    rule = made.rule
    got = dict(paths_in(rule, as_given(made.arguments)))
    given = dict(paths_in(rule, as_given(rule.signature.gathered(ruling.arguments))))
    fair = {
        path: got[path]
        for path, values in accepted_by(ruling, accepts).items()
        if values == ANY or any(_same(got[path], value) for value in values)
    }
    meant = Step(made.scene, rule, arguments_from(given))
    with suppress(RpgkitError):  # Its defaults may follow from a choice that is accepted.
        meant = Step(made.scene, rule, arguments_from(given | fair))
    wanted = dict(paths_in(rule, as_given(meant.arguments)))
    people = (rule.actor, rule.subject, rule.opposed, rule.follow_up)

    def differs(path: Path) -> bool:
        field = parameter_at(rule, path)
        is_words = isinstance(field.kind, Text) and not (field.guide or field.kind.refers)
        return (
            bool(got[path]) != bool(wanted[path])
            if is_words
            else not _same(got[path], wanted[path])
        )

    return [
        path
        for path, choice in choices_of(rule, made.arguments).items()
        if (path in given or path[0] in people or choice.owner == GAME_MASTER) and path not in fair
        if differs(path)
    ]


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return sorted(map(repr, one)) == sorted(map(repr, other))
    return bool(one == other)

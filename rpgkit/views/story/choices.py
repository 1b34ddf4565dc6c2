"""The choices of a move that is yet to be made, in words."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.language import cast_words
from rpgkit.rules import Invitation, Rule, Step
from rpgkit.rules.calling.owners import parameter_at, paths_in
from rpgkit.rules.values.kinds import Offered, core_of, label_for
from rpgkit.rules.values.records import REQUIRED, Nested, Record, as_given
from rpgkit.views.drawing.formats import labelled, text_of


def sentence_of(title: str, by: str, against: str) -> str:
    """Who makes a move, and against whom. Either may be "".

    >>> sentence_of("Strike", "Ada", "Bo")
    'Ada · Strike → Bo'
    """
    aimed = f"{title} → {against}" if against else title
    return f"{by} · {aimed}" if by else aimed


def choices_made(
    scene: Any, move: Invitation, naming: bool = False, in_full: bool = False
) -> Iterator[str]:
    """Those that the untouched panel would not make. With `naming`, also what the move is aimed
    at, if its account tells that. `in_full` adds whatever else was given."""
    rule, given = move.rule, move.rule.signature.gathered(move.arguments)
    people = {name: given[name] for name in (rule.actor, rule.opposed) if name in given}
    usual, read = {}, {}
    with suppress(RpgkitError):
        read = Step(scene, rule, given).arguments
        usual = dict(paths_in(rule, as_given(Step(scene, rule, people).arguments)))
    context = rule.context(scene)._replace(arguments=read)
    told = {n: read[n] for n in rule.in_account if naming and isinstance(read.get(n), str)}
    for path, value in paths_in(rule, as_given({**told, **given})):
        field = parameter_at(rule, path)
        is_usual = value == usual.get(path, as_given(field.default)) and not (in_full and value)
        if path[0] in people or (is_usual and not (path[0] in told and field.default is REQUIRED)):
            continue
        if isinstance(menu := core_of(field.kind), Offered):
            labels = menu.options(context)
            chosen = value if isinstance(value, list) else [value]
            value = ", ".join(cast_words(labels.get(v) or label_for(v or "–")) for v in chosen)
        else:
            with suppress(RpgkitError):
                value = field.parse(value, context)
            if in_full and isinstance(value, Record):  # Such as the roll that it follows.
                continue
        told_as = field.label if value is True else labelled(field.label, text_of(value) or "–")
        yield with_its_side(rule, path, told_as) if in_full else told_as


def with_its_side(rule: Rule[..., Any], path: tuple[str, ...], choice: str) -> str:
    """Both sides of a contest may have a skill, so the second says whose it is."""
    whose = rule.parameters[path[0]]
    if not isinstance(kind := whose.kind, Nested):
        return choice
    nested = ((p, p.kind) for p in rule.parameters.values() if isinstance(p.kind, Nested))
    first = next(p for p, other in nested if other.record is kind.record)
    return choice if first is whose else f"{whose.label} › {choice}"

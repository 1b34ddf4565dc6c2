"""Every message that a user can see, by the catalog that must translate it.

`python -m tests.messages` prints those that lack French, ready to paste into a `fr.po`.
"""

import ast
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import get_args

import typer

import rpgkit
from rpgkit.chance.pools.decks import Card
from rpgkit.chance.pools.pairing import Pairs
from rpgkit.chance.results.odds import fields_of as outcome_fields
from rpgkit.cli.app import app
from rpgkit.language import label_of, read_catalog
from rpgkit.play.moves.edits import EDITS
from rpgkit.rules import Derived, Erratum, Helping, PreparedScene, find_system
from rpgkit.rules.rulebook.system import _installed
from rpgkit.rules.values.hints import Question
from rpgkit.rules.values.kinds import Many, Maybe, WholeNumber
from rpgkit.rules.values.records import REQUIRED, Nested, fields_of
from rpgkit.widgets.parts.search import roll_dice

PACKAGE = Path(rpgkit.__file__).parent
KERNEL = PACKAGE / "locale" / "fr.po"
SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
REFUSALS = ["RpgkitError"]
for parent in REFUSALS:
    REFUSALS += re.findall(rf"^class (\w+)\({parent}\b", SOURCE, re.MULTILINE)
# The calls that take a message, and its place among their arguments.
TAKING = {
    **dict.fromkeys(("translate", "own_words", "phrase", "reason", "event"), 0),
    **dict.fromkeys(REFUSALS, 0),
    "spend": 1,
}
SYSTEMS = [find_system(name) for name in sorted(_installed())]


def catalog_of(system):
    return system.locale / "fr.po"


def french(path):
    return read_catalog(path) if path.exists() else {}


def labels(kind):
    if isinstance(kind, Many | Maybe):
        yield from labels(kind.kind)
    elif isinstance(kind, Nested):
        for field in fields_of(kind.record).values():
            yield from (field.english, field.own_label)
            yield from labels(field.kind)


def outcome_labels(annotation):
    if hasattr(annotation, "_fields"):
        yield from map(label_of, outcome_fields(annotation._make([None] * len(annotation._fields))))
    for part in get_args(annotation):
        yield from outcome_labels(part)


def rule_messages(rule):
    yield from (rule.english, rule.summary, rule.steps, rule.account)
    yield from outcome_labels(rule.signature.hints.get("return"))
    for parameter in rule.parameters.values():
        yield from (parameter.english, parameter.own_label)
        yield from vars(asked).values() if (asked := parameter.hint(Question)) else ()
        yield from labels(parameter.kind)
    # A formula names its symbols after the parameters themselves.
    for parameter in rule.parameters.values():
        if (
            rule.headline
            and parameter.default is REQUIRED
            and isinstance(parameter.kind, WholeNumber)
        ):
            yield label_of(parameter.name)


def unowned_messages(system):
    """The messages that do not know their game, and so must read the same in every game."""
    yield system.credit
    for chapter in system.chapters:
        yield chapter.title
        yield from (
            text
            for section in chapter.sections
            for text in (section.title, section.note, section.gm_call)
        )
    for group in (*system.sheet, *system.board):
        yield from (item.label for item in group.items if isinstance(item, Derived))
    for tactic in system.combat.tactics if system.combat else ():
        yield from (tactic.title or label_of(tactic.name), tactic.summary, tactic.leaves_out)
        yield from (habit.title for habit in tactic.habits)
    for setting in system.adjustable:
        yield from (setting.english, setting.text)
    for ruling in system.rules_by_ruling():
        yield ruling.text
        if isinstance(ruling, Erratum):
            yield from (ruling.printed, ruling.exact)


def messages_in(path):
    """However deep a call stands, and on either side of an `if`."""
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: n.lineno):
        place = TAKING.get(getattr(call.func, "id", None) or getattr(call.func, "attr", None))
        for given in () if place is None else call.args[place : place + 1]:
            for text in (given.body, given.orelse) if isinstance(given, ast.IfExp) else (given,):
                if isinstance(text, ast.Constant) and isinstance(text.value, str):
                    yield text.value


def all_messages():
    found = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*.py")):
        owner = next((catalog_of(s) for s in SYSTEMS if s.locale in path.parents), KERNEL)
        found[owner] += messages_in(path)
    for path in sorted(PACKAGE.rglob("*.html")):
        found[KERNEL] += re.findall(r'translate\("([^"]+)"', path.read_text(encoding="utf-8"))
    group = typer.main.get_command(app)
    for command in (group, *group.commands.values()):
        found[KERNEL] += [command.help, *(part.help for part in command.params)]
    found[KERNEL] += [
        "Character",
        "Table",
        "House rules",
        "Added rules",
        *vars(Helping()).values(),
        *labels(Nested(PreparedScene)),
        *outcome_labels(Pairs),
        *outcome_labels(Card),
    ]
    for rule in (*EDITS.values(), rpgkit.dice_lab, roll_dice):
        found[KERNEL] += rule_messages(rule)
    for system in SYSTEMS:
        found[catalog_of(system)] += [*unowned_messages(system), *labels(Nested(system.scene))]
        found[catalog_of(system)] += [group.title for group in (*system.sheet, *system.board)]
        for table in system.tables:
            words = [table.english, *table.own_words().values(), *labels(Nested(table._row))]
            found[catalog_of(system)] += words
        for rule in system.rules.values():
            shared = rule.__module__.startswith("rpgkit.rules")
            found[KERNEL if shared else catalog_of(system)] += rule_messages(rule)
    return {
        path: list(dict.fromkeys(text for text in texts if text and text.strip()))
        for path, texts in found.items()
    }


def untranslated():
    return {
        path: [text for text in texts if text not in french(path) and text not in french(KERNEL)]
        for path, texts in all_messages().items()
    }


if __name__ == "__main__":
    for path, texts in untranslated().items():
        for text in texts:
            print(f"# {path.relative_to(PACKAGE)}")
            print(f'msgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""\n')

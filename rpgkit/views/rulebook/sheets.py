"""Sheets and boards as they read with no kernel, and as they print."""

from collections.abc import Sequence
from typing import Any

from rpgkit.language import cast_words, translate
from rpgkit.rules import Character, Derived, Diagram, Field, Group, Record, Report, Tag
from rpgkit.rules.rulebook.system import System, edition_shown
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.records import fields_of
from rpgkit.views.drawing.blocks import Block, Columns, Facts, Heading, Paragraph
from rpgkit.views.drawing.formats import labelled, text_of


def describe_character(character: Character, edition: System | None = None) -> list[Block]:
    """At a table, the sheet is laid out as its `edition` says, and names the house rules."""
    system = edition or edition_shown(character)
    with system.speaking(lambda: character):
        groups = describe_groups(system.sheet, character)
        ours = [Paragraph(text, "marked") for text in system.departures()]
        return [
            Heading(text_of(character), system.title),
            *groups,
            *ours,
            *describe_advice(character),
        ]


def describe_advice(character: Character) -> list[Block]:
    return [Paragraph(advice, "warning") for advice in character.advice()]


def describe_groups(groups: Sequence[Group], record: Record) -> list[Block]:
    """Narrow groups stand side by side. One that holds a wide table or a map stands alone."""
    blocks: list[Block] = []
    narrow: list[list[Block]] = []
    for group in groups:
        parts = _describe_group(group, record)
        folded = any(isinstance(item, Field) and item.briefs for item in group.items)
        if folded or any(
            isinstance(p, Diagram) or (isinstance(p, Report) and p.columns[4:]) for p in parts
        ):
            blocks += [Columns(narrow), *parts]
            narrow = []
        elif parts:
            narrow.append(parts)
    return [*blocks, Columns(narrow)]


def describe_derived(item: Derived, record: Record) -> list[Block]:
    with Running(record, type(record).__module__):
        value = item.value(record)
    if value is None:
        return []
    if isinstance(value, Report | Diagram):
        return [value]
    if isinstance(value, Tag) and value.tone == "bad":
        return [Paragraph(labelled(translate(item.label), value.text), "warning")]
    value = value.text if isinstance(value, Tag) else value
    return [Facts([(translate(item.label), text_of(value))])]


def _describe_group(group: Group, record: Record) -> list[Block]:
    blocks: list[Block] = []
    for item in group.items:
        if isinstance(item, Derived):
            described = describe_derived(item, record)
        else:
            described = _describe_field(item, record, alone=len(group.items) == 1)
        for block in described:
            if blocks and isinstance(block, Facts) and isinstance(blocks[-1], Facts):
                block = Facts([*blocks[-1].pairs, *block.pairs])
                blocks.pop()
            blocks.append(block)
    return [Heading(translate(group.title), minor=True), *blocks] if blocks else []


def _describe_field(item: Field, record: Record, alone: bool) -> list[Block]:
    value, label = getattr(record, item.name), fields_of(type(record))[item.name].label
    is_the_title = isinstance(record, Character) and item.name == "name"
    if item.edit_only or is_the_title or not _says_something(value):
        return []
    if item.briefs:
        lines = [
            (cast_words(brief.text), cast_words(brief.detail)) for brief in item.briefs(record)
        ]
        return [Report("", ["" if alone else label, ""], lines)]
    if isinstance(value, tuple) and isinstance(value[0], Record):
        return [_table("" if alone else label, value)]
    if isinstance(value, Record):
        inner = fields_of(type(value))
        pairs = [
            (inner[name].label, text_of(part)) for name, part in value if _says_something(part)
        ]
        return [Facts(pairs)] if alone or any(part for _, part in value) else []
    top = f" / {item.maximum(record)}" if item.maximum else ""
    return [Facts([(label, text_of(value) + top)])]


def _says_something(value: object) -> bool:
    return value is not False and value not in ("", (), None)


def _table(label: str, entries: Sequence[Record]) -> Report:
    first, *others = fields_of(type(entries[0])).values()
    used = [first, *(f for f in others if any(getattr(entry, f.name) for entry in entries))]
    rows = [[_cell(getattr(entry, field.name)) for field in used] for entry in entries]
    return Report("", [label or first.label, *(field.label for field in used[1:])], rows)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "✓" if value else ""
    return cast_words(value) if isinstance(value, str) else value

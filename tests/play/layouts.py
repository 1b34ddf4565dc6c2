"""Records typed as TOML in random layouts, with a comment wherever one fits, and random edits."""

import json
from contextlib import suppress
from enum import Enum

from rpgkit import RpgkitError
from rpgkit.rules import Record
from rpgkit.rules.values.records import fields_of

TEXTS = ["Rope", "a # b", 'say "x", ]', "l'été = [1]", "two\n[lines]\n# here", "back\\", "\x1b\x7f"]


def mark(entry):
    """How a reader tells an entry of a list from the others."""
    return getattr(entry, "name", "") or repr(entry)


def stands(record, owner):
    """Whether a path of fields and (mark, how many had it) still leads to something."""
    for step in owner:
        if isinstance(step, str):
            record = getattr(record, step)
        else:
            alike = [entry for entry in record if mark(entry) == step[0]]
            record = alike[0] if len(alike) >= step[1] else None
        if record is None or record == ():
            return False
    return True


class Typist:
    """`owners` says what each comment is about. That of the whole file is ()."""

    def __init__(self, random):
        self.random, self.owners = random, {}

    def maybe(self, text, chance=0.3):
        return text if self.random.random() < chance else ""

    def comment(self, owner, before="", after=""):
        if not self.maybe("yes"):
            return ""
        self.owners[name := f"<{len(self.owners)}>"] = owner
        return f"{before}# {name}{self.maybe(' it, [is] = a # note')}{self.maybe(chr(39))}{after}"

    def line(self, text, owner, indent=""):
        apart = self.maybe("\n") + self.comment(owner[:-1], "\n", "\n\n")
        above = self.comment(owner, indent, "\n")
        return f"{apart}{above}{indent}{text}{self.comment(owner, '  ')}\n"

    def key(self, *names):
        forms = ["{}", "{}", "{}", '"{}"', "'{}'"]
        keys = (self.random.choice(forms).format(name) for name in names)
        return self.random.choice([".", " . "]).join(keys)

    def pair(self, names, text):
        return self.key(*names) + self.random.choice([" = ", "=", "\t=  "]) + text

    def fields(self, record):
        """Those at their default may be left out."""
        fields, follows = fields_of(type(record)), record.starting_values()
        typed = [
            (name, value)
            for name, value in record
            if value is not None
            and (value != follows.get(name, fields[name].default) or self.maybe("typed", 0.15))
        ]
        self.random.shuffle(typed)
        return typed

    def entries(self, entries, owner):
        marks = list(map(mark, entries))
        return [(entry, (*owner, (mark(entry), marks.count(mark(entry))))) for entry in entries]

    def value(self, value, owner):
        if isinstance(value, Record):
            with suppress(RpgkitError):
                [(name, first), *_] = value
                if (
                    type(first) is str
                    and self.maybe("bare")
                    and type(value)(**{name: first}) == value
                ):
                    return self.value(first, owner)
            return "{" + self.maybe(" ") + ", ".join(self.pairs(value, owner)) + "}"
        if isinstance(value, tuple):
            return self.array(self.entries(value, owner), owner)
        value = value.value if isinstance(value, Enum) else value
        if isinstance(value, str) and value.replace("\n", "").isprintable() and "'" not in value:
            quotes = self.maybe("'''\n") or ("" if "\n" in value else self.maybe("'"))
            if quotes:
                return quotes + value + quotes.strip()
        return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")

    def pairs(self, record, owner, prefix=()):
        for name, value in self.fields(record):
            inner = (*owner, name)
            if isinstance(value, Record) and self.maybe("dotted"):
                yield from self.pairs(value, inner, (*prefix, name))
            else:
                yield self.pair((*prefix, name), self.value(value, inner))

    def array(self, entries, owner):
        if self.maybe("one line"):
            return "[" + ", ".join(self.value(*entry) for entry in entries) + "]"
        text, indent = "[", self.random.choice(["", "  ", "\t"])
        opened = self.maybe("the first entry follows the bracket", 0.15)
        text += "" if opened else self.comment(owner, " ") + "\n"
        while entries:
            row, entries = entries[: (count := self.random.choice([1, 1, 2, 3]))], entries[count:]
            typed = ", ".join(self.value(*entry) for entry in row)
            comma = "," if entries else self.maybe(",", 0.7)
            if not entries and self.maybe("the bracket follows the last entry", 0.15):
                return f"{text}{typed}{comma}]"
            late = comma and self.maybe("the comma starts the next line", 0.1)
            text += self.line(typed + ("" if late else comma), self.random.choice(row)[1], indent)
            text += late and ", "
        return text + self.comment(owner, indent, "\n") + "]"

    def table(self, record, owner=(), path=(), prefix=()):
        """Its lines, and its sections."""
        lines, sections = "", []
        for name, value in self.fields(record):
            inner, keys = (*owner, name), (*path, *prefix, name)
            listed = isinstance(value, tuple) and value and isinstance(value[0], Record)
            if isinstance(value, Record) and self.maybe("dotted"):
                more, below = self.table(value, inner, path, (*prefix, name))
                lines, sections = lines + more, [*sections, *below]
            elif isinstance(value, Record) and self.maybe("section", 0.6):
                sections.append([self.section("[{}]", value, inner, keys)])
            elif listed and self.maybe("sections", 0.6):
                each = self.entries(value, inner)
                sections.append([self.section("[[{}]]", *entry, keys) for entry in each])
            else:
                pair = self.pair((*prefix, name), self.value(value, inner))
                lines += self.line(pair, inner, self.maybe("  ", 0.1))
        return lines, sections

    def section(self, brackets, record, owner, path):
        lines, sections = self.table(record, owner, path)
        if sections and not lines and brackets == "[{}]" and self.maybe("no header", 0.5):
            return self.mixed(sections)
        header = self.line(brackets.format(self.maybe(" ") + self.key(*path)), owner)
        return header + lines + self.comment(owner, "", "\n\n") + self.mixed(sections)

    def mixed(self, sections):
        """The sections of several lists may alternate."""
        text = ""
        while sections := [each for each in sections if each]:
            text += self.random.choice(sections).pop(0)
        return text

    def file(self, record, header):
        lines, sections = self.table(record)
        top = "".join(self.line(f"{key} = {json.dumps(header[key])}", ()) for key in header)
        text = top + lines + self.mixed(sections) + self.comment((), "", "\n")
        text = text.rstrip("\n") if self.maybe("no final newline") else text
        return text.replace("\n", self.random.choice(["\n", "\r\n"]))


def edit(random, value, kind=None):
    """Another value. It may be one that the system refuses."""
    if isinstance(value, Record):
        fields = fields_of(type(value))
        # Lists and tables are where layouts differ.
        weights = [8 if v and isinstance(v, tuple | Record) else 1 for _, v in value]
        [name] = random.choices(list(fields), weights)
        emptied = type(fields[name].kind).__name__ == "Maybe" and random.random() < 0.3
        inner = None if emptied else edit(random, getattr(value, name), fields[name].kind)
        return value.changed(**{name: inner})
    if isinstance(value, tuple):
        entries, spot = list(value), random.randrange(len(value) or 1)
        match random.choice(
            ["add", "add", "drop", "drop", "shuffle", "edit", "edit", "edit", "clear"]
        ):
            case "drop" if entries:
                del entries[spot]
            case "shuffle" if entries:
                random.shuffle(entries)
            case "edit" if entries:
                entries[spot] = edit(random, entries[spot])
            case "clear":
                entries = []
            case _:
                new = random.choice(TEXTS)
                if entries and hasattr(entries[spot], "changed") and hasattr(entries[spot], "name"):
                    new = entries[spot].changed(name=new)
                entries.insert(random.randint(0, len(entries)), new)
        return entries
    if isinstance(value, Enum):
        return random.choice(list(type(value)))
    if isinstance(value, bool):
        return not value
    return random.choice(TEXTS) if isinstance(value, str) else (value or 2) + random.choice([-1, 1])


def edited(random, record):
    for _ in range(random.choice([1, 3, 12])):
        with suppress(RpgkitError):
            record = edit(random, record)
    return record

"""What a release promises: names, signatures, rule ids, choices, fields and flags.

`python -m tests.test_public_surface` pins what has been added. It never unpins anything.
"""

import inspect
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import get_args

import typer

from book.public_modules import HANDED_OUT, MODULES
from rpgkit.cli.app import app
from rpgkit.rules import Rule
from rpgkit.rules.kinds import Choice, Many, Maybe
from rpgkit.rules.records import REQUIRED, Nested, fields_of, plain
from tests.messages import SYSTEMS

PINNED = Path(__file__).with_name("public_surface.txt")
SIMPLE = int | str | None


def default_text(value):
    return f"={plain(value)!r}" if isinstance(value, SIMPLE) else "=…"


def signature(function):
    for p in inspect.signature(function).parameters.values():
        bare = str(p.replace(annotation=p.empty, default=p.empty))
        keyword = "*:" if p.kind is p.KEYWORD_ONLY else ""
        if p.name not in ("self", "cls"):
            yield keyword + bare + ("" if p.default is p.empty else default_text(p.default))


def kind_surface(owner, kind):
    """The choices and fields that arguments and files may hold."""
    if isinstance(kind, Many | Maybe):
        yield from kind_surface(owner, kind.kind)
    elif isinstance(kind, Choice):
        yield f"{owner} choices {kind.enum.__name__}", [member.value for member in kind.enum]
    elif isinstance(kind, Nested):
        fields = fields_of(kind.record)
        yield f"{owner} fields {kind.record.__name__}", list(fields)
        for field in fields.values():
            yield from kind_surface(owner, field.kind)


def outcome_surface(owner, annotation):
    if hasattr(annotation, "_fields"):
        yield f"{owner} outcome {annotation.__name__}", list(annotation._fields)
    if inspect.isclass(annotation) and issubclass(annotation, Enum):
        yield from kind_surface(owner, Choice(annotation))
    for part in (*get_args(annotation), *getattr(annotation, "__annotations__", {}).values()):
        if hasattr(annotation, "_fields") or get_args(annotation):
            yield from outcome_surface(owner, part)


def name_surface(name, value):
    if isinstance(value, Rule):
        owner, parameters = name.rpartition(".")[0], value.parameters.values()
        yield (
            f"{name} {value.nature}",
            [
                p.name + ("" if p.default is REQUIRED else default_text(p.default))
                for p in parameters
            ],
        )
        yield from outcome_surface(owner, value._signature.hints.get("return"))
        for parameter in parameters:
            yield from kind_surface(owner, parameter.kind)
    elif inspect.isfunction(value):
        yield name, list(signature(value))
    else:
        yield name, []
        for key, member in list(vars(value).items()) if inspect.isclass(value) else ():
            method = getattr(member, "__func__", member)
            if key == "model_post_init" or (key == "__init__" and value.__name__ in HANDED_OUT):
                continue
            if inspect.isfunction(method) and (key[0] != "_" or key == "__init__"):
                yield f"{name}.{key}", list(signature(method))
            elif isinstance(member, property | cached_property) and key[0] != "_":
                yield f"{name}.{key}", []


def surface():
    found = []
    for module in map(import_module, [*MODULES, *(system._package for system in SYSTEMS)]):
        for name in module.__all__:
            found += name_surface(f"{module.__name__}.{name}", getattr(module, name))
    for system in SYSTEMS:
        found += kind_surface(system._package, Nested(system.scene))
        found.append((f"{system._package} tables", [table.id for table in system.tables]))
    for name, command in typer.main.get_command(app).commands.items():
        found.append(
            (f"$ rpgkit {name}", [o for p in command.params for o in (*p.opts, *p.secondary_opts)])
        )
    return {f"{name}: {' '.join(parts)}".strip() for name, parts in found}


def broken(pinned, present):
    """The pinned lines that no present line repeats, or extends at its end."""
    gone = pinned - present
    return sorted(old for old in gone if not any(new.startswith(f"{old} ") for new in present))


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def test_nothing_that_was_promised_is_gone():
    assert broken(pinned(), surface()) == []


def test_nothing_becomes_public_by_accident():
    assert sorted(surface() - pinned()) == [], "if it is meant: python -m tests.test_public_surface"


def test_a_renamed_parameter_is_a_break_and_an_added_one_is_not():
    assert broken({"f: a b=1"}, {"f: a c=1"}) == ["f: a b=1"]
    assert broken({"f: a b=1"}, {"f: a b=1 c=2"}) == []


if __name__ == "__main__":
    lines = surface()
    lines |= set(broken(pinned(), lines)) if PINNED.exists() else set()
    PINNED.write_text("\n".join(sorted(lines)) + "\n", encoding="utf-8")

"""The reference pages of the site, written from the code at each build."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from rpgkit.rules import Rule, System, find_system
from rpgkit.views.rules import parameter_table, ruling_text

MODULES = ("rpgkit", "rpgkit.chance", "rpgkit.rules", "rpgkit.play", "rpgkit.views", "rpgkit.testing")
# rpgkit makes these itself, so their constructors are not public.
HANDED_OUT = ("Comparison", "Deck", "Entry", "Forecast", "Forecasts", "Moment", "Odds", "Pool", "Roll", "Step")


def write_reference(folder: Path, games: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    pages = {f"rules-{game}": system_page(find_system(game)) for game in games}
    for name, paragraphs in {**pages, "python": python_page()}.items():
        (folder / f"{name}.md").write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def system_page(system: System) -> Iterator[str]:
    yield f"# Rules of {system.title}"
    yield f"{system.credit}\n\n```python\nfrom rpgkit.systems import {system.id}\n```"
    yield "Call a calculation or a check. Give a move to `game.play`."
    for chapter in system.chapters:
        own = [
            r for section in chapter.sections for r in section.rules if r.section == section.title
        ]
        yield from [f"## {chapter.title}"] * bool(own)
        for rule in dict.fromkeys(own):
            yield from rule_entry(rule)
    package = import_module(system._package)
    yield "## Other names"
    for name in package.__all__:
        if name not in system.rules and name != "SYSTEM":
            yield from entry(f"{system.id}.{name}", getattr(package, name), "###")


def rule_entry(rule: Rule[..., Any]) -> Iterator[str]:
    yield f"### {rule.title}"
    yield f"`{rule.id}` is a {rule.nature.label.lower()}. {rule.summary}"
    if rows := parameter_table(rule).rows:
        lines = [f"| `{name}` | {accepts} | {default} |" for name, accepts, default in rows]
        yield "\n".join(["| Parameter | Accepts | Default |", "|---|---|---|", *lines])
    yield from (f"*{ruling_text(ruling)}*" for ruling in rule.rulings)


def python_page() -> Iterator[str]:
    yield "# Python names"
    yield "These names are public, with the rules of each game. Everything else may change."
    seen: list[object] = []
    for module in map(import_module, MODULES):
        yield f"## {module.__name__}"
        for name in getattr(module, "__all__", ()):
            if (value := getattr(module, name)) not in seen:
                seen.append(value)
                yield from entry(name, value, "###")


def entry(name: str, value: Any, level: str) -> Iterator[str]:
    yield f"{level} {name}"
    if inspect.isfunction(value):
        yield f"`{name}{signature(value)}`"
    if hasattr(value, "__members__"):
        yield ", ".join(f"`{member.value}`" for member in value)
        return
    doc = inspect.getdoc(value) or ""
    yield re.sub(r"^>>>.*", r"```pycon\n\g<0>\n```", doc, count=1, flags=re.M | re.S)
    if inspect.isclass(value):
        yield "\n".join(members(value))


def members(kind: type) -> Iterator[str]:
    if fields := getattr(kind, "model_fields", None) or getattr(kind, "__dataclass_fields__", ()):
        yield "- Fields: " + ", ".join(f"`{name}`" for name in fields if name[0] != "_")
    for name, member in list(vars(kind).items()):
        method = getattr(member, "__func__", member)
        built_by_users = name == "__init__" and kind.__name__ not in HANDED_OUT
        if inspect.isfunction(method) and (not name.startswith(("_", "model_")) or built_by_users):
            call = kind.__name__ if name == "__init__" else f".{name}"
            yield f"- `{call}{signature(method)}` {first_paragraph(method)}"
        elif isinstance(member, property) and name[0] != "_":
            yield f"- `.{name}` {first_paragraph(member)}"


def signature(function: Any) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name not in ("self", "cls")]
    return re.sub(r"<[^>]*>+", "…", str(inspect.Signature(bare)))


def first_paragraph(member: Any) -> str:
    return " ".join((member.__doc__ or "").split("\n\n")[0].split())

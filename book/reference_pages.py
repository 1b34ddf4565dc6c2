"""The reference pages of the site, written from the code at each build."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from navigation import link, title_of
from page_words import say
from public_modules import HANDED_OUT, INTERNAL, MODULES
from reference_examples import examples_of

from rpgkit.language import translate
from rpgkit.rules import Rule, System, find_system
from rpgkit.views.drawing.blocks import Fold
from rpgkit.views.drawing.html import to_html
from rpgkit.views.rulebook.lessons import lessons_of
from rpgkit.views.rulebook.rules import parameter_table, ruling_text


def write_reference(folder: Path, games: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    pages = {f"rules-{game}": system_page(find_system(game), folder) for game in games}
    for name, paragraphs in {**pages, "python": python_page()}.items():
        (folder / f"{name}.md").write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def system_page(system: System, folder: Path) -> Iterator[str]:
    yield "# " + say("Rules of {game}", game=system.title)
    yield f"{translate(system.credit)}\n\n```python\nfrom rpgkit.systems import {system.id}\n```"
    yield say(
        "A **calculation** gives a value, and a **check** throws dice: call them. "
        "A **move** changes a game: give it to `game.play`. "
        "The examples use the ready-made characters."
    )
    game = folder.parents[1] / system.id
    examples = examples_of(system, game)
    # The English book says which page it is, in every edition.
    lessons = {name: game / part.page.name for name, part in lessons_of(system).items()}
    links = {page: link(title_of(page), page, folder) for page in set(lessons.values())}
    for chapter in system.chapters:
        own = [
            r
            for section in chapter.sections
            for r in section.rules
            if r.system.sections[r.name] == section.title
        ]
        if own:
            yield f"## {translate(chapter.title)}"
        for rule in dict.fromkeys(own):
            lesson = links[lessons[rule.name]] if rule.name in lessons else ""
            example = to_html(examples.get(rule.name, []))
            yield from rule_entry(rule, example, lesson)
    package = import_module(system.package)
    yield "## " + say("Other names")
    for name in package.__all__:
        if name not in system.rules and name != "SYSTEM":
            yield from entry(f"{system.id}.{name}", getattr(package, name), "###")


def rule_entry(rule: Rule[..., Any], example: str, lesson: str) -> Iterator[str]:
    yield f"### {rule.title}"
    about = [f"`{rule.id}`", rule.nature.label]
    yield " · ".join([*about, say("Lesson: {link}", link=lesson)] if lesson else about)
    yield rule.words
    yield from (f"*{ruling_text(ruling)}*" for ruling in rule.rulings)
    parameters = [Fold(say("Parameters"), [parameter_table(rule)])] if rule.parameters else []
    yield f'```{{raw}} html\n<div class="rule-example">{example}{to_html(parameters)}</div>\n```'


def python_page() -> Iterator[str]:
    yield "# " + say("Python names")
    yield say("These names are public, with the rules of each game. Everything else may change.")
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
        names = ", ".join(f"`{name}`" for name in fields if name[0] != "_")
        yield "- " + say("Fields: {names}", names=names)
    for name, member in list(vars(kind).items()):
        if name in INTERNAL.get(kind.__name__, ()):
            continue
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

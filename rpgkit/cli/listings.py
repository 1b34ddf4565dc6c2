"""`rpgkit rules`, `rpgkit new`, `rpgkit sheet` and `rpgkit screen`."""

from pathlib import Path
from typing import Any

from rpgkit.cli.dice import print_json
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import files, load, save
from rpgkit.rules import PreparedScene, Report, Rule, find_system
from rpgkit.rules.records import REQUIRED, plain
from rpgkit.rules.system import system_ids
from rpgkit.views.blocks import Block, Heading
from rpgkit.views.documents import describe_in_full
from rpgkit.views.html import to_page
from rpgkit.views.rules import describe_screen, ruling_text
from rpgkit.views.text import harmless, to_text


def rules(system_id: str | None, as_json: bool) -> None:
    systems = [find_system(name) for name in ([system_id] if system_id else system_ids())]
    if as_json:
        print_json([_record(rule) for system in systems for rule in system.rules.values()])
        return
    columns = translate("Rule"), translate("Kind"), translate("Name")
    for system in systems:
        rows = [(rule.id, rule.nature, rule.title) for rule in system.rules.values()]
        print(to_text([Heading(system.title), Report("", columns, rows)]), end="\n\n")


def _record(rule: Rule[..., Any]) -> dict[str, Any]:
    parameters = [
        {"name": p.name, "accepts": p.kind.describe(), "required": p.default is REQUIRED}
        | ({} if p.default is REQUIRED else {"default": plain(p.default)})
        for p in rule.parameters.values()
    ]
    return {
        "id": rule.id,
        "kind": rule.nature.value,
        "title": rule.title,
        "summary": translate(rule.summary),
        "section": translate(rule.section),
        "parameters": parameters,
        "rulings": [ruling_text(ruling) for ruling in rule.rulings],
    }


def new(system_id: str, file: Path) -> None:
    system = find_system(system_id)
    if file.exists():
        raise RpgkitError("{name} already exists. Choose another name.", name=file)
    # A filled-in sheet shows how each kind of entry is written, which a blank one cannot.
    model = system.ready_made[0] if system.ready_made else system.new_character(file.stem)
    save(model.changed(name=file.stem), file)
    print(harmless(translate("Wrote {name}.", name=file)))


def sheet(file: Path, html: Path | None) -> None:
    character = load(file)
    if html and html.exists() and html.samefile(file):
        raise RpgkitError("The page would replace the character. Choose another name.")
    _show(
        describe_in_full(character),
        file.stem if isinstance(character, PreparedScene) else character.name,
        html,
    )


def screen(system_id: str, html: Path | None) -> None:
    system = find_system(system_id)
    _show(describe_screen(system.screen()), system.title, html)


def _show(blocks: list[Block], title: str, html: Path | None) -> None:
    if html is None:
        print(to_text(blocks))
        return
    with files.about(html):
        files.write_whole(html, to_page(blocks, title).encode())
    print(harmless(translate("Wrote {name}.", name=html)))

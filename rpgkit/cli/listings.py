"""`rpgkit rules`, `rpgkit new`, `rpgkit sheet` and `rpgkit screen`."""

from pathlib import Path
from typing import Any

from rpgkit.cli.dice import print_json
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import load, save
from rpgkit.play.storage import files
from rpgkit.rules import Report, Rule, find_system
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.rules.values.records import REQUIRED, plain
from rpgkit.views.drawing.blocks import Heading
from rpgkit.views.drawing.text import harmless, to_text
from rpgkit.views.pages import in_full, write_page
from rpgkit.views.rulebook.rules import ruling_text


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
        "summary": rule.words,
        "section": translate(rule.system.sections[rule.name]),
        "parameters": parameters,
        "rulings": [ruling_text(ruling) for ruling in rule.rulings],
    }


def new(system_id: str, file: Path) -> None:
    system = find_system(system_id)
    if files.located(file).exists():
        raise RpgkitError("{name} already exists. Choose another name.", name=file)
    # A filled-in sheet shows how each kind of entry is written, which a blank one cannot.
    model = system.ready_made[0] if system.ready_made else system.new_character(file.stem)
    save(model.changed(name=file.stem), file)
    print(harmless(translate("Wrote {name}.", name=file)))


def sheet(file: Path, html: Path | None) -> None:
    _show(load(file), html)


def screen(system_id: str, html: Path | None) -> None:
    _show(find_system(system_id).screen(), html)


def _show(shown: object, html: Path | None) -> None:
    if html is None:
        print(to_text(in_full(shown)))
        return
    write_page(shown, html)
    print(harmless(translate("Wrote {name}.", name=html)))

"""`rpgkit rules`, `rpgkit new`, `rpgkit sheet` and `rpgkit screen`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rpgkit.cli.dice import print_json
from rpgkit.cli.games import Games, marked_text, own_rules
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import Game, save
from rpgkit.play.storage import files
from rpgkit.rules import Character, Report, Rule, System
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.rules.rulebook.variants import in_edition
from rpgkit.rules.values.records import REQUIRED, plain
from rpgkit.views.drawing.blocks import Heading
from rpgkit.views.drawing.text import harmless
from rpgkit.views.pages import in_full, write_page
from rpgkit.views.rulebook.rules import ruling_text


def rules(system_id: str | None, as_json: bool) -> None:
    systems = [Games().system(name) for name in ([system_id] if system_id else system_ids())]
    if as_json:
        print_json([_record(system, rule) for system in systems for rule in system.rules.values()])
        return
    columns = translate("Rule"), translate("Kind"), translate("Name")
    for system in systems:
        rows = [(_id(system, rule), rule.nature, rule.title) for rule in system.rules.values()]
        print(marked_text([Heading(system.title), Report("", columns, rows)], system), end="\n\n")


def _id(system: System, rule: Rule[..., Any]) -> str:
    return f"{system.id}.{rule.name}" if system.edition else rule.id


def _record(system: System, rule: Rule[..., Any]) -> dict[str, Any]:
    parameters = [
        {"name": p.name, "accepts": p.kind.describe(), "required": p.default is REQUIRED}
        | ({} if p.default is REQUIRED else {"default": plain(p.default)})
        for p in rule.parameters.values()
    ]
    return {
        "id": _id(system, rule),
        "kind": rule.nature.value,
        "title": rule.title,
        "summary": rule.words,
        "section": translate(rule.system.sections[rule.name]),
        "parameters": parameters,
        "rulings": [ruling_text(ruling) for ruling in rule.rulings],
    } | ({"house_rule": rule.name in own_rules(system)} if system.edition else {})


def new(system_id: str, file: Path) -> None:
    system = Games().system(system_id)
    if files.located(file).exists():
        raise RpgkitError("{name} already exists. Choose another name.", name=file)
    # A filled-in sheet shows how each kind of entry is written, which a blank one cannot.
    model = system.ready_made[0] if system.ready_made else system.new_character(file.stem)
    save(model.changed(name=file.stem), file)
    print(harmless(translate("Wrote {name}.", name=file)))


def sheet(file: Path, html: Path | None, own: Sequence[Path] | None) -> None:
    games = Games(own)
    found = games.load(file)
    system = games.playing(found) if isinstance(found, Character) else None
    if system and system.edition:
        # A sheet alone knows no house rules: a table does.
        scene = in_edition(system, system.scene(characters=(found,)))
        found = Game.at(system, scene).sheet(found.name)
    _show(found, html, system)


def screen(system_id: str, html: Path | None) -> None:
    _show(Games().system(system_id).screen(), html)


def _show(shown: object, html: Path | None, system: System | None = None) -> None:
    if html is None:
        print(marked_text(in_full(shown), system))
        return
    write_page(shown, html)
    print(harmless(translate("Wrote {name}.", name=html)))

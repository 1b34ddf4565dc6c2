"""`rpgkit table`."""

from pathlib import Path

from rpgkit.language import translate
from rpgkit.play.storage.table_files import find_table, load_table
from rpgkit.rules import Report, find_system
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.views.drawing.text import harmless, to_text
from rpgkit.views.rulebook.tables import describe_table, export_table


def table(table_id: str | None, file: Path | None, export: Path | None) -> None:
    if table_id is None or not ("." in table_id or file or export):
        systems = map(find_system, [table_id] if table_id else system_ids())
        rows = [(known.id, known.title) for system in systems for known in system.tables]
        print(to_text([Report("", ("id", translate("Name")), rows)]))
        return
    found = load_table(find_table(table_id), file)
    if export:
        export_table(found, export)
        print(harmless(translate("Wrote {name}.", name=export)))
    else:
        print(to_text(describe_table(found)))

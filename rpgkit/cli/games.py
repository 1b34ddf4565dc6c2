"""What a command's words mean, once the user's own variants and games are loaded."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rpgkit.cli.own_files import is_file, load_system
from rpgkit.errors import RpgkitError, unknown, within
from rpgkit.language import fold, translate
from rpgkit.rules import Character, Rule, System, find_system
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.rules.values.kinds import pick
from rpgkit.views.drawing.blocks import Block, Paragraph
from rpgkit.views.drawing.text import to_text


class Games:
    """A variant answers to its own id, and to that of each game that it comes from."""

    def __init__(self, files: Sequence[Path] | None = None) -> None:
        self.own = [load_system(file) for file in files or ()]

    def system(self, word: str) -> System:
        """By its id or its file."""
        if is_file(word):
            self.own.append(load_system(word))
            return self.own[-1]
        if found := self._answering_to(word):
            return found
        ids = sorted({*system_ids(), *(system.id for system in self.own)})
        if self.own and fold(word) not in map(fold, ids):
            raise within(translate("system"), unknown(word, ids))
        return find_system(word)

    def _answering_to(self, id: str) -> System | None:
        ids = {fold(base.id): system for system in self.own for base in system.lineage}
        return ids.get(fold(id))

    def owns(self, rule_id: str) -> bool:
        return self._answering_to(rule_id.rpartition(".")[0]) is not None

    def rule(self, word: str) -> tuple[System, Rule[..., Any]]:
        id, _, name = word.rpartition(".")
        system = self.system(id)
        return system, system.rules[pick(name, {known: known for known in system.rules})]

    def load(self, path: str | Path) -> Any:
        """As `rpgkit.load`, but a sheet of the stock game is read as the variant's."""
        from rpgkit.play import load
        from rpgkit.play.storage import characters, files
        from rpgkit.play.storage.toml_text import LARGEST_FILE, split_header

        with files.about(path):
            header, values = split_header(files.read_bytes(files.located(path), LARGEST_FILE))
            id = header.get("system")
            ours = self._answering_to(str(id))
            if ours and ours.edition and header.keys() == {"format", "system"}:
                files.require_format(header["format"], characters.FORMAT)
                return ours.character.model_validate(values)
            if isinstance(id, str) and fold(id) not in map(fold, system_ids()):
                raise RpgkitError(
                    "{problem} For a game of your own, add --with and its Python file.",
                    problem=within(translate("system"), unknown(id, system_ids())),
                )
        return load(path)

    def character(self, path: str) -> Character:
        if not isinstance(found := self.load(path), Character):
            raise RpgkitError("{name} is not a character's file.", name=path)
        return found

    def playing(self, who: Character) -> System | None:
        """The last of the user's own that has such sheets."""
        return next((s for s in reversed(self.own) if type(who) is s.character), None)


def marked_text(blocks: Sequence[Block], system: System | None) -> str:
    """The text, then each house rule that it does not name yet."""
    said = " ".join(to_text(blocks).split())
    ours = system.departures() if system else []
    unsaid = [text for text in ours if " ".join(text.split()) not in said]
    return to_text([*blocks, *(Paragraph(text, "marked") for text in unsaid)])


def own_rules(system: System) -> list[str]:
    """The names of those that it replaces or adds."""
    return [name for name, rule in system.rules.items() if rule != system.stock.rules.get(name)]


def json_mark(system: System | None) -> dict[str, Any]:
    if not (system and system.edition):
        return {}
    ours = {"variant": system.id, "settings": dict(system.house_rules), "rules": own_rules(system)}
    return {"house_rules": ours}

"""The contents of a rulebook."""

from typing import Any

from rpgkit.rules.calling.definitions import Rule


class Section:
    """A section of a rulebook, with the rules that implement it or a note that says why none do.

    `gm_call` says which of its rules are left to the game master.
    """

    def __init__(
        self, title: str, *rules: Rule[..., Any], note: str = "", gm_call: str = ""
    ) -> None:
        self.title, self.rules, self.note, self.gm_call = title, rules, note, gm_call


class Chapter:
    """A chapter of a rulebook."""

    def __init__(self, title: str, *sections: Section) -> None:
        self.title, self.sections = title, sections

    @property
    def rules(self) -> list[Rule[..., Any]]:
        return list(dict.fromkeys(rule for section in self.sections for rule in section.rules))

"""What an author needs to write rules, sheets and whole systems."""

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.definitions import Rule, rule
from rpgkit.rules.documents import Document
from rpgkit.rules.hints import Among, Between, Guide, Label, Prose, Suggest, Unlisted
from rpgkit.rules.records import Character, Record, Scene, named, names, replacing
from rpgkit.rules.reports import Diagram, Percent, Place, Report, Token, signed
from rpgkit.rules.rulings import Erratum, Ruling, StandIn
from rpgkit.rules.sheets import Brief, Derived, Field, Group
from rpgkit.rules.system import Chapter, Section, System, find_system
from rpgkit.rules.tables import SceneWithTables, Table
from rpgkit.rules.teaching import difficulty_picker, guess_odds, odds_table, rule_on
from rpgkit.rules.terms import Term
from rpgkit.rules.turns import Invitation, Turn

__all__ = [
    "Among",
    "Between",
    "Brief",
    "Chapter",
    "Character",
    "Derived",
    "Diagram",
    "Document",
    "Erratum",
    "Field",
    "Group",
    "Guide",
    "Invitation",
    "Label",
    "Percent",
    "Place",
    "Prose",
    "Record",
    "Report",
    "RpgkitError",
    "Rule",
    "Ruling",
    "Scene",
    "SceneWithTables",
    "Section",
    "StandIn",
    "Suggest",
    "System",
    "Table",
    "Term",
    "Token",
    "Turn",
    "Unlisted",
    "difficulty_picker",
    "find_system",
    "guess_odds",
    "named",
    "names",
    "odds_table",
    "replacing",
    "rule",
    "rule_on",
    "signed",
    "translate",
]

"""What an author needs to write rules, sheets and whole systems."""

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.chapters import Chapter, Section
from rpgkit.rules.definitions import Rule, rule
from rpgkit.rules.diagrams import Diagram, Place, Token
from rpgkit.rules.documents import Document
from rpgkit.rules.fights import Fight, Moment
from rpgkit.rules.hints import (
    Among,
    Between,
    Guide,
    Label,
    Private,
    Prose,
    Refers,
    Starts,
    Suggest,
    Unless,
    Unlisted,
)
from rpgkit.rules.prepared import PreparedScene
from rpgkit.rules.records import Character, Record, Scene, named, names, oneself, replacing
from rpgkit.rules.reports import Percent, Report, signed
from rpgkit.rules.rulings import Erratum, Ruling, StandIn
from rpgkit.rules.sheets import Brief, Derived, Field, Gauge, Glance, Group, Listed, Tag
from rpgkit.rules.steps import Step, step, thrown
from rpgkit.rules.system import System, find_system
from rpgkit.rules.tables import SceneWithTables, Table
from rpgkit.rules.tactics import Combat, Situation, Tactic, average
from rpgkit.rules.teaching import difficulty_picker, guess_odds, odds_table, rule_on, what_now
from rpgkit.rules.terms import Term
from rpgkit.rules.turns import Invitation, Reminder, Turn

__all__ = [
    "Among",
    "Between",
    "Brief",
    "Chapter",
    "Character",
    "Combat",
    "Derived",
    "Diagram",
    "Document",
    "Erratum",
    "Field",
    "Fight",
    "Gauge",
    "Glance",
    "Group",
    "Guide",
    "Invitation",
    "Label",
    "Listed",
    "Moment",
    "Percent",
    "Place",
    "PreparedScene",
    "Private",
    "Prose",
    "Record",
    "Refers",
    "Reminder",
    "Report",
    "RpgkitError",
    "Rule",
    "Ruling",
    "Scene",
    "SceneWithTables",
    "Section",
    "Situation",
    "StandIn",
    "Starts",
    "Step",
    "Suggest",
    "System",
    "Table",
    "Tactic",
    "Tag",
    "Term",
    "Token",
    "Turn",
    "Unless",
    "Unlisted",
    "average",
    "difficulty_picker",
    "find_system",
    "guess_odds",
    "named",
    "names",
    "odds_table",
    "oneself",
    "replacing",
    "rule",
    "rule_on",
    "signed",
    "step",
    "thrown",
    "translate",
    "what_now",
]

"""What an author needs to write rules, sheets and whole systems."""

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules.calling.definitions import Rule, rule
from rpgkit.rules.calling.marks import unexplained
from rpgkit.rules.calling.sequels import going_on
from rpgkit.rules.calling.steps import Step, step, thrown
from rpgkit.rules.fighting.fights import Fight, Moment
from rpgkit.rules.fighting.tactics import ONE_MOVE_AHEAD, Combat, Habit, Situation, Tactic, average
from rpgkit.rules.results.diagrams import Diagram, Place, Token
from rpgkit.rules.results.documents import Document
from rpgkit.rules.results.reports import Percent, Report, signed
from rpgkit.rules.results.sheets import Brief, Derived, Field, Gauge, Glance, Group, Listed, Tag
from rpgkit.rules.results.turns import Invitation, Reminder, Turn
from rpgkit.rules.rulebook.chapters import Chapter, Section
from rpgkit.rules.rulebook.system import System, find_system
from rpgkit.rules.rulebook.teaching import (
    difficulty_picker,
    guess_odds,
    odds_table,
    rule_on,
    what_now,
)
from rpgkit.rules.state.clocks import DAY, HOUR, MINUTE, WEEK, SceneWithClock
from rpgkit.rules.state.follow_ups import FollowUp, Made
from rpgkit.rules.state.prepared import PreparedScene
from rpgkit.rules.state.scenes import Scene, SceneWithOpponents
from rpgkit.rules.state.settings import SceneWithSettings, Setting, edition_key
from rpgkit.rules.state.tables import SceneWithTables, Table
from rpgkit.rules.values.hints import (
    GAME_MASTER,
    Among,
    Between,
    Bought,
    ChosenBy,
    Declining,
    Default,
    EvenIfOut,
    Guide,
    Helping,
    Label,
    Opposed,
    Private,
    Prose,
    Public,
    Refers,
    Suggest,
    TimeSpan,
    Unless,
    Unlisted,
)
from rpgkit.rules.values.naming import named, names, oneself, replacing
from rpgkit.rules.values.records import Character, Record
from rpgkit.rules.values.rulings import Erratum, Ruling, StandIn
from rpgkit.rules.values.sides import Side
from rpgkit.rules.values.telling import (
    Addend,
    event,
    is_heard,
    phrase,
    quietly,
    reason,
    spend,
    told_of,
)
from rpgkit.rules.values.terms import Term

__all__ = [
    "DAY",
    "GAME_MASTER",
    "HOUR",
    "MINUTE",
    "ONE_MOVE_AHEAD",
    "WEEK",
    "Addend",
    "Among",
    "Between",
    "Bought",
    "Brief",
    "Chapter",
    "Character",
    "ChosenBy",
    "Combat",
    "Declining",
    "Default",
    "Derived",
    "Diagram",
    "Document",
    "Erratum",
    "EvenIfOut",
    "Field",
    "Fight",
    "FollowUp",
    "Gauge",
    "Glance",
    "Group",
    "Guide",
    "Habit",
    "Helping",
    "Invitation",
    "Label",
    "Listed",
    "Made",
    "Moment",
    "Opposed",
    "Percent",
    "Place",
    "PreparedScene",
    "Private",
    "Prose",
    "Public",
    "Record",
    "Refers",
    "Reminder",
    "Report",
    "RpgkitError",
    "Rule",
    "Ruling",
    "Scene",
    "SceneWithClock",
    "SceneWithOpponents",
    "SceneWithSettings",
    "SceneWithTables",
    "Section",
    "Setting",
    "Side",
    "Situation",
    "StandIn",
    "Step",
    "Suggest",
    "System",
    "Table",
    "Tactic",
    "Tag",
    "Term",
    "TimeSpan",
    "Token",
    "Turn",
    "Unless",
    "Unlisted",
    "average",
    "difficulty_picker",
    "edition_key",
    "event",
    "find_system",
    "going_on",
    "guess_odds",
    "is_heard",
    "named",
    "names",
    "odds_table",
    "oneself",
    "phrase",
    "quietly",
    "reason",
    "replacing",
    "rule",
    "rule_on",
    "signed",
    "spend",
    "step",
    "thrown",
    "told_of",
    "translate",
    "unexplained",
    "what_now",
]

"""What a table may change, with the rulebook's values."""

from typing import Any

from rpgkit.rules import Between, Setting

BASE_FIVE = Setting(
    "base_five",
    False,
    None,
    "Every character's rolls start from 5 and not 4, whatever their sheet says.",
    "Rolls start from 5 for all",
)
HUMAN_LIMIT = Setting(
    "human_maximum",
    False,
    None,
    "Each step of a characteristic above 4 costs double, whatever the sheet says.",
    "Human maximum for all",
)
CONCEPTIONS = Setting(
    "conceptions",
    True,
    None,
    "Characters may have a Conception, the optional framework whose powers can be reshaped.",
    "Conceptions are allowed",
)
COMBAT_BASE = Setting(
    "combat_base",
    6,
    Between(4, 10),
    "What Combat adds to Dexterity, or to Ego. Between equals, a blow lands on this or less.",
    "Base of Combat",
)
CONSCIENCE_FACTOR = Setting(
    "conscience_factor",
    4,
    Between(2, 8),
    "Multiply Vitality by this to get Conscience.",
    "Conscience for each point of Vitality",
)
RESISTANCE_DIVISOR = Setting(
    "resistance_divisor",
    3,
    Between(1, 6),
    "Divide Vitality by this to get natural resistance.",
    "Divisor for natural resistance",
)
WOUNDS_HINDER = Setting(
    "wounds_hinder",
    True,
    None,
    "Wounds give a penalty to every roll but damage.",
    "Wounds hinder",
)
TEN_BOXES_KILL = Setting(
    "ten_boxes_kill",
    False,
    None,
    "A wound of 10 boxes or more at once kills outright, whatever the victim's Vitality.",
    "Ten boxes at once kill",
)

SETTINGS: tuple[Setting[Any], ...] = (
    BASE_FIVE,
    HUMAN_LIMIT,
    CONCEPTIONS,
    COMBAT_BASE,
    CONSCIENCE_FACTOR,
    RESISTANCE_DIVISOR,
    WOUNDS_HINDER,
    TEN_BOXES_KILL,
)

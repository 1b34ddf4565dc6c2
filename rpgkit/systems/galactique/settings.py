"""What a table may change, with the rulebook's values."""

from typing import Any

from rpgkit.rules import Between, Setting

QUALITY_BONUS = Setting(
    "quality_bonus",
    4,
    Between(1, 8),
    "What is added to the die for each of the two qualities of the quick rule.",
    "Bonus to quick qualities",
)
UNSKILLED_PENALTY = Setting(
    "unskilled_penalty",
    2,
    Between(0, 6),
    "What a test loses when the sheet lacks the skill. The figure is in the players' book, so "
    "this one is our ruling.",
    "Penalty for lacking a skill",
)
EVASION_DICE = Setting(
    "evasion_dice",
    3,
    Between(2, 4),
    "The dice that are rolled under evasion: against a threat, a hold, psi or an infection.",
    "Dice of an evasion",
)
STANDOFF = Setting(
    "standoff",
    False,
    None,
    "When two stances give nothing, as two parries do, nobody rolls, so no lone success lands.",
    "Idle pairs of stances roll no dice",
)
STUN_SHARE = Setting(
    "stun_share",
    3,
    Between(2, 6),
    "Divide resistance by this to get the blow that stuns.",
    "Divisor for a stun",
)
KNOCKOUT_SHARE = Setting(
    "knockout_share",
    2,
    Between(1, 4),
    "Divide resistance by this to get the blow that knocks out.",
    "Divisor for a knockout",
)
RANGE_SHARE = Setting(
    "range_share",
    3,
    Between(1, 6),
    "Divide a weapon's reach by this to get the range past which a shot takes one more die.",
    "Divisor for long range",
)
RUNNING_PACE = Setting(
    "running_pace",
    5,
    Between(4, 30),
    "The metres that one runs in a sequence, before armour. The figure is our ruling.",
    "Metres run in a sequence",
)
MACHINE_AID = Setting(
    "machine_aid",
    3,
    Between(1, 6),
    "What a logimec adds to a test, and what it or a medibloc adds to healing.",
    "Help from a logimec or a medibloc",
)
RETREAT_DAYS = Setting(
    "retreat_days",
    365,
    Between(7, 730),
    "The days in a monastery that give one try at the next level of each psi discipline.",
    "Days of psi training",
)
TAX_RATE = Setting(
    "tax_rate",
    10,
    Between(0, 100),
    "The percentage of their base price that the Empire takes on exports.",
    "Rate of the export tax",
)

SETTINGS: tuple[Setting[Any], ...] = (
    *(QUALITY_BONUS, UNSKILLED_PENALTY, EVASION_DICE),
    *(STANDOFF, STUN_SHARE, KNOCKOUT_SHARE, RANGE_SHARE, RUNNING_PACE),
    *(MACHINE_AID, RETREAT_DAYS, TAX_RATE),
)

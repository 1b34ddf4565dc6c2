"""What a table may change."""

from typing import Any

from rpgkit.rules import Between, Setting

MOST_EXTRA_DICE = Setting(
    "most_extra_dice",
    5,
    Between(2, 7),
    "How many bonus or penalty dice a roll can add to its five.",
    title="Most bonus or penalty dice",
)
MATCHING_DICE = Setting(
    "matching_dice",
    3,
    Between(3, 5),
    "How many kept dice must match for an extra “and”. Each further one adds another.",
    title="Matching dice for an extra “and”",
)
SECRET_FIGHTS = Setting(
    "secret_fights",
    False,
    None,
    "Cinematic staging: the game master throws every attack in secret, and tells what happens.",
    title="Attacks are thrown in secret",
)
BASE_SQUARES = Setting(
    "base_squares",
    5,
    Between(2, 10),
    "How far a fighter moves in a round on a grid, before any asset or armour.",
    title="Squares a round",
)
FREE_ASSETS = Setting(
    "free_assets",
    2,
    Between(1, 5),
    "How many assets a new character has before accepting any weakness.",
    title="Assets of a new character",
)
PRICE_A_POINT = Setting(
    "price_a_point",
    10,
    Between(2, 20),
    "The experience that advancing costs, for each point of the value in question.",
    title="Price of advancing",
)
REFUND_A_POINT = Setting(
    "refund_a_point",
    5,
    Between(1, 10),
    "The experience that each point of a new weakness earns.",
    title="Experience for a weakness",
)

SETTINGS: tuple[Setting[Any], ...] = (
    *(MOST_EXTRA_DICE, MATCHING_DICE, SECRET_FIGHTS, BASE_SQUARES),
    *(FREE_ASSETS, PRICE_A_POINT, REFUND_A_POINT),
)

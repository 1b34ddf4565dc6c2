"""What a table may change."""

from typing import Any

from rpgkit.rules import Between, Setting

# A saved game must admit the highest of each.
MOMENTUM_CAPS, DETERMINATION_CAPS = Between(2, 12), Between(1, 6)

COMPLICATIONS_FROM = Setting(
    "complications_from",
    20,
    Between(16, 20),
    "The lowest face of a d20 that is a complication. Such a die may be a success as well.",
    title="Complications from",
)
TIES_WIN = Setting(
    "ties_win",
    True,
    None,
    "In a contest or an attack, the active character wins a tie.",
)
ANY_SUCCESS_SCORES = Setting(
    "any_success_scores",
    False,
    None,
    "One success scores on an extended task, even if the test is failed.",
)
POINTS_A_PASS = Setting(
    "points_a_pass",
    2,
    Between(1, 4),
    "What a passed test scores towards a task or a foe's defeat, before quality and Momentum.",
    title="Points for a pass",
)
MOST_MOMENTUM = Setting(
    "most_momentum",
    6,
    MOMENTUM_CAPS,
    "How much Momentum the players can save.",
    title="Size of the Momentum pool",
)
MOMENTUM_LOST = Setting(
    "momentum_lost",
    1,
    Between(0, 6),
    "What the players' pool loses when a scene ends.",
    title="Momentum lost after a scene",
)
THREAT_A_PLAYER = Setting(
    "threat_a_player",
    2,
    Between(0, 5),
    "The Threat that the game master starts a session with, for each player.",
    title="Threat for each player",
)
MOST_DETERMINATION = Setting(
    "most_determination",
    3,
    DETERMINATION_CAPS,
    "How much Determination a character can hold.",
    title="Most Determination",
)
BUY_OFF_PRICE = Setting(
    "buy_off_price",
    2,
    Between(1, 5),
    "The Threat that it takes to ignore a complication.",
    title="Price of buying off a complication",
)
KEEP_PRICE = Setting(
    "keep_price",
    2,
    Between(1, 5),
    "The Momentum or Threat that it takes for a side to act twice in a row.",
    title="Price of keeping the initiative",
)

SETTINGS: tuple[Setting[Any], ...] = (
    *(COMPLICATIONS_FROM, TIES_WIN, ANY_SUCCESS_SCORES, POINTS_A_PASS),
    *(MOST_MOMENTUM, MOMENTUM_LOST, THREAT_A_PLAYER, MOST_DETERMINATION),
    *(BUY_OFF_PRICE, KEEP_PRICE),
)
